import ast
import subprocess
import sys
import tomllib
from unittest.mock import MagicMock, patch

import streamlit as st
from streamlit.runtime.scriptrunner import ScriptRunner
from streamlit.testing.v1.util import patch_config_options

from sportsreg_ui import navigation
from tests.pages import PAGES, ROOT


def imports(folder):
    found = set()
    for file in (ROOT / folder).rglob("*.py"):
        for node in ast.walk(ast.parse(file.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import):
                found |= {alias.name.partition(".")[0] for alias in node.names}
            elif isinstance(node, ast.ImportFrom):
                found.add(node.module.partition(".")[0])
    return found


def test_pages_hold_no_arithmetic_and_no_charts():
    assert "sportsreg_ui" in imports("pages")
    assert not imports("pages") & {"numpy", "pandas", "scipy", "math", "plotly", "tests"}


def test_every_page_is_in_the_menu():
    assert set(PAGES) <= set(navigation.PAGES)


def test_streamlit_still_has_every_setting_and_skips_its_garbage_collection():
    """runner.postScriptGC is a hidden option, which Streamlit may drop without notice."""
    settings = tomllib.loads((ROOT / ".streamlit/config.toml").read_text(encoding="utf-8"))
    for section, options in settings.items():
        for name in (name for name, value in options.items() if not isinstance(value, dict)):
            st.get_option(f"{section}.{name}")
    for collects, setting in ((True, True), (False, settings["runner"]["postScriptGC"])):
        with patch_config_options({"runner.postScriptGC": setting}), patch("gc.collect") as collect:
            ScriptRunner._on_script_finished(MagicMock(), MagicMock(), MagicMock(), True, MagicMock())
        assert collect.called == collects


def test_every_public_name_loads_without_the_app():
    code = "import sys; from sportsreg_core import *; print({'streamlit', 'plotly'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, text=True).strip() == "set()"
