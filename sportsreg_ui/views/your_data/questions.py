"""What the reader cannot tell, with the controls that answer it: here, and where prices are pasted."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from sportsreg_core.games import League, team_name
from sportsreg_core.games.reading import Choices, Question, Reading
from sportsreg_core.games.reading.notes import Assumption
from sportsreg_ui.text import plain
from sportsreg_ui.views.your_data.widgets import WIDTH, bound, pick, radio

Answer = Callable[[str, Choices], object]
"""Takes the name of a table, and something more that is settled about it."""
_NAMES_SHOWN = 40


def ask(reading: Reading, answer: Answer) -> None:
    """The question or the error that stopped the reading."""
    if not isinstance(reading.error, Question):
        st.error(plain(reading.message))
        return
    st.warning(plain(reading.message), icon=":material/help:")
    store, ways = partial(answer, reading.error.file), reading.error.options
    if labels := {words: plain(words[0].upper() + words[1:]) for words in ways}:
        about = "Nothing is guessed. You can also correct the sheet and bring it again."
        radio("Which is right?", reading.message, labels, None, lambda words: store(ways[words]), help=about)
    elif reading.error.argument == "season":
        season(lambda year: store({"season": year}), reading.error.file, None)


def season(store: Callable[[int], object], file: str, year: int | None) -> None:
    about = "The year in which the season starts: 2024 for 2024-25."
    st.number_input("Season", 1, 9999, year, help=about, width=WIDTH, **bound(store, "season", file, year))


def pair_names(reading: Reading, league: League | None, answer: Answer) -> None:
    """The names that are none of the league's teams, and folded away, those that were paired with one."""
    strangers = [each for each in reading.names if each.value is None]
    known, sport = (set(league.team_games["team"].unique()), league.sport) if league else (set(), None)
    teams = sorted(known - {each.entry for each in strangers})

    def choose(found: Assumption) -> None:
        name, file = str(found.entry), found.file
        options = {team: team_name(sport, team) for team in (*found.options, *teams, found.value) if team}
        options[name], about = "A team of its own", plain(f"Which team this name in {found.file} means.")
        label = plain(f"“{name}” is")
        pick(label, file, options, found.value, lambda team: answer(file, {"names": {name: team}}), about)

    if strangers:
        st.warning("Some names are none of the known teams. Pair them here.")
        with st.container(horizontal=True):
            for each in strangers[:_NAMES_SHOWN]:
                choose(each)
    if paired := [each for each in reading.names if each.value]:
        box = st.expander("Names that were paired", key=f"paired {paired[0].file}", on_change="rerun")
        with box, st.container(horizontal=True):
            for each in paired if box.open else ():
                choose(each)
