"""The chances of each whole margin (or total): of one game, and of many games at once."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from numbers import Real

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from sportsreg_core.errors import SportsRegError
from sportsreg_core.stats.estimate import Bools, Floats, Ints


def whole(results: ArrayLike) -> Ints:
    """Results as whole numbers; a fantasy win by a fraction of a point does not round to a tie."""
    exact = np.asarray(results, dtype=float)
    return np.asarray(np.sign(exact) * np.maximum(np.rint(np.abs(exact)), 1), dtype=np.int64)


def last_true(holds: Callable[[Ints], Bools], size: int, shape: tuple[int, ...]) -> Ints:
    """Bisect many problems at once: the last of 0 .. size - 1 for which each holds, or 0."""
    found = np.zeros(shape, dtype=np.int64)
    for bit in reversed(range((size - 1).bit_length())):
        trial = np.minimum(found + (1 << bit), size - 1)
        found = np.where(holds(trial), trial, found)
    return found


@dataclass(frozen=True, eq=False)
class ChanceTable:
    """Distributions over the same consecutive whole `outcomes`, one a row."""

    outcomes: Ints
    chances: Floats

    @cached_property
    def below(self) -> Floats:
        """Cumulative chances: column j is the chance of less than outcome j, and the last is 1."""
        below = np.zeros((len(self.chances), len(self.outcomes) + 1))
        np.cumsum(self.chances, axis=1, out=below[:, 1:])
        return below / below[:, -1:]

    @cached_property
    def means(self) -> Floats:
        """The mean outcome of each row."""
        return self.chances @ self.outcomes

    def nearest(self, points: Floats) -> Ints:
        """The column of the outcome nearest to each point."""
        column = np.rint(np.nan_to_num(points)) - self.outcomes[0]
        return np.asarray(np.clip(column, 0, len(self.outcomes) - 1), dtype=np.int64)


@dataclass(frozen=True, eq=False)
class Distributions:
    """Many games, each a mix of two neighbouring rows of a table, so none needs a row of its own.

    A game about which nothing was known has a NaN weight, and NaN in every figure.
    """

    table: ChanceTable
    row: Ints
    weight: Floats
    """The share of the row after `row`."""
    out_of_reach: bool = False
    """Some game asked for was more lopsided than any row, and got the last row instead."""

    @classmethod
    def of_rows(cls, outcomes: Ints, chances: Floats) -> Distributions:
        """Games with a row of chances each; a row with NaN is an unknown game."""
        unknown = np.isnan(chances.sum(axis=1))
        rows = np.where(unknown[:, None], 1 / len(outcomes), chances)
        table = ChanceTable(outcomes, np.vstack([rows, rows[-1:]]))
        return cls(table, np.arange(len(rows)), np.where(unknown, np.nan, 0))

    def __repr__(self) -> str:
        return f"Distributions of {self.weight.size:,} games"

    def __getitem__(self, position: int) -> Distribution:
        row, weight = self.row[position], self.weight[position]
        lower, upper = self.table.chances[row : row + 2]
        return Distribution(self.table.outcomes, (1 - weight) * lower + weight * upper)

    @property
    def chances(self) -> Floats:
        """Every chance, with a row a game and a column an outcome."""
        chances, following = self.table.chances[self.row], self.table.chances[self.row + 1]
        # In place: with thousands of games, making arrays costs more than filling them.
        chances *= 1 - self.weight[..., None]
        following *= self.weight[..., None]
        chances += following
        return chances

    @property
    def expected_margin(self) -> Floats:
        """Each game's mean margin or total."""
        means = self.table.means
        return means[self.row] + self.weight * (means[self.row + 1] - means[self.row])

    @property
    def win_probability(self) -> Floats:
        """The home side's chance to win, with a tie as half a win."""
        _, below, at = self.around(0)
        return 1 - below - at / 2

    @property
    def fair_margin(self) -> Floats:
        """The point with half the chance on each side, each outcome k spread over k - 0.5 to k + 0.5."""
        # Where no game can end on the halfway outcome (a tie), take the middle of the gap.
        return (self._quantile(0.5 - 1e-12) + self._quantile(0.5 + 1e-12)).round(9) / 2 + 0.0

    def around(self, points: ArrayLike) -> tuple[Ints, Floats, Floats]:
        """The outcome nearest to each point, the chance of less, and the chance of just that."""
        column = self.table.nearest(np.asarray(points, dtype=float))
        below = self._below(column)
        return self.table.outcomes[column], below, self._below(column + 1) - below

    def _below(self, column: Ints) -> Floats:
        lower, upper = self.table.below[self.row, column], self.table.below[self.row + 1, column]
        return lower + self.weight * (upper - lower)

    def _quantile(self, level: float) -> Floats:
        column = last_true(lambda j: self._below(j) < level, len(self.table.outcomes), self.row.shape)
        below = self._below(column)
        return self.table.outcomes[column] - 0.5 + (level - below) / (self._below(column + 1) - below)


@dataclass(frozen=True, eq=False)
class Distribution:
    """One game's chances of each whole margin, home minus away, or of each total."""

    outcomes: Ints
    chances: Floats

    def __repr__(self) -> str:
        mean = self.expected_margin
        sd = np.sqrt(self.chances @ (self.outcomes - mean) ** 2)
        return (
            f"Distribution: fair {self.fair_margin:.2f}, mean {mean:.2f}, SD {sd:.2f}, "
            f"likeliest {self.likeliest} ({self.chance(self.likeliest):.1%})"
        )

    @property
    def pmf(self) -> pd.Series[float]:
        """The chance of each outcome."""
        return pd.Series(self.chances, index=pd.Index(self.outcomes, name="margin"), name="probability")

    @property
    def fair_margin(self) -> float:
        """The margin or total with half the chance on each side."""
        return float(self.as_many.fair_margin[0])

    @property
    def expected_margin(self) -> float:
        """The mean margin or total."""
        return float(self.chances @ self.outcomes)

    @property
    def win_probability(self) -> float:
        """The home side's chance to win, with a tie as half a win."""
        return float(self.as_many.win_probability[0])

    @property
    def likeliest(self) -> int:
        """The likeliest outcome; of two that are equally likely, as in an even game, the higher."""
        return int(self.outcomes[::-1][self.chances[::-1].round(12).argmax()])

    @cached_property
    def as_many(self) -> Distributions:
        """This game alone, for the functions that take many; it broadcasts against arrays of lines."""
        return Distributions.of_rows(self.outcomes, self.chances[None])

    def chance(self, outcome: int) -> float:
        """The chance of exactly this outcome."""
        return float(self.chances[self.outcomes == _one_number(outcome)].sum())

    def chance_above(self, outcome: float) -> float:
        """The chance of more than this outcome."""
        return float(self.chances[self.outcomes > _one_number(outcome)].sum())

    def flipped(self) -> Distribution:
        """The same game from the other side."""
        return Distribution(-self.outcomes[::-1], self.chances[::-1])


def _one_number(outcome: float) -> float:
    if not isinstance(outcome, Real):
        raise SportsRegError("Give the margin or total as one number, such as 3.")
    return outcome
