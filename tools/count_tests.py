"""Prints "N passed, N failed, N skipped" for JUnit XML files. Started by the test scripts.

Bazel's own summary counts a skipped case as passed. A file that ends in .json is Bazel's build
event log, and stands for the XML files of the tests that it ran.
"""

import json
import re
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import unquote, urlparse
from xml.etree import ElementTree


def reports_in(event_log: Path) -> Iterator[Path]:
    for line in event_log.read_text().splitlines():
        for output in json.loads(line).get("testResult", {}).get("testActionOutput", []):
            if output["name"] == "test.xml":
                yield Path(unquote(urlparse(output["uri"]).path))


def outcome(case: ElementTree.Element) -> str:
    if case.find("failure") is not None or case.find("error") is not None:
        return "failed"
    return "passed" if case.find("skipped") is None else "skipped"


def count(report: Path) -> Counter[str]:
    root = ElementTree.parse(report).getroot()
    counts = Counter(outcome(case) for case in root.iter("testcase"))
    # Python's unittest writes no XML, so Bazel wraps its whole log as one case.
    log = root.findtext(".//system-out", "")
    if ran := re.search(r"^Ran (\d+) tests? in .*\n\nOK(?: \(skipped=(\d+)\))?$", log, re.M):
        skipped = int(ran[2] or 0)
        return Counter(passed=int(ran[1]) - skipped, skipped=skipped)
    return counts


def main(paths: list[Path]) -> None:
    total: Counter[str] = Counter()
    for path in paths:
        for report in reports_in(path) if path.suffix == ".json" else [path]:
            total += count(report)
    print(", ".join(f"{total[word]} {word}" for word in ["passed", "failed", "skipped"]))


if __name__ == "__main__":
    main([Path(argument) for argument in sys.argv[1:]])
