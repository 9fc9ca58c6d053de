import socket
import subprocess
import threading
import time
from contextlib import contextmanager, suppress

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


@pytest.fixture
def proxy():
    """Forwards a loopback port to an address. Gives its own, and a function that cuts all links."""

    def copy(source, target):
        with suppress(OSError), source:
            while data := source.recv(65536):
                target.sendall(data)

    def accept(listener, upstream, sockets):
        host, port = upstream.split(":")
        with suppress(OSError):
            while True:
                pair = [listener.accept()[0], socket.create_connection((host, int(port)))]
                sockets += pair
                for ends in (pair, pair[::-1]):
                    threading.Thread(target=copy, args=ends, daemon=True).start()

    @contextmanager
    def start(upstream):
        sockets = []

        def cut():
            while sockets:
                with suppress(OSError):
                    sockets.pop().shutdown(socket.SHUT_RDWR)

        with socket.create_server(("127.0.0.1", 0)) as listener:
            threading.Thread(target=accept, args=(listener, upstream, sockets), daemon=True).start()
            yield f"127.0.0.1:{listener.getsockname()[1]}", cut
            sockets.append(listener)
            cut()

    return start
