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


def run(command: Command) -> Usage:
    """The cost of a process and of those that it waited for."""
    # Extra certificates would add their loading to each start of Node.
    environment = {name: text for name, text in os.environ.items() if name != "NODE_EXTRA_CA_CERTS"}
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, env=environment) as process:
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode != 0:
        sys.exit(f"{' '.join(command)} exited with {process.returncode}")
    return Usage(usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024)


def median_usage(command: Command, runs: int = REPETITIONS) -> Usage:
    usages = [run(command) for _ in range(runs)]
    return Usage(
        statistics.median(usage.cpu_seconds for usage in usages),
        statistics.median(usage.peak_bytes for usage in usages),
    )


def usage_beyond_start(command: Command, count: int, runs: int = REPETITIONS) -> Usage:
    """For a command whose last argument is a count: its time less that with a count of 1."""
    usage = median_usage([*command, str(count)], runs)
    usage.cpu_seconds -= median_usage([*command, "1"]).cpu_seconds
    return usage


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
