import os

from command_test_case import TICKWISE, main, real_node
from harness_test_case import RACE, SAMPLE, TICK_FIRST, HarnessTestCase, case

LONGEST_FIRST = {
    "main": [
        {"set_timeout": {"delay_ms": 50, "log": "long"}},
        {"set_timeout": {"delay_ms": 10, "log": "short"}},
    ]
}


class RuntimeTest(HarnessTestCase):
    def judge(self, entry, shell, *flags, exits):
        return self.only_case(
            self.table(entry), "--runtime", self.runtime(shell), *flags, exits=exits
        )

    def test_node_is_held_to_its_own_profile(self):
        report = self.json("conform", SAMPLE, "--runs", 1, "--runtime", real_node("node10"))
        self.assertEqual({each["profile"] for each in report["cases"]}, {"node10"})
        self.assertEqual([each["status"] for each in report["cases"]], ["pass", "pass", "skip"])

    def test_a_node_on_another_libuv_is_held_to_both(self):
        for profile, filters in [
            ("node16-uv43", ["pending/"]),
            ("node20-uv48", ["modules/", "timers/pass-"]),
        ]:
            with self.subTest(profile):
                flags = [f"--filter={each}" for each in filters]
                report = self.json("conform", "--verify", "--runtime", real_node(profile), *flags)
                self.assertEqual(
                    {(each["profile"], each["status"]) for each in report["cases"]},
                    {(profile, "pass")},
                )

    def test_an_order_that_only_the_listed_libuv_prints_fails_on_a_variant(self):
        flags = ["--filter", "pending/retried-after-poll", "--runtime", real_node("node18")]
        result = self.only_case(*flags, "--profile", "node18-uv43", exits=1)
        self.assertIn('line 2 is "pending", where only "immediate" can come', result["message"])

    def test_a_variant_records_only_what_its_libuv_does_not_change(self):
        deferred = [{"set_immediate": {"log": "a"}}, {"start_io": {"kind": "pending", "log": "b"}}]
        program = {
            "main": [{"start_io": {"callback": "poll"}}],
            "callbacks": [{"label": "poll", "operations": deferred}],
        }
        table = self.table(case("changed", program, ["b", "a"]), case("same", RACE, ["wrong"]))
        flags = ["--runtime", real_node("node16-uv43"), "--runs", 1]
        done = self.tickwise("conform", "--record", table, *flags)
        self.assertIn("changed on node16 is left out: libuv 1.43.0", done.stderr)
        self.tickwise("conform", self.write("again.yaml", done.stdout), "--profile", "node16")

    def test_a_node_newer_than_every_profile_gets_a_warning(self):
        self.write("new.sh", r"printf 'runtime\tNode\t998.0.0\t998.0.0\t1.60.0\tnode\n'")
        table = self.table(case("a", TICK_FIRST, ["tick", "late"]))
        done = self.tickwise("conform", table, "--runtime", "sh new.sh", exits=1)
        self.assertIn("warning: Node 998.0.0 is newer than every profile", done.stderr)

    def test_a_node_that_uses_io_uring_is_run_without_it(self):
        probe = r"printf 'runtime\tNode\t20.9.0\t20.9.0\t1.46.0\tnode\nio_uring\n'"
        self.write("old.sh", f"case $1 in *probe.cjs) {probe};; *) echo $UV_USE_IO_URING;; esac")
        table = self.table(case("a", TICK_FIRST, ["0"]))
        self.assertIn("io_uring", self.tickwise("conform", table, "--runtime", "sh old.sh").stderr)

    def test_node_10_fails_as_node_24(self):
        flags = ["--runtime", real_node("node10"), "--profile", "node24"]
        result = self.only_case(*flags, "--filter", "ticks/ticks-between-immediates", exits=1)
        self.assertEqual(result["message"], 'run 1: line 2 is "b", where only "a tick" can come')
        self.assertIn("setImmediate(", result["script"])

    def test_one_wrong_run_among_many_fails(self):
        shell = "echo >>runs; [ $(wc -l <runs) = 3 ] || echo tick; echo late"
        result = self.judge(case("a", TICK_FIRST, ["tick", "late"]), shell, exits=1)
        self.assertIn("run 3: line 1", result["message"])

    def test_a_crash_a_hang_and_a_flood_are_errors(self):
        entry = case("a", TICK_FIRST, ["tick", "late"])
        for shell, timeout, message in [
            ("kill -SEGV $$", 60, "signal 11"),
            ("sleep 600", 0.1, "timed out"),
            ("yes", 60, "printed too much"),
        ]:
            with self.subTest(shell):
                result = self.judge(entry, shell, "--timeout", timeout, exits=1)
                self.assertEqual(result["status"], "error")
                self.assertIn(message, result["message"])

    def test_a_runtime_is_never_asked_for_colour(self):
        os.environ["FORCE_COLOR"] = "1"
        entry = case("a", TICK_FIRST, ["unset", "1"])
        self.judge(entry, "echo ${FORCE_COLOR-unset}; echo $NO_COLOR", exits=0)

    def test_check_judges_what_a_partial_list_lacks(self):
        entry = case("a", RACE, ["immediate", "timeout"], partial=True)
        self.judge(entry, "echo timeout; echo immediate", exits=0)
        result = self.judge(entry, "echo timeout; echo timeout", exits=1)
        self.assertIn('line 2 is "timeout", where only "immediate" can come', result["message"])

    def test_only_a_long_stall_is_suspicious(self):
        entry = case("a", LONGEST_FIRST, ["short", "long"], ["long", "short"])
        self.assertFalse(self.judge(entry, "echo short; echo long", exits=0)["suspicious"])
        result = self.judge(entry, "echo long; echo short", exits=0)
        self.assertTrue(result["suspicious"])
        self.assertIn("at least 40 ms of stall", result["message"])

    def test_a_command_that_runs_no_script_is_bad_usage(self):
        self.assert_refused(["conform", "--runtime", "no-such-runtime"], "does not run a script")

    def test_verify_fails_an_order_that_node_cannot_print(self):
        flags = ["--verify", "--runtime", real_node("node24"), "--runs", 1]
        self.only_case(
            self.table(case("a", LONGEST_FIRST, ["long", "short"], partial=True)), *flags
        )
        table = self.table(case("a", TICK_FIRST, ["tick", "late"], ["late", "tick"]))
        self.assertIn("[late, tick] neither", self.only_case(table, *flags, exits=1)["message"])

    def test_a_recorded_table_lists_the_rare_order_and_passes(self):
        self.write("lib/say.js", "module.exports = (text) => console.log(text);")
        self.write(
            "app/race.js",
            "// Either can win.\r\nconst say = require('../lib/say.js');\r\n"
            "setTimeout(say, 500, 'null');\r\nsetTimeout(say, 1, ' #: [x');\r\n",
        )
        flags = ["--runtime", real_node("node24"), "--runs", 1]
        self.write("t.yaml", self.tickwise("conform", "--record", "app/race.js", *flags).stdout)
        result = self.only_case("t.yaml")
        self.assertEqual((result["name"], result["rule"]), ("recorded/race", "Either can win."))
        result = self.only_case("t.yaml", "--verify", *flags)
        self.assertCountEqual(
            [order["lines"] for order in result["observed"]],
            [[" #: [x", "null"], ["null", " #: [x"]],
        )

    def test_a_recorded_range_that_reaches_the_newest_node_is_left_open(self):
        nodes = [each["name"] for each in self.json("profiles")["profiles"]]
        newest = [name for name in nodes if name.startswith("node")][-1]
        entry = case("a", TICK_FIRST, ["tick", "late"])
        entry["expect"][0]["profiles"] = ["node8..node10", f"node18..{newest}"]
        flags = ["--runtime", real_node("node24"), "--runs", 1]
        table = self.tickwise("conform", "--record", self.table(entry), *flags).stdout
        self.assertIn("profiles: [node8..node10, node18..]", table)
        self.only_case(self.write("again.yaml", table), "--profile", newest)

    def test_a_generated_failure_is_shrunk(self):
        # Tickwise itself, but with one more line for any script that has a tick.
        shell = f'grep -q nextTick "$1" && echo broken; exec {TICKWISE} run "$1"'
        flags = ["--generate", 4, "--seed", 1, "--runs", 1, "--runtime", self.runtime(shell)]
        cases = self.json("conform", *flags, exits=1)["cases"]
        self.assertEqual({each["status"] for each in cases}, {"pass", "fail"})
        self.assertEqual(
            {each["script"] for each in cases if each["status"] == "fail"},
            {
                "process.nextTick(() => {\n});\n\n"
                "// Fake 1 printed:\n//   [broken]\n// node24 can print only:\n//   []\n"
            },
        )


main()
