"""Charts for This week."""

import numpy as np
import pandas as pd

from sportsreg_ui.charts import style
from sportsreg_ui.charts.dots import both_ends, dots, team_inks
from sportsreg_ui.charts.style import Chart


def line_moves(history: pd.DataFrame, market: str, home: str) -> Chart:
    """Each book's fair line over time, and the middle book's. `history` is as `line_history` gives it."""
    times = pd.DatetimeIndex(history.index).tz_localize(None)
    lines = -history if market == "spread" else history
    hover = "%{y:.1%}" if market == "moneyline" else "%{y:.1f}"
    books = [
        style.line(times, lines[book], str(book), style.faded(style.GREY, 0.5), showlegend=False)
        for book in lines.columns
    ]
    middle = style.line(times, lines.median(axis=1), "The middle book", style.MARKET, mode="lines+markers")
    titles = {"spread": f"Fair line on {home}", "total": "Fair total", "moneyline": f"Chance that {home} win"}
    return style.figure(
        [trace | {"hovertemplate": hover, "connectgaps": True} for trace in (*books, middle)],
        "When the prices were seen",
        titles[market],
        height=380,
        yaxis_tickformat=style.PERCENT if market == "moneyline" else None,
    )


def ratings(table: pd.DataFrame, sport: str | None, unit: str) -> Chart:
    """Best first; in a very large league, only both ends."""
    teams = both_ends(table)
    rows, inks = np.arange(len(teams)), team_inks(sport, teams.index)
    interval = style.whiskers(teams["rating"], teams["low"], teams["high"])
    rated = dots(teams["rating"], rows, "Rating", inks, size=10, error_x=interval, hovertemplate="%{x:+.1f}")
    return style.by_row(
        [rated],
        teams.index.tolist(),
        f"{unit.capitalize()} better than an average team (80% interval)",
        23,
        margin_t=12,
        shapes=[style.rule(x=0)],
    )
