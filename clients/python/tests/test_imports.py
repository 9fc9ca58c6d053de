"""Neither client has modules that import each other, even for types alone."""

import graphlib
import re
from pathlib import Path

import pytest

CLIENTS = Path(__file__).parents[2]


@pytest.mark.parametrize(
    ("folder", "pattern", "statement"),
    [
        ("python/src/tickwise", "**/_[a-z]*.py", r"from tickwise(?:\.| import )([\w.]+)"),
        ("node/src", "*.ts", r"from '\./(\w+)\.js'"),
    ],
)
def test_imports_have_no_circle(folder, pattern, statement):
    root = CLIENTS / folder
    imports = {
        ".".join(path.relative_to(root).with_suffix("").parts): re.findall(
            statement, path.read_text()
        )
        for path in root.glob(pattern)
    }
    assert any(name in imports for names in imports.values() for name in names)
    graphlib.TopologicalSorter(imports).prepare()
