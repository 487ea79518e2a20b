"""What to believe about a team before its games: that it has already played k of them at .500."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import scipy

from sportsreg_core.games import known_sports, sport_facts
from sportsreg_core.hot_starts.results import FEWEST_TEAMS, wins_and_games
from sportsreg_core.stats.estimate import LEVEL, Estimate

# How far k may lie from the constant, as an SD of its logarithm.
_LOG_SD_IN_KNOWN_SPORT, _LOG_SD_IN_OTHER_SPORT = 0.4, 1.3
_GRID = np.geomspace(0.5, 2000, 200)


@dataclass(frozen=True)
class Prior:
    """The games of .500 to add to a record, and where that number came from."""

    games: float
    """k: one game's luck variance over the variance of talent."""
    tie_rate: float
    source: str
    """A sentence on where k came from."""
    interval: Estimate | None = None
    """For a k that was estimated."""


def constant_prior(sport: str | None) -> Prior:
    """The sport's published k, or a middling one for any other league."""
    games = sport_facts(sport).prior_games
    whose = f"the {sport} constant" if sport in known_sports() else "a constant typical of team sports"
    return Prior(games, 0.0, f"Each record has {games:g} average games added, which is {whose}.")


def estimate_prior(records: pd.DataFrame, sport: str | None, level: float = LEVEL) -> Prior:
    """Estimate k from the spread of `records` (wins, losses, ties); if too few, use the constant.

    It is the posterior median under a beta-binomial likelihood and a log-normal prior about the constant.
    """
    constant = constant_prior(sport)
    wins, games = wins_and_games(records)
    # With one game each, any spread of talent gives the same records.
    if (games > 1).sum() < FEWEST_TEAMS:
        return constant
    tie_rate = float(records["ties"].sum() / (games.sum() + 1))
    (won, lost), teams = np.unique([wins, games - wins], axis=1, return_counts=True)
    # Ties make results less variable, so that each game is worth more than one toss of a coin.
    won, lost, half = (each / (1 - tie_rate) for each in (won, lost, _GRID[:, None] / 2))
    log_sd = _LOG_SD_IN_KNOWN_SPORT if sport in known_sports() else _LOG_SD_IN_OTHER_SPORT
    fit = (scipy.special.betaln(won + half, lost + half) - scipy.special.betaln(half, half)) @ teams
    fit -= 0.5 * (np.log(_GRID / constant.games) / log_sd) ** 2
    chances = np.exp(fit - fit.max())
    below = (np.cumsum(chances) - chances / 2) / chances.sum()
    k, low, high = np.interp([0.5, 0.5 - level / 2, 0.5 + level / 2], below, _GRID).tolist()
    source = (
        f"Each record has {k:.0f} average games added ({level:.0%} range: {low:.0f} to {high:.0f}), "
        f"estimated from the spread of {(games > 0).sum():,} records."
    )
    return Prior(k, tie_rate, source, Estimate(k, low, high, level))
