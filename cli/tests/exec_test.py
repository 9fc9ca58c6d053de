from command_test_case import main
from steered_test_case import FLAKY, JOB, NODE_TEST, PRELUDE, STEADY, SteeredTestCase

# From the first release of `hunt`, for FLAKY in job.test.js. It must work for ever.
TOKEN = "th1.twjbnjzknc-20.mm"
WITH_TOKEN = ("exec", "--token", TOKEN, *NODE_TEST)


class ExecTest(SteeredTestCase):
    def test_streams_arguments_and_exit_code_pass_through(self):
        script = """process.stdin.on('data', (data) => {
          console.log(`${data} ${process.argv.slice(1)}`);
          console.error('to stderr');
          process.exitCode = 7;
        })"""
        done = self.tickwise(
            "exec", "--", "node", "-e", script, "--", "--token", stdin="in", exits=7
        )
        self.assertEqual(done.stdout, "in --token\n")
        self.assertIn("to stderr\n", done.stderr)

    def test_waiting_takes_no_time(self):
        script = (
            "const t = Date.now(); setTimeout(() => console.log((Date.now() - t) / 864e5), 864e5)"
        )
        self.assertAlmostEqual(float(self.lines("exec", "--", "node", "-e", script)[0]), 1, 4)

    def test_a_signal_is_reported_as_a_shell_does(self):
        self.tickwise("exec", "--", "node", "-e", "process.kill(process.pid, 'SIGKILL')", exits=137)

    def test_a_token_of_version_1_fails_its_test_on_every_node(self):
        self.write("job.test.js", PRELUDE + FLAKY)
        self.tickwise("exec", *NODE_TEST)
        for node in ("node18", "node20", "node24"):
            self.use_node(node)
            done = self.tickwise(*WITH_TOKEN, exits=1)
            self.assertIn("running", done.stdout)
            self.assertEqual(done.stderr, "")

    def test_a_token_outlasts_edits_elsewhere(self):
        self.write("job.test.js", PRELUDE + STEADY + "\n\n" + FLAKY)
        other = "setTimeout(() => {\n}, 1);\n"
        edited = other + JOB.replace("() => {\n", "()=>{ // Why not?\n").replace("  ", "\t")
        self.write("job.js", "\ufeff" + edited.replace("\n", "\r\n"))
        self.assertEqual(self.tickwise(*WITH_TOKEN, exits=1).stderr, "")

    def test_says_when_the_point_is_gone(self):
        self.write("job.test.js", PRELUDE + FLAKY)
        self.write("job.js", "exports.start = () => ({ state: 'done' });")
        self.assertIn("the token's point is gone", self.tickwise(*WITH_TOKEN).stderr)

    def test_a_hang_is_ended(self):
        script = "require('net').createServer().listen(0, '127.0.0.1'); setInterval(() => {}, 1e6)"
        done = self.tickwise("exec", "--", "node", "-e", script, exits=124)
        self.assertIn("ended a hang", done.stderr)

    def test_a_command_without_node_runs_with_a_warning(self):
        done = self.tickwise("exec", "--", "sh", "-c", "exit 3", exits=3)
        self.assertIn("never started a Node", done.stderr)

    def test_ctrl_c_ends_the_whole_tree(self):
        self.write("child.js", "require('fs').writeFileSync('pid', `${process.pid}`); for (;;);")
        script = "require('child_process').spawn('node', ['child.js'], { detached: true })"
        self.interrupt(["exec", "--token", TOKEN, "--", "node", "-e", script], "pid")

    def test_bad_usage(self):
        self.assert_refused(["exec"], "exec needs a command")
        self.assert_refused(["exec", "--", "no-such-program"], "no-such-program")
        self.assert_refused(["exec", "--token", TOKEN[:-1], "--", "node"], "cut short")
        self.assert_refused(["exec", "--token", "", "--", "node"], "is not a token")


if __name__ == "__main__":
    main()
