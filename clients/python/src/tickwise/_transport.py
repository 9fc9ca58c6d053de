"""Blocking gRPC calls."""

from collections.abc import Generator, Iterator
from typing import Any, TypeVar

import grpc
from google.protobuf.message import Message

from tickwise._calls import CHANNEL_OPTIONS, Settings
from tickwise._errors import translated

Response = TypeVar("Response", bound=Message)


class Transport:
    def __init__(self, address: str, settings: Settings) -> None:
        self._settings = settings
        self.channel = (
            grpc.secure_channel(address, settings.credentials, CHANNEL_OPTIONS)
            if settings.credentials
            else grpc.insecure_channel(address, CHANNEL_OPTIONS)
        )

    def call(self, request: Message, kind: type[Response]) -> Response:
        path, options = self._settings.prepare(request)
        method = self.channel.unary_unary(path, type(request).SerializeToString, kind.FromString)
        with translated():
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
            with translated():
                yield from call
        finally:
            call.cancel()
