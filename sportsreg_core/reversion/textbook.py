"""The textbook half-life: regress a rolling mean on its own last value.

Neighbouring windows share games, so this mostly measures the window. It is here for comparison, always
beside the same figure on shuffled games.
"""

from dataclasses import dataclass
from math import inf, log

import numpy as np

from sportsreg_core.errors import MissingData
from sportsreg_core.reversion.series import GameSeries, rolling_mean
from sportsreg_core.stats import Floats
from sportsreg_core.stats.regression import fit_line

_FEWEST_STREAKS = 8


@dataclass(frozen=True)
class TextbookFit:
    """The regression x[t+1] = a + b x[t], read as mean reversion: theta = 1 - b and mean = a / theta."""

    theta: float
    mean: float

    @property
    def half_life(self) -> float:
        """The games in which a streak halves, by the textbook: ln 2 / theta."""
        return log(2) / self.theta if self.theta > 0 else inf

    @property
    def real_share(self) -> float:
        """What the expected path keeps of a streak in the next game."""
        return float(np.exp(-max(self.theta, 0)))

    def path(self, streak: float | Floats, games_ahead: float | Floats) -> Floats:
        """The textbook's forecast: mean + (streak - mean) exp(-theta x games ahead)."""
        return np.asarray(self.mean + (streak - self.mean) * self.real_share**games_ahead)


def fit_textbook(series: GameSeries, window: int = 4, *, shuffled: bool = False) -> TextbookFit:
    """Fit every team-season's rolling means, strung together end to end as the textbook does.

    Its rolling mean of a rate counts every game alike, unlike every other streak here.
    """
    means = rolling_mean(series.values[series.shuffles] if shuffled else series.values, series.places, window)
    streaks = means.compress(series.places >= window - 1, axis=-1).ravel()
    if len(streaks) < _FEWEST_STREAKS or np.ptp(streaks[:-1]) == 0:
        raise MissingData(f"{series.metric.label} has too few {window}-game streaks: try a shorter one.")
    line = fit_line(streaks[:-1], streaks[1:])
    theta = 1 - line.slope
    return TextbookFit(theta, line.intercept / theta if theta > 0 else line.x_mean)
