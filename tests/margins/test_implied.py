import numpy as np
import pandas as pd
import pytest
from scipy.stats import poisson

import sportsreg_core as sr
from sportsreg_core.games.quotes import as_quotes
from sportsreg_core.lines import score_models
from sportsreg_core.margins.fit import fit_margins
from sportsreg_core.margins.implied import ScoreModels, implied_by_quotes
from sportsreg_core.margins.stored import shipped_margins, shipped_totals
from sportsreg_core.prices.bets import price_selections, price_spreads
from sportsreg_core.prices.markets import MARKETS
from sportsreg_core.prices.selection import Selections
from tests.margins.leagues import implied_by_lines, league_of, model_for


def results(games):
    outcomes = games.table.outcomes
    return games.chances @ np.column_stack([outcomes > 0, outcomes == 0, outcomes < 0])


def test_a_three_way_moneyline_gives_back_its_own_chances_beside_other_games():
    model = model_for("soccer")
    games = model.implied(
        [0, -1, np.nan], [2.6, 1.9, 3], [4.3, 1.9, 3], draw_odds=[2.4, np.nan, 3], vig="Shin"
    )
    np.testing.assert_allclose(results(games)[0], [0.372994, 0.404779, 0.222227], atol=1e-6)  # from `shin`
    np.testing.assert_allclose(games.chances[1], model.implied(-1, 1.9, 1.9).chances[0])
    assert np.isnan(games.expected_margin[2])
    again = model.distributions(expected_margin=games.expected_margin[0], draw=games[0].chance(0))
    np.testing.assert_allclose(again.chances[0], games.chances[0], atol=1e-9)


def test_the_market_finds_no_edge_on_its_own_prices_in_the_premier_league(shared):
    league = shared.uploaded("E0_2425.csv")
    games, model = league.games, fit_margins(league)
    views = implied_by_lines(model, games, league.sport)
    home, away = games["home_spread_odds"], games["away_spread_odds"]
    assert (price_spreads(views, -games["market_margin"], home).ev < 0).all()
    assert (price_spreads(views, games["market_margin"], away, False).ev < 0).all()
    fair_odds = price_spreads(views, -games["market_margin"], home).fair_odds
    np.testing.assert_allclose(fair_odds, 2 / (1 + 1 / home - 1 / away), rtol=1e-5)


@pytest.mark.parametrize(
    ("market", "sides"),
    [
        ("spread", [("home", -3), ("away", 3)]),
        ("total", [("over", 44), ("under", 44)]),
        ("moneyline", [("home", np.nan), ("away", np.nan)]),
    ],
)
def test_each_books_quotes_are_fair_in_its_own_view(market, sides):
    books = {"A": [1.8, 2.05], "B": [1.95, 1.87], "One side": [1.9], "Slip": [19.0, 11.0]}
    rows = [
        {"game": "g", "book": book, "market": market, "side": side, "line": line, "odds": odds}
        for book, prices in books.items()
        for (side, line), odds in zip(sides, prices, strict=False)
    ]
    models = ScoreModels(shipped_margins(), shipped_totals())
    quotes, games = as_quotes(pd.DataFrame(rows)), pd.DataFrame({"playoff": [True]}, ["g"])
    views = implied_by_quotes(models, quotes, games)
    assert views["book"].tolist() == ["A", "B"]
    believed = models.results(MARKETS[market].settles_on, views["mean"], views["mean"], views["draw"], True)
    bets = price_selections(believed, Selections(market, *sides[0]), 2.0)
    expected = [0.5 + (1 / odds - 1 / other) / 2 for odds, other in (books["A"], books["B"])]
    np.testing.assert_allclose(1 / bets.fair_odds, expected)
    assert implied_by_quotes(models, quotes[:0], games).empty


def test_quotes_and_a_games_own_columns_are_read_alike():
    league = league_of(
        [1, -1, 0, 2] * 9, home_moneyline=1.5, away_moneyline=7.0, draw_moneyline=4.2, sport="EPL"
    )
    models = ScoreModels(model_for("soccer"))
    view = implied_by_quotes(models, league.quotes, league.games)
    by_quotes = models.results("margin", view["mean"], draw=view["draw"])
    by_columns = implied_by_lines(models.margins, league.games, "EPL")
    home, away = (1 / odds - (1 / 1.5 + 1 / 7 + 1 / 4.2 - 1) / 3 for odds in (1.5, 7))
    for games in (by_quotes, by_columns):
        win, _, loss = results(games).T
        np.testing.assert_allclose(win / (win + loss), home / (home + away), atol=1e-6)


def test_a_teams_goals_are_poisson_where_the_leagues_are():
    rng = np.random.default_rng(0)
    goals = {"home_score": rng.poisson(1.6, 3000), "away_score": rng.poisson(1.1, 3000)}
    models = score_models(league_of(np.zeros(3000), sport="EPL", **goals))
    assert models.results("away score", 0.5, 2.7)[0].chances == pytest.approx(
        poisson.pmf(range(21), 1.1), abs=0.015
    )
    both = models.results("lower score", 0.5, 2.7)[0].chance_above(0)
    assert both == pytest.approx(poisson.sf(0, 1.6) * poisson.sf(0, 1.1), abs=0.015)


def test_team_totals_are_priced_as_they_fell_in_the_nfl(nfl):
    models, games = score_models(nfl.seasons(1999, 2019)), nfl.played.query("season >= 2020")
    scores = models.results("away score", games["market_margin"], games["market_total"])
    for line in (13.5, 17.5, 20.5, 24.5, 30.5):
        said = scores.chances @ (scores.table.outcomes > line)
        misses = said - (games["away_score"] > line)
        assert abs(misses.mean()) < 3 * misses.sem()
    game = models.results("home score", 3, 45)[0]
    assert game.expected_margin == pytest.approx(24)
    assert game.chance(24) > 2 * game.chance(25)
    with pytest.raises(sr.MissingData, match="lower score"):
        models.results("lower score", 3, 45)
