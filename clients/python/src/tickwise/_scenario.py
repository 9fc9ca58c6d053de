"""One run of a scenario, in a search or on a hosted loop, apart from how messages travel."""

import inspect
from collections.abc import Callable
from typing import Any

from tickwise._awaiting import AwaitingScheduler
from tickwise._errors import FailedPreconditionError
from tickwise._promises import Promise
from tickwise._results import Advance
from tickwise.v1 import loop_service_pb2 as loops
from tickwise.v1.program_pb2 import Operation


class ScenarioRun:
    def __init__(self, loop: AwaitingScheduler) -> None:
        self._loop = loop
        loop._is_scenario = True
        self._task: Promise[Any] | None = None
        self._ending: Promise[Advance] | None = None

    def start(self, scenario: Callable[[Any], object]) -> loops.CallbackResult:
        """Runs the main script."""
        loop = self._loop

        def main() -> None:
            returned = scenario(loop)
            if inspect.iscoroutine(returned) or isinstance(returned, Promise):
                self._task = loop.spawn(returned)

        result = loop._call(loops.Invocation(), main)
        loop._raise_fault()
        return result

    def end_main(self) -> loops.CallbackResult:
        """For a plain scenario that calls `run`, which must not return until the loop has ended."""
        running = self._loop._inside()
        if not running or running.invocation.client_callback or self._loop._steps_under_way:
            raise FailedPreconditionError(
                "only a scenario that is not async can call run(), once and not from a callback"
            )
        self._loop._leave()
        self._loop._raise_fault()
        return running.result

    def ending(self) -> Promise[Advance]:
        """For an async scenario that awaits `run`, and so judges the loop's end itself."""
        self._ending = self._ending or self._loop.promise()
        return self._ending

    def finish(self, outcome: Advance | Exception) -> None:
        """Raises whatever fails the run."""
        self._loop._raise_fault()
        self._loop._is_being_judged = True
        if self._ending and self._task and not self._task.done():
            if not isinstance(outcome, Advance):
                self._ending.reject(outcome)
            else:
                self._ending.resolve(outcome)
        elif not isinstance(outcome, Advance):
            raise outcome
        if self._task is None:
            return
        if not self._task.done():
            raise AssertionError(
                "the loop ended before the scenario did: nothing settled what it awaits"
            )
        self._task.result()


def main_script(loop_id: str, main: loops.CallbackResult) -> loops.ScheduleRequest:
    thrown = [Operation(throw=main.error)] if main.HasField("error") else []
    return loops.ScheduleRequest(loop_id=loop_id, operations=[*main.operations, *thrown])
