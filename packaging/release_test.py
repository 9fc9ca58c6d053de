"""Each way to get Tickwise, tried in an empty folder with a bare PATH. packaging/test starts it."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[1]
RELEASE = Path(os.environ["TICKWISE_RELEASE"])
VERSION = json.loads((ROOT / "package.json").read_text())["version"]
ARCHIVE = f"tickwise-{VERSION}-linux-x86_64"
TWO_LINES = "setImmediate(console.log, 2); console.log(1)"
# Each needs the binary twice: to find the script's module, and as the server.
PYTHON_USE = """import tickwise
with tickwise.connect() as client:
    print(*client.assert_single_order(tickwise.read_script("main.cjs")))"""
NODE_USE = """import { connect, readScript } from 'tickwise';
const client = await connect();
console.log(...(await client.assertSingleOrder(readScript('main.cjs'))));
await client.close();"""


def run(*command, status=0, **options):
    done = subprocess.run(command, text=True, capture_output=True, check=False, **options)
    assert done.returncode == status, done.stdout + done.stderr
    return done.stdout


@pytest.fixture
def bare(tmp_path, monkeypatch):
    """The environment of a machine with only a shell and Node. Also moves to an empty folder."""
    for folder in ("path", "home", "an empty folder"):
        (tmp_path / folder).mkdir()
    for program in ("sh", "node", "npm", "npx"):
        (tmp_path / "path" / program).symlink_to(shutil.which(program))
    monkeypatch.chdir(tmp_path / "an empty folder")
    return {
        "PATH": str(tmp_path / "path"),
        "HOME": str(tmp_path / "home"),
        "npm_config_offline": "true",
    }


@pytest.fixture(scope="module")
def unpacked(tmp_path_factory):
    folder = tmp_path_factory.mktemp("archive")
    run("tar", "-xzf", RELEASE / f"{ARCHIVE}.tar.gz", cwd=folder)
    return (folder / ARCHIVE).rename(folder / "moved here")


def assert_finds_the_flaky_test(tickwise, env, command=("node", "test/job.test.js")):
    for folder in ("src", "test"):
        shutil.copytree(ROOT / "examples/flaky" / folder, folder)
    report = run(*tickwise, "hunt", "--runs", "3", "--", *command, env=env, status=1)
    assert 'FLAKY  test/job.test.js:8  "job finishes"' in report


def assert_client_works(*command, env):
    Path("main.cjs").write_text("require('./two-lines.cjs')")
    Path("two-lines.cjs").write_text(TWO_LINES)
    assert run(*command, env=env) == "1 2\n"


def python_with(package):
    # It takes gRPC and the build's needs from this Python, so that no index is asked.
    run(sys.executable, "-m", "venv", "--system-site-packages", "--without-pip", "venv")
    python = Path("venv/bin/python").absolute()
    run(python, "-m", "pip", "install", "--no-index", "--no-build-isolation", package)
    return python


def npm_install(package):
    Path("package.json").write_text('{"scripts": {"test": "node test/job.test.js"}}')
    run("npm", "install", "--save-dev", package)


def test_each_file_has_its_checksum():
    files = [file.name for file in RELEASE.iterdir() if file.suffix != ".sha256"]
    assert len(files) == 4
    run("sha256sum", "--check", *(f"{file}.sha256" for file in files), cwd=RELEASE)


def test_the_archive_runs_conform_and_hunt(unpacked, bare):
    tickwise = unpacked / "bin/tickwise"
    assert run(tickwise, "run", "-", input=TWO_LINES, env=bare) == "1\n2\n"
    assert re.search(
        r"\b[1-9]\d* passed, 0 failed", run(tickwise, "conform", "--shard", "1/10", env=bare)
    )
    assert_finds_the_flaky_test([tickwise], bare)


def test_the_archive_takes_only_glibc_from_the_machine(unpacked, bare):
    for binary in ("bin/tickwise", "lib/tickwise/tickwise"):
        loaded = run(shutil.which("ldd"), unpacked / binary, env=bare)
        outside = [
            line for line in loaded.splitlines() if "=>" in line and "moved here" not in line
        ]
        assert "libc.so.6" in str(outside)
        assert all(re.match(r"\s*lib(c|m|dl|rt|pthread)\.so.* => /", line) for line in outside), (
            outside
        )
        assert ("libgrpc" in loaded) == binary.startswith("lib")


def test_openssl_reads_no_configuration_from_the_builders_folder(unpacked):
    library = (unpacked / "lib/tickwise/libcrypto.so.3").read_bytes()
    assert re.search(rb'OPENSSLDIR: "/nonexistent/+ssl"', library)


def test_the_version_names_the_commit(unpacked, bare):
    commit = run("git", "rev-parse", "--short=12", "HEAD", cwd=ROOT).strip()
    printed = run(unpacked / "bin/tickwise", "--version", env=bare)
    assert printed.replace("-dirty", "") == f"tickwise {VERSION} ({commit})\n"


def test_the_notices_cover_what_is_shared_embedded_or_only_headers(unpacked):
    notices = (unpacked / "share/tickwise/THIRD-PARTY-NOTICES.txt").read_text()
    texts = {part.split()[0].rstrip(","): part for part in notices.split("=" * 80 + "\n")[1:]}
    expected = """libgrpc libabseil libprotobuf openssl libseccomp libstdcxx xxhash quickjs cli11
        libtree-sitter tree-sitter-javascript sucrase cjs-module-lexer cpp-httplib nlohmann_json
        utf8_range"""
    for name in expected.split():
        assert "copyright" in texts[name].lower(), name
    assert "GNU GENERAL PUBLIC LICENSE" in texts["libstdcxx"]


def test_the_archive_has_what_its_other_users_need(unpacked, tmp_path):
    share = unpacked / "share/tickwise"
    for name in ("conformance_test.bzl", "tickwise.toml", "tickwise.service"):
        assert (share / name).stat().st_size > 0
    protoc = [sys.executable, "-m", "grpc_tools.protoc", f"--python_out={tmp_path}", "-I."]
    run(*protoc, "tickwise/v1/loop_service.proto", cwd=share / "proto")


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("ex", "exec explore"),
        ("explore --max-or", "--max-orders"),
        ("serve --lis", "--listen"),
        ("view --outp", "--output"),
        ("hunt -- node --j", ""),
    ],
)
def test_bash_completes(unpacked, typed, offered):
    script = """source share/bash-completion/completions/tickwise
        COMP_WORDS=(bin/tickwise "$@") COMP_CWORD=$#
        _tickwise bin/tickwise; echo "${COMPREPLY[*]}" """
    assert run("bash", "-c", script, "-", *typed.split(), cwd=unpacked) == offered + "\n"


def test_the_npm_package_needs_nothing_else(bare):
    npm_install(RELEASE / f"tickwise-{VERSION}.tgz")
    assert_client_works("node", "--input-type=module", "-e", NODE_USE, env=bare)
    assert_finds_the_flaky_test(["npx", "tickwise"], bare, ["npm", "test"])


def test_the_wheel_needs_nothing_else(bare):
    python = python_with(RELEASE / f"tickwise-{VERSION}-py3-none-manylinux_2_28_x86_64.whl")
    assert_client_works(python, "-c", PYTHON_USE, env=bare)
    assert_finds_the_flaky_test(["venv/bin/tickwise"], bare)


@pytest.mark.parametrize(
    "source",
    [RELEASE / f"tickwise-{VERSION}.tar.gz", f"git+{ROOT.as_uri()}#subdirectory=clients/python"],
    ids=["sdist", "git"],
)
def test_the_python_client_installs_from_source(source, unpacked, bare):
    python = python_with(source)
    assert_client_works(python, "-c", PYTHON_USE, env={**bare, "PATH": str(unpacked / "bin")})


def test_the_node_client_installs_from_git(unpacked, bare):
    npm_install(f"git+{ROOT.as_uri()}")
    env = {**bare, "PATH": f"{bare['PATH']}:{unpacked / 'bin'}"}
    assert_client_works("node", "--input-type=module", "-e", NODE_USE, env=env)


def test_the_top_manifest_says_what_the_node_clients_does():
    top = json.loads((ROOT / "package.json").read_text().replace("clients/node/", ""))
    own = json.loads((ROOT / "clients/node/package.json").read_text())
    for field in (
        "name",
        "version",
        "engines",
        "main",
        "types",
        "exports",
        "files",
        "dependencies",
    ):
        assert top[field] == own[field], field


def test_the_launcher_runs_both_binaries(bare):
    assert run(ROOT / "tickwise", "run", "-", input=TWO_LINES) == "1\n2\n"
    assert run(ROOT / "tickwise", "--version").startswith(f"tickwise {VERSION} (")
