import asyncio
import socket
import subprocess
import sys
from concurrent.futures import Future, ThreadPoolExecutor

import pytest

import tickwise
import tickwise.aio


def test_advance_runs_only_what_is_due(loop):
    fired = []
    interval = loop.set_interval(lambda: fired.append("interval"), 10)
    loop.set_timeout(lambda: fired.append("timeout"), 25)

    advance = loop.advance(27)

    assert fired == ["interval", "interval", "timeout"]
    assert (advance.reason, advance.time_ms, advance.exit_code) == ("goal_reached", 27, None)
    interval.cancel()
    assert loop.advance().reason == "idle"
    assert len(fired) == 3


def test_a_timer_that_has_fired_can_be_refreshed(loop):
    timer = loop.set_timeout(lambda: loop.log("fired"), 5)
    assert loop.advance().lines == ["fired"]
    timer.refresh()
    assert loop.run().lines == ["fired"]


def test_an_uncaught_exception_ends_the_loop_and_reaches_the_caller(loop):
    loop.set_immediate(lambda: 1 / 0)
    loop.set_immediate(lambda: pytest.fail("ran after a fatal error"))

    with pytest.raises(ZeroDivisionError):
        loop.run()
    assert loop.describe().result.exit_code == 1


def test_a_listener_gets_the_exception_itself(loop):
    caught = []
    loop.on_uncaught_exception(caught.append)
    loop.set_immediate(lambda: {}["key"])

    assert loop.run().exit_code == 0
    assert [type(error) for error in caught] == [KeyError]


def test_an_endless_loop_stops_at_its_budget(loop):
    loop.set_interval(lambda: None, 1)
    with pytest.raises(tickwise.UnfinishedError) as raised:
        loop.run(max_callbacks=20)
    assert len(raised.value.partial.events) == 20


def test_callbacks_get_their_arguments(loop):
    loop.set_timeout(loop.log, 50, "timeout")
    loop.set_interval(loop.log, 60, "interval")
    loop.set_immediate(loop.log, "immediate")
    loop.next_tick(loop.log, "tick")
    assert loop.advance(100).lines == ["tick", "immediate", "timeout", "interval"]


def test_a_timer_that_the_loop_has_forgotten_keeps_its_methods(loop):
    loop.register("named", lambda: loop.log("named"))
    timers = [loop.set_timeout(loop.log, 5, "plain"), loop.set_timeout("named", 5)]
    cleared = loop.set_timeout(loop.log, 5, "never")
    cleared.cancel()

    def forget():
        for _ in range(1100):
            loop.set_timeout(print, 1).cancel()

    def refresh():
        for timer in [*timers, cleared]:
            timer.unref().refresh().ref()

    loop.set_timeout(forget, 10)
    loop.set_timeout(refresh, 20)
    loop.set_timeout(forget, 30)

    assert loop.advance().lines == ["plain", "named", "plain", "named"]
    refresh()
    assert loop.run().lines == ["plain", "named"]


def test_a_callback_whose_calls_are_refused_counts_as_having_raised(loop):
    loop.on_uncaught_exception(lambda error: loop.log(error.code))
    loop.set_immediate(loop.busy, -1)
    with pytest.raises(tickwise.InvalidArgumentError, match="busy_ms"):
        loop.run()
    assert loop.run().lines == ["INVALID_ARGUMENT"]


def test_what_is_pending_is_listed_and_what_has_run_is_exported(client, loop):
    loop.set_timeout(print, 500).unref()
    loop.set_timeout(loop.log, 10, "woke")
    assert loop.advance(20).lines == ["woke"]

    assert loop.pending() == [tickwise.PendingCallback("print", "timeout", 500, True, False)]
    history = loop.export()
    replay = client.run(history.program, profile=history.profile, witness=history.witness)
    assert replay.lines == ["woke"]


@pytest.mark.parametrize("blocking", [True, False])
def test_a_broken_stream_is_resumed_and_nothing_is_lost_or_runs_twice(serve, proxy, blocking):
    runs = []

    def start(loop, cut):
        def count():
            runs.append(str(len(runs) + 1))
            loop.log(runs[-1])
            if len(runs) in (2, 4):
                cut()

        loop.set_interval(count, 10)
        return loop.advance(45)

    async def under_asyncio(address, cut):
        async with tickwise.aio.connect(address) as client:
            return await start(await client.create_loop(), cut)

    with serve() as upstream, proxy(upstream) as (address, cut):
        if blocking:
            with tickwise.connect(address) as client:
                advance = start(client.create_loop(), cut)
        else:
            advance = asyncio.run(under_asyncio(address, cut))

    assert (advance.lines, runs, advance.time_ms) == (["1", "2", "3", "4"], advance.lines, 45)


def test_an_interrupted_callback_is_repeated_and_schedules_once(loop):
    repeats = []

    def callback():
        repeats.append(loop.is_repeat)
        loop.set_immediate(lambda: loop.log("child"))
        if not loop.is_repeat:
            raise KeyboardInterrupt

    loop.set_timeout(callback, 1)
    with pytest.raises(KeyboardInterrupt):
        loop.run()

    assert loop.resume().lines == ["child"]
    assert repeats == [False, True]


VANISHING_CLIENT = """
import os, sys, tickwise
loop = tickwise.connect(sys.argv[1]).create_loop()
print(loop.id, flush=True)
loop.register("work", lambda: os._exit(0))
loop.set_timeout("work", 1)
loop.set_timeout("work", 2)
loop.run()
"""


def test_another_client_takes_over_from_one_that_vanished(serve):
    with serve() as address, tickwise.connect(address) as client:
        command = [sys.executable, "-c", VANISHING_CLIENT, address]
        loop = client.open_loop(subprocess.check_output(command, text=True).strip())
        with pytest.raises(tickwise.FailedPreconditionError, match="'work' is due"):
            loop.resume()
        repeats = []
        loop.register("work", lambda: repeats.append(loop.is_repeat))

        assert loop.resume().exit_code == 0
        assert repeats == [True, False]


def test_real_file_and_socket_on_the_wall_clock(client, tmp_path):
    (tmp_path / "data").write_bytes(b"from a file")
    seen = []
    with (
        socket.create_server(("127.0.0.1", 0)) as listener,
        socket.create_connection(listener.getsockname()) as sender,
        listener.accept()[0] as receiver,
        ThreadPoolExecutor() as pool,
        client.create_loop(clock="wall") as loop,
    ):

        def on_file(read):
            seen.append(read.result())
            loop.when_done(pool.submit(receiver.recv, 99), on_data, kind="socket")
            loop.set_timeout(lambda: sender.sendall(b"from a socket"), 20)

        def on_data(received):
            seen.append(received.result())
            loop.set_timeout(lambda: seen.append("timeout"))
            loop.set_immediate(lambda: seen.append("immediate"))

        loop.when_done(pool.submit((tmp_path / "data").read_bytes), on_file)
        advance = loop.run()

        assert seen == [b"from a file", b"from a socket", "immediate", "timeout"]
        assert advance.time_ms >= 20
        assert list(loop.watch())[-len(advance.events) :] == advance.events


def test_io_may_finish_before_the_callback_that_started_it(client):
    done = Future()
    done.set_result("early")
    with client.create_loop(clock="wall") as loop:
        loop.set_immediate(lambda: loop.when_done(done, lambda _: loop.log(done.result())))
        assert loop.run().lines == ["early"]


def test_asyncio_does_real_socket_io_while_the_loop_runs():
    async def main():
        async def greet(_, writer):
            writer.write(b"hello")
            writer.close()

        async def fetch(port):
            reader, writer = await asyncio.open_connection("127.0.0.1", port)
            greeting = await reader.read()
            writer.close()
            return greeting.decode()

        async with (
            await asyncio.start_server(greet, "127.0.0.1", 0) as server,
            tickwise.aio.connect() as client,
            await client.create_loop(clock="wall") as loop,
        ):

            def start():
                task = asyncio.create_task(fetch(server.sockets[0].getsockname()[1]))
                loop.when_done(task, lambda done: loop.log(done.result()), kind="socket")

            loop.set_timeout(start, 1)
            assert (await loop.run()).lines == ["hello"]
            assert [line async for event in loop.watch() for line in event.lines] == ["hello"]

    asyncio.run(main())


def test_asyncio_reports_a_refusal_at_the_next_await():
    async def main():
        async with tickwise.aio.connect() as client, await client.create_loop() as loop:
            loop.busy(-1)
            loop.log("after")
            with pytest.raises(tickwise.InvalidArgumentError, match="busy_ms"):
                await loop.run()
            assert (await loop.run()).lines == ["after"]

    asyncio.run(main())
