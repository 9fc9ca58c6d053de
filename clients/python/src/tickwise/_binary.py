"""Finds the `tickwise` command, for a private server and for packing."""

import functools
import importlib.metadata
import shutil


def find_binary() -> str | None:
    """The one that a release's wheel carries, since it matches this library. Else that on PATH."""
    return _carried_binary() or shutil.which("tickwise")


@functools.cache
def _carried_binary() -> str | None:
    try:
        files = importlib.metadata.files("tickwise") or []
    except importlib.metadata.PackageNotFoundError:
        return None
    found = (str(file.locate()) for file in files if file.parts[-2:] == ("bin", "tickwise"))
    return next(filter(shutil.which, found), None)
