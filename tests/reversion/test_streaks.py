"""The textbook method, reversion paths and talent shifts."""

from dataclasses import replace

import numpy as np
import pytest

import sportsreg_core as sr
from sportsreg_core.reversion.form import season_form
from sportsreg_core.reversion.series import game_series, rolling_mean
from sportsreg_core.reversion.shifts import NEW_QUARTERBACK, SHIFT
from sportsreg_core.reversion.team_season import follow_season
from sportsreg_core.reversion.textbook import fit_textbook
from tests.reversion.known_truth import RATE, Truth, draw_league, flagged_seasons


@pytest.mark.parametrize(
    ("metric", "half_life"),
    [("yards_per_attempt", 2.77), ("completion_pct", 2.73), ("interception_pct", 2.30), ("sack_pct", 3.21)],
)
def test_the_textbook_half_lives_of_2019_to_2023(nfl, metric, half_life):
    series = game_series(nfl.seasons(2019, 2023), metric)
    assert fit_textbook(series, 4).half_life == pytest.approx(half_life, abs=0.005)


@pytest.mark.parametrize("window", [4, 6])
def test_the_textbook_measures_its_window_on_noise_and_on_shuffled_games(window):
    # Neighbours share (w - 1) / w of their games, but for one pair in each season's 18 - w.
    half_life = np.log(2) / (1 - (window - 1) / window * (17 - window) / (18 - window))
    leagues = (draw_league(Truth(talent_sd=sd), 0, seasons=40)[0] for sd in (0, 3))
    noise, talent = (game_series(league, RATE) for league in leagues)
    assert fit_textbook(noise, window).half_life == pytest.approx(half_life, rel=0.05)
    assert fit_textbook(talent, window, shuffled=True).half_life == pytest.approx(half_life, rel=0.05)


def test_rolling_means_agree_with_pandas(simulated):
    series = game_series(simulated, "fumble_recovery_pct")
    rows = simulated.team_games.assign(value=simulated.metric("fumble_recovery_pct")).dropna(subset="value")
    expected = rows.groupby(["season", "team"])["value"].rolling(5).mean()
    np.testing.assert_allclose(rolling_mean(series.values, series.places, 5), expected, atol=1e-8)


def test_the_expected_path_is_what_followed_and_the_textbooks_is_not():
    league, _ = draw_league(Truth(half_life=6), 0, seasons=20, teams=200)
    fit, series = sr.fit_reversion(league, RATE), game_series(league, RATE)
    path = fit.path_after_streak(series, 4, streak=52.5)
    assert path["talent"][1] - fit.mean == pytest.approx(fit.real_share(4).value * (52.5 - fit.mean))
    streaks = series.streaks(4)
    similar = np.abs(streaks - 52.5) <= 0.25 * np.nanstd(streaks)
    later = {ahead: np.flatnonzero(np.roll(similar, ahead)) for ahead in range(1, 7)}
    followed = [series.average(games[series.places[games] >= ahead]) for ahead, games in later.items()]
    np.testing.assert_allclose(path["talent"][:6], followed, atol=0.12)
    assert path["textbook"][1] > followed[0] + 1
    assert (path["high"] - path["low"]).is_monotonic_increasing


@pytest.fixture(scope="module")
def steady_leagues():
    return [sr.simulate_league(seed, seasons=5, teams=160) for seed in range(2)]


@pytest.mark.parametrize("metric", ["yards_per_attempt", "interception_pct", "scoring_margin"])
def test_few_seasons_without_a_shift_are_flagged(steady_leagues, metric):
    flagged = [flagged_seasons(league, metric) for league in steady_leagues]
    assert 0.01 < np.mean(flagged) <= 0.05


def test_a_real_shift_is_found_dated_and_not_offered_as_a_fade():
    leagues = [draw_league(Truth(), seed, seasons=3, jump=9)[0] for seed in range(9)]
    changes = [follow_season(league, RATE, 2002).of("T000").change_point for league in leagues]
    assert all(change.rise for change in changes)
    assert np.median([abs(change.first_game - 10) for change in changes]) <= 1
    assert {season_form(league, metric=RATE).over(4).teams["status"]["T000"] for league in leagues} == {SHIFT}


def test_a_new_quarterback_may_explain_a_passing_streak_but_not_a_rushing_one(simulated):
    rows = simulated.team_games
    team = season_form(simulated, metric="completion_pct").over(4).teams.index[0]
    new = (rows["team"] == team) & (rows["season"] == 2025) & (rows["week"] >= 11)
    league = replace(simulated, team_games=rows.assign(quarterback=np.where(new, "Backup", "Starter")))
    assert follow_season(league, "completion_pct", 2025).of(team).new_quarterbacks == {11: "Backup"}
    assert season_form(league, metric="completion_pct").over(4).teams["status"][team] == NEW_QUARTERBACK
    assert follow_season(league, "yards_per_carry", 2025).of(team).new_quarterbacks == {}


def test_one_nfl_teams_log_borrows_the_samples_model_and_says_so(shared):
    season = follow_season(shared.uploaded("pfr_team_games_falcons_2019.csv"), "yards_per_game", 2019)
    assert season.teams == ["ATL"]
    assert "NFL sample" in season.fitted_on
    team = season.of("ATL")
    assert season.fit.mean < team.games["talent"].iloc[-1] < team.average


def test_baltimore_averaged_its_yards_over_its_attempts(nfl):
    assert follow_season(nfl, "yards_per_attempt", 2024).of("BAL").average == pytest.approx(8.78, abs=0.005)


def test_a_passer_rating_over_several_games_is_the_rating_of_their_totals(simulated):
    games = simulated.regular_season.query("team == 'Team 07' and season == 2025").tail(4)
    made = (
        games[["completions", "pass_yards", "pass_tds", "interceptions"]].sum() / games["pass_attempts"].sum()
    )
    rating = (made @ [5, 0.25, 20, -25] + 0.125) / 6 * 100
    assert season_form(simulated, metric="passer_rating").over(4).teams["recent"]["Team 07"] == pytest.approx(
        rating
    )
    assert follow_season(simulated, "passer_rating", 2025).of("Team 07").table(4)["streak"].iloc[
        -1
    ] == pytest.approx(rating)


@pytest.mark.parametrize(
    "call",
    [
        lambda league: sr.fit_reversion(league.games, "scoring_margin"),
        lambda league: sr.fit_reversion(league, ["scoring_margin"]),
        lambda league: sr.fit_reversion(league, None),
        lambda league: sr.fit_reversion(league, "sack_pct").real_share(2.5),
        lambda league: sr.fit_reversion(league, "sack_pct").forecast("games.csv"),
        lambda league: season_form(league).over("4"),
        lambda league: season_form(league, better="low"),
    ],
)
def test_bad_input_gets_a_clear_error(simulated, call):
    with pytest.raises(sr.SportsRegError):
        call(simulated)
