from concurrent.futures import ThreadPoolExecutor

import grpc
from command_test_case import main
from harness_test_case import TICK_FIRST, HarnessTestCase, case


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
        skipped = {each["topic"] for each in report["cases"] if each["status"] == "skip"}
        self.assertEqual(skipped, {"browser", "browser-members"})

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

    def test_a_server_that_runs_nothing_does_not_pass(self):
        self.assertEqual(self.through_proxy(exits=1, lacking=["Run"])["status"], "skip")


main()
