"""Every game's margin, total and chances, from the ratings and from how earlier results fell about them."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache

import numpy as np
import pandas as pd

from sportsreg_core.errors import MissingData
from sportsreg_core.games import League
from sportsreg_core.lines.ratings import Ratings, fit_ratings
from sportsreg_core.margins import ScoreModels, TotalModel
from sportsreg_core.margins.fit import (
    fit_on_games,
    fit_team_scores,
    fit_totals_on_games,
    margins_for,
    totals_for,
)
from sportsreg_core.margins.market import market_on_margins, market_on_totals
from sportsreg_core.margins.scorelines import ScorelineModel, fit_scorelines, suits_scorelines
from sportsreg_core.margins.stored import prefers_shipped, shipped_margins, shipped_totals
from sportsreg_core.margins.training import FEWEST_GAMES, has_enough_lines
from sportsreg_core.stats.estimate import Bools, Floats
from sportsreg_core.stats.walk_forward import refit_at

ChanceModel = ScorelineModel | ScoreModels
"""How results fall about a forecast: on a grid of scorelines, or on curves of margins and totals."""

# Besides each season's start, the chances are refitted each time a young league's results grow by half.
_EARLY_REFITS = (FEWEST_GAMES * 1.5 ** np.arange(13)).astype(int)
_CHANCES = ["home_win", "draw", "away_win"]
_MARKET = ["market_margin", "market_total", "home_moneyline", "away_moneyline"]


def predict_games(league: League, use_lines: bool = False) -> pd.DataFrame:
    """Each game's expected home `margin` and `total`, and its chances `home_win`, `draw` and `away_win`.

    The table is on the index of `league.games`, and every row comes from earlier days only. The chances are
    of the final result, so in hockey they include overtime and shoot-outs. With `use_lines` the ratings also
    learn from the closing lines of earlier games. In an unknown sport the first few games lack chances.

    >>> import sportsreg_core as sr
    >>> list(sr.predict_games(sr.load_sample().seasons(2019)))
    ['margin', 'total', 'home_win', 'draw', 'away_win']
    """
    ratings = fit_ratings(league, use_lines)
    margins, totals = ratings.expected, ratings.scoring.expected
    playoff, chances = league.games["playoff"].to_numpy(), np.full((len(margins), 3), np.nan)
    refits = refit_at(_refit_slates(league), lambda slate: _margins_before(ratings, slate))
    for model, own in refits.split(league.games["slate"]):
        chances[own] = _chances(model, margins[own], totals[own], playoff[own])
    table = np.column_stack([margins, totals, chances])
    return pd.DataFrame(table, league.games.index, ["margin", "total", *_CHANCES])


def chances_at(ratings: Ratings, slate: int, games: pd.Index[str]) -> pd.DataFrame:
    """These games' `home_win`, `draw` and `away_win`, as the ratings stood going into `slate`."""
    league = ratings.league
    model, own = _margins_before(ratings, _last_refit(league, slate)), league.games.index.get_indexer(games)
    margins = ratings.expected_at(slate)[own]
    totals = ratings.scoring.expected_at(slate)[own] if isinstance(model, ScorelineModel) else margins
    chances = _chances(model, margins, totals, league.games["playoff"].to_numpy()[own])
    return pd.DataFrame(chances, games, _CHANCES)


def _chances(model: ChanceModel, margins: Floats, totals: Floats, playoff: Bools) -> Floats:
    """A row a game, of _CHANCES. Only a grid needs the totals."""
    _, away_win, draw = model.results("margin", margins, totals, playoff=playoff).around(0)
    return np.column_stack([1 - draw - away_win, draw, away_win])


def chance_model(ratings: Ratings, slate: int) -> ChanceModel:
    """The model that `predict_games` uses on a slate, from how earlier results fell about the ratings."""
    league = ratings.league
    refit = _last_refit(league, slate)
    model, games = _margins_before(ratings, refit), _games_before(league, refit)
    if isinstance(model, ScorelineModel):
        return model
    shipped = model.margins.fitted_on.source == "shipped"
    totals = shipped_totals() if shipped else fit_totals_on_games(games, league.sport, ratings.totals)
    return ScoreModels(model.margins, totals, lambda: _fit_scores(ratings, games))


def score_models(
    league: League,
    before: int | None = None,
    week: int | None = None,
    rate: Callable[[League], Ratings] = fit_ratings,
) -> ScoreModels:
    """The models that price bets from the market's lines, as on the board and in the calculator.

    They are fitted about the league's lines or, where those are few, about the ratings that `rate` gives.
    With `before`, the margins have seen nothing from that season on, or from that `week` of it on.
    """
    games, ratings = league.games, cache(lambda: rate(league))
    lined = has_enough_lines(games, market_on_margins(games, league.sport)[0])
    margins = margins_for(league, before, week, None if lined else ratings().margins)
    lined = has_enough_lines(games, market_on_totals(games)[0])
    try:
        totals = totals_for(league, None if lined else ratings().totals)
    except MissingData:
        return ScoreModels(margins)
    return ScoreModels(margins, totals, lambda: _fit_scores(ratings(), games))


def _fit_scores(ratings: Ratings, games: pd.DataFrame) -> ScorelineModel | TotalModel:
    fit = fit_scorelines if suits_scorelines(ratings.league) else fit_team_scores
    return fit(games, ratings.league.sport, ratings.margins, ratings.totals)


def _margins_before(ratings: Ratings, slate: int) -> ChanceModel:
    league, games = ratings.league, _games_before(ratings.league, slate)
    if suits_scorelines(league):
        return fit_scorelines(games, league.sport, ratings.margins, ratings.totals)
    shipped = prefers_shipped(games, league.sport, "home_score")
    return ScoreModels(shipped_margins() if shipped else fit_on_games(games, league.sport, ratings.margins))


def _games_before(league: League, slate: int) -> pd.DataFrame:
    """Without their lines, about which results fall more narrowly than about the ratings."""
    return league.games[league.games["slate"] < slate].assign(**dict.fromkeys(_MARKET, np.nan))


def _last_refit(league: League, slate: int) -> int:
    if (league.played["slate"] < slate).sum() < FEWEST_GAMES:
        raise MissingData(f"A matchup needs the results of at least {FEWEST_GAMES} earlier games.")
    return max(each for each in _refit_slates(league) if each <= slate)


def _refit_slates(league: League) -> list[int]:
    games = league.games
    results = games["slate"][games["home_score"].notna()].to_numpy()
    early = [results[count - 1] + 1 for count in _EARLY_REFITS if count <= len(results)]
    return [*games.groupby("season")["slate"].min(), *early]
