"""Runs clang-tidy on the folders of the given C++ files. Started by tools/lint.

Nearly all of clang-tidy's time goes into the libraries' headers. So a folder's sources are checked
as one unit, as Bazel compiles them, and a unit that has passed is skipped until it changes.
"""

import collections
import concurrent.futures
import functools
import hashlib
import itertools
import json
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterable
from pathlib import Path

ENVIRONMENT = Path(os.environ["TICKWISE_ENV"])
PASSED = ENVIRONMENT / "tidy-passed"
TARGET = "x86_64-conda-linux-gnu"
INCLUDE = re.compile(rb'^#include "([^"]+)"', re.MULTILINE)
FOLDER_FLAGS = ("-iquote", "-isystem", "-I")
# These define what a neighbour defines too, for another binary.
CHECKED_ALONE = ("cli/plain_binary.cc",)

type Flag = tuple[str, ...]


def bazel(*arguments: str) -> str:
    command = ["tools/bazelw", arguments[0], "--ui_event_filters=-info", "--noshow_progress"]
    return subprocess.check_output([*command, *arguments[1:]], text=True)


def generate_headers() -> None:
    query = r'filter("(\.h|\.inc|_unit(_test)?\.cc)$", kind("generated file", //...:*))'
    bazel("build", "--show_result=0", *bazel("query", query).split())


def parts_of(source: str) -> list[str]:
    """The files that a unit includes (base/folder.bzl), or the source itself."""
    if not source.endswith(("_unit.cc", "_unit_test.cc")):
        return [source]
    return [name.decode() for name in INCLUDE.findall(Path(source).read_bytes())]


def flags_by_source() -> dict[str, list[Flag]]:
    """The macros and include folders with which Bazel compiles each file."""
    graph = json.loads(bazel("aquery", "--output=jsonproto", "mnemonic(CppCompile, //...)"))
    result: dict[str, list[Flag]] = {}
    for action in graph["actions"]:
        words: list[str] = action["arguments"]
        flags: list[Flag] = [(word,) for word in words if re.match(r"-(D[^_]|I.|std=)", word)]
        flags += [pair for pair in itertools.pairwise(words) if pair[0] in FOLDER_FLAGS]
        source = words[words.index("-c") + 1]
        # Build tools are compiled a second time, from units that need not have been written.
        if "-exec-" not in source:
            result |= dict.fromkeys(parts_of(source), flags)
    return result


def own_files(sources: Iterable[str], flags: list[Flag]) -> list[Path]:
    """The sources, and all that they include from the workspace or its generated files."""
    folders = [flag[-1].removeprefix("-I") for flag in flags if flag[0].startswith(FOLDER_FLAGS)]
    own_folders = [Path(folder) for folder in folders if not os.path.isabs(folder)]
    found: set[Path] = set()
    waiting = [Path(source) for source in sources]
    while waiting:
        path = waiting.pop()
        if path not in found and path.is_file():
            found.add(path)
            names = INCLUDE.findall(path.read_bytes())
            waiting += [folder / name.decode() for name in names for folder in own_folders]
    return sorted(found)


@functools.cache
def settings() -> bytes:
    files = [Path(__file__), Path("tools/lint-environment.yml"), Path(".clang-tidy")]
    return b"".join(file.read_bytes() for file in files)


def run_tidy(sources: list[str], flags: list[Flag]) -> tuple[bool, str]:
    with tempfile.NamedTemporaryFile("w", suffix=".cc") as unit:
        unit.writelines(f'#include "{source}"  // NOLINT\n' for source in sources)
        unit.flush()
        done = subprocess.run(
            [
                *("clang-tidy", "--quiet", "--config-file=.clang-tidy", unit.name, "--"),
                *(word for flag in flags for word in flag),
                f"--target={TARGET}",
                f"--sysroot={ENVIRONMENT / TARGET}/sysroot",
                f"--gcc-install-dir={max((ENVIRONMENT / 'lib/gcc' / TARGET).glob('[0-9]*'))}",
                "-Wall",
                "-Wthread-safety",
            ],
            capture_output=True,
            text=True,
            check=False,
        )
    return done.returncode == 0, done.stdout or done.stderr


def check(sources: list[str], flags: list[Flag]) -> list[str]:
    """Returns what is wrong with the sources."""
    digest = hashlib.sha256(settings() + repr((sources, flags)).encode())
    for path in own_files(sources, flags):
        digest.update(path.read_bytes())
    marker = PASSED / digest.hexdigest()
    if marker.exists():
        return []
    passed, output = run_tidy(sources, flags)
    if passed:
        marker.touch()
    return [] if passed else [output]


def main(files: list[str]) -> int:
    PASSED.mkdir(exist_ok=True)
    generate_headers()
    flags_of = flags_by_source()
    folders = {os.path.dirname(file) for file in files}
    units = collections.defaultdict(list)
    for source in sorted(flags_of):
        if (folder := os.path.dirname(source)) in folders:
            units[folder, source.endswith("_test.cc"), source in CHECKED_ALONE].append(source)

    def check_unit(sources: list[str]) -> list[str]:
        flags = dict.fromkeys(flag for source in sources for flag in flags_of[source])
        return check(sources, list(flags))

    unbuilt = [file for file in files if file.endswith(".cc") and file not in flags_of]
    for file in unbuilt:
        print(f"{file}: no Bazel target compiles this file")
    failed = bool(unbuilt)
    with concurrent.futures.ThreadPoolExecutor(os.process_cpu_count()) as pool:
        for problems in pool.map(check_unit, sorted(units.values(), key=len, reverse=True)):
            print(*problems, sep="", end="", flush=True)
            failed = failed or bool(problems)
    return int(failed)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
