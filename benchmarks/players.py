"""The talent model on players, against its targets: python -m benchmarks.players"""

import time
import tracemalloc
from dataclasses import replace

import numpy as np
import pandas as pd

import sportsreg_core as sr
from benchmarks import report
from sportsreg_core.games.players import player_table
from sportsreg_core.reversion import follow_season, game_series
from sportsreg_core.stats.estimate import compare_losses
from tests import shared_data

# By position: the metric, the fewest attempts in a game that is scored, and the highest RMSE allowed.
TARGETS = {
    "QB": ("yards_per_attempt", 15, 1.910),
    "RB": ("yards_per_carry", 8, 1.645),
    "WR": ("yards_per_target", 4, 4.395),
}
FIRST_SEASON, TEST_SEASON, FIRST_GAME = 2023, 2024, 5


def next_game_forecasts(nfl, position, season):
    """A season's forecasts from each player's fifth game, with parameters from the seasons before it."""
    metric, fewest, _ = TARGETS[position]
    known = nfl.players(position).seasons(FIRST_SEASON, season)
    fit, series = (
        sr.fit_reversion(known.seasons(FIRST_SEASON, season - 1), metric),
        game_series(known, metric),
    )
    scored = (series.places >= FIRST_GAME - 1) & (series.totals[-1] >= fewest)

    # The simple rival: all of a player's earlier games, plus k attempts at the position's mean.
    totals, past = pd.DataFrame(series.totals.T), series.seasons < season
    made, attempts = (
        totals.groupby(known.team_games["team"].to_numpy()[series.rows]).cumsum() - totals
    ).T.values
    padded = [(made + k * fit.mean) / (attempts + k) for k in np.geomspace(20, 2000, 60)]
    best = min(padded, key=lambda each: np.mean((each - series.values)[scored & past] ** 2))

    table = fit.forecast_interval(known).iloc[series.rows]
    table = table.assign(actual=series.values, last=np.roll(series.streaks(4), 1), mean=fit.mean, padded=best)
    return table[scored & ~past]


def accuracy(nfl, season):
    rows = []
    for position, (metric, _, target) in TARGETS.items():
        games = next_game_forecasts(nfl, position, season)
        losses = games[["last", "mean", "padded", "forecast"]].sub(games["actual"], axis=0) ** 2
        rmse = compare_losses(losses, "padded", root=True)
        ours, low, high = rmse.loc["forecast", ["loss", "low", "high"]]
        held = games["actual"].between(games["low"], games["high"]).mean()
        rows.append([
            f"{position} {metric}", len(games), *(f"{each:.4f}" for each in rmse["loss"][:-1]),
            f"{ours:.4f} ({low:.3f} to {high:.3f})",
            f"{target:.3f}: {report.verdict(ours <= target)}" if season == TEST_SEASON else "",
            f"{held:.1%}: {report.verdict(0.76 <= held <= 0.84)}",
        ])  # fmt: skip
    header = [
        "metric",
        "games",
        "last 4 games",
        "position mean",
        "add k attempts",
        "ours (95%, paired with k)",
    ]
    title = f"Next-game RMSE in {season} from a player's fifth game, fitted on {FIRST_SEASON} up to it"
    report.table(title, [*header, "target", "80% interval holds (76-84%)"], rows)


def growth(nfl):
    def cost(rows):
        def work():
            receivers = replace(nfl, player_games=player_table(rows)).players("WR")
            sr.fit_reversion(receivers, "yards_per_target").forecast_interval(receivers)
            follow_season(receivers, "yards_per_target", receivers.season_labels[-1]).due_to_regress()

        start = time.process_time()
        for _ in range(3):
            work()
        seconds = (time.process_time() - start) / 3
        tracemalloc.start()
        work()
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return seconds, peak

    real = nfl.player_games
    copies = [
        real.assign(player_id=real["player_id"] + f"-{n}", player=real["player"] + f" {n}") for n in range(10)
    ]
    larger = {
        "10× players": [each.assign(opponent=each["opponent"] + str(n)) for n, each in enumerate(copies)],
        "10× seasons": [each.assign(season=each["season"] - 3 * n) for n, each in enumerate(copies)],
    }
    base, rows = cost(real), []
    for name, parts in larger.items():
        ratios = [large / small for large, small in zip(cost(pd.concat(parts)), base, strict=True)]
        rows.append([name, *(f"{ratio:.1f}" for ratio in ratios), report.verdict(max(ratios) <= 12)])
    title = f"From {len(real):,} player-games ({base[0]:.2f} CPU seconds) to ten times as many, as ratios"
    report.table(title, ["", "time", "memory", "at most 12"], rows)


if __name__ == "__main__":
    league = shared_data.downloaded("NFL", players=True)
    accuracy(league, TEST_SEASON)
    accuracy(league, TEST_SEASON + 1)
    growth(league)
