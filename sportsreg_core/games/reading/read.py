"""`read_league` and `add_files`: any mix of files in, one League out."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from os import PathLike
from pathlib import Path, PurePath
from typing import BinaryIO, Unpack

import numpy as np
import pandas as pd

from sportsreg_core.errors import DataError
from sportsreg_core.games.assemble import assemble_team_rows
from sportsreg_core.games.league import League
from sportsreg_core.games.reading import limits
from sportsreg_core.games.reading.choices import Choices, check_choices
from sportsreg_core.games.reading.columns import assign_roles, no_games
from sportsreg_core.games.reading.files import read_grids
from sportsreg_core.games.reading.headers import find_table
from sportsreg_core.games.reading.in_use import part_of
from sportsreg_core.games.reading.layouts import Sport
from sportsreg_core.games.reading.merge import merge_parts
from sportsreg_core.games.reading.names import Names, find_sport
from sportsreg_core.games.reading.parts import Part, read_part
from sportsreg_core.games.reading.roles import BY_TEAM, shape_of
from sportsreg_core.games.reading.rows import keep_games
from sportsreg_core.games.reading.seasons import label_seasons
from sportsreg_core.games.reading.table import Note, Table, listed
from sportsreg_core.games.reading.team_rows import (
    find_opponents,
    is_standings,
    league_of_team_rows,
    read_standings,
)

Source = str | PathLike[str] | tuple[str, bytes] | BinaryIO


@dataclass
class Reading:
    """How far reading got: the league, or else the error or question that stopped it."""

    tables: list[Table] = field(default_factory=list)
    league: League | None = None
    error: DataError | None = None
    notes: list[Note] = field(default_factory=list)
    regular_season_ends: dict[int, date] = field(default_factory=dict)
    """For the seasons whose playoffs are not flagged."""


def read_league(
    *sources: Source,
    name: str | None = None,
    per_file: Mapping[str, Choices] | None = None,
    **choices: Unpack[Choices],
) -> League:
    """Read files of games, stats, lines or models, and join them on the game.

    A source is a path, an open binary file, or a pair of a file's name and its bytes. `choices` settle what
    the files leave open, and `per_file` does so for one file at a time, by its name. Raises `DataError` for a
    file that cannot be used, or that could be read in two ways.

        league = read_league("games.csv", "my_lines.xlsx", spread_sign={"Line": "negative"})
    """
    return _league(try_reading(sources, name=name, per_file=per_file, choices=choices))


def add_files(
    league: League,
    *sources: Source,
    name: str | None = None,
    per_file: Mapping[str, Choices] | None = None,
    **choices: Unpack[Choices],
) -> League:
    """Join further files to a league, as `read_league` would. What the league already knows is kept."""
    return _league(try_reading(sources, onto=league, name=name, per_file=per_file, choices=choices))


def try_reading(
    sources: Sequence[Source],
    *,
    onto: League | None = None,
    name: str | None = None,
    per_file: Mapping[str, Choices] | None = None,
    choices: Choices | None = None,
) -> Reading:
    """Like `read_league`, but it raises no DataError and shows its work, for a page to display."""
    reading = Reading()
    try:
        files = _open(sources)
        for file, data in files.items():
            _add_tables(reading, file, data, choices or {}, per_file or {})
        for each in [choices or {}, *(per_file or {}).values()]:
            check_choices(each, {header for table in reading.tables for header in table.cells})
        titles = [*([onto.name] if onto else []), *(PurePath(file).stem for file in files)]
        name = name or (" + ".join(titles) if len(titles) < 3 else f"{titles[0]} + {len(titles) - 1} files")
        reading.league = _build(reading, name, onto, choices or {})
    except DataError as error:
        reading.error = error
    return reading


def _league(reading: Reading) -> League:
    if reading.league is None:
        raise reading.error or DataError("Nothing was read.")
    return reading.league


def _open(sources: Iterable[Source]) -> dict[str, bytes]:
    files: dict[str, bytes] = {}
    for source in sources:
        if isinstance(source, tuple):
            name, data = source
        elif isinstance(source, str | PathLike):
            name = Path(source).name
            try:
                limits.check_bytes(name, Path(source).stat().st_size)
                data = Path(source).read_bytes()
            except OSError as error:
                raise DataError(
                    f"{source}: it cannot be opened ({error.strerror}). Check the path."
                ) from error
        else:
            name, data = (
                PurePath(str(getattr(source, "name", "table"))).name,
                source.read(limits.MAX_BYTES + 1),
            )
        while name in files:
            name = f"{PurePath(name).stem} (again){PurePath(name).suffix}"
        files[name] = data
    if not files:
        raise DataError("No file was given. Pass at least one.")
    return files


def _add_tables(
    reading: Reading, file: str, data: bytes, choices: Choices, per_file: Mapping[str, Choices]
) -> None:
    """A workbook's sheets that hold no games are passed over, as long as one sheet does."""
    grids = read_grids(file, data)
    tables, failures = [], []
    for grid in grids:
        try:
            table = find_table(grid, choices | per_file.get(file, {}) | per_file.get(grid.name, {}))
        except DataError as error:
            failures.append(error)
            continue
        tables.append(table)
    if not tables:
        raise failures[0]
    known = len(reading.tables)
    reading.tables += tables
    for table in tables:
        assign_roles(table)
    usable = [table for table in tables if shape_of(table.roles.values())]
    if not usable:
        raise no_games(tables[0])
    reading.tables[known:] = usable
    if passed := [grid.name for grid in grids if all(table.name != grid.name for table in usable)]:
        reading.notes.append(
            Note(
                file,
                f"sheets with no games were left out: {listed(name[len(file) + 2 : -1] for name in passed)}.",
            )
        )


def _build(reading: Reading, name: str, onto: League | None, choices: Choices) -> League:
    shapes = [shape_of(table.roles.values()) or BY_TEAM for table in reading.tables]
    for table, shape in zip(reading.tables, shapes, strict=True):
        keep_games(table, shape)
    sport = find_sport(reading.tables, onto)
    names = Names(sport, reading.tables, onto.team_games["team"].unique() if onto else ())
    parts = [
        read_part(table, shape, names)
        for table, shape in zip(reading.tables, shapes, strict=True)
        if not is_standings(table)
    ]
    # The fullest account of the games leads, whatever order the files came in.
    parts.sort(
        key=lambda part: (
            not part.has_games,
            not part.played.any(),
            np.isnan(part.facts["day"]).all(),
            -len(part.table.rows),
            part.table.name,
        )
    )
    if onto is not None and len(onto.team_games):
        parts.insert(0, part_of(onto))
    records = [read_standings(table, names) for table in reading.tables if is_standings(table)]
    if parts:
        label_seasons([part.facts["season"] for part in parts], [part.facts["day"] for part in parts], sport)
        league = _from_parts(reading, name, parts, sport, choices)
        if records:
            reading.notes.append(
                Note("", "The standings were left out, because the games give each team's record.")
            )
    else:
        standings = pd.concat([*([onto.standings] if onto else []), *records]).drop_duplicates(
            ["season", "team"], keep="last"
        )
        empty = pd.DataFrame({"season": [], "team": pd.Series(dtype="str"), "game_number": []})
        league = replace(
            assemble_team_rows(name, empty, sport=sport.name if sport else None),
            standings=standings.reset_index(drop=True),
        )
    if onto is not None and onto.truth is not None:
        if len(league.team_games) != len(onto.team_games):
            raise DataError("Real games cannot be added to a simulated league. Use the files on their own.")
        league = replace(league, truth=onto.truth.reset_index(drop=True))
    reading.notes += [
        *(note for table in reading.tables for note in table.notes.values()),
        *(Note("", text) for text in league.notes),
    ]
    stats = set(league.stats)
    aliases = {
        header: stat
        for part in reversed(parts)
        for header, stat in part.aliases.items()
        if stat in stats and header not in stats
    }
    return replace(
        league,
        notes=(*(onto.notes if onto else ()), *(note.spelled() for note in reading.notes)),
        stat_aliases=aliases,
    )


def _from_parts(
    reading: Reading, name: str, parts: list[Part], sport: Sport | None, choices: Choices
) -> League:
    scheduled = [part for part in parts if part.has_games]
    figures_only = all(part.by_team and any(part.stats) and not part.played.any() for part in scheduled)
    if figures_only:
        return league_of_team_rows(name, parts, sport.name if sport else None)
    league, reading.regular_season_ends = merge_parts(name, scheduled, sport, choices)
    if bare := [part for part in parts if not part.has_games]:
        for part in bare:
            find_opponents(part, league)
        league = replace(merge_parts(name, [part_of(league), *bare], sport, choices)[0], notes=league.notes)
    return league
