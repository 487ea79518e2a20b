"""The look of every chart. Colours are Okabe and Ito's, which the colour-blind can tell apart, and are
mid-toned so that they read on light and dark pages. Pass any text from a file through `chart_text`."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from sportsreg_ui.charts.spec import Chart, Trace, nested
from sportsreg_ui.text import chart_text

BLUE, ORANGE, GREEN, RED, PURPLE, SKY, GREY = (
    "#2a85c8", "#e69f00", "#009e73", "#d55e00", "#cc79a7", "#56b4e9", "#8a8f98",
)  # fmt: skip
# The same meaning on every page.
OURS, TEXTBOOK, OBSERVED, MARKET = BLUE, ORANGE, GREY, PURPLE
WIN, PUSH, LOSS = BLUE, GREY, RED
SERIES = (BLUE, ORANGE, GREEN, PURPLE, RED, SKY, GREY)
# It jumps at the middle, so that a small gain and a small loss are told apart.
DIVERGING = ((0.0, RED), (0.5, "rgba(213,94,0,0.2)"), (0.5, "rgba(42,133,200,0.2)"), (1.0, BLUE))
SEQUENTIAL = ((0.0, "rgba(42,133,200,0.04)"), (0.5, BLUE), (1.0, ORANGE))
INK, _PAPER, _CLEAR, _GRID = "rgb(49, 51, 63)", "white", "rgba(0,0,0,0)", "rgba(138,143,152,0.18)"
_AXIS = {
    "automargin": True,
    "ticklabeloverflow": "allow",
    "gridcolor": _GRID,
    "zerolinecolor": _GRID,
    "showspikes": False,
    "title_font_size": 14,
}
# A saved picture has this font, ink and paper; on the page, pages.css swaps them for the page's own.
_LOOK = {
    "font": {"family": "Arial, sans-serif", "size": 12, "color": INK},
    "paper_bgcolor": _PAPER,
    "plot_bgcolor": _CLEAR,
    "hoverlabel": {"bgcolor": _PAPER, "bordercolor": GREY, "font_color": INK, "namelength": -1},
    "modebar": {"bgcolor": _CLEAR, "color": GREY, "activecolor": BLUE},
    "legend": {"orientation": "h", "x": 0, "y": 1.01, "yanchor": "bottom", "bgcolor": _CLEAR},
    "xaxis": _AXIS | {"showgrid": False, "zeroline": False, "title_standoff": 16},
    "yaxis": _AXIS | {"title_standoff": 20},
    "dragmode": False,  # so that a finger on the chart scrolls the page
}


def figure(traces: list[Trace], x_title: str, y_title: str, *, height: int = 420, **layout: Any) -> Chart:
    """`layout` takes Plotly's underscore names, such as yaxis_tickformat=".0%" or shapes=[rule(y=0)]."""
    titles = {"xaxis_title_text": chart_text(x_title), "yaxis_title_text": chart_text(y_title)}
    return Chart([nested(trace) for trace in traces], nested({**_LOOK, "height": height, **titles, **layout}))


def points(**trace: Any) -> Trace:
    return {"type": "scatter", **trace}


def bars(**trace: Any) -> Trace:
    return {"type": "bar", **trace}


def cells(**trace: Any) -> Trace:
    return {"type": "heatmap", **trace}


def by_row(traces: list[Trace], labels: Sequence[str], x_title: str, row_height: int, **layout: Any) -> Chart:
    """A row for each label, from the top down; a trace's y is its row's number."""
    rows = {
        "yaxis_tickvals": np.arange(len(labels)),
        "yaxis_ticktext": [chart_text(label) for label in labels],
        "yaxis_range": [len(labels) - 0.4, -0.8],
        "yaxis_zeroline": False,
        "xaxis_showgrid": True,
        "hovermode": "y unified",
    }
    return figure(traces, x_title, "", height=max(260, 140 + row_height * len(labels)), **(rows | layout))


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
