"""The charts of a matchup: its grid of scorelines, or its chance of each margin."""

import numpy as np
import pandas as pd

from sportsreg_core.stats import Distribution
from sportsreg_ui.charts import style
from sportsreg_ui.charts.style import Chart
from sportsreg_ui.text import chart_text

# Results rarer than this share of the likeliest are left off the chart.
_RAREST = 0.03


def scorelines(grid: pd.DataFrame, home: str, away: str) -> Chart:
    """A heat map of `Matchup.grid`, with the home side's wins above the diagonal."""
    chances = grid.to_numpy()
    size = np.argwhere(chances > _RAREST * chances.max()).max() + 1
    goals, chances = np.arange(size), chances[:size, :size]
    cells = style.cells(
        x=goals,
        y=goals,
        z=chances,
        text=[[f"{chance:.1%}" if chance >= 0.0005 else "" for chance in row] for row in chances],
        texttemplate="%{text}",
        colorscale=[(0, "#f4f9fd"), (1, style.SKY)],  # pale throughout, so that dark figures read on any page
        zmin=0,
        showscale=False,
        xgap=2,
        ygap=2,
        hovertemplate="%{y}-%{x}: %{z:.2%}<extra></extra>",
    )
    axes = {"xaxis_dtick": 1, "yaxis_dtick": 1, "yaxis_showgrid": False, "yaxis_zeroline": False}
    return style.figure([cells], f"Goals for {away}", f"Goals for {home}", margin_t=12, height=400, **axes)


def margins(game: Distribution, home: str, away: str, unit: str) -> Chart:
    """A bar for each final margin, coloured by who wins."""
    common = game.outcomes[game.chances > _RAREST * game.chances.max()]
    chances = game.pmf.loc[common[0] : common[-1]]
    parts = [(f"{away} win", -1, style.ORANGE), ("Level", 0, style.GREY), (f"{home} win", 1, style.BLUE)]
    traces = [
        style.bars(x=own.index, y=own, name=chart_text(name), marker_color=colour, width=0.85)
        for name, sign, colour in parts
        if len(own := chances[(np.sign(chances.index) == sign) & (chances > 0)])
    ]
    axes = {"yaxis_tickformat": style.PERCENT, "yaxis_hoverformat": ".1%", "barmode": "overlay"}
    return style.figure(traces, f"Final margin for {home} ({unit})", "Chance", height=400, **axes)
