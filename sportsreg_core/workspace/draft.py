"""Changes to a league that are not saved yet: files dropped in or removed, and corrections."""

from collections.abc import Callable, Iterable, Mapping
from contextlib import nullcontext, suppress
from dataclasses import dataclass, field
from itertools import chain, count
from pathlib import PurePath
from typing import Any, TypeVar, cast

import pandas as pd

from sportsreg_core.errors import DataError, SportsRegError
from sportsreg_core.games import League
from sportsreg_core.games.matching.teams import teams_called
from sportsreg_core.games.reading.choices import Choices, OtherLeague, with_choices
from sportsreg_core.games.reading.limits import as_when_saved
from sportsreg_core.games.reading.read import Reading, sheets_in, try_reading
from sportsreg_core.games.reading.roles.sheet import SCORES, Sheet
from sportsreg_core.workspace.changes import changed_games
from sportsreg_core.workspace.leagues import SavedLeague, SavedLeagues

# What holds for another table with the same headers, such as next week's.
_OF_A_LAYOUT = ("columns", "spread_sign", "date_order", "made_dates", "decimal", "names", "at_home")
_NO_CHANGES = pd.DataFrame(columns=["change", "before", "after", "loses_result"])
_Result = TypeVar("_Result")


@dataclass(repr=False)
class Draft:
    """What a user has done to a saved league, or to a new one.

    It holds only the changes, so they apply to the league as it stands, whatever another tab has saved.
    """

    leagues: SavedLeagues
    saved: SavedLeague | None = None
    dropped: dict[str, bytes] = field(default_factory=dict)
    removed: set[str] = field(default_factory=set)
    replacing: dict[str, bool] = field(default_factory=dict)
    """Where the user has said whether a dropped file replaces the saved one of its name."""
    answers: dict[str, Choices] = field(default_factory=dict)
    """All the choices of each table whose choices were changed; under "" the whole league's."""
    memo: dict[str, tuple[object, Any]] = field(default_factory=dict)
    """Each slow job's last inputs and result. It can be emptied at any time."""

    @property
    def changed(self) -> bool:
        """Whether there is anything to save."""
        return bool(self.dropped or self.removed or self.answers)

    @property
    def names(self) -> list[str]:
        """The names of the league's files, the oldest first."""
        return [*self._kept(), *self.dropped]

    def clashes(self, name: str) -> bool:
        """Whether a dropped file has the name of a saved one."""
        return name in self.dropped and name in self._held

    def replaces(self, name: str) -> bool:
        """Whether it takes that one's place: as the user says, or else if it has most of that one's games."""
        if not self.clashes(name) or name in self.replacing:
            return self.clashes(name) and self.replacing[name]
        job = f"replaces {name}"
        return self._once(job, lambda: _is_new_version(self._saved_tables(name), self._tables(name)))

    def drop(self, name: str, content: bytes) -> None:
        """Add a file. An unsaved one of that name gives way to its new version, or else is numbered."""
        if name in self.dropped:
            own, old, new = _of_file(self.answers, name), self._tables(name), sheets_in(name, content)
            earlier = self.dropped.pop(name)
            if _is_new_version(old, new):
                self.answers |= _carried(own, old, new)
            else:
                self.dropped = {(numbered := self._numbered(name)): earlier, **self.dropped}
                self.answers |= {table: _of_layout(each) for table, each in own.items()}
                self.answers |= _of_file(own, name, numbered)
        self.dropped[name] = content

    def remove(self, name: str) -> None:
        """Take a file out, with its corrections. Without its replacement, a saved file is back."""
        if self.dropped.pop(name, None) is None:
            self.removed.add(self._kept().get(name, name))
        for table in _of_file(self.answers, name):
            del self.answers[table]

    def leave_league(self) -> None:
        """Keep the dropped files and their answers, and forget all other changes."""
        self.answers = _of_files(self.answers, self.dropped)
        self.saved, self.removed, self.replacing = None, set(), {}

    def discard(self) -> None:
        """Forget every change."""
        self.dropped, self.memo = {}, {}
        self.leave_league()

    def choices(self, table: str = "") -> Choices:
        """What the user has settled about one table, or about the whole league."""
        return self._choices().get(table, {})

    def answer(self, table: str, choices: Choices) -> None:
        """Settle something more."""
        self.answers[table] = with_choices(self.choices(table), choices)

    def read(self, base: League | None) -> Reading:
        """The league as it would be saved: on its own, or added to `base`."""
        return self._read(self.names, base)

    def changes(self, base: League | None) -> pd.DataFrame:
        """The saved league's games that saving would add, change or lose: see `changed_games`."""

        def compare() -> pd.DataFrame:
            # A league that does not open as it is has nothing to lose.
            with suppress(SportsRegError):
                if self.saved and (after := self.read(base).league):
                    return changed_games(self.leagues.read(self.saved, base), after)
            return _NO_CHANGES

        return self._once("changes", compare, repr(self.answers), base and base.digest)

    def belongs_to(self, league: League) -> bool:
        """Whether the dropped files are more of this league, and not a league of their own."""
        return self._once(f"in {league.name}", lambda: self._fits(league), repr(self.answers), league.digest)

    def save(
        self, name: str, base: str | None, onto: League | None = None, *, sure: bool = False
    ) -> SavedLeague:
        """Keep all the changes at once. `name` and `base` are for a new league; `onto` is the base's league.

        Results are lost only if the user is `sure`.
        """
        if not sure and (lost := self.changes(onto)["loses_result"].sum()):
            advice = "Confirm that, or keep both files."
            raise SportsRegError(f"Saving would lose {lost:,} of the results. {advice}")
        per_file, reading = _of_files(self._choices(), self.names), self.read(onto)
        # Lines with no dates must stay on their games as the league moves on.
        for day in (day for sheet in reading.sheets for day in reading.assumed(sheet.name, "as_of")):
            per_file[day.file] = {"as_of": day.value, **self.choices(day.file)}
        files, corrections = self._files(self.names), {**self.choices(), "per_file": per_file}
        if self.saved:
            return self.leagues.update(self.saved, files, corrections)
        return self.leagues.create(name, files, corrections, base)

    @property
    def _held(self) -> list[str]:
        return [name for name in (self.saved.files if self.saved else ()) if name not in self.removed]

    def _once(self, job: str, work: Callable[[], _Result], *inputs: object) -> _Result:
        """A page asks for everything on each run. Work is done again only if the files or `inputs` change."""
        changes = tuple(self.dropped.items()), frozenset(self.removed), tuple(self.replacing.items())
        inputs = (*inputs, self.saved, hash(changes))
        if job not in self.memo or self.memo[job][0] != inputs:
            self.memo.pop(job, None)
            self.memo[job] = inputs, work()
        return cast(_Result, self.memo[job][1])

    def _kept(self) -> dict[str, str]:
        """The saved files that stay: the name that each will have, and the one that it has."""
        staying = [name for name in self._held if not self.replaces(name)]
        return {self._numbered(name) if name in self.dropped else name: name for name in staying}

    def _numbered(self, name: str) -> str:
        numbered = (f"{PurePath(name).stem} ({number}){PurePath(name).suffix}" for number in count(1))
        return next(each for each in numbered if each not in {*self._held, *self.dropped})

    def _tables(self, name: str) -> list[Sheet]:
        return sheets_in(name, self.dropped[name])

    def _saved_tables(self, name: str) -> list[Sheet]:
        with suppress(DataError):  # its saved copy is damaged
            return sheets_in(name, self.leagues.file(self.saved.id, name)) if self.saved else []
        return []

    def _choices(self) -> dict[str, Choices]:
        choices = self._once("inherited", self._inherited) | self.answers
        return {table: each for table, each in choices.items() if each}

    def _inherited(self) -> dict[str, Choices]:
        """The saved corrections, under the tables' new names; and what the dropped files take from them."""
        saved = dict(self.saved.corrections) if self.saved else {}
        per_file: dict[str, Choices] = saved.pop("per_file", {})
        choices = {"": cast(Choices, saved)}
        for name, old in self._kept().items():
            choices |= _of_file(per_file, old, name)
        corrected = [name for name in self._held if self.dropped and _of_file(per_file, name)]
        tables = {name: self._saved_tables(name) for name in corrected}
        layouts = {frozenset(each.columns): per_file.get(each.name, {}) for each in chain(*tables.values())}
        for name in self.dropped if tables else ():
            new = self._tables(name)
            choices |= {each.name: _of_layout(layouts.get(frozenset(each.columns), {})) for each in new}
            choices |= _carried(per_file, tables.get(name, []), new) if self.replaces(name) else {}
        return choices

    def _files(self, names: list[str]) -> list[tuple[str, bytes]]:
        kept, league = self._kept(), self.saved.id if self.saved else 0
        files = {name: self.leagues.file(league, kept[name]) for name in names if name in kept} | self.dropped
        return list(files.items())

    def _read(self, names: list[str], base: League | None) -> Reading:
        choices, per_file = self.choices(), _of_files(self._choices(), names)

        def read() -> Reading:
            try:
                with nullcontext() if self.dropped else as_when_saved():
                    return try_reading(self._files(names), onto=base, per_file=per_file, choices=choices)
            except DataError as error:  # a saved file is damaged
                return Reading(None, error)

        return self._once("read", read, names, choices, per_file, base and base.digest)

    def _fits(self, league: League) -> bool:
        sheets = [sheet for name in self.dropped for sheet in self._tables(name)]
        roles = {role for sheet in sheets for role in sheet.roles.values()}
        wants_market = any(role.startswith("model") for role in roles) and "spread" not in roles
        # Results need no download under them, unless they come with a model to set against its lines.
        is_needed = self.saved or roles.isdisjoint(SCORES) or (wants_market and league.has_lines)
        if league.simulated or not is_needed:
            return False
        joined = self._read(list(self.dropped), league)
        teams = set(league.team_games["team"])
        if isinstance(joined.error, OtherLeague) or (joined.league and len(league.games)):
            return joined.error is None
        names = {name for own in sheets for header in own.headers(*own.shape) for name in own[header].sample}
        return 2 * sum(bool(teams_called(league.sport, name, teams)) for name in names) >= len(names)


def lacks_results(reading: Reading) -> bool:
    """Whether the files list games, or only prices, and have no scores."""
    sheets = [sheet for sheet in reading.sheets if sheet.has_teams and not sheet.is_standings]
    of_games = [sheet for sheet in sheets if not sheet.is_bare or sheet.headers("selection")]
    return bool(of_games) and not any(sheet.headers(*SCORES) for sheet in sheets)


def _of_file(choices: Mapping[str, Choices], file: str, new_name: str = "") -> dict[str, Choices]:
    """The choices for one file and for its sheets, under its new name if it has one."""
    own = [table for table in choices if table == file or table.startswith(f"{file} [")]
    return {table.replace(file, new_name or file, 1): choices[table] for table in own}


def _of_files(choices: Mapping[str, Choices], files: Iterable[str]) -> dict[str, Choices]:
    return {table: each for file in files for table, each in _of_file(choices, file).items()}


def _of_layout(choices: Choices) -> Choices:
    return cast(Choices, {argument: each for argument, each in choices.items() if argument in _OF_A_LAYOUT})


def _cells(sheet: Sheet, headers: list[str]) -> dict[int, tuple[str, ...]]:
    """Each row's cells in these columns, by its number."""
    return {int(row): tuple(cells) for row, *cells in zip(sheet.rows, *map(sheet.text, headers), strict=True)}


def _is_new_version(old: list[Sheet], new: list[Sheet]) -> bool:
    """Whether half of the old rows are still there: the same teams, with the same day or score."""

    def rows(sheets: list[Sheet], roles: Iterable[str]) -> list[frozenset[str]]:
        cells = (_cells(sheet, sheet.headers(*sheet.shape, *roles)) for sheet in sheets)
        return [frozenset(row) for each in cells for row in each.values()]

    by_score = [SCORES] if any(sheet.headers(*SCORES) for sheet in old) else []
    ways = [("date", "week", "game_number"), *by_score]
    kept = max(sum(map(set(rows(new, roles)).__contains__, rows(old, roles))) for roles in ways)
    return not new or 2 * kept >= len(rows(old, ()))


def _carried(choices: Mapping[str, Choices], old: list[Sheet], new: list[Sheet]) -> dict[str, Choices]:
    """A file's corrections for its new version. They follow its headers, and a row left out its cells."""
    carried, before = {}, {sheet.name: sheet for sheet in old}
    for sheet in (each for each in new if each.name in choices):
        own = dict[str, Any](choices[sheet.name])
        own.pop("as_of", None)
        for argument in ("columns", "spread_sign"):
            if isinstance(by_header := own.get(argument), Mapping):
                own[argument] = {name: each for name, each in by_header.items() if name in sheet.columns}
        if (excluded := own.pop("exclude", ())) and (earlier := before.get(sheet.name)):
            shared = [header for header in sheet.columns if header in earlier.columns]
            left_out = set(map(_cells(earlier, shared).get, excluded))
            rows = [row for row, cells in _cells(sheet, shared).items() if cells in left_out]
            own |= {"exclude": rows[-len(excluded) :]} if rows else {}
        carried[sheet.name] = cast(Choices, own)
    return carried
