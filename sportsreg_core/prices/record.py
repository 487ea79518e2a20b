"""The record of a run of settled bets."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from sportsreg_core.estimate import Estimate, mean, share


@dataclass(frozen=True)
class Record:
    wins: int
    losses: int
    pushes: int
    cover_rate: Estimate
    """Pushes left out."""
    profit: Estimate
    """Per unit risked."""
    break_even: float
    """The cover rate that these prices need."""

    @property
    def bets(self) -> int:
        return self.wins + self.losses + self.pushes

    def __str__(self) -> str:
        return f"{self.wins}-{self.losses}{f'-{self.pushes}' * bool(self.pushes)}"


def tally(profits: ArrayLike, odds: ArrayLike) -> Record:
    """From each bet's profit per unit and its decimal odds. A half win counts as a win."""
    profit = np.asarray(profits, dtype=float)
    wins, losses = int((profit > 0).sum()), int((profit < 0).sum())
    break_even = float(1 / np.mean(np.asarray(odds))) if len(profit) else np.nan
    return Record(
        wins, losses, len(profit) - wins - losses, share(wins, wins + losses), mean(profit), break_even
    )
