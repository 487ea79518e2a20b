"""The controls for all that the reader worked out about some files, each of which the user may change."""

import re
from collections.abc import Callable
from datetime import date
from typing import Any, cast

import pandas as pd
import streamlit as st

from sportsreg_core.games import known_sports
from sportsreg_core.games.reading import ROLES, Choices, Reading, Sheet, can_repeat
from sportsreg_core.games.reading.vocabulary import rules
from sportsreg_core.workspace import Draft
from sportsreg_ui.text import plain
from sportsreg_ui.views.your_data.questions import season
from sportsreg_ui.views.your_data.widgets import WIDTH, bound, pick, show_rows

_WORDS = rules("choices")
_LINES_SHOWN = 3


def structure(draft: Draft, reading: Reading, sheet: Sheet, *, stands_alone: bool) -> None:
    """Which league it is, its seasons and playoffs, and what was worked out about one of its tables."""
    file = sheet.name
    values: dict[str, Any] = {each.argument: each.value for each in reading.assumed(file)}
    values |= draft.choices(file)
    if stands_alone:
        sport = draft.choices().get("sport") or reading.sport or "other"
        options = {name: name for name in known_sports()} | {"other": "A league of its own"}
        about = "In a known league, a franchise's old names and codes count as one team."
        pick("Which league", "", options, sport, _setter(draft, "", "sport"), about)
    for starts in (each for each in reading.assumed("", "season_starts") if each.options):
        about = "The days on which play resumes after a break. With none chosen, it is all one season."
        shown = bound(_setter(draft, "", "season_starts"), starts)
        label, days = "A new season starts on", starts.options
        st.multiselect(label, days, starts.value, help=about, placeholder="One season", width=WIDTH, **shown)
    if "team" in values:
        about = "The file does not name its own team, so this came from the file's name."
        shown = bound(_setter(draft, file, "team"), "team", file, values["team"])
        st.text_input("Whose log is this?", values["team"], 80, help=about, width=WIDTH, **shown)
    if "season" in values:
        season(_setter(draft, file, "season"), file, values["season"])
    for argument, words in _WORDS["lists"].items():
        if argument in values:
            store = _setter(draft, file, argument)
            pick(words["label"], file, words["options"], values[argument], store, words["help"])
    for argument in _WORDS["days"]:
        _day(draft, reading, "" if argument == "regular_season_end" else file, argument)


def _day(draft: Draft, reading: Reading, file: str, argument: str) -> None:
    """A day that the file does not give: for the table, or for any one of its seasons."""
    days = {each.entry: date.fromisoformat(each.value) for each in reading.assumed(file, argument)}
    (label, about), seasons = _WORDS["days"][argument].values(), list(days)[::-1]
    if len(seasons) > 1:
        key = f"{argument} {seasons}"
        seasons = [st.selectbox("Season to check", seasons, key=key, help=f"{label}, for each.", width=WIDTH)]
    for entry in seasons:
        store = _setter(draft, file, argument, entry)
        shown = bound(lambda day, store=store: store(str(day)), argument, file, entry, days[entry])  # type: ignore[misc]
        limits = date(1800, 1, 1), date(2251, 1, 1)
        st.date_input(label, days[entry], *limits, help=about, format="YYYY-MM-DD", width=WIDTH, **shown)


def signs(draft: Draft, reading: Reading, sheet: Sheet) -> None:
    """The first few columns of lines, and whichever one is picked for changing: a real row in words."""
    file = sheet.name
    for at, line in enumerate(reading.assumed(file, "spread_sign")):
        if at < _LINES_SHOWN or line.entry == st.session_state.get(_column_key(sheet)):
            row = st.container(horizontal=True, vertical_alignment="center")
            row.markdown(plain(line.readback))
            if line.value:
                about = "Press this if the other team was favoured."
                store = _setter(draft, file, "spread_sign", line.entry)
                other = "negative" if line.value == "positive" else "positive"
                row.button("Reverse", f"sign {file} {line.entry}", about, store, (other,))


def columns_and_rows(draft: Draft, reading: Reading, sheet: Sheet) -> None:
    """What each column was taken for, or why it is not used; and ways to change any, or to leave out rows."""
    file, headers = sheet.name, list(sheet.columns)
    roles = dict.fromkeys(headers, "ignore") | dict(sheet.roles)
    roles |= {str(each.entry): each.value for each in reading.assumed(file, "columns")}
    details = {header: f": {detail}" for header, detail in {**sheet.books, **sheet.unused}.items()}
    taken = [ROLES[role] + details.get(header, "") for header, role in roles.items()]
    examples = ["".join(sheet[header].sample[:1]) for header in headers]
    show_rows(pd.DataFrame({"Column": headers, "Taken for": taken, "Example": examples}))
    holders = {role: sheet.header(role) for role in sheet.roles.values() if not can_repeat(role)}

    def assign(role: str) -> None:
        # Two columns cannot share a role such as the home score, so they trade.
        traded = {holder: roles[header]} if (holder := holders.get(role)) else {}
        draft.answer(file, {"columns": traded | {header: role}})

    def exclude(typed: str) -> None:
        if re.fullmatch(r"([\s,;]|[0-9]{1,7}\b)*", typed):
            numbers = sorted({int(number) for number in re.findall(r"\d+", typed)})
            draft.answers[file] = {**draft.choices(file), "exclude": numbers}
        else:
            st.toast("Type the rows' numbers with commas between them, such as 4, 17.")

    with st.container(horizontal=True, vertical_alignment="bottom"):
        about = "Pick one to correct."
        header = st.selectbox("Change column", headers, key=_column_key(sheet), help=about, width=WIDTH)
        pick("Take it for", f"{file} {header}", ROLES, roles[header], assign, "What this column holds.")
        rows = ", ".join(map(str, draft.choices(file).get("exclude", ())))
        about = "Their numbers, as in a spreadsheet, such as 4, 17. Delete a number to put its row back."
        st.text_input("Rows to leave out", rows, help=about, width=WIDTH, **bound(exclude, file, rows))
        if draft.choices(file):
            about = "Read this file afresh, without your answers and changes."
            st.button("Forget corrections", None, about, draft.answers.update, ({file: {}},))


def _column_key(sheet: Sheet) -> str:
    return f"column {sheet.name} {hash(tuple(sheet.columns))}"


def _setter(draft: Draft, file: str, argument: str, entry: str | None = None) -> Callable[[Any], None]:
    return lambda value: draft.answer(file, cast(Choices, {argument: {entry: value} if entry else value}))
