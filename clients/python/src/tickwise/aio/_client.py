"""The asyncio client."""

import asyncio
from collections.abc import AsyncIterator, Sequence
from contextlib import AsyncExitStack, asynccontextmanager
from typing import Unpack

from tickwise import _requests
from tickwise._calls import ConnectOptions, Settings
from tickwise._environment import address_in_environment
from tickwise._private_server import PrivateServer
from tickwise._proofs import Proof
from tickwise._requests import Clock, RunOptions, SearchOptions, Subject
from tickwise._results import Exploration, Judgement, LoopExploration, Run, only_order
from tickwise.aio import _explorer
from tickwise.aio._explorer import Scenario
from tickwise.aio._loop import Loop
from tickwise.aio._transport import Transport
from tickwise.v1 import loop_service_pb2 as loops
from tickwise.v1 import order_service_pb2 as orders


@asynccontextmanager
async def connect(
    address: str | None = None, **options: Unpack[ConnectOptions]
) -> AsyncIterator["Client"]:
    """As `tickwise.connect`, for `async with`."""
    if address is None:
        address = address_in_environment()
    settings = Settings(options, is_private=address is None)
    async with AsyncExitStack() as stack:
        if address is None:
            server = await asyncio.to_thread(PrivateServer, settings.timeout)
            stack.push_async_callback(asyncio.to_thread, server.stop)
            address = server.address
        transport = Transport(address, settings)
        await stack.enter_async_context(transport.channel)
        yield Client(transport)


class Client:
    """As `tickwise.Client`, whose methods are documented."""

    def __init__(self, transport: Transport) -> None:
        self._transport = transport

    async def create_loop(
        self,
        *,
        profile: str = "",
        clock: Clock = "virtual",
        seed: int | None = None,
        witness: str | None = None,
    ) -> Loop:
        request = _requests.create_loop(profile, clock, seed, witness)
        response = await self._transport.call(request, loops.CreateLoopResponse)
        loop = Loop(self._transport, response.loop.id, created=True)
        loop._clock.is_wall = clock == "wall"
        return loop

    def open_loop(self, loop_id: str) -> Loop:
        return Loop(self._transport, loop_id, created=False)

    async def run_loop(
        self,
        scenario: Scenario,
        *,
        profile: str = "",
        seed: int | None = None,
        witness: str | None = None,
        max_callbacks: int = 0,
    ) -> None:
        loop = await self.create_loop(profile=profile, seed=seed, witness=witness)
        await _explorer.run_once(loop, scenario, max_callbacks)

    async def explore_loop(
        self, scenario: Scenario, **options: Unpack[SearchOptions]
    ) -> LoopExploration:
        return await _explorer.explore(self._transport, scenario, options)

    async def run(self, subject: Subject, **options: Unpack[RunOptions]) -> Run:
        stream = self._transport.stream(_requests.run(subject, options), orders.RunResponse)
        return Run._gather([response async for response in stream])

    async def explore(self, subject: Subject, **options: Unpack[SearchOptions]) -> Exploration:
        stream = self._transport.stream(_requests.explore(subject, options), orders.ExploreResponse)
        return Exploration._gather([response async for response in stream])

    async def check(
        self,
        subject: Subject,
        observed: str | Sequence[str],
        *,
        exit_code: int | None = None,
        **options: Unpack[SearchOptions],
    ) -> Judgement:
        requests = _requests.checks(subject, observed, exit_code, options)
        responses = [await self._transport.call(r, orders.CheckResponse) for r in requests]
        return Judgement._best(responses)

    async def assert_single_order(
        self, subject: Subject, *, exit_code: int = 0, **options: Unpack[SearchOptions]
    ) -> list[str]:
        __tracebackhide__ = True
        return only_order(await self.explore(subject, **options), exit_code)

    async def prove(
        self,
        subject: Subject,
        *,
        mocha_timeout_ms: int | None = None,
        **options: Unpack[SearchOptions],
    ) -> Proof:
        request = _requests.prove(subject, mocha_timeout_ms, options)
        return Proof._read(await self._transport.call(request, orders.ProveResponse))

    async def list_profiles(self) -> list[orders.Profile]:
        request = orders.ListProfilesRequest()
        return list((await self._transport.call(request, orders.ListProfilesResponse)).profiles)
