"""Runs the examples of the clients' docs where clients/test installed both packages."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import tickwise

ROOT = Path(__file__).parents[3]
EXAMPLES = sorted(ROOT.glob("clients/*/examples/*.*"))
PAGES = ["clients.md", "testing.md"]
FOLDER = Path(os.environ["TICKWISE_TEST_FOLDER"])


def test_the_wheel_is_installed_with_its_types():
    assert Path(tickwise.__file__).is_relative_to(FOLDER)
    assert Path(tickwise.__file__).with_name("py.typed").exists()


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda path: path.name)
def test_an_example_is_in_the_docs_and_works(example):
    source = example.read_text()
    assert any(source in (ROOT / "docs" / page).read_text() for page in PAGES)
    command = [sys.executable] if example.suffix == ".py" else ["node"]
    if example.name.startswith("test_"):
        command += ["-m", "pytest"]

    output = subprocess.check_output(
        [*command, shutil.copy(example, FOLDER)], cwd=FOLDER, text=True
    )

    if "test" not in example.name:
        assert output == re.sub(r"(?m)^(#|//) ", "", source.split(" Prints:\n")[1])
