"""Asks `tickwise pack` what a file needs, so that this library sends what the command line does."""

import os
import subprocess

from google.protobuf import json_format

from tickwise._binary import find_binary
from tickwise._errors import InvalidArgumentError
from tickwise.v1.order_service_pb2 import RunRequest
from tickwise.v1.program_pb2 import Program, Script

SCRIPT_ENDINGS = (".js", ".cjs", ".mjs", ".ts", ".cts", ".mts")


def pack(path: str | os.PathLike[str]) -> Script | Program | None:
    """The script with its modules and packages, or the program. None if no `tickwise` can tell."""
    command = find_binary()
    if command is None:
        return None
    done = subprocess.run(
        [command, "pack", os.path.abspath(path)], capture_output=True, check=False
    )
    if done.returncode != 0:
        # An older release has no such command.
        known = subprocess.run([command, "--help"], capture_output=True, check=False)
        if b" pack " not in known.stdout:
            return None
        raise InvalidArgumentError(done.stderr.decode(errors="replace").strip())
    request = json_format.Parse(done.stdout, RunRequest(), ignore_unknown_fields=True)
    return request.script if request.HasField("script") else request.program
