"""Charts of bets: what wins, how the EV and the line move, and profit against luck."""

from collections.abc import Callable, Mapping

import numpy as np
import pandas as pd

from sportsreg_core.prices import MARKETS
from sportsreg_core.stats import Floats, evenly_spaced
from sportsreg_ui.charts import style
from sportsreg_ui.charts.dots import DASHES
from sportsreg_ui.charts.style import Chart

# What is left of a laptop's screen under the answer and the fields.
_HEIGHT = 350
_MOST_POINTS = 250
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
    return style.figure(bars, axis, "Chance", height=_HEIGHT, yaxis_tickformat=style.PERCENT, showlegend=True)


def ev_curves(views: Floats, evs: Mapping[str, Floats], own_view: float, axis: str) -> Chart:
    """Each offer's EV as the bettor's line moves."""
    lines = [
        style.line(views, ev, name, colour, dash)
        for (name, ev), colour, dash in zip(evs.items(), style.SERIES, DASHES, strict=False)
    ]
    title, shapes = "EV per unit risked", [style.rule(y=0), style.rule(x=own_view, label="yours")]
    return style.of_shares(lines, axis, title, "+", height=_HEIGHT - 50, showlegend=True, shapes=shapes)


def chances_by_bet(rows: pd.DataFrame, price: Callable[[float], str], needed: float | None = None) -> Chart:
    """A bar of win, push and loss for each `bet`, labelled with its `fair_odds` as a `price`."""
    bars = [
        style.bars(x=rows[result.lower()], name=result, orientation="h", marker=_RESULTS[result])
        for result in ("Win", "Push", "Loss")
    ]
    prices = [f"fair {price(odds)}" for odds in rows["fair_odds"]]
    bars[0] |= {"text": prices, "insidetextanchor": "start", "insidetextfont_color": "white"}
    in_legend = {"name": "Break-even", "showlegend": True}
    return style.by_row(
        bars,
        list(rows["bet"]),
        "Chance",
        24,
        barmode="stack",
        xaxis_tickformat=style.PERCENT,
        xaxis_hoverformat=".1%",
        legend_traceorder="normal",
        shapes=[] if needed is None else [style.rule(x=needed, colour=style.ORANGE) | in_legend],
    )


def line_moves(history: pd.DataFrame, market: str, home: str) -> Chart:
    """Each book's fair line over time, and the middle book's. `history` is as `line_history` gives it."""
    times = pd.DatetimeIndex(history.index).tz_localize(None)
    rules = MARKETS[market]
    lines = -history if rules.is_handicap else history
    hover = "%{y:.1f}" if rules.has_line else "%{y:.1%}"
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
        yaxis_tickformat=None if rules.has_line else style.PERCENT,
    )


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
