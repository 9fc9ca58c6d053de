"""Cases that the service does not model."""

from command_test_case import main, real_node
from harness_test_case import HarnessTestCase, script_case

# The timer wins only if the connection is slow, which on the virtual clock takes a delay.
CONNECT = """
const net = require('net');
const server = net.createServer((peer) => peer.end()).listen(0, '127.0.0.1', () => {
  const timer = setTimeout(() => finish('slow'), 150);
  const socket = net.connect(server.address().port, '127.0.0.1', () => finish('connected'));
  function finish(word) {
    console.log(word);
    process.exit();
  }
});
"""


def sampled(script, *orders, **marks):
    expect = [{"orders": orders, "schedules": 12, **marks}]
    return script_case("a", script, unmodelled=not marks, expect=expect)


class SampledTest(HarnessTestCase):
    def test_the_service_skips_it(self):
        table = self.table(sampled("console.log('a')", ["wrong"]), script_case("b", "", []))
        result = self.json("conform", table)["cases"][0]
        self.assertEqual(result["message"], "the table marks it as unmodelled")

    def test_an_unlisted_order_is_not_seen_rather_than_impossible(self):
        expected = 'run 1: not seen on Node in 12 schedules: line 1 is "b", where Node had "a"'
        for marks in [{}, {"partial": True}]:
            table = self.table(sampled("require('net').createServer()", ["a"], **marks))
            result = self.only_case(table, "--runtime", self.runtime("echo b"), exits=1)
            self.assertEqual(result["message"], expected)

    def test_recording_finds_an_order_that_needs_a_delay_and_verifying_finds_it_again(self):
        entry = {"name": "a", "rule": "The rule.", "script": CONNECT, "unmodelled": True}
        node = ["--runtime", real_node("node24"), "--timeout", 50]
        done = self.tickwise("conform", "--record", self.table(entry), *node, "--runs", 10)
        self.assertIn("a on node24 depends on timing: it also printed", done.stderr)
        self.assertIn("schedules: 10", done.stdout)
        result = self.only_case(self.write("again.yaml", done.stdout), "--verify", *node)
        self.assertCountEqual([o["lines"] for o in result["observed"]], [["connected"], ["slow"]])

        table = self.table(sampled(CONNECT, ["connected"]))
        result = self.only_case(table, *node, "--erratic", "--runs", 10, exits=1)
        self.assertRegex(result["details"], r"Node printed this if .*main\.cjs:\d")

    def test_the_marks_must_agree(self):
        for entry, message in [
            (script_case("a", "1", [], unmodelled=True), "`schedules` is missing"),
            ({**sampled("1", []), "unmodelled": False}, "`schedules` needs `partial: true`"),
            ({**sampled("1", [], partial=True), "unmodelled": True}, "cannot be `partial`"),
        ]:
            self.assert_refused(["conform", self.table(entry)], message)


main()
