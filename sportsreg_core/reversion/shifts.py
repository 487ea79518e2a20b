"""Talent shifts: signs that a team is no longer the team that it was, so that its streak may last."""

from functools import cache

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from sportsreg_core.games import League
from sportsreg_core.reversion.series import GameSeries, rolling_mean
from sportsreg_core.stats.estimate import Bools, Floats, Ints

Labels = NDArray[np.str_]

HOT, COLD = "Hot", "Cold"
SHIFT, NEW_QUARTERBACK = "May be the new normal", "New quarterback"
_SHORTEST_RUN, _LONGEST_RUN = 3, 20
_LARGEST_SURPRISE = 2.5  # so that one freak game is not a shift
# The promise is 5% of seasons without a shift; the rest is room for games that are not normal.
_FALSE_ALARMS = 0.03
_SIMULATED_GAMES = 35_000
_SHORTEST_SEASON = 10


def streak_status(z: Floats, stands_out: Bools, reasons: Labels) -> Labels:
    """The status of each streak that stands out: its reason to last, or else HOT where `z` is above 0."""
    return np.select([~stands_out, reasons != "", z > 0], ["", reasons, HOT], COLD)


def reasons_to_last(shifts: pd.DataFrame, places: Ints, window: int, distance: Floats) -> Labels:
    """Why each streak, at that distance from normal, may last; empty if there is no reason.

    Either the starter changed during the streak or is about to, or a shift is flagged the streak's way.
    """
    games = np.arange(len(places))
    since = games - np.maximum.accumulate(np.where(shifts["new_quarterback"], games, -len(games)))
    changed = (since < np.minimum(window, places)) | shifts["next_quarterback_is_new"]
    shifted = shifts["shift_strength"] * np.sign(distance) > 1
    return np.select([changed, shifted], [NEW_QUARTERBACK, SHIFT], "")


def find_shifts(league: League, series: GameSeries, surprise: Floats, season_games: int) -> pd.DataFrame:
    """The signs known after each game of a series, from the filter's `surprise` in each row of `team_games`.

    `shift_strength` sets the latest `shift_length` surprises against the alarm's threshold: beyond 1 or -1
    they are a shift. A `new_quarterback` is another starter than in the game before.
    """
    score, length = strongest_runs(np.nan_to_num(surprise[series.rows]), series.places)
    # Each name as a code, with -1 for an unknown starter and for no next game.
    starters = np.append(league.team_games["quarterback"].factorize()[0], -1)
    # Pitchers and goalies take turns, so a different one is no change in the team.
    if not series.metric.quarterback or league.rules.starter in ("starting pitcher", "goalie"):
        starters[:] = -1
    starter, following = starters[series.rows], starters[series.next_rows]
    previous = np.where(series.places > 0, np.roll(starter, 1), -1)
    strength = score / alarm_threshold(max(season_games, _SHORTEST_SEASON))
    return pd.DataFrame({"shift_strength": strength, "shift_length": length}).assign(
        new_quarterback=(starter >= 0) & (previous >= 0) & (starter != previous),
        next_quarterback_is_new=(starter >= 0) & (following >= 0) & (starter != following),
    )


def strongest_runs(surprises: Floats, places: Ints) -> tuple[Floats, Ints]:
    """For each game, the largest sum / sqrt(length) of surprises in a run that ends there, and its length."""
    surprises = np.clip(surprises, -_LARGEST_SURPRISE, _LARGEST_SURPRISE)
    best, best_length = np.zeros(len(places)), np.zeros(len(places), dtype=np.int64)
    for length in range(_SHORTEST_RUN, min(_LONGEST_RUN, places.max() + 1) + 1):
        score = rolling_mean(surprises, places, length) * np.sqrt(length)
        stronger = np.abs(score) > np.abs(best)
        best[stronger], best_length[stronger] = score[stronger], length
    return best, best_length


@cache
def alarm_threshold(season_games: int) -> float:
    """The score that few simulated seasons without a shift ever reach, though every game is checked."""
    seasons = max(_SIMULATED_GAMES // season_games, 200)
    surprises = np.random.default_rng(0).standard_normal(seasons * season_games)
    scores, _ = strongest_runs(surprises, np.tile(np.arange(season_games), seasons))
    return float(np.quantile(np.abs(scores).reshape(seasons, -1).max(axis=1), 1 - _FALSE_ALARMS))
