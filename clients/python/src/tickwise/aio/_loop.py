"""A hosted loop under asyncio."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import suppress
from typing import Any, Self

from google.protobuf.empty_pb2 import Empty

from tickwise._attachment import Attachment, goal_of, refuse_in_scenario
from tickwise._awaiting import AwaitingScheduler, awaited_something_real
from tickwise._calls import Reopening
from tickwise._errors import NotFoundError, TickwiseError
from tickwise._invoker import Change, harmless_errors
from tickwise._results import Advance, PendingCallback
from tickwise._scenario import ScenarioRun
from tickwise.aio._transport import Conversation, Transport
from tickwise.v1 import loop_service_pb2 as loops
from tickwise.v1.event_pb2 import Event


def _adds_work(change: Change) -> bool:
    """Whether it matters when the change arrives. Cancelling and exiting may come at any time."""
    if not isinstance(change, loops.ScheduleRequest):
        return False
    return any(
        each.WhichOneof("action") not in ("exit", "ref", "unref") for each in change.operations
    )


class Loop(AwaitingScheduler):
    """As `tickwise.Loop`. Scheduling calls are not awaited: they are sent in the background, in
    order, and a refusal is raised by the next `flush`, `run`, `advance` or `resume`.
    """

    def __init__(self, transport: Transport, loop_id: str, *, created: bool) -> None:
        super().__init__(loop_id, created=created)
        self._transport = transport
        self._scenario_run: ScenarioRun | None = None
        self._advances = 0
        self._asyncio_loop = asyncio.get_running_loop()
        self._last_sending: asyncio.Task[None] | None = None
        self._refusal: asyncio.Future[TickwiseError] = self._asyncio_loop.create_future()

    async def run(self, *, max_callbacks: int = 0) -> Advance:
        if self._scenario_run:
            return await self._scenario_run.ending()
        return await self._attach(loops.Goal(finish=True, max_callbacks=max_callbacks))

    async def advance(
        self,
        duration_ms: float | None = None,
        *,
        callbacks: int | None = None,
        max_callbacks: int = 0,
    ) -> Advance:
        refuse_in_scenario(self)
        return await self._attach(goal_of(duration_ms, callbacks, max_callbacks))

    async def resume(self) -> Advance:
        refuse_in_scenario(self)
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
        request = loops.GetLoopRequest(loop_id=self._hosted_id())
        return (await self._transport.call(request, loops.GetLoopResponse)).loop

    async def pending(self) -> list[PendingCallback]:
        await self.flush()
        request = loops.GetLoopRequest(loop_id=self._hosted_id(), include_pending=True)
        return PendingCallback._read(await self._transport.call(request, loops.GetLoopResponse))

    async def export(self) -> loops.ExportLoopResponse:
        await self.flush()
        request = loops.ExportLoopRequest(loop_id=self._hosted_id())
        return await self._transport.call(request, loops.ExportLoopResponse)

    async def watch(self, after_sequence: int = 0) -> AsyncIterator[Event]:
        request = loops.WatchEventsRequest(loop_id=self._hosted_id(), after_sequence=after_sequence)
        reopening = Reopening()
        while True:
            try:
                async for response in self._transport.stream(request, loops.WatchEventsResponse):
                    reopening.note_progress()
                    for event in response.events:
                        request.after_sequence = event.sequence
                        yield event
                return
            except TickwiseError as error:
                await asyncio.sleep(reopening.pause_after(error))

    async def delete(self) -> None:
        if not self.id:
            return
        self._close_coroutines()
        with suppress(TickwiseError):
            await self.flush()
        with suppress(NotFoundError):
            await self._transport.call(loops.DeleteLoopRequest(loop_id=self.id), Empty)

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.delete()

    def _send(self, change: Change) -> None:
        if self._advances and not self._clock.is_wall and _adds_work(change):
            self._fault = awaited_something_real("an asyncio task that uses the loop")
            return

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
        self._advances += 1
        try:
            while not attachment.stop:
                try:
                    await self._serve_stream(attachment)
                except TickwiseError as error:
                    await asyncio.sleep(attachment.pause_after(error))
        finally:
            self._advances -= 1

    async def _serve_stream(self, attachment: Attachment) -> None:
        opening = attachment.opening()
        async with Conversation(self._transport, opening, loops.AttachResponse) as stream:
            async for response in stream.responses:
                await self._transport.await_real_work(self._real_work_before(response.invocation))
                if request := attachment.answer(response):
                    stream.send(request)
                if attachment.stop:
                    stream.send(None)
        if not attachment.stop:
            raise TickwiseError("the stream ended before the loop stopped", "INTERNAL")
