"""The data that a visitor can choose between, and which of it is in use.

A source is the name that the sidebar and the page's address give to some data.
"""

from contextlib import suppress
from functools import cache
from typing import NamedTuple

import streamlit as st

from sportsreg_core.errors import MissingData, SportsRegError
from sportsreg_core.games import League, load_sample, simulate_league
from sportsreg_core.sources import Adapter, Snapshot, adapter_for, is_stored, latest, offered
from sportsreg_core.words import count
from sportsreg_core.workspace import SavedLeague, SavedLeagues
from sportsreg_ui import workspace
from sportsreg_ui.text import season_text

NFL = adapter_for("NFL")
DOWNLOAD, SAMPLE, SIMULATED = NFL.title, "NFL sample", "Simulated league"
KEY = "data"
_SAVED = "Saved: "
# What the links of 0.1.0 call an upload, which lasted only as long as its tab.
_UPLOAD = "Your data"

sample = cache(load_sample)
simulated = cache(simulate_league)


class DataInUse(NamedTuple):
    """A source, the download that it rests on, and its league without and with the visitor's prices."""

    source: str
    snapshot: Snapshot | None
    unpriced: League
    league: League


def adapters() -> dict[str, Adapter]:
    """The downloads that this app offers, by source."""
    return {adapter.title: adapter for adapter in offered(workspace.hosted())}


def downloaded(source: str) -> Snapshot | None:
    """The copy in hand of a download, if there is one."""
    adapter = adapters().get(source)
    if snapshot := latest(adapter) if adapter else None:
        # A league stays in memory only while some visitor holds it, as this does until it is in use.
        st.session_state["opening"] = snapshot
    return snapshot


def saved_source(name: str) -> str:
    """The source of the saved league with this name, to pass to `choose`."""
    return _SAVED + name


def saved() -> dict[str, SavedLeague]:
    """The visitor's saved leagues, by source."""
    return {saved_source(league.name): league for league in workspace.saved_leagues()}


def available() -> list[str]:
    """The sources that are at hand. The first is the default."""
    stored = [source for source, adapter in adapters().items() if is_stored(adapter)]
    return [*stored, SAMPLE, SIMULATED, *saved()]


def default() -> str:
    """The first source that opens: only opening a download shows whether it is damaged."""
    return next(source for source in available() if source == SAMPLE or downloaded(source))


def is_public(source: str) -> bool:
    """Whether the data is the same for every visitor, and not somebody's own."""
    return source != _UPLOAD and not source.startswith(_SAVED)


def chosen() -> str:
    """The source in use."""
    return str(st.session_state.get(KEY) or default())


def underlying(source: str) -> str:
    """The source that a saved league's files are added to; for any other, itself."""
    league = None if is_public(source) else saved().get(source)
    return league.base if league and league.base else source


def open_chosen() -> League:
    """Put the chosen data in use, and return its league with the visitor's saved prices.

    If it does not open, only Your data is drawn, and on the sample.
    """
    source = chosen()
    try:
        snapshot, unpriced = downloaded(underlying(source)), load(source)
    except SportsRegError:
        snapshot, unpriced = None, sample()
    league = workspace.with_saved_prices(unpriced)
    st.session_state["data_in_use"] = DataInUse(source, snapshot, unpriced, league)
    st.session_state.pop("opening", None)
    return league


def in_use() -> DataInUse:
    """What `open_chosen` last opened, on which the page is drawn."""
    data: DataInUse = st.session_state["data_in_use"]
    return data


def load(source: str) -> League:
    """A source's league. Raises SportsRegError if it is not at hand, or its files cannot be read."""
    if source in (SAMPLE, SIMULATED):
        return sample() if source == SAMPLE else simulated()
    if source == _UPLOAD:
        raise MissingData("This link does not carry the files that it was made on. Add them on Your data.")
    if snapshot := downloaded(source):
        return snapshot.league
    if own := saved().get(source):
        return _read(own)
    raise MissingData(f"This link was made on “{source}”, which is not loaded here.")


def _read(own: SavedLeague) -> League:
    """Read a saved league once, and again whenever it or its base has changed."""
    state, base = st.session_state, None
    if own.base and is_public(own.base):
        with suppress(MissingData):
            base = load(own.base)
    version = own, base and base.digest
    if state.get("saved_league", (None,))[0] != version:
        try:
            with st.spinner("Reading your files"):
                state["saved_league"] = version, SavedLeagues(workspace.current()).read(own, base)
        except SportsRegError as error:
            state["saved_league"] = version, f"“{own.name}” cannot be opened. {error}"
    read: League | str = state["saved_league"][1]
    if isinstance(read, str):
        raise SportsRegError(read)
    return read


def choose(source: str) -> None:
    """Switch data from the next run on: call it from a callback, or follow it with a rerun."""
    st.session_state["next_data"] = source


def credit(league: League) -> str:
    """Whose data the league is or was built on, as a short plain line; empty if it is nobody else's."""
    if league.simulated:
        return ""
    source = underlying(chosen())
    if adapter := adapters().get(source):
        return f"Data: {adapter.credit} ({adapter.terms})"
    return "Data: NFL.com" if source == SAMPLE else ""


def describe(league: League) -> str:
    """The data's name, seasons and size, as plain text."""
    if len(league.games):
        size = f"{count(league.games['home_score'].count(), 'game')} played"
    elif len(league.team_games):
        size = count(len(league.team_games), f"{league.subject}-game")
    else:
        size = count(len(league.standings), "record")
    seasons = league.season_labels
    # Data with no year in it is all season 1.
    years = f", {season_text(league.rules, *seasons)}" if seasons[-1] > 1 else ""
    return f"{league.name}{years}, {size}"
