"""Runs a page without a browser, and reads what it shows."""

import json
import re
from pathlib import Path

from streamlit.testing.v1 import AppTest

from sportsreg_ui import sources

ROOT = Path(__file__).parents[1]
PAGES = sorted(path.stem for path in (ROOT / "pages").glob("*.py"))


def open_page(name, league=None, **url):
    """The page as a link with these settings opens it, on an uploaded `league` if one is given."""
    app = AppTest.from_file(str(ROOT / "app.py"), default_timeout=120)
    if league is not None:
        app.session_state["upload"] = league
        app.session_state["next_data"] = sources.UPLOAD
    app.query_params.update(url)
    app.switch_page(f"pages/{name}.py").run()
    assert_sound(app)
    return app


def words(app):
    """Everything that the page says, without Markdown's escapes."""
    kinds = ("markdown", "caption", "info", "warning", "error", "success", "text")
    said = [element.value for kind in kinds for element in getattr(app.main, kind)]
    said += [f"{stat.label} {stat.value} {stat.proto.delta_description}" for stat in app.metric]
    return re.sub(r"\\(.)|\u2060", r"\1", "\n".join(said))


def charts(app):
    return [json.loads(chart.proto.spec) for chart in app.get("plotly_chart")]


def assert_sound(app):
    """No traceback, no nan, and no empty chart."""
    assert not app.exception, "\n".join([app.exception[0].message, *app.exception[0].stack_trace])
    assert not re.search(r"\b(nan|inf|NaN|NaT)\b", words(app)), words(app)
    for chart in charts(app):
        assert any(_has_points(trace) for trace in chart["data"]), f"an empty chart under: {words(app)}"


def _has_points(trace):
    import base64

    import numpy as np

    values = trace.get("z", trace.get("y", trace.get("x", [])))
    if isinstance(values, dict):
        return np.isfinite(np.frombuffer(base64.b64decode(values["bdata"]), values["dtype"])).any()
    return any(value is not None for value in values)
