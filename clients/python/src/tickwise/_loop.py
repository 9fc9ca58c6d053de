"""A hosted loop, with blocking calls."""

import queue
from collections.abc import Iterator
from contextlib import closing, suppress
from typing import Self

from google.protobuf.empty_pb2 import Empty

from tickwise._attachment import Attachment, goal_of
from tickwise._errors import NotFoundError
from tickwise._results import Advance
from tickwise._scheduler import Change, Scheduler, harmless_errors
from tickwise._transport import Transport
from tickwise.v1 import loop_service_pb2 as loops
from tickwise.v1.event_pb2 import Event


class Loop(Scheduler):
    """Callbacks run on the thread that calls `run`, `advance` or `resume`.

    An exception that no `on_uncaught_exception` listener takes ends the loop and is raised there.
    Leaving a `with` block deletes the loop.
    """

    def __init__(self, transport: Transport, loop_id: str, *, created: bool) -> None:
        super().__init__(loop_id, created=created)
        self._transport = transport

    def run(self, *, max_callbacks: int = 0) -> Advance:
        """Runs the loop to its end, as Node runs a process."""
        return self._attach(loops.Goal(finish=True, max_callbacks=max_callbacks))

    def advance(
        self,
        duration_ms: float | None = None,
        *,
        callbacks: int | None = None,
        max_callbacks: int = 0,
    ) -> Advance:
        """Runs for some virtual time, some callbacks, or else until idle. The loop stays open."""
        return self._attach(goal_of(duration_ms, callbacks, max_callbacks))

    def resume(self) -> Advance:
        """Goes on with a `run` or an `advance` that was cut off, here or in another client."""
        return self._attach(None)

    def describe(self) -> loops.Loop:
        request = loops.GetLoopRequest(loop_id=self.id)
        return self._transport.call(request, loops.GetLoopResponse).loop

    def watch(self, after_sequence: int = 0) -> Iterator[Event]:
        """Yields the loop's events, past and future, until it ends."""
        request = loops.WatchEventsRequest(loop_id=self.id, after_sequence=after_sequence)
        for response in self._transport.stream(request, loops.WatchEventsResponse):
            yield from response.events

    def delete(self) -> None:
        with suppress(NotFoundError):
            self._transport.call(loops.DeleteLoopRequest(loop_id=self.id), Empty)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.delete()

    def _send(self, change: Change) -> None:
        with suppress(*harmless_errors(change)):
            self._transport.call(change, Empty)

    def _attach(self, goal: loops.Goal | None) -> Advance:
        attachment = Attachment(self, goal)
        outbox: queue.SimpleQueue[loops.AttachRequest | None] = queue.SimpleQueue()
        outbox.put(attachment.opening)
        stream = self._transport.stream(
            attachment.opening, loops.AttachResponse, iter(outbox.get, None)
        )
        try:
            with closing(stream):
                for response in stream:
                    if request := attachment.answer(response):
                        outbox.put(request)
                    if attachment.stop:
                        outbox.put(None)
        finally:
            outbox.put(None)
        return attachment.outcome()
