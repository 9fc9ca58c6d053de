"""Runs the benchmarks beside real Node and fake-timers, and prints a Markdown table of ratios.

Started by tools/bench, in the root of the checkout, with the path of Node as its argument.
"""

import json
import os
import statistics
import subprocess
import sys
from dataclasses import dataclass

TICKWISE = "bazel-bin/clients/cli/tickwise"
MILLION = 1_000_000
# fake-timers needs minutes for a million. Its cost for each timer does not fall as they grow in
# number, so scaling up from fewer can only favour it.
FAKE_TIMERS_COUNT = 100_000

type Results = dict[str, dict[str, float]]


@dataclass
class Usage:
    cpu_seconds: float
    peak_bytes: float


def run(*command: str) -> Usage:
    """The cost of a process and of those that it waited for."""
    # Extra certificates would add their loading to each start of Node.
    environment = {name: text for name, text in os.environ.items() if name != "NODE_EXTRA_CA_CERTS"}
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, env=environment) as process:
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode != 0:
        sys.exit(f"{' '.join(command)} exited with {process.returncode}")
    return Usage(usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024)


def median_cpu(runs: int, *command: str) -> float:
    return statistics.median(run(*command).cpu_seconds for _ in range(runs))


def run_benchmarks(name: str) -> Results:
    command = [f"bazel-bin/bench/{name}", "--benchmark_format=json", "--benchmark_time_unit=s"]
    results = json.loads(subprocess.check_output(command))["benchmarks"]
    return {"/".join(p for p in r["name"].split("/")[:2] if ":" not in p): r for r in results}


def row(work: str, measured: str, target: str, met: bool) -> None:
    print(f"| {work} | {measured} | {target} | {'yes' if met else '**no**'} |", flush=True)


def speed_row(work: str, ours: float, theirs: float, rival: str, target: float) -> None:
    measured = f"{ours * 1000:.1f} ms against {theirs * 1000:.0f} ms: {theirs / ours:.1f}x"
    row(f"{work}, against {rival}", measured, f"{target}x", theirs / ours >= target)


def growth_row(work: str, small: Usage, large: Usage) -> None:
    time, memory = large.cpu_seconds / small.cpu_seconds, large.peak_bytes / small.peak_bytes
    measured = f"{time:.1f}x the time, {memory:.1f}x the memory"
    row(f"Ten times the {work}", measured, "12x, 11x", time <= 12 and memory <= 11)


def usage_of(result: dict[str, float]) -> Usage:
    # Below a page, heap figures are noise.
    return Usage(result["cpu_time"], max(result["bytes"], 4096))


def compare_workloads(node: str, engine: Results) -> None:
    for workload, benchmark in (("timers", "Timers"), ("immediates", "ChainedImmediates")):
        script = ("bench/workload.js", workload, str(MILLION))
        on_node = median_cpu(3, node, *script)
        faked = run(node, "bench/fake_timers.js", workload, str(FAKE_TIMERS_COUNT)).cpu_seconds
        faked -= run(node, "bench/fake_timers.js", workload, "1").cpu_seconds
        faked *= MILLION / FAKE_TIMERS_COUNT
        program = engine[f"{benchmark}/{MILLION}"]["cpu_time"]
        speed_row(f"1M {workload}, program", program, on_node, "Node", 20)
        speed_row(f"1M {workload}, program", program, faked, "fake-timers", 100)
        javascript = median_cpu(3, TICKWISE, "run", "--timeout", "100", *script)
        speed_row(f"1M {workload}, JavaScript", javascript, on_node, "Node", 2)
        speed_row(f"1M {workload}, JavaScript", javascript, faked, "fake-timers", 10)
        sizes = (usage_of(engine[f"{benchmark}/{count}"]) for count in (MILLION // 10, MILLION))
        growth_row(workload, *sizes)
    per_timer = engine[f"Timers/{MILLION}"]["bytes"] / MILLION
    row("Memory per pending timer, program", f"{per_timer:.0f} bytes", "64 bytes", per_timer <= 64)


def compare_service(node: str, service: Results) -> None:
    per_loop = service["IdleLoops/10000"]["bytes"] / 10_000
    row("Memory per idle hosted loop", f"{per_loop:.0f} bytes", "4096 bytes", per_loop <= 4096)
    growth_row("loops", usage_of(service["IdleLoops/1000"]), usage_of(service["IdleLoops/10000"]))
    for work, name in (
        ("`SetTimeout`", "SetTimeouts"),
        ("`Attach` round trip", "AttachRoundTrips"),
    ):
        real, empty = (service[f"{name}/{kind}"]["cpu_time"] for kind in ("real", "empty"))
        measured = f"{real * 1e6:.0f} µs against {empty * 1e6:.0f} µs: {empty / real:.0%}"
        row(f"{work}, against an empty handler", measured, "80%", empty / real >= 0.8)

    start = median_cpu(15, node, "bench/two_lines.js")
    ours = median_cpu(15, TICKWISE, "run", "bench/two_lines.js")
    speed_row("`tickwise run` of two lines", ours, start, "Node", 2)
    explore = service["ExploreTableCases"]["median_seconds"]
    speed_row("`Explore` of a table case, median wall time", explore, start, "a Node start", 10)
    # Two clients would also start Node two at a time.
    per_run = 2 / service["RunSmallScripts/real_time"]["items_per_second"]
    speed_row("`Run` from two clients, wall time of each", per_run, start, "a Node start", 200)
    table = run(TICKWISE, "conform").cpu_seconds
    measured = f"{table:.2f} s: {table / start:.1f} Node starts"
    row("The whole table, one profile", measured, "20", table / start <= 20)


def main(node: str) -> None:
    engine, service = run_benchmarks("engine_benchmark"), run_benchmarks("service_benchmark")
    print("| Work | Measured | Target | Met |\n|---|---|---|---|")
    compare_workloads(node, engine)
    compare_service(node, service)


if __name__ == "__main__":
    main(sys.argv[1])
