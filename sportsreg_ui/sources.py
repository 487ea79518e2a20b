"""The data that a visitor can choose between, and which of it is in use."""

from functools import cache

import streamlit as st

from sportsreg_core.games import store
from sportsreg_core.games.league import League
from sportsreg_core.games.sample import load_sample
from sportsreg_core.games.simulate import simulate_league

DOWNLOAD, SAMPLE, SIMULATED, UPLOAD = "Current NFL", "NFL sample", "Simulated league", "Your data"
KEY = "data"

sample = cache(load_sample)
simulated = cache(simulate_league)


def downloaded() -> store.Snapshot | None:
    return store.latest()


def available() -> list[str]:
    """The first is the default."""
    return [
        *([DOWNLOAD] if downloaded() else []),
        SAMPLE,
        SIMULATED,
        *([UPLOAD] if "upload" in st.session_state else []),
    ]


def chosen() -> str:
    return str(st.session_state.get(KEY))


def league() -> League:
    """The league in use."""
    if chosen() == UPLOAD:
        upload: League = st.session_state["upload"]
        return upload
    if chosen() == DOWNLOAD and (snapshot := downloaded()):
        return snapshot.league
    return simulated() if chosen() == SIMULATED else sample()


def choose(source: str) -> None:
    """Switch data from the next run on: call it from a callback, or follow it with a rerun."""
    st.session_state["next_data"] = source


def use_upload(upload: League) -> None:
    """Keep a visitor's league in their session alone, and choose it."""
    st.session_state["upload"] = upload
    choose(UPLOAD)


def describe(league: League) -> str:
    """The data's name and size, as plain text."""
    seasons = league.season_labels
    years = f"{seasons[0]}–{seasons[-1]}" if len(seasons) > 1 else "".join(map(str, seasons))
    if len(league.games):
        size = f"{league.games['home_score'].count():,} games played"
    elif len(league.team_games):
        size = f"{len(league.team_games):,} team-games"
    else:
        size = f"{len(league.standings):,} records"
    return f"{league.name}, {years}, {size}"
