"""The switch between teams and players. Past it, a position's players are a league like any other."""

from dataclasses import replace

import streamlit as st

from sportsreg_core.games import League
from sportsreg_core.games.players import ALL_PLAYERS
from sportsreg_ui import controls, downloads, navigation, sources, wording
from sportsreg_ui.cache import cached, fitted

_TEAMS, _PLAYERS = "Teams", "Players"
_FOOTBALL = {"QB": "quarterbacks", "RB": "running backs", "WR": "wide receivers", "TE": "tight ends"}
_BASKETBALL = {"G": "guards", "F": "forwards", "C": "centres"}
_POSITIONS = {"NFL": _FOOTBALL, "NBA": _BASKETBALL, "WNBA": _BASKETBALL, "NHL": {"G": "goalies"}}

_top_division = cached("Picking out the top division")(League.top_division)


def pick(league: League) -> League | None:
    """The league's teams, or its players of one position; None if it has no players to show."""
    only_players = league.positions and league.games.empty and not league.stats
    first, about = _PLAYERS if only_players else _TEAMS, "Whose talent is measured."
    subject = controls.switch(
        "Teams or players", "subject", [_TEAMS, _PLAYERS], default=first, labelled=False, help=about
    )
    if subject == _TEAMS:
        top = _top_division(league)
        if len(top.games) == len(league.games):
            return league
        st.caption("Games against teams from lower divisions are left out.", width="content")
        return top
    if len(league.positions) < 2:
        return _players(league, league.positions[0]) if league.positions else None
    first = "QB" if "QB" in league.positions else "G"
    about = "A player is compared with the others of that position."
    position = controls.choice("Position", "position", league.positions, default=first, help=about, width=120)
    return _players(league, position)


def players_at(position: str) -> str:
    """A position's players in the sport's own words, such as "goalies"."""
    usual = "players" if position == ALL_PLAYERS else f"players at position {position}"
    return _POSITIONS.get(wording.sport().name, {}).get(position, usual)


@fitted("Picking out the players")
def _players(league: League, position: str) -> League:
    return replace(league.players(position), name=f"{league.name} {players_at(position)}")


def offer_players() -> None:
    """Say that the data has no players, with the ways to get some: its own publisher's, or else the NFL's."""
    adapters = sources.adapters()
    adapter = adapters.get(sources.underlying(sources.chosen()))
    if adapter is None or "players" not in adapter.extras:
        adapter = adapters[sources.DOWNLOAD]
    st.info(
        f"This data has no players. Get the {adapter.name}'s, or upload a file with a row a player and game."
    )
    with st.container(horizontal=True, vertical_alignment="center"):
        downloads.button(adapter, "players", f"Get {adapter.name} players", ["players"])
        navigation.link("your_data", "Upload your own")
