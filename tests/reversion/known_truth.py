"""Leagues drawn from the reversion model itself, with the true answer, for tests and the benchmark."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from sportsreg_core.games.assemble import assemble_league, assemble_team_rows
from sportsreg_core.reversion.fit import fit_reversion
from sportsreg_core.reversion.series import game_series
from sportsreg_core.reversion.shifts import find_shifts

RATE = "made / tries"


@dataclass(frozen=True)
class Truth:
    talent_sd: float = 1.0
    opponent_sd: float = 0.0
    noise_sd: float = 3.0
    """In a game of 30 tries, which is the average."""
    half_life: float = 20.0
    carry: float = 0.7

    @property
    def stabilization_games(self):
        return (self.noise_sd / self.talent_sd) ** 2


def draw_league(truth, seed, *, seasons=5, teams=32, games=17, jump=0.0):
    """A league with the rate RATE, and each row's true talent. Without an opponent's effect it is a bare
    table. `jump` is added to the first team's level halfway through the last season."""
    rng = np.random.default_rng(seed)
    rounds = seasons * games
    effects = rng.standard_normal((2, rounds, teams))
    for now in range(1, rounds):
        keep = 0.5 ** (1 / truth.half_life) * (1 if now % games else truth.carry)
        effects[:, now] = keep * effects[:, now - 1] + np.sqrt(1 - keep**2) * effects[:, now]
    talent, allowed = truth.talent_sd * effects[0], truth.opponent_sd * effects[1]
    talent[rounds - games // 2 :, 0] += jump

    when = np.repeat(np.arange(rounds), teams)
    team = rng.permuted(np.tile(np.arange(teams), (rounds, 1)), axis=1).ravel()
    opponent = team.reshape(-1, 2)[:, ::-1].ravel()
    tries = rng.integers(15, 46, len(team))
    noise = truth.noise_sd * np.sqrt(30 / tries) * rng.standard_normal(len(team))
    value = 50 + talent[when, team] + allowed[when, opponent] + noise
    stats = pd.DataFrame({"made": value * tries, "tries": tries})
    keys = pd.DataFrame({"season": 2000 + when // games, "team": [f"T{number:03}" for number in team]})
    week = when % games + 1
    if not truth.opponent_sd:
        return assemble_team_rows("Known truth", keys.assign(game_number=week).join(stats)), talent[
            when, team
        ]
    fixtures = pd.DataFrame(
        {"season": keys["season"].to_numpy()[::2], "week": week[::2], "home_score": 1.0, "away_score": 0.0}
        | {"home": keys["team"].to_numpy()[::2], "away": keys["team"].to_numpy()[1::2]}
    )
    home, away = (stats[side::2].reset_index(drop=True) for side in (0, 1))
    return assemble_league("Known truth", fixtures, home, away), talent[when, team]


def flagged_seasons(league, metric):
    """For each team-season, by season and then team, whether a shift was flagged after any game."""
    fit, series = fit_reversion(league, metric), game_series(league, metric)
    shifts = find_shifts(league, series, fit.track(league).surprise, fit.season_games)
    return np.bincount(np.cumsum(series.places == 0) - 1, np.abs(shifts["shift_strength"]) > 1) > 0
