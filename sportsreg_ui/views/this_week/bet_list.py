"""Bets and typed offers, one a line, with what can be done with each."""

from math import isclose, isfinite, isnan

import pandas as pd
import streamlit as st

from sportsreg_core.betting.board import DOUBTS, Board, Offer, next_price, offers_in
from sportsreg_core.betting.picks import Pick
from sportsreg_core.games import TYPED_BOOK
from sportsreg_core.prices import format_american, parse_odds
from sportsreg_ui import frame, navigation, workspace
from sportsreg_ui.betting import bet_logging
from sportsreg_ui.text import ev_text, plain
from sportsreg_ui.views.this_week import words

MOST_LISTED = 12


def show(board: Board, offers: pd.DataFrame) -> None:
    """Of these offers: those with an edge, the staked first, and those that were typed or are doubted."""
    listed = list(filter(is_listed, offers_in(offers[(offers["ev"] > 0) | (offers["book"] == TYPED_BOOK)])))
    # What the user has typed is always answered, however many bets there are.
    for place, offer in enumerate(sorted(listed, key=lambda offer: offer.stake == 0)):
        if place < MOST_LISTED or offer.book == TYPED_BOOK:
            one(board, offer)
    if len(listed) > MOST_LISTED:
        frame.note("More are marked in the table: open a game for all of its own.")


def is_listed(offer: Offer) -> bool:
    """Whether `show` has a line for an offer."""
    doubted = offer.held in DOUBTS and offer.mine and offer.ev > 0
    return (offer.best and offer.kelly > 0) or offer.book == TYPED_BOOK or doubted


def one(board: Board, offer: Offer, place: str = "list") -> None:
    """One offer in a sentence, with its buttons. `place` tells two of the same on one page apart."""
    key, store = f"{place} {offer.key}", workspace.saved_prices()
    sentence, buttons = st.columns([5, 3], vertical_alignment="center")
    sentence.markdown(_sentence(board, offer))
    with buttons, st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        if offer.held in DOUBTS:
            if st.button(frame.CONFIRM, f"confirm {key}"):
                store.confirm(offer.key)
                st.rerun()
        elif isfinite(offer.odds) and isnan(offer.profit):
            bet = bet_logging.single(
                Pick(board.league, offer.game, offer.selection, offer.odds), words.book(offer)
            )
            bet_logging.button(board.league, bet, offer.stake, offer.ev, f"log {key}")
            if board.period.live or board.league.simulated:
                calculator_link("Calculator", _as_typed(board, offer), offer.game)
        if offer.book == TYPED_BOOK and st.button("Remove", f"remove {key}", type="tertiary"):
            store.remove_offer(board.league, offer.game, offer.selection)
            st.rerun()


def _sentence(board: Board, offer: Offer) -> str:
    """What to do about an offer and what it is worth, in Markdown."""
    price, ev = board.staking.price, ev_text(offer.ev)
    target = price(next_price(offer.least_odds))
    bet_at = f"Bet at {target} or better." if target else ""
    if offer.held in DOUBTS:
        meant = f" Did you mean {price(offer.meant)}?" if offer.meant < offer.odds - 1e-9 else ""
        advice = f"Held back: {offer.held}, which is more often an error than a gift.{meant}"
    elif not isfinite(offer.odds):
        advice = bet_at
    elif offer.stake > 0:
        advice = f"Stake {offer.stake:,.2f}, for an EV of {ev}. {board.why_less(offer)}"
    else:
        advice = f"Its EV is {ev}. {board.why_less(offer) or 'No bet.'} {'' if offer.kelly > 0 else bet_at}"
    return (
        f"**{plain(words.offer(board, offer))}**. {plain(advice)} :gray[{plain(words.worth(board, offer))}]"
    )


def calculator_link(label: str, typed: str, game: str) -> None:
    """A link that opens the EV calculator on a typed bet."""
    navigation.link("ev_calculator", label, calculator_view="One bet", typed_bet=typed, game=game)


def _as_typed(board: Board, offer: Offer) -> str:
    home, away = board.league.teams_of(offer.game)
    bet, american = offer.selection.name(home, away), format_american(offer.odds)
    # American odds are whole numbers, which most decimal prices fall between.
    price = american if isclose(parse_odds(american), offer.odds) else f"{offer.odds:.4f}"
    return f"{bet} {price}" if offer.selection.team else f"{away}/{home} {bet} {price}"
