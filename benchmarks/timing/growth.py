"""Time and peak memory for ten times the games, reached with more seasons and with more teams."""

import time
import timeit
import tracemalloc

import sportsreg_core as sr
from benchmarks.report import table, verdict
from sportsreg_core.betting.board import open_board
from sportsreg_core.betting.board.backing import model_view
from sportsreg_core.betting.board.weeks import board_period, coming_week
from sportsreg_core.games.clock import now
from sportsreg_core.lines import score_models
from sportsreg_core.lines.builder import Choice, build_lines
from sportsreg_core.market import BlendChoice


def as_csv(league):
    stats = [stat for stat in league.stats if not stat.startswith("opp_")]
    rows = league.team_games
    games = league.games[["season", "week", "home", "away", "home_score", "away_score", "market_margin"]]
    for side, own in (("home_", rows["side"] == "home"), ("away_", rows["side"] == "away")):
        games = games.join(rows[own].set_index("game")[stats].add_prefix(side))
    return games.assign(season=games["season"] - games["season"].min() + 1801).to_csv(index=False).encode()


def board(league):
    period, models = board_period(league, now(), *coming_week(league.games)), score_models(league)
    forecast = sr.fit_ratings(league).forecast
    blend = sr.fit_blend(league, forecast)
    model = model_view(
        period.games, models.margins, forecast, None, blend, anyway=True, choice=BlendChoice(0.8)
    )
    return open_board(league, period, models, model=model)


def jobs(league):
    file, last = ("games.csv", as_csv(league)), league.season_labels[-2]
    return {
        "reading a CSV": lambda: sr.read_league(file),
        "This week": lambda: board(league),
        "Season and Team": lambda: sr.simulate_season(league, runs=500),
        "Half-life explorer": lambda: sr.fit_reversion(league, "yards_per_attempt"),
        "Hot-start shrinkage": lambda: (
            sr.split_season(league, first=4),
            sr.project_records(league, last, 4),
        ),
        "Model builder": lambda: build_lines(league, Choice()),
        "Market blend tuner": lambda: sr.fit_blend(league, 0.8 * league.games["market_margin"]),
        "Margins and EV calculator": lambda: sr.fit_margins(league),
    }


def cost(work, repeats):
    """The least CPU seconds of a few runs, and the peak of the memory that Python and NumPy allocate."""
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return min(timeit.repeat(work, timer=time.process_time, number=1, repeat=repeats)), peak


def report():
    """Takes about a quarter of an hour, since tracing memory is slow."""
    sizes = [{"seasons": 28}, {"seasons": 280}, {"seasons": 28, "teams": 320}]
    base, *larger = (jobs(sr.simulate_league(**size)) for size in sizes)

    def row(name):
        seconds, memory = cost(base[name], repeats=3)
        costs = [cost(each[name], repeats=2) for each in larger]
        ratios = [ratio for more in costs for ratio in (more[0] / seconds, more[1] / memory)]
        return name, *(f"{ratio:.1f}" for ratio in ratios), verdict(max(ratios) <= 12)

    header = ["", "10× seasons: time", "memory", "10× teams: time", "memory", "at most 12"]
    table("From 7,616 simulated games to 76,160", header, map(row, base))
