"""Games as arrays, with their stats and their columns of lines: the value of stages 4 to 6."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from math import nan
from typing import Any, Self

import numpy as np

from sportsreg_core.games.audit import Facts
from sportsreg_core.games.quotes import UNNAMED_BOOK
from sportsreg_core.games.reading.cells.typed import TypedSheet
from sportsreg_core.games.reading.roles.sheet import Sheet, other_side
from sportsreg_core.prices import MARKETS
from sportsreg_core.stats.estimate import Bools, Floats, Ints

MARGINS = ("spread", "open_margin", "fair_margin", "expected_margin")
# The label of a season that nothing names or dates.
UNNAMED_SEASON = 1


@dataclass(frozen=True)
class LineColumn:
    """A column of one market's lines and prices, or of a model's forecasts, for the home side."""

    sheet: TypedSheet
    header: str
    target: str
    """spread, total or moneyline; open_margin or open_total; or a model's kind."""
    game: Ints
    """Each row's game, or -1 if the row is left out."""
    values: Floats
    name: Any = UNNAMED_BOOK
    """The model's name, or the book's: one for all rows, or one for each."""
    odds: Mapping[str, Floats] = field(default_factory=dict)
    settled: bool = True
    """False while it is not known whether the values are margins, or their opposites."""

    @property
    def is_spread(self) -> bool:
        return self.target in MARKETS and MARKETS[self.target].is_handicap

    def turned(self, turn: Bools) -> Self:
        """The column with home and away swapped in some games."""
        rows, own = turn[self.game], self.values
        other = -own if self.target in MARGINS else 1 - own if self.target == "win_probability" else own
        odds = {side: np.where(rows, self.odds[other_side(side)], each) for side, each in self.odds.items()}
        return replace(self, values=np.where(rows, other, own) + 0.0, odds=odds)


@dataclass(frozen=True, repr=False)
class GameSet:
    """The games of one table, or of all the tables so far.

    `facts` has an array for each of `League.games`' columns that is known, and for these:

    day        the date as a number of days
    site       1 if "home" is the home team, -1 if it is the away team, NaN if nothing says. Until rows are
               folded into games, "home" and "away" are a row's first and second team; "away" may be "".
    round      the place of a named playoff round among the others
    as_is      1 for a game of a league in use or a cleaned table, whose week and stage are not judged again
    number, source_id   what tells the games of a doubleheader apart
    event      the teams that an offer names for its game
    """

    sheet: Sheet
    """The latest table. For a league's own games it has no rows."""
    facts: Facts
    game_of_row: Ints
    """For each of the sheet's rows, its game, or -1 if it is left out."""
    stats: Mapping[str, Floats] = field(default_factory=dict)
    """For each stat, a column for the home side and one for the away side."""
    lines: tuple[LineColumn, ...] = ()
    aliases: Mapping[str, str] = field(default_factory=dict)
    logged: frozenset[str] = frozenset()

    def __len__(self) -> int:
        return len(self.facts["home"])

    @property
    def has_opponents(self) -> bool:
        return bool(self.facts["away"][0])

    @property
    def played(self) -> Bools:
        return np.asarray(~np.isnan(self.facts["home_score"]))

    @property
    def teams(self) -> set[str]:
        return {*self.facts["home"], *self.facts["away"]} - {""}

    def rows(self, games: Any) -> Ints:
        """The numbers in the file of the rows of the games that a mask, or their positions, pick."""
        picked = np.zeros(len(self) + 1, bool)
        picked[:-1][games] = True
        return self.sheet.rows[picked[self.game_of_row]]

    def note(self, text: str, games: Any, *, left_out: bool = False) -> None:
        """Remark on the rows of some games, if there are any."""
        self.sheet.note(text, np.isin(self.sheet.rows, self.rows(games)), left_out=left_out)

    def with_facts(self, **facts: Any) -> "GameSet":
        """The games with these facts added or replaced."""
        return replace(self, facts={**self.facts, **facts})

    def moved(self, places: Ints, facts: Facts, stats: Mapping[str, Floats]) -> "GameSet":
        """Other games, among which each of these has a place, or -1. Its rows and lines follow it."""
        places = np.append(places, -1)
        lines = tuple(replace(line, game=places[line.game]) for line in self.lines)
        return replace(self, facts=facts, stats=stats, game_of_row=places[self.game_of_row], lines=lines)

    def without(self, games: Bools, reason: str = "") -> "GameSet":
        """The other games. Any reason is noted."""
        if not games.any():
            return self
        if reason:
            self.note(reason, games, left_out=True)
        facts = {name: each[~games] for name, each in self.facts.items()}
        stats = {name: each[~games] for name, each in self.stats.items()}
        return self.moved(np.where(games, -1, np.cumsum(~games) - 1), facts, stats)

    def turned(self, turn: Bools) -> "GameSet":
        """The games with home and away swapped in some."""
        if not turn.any():
            return self
        old, new = self.facts, {other_side(name): each for name, each in self.facts.items()}
        facts: Any = {name: np.where(turn, new.get(name, nan), old.get(name, nan)) for name in [*old, *new]}
        for name in facts.keys() & {"site", "market_margin", "open_margin"}:
            facts[name] = np.where(turn, -facts[name], facts[name]) + 0.0
        stats = {name: np.where(turn[:, None], each[:, ::-1], each) for name, each in self.stats.items()}
        return replace(self, facts=facts, stats=stats, lines=tuple(line.turned(turn) for line in self.lines))


def filled_in(known: Any, count: int, games: Ints, values: Any) -> Any:
    """`known`, made as long as `count`, with its gaps filled from each game's first row that has a value."""
    merged = np.full((count, *values.shape[1:]), nan, object if values.dtype == object else float)
    if known is not None:
        merged[: len(known)] = known
    # A missing value is one that is not equal to itself.
    old = merged[games]
    gaps = (old != old) & (values == values)
    gaps[games < 0] = False
    # Of several rows for one cell the last that is written stays, so they go in backwards.
    rows, *columns = (each[::-1] for each in np.nonzero(gaps))
    merged[games[rows], *columns] = values[rows, *columns]
    return merged
