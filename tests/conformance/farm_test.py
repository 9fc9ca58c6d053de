import os
import signal
from html.parser import HTMLParser
from unittest import mock
from xml.etree import ElementTree

from command_test_case import main
from harness_test_case import SAMPLE, TESTDATA, TICK_FIRST, HarnessTestCase, case, script_case

HOSTILE = '<b>&"]]> # SKIP | *x* `y` [z](u)'


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.texts = set(), []
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        self.tags.add(tag)

    def handle_data(self, data):
        self.texts.append(data.strip())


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

    def test_the_page_shows_rule_script_and_both_orders_as_text(self):
        script = "// </pre><script>alert(1)</script>"
        entry = script_case(HOSTILE, script, ["<u>"], rule="<img src=x>")
        table = self.write("<i>.yaml", (self.folder / self.table(entry)).read_text())
        for testee in [[], ["--runtime", self.runtime("echo '<s>'", "<q>")]]:
            page = Page(self.tickwise("conform", table, *testee, "--html", "-", exits=1).stdout)
            self.assertLessEqual({"<i>/" + HOSTILE, "<img src=x>", script, "<u>"}, {*page.texts})
            self.assertFalse(page.tags & {"b", "i", "img", "q", "s", "script", "u"})
        self.assertEqual(page.texts[page.texts.index("<u>") + 1], "<s>")

    def test_two_runtimes_of_one_name_do_not_collide_in_junit(self):
        runtimes = ["--runtime", self.runtime(":", "1.2")] * 2
        table = self.table(script_case("a", "", []))
        xml = self.tickwise("conform", table, *runtimes, "--junit", "-").stdout
        self.assertEqual(
            [each.get("classname") for each in ElementTree.fromstring(xml).iter("testcase")],
            ["Fake 1_2.node24.t", "Fake 1_2 (2).node24.t"],
        )

    def test_exclude(self):
        listing = ["conform", SAMPLE, "--list"]
        self.assertEqual(self.lines(*listing, "--exclude=race", "--exclude=*/j*"), ["sample/drain"])
        self.assert_refused([*listing, "--exclude", "rase"], "no case matches `rase`")
        self.assert_refused([*listing, "--exclude", "sample/"], "leaves no case")

    def test_a_pattern_is_stale_only_once_all_its_cases_have_passed(self):
        flags = ["--known-failing", self.write("k.txt", "t/a*\n")]
        table = self.table(script_case("a1", "", []), script_case("a2", "", ["wrong"]))
        self.assertEqual(self.json("conform", table, *flags)["totals"]["knownFailing"], 1)
        self.tickwise("conform", table, *flags, "--shard", "1/2")
        table = self.table(script_case("a1", "", []), script_case("a2", "", []))
        problems = self.json("conform", table, *flags, exits=1)["problems"]
        self.assertEqual(problems, ["k.txt:1: t/a* passes; take it off the list"])

    def test_a_written_list_excuses_the_run_and_keeps_what_still_holds(self):
        wrong = [script_case(name, "", ["wrong"]) for name in ["old", "new", HOSTILE]]
        table = self.table(*wrong, script_case("fixed", "", []), script_case("left-out", "", []))
        self.tickwise("conform", table, "--write-known-failing", "fresh.txt", exits=1)
        self.tickwise("conform", table, "--known-failing", "fresh.txt")

        self.write("k.txt", "# Ours.\nt/old  # Why.\nt/fixed\nt/gone\nt/left-out\n")
        flags = ["--known-failing=k.txt", "--write-known-failing=k.txt", "--exclude=left-out"]
        self.tickwise("conform", table, *flags, "--exclude=SKIP", exits=1)
        written = (self.folder / "k.txt").read_text()
        self.assertEqual(written, "# Ours.\nt/old  # Why.\nt/left-out\nt/new\n")

    def test_a_case_that_fails_only_some_runs_is_written_as_flaky(self):
        runtime = self.runtime("[ -e ran ] && echo wrong; touch ran")
        flags = [self.table(script_case("a", "", [])), "--runtime", runtime]
        lines = self.lines("conform", *flags, "--write-known-failing", "-", exits=1)
        self.assertEqual(lines, ["version: 1", "flaky: t/a"])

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
