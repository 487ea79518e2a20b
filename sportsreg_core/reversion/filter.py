"""The Kalman filter that follows every team's talent, for many metrics and parameters at once.

    value - league mean = team's talent + opponent's effect + noise / sqrt(weight)

The talent and the opponent's effect are the two *roles*; without opponents there is only the first.
Each keeps a share of itself from game to game. Variances are in units of the noise variance of a game
of weight 1. The filter keeps a variance for each team and role and drops the covariances between
them, which is exact with one role, and makes the work linear in games.
"""

from itertools import pairwise
from typing import NamedTuple

import numpy as np
import pandas as pd

from sportsreg_core.stats import Floats, Ints


class TalentDrift(NamedTuple):
    """How far talent spreads and how long it lasts. Each array's first axis is the role; others, a batch."""

    variance: Floats
    keep: Floats
    """The share that lasts from one game to the next."""
    carry: Floats
    """The further share that lasts across an off-season."""


class TalentFilter:
    """The filter on rows of `team_games`, sorted into rounds in which no team appears twice in one role."""

    def __init__(self, rows: pd.DataFrame, opponents: bool) -> None:
        """Put each row, given in time order, in the first round after both of its teams' earlier games."""
        sides = ["team", "opponent"] if opponents else ["team"]
        codes, names = pd.factorize(pd.concat([rows[side] for side in sides]))
        slots = codes.reshape(len(sides), -1) + len(names) * np.arange(len(sides))[:, None]
        seasons = rows["season"].to_numpy()
        next_free, numbers = [0] * (len(sides) * len(names)), []
        for in_season in np.split(slots, np.flatnonzero(np.diff(seasons)) + 1, axis=1):
            next_free = [max(next_free, default=0)] * len(next_free)
            for own, other in zip(in_season[0].tolist(), in_season[-1].tolist(), strict=True):
                number = max(next_free[own], next_free[other])
                next_free[own] = next_free[other] = number + 1
                numbers.append(number)
        # Positions of the rows, round by round; and for each role and sorted row, whose state it reads.
        self.order: Ints = np.argsort(numbers, kind="stable")
        self.slots, self.teams = slots[:, self.order], len(names)
        edges = np.append(0, np.cumsum(np.bincount(numbers)))
        breaks = np.diff(seasons[self.order][edges[:-1]], prepend=seasons[0])
        # Where each round starts and stops, and the off-seasons that come just before it.
        self.rounds = list(zip(pairwise(edges.tolist()), breaks.tolist(), strict=True))

    def run(self, values: Floats, weights: Floats, drift: TalentDrift) -> tuple[Floats, Floats]:
        """The mean and variance of each role before each game, as arrays of (role, row, *batch).

        `values` and `weights` are (row, *batch) in `order`, or broadcast to that. A game of weight 0 teaches
        nothing; its value must still be finite.
        """
        roles, *batch = drift.variance.shape
        settled, keep, carry = (part[:, None] for part in drift)
        # Mean and variance share one array, so that each step of a round is a single NumPy call.
        state = np.zeros((2, roles, self.teams, *batch))
        state[1] = settled
        by_slot = state.reshape(2, -1, *batch)
        kept = np.stack([keep, keep**2])
        renewed = settled * (1 - keep**2)
        with np.errstate(divide="ignore"):
            noise = 1 / weights
        before = np.empty((2, roles, len(values), *batch))
        for (start, stop), off_seasons in self.rounds:
            if off_seasons:
                state[0] *= carry**off_seasons
                state[1] = settled + carry ** (2 * off_seasons) * (state[1] - settled)
            slots = self.slots[:, start:stop]
            before[:, :, start:stop] = now = by_slot.take(slots, axis=1)
            mean, variance = now[0], now[1]
            total = now[:, 0] + now[:, 1] if roles == 2 else now[:, 0]
            gain = variance / (total[1] + noise[start:stop])
            mean += gain * (values[start:stop] - total[0])
            variance -= gain * variance
            now *= kept
            variance += renewed
            by_slot[:, slots] = now
        return before[0], before[1]
