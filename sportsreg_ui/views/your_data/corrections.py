"""The reader's questions and assumptions, each with the control that settles it."""

import re
from collections.abc import Callable
from datetime import date
from typing import Any, cast

import pandas as pd
import streamlit as st

from sportsreg_core.games import League, known_sports, team_name
from sportsreg_core.games.reading import ROLES, Choices, Question, Reading, Sheet, can_repeat
from sportsreg_core.words import count, listed
from sportsreg_core.workspace import Draft
from sportsreg_ui.text import plain
from sportsreg_ui.views.your_data.widgets import bound, pick, show_rows

_LISTS = {
    "date_order": (
        "Dates are written",
        {"day_first": "Day first", "month_first": "Month first", "year_first": "Year first"},
        "The order of the numbers in a date such as 03/04/2024.",
    ),
    "decimal": ("Decimal mark", {".": "Point", ",": "Comma"}, "The other mark separates thousands."),
    "repeats": (
        "Of two rows that conflict",
        {"first": "Keep the earlier", "last": "Keep the later", "both": "Keep both, as two games"},
        "For rows that give the same game different scores.",
    ),
}
_DAYS = {
    "regular_season_start": ("First day of the regular season", "Earlier games are left out, as preseason."),
    "regular_season_end": (
        "Last day of the regular season",
        "Later games count for ratings, not for records.",
    ),
}
_LINES_SHOWN, _NAMES_SHOWN = 3, 40


def ask(draft: Draft, question: Question) -> None:
    """The reader's question, with the control that answers it."""
    st.warning(plain(question.wording), icon=":material/help:")
    if question.options:
        st.radio(
            "Which is right?",
            list(question.options),
            None,
            lambda words: plain(words[0].upper() + words[1:]),
            help="Nothing is guessed. You can also correct the file and drop it in again.",
            **bound(lambda words: draft.answer(question.file, question.options[words]), question.wording),
        )
    elif question.argument == "season":
        _season(draft, question.file, None)
    else:
        st.caption("Answer with **Change column** and **Take it for**, below.")


def known_league(draft: Draft, reading: Reading) -> None:
    """Say that the files were taken for a professional league's, with the button that undoes it."""
    sport = reading.league.sport if reading.league else None
    noted = [note.text for note in reading.notes if note.in_python.startswith("sport=")]
    if "sport" not in draft.choices() and (sport or noted):
        with st.container(horizontal=True, vertical_alignment="center"):
            said = f"These were taken for {sport} teams, under its names and rules." if sport else noted[0]
            st.markdown(f":blue[:material/info:] {plain(said)}")
            about = "Keep the names as typed, and fit everything from these files alone."
            st.button("It is another league", None, about, _setter(draft, "", "sport"), ("other",))


def names(draft: Draft, reading: Reading, league: League | None) -> None:
    """The names that are none of the league's teams, and folded away, those that were paired with one."""
    sport = league.sport if league else None
    teams = sorted(league.team_games["team"].unique()) if league else []
    strangers = {each.name for each in reading.unpaired}

    def choose(file: str, name: str, team: str | None, likely: tuple[str, ...] = ()) -> None:
        known = {each: team_name(sport, each) for each in (*likely, *teams, team) if each}
        options = {each: words for each, words in known.items() if each not in strangers}
        about = plain(f"Which team this name in {file} means.")
        store = _setter(draft, file, "names", name)
        with st.container(width=240):
            pick(plain(f"“{name}” is"), file, options | {name: "A team of its own"}, team, store, about)

    if reading.unpaired:
        st.warning(
            plain(f"These names are none of the known teams: {listed(sorted(strangers))}. Pair them here.")
        )
        with st.container(horizontal=True):
            for each in reading.unpaired[:_NAMES_SHOWN]:
                choose(each.file, each.name, None, each.suggestions)
    paired: dict[tuple[str, str], str] = {}
    for file in (sheet.table.name for sheet in reading.sheets):
        paired |= {(file, str(each.entry)): each.value for each in reading.assumed(file, "names")}
        paired |= {(file, name): team for name, team in draft.choices(file).get("names", {}).items()}
    if paired:
        box = st.expander("Names that were paired", key="paired_names", on_change="rerun")
        with box, st.container(horizontal=True):
            for (file, name), team in paired.items() if box.open else ():
                choose(file, name, team)


def columns(draft: Draft, reading: Reading, sheet: Sheet) -> None:
    """What each column was taken for, or why it is not used, and a way to change any."""
    file, found = sheet.table.name, reading.columns(sheet)
    roles = dict(zip(found.index, found["role"], strict=True))
    headers = sorted(roles, key=lambda header: (roles[header] == "ignore", roles[header].endswith("_stat")))
    found = found.loc[headers]
    taken = found["role"].map(ROLES) + (": " + found["book"] + found["reason"]).replace(": ", "")
    show_rows(pd.DataFrame({"Column": headers, "Taken for": taken, "Example": found["example"]}))
    left, right = st.columns(2)
    header = left.selectbox("Change column", list(roles), key=_column_key(sheet), help="Pick one to correct.")

    def assign(role: str) -> None:
        # Two columns cannot share a role such as the home score, so they trade.
        holder = None if can_repeat(role) else sheet.header(role)
        draft.answer(file, {"columns": ({holder: roles[header]} if holder else {}) | {header: role}})

    with right:
        pick("Take it for", f"{file} {header}", ROLES, roles[header], assign, "What this column holds.")


def rows(draft: Draft, reading: Reading, sheet: Sheet) -> None:
    """The rows that were left out, each with its reason, and a way to leave out more."""
    file, aside = sheet.table.name, reading.set_aside
    aside = aside.loc[aside["file"] == file, ["row", "reason"]]
    if len(aside):
        st.caption(f"{count(aside['row'].nunique(), 'row')} left out:")
        show_rows(aside.rename(columns=str.capitalize))
    elif reading.league:
        st.caption("No row was left out.")

    def exclude(typed: str) -> None:
        if re.fullmatch(r"([\s,;]|[0-9]{1,7}\b)*", typed):
            numbers = sorted({int(number) for number in re.findall(r"\d+", typed)})
            draft.set_choices({file: {**draft.choices(file), "exclude": numbers}})
        else:
            st.toast("Type the rows' numbers with commas between them, such as 4, 17.")

    excluded = ", ".join(map(str, draft.choices(file).get("exclude", ())))
    about = (
        "Their numbers, as in a spreadsheet and in the preview below. Delete a number to put its row back."
    )
    st.text_input(
        "Rows to leave out",
        excluded,
        help=about,
        placeholder="Such as 4, 17",
        **bound(exclude, file, excluded),
    )


def signs(draft: Draft, reading: Reading, sheet: Sheet) -> None:
    """The first few columns of lines, and whichever one is picked for changing: a real row in words."""
    file = sheet.table.name
    for at, line in enumerate(reading.assumed(file, "spread_sign")):
        if at < _LINES_SHOWN or line.entry == st.session_state.get(_column_key(sheet)):
            with st.container(horizontal=True, vertical_alignment="center"):
                st.markdown(plain(line.readback))
                if line.value:
                    st.button(
                        "Reverse",
                        f"sign {file} {line.entry}",
                        "Press this if the other team was the favourite.",
                        _setter(draft, file, "spread_sign", line.entry),
                        ("negative" if line.value == "positive" else "positive",),
                        icon=":material/swap_horiz:",
                    )


def assumptions(draft: Draft, reading: Reading, sheet: Sheet) -> None:
    """A control for each thing about a table that was worked out or answered."""
    file = sheet.table.name
    values: dict[str, Any] = {
        **{each.argument: each.value for each in reading.assumed(file)},
        **draft.choices(file),
    }
    if "team" in values:
        about = "The file does not name its own team, so this came from the file's name."
        store = _setter(draft, file, "team")
        st.text_input(
            "Whose log is this?", values["team"], 80, help=about, **bound(store, "team", file, values["team"])
        )
    if "season" in values:
        _season(draft, file, values["season"])
    for argument, (label, options, about) in _LISTS.items():
        if argument in values:
            pick(label, file, options, values[argument], _setter(draft, file, argument), about)
    _day(draft, reading, file, "regular_season_start")


def league_settings(draft: Draft, reading: Reading, *, stands_alone: bool) -> None:
    """The controls for what holds for all the files."""
    chosen = draft.choices().get("sport")
    if stands_alone and (reading.league or chosen):
        pick(
            "League",
            "",
            {name: name for name in known_sports()} | {"other": "Another league"},
            chosen or (reading.league and reading.league.sport) or "other",
            _setter(draft, "", "sport"),
            "In a known league, a franchise's old names and codes count as one team.",
        )
    _day(draft, reading, "", "regular_season_end")


def _season(draft: Draft, file: str, season: int | None) -> None:
    about = "The year in which the season starts: 2024 for 2024-25."
    store = _setter(draft, file, "season")
    st.number_input("Season", 1, 9999, season, help=about, width=200, **bound(store, "season", file, season))


def _day(draft: Draft, reading: Reading, file: str, argument: str) -> None:
    """The day on which a regular season starts or ends, where the file does not flag it."""
    days = {str(each.entry): date.fromisoformat(each.value) for each in reading.assumed(file, argument)}
    if not days:
        return
    (label, about), seasons = _DAYS[argument], sorted(days, reverse=True)
    season = seasons[0]
    if len(seasons) > 1:
        season = st.selectbox(
            "Season to check", seasons, key=f"{argument} {seasons}", help=f"{label}, for each."
        )
    store = _setter(draft, file, argument, season)
    limits = date(1800, 1, 1), date(2251, 1, 1)
    shown = bound(lambda day: store(str(day)), argument, file, season, days[season])
    st.date_input(label, days[season], *limits, help=about, format="YYYY-MM-DD", **shown)


def _column_key(sheet: Sheet) -> str:
    return f"column {sheet.table.name} {hash(tuple(sheet.table.columns))}"


def _setter(draft: Draft, file: str, argument: str, entry: str | None = None) -> Callable[[Any], None]:
    return lambda value: draft.answer(
        file, cast(Choices, {argument: value if entry is None else {entry: value}})
    )
