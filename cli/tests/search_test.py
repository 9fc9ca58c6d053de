import os
import pty
import subprocess
from itertools import permutations

from command_test_case import EXAMPLES, TICKWISE, CommandTestCase, main

RACE = EXAMPLES / "race.txtpb"
SIX = EXAMPLES / "six-orders.js"
UPGRADE = EXAMPLES / "upgrade.js"


class ExploreTest(CommandTestCase):
    def test_lists_all_six_permutations_least_stall_first(self):
        search = self.json("explore", SIX)
        self.assertIs(search["complete"], True)
        self.assertCountEqual([tuple(o["lines"]) for o in search["orders"]], permutations("abc"))
        stalls = [order["stallMs"] for order in search["orders"]]
        self.assertEqual(stalls, sorted(stalls))

    def test_each_search_shows_progress_on_a_terminal(self):
        many = self.write("a.js", "for (let i = 12; i; i--) setTimeout(() => {}, 10 * i);")
        for arguments, status in [
            (["explore", many, "--timeout", "50"], r"Searching at \d+ ms of stall: .* path"),
            (["check", SIX, "--observed", self.write("out", "a\n")], "Searching for a timing"),
            (["prove", SIX], "Searching for a timing"),
        ]:
            ours, theirs = pty.openpty()
            self.addCleanup(os.close, ours)
            command = [TICKWISE, *arguments]
            with subprocess.Popen(
                command, cwd=self.folder, stdout=subprocess.DEVNULL, stderr=theirs
            ) as search:
                os.close(theirs)
                shown = ""
                while "Searching" not in shown:
                    shown += os.read(ours, 4096).decode()
                search.terminate()
            self.assertRegex(shown, status)

    def test_a_witness_gives_its_order_and_fits_nothing_else(self):
        for order in self.json("explore", RACE)["orders"]:
            witness = ["--witness", order["witness"]]
            self.assertEqual(self.lines("run", RACE, *witness), order["lines"])
        self.assert_refused(["run", EXAMPLES / "phases.yaml", *witness], "witness")
        self.assert_refused(["run", RACE, "--profile", "node18", *witness], "node24")

    def test_only_an_order_with_no_rival_is_called_guaranteed(self):
        self.assertIn("guaranteed", self.tickwise("explore", EXAMPLES / "interval.json").stdout)
        bounded = self.tickwise("explore", RACE, "--max-stall", 0).stdout
        self.assertIn("1 order on node24", bounded)
        self.assertNotIn("guaranteed", bounded)

    def test_a_budget_makes_the_search_incomplete(self):
        search = self.json("explore", SIX, "--max-orders", 2, exits=3)
        self.assertEqual((search["complete"], len(search["orders"])), (False, 2))
        self.assertIn("incomplete", self.tickwise("explore", SIX, "--max-paths", 1, exits=3).stdout)


class CheckTest(CommandTestCase):
    def check(self, subject, output, *flags, exits):
        return self.json(
            "check", subject, "--observed", self.write("out", output), *flags, exits=exits
        )

    def test_possible_comes_with_stall_and_witness_however_the_file_was_saved(self):
        for output in [
            "timeout\nimmediate\n",
            "\ufefftimeout\r\nimmediate\r\n",
            "timeout\rimmediate\r",
            "timeout\nimmediate",
        ]:
            judgement = self.check(RACE, output, exits=0)
            self.assertEqual((judgement["verdict"], judgement["stallMs"]), ("possible", 1))
        lines = self.lines("run", RACE, "--witness", judgement["witness"])
        self.assertEqual(lines, ["timeout", "immediate"])

    def test_a_carriage_return_that_the_program_prints_is_possible(self):
        self.check(self.write("a.yaml", 'main: [{log: "a\\r"}]'), "a\r\n", exits=0)
        self.check(self.write("b.yaml", 'main: [{log: "a\\rb"}]'), "a\rb\r\n", exits=0)

    def test_bytes_that_are_not_utf8_are_possible_if_the_script_prints_them(self):
        script = self.write("a.js", "process.stdout.write(Buffer.from([97, 255, 10]))")
        self.check(script, b"a\xff\n", exits=0)

    def test_impossible_says_what_could_come_next(self):
        judgement = self.check(RACE, "timeout\ntimeout\n", exits=1)
        self.assertEqual(judgement["verdict"], "impossible")
        self.assertEqual(
            (judgement["matchedLines"], judgement["possibleNextLines"]), (1, ["immediate"])
        )

    def test_the_exit_code_is_judged_if_given(self):
        self.check(RACE, "timeout\nimmediate\n", "--exit-code", 0, exits=0)
        self.check(RACE, "timeout\nimmediate\n", "--exit-code", 1, exits=1)

    def test_a_budget_gives_unknown_and_never_impossible(self):
        judgement = self.check(RACE, "timeout\nimmediate\n", "--max-stall", 0, exits=3)
        self.assertEqual(judgement["verdict"], "unknown")

    def test_an_editors_blank_line_is_named(self):
        done = self.tickwise(
            "check", RACE, "--observed", "-", stdin="timeout\nimmediate\n\n", exits=1
        )
        self.assertIn("line 3 of the output is blank", done.stderr)

    def test_the_colours_that_node_adds_are_never_impossible(self):
        script = self.write("a.js", "console.log(1)")
        done = self.tickwise(
            "check", script, "--observed", "-", stdin="\x1b[33m1\x1b[39m\n", exits=3
        )
        self.assertIn("colour codes", done.stdout)

    def test_another_encoding_is_refused_and_not_called_impossible(self):
        output = self.write("out", "timeout\r\nimmediate\r\n".encode("utf-16"))
        self.assert_refused(["check", RACE, "--observed", output], "not UTF-8")


class DiffTest(CommandTestCase):
    def test_shows_the_orders_that_only_one_has(self):
        diff = self.json("diff", UPGRADE, "--profiles", "node10,node24", exits=1)
        self.assertEqual(
            {side["name"]: [order["lines"] for order in side["only"]] for side in diff["profiles"]},
            {
                "node10": [["first", "second", "promise"]],
                "node24": [["first", "promise", "second"]],
            },
        )

    def test_the_same_orders(self):
        self.assertIn("same", self.tickwise("diff", RACE, "--profiles", "node18,node24").stdout)

    def test_incomplete_searches_prove_no_sameness(self):
        diff = self.json("diff", SIX, "--profiles", "node22,node24", "--max-orders", 2, exits=3)
        self.assertEqual(diff["verdict"], "unknown")


main()
