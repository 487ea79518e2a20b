"""A figure with its interval: of a share, of a mean, and of the gap between two forecasts."""

from dataclasses import dataclass
from math import sqrt
from numbers import Real
from statistics import NormalDist

import numpy as np
import pandas as pd
import scipy
from numpy.typing import ArrayLike, NDArray

from sportsreg_core.errors import SportsRegError

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Bools = NDArray[np.bool_]

BAND = 0.8
"""The probability held by the band around a team's talent, rating, next game or season."""
LEVEL = 0.9
"""The probability held by the interval of a fitted parameter."""


@dataclass(frozen=True)
class Estimate:
    """A figure with its interval. `high` is infinite where the data sets no upper end."""

    value: float
    low: float
    high: float
    level: float = 0.95

    def against_zero(self, above: str, below: str, unclear: str) -> str:
        """The words for where the whole interval lies."""
        return above if self.low > 0 else below if self.high < 0 else unclear

    def columns(self, name: str) -> dict[str, float]:
        """The figure and its ends as cells of a table: `name`, `name_low` and `name_high`."""
        return {name: self.value, f"{name}_low": self.low, f"{name}_high": self.high}

    def __format__(self, spec: str) -> str:
        value, low, high = (format(each, spec or ".4g") for each in (self.value, self.low, self.high))
        return f"{value} ({self.level:.0%}: {low} to {high})"

    def __repr__(self) -> str:
        return format(self)


def check_level(level: float) -> None:
    """Refuse a level that no interval can have."""
    if not isinstance(level, Real) or not 0 < level < 1:
        raise SportsRegError("An interval's level is a share between 0 and 1, such as 0.8.")


def z_score(level: float) -> float:
    """Half-width, in SDs, of a normal interval that holds `level` of the probability."""
    return NormalDist().inv_cdf(0.5 + level / 2)


def student(value: float, error: float, freedom: int, level: float) -> Estimate:
    """A figure with Student's interval, from its standard error and its degrees of freedom."""
    half = float(scipy.special.stdtrit(freedom, 0.5 + level / 2)) * error
    return Estimate(value, value - half, value + half, level)


def share(successes: float, trials: float) -> Estimate:
    """A proportion with Wilson's 95% interval, which stays inside 0 to 1 in small samples."""
    if trials <= 0:
        return Estimate(np.nan, 0.0, 1.0)
    low, high = share_bounds(successes, trials)
    return Estimate(successes / trials, float(low), float(high))


def share_bounds(successes: ArrayLike, trials: ArrayLike) -> tuple[Floats, Floats]:
    """Wilson's 95% interval for many proportions at once; trials must be positive."""
    n = np.asarray(trials, dtype=float)
    p = np.asarray(successes, dtype=float) / n
    z = z_score(0.95)
    centre = p + z**2 / (2 * n)
    half = z * np.sqrt(p * (1 - p) / n + z**2 / (4 * n**2))
    scale = 1 + z**2 / n
    return np.clip((centre - half) / scale, 0, 1), np.clip((centre + half) / scale, 0, 1)


def evenly_spaced(size: int, most: int = 250) -> Ints:
    """Up to `most` positions along a sequence, with both of its ends; by default enough for a chart."""
    return np.unique(np.linspace(0, size - 1, most).round().astype(np.int64))


def mean(values: ArrayLike, level: float = 0.95) -> Estimate:
    """The mean of independent values with Student's interval; missing values are left out."""
    sample = np.asarray(values, dtype=float)
    sample = sample[~np.isnan(sample)]
    centre = float(sample.mean()) if sample.size else np.nan
    if sample.size < 2:
        return Estimate(centre, -np.inf, np.inf, level)
    return student(centre, float(sample.std(ddof=1)) / sqrt(sample.size), sample.size - 1, level)


def paired_gain(losses: ArrayLike, baseline: ArrayLike, level: float = 0.95) -> Estimate:
    """The mean loss saved over a baseline. Pairing the games cancels the luck that both forecasts share."""
    return mean(np.asarray(baseline, dtype=float) - np.asarray(losses, dtype=float), level)


def compare_losses(losses: pd.DataFrame, baseline: object, root: bool = False) -> pd.DataFrame:
    """By column of `losses` (a row a game): its mean `loss`, with the 95% interval of its gap to `baseline`.

    That interval is laid about the mean, from `low` to `high`. With `root`, squared errors give RMSEs.
    """
    gains = [paired_gain(column, losses[baseline]) for _, column in losses.items()]
    ends = np.maximum(losses[baseline].mean() - np.array([(g.value, g.high, g.low) for g in gains]), 0)
    return pd.DataFrame(np.sqrt(ends) if root else ends, losses.columns, ["loss", "low", "high"])
