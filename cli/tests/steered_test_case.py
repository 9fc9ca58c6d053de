"""What the tests of `exec` and `hunt` share."""

import os
import signal
import subprocess
import time
from pathlib import Path
from unittest import mock

from command_test_case import TICKWISE, CommandTestCase, real_node

# It takes 20 ms, in two steps.
JOB = """exports.start = () => {
  const job = { state: 'running' };
  setTimeout(() => {
    setTimeout(() => (job.state = 'done'), 10);
  }, 10);
  return job;
};
"""
PRELUDE = """const assert = require('node:assert');
const { test } = require('node:test');
const { start } = require('./job.js');
const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
"""
FLAKY = """test('job finishes', async () => {
  const job = start();
  await sleep(40);
  assert.strictEqual(job.state, 'done');
});
"""
STEADY = """test('job is awaited', async () => {
  const job = start();
  while (job.state !== 'done') await sleep(5);
});
"""
NODE_TEST = ("--", "node", "--test", "job.test.js")


class SteeredTestCase(CommandTestCase):
    """`node` is Node 24, and no test may leave a temporary file behind."""

    # A hunt is some dozens of runs, on a machine that may be busy.
    timeout = 600

    def setUp(self):
        super().setUp()
        self.temporary = self.folder / "temporary files"
        self.temporary.mkdir()
        self.enterContext(
            mock.patch.dict(os.environ, TMPDIR=str(self.temporary), TEST_TMPDIR=str(self.temporary))
        )
        self.use_node("node24")
        self.write("job.js", JOB)

    def tearDown(self):
        self.assertEqual(list(self.temporary.iterdir()), [])

    def use_node(self, name):
        os.environ["PATH"] = f"{Path(real_node(name)).parent}:{os.environ['PATH']}"

    def interrupt(self, arguments, once_written):
        """Sends Ctrl-C when the command has put a process id in that file. Gives its output."""
        path = self.folder / once_written
        with subprocess.Popen(
            [TICKWISE, *arguments], cwd=self.folder, stdout=subprocess.PIPE, text=True
        ) as process:
            while not (path.exists() and path.read_text()):
                self.assertIsNone(process.poll())
                time.sleep(0.02)
            process.send_signal(signal.SIGINT)
            output, _ = process.communicate(timeout=self.timeout)
        self.assertEqual(process.returncode, 130)
        self.assertFalse(Path("/proc", path.read_text()).exists())
        return output
