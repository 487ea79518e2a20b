"""What a bet is on, and how a final score settles it."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from sportsreg_core.errors import SportsRegError
from sportsreg_core.prices.checks import check_numbers, check_word
from sportsreg_core.prices.odds import as_numbers
from sportsreg_core.stats.estimate import Floats

BetType = Literal["spread", "total", "moneyline"]
Side = Literal["home", "away", "draw", "over", "under"]
SIDES: dict[BetType, tuple[Side, ...]] = {
    "spread": ("home", "away"),
    "total": ("over", "under"),
    "moneyline": ("home", "away", "draw"),
}


@dataclass(frozen=True)
class Selection:
    """A market, a side, and the line as it is printed for that side: ("spread", "away", 3.5)."""

    market: BetType
    side: Side
    line: float = 0.0
    three_way: bool = False
    """For a moneyline: the draw is on offer too, so a tie loses instead of returning the stake."""

    def __post_init__(self) -> None:
        check_word(self.market, SIDES, "A market")
        check_word(self.side, SIDES[self.market], f"The side of a {self.market}")
        if as_numbers(self.line, "Lines").ndim or isinstance(self.line, str):
            raise SportsRegError("A selection's line is one number, such as -3.5.")

    @property
    def easier(self) -> int:
        """The way that the line moves in the bettor's favour: down for an over, and otherwise up."""
        return -1 if self.side == "over" else 1

    def moved(self, points: float) -> Selection:
        """The line this many points in the bettor's favour; a moneyline becomes the spread that it equals."""
        check_numbers("Points", points)
        if self.side == "draw":
            raise SportsRegError("A bet on the draw has no line to move.")
        if self.market == "moneyline":
            return Selection("spread", self.side, points - 0.5 * self.three_way)
        return replace(self, line=self.line + self.easier * points)

    def line_at(self, result: float) -> float:
        """The line for this side that is level at this home margin or total: -3 for the home side at 3."""
        return (-result if self.side == "home" else result) + 0.0

    def at_lines(self, lines: ArrayLike) -> Selections:
        """The same market and side at many lines."""
        return Selections(self.market, self.side, lines, self.three_way)

    @property
    def as_many(self) -> Selections:
        """This selection alone, for the functions that take many."""
        return self.at_lines(self.line)

    def settle(self, home_score: float, away_score: float) -> tuple[float, float]:
        """The shares of the stake won and lost; the rest is returned."""
        won, lost = self.as_many.settle(home_score, away_score)
        if won.ndim:
            raise SportsRegError("One selection is settled by one game's scores.")
        return float(won), float(lost)


@dataclass(frozen=True, eq=False)
class Selections:
    """Many selections, as arrays that broadcast. A moneyline's line is ignored."""

    market: ArrayLike
    side: ArrayLike
    line: ArrayLike = 0.0
    three_way: ArrayLike = False

    @classmethod
    def spreads(cls, lines: ArrayLike, home: ArrayLike = True) -> Selections:
        """Spreads on the home side or not, at each backed side's own line."""
        return cls("spread", np.where(np.asarray(home, dtype=bool), "home", "away"), lines)

    @classmethod
    def in_table(cls, rows: pd.DataFrame) -> Selections:
        """The selections in the columns `market`, `side`, `line` and, if there is one, `three_way`."""
        three_way = rows["three_way"].to_numpy(bool) if "three_way" in rows else False
        return cls(rows["market"].to_numpy(str), rows["side"].to_numpy(str), rows["line"], three_way)

    @cached_property
    def direction(self) -> Floats:
        """1 for a side that wants a high margin or total, and -1 for one that wants it low."""
        return np.where(np.isin(self.side, ("away", "under")), -1.0, 1.0)

    @cached_property
    def number(self) -> Floats:
        """The home margin or the total at which each bet is level: 3 for the home side at -3."""
        line = np.where(np.equal(self.market, "moneyline"), 0, as_numbers(self.line, "Lines"))
        return np.where(np.equal(self.side, "home"), -line, line) + 0.0

    def settle(self, home_score: ArrayLike, away_score: ArrayLike) -> tuple[Floats, Floats]:
        """The shares of each stake won and lost; the rest is returned. NaN where there is no score."""
        home, away = as_numbers(home_score, "Scores"), as_numbers(away_score, "Scores")
        return self.settle_at(np.where(np.equal(self.market, "total"), home + away, home - away))

    def settle_at(self, results: ArrayLike) -> tuple[Floats, Floats]:
        """The shares won and lost at a home margin or, for a total, at both scores together."""
        results = np.asarray(results, dtype=float)
        excess = self.direction * (results - self.number)
        # Fantasy scores have fractions, and a bet that they win by a fraction is won in full.
        excess = np.where(results == np.rint(results), excess, np.sign(excess.round(9)))
        outright = np.sign(excess) - 0.5 * np.asarray(self.three_way)
        outright = np.where(np.equal(self.side, "draw"), 0.5 - np.abs(np.sign(excess)), outright)
        return stake_shares(np.where(np.equal(self.market, "moneyline"), outright, excess))


def stake_shares(excess: ArrayLike) -> tuple[Floats, Floats]:
    """The shares of a stake won and lost by a side that beats its line by `excess`; the rest is returned.

    A quarter line is half a stake on each neighbour, so beating it by a quarter wins half.
    """
    doubled = 2 * np.asarray(excess, dtype=float)
    return np.clip(doubled, 0, 1), np.clip(-doubled, 0, 1)
