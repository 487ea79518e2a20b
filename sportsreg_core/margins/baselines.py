"""The two textbook margin models, which are drawn and scored beside ours."""

from collections.abc import Callable
from functools import partial

import numpy as np
import pandas as pd
import scipy
from numpy.typing import ArrayLike

from sportsreg_core.margins.model import MarginModel
from sportsreg_core.stats import Floats, Ints

OURS, NORMAL, MIXTURE = "SportsReg", "Normal curve", "Normal plus key numbers"
# The mixture is fitted to frequencies, and those of rare spreads and margins are mostly noise.
COMMON_SPREAD_GAMES, COMMON_MARGIN_SHARE = 20, 0.002
FEWEST_TO_FIT = 100
Baseline = Callable[[ArrayLike], Floats]
"""From spreads to chances, with a row for each spread and a column for each margin."""


def normal_curve(margins: Ints, sd: float, spreads: ArrayLike) -> Floats:
    """A normal curve about each spread, cut into whole margins."""
    ndtr = scipy.special.ndtr
    # Always in the lower tail, where the difference keeps its digits.
    distance = np.abs(margins - np.asarray(spreads, dtype=float)[:, None])
    chances = ndtr((0.5 - distance) / sd) - ndtr((-0.5 - distance) / sd) + 1e-300
    return np.asarray(chances / chances.sum(axis=1, keepdims=True))


def mixture(margins: Ints, sd: float, keys: tuple[int, ...], values: Floats, spreads: ArrayLike) -> Floats:
    """The normal curve plus a narrow bump at each key number, as Robert Greer describes it for nfelo.

    A bump d points from the spread is scaled by exp(-(d^2 / 2 width^2)^power), and an underdog's win by k by
    1 + (upset - 1) exp(-k / fade). Lengths are in SDs, and heights per SD, so that `values` suit any sport.
    """
    width, power, upset, fade, *heights = values
    spread = np.asarray(spreads, dtype=float)[:, None]
    excess, bumps = margins - spread, (np.abs(margins)[:, None] == keys) @ np.array(heights) / sd
    nearness = np.exp(-((excess**2 / (2 * (width * sd) ** 2)) ** power))
    chances = normal_curve(margins, sd, spreads) + bumps * nearness
    chances *= 1 + (margins * spread < 0) * (upset - 1) * np.exp(-np.abs(margins) / (fade * sd))
    chances /= chances.sum(axis=1, keepdims=True)
    # The margin on the spread keeps its chance; each side is rescaled so that it holds half in all.
    on_spread = chances * (np.abs(excess) < 0.5)
    for side in (1, -1):
        beyond = side * excess >= 0.5
        room = 0.5 - np.sum(on_spread * (0.5 + side * excess), axis=1, keepdims=True)
        held = np.maximum(np.sum(chances * beyond, axis=1, keepdims=True), 1e-300)
        chances = np.where(beyond, chances / held * np.maximum(room, 1e-9), chances)
    return np.asarray(chances / chances.sum(axis=1, keepdims=True))


def fit_baselines(model: MarginModel, by_spread: pd.DataFrame) -> dict[str, Baseline]:
    """Fit the textbook models to `MarginStudy.by_spread`; with few spreads, only a normal curve."""
    counts, spreads = by_spread.to_numpy(), by_spread.index.to_numpy(dtype=float)
    margins, keys = model.curve.outcomes, model.key_numbers
    if counts.sum() < FEWEST_TO_FIT:
        return {NORMAL: partial(normal_curve, margins, model.sd)}
    variance = np.sum(counts * (margins - spreads[:, None]) ** 2) / counts.sum()
    # Cutting into whole margins adds a variance of 1/12 of its own.
    sd = float(np.sqrt(max(variance - 1 / 12, 0.25)))
    games = counts.sum(axis=1)
    rows = games >= min(COMMON_SPREAD_GAMES, games.max() / 2)
    columns = counts[rows].sum(axis=0) >= COMMON_MARGIN_SHARE * games[rows].sum()

    def misses(values: Floats) -> Floats:
        frequencies = counts[rows] / games[rows, None]
        return np.ravel((mixture(margins, sd, keys, values, spreads[rows]) - frequencies)[:, columns])

    limits = [(1, 0.2, 5), (1, 0.5, 4), (1, 0.3, 2), (0.5, 0.1, 3), *[(0.3, 0, 5)] * len(keys)]
    start, low, high = np.transpose(limits)
    best = scipy.optimize.least_squares(misses, start, bounds=(low, high), ftol=1e-5, max_nfev=30).x
    return {NORMAL: partial(normal_curve, margins, sd), MIXTURE: partial(mixture, margins, sd, keys, best)}
