"""predict_games and matchup, in every kind of sport."""

from dataclasses import replace
from functools import cache

import numpy as np
import pandas as pd
import pytest

import sportsreg_core as sr
from sportsreg_core.errors import MissingData, SportsRegError
from sportsreg_core.games.assemble import assemble_league
from sportsreg_core.lines import fit_ratings, make_forecast
from sportsreg_core.lines.fixture import fixture_of, forecast_fixture
from sportsreg_core.lines.matchup import matchup
from sportsreg_core.lines.predict import chances_at, predict_games
from sportsreg_core.prices.selection import Selection
from tests import shared_data

CHANCES = ["home_win", "draw", "away_win"]
SPORTS = ["EPL", "NFL", *(pytest.param(name, marks=pytest.mark.sweep) for name in ("NCAAF", "NHL", "MLB"))]


@cache
def league_of(name):
    """Two seasons, ending in 2024."""
    if name == "NFL":
        return shared_data.nfl_league().seasons(2023, 2024)
    # In June baseball is already in its season of 2026.
    return shared_data.downloaded(name, past_seasons=3 if name == "MLB" else 2).seasons(2023, 2024)


@cache
def under_way(name):
    return league_of(name).as_of(2024, 10)


@cache
def predicted(name):
    """By the league under way, less its lines."""
    league = under_way(name)
    return predict_games(league.with_quotes(league.quotes.iloc[:0]))


def next_game(league):
    games = league.games
    return games[games["home_score"].isna() & (games["slate"] > league.played["slate"].max())].iloc[0]


@pytest.mark.parametrize("name", SPORTS)
def test_neither_later_results_nor_any_line_moves_a_forecast(name):
    whole, cut = league_of(name), under_way(name)
    known = cut.games.index[cut.games["slate"] <= next_game(cut)["slate"]]
    forecasts = predict_games(whole)
    pd.testing.assert_frame_equal(forecasts.loc[known], predicted(name).loc[known], atol=1e-6)
    assert list(forecasts) == ["margin", "total", *CHANCES]
    assert forecasts[CHANCES].sum(axis=1).to_numpy() == pytest.approx(1)
    assert (forecasts["draw"].mean() > 0.2) == (name == "EPL")


@pytest.mark.parametrize("name", SPORTS)
def test_a_coming_game_has_one_line_everywhere(name):
    league = under_way(name)
    game = next_game(league)
    priced = matchup(league, game["home"], game["away"], neutral=game["neutral"])
    assert priced.margin == pytest.approx(sr.predict_margins(league)[game.name], abs=1e-4)
    assert priced.total == pytest.approx(
        make_forecast(league, "Power ratings", target="totals").values[game.name], abs=1e-4
    )
    chances = [priced.home_win, priced.draw, priced.away_win]
    assert chances == pytest.approx(predicted(name).loc[game.name, CHANCES].tolist())
    markets = priced.markets()
    assert (markets["chance"] * (markets["fair_odds"] - 1)).to_numpy() == pytest.approx(
        1 - markets["chance"] - markets["push"]
    )


@pytest.mark.parametrize("name", ["EPL", "NFL"])
def test_a_past_weeks_chances_are_those_given_at_the_time(name):
    games = under_way(name).games.query("season == 2024 and week == 10")
    then = chances_at(fit_ratings(league_of(name)), games["slate"].min(), games.index)
    pd.testing.assert_frame_equal(then, predicted(name).loc[games.index, CHANCES], atol=0.002)


def test_a_few_nfl_results_give_rare_ties_and_key_numbers():
    league = league_of("NFL").seasons(2024).as_of(2024, 2)
    league = league.with_quotes(league.quotes.iloc[:0])
    assert predict_games(league)["draw"].max() < 0.006
    assert sr.fit_margins(league).distribution(0).chance(0) < 0.006
    assert matchup(league, "KC", "CIN").margins.chance(3) > 0.07


def test_any_two_teams_differ_by_their_ratings_and_the_ground():
    league = under_way("EPL")
    ratings = fit_ratings(league)
    table, slate = ratings.table(), ratings.moment()[1]
    neutral = matchup(league, "liverpool", "Ipswich", neutral=True)
    assert neutral.margin == pytest.approx(table["rating"]["Liverpool"] - table["rating"]["Ipswich"])
    assert matchup(league, "Ipswich", "Liverpool", neutral=True).away_win == pytest.approx(neutral.home_win)
    at_home = matchup(league, "Liverpool", "Ipswich")
    assert at_home.margin - neutral.margin == pytest.approx(ratings.home_advantage(np.array([slate]))[0])
    sides = ratings.attack_and_defence(2024).groupby("team")[["attack", "defence"]].last()
    assert sides.loc["Liverpool"].min() > 0 > sides.loc["Ipswich"].max()


def test_every_market_is_a_sum_over_the_grid():
    game = matchup(under_way("EPL"), "Arsenal", "Chelsea")
    grid = game.grid.to_numpy()
    home, away = np.indices(grid.shape)
    for selection in (
        Selection("spread", "away", 0.75),
        Selection("total", "over", 2.25),
        Selection("moneyline", "draw"),
        Selection("away total", "under", 1.5),
        Selection("double chance", "home"),
        Selection("draw no bet", "away"),
        Selection("both teams to score", "yes"),
    ):
        won, lost = selection.as_many.settle(home, away)
        assert game.price(selection, "2.10").ev == pytest.approx(np.sum(grid * (1.1 * won - lost)))
    both_score = game.price(Selection("both teams to score", "yes")).win
    assert both_score == pytest.approx(1 - grid[0].sum() - grid[:, 0].sum() + grid[0, 0])


def test_hockey_settles_three_way_bets_in_regulation_and_the_rest_after_overtime():
    league = under_way("NHL")
    game = matchup(league, "COL", "BOS")
    assert game.draw == 0
    overtime = game.price(Selection("moneyline", "draw")).win
    assert overtime == pytest.approx(league.played["ending"].notna().mean(), abs=0.025)
    in_regulation = game.price(Selection("moneyline", "home", three_way=True)).win
    assert (game.price(Selection("moneyline", "home")).win - in_regulation) / overtime == pytest.approx(
        0.5, abs=0.05
    )
    unmarked = replace(league, games=league.games.assign(ending=np.nan))
    with pytest.raises(MissingData, match="before overtime"):
        matchup(unmarked, "COL", "BOS").price(Selection("moneyline", "draw"))


def test_the_side_that_bats_last_wins_by_one_run_more_often():
    league = under_way("MLB")
    game, margins = matchup(league, "CHC", "STL"), league.played["margin"]
    assert game.margins.chance(1) == pytest.approx((margins == 1).mean(), abs=0.015)
    assert game.margins.chance(-1) == pytest.approx((margins == -1).mean(), abs=0.015)


@pytest.mark.parametrize(("name", "home", "away"), [("MLB", "CHC", "STL"), ("NFL", "KC", "SEA")])
def test_a_starter_moves_the_line_by_his_value(name, home, away):
    league = under_way(name)
    values = fit_ratings(league).quarterbacks()["value"]
    best, worst = (matchup(league, home, away, away_starter=values.index[at]) for at in (3, -1))
    # Baseball's forecasts are then stretched or shrunk a little, as those of recent seasons should have been.
    closely = pytest.approx(values.iloc[3] - values.iloc[-1], rel=0.1 if name == "MLB" else 1e-5)
    assert worst.margin - best.margin == closely


@pytest.mark.parametrize("name", ["NFL", "MLB"])
@pytest.mark.parametrize("week", [1, 6, 10])
def test_another_starter_gives_the_line_of_ratings_fitted_with_him_named(name, week):
    league = under_way(name)
    ratings, rows = fit_ratings(league), league.team_games.copy()
    row = rows.query("season == 2024 and week == @week and side == 'away'").index[0]
    game = rows.loc[row, "game"]
    rows.loc[row, "quarterback"] = starter = ratings.quarterbacks().index[5]
    refitted = fit_ratings(replace(league, team_games=rows))
    fixture = replace(fixture_of(ratings, game), away_starter=starter)
    margin, sd = forecast_fixture(ratings, fixture)
    assert margin == pytest.approx(refitted.margins[game]) and margin != ratings.margins[game]
    assert sd == pytest.approx(refitted.margin_sds[game])
    assert forecast_fixture(ratings.scoring, fixture, margin)[0] == pytest.approx(refitted.totals[game])


def test_the_rockies_ground_raises_a_total():
    league = under_way("MLB")
    assert matchup(league, "COL", "SEA").total > matchup(league, "SEA", "COL").total + 1


def test_promoted_teams_start_below_average():
    ratings = fit_ratings(league_of("EPL"))
    opening = ratings.history(2024).query("week == 1").set_index("team")["rating"]
    assert opening[["Ipswich", "Leicester", "Southampton"]].between(-0.8, -0.4).all()


def test_lower_divisions_are_rated_low_and_left_out_of_the_table():
    league = league_of("NCAAF")
    games = league.played.assign(forecast=sr.predict_margins(league)).query("season == 2024")
    visits = games[games["away_conference"].isna()]
    assert visits["forecast"].mean() == pytest.approx(visits["margin"].mean(), abs=5)
    assert len(fit_ratings(league).table()) == 134


def test_an_upload_gets_the_model_that_suits_its_scores():
    rng = np.random.default_rng(1)
    teams = np.array([rng.permutation(8)[:2] for _ in range(300)]).astype(str)
    schedule = pd.DataFrame({"season": 2024, "home": teams[:, 0], "away": teams[:, 1]})

    def game(home, away):
        return matchup(assemble_league("Mine", schedule.assign(home_score=home, away_score=away)), "0", "1")

    goals = game(rng.poisson(1.6, 300), rng.poisson(1.2, 300))
    assert goals.grid.loc[0, 0] == pytest.approx(np.exp(-2.8), abs=0.025)
    points = game(rng.poisson(80, 300), rng.poisson(77, 300))
    assert points.total == pytest.approx(157, abs=4)
    with pytest.raises(MissingData):
        points.grid  # noqa: B018


@pytest.mark.parametrize(
    ("asked", "message"),
    [
        ({"home": "Arsenl", "away": "Chelsea"}, "closest is 'Arsenal'"),
        ({"home": "Manchester", "away": "Chelsea"}, "could be Man City or Man United"),
        ({"home": "Arsenal", "away": "arsenal FC"}, "two different teams"),
        ({"home": None, "away": "Chelsea"}, "no team"),
        ({"home": "Arsenal", "away": "Chelsea", "home_starter": "Nobody"}, "No starter"),
    ],
)
def test_a_slip_gets_a_message(asked, message):
    with pytest.raises(SportsRegError, match=message):
        matchup(under_way("EPL"), **asked)
