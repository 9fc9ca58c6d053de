"""What the tests of `tickwise conform` share."""

import json
import os
import subprocess
import sys
from pathlib import Path
from unittest import mock

from command_test_case import TICKWISE, CommandTestCase

TESTDATA = Path("tests/conformance/testdata").absolute()
SAMPLE = TESTDATA / "version-1.yaml"
# The build environment's programs lie beside its Python.
QJS = str(Path(sys.executable).with_name("qjs").absolute())

TICK_FIRST = {"main": [{"set_immediate": {"log": "late"}}, {"next_tick": {"log": "tick"}}]}
RACE = {"main": [{"set_timeout": {"log": "timeout"}}, {"set_immediate": {"log": "immediate"}}]}


def case(name, program, *orders, partial=False, **fields):
    expect = [{"orders": orders, "partial": partial}]
    return {"name": name, "rule": "The rule.", "program": program, "expect": expect, **fields}


def script_case(name, script, *orders, **fields):
    expect = [{"orders": orders}]
    return {"name": name, "rule": "The rule.", "script": script, "expect": expect, **fields}


class HarnessTestCase(CommandTestCase):
    def setUp(self):
        super().setUp()
        # These are meant for this test, not for the harness that it starts.
        self.enterContext(mock.patch.dict(os.environ))
        for name in ["XML_OUTPUT_FILE", "TESTBRIDGE_TEST_ONLY", "TEST_TOTAL_SHARDS"]:
            os.environ.pop(name, None)

    def table(self, *cases):
        return self.write("t.yaml", json.dumps({"cases": cases}, ensure_ascii=False))

    def runtime(self, shell, version="1"):
        """A runtime that answers the harness's probe, and does `shell` in place of any script."""
        probe = rf"case $1 in *probe.?js) printf 'runtime\tFake\t{version}\t\t\t\n'; exit ;; esac"
        return "sh " + self.write("runtime.sh", f"{probe}\n{shell}\n")

    def only_case(self, *arguments, exits=0):
        (result,) = self.json("conform", *arguments, exits=exits)["cases"]
        return result

    def start(self, *arguments):
        process = self.enterContext(
            subprocess.Popen([TICKWISE, *arguments], cwd=self.folder, stdout=subprocess.PIPE)
        )
        self.addCleanup(process.terminate)
        return process
