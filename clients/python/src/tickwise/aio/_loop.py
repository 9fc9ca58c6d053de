"""A hosted loop under asyncio."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import aclosing, suppress
from typing import Any, Self

from google.protobuf.empty_pb2 import Empty

from tickwise._attachment import Attachment, goal_of
from tickwise._errors import NotFoundError, TickwiseError
from tickwise._results import Advance
from tickwise._scheduler import Change, Scheduler, harmless_errors
from tickwise.aio._transport import Transport
from tickwise.v1 import loop_service_pb2 as loops
from tickwise.v1.event_pb2 import Event


class Loop(Scheduler):
    """As `tickwise.Loop`. Scheduling calls are not awaited: they are sent in the background, in
    order, and a refusal is raised by the next `flush`, `run`, `advance` or `resume`.
    """

    def __init__(self, transport: Transport, loop_id: str, *, created: bool) -> None:
        super().__init__(loop_id, created=created)
        self._transport = transport
        self._asyncio_loop = asyncio.get_running_loop()
        self._last_sending: asyncio.Task[None] | None = None
        self._refusal: asyncio.Future[TickwiseError] = self._asyncio_loop.create_future()

    async def run(self, *, max_callbacks: int = 0) -> Advance:
        return await self._attach(loops.Goal(finish=True, max_callbacks=max_callbacks))

    async def advance(
        self,
        duration_ms: float | None = None,
        *,
        callbacks: int | None = None,
        max_callbacks: int = 0,
    ) -> Advance:
        return await self._attach(goal_of(duration_ms, callbacks, max_callbacks))

    async def resume(self) -> Advance:
        return await self._attach(None)

    async def flush(self) -> None:
        """Waits until the server has all that was scheduled."""
        # A turn for the calls that other threads have handed over.
        await asyncio.sleep(0)
        if self._last_sending:
            await asyncio.shield(self._last_sending)
        if self._refusal.done():
            refusal, self._refusal = self._refusal, self._asyncio_loop.create_future()
            raise refusal.result()

    async def describe(self) -> loops.Loop:
        await self.flush()
        request = loops.GetLoopRequest(loop_id=self.id)
        return (await self._transport.call(request, loops.GetLoopResponse)).loop

    async def watch(self, after_sequence: int = 0) -> AsyncIterator[Event]:
        request = loops.WatchEventsRequest(loop_id=self.id, after_sequence=after_sequence)
        async for response in self._transport.stream(request, loops.WatchEventsResponse):
            for event in response.events:
                yield event

    async def delete(self) -> None:
        with suppress(TickwiseError):
            await self.flush()
        with suppress(NotFoundError):
            await self._transport.call(loops.DeleteLoopRequest(loop_id=self.id), Empty)

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.delete()

    def _send(self, change: Change) -> None:
        def enqueue() -> None:
            self._last_sending = asyncio.create_task(self._send_after(self._last_sending, change))

        self._asyncio_loop.call_soon_threadsafe(enqueue)

    async def _send_after(self, previous: asyncio.Task[None] | None, change: Change) -> None:
        if previous:
            await previous
        try:
            with suppress(*harmless_errors(change)):
                await self._transport.call(change, Empty)
        except TickwiseError as error:
            if not self._refusal.done():
                self._refusal.set_result(error)

    async def _attach(self, goal: loops.Goal | None) -> Advance:
        attachment = Attachment(self, goal)
        await self.flush()
        # A completion that is refused would otherwise leave a wall-clock loop waiting for ever.
        serving = asyncio.create_task(self._serve(attachment))
        try:
            either: list[asyncio.Future[Any]] = [serving, self._refusal]
            await asyncio.wait(either, return_when=asyncio.FIRST_COMPLETED)
            if not serving.done():
                await self.flush()
            await serving
        finally:
            serving.cancel()
        return attachment.outcome()

    async def _serve(self, attachment: Attachment) -> None:
        outbox: asyncio.Queue[loops.AttachRequest | None] = asyncio.Queue()

        async def requests() -> AsyncIterator[loops.AttachRequest]:
            yield attachment.opening
            while request := await outbox.get():
                yield request

        stream = self._transport.stream(attachment.opening, loops.AttachResponse, requests())
        async with aclosing(stream):
            async for response in stream:
                if request := attachment.answer(response):
                    outbox.put_nowait(request)
                if attachment.stop:
                    outbox.put_nowait(None)
