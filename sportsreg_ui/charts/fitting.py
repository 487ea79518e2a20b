"""Fits a chart to a laptop or a phone: its margins, and the line at its foot that names the data."""

from math import ceil
from textwrap import wrap

from sportsreg_ui.charts.spec import Chart
from sportsreg_ui.charts.style import GREY
from sportsreg_ui.text import chart_text

_LEGEND_CHARACTERS = 95  # in one row, on a laptop
_LABEL_CHARACTERS = 46  # the most that a margin is guessed for
_PHONE_PIXELS, _PHONE_CHARACTERS = 350, 62
_FOOT, _LINE = 76, 15  # pixels


def finish(chart: Chart, source: str, on_phone: bool) -> None:
    lines = wrap(source, _PHONE_CHARACTERS) if on_phone else [source]
    # Plotly anchors a title by its first line.
    pad = {"b": 4 + _LINE * (len(lines) - 1), "l": 4}
    chart.layout["title"] = {
        "text": "<br>".join(map(chart_text, lines)), "font": {"size": 11, "color": GREY},
        "x": 0, "xanchor": "left", "y": 0, "yanchor": "bottom", "yref": "container", "pad": pad,
    }  # fmt: skip
    chart.layout["margin"] = {"b": _FOOT + _LINE * (len(lines) - 1), "pad": 6}
    (_fit_phone if on_phone else _fit_laptop)(chart)


def _fit_phone(chart: Chart) -> None:
    axis = chart.layout["xaxis"]
    room = max(_PHONE_PIXELS - _labels_width(_labels(chart)), 130)
    lines = wrap(axis["title"]["text"], int(room / 5.6), break_long_words=False)
    axis["title"] |= {"text": "<br>".join(lines), "font": {"size": 12}}
    axis["tickfont"] = {"size": 10}
    margin = chart.layout["margin"]
    margin |= {"l": 4, "r": 8, "t": 8, "b": margin["b"] + _LINE * (len(lines) - 1)}


def _fit_laptop(chart: Chart) -> None:
    """With room to spare, guess generously: to widen a margin, Plotly draws the whole chart a second time."""
    labels = _labels(chart)
    legend = [trace["name"] for trace in chart.data if trace.get("name") and trace.get("showlegend", True)]
    legend_rows = ceil(sum(len(name) + 8 for name in legend) / _LEGEND_CHARACTERS) if len(legend) > 1 else 0
    legend_rows += "title" in chart.layout["legend"]
    top = 30 + 20 * legend_rows if legend_rows else 12
    chart.layout["margin"] |= {"l": _labels_width(labels), "r": 28, "t": top}
    # Plotly is slow to measure labels, so it is left only those that the guess may not fit.
    if labels and all(label.isascii() and len(label) <= _LABEL_CHARACTERS for label in labels):
        chart.layout["yaxis"]["automargin"] = False


def _labels(chart: Chart) -> list[str]:
    """The words down the side; none for an axis of numbers."""
    on_axis = [y for trace in chart.data for y in trace.get("y", [])[:40]]
    return [label for label in chart.layout["yaxis"].get("ticktext", on_axis) if isinstance(label, str)]


def _labels_width(labels: list[str]) -> float:
    return max((20 + sum(map(_letter_width, label[:_LABEL_CHARACTERS])) for label in labels), default=84)


def _letter_width(letter: str) -> float:
    """No less than its width in pixels."""
    return 11.4 if letter in "mwMW%@" else 9 if letter.isupper() else 3.4 if letter in " ,.:;'fijlt" else 6.7
