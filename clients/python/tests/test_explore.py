import asyncio
import itertools
import re
import subprocess
import sys

import pytest

import tickwise
import tickwise.aio

PATIENT = {"time_limit_ms": 60_000}


def lines_of(exploration):
    return sorted(list(order.lines) for order in exploration.orders)


def race(loop):
    loop.set_timeout(loop.log, 0, "timeout")
    loop.set_immediate(loop.log, "immediate")


def test_a_scenario_has_the_orders_of_its_script_and_each_witness_replays(client):
    script = """const wait = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
        for (const ms of [2, 1]) wait(ms).then(() => console.log(String(ms)));
        setImmediate(() => console.log('immediate'));"""

    def scenario(loop):
        async def wait(ms):
            loop.log(await loop.sleep(ms, str(ms)))

        loop.gather(wait(2), wait(1))
        loop.set_immediate(loop.log, "immediate")

    found = client.explore_loop(scenario, **PATIENT)

    assert found.complete
    assert lines_of(found) == lines_of(client.explore(script, **PATIENT))
    for order in found.orders:
        with client.create_loop(witness=order.witness) as loop:
            scenario(loop)
            assert loop.run().lines == order.lines


def raises_in_a_callback(loop):
    ready = []
    loop.set_immediate(ready.append, True)
    loop.set_timeout(lambda: ready or pytest.fail("too early"))


async def raises_in_a_coroutine(loop):
    ready = []
    loop.set_immediate(ready.append, True)
    await loop.sleep(1)
    assert ready, "too early"


def checks_after_the_run(loop):
    race(loop)
    assert loop.run().lines[0] == "immediate", "too early"


@pytest.mark.parametrize(
    "scenario", [raises_in_a_callback, raises_in_a_coroutine, checks_after_the_run]
)
def test_an_exception_makes_a_failing_order(client, scenario):
    found = client.explore_loop(scenario, **PATIENT)

    (failure,) = found.failures
    assert len(found.orders) == 2
    assert "too early" in failure.error
    assert re.search(r'test_explore.py", line \d+', failure.traceback)
    with pytest.raises((AssertionError, pytest.fail.Exception), match="too early"):
        client.run_loop(scenario, witness=failure.witness)
    client.run_loop(scenario)


def test_a_scenario_that_never_finishes_fails_and_one_that_awaits_real_time_is_refused(client):
    (failure,) = client.explore_loop(lambda loop: loop.promise(), **PATIENT).failures
    assert "ended before the scenario did" in failure.error
    with pytest.raises(tickwise.FailedPreconditionError, match="when_done"):
        client.explore_loop(lambda loop: asyncio.sleep(1), **PATIENT)


def test_reading_the_clock_is_searched_and_replayed(client):
    async def scenario(loop):
        await loop.sleep(10)
        if loop.now() >= 12:
            raise TimeoutError

    (failure,) = client.explore_loop(scenario, max_stall_ms=2, **PATIENT).failures

    client.run_loop(scenario)
    with pytest.raises(TimeoutError):
        client.run_loop(scenario, witness=failure.witness)


def test_a_scenario_that_does_not_repeat_itself_is_named(client):
    delays = itertools.count(5)

    def scenario(loop):
        race(loop)
        loop.set_timeout(lambda: None, next(delays))

    with pytest.raises(tickwise.FailedPreconditionError, match="repeat"):
        client.explore_loop(scenario, **PATIENT)


def test_a_seed_repeats_its_schedule_and_seeds_differ(client):
    def first_line(seed):
        with client.create_loop(seed=seed) as loop:
            race(loop)
            return loop.run().lines[0]

    first = [first_line(seed) for seed in range(20)]
    assert [first_line(seed) for seed in range(20)] == first
    assert set(first) == {"timeout", "immediate"}


def test_asyncio_searches_and_replays():
    async def scenario(loop):
        race(loop)
        assert (await loop.run()).lines[0] == "immediate", "too early"

    async def main():
        async with tickwise.aio.connect() as client:
            (failure,) = (await client.explore_loop(scenario, **PATIENT)).failures
            with pytest.raises(AssertionError, match="too early"):
                await client.run_loop(scenario, witness=failure.witness)
            await client.run_loop(scenario)

    asyncio.run(main())


MARKED_TESTS = """
import pytest

def race(loop):
    loop.set_timeout(loop.log, 0, "timeout")
    loop.set_immediate(loop.log, "immediate")

@pytest.mark.tickwise_explore(time_limit_ms=60_000)
def test_racy(tickwise_loop):
    race(tickwise_loop)
    assert tickwise_loop.run().lines == ["immediate", "timeout"]

@pytest.mark.tickwise_explore(time_limit_ms=60_000, max_paths=1)
def test_cut_short(tickwise_loop):
    race(tickwise_loop)

@pytest.mark.parametrize("value", ["a"])
@pytest.mark.tickwise_explore(time_limit_ms=60_000)
async def test_sound(tickwise_loop, value):
    assert await tickwise_loop.sleep(1, value) == "a"
"""


def test_the_marker_fails_with_a_witness_and_where_the_search_is_incomplete(tmp_path):
    (tmp_path / "test_marked.py").write_text(MARKED_TESTS)

    def report(*arguments):
        command = [sys.executable, "-m", "pytest", "--strict-markers", *arguments]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True).stdout

    searched = report()
    assert "2 failed, 1 passed" in searched
    assert "cannot be ruled out" in searched
    replayed = report("-k", "racy", *re.search(r"--tickwise-witness \S+", searched)[0].split())
    assert "1 failed" in replayed
    assert "['timeout', 'immediate'] == ['immediate', 'timeout']" in replayed
