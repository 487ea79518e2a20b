"""Charts for the weekly board."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from sportsreg_core.prices.odds import format_favourite
from sportsreg_ui.charts import style
from sportsreg_ui.charts.dots import team_marker
from sportsreg_ui.text import chart_text

MOST_GAMES, MOST_TEAMS = 20, 40
_MARKS = {
    "Market": ("market_line", {"color": style.MARKET, "symbol": "diamond", "size": 12}),
    "Model": ("model_line", {"color": style.GREEN, "symbol": "circle", "size": 10}),
    "Blend": (
        "blend_line",
        {"color": style.OURS, "symbol": "line-ns-open", "size": 16, "line": {"width": 3}},
    ),
}


def week_lines(board: pd.DataFrame) -> go.Figure:
    """Each game's three lines; in a long week, the games where model and market differ most."""
    gap = (board["model_line"] - board["market_line"]).abs().fillna(0)
    games = board[gap.rank(ascending=False, method="first") <= MOST_GAMES]
    places = np.arange(len(games))
    traces = [
        go.Scatter(
            x=games[column], y=places, name=name, mode="markers", marker=marker, hovertemplate="%{text}",
            text=[
                chart_text(format_favourite(round(line, 1), home, away))
                for line, home, away in zip(games[column], games["home"], games["away"], strict=True)
            ],
        )
        for name, (column, marker) in _MARKS.items()
        if games[column].notna().any()
    ]  # fmt: skip
    return _by_row(traces, games["label"], "Points by which the home team is favoured", 21)


def ratings(table: pd.DataFrame, sport: str | None) -> go.Figure:
    """Best first; in a very large league, only both ends."""
    half = MOST_TEAMS // 2
    teams = pd.concat([table.head(half), table.tail(half)]) if len(table) > MOST_TEAMS else table
    dots = go.Scatter(
        x=teams["rating"], y=np.arange(len(teams)), name="Rating", mode="markers",
        marker=team_marker(sport, teams.index, 10), hovertemplate="%{x:+.1f}",
        error_x=style.whiskers(teams["rating"], teams["low"], teams["high"]),
    )  # fmt: skip
    return _by_row([dots], teams.index.to_series(), "Points better than an average team (80% interval)", 15)


def _by_row(traces: list[go.Scatter], labels: "pd.Series[str]", axis: str, row_height: int) -> go.Figure:
    return style.figure(
        traces, axis, "", height=max(260, 120 + row_height * len(labels)), hovermode="y unified",
        yaxis_tickvals=np.arange(len(labels)), yaxis_ticktext=[chart_text(label) for label in labels],
        yaxis_range=[len(labels) - 0.4, -0.6], yaxis_zeroline=False, shapes=[style.rule(x=0)],
    )  # fmt: skip
