# shellcheck shell=bash
# Sourced by the project's scripts: where things are kept, and how conda-forge packages get there.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
cache=${XDG_CACHE_HOME:-$HOME/.cache}/tickwise
export TICKWISE_RUNTIMES=${TICKWISE_RUNTIMES:-$cache/runtimes}

# install_packages PREFIX WHAT PACKAGE...: makes an environment, unless it is already there.
install_packages() {
  local prefix=$1 what=$2 manager
  shift 2
  [[ -e $prefix/.done ]] && return
  manager=$(type -P micromamba || type -P "${MAMBA_EXE:-mamba}" || type -P "${CONDA_EXE:-conda}") || {
    cat >&2 <<'TEXT'
Tickwise gets its compiler and libraries from conda-forge, and needs micromamba, mamba or conda
on PATH to do so. micromamba is a single file and needs no root:
  https://mamba.readthedocs.io/en/latest/installation/micromamba-installation.html
Install it, then run this command again.
TEXT
    exit 2
  }
  mkdir -p "$(dirname "$prefix")"
  (
    flock 9
    [[ -e $prefix/.done ]] && exit
    echo "Installing $what into $prefix" >&2
    local quiet=(--quiet)
    [[ -t 2 ]] && quiet=()
    rm -rf "$prefix" # What an interrupted attempt left.
    "$manager" create --yes "${quiet[@]}" --prefix "$prefix" --override-channels \
      --channel conda-forge "$@" </dev/null >&2 && touch "$prefix/.done"
  ) 9>"$prefix.lock"
}

# environment_path FILE: Bazel does not track an environment's files, so a changed pin must change
# the path for everything to be rebuilt.
environment_path() {
  local digest
  digest=$(sha256sum <"$1")
  echo "$cache/${digest:0:12}"
}

# install_environment FILE WHAT: installs the packages that an environment file pins.
install_environment() {
  local packages
  mapfile -t packages < <(sed -n 's/^ *- *\([^ #\r]*\).*/\1/p' "$1")
  install_packages "$(environment_path "$1")" "$2" "${packages[@]}"
}

install_build_environment() {
  install_environment "$root/environment.yml" "Bazel, GCC and the libraries (0.5 GB, once)"
  install_grammars
}

# Tree-sitter's makers publish its grammars as C sources on npm, and conda-forge has none.
install_grammars() {
  local folder
  folder=$(environment_path "$root/tools/grammars/package-lock.json")
  [[ -e $folder/.done ]] && return
  # shellcheck disable=SC2016 # The inner shell expands its own arguments.
  PATH=$("$root/tools/runtimes" node24)/node24/bin:$PATH flock "$folder.lock" bash -ec '
    [[ -e $2/.done ]] && exit
    mkdir -p "$2" && cp "$1"/package{,-lock}.json "$2"
    npm ci --silent --ignore-scripts --no-audit --prefix "$2" >&2 && touch "$2/.done"
  ' - "$root/tools/grammars" "$folder"
}

# prepare_sanitizers_if_asked BAZEL_ARGUMENT...: --config=asan needs Clang, and options at run time.
prepare_sanitizers_if_asked() {
  [[ " $* " == *\ --config[=\ ]asan\ * ]] || return 0
  install_environment "$root/tools/lint-environment.yml" "Clang and the linters"
  # The exit code is none that a test expects. The prebuilt libraries do not mark a container's
  # spare room, which would give false reports.
  export ASAN_OPTIONS=exitcode=99:allow_addr2line=1:detect_container_overflow=0
  export UBSAN_OPTIONS=exitcode=99:allow_addr2line=1:print_stacktrace=1
}

# describe_commit: what `tickwise --version` reads from tickwise.commit. Nothing outside a checkout.
describe_commit() {
  [[ ! -e $root/.git ]] || git -C "$root" describe --always --dirty --abbrev=12 --exclude '*' || true
}
