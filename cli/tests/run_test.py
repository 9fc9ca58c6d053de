import os
import subprocess
from unittest import mock

from command_test_case import EXAMPLES, TICKWISE, CommandTestCase, main, real_node


class RunTest(CommandTestCase):
    def test_trace_has_a_row_for_each_callback(self):
        rows = [row.split() for row in self.lines("run", EXAMPLES / "phases.yaml", "--trace")]
        self.assertEqual(rows[0], ["Time", "(ms)", "Iteration", "Phase", "Callback", "Output"])
        phases = ["main", "main", "main", "pending", "poll", "check", "close", "timers"]
        self.assertEqual([row[2] for row in rows[1:]], phases)
        self.assertEqual([int(float(row[0])) for row in rows[1:]], [0, 0, 0, 0, 3, 3, 3, 10])

    def test_the_continuation_of_an_await_has_its_function_and_line(self):
        source = """async function plain() {
          await null;
          try {
            await Promise.reject(1);
          } catch {}
        }
        async function* generator() {
          await null;
        }
        plain().then(function after() { generator().next(); });"""
        for profile in ("node24", "browser"):
            events = self.json("run", self.write("a.js", source), "--profile", profile)["events"]
            places = [(e["label"], e["line"]) for e in events if e["kind"] == "microtask"]
            # An async generator's body runs as an inner function, which has no name.
            expected = [("plain", 2), ("plain", 4), ("after", 10), ("(anonymous)", 8)]
            self.assertEqual(places[:4], expected)

    def test_a_callback_has_the_line_of_its_call_however_far_into_a_function(self):
        gaps = [0, 1, 2, 3, 4, 70, 200, 20_000]
        call = "x = [" + "x," * 100 + "]; setImmediate(() => {});\n"
        source = "let x;\n" + "".join("\n" * gap + call for gap in gaps)
        lines = [n for n, text in enumerate(source.split("\n"), 1) if "setImmediate" in text]
        events = self.json("run", self.write("a.js", source))["events"]
        self.assertEqual([event["line"] for event in events[1:]], lines)

    def test_json_has_numbers_as_numbers_and_fields_at_their_default(self):
        run = self.json("run", self.write("a.yaml", 'main: [{log: "\\"\\\\\\t\\e"}]'))
        self.assertEqual(run["lines"], ['"\\\t\x1b'])
        self.assertEqual((run["exitCode"], run["endReason"], run["warnings"]), (0, "finished", []))
        [event] = run["events"]
        self.assertEqual((event["sequence"], event["iteration"], event["phase"]), (1, 0, "main"))

    def test_a_script_gets_the_files_that_it_needs(self):
        self.write("common/index.js", "exports.name = require('./name.json')")
        self.write("common/name.json", '"common"')
        script = self.write("test/a.js", "console.log(require('../common').name)")
        self.assertEqual(self.lines("run", script), ["common"])
        self.assertEqual(self.lines("run", self.folder / script), ["common"])

        self.write("esm/package.json", '{"type": "module"}')
        self.write("esm/lib.js", "export default 'lib'")
        module = self.write("esm/a.js", "import name from './lib.js'; console.log(name)")
        self.assertEqual(self.lines("run", module), ["lib"])

    def test_the_exit_code_is_the_scripts(self):
        program = self.write("a.yaml", "main: [{log: a}, {exit: 7}, {log: b}]")
        self.assertEqual(self.lines("run", program, exits=7), ["a"])
        self.assertEqual(self.json("run", program, exits=7)["exitCode"], 7)

    def test_an_endless_run_ends_with_its_output_so_far_and_the_reason(self):
        program = self.write("a.yaml", "main: [{set_interval: {delay_ms: 1, log: a}}]")
        done = self.tickwise("run", program, "--max-callbacks", 4, exits=2)
        self.assertEqual(done.stdout, "a\na\na\n")
        self.assertIn("callbacks", done.stderr)
        run = self.json("run", program, "--max-callbacks", 4, exits=2)
        self.assertEqual((run["endReason"], run["exitCode"]), ("callback_budget", 2))

    def test_seeds_repeat_and_reach_both_orders(self):
        def orders():
            race = EXAMPLES / "race.txtpb"
            return [self.tickwise("run", race, "--seed", seed).stdout for seed in range(20)]

        first = orders()
        self.assertEqual(set(first), {"timeout\nimmediate\n", "immediate\ntimeout\n"})
        self.assertEqual(orders(), first)

    def test_a_script_with_other_files_prints_what_real_node_prints(self):
        self.write("lib/name.js", "module.exports = require('../name.json');")
        self.write("name.json", '"from JSON"')
        self.write("data/1.txt", "from a data file")
        script = self.write(
            "app.js",
            """console.log(require('./lib/name'), process.argv.slice(2), process.env.MODE);
            console.error('aside');
            require('fs').readFile(`data/${process.argv[2]}.txt`, 'utf8', console.log);""",
        )
        ours = self.tickwise(
            "run", script, "--file", "data", "--env", "MODE=a=b", "--", 1, "--json"
        )
        real = subprocess.run(
            [real_node("node24"), script, "1", "--json"],
            cwd=self.folder,
            env={"MODE": "a=b"},
            capture_output=True,
            text=True,
            check=True,
        )
        self.assertEqual((ours.stdout, ours.stderr), (real.stdout, real.stderr))

    def test_standard_input_takes_a_script(self):
        script = "process.nextTick(console.log, 1); Promise.resolve(2).then(console.log)"
        self.assertEqual(self.lines("run", "-", stdin=script), ["1", "2"])
        self.assertEqual(self.lines("run", "-", "--format", "mjs", stdin=script), ["2", "1"])

    def test_the_time_zone_is_utc_whatever_the_callers_is(self):
        with mock.patch.dict(os.environ, TZ="JST-9"):
            lines = self.lines("run", "-", stdin="console.log(new Date(0).getHours())")
        self.assertEqual(lines, ["0"])

    def test_a_closed_stream_stays_closed(self):
        script = self.write("a.js", "console.error('aside'); console.log('line')")
        for words, code, printed in [
            (f"run {script} 2>&-", 0, "line"),
            (f"run {script} >&-", 2, "cannot write to standard output"),
            (f"check {script} --observed - <&-", 2, "cannot read standard input"),
        ]:
            done = subprocess.run(
                ["sh", "-c", f'"$0" {words}', TICKWISE],
                cwd=self.folder,
                capture_output=True,
                text=True,
                timeout=60,
                check=False,
            )
            self.assertEqual(done.returncode, code, words)
            self.assertIn(printed, done.stdout + done.stderr)

    def test_io_latency(self):
        lines = self.lines("run", EXAMPLES / "slow-read.js", "--io-latency", 95)
        self.assertEqual(lines, ["timer after 105 ms"])

    def test_a_script_that_cannot_run_exits_with_2(self):
        self.assert_refused(["run", self.write("a.js", "\nlet = = 1")], "a.js:2")
        self.assert_refused(["run", "-"], "http", stdin="try { require('http').get() } catch {}")
        self.assert_refused(["run", "-", "--timeout", 0.2], "time", stdin="for (;;);")


main()
