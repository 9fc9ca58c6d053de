"""The client's half of one advance, over however many Attach streams it takes."""

import uuid

from tickwise._awaiting import AwaitingScheduler
from tickwise._calls import Reopening
from tickwise._errors import FailedPreconditionError, TickwiseError
from tickwise._results import PROCESS_ENDS, Advance, UnfinishedError
from tickwise.v1 import loop_service_pb2 as loops
from tickwise.v1.event_pb2 import END_REASON_FATAL_ERROR, Event

_BUDGETS = (loops.STOP_REASON_CALLBACK_BUDGET, loops.STOP_REASON_TIME_LIMIT)
_REFUSALS = ("INVALID_ARGUMENT", "NOT_FOUND", "RESOURCE_EXHAUSTED")


class Attachment:
    def __init__(self, loop: AwaitingScheduler, goal: loops.Goal | None) -> None:
        """Without a goal, it takes up the advance that an earlier stream left unfinished."""
        if loop._inside():
            raise FailedPreconditionError("a loop cannot be advanced from one of its own callbacks")
        loop._raise_fault()
        self._loop = loop
        self._goal = goal
        self._events: list[Event] = []
        self._request_id = "" if goal is None else uuid.uuid4().hex
        self._attempt = 0
        self._after_sequence: int | None = None
        self._reopening = Reopening()
        self._result_is_unconfirmed = False
        self.stop: loops.Stop | None = None

    def opening(self) -> loops.AttachRequest:
        return loops.AttachRequest(
            loop_id=self._loop.id,
            advance=self._goal,
            request_id=self._request_id,
            attempt=self._attempt,
            after_sequence=self._after_sequence,
        )

    def answer(self, response: loops.AttachResponse) -> loops.AttachRequest | None:
        if response.HasField("attached"):
            self._on_attached(response.attached)
        if response.events:
            self._events += response.events
            self._after_sequence = response.events[-1].sequence
        if response.HasField("attached"):
            return None
        self._reopening.note_progress()
        self._result_is_unconfirmed = False
        if not response.invocation.repeat:
            self._loop._result_arrived()
        if response.HasField("invocation"):
            result = self._loop._invoke(response.invocation)
            self._result_is_unconfirmed = True
            return loops.AttachRequest(result=result)
        if response.HasField("stop"):
            self.stop = response.stop
        return None

    def pause_after(self, error: TickwiseError) -> float:
        """The seconds to wait before the next stream. Raises `error` if none would help."""
        if self._result_is_unconfirmed and error.code in _REFUSALS:
            self._loop._result_refused(error)
        if self._after_sequence is None:
            raise error
        self._result_is_unconfirmed = False
        self._attempt += 1
        return 0 if self.stop else self._reopening.pause_after(error)

    def outcome(self) -> Advance:
        assert self.stop is not None
        self._loop._clock.set(self.stop.loop.time_ms // 1)
        self._loop._raise_fault()
        advance = Advance._read(self.stop, self._events)
        result = self.stop.loop.result
        if self.stop.reason == loops.STOP_REASON_ENDED:
            if result.reason == END_REASON_FATAL_ERROR and self._loop._last_error:
                raise self._loop._last_error
            if result.reason not in PROCESS_ENDS:
                raise UnfinishedError(result.message, advance)
        elif self.stop.reason in _BUDGETS or (self._goal is not None and self._goal.finish):
            raise UnfinishedError(self.stop.message, advance)
        return advance

    def _on_attached(self, attached: loops.Attached) -> None:
        is_wall = self._loop._clock.is_wall = attached.loop.clock == loops.CLOCK_WALL
        if self._goal is None and not attached.resumed and not is_wall:
            raise FailedPreconditionError("the loop has no unfinished advance to resume")
        if self._after_sequence is None:
            self._after_sequence = attached.loop.last_sequence


def goal_of(duration_ms: float | None, callbacks: int | None, max_callbacks: int) -> loops.Goal:
    if duration_ms is not None and callbacks is not None:
        raise TypeError("give duration_ms or callbacks, not both")
    return loops.Goal(duration_ms=duration_ms, callbacks=callbacks, max_callbacks=max_callbacks)


def refuse_in_scenario(loop: AwaitingScheduler) -> None:
    if loop._is_scenario:
        raise FailedPreconditionError(
            "a scenario cannot advance its loop; await loop.sleep(ms), or call loop.run()"
        )
