import asyncio
import json
import os
import subprocess
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from pathlib import Path

import pytest

import tickwise
import tickwise.aio

GENERATOR = Path(__file__).parents[2] / "node/test/async_programs.mjs"


def start(program, loop):
    """As `start` of the generator."""
    on_timers = program["waitsFor"] == "timer"
    later = partial(loop.set_timeout, delay_ms=1) if on_timers else loop.set_immediate

    def wait():
        if on_timers:
            return loop.sleep(1)
        promise = loop.promise()
        loop.set_immediate(promise.resolve, None)
        return promise

    async def nothing():
        pass

    async def play(steps, fails=False):
        for step in steps:
            bodies = [partial(play, each) for each in step["bodies"]]
            match step["kind"]:
                case "wait":
                    await wait()
                case "awaitSettled":
                    await loop.spawn(nothing)
                case "awaitSpawn":
                    await loop.spawn(*bodies)
                case "race":
                    await loop.race(*bodies)
                case "all":
                    await loop.gather(*bodies)
                case "catch":
                    try:
                        await loop.spawn(*bodies, True)
                    except KeyError:
                        loop.log("caught")
                case "tick":
                    loop.next_tick(*bodies)
                case "microtask":
                    loop.queue_microtask(*bodies)
                case "later":
                    later(*bodies)
                case "spawn":
                    loop.spawn(*bodies)
            loop.log(step["line"])
        if fails:
            raise KeyError

    loop.spawn(play(program["main"]))


def test_random_async_programs_print_real_nodes_order(client):
    count = os.environ.get("TICKWISE_ASYNC_PROGRAMS", "30")
    programs = json.loads(subprocess.check_output(["node", GENERATOR, count]))
    assert len(programs) == int(count)
    for program in programs:
        with client.create_loop() as loop:
            start(program, loop)
            assert loop.run().lines == program["lines"]


@pytest.mark.parametrize("profile", ["node10", "node24"])
def test_continuations_follow_the_profile(client, profile):
    script = """for (const name of 'ab') {
        new Promise((resolve) => setImmediate(() => resolve(console.log('wake ' + name))))
            .then(() => console.log('resume ' + name));
    }"""

    async def worker(loop, name):
        woken = loop.promise()
        loop.set_immediate(lambda: woken.resolve(loop.log(f"wake {name}")))
        await woken
        loop.log(f"resume {name}")

    with client.create_loop(profile=profile) as loop:
        loop.gather(worker(loop, "a"), worker(loop, "b"))
        assert loop.run().lines == client.assert_single_order(script, profile=profile)


def test_a_continuation_is_a_microtask_of_the_callback_that_woke_it(loop):
    async def work():
        await loop.sleep(30)
        await loop.io(latency_ms=12)
        loop.busy(3)
        return loop.now()

    task = loop.spawn(work)
    woke, continuation = loop.advance(100).events[-2:]

    assert (woke.label[:2], continuation.label[:4]) == ("io", "work")
    assert continuation.scheduled_by == woke.sequence
    assert (task.result(), loop.now()) == (45, 100)


def test_a_busy_wait_ends_and_takes_its_time(loop):
    def spin():
        while loop.now() < 25:
            pass

    loop.set_immediate(spin)
    loop.run()
    assert loop.now() == 25


def test_a_time_out_raises_or_is_cleared(loop):
    async def work():
        assert await loop.timeout(loop.sleep(5, "fast"), 1000) == "fast"
        with pytest.raises(TimeoutError):
            await loop.timeout(loop.promise(), 20)

    task = loop.spawn(work)
    loop.run()
    assert (loop.now(), task.done()) == (25, True)


def test_a_rejection_has_until_the_end_of_the_drain_to_be_awaited(loop):
    async def fail(name):
        raise KeyError(name)

    async def await_late():
        promise = loop.spawn(fail("handled"))
        ticked = loop.promise()
        loop.queue_microtask(lambda: loop.next_tick(ticked.resolve, None))
        await ticked
        with pytest.raises(KeyError):
            await promise

    loop.set_immediate(await_late)
    loop.set_immediate(fail, "unhandled")
    loop.set_immediate(pytest.fail, "ran after a fatal error")
    with pytest.raises(KeyError, match="unhandled"):
        loop.run()


async def swallow_errors():
    try:
        await asyncio.sleep(0)
    except Exception:
        return


@pytest.mark.parametrize("work", [swallow_errors, partial(asyncio.sleep, 1)])
def test_awaiting_something_real_is_an_error(loop, work):
    loop.on_uncaught_exception(lambda _: None)
    loop.set_immediate(work)
    with pytest.raises(tickwise.FailedPreconditionError, match="when_done"):
        loop.run()


def test_a_virtual_loop_waits_for_what_when_done_is_given(loop):
    async def work(pool):
        reading = loop.when_done(pool.submit(Path(__file__).read_text), latency_ms=7)
        assert (await loop.timeout(reading, 8)).startswith("import")
        with pytest.raises(IsADirectoryError):
            await loop.when_done(pool.submit(Path().read_text))
        return loop.now()

    with ThreadPoolExecutor() as pool:
        task = loop.spawn(work, pool)
        loop.run()
    assert task.result() == 7


def test_real_work_that_never_ends_is_named(loop, monkeypatch):
    loop.when_done(Future())
    loop.advance(callbacks=1)
    with monkeypatch.context() as patch:
        patch.setattr(loop._transport._settings, "timeout", 0.01)
        with pytest.raises(tickwise.DeadlineExceededError, match="when_done"):
            loop.run()


def test_asyncio_and_the_hosted_loop_meet_only_in_when_done():
    async def main():
        async with tickwise.aio.connect() as client:
            loop = await client.create_loop()

            async def work():
                await loop.sleep(5)
                return await loop.when_done(asyncio.create_task(asyncio.sleep(0.001, "real")))

            task = loop.spawn(work)
            with pytest.raises(tickwise.FailedPreconditionError, match=r"loop\.spawn"):
                await task
            await loop.advance()
            assert (await task, loop.now()) == ("real", 5)

            async def real_task():
                loop.log("at no certain time")

            loop.set_interval(lambda: None, 1)
            loop.set_immediate(lambda: asyncio.create_task(real_task()))
            with pytest.raises(tickwise.FailedPreconditionError, match="asyncio task"):
                await loop.run()

    asyncio.run(main())
