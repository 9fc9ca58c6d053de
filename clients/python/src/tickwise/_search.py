"""The client's half of one ExploreLoop stream, apart from how messages travel."""

import math
import traceback
from collections import deque

from tickwise._invoker import Invoker, message_of
from tickwise._requests import SearchOptions, search_settings
from tickwise._results import Advance, LoopExploration
from tickwise.v1 import loop_service_pb2 as loops
from tickwise.v1.event_pb2 import END_REASON_FATAL_ERROR, Event

_PACKAGE_FOLDER = __file__.removesuffix("_search.py")


class RunDropped(BaseException):
    """Unwinds a scenario whose run the server needs no more of."""


class Search:
    def __init__(self, options: SearchOptions) -> None:
        self.opening = loops.ExploreLoopRequest(search=loops.LoopSearch(**search_settings(options)))
        self.exploration: LoopExploration | None = None
        self._steps: deque[loops.ScenarioStep] = deque()
        self._results: list[loops.CallbackResult] = []
        self._orders: list[loops.ScenarioOrder] = []

    @property
    def needs_response(self) -> bool:
        return not self._steps and self.exploration is None

    def receive(self, response: loops.ExploreLoopResponse) -> None:
        self._steps += response.steps
        self._orders += response.orders
        if response.HasField("result"):
            self.exploration = LoopExploration._read(self._orders, response.result)

    def step_of_run(self) -> loops.ScenarioStep:
        """The invocation or the end that comes next."""
        if self.exploration is not None or self._steps[0].HasField("start"):
            raise RunDropped
        return self._steps[0]

    def answer(self, result: loops.CallbackResult) -> loops.ExploreLoopRequest | None:
        """Ends the present step. Gives a request once the last response's steps are all done."""
        self._steps.popleft()
        self._results.append(result)
        if self._steps:
            return None
        results, self._results = self._results, []
        return loops.ExploreLoopRequest(results=results)


def outcome_of(loop: Invoker, end: loops.ScenarioEnd) -> Advance | Exception:
    """What `run` gives or raises."""
    if end.result.reason == END_REASON_FATAL_ERROR and loop._last_error:
        return loop._last_error
    events = [Event(lines=end.lines)]
    return Advance("ended", time_ms=math.nan, exit_code=end.result.exit_code, events=events)


def verdict_of(error: BaseException | None) -> loops.CallbackResult:
    """The answer to the end of a run."""
    if error is None:
        return loops.CallbackResult()
    report = traceback.TracebackException.from_exception(error)
    report.stack[:] = [
        each for each in report.stack if not each.filename.startswith(_PACKAGE_FOLDER)
    ]
    return loops.CallbackResult(
        error=f"{type(error).__name__}: {message_of(error)}".removesuffix(": "),
        traceback="".join(report.format()).encode(errors="replace").decode(),
    )
