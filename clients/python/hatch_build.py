"""Generates the package tickwise.v1 from the protos when a wheel is built, or when run.

tools/release sets TICKWISE_CARRY to an install, which the wheel then carries.
"""

import os
import subprocess
import sys
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

HERE = Path(__file__).resolve().parent


def generate() -> None:
    # A source distribution has its own copy.
    protos = HERE / "proto" if (HERE / "proto").is_dir() else HERE.parents[1] / "proto"
    out = HERE / "src"
    options = [f"-I{protos}", f"--python_out={out}", f"--pyi_out={out}"]
    files = sorted(protos.glob("tickwise/v1/*.proto"))
    subprocess.run([sys.executable, "-m", "grpc_tools.protoc", *options, *files], check=True)
    (out / "tickwise/v1/__init__.py").touch()


def carry(install: Path, build_data: dict[str, Any]) -> None:
    """The files land in the Python prefix's bin, lib and share, as tools/install would put them."""
    build_data["shared_scripts"] = {str(install / "bin/tickwise"): "tickwise"}
    build_data["shared_data"] = {str(install / name): name for name in ("lib", "share")}
    build_data["tag"] = "py3-none-manylinux_2_28_x86_64"


class GenerateMessages(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        generate()
        if install := os.environ.get("TICKWISE_CARRY"):
            carry(Path(install), build_data)


if __name__ == "__main__":
    generate()
