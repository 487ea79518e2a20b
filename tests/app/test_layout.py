import ast
import subprocess
import sys

import pytest

import sportsreg_core as sr
from tests.pages import ROOT


def imports(folder):
    found = set()
    for file in (ROOT / folder).rglob("*.py"):
        for node in ast.walk(ast.parse(file.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import):
                found |= {alias.name.partition(".")[0] for alias in node.names}
            elif isinstance(node, ast.ImportFrom):
                found.add(node.module.partition(".")[0])
    return found


@pytest.mark.parametrize(
    ("folder", "barred"),
    [
        ("sportsreg_core", {"streamlit", "plotly", "sportsreg_ui", "pages", "tests"}),
        ("sportsreg_ui", {"pages", "app", "tests"}),
        ("pages", {"numpy", "pandas", "scipy", "math", "plotly", "tests"}),
    ],
)
def test_imports_point_one_way(folder, barred):
    assert imports(folder) and not imports(folder) & barred


def test_every_public_name_loads_without_the_app():
    code = "import sys; from sportsreg_core import *; print({'streamlit', 'plotly'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, text=True).strip() == "set()"
    assert all(callable(getattr(sr, name)) for name in sr.__all__)
