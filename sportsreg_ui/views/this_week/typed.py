"""The field in which a user types their own book's offers, which are kept in the workspace."""

from math import nan
from typing import NamedTuple

import streamlit as st

from sportsreg_core.betting.board import Board, check_offer, offer_key, price_offer, read_offer, split_offers
from sportsreg_core.betting.picks import Pick
from sportsreg_core.errors import SportsRegError
from sportsreg_core.games import TYPED_BOOK
from sportsreg_ui import frame, workspace
from sportsreg_ui.betting import bet_logging
from sportsreg_ui.text import ev_text, plain
from sportsreg_ui.views.this_week.bet_list import calculator_link

_FIELD, _ENTRIES = "typed_offer", "offers_entered"


class Entry(NamedTuple):
    """One typed bet, with its pick if that was understood, and the reason if it was not saved."""

    text: str
    pick: Pick | None = None
    problem: str = ""


def field(board: Board, game: str | None) -> None:
    """Draw the field, which saves what is entered. A total that names no team is on `game`."""
    state = st.session_state
    if state.get("offers_league") != board.league.name:
        state.update({"offers_league": board.league.name, _FIELD: "", _ENTRIES: []})
    if state.setdefault(_FIELD, _unsaved()) != _unsaved():
        state[_ENTRIES] = []
        for text in split_offers(state.pop(_FIELD)):
            state[_ENTRIES].append(entry := _save(board, text, game))
            # A total that follows a team's bet is on the same game.
            game = entry.pick.game if entry.pick else game
        st.rerun()
    away = board.period.games["away"].iloc[0]
    st.text_input(
        "Type your book's offer", key=_FIELD, placeholder=f"Such as {away} +3.5 -105; {away} ML",
        help="Press Enter. Put semicolons between several. With no price you get the price to bet at.",
    )  # fmt: skip


def report(board: Board) -> None:
    """Say why any entry was not saved, and what any boost or bonus bet is worth."""
    entries: list[Entry] = st.session_state[_ENTRIES]
    for position, (text, pick, problem) in enumerate(entries):
        if problem:
            with st.container(horizontal=True, vertical_alignment="center"):
                st.warning(plain(problem))
                if not pick:
                    calculator_link("Try all my leagues", text, "")
                elif st.button(frame.CONFIRM, f"confirm typed {position}"):
                    entries[position] = _save(board, text, pick.game, is_right=True)
                    del st.session_state[_FIELD]
                    st.rerun()
        elif pick and pick.odds and (pick.bonus or pick.boost) and pick.game in board.period.games.index:
            offer, stake = price_offer(pick, board)
            with st.container(horizontal=True, vertical_alignment="center"):
                worth = f"With the promotion its EV is {ev_text(offer.ev)}."
                st.markdown(f"**{plain(text)}**. {worth}", width="stretch")
                bet_logging.button(
                    board.league, bet_logging.single(pick), stake.amount, offer.ev, f"log {position}"
                )
                calculator_link("Hedge it", text, pick.game)


def _unsaved() -> str:
    """What could not be saved, which stays in the field to be put right."""
    return "; ".join(entry.text for entry in st.session_state[_ENTRIES] if entry.problem)


def _save(board: Board, text: str, game: str | None, is_right: bool = False) -> Entry:
    """Save an offer unless it looks mistyped: at its plain price, since a promotion is no part of it."""
    store = workspace.saved_prices()
    try:
        pick = read_offer(text, board, game)
        key = offer_key(pick.game, TYPED_BOOK, pick.selection, pick.odds or nan)
        if is_right:
            store.confirm(key)
        if (typo := check_offer(pick, board)) and key not in store.confirmed():
            return Entry(text, pick, str(typo))
        store.save_offer(board.league, pick.game, pick.selection, pick.odds)
    except SportsRegError as error:
        return Entry(text, None, f"“{text}”: {error}")
    return Entry(text, pick)
