"""What the tests of the command line share."""

import json
import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from xml.etree import ElementTree

TICKWISE = str(Path("cli/tickwise").absolute())
EXAMPLES = Path("examples").absolute()


def real_node(profile):
    return f"{os.environ['TICKWISE_RUNTIMES']}/{profile}/bin/node"


class CommandTestCase(unittest.TestCase):
    """Runs each test in an empty folder of its own."""

    timeout = 60

    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def write(self, name, contents):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(contents.encode() if isinstance(contents, str) else contents)
        return name

    def tickwise(self, *arguments, stdin="", exits=0):
        done = subprocess.run(
            [TICKWISE, *map(str, arguments)],
            input=stdin,
            cwd=self.folder,
            capture_output=True,
            encoding="utf-8",
            errors="surrogateescape",
            timeout=self.timeout,
            check=False,
        )
        self.assertEqual(done.returncode, exits, done.stdout + done.stderr)
        return done

    def lines(self, *arguments, **options):
        return self.tickwise(*arguments, **options).stdout.splitlines()

    def json(self, *arguments, **options):
        return json.loads(self.tickwise(*arguments, "--json", **options).stdout)

    def assert_refused(self, arguments, message, stdin=""):
        done = self.tickwise(*arguments, stdin=stdin, exits=2)
        self.assertEqual(done.stdout, "")
        self.assertIn(message, done.stderr)


def main():
    """As unittest.main, and tells Bazel about each case."""
    result = unittest.main(exit=False).result
    failed = {getattr(test, "test_case", test).id() for test, _ in result.failures + result.errors}
    suite = ElementTree.Element("testsuite", name=sys.argv[0])
    for name, _ in result.collectedDurations:
        case = ElementTree.SubElement(suite, "testcase", name=name)
        if any(f"({test})" in name for test in failed):
            ElementTree.SubElement(case, "failure")
    ElementTree.ElementTree(suite).write(os.environ["XML_OUTPUT_FILE"])
    sys.exit(not result.wasSuccessful())
