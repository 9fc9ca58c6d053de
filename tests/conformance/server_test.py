import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import grpc
from command_test_case import EXAMPLES, main
from harness_test_case import SAMPLE, TICK_FIRST, HarnessTestCase, case


class Proxy(grpc.GenericRpcHandler):
    """Passes calls on, but swaps "tick" and "late" in one method's replies and lacks others."""

    def __init__(self, channel, swapping, lacking):
        self.channel, self.swapping, self.lacking = channel, swapping, lacking
        self.called = set()

    def service(self, details):
        name = details.method.rpartition("/")[2]
        self.called.add(name)

        def forward(request, _context):
            for reply in self.channel.unary_stream(details.method)(request):
                if name == self.swapping:
                    parts = [part.replace(b"late", b"tick") for part in reply.split(b"tick")]
                    reply = b"late".join(parts)
                yield reply

        return None if name in self.lacking else grpc.unary_stream_rpc_method_handler(forward)


class ServerTest(HarnessTestCase):
    def setUp(self):
        super().setUp()
        self.address = "unix:server.sock"
        self.start("serve", "--listen", self.address)
        self.channel = self.enterContext(grpc.insecure_channel(f"unix:{self.folder}/server.sock"))
        grpc.channel_ready_future(self.channel).result(timeout=60)

    def start_proxy(self, swapping="", lacking=()):
        proxy = Proxy(self.channel, swapping, lacking)
        server = grpc.server(ThreadPoolExecutor(4), [proxy])
        port = server.add_insecure_port("127.0.0.1:0")
        server.start()
        self.addCleanup(server.stop, None)
        return proxy, f"127.0.0.1:{port}"

    def through_proxy(self, exits, **faults):
        table = self.table(case("a", TICK_FIRST, ["tick", "late"]))
        return self.only_case(table, "--server", self.start_proxy(**faults)[1], exits=exits)

    def test_the_built_in_tables_pass_on_a_separate_server(self):
        report = self.json("conform", "--server", self.address)
        self.assertGreaterEqual(report["totals"]["pass"], 200)
        self.assertEqual(
            {each["message"] for each in report["cases"] if each["status"] == "skip"},
            {"the table has no orders for node24", "the table marks it as unmodelled"},
        )

    def test_programs_go_through_each_single_rpc(self):
        proxy, address = self.start_proxy()
        filters = ["all-four-kinds", "one-turn-in-order", "cleared-before-first-run", "ref-undoes"]
        self.tickwise("conform", "--server", address, *(f"--filter={each}" for each in filters))
        single = "SetTimeout SetInterval SetImmediate NextTick QueueMicrotask StartIo CloseHandle"
        self.assertLessEqual({*single.split(), "Cancel", "UpdateHandle", "Run"}, proxy.called)

    def test_a_wrong_order_fails_from_whichever_call(self):
        sources = {"Run": "Run", "Advance": "the scheduling RPCs", "Explore": "Explore"}
        for method, source in sources.items():
            with self.subTest(method):
                result = self.through_proxy(exits=1, swapping=method)
                self.assertEqual(result["status"], "fail")
                self.assertIn(f'{source}: line 1 is "late"', result["message"])

    def test_what_a_server_lacks_is_named(self):
        result = self.through_proxy(exits=0, lacking=["Explore"])
        self.assertEqual(result["status"], "pass")
        self.assertIn("untested: Explore", result["message"])

    def test_a_server_is_told_which_of_the_two_needed_calls_it_lacks(self):
        address = self.start_proxy(lacking=["Run"])[1]
        report = self.json("conform", SAMPLE, "--server", address, exits=1)
        self.assertEqual({each["status"] for each in report["cases"]}, {"skip"})
        self.assertIn("lacks tickwise.v1.OrderService/Run", report["problems"][0])
        self.assert_refused(
            ["conform", "--server", self.start_proxy(lacking=["ListProfiles"])[1]],
            "lacks tickwise.v1.OrderService/ListProfiles",
        )

    def test_an_interruption_cancels_a_call_that_would_not_end(self):
        called, ended = threading.Event(), threading.Event()

        def run(_request, context):
            context.add_callback(ended.set)
            called.set()
            ended.wait()
            yield b""

        proxy, address = self.start_proxy()
        forward, endless = proxy.service, grpc.unary_stream_rpc_method_handler(run)
        proxy.service = lambda call: endless if call.method.endswith("/Run") else forward(call)
        process = self.start("conform", SAMPLE, "--server", address, "--jobs", "1")
        self.assertTrue(called.wait(60))
        process.send_signal(signal.SIGINT)
        # The call's own deadline is a minute away.
        self.assertEqual(process.wait(45), 1)

    def test_the_example_testee_passes_what_it_can_run(self):
        protoc = [
            Path(sys.executable).with_name("protoc"),
            "-Iproto",
            f"--python_out={self.folder}",
        ]
        subprocess.run([*protoc, *Path("proto").rglob("*.proto")], check=True)
        self.write("testee.py", (EXAMPLES / "conformance/testee/testee.py").read_text())
        address = f"unix:{self.folder}/testee.sock"
        testee = self.enterContext(
            subprocess.Popen([sys.executable, self.folder / "testee.py", address])
        )
        self.addCleanup(testee.terminate)
        grpc.channel_ready_future(self.enterContext(grpc.insecure_channel(address))).result(60)
        lines = self.lines("conform", "--server", address)
        self.assertRegex(lines[0], r"^pass \d\d+ cases \[.*\]: untested: ")


main()
