"""Generates the package tickwise.v1 from the protos when a wheel is built, or when run."""

import subprocess
import sys
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

HERE = Path(__file__).resolve().parent


def generate() -> None:
    protos = HERE.parents[1] / "proto"
    out = HERE / "src"
    options = [f"-I{protos}", f"--python_out={out}", f"--pyi_out={out}"]
    files = sorted(protos.glob("tickwise/v1/*.proto"))
    subprocess.run([sys.executable, "-m", "grpc_tools.protoc", *options, *files], check=True)
    (out / "tickwise/v1/__init__.py").touch()


class GenerateMessages(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        generate()


if __name__ == "__main__":
    generate()
