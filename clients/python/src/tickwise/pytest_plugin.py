"""The fixtures `tickwise_client` and `tickwise_loop`. pytest finds them by itself."""

from collections.abc import Iterator

import pytest

import tickwise


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("tickwise")
    group.addoption(
        "--tickwise-server", metavar="ADDRESS", help="use this server, not a private one"
    )
    group.addoption("--tickwise-profile", default="", help="the profile of tickwise_loop")


@pytest.fixture(scope="session")
def tickwise_client(pytestconfig: pytest.Config) -> Iterator[tickwise.Client]:
    """One client for all tests. Override it to give a token or certificates."""
    with tickwise.connect(pytestconfig.getoption("tickwise_server")) as client:
        yield client


@pytest.fixture
def tickwise_loop(
    tickwise_client: tickwise.Client, pytestconfig: pytest.Config
) -> Iterator[tickwise.Loop]:
    """A new loop on virtual time."""
    with tickwise_client.create_loop(profile=pytestconfig.getoption("tickwise_profile")) as loop:
        yield loop
