"""Runs scenarios with blocking calls."""

from collections.abc import Callable
from contextlib import suppress
from typing import TypeAlias

from tickwise._callbacks import require_callable
from tickwise._errors import TickwiseError
from tickwise._loop import Loop
from tickwise._requests import SearchOptions
from tickwise._results import Advance, LoopExploration
from tickwise._scenario import ScenarioRun, main_script
from tickwise._search import RunDropped, Search, outcome_of, verdict_of
from tickwise._transport import Conversation, Transport
from tickwise.v1 import loop_service_pb2 as loops

Scenario: TypeAlias = Callable[[Loop], object]
"""The main script of a new loop. It is async, or else may call `loop.run()` before its checks."""


def _play(
    loop: Loop, scenario: Scenario, drive: Callable[[loops.CallbackResult], Advance | Exception]
) -> None:
    """Raises whatever fails the run. `drive` runs the loop from its main script to its end."""
    run = ScenarioRun(loop)
    has_run = False

    def join() -> Advance:
        nonlocal has_run
        main = run.end_main()
        has_run = True
        outcome = drive(main)
        if not isinstance(outcome, Advance):
            raise outcome
        return outcome

    loop._join_scenario = join
    main = run.start(scenario)
    if not has_run:
        run.finish(drive(main))


def run_once(loop: Loop, scenario: Scenario, max_callbacks: int) -> None:
    def drive(main: loops.CallbackResult) -> Advance:
        loop._send(main_script(loop.id, main))
        return loop._attach(loops.Goal(finish=True, max_callbacks=max_callbacks))

    with loop:
        _play(loop, scenario, drive)


class _Explorer:
    def __init__(self, transport: Transport, options: SearchOptions) -> None:
        self._transport = transport
        self._search = Search(options)
        self._stream = Conversation(transport, self._search.opening, loops.ExploreLoopResponse)

    def explore(self, scenario: Scenario) -> LoopExploration:
        with self._stream:
            self._await_step()
            while self._search.exploration is None:
                with suppress(RunDropped):
                    self._run_path(scenario)
        return self._search.exploration

    def _run_path(self, scenario: Scenario) -> None:
        loop = Loop(self._transport, "", created=True)
        error = None
        try:
            _play(loop, scenario, lambda main: self._drive(loop, main))
        except loop._failures() as raised:
            error = raised
        finally:
            loop._close_coroutines()
        loop._raise_fault()
        self._answer(verdict_of(error))

    def _drive(self, loop: Loop, main: loops.CallbackResult) -> Advance | Exception:
        try:
            self._answer(main)
            while not (step := self._search.step_of_run()).HasField("end"):
                self._transport.await_real_work(loop._real_work_before(step.invocation))
                self._answer(loop._invoke(step.invocation))
        except TickwiseError as error:
            # It ends the search, whether or not the scenario catches it.
            loop._fault = error
            raise
        return outcome_of(loop, step.end)

    def _answer(self, result: loops.CallbackResult) -> None:
        if request := self._search.answer(result):
            self._stream.send(request)
            self._await_step()

    def _await_step(self) -> None:
        while self._search.needs_response:
            self._search.receive(next(self._stream.responses))


def explore(transport: Transport, scenario: Scenario, options: SearchOptions) -> LoopExploration:
    require_callable(scenario)
    return _Explorer(transport, options).explore(scenario)
