"""Runs the benchmarks beside real Node and fake-timers, and prints a Markdown table of ratios.

Started by tools/bench, in the root of the checkout, with the path of Node as its argument.
"""

import os
import sys

from measure import (
    Results,
    Usage,
    duration,
    median_usages,
    run_benchmarks,
    runs_per_second,
    usages_beyond_start,
)
from searches import report_searches
from start import STARTS, TICKWISE, TWO_LINES, fastest_node, start_seconds

RUN = (TICKWISE, "run", "--timeout", "60")
WORKLOAD = "bench/workload.js"
MILLION = 1_000_000


def row(work: str, measured: str, ratio: str, target: str, met: bool) -> None:
    print(
        f"| {work} | {measured} | {ratio} | {target} | {'yes' if met else '**no**'} |", flush=True
    )


def speed_row(work: str, ours: float, rival: str, theirs: float, target: float) -> None:
    measured = f"{duration(ours)}; {rival} {duration(theirs)}"
    row(work, measured, f"{theirs / ours:.1f}x", f"{target}x", theirs / ours >= target)


def memory_row(work: str, size: float, target: int) -> None:
    row(f"Memory per {work}", f"{size:.0f} bytes", "", f"{target} bytes", size <= target)


def growth_row(work: str, small: Usage, large: Usage, most_memory: float = 11) -> None:
    time, memory = large.cpu_seconds / small.cpu_seconds, large.peak_bytes / small.peak_bytes
    measured = f"{duration(large.cpu_seconds)}, {large.peak_bytes / 1e6:.0f} MB"
    ratio = f"{time:.1f}x the time, {memory:.1f}x the memory"
    row(
        f"Ten times the {work}",
        measured,
        ratio,
        f"12x, {most_memory}x",
        time <= 12 and memory <= most_memory,
    )


def usage_of(result: dict[str, float]) -> Usage:
    return Usage(result["cpu_time"], result["bytes"])


def compare_workloads(node: str, engine: Results) -> None:
    for workload, benchmark, program_target, javascript_target in (
        ("timers", "Timers", 20, 2.5),
        ("immediates", "ChainedImmediates", 30, 2),
    ):
        script = (WORKLOAD, workload, str(MILLION))
        on_node, javascript = (
            usage.cpu_seconds for usage in usages_beyond_start([(node, *script), (*RUN, *script)])
        )
        faking = (node, "bench/fake_timers.js", *script[1:])
        faked = usages_beyond_start([faking], runs=1)[0].cpu_seconds
        program = engine[f"{benchmark}/{MILLION}"]["cpu_time"]
        speed_row(f"1M {workload}, program", program, "Node", on_node, program_target)
        speed_row(f"1M {workload}, program", program, "fake-timers", faked, 100)
        speed_row(f"1M {workload}, JavaScript", javascript, "Node", on_node, javascript_target)
        speed_row(f"1M {workload}, JavaScript", javascript, "fake-timers", faked, 10)


def compare_with_starts(node: str, service: Results) -> None:
    start, ours = start_seconds(node)
    speed_row("`tickwise run` of two lines, whole process", ours, "the fastest Node", start, 3)
    explore = service["ExploreTableCases"]["median_seconds"]
    speed_row("`Explore` of a table case, median wall time", explore, "a Node start", start, 10)

    rate = service["RunSmallScripts"]["items_per_second"]
    node_rate = runs_per_second((node, TWO_LINES), at_once=2, runs=2 * STARTS)
    measured = f"{rate:.0f} a second; Node {node_rate:.1f}"
    ratio = rate / node_rate
    row("`Run` of small scripts, two clients", measured, f"{ratio:.0f}x", "200x", ratio >= 200)

    pair = [(node, TWO_LINES), (TICKWISE, "conform")]
    start, table = (usage.cpu_seconds for usage in median_usages(pair, runs=9))
    starts = table / start
    row("The whole table", duration(table), f"{starts:.1f} Node starts", "20", starts <= 20)


def compare_with_empty_handlers(service: Results) -> None:
    for work, name in (
        ("`SetTimeout`", "SetTimeouts"),
        ("`Attach` round trip", "AttachRoundTrips"),
    ):
        real, empty = (service[f"{name}/{kind}"]["cpu_time"] for kind in ("real", "empty"))
        measured = f"{duration(real)}; empty handler {duration(empty)}"
        row(work, measured, f"{empty / real:.0%}", "80%", empty / real >= 0.8)


def report_fairness(service: Results) -> None:
    alone, beside = (service[f"RunBesideSpinners/{count}"] for count in (0, 60))
    for which in ("median", "worst", "first"):
        usual, loaded = (result[f"{which}_seconds"] for result in (alone, beside))
        work = f"A small `Run` beside another identity's 60 endless ones, {which}"
        row(work, f"{duration(loaded)}; alone {duration(usual)}", "", "100 ms", loaded < 0.1)


def report_memory_and_growth(engine: Results, service: Results) -> None:
    timers = [usage_of(engine[f"Timers/{count}"]) for count in (MILLION // 10, MILLION)]
    loops = [usage_of(service[f"IdleLoops/{count}"]) for count in (1000, 10_000)]
    tracing = (*RUN, "--trace", WORKLOAD, "immediates")
    events = usages_beyond_start([(*tracing, str(n)) for n in (MILLION // 10, MILLION)], runs=3)
    memory_row("pending timer, program", timers[1].peak_bytes / MILLION, 64)
    memory_row("idle hosted loop", loops[1].peak_bytes / 10_000, 4096)
    growth_row("timers (1M)", timers[0], timers[1])
    # Events stream, so they may take next to no memory.
    growth_row("events (1M, `run --trace`)", events[0], events[1], most_memory=1.1)
    growth_row("loops (10,000)", loops[0], loops[1])


def compare_tracing(release: str | None) -> None:
    """Against an earlier release's binary, if there is one."""
    tracing = (*RUN[1:], "--trace", WORKLOAD, "immediates", str(MILLION))
    commands = [(binary, *tracing) for binary in (TICKWISE, release) if binary]
    ours, *theirs = (usage.cpu_seconds for usage in median_usages(commands, runs=3))
    work = "`run --trace` of 1M events"
    if theirs:
        speed_row(work, ours, "the release", theirs[0], 4)
    else:
        print(f"| {work} | {duration(ours)} | Needs `TICKWISE_RELEASE` | 4x | |", flush=True)


def main(node: str) -> None:
    engine = run_benchmarks("bazel-bin/bench/engine_benchmark")
    print("| Work | Measured | Ratio | Target | Met |\n|---|---|---|---|---|")
    compare_workloads(node, engine)
    compare_tracing(os.environ.get("TICKWISE_RELEASE"))
    service = run_benchmarks("bazel-bin/bench/service_benchmark")
    compare_with_starts(fastest_node([node]), service)
    compare_with_empty_handlers(service)
    report_fairness(service)
    report_memory_and_growth(engine, service)
    print()
    report_searches(TICKWISE, node)


if __name__ == "__main__":
    main(sys.argv[1])
