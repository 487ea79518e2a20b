"""The look of every chart. Colours are Okabe and Ito's, which the colour-blind can tell apart, and are
mid-toned so that they read on light and dark pages. Pass any text from a file through `chart_text`."""

from collections.abc import Sequence
from functools import reduce
from typing import Any, TypeAlias

import numpy as np
import plotly.graph_objects as go
from numpy.typing import ArrayLike

from sportsreg_ui.text import chart_text

Chart: TypeAlias = go.Figure
Trace = dict[str, Any]

BLUE, ORANGE, GREEN, RED, PURPLE, SKY, GREY = (
    "#2a85c8", "#e69f00", "#009e73", "#d55e00", "#cc79a7", "#56b4e9", "#8a8f98",
)  # fmt: skip
# The same meaning on every page.
OURS, TEXTBOOK, OBSERVED, MARKET = BLUE, ORANGE, GREY, PURPLE
WIN, PUSH, LOSS = BLUE, GREY, RED
SERIES = (BLUE, ORANGE, GREEN, PURPLE, RED, SKY, GREY)
# For ticks, which may fall on half a percent.
PERCENT = ".1~%"
INK, _TEXT, _CLEAR, _GRID = "#6f747e", "#31333f", "rgba(0,0,0,0)", "rgba(138,143,152,0.18)"
_AXIS = {"ticklabeloverflow": "allow", "gridcolor": _GRID, "zerolinecolor": _GRID}
# On the page, pages.css gives text the colour of the theme.
_LOOK = {
    "template": {},  # or Plotly would fill in its default, which is slow
    "font": {"family": "Arial, sans-serif", "size": 12, "color": _TEXT},
    "colorway": SERIES,
    "paper_bgcolor": _CLEAR,
    "plot_bgcolor": _CLEAR,
    "modebar": {"bgcolor": _CLEAR, "color": GREY, "activecolor": BLUE},
    "hoverlabel": {"bgcolor": "white", "bordercolor": GREY, "font": {"color": _TEXT}, "namelength": -1},
    "legend": {"orientation": "h", "x": 0, "y": 1.01, "yanchor": "bottom", "bgcolor": _CLEAR},
    "xaxis": _AXIS | {"showgrid": False, "zeroline": False, "showspikes": False},
    "yaxis": _AXIS | {"showspikes": False, "title": {"standoff": 12}},
    # Fixed, since Plotly's automargin measures every label at each move, and may then draw it all again.
    "margin": {"l": 84, "r": 28, "t": 48, "b": 70, "pad": 6},
    "barmode": "overlay",
    "dragmode": False,  # so that a finger on the chart scrolls the page
    # Streamlit hands Plotly each chart twice, the second time as a copy with its width filled in.
    # With these two settings Plotly sees that nothing has changed.
    "autosize": True,
    "datarevision": 0,
}
# In pixels: the room for rows on a laptop, and the least for one row.
_ROWS_IN_SIGHT, _THINNEST_ROW = 384, 12


def figure(traces: list[Trace], x_title: str, y_title: str, *, height: int = 420, **layout: Any) -> Chart:
    """A figure in the app's look; `layout` takes Plotly's underscore names, such as yaxis_tickformat."""
    titles = {"xaxis_title_text": chart_text(x_title), "yaxis_title_text": chart_text(y_title)}
    settings = _listed(_LOOK)
    # Plotly takes twice as long to unfold the names itself.
    for name, value in _listed({"height": height} | titles | layout).items():
        *parts, last = name.split("_")
        reduce(lambda within, part: within.setdefault(part, {}), parts, settings)[last] = value
    return go.Figure(list(map(_listed, traces)), settings)


def of_shares(traces: list[Trace], x_title: str, y_title: str, sign: str = "", **layout: Any) -> Chart:
    """A figure in percent, which gives every trace on pointing at one x. Gains take the `sign` "+"."""
    shares: dict[str, Any] = {"yaxis_tickformat": sign + PERCENT, "yaxis_hoverformat": f"{sign}.1%"}
    return figure(traces, x_title, y_title, hovermode="x unified", **shares, **layout)


def _listed(value: Any) -> Any:
    """Arrays of numbers as lists: Plotly would send them packed, and could not tell a copy from a change."""
    if isinstance(value, dict):
        return {name: _listed(each) for name, each in value.items()}
    numbers = hasattr(value, "__array__") and np.asarray(value).dtype.kind in "iuf"
    return np.asarray(value).tolist() if numbers else value


def points(**trace: Any) -> Trace:
    return {"type": "scatter", **trace}


def bars(**trace: Any) -> Trace:
    return {"type": "bar", **trace}


def by_row(traces: list[Trace], labels: Sequence[str], x_title: str, row_height: int, **layout: Any) -> Chart:
    """A row for each label, from the top down; a trace's y is its row's number. Many rows are thinner."""
    row_height = min(row_height, max(_ROWS_IN_SIGHT // max(len(labels), 1), _THINNEST_ROW))
    rows = {
        "yaxis_tickvals": np.arange(len(labels)),
        "yaxis_ticktext": [chart_text(label) for label in labels],
        "yaxis_range": [len(labels) - 0.4, -0.8],
        "yaxis_tickfont_size": min(row_height - 1, 12),
        "yaxis_zeroline": False,
        "yaxis_title": None,  # or Plotly would measure every label to place it
        "margin_l": 24 + min(max(map(_width, labels), default=0), 400),
        "xaxis_showgrid": True,
        "hovermode": "y unified",
    }
    return figure(traces, x_title, "", height=max(260, 140 + row_height * len(labels)), **(rows | layout))


def _width(label: str) -> int:
    """A label's pixels, erring high: capitals and other scripts are wider than small letters."""
    return sum(11 if letter.isupper() or not letter.isascii() else 7 for letter in label)


def line(
    x: ArrayLike, y: ArrayLike, name: str, colour: str, dash: str = "solid", mode: str = "lines", **trace: Any
) -> Trace:
    return points(x=x, y=y, name=chart_text(name), mode=mode, line={"color": colour, "dash": dash}, **trace)


def band(x: ArrayLike, low: ArrayLike, high: ArrayLike, name: str, colour: str, **trace: Any) -> Trace:
    along = np.asarray(x)
    return points(
        x=np.concatenate([along, along[::-1]]), y=np.concatenate([np.asarray(high), np.asarray(low)[::-1]]),
        name=chart_text(name), mode="none", fill="toself", fillcolor=faded(colour), hoverinfo="skip", **trace,
    )  # fmt: skip


def in_band(line: Trace, low: ArrayLike, high: ArrayLike) -> list[Trace]:
    """A line over its band, which has its colour and no place in the legend."""
    return [band(line["x"], low, high, line["name"], line["line"]["color"], showlegend=False), line]


def ranges(places: ArrayLike, low: ArrayLike, high: ArrayLike, *, upright: bool, **trace: Any) -> Trace:
    """Many intervals as one broken line, which draws far quicker than as many whiskers."""
    ends = np.column_stack([low, high, np.full(np.size(places), np.nan)]).ravel()
    path = dict(zip("xy" if upright else "yx", (np.repeat(places, 3), ends), strict=True))
    return points(mode="lines", line={"color": GREY, "width": 1.3}, hoverinfo="skip", **path, **trace)


def whiskers(value: ArrayLike, low: ArrayLike, high: ArrayLike, colour: str = GREY) -> dict[str, Any]:
    """An interval on each point, for a trace's `error_x` or `error_y`."""
    centre = np.asarray(value)
    above, below = np.asarray(high) - centre, centre - np.asarray(low)
    return {"array": above, "arrayminus": below, "color": colour, "thickness": 1.2, "width": 0}


def rule(
    *, x: float | None = None, y: float | None = None, label: str = "", colour: str = GREY
) -> dict[str, Any]:
    """A dotted line right across the chart, for `shapes`; far quicker than `add_hline`."""
    across = {"xref": "paper", "x0": 0, "x1": 1, "y0": y, "y1": y}
    upright = {"yref": "paper", "y0": 0, "y1": 1, "x0": x, "x1": x}
    anchor = {"xanchor": "right", "yanchor": "bottom"} if x is None else {"xanchor": "left", "yanchor": "top"}
    text = {"text": chart_text(label), "textposition": "end", "textangle": 0, "font": {"size": 12}, **anchor}
    style = {"color": colour, "dash": "dot", "width": 1.2}
    return {"type": "line", "line": style, "label": text, **(across if x is None else upright)}


def faded(colour: str, opacity: float = 0.2) -> str:
    red, green, blue = bytes.fromhex(colour[1:])
    return f"rgba({red},{green},{blue},{opacity})"
