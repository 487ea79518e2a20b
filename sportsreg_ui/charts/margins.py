"""Charts of final margins: the models' chances beside what happened."""

from collections.abc import Callable, Sequence

import numpy as np
import pandas as pd

from sportsreg_core.margins import MIXTURE, NORMAL, OURS
from sportsreg_core.prices import format_line
from sportsreg_core.stats import Ints
from sportsreg_ui.charts import style
from sportsreg_ui.charts.dots import dots
from sportsreg_ui.charts.style import Chart


def distribution(table: pd.DataFrame, key_numbers: Sequence[int], unit: str) -> Chart:
    """Each margin's chance, from `MarginStudy.side_by_side`, with the key numbers as solid bars."""
    margins = table.index.to_numpy()
    is_key = np.isin(np.abs(margins), key_numbers)
    marker = {"color": style.OURS, "opacity": np.where(is_key, 1, 0.45 if len(key_numbers) else 0.8)}
    traces = [
        style.bars(x=margins, y=table[OURS], name=OURS, marker=marker, width=0.85),
        style.line(margins, table[NORMAL], NORMAL, style.GREEN),
    ]
    if MIXTURE in table:
        traces.append(
            style.line(margins, table[MIXTURE], MIXTURE, style.TEXTBOOK, line_shape="hvh", line_width=1.3)
        )
    if "share" in table:
        traces += [
            style.ranges(margins, table["low"], table["high"], upright=True, showlegend=False),
            dots(margins, table["share"], "Happened (95% range)", style.OBSERVED, size=5),
        ]
    axes, ticks = (f"Final margin, home minus away ({unit})", "Chance"), _ticks(margins, key_numbers)
    return style.of_shares(traces, *axes, xaxis_tickvals=ticks, xaxis_tickangle=0, yaxis_rangemode="tozero")


def _ticks(margins: Ints, key_numbers: Sequence[int]) -> list[int]:
    """Key numbers first and then round ones, as many as fit on a phone."""
    gap = max(len(margins) // 17, 1)
    sizes: list[int] = []
    for size in (0, *key_numbers, *range(0, np.abs(margins).max() + 1, 1 if gap == 1 else 10)):
        if all(abs(size - other) >= gap for other in sizes):
            sizes.append(size)
    return sorted({*sizes, *(-size for size in sizes)})


def half_points(table: pd.DataFrame, score_name: str, price: Callable[[float], str]) -> Chart:
    """What each half point is worth, from `MarginStudy.half_points`: a bar between each two lines."""
    moves = [
        f"{format_line(line)} to {format_line(better)}: fair at {price(odds)}"
        for line, better, odds in table[["line", "better", "fair_odds"]].to_numpy()
    ]
    middles, hover = table["line"] + 0.25, [f"{move}<extra></extra>" for move in moves]
    bars = style.bars(x=middles, y=table["cents"], width=0.44, marker_color=style.OURS, hovertemplate=hover)
    axes = "Your team's line", f"Worth of the half {score_name}, from even money (cents)"
    return style.figure([bars], *axes, xaxis_tickformat="+~g", shapes=[style.rule(y=10, label="10 cents")])
