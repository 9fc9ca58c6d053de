"""gRPC calls under asyncio."""

from collections.abc import AsyncGenerator, AsyncIterator
from typing import Any

import grpc
from google.protobuf.message import Message

from tickwise._calls import CHANNEL_OPTIONS, Settings
from tickwise._errors import translated
from tickwise._transport import Response


class Transport:
    def __init__(self, address: str, settings: Settings) -> None:
        self._settings = settings
        self.channel = (
            grpc.aio.secure_channel(address, settings.credentials, CHANNEL_OPTIONS)
            if settings.credentials
            else grpc.aio.insecure_channel(address, CHANNEL_OPTIONS)
        )

    async def call(self, request: Message, kind: type[Response]) -> Response:
        path, options = self._settings.prepare(request)
        method = self.channel.unary_unary(path, type(request).SerializeToString, kind.FromString)
        with translated():
            response: Response = await method(request, **options)
        return response

    async def stream(
        self, request: Message, kind: type[Response], requests: AsyncIterator[Message] | None = None
    ) -> AsyncGenerator[Response, None]:
        """With `requests`, which must begin with `request`, the stream goes both ways."""
        path, options = self._settings.prepare(request)
        make: Any = self.channel.stream_stream if requests else self.channel.unary_stream
        method = make(path, type(request).SerializeToString, kind.FromString)
        call = method(requests or request, **options)
        try:
            with translated():
                async for response in call:
                    yield response
        finally:
            call.cancel()
