"""Rest-of-season forecasts and their intervals: python -m benchmarks.hot_starts"""

import numpy as np
import pandas as pd
from scipy.special import ndtr

import sportsreg_core as sr
from benchmarks.report import table, verdict
from benchmarks.scoreboard import OURS, inside_interval, rest_forecasts, score_forecasts
from sportsreg_core.hot_starts.prior import estimate_prior
from sportsreg_core.hot_starts.projection import project_season
from sportsreg_core.hot_starts.results import final_records
from sportsreg_core.lines.ratings import fit_ratings
from tests import shared_data
from tests.leagues import steady_league

FIRST, LAST = 2015, 2024
RUNS, TEAMS, START, TALENT_SD, NOISE_SD = 200, 30, 10, 4.0, 12.0


def real_seasons():
    cases = [
        ("NFL", shared_data.nfl_league(), 4, 0.186),
        ("NBA", shared_data.uploaded("nba_2008-2025.csv"), 10, 0.108),
    ]
    errors, coverage = [], []
    for name, league, after, target in cases:
        for use_lines in (True, False):
            ratings = fit_ratings(league, use_lines)
            case = f"{name} after {after}, {'with earlier lines' if use_lines else 'no lines'}"
            scores = score_forecasts(rest_forecasts(ratings, after, FIRST, LAST))
            met = verdict(scores.loc[OURS, "rmse"] <= target)
            figures = [f"{rmse:.4f}" for rmse in scores["rmse"]]
            errors.append([case, scores.loc[OURS, "teams"], *figures, f"{target}, {met}"])
            seasons = {
                season: project_season(league, ratings, season, after) for season in range(FIRST, LAST + 1)
            }
            inside = pd.concat([inside_interval(league, *each) for each in seasons.items()]).mean()
            coverage.append([case, f"{inside:.1%}", f"76-84%, {verdict(0.76 <= inside <= 0.84)}"])
    table(f"RMSE of rest-of-season win%, {FIRST}-{LAST}", ["", "teams", *scores.index, "target"], errors)
    table(f"Outcomes inside the 80% interval, {FIRST}-{LAST}", ["", "inside", "target"], coverage)


def true_k():
    """One game's luck variance over the variance of true win rates, from a great many leagues."""
    talent = np.random.default_rng(0).normal(0, TALENT_SD, (5000, TEAMS))
    against_each = ndtr((talent[:, :, None] - talent[:, None, :]) / NOISE_SD)
    rates = (against_each.sum(axis=2) - 0.5) / (TEAMS - 1)
    return np.mean(rates * (1 - rates)) / rates.var()


def simulated_seasons():
    k = true_k()
    share, rows = START / (START + k), []
    for seasons in (1, 5):
        held = {"slope": 0, "talent share": 0, "k": 0, "pure noise called luck": 0}
        for seed in range(RUNS):
            league, _ = steady_league(seed, seasons=seasons, talent_sd=TALENT_SD, noise_sd=NOISE_SD)
            split = sr.split_season(league, START)
            for name, found, truth in (
                ("slope", split.slope_interval(0.9), share),
                ("talent share", split.real_share(0.9), share),
                ("k", estimate_prior(final_records(league), None, 0.9).interval, k),
            ):
                held[name] += found.low <= truth <= found.high
            noise, _ = steady_league(seed, seasons=seasons, talent_sd=0)
            held["pure noise called luck"] += sr.split_season(noise, START).all_luck
        met = verdict(min(held.values()) >= 0.85 * RUNS)
        rows.append([seasons, *(f"{count / RUNS:.0%}" for count in held.values()), f"85%, {met}"])
    title = f"Of {RUNS} simulated leagues of {TEAMS} teams, those whose 90% interval holds the truth"
    table(title, ["seasons", *held, "target"], rows)


if __name__ == "__main__":
    real_seasons()
    simulated_seasons()
