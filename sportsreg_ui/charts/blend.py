"""Charts of a model and its blend against the market."""

from typing import Any

import pandas as pd

from sportsreg_core.betting.backtests import Bankroll
from sportsreg_core.stats import Estimate
from sportsreg_ui.charts import style
from sportsreg_ui.charts.dots import dots, dots_with_ranges
from sportsreg_ui.charts.style import Chart

_MARKS = {
    "Blend": (style.OURS, "circle"),
    "Market": (style.MARKET, "diamond"),
    "Model": (style.GREEN, "square"),
}


def error_by_weight(curve: pd.DataFrame, best: Estimate, weight: float, score: float, axis: str) -> Chart:
    """The blend's score at each market weight, with the user's weight marked."""
    weights = curve["weight"]
    traces = [
        style.band(weights, curve["low"], curve["high"], "95% band of the gap to the market", style.OURS),
        style.line(weights, curve["score"], "One weight for all games", style.OURS),
        dots([weight], [score], "Your blend", style.ORANGE, "diamond", 13),
    ]
    best_range = {
        "type": "rect", "yref": "paper", "y0": 0, "y1": 1, "x0": best.low, "x1": best.high, "layer": "below",
        "fillcolor": style.faded(style.GREY, 0.15), "line": {"width": 0},
        "name": "Best weight, 95%", "showlegend": True,
    }  # fmt: skip
    return style.figure(
        traces, "Market weight (0% is the model alone)", axis,
        xaxis_tickformat=style.PERCENT, xaxis_range=[-0.02, 1.02], yaxis_hoverformat=".4~r",
        shapes=[best_range, style.rule(y=curve["score"].iloc[-1], label="Market", colour=style.MARKET)],
    )  # fmt: skip


def error_saved(weighted: pd.DataFrame, fixed: pd.DataFrame, unit: str) -> Chart:
    """The error saved over the market, added up game by game."""
    games, hover = weighted["game"], _by_season(weighted, ",.1f")
    traces = [
        style.band(games, -weighted["chance"], weighted["chance"], "Within chance (95%)", style.GREY),
        style.line(games, fixed["saved"], "One weight for all games", style.OURS, "dash"),
        style.line(games, weighted["saved"], "Error-weighted, your settings", style.TEXTBOOK, **hover),
    ]
    return style.figure(traces, "Games so far", f"Gain over the market so far, in {unit}")


def calibration(table: pd.DataFrame, event: str) -> Chart:
    """Forecast win chances against how often the side won."""
    traces = [style.line([0, 1], [0, 1], "Perfect", style.GREY, "dot", hoverinfo="skip")]
    for source, mark in reversed(_MARKS.items()):
        rows = table[table["source"] == source]
        hover = {"text": rows["games"], "hovertemplate": "Said %{x:.1%}, won %{y:.1%} of %{text}"}
        traces.append(dots_with_ranges(rows["forecast"], rows, "won", source, *mark) | hover)
    axes = f"Forecast chance of {event}", "How often it came (95% range)"
    return style.figure(traces, *axes, xaxis_tickformat=style.PERCENT, yaxis_tickformat=style.PERCENT)


def against_zero(
    series: dict[str, pd.DataFrame], column: str, axes: tuple[str, str], spec: str, zero: str
) -> Chart:
    """For each season or size of edge, each table's figure with its interval from `low` to `high`."""
    traces = [
        dots_with_ranges(list(rows.index), rows, column, name, *mark)
        for (name, rows), mark in zip(series.items(), _MARKS.values(), strict=False)
    ]
    return style.figure(
        traces, *axes, xaxis_type="category", yaxis_tickformat=spec, shapes=[style.rule(y=0, label=zero)],
        scattermode="group", scattergap=0.7,
    )  # fmt: skip


def bankrolls(model: Bankroll, blend: Bankroll) -> Chart:
    """The bankroll of the model alone and of the blend, on a log scale."""
    ends = pd.concat([model.curve["bankroll"], blend.curve["bankroll"]])
    # Ticks at 1, 2 and 5 leave a narrow range with a single one, and crowd a vast one.
    middling = 10 * ends.min() < ends.max() < 1e4 * ends.min()
    runs = (("Model alone", model.curve, style.GREEN, "dash"), ("Blend", blend.curve, style.OURS, "solid"))
    traces = [
        style.line(curve["game"], curve["bankroll"], name, colour, dash, **_by_season(curve, ".3r"))
        for name, curve, colour, dash in runs
    ]
    return style.figure(
        traces, "Games so far", "Bankroll (start = 1, log scale)",
        yaxis_type="log", yaxis_dtick="D2" if middling else None, yaxis_tickformat=".2~r",
    )  # fmt: skip


def _by_season(rows: pd.DataFrame, spec: str) -> dict[str, Any]:
    return {"customdata": rows["season"], "hovertemplate": f"%{{customdata}}: %{{y:{spec}}}"}
