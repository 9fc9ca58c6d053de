import shutil
import subprocess

from command_test_case import EXAMPLES, TICKWISE, CommandTestCase, main

RACE = EXAMPLES / "race.txtpb"


class UsageTest(CommandTestCase):
    def test_version(self):
        self.assertRegex(self.tickwise("--version").stdout, r"^tickwise \d+\.\d+\.\d+\n$")

    def test_local_commands_need_no_grpc_and_the_others_name_what_is_missing(self):
        alone = shutil.copy(TICKWISE, self.folder)
        for arguments, exits, printed in [
            (["run", RACE], 0, "immediate"),
            (["profiles"], 0, "node24"),
            (["profiles", "--server=unix:nothing"], 2, "must be moved together"),
            (["serve"], 2, "must be moved together"),
        ]:
            done = subprocess.run([alone, *arguments], capture_output=True, text=True, check=False)
            self.assertEqual(done.returncode, exits, done.stderr)
            self.assertIn(printed, done.stdout + done.stderr)

    def test_every_command_has_help_with_an_example(self):
        overview = self.tickwise("--help").stdout
        for command in ["run", "explore", "check", "diff", "replay", "serve", "profiles"]:
            self.assertRegex(overview, rf"\n  {command} ")
            self.assertRegex(self.tickwise(command, "--help").stdout, rf"Example(.|\n)*{command}")

    def test_bad_usage_exits_with_2_and_names_the_cause(self):
        for arguments, message in [
            ([], "COMMANDS"),
            (["rnu"], "no command 'rnu'"),
            (["run"], "FILE"),
            (["run", RACE, "--nonsense"], "--nonsense"),
            (["run", RACE, "--seed", "-1"], "--seed"),
            (["run", RACE, "--seed", "1", "--witness", "w"], "not both"),
            (["run", RACE, "--profile", "node7"], "node7"),
            (["run", RACE, "--io-latency", "5"], "is a program"),
            (["run", "missing.js"], "missing.js"),
            (["run", "."], "directory"),
            (["run", self.write("a.tsx", "")], ".tsx"),
            (["explore", RACE, "--max-stall", "soon"], "'soon'"),
            (["explore", RACE, "--max-orders", "0"], "above 0"),
            (["check", RACE], "--observed"),
            (["check", "-", "--observed", "-"], "both"),
            (["diff", RACE, "--profiles", "node24"], "two names"),
        ]:
            with self.subTest(arguments):
                self.assert_refused(arguments, message)

    def test_profiles(self):
        profiles = self.json("profiles")["profiles"]
        self.assertIn("node8", [profile["name"] for profile in profiles])
        self.assertEqual([p["name"] for p in profiles if p["isDefault"]], ["node24"])

    def test_a_separate_server_gives_the_same_results(self):
        address = f"unix:{self.folder}/socket"
        with subprocess.Popen(
            [TICKWISE, "serve", "--listen", address], stderr=subprocess.PIPE, text=True
        ) as server:
            try:
                self.assertTrue(any(address in line for line in server.stderr))
                for command in ["run", "explore"]:
                    remote = self.json(command, RACE, "--server", address)
                    self.assertEqual(remote, self.json(command, RACE))
            finally:
                server.terminate()
        self.assertEqual(server.returncode, 0)
        self.assert_refused(["run", RACE, "--server", address], address)

    def test_output_that_cannot_be_written_is_an_error(self):
        with open("/dev/full", "w") as full:
            done = subprocess.run(
                [TICKWISE, "run", RACE], stdout=full, stderr=subprocess.PIPE, check=False
            )
        self.assertEqual(done.returncode, 2)
        self.assertIn(b"cannot write", done.stderr)


main()
