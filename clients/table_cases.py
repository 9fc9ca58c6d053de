"""Prints the program cases of the tables in a folder as JSON, for the clients' tests.

usage: table_cases.py FOLDER PROFILE...    (the Node profiles, oldest first)

Each case comes once for each end of each range of profiles that it lists.
"""

import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import yaml


def as_proto_json(node: Any, key: str = "") -> Any:
    """Scalars are read as text, which protobuf's JSON takes for numbers too."""
    if isinstance(node, dict):
        return {name: as_proto_json(value, name) for name, value in node.items()}
    if isinstance(node, list):
        return [as_proto_json(item) for item in node]
    if key == "kind":
        return "IO_KIND_" + node.upper().removeprefix("IO_KIND_")
    return node.replace(".inf", "Infinity").replace(".nan", "NaN") if key == "delay_ms" else node


def read_order(order: Any) -> dict[str, Any]:
    order = order if isinstance(order, dict) else {"lines": order}
    return {"lines": order["lines"], "exit_code": int(order.get("exit_code", 0))}


def ends_of(profiles: str, nodes: list[str]) -> set[str]:
    first, *rest = profiles.split("..")
    return {first or nodes[0], *(last or nodes[-1] for last in rest)}


def program_cases(path: Path, nodes: list[str]) -> Iterator[dict[str, Any]]:
    table = yaml.load(path.read_bytes(), yaml.BaseLoader)
    for case in (each for each in table["cases"] if "program" in each):
        for expectation in case["expect"]:
            listed = expectation["profiles"]
            ranges = listed if isinstance(listed, list) else [listed]
            for profile in {end for each in ranges for end in ends_of(each, nodes)} - {"browser"}:
                yield {
                    "name": f"{table['topic']}/{case['name']}@{profile}",
                    "profile": profile,
                    "program": as_proto_json(case["program"]),
                    "orders": [read_order(order) for order in expectation["orders"]],
                    "partial": expectation.get("partial") == "true",
                }


if __name__ == "__main__":
    tables = Path(sys.argv[1]).rglob("*.yaml")
    cases = [case for path in tables for case in program_cases(path, sys.argv[2:])]
    if not cases:
        sys.exit(f"no program cases in {sys.argv[1]}")
    json.dump(sorted(cases, key=lambda case: case["name"]), sys.stdout)
