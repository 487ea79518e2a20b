"""The visitor's saved prices, put onto the league in use."""

from datetime import datetime
from typing import NamedTuple

import streamlit as st

from sportsreg_core.errors import DataError
from sportsreg_core.games import League, clock, for_fitting
from sportsreg_core.market import MOST_OWN_AGE
from sportsreg_core.workspace import SavedQuotes
from sportsreg_ui import workspace

_KEY = "priced_league"


class PricedLeague(NamedTuple):
    """A league with the visitor's prices, and as models are fitted on it."""

    version: tuple[object, ...]
    league: League
    for_fits: League
    shared: bool
    """Whether `for_fits` holds nothing of the visitor's."""


def store() -> SavedQuotes:
    """The visitor's saved prices. After a change, rerun the page."""
    return SavedQuotes(workspace.current())


def onto(base: League, downloaded: datetime | None) -> League:
    """The league with the visitor's prices and its own lines' age, worked out again only after a change."""
    state = st.session_state
    try:
        version = store().version(base)
        if version is None and not (downloaded and clock.now() - downloaded > MOST_OWN_AGE):
            state.pop(_KEY, None)
            return base
        held, key = in_use(), (base.digest, version, downloaded)
        if held is None or held.version != key:
            league = store().onto(base, downloaded)
            for_fits = for_fitting(league, base)
            held = state[_KEY] = PricedLeague(key, league, for_fits, for_fits is base)
    except DataError as error:
        state["workspace_problem"] = f"{error} Your saved prices are not shown. Reload the page."
        state.pop(_KEY, None)
        return base
    return held.league


def in_use() -> PricedLeague | None:
    """What `onto` last gave; None if it had nothing to add to the league in use."""
    held: PricedLeague | None = st.session_state.get(_KEY)
    return held
