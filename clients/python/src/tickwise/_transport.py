"""Blocking gRPC calls."""

import queue
import threading
from collections.abc import Generator, Iterator
from typing import Any, Generic, Self, TypeVar

import grpc
from google.protobuf.message import Message

from tickwise._callbacks import RealFuture
from tickwise._calls import Settings, channel_options, real_work_is_late
from tickwise._errors import translated

Response = TypeVar("Response", bound=Message)


class Transport:
    def __init__(self, address: str, settings: Settings) -> None:
        self._settings = settings
        self.channel = (
            grpc.secure_channel(address, settings.credentials, channel_options(address))
            if settings.credentials
            else grpc.insecure_channel(address, channel_options(address))
        )

    def call(self, request: Message, kind: type[Response]) -> Response:
        path, options = self._settings.prepare(request)
        method = self.channel.unary_unary(path, type(request).SerializeToString, kind.FromString)
        with translated(uses_tls=bool(self._settings.credentials)):
            response: Response = method(request, **options)
        return response

    def stream(
        self, request: Message, kind: type[Response], requests: Iterator[Message] | None = None
    ) -> Generator[Response, None, None]:
        """With `requests`, which must begin with `request`, the stream goes both ways."""
        path, options = self._settings.prepare(request)
        make: Any = self.channel.stream_stream if requests else self.channel.unary_stream
        method = make(path, type(request).SerializeToString, kind.FromString)
        call = method(requests or request, **options)
        try:
            with translated(uses_tls=bool(self._settings.credentials)):
                yield from call
        finally:
            call.cancel()

    def await_real_work(self, future: RealFuture | None) -> None:
        if future is None or future.done():
            return
        ended = threading.Event()
        future.add_done_callback(lambda _: ended.set())
        if not ended.wait(self._settings.timeout):
            raise real_work_is_late(self._settings.timeout)


class Conversation(Generic[Response]):
    """A stream that goes both ways, for a `with` block."""

    def __init__(self, transport: Transport, opening: Message, kind: type[Response]) -> None:
        self._outbox: queue.SimpleQueue[Message | None] = queue.SimpleQueue()
        self._outbox.put(opening)
        self.responses = transport.stream(opening, kind, iter(self._outbox.get, None))

    def send(self, request: Message | None) -> None:
        """None says that nothing more will be sent."""
        self._outbox.put(request)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.responses.close()
        self.send(None)
