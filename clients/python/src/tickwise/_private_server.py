"""A `tickwise serve` that belongs to one client."""

import shutil
import socket
import subprocess
import tempfile
import time
import weakref
from pathlib import Path

from tickwise._binary import find_binary
from tickwise._errors import UnavailableError


class PrivateServer:
    """Listens in a folder that only this user can enter. Ends at `stop` or with this process."""

    def __init__(self, timeout: float) -> None:
        command = find_binary()
        if command is None:
            raise UnavailableError("tickwise is not on PATH; install it, or give an address")
        folder = Path(tempfile.mkdtemp(prefix="tickwise-"))
        self.address = f"unix:{folder / 'socket'}"
        with (folder / "log").open("wb") as log:
            process = subprocess.Popen(
                [command, "serve", "--private", "--listen", self.address, "--until-stdin-closes"],
                stdin=subprocess.PIPE,
                stdout=log,
                stderr=log,
                start_new_session=True,  # Ctrl-C is for the caller to handle.
            )
        self.stop = weakref.finalize(self, _stop, process, folder)
        try:
            _await_listening(process, folder, time.monotonic() + timeout)
        except BaseException:
            self.stop()
            raise


def _await_listening(process: subprocess.Popen[bytes], folder: Path, deadline: float) -> None:
    while process.poll() is None and time.monotonic() < deadline:
        with socket.socket(socket.AF_UNIX) as probe:
            if probe.connect_ex(str(folder / "socket")) == 0:
                return
        time.sleep(0.005)
    log = (folder / "log").read_text(errors="replace").strip()
    raise UnavailableError(f"tickwise serve did not start: {log or 'it printed nothing'}")


def _stop(process: subprocess.Popen[bytes], folder: Path) -> None:
    # It has no other client to drain for, and its workers end with it.
    process.kill()
    process.communicate()
    shutil.rmtree(folder, ignore_errors=True)
