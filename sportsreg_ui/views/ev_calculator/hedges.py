"""The hedge for a bet, in money, which the calculator, This week and My bets all show."""

from collections.abc import Sequence
from math import isnan

import pandas as pd
import streamlit as st

from sportsreg_core.betting.logged import MOST_STAKE, REFUND, LoggedBet
from sportsreg_core.betting.promotions import BONUS_WORTH, bet_on, hedge
from sportsreg_core.betting.promotions.hedging import Hedge, hedge_typo, typed_hedge
from sportsreg_core.errors import SportsRegError
from sportsreg_core.prices import parse_odds
from sportsreg_ui import frame
from sportsreg_ui.betting import bet_logging
from sportsreg_ui.text import plain


def show(
    bet: LoggedBet, offers: pd.DataFrame, *, is_logged: bool = True, bonus_worth: float = BONUS_WORTH
) -> None:
    """A bet's best hedge, each outcome with and without it, and one button to log whatever is not logged."""
    key = f"hedge_{bet.id if is_logged else bet.name}"
    about = "The price at which you can back exactly the other side. If empty, the best at your books."
    price = st.text_input("Hedge price", key=f"{key}_price", help=about, width=130).strip()
    try:
        if not price:
            found = hedge(bet, offers, bonus_worth=bonus_worth)
        elif frame.hold_back(hedge_typo(bet, price, offers)):
            return
        else:
            found = typed_hedge(bet, parse_odds(price), bonus_worth=bonus_worth)
    except SportsRegError as error:
        st.info(plain(error))
        return
    st.markdown(plain(_sentence(bet, found)))
    bets = found.bets if is_logged else (bet, *found.bets)
    bet_logging.log_together("Log the hedge" if is_logged else "Log the bet and its hedge", bets, key=key)
    headings = {"result": "If", "unhedged": "Without the hedge", "hedged": "With it"}
    frame.table(found.outcomes.rename(columns=headings), "hedge", "%+.2f")


def amounts(offers: pd.DataFrame, shares: Sequence[float], key: str) -> None:
    """Split a sum among an arbitrage's offers, and log them all with one button."""
    with st.container(horizontal=True, vertical_alignment="bottom"):
        about = "What you would stake on these bets together."
        total = st.number_input("In all", 1.0, MOST_STAKE, 100.0, 10.0, key=key, help=about, width=170)
        rows = zip(offers.itertuples(), shares, strict=True)
        bets = [bet_on(offer, max(total * share, 0.01), is_hedge=True) for offer, share in rows]
        bet_logging.log_together("Log them all", bets, key=f"{key}_log")
    frame.note(f"That is {bet_logging.in_words(bets)}.")


def _sentence(bet: LoggedBet, found: Hedge) -> str:
    locks = f"make at least {found.sure:,.2f}" if found.sure >= 0 else f"lose at most {-found.sure:,.2f}"
    if found.outcomes["hedged"].min() < found.sure - 0.005:
        locks += ", unless both bets push"
    sentence = f"Hedge with {bet_logging.in_words(found.bets)}, and you {locks}."
    if bet.promotion == REFUND:
        sentence += " That counts the bonus bet that a loss brings."
    if isnan(found.cost):
        return sentence
    return f"{sentence} The hedge {'costs' if found.cost >= 0 else 'adds'} {abs(found.cost):,.2f} in EV."
