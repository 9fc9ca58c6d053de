"""Orders that come from the steps of a file call, from a full pipe, and from clocks and chance.
Real Node is the judge of each: by itself, or under replay."""

import subprocess

from command_test_case import CommandTestCase, main, real_node

NODES = ["node18", "node24"]

UNAWAITED_WRITE = """const fs = require('fs');
const root = fs.mkdtempSync('/tmp/jobs-');
const file = root + '/jobs/1/record';
fs.promises.mkdir(root + '/jobs/1', { recursive: true })
  .then(() => fs.promises.writeFile(file, 'record'));
process.on('exit', () => fs.rmSync(root, { recursive: true }));
setTimeout(() => console.log(fs.existsSync(file) ? `"${fs.readFileSync(file)}"` : 'absent'), 10);
"""
READ_DURING_WRITE = """const fs = require('fs');
fs.writeFileSync('data', 'old');
fs.writeFile('data', 'newer', () => {});
fs.readFile('data', 'utf8', (error, text) => console.log(`"${text}"`));
"""
READ_IN_THE_SAME_POLL = """const fs = require('fs');
fs.writeFileSync('data', 'old');
fs.stat(__filename, () => console.log(fs.existsSync('data')));
fs.unlink('data', () => console.log('removed'));
"""
LATE_CALLBACK = """process.stdout.write('x'.repeat(70000) + '\\n', () => console.log('written'));
process.nextTick(() => console.log('tick'));
setImmediate(() => console.log('immediate') + console.error('ready'));
"""
CUT_BY_EXIT = """for (let line = 0; line < 900; line++) console.log(`${line} é`.padEnd(99));
process.exit(3);
"""
SLEEP = """const before = Date.now();
setTimeout(() => console.log(Date.now() - before >= 20 ? 'pass' : 'woke early'), 20);
"""
EVERY_CLOCK = """const { performance } = require('perf_hooks');
console.log(Math.random(), Date.now());
const end = Date.now() + 5;
while (Date.now() < end);
console.log(new Date().toISOString(), performance.now(), process.uptime());
setTimeout(() => console.log(process.hrtime().join(), Math.random()), 100 * Math.random());
"""

# Users keep witnesses. The first release listed these, with these last lines.
RELEASED = [
    (UNAWAITED_WRITE, "tw1.node24.eeef2b15.rrpjrpj1rpj2rpj3rp10rr", ['"record"']),
    (UNAWAITED_WRITE, "tw1.node24.eeef2b15.rrpjrp10rrpj1rpj2rpj3r", ["absent"]),
    (READ_DURING_WRITE, "tw1.node24.745cd26c.rpjj1rpj2j3rpj4j5rpj6r", ['"newer"']),
    (READ_DURING_WRITE, "tw1.node24.745cd26c.rpj1jrpj2j3rpj4j5rpj6r", ['"old"']),
    (LATE_CALLBACK, "tw1.node24.f9ccb235.rpr", ["written", "tick", "immediate"]),
]


class FilesAndPipesTest(CommandTestCase):
    def replayed_orders(self, source, profile, *flags, exits=3):
        """Each listed order's lines, once real Node has printed them."""
        script = self.write("a.js", source)
        orders = self.json("explore", script, "--profile", profile, *flags, exits=exits)["orders"]
        for order in orders:
            replay = ["--witness", order["witness"], "--node", real_node(profile)]
            done = self.json("replay", script, *replay)
            self.assertEqual((done["lines"], done["departures"]), (order["lines"], 0))
            (self.folder / "data").unlink(missing_ok=True)
        return [order["lines"] for order in orders]

    def unread_output(self, source, profile):
        """What real Node prints if nobody reads until it ends or writes to standard error."""
        command = [real_node(profile), self.write("a.js", source)]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        with subprocess.Popen(command, cwd=self.folder, **pipes) as node:
            node.stderr.readline()
            return node.stdout.read()

    def verdict(self, source, output, profile="node24", *, exits):
        flags = ["--observed", self.write("seen.txt", output), "--profile", profile]
        return self.json("check", self.write("a.js", source), *flags, exits=exits)["verdict"]

    def test_a_reader_can_see_the_file_that_write_file_has_truncated(self):
        for profile in NODES:
            self.assertCountEqual(
                self.replayed_orders(UNAWAITED_WRITE, profile), [["absent"], ['""'], ['"record"']]
            )

    def test_read_file_takes_the_size_before_the_bytes(self):
        self.assertCountEqual(
            self.replayed_orders(READ_DURING_WRITE, "node24"),
            [['"old"'], ['""'], ['"new"'], ['"newer"']],
        )

    def test_a_job_has_taken_effect_before_any_callback_of_its_poll(self):
        self.assertCountEqual(
            self.replayed_orders(READ_IN_THE_SAME_POLL, "node24"),
            [["true", "removed"], ["false", "removed"], ["removed", "false"]],
        )

    def test_calls_on_folders_take_the_jobs_that_they_take_in_node(self):
        source = """const fs = require('fs');
          const root = fs.mkdtempSync('/tmp/jobs-');
          fs.mkdirSync(root + '/a/b', { recursive: true });
          fs.realpath(root + '/a/b', () => fs.rm(root, { recursive: true }, console.log));"""
        self.assertEqual(self.replayed_orders(source, "node24"), [["null"]])

    def test_a_write_that_overfills_the_pipe_ends_in_a_later_phase(self):
        for profile in NODES:
            self.assertCountEqual(
                [lines[1:] for lines in self.replayed_orders(LATE_CALLBACK, profile)],
                [
                    ["written", "tick", "immediate"],
                    ["tick", "written", "immediate"],
                    ["tick", "immediate", "written"],
                ],
            )
            output = self.unread_output(LATE_CALLBACK, profile)
            self.assertTrue(output.endswith(b"tick\nimmediate\nwritten\n"))
            self.assertEqual(self.verdict(LATE_CALLBACK, output, profile, exits=0), "possible")

    def test_an_exit_drops_what_the_pipe_has_not_taken(self):
        for profile in NODES:
            output = self.unread_output(CUT_BY_EXIT, profile)
            self.assertLess(output.count(b"\n"), 900)
            self.assertIn(output.decode().splitlines(), self.replayed_orders(CUT_BY_EXIT, profile))

    def test_a_cut_in_another_place_is_denied_only_if_no_exit_follows(self):
        node = [real_node("node24"), self.write("a.js", CUT_BY_EXIT.replace("process.exit", ""))]
        output = subprocess.check_output(node, cwd=self.folder)[:80000]
        self.assertEqual(self.verdict(CUT_BY_EXIT, output, exits=3), "unknown")
        source = CUT_BY_EXIT.replace("process.exit", "")
        self.assertEqual(self.verdict(source, output, exits=1), "impossible")

    def test_much_output_alone_leaves_a_search_complete(self):
        source = CUT_BY_EXIT.replace("process.exit", "")
        self.assertEqual(
            [len(each) for each in self.replayed_orders(source, "node24", exits=0)], [900]
        )

    def test_a_full_pipe_keeps_the_loop_alive_for_an_unref_timer(self):
        source = "console.log('x'.repeat(70000)); setTimeout(console.error, 5).unref();"
        source = source.replace("console.error", "() => console.log('late') + console.error()")
        output = self.unread_output(source, "node24")
        self.assertTrue(output.endswith(b"late\n"))
        self.assertEqual(self.verdict(source, output, exits=0), "possible")

    def test_a_large_write_that_ends_at_once_asks_for_a_drain_only_on_older_nodes(self):
        script = self.write(
            "a.js",
            "process.stdout.on('drain', () => console.log('drain'));\n"
            "console.log(process.stdout.write(' '.repeat(20000), () => console.log('written')));",
        )
        for profile in NODES:
            real = subprocess.check_output([real_node(profile), script], cwd=self.folder, text=True)
            self.assertEqual(self.tickwise("run", script, "--profile", profile).stdout, real)

    def test_a_sleep_can_measure_short_by_date(self):
        for profile in NODES:
            self.assertCountEqual(self.replayed_orders(SLEEP, profile), [["pass"], ["woke early"]])

    def test_node_gets_the_readings_and_random_numbers_of_the_witness(self):
        for profile in ["node10", *NODES]:
            self.assertEqual(len(self.replayed_orders(EVERY_CLOCK, profile, "--max-orders", 3)), 3)

    def test_a_witness_of_version_1_gives_the_order_that_it_was_listed_with(self):
        for source, witness, lines in RELEASED:
            with self.subTest(witness):
                run = self.lines("run", self.write("a.js", source), "--witness", witness)
                self.assertEqual(run[-len(lines) :], lines)


main()
