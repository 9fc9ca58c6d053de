"""Prints how many paths a second explore_loop runs; see bench/explore_loop."""

import os
import time

import tickwise

runs = 0


def five_callbacks(loop: tickwise.Loop) -> None:
    global runs
    runs += 1
    for delay_ms in (1, 2, 3):
        loop.set_timeout(loop.log, delay_ms, f"timeout {delay_ms}")
    loop.set_immediate(loop.log, "immediate")
    loop.start_io(lambda: loop.log("io"))


def cpu_seconds() -> float:
    """The server's time counts once it has been stopped."""
    return sum(os.times()[:4])


start, start_cpu = time.monotonic(), cpu_seconds()
with tickwise.connect() as client:
    while runs < 3000:
        assert client.explore_loop(five_callbacks, time_limit_ms=60_000).complete
wall, cpu = time.monotonic() - start, cpu_seconds() - start_cpu
print(f"Python: {runs} paths, {runs / wall:.0f} a second, {runs / cpu:.0f} a CPU second")
