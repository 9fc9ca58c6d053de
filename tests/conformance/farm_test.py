import os
import signal
from unittest import mock
from xml.etree import ElementTree

from command_test_case import main
from harness_test_case import SAMPLE, TESTDATA, TICK_FIRST, HarnessTestCase, case

HOSTILE = '<b>&"]]> # SKIP | *x* `y` [z](u)'


class FarmTest(HarnessTestCase):
    def test_shards_together_run_each_case_exactly_once(self):
        selection = ["conform", "--filter", "ticks/*", "--filter", "close/"]
        ran = [
            each["name"]
            for index in (1, 2, 3)
            for each in self.json(*selection, "--shard", f"{index}/3")["cases"]
        ]
        self.assertGreater(len(ran), 20)
        self.assertCountEqual(ran, self.lines(*selection, "--list"))

    def test_an_empty_shard_passes_and_a_wrong_one_is_refused(self):
        self.assertEqual(self.json("conform", SAMPLE, "--shard", "9/9")["cases"], [])
        self.assert_refused(["conform", "--shard", "0/2"], "I from 1 to N")

    def test_bazel_variables(self):
        variables = {
            "TEST_TOTAL_SHARDS": "2",
            "TEST_SHARD_INDEX": "1",
            "TEST_SHARD_STATUS_FILE": "sharded",
            "TESTBRIDGE_TEST_ONLY": "race,jobs",
            "XML_OUTPUT_FILE": "test.xml",
        }
        with mock.patch.dict(os.environ, variables):
            self.tickwise("conform", SAMPLE)
        self.assertTrue((self.folder / "sharded").exists())
        cases = ElementTree.parse(self.folder / "test.xml").iter("testcase")
        self.assertEqual([each.get("name") for each in cases], ["sample/race"])

    def test_names_and_output_stay_text_in_every_report(self):
        table = self.table(case(HOSTILE, TICK_FIRST, ["tick", "late"]))
        runtime = self.runtime(r"printf '</failure>\033[31m\377\357\277\277\nok 2\n'")
        reports = ["--junit", "r.xml", "--tap", "r.tap", "--markdown", "r.md"]
        result = self.only_case(table, "--runtime", runtime, *reports, exits=1)
        self.assertEqual(result["name"], "t/" + HOSTILE)

        suite = ElementTree.parse(self.folder / "r.xml").find("testsuite")
        self.assertEqual((suite.get("tests"), suite.get("failures")), ("1", "1"))
        self.assertEqual(suite.find("testcase").get("name"), "t/" + HOSTILE)
        self.assertIn(r"</failure>\x1b[31m", suite.find("testcase/failure").text)

        tap = (self.folder / "r.tap").read_text(errors="replace").splitlines()
        escaped = HOSTILE.replace("#", r"\#")
        self.assertEqual(
            [line for line in tap if not line.startswith("#")],
            ["TAP version 13", "1..1", f"not ok 1 - t/{escaped} [Fake 1 as node24]"],
        )

        markdown = (self.folder / "r.md").read_text(errors="replace")
        self.assertIn("| t | **0/1** |", markdown)
        self.assertIn(r'| t/\<b\>\&"\]\]\> \# SKIP \| \*x\* \`y\` \[z\](u) | fail |', markdown)

    def test_known_failures_are_excused(self):
        flags = ["--runtime", self.runtime(":"), "--tap", "-"]
        self.tickwise("conform", SAMPLE, *flags, exits=1)
        flags += ["--known-failing", TESTDATA / "known-failing-version-1.txt"]
        tap = self.tickwise("conform", SAMPLE, *flags).stdout
        self.assertEqual(tap.count("# TODO known to fail"), 3)

    def test_a_known_failure_that_passes_or_names_no_case_fails_the_run(self):
        listed = self.write(
            "k.txt", "\ufeffsample/race\r\n\r\nsample/gone\r\nflaky: sample/jobs\r\n"
        )
        self.assertEqual(
            self.json("conform", SAMPLE, "--known-failing", listed, exits=1)["problems"],
            [
                "k.txt:1: sample/race passes; take it off the list",
                "k.txt:3: `sample/gone` names no case; --list shows the names",
            ],
        )

    def test_an_entry_outside_the_selection_is_not_stale(self):
        listed = self.write("k.txt", "sample/race\n")
        self.only_case(SAMPLE, "--known-failing", listed, "--filter", "jobs")

    def test_an_interrupted_run_writes_its_report(self):
        os.mkfifo(self.folder / "started")
        runtime = self.runtime("echo >started; sleep 600")
        flags = ["--runtime", runtime, "--timeout", "600", "--jobs", "1", "--junit", "r.xml"]
        process = self.start("conform", SAMPLE, *flags)
        (self.folder / "started").read_text()
        process.send_signal(signal.SIGINT)
        self.assertEqual(process.wait(), 1)
        report = ElementTree.parse(self.folder / "r.xml")
        self.assertEqual(
            [each.get("message") for each in report.iter("skipped")], ["interrupted"] * 3
        )
        self.assertEqual(report.find(".//error").get("message"), "the run was interrupted")

    def test_no_progress_bar_without_a_terminal(self):
        self.assertEqual(self.tickwise("conform", SAMPLE).stderr, "")


main()
