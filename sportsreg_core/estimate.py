"""A figure with its interval, and the two intervals that every part of the chain needs."""

from dataclasses import dataclass
from math import sqrt
from statistics import NormalDist

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Bools = NDArray[np.bool_]


@dataclass(frozen=True)
class Estimate:
    """`high` is infinite where the data sets no upper end."""

    value: float
    low: float
    high: float
    level: float = 0.95


def z_score(level: float) -> float:
    """Half-width, in SDs, of a normal interval that holds `level` of the probability."""
    return NormalDist().inv_cdf(0.5 + level / 2)


def _t_score(level: float, freedom: int) -> float:
    z = z_score(level)
    if freedom > 1000:
        # Fisher's expansion is good to five places here, and spares the home page SciPy's slow import.
        return z + (z**3 + z) / (4 * freedom)
    from scipy.special import stdtrit

    return float(stdtrit(freedom, 0.5 + level / 2))


def share(successes: float, trials: float, level: float = 0.95) -> Estimate:
    """A proportion with Wilson's interval, which stays inside 0 to 1 in small samples."""
    if trials <= 0:
        return Estimate(np.nan, 0.0, 1.0, level)
    low, high = share_bounds(successes, trials, level)
    return Estimate(successes / trials, float(low), float(high), level)


def share_bounds(successes: ArrayLike, trials: ArrayLike, level: float = 0.95) -> tuple[Floats, Floats]:
    """Wilson's interval for many proportions at once; trials must be positive."""
    n = np.asarray(trials, dtype=float)
    p = np.asarray(successes, dtype=float) / n
    z = z_score(level)
    centre = p + z**2 / (2 * n)
    half = z * np.sqrt(p * (1 - p) / n + z**2 / (4 * n**2))
    scale = 1 + z**2 / n
    return np.clip((centre - half) / scale, 0, 1), np.clip((centre + half) / scale, 0, 1)


def mean(values: ArrayLike, level: float = 0.95) -> Estimate:
    """The mean of independent values with Student's interval; missing values are left out."""
    sample = np.asarray(values, dtype=float)
    sample = sample[~np.isnan(sample)]
    centre = float(sample.mean()) if sample.size else np.nan
    if sample.size < 2:
        return Estimate(centre, -np.inf, np.inf, level)
    half = _t_score(level, sample.size - 1) * float(sample.std(ddof=1)) / sqrt(sample.size)
    return Estimate(centre, centre - half, centre + half, level)
