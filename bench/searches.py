"""Times searches of everyday size, beside the runs of a real Node that show the same orders."""

import json
import subprocess
import time
from dataclasses import dataclass
from statistics import median
from typing import Any

from measure import REPETITIONS, duration, plain_environment

MOST_NODE_RUNS = 500


@dataclass
class Search:
    work: str
    script: str
    count: int
    target_seconds: float
    # If there is one, `check` judges it in place of `explore`.
    observed: str | None = None

    @property
    def arguments(self) -> tuple[str, str]:
        return f"bench/searches/{self.script}", str(self.count)


SEARCHES = (
    Search("3 reads that each print", "reads.js", 3, 0.2),
    Search("5 reads that each print", "reads.js", 5, 10),
    Search("`Promise.all` of 6 reads", "all_reads.js", 6, 10),
    Search("6 timers with falling delays", "timers.js", 6, 1),
    Search(
        "`check` of an impossible output, 8 reads", "reads.js", 8, 1, "8\n7\n6\n5\n4\n3\n2\n2\n"
    ),
)


def ask(tickwise: str, search: Search) -> tuple[float, dict[str, Any]]:
    """The wall time of the whole process, and its answer."""
    command = ("check", "--observed", "-") if search.observed else ("explore",)
    began = time.monotonic()
    done = subprocess.run(
        (tickwise, *command, "--json", *search.arguments),
        input=search.observed or "",
        stdout=subprocess.PIPE,
        text=True,
        check=False,
    )
    return time.monotonic() - began, json.loads(done.stdout)


def rerun(node: str, search: Search, orders: list[dict[str, Any]]) -> str:
    listed = {tuple(order["lines"]) for order in orders}
    seen = set()
    for runs in range(1, MOST_NODE_RUNS + 1):
        output = subprocess.check_output(
            (node, *search.arguments), text=True, env=plain_environment()
        )
        seen.add(tuple(output.splitlines()))
        if not seen <= listed:
            return f"**printed an unlisted order** in run {runs}"
        if seen == listed:
            return f"all after {runs}"
    return f"{len(seen)} after {MOST_NODE_RUNS}"


def report_searches(tickwise: str, node: str) -> None:
    print("| Search | Answer | Paths | Time | Target | Met | Orders in runs of Node |")
    print("|---|---|---|---|---|---|---|")
    for search in SEARCHES:
        times, answers = zip(*(ask(tickwise, search) for _ in range(REPETITIONS)), strict=True)
        answer, seconds = answers[0], median(times)
        if search.observed:
            result, is_complete = answer["verdict"], answer["verdict"] == "impossible"
            on_node = "no number of runs can tell"
        else:
            result, is_complete = f"orders: {len(answer['orders'])}", answer["complete"]
            on_node = rerun(node, search, answer["orders"])
        met = "yes" if is_complete and seconds < search.target_seconds else "**no**"
        target = f"{search.target_seconds} s"
        cells = (search.work, result, answer["paths"], duration(seconds), target, met, on_node)
        print("|", " | ".join(map(str, cells)), "|", flush=True)
