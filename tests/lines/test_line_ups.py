"""Ratings that read box scores: basketball's line-ups, and the calibration on recent games."""

from dataclasses import replace
from functools import cache

import numpy as np
import pandas as pd
import pytest

import sportsreg_core as sr
from sportsreg_core.lines import Matchup, chance_model
from sportsreg_core.lines.calibration import calibrated
from sportsreg_core.lines.fixture import find_fixture, fixture_of, players_of
from sportsreg_core.lines.inputs import FilterInputs
from sportsreg_core.lines.settings import candidates, last_tuned_season
from tests import reference_leagues, shared_data
from tests.leagues import steady_league


@cache
def two_seasons():
    return shared_data.downloaded("NBA", "2025-07-01", past_seasons=1, players=True)


@cache
def with_players(week=10):
    return two_seasons().as_of(2024, week)


@pytest.mark.parametrize("week", [1, 10])
def test_a_forecast_knows_neither_who_played_in_its_game_nor_any_later_one(week):
    cut = with_players(week)
    known = cut.games["slate"] <= cut.played["slate"].max() + 1
    whole, then = (sr.fit_ratings(league) for league in (two_seasons(), cut))
    for figure in ("margins", "margin_sds"):
        np.testing.assert_allclose(getattr(whole, figure)[known.index][known], getattr(then, figure)[known])


def test_a_line_up_is_its_players_rates_times_their_minutes():
    """Worked out player by player, for the one with the most minutes."""
    league = with_players()
    ratings, rows = sr.fit_ratings(league), league.team_games
    rules = ratings.settings[0].line_ups
    row = np.flatnonzero((rows["team"] == "DEN") & ~rows["played"])[0]
    players = players_of(ratings, fixture_of(ratings, rows["game"].iloc[row]))[
        int(rows["side"].iloc[row] == "away")
    ]
    his = league.player_games.query("player == 'Nikola Jokic'")
    weights = rules.career_keep ** np.arange(len(his))[::-1]
    points = sum(worth * his[stat] for stat, worth in rules.stat_points.items())
    rate = weights @ points / (weights @ his["minutes"] + rules.prior_minutes)
    assert players.loc["Nikola Jokic", "points"] / players.loc["Nikola Jokic", "minutes"] == pytest.approx(
        rate
    )
    assert players["points"].idxmax() == "Nikola Jokic"
    assert players["chance"] @ players["minutes"] == pytest.approx(240, rel=0.15)
    whole = players["chance"] @ players["points"] * np.sqrt(240 / (players["chance"] @ players["minutes"]))
    assert ratings.inputs.line_ups.expected[row] == pytest.approx(whole, rel=0.01)


def test_a_star_who_missed_the_last_game_lowers_the_next_line_and_hardly_a_distant_one():
    league = with_players()
    players = league.player_games
    missed = replace(league, player_games=players.drop(players.query("player == 'Nikola Jokic'").index[-1]))
    coming = league.team_games.query("team == 'DEN' and not played")
    moves = (sr.predict_margins(missed) - sr.predict_margins(league))[coming["game"]]
    moves *= np.where(coming["side"] == "home", 1, -1)
    assert -6 < moves.iloc[0] < -1.5
    assert abs(moves.iloc[20]) < 1


def test_players_who_are_out_cost_their_own_side():
    league = with_players()
    ratings = sr.fit_ratings(league)
    fixture = find_fixture(ratings, "DEN", "MIL")
    model = chance_model(ratings, fixture.slate)
    giannis = ("Giannis Antetokounmpo",)
    usual, away_out, away_back = (
        Matchup(ratings, replace(fixture, **news), model)
        for news in ({}, {"out": giannis}, {"playing": giannis})
    )
    home_out = sr.matchup(league, "DEN", "MIL", out=["Nikola Jokic"])
    assert home_out.margin + 3 < usual.margin < away_out.margin
    # He missed the last two games, so he is half counted out already.
    assert away_back.margin < usual.margin - 2
    assert home_out.total == pytest.approx(usual.total)
    with pytest.raises(sr.MissingData, match="No player called 'LeBron James'"):
        sr.matchup(league, "DEN", "MIL", playing=["LeBron James"])
    with pytest.raises(sr.SportsRegError, match="as a list"):
        sr.matchup(league, "DEN", "MIL", out="Nikola Jokic")


def test_seasons_without_players_are_rated_as_if_there_were_none():
    league = two_seasons()
    late, none = (
        sr.predict_margins(replace(league, player_games=players))
        for players in (league.player_games.query("season == 2024"), pd.DataFrame())
    )
    early = league.games["season"] == 2023
    np.testing.assert_allclose(late[early], none[early])
    assert not np.allclose(late[~early], none[~early])


@pytest.mark.sweep
@pytest.mark.parametrize(("name", "first", "target"), [("NBA", 2022, 0.6150), ("NHL", 2021, 0.6575)])
def test_log_loss_on_the_seasons_after_the_tuning(name, first, target):
    league = reference_leagues.league(name, box_scores=True)
    assert last_tuned_season(league) < first
    games = league.played[league.played["season"].between(first, 2024)]
    chances = sr.predict_games(league).loc[games.index]
    assert -np.log(chances["home_win"].where(games["margin"] > 0, chances["away_win"])).mean() <= target


@pytest.mark.parametrize("boldness", [0.6, 1.0, 1.5])
def test_calibration_undoes_forecasts_that_are_too_bold_or_too_timid(boldness):
    inputs = FilterInputs(steady_league(0, rounds=200)[0], candidates("NFL", False)[0], False)
    rng = np.random.default_rng(0)
    truth = rng.normal(0, 8, len(inputs.slates))
    inputs.margins = rng.normal(truth, 12)
    mended = calibrated(
        boldness * truth, inputs, replace(candidates("NFL", False)[0], calibrated=True, noise_sd=12)
    )
    assert mended[0] == boldness * truth[0]
    assert np.polyfit(truth[-300:], mended[-300:], 1)[0] == pytest.approx(1, abs=0.15)
