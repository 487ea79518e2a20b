"""How well a blend forecasts: by weight, by season, and as a win probability."""

from typing import Literal

import numpy as np
import pandas as pd

from sportsreg_core.errors import MissingData
from sportsreg_core.market.comparison import Comparison
from sportsreg_core.stats.estimate import (
    Floats,
    compare_losses,
    evenly_spaced,
    paired_gain,
    share_bounds,
    z_score,
)

Score = Literal["rmse", "brier"]
_MOST_POINTS = 100


def score_at(comparison: Comparison, weights: Floats | float, score: Score) -> float:
    """The blend's RMSE or Brier score with these market weights."""
    loss = float(np.mean(_losses(comparison, weights, score)))
    return loss**0.5 if score == "rmse" else loss


def score_curve(comparison: Comparison, score: Score) -> pd.DataFrame:
    """The score at each fixed `weight`, with the 95% band of its difference from the market's."""
    losses = pd.DataFrame({weight: _losses(comparison, weight, score) for weight in np.linspace(0, 1, 21)})
    table = compare_losses(losses, 1.0, root=score == "rmse").rename(columns={"loss": "score"})
    return table.reset_index(names="weight")


def by_season(comparison: Comparison, weights: Floats) -> pd.DataFrame:
    """By season: the RMSEs, and the blend's `gain` in points with its 95% interval."""
    seasons = comparison.scored["season"].to_numpy()
    market, model, blend = (comparison.squared_errors(each) for each in (1.0, 0.0, weights))
    rows = {}
    for season in np.unique(seasons):
        own = seasons == season
        gain = comparison.in_points(paired_gain(blend[own], market[own]))
        errors = (np.sqrt(loss[own].mean()) for loss in (market, model, blend))
        rows[season] = (own.sum(), weights[own].mean(), *errors, gain.value, gain.low, gain.high)
    columns = ["games", "weight", "market", "model", "blend", "gain", "low", "high"]
    return pd.DataFrame.from_dict(rows, orient="index", columns=columns).replace([-np.inf, np.inf], np.nan)


def running_gain(comparison: Comparison, weights: Floats | float) -> pd.DataFrame:
    """The points of error `saved` so far, by `game`, and how far `chance` alone could take that (95%)."""
    market, blend = comparison.squared_errors(1.0), comparison.squared_errors(weights)
    gains = (market - blend) / (2 * comparison.market_miss)
    at = evenly_spaced(len(gains), _MOST_POINTS)
    saved, chance = gains.cumsum()[at], z_score(0.95) * np.sqrt((gains**2).cumsum()[at])
    seasons = comparison.scored["season"].to_numpy()[at]
    return pd.DataFrame({"game": at + 1, "season": seasons, "saved": saved, "chance": chance})


def calibration(comparison: Comparison, weights: Floats) -> pd.DataFrame:
    """By `source` and tenth of chance: the mean `forecast`, and how often the home side or over `won`."""
    tables = []
    sources: dict[str, Floats | float] = {"Market": 1.0, "Model": 0.0, "Blend": weights}
    for source, each in sources.items():
        forecast, won = _win_forecasts(comparison, each)
        tenths = pd.DataFrame({"forecast": forecast, "won": won}).groupby(forecast.round(1))
        tables.append(tenths.mean().assign(source=source, games=tenths.size()))
    table = pd.concat(tables, ignore_index=True)
    table["low"], table["high"] = share_bounds(table["won"] * table["games"], table["games"])
    return table.assign(agrees=table["forecast"].between(table["low"], table["high"]))


def _losses(comparison: Comparison, weights: Floats | float, score: Score) -> Floats:
    if score == "rmse":
        return comparison.squared_errors(weights)
    forecast, won = _win_forecasts(comparison, weights)
    return (forecast - won) ** 2


def _win_forecasts(comparison: Comparison, weights: Floats | float) -> tuple[Floats, Floats]:
    """The home side's win probability in each game, and its result."""
    forecast, won = comparison.market.home_wins(comparison.scored, comparison.blended(weights))
    known = ~np.isnan(forecast)
    if known.sum() < 2:
        raise MissingData("There are too few games to turn this league's lines into win probabilities.")
    return forecast[known], won[known]
