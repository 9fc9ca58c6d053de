"""The command itself. tests/hunt has flaky tests of every kind, under every runner."""

import json
import os
import pty
import subprocess
from xml.etree import ElementTree

from command_test_case import TICKWISE, main
from steered_test_case import FLAKY, NODE_TEST, PRELUDE, STEADY, SteeredTestCase

CHECK = """const job = require('./job.js').start();
setTimeout(() => require('assert').equal(job.state, 'done'), 40);
"""


class HuntTest(SteeredTestCase):
    def hunt(self, tests, *flags, exits=0):
        self.write("job.test.js", PRELUDE + tests)
        # Without --test, a run is one process and costs half.
        command = ("--", "node", "job.test.js")
        return json.loads(self.tickwise("hunt", "--json", *flags, *command, exits=exits).stdout)

    def assert_delay(self, flake, file, line, ms):
        [delay] = flake["delays"]
        self.assertEqual((delay["file"], delay["line"]), (file, line))
        self.assertAlmostEqual(delay["ms"], ms, delta=1)
        self.assertEqual(flake["stallMs"], delay["ms"])

    def test_reports_a_flake_in_the_users_terms(self):
        self.write("job.test.js", PRELUDE + FLAKY + STEADY)
        files = ("--junit", "out.xml", "--markdown", "out.md")
        done = self.tickwise("hunt", "--runs", 12, *files, *NODE_TEST, exits=1)
        self.assertRegex(
            done.stdout,
            r"""\AFLAKY  job.test.js:5  "job finishes"
  expected 'done', got 'running'
  if 2[01] ms pass before the timer from job.js:3 fires \(failed again 5 times of 5\)
  tickwise exec --token th1\.\S{16} -- node --test job.test.js
(.*\n)?1 flaky, 1 steady. 12 runs tried \d+ of \d+ points with up to 200 ms. This is not a proof.
\Z""",
        )
        self.assertEqual(done.stderr, "")
        self.assertEqual(len(ElementTree.parse(self.folder / "out.xml").findall(".//failure")), 1)
        self.assertIn("job finishes", (self.folder / "out.md").read_text())

    def test_max_stall_bounds_what_is_found(self):
        report = self.hunt(FLAKY, "--max-stall", 15)
        self.assertEqual((report["flaky"], report["steady"]), ([], 1))
        self.assertEqual(report["pointsTried"], report["points"])

    def test_a_known_flake_does_not_fail_the_hunt(self):
        known = self.write("known.txt", 'job.test.js "job finishes"\n')
        self.assertTrue(self.hunt(FLAKY, "--known-flaky", known)["flaky"][0]["known"])

    def test_one_of_two_shards_has_the_test(self):
        reports = [self.hunt(FLAKY, "--shard", part, "--runs", 1) for part in ("1/2", "2/2")]
        self.assertCountEqual([report["steady"] for report in reports], [0, 1])

    def test_any_other_command_is_judged_by_its_exit_code(self):
        self.write("check.js", CHECK)
        done = self.tickwise("hunt", "--json", "--", "sh", "-c", "node check.js", exits=1)
        [flake] = json.loads(done.stdout)["flaky"]
        self.assertIn("'running' == 'done'", flake["message"])
        self.assert_delay(flake, "job.js", 3, 20)

    def test_finds_points_in_children_and_workers(self):
        self.write("check.js", CHECK)
        tests = """const { once } = require('events');
        const { execFileSync, spawn } = require('child_process');
        test('sync', () => void execFileSync(process.execPath, ['check.js'], { stdio: 'ignore' }));
        test('bare', async () => {
          const child = spawn(process.execPath, ['check.js'], { env: {}, stdio: 'ignore' });
          assert.deepEqual(await once(child, 'exit'), [0, null]);
        });
        test('worker', () => once(new (require('worker_threads').Worker)('./check.js'), 'exit'));
        """
        flaky = self.hunt(tests, exits=1)["flaky"]
        self.assertCountEqual([flake["test"] for flake in flaky], ["sync", "bare", "worker"])
        for flake in flaky:
            self.assert_delay(flake, "job.js", 3, 20)

    def test_a_package_is_blamed_on_its_caller(self):
        self.write("node_modules/job/index.js", (self.folder / "job.js").read_text())
        self.write("job.js", "\nexports.start = () => require('job').start();")
        self.assert_delay(self.hunt(FLAKY, exits=1)["flaky"][0], "job.js", 2, 20)

    def test_compiled_code_is_traced_to_its_source(self):
        # Each line of the job comes from the line that is four further down.
        self.write("src/job.ts", "\n" * 4 + (self.folder / "job.js").read_text())
        mapping = {"version": 3, "sources": ["src/job.ts"], "mappings": "AAIA" + ";AACA" * 6}
        self.write("job.js.map", json.dumps(mapping))
        with (self.folder / "job.js").open("a") as compiled:
            compiled.write("//# sourceMappingURL=job.js.map\n")
        self.assert_delay(self.hunt(FLAKY, exits=1)["flaky"][0], "src/job.ts", 7, 20)

    def test_a_test_that_fails_with_no_delay_is_broken(self):
        tests = """test('wrong', () => assert.equal(1, 2));
        test('needs real time', async () => {
          const uptime = () => parseFloat(require('fs').readFileSync('/proc/uptime', 'utf8'));
          const before = uptime();
          await sleep(2000);
          assert(uptime() - before > 1.9);
        });"""
        report = self.hunt(tests, "--runs", 2)
        plain_runs = {broken["test"]: broken["plainRun"] for broken in report["broken"]}
        self.assertEqual(plain_runs, {"wrong": "fails", "needs real time": "passes"})

    def test_the_runners_time_out_is_reported_apart(self):
        tests = "test('slow', { timeout: 100 }, async () => { await sleep(30); await sleep(30); });"
        report = self.hunt(tests)
        self.assertEqual(report["flaky"], [])
        self.assertAlmostEqual(report["timedOut"][0]["stallMs"], 40, delta=2)

    def test_a_delay_that_makes_a_test_hang_is_a_flake(self):
        tests = """test('waits', async () => {
          const job = start();
          await sleep(40);
          if (job.state !== 'done') await new Promise(() => setInterval(() => {}, 1000));
        });"""
        [flake] = self.hunt(tests, exits=1)["flaky"]
        self.assertTrue(flake["hangs"])
        self.assert_delay(flake, "job.js", 3, 20)

    def test_runs_that_would_share_a_file_or_a_socket_take_turns(self):
        for shared, use in {
            "the file out.txt": "require('fs').writeFileSync('out.txt', '')",
            "the socket s": "require('net').createServer().listen('s').close()",
        }.items():
            report = self.hunt(f"test('t', () => void {use});", "--jobs", 2)
            self.assertEqual(report["notes"], [f"Runs took turns, because each uses {shared}."])

    def test_the_time_limit_ends_a_run(self):
        report = self.hunt("for (;;);", "--time-limit", 0.5)
        self.assertEqual((report["end"], report["steady"]), ("timeLimit", 0))

    def test_ctrl_c_ends_the_tree_and_writes_the_reports(self):
        tests = """test('spins in the third run', () => {
          const fs = require('fs');
          fs.appendFileSync('runs', '.');
          if (fs.statSync('runs').size < 3) return sleep(1);
          fs.writeFileSync('pid', `${process.pid}`);
          for (;;);
        });"""
        self.write("job.test.js", PRELUDE + tests)
        flags = ["--json", "--jobs", "1", "--junit", "out.xml"]
        report = json.loads(self.interrupt(["hunt", *flags, *NODE_TEST], "pid"))
        self.assertEqual((report["end"], report["runs"]), ("interrupted", 2))
        self.assertEqual(len(ElementTree.parse(self.folder / "out.xml").findall(".//testcase")), 1)

    def test_shows_progress_on_a_terminal(self):
        self.write("job.test.js", PRELUDE + STEADY)
        ours, theirs = pty.openpty()
        self.addCleanup(os.close, ours)
        command = [TICKWISE, "hunt", "--runs", "3", *NODE_TEST]
        subprocess.run(command, cwd=self.folder, stdout=subprocess.PIPE, stderr=theirs, check=True)
        os.close(theirs)
        self.assertRegex(os.read(ours, 4096).decode(), r"3 runs, \d+ of \d+ points tried, 0 flaky")

    def test_a_command_that_starts_no_node_is_refused(self):
        self.assert_refused(["hunt", "--", "true"], "never started a Node")
        self.assert_refused(["hunt", "--", "no-such-program"], "no-such-program")
        self.assert_refused(["hunt", "--", "node", "--version"], "never started a Node")
        self.use_node("node16-uv43")
        self.assert_refused(["hunt", "--", "node", "job.js"], "18 or later is needed")

    def test_bad_usage(self):
        self.assert_refused(["hunt"], "hunt needs a command")
        for flag, value in [
            *[("--shard", shard) for shard in ("0/2", "3/2", "1", "a/b", "1/0")],
            *[(flag, 0) for flag in ("--jobs", "--runs", "--time-limit", "--max-stall")],
        ]:
            self.assert_refused(["hunt", flag, value, "--", "node"], f"{flag} takes")
        for flag in ("--junit", "--markdown", "--known-flaky"):
            self.assert_refused(["hunt", flag, "no/such.file", "--", "node"], "no/such.file")


if __name__ == "__main__":
    main()
