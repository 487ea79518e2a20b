"""Running totals that see earlier slates only, which is what keeps a forecast honest."""

import numpy as np

from sportsreg_core.stats import Floats, Ints


def earlier_sum(values: Floats, slates: Ints, at: Ints, window: int | None = None) -> Floats:
    """For each slate in `at`, the sum of `values` over earlier slates, or over their last `window` rows.

    `values` has a row for each of `slates`, which are in order. Missing values count as 0.
    """
    totals = np.zeros((len(values) + 1, *values.shape[1:]))
    np.cumsum(np.nan_to_num(values), axis=0, out=totals[1:])
    end = np.searchsorted(slates, at)
    return totals[end] if window is None else totals[end] - totals[np.maximum(end - window, 0)]


def earlier_mean(
    values: Floats, slates: Ints, at: Ints, window: int | None = None, prior_games: float = 0
) -> Floats:
    """The mean to go with `earlier_sum`, as if after `prior_games` values of 0; NaN while there are none."""
    known = ~np.isnan(values)
    count = earlier_sum(np.ones(known.sum()), slates[known], at, window) + prior_games
    return earlier_sum(values[known], slates[known], at, window) / np.where(count > 0, count, np.nan)
