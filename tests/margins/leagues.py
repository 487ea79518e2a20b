"""Made-up leagues whose true distributions are known."""

from functools import cache

import numpy as np
import pandas as pd
from scipy.stats import skellam

import sportsreg_core as sr
from sportsreg_core.games.assemble import assemble_league
from sportsreg_core.margins.market import market_on_margins
from sportsreg_core.margins.stored import shipped_margins


def league_of(margins, lines=np.nan, sport=None, seasons=2020, **columns):
    margins = np.asarray(margins, dtype=float)
    order = np.arange(len(margins))
    games = {"season": seasons, "week": 1 + order // 10, "home": [f"H{n % 10}" for n in order], "away": "A"}
    games |= {"home_score": 60 + margins, "away_score": 60 + 0 * margins, "market_margin": lines}
    games["id"] = order.astype(str)
    return assemble_league("Test", pd.DataFrame(games | columns), sport=sport)


def smooth_league(games, sd=12, seed=0):
    rng = np.random.default_rng(seed)
    lines = np.round(2 * rng.normal(2, 5, games)) / 2
    return league_of(np.rint(rng.normal(lines, sd)), lines)


def drawn_from(distributions, rng):
    at_most = distributions.chances.cumsum(axis=1)
    return distributions.table.outcomes[(at_most < rng.random((len(at_most), 1))).sum(axis=1)]


@cache
def soccer_league(games=4000):
    """Poisson goals, with quarter handicaps and a fixed total of 2.5, all at their true prices."""
    rng = np.random.default_rng(1)
    edge, pace = rng.normal(0.1, 0.3, games), rng.normal(0.3, 0.12, games)
    home, away = np.exp(pace + edge), np.exp(pace - edge)
    line = np.round(4 * (home - away)) / 4
    halves = np.array([np.floor(2 * line), np.ceil(2 * line)]) / 2
    win = skellam.sf(np.floor(halves), home, away).mean(axis=0)
    loss = skellam.cdf(np.ceil(halves) - 1, home, away).mean(axis=0)
    goals = home + away
    under = np.exp(-goals) * (1 + goals + goals**2 / 2)
    return league_of(
        np.zeros(games), line, home_score=rng.poisson(home), away_score=rng.poisson(away), market_total=2.5,
        home_spread_odds=0.97 * (1 + loss / win), away_spread_odds=0.97 * (1 + win / loss),
        over_odds=0.97 / (1 - under), under_odds=0.97 / under,
    )  # fmt: skip


@cache
def model_for(sport):
    if sport == "football":
        return shipped_margins()
    if sport == "soccer":
        return sr.fit_margins(soccer_league())
    games = smooth_league(3000).played.query("margin != 0")
    return sr.fit_margins(league_of(games["margin"], games["market_margin"].to_numpy()))


SPORTS = ("football", "basketball", "soccer")


def implied_by_lines(model, games, sport):
    """The view of each game in which its spread, or else its moneyline, is fair."""
    return model.curve.with_cover_share(*market_on_margins(games, sport))
