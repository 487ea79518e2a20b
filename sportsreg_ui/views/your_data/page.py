"""The page, top to bottom: the files, what was found in them, what saving changes, and two views."""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from sportsreg_core.errors import SportsRegError
from sportsreg_core.export import file_stem, to_csv
from sportsreg_core.games import UNNAMED_BOOK, League, team_name
from sportsreg_core.games.reading import Reading, Sheet, cleaned_table
from sportsreg_core.games.reading.vocabulary import rules
from sportsreg_core.shipped import DATA
from sportsreg_core.words import count, listed
from sportsreg_core.workspace import Draft, lacks_results
from sportsreg_ui import frame, sidebar, sources
from sportsreg_ui.frame import Stat
from sportsreg_ui.text import plain, season_text
from sportsreg_ui.views.your_data import corrections, files, questions
from sportsreg_ui.views.your_data.widgets import show_rows

_PREVIEW_ROWS, _ROWS_LISTED = 100, 40
_CSV: dict[str, Any] = {"mime": "text/csv", "on_click": "ignore", "icon": ":material/download:"}
_VIEWS = ("How it was read", "Cleaned table")


def show() -> None:
    draft = files.current()
    files.uploader(draft)
    listing = st.container()
    with st.spinner("Reading your files"):
        source = files.place(draft)
        # Loaded without the visitor's saved prices, which must not become part of a league's files.
        base = _loaded(source)
        reading = draft.read(base) if draft.names and (base or not source) else None
    if draft.saved or draft.dropped:
        with listing:
            files.listing(draft, source)
    if reading:
        _check(draft, reading, source, base)
    elif draft.saved:
        if not draft.names:
            st.info("A league needs a file. Drop one in, or delete the league.")
        files.save(draft, None, source, base)
    else:
        row = st.container(horizontal=True, gap="xsmall", vertical_alignment="center")
        row.caption("Most sites' files open as they are. Or start from a template:", width="content")
        for name, label in rules("choices")["templates"].items():
            data = (DATA / "templates" / f"{name}.csv").read_bytes()
            row.download_button(label, data, f"{name}.csv", type="tertiary", **_CSV)
        if in_use := _loaded(sources.chosen()):
            _summary(in_use, f"The data in use, {in_use.name}, has")
            if frame.pick_view("data_view", _VIEWS) == _VIEWS[0]:
                _notes(in_use.notes)
            else:
                _cleaned(in_use, in_use.name)


def _loaded(source: str | None) -> League | None:
    """A source's league, if it opens. The sidebar says why one does not."""
    with suppress(SportsRegError):
        return sources.load(source) if source else None
    return None


def _check(draft: Draft, reading: Reading, source: str | None, base: League | None) -> None:
    if league := reading.league:
        _summary(league, "Together they have" if base else "Found" if draft.changed else "It has")
    else:
        questions.ask(reading, draft.answer)
    # What is wrong with a row is seen before saving; the other notes can wait for their view.
    if doubts := [note for note in reading.notes if note.rows]:
        left_out = len(reading.set_aside)
        title = f"Left out: {count(left_out, 'row')}." if left_out else "Check these rows."
        _notes([note.spelled(_ROWS_LISTED) for note in doubts], f":orange[:material/warning:] **{title}**")
    questions.pair_names(reading, league or base, draft.answer)
    if sheet := _chosen_sheet(reading):
        with st.container(horizontal=True, vertical_alignment="bottom"):
            corrections.structure(draft, reading, sheet, stands_alone=base is None)
        corrections.signs(draft, reading, sheet)
    files.save(draft, league, source, base)
    if draft.dropped and source in (None, sources.SAMPLE) and not draft.saved and lacks_results(reading):
        st.info("These files have no results. Choose their league in the sidebar, and they are added to it.")
        sidebar.offer_data("own")
    if league and frame.pick_view("data_view", _VIEWS) == _VIEWS[1]:
        _cleaned(league, draft.saved.name if draft.saved else league.name)
        return
    if sheet:
        corrections.columns_and_rows(draft, reading, sheet)
    _notes([note.spelled() for note in reading.notes if not note.rows])
    if sheet:
        with st.expander("As in the file", not league, key=f"in_file {not league}", on_change="rerun") as box:
            if box.open:
                cells = {header: each.cells[:_PREVIEW_ROWS] for header, each in sheet.columns.items()}
                show_rows(pd.DataFrame(cells, index=sheet.rows[:_PREVIEW_ROWS]), hide_index=False)


def _summary(league: League, opening: str) -> None:
    games, players = league.games, league.player_games
    tables = {"team-game": league.team_games, "record": league.standings, "player-game": players}
    noun, rows = next((each for each in tables.items() if len(each[1])), ("player-game", players))
    sport = f"{league.sport} " if league.sport else ""
    what = count(len(games), f"{sport}game") if len(games) else count(len(rows), sport + noun)
    if coming := (games["home_score"].isna() & ~games["forfeit"]).sum():
        what += f" ({coming:,} still to play)"
    logged = listed(team_name(league.sport, team) for team in sorted(league.logged_teams))
    whose = [logged or count(rows["team"].nunique(), "team")] if rows is not players else []
    whose += [count(players["player"].nunique(), "player")] if len(players) else []
    when = season_text(league.rules, *map(int, rows["season"].unique()))
    books = {*league.quotes["book"].unique()} - {UNNAMED_BOOK}
    lined = games["market_margin"].count()
    forecast = league.models.notna().any(axis=1).sum()
    priced = f"prices from {count(len(books), 'book')}" if books else None
    covered = f"on {count(forecast, 'game')}" if forecast else None
    stats = sum(not stat.startswith("opp_") for stat in league.stats)
    found = [
        Stat("Playoff games", f"{games['playoff'].sum():,}", help="They do not count in the table."),
        Stat("With a line", f"{lined:,}", priced, "Games that have the market's spread."),
        Stat("Stats", str(stats), help="Figures for each team and game."),
        Stat("Models", str(len(league.model_kinds)), covered, "Forecasts to set against the market."),
    ]
    shown = [figure for figure in found if figure.value != "0" or figure.detail]
    frame.answer(f"{opening} {what} for {' and '.join(whose)} in {when}.", *shown)


def _chosen_sheet(reading: Reading) -> Sheet | None:
    """The table that the visitor picks: at first the one with the problem, or else the newest."""
    names = [sheet.name for sheet in reading.sheets]
    at = next((at for at, name in enumerate(names) if reading.message.startswith(name)), len(names) - 1)
    if len(names) > 1:
        at = names.index(st.selectbox("File", names, at, help="Each file is read on its own.", width=480))
    return reading.sheets[at] if names else None


def _notes(notes: Sequence[str], title: str = "**Assumed or not used**") -> None:
    if notes:
        with st.container(height=260 if len(notes) > 8 else "content"):
            st.markdown("\n".join([title, *(f"- {plain(note)}" for note in notes)]))


def _cleaned(league: League, name: str) -> None:
    """Each table's last rows. Only a download makes the whole cleaned table."""
    latest = league.without(league.games.index[:-_PREVIEW_ROWS]) if len(league.games) else league
    for title, table in {"Cleaned": cleaned_table(latest), "Players": league.player_games}.items():
        if len(table):
            shown = table.tail(_PREVIEW_ROWS).dropna(axis=1, how="all")
            unused = [header for header in shown.select_dtypes(bool) if not shown[header].any()]
            show_rows(shown.drop(columns=[*unused, "id", "sport"], errors="ignore"))
            label, file = f"Download the {title.lower()} table", f"{file_stem(name, title)}.csv"
            whole = (lambda: to_csv(cleaned_table(league))) if title == "Cleaned" else partial(to_csv, table)
            st.download_button(label, whole, file, **_CSV)
