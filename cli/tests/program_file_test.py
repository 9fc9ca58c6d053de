from command_test_case import EXAMPLES, CommandTestCase, main

# One program, as people write it in each format.
SPELLINGS = {
    "snake.yaml": "# note\n\nmain:\n- set_timeout: {delay_ms: 010, log: größer 😀}\n- log: a//b\n",
    "camel.yml": "---\nmain:\n- setTimeout: {delayMs: 1e1, log: größer 😀}  # note\n- log: a//b",
    "snake.json": '// note\n{"main": [{"set_timeout": {"delay_ms": 10, "log": "größer 😀"}},\n'
    '\t/* "note" */ {"log": "a//b"}]}\n',
    "camel.JSON": '{"main": [{"setTimeout": {"delayMs": 10,\n'
    '"log": "gr\\u00f6\\u00dfer \\ud83d\\ude00"}}, {"log": "a//b"}]}',
    "snake.txtpb": '# note\nmain { set_timeout { delay_ms: 10 log: "größer 😀" } }\n\n'
    'main { log: "a//b" }\n',
    "camel.txtpb": "main: [{setTimeout {delayMs: 10, log: 'größer 😀'}},\n{log: 'a//b'}]",
}


class ProgramFileTest(CommandTestCase):
    def assert_is_the_program(self, run):
        self.assertEqual(run["lines"], ["a//b", "größer 😀"])
        self.assertEqual(int(run["events"][-1]["timeMs"]), 10)

    def test_every_spelling_and_way_of_saving_is_the_same_program(self):
        for name, text in SPELLINGS.items():
            for saved in [text, "\ufeff" + text.replace("\n", "\r\n"), text.replace("\n", "\r")]:
                with self.subTest(saved):
                    self.assert_is_the_program(self.json("run", self.write(name, saved)))

    def test_standard_input_takes_every_format(self):
        for text in SPELLINGS.values():
            with self.subTest(text):
                self.assert_is_the_program(self.json("run", "-", stdin=text))

    def test_version_1_samples_keep_working(self):
        self.assertEqual(self.lines("run", EXAMPLES / "interval.json"), ["beat"] * 3)
        self.assertCountEqual(self.lines("run", EXAMPLES / "race.txtpb"), ["timeout", "immediate"])

    def test_a_malformed_file_is_refused_with_its_line(self):
        for name, text, message in [
            (
                "a.yaml",
                "main:\n- log: a\n- set_timout: {}\n",
                "a.yaml:3: unknown field `set_timout`",
            ),
            ("a.yaml", "main:\n- busy_ms: long\n", "a.yaml:2: `busy_ms` must be a number"),
            ("a.yaml", "main:\n- log: a\n  exit: 1\n", "a.yaml:3: `exit` and `log` exclude"),
            ("a.yaml", "main: []\nmain: []\n", "a.yaml:2: `main` is given twice"),
            ("a.yaml", "main:\n- log: #1\n", "a.yaml:2: `log` has no value"),
            ("a.yaml", "main:\n- start_io: {kind: disk}\n", "one of pool, read_file"),
            ("a.yaml", "main:\n- log: {a\n", "not valid YAML"),
            ("a.yaml", "main: []\n---\nmain: []\n", "a.yaml:3: a second YAML document"),
            ("a.yaml", "main:\n- log: é\n".encode("latin-1"), "a.yaml:2: this is not UTF-8"),
            ("a.yaml", "main: []".encode("utf-16"), "a.yaml:1: this is not UTF-8"),
            ("a.yaml", "main:\n- next_tick: {callback: gone}\n", "a.yaml: program.main[0]"),
            ("a.yaml", "main:\n- set_timeout:\n\tlog: a\n", "line 3 is indented with a tab"),
            ("a.yaml", "main:\n- log:\u00a0a\n", "line 2 has a no-break space"),
            ("a.yaml", "```yaml\nmain: []\n```\n", "line 1 is a Markdown fence"),
            ("a.json", '{"main": [\n{"log": \u201ca\u201d}]}', "line 2 has curly quotes"),
            ("a.txtpb", "main {\n\u00a0log: 'a' }", "line 2 has a no-break space"),
            ("a.yaml", "version: 2\n", "version"),
            ("a.json", '{"main": [\n/*\n*/ {"lgo": "a"}]}', "a.json:3: "),
            ("a.txtpb", 'main {}\n\nmain { lgo: "a" }', "a.txtpb:3: "),
        ]:
            with self.subTest(text):
                self.assert_refused(["run", self.write(name, text)], message)

    def test_an_empty_program_runs_with_a_warning(self):
        for name in ["a.yaml", "a.txtpb"]:
            done = self.tickwise("run", self.write(name, ""))
            self.assertIn(f"{name} has nothing in `main`", done.stderr)

    def test_an_empty_script_runs_with_a_warning(self):
        for name in ["-", self.write("a.js", "\ufeff\r\n")]:
            self.assertIn("is empty, so nothing runs", self.tickwise("run", name).stderr)

    def test_deep_nesting_is_named(self):
        text = "main: " + "[" * 5000 + "]" * 5000
        self.assert_refused(
            ["run", self.write("a.yaml", text)], "a.yaml:1: this is nested too deep"
        )

    def test_a_script_may_be_as_large_as_any_file(self):
        script = self.write("a.js", "console.log('large');\n//" + "x" * (60 << 20))
        self.assertEqual(self.lines("run", script), ["large"])

    def test_aliases_cannot_make_a_huge_program(self):
        operations = "&all [&one {log: " + "x" * 100_000 + "}" + ", *one" * 100 + "]"
        text = f"main: {operations}\ncallbacks:\n" + "- {operations: *all}\n" * 1000
        self.assert_refused(["run", self.write("a.yaml", text)], "too large")


main()
