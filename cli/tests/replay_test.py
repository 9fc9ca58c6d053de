import os
import signal
import subprocess
from pathlib import Path
from unittest import mock

from command_test_case import EXAMPLES, TICKWISE, CommandTestCase, main, real_node

JOBS = """main:
- start_io: {log: stat}
- start_io: {kind: pool, jobs: 2, log: two jobs}
- set_timeout: {delay_ms: 3600000, log: an hour}
"""
SOCKETS = """main:
- start_io: {kind: socket, log: socket}
- start_io: {log: stat}
- set_immediate: {log: immediate}
"""
EXIT_WITH_JOBS_HELD = "main: [{start_io: {log: stat}}, {set_immediate: {callback: end}}]\n" + (
    "callbacks: [{label: end, operations: [{exit: 4}]}]"
)


class ReplayTest(CommandTestCase):
    def assert_all_orders_replay(self, subject, count, profiles=("node18", "node24")):
        for profile in profiles:
            orders = self.json("explore", subject, "--profile", profile)["orders"]
            self.assertEqual(len(orders), count)
            for order in orders:
                with self.subTest(order):
                    flags = ["--witness", order["witness"], "--node", real_node(profile)]
                    replay = self.json("replay", subject, *flags)
                    self.assertEqual(replay["lines"], order["lines"])
                    self.assertEqual(replay["exitCode"], order["exitCode"])

    def test_timers(self):
        self.assert_all_orders_replay(EXAMPLES / "six-orders.js", 6)
        self.assert_all_orders_replay(EXAMPLES / "race.txtpb", 2, ["node10", "node20"])

    def test_a_space_in_the_folder_for_temporary_files(self):
        spaced = self.folder / "a b"
        spaced.mkdir()
        with mock.patch.dict(os.environ, TMPDIR=str(spaced), TEST_TMPDIR=str(spaced)):
            self.assert_all_orders_replay(EXAMPLES / "race.txtpb", 2, ["node24"])

    def test_pool_jobs_and_a_timer_that_takes_no_real_time(self):
        self.assert_all_orders_replay(self.write("a.yaml", JOBS), 6)

    def test_sockets(self):
        self.assert_all_orders_replay(self.write("a.yaml", SOCKETS), 6)

    def test_exit_while_a_job_is_held(self):
        self.assert_all_orders_replay(self.write("a.yaml", EXIT_WITH_JOBS_HELD), 2)

    def test_es_modules(self):
        race = (EXAMPLES / "race.js").read_text()
        self.assert_all_orders_replay(self.write("race.mjs", race), 2, ["node24"])
        self.write("esm/package.json", '{"type": "module"}')
        timers = "setTimeout(() => console.log('a'), 5); setTimeout(() => console.log('b'), 1);"
        self.assert_all_orders_replay(self.write("esm/timers.js", timers), 2)

    def test_a_node_that_cannot_print_the_order_exits_with_1(self):
        upgrade = EXAMPLES / "upgrade.js"
        [order] = self.json("explore", upgrade)["orders"]
        flags = ["--witness", order["witness"], "--node", real_node("node10")]
        done = self.tickwise("replay", upgrade, *flags, exits=1)
        self.assertEqual(done.stdout, "first\nsecond\npromise\n")
        self.assertIn("line 2", done.stderr)
        self.assertIn("--profile node10", done.stderr)

    def test_an_interruption_ends_node_and_leaves_no_files(self):
        race = EXAMPLES / "race.txtpb"
        witness = self.json("explore", race)["orders"][0]["witness"]
        node = self.folder / self.write("node", "#!/bin/sh\necho $$ >started\nexec sleep 1000\n")
        node.chmod(0o755)
        os.mkfifo(self.folder / "started")
        scratch = self.folder / "scratch"
        scratch.mkdir()
        for number in (signal.SIGINT, signal.SIGTERM):
            with subprocess.Popen(
                [TICKWISE, "replay", race, "--witness", witness, "--node", node],
                cwd=self.folder,
                env=os.environ | {"TEST_TMPDIR": str(scratch)},
            ) as replay:
                pid = int((self.folder / "started").read_text())
                self.assertNotEqual(list(scratch.iterdir()), [])
                replay.send_signal(number)
                self.assertEqual(replay.wait(), 128 + number)
            self.assertFalse(Path(f"/proc/{pid}").exists())
            self.assertEqual(list(scratch.iterdir()), [])

    def test_what_is_not_node_is_refused(self):
        race = EXAMPLES / "race.txtpb"
        replay = ["replay", race, "--witness", self.json("explore", race)["orders"][0]["witness"]]
        self.assert_refused([*replay, "--node", "./missing"], "missing")
        self.assert_refused([*replay, "--node", "true"], "under our control")


main()
