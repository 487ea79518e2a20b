"""Follows every team through a league with given parameters, using earlier slates only."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from sportsreg_core.errors import MissingData
from sportsreg_core.games import League
from sportsreg_core.games.metrics import MetricValues
from sportsreg_core.reversion.filter import TalentDrift, TalentFilter
from sportsreg_core.stats import Floats, Ints

# With fewer teams than this, their average is their own talent and not the league's mean.
_FEWEST_TEAMS = 4
# The league mean forgets half of what it knew over this many team-games: about an NFL season and a half.
_MEMORY = 750
_GAMES_BEHIND_FITTED_MEAN = 30


@dataclass(frozen=True)
class TalentParameters:
    """All that the filter needs to follow one metric."""

    drift: TalentDrift
    """One entry for the team's talent and one for its opponent's effect."""
    mean: float
    """Where the league mean starts; NaN if nothing is known before the first slate."""
    home_edge: float
    """Added at home and taken off away."""
    typical_attempts: float
    """In a game of weight 1, which is a team's average or a regular player's; NaN to weigh all alike."""
    game_luck: float
    """The share of a typical game's noise that more attempts would not wash out; 0 for teams."""


class TalentTrack(NamedTuple):
    """What the filter knew at each row of `team_games`. Talents are distances from the league mean."""

    league_mean: Floats
    talent: Floats
    opponent: Floats
    """The opponent's effect on the team's figure."""
    forecast: Floats
    league_mean_after: Floats
    """This and the next two are as they stand once the game itself is known."""
    talent_after: Floats
    variance_after: Floats
    """The variance of `talent_after`, in units of the noise variance."""
    surprise: Floats
    """The game less its forecast, in standard deviations; NaN where the game does not count."""


def track(
    league: League, observed: Sequence[MetricValues], models: Sequence[TalentParameters]
) -> list[TalentTrack]:
    """Follow each metric with its model, all in one pass."""
    rows, opponents = league.team_games, has_opponents(league)
    slates = rows["slate"].to_numpy()
    values = np.column_stack([each.values for each in observed])
    seen = league.counted[:, None] & ~np.isnan(values)
    workloads = np.column_stack([each.attempts for each in observed]) / [m.typical_attempts for m in models]
    weights = seen * game_weights(np.nan_to_num(workloads, nan=1.0), np.array([m.game_luck for m in models]))
    start = np.array([model.mean for model in models])
    mean_before, mean_after = trailing_mean(slates, values, weights, start)
    if len(league.logged_teams or rows["team"].unique()) < _FEWEST_TEAMS:
        mean_before, mean_after = (np.where(np.isnan(start), own, start) for own in (mean_before, mean_after))
    at_venue = venues(rows)[:, None] * [model.home_edge for model in models]
    centred = np.where(seen, values - mean_after - at_venue, 0.0)

    kalman = TalentFilter(rows, opponents)
    drift = TalentDrift(*np.stack([model.drift for model in models], axis=-1)[:, : len(kalman.slots)])
    filtered = kalman.run(centred[kalman.order], weights[kalman.order], drift)
    mean, variance = (part[:, np.argsort(kalman.order)] for part in filtered)

    precision = weights / (1 + weights * variance.sum(axis=0))
    miss = centred - mean.sum(axis=0)
    _, noise = trailing_mean(slates, miss**2 * precision, seen.astype(float))
    surprise = np.where(seen & (noise > 0), miss, np.nan) * np.sqrt(precision / np.where(noise > 0, noise, 1))
    # The second game of a doubleheader is forecast from what was known before the first.
    talent = mean[0][_first_of_slate(slates, rows["team"])]
    opponent = mean[1][_first_of_slate(slates, rows["opponent"])] if opponents else np.zeros(values.shape)
    gain = variance[0] * precision
    before = mean_before, talent, opponent, mean_before + at_venue + talent + opponent
    after = mean_after, mean[0] + gain * miss, variance[0] * (1 - gain), surprise
    return [TalentTrack(*columns) for columns in np.stack([*before, *after]).transpose(2, 0, 1)]


def game_weights(workloads: Floats, game_luck: Floats | float) -> Floats:
    """What each game counts for, from its attempts over a typical game's: 1 over its noise variance."""
    return workloads / (1 - game_luck + game_luck * workloads)


def trailing_mean(
    slates: Ints, values: Floats, weights: Floats, start: Floats | float = np.nan
) -> tuple[Floats, Floats]:
    """For each row and column, the league's fading mean before that row's slate and just after it."""
    firsts = np.flatnonzero(np.diff(slates, prepend=slates[0] - 1))
    seen = weights > 0
    sums = np.add.reduceat(np.stack([np.where(seen, values, 0) * weights, weights], axis=1), firsts)
    fading = 0.5 ** (np.add.reduceat(seen.astype(float), firsts) / _MEMORY)
    running = np.empty((len(firsts) + 1, *sums.shape[1:]))
    running[0, 0] = _GAMES_BEHIND_FITTED_MEAN * np.nan_to_num(start)
    running[0, 1] = _GAMES_BEHIND_FITTED_MEAN * ~np.isnan(start)
    for place in range(len(firsts)):
        running[place + 1] = running[place] * fading[place] + sums[place]
    means = running[:, 0] / np.where(running[:, 1] > 0, running[:, 1], np.nan)
    places = np.searchsorted(firsts, np.arange(len(slates)), side="right")
    return means[places - 1], means[places]


def require_teams(teams: float, label: str, subject: str = "team") -> None:
    """Refuse too few teams to have a league mean."""
    if teams < _FEWEST_TEAMS:
        raise MissingData(
            f"Telling talent from luck in {label} takes at least {_FEWEST_TEAMS} {subject}s a season."
        )


def has_opponents(league: League) -> bool:
    """Whether opponents can be rated: a bare table has none, and a team log shows too little of them."""
    if league.position:
        return bool(league.team_games["opponent"].notna().all())
    return len(league.games) > 0 and not league.logged_teams


def venues(rows: pd.DataFrame) -> Floats:
    """Each row's venue: 1 at home, -1 away and 0 at a neutral site."""
    return np.where(rows["neutral"], 0.0, np.where(rows["side"] == "home", 1.0, -1.0))


def _first_of_slate(slates: Ints, teams: "pd.Series[str]") -> Ints:
    """For each row, the position of that team's first game of the slate."""
    keys = slates * len(teams) + pd.factorize(teams)[0]
    _, firsts, places = np.unique(keys, return_index=True, return_inverse=True)
    return firsts[places]
