"""Prints the licences of all that a release bundles, as its packages give them. For tools/release.

usage: notices.py LIBRARY_FOLDER CONDA_ENVIRONMENT NPM_FOLDER

A package counts if it owns a bundled library, or is pinned in environment.yml or tools/grammars. So
a new dependency is listed until somebody says below that it only builds or tests.
"""

import json
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[1]
ONLY_BUILD_OR_TEST = {
    *("bazel", "openjdk", "gxx_impl_linux-64"),
    *("benchmark", "grpcio", "grpcurl", "gtest", "protobuf", "python"),
}
# Compiled into another package, whose licence files leave it out.
INSIDE = {"xxhash": "libgrpc"}
# GCC's libraries come with only their exception to the GPL. The linker's package has the GPL.
HAS_THE_GPL = "ld_impl_linux-64"

# A file of conda-meta.
type Record = dict[str, Any]


@dataclass
class Notice:
    title: str
    licence: str
    source: str
    texts: list[str]


def read_json(path: Path) -> Any:
    return json.loads(path.read_text())


def read_texts(paths: Iterable[Path]) -> list[str]:
    return [path.read_text(errors="replace") for path in sorted(paths) if path.is_file()]


def records_in(environment: Path) -> dict[str, Record]:
    return {
        record["name"]: record for record in map(read_json, environment.glob("conda-meta/*.json"))
    }


def download(*specs: str) -> dict[str, Record]:
    """Brings the packages into the package manager's cache."""
    with tempfile.TemporaryDirectory() as scratch:
        prefix = Path(scratch, "packages")
        script = 'source tools/environment.sh && install_packages "$1" licences --no-deps "${@:2}"'
        subprocess.run(["bash", "-c", script, "-", prefix, *specs], cwd=ROOT, check=True)
        return records_in(prefix)


def unpacked(record: Record) -> Path:
    return Path(record["extracted_package_dir"])


def bundled_packages(libraries: Path, installed: dict[str, Record]) -> set[str]:
    pinned = re.findall(r"^ *- *([\w-]+)", (ROOT / "environment.yml").read_text(), re.MULTILINE)
    owners = {file: name for name, record in installed.items() for file in record["files"]}
    shared = {owners[f"lib/{library.name}"] for library in libraries.glob("*.so*")}
    return shared | (set(pinned) - ONLY_BUILD_OR_TEST)


def conda_notices(libraries: Path, environment: Path) -> Iterator[Notice]:
    records = records_in(environment)
    names = bundled_packages(libraries, records)
    # The package manager's cache may have been cleaned since the environment was made.
    cleaned = [
        "{name}={version}={build}".format(**records[name])
        for name in (*names, HAS_THE_GPL)
        if not (unpacked(records[name]) / "info").is_dir()
    ]
    records |= download(*INSIDE, *cleaned)
    for name in (*names, *INSIDE):
        record, folder = records[name], unpacked(records[name])
        texts = read_texts(folder.glob("info/licenses/**")) or read_texts(
            folder.glob("share/licenses/**")
        )
        if texts and record["license"].startswith("GPL-3.0"):
            texts.append((unpacked(records[HAS_THE_GPL]) / "info/licenses/COPYING3").read_text())
        title = (
            f"{name}, inside {INSIDE[name]}" if name in INSIDE else f"{name} {record['version']}"
        )
        about = read_json(folder / "info/about.json")
        yield Notice(title, record["license"], about.get("dev_url") or about["home"], texts)


def vendored_notices(environment: Path) -> Iterator[Notice]:
    """Libraries that have no package, and that their owner's licence files leave out."""
    of_protoc = (environment / "include/google/protobuf/compiler/notices.h").read_text()
    parts = re.split(r"^={20,}\n", of_protoc, flags=re.MULTILINE)
    yield Notice(
        "utf8_range, inside libprotobuf",
        "MIT",
        "https://github.com/protocolbuffers/protobuf",
        [part for part in parts if part.startswith("utf8_range\n")],
    )
    yield Notice(
        "address_sorting, inside libgrpc",
        "BSD-3-Clause",
        "https://github.com/grpc/grpc",
        ["No package has this licence's text. It is third_party/address_sorting/LICENSE there."],
    )


def npm_notices(folder: Path) -> Iterator[Notice]:
    for name in read_json(folder / "package.json")["dependencies"]:
        package = folder / "node_modules" / name
        manifest = read_json(package / "package.json")
        texts = read_texts(package.glob("LICEN[CS]E*"))
        source = manifest["repository"]
        source = source if isinstance(source, str) else source["url"]
        yield Notice(f"{name} {manifest['version']}", manifest["license"], source, texts)


def main() -> None:
    libraries, environment, npm_folder = map(Path, sys.argv[1:])
    notices = [
        *conda_notices(libraries, environment),
        *vendored_notices(environment),
        *npm_notices(npm_folder),
    ]
    print(
        "Tickwise bundles or embeds the software below. These licences are theirs, not Tickwise's."
    )
    print("The shared libraries in lib/tickwise are conda-forge's builds, and can be replaced.")
    for notice in sorted(notices, key=lambda notice: notice.title):
        if not notice.texts:
            sys.exit(f"The package {notice.title} has no licence file")
        print(f"\n{'=' * 80}\n{notice.title}\nLicence: {notice.licence}\nSource: {notice.source}")
        for text in notice.texts:
            print(f"\n{text.rstrip()}")


if __name__ == "__main__":
    main()
