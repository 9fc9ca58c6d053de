"""A runtime is judged on what it has, and is taken for what it is."""

import json

from command_test_case import main, real_node
from harness_test_case import QJS, TESTDATA, TICK_FIRST, HarnessTestCase, case, script_case

# Node 24 under another name, less a few members.
SMALLER_NODE = """
Object.defineProperty(process, 'release', { value: { name: 'small', version: '1' } });
delete process.hrtime;
delete AbortSignal.timeout;
delete require('stream').Readable.from;
delete require('zlib').gzip;
delete Object.getPrototypeOf(setTimeout(() => {})).refresh;
"""


class NeedsTest(HarnessTestCase):
    def missing(self, runtime, scripts, **fields):
        cases = [script_case(str(i), text, [], **fields) for i, text in enumerate(scripts)]
        table = self.table(script_case("plain", "", []), *cases)
        report = self.json("conform", table, "--runtime", runtime, "--runs", 1)
        return dict(zip(scripts, (each["missing"] for each in report["cases"][1:]), strict=True))

    def smaller_node(self):
        return f"{real_node('node24')} --require ./{self.write('small.cjs', SMALLER_NODE)}"

    def test_globals_are_needs_unless_the_script_declares_tests_or_sets_them(self):
        expected = {
            "process.nextTick(() => setImmediate(f)); function f() {}": ["process", "setImmediate"],
            "const all = { fetch };": ["fetch"],
            "require('fs')": ["node:fs", "require"],
            "Promise.lacking()": ["Promise.lacking"],
            "if (Promise.lacking) throw 1; Promise.lacking?.()": [],
            "if (typeof process === 'object') process.exit(1)": [],
            "globalThis.mine = () => {}; mine()": [],
            "((process, { a, b: [c = 1], ...d }) => [process, a, c, d])(1, { b: [] })": [],
            "try { throw 1 } catch (fetch) { for (const self of [fetch]) self }": [],
            "// setImmediate\n({ process: 'setTimeout()' }).process": [],
        }
        self.assertEqual(self.missing(QJS, expected), expected)

    def test_members_are_followed_through_modules_and_timers(self):
        expected = {
            "AbortSignal.timeout(1)": ["AbortSignal.timeout"],
            "require('node:zlib').gzip('', () => {})": ["node:zlib.gzip"],
            "const { Readable: R } = require('stream'); R.from([])": ["node:stream.Readable.from"],
            "let t; t = setTimeout(() => {}); t.refresh()": ["setTimeout().refresh"],
            "setTimeout(() => {}).unref(); if (process.send) process.send(1)": [],
            "const w = require('worker_threads'); if (w.parentPort) w.parentPort.close()": [],
        }
        self.assertEqual(self.missing(self.smaller_node(), expected), expected)

    def test_a_module_needs_what_it_imports(self):
        expected = {"import fs from 'node:fs'": ["node:fs"], "await import.meta.url": []}
        self.assertEqual(self.missing(QJS, expected, entry="main.mjs"), expected)
        expected = {
            "import { Readable as R } from 'stream'; R.from([])": ["node:stream.Readable.from"],
            "import * as path from 'node:path'; path.join('a')": [],
        }
        self.assertEqual(self.missing(self.smaller_node(), expected, entry="main.mjs"), expected)
        self.assertEqual(
            self.missing(QJS + " --script", ["1"], entry="main.mjs"), {"1": ["ES modules"]}
        )

    def test_no_built_in_case_seems_to_need_what_node_lacks(self):
        rename = self.write("rename.cjs", SMALLER_NODE.splitlines()[1])
        node = f'{real_node("node24")} -r ./{rename} "$1"'
        # Only the probes need to run.
        shell = f"case $1 in *probe.?js) exec {node} ;; esac; kill -KILL $$"
        runtime = "sh " + self.write("probes.sh", shell)
        cases = self.json("conform", "--runtime", runtime, exits=1)["cases"]
        self.assertEqual(cases[0]["testee"], "small 1")
        self.assertEqual({each["name"]: each["missing"] for each in cases if each["missing"]}, {})

    def test_a_stated_need_counts_on_node_too(self):
        needs = ["Array.prototype.at", "Array.prototype.toSorted"]
        self.assertEqual(self.missing(real_node("node18"), ["1"], needs=needs), {"1": needs[1:]})
        table = self.table(script_case("a", "1", [], needs=["exit(1)"]))
        self.assert_refused(["conform", table], "t.yaml:1: a need is a name such as")

    def test_the_summary_counts_cases_and_require_all_fails_them(self):
        table = self.table(
            script_case("a", "process.exit()", []),
            case("b", TICK_FIRST, ["tick", "late"]),
            script_case("c", "", []),
        )
        self.assertEqual(
            self.lines("conform", table, "--runtime", QJS),
            [
                "QuickJS lacks:",
                "  process       2 cases (1 for this alone)",
                "  setImmediate  1 case",
                "QuickJS as node24: 1 passed, 0 failed, 0 errors, 2 skipped",
            ],
        )
        cases = self.json("conform", table, "--runtime", QJS, "--require-all", exits=1)["cases"]
        self.assertEqual([each["status"] for each in cases], ["fail", "fail", "pass"])
        self.assertEqual(cases[1]["message"], "the runtime lacks process, setImmediate")

    def test_a_program_runs_with_only_timers_and_promises(self):
        main_script = [{"set_timeout": {"log": "b"}}, {"queue_microtask": {"log": "a"}}]
        table = self.table(case("a", {"main": [*main_script, {"busy_ms": 2}]}, ["a", "b"]))
        result = self.only_case(table, "--runtime", f"{QJS} --std -I {TESTDATA}/timers.js")
        self.assertEqual(result["status"], "pass")

    def test_qjs_is_judged_and_fails_nothing_for_a_missing_name(self):
        cases = self.json("conform", "--runtime", QJS, "--runs", 1, "--timeout", 3, exits=1)[
            "cases"
        ]
        self.assertGreaterEqual(sum(each["status"] == "pass" for each in cases), 40)
        for each in cases:
            self.assertNotRegex(each["details"], "ReferenceError|TypeError|could not load")

    def test_a_crash_does_not_pass_for_an_order_that_ends_in_an_error(self):
        fatal = {"lines": ["a"], "exit_code": 1}
        thrower = script_case("a", "console.log('a'); throw new Error('x')", fatal)
        either = script_case("a", "1", ["a"], {"lines": [], "exit_code": 1})
        for entry, shell, status in [
            (thrower, "echo a; echo 'Error: x' >&2; exit 1", "pass"),
            (thrower, "echo a; echo 'TypeError: not a function' >&2; exit 1", "error"),
            (either, "exit 1", "error"),
            (either, "[ -e ran ] && echo a && exit; touch ran; exit 1", "pass"),
        ]:
            with self.subTest(shell):
                flags = [self.table(entry), "--runtime", self.runtime(shell)]
                result = self.only_case(*flags, exits=int(status == "error"))
                self.assertEqual(result["status"], status)

    def test_a_script_may_die_of_a_missing_function_on_purpose(self):
        entry = script_case("a", "console.log('a'); ({}).f()", {"lines": ["a"], "exit_code": 1})
        self.assertEqual(self.only_case(self.table(entry), "--runtime", QJS)["status"], "pass")

    def test_a_runtime_that_claims_to_be_node_is_not_believed(self):
        claim = {"release": {"name": "node"}, "versions": {"node": "22.0.0", "uv": "1.51.0"}}
        table = self.table(script_case("a", "", []))
        for agent, name in [("Cloudflare-Workers", "workerd"), ("tiny/2.1", "tiny 2.1")]:
            host = f"var process = {json.dumps(claim)}, navigator = {{ userAgent: '{agent}' }}"
            result = self.only_case(table, "--runtime", f"{QJS} -I {self.write('host.js', host)}")
            self.assertEqual((result["testee"], result["profile"]), (name, "node24"))

    def test_only_node_records_a_nodes_orders(self):
        self.write("a.js", "console.log('a')")
        self.assert_refused(
            ["conform", "--record", "a.js", "--runtime", QJS],
            "QuickJS cannot record the orders of node24",
        )

    def test_the_standard_profile_holds_only_the_marked_cases(self):
        table = self.table(
            script_case("a", "console.log('a')", ["a"], standard="ECMAScript"),
            script_case("b", "console.log('a')", ["wrong"]),
        )
        for testee in [[], ["--runtime", QJS]]:
            cases = self.json("conform", table, "--profile", "standard", *testee)["cases"]
            self.assertEqual([each["status"] for each in cases], ["pass", "skip"])
        entry = script_case("a", "1", [], standard="HTML", expect=[{"orders": [["a"]]}])
        entry["expect"].append({"profiles": "browser", "orders": [["b"]]})
        self.assert_refused(["conform", self.table(entry)], "promises one whole list")


main()
