"""Opens more streams on one connection than nginx allows by default, and then makes a call."""

import sys
import threading
from collections.abc import Iterator

import grpc

STREAMS = 200


def silence(done: threading.Event) -> Iterator[bytes]:
    done.wait()
    yield from ()


def main(address: str) -> None:
    done = threading.Event()
    with grpc.insecure_channel(address, [("grpc.default_authority", "localhost")]) as channel:
        list_profiles = channel.unary_unary("/tickwise.v1.OrderService/ListProfiles")
        list_profiles(b"", timeout=30)
        attach = channel.stream_stream("/tickwise.v1.LoopService/Attach")
        streams = [attach(silence(done)) for _ in range(STREAMS)]
        try:
            list_profiles(b"", timeout=30)
            if not all(stream.is_active() for stream in streams):
                sys.exit("a stream has ended")
        finally:
            done.set()


if __name__ == "__main__":
    main(sys.argv[1])
