"""The chart of a bet log: profit against luck."""

import numpy as np
import pandas as pd

from sportsreg_core.stats import evenly_spaced
from sportsreg_ui.charts import style
from sportsreg_ui.charts.style import Chart

_MOST_POINTS = 250


def profit_over_time(curve: pd.DataFrame) -> Chart:
    """The rows of `TrackRecord.over_time`, from a start at zero."""
    drawn = evenly_spaced(len(curve), _MOST_POINTS)
    bets, rows = np.r_[0, drawn + 1], curve.iloc[drawn]
    profit, expected, low, high = (np.r_[0, rows[name]] for name in ("profit", "expected", "low", "high"))
    days = ["", *rows["placed"].dt.strftime("%d %b %Y").fillna("")]
    traces = [
        style.band(bets, low, high, "What luck allows (95%)", style.GREY),
        style.line(bets, expected, "Expected by closing value", style.MARKET, "dash"),
        style.line(bets, profit, "Profit", style.OURS, text=days, hovertemplate="%{y:+,.2f} by %{text}"),
    ]
    return style.figure(
        traces, "Settled bets, in the order placed", "Profit so far", height=380, hovermode="x unified",
        yaxis_hoverformat="+,.2f", xaxis_tickformat=",d", xaxis_dtick=1 if len(curve) < 10 else None,
    )  # fmt: skip
