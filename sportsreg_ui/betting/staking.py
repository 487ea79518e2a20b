"""The saved settings that every page shares. A change to one is saved at once, and a link changes none."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from sportsreg_core.betting.board import Stake, real_books
from sportsreg_core.betting.staking import BANKROLLS, FRACTIONS, Staking
from sportsreg_core.errors import DataError
from sportsreg_core.games import League
from sportsreg_core.prices import ODDS_FORMATS
from sportsreg_core.sources.odds_api import BOOKS
from sportsreg_core.workspace import BetLog, save_staking, saved_staking
from sportsreg_ui import workspace

# A setting's control has its name for a key, except this one.
_KELLY = "kelly"


def current() -> Staking:
    """The visitor's settings, with any that a link has lent to this tab."""
    try:
        saved = saved_staking(workspace.current())
        staked = 0.0 if saved.weekly_limit is None else BetLog(workspace.current()).staked_this_week()
    except DataError as error:
        st.session_state["workspace_problem"] = f"{error} Your saved settings are not in use."
        saved, staked = Staking(), 0.0
    return replace(saved, staked=staked, **_unsaved())


def take_from_link() -> None:
    """On arriving at a page, lend a link's bankroll and fraction to this tab, and hide them."""
    for name, key in (("bankroll", "bankroll"), ("fraction", _KELLY)):
        with suppress(KeyError, ValueError):
            value: Any = float(st.query_params[key])
            _unsaved()[name] = getattr(Staking(**{name: value}), name)
        st.query_params.pop(key, None)


def say_if_lent() -> None:
    """Say which settings came with a link, wherever they set a stake."""
    words = {"bankroll": "bankroll", "fraction": "fraction of Kelly"}
    if lent := [f"{words[name]} of {value:,.10g}" for name, value in _unsaved().items() if name in words]:
        st.warning(f"A {' and a '.join(lent)} came with a link. Your own settings are unchanged.")
        st.button("Use my own", on_click=_unsaved().clear, help="Goes back to your saved settings.")


def pick_books(books: Sequence[str], key: str = "my_books") -> None:
    """Draw the one choice of books, which the board and every fetch go by: of these, or else the feed's."""
    staking, books = current(), books or list(BOOKS.values())
    st.multiselect(
        "My books", sorted({*books, *staking.books}, key=str.casefold), placeholder="Every book", wrap=True,
        help="Where you have accounts, in every league. Other books still help to set the fair price.",
        accept_new_options=True, **_bound("books", staking, key),
    )  # fmt: skip


def settings_button(leagues: Sequence[League], notices: DeltaGenerator) -> None:
    """Draw a button for books and stakes, and in `notices` any word on settings that a link has lent."""
    box = st.popover("Books and stakes", icon=":material/wallet:", key="settings", on_change="rerun")
    with box if box.open else notices:
        if box.open:
            pick_books([book for league in leagues for book in real_books(league.quotes)])
            staking_controls()
        else:
            say_if_lent()


def staking_controls() -> None:
    """Draw the controls for the bankroll and the stakes."""
    staking = current()
    about = "All the money set aside for betting. It is saved, and never goes into a link."
    st.number_input(
        "Bankroll", *BANKROLLS, step=100.0, format="%.0f", help=about, **_bound("bankroll", staking)
    )
    pick_kelly_fraction()
    with st.expander("More settings"):
        about = "How prices are shown. You can type them in any format."
        st.selectbox("Odds format", ODDS_FORMATS, help=about, **_bound("odds_format", staking))
        st.number_input(
            "Weekly limit", 0.0, BANKROLLS[1], None, 50.0, "%.0f", placeholder="No limit",
            help="Suggested stakes never take the bets logged in the last seven days past this.",
            **_bound("weekly_limit", staking),
        )  # fmt: skip
    if staking.weekly_limit is not None:
        st.caption(f"{staking.left:,.2f} is left of your weekly limit.")


def pick_kelly_fraction() -> float:
    """Draw the slider for the fraction of Kelly."""
    staking = current()
    about = "The share of the full Kelly stake to bet. A quarter is usual, since no line is exactly right."
    st.slider("Fraction of Kelly", *FRACTIONS, step=0.05, help=about, **_bound("fraction", staking, _KELLY))
    say_if_lent()
    return staking.fraction


def stake_alone(kelly: float) -> Stake:
    """The stake for a bet with this Kelly share, on no known game."""
    staking = current()
    amount = staking.stake(kelly)
    if not kelly or amount < staking.left:
        return Stake(amount)
    return Stake(amount, "That uses up your weekly limit." if amount else "Your weekly limit is used up.")


def price(odds: float) -> str:
    """Decimal odds in the visitor's format. For many prices, use `current().price`."""
    return current().price(odds)


def _unsaved() -> dict[str, Any]:
    unsaved: dict[str, Any] = st.session_state.setdefault("unsaved_settings", {})
    return unsaved


def _bound(name: str, staking: Staking, key: str = "") -> dict[str, Any]:
    """Set a control to its setting, and return the arguments with which it saves a change."""
    key, value = key or name, getattr(staking, name)
    value = list(value) if isinstance(value, tuple) else value
    # On every run: a control that is folded away would otherwise open at its minimum, and save that.
    st.session_state[key] = value
    return {"key": key, "on_change": _save, "args": (name, key)}


def _save(name: str, key: str) -> None:
    value = st.session_state[key]
    try:
        save_staking(workspace.current(), **{name: value})
        _unsaved().pop(name, None)
    except DataError as error:
        st.session_state["workspace_problem"] = f"{error} That setting lasts only as long as this tab."
        _unsaved()[name] = value
    if name == "odds_format":
        st.rerun()  # all of the page, since prices are written outside the controls' fragment too
