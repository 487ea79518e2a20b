"""Fits a chart to a laptop or a phone, and lays out the picture that it is saved as."""

import json
from textwrap import wrap

from sportsreg_ui.charts.style import Chart
from sportsreg_ui.text import chart_text

_PHONE_CHARACTERS = 32  # in a line of an axis title, beside a column of labels
_PICTURE_CHARACTERS = 140
_LEGEND_LINE = 21  # pixels


def fit_phone(chart: Chart) -> None:
    """Wrap the title of the x axis, and give the plot all the width that its labels leave."""
    axis = chart.layout.xaxis
    lines = wrap(axis.title.text or "", _PHONE_CHARACTERS, break_long_words=False)
    axis.title = {"text": "<br>".join(lines), "font": {"size": 12}}
    axis.tickfont.size = 10
    chart.layout.margin.update(l=4, r=8)
    axis.automargin = chart.layout.yaxis.automargin = True
    # A legend stacks there, and beyond two lines it would take its height from the plot.
    entries = sum(bool(trace.name) and trace.showlegend is not False for trace in chart.data)
    chart.layout.height += _LEGEND_LINE * max(entries - 2, 0)


def picture(name: str, title: str, *captions: str) -> str:
    """What pages.js needs to save a chart: a file name, any title of its own, and the lines under that.

    It is one string because Plotly draws a chart again when handed a copy of anything else in `meta`.
    """
    lines = [line for caption in captions for line in wrap(caption, _PICTURE_CHARACTERS)]
    return json.dumps({"filename": name, "title": title, "captions": [chart_text(line) for line in lines]})
