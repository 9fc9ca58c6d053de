"""Measures processes, and reads the results of the Google Benchmark programs."""

import json
import os
import statistics
import subprocess
import sys
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

REPETITIONS = 5

type Command = Sequence[str]
type Results = dict[str, dict[str, float]]


@dataclass
class Usage:
    cpu_seconds: float
    peak_bytes: float


def plain_environment() -> dict[str, str]:
    """NODE_EXTRA_CA_CERTS alone can triple a start of Node. NODE_PATH is tools/bench's own."""
    return {
        name: text
        for name, text in os.environ.items()
        if not name.startswith("NODE_") or name == "NODE_PATH"
    }


def duration(seconds: float) -> str:
    if seconds < 0.001:
        return f"{seconds * 1e6:.0f} µs"
    return f"{seconds * 1000:.0f} ms" if seconds < 1 else f"{seconds:.2f} s"


def run(command: Command) -> Usage:
    """The cost of a process and of those that it waited for."""
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, env=plain_environment()) as process:
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode != 0:
        sys.exit(f"{' '.join(command)} exited with {process.returncode}")
    return Usage(usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024)


def median_usages(commands: Sequence[Command], runs: int = REPETITIONS) -> list[Usage]:
    """The commands take turns, so that a change in the machine's pace affects them alike."""
    rounds = [[run(command) for command in commands] for _ in range(runs)]
    return [
        Usage(
            statistics.median(usage.cpu_seconds for usage in usages),
            statistics.median(usage.peak_bytes for usage in usages),
        )
        for usages in zip(*rounds, strict=True)
    ]


def usages_beyond_start(commands: Sequence[Command], runs: int = REPETITIONS) -> list[Usage]:
    """For commands whose last argument is a count: each one's time less that with a count of 1."""
    usages = median_usages(commands, runs)
    starts = median_usages([[*command[:-1], "1"] for command in commands])
    return [
        Usage(usage.cpu_seconds - start.cpu_seconds, usage.peak_bytes)
        for usage, start in zip(usages, starts, strict=True)
    ]


def runs_per_second(command: Command, at_once: int, runs: int) -> float:
    began = time.monotonic()
    with ThreadPoolExecutor(at_once) as pool:
        list(pool.map(run, [command] * runs))
    return runs / (time.monotonic() - began)


def run_benchmarks(program: str) -> Results:
    """The medians, by names such as "Timers/1000000"."""
    output = subprocess.check_output(
        [
            program,
            "--benchmark_format=json",
            "--benchmark_time_unit=s",
            f"--benchmark_repetitions={REPETITIONS}",
            "--benchmark_enable_random_interleaving",
        ]
    )
    return {
        "/".join(part for part in result["run_name"].split("/")[:2] if ":" not in part): result
        for result in json.loads(output)["benchmarks"]
        if result.get("aggregate_name") == "median"
    }
