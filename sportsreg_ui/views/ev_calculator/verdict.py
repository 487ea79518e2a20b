"""A priced bet in words and figures."""

from collections.abc import Mapping

import pandas as pd

from sportsreg_core.betting.board import Stake
from sportsreg_core.prices import Bet
from sportsreg_ui import report, wording
from sportsreg_ui.betting import staking
from sportsreg_ui.frame import Stat
from sportsreg_ui.text import ev_text

_HEADINGS = {"bet": "Bet", "win": "Win", "push": "Push", "loss": "Loss", "fair_odds": "Fair price"}
_HEADINGS |= {"same_ev_odds": "As good as your offer at", "ev": "EV", "stake": "Stake"}
_FORMATS = {"Fair price": "price", "As good as your offer at": "price"}
_FORMATS |= dict.fromkeys(("Win", "Push", "Loss", "EV"), "percent")
_VERBS = {"Half win": "half wins", "Push": "pushes", "Half loss": "half loses"}


def advice(offer: str, bet: Bet, stake: Stake, chances: Mapping[str, float] | None = None) -> str:
    """Whether to bet, in a sentence. With `chances` by result, a half win is told as the chart shows it."""
    chances = chances or {"Win": bet.win, "Push": bet.push, "Loss": bet.loss}
    opening = f"Bet {stake.amount:,.2f} on {offer}" if stake.amount else f"No bet on {offer}"
    between = [result for result in _VERBS if chances.get(result, 0) >= 0.0005]
    others = "".join(f", {_VERBS[result]} {chances[result]:.1%}" for result in between)
    worth = f"it wins {chances.get('Win', 0):.1%}{others} and loses {chances.get('Loss', 0):.1%}"
    return f"{opening}: {worth}, for an EV of {ev_text(bet.ev)}. {stake.why}".strip()


def figures(bet: Bet, stake: Stake, needs: str = "") -> tuple[Stat, Stat, Stat]:
    """The EV, the stake and the fair price."""
    about = "Kelly grows a bankroll fastest if your line is exactly right. A fraction of it is far safer."
    settings = staking.current()
    kelly = f"{settings.fraction:g} × Kelly's {bet.kelly:.1%} of {settings.bankroll:,.0f}"
    return (
        Stat("EV", ev_text(bet.ev), "expected profit on the stake", "The average profit of many such bets."),
        Stat("Stake", f"{stake.amount:,.2f}", f"less than {kelly}" if stake.why else kelly, about),
        fair_price(bet, needs),
    )


def fair_price(bet: Bet, needs: str = "") -> Stat:
    """The fair price, over the two rates of winning unless other words say what the bet `needs`."""
    rates = f"wins {bet.win_rate:.1%}, needs {bet.break_even:.1%}"
    about = "The price at which the EV is zero. The two shares are of the bets that do not push."
    return Stat("Fair price", staking.price(bet.fair_odds), needs or rates, about)


def room_for_error(room: float | None, detail: str = "", as_chance: bool = False) -> Stat:
    """How far the view can be wrong, or how far it is short of an edge."""
    about = "How far your view of the game can move before the EV is zero."
    if room is None:
        return Stat("Room for error", "–", None, about)
    size = f"{abs(room):.1%}" if as_chance else f"{abs(room):.2f} {wording.scores().replace('points', 'pts')}"
    return Stat("Room for error" if room >= 0 else "Short of an edge by", size, detail, about)


def table(page: report.Report, bets: pd.DataFrame, name: str) -> None:
    """Show a table with a row a bet, and any of the columns that have a heading."""
    page.table(bets.filter(list(_HEADINGS)).rename(columns=_HEADINGS), name, _FORMATS)
