"""Changes to a league that are not saved yet: files dropped in or removed, and corrections."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import count
from pathlib import PurePath
from typing import Any, NamedTuple, cast

from sportsreg_core.errors import DataError
from sportsreg_core.games.league import League
from sportsreg_core.games.reading.choices import Choices, Question, with_choices
from sportsreg_core.games.reading.read import try_reading
from sportsreg_core.games.reading.report import Reading
from sportsreg_core.games.reading.roles.sheet import SCORES
from sportsreg_core.workspace.leagues import SavedLeague, SavedLeagues

# What stays true of an edited file. Its rows may have moved, and its signs or columns been put right.
_LASTING = ("names", "date_order", "team", "season")
# What holds for another table with the same headers, such as next week's.
_OF_A_LAYOUT = ("columns", "spread_sign", "date_order", "made_dates", "decimal", "names")


class _FileOutline(NamedTuple):
    """A file as typed: each table's headers, when its rows are, and their teams and scores."""

    headers: dict[str, tuple[str, ...]]
    days: set[tuple[str, ...]]
    games: set[tuple[str, ...]]


@dataclass
class Draft:
    """What a user has done to a saved league, or to a new one.

    It holds only the changes, so they apply to the league as it stands, whatever another tab has saved.
    """

    leagues: SavedLeagues
    saved: SavedLeague | None = None
    dropped: dict[str, bytes] = field(default_factory=dict)
    removed: set[str] = field(default_factory=set)
    answers: dict[str, Choices] = field(default_factory=dict)
    """All the choices of each table whose choices were changed; under "" the whole league's."""
    earlier_answers: list[dict[str, Choices]] = field(default_factory=list)
    _readings: dict[str, Reading] = field(default_factory=dict)
    _outlines: dict[object, _FileOutline] = field(default_factory=dict)

    @property
    def changed(self) -> bool:
        """Whether there is anything to save."""
        return bool(self.dropped or self.removed or self.answers)

    @property
    def names(self) -> list[str]:
        """The names of the league's files, the oldest first."""
        return [*self._kept(), *self.dropped]

    def replaces(self, name: str) -> bool:
        """Whether a dropped file takes the place of a saved one."""
        held = self.saved and name in self.saved.files and name not in self.removed
        return bool(held) and name in self.dropped and name not in self._kept().values()

    def drop(self, name: str, content: bytes) -> None:
        """Add a file, in place of any of that name."""
        before, self.dropped[name] = self.dropped.get(name), content
        self.answers |= _carried(self.answers, name, before, content)
        self.earlier_answers = []

    def remove(self, name: str) -> None:
        """Take a file out, with its corrections. Without its replacement, a saved file is back."""
        if self.dropped.pop(name, None) is None:
            self.removed.add(self._kept().get(name, name))
        self.answers = {table: each for table, each in self.answers.items() if not _is_in(table, [name])}
        self.earlier_answers = []

    def leave_league(self) -> None:
        """Keep the dropped files and their answers, and forget all other changes."""
        own = {table: each for table, each in self.answers.items() if _is_in(table, self.dropped)}
        self.saved, self.removed, self.answers, self.earlier_answers = None, set(), own, []

    def choices(self, table: str = "") -> Choices:
        """What the user has settled about one table, or about the whole league."""
        return self._choices().get(table, {})

    def answer(self, table: str, choices: Choices) -> None:
        """Settle something more."""
        self.set_choices({table: with_choices(self.choices(table), choices)})

    def set_choices(self, by_table: dict[str, Choices]) -> None:
        """Replace all that was settled about some tables."""
        self.earlier_answers.append(self.answers)
        self.answers = self.answers | by_table

    def corrected_tables(self, name: str) -> list[str]:
        """The tables of a file that have corrections."""
        return [table for table in self._choices() if _is_in(table, [name])]

    def undo(self) -> None:
        """Take back the latest answer."""
        if self.earlier_answers:
            self.answers = self.earlier_answers.pop()

    def read(self, base: League | None) -> Reading:
        """The league as it would be saved: on its own, or added to `base`."""
        return self._read(self.names, base)

    def belongs_to(self, league: League) -> bool:
        """Whether the dropped files are more of this league, and not a league of their own."""
        alone = self._read(list(self.dropped), None)
        roles = {role for sheet in alone.sheets for role in sheet.roles.values()}
        complete = alone.league is not None and not lacks_results(alone)
        wants_market = any(role.startswith("model") for role in roles) and "spread" not in roles
        # Results need no download under them, unless they come with a model to set against its lines.
        if league.simulated or not (
            self.saved or lacks_results(alone) or (wants_market and league.has_lines)
        ):
            return False
        joined = self._read(list(self.dropped), league)
        if joined.league is not None or joined.is_other_league:
            return not joined.is_other_league
        return not complete or (isinstance(joined.error, Question) and not joined.unpaired)

    def save(self, name: str, base: str | None) -> SavedLeague:
        """Keep all the changes at once. `name` and `base` are for a league that is new."""
        files, corrections = self._files(self.names), self._corrections(self.names)
        if self.saved:
            return self.leagues.update(self.saved, files, corrections)
        return self.leagues.create(name, files, corrections, base)

    def __repr__(self) -> str:
        return f"<Draft of {', '.join(self.names) or 'no files'}>"

    def _kept(self) -> dict[str, str]:
        """The saved files that stay: the name that each will have, and the one that it has."""
        kept: dict[str, str] = {}
        held = self.saved.files if self.saved else {}
        for name in (each for each in held if each not in self.removed):
            if name not in self.dropped:
                kept[name] = name
            elif self._has_other_games(name):
                path, taken = PurePath(name), {*held, *self.dropped}
                numbered = (f"{path.stem} ({number}){path.suffix}" for number in count(1))
                kept[next(each for each in numbered if each not in taken)] = name
        return kept

    def _has_other_games(self, name: str) -> bool:
        """Whether a dropped file is next week's under last week's name, and so no correction of it."""
        old, new = self._outline(name, saved=True), self._outline(name)
        fewest = min(len(old.games), len(new.games))
        return not old.days & new.days and 2 * len(old.games & new.games) < fewest

    def _outline(self, name: str, saved: bool = False) -> _FileOutline:
        """A dropped file, or else a saved one, read on its own."""
        key = name, self.saved.files[name] if self.saved and saved else hash(self.dropped[name])
        if key not in self._outlines:
            self._outlines[key] = _outline_of(name, self._stored(name) if saved else self.dropped[name])
        return self._outlines[key]

    def _inherited(self, name: str, per_file: dict[str, Choices]) -> dict[str, Choices]:
        """For a new file's tables, what was settled about the latest saved table with the same headers."""
        corrected = [old for old in self._kept().values() if any(_is_in(table, [old]) for table in per_file)]
        by_headers = {
            headers: _only(per_file[table], _OF_A_LAYOUT)
            for old in corrected
            for table, headers in self._outline(old, saved=True).headers.items()
            if table in per_file
        }
        tables = self._outline(name).headers if by_headers else {}
        return {table: by_headers.get(headers, {}) for table, headers in tables.items()}

    def _stored(self, name: str) -> bytes:
        """A saved file's bytes, to compare with its replacement; none if they are damaged."""
        assert self.saved
        try:
            return self.leagues.file(self.saved.id, name)
        except DataError:
            return b""

    def _choices(self) -> dict[str, Choices]:
        saved = dict(self.saved.corrections) if self.saved else {}
        per_file: dict[str, Choices] = saved.pop("per_file", {})
        choices = {"": cast(Choices, saved)}
        for name, old in self._kept().items():
            choices |= {name + key[len(old) :]: each for key, each in per_file.items() if _is_in(key, [old])}
        for name, content in self.dropped.items():
            if self.replaces(name):
                choices |= _carried(per_file, name, self._stored(name), content)
            else:
                choices |= self._inherited(name, per_file)
        return {table: each for table, each in (choices | self.answers).items() if each}

    def _corrections(self, names: list[str]) -> dict[str, Any]:
        per_file = {table: each for table, each in self._choices().items() if _is_in(table, names)}
        return {**self.choices(), "per_file": per_file}

    def _files(self, names: list[str]) -> list[tuple[str, bytes]]:
        kept, league = self._kept(), self.saved.id if self.saved else 0
        return [
            (name, self.leagues.file(league, kept[name]) if name in kept else self.dropped[name])
            for name in names
        ]

    def _read(self, names: list[str], base: League | None) -> Reading:
        corrections = self._corrections(names)
        saved = self.saved and self.saved.files
        contents = [(name, hash(self.dropped[name]) if name in self.dropped else saved) for name in names]
        key = repr((contents, corrections, base and base.digest))
        if (reading := self._readings.pop(key, None)) is None:
            try:
                per_file, choices = corrections.pop("per_file"), cast(Choices, corrections)
                reading = try_reading(self._files(names), onto=base, per_file=per_file, choices=choices)
            except DataError as error:
                reading = Reading(None, error, (), ())
        # The latest few: the files alone, on the league in use, and as they would be saved.
        self._readings = dict(list(self._readings.items())[-2:]) | {key: reading}
        return reading


def lacks_results(reading: Reading) -> bool:
    """Whether the files list games, or only prices, and have no result for any."""
    if reading.league is not None:
        return len(reading.league.games) > 0 and reading.league.played.empty
    roles = {role for sheet in reading.sheets for role in sheet.roles.values()}
    return not any(role.endswith("score") for role in roles)


def _is_in(table: str, files: Iterable[str]) -> bool:
    """Whether a table is one of these files, or a sheet of one."""
    return any(table == file or table.startswith(f"{file} [") for file in files)


def _carried(choices: dict[str, Choices], name: str, old: bytes | None, new: bytes) -> dict[str, Choices]:
    """The corrections to a file that hold for its new version: all of them, if it has only grown."""
    grown = bool(old) and new.startswith(old or b"")
    return {
        table: each if grown else _only(each, _LASTING)
        for table, each in choices.items()
        if _is_in(table, [name])
    }


def _only(choices: Choices, arguments: tuple[str, ...]) -> Choices:
    return cast(Choices, {key: value for key, value in choices.items() if key in arguments})


def _outline_of(name: str, content: bytes) -> _FileOutline:
    sheets = try_reading([(name, content)]).sheets
    days: set[tuple[str, ...]] = set()
    games: set[tuple[str, ...]] = set()
    for sheet in sheets:
        when, who = sheet.headers("date", "week"), sheet.headers(*sheet.shape)
        if when:
            days.update(zip(*map(sheet.table.text, [*when, *sheet.headers("season")]), strict=True))
        # Another season has the same pairs of teams, but with other scores.
        games.update(zip(*map(sheet.table.text, [*who, *sheet.headers(*SCORES)]), strict=True))
    return _FileOutline({sheet.table.name: tuple(sheet.table.columns) for sheet in sheets}, days, games)
