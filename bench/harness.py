"""Prints the CPU time of `tickwise conform` itself, beside that of the runtime that it tests.

usage: harness.py TICKWISE RUNTIME [FLAG...]    (the flags are for `conform`)
"""

import re
import shlex
import sys
import tempfile
from pathlib import Path

from measure import run

TARGET = 0.1

# `times` prints the shell's own CPU time, and on a second line that of the runtime.
TIMED = """
[[ $1 == *probe.?js ]] && exec {runtime} "$1"
{runtime} "$1"
status=$?
times >"{folder}/$$-$RANDOM.times"
exit $status
"""


def seconds(line: str) -> float:
    return sum(int(m) * 60 + float(s) for m, s in re.findall(r"(\d+)m([\d.]+)s", line))


def main(tickwise: str, runtime: str, *flags: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        wrapper = Path(folder, "timed.sh")
        wrapper.write_text(TIMED.format(runtime=runtime, folder=folder))
        command = shlex.join([tickwise, "conform", "--runtime", f"LC_ALL=C bash {wrapper}", *flags])
        # Failed cases are part of the work.
        total = run(["sh", "-c", f"{command}; [ $? -le 1 ]"]).cpu_seconds
        runs = [path.read_text().splitlines() for path in Path(folder).glob("*.times")]
    theirs = sum(seconds(lines[1]) for lines in runs)
    ours = total - theirs - sum(seconds(lines[0]) for lines in runs)
    print(
        f"The harness took {ours:.2f} s, and {len(runs)} runs of the runtime {theirs:.1f} s: "
        f"{ours / theirs:.1%}, for a target of {TARGET:.0%}"
    )


main(*sys.argv[1:])
