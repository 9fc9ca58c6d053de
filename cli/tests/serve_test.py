"""`tickwise serve` as an operator sets it up and watches it, and as commands find it."""

import http.client
import json
import os
import signal
import socket
import subprocess
import threading
import time
from pathlib import Path
from unittest import mock

import grpc
from command_test_case import EXAMPLES, TICKWISE, CommandTestCase, main

RACE = EXAMPLES / "race.txtpb"
SAMPLE = Path("packaging/tickwise.toml").absolute()
TOKEN = "0123456789abcdef-secret"
CREATE_LOOP = "/tickwise.v1.LoopService/CreateLoop"
# A file of the format's first version. Never edit it.
VERSION_1 = """version = 1
listen = [
  "127.0.0.1:0",  # any port
]
token-file = "tokens"
max-source-bytes = "1KiB"
max_loops = 1_000
loop-idle-ms = "90s"
allow-unauthenticated = false
quota-loops = [1, "ci=2"]
"""


class ServeTestCase(CommandTestCase):
    def environment(self, **variables):
        self.enterContext(mock.patch.dict(os.environ, variables))

    def serve(self, *flags, listen=("--listen", "127.0.0.1:0"), stdout=None):
        self.server = self.enterContext(
            subprocess.Popen(
                [TICKWISE, "serve", *listen, *map(str, flags)],
                cwd=self.folder,
                stdout=stdout,
                stderr=subprocess.PIPE,
                text=True,
            )
        )
        self.addCleanup(self.server.kill)
        self.address = self.await_log("Listening on ")
        self.channel = self.enterContext(grpc.insecure_channel(self.address))

    def await_log(self, words):
        """Gives what follows them."""
        seen = []
        for line in self.server.stderr:
            if words in line:
                return line.partition(words)[2].strip()
            seen.append(line)
        return self.fail(f"no {words!r} in {seen}")

    def call(self, method=CREATE_LOOP, token=TOKEN):
        """Gives the error's message, or nothing."""
        try:
            self.channel.unary_unary(method)(b"", metadata=[("authorization", f"Bearer {token}")])
        except grpc.RpcError as error:
            return error.details()
        return ""

    def scrape(self, address, token=None):
        connection = http.client.HTTPConnection(address)
        self.addCleanup(connection.close)
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        connection.request("GET", "/metrics", headers=headers)
        response = connection.getresponse()
        return response.status, response.read().decode()


class ConfigurationTest(ServeTestCase):
    def source_limit(self):
        script = self.write("large.js", ";" * 5000)
        return self.tickwise("run", script, "--server", self.address, exits=2).stderr

    def test_a_file_of_version_1_as_windows_saves_it_names_files_beside_itself(self):
        self.write("etc/tokens", f"ci {TOKEN}\nother {TOKEN}2\n")
        self.write("etc/a.toml", "\ufeff" + VERSION_1.replace("\n", "\r\n"))
        self.serve("--config", "etc/a.toml", listen=())
        self.environment(TICKWISE_TOKEN=TOKEN)

        self.assertIn("--max-source-bytes is 1024)", self.source_limit())
        self.assertEqual([self.call(), self.call(), self.call(token=TOKEN + "2")], ["", "", ""])
        self.assertIn("--quota-loops is 2", self.call())
        self.assertIn("--quota-loops is 1", self.call(token=TOKEN + "2"))

    def test_a_flag_beats_a_variable_which_beats_the_file(self):
        self.environment(TICKWISE_CONFIG=self.write("a.toml", "[serve]\nmax-source-bytes = 1kB"))
        self.serve()
        self.assertIn("is 1000)", self.source_limit())
        self.environment(TICKWISE_MAX_SOURCE_BYTES="1.5 kib")
        self.serve()
        self.assertIn("is 1536)", self.source_limit())
        self.serve("--max-source-bytes", "77")
        self.assertIn("is 77)", self.source_limit())

    def test_a_private_server_takes_no_variable(self):
        self.environment(TICKWISE_TOKEN_FILE="missing", TICKWISE_CONFIG="missing")
        self.serve("--private")
        self.assertEqual(self.call(), "")

    def test_times_take_units(self):
        for time_limit, milliseconds in [("1500", 1500), ("1.5s", 1500), ("2min", 120_000)]:
            self.serve("--max-call-ms", time_limit)
            self.assert_refused(
                ["run", RACE, "--server", self.address, "--timeout", 999], f"is {milliseconds}\n"
            )

    def test_a_bad_setting_is_named_with_its_place(self):
        for text, message in [
            ("\nmax-rusn = 3", "a.toml:2: there is no setting 'max-rusn'"),
            ("max-runs = 3\nmax_runs = 4", "a.toml:2: max-runs is given twice"),
            ("max-runs = 3s", "a.toml:1: max-runs takes a whole number"),
            ("max-memory-bytes = '2 gigs'", "a.toml:1: max-memory-bytes takes a size"),
            ("max-memory-bytes = 2 GiB", "quote one that has a space"),
            ("grace-ms = '1GiB'", "takes a time"),
            ("allow-unauthenticated = maybe", "true or false"),
            ("token-file", "a.toml:1: expected NAME = VALUE"),
            ("token-file =", "a.toml:1: expected NAME = VALUE"),
            ("token-file: tokens", "a.toml:1: expected NAME = VALUE"),
            ("[limits]\nmax-runs = 3", "a.toml:1: expected NAME = VALUE"),
            ('token-file = "tokens', "a.toml:1: a quote is not closed"),
            ("token-file = “tokens”", "straight"),
            ("listen = [\n'a',", "a.toml:1: a [ is not closed"),
            ("version = 2", "only version = 1"),
            ("quota-runs = 'ci:3'", "a.toml:1: --quota-runs takes"),
            ("quota-loops = 1,000", "a.toml:1: --quota-loops has two values"),
            ('token-file = ""', "a.toml:1: token-file names no file"),
            ("max-runs = 0", "--max-runs must be from 1"),
        ]:
            with self.subTest(text):
                self.assert_refused(["serve", "--config", self.write("a.toml", text)], message)
        self.assert_refused(["serve", "--config", "missing.toml"], "missing.toml")
        self.assert_refused(["serve", "--quota-runs", "a=1", "--quota-runs", "a=2"], "two values")
        self.environment(TICKWISE_GRACE_MS="soon")
        self.assert_refused(["serve"], "TICKWISE_GRACE_MS takes a time")

    def test_the_sample_starts_a_server_that_tells_systemd_when_it_is_ready(self):
        manager = self.enterContext(socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM))
        manager.bind("")
        manager.settimeout(60)
        self.environment(NOTIFY_SOCKET="@" + manager.getsockname()[1:].decode())
        self.write("tokens", f"ci {TOKEN}")
        config = self.write("tickwise.toml", SAMPLE.read_text())
        self.serve("--config", config, "--metrics-listen", "127.0.0.1:0")

        self.assertEqual(manager.recv(100), b"READY=1")
        self.assertEqual(self.call(), "")
        self.assertIn("not valid", self.call(token="wrong"))


class OperationTest(ServeTestCase):
    def setUp(self):
        super().setUp()
        self.write("tokens", f"ci {TOKEN}\n")

    def test_sighup_takes_a_good_file_and_says_why_it_leaves_a_bad_one(self):
        self.serve("--token-file", "tokens", "--metrics-listen", "127.0.0.1:0")
        metrics = self.await_log("Metrics on ")
        self.assertEqual(self.call(), "")

        self.write("tokens", "ci two words")
        self.server.send_signal(signal.SIGHUP)
        self.assertIn("tokens:1: expected NAME TOKEN", self.await_log("Not reloaded"))
        self.assertEqual(self.call(), "")
        self.assertIn("\ntickwise_last_reload_ok 0\n", self.scrape(metrics)[1])

        self.write("tokens", f"ci {TOKEN}2")
        self.server.send_signal(signal.SIGHUP)
        self.await_log("Reloaded")
        self.assertIn("not valid", self.call())
        self.assertEqual(self.call(token=TOKEN + "2"), "")
        text = self.scrape(metrics)[1]
        self.assertIn("\ntickwise_last_reload_ok 1\n", text)
        self.assertIn('\ntickwise_identity_loops{identity="ci"} 3\n', text)

    def test_a_likely_slip_in_a_token_or_a_quota_draws_a_warning(self):
        self.serve("--token-file", "tokens", "--quota-runs", "CI=2")
        self.write("tokens", f'ci "{TOKEN}"')
        self.server.send_signal(signal.SIGHUP)
        self.await_log("tokens:1: a quote, = or : is taken as part")
        self.await_log("A quota names 'CI'")

    def test_a_bad_token_is_refused_though_the_request_never_comes(self):
        self.serve("--token-file", "tokens")
        done = threading.Event()
        self.addCleanup(done.set)

        def no_request():
            done.wait()
            yield b""

        for method in (
            CREATE_LOOP,
            "/tickwise.v1.LoopService/Advance",
            *(f"/tickwise.v1.OrderService/{name}" for name in ("Run", "Check", "ListProfiles")),
        ):
            with self.assertRaises(grpc.RpcError) as refusal:
                self.channel.stream_unary(method).future(no_request(), timeout=50).result()
            self.assertEqual(refusal.exception.code(), grpc.StatusCode.UNAUTHENTICATED)
            details = dict(refusal.exception.trailing_metadata())["grpc-status-details-bin"]
            self.assertIn(b"google.rpc.ErrorInfo", details)
        self.assertEqual(self.call("/grpc.health.v1.Health/Check", token="none"), "")

    def test_the_access_log_has_each_call_and_no_secret_and_is_reopened(self):
        self.serve("--token-file", "tokens", "--access-log", "calls.log")
        self.environment(TICKWISE_SERVER=self.address, TICKWISE_TOKEN=TOKEN)
        self.tickwise("run", "-", stdin="console.log('secret')")
        self.call(token="wrong-secret")
        self.call("/tickwise.v1.LoopService/secret", token="wrong-secret")
        (self.folder / "calls.log").rename(self.folder / "old.log")
        self.server.send_signal(signal.SIGHUP)
        self.await_log("Reloaded")
        self.call()
        self.server.terminate()
        self.server.wait()

        old, new = ((self.folder / name).read_text() for name in ("old.log", "calls.log"))
        self.assertNotIn("secret", old + new)
        self.assertIn("CreateLoop", new)
        calls = [json.loads(line) for line in (old + new).splitlines()]
        self.assertEqual(
            [(call["identity"], call["method"], call["code"]) for call in calls],
            [
                ("ci", "Run", "OK"),
                ("", "CreateLoop", "UNAUTHENTICATED"),
                ("ci", "CreateLoop", "OK"),
            ],
        )
        self.assertRegex(calls[0]["time"], r"^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z$")
        self.assertGreater(calls[0]["duration_ms"], 0)
        self.assertIn("127.0.0.1", calls[0]["peer"])

    def test_a_log_that_nobody_reads_holds_up_neither_calls_nor_the_end(self):
        self.serve("--access-log", "-", stdout=subprocess.PIPE)
        # A pipe holds about 450 lines.
        for _ in range(700):
            self.assertEqual(self.call(), "")
        self.server.terminate()
        self.assertEqual(self.server.wait(60), 0)

    def test_metrics_can_need_a_token_and_tell_of_the_build_and_each_identity(self):
        flags = ["--metrics-token-file", self.write("scraper", "scraper-secret-0123\n")]
        self.serve("--token-file", "tokens", "--metrics-listen", "127.0.0.1:0", *flags)
        metrics = self.await_log("Metrics on ")
        self.call()

        self.assertEqual([self.scrape(metrics, token)[0] for token in (None, TOKEN)], [401, 401])
        text = self.scrape(metrics, "scraper-secret-0123")[1]
        version = self.tickwise("--version").stdout.split()[1]
        self.assertIn(f',version="{version}"}} 1\n', text.partition("tickwise_build_info{")[2])
        self.assertIn('tickwise_identity_calls_total{code="OK",identity="ci"} 1\n', text)
        self.assertRegex(text, r'tickwise_identity_loop_memory_bytes{identity="ci"} [1-9]')

    def test_a_peer_that_answers_no_ping_is_dropped_after_the_stated_time(self):
        self.serve("--keepalive-ms", "200ms", "--keepalive-timeout-ms", "200ms")
        host, port = self.address.split(":")
        # Well under gRPC's own minute.
        peer = self.enterContext(socket.create_connection((host, int(port)), timeout=40))
        settings, acknowledgement = b"\0\0\0\4\0\0\0\0\0", b"\0\0\0\4\1\0\0\0\0"
        peer.sendall(b"PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n" + settings)
        peer.recv(4096)
        peer.sendall(acknowledgement)
        began = time.monotonic()

        while peer.recv(4096):
            pass

        self.assertLess(time.monotonic() - began, 40)


class ClientTest(ServeTestCase):
    def test_the_address_and_token_come_from_the_environment_unless_flags_give_them(self):
        self.serve("--token-file", self.write("tokens", f"ci {TOKEN}\n"))
        self.environment(TICKWISE_SERVER=self.address, TICKWISE_TOKEN="wrong")
        self.assert_refused(["run", RACE], "token is not valid")
        self.tickwise("run", RACE, "--token-file", self.write("token", TOKEN))
        self.tickwise("run", RACE, "--server", "")
        self.assert_refused(["conform", "--merge", "missing.json"], "missing.json")
        self.environment(TICKWISE_TOKEN=TOKEN + "\n")
        self.tickwise("run", RACE)
        self.environment(TICKWISE_TLS="1")
        self.assert_refused(["run", RACE], "does not seem to use TLS")
        self.environment(TICKWISE_TLS="perhaps")
        self.assert_refused(["run", RACE], "TICKWISE_TLS takes 1 or 0")

    def test_a_servers_token_file_is_recognised(self):
        for text in (f"ci {TOKEN}\n", f"# teams\nci\t{TOKEN}\nother {TOKEN}2\n"):
            flags = ["--server", "unix:nothing", "--token-file", self.write("tokens", text)]
            done = self.tickwise("run", RACE, *flags, exits=2)
            self.assertIn("tokens looks like a server's token file", done.stderr)
            self.assertNotIn(TOKEN, done.stderr)

    def test_loopback_is_not_sent_to_a_proxy(self):
        self.serve()
        refusing = self.enterContext(socket.socket())
        refusing.bind(("127.0.0.1", 0))
        self.environment(http_proxy=f"http://127.0.0.1:{refusing.getsockname()[1]}", no_proxy="")
        for address in (self.address, self.address.replace("127.0.0.1", "localhost")):
            self.tickwise("run", RACE, "--server", address)


main()
