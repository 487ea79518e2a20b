"""`read_league` and `add_files`: any mix of files in, one League out."""

from collections.abc import Iterable, Mapping, Sequence
from os import PathLike
from pathlib import Path, PurePath
from typing import BinaryIO, Unpack

from sportsreg_core.errors import DataError
from sportsreg_core.games.league import League
from sportsreg_core.games.reading import limits
from sportsreg_core.games.reading.build import Reading, build_league
from sportsreg_core.games.reading.choices import Choices, check_choices
from sportsreg_core.games.reading.columns import assign_roles, no_games
from sportsreg_core.games.reading.files import read_grids
from sportsreg_core.games.reading.headers import find_table
from sportsreg_core.games.reading.roles import shape_of
from sportsreg_core.games.reading.standings import is_standings
from sportsreg_core.games.reading.table import Note, Table, listed

Source = str | PathLike[str] | tuple[str, bytes] | BinaryIO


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
        reading.league = build_league(reading, name, onto, choices or {})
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
    reading.tables[known:] = usable = [table for table in usable if not _is_list_of_teams(table)] or usable
    kept = {table.name for table in usable}
    if passed := [grid.name[len(file) + 2 : -1] for grid in grids if grid.name not in kept]:
        reading.notes.append(Note(file, f"sheets with no games were left out: {listed(passed)}."))


def _is_list_of_teams(table: Table) -> bool:
    return table.is_bare and not (is_standings(table) or table.headers("date", "week", "game_number"))
