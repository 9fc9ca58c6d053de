"""Compares the start of `tickwise run` with that of each Node on the machine.

Started by `tools/bench --start`, in the root of the checkout. It tries each Node among its
arguments, the one on PATH, and those that tools/runtimes has installed.
"""

import shutil
import subprocess
import sys
from collections.abc import Iterable
from pathlib import Path

from measure import median_usages

TICKWISE = "bazel-bin/cli/tickwise"
TWO_LINES = "bench/two_lines.js"
STARTS = 31


def fastest_node(given: Iterable[str]) -> str:
    folder = Path(subprocess.check_output(["tools/runtimes", "node24"], text=True).strip())
    found = [*given, shutil.which("node"), *folder.glob("node*/bin/node")]
    nodes = [str(node) for node in found if node]
    usages = median_usages([(node, TWO_LINES) for node in nodes], runs=3)
    return min(zip((usage.cpu_seconds for usage in usages), nodes, strict=True))[1]


def start_seconds(node: str) -> tuple[float, float]:
    """The CPU time of two lines on `node`, and on Tickwise."""
    theirs, ours = median_usages([(node, TWO_LINES), (TICKWISE, "run", TWO_LINES)], STARTS)
    return theirs.cpu_seconds, ours.cpu_seconds


if __name__ == "__main__":
    fastest = fastest_node(sys.argv[1:])
    theirs, ours = start_seconds(fastest)
    print(f"tickwise {ours * 1000:.1f} ms, {fastest} {theirs * 1000:.1f} ms: {theirs / ours:.1f}x")
