"""A table whose columns have roles, which is the value of stage 2; and the roles that there are."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from math import nan

import numpy as np
from numpy.typing import ArrayLike

from sportsreg_core.games.league import ModelKind
from sportsreg_core.games.reading.choices import Choices
from sportsreg_core.games.reading.notes import Assumption, record
from sportsreg_core.games.reading.tables.table import TextTable
from sportsreg_core.games.reading.vocabulary import PublisherLayout, means, rules
from sportsreg_core.stats.estimate import Bools
from sportsreg_core.words import listed

# The two sides of a row, by the roles that name them.
SHAPES = (("home", "away"), ("team", "opponent"), ("winner", "loser"), ("favourite", "underdog"))
BY_TEAM = SHAPES[1]
SIDES = tuple(side for shape in SHAPES for side in shape)
SCORES = tuple(f"{side}_score" for side in SIDES)
RECORD = ("wins", "losses", "ties", "overtime_losses")
# When and where a game was played, and what kind of game it was.
CALENDAR = (
    "date", "month", "day_of_month", "weekday", "kickoff", "season", "week", "game_id", "game_number",
    "stage", "playoff", "regular", "neutral", "site", "status", "remarks", "outcome", "division", "ending",
)  # fmt: skip
MODEL_KINDS: dict[str, ModelKind] = {
    "model_line": "fair_margin",
    "model_margin": "expected_margin",
    "model_probability": "win_probability",
    "model_total": "expected_total",
}

_WORDS = rules("roles")
_FIGURES = {
    f"{side}_{figure}": f"{name}'s {words}"
    for figure, words in _WORDS["figures"].items()
    for side, name in _WORDS["sides"].items()
}
ROLES: dict[str, str] = _WORDS["common"] | _WORDS["sides"] | _FIGURES | _WORDS["others"]
"""Every role, with its name on a page."""


def can_repeat(role: str) -> bool:
    """Whether several columns of one table may have this role."""
    return role in (
        "ignore",
        "selection",
        "ending",
        "remarks",
        "second_probability",
        "cleaned",
        *MODEL_KINDS,
    ) or role.endswith("_stat")


def other_side(side: str) -> str:
    """The side that plays against this one."""
    return SIDES[SIDES.index(side) ^ 1]


@dataclass(frozen=True)
class PriceColumns:
    """One book's columns, by role. With no name, the book is the row's own, or else the data's."""

    book: str | None
    headers: Mapping[str, str]


@dataclass(frozen=True)
class Sheet:
    """A table with a role for each column that is used, and a reason for each that is not."""

    table: TextTable
    choices: Choices
    layout: PublisherLayout
    roles: Mapping[str, str]
    books: Mapping[str, str] = field(default_factory=dict)
    """The book of each column that holds one book's figures. Such columns may share a role."""
    prices: tuple[PriceColumns, ...] = ()
    """Where two of these quote the same book, game and market, the earlier is used."""
    unused: Mapping[str, str] = field(default_factory=dict)
    today: float = nan
    """For a sheet that is added to a league, the day that its dates should be near."""

    @staticmethod
    def of(table: TextTable, choices: Choices) -> "Sheet":
        """A table whose columns have no roles."""
        return Sheet(table, choices, PublisherLayout(), {})

    @property
    def name(self) -> str:
        return self.table.name

    def note(self, text: str, where: ArrayLike | None = None, *, left_out: bool = False) -> None:
        """Remark on the whole table, or on some of its rows."""
        self.table.note(text, where, left_out=left_out)

    def assume(self, argument: str, value: object, entry: str | None = None, readback: str = "") -> None:
        """Record a choice that was worked out."""
        record(Assumption(self.name, argument, value, entry, readback))

    def meaning(self, meaning: str, *roles: str) -> Bools:
        """The rows in which a column with any of these roles means this, by the patterns of columns.toml."""
        return self.table.any(self.headers(*roles), lambda text: means(meaning, text))

    def headers(self, *roles: str) -> list[str]:
        """The columns with any of these roles, apart from named books'."""
        return [header for header, role in self.roles.items() if role in roles and header not in self.books]

    def header(self, role: str) -> str | None:
        """The column with this role, if there is one."""
        return next(iter(self.headers(role)), None)

    @property
    def by_role(self) -> dict[str, str]:
        """A column for each role that is taken, apart from named books'."""
        return {role: header for header, role in self.roles.items() if header not in self.books}

    @property
    def has_teams(self) -> bool:
        """A team's log may name only the opponent, and a table of figures only the team, or nobody."""
        return self.shape != BY_TEAM or bool(self.headers(*BY_TEAM, "player", "team_stat"))

    @property
    def shape(self) -> tuple[str, str]:
        """The roles of a row's first and second team."""
        roles = set(self.roles.values())
        return next((shape for shape in (BY_TEAM, *SHAPES) if roles.issuperset(shape)), BY_TEAM)

    @property
    def numbered_sides(self) -> list[str]:
        """Whom "score1" and "score2" are about: the teams so numbered, or else in their columns' order."""
        teams = [header for header in self.table.columns if self.roles.get(header) in self.shape]
        if self.shape == BY_TEAM:
            return list(BY_TEAM)
        teams.sort(key=lambda header: bool(re.search("2|[ _]B$", header)))
        return [self.roles[header] for header in teams]

    @property
    def is_bare(self) -> bool:
        """Whether nothing in it could say who a team played."""
        # With a site, neighbouring rows may be the two sides of one game.
        teams = {team for header in self.headers("team") for team in self.table[header].cells[:2].to_pylist()}
        may_pair = self.header("site") and len(teams) == 2
        return not (may_pair or self.headers("away", "opponent", "loser", "underdog", "game_id"))

    def describe(self, row: int) -> str:
        """The date, teams and scores in a row of the file, as they were typed."""
        teams = (
            self.headers(*self.shape)
            if not self.is_bare
            else self.headers("selection") or self.headers("team")
        )
        telling = self.headers("date", "player", *SCORES) + teams
        at, shown = (
            np.flatnonzero(self.table.rows == row),
            [each for each in self.table.columns if each in telling],
        )
        cells = [dict.fromkeys(self.table[header].cells.take(at).to_pylist()) for header in shown]
        return listed(cell.strip() for column in cells for cell in column if cell.strip())

    @property
    def is_standings(self) -> bool:
        return all(map(self.header, ("team", "wins", "losses"))) and not self.header("opponent")
