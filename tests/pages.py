"""Runs a page without a browser, and reads what it shows."""

import json
import re
from pathlib import Path

import numpy as np
import streamlit as st
from lxml import html
from streamlit.testing.v1 import AppTest

from sportsreg_ui import sources
from sportsreg_ui.frame import Stat

ROOT = Path(__file__).parents[1]
PAGES = sorted(path.stem for path in (ROOT / "pages").glob("*.py"))
GIVEN = sources.saved_source("Given")
_load = sources.load


def _load_given(source):
    """Hand the app any League as a saved one, with no files to write and read back."""
    return st.session_state["given_league"] if source == GIVEN else _load(source)


def open_page(name, league=None, **url):
    """The page as a link with these settings opens it, on an uploaded `league` if one is given."""
    st.set_option("client.showErrorDetails", "full")
    app = AppTest.from_file(str(ROOT / "app.py"), default_timeout=120)
    if league is not None:
        sources.load = _load_given
        app.session_state["given_league"] = league
        app.session_state["next_data"] = GIVEN
    app.query_params.update(url)
    app.switch_page(f"pages/{name}.py").run()
    assert_sound(app)
    return app


def run_with_sidebar(app):
    """Run again through app.py, which AppTest skips after its first run as a cold server would."""
    del app.session_state["page"]
    return app.run()


def words(app):
    """Everything that the page says, without Markdown's escapes."""
    kinds = ("markdown", "caption", "info", "warning", "error", "success", "text")
    said = [element.value for kind in kinds for element in getattr(app.main, kind)]
    said = [re.sub(r"\\(.)|\u2060", r"\1", each) for each in said]
    return "\n".join(said + [f"{stat.label} {stat.value} {stat.detail}" for stat in figures(app)])


def figures(app):
    """The figures under the page's answers."""
    rows = (html.fromstring(each.proto.body) for each in app.get("html") if '"figures"' in each.proto.body)
    return [
        Stat(label.text, value.text or "", detail.text or "", "".join(label.xpath("span/@aria-label")))
        for row in rows
        for label, value, detail in row
    ]


def controls_of(app):
    """The page's controls that a link can set, by their name in the URL."""
    keys = app.session_state["controls"] if "controls" in app.session_state else {}  # noqa: SIM401
    found = (each for each in app.main if getattr(each, "key", None) in keys)
    return {each.key.replace("chosen_team", "team"): each for each in found}


def views_of(app):
    """A link to each of the page's views."""
    selectors = {key: each for key, each in controls_of(app).items() if key.endswith("_view")}
    return [{key: name} for key, selector in selectors.items() for name in selector.options]


def charts(app):
    """Each chart as plain dictionaries and lists, with None for a gap."""
    return [json.loads(chart.proto.spec) for chart in app.get("plotly_chart")]


def assert_sound(app):
    """No traceback, no nan, and no empty or malformed chart."""
    assert not app.exception, _traceback(app.exception[0])
    assert any(app.main.get(kind) for kind in ("markdown", "info", "error", "warning")), "the page is blank"
    cells = [table.value.select_dtypes(["str", "object"]).to_csv() for table in app.dataframe]
    for text in (words(app), *cells, *(chart.proto.spec for chart in app.get("plotly_chart"))):
        found = re.search(r".{0,80}(?<![\w/“])(nan|inf|NaN|NaT)(?![\w/”]).{0,80}", text)
        assert not found, found[0]
    for chart in charts(app):
        assert any(_has_points(trace) for trace in chart["data"]), f"an empty chart under: {words(app)}"


def _traceback(error):
    ours = [line.strip() for line in error.stack_trace if "File" in line and "sportsreg_" in line]
    return "\n".join([f"{error.proto.type}: {error.message}", *ours[-3:]])


def _has_points(trace):
    if trace["type"] == "table":
        return any(trace["cells"]["values"])
    values = trace.get("z", trace.get("y", trace.get("x", [])))
    return any(value is not None for value in np.ravel(values))
