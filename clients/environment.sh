# shellcheck shell=bash
# Sourced by clients/test and tools/lint-scripts: puts Python, Node and their tools on PATH.
source "$(dirname "${BASH_SOURCE[0]}")/../tools/environment.sh"

install_environment "$root/clients/environment.yml" "Python, Node and their tools"
PATH=$(environment_path "$root/clients/environment.yml")/bin:$PATH
export npm_config_audit=false npm_config_fund=false npm_config_loglevel=error
export npm_config_prefer_offline=true npm_config_update_notifier=false

# install_node_modules FOLDER [FLAG...]: does nothing if they are newer than the lock file.
install_node_modules() {
  [[ $1/node_modules/.package-lock.json -nt $1/package-lock.json ]] || npm ci --prefix "$@" >&2
}
