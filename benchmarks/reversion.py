"""The half-life model against its targets: python -m benchmarks.reversion"""

import numpy as np
import pandas as pd

import sportsreg_core as sr
from benchmarks import report
from sportsreg_core.games.simulate import GAME_CARRY, METRICS
from sportsreg_core.reversion.ranking import LUCK, TALENT, verdict
from sportsreg_core.reversion.series import game_series, rolling_mean
from sportsreg_core.reversion.textbook import fit_textbook
from tests import shared_data
from tests.reversion import known_truth
from tests.reversion.known_truth import RATE, Truth, draw_league

RMSE_TARGETS = {
    "yards_per_attempt": 1.780,
    "completion_pct": 9.25,
    "interception_pct": 2.760,
    "sack_pct": 4.73,
}
FIRST_FITTED, TEST_SEASONS, FIRST_GAME, WINDOW = 2016, range(2020, 2025), 5, 4
RUNS = 200


def next_game_forecasts(nfl, metric, season):
    """Every forecast for one season, with parameters from the seasons before it."""
    past, known = nfl.seasons(FIRST_FITTED, season - 1), nfl.seasons(FIRST_FITTED, season)
    table = sr.fit_reversion(past, metric).forecast_interval(known).assign(actual=known.metric(metric))
    series = game_series(known, metric)
    has_next = series.next_rows >= 0
    streaks = rolling_mean(series.values, series.places, WINDOW)[has_next]
    table["last games"] = pd.Series(streaks, known.team_games.index[series.next_rows[has_next]])
    table["textbook"] = fit_textbook(game_series(past, metric), WINDOW).path(table["last games"], 1)
    table["league mean"] = game_series(past, metric).values.mean()
    rows = known.regular_season
    return table.loc[rows.index[(rows["season"] == season) & (rows["game_number"] >= FIRST_GAME)]].dropna()


def accuracy(nfl):
    rows = []
    for metric, target in RMSE_TARGETS.items():
        games = pd.concat([next_game_forecasts(nfl, metric, season) for season in TEST_SEASONS])
        errors = games[["last games", "textbook", "league mean", "forecast"]].sub(games["actual"], axis=0)
        rmse = (errors**2).mean() ** 0.5
        held = games["actual"].between(games["low"], games["high"]).mean()
        rows.append([
            metric, len(games), *(f"{each:.4f}" for each in rmse),
            f"{target}: {report.verdict(rmse['forecast'] <= target)}",
            f"{held:.1%}: {report.verdict(0.76 <= held <= 0.84)}",
        ])  # fmt: skip
    header = ["metric", "team-games", "last 4 games", "textbook", "league mean", "ours", "target"]
    title = "Next-game RMSE, games 5 and later of 2020-2024, refitted before each season on 2016 onward"
    report.table(title, [*header, "80% interval holds (76-84%)"], rows)


def recovery():
    def coverage(name, fits, talent_sd, games, half_life):
        intervals = [
            (f.talent_sd_interval(), f.stabilization_interval(), f.half_life_interval()) for f in fits
        ]
        truths = (talent_sd, games, half_life)
        held = np.mean(
            [[e.low <= t <= e.high for e, t in zip(run, truths, strict=True)] for run in intervals], 0
        )
        return [name, *(f"{share:.1%}" for share in held), report.verdict(held.min() >= 0.85)]

    rows = []
    for name, truth, shape in [
        ("5 seasons, with opponents", Truth(opponent_sd=0.6), {}),
        ("half-life of 6 games", Truth(half_life=6), {}),
        ("little talent", Truth(talent_sd=0.45), {}),
        ("one season", Truth(), {"seasons": 1}),
        ("eight teams", Truth(), {"teams": 8}),
    ]:
        seeds = range(len(rows) * RUNS, (len(rows) + 1) * RUNS)
        fits = [sr.fit_reversion(draw_league(truth, seed, **shape)[0], RATE) for seed in seeds]
        rows.append(coverage(name, fits, truth.talent_sd, truth.stabilization_games, truth.half_life))
    # Completions are binomial, so their noise is known: p (1 - p) / attempts.
    mean, talent_sd = METRICS["completion_pct"]
    fits = [sr.fit_reversion(sr.simulate_league(seed, seasons=6), "completion_pct") for seed in range(RUNS)]
    games = mean * (100 - mean) / np.mean([fit.typical_attempts for fit in fits]) / talent_sd**2
    rows.append(
        coverage(
            "the simulated league's completions", fits, talent_sd, games, np.log(0.5) / np.log(GAME_CARRY)
        )
    )
    header = ["league", "talent SD", "games to stabilise", "half-life", "at least 85%"]
    report.table(f"How often 90% intervals hold the truth, in {RUNS} simulated leagues each", header, rows)


def false_alarms():
    verdicts = [
        verdict(sr.fit_reversion(draw_league(Truth(talent_sd=0), seed)[0], RATE)) for seed in range(RUNS)
    ]
    luck, talent = (verdicts.count(each) / RUNS for each in (LUCK, TALENT))
    rows = [
        ["pure noise called luck (called talent)", f"{luck:.1%} ({talent:.1%})", report.verdict(luck >= 0.95)]
    ]
    leagues = [sr.simulate_league(seed) for seed in range(10)]
    cases = {metric: [(league, metric) for league in leagues] for metric in [*RMSE_TARGETS, "scoring_margin"]}
    cases["82-game seasons"] = [(draw_league(Truth(), seed, games=82)[0], RATE) for seed in range(10)]
    for name, runs in cases.items():
        rate = np.mean([known_truth.flagged_seasons(*run).mean() for run in runs])
        rows.append([f"shift flagged without one: {name}", f"{rate:.1%}", report.verdict(rate <= 0.05)])
    jumps = [draw_league(Truth(), seed, jump=1.5 * Truth().noise_sd)[0] for seed in range(RUNS)]
    found = np.mean([known_truth.flagged_seasons(league, RATE)[-32] for league in jumps])
    rows.append(["a mid-season jump of 1.5 game SDs is flagged", f"{found:.1%}", ""])
    report.table("Noise and talent shifts, in simulated leagues", ["check", "share", "target"], rows)


if __name__ == "__main__":
    accuracy(shared_data.nfl_league())
    recovery()
    false_alarms()
