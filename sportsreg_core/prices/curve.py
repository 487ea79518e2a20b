"""A league's shape of results, and how it tilts to fit what is known about one game."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from sportsreg_core.prices.odds import as_numbers
from sportsreg_core.prices.selection import stake_shares
from sportsreg_core.stats import Floats, Ints
from sportsreg_core.stats.distribution import ChanceTable, Distributions, last_true

# A tilt of 1 moves a game by about one SD, so neighbours here are 1/20 of an SD apart.
TILTS = np.linspace(-10, 10, 401)


def tilted(log_weights: Floats, slope: Floats, tilts: Floats) -> Floats:
    """A row for each tilt t: chance(k) proportional to exp(log_weights(k) + t slope(k))."""
    logs = log_weights + tilts[:, None] * slope
    chances: Floats = np.exp(logs - logs.max(axis=1, keepdims=True))
    chances /= chances.sum(axis=1, keepdims=True)
    return chances


@dataclass(frozen=True, eq=False)
class Curve:
    """All the distributions that `tilted` gives, tabulated once.

    The slope rises with the outcome, so a greater tilt makes every "at least k" more likely. A game is
    the mix of two neighbouring rows that meets its condition exactly: each condition is linear in the mix.
    """

    outcomes: Ints
    log_weights: Floats
    slope: Floats

    def __repr__(self) -> str:
        return f"Curve over the results from {self.outcomes[0]} to {self.outcomes[-1]}"

    @cached_property
    def table(self) -> ChanceTable:
        """A row for each tilt, and then the same again for games that must have a winner."""
        chances = np.tile(tilted(self.log_weights, self.slope, TILTS), (2, 1))
        decided = chances[len(TILTS) :]
        decided[:, self.outcomes == 0] = 0
        decided /= decided.sum(axis=1, keepdims=True)
        return ChanceTable(self.outcomes, chances)

    def with_mean(self, means: ArrayLike, no_tie: ArrayLike = False) -> Distributions:
        """Games with these mean outcomes."""
        wanted = as_numbers(means, "Margins")
        return self._solve(lambda row: self.table.means[row] - wanted, no_tie)

    def with_chance_over(
        self, points: ArrayLike, chance: ArrayLike, no_tie: ArrayLike = False
    ) -> Distributions:
        """Games with this chance above the point, each outcome k spread over k - 0.5 to k + 0.5."""
        at = as_numbers(points, "Lines")
        column = self.table.nearest(at)
        under = np.clip(at - self.outcomes[column] + 0.5, 0, 1)
        below, wanted = self.table.below, 1 - as_numbers(chance, "Chances")
        return self._solve(
            lambda row: wanted - (1 - under) * below[row, column] - under * below[row, column + 1], no_tie
        )

    def with_cover_share(
        self, points: ArrayLike, share: ArrayLike, no_tie: ArrayLike = False
    ) -> Distributions:
        """Games in which a bet on more than the point has win / (win + loss) equal to `share`."""
        at, wanted = as_numbers(points, "Lines"), as_numbers(share, "Chances")
        column = self.table.nearest(at)
        won, lost = stake_shares(self.outcomes[column] - at)
        on_the_number = (1 - wanted) * won - wanted * lost

        def surplus(row: Ints) -> Floats:
            below, through = self.table.below[row, column], self.table.below[row, column + 1]
            return np.asarray(
                (1 - wanted) * (1 - through) + on_the_number * (through - below) - wanted * below
            )

        return self._solve(surplus, no_tie)

    def _solve(self, surplus: Callable[[Ints], Floats], no_tie: ArrayLike) -> Distributions:
        """Where a rising function of the row is zero; beyond the table's reach, its end."""
        first = np.atleast_1d(np.asarray(no_tie, dtype=bool)) * len(TILTS)
        row = first + last_true(lambda step: surplus(first + step) < 0, len(TILTS) - 1, surplus(first).shape)
        lower, upper = surplus(row), surplus(row + 1)
        weight = np.clip(-lower / np.maximum(upper - lower, 1e-100), 0, 1)
        return Distributions(self.table, row, weight, bool(((lower >= 0) | (upper < 0)).any()))
