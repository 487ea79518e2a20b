"""Charts of bets: what wins, and how the EV moves with the line."""

from collections.abc import Callable, Mapping

import pandas as pd

from sportsreg_core.stats import Floats
from sportsreg_ui.charts import style
from sportsreg_ui.charts.dots import DASHES
from sportsreg_ui.charts.style import Chart
from sportsreg_ui.text import chart_text

# What is left of a laptop's screen under the answer and the fields.
_HEIGHT = 350
_RESULTS = {
    "Loss": {"color": style.LOSS},
    "Half loss": {"color": style.LOSS, "pattern_shape": "/"},
    "Push": {"color": style.PUSH},
    "Half win": {"color": style.WIN, "pattern_shape": "/"},
    "Win": {"color": style.WIN},
}


def results(outcomes: pd.DataFrame, axis: str) -> Chart:
    """A bar for each row of `Wager.outcomes`; the legend's chances include the tails that are not drawn."""
    scores, chances, bars = outcomes.index.to_numpy(), outcomes["chance"].to_numpy(), []
    for result, marker in _RESULTS.items():
        own = outcomes["result"].to_numpy() == result
        if (chance := chances[own].sum()) > 0:
            drawn, hover = own & (chances > chances.max() / 100), f"%{{x}}: %{{y:.1%}}<extra>{result}</extra>"
            bar = style.bars(
                x=scores[drawn], y=chances[drawn], width=0.85, marker=marker, hovertemplate=hover
            )
            bars.append(bar | {"name": f"{result} {chance:.1%}"})
    return style.figure(
        bars,
        axis,
        "Chance",
        height=_HEIGHT,
        barmode="overlay",
        yaxis_tickformat=style.PERCENT,
        showlegend=True,
    )


def ev_curves(views: Floats, evs: Mapping[str, Floats], own_view: float, axis: str) -> Chart:
    """Each offer's EV as the bettor's line moves."""
    lines = [
        style.line(views, ev, name, colour, dash)
        for (name, ev), colour, dash in zip(evs.items(), style.SERIES, DASHES, strict=False)
    ]
    return style.figure(
        lines,
        axis,
        "EV per unit risked",
        height=_HEIGHT - 50,
        yaxis_tickformat=style.SIGNED_PERCENT,
        yaxis_hoverformat="+.1%",
        showlegend=True,
        hovermode="x unified",
        shapes=[style.rule(y=0), style.rule(x=own_view, label="yours")],
    )


def chances_by_bet(rows: pd.DataFrame, price: Callable[[float], str], needed: float | None = None) -> Chart:
    """A bar of win, push and loss for each `bet`, labelled with its `fair_odds` as a `price`."""
    names = [chart_text(name) for name in rows["bet"]]
    in_legend = {"name": "Break-even", "showlegend": True}
    prices = [f"fair {price(odds)}" for odds in rows["fair_odds"]]
    bars = [
        style.bars(
            y=names,
            x=rows[result.lower()],
            name=result,
            orientation="h",
            marker=_RESULTS[result],
            text=prices if result == "Win" else None,
            hovertemplate=f"%{{y}}: %{{x:.1%}}<extra>{result}</extra>",
            insidetextanchor="start",
            insidetextfont_color="white",
        )
        for result in ("Win", "Push", "Loss")
    ]
    return style.figure(
        bars,
        "Chance",
        "",
        height=130 + 24 * len(names),
        barmode="stack",
        xaxis_tickformat=style.PERCENT,
        yaxis_type="category",
        yaxis_automargin=True,
        yaxis_autorange="reversed",
        legend_traceorder="normal",
        shapes=[] if needed is None else [style.rule(x=needed, colour=style.ORANGE) | in_legend],
    )
