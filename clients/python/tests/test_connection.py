import os
import socket
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path
from subprocess import PIPE

import grpc
import pytest

import tickwise
from tickwise.v1 import loop_service_pb2 as loops


def test_errors_are_exceptions_with_the_servers_message(client):
    with pytest.raises(ValueError, match="node7") as raised:
        client.create_loop(profile="node7")
    assert raised.value.code == "INVALID_ARGUMENT"
    with pytest.raises(tickwise.NotFoundError):
        client.open_loop("gone").run()
    with pytest.raises(TypeError, match="max_order"):
        client.explore("", max_order=1)


def test_the_private_server_goes_with_its_client(tmp_path, monkeypatch):
    with tempfile.TemporaryDirectory() as folder:
        monkeypatch.setattr(tempfile, "tempdir", folder)
        with tickwise.connect():
            (path,) = Path(folder).glob("*/socket")
            other = tickwise.connect(f"unix:{path}")
            assert other.list_profiles()
        assert os.listdir(folder) == []
    with other, pytest.raises(tickwise.UnavailableError):
        other.list_profiles()

    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(tickwise.UnavailableError, match="not on PATH"):
        tickwise.connect()


KILLED_CLIENT = """
import tickwise
client = tickwise.connect()
print("ready", flush=True)
input()
"""


def test_the_private_server_ends_with_a_client_that_is_killed():
    with tempfile.TemporaryDirectory() as folder:
        command = [sys.executable, "-c", KILLED_CLIENT]
        env = os.environ | {"TMPDIR": folder}
        with (
            subprocess.Popen(command, stdin=PIPE, stdout=PIPE, env=env) as client,
            socket.socket(socket.AF_UNIX) as connection,
        ):
            client.stdout.readline()
            connection.connect(str(*Path(folder).glob("*/socket")))
            connection.settimeout(60)
            client.kill()
            # Times out unless the server closes the connection.
            with suppress(ConnectionResetError):
                while connection.recv(4096):
                    pass


@contextmanager
def fake_loop_service(**methods):
    server = grpc.server(ThreadPoolExecutor())
    handlers = {name: grpc.unary_unary_rpc_method_handler(each) for name, each in methods.items()}
    server.add_generic_rpc_handlers(
        [grpc.method_handlers_generic_handler("tickwise.v1.LoopService", handlers)]
    )
    port = server.add_insecure_port("127.0.0.1:0")
    server.start()
    yield f"127.0.0.1:{port}"
    server.stop(None)


def test_a_retry_keeps_its_request_id_routing_key_and_deadline():
    calls = []

    def schedule(request, context):
        key = dict(context.invocation_metadata())["tickwise-routing-key"]
        calls.append((loops.ScheduleRequest.FromString(request).request_id, key))
        assert context.time_remaining() < 100
        if len(calls) == 1:
            context.abort(grpc.StatusCode.UNAVAILABLE, "try again")
        return b""

    with fake_loop_service(Schedule=schedule) as address, tickwise.connect(address) as client:
        client.open_loop("key.secret").log("once")

    (request_id, key), retry = calls
    assert request_id
    assert key == "key"
    assert retry == (request_id, key)


def test_a_loops_id_begins_with_the_key_that_routed_it(client):
    with client.create_loop() as first, client.create_loop() as second:
        keys = {loop.id.split(".")[0] for loop in (first, second)}
    assert [len(key) for key in keys] == [32, 32]


def test_mutual_tls_and_tokens(serve, tmp_path):
    pem = Path(os.environ["TICKWISE_TEST_FOLDER"])
    (tmp_path / "tokens").write_text("tester 0123456789abcdef0123\n")
    certificate, key = pem / "certificate.pem", pem / "key.pem"
    good = {
        "ca_file": certificate,
        "certificate_file": certificate,
        "key_file": key,
        "token": "0123456789abcdef0123",
    }
    flags = ["--tls-cert", certificate, "--tls-key", key]
    flags += ["--tls-client-ca", certificate, "--token-file", tmp_path / "tokens"]
    with serve(*flags) as address:
        with tickwise.connect(address, **good) as client, client.create_loop() as loop:
            loop.set_immediate(lambda: loop.log("secure"))
            assert loop.run().lines == ["secure"]
        for options, refusal in [
            (good | {"token": "wrong"}, tickwise.UnauthenticatedError),
            ({"ca_file": certificate, "token": good["token"]}, tickwise.UnavailableError),
        ]:
            with tickwise.connect(address, **options) as client, pytest.raises(refusal):
                client.list_profiles()


def test_the_address_token_and_tls_come_from_the_environment(serve, tmp_path, monkeypatch):
    pem = Path(os.environ["TICKWISE_TEST_FOLDER"])
    certificate, key = str(pem / "certificate.pem"), str(pem / "key.pem")
    (tmp_path / "tokens").write_text("tester 0123456789abcdef0123\n")
    (tmp_path / "test_remote.py").write_text(
        "import os, tickwise\n"
        "def test_remote(tickwise_loop):\n"
        "    other = tickwise.connect(os.environ['TICKWISE_SERVER'])\n"
        "    other.open_loop(tickwise_loop.id).log('shared')\n"
    )
    flags = ["--tls-cert", certificate, "--tls-key", key, "--tls-client-ca", certificate]
    with serve(*flags, "--token-file", tmp_path / "tokens") as address, socket.socket() as proxy:
        proxy.bind(("127.0.0.1", 0))
        monkeypatch.setenv("http_proxy", f"http://127.0.0.1:{proxy.getsockname()[1]}")
        monkeypatch.setenv("no_proxy", "")
        monkeypatch.setenv("TICKWISE_TOKEN", "0123456789abcdef0123")
        monkeypatch.setenv("TICKWISE_TLS_CA", certificate)
        monkeypatch.setenv("TICKWISE_CLIENT_CERT", certificate)
        monkeypatch.setenv("TICKWISE_CLIENT_KEY", key)
        monkeypatch.setenv("TICKWISE_TOKEN_FILE", "for a server")
        with tickwise.connect() as private:
            assert private.list_profiles()

        monkeypatch.setenv("TICKWISE_SERVER", address)
        subprocess.run([sys.executable, "-m", "pytest", "-q"], cwd=tmp_path, check=True)
        for options, message in [({"token": "wrong"}, "not valid"), ({"tls": False}, "with TLS")]:
            with (
                tickwise.connect(**options) as client,
                pytest.raises(tickwise.TickwiseError, match=message),
            ):
                client.list_profiles()
    with pytest.raises(ValueError, match="server's token file"):
        tickwise.connect(token="tester 0123456789abcdef0123")
