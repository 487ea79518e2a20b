"""Forecasts are good, and never see their own game or a later one."""

from functools import cache

import numpy as np
import pandas as pd
import pytest

import sportsreg_core as sr
from benchmarks.reversion import RMSE_TARGETS, TEST_SEASONS, next_game_forecasts
from sportsreg_core.games.assemble import assemble_league
from sportsreg_core.lines.builder import estimate_stats
from sportsreg_core.reversion.form import COLD, HOT, season_form
from sportsreg_core.reversion.pregame import pregame_tracks
from sportsreg_core.reversion.team_season import follow_season
from tests.leagues import scrambled
from tests.reversion.known_truth import RATE, Truth, draw_league


def scrambled_from(league, slate):
    """The league with other results on that slate and after it."""
    return scrambled(league, league.games["slate"] >= slate)


def known_before(league, metric):
    track = pd.DataFrame(pregame_tracks(league, [metric])[metric]._asdict(), league.team_games.index)
    return track[["league_mean", "talent", "opponent", "forecast"]]


@cache
def small_league(metric):
    league = sr.simulate_league(3, seasons=4, teams=12)
    fit = sr.fit_reversion(league, metric)
    return league, fit, [fit.forecast_interval(league), known_before(league, metric)]


@pytest.mark.parametrize("slate", [0, 5, 17, 40, 55])
@pytest.mark.parametrize("metric", ["yards_per_attempt", "close_game_win_pct"])
def test_later_games_never_change_an_earlier_forecast(metric, slate):
    league, fit, forecasts = small_league(metric)
    other, safe = scrambled_from(league, slate), league.team_games["slate"] <= slate
    for before, after in zip(
        forecasts, [fit.forecast_interval(other), known_before(other, metric)], strict=True
    ):
        pd.testing.assert_frame_equal(after[safe], before[safe], rtol=1e-12)
        assert not after[~safe].equals(before[~safe])


def test_a_doubleheaders_second_game_does_not_see_the_first(simulated):
    games = simulated.seasons(2022).games
    games = games.assign(date=games.groupby(games["week"] // 2)["date"].transform("min"))
    league = assemble_league("Doubleheaders", games)
    fit, safe = sr.fit_reversion(league, "scoring_margin"), league.team_games["slate"] <= 4
    pd.testing.assert_series_equal(fit.forecast(scrambled_from(league, 4))[safe], fit.forecast(league)[safe])


def test_every_row_gets_a_forecast_in_seasons_and_teams_that_the_fit_never_saw(simulated):
    fit = sr.fit_reversion(sr.load_sample().seasons(2010, 2012), "completion_pct")
    later = simulated.seasons(2024, 2025)
    forecast = fit.forecast(later)
    assert forecast.index.equals(later.team_games.index)
    assert forecast.between(45, 80).all()
    assert not later.team_games["played"].all()


def test_the_forecast_and_its_band_follow_true_talent():
    league, talent = draw_league(Truth(opponent_sd=0.6), 0, seasons=12)
    fit = sr.fit_reversion(league, RATE)
    track = fit.track(league)
    assert np.polyfit(track.talent, talent, 1)[0] == pytest.approx(1, abs=0.1)
    band = fit.banded(track.league_mean_after + track.talent_after, track.variance_after)
    assert 0.76 <= ((band["low"] <= 50 + talent) & (50 + talent <= band["high"])).mean() <= 0.84


@pytest.mark.parametrize("metric", RMSE_TARGETS)
@pytest.mark.sweep
def test_nfl_forecasts_beat_the_textbook_and_their_intervals_hold(nfl, metric):
    games = pd.concat([next_game_forecasts(nfl, metric, season) for season in TEST_SEASONS])
    ours, textbook = (
        np.sqrt(np.mean((games[each] - games["actual"]) ** 2)) for each in ("forecast", "textbook")
    )
    assert len(games) == 2046
    assert ours <= RMSE_TARGETS[metric] < textbook
    assert 0.76 <= games["actual"].between(games["low"], games["high"]).mean() <= 0.84


def test_pregame_estimates_are_useful_from_the_first_season(simulated):
    estimates = estimate_stats(simulated, ("yards_per_attempt",), shrunk=True)["yards_per_attempt"]
    assert estimates[["offence", "defence"]].notna().all(axis=None)
    rows = simulated.team_games
    for season in (2022, 2024):
        late = (rows["season"] == season) & (rows["week"] > 8)
        assert estimates["offence"][late].corr(simulated.truth["yards_per_attempt"][late]) > 0.45


def test_a_teams_season_is_followed_with_earlier_seasons_parameters(simulated):
    season, other = (
        follow_season(each, "sack_pct", 2024) for each in (simulated, scrambled_from(simulated, 44))
    )
    assert season.fitted_on == "The model was fitted on 2022 to 2023."
    pd.testing.assert_frame_equal(season.games.query("week <= 10"), other.games.query("week <= 10"))


def hot_and_cold(league, season, week):
    return season_form(league.as_of(season, week), season, fit_on_earlier=True).over(4)


def test_hot_and_cold_is_as_it_looked_before_that_week(simulated):
    form = hot_and_cold(simulated, 2024, 11)
    pd.testing.assert_frame_equal(form.teams, hot_and_cold(scrambled_from(simulated, 44), 2024, 11).teams)
    rows = simulated.team_games.query("season == 2024 and 7 <= week <= 10")
    margins = (rows["points_for"] - rows["points_against"]).groupby(rows["team"]).mean()
    assert form.teams["recent"].to_dict() == pytest.approx(margins.to_dict())


def test_hot_teams_fall_back_and_cold_ones_recover(simulated):
    rows = simulated.team_games.assign(value=simulated.metric("interception_pct"))
    changes = []
    for season, week in [(2023, 6), (2023, 12), (2024, 6), (2024, 12)]:
        teams = season_form(simulated.as_of(season, week), season, "interception_pct").over(4).teams
        later = rows[(rows["season"] == season) & (rows["week"] >= week)].groupby("team")["value"].mean()
        changes.append(teams.assign(change=later - teams["recent"]))
    change = pd.concat(changes).groupby("status")["change"].mean()
    assert change[HOT] > 1 > -1 > change[COLD]  # Few interceptions is hot.


def test_nobody_is_hot_before_a_streak_can_exist(simulated):
    with pytest.raises(sr.MissingData, match="No team has 4 games"):
        hot_and_cold(simulated, 2024, 3)
