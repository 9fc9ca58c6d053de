"""`check` never denies what a real runtime printed.

Each script in testdata has a NAME.observed.json, with the outputs of real runtimes. Every output
must be `possible`, unless undecided.txt names the script, which allows `unknown` or a refusal too.
"""

import json
import subprocess
import sys
from pathlib import Path

from command_test_case import TICKWISE, CommandTestCase, main

HERE = Path("tests/verdicts").absolute()
UNDECIDED = set((HERE / "undecided.txt").read_text().split())
FLAGS = {"browser/real-click-has-checkpoints": ["--click", "body"]}
# Of Node, one on each side of libuv 1.45. The tables cover the other profiles.
PROFILES = {"chromium": "browser", "node18": "node18", "node24": "node24", "node24-warp": "node24"}


def check(name, profile, order):
    (script,) = (HERE / "testdata").glob(f"{name}.*[jt]s")
    command = [TICKWISE, "check", script.name, "--observed", "-", "--json", "--timeout", "120"]
    command += ["--profile", profile, "--exit-code", str(order["exit"]), *FLAGS.get(name, [])]
    printed = "".join(f"{line}\n" for line in order["lines"])
    done = subprocess.run(
        command, input=printed, cwd=script.parent, capture_output=True, text=True, check=False
    )
    if not done.stdout and "does not model" in done.stderr:
        return "unknown", done.stderr
    answer = json.loads(done.stdout or "{}")
    return answer.get("verdict"), answer.get("reason", done.stderr)


def make_test(name, record):
    allowed = {"possible", "unknown"} if name in UNDECIDED else {"possible"}

    def test(self):
        for runtime, runs in json.loads(record.read_text()).items():
            profile = PROFILES.get(runtime)
            for order in runs["orders"] if profile else []:
                with self.subTest(runtime=runtime, lines=order["lines"][:20]):
                    verdict, reason = check(name, profile, order)
                    self.assertIn(verdict, allowed, reason)

    return test


class VerdictsTest(CommandTestCase):
    pass


if __name__ == "__main__":
    records = sorted((HERE / "testdata" / sys.argv.pop()).glob("*.observed.json"))
    if not records:
        sys.exit("no cases")
    for record in records:
        name = str(record.relative_to(HERE / "testdata")).removesuffix(".observed.json")
        setattr(VerdictsTest, f"test {name}", make_test(name, record))
    main()
