"""A table whose columns have roles, which is the value of stage 2; and the roles that there are."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from math import nan
from typing import Any

import numpy as np

from sportsreg_core.games.league import ModelKind
from sportsreg_core.games.reading import values
from sportsreg_core.games.reading.choices import Choices
from sportsreg_core.games.reading.notes import Assumption, record
from sportsreg_core.games.reading.tables.table import TextTable
from sportsreg_core.games.reading.vocabulary import PublisherLayout, means, rules, says
from sportsreg_core.games.sports import Sport
from sportsreg_core.stats.estimate import Bools, Floats
from sportsreg_core.words import listed

# The two sides of a row, by the roles that name them.
SHAPES = (("home", "away"), ("team", "opponent"), ("winner", "loser"), ("favourite", "underdog"))
BY_TEAM = SHAPES[1]
SIDES = tuple(side for shape in SHAPES for side in shape)
SCORES = tuple(f"{side}_score" for side in SIDES)
RECORD = ("wins", "losses", "ties", "overtime_losses")

_WORDS = rules("roles")
MODEL_KINDS: dict[str, ModelKind] = _WORDS["models"]
_FIGURES = {
    f"{side}_{figure}": f"{name}'s {words}"
    for figure, words in _WORDS["figures"].items()
    for side, name in _WORDS["sides"].items()
}
ROLES: dict[str, str] = _WORDS["common"] | _WORDS["sides"] | _FIGURES | _WORDS["others"]
"""Every role, with its name on a page."""
PriceColumns = tuple[str | None, Mapping[str, str]]
"""A book, and its columns by role. With no name, the book is the row's own, or else the data's."""


def can_repeat(role: str) -> bool:
    """Whether several columns of one table may have this role."""
    return role in _WORDS["repeating"] or role in MODEL_KINDS or role.endswith("_stat")


def other_side(name: str, sides: Collection[str] = SIDES) -> str:
    """The same for the opposing side: "away" for "home", "away_score" for "home_score". Only `sides` turn."""
    side, mark, figure = name.partition("_")
    return SIDES[SIDES.index(side) ^ 1] + mark + figure if side in sides else name


@dataclass(frozen=True, repr=False, kw_only=True)
class Sheet(TextTable):
    """A table with a role for each column that is used, and a reason for each that is not."""

    choices: Choices
    layout: PublisherLayout = field(default_factory=PublisherLayout)
    roles: Mapping[str, str] = field(default_factory=dict)
    books: Mapping[str, str] = field(default_factory=dict)
    """The book of each column that holds one book's figures. Such columns may share a role."""
    prices: Sequence[PriceColumns] = ()
    """Where two of these quote the same book, game and market, the earlier is used."""
    unused: Mapping[str, str] = field(default_factory=dict)
    sport: Sport = field(default_factory=Sport)
    """The league that all the files are about. One that is not known has no name."""
    spellings: Mapping[str, str] = field(default_factory=dict)
    """Each team's name as it is most often typed in them: see `names.name_teams`."""
    today: float = nan
    """For a sheet that is added to a league, the day that its dates should be near."""

    @staticmethod
    def of(table: TextTable, choices: Choices) -> "Sheet":
        """A table whose columns have no roles."""
        return Sheet(**vars(table), choices=choices)

    def assume(self, argument: str, value: object, entry: str | None = None, **details: Any) -> None:
        """Record a choice that was worked out: see `Assumption`."""
        record(Assumption(self.name, argument, value, entry, **details))

    def headers(self, *roles: str) -> list[str]:
        """The columns with any of these roles, apart from named books'."""
        return [header for header, role in self.roles.items() if role in roles and header not in self.books]

    def header(self, role: str) -> str | None:
        """The column with this role, if there is one."""
        return next(iter(self.headers(role)), None)

    def meaning(self, meaning: str, *roles: str) -> Bools:
        """The rows in which a column with any of these roles means this, by the patterns of columns.toml."""
        return self.any(self.headers(*roles), partial(means, meaning))

    def saying(self, meaning: str, *roles: str) -> Bools:
        """The rows in which such a column has words that mean this."""
        return self.any(self.headers(*roles), partial(says, meaning))

    @property
    def chosen(self) -> Mapping[str, str]:
        """The roles that the user gave."""
        return self.choices.get("columns", {})

    @property
    def scores(self) -> Floats:
        """A row for each column of scores, roughly read: no cell is refused."""
        columns = [self[header].map(values.score) for header in self.headers(*SCORES)]
        return np.reshape(columns, (len(columns), len(self.rows)))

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
    def teams_in_order(self) -> dict[str, str]:
        """The role of each column of those teams, from the left."""
        return {header: self.roles[header] for header in self.columns if self.roles.get(header) in self.shape}

    @property
    def numbered_sides(self) -> tuple[str, ...]:
        """Whom "score1" and "score2" are about: the teams so numbered, or else in their columns' order."""
        teams = sorted(self.teams_in_order, key=lambda header: bool(re.search("2|[ _]B$", header)))
        return BY_TEAM if self.shape == BY_TEAM else tuple(self.roles[header] for header in teams)

    @property
    def is_bare(self) -> bool:
        """Whether nothing in it could say who a team played."""
        # With a site, neighbouring rows may be the two sides of one game.
        teams = {team for header in self.headers("team") for team in self[header].cells[:2].to_pylist()}
        may_pair = self.header("site") and len(teams) == 2
        return not (may_pair or self.headers("away", "opponent", "loser", "underdog", "game_id"))

    @property
    def is_standings(self) -> bool:
        return all(map(self.header, ("team", "wins", "losses"))) and not self.header("opponent")

    def describe(self, row: int) -> str:
        """The date, teams and scores in a row of the file, as they were typed."""
        teams = self.headers(*self.shape)
        teams = self.headers("selection") or self.headers("team") if self.is_bare else teams
        telling = filter({*self.headers("date", "player", *SCORES), *teams}.__contains__, self.columns)
        cells = [dict.fromkeys(self[header].cells.filter(self.rows == row).to_pylist()) for header in telling]
        return listed(cell.strip() for column in cells for cell in column if cell.strip())
