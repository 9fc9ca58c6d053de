"""The client's half of one Attach stream, apart from how messages travel."""

from tickwise._errors import FailedPreconditionError
from tickwise._results import PROCESS_ENDS, Advance, UnfinishedError
from tickwise._scheduler import Scheduler
from tickwise.v1 import loop_service_pb2 as loops
from tickwise.v1.event_pb2 import END_REASON_FATAL_ERROR, Event

_BUDGETS = (loops.STOP_REASON_CALLBACK_BUDGET, loops.STOP_REASON_TIME_LIMIT)


class Attachment:
    def __init__(self, loop: Scheduler, goal: loops.Goal | None) -> None:
        """Without a goal, it takes up the advance that an earlier stream left unfinished."""
        if loop._inside():
            raise FailedPreconditionError("a loop cannot be advanced from one of its own callbacks")
        self._loop = loop
        self._goal = goal
        self._events: list[Event] = []
        self.opening = loops.AttachRequest(loop_id=loop.id, advance=goal)
        self.stop: loops.Stop | None = None

    def answer(self, response: loops.AttachResponse) -> loops.AttachRequest | None:
        self._events += response.events
        if response.HasField("attached"):
            runs_by_itself = response.attached.loop.clock == loops.CLOCK_WALL
            if self._goal is None and not response.attached.resumed and not runs_by_itself:
                raise FailedPreconditionError("the loop has no unfinished advance to resume")
            return None
        if not response.invocation.repeat:
            self._loop._result_arrived()
        if response.HasField("invocation"):
            return loops.AttachRequest(result=self._loop._invoke(response.invocation))
        if response.HasField("stop"):
            self.stop = response.stop
        return None

    def outcome(self) -> Advance:
        assert self.stop is not None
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


def goal_of(duration_ms: float | None, callbacks: int | None, max_callbacks: int) -> loops.Goal:
    if duration_ms is not None and callbacks is not None:
        raise TypeError("give duration_ms or callbacks, not both")
    return loops.Goal(duration_ms=duration_ms, callbacks=callbacks, max_callbacks=max_callbacks)
