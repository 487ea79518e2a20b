"""Corrects forecasts by how those of recent seasons missed.

The filter's constants were tuned long ago, and leagues change: teams spread out or bunch up, and grounds
matter more or less. So each day the latest errors are regressed on two things, how high the forecast was and
how lopsided the game, and the part of them that those explain is added to that day's forecasts.
"""

import numpy as np

from sportsreg_core.games.earlier import earlier_mean, earlier_sum
from sportsreg_core.lines.inputs import AVERAGE_WINDOW, FilterInputs
from sportsreg_core.lines.settings import RatingSettings
from sportsreg_core.stats import Floats, Ints

RECENT_GAMES = 3000
# Before any game, forecasts are thought to be too bold or too timid by about this share.
PRIOR_SD = 0.1
# Forecasts, with their games' expected margins and slates.
_Games = tuple[Floats, Floats, Ints]


def calibrated(
    forecasts: Floats, inputs: FilterInputs, settings: RatingSettings, others: _Games | None = None
) -> Floats:
    """The schedule's forecasts, or else some `others`, each corrected from earlier slates if the sport is."""
    asked, _, slates = games = others or (forecasts, inputs.expected_margins, inputs.slates)
    if not settings.calibrated:
        return asked
    played = inputs.played
    made, margins, when = forecasts[played], inputs.expected_margins[played], inputs.slates[played]

    def terms(forecasts: Floats, expected_margins: Floats, slates: Ints) -> Floats:
        if inputs.away_sign < 0:
            # No constant, so that evenly matched teams stay even.
            return np.column_stack([np.minimum(forecasts, 0), np.maximum(forecasts, 0)])
        usual = [earlier_mean(each, when, slates, AVERAGE_WINDOW) for each in (made, np.abs(margins))]
        return np.nan_to_num(np.column_stack([forecasts - usual[0], np.abs(expected_margins) - usual[1]]))

    known, errors = terms(made, margins, when), inputs.margins[played] - made
    squares = earlier_sum(known[:, :, None] * known[:, None, :], when, slates, RECENT_GAMES)
    products = earlier_sum(known * errors[:, None], when, slates, RECENT_GAMES)
    prior = np.eye(2) * ((settings.noise_sd or 1) / PRIOR_SD) ** 2
    slopes = np.linalg.solve(squares + prior, products[:, :, None])
    return np.asarray(asked + (slopes[:, :, 0] * terms(*games)).sum(axis=1))
