"""The blocking client."""

from collections.abc import Sequence
from typing import Self, Unpack

from tickwise import _explorer, _requests
from tickwise._calls import ConnectOptions, Settings
from tickwise._environment import address_in_environment
from tickwise._explorer import Scenario
from tickwise._loop import Loop
from tickwise._private_server import PrivateServer
from tickwise._proofs import Proof
from tickwise._requests import Clock, RunOptions, SearchOptions, Subject
from tickwise._results import Exploration, Judgement, LoopExploration, Run, only_order
from tickwise._transport import Transport
from tickwise.v1 import loop_service_pb2 as loops
from tickwise.v1 import order_service_pb2 as orders


def connect(address: str | None = None, **options: Unpack[ConnectOptions]) -> "Client":
    """Connects to "host:port" or "unix:PATH", or else TICKWISE_SERVER, or else a private server."""
    if address is None:
        address = address_in_environment()
    settings = Settings(options, is_private=address is None)
    if address is not None:
        return Client(Transport(address, settings), None)
    server = PrivateServer(settings.timeout)
    return Client(Transport(server.address, settings), server)


class Client:
    """Made by `connect`. Threads may share it."""

    def __init__(self, transport: Transport, server: PrivateServer | None) -> None:
        self._transport = transport
        self._server = server

    def create_loop(
        self,
        *,
        profile: str = "",
        clock: Clock = "virtual",
        seed: int | None = None,
        witness: str | None = None,
    ) -> Loop:
        """A `seed` picks a random legal schedule. A `witness` replays one of `explore_loop`."""
        request = _requests.create_loop(profile, clock, seed, witness)
        response = self._transport.call(request, loops.CreateLoopResponse)
        loop = Loop(self._transport, response.loop.id, created=True)
        loop._clock.is_wall = clock == "wall"
        return loop

    def open_loop(self, loop_id: str) -> Loop:
        """A loop that exists already, such as one whose client has vanished."""
        return Loop(self._transport, loop_id, created=False)

    def run_loop(
        self,
        scenario: Scenario,
        *,
        profile: str = "",
        seed: int | None = None,
        witness: str | None = None,
        max_callbacks: int = 0,
    ) -> None:
        """Runs a scenario once on a new loop, to its end. Raises whatever fails it."""
        loop = self.create_loop(profile=profile, seed=seed, witness=witness)
        _explorer.run_once(loop, scenario, max_callbacks)

    def explore_loop(self, scenario: Scenario, **options: Unpack[SearchOptions]) -> LoopExploration:
        """Lists every order of a scenario, which is run afresh on a new loop for each path."""
        return _explorer.explore(self._transport, scenario, options)

    def run(self, subject: Subject, **options: Unpack[RunOptions]) -> Run:
        """Runs a script or a program once, on virtual time."""
        request = _requests.run(subject, options)
        return Run._gather(list(self._transport.stream(request, orders.RunResponse)))

    def explore(self, subject: Subject, **options: Unpack[SearchOptions]) -> Exploration:
        """Lists every order that a real runtime can print."""
        request = _requests.explore(subject, options)
        return Exploration._gather(list(self._transport.stream(request, orders.ExploreResponse)))

    def check(
        self,
        subject: Subject,
        observed: str | Sequence[str],
        *,
        exit_code: int | None = None,
        **options: Unpack[SearchOptions],
    ) -> Judgement:
        """Judges whether a real runtime can print `observed`, which is text or its lines."""
        requests = _requests.checks(subject, observed, exit_code, options)
        return Judgement._best([self._transport.call(r, orders.CheckResponse) for r in requests])

    def assert_single_order(
        self, subject: Subject, *, exit_code: int = 0, **options: Unpack[SearchOptions]
    ) -> list[str]:
        """Returns the lines of the only possible order, or raises AssertionError with them all."""
        __tracebackhide__ = True
        return only_order(self.explore(subject, **options), exit_code)

    def prove(
        self,
        subject: Subject,
        *,
        mocha_timeout_ms: int | None = None,
        **options: Unpack[SearchOptions],
    ) -> Proof:
        """Judges whether any timing fails a script, or each test of a node:test or Mocha file."""
        request = _requests.prove(subject, mocha_timeout_ms, options)
        return Proof._read(self._transport.call(request, orders.ProveResponse))

    def list_profiles(self) -> list[orders.Profile]:
        request = orders.ListProfilesRequest()
        return list(self._transport.call(request, orders.ListProfilesResponse).profiles)

    def close(self) -> None:
        self._transport.channel.close()
        if self._server:
            self._server.stop()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
