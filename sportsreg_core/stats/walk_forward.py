"""Walk-forward fitting: a model is refitted as time passes, and each fit serves only later games."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from typing import Generic, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from sportsreg_core.errors import MissingData
from sportsreg_core.stats.estimate import Bools, Ints

Fit = TypeVar("Fit")


@dataclass(frozen=True, eq=False)
class Refits(Generic[Fit]):
    """Fits in time order, each under the first time (a slate, week or season) that it serves."""

    fits: dict[int, Fit]

    def in_use(self, times: ArrayLike) -> Ints:
        """The position of the fit that serves each time; -1 before the first fit."""
        return np.searchsorted(list(self.fits), np.asarray(times), side="right") - 1

    def split(self, times: ArrayLike) -> list[tuple[Fit, Bools]]:
        """Each fit that serves any of these times, with a mask of those that it serves."""
        in_use = self.in_use(times)
        return [(fit, in_use == at) for at, fit in enumerate(self.fits.values()) if (in_use == at).any()]


def refit_at(times: Iterable[int], fit_before: Callable[[int], Fit]) -> Refits[Fit]:
    """Refit at each time. `fit_before(time)` must use only what was known before it.

    Where that is too little to fit on (it raises MissingData), the fit before it stays in use.
    """
    fits = {}
    for time in sorted({int(time) for time in times}):
        with suppress(MissingData):
            fits[time] = fit_before(time)
    return Refits(fits)
