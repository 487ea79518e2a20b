"""Corrects forecasts by how those of recent seasons missed.

The filter's constants were tuned long ago, and leagues change: teams spread out or bunch up, and grounds
matter more or less. So each day the latest errors are regressed on two things, how high the forecast was and
how lopsided the game, and the part of them that those explain is added to that day's forecasts.
"""

import numpy as np

from sportsreg_core.games.earlier import earlier_mean, earlier_sum
from sportsreg_core.lines.inputs import AVERAGE_WINDOW, FilterInputs
from sportsreg_core.lines.settings import RatingSettings
from sportsreg_core.stats.estimate import Floats

RECENT_GAMES = 3000
# Before any game, forecasts are thought to be too bold or too timid by about this share.
PRIOR_SD = 0.1


def calibrated(forecasts: Floats, inputs: FilterInputs, settings: RatingSettings) -> Floats:
    """The forecasts of margins or totals, each corrected from earlier slates only, if the sport does so."""
    if not settings.calibrated:
        return forecasts
    slates, played = inputs.slates, ~np.isnan(inputs.margins)
    if inputs.away_sign < 0:
        # No constant, so that evenly matched teams stay even.
        terms = np.column_stack([np.minimum(forecasts, 0), np.maximum(forecasts, 0)])
    else:
        parts = (forecasts, np.abs(inputs.expected_margins))
        usual = [earlier_mean(each[played], slates[played], slates, AVERAGE_WINDOW) for each in parts]
        terms = np.nan_to_num(np.column_stack(parts) - np.column_stack(usual))
    known, errors = terms[played], (inputs.margins - forecasts)[played]
    squares = earlier_sum(known[:, :, None] * known[:, None, :], slates[played], slates, RECENT_GAMES)
    products = earlier_sum(known * errors[:, None], slates[played], slates, RECENT_GAMES)
    prior = np.eye(2) * ((settings.noise_sd or 1) / PRIOR_SD) ** 2
    slopes = np.linalg.solve(squares + prior, products[:, :, None])
    return np.asarray(forecasts + (slopes[:, :, 0] * terms).sum(axis=1))
