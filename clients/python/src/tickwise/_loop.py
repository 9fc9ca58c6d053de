"""A hosted loop, with blocking calls."""

import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Self

from google.protobuf.empty_pb2 import Empty

from tickwise._attachment import Attachment, goal_of, refuse_in_scenario
from tickwise._awaiting import AwaitingScheduler
from tickwise._calls import Reopening
from tickwise._errors import NotFoundError, TickwiseError
from tickwise._invoker import Change, harmless_errors
from tickwise._results import Advance, PendingCallback
from tickwise._transport import Conversation, Transport
from tickwise.v1 import loop_service_pb2 as loops
from tickwise.v1.event_pb2 import Event


class Loop(AwaitingScheduler):
    """Callbacks run on the thread that calls `run`, `advance` or `resume`.

    An exception that no `on_uncaught_exception` listener takes ends the loop and is raised there.
    Leaving a `with` block deletes the loop.
    """

    def __init__(self, transport: Transport, loop_id: str, *, created: bool) -> None:
        super().__init__(loop_id, created=created)
        self._transport = transport
        self._join_scenario: Callable[[], Advance] | None = None

    def run(self, *, max_callbacks: int = 0) -> Advance:
        """Runs the loop to its end, as Node runs a process."""
        if self._join_scenario:
            return self._join_scenario()
        return self._attach(loops.Goal(finish=True, max_callbacks=max_callbacks))

    def advance(
        self,
        duration_ms: float | None = None,
        *,
        callbacks: int | None = None,
        max_callbacks: int = 0,
    ) -> Advance:
        """Runs for some virtual time, some callbacks, or else until idle. The loop stays open."""
        refuse_in_scenario(self)
        return self._attach(goal_of(duration_ms, callbacks, max_callbacks))

    def resume(self) -> Advance:
        """Goes on with a `run` or an `advance` that was cut off, here or in another client."""
        refuse_in_scenario(self)
        return self._attach(None)

    def describe(self) -> loops.Loop:
        request = loops.GetLoopRequest(loop_id=self._hosted_id())
        return self._transport.call(request, loops.GetLoopResponse).loop

    def pending(self) -> list[PendingCallback]:
        """The first 1,000 callbacks that have yet to run, with those that have a due time last."""
        request = loops.GetLoopRequest(loop_id=self._hosted_id(), include_pending=True)
        return PendingCallback._read(self._transport.call(request, loops.GetLoopResponse))

    def export(self) -> loops.ExportLoopResponse:
        """What has run so far: a `program`, and the `profile` and `witness` that run it again."""
        request = loops.ExportLoopRequest(loop_id=self._hosted_id())
        return self._transport.call(request, loops.ExportLoopResponse)

    def watch(self, after_sequence: int = 0) -> Iterator[Event]:
        """Yields the loop's events, past and future, until it ends."""
        request = loops.WatchEventsRequest(loop_id=self._hosted_id(), after_sequence=after_sequence)
        reopening = Reopening()
        while True:
            try:
                for response in self._transport.stream(request, loops.WatchEventsResponse):
                    reopening.note_progress()
                    for event in response.events:
                        request.after_sequence = event.sequence
                        yield event
                return
            except TickwiseError as error:
                time.sleep(reopening.pause_after(error))

    def delete(self) -> None:
        if not self.id:
            return
        self._close_coroutines()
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
        while not attachment.stop:
            try:
                self._serve(attachment)
            except TickwiseError as error:
                time.sleep(attachment.pause_after(error))
        return attachment.outcome()

    def _serve(self, attachment: Attachment) -> None:
        with Conversation(self._transport, attachment.opening(), loops.AttachResponse) as stream:
            for response in stream.responses:
                self._transport.await_real_work(self._real_work_before(response.invocation))
                if request := attachment.answer(response):
                    stream.send(request)
                if attachment.stop:
                    stream.send(None)
        if not attachment.stop:
            raise TickwiseError("the stream ended before the loop stopped", "INTERNAL")
