from command_test_case import main
from harness_test_case import RACE, SAMPLE, TICK_FIRST, HarnessTestCase, case

GOOD = """version: 1
cases:
  - name: one
    rule: It prints.
    program:
      main:
        - log: a
    expect:
      - profiles: node12..node24
        orders:
          - [a]
"""


class TableTest(HarnessTestCase):
    def test_the_kept_sample_passes(self):
        report = self.json("conform", SAMPLE, "--profile", "node10,node24")
        statuses = [each["status"] for each in report["cases"]]
        self.assertEqual(statuses, ["pass", "pass", "skip", "pass", "pass", "pass"])

    def test_a_table_saved_on_windows_reads_the_same(self):
        self.write("t.yaml", "\ufeff" + SAMPLE.read_text().replace("\n", "\r\n"))
        self.assertEqual(self.json("conform", "t.yaml")["totals"]["pass"], 3)

    def test_a_folder_gives_tables_with_any_line_end_and_case_of_extension(self):
        self.write("all/T.YAML", SAMPLE.read_text().replace("\n", "\r"))
        self.assertEqual(self.json("conform", "all")["totals"]["pass"], 3)

    def test_a_script_in_the_place_of_a_table_points_to_record(self):
        self.assert_refused(["conform", self.write("a.js", "setImmediate(f);")], "--record")

    def test_a_tab_is_named_as_the_cause(self):
        self.write("t.yaml", "cases:\n\t- name: a\n")
        self.assert_refused(["conform", "t.yaml"], "line 2 is indented with a tab")

    def test_a_wrong_order_fails_with_the_first_difference_and_its_phase(self):
        program = {"main": [{"log": "start"}, *TICK_FIRST["main"]]}
        table = self.table(case("wrong", program, ["start", "late", "tick"]))
        self.assertEqual(
            self.lines("conform", table, exits=1),
            [
                "FAIL t/wrong [tickwise as node24]",
                "  t.yaml:1: The rule.",
                '  Run: line 2 is "tick" (main phase), where only "late" can come',
                "           expected  actual    phase",
                "        1  start     start     main",
                "    >   2  late      tick      main",
                "        3  tick      late      check",
                "        4  (exit 0)  (exit 0)",
                "",
                "tickwise as node24: 0 passed, 1 failed, 0 errors, 0 skipped",
            ],
        )

    def test_every_other_kind_of_wrong_table_fails(self):
        right, wrong = ["tick", "late"], ["late", "tick"]
        for entry, message in [
            (case("a", RACE, ["immediate", "timeout"]), 'Explore: line 1 is "timeout"'),
            (case("a", TICK_FIRST, right, wrong), "Explore does not list [late, tick]"),
            (case("a", TICK_FIRST, wrong, partial=True), "Check calls [late, tick] impossible"),
            (case("a", TICK_FIRST, {"lines": right, "exit_code": 1}), "only exit 1 can come"),
            (case("a", TICK_FIRST, right, times_ms={"late": 5}), '"late" must come at 5 ms'),
        ]:
            with self.subTest(message):
                result = self.only_case(self.table(entry), exits=1)
                self.assertEqual(result["status"], "fail")
                self.assertIn(message, result["message"])

    def test_a_malformed_table_is_refused_with_its_line(self):
        for old, new, message in [
            ("version: 1", "version: 2", "t.yaml:1: this Tickwise reads tables of version 1"),
            ("rule:", "rules:", "t.yaml:4: unknown field `rules`"),
            ("    rule: It prints.\n", "", "t.yaml:3: `rule` is missing"),
            ("log: a", "lag: a", "t.yaml:7: unknown field `lag`"),
            ("log: a", "next_tick: {callback: x}", "t.yaml:6: no callback has the label 'x'"),
            ("node12..node24", "node24..node12", "t.yaml:9: `node24..node12` is neither"),
            ("node12..node24", "node13", "t.yaml:9: `node13` is neither"),
            ("node12..node24", "[node12.., node24]", "t.yaml:9: node24 already has its orders"),
            ("- [a]", "- a", "t.yaml:11: an order is a list of lines"),
            ("- [a]", "- [a]\n          - [a]", "t.yaml:12: this order is listed twice"),
            ("- [a]", "- [a", "this is not valid YAML"),
            ("program:\n      main:\n        - log: a", "entry: ../x.js\n    script: x", "inside"),
            (GOOD, "", "t.yaml:1: a table must be"),
            ("cases:\n", GOOD.removeprefix("version: 1\n"), "t/one is already at t.yaml:3"),
        ]:
            with self.subTest(message):
                self.assert_refused(
                    ["conform", self.write("t.yaml", GOOD.replace(old, new))], message
                )

    def test_a_run_that_matches_no_case_fails(self):
        table = self.write("t.yaml", GOOD)
        self.assert_refused(["conform", table, "--filter", "two"], "no case matches `two`")
        self.assert_refused(
            ["conform", table, "--profile", "node8"], "no case has orders for node8"
        )

    def test_a_folder_stands_for_its_tables(self):
        for name in ["tables/a.yaml", "tables/b.yml", "tables/notes.txt"]:
            self.write(name, GOOD)
        self.assertEqual(self.lines("conform", "tables", "--list"), ["a/one", "b/one"])


main()
