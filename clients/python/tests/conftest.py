import socket
import subprocess
import time
from contextlib import contextmanager

import pytest


@pytest.fixture
def client(tickwise_client):
    return tickwise_client


@pytest.fixture
def loop(tickwise_loop):
    return tickwise_loop


@pytest.fixture
def serve():
    """Starts `tickwise serve` with some flags on a free loopback port, and gives its address."""

    @contextmanager
    def start(*flags):
        with socket.create_server(("127.0.0.1", 0)) as free:
            port = free.getsockname()[1]
        address = f"127.0.0.1:{port}"
        with subprocess.Popen(["tickwise", "serve", "--listen", address, *flags]) as server:
            try:
                while True:
                    assert server.poll() is None
                    with socket.socket() as probe:
                        if probe.connect_ex(("127.0.0.1", port)) == 0:
                            break
                    time.sleep(0.01)
                yield address
            finally:
                server.kill()

    return start
