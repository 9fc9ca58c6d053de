"""The fixtures `tickwise_client` and `tickwise_loop`, and the marker `tickwise_explore`.

pytest finds them by itself.
"""

import inspect
from collections.abc import Iterator
from typing import Any, NoReturn, cast

import pytest

import tickwise

_MARKER = "tickwise_explore"


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("tickwise")
    group.addoption(
        "--tickwise-server", metavar="ADDRESS", help="use this server (or set TICKWISE_SERVER)"
    )
    group.addoption("--tickwise-profile", default="", help="the profile of tickwise_loop")
    group.addoption(
        "--tickwise-witness", metavar="WITNESS", help=f"run {_MARKER} tests under this schedule"
    )


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line(
        "markers", f"{_MARKER}(**options): run the test under every schedule of tickwise_loop"
    )


@pytest.fixture(scope="session")
def tickwise_client(pytestconfig: pytest.Config) -> Iterator[tickwise.Client]:
    """One client for all tests. Its address, token and TLS can come from TICKWISE_* variables."""
    with tickwise.connect(pytestconfig.getoption("tickwise_server")) as client:
        yield client


class _LoopOfEachRun:
    """Fixtures are made once for a test, so none can have the loop of one of its many runs."""

    def __getattr__(self, name: str) -> NoReturn:
        raise AttributeError(
            f"under {_MARKER} each run has a new tickwise_loop, which only the test itself can take"
        )


@pytest.fixture
def tickwise_loop(
    tickwise_client: tickwise.Client, request: pytest.FixtureRequest
) -> Iterator[tickwise.Loop]:
    """A new loop on virtual time."""
    if request.node.get_closest_marker(_MARKER):
        yield cast(tickwise.Loop, _LoopOfEachRun())
        return
    with tickwise_client.create_loop(profile=request.config.getoption("tickwise_profile")) as loop:
        yield loop


@pytest.hookimpl(tryfirst=True)
def pytest_pyfunc_call(pyfuncitem: pytest.Function) -> bool | None:
    marker = pyfuncitem.get_closest_marker(_MARKER)
    if marker is None:
        return None
    names = inspect.signature(pyfuncitem.obj).parameters
    if "tickwise_loop" not in names or marker.args:
        pytest.fail(f"{_MARKER} takes only keywords, and its test takes tickwise_loop", False)
    fixtures = {name: value for name, value in pyfuncitem.funcargs.items() if name in names}
    client = cast(tickwise.Client, pyfuncitem.funcargs["tickwise_client"])
    option = pyfuncitem.config.getoption
    options: dict[str, Any] = {"profile": option("tickwise_profile"), **marker.kwargs}

    def scenario(loop: tickwise.Loop) -> object:
        return pyfuncitem.obj(**fixtures | {"tickwise_loop": loop})

    if witness := options.pop("witness", None) or option("tickwise_witness"):
        client.run_loop(scenario, profile=options["profile"], witness=witness)
    else:
        _require_passed(client.explore_loop(scenario, **options))
    return True


def _require_passed(exploration: tickwise.LoopExploration) -> None:
    if exploration.failures:
        first = exploration.failures[0]
        pytest.fail(
            f"the test fails {first.reason}\n"
            f"Replay it with --tickwise-witness {first.witness}\n\n{first.traceback}",
            pytrace=False,
        )
    if not exploration.complete:
        pytest.fail(f"a failure cannot be ruled out: {'; '.join(exploration.causes)}", False)
