"""Reports as input: --merge and --baseline."""

from xml.etree import ElementTree

from command_test_case import main
from harness_test_case import SAMPLE, TESTDATA, HarnessTestCase, script_case


class MergeTest(HarnessTestCase):
    def save(self, name, *arguments, exits=0):
        return self.write(name, self.tickwise("conform", *arguments, "--json", exits=exits).stdout)

    def shards(self, count):
        return [self.save(f"{i}.json", SAMPLE, f"--shard={i}/{count}") for i in range(1, count + 1)]

    def test_merged_shards_give_the_report_of_one_run(self):
        flags = [SAMPLE, "--runtime", self.runtime("echo wrong")]
        files = [self.save(f"{i}.json", *flags, f"--shard={i}/2", exits=1) for i in (2, 1)]
        merged = self.json("conform", "--merge", *files, exits=1)
        whole = self.json("conform", *flags, exits=1)
        self.assertEqual(merged["totals"], whole["totals"])
        self.assertCountEqual(
            *([{**each, "elapsedMs": 0} for each in report["cases"]] for report in (merged, whole))
        )

    def test_a_missing_shard_fails_even_if_it_was_empty(self):
        *files, last = self.shards(4)
        problems = self.json("conform", "--merge", *files, exits=1)["problems"]
        self.assertEqual(problems, ["shard 4/4 of tickwise as node24 is missing"])
        self.tickwise(
            "conform", "--merge", self.save("most.json", "--merge", *files, exits=1), last
        )

    def test_a_shard_of_another_selection_stands_in_for_none(self):
        jobs = self.save("jobs.json", SAMPLE, "--filter=jobs")
        rest = [self.save(f"{i}.json", SAMPLE, "--exclude=jobs", f"--shard={i}/2") for i in (1, 2)]
        self.assertEqual(self.json("conform", "--merge", jobs, *rest)["totals"]["pass"], 3)
        problems = self.json("conform", "--merge", jobs, rest[1], exits=1)["problems"]
        self.assertEqual(problems, ["shard 1/2 of tickwise as node24, beside 2.json, is missing"])

    def test_reports_that_do_not_belong_together_are_refused(self):
        first, _ = self.shards(2)
        for other, message in [
            (first, "1.json and 1.json both hold shard 1/2 of tickwise as node24"),
            (self.save("a.json", SAMPLE), "1.json and a.json both hold sample/race on tickwise"),
            (self.write("c.json", ""), "c.json is not a report from `tickwise conform --json`"),
            (self.write("d.json", '{"cases": [1], "problems": []}'), "d.json is not a report"),
            (self.write("e.json", '{"version": 2}'), "reads reports of version 1"),
        ]:
            with self.subTest(message):
                self.assert_refused(["conform", "--merge", first, other], message)

    def test_the_kept_samples_merge_as_two_testees(self):
        released = (TESTDATA / "report-without-version.json").read_text()
        files = [self.write("a.json", "\ufeff" + released), TESTDATA / "report-version-1.json"]
        xml = self.tickwise("conform", "--merge", *files, "--junit", "-", exits=1).stdout
        self.assertEqual(
            [each.get("classname") for each in ElementTree.fromstring(xml).iter("testcase")],
            ["tickwise.node24.sample"] * 3 + ["Fake 1_0.node24.sample"] * 3,
        )

    def test_a_baseline_shows_only_what_changed_and_fails_only_what_broke(self):
        def failing(*wrong, version="1"):
            names = ["broken", "fixed", "good", "still-wrong"]
            table = self.table(*(script_case(n, "", ["x"] if n in wrong else []) for n in names))
            return [table, "--runtime", self.runtime(":", version)]

        baseline = ["--baseline", self.save("old.json", *failing("fixed", "still-wrong"), exits=1)]
        arguments = failing("broken", "still-wrong", version="2")
        lines = self.lines("conform", *arguments, *baseline, exits=1)
        self.assertEqual(
            [line for line in lines if line and not line.startswith(" ")],
            [
                "FAIL (was pass) t/broken [Fake 2 as node24]",
                "pass (was fail) t/fixed [Fake 2 as node24]",
                "Fake 2 as node24: 2 passed, 2 failed, 0 errors, 0 skipped; 1 known to fail",
                "Against the baseline: 1 newly wrong, 1 fixed, 0 other changes.",
            ],
        )
        report = self.json("conform", *failing("still-wrong"), *baseline, "--html", "r.html")
        self.assertEqual([each["baseline"] for each in report["cases"]], ["pass", "fail"] * 2)
        self.assertNotIn("still-wrong", (self.folder / "r.html").read_text())


main()
