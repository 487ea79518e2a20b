"""Metrics ranked by how much of them is real. Each takes the rows of `MetricRanking.table`, top row first."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from sportsreg_core.reversion import LEVEL
from sportsreg_core.stats import Floats
from sportsreg_core.words import shortened
from sportsreg_ui.charts import style
from sportsreg_ui.charts.dots import dots
from sportsreg_ui.charts.style import Chart, Trace

_MOST_GAMES = 1000  # where the axis ends at the latest, and an arrow takes over
_TEXTBOOK = "Textbook: regression on rolling means"


def real_shares(table: pd.DataFrame, window: int) -> Chart:
    """A bar for the share of each metric's streaks that is real."""
    share, low, high = table[["real_share", "real_share_low", "real_share_high"]].to_numpy().T
    pale = style.faded(style.OURS, 0.5)  # so that the interval shows through
    bars = style.bars(x=share, name="Real share", orientation="h", width=0.7, marker_color=pale)
    bars["hovertemplate"] = "%{x:.0%} of a streak is real<extra></extra>"
    textbook = _dots(table["textbook_share"], f"{_TEXTBOOK} (overstates)", style.TEXTBOOK, "diamond")
    # The figure goes in the row's label, because text in the plot is slow to draw.
    labels = [f"{shortened(label)}: {each:.0%}" for label, each in zip(table["label"], share, strict=True)]
    axis = {"tickformat": style.PERCENT, "range": [0, 1.02]}
    return _ranked([bars, _intervals(low, high), textbook], labels, f"Real share of {window} games", axis)


def stabilization(table: pd.DataFrame, season_games: int, by_attempts: bool) -> Chart:
    """The games in which each metric stabilises; `by_attempts` adds the attempts to its label."""
    known = by_attempts & np.isfinite(table["stabilization_attempts"] + table["stabilization_high"])
    attempts = (table["stabilization_attempts"].map(": {:,.0f} ".format) + table["attempts"]).where(known, "")
    season = style.rule(x=season_games, label=f" A season of {season_games}")
    return _in_games(table, "stabilization", attempts, "Games until half is talent", [], shapes=[season])


def half_lives(table: pd.DataFrame, window: int) -> Chart:
    """Each metric's half-life beside the textbook's. One that may hold no talent has none to draw."""
    textbook = [
        _dots(table["textbook_half_life"], f"{_TEXTBOOK} of {window}", style.TEXTBOOK, "diamond"),
        _dots(table["shuffled_half_life"], "The same on shuffled games", style.GREY, "line-ns-open"),
    ]
    unknown = np.where(table["half_life_low"] > 0, "", ": cannot tell")
    return _in_games(table, "half_life", unknown, "Half-life in games", textbook)


def _in_games(
    table: pd.DataFrame, column: str, notes: Any, title: str, more: list[Trace], **layout: Any
) -> Chart:
    """A number of games with its range, on a log scale."""
    figures = table[[column, f"{column}_low", f"{column}_high"]].where(table[f"{column}_low"] > 0)
    games, low, high = figures.clip(upper=_MOST_GAMES).to_numpy(float).T
    traces = [
        _intervals(low, high),
        _dots(np.where(high == _MOST_GAMES, high, np.nan), "No end in sight", style.INK, "triangle-right"),
        _dots(np.where(games < _MOST_GAMES, games, np.nan), "Our estimate", style.OURS, "circle"),
    ]
    axis = {"type": "log", "tickvals": [0.1, 1, 3, 10, 30, 100, 300], "tickangle": 0, "tickformat": ".3~r"}
    return _ranked(traces + more, list(table["label"].map(shortened) + notes), title, axis, **layout)


def _ranked(traces: list[Trace], labels: list[str], title: str, axis: Trace, **layout: Any) -> Chart:
    return style.by_row(
        traces, labels, title, 23, yaxis_range=[len(labels) - 0.4, -1.2],
        yaxis_showgrid=False,
        legend_xref="container", legend_yref="container", legend_y=1, legend_yanchor="top",
        **{f"xaxis_{name}": value for name, value in axis.items()}, **layout,
    )  # fmt: skip


def _dots(x: ArrayLike, name: str, colour: str, symbol: str) -> Trace:
    return dots(x, np.arange(np.size(x)), name, colour, symbol)


def _intervals(low: Floats, high: Floats) -> Trace:
    rows, name = np.arange(len(low)), f"{LEVEL:.0%} range"
    return style.ranges(rows, low, high, upright=False, name=name, legendrank=2000, line_color=style.INK)
