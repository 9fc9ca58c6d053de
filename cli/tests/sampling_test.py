"""`--node` on `explore`, `check` and `diff`. The orders here are those of plain runs of Node."""

import shlex

from command_test_case import EXAMPLES, CommandTestCase, main, real_node
from steered_test_case import SteeredTestCase

# No time limit may decide a result.
PATIENT = ("--timeout", 500)
UPGRADE = EXAMPLES / "upgrade.js"
RACE = """const { PassThrough } = require('node:stream');
const stream = new PassThrough().on('data', () => console.log(process.env.WORD, process.argv[2]));
setTimeout(() => setTimeout(() => stream.end('x'), 10), 10);
setTimeout(() => { if (!stream.writableEnded) throw new Error('too slow'); }, 25);
"""
PIPED = """const { PassThrough } = require('stream');
const source = new PassThrough();
for (const event of ['finish', 'end']) source.on(event, () => console.log(event));
source.pipe(new PassThrough());
source.end('x');
"""


def nodes(*names):
    return ("--node", ",".join(map(real_node, names)), *PATIENT)


class SamplingTest(SteeredTestCase):
    def check(self, script, output, *flags, exits):
        return self.json("check", script, "--observed", "-", *flags, stdin=output, exits=exits)

    def test_each_order_has_a_cause_and_a_command_that_prints_it(self):
        self.write("a race.js", RACE)
        flags = ("--env", "WORD=it's", "--max-stall", 8, "--max-orders", 2, *nodes("node24"))
        search = self.json("explore", "a race.js", "here", *flags, exits=3)
        self.assertEqual((search["method"], search["complete"]), ("sampled", False))
        plain, late = search["orders"]
        self.assertEqual((plain["lines"], plain["stallMs"]), (["it's here"], 0))
        self.assertEqual((late["lines"], late["exitCode"]), ([], 1))
        self.assertEqual(late["error"]["message"], "Error: too slow")
        self.assertIn(late["stallMs"], (5, 6))
        self.assertIn("the timer from a race.js:3", late["reason"])
        for order in (plain, late):
            command = shlex.split(order["command"])
            self.assertEqual(command[:4], ["tickwise", "exec", "--token", order["token"]])
            self.assertEqual(self.lines(*command[1:], exits=order["exitCode"]), order["lines"])

    def test_check_finds_the_delay_behind_a_failed_request(self):
        script = EXAMPLES / "idle-request.js"
        flags = ("--max-stall", 20, *nodes("node24"))
        judgement = self.check(script, "\ufeffstill waiting\r\n", *flags, exits=0)
        self.assertEqual((judgement["verdict"], judgement["method"]), ("possible", "sampled"))
        self.assertEqual(self.lines(*shlex.split(judgement["command"])[1:]), ["still waiting"])

    def test_a_sample_never_says_impossible(self):
        judgement = self.check(self.write("a.js", PIPED), "end\nend\n", *nodes("node24"), exits=3)
        self.assertEqual(judgement["verdict"], "unknown")
        self.assertEqual(
            (judgement["matchedLines"], judgement["possibleNextLines"]), (1, ["finish"])
        )

    def test_diff_says_that_a_difference_was_sampled(self):
        done = self.tickwise("diff", self.write("a.js", PIPED), *nodes("node14", "node24"), exits=1)
        self.assertRegex(done.stdout, r"Only on Node 14\S+, with no stall:\n  \| finish\n  \| end")
        self.assertRegex(done.stdout, r"Only on Node 24\S+, with no stall:\n  \| end\n  \| finish")
        self.assertIn("The difference was sampled", done.stdout)

    def test_samples_that_agree_prove_no_sameness(self):
        diff = self.json("diff", self.write("a.js", PIPED), *nodes("node22", "node24"), exits=3)
        self.assertEqual((diff["verdict"], diff["method"]), ("unknown", "sampled"))
        self.assertEqual([side["only"] + side["undecided"] for side in diff["profiles"]], [[], []])

    def test_a_gap_is_sampled(self):
        self.write("b.js", "console.log('loaded')")
        script = self.write("a.js", "require(['.', 'b.js'].join('/'))")
        self.assertIn("add --node PATH", self.tickwise("explore", script, exits=3).stderr)
        search = self.json("explore", script, *nodes("node24"), exits=3)
        self.assertEqual([order["lines"] for order in search["orders"]], [["loaded"]])
        diff = self.json("diff", script, *nodes("node22", "node24"), exits=3)
        self.assertEqual(diff["method"], "sampled")


class ConfirmationTest(CommandTestCase):
    timeout = 600

    def check(self, *flags, exits):
        output = self.write("out", "first\nsecond\npromise\n")
        return self.json("check", UPGRADE, "--observed", output, *flags, exits=exits)

    def test_the_model_answers_what_it_can_by_the_profile_of_the_node(self):
        judgement = self.check(*nodes("node24"), exits=1)
        self.assertEqual((judgement["verdict"], judgement["method"]), ("impossible", "model"))
        self.assertEqual(self.check(*nodes("node10"), exits=0)["profile"], "node10")
        diff = self.json("diff", UPGRADE, *nodes("node10", "node24"), exits=1)
        self.assertEqual(diff["method"], "model")

    def test_impossible_becomes_unknown_if_the_node_departs_from_the_model(self):
        judgement = self.check("--profile", "node24", *nodes("node10"), exits=3)
        self.assertEqual(judgement["verdict"], "unknown")
        self.assertIn('as line 2 Node printed "second"', judgement["reason"])

    def test_a_budget_is_no_gap(self):
        flags = ("--max-orders", 2, *nodes("node24"))
        search = self.json("explore", EXAMPLES / "six-orders.js", *flags, exits=3)
        self.assertEqual((search["method"], len(search["orders"])), ("model", 2))


class RefusalTest(SteeredTestCase):
    def test_every_refusal_of_a_script_names_the_flag(self):
        self.write("addon.node", b"\x7fELF")
        for name, source in {
            "module.js": "require('node:net').createServer()",
            "syntax.js": "let a = ;",
            "link.mjs": "import { absent } from './link.mjs'",
            "addon.js": "require('./addon.node')",
            "other.es6": "console.log(1)",
        }.items():
            self.write(name, source)
            for command in (["explore"], ["check", "--observed", "-"], ["run"]):
                self.assert_refused([*command, name], "--node PATH")
            self.assert_refused(["diff", name, "--profiles", "node22,node24"], "--node A,B")

    def test_a_wrong_flag_runs_nothing(self):
        script = self.write("a.js", "require('node:child_process').execSync('touch ran')")
        for arguments, message in [
            (["explore", script, "--node", "no-such-node"], "--node: "),
            (["explore", script, "--node", "node", "--profile", "node25x"], "there is no"),
            (["explore", script, "--node", "node", "--profile", "browser"], "not for a program"),
            (["explore", EXAMPLES / "race.txtpb", "--node", "node"], "not for a program"),
            (["explore", "-", "--node", "node"], "save the script"),
            (["check", script, "--node", "node", "--observed", "absent"], "absent"),
            (["diff", script, "--node", "node"], "two paths"),
            (["diff", script], "--profiles or --node"),
        ]:
            self.assert_refused(arguments, message)
        self.assertFalse((self.folder / "ran").exists())

    def test_ctrl_c_ends_the_script(self):
        script = "require('fs').writeFileSync('pid', `${require('net').isIP('') + process.pid}`);"
        self.write("a.js", script + "for (;;);")
        self.interrupt(["explore", "a.js", "--node", "node", "--timeout", "500"], "pid")


main()
