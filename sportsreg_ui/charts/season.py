"""The charts of the Season page."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from sportsreg_core.games import League
from sportsreg_ui.charts import style
from sportsreg_ui.charts.dots import team_line
from sportsreg_ui.charts.style import Chart
from sportsreg_ui.text import chart_text

_ROW_HEIGHT = 22


class Column(NamedTuple):
    """A column of the table: its `text` by team, under a `band` that says if it is fact or forecast."""

    band: str
    heading: str
    about: str
    text: Sequence[str]
    room: str = ""
    """How wide the page's table must be to show it."""
    chances: Sequence[float] = ()
    colour: str = style.BLUE

    @property
    def shades(self) -> list[str]:
        """Each cell's background, which deepens with its chance."""
        chances = self.chances or [0] * len(self.text)
        return [style.faded(self.colour, round(0.55 * chance, 2) if chance > 0 else 0) for chance in chances]


def table_picture(columns: Sequence[Column]) -> Chart:
    """The table as a chart, so that it can be saved. Its headings are two more rows above the first."""
    edges = np.cumsum([0, *(3 + max(map(len, [*column.text, column.heading])) for column in columns)])
    bands = pd.Series((edges[1:] + edges[:-1]) / 2).groupby([column.band for column in columns]).mean()
    traces, rows, bold = [], len(columns[0].text), "<b>{}</b>".format
    for column, left, right in zip(columns, edges, edges[1:], strict=False):
        text, widths = [bold(column.heading), *map(chart_text, column.text)], [right - left] * rows
        traces.append(style.bars(x=widths, base=left, orientation="h", marker_color=column.shades))
        traces.append(style.points(x=[(left + right) / 2] * len(text), y0=-1, text=text, mode="text"))
    traces.append(style.points(x=bands, y=[-2] * len(bands), text=list(map(bold, bands.index)), mode="text"))
    forecast_starts = style.rule(x=edges[[column.band for column in columns].index(columns[-1].band)])
    return style.figure(
        traces, "", "", height=_ROW_HEIGHT * (rows + 5), showlegend=False, hovermode=False,
        xaxis_visible=False, xaxis_range=[0, edges[-1]], yaxis_visible=False, yaxis_range=[rows, -3],
        bargap=0.08, margin_l=0, margin_t=0, margin_b=0, shapes=[forecast_starts],
    )  # fmt: skip


def chances_by_week(chances: pd.DataFrame, label: str, league: League) -> Chart:
    """A line for each team's column of chances, going into each week."""
    traces = [
        style.line(chances.index, chances[team], team, *team_line(league.sport, team, place), "lines+markers")
        for place, team in enumerate(chances.columns)
    ]
    titles = f"Going into {league.rules.week_name}", f"Chance: {label.lower()}"
    return style.of_shares(traces, *titles, showlegend=True, yaxis_rangemode="tozero")
