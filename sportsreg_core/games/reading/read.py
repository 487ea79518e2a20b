"""`read_league` and `add_files`: any mix of files in, one League out. `try_reading` also shows its work."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from os import PathLike
from pathlib import Path, PurePath
from typing import BinaryIO, Unpack

import pandas as pd

from sportsreg_core.errors import DataError
from sportsreg_core.games.league import League
from sportsreg_core.games.reading import limits
from sportsreg_core.games.reading.choices import Choices, Question, check_choices
from sportsreg_core.games.reading.notes import Assumption, Note, record, recording
from sportsreg_core.games.reading.odds_reply import is_reply, read_reply
from sportsreg_core.games.reading.pipeline import PerFile, find_sheets, read_tables
from sportsreg_core.games.reading.roles.sheet import Sheet

Source = str | PathLike[str] | BinaryIO | pd.DataFrame | tuple[str, bytes | pd.DataFrame]


@dataclass(frozen=True, repr=False)
class Reading:
    """The league, or else the error or question that stopped it; and all that was found out until then."""

    league: League | None
    error: DataError | None
    entries: Sequence[object] = ()

    def result(self) -> League:
        """The league. Raises the error if there is none."""
        if self.league is None:
            raise self.error or DataError("Nothing was read.")
        return self.league

    @property
    def message(self) -> str:
        """What stopped it, in words that name no Python argument."""
        return self.error.wording if isinstance(self.error, Question) else str(self.error or "")

    @property
    def sheets(self) -> list[Sheet]:
        return [entry for entry in self.entries if isinstance(entry, Sheet)]

    @cached_property
    def notes(self) -> list[Note]:
        """Each note once, with all the rows that it is about, and the first few as they were typed."""
        rows: dict[Note, set[int]] = {}
        for note in (entry for entry in self.entries if isinstance(entry, Note)):
            rows.setdefault(replace(note, rows=()), set()).update(note.rows)
        sheets, notes = {sheet.name: sheet for sheet in self.sheets}, []
        for note, own in rows.items():
            examples = {row: sheets[note.file].describe(row) for row in sorted(own)[:3]}
            example = "; row ".join(f"{row} is {cells}" for row, cells in examples.items() if cells)
            notes.append(replace(note, rows=tuple(sorted(own)), example=example))
        return notes

    @property
    def names(self) -> list[Assumption]:
        """Each name that is not a known team's own, with the team that the reader or the user took it for."""
        found = [each for sheet in self.sheets for each in self.assumed(sheet.name, "names")]
        for sheet in self.sheets:
            chosen = sheet.choices.get("names", {})
            found += [Assumption(sheet.name, "names", team, name) for name, team in chosen.items()]
        return found

    @property
    def sport(self) -> str | None:
        """The known league that the files were taken for, even if a question then stopped the reading."""
        assumed = next((each.value for each in self.assumed("", "sport")), None)
        return self.league.sport if self.league else assumed

    @property
    def set_aside(self) -> set[tuple[str, int]]:
        """The file and the number of each row that was left out."""
        return {(note.file, row) for note in self.notes if note.left_out for row in note.rows}

    def assumed(self, file: str, argument: str = "") -> list[Assumption]:
        """What was worked out for one table, or under "" for the league; by default, every argument."""
        entries = (entry for entry in self.entries if isinstance(entry, Assumption) and entry.file == file)
        # Books that share a column each record its sign.
        latest = {(each.argument, each.entry): each for each in entries if argument in ("", each.argument)}
        return list(latest.values())


def read_league(
    *sources: Source, name: str | None = None, per_file: PerFile | None = None, **choices: Unpack[Choices]
) -> League:
    """Read files of games, stats, lines or models, and join them on the game.

    A source is a path, an open binary file, a DataFrame, or a pair of a name and bytes or a DataFrame.
    `choices` settle what the files leave open, and `per_file` does so for one file at a time, by its name.
    Raises `DataError` for a file that cannot be used, or that could be read in two ways.

    >>> import sportsreg_core as sr
    >>> sr.read_league(("cup.csv", b"Date,Match,Score\\n2025-09-06,Ash v Elm,2-1"))
    <League 'cup': 1 games, 1 seasons>
    """
    return try_reading(sources, name=name, per_file=per_file, choices=choices).result()


def add_files(
    league: League,
    *sources: Source,
    name: str | None = None,
    per_file: PerFile | None = None,
    **choices: Unpack[Choices],
) -> League:
    """Join further files to a league, as `read_league` would. It keeps its ids, quotes and results.

    >>> import sportsreg_core as sr
    >>> league = sr.load_sample().seasons(2019)
    >>> mine = league.games[[]].head(2).assign(my_margin=[3.5, -1])  # on the games' ids
    >>> sr.add_files(league, mine).models["my_margin"].dropna().tolist()
    [3.5, -1.0]
    """
    return try_reading(sources, onto=league, name=name, per_file=per_file, choices=choices).result()


def try_reading(
    sources: Sequence[Source],
    *,
    onto: League | None = None,
    name: str | None = None,
    per_file: PerFile | None = None,
    choices: Choices | None = None,
) -> Reading:
    """Like `read_league`, but it raises no DataError and shows its work, for a page to display."""
    choices, per_file = choices or {}, per_file or {}
    with recording() as entries:
        try:
            for each in (choices, *per_file.values()):
                check_choices(each)
            files = open_files(sources)
            titles = [*([onto.name] if onto else []), *(PurePath(file).stem for file in files)]
            name = name or " + ".join(titles if len(titles) < 3 else [titles[0], f"{len(titles) - 1} files"])
            replies = {file: files.pop(file) for file in list(files) if is_reply(files[file])}
            if (league := read_tables(files, onto, choices, per_file) if files else onto) is None:
                raise DataError(f"{next(iter(replies))}: it holds prices and no results. Add it to a league.")
            for file, data in replies.items():
                prices = read_reply(replace(league, name=name), file, data)
                league = prices.league
                record(*(Note(file, note) for note in prices.notes))
        except DataError as error:
            return Reading(None, error, entries)
    notes = [f"{onto.name}: {note}" if files else note for note in onto.notes] if onto else []
    notes += map(str, Reading(league, None, entries).notes)
    return Reading(replace(league, name=name, notes=tuple(notes)), None, entries)


def sheets_in(name: str, content: bytes) -> list[Sheet]:
    """A file's tables, read no further than their columns' roles; none if it cannot be read so far."""
    with suppress(DataError):
        # Either answer about scores that became dates gives the same columns.
        return find_sheets(name, content, None, {"made_dates": "day_first"}, {})
    return []


def open_files(sources: Iterable[Source]) -> dict[str, bytes]:
    """Each source's bytes, under a name of its own."""
    files: dict[str, bytes] = {}
    for name, data in map(_opened, sources):
        if not isinstance(data, bytes | bytearray):
            raise DataError(f"{name}: its contents must be bytes. Open it in binary mode.")
        while name in files:
            name = f"{PurePath(name).stem} (again){PurePath(name).suffix}"
        limits.check_bytes(name, len(data))
        files[name] = bytes(data)
    if not files:
        raise DataError("No file was given. Pass at least one.")
    return files


def _opened(source: Source) -> tuple[str, bytes]:
    if isinstance(source, tuple | pd.DataFrame):
        name, content = source if isinstance(source, tuple) else ("DataFrame", source)
        if isinstance(content, pd.DataFrame):
            # An index that only numbers the rows is no column.
            has_labels = any(content.index.names) or content.index.dtype.kind not in "iu"
            content = content.to_csv(index=has_labels).encode()
        return name, content
    if isinstance(source, str | PathLike):
        try:
            with Path(source).open("rb") as file:
                return _opened(file)
        except OSError as error:
            raise DataError(f"{source}: it cannot be opened ({error.strerror}). Check the path.") from error
    if not hasattr(source, "read"):
        raise DataError("A source is a path, an open binary file, a DataFrame, or a name with bytes.")
    return PurePath(str(getattr(source, "name", "table"))).name, source.read(limits.MAX_BYTES + 1)
