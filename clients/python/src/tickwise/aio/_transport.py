"""gRPC calls under asyncio."""

import asyncio
from collections.abc import AsyncGenerator, AsyncIterator
from typing import Any, Generic, Self

import grpc
from google.protobuf.message import Message

from tickwise._callbacks import RealFuture
from tickwise._calls import Settings, channel_options, real_work_is_late
from tickwise._errors import translated
from tickwise._transport import Response


class Transport:
    def __init__(self, address: str, settings: Settings) -> None:
        self._settings = settings
        self.channel = (
            grpc.aio.secure_channel(address, settings.credentials, channel_options(address))
            if settings.credentials
            else grpc.aio.insecure_channel(address, channel_options(address))
        )

    async def call(self, request: Message, kind: type[Response]) -> Response:
        path, options = self._settings.prepare(request)
        method = self.channel.unary_unary(path, type(request).SerializeToString, kind.FromString)
        with translated(uses_tls=bool(self._settings.credentials)):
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
            with translated(uses_tls=bool(self._settings.credentials)):
                async for response in call:
                    yield response
        finally:
            call.cancel()

    async def await_real_work(self, future: RealFuture | None) -> None:
        if future is None or future.done():
            return
        ended = asyncio.Event()
        asyncio_loop = asyncio.get_running_loop()
        future.add_done_callback(lambda _: asyncio_loop.call_soon_threadsafe(ended.set))
        try:
            await asyncio.wait_for(ended.wait(), self._settings.timeout)
        except TimeoutError:
            raise real_work_is_late(self._settings.timeout) from None


class Conversation(Generic[Response]):
    """A stream that goes both ways, for an `async with` block."""

    def __init__(self, transport: Transport, opening: Message, kind: type[Response]) -> None:
        self._outbox: asyncio.Queue[Message | None] = asyncio.Queue()
        self._outbox.put_nowait(opening)
        self.responses = transport.stream(opening, kind, self._requests())

    def send(self, request: Message | None) -> None:
        """None says that nothing more will be sent."""
        self._outbox.put_nowait(request)

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.responses.aclose()
        self.send(None)

    async def _requests(self) -> AsyncIterator[Message]:
        while request := await self._outbox.get():
            yield request
