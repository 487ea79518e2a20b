"""Runs the stages in order."""

import re
from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from sportsreg_core.errors import DataError
from sportsreg_core.games.league import League
from sportsreg_core.games.reading.cells.rows import filled_down
from sportsreg_core.games.reading.cells.typed import TypedSheet, type_cells
from sportsreg_core.games.reading.checks import audit_games, check_scales
from sportsreg_core.games.reading.choices import BadRows, Choices, check_headers, day_number, with_choices
from sportsreg_core.games.reading.games.fold import fold_rows
from sportsreg_core.games.reading.games.game_set import GameSet
from sportsreg_core.games.reading.games.rows import read_rows
from sportsreg_core.games.reading.join import figures
from sportsreg_core.games.reading.join.league import games_of, league_of
from sportsreg_core.games.reading.join.merge import join_games
from sportsreg_core.games.reading.join.seasons import label_seasons
from sportsreg_core.games.reading.names import name_teams
from sportsreg_core.games.reading.notes import Note, record, recording
from sportsreg_core.games.reading.roles.assign import assign_roles
from sportsreg_core.games.reading.roles.packed import with_teams_of_ids
from sportsreg_core.games.reading.roles.sheet import BY_TEAM, SCORES, Sheet
from sportsreg_core.games.reading.roles.unused import account_for_columns
from sportsreg_core.games.reading.tables.files import read_grids
from sportsreg_core.games.reading.tables.headers import find_table, side_by_side
from sportsreg_core.games.reading.tables.lines_of_text import table_of_lines
from sportsreg_core.games.reading.tables.table import TextTable
from sportsreg_core.games.sports import Sport
from sportsreg_core.words import listed

_STARTS_WITH_ODDS = re.compile(rb"\s*[^\r\n]* [+-]\d{3}\b")
_WHEN = ("date", "week", "game_number")
PerFile = Mapping[str, Choices]


def read_tables(files: dict[str, bytes], onto: League | None, choices: Choices, per_file: PerFile) -> League:
    """The league in these files, joined to the one in use."""
    sheets = [each for file in files.items() for each in find_sheets(*file, onto, choices, per_file)]
    for each in (choices, *per_file.values()):
        check_headers(each, {header for sheet in sheets for header in sheet.columns})
    for sheet in sheets:
        account_for_columns(sheet)
    sheets = name_teams(sheets, onto)
    read: list[TypedSheet | GameSet] = []
    for sheet in sheets:
        # In a league of one's own, each file follows on from the one before it.
        if read and isinstance(last := read[-1], GameSet) and not (sheet.sport.name or onto):
            latest = np.fmax.reduce(last.facts["day"][last.played], initial=np.nan)
            sheet = replace(sheet, today=day_number(day) if (day := sheet.choices.get("as_of")) else latest)
        read.append(_good_rows(sheet))
    standings = [each for each in read if isinstance(each, TypedSheet)]
    tables = sorted((each for each in read if isinstance(each, GameSet)), key=_rank)
    if tables or (onto and len(onto.team_games)):
        for typed in standings:
            typed.note("these standings were left out, because the games give each team's record.")
        league = _league(tables, onto, sheets[0].sport, with_choices(choices, *per_file.values()))
    else:
        league = figures.league_of_standings(standings, onto)
    aliases = {header: stat for table in reversed(tables) for header, stat in table.aliases.items()}
    aliases, stats = aliases | dict(onto.stat_aliases if onto else {}), set(league.team_games.columns)
    aliases = {header: stat for header, stat in aliases.items() if stat in stats and header not in stats}
    league = replace(league, stat_aliases=aliases)
    return _carried_over(league, onto) if onto else league


def find_sheets(
    file: str, data: bytes, onto: League | None, choices: Choices, per_file: PerFile
) -> list[Sheet]:
    """One file's tables, with their columns' roles. Those with no games are passed over, if any has some."""

    def sheet_of(table: TextTable) -> Sheet:
        table, roles = with_teams_of_ids(table, onto)
        own = with_choices({"columns": roles}, choices, per_file.get(file, {}), per_file.get(table.name, {}))
        sheet = assign_roles(table, own)
        # A known league's results may be any season's. Other sheets are about the days at hand.
        if onto is None or (onto.sport and sheet.headers(*SCORES)) or onto.games["date"].isna().all():
            return sheet
        latest = max([onto.games["date"].min(), *onto.played["date"].dropna().tail(1)])
        return replace(sheet, today=day_number(own.get("as_of", latest)))

    grids = [part for grid in read_grids(file, data) for part in side_by_side(grid)]
    tables, failures = [], []
    with recording() as notes:
        for grid in grids:
            try:
                tables.append(find_table(grid))
            except DataError as error:
                failures.append(error)
        found = list(map(sheet_of, tables))
    # A table starts with its title or its headers, and never with odds.
    is_table = any(sheet.has_teams for sheet in found) and not _STARTS_WITH_ODDS.match(data)
    if not is_table and grids[0].separator and (lines := table_of_lines(file, data)):
        found, notes = [sheet_of(lines)], []
    if not found:
        raise failures[0]
    with_teams = [sheet for sheet in found if sheet.has_teams]
    # A mere list of teams says nothing of opponents, records or days.
    telling = (each for each in with_teams if not each.is_bare or each.is_standings or each.headers(*_WHEN))
    sheets = list(telling) or with_teams or found[:1]
    used = {sheet.name for sheet in sheets}
    record(*sheets, *(note for note in notes if note.file in used))
    if tabs := [grid.name[len(file) + 2 : -1] or "the first" for grid in grids if grid.name not in used]:
        record(Note(file, f"sheets with no games were left out: {listed(tabs)}."))
    return sheets


def _good_rows(sheet: Sheet) -> TypedSheet | GameSet:
    """A sheet's games or standings. It is read again without any bad row, which so changes no other."""
    sheet = filled_down(sheet)
    while True:
        try:
            with recording() as notes:
                typed = type_cells(sheet)
                rows = typed if sheet.is_standings else read_rows(typed)
            record(*notes)
            return rows
        except BadRows as bad:
            spoiled = np.isin(sheet.rows, list(bad.problems))
            if 2 * spoiled.sum() >= len(spoiled):
                raise
            for row, problem in bad.problems.items():
                record(Note(sheet.name, f"{problem} The row was left out.", (row,), left_out=True))
            sheet = sheet.without(spoiled)


def _league(tables: list[GameSet], onto: League | None, sport: Sport, choices: Choices) -> League:
    """The league of the tables' games, or else of their teams' figures; and any players' games."""
    check_scales(tables, onto)
    known = games_of(onto, sport) if onto and len(onto.games) else None
    # Opponents with no results are games only beside some that have results, or that have no figures.
    listings = [each for each in tables if each.sheet.shape != BY_TEAM or not each.stats or each.played.any()]
    has_games = known or any(map(_is_of_games, listings))
    for at, table in enumerate(tables):
        if has_games and _is_of_games(table):
            tables[at] = audit_games(fold_rows(table), leading=not (known or at))
    tables = label_seasons(known, tables, choices) if tables else []
    players = [figures.team_rows(each) for each in tables if "player" in each.facts]
    tables = [each for each in tables if "player" not in each.facts]
    for games in tables if has_games else ():
        known = join_games(known, games, in_use=onto is not None)
    if known is not None:
        league = league_of(known, onto, choices)
    elif rows := [*map(figures.team_rows, tables)] or [*map(figures.teams_of_players, players)]:
        league = figures.league_of_team_rows(rows, onto, sport.name or None)
    else:
        assert onto is not None
        league = onto
    return replace(league, player_games=figures.player_games(onto, players)) if players else league


def _carried_over(league: League, onto: League) -> League:
    """The league with what the league in use had besides its games."""
    if onto.truth is not None:
        if (len(league.played), len(league.games)) != (len(onto.played), len(onto.games)):
            raise DataError("Real games cannot be added to a simulated league. Use the files on their own.")
        league = replace(league, truth=onto.truth.reset_index(drop=True))
    players = league.player_games if len(league.player_games) else onto.player_games
    return replace(league, feed_starts=onto.feed_starts, player_games=players)


def _is_of_games(rows: GameSet) -> bool:
    return rows.has_opponents and "player" not in rows.facts


def _rank(rows: GameSet) -> tuple[bool, bool, bool, int, str]:
    """The fullest account of the games leads, whatever order the files came in."""
    undated = bool(np.isnan(rows.facts["day"]).all())
    return not _is_of_games(rows), not rows.played.any(), undated, -len(rows), rows.sheet.name
