"""Runs scenarios under asyncio."""

from collections.abc import Callable
from contextlib import suppress
from typing import TypeAlias

from tickwise._callbacks import require_callable
from tickwise._requests import SearchOptions
from tickwise._results import Advance, LoopExploration
from tickwise._scenario import ScenarioRun, main_script
from tickwise._search import RunDropped, Search, outcome_of, verdict_of
from tickwise.aio._loop import Loop
from tickwise.aio._transport import Conversation, Transport
from tickwise.v1 import loop_service_pb2 as loops

Scenario: TypeAlias = Callable[[Loop], object]
"""The main script of a new loop. If it is async, it may `await loop.run()` before its checks."""


async def run_once(loop: Loop, scenario: Scenario, max_callbacks: int) -> None:
    async with loop:
        run = loop._scenario_run = ScenarioRun(loop)
        loop._send(main_script(loop.id, run.start(scenario)))
        outcome: Advance | Exception
        try:
            outcome = await loop._attach(loops.Goal(finish=True, max_callbacks=max_callbacks))
        except loop._failures() as error:
            outcome = error
        run.finish(outcome)


class _Explorer:
    def __init__(self, transport: Transport, options: SearchOptions) -> None:
        self._transport = transport
        self._search = Search(options)
        self._stream = Conversation(transport, self._search.opening, loops.ExploreLoopResponse)

    async def explore(self, scenario: Scenario) -> LoopExploration:
        async with self._stream:
            await self._await_step()
            while self._search.exploration is None:
                loop = Loop(self._transport, "", created=True)
                try:
                    with suppress(RunDropped):
                        await self._run_path(loop, scenario)
                finally:
                    loop._close_coroutines()
        return self._search.exploration

    async def _run_path(self, loop: Loop, scenario: Scenario) -> None:
        run = loop._scenario_run = ScenarioRun(loop)
        await self._answer(run.start(scenario))
        while not (step := self._search.step_of_run()).HasField("end"):
            await self._transport.await_real_work(loop._real_work_before(step.invocation))
            await self._answer(loop._invoke(step.invocation))
        error = None
        try:
            run.finish(outcome_of(loop, step.end))
        except loop._failures() as raised:
            error = raised
        loop._raise_fault()
        await self._answer(verdict_of(error))

    async def _answer(self, result: loops.CallbackResult) -> None:
        if request := self._search.answer(result):
            self._stream.send(request)
            await self._await_step()

    async def _await_step(self) -> None:
        while self._search.needs_response:
            self._search.receive(await anext(self._stream.responses))


async def explore(
    transport: Transport, scenario: Scenario, options: SearchOptions
) -> LoopExploration:
    require_callable(scenario)
    return await _Explorer(transport, options).explore(scenario)
