from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import sportsreg_core as sr
from sportsreg_core.games.assemble import assemble_league, assemble_team_rows
from sportsreg_core.games.earlier import earlier_mean, earlier_sum
from sportsreg_core.lines.inputs import FilterInputs
from sportsreg_core.lines.kalman import FilterRun
from sportsreg_core.lines.ratings import fit_ratings
from sportsreg_core.lines.settings import RatingProcess, RatingSettings
from tests.leagues import scrambled, steady_league, with_games


def rmse(league, predicted):
    return np.sqrt(np.mean((league.played["margin"] - predicted).dropna() ** 2))


@pytest.fixture(scope="module")
def simulated():
    return sr.simulate_league(seed=3, seasons=4, teams=12)


@pytest.fixture(scope="module")
def tampered(simulated):
    """By slate: the league with other games from then on, and the league that ends there."""
    games = simulated.games
    return {
        cut: (
            scrambled(simulated, games["slate"] >= cut),
            with_games(simulated, games[games["slate"] <= cut][:-3]),
        )
        for cut in (0, 1, 17, 40)
    }


def test_earlier_totals_leave_out_their_own_slate():
    values, slates = np.array([1.0, 2, np.nan, 4, 8]), np.array([0, 0, 1, 3, 3])
    assert earlier_sum(values, slates, np.array([0, 1, 3, 4])).tolist() == [0, 3, 3, 15]
    np.testing.assert_array_equal(
        earlier_mean(values, slates, np.array([0, 2, 4]), window=2), [np.nan, 1.5, 6]
    )


def test_the_filter_is_close_to_the_exact_posterior():
    """With fixed talent, the exact answer is ridge regression."""
    league, _ = steady_league(1, rounds=20)
    variance = (4 / 12) ** 2
    settings = RatingSettings(RatingProcess(variance), RatingProcess(), line_pull=0)
    inputs = FilterInputs(league, settings, use_lines=False)
    run = FilterRun(inputs, settings)
    design = np.eye(30)[inputs.teams[:, 0]] - np.eye(30)[inputs.teams[:, 1]]
    covariance = np.linalg.inv(design.T @ design + np.eye(30) / variance)
    exact, last_round = covariance @ design.T @ inputs.margins, inputs.teams.ravel()[-30:]
    ratings, variances = run.after[-30:].T
    # Leaving out covariances adds little to the error that even the exact ratings have.
    assert np.mean((ratings - exact[last_round]) ** 2) < 0.03 * 12**2 * np.diag(covariance).mean()
    np.testing.assert_allclose(variances, np.diag(covariance)[last_round], rtol=0.1)


@pytest.mark.parametrize("sport", [None, "NFL", "NBA", "MLB"])
@pytest.mark.parametrize("use_lines", [False, True])
def test_nothing_from_a_game_on_changes_its_prediction(simulated, tampered, sport, use_lines):
    before = fit_ratings(replace(simulated, sport=sport), use_lines)
    for cut, leagues in tampered.items():
        changed, shortened = (fit_ratings(replace(each, sport=sport), use_lines) for each in leagues)
        for after in (changed, shortened):
            kept = after.league.games.index[after.league.games["slate"] <= cut]
            pd.testing.assert_series_equal(after.margins[kept], before.margins[kept], check_exact=True)
            pd.testing.assert_series_equal(after.margin_sds[kept], before.margin_sds[kept], check_exact=True)
        assert not before.margins.equals(changed.margins)


def test_real_games_do_not_leak_through_stats_or_quarterbacks(nfl):
    league = nfl.seasons(2021, 2023)
    cut = league.games["slate"].iloc[400]
    changed = scrambled(league, league.games["slate"] >= cut)
    games = changed.games.copy()
    games.loc[games["slate"] > cut, ["home_quarterback", "away_quarterback"]] = "Someone Else"
    known = (league.games["slate"] <= cut).to_numpy()
    before, after = (
        sr.predict_margins(each, True).to_numpy() for each in (league, with_games(changed, games))
    )
    np.testing.assert_array_equal(before[known], after[known])


def test_lines_are_no_input_unless_asked_for(simulated):
    without = with_games(simulated, simulated.games.assign(market_margin=np.nan))
    assert sr.predict_margins(simulated).equals(sr.predict_margins(without))
    assert rmse(simulated, sr.predict_margins(simulated, True)) < rmse(
        simulated, sr.predict_margins(simulated)
    )


def test_the_second_game_of_a_doubleheader_does_not_see_the_first():
    games = {"season": 2023, "date": pd.to_datetime(["2023-05-01", "2023-05-02", "2023-05-02"])}
    games |= {"home": "A", "away": "B", "home_score": [3, 15, 2], "away_score": [1, 0, 4]}
    margins = sr.predict_margins(assemble_league("Pair", pd.DataFrame(games), sport="MLB"))
    assert margins.iloc[1] == margins.iloc[2] > margins.iloc[0]


def test_an_unknown_sport_has_no_scale_of_its_own(simulated):
    games = simulated.games.copy()
    games[["home_score", "away_score"]] /= 10
    small, usual = fit_ratings(with_games(simulated, games)), fit_ratings(simulated)
    np.testing.assert_allclose(10 * small.margins, usual.margins, atol=1e-8)
    np.testing.assert_allclose(10 * small.table(), usual.table(), atol=1e-8)


def test_pure_noise_gets_ratings_near_zero():
    league, _ = steady_league(2, rounds=100, talent_sd=0)
    assert fit_ratings(league).table()["rating"].std() < 0.05 * 12


def test_home_advantage_is_learnt_and_not_given_at_a_neutral_site():
    league, _ = steady_league(3, rounds=120, home=3.0)
    fixtures = {
        "season": 2001,
        "week": 121,
        "home": ["T000", "T000", "T001"],
        "away": ["T001", "T001", "T000"],
    }
    games = pd.concat(
        [league.games, pd.DataFrame(fixtures | {"neutral": [False, True, True], "playoff": False})]
    )
    hosted, neutral, swapped = sr.predict_margins(assemble_league("Sites", games.reset_index())).tail(3)
    assert neutral == pytest.approx(-swapped)
    assert hosted - neutral == pytest.approx(3.0, abs=0.7)


def test_bands_hold_the_true_ratings():
    league = sr.simulate_league(seed=5)
    ratings = fit_ratings(league)
    history = pd.concat(ratings.history(season).assign(season=season) for season in league.season_labels)
    truth = league.team_games[["season", "week", "team"]].assign(truth=league.truth["rating"])
    truth["truth"] -= truth.groupby(["season", "week"])["truth"].transform("mean")
    both = history.merge(truth)
    assert 0.75 < both["truth"].between(both["low"], both["high"]).mean() < 0.85


def test_a_table_is_what_was_known_going_into_its_slate(simulated):
    cut = 40
    table = fit_ratings(simulated).table(cut)
    changed = fit_ratings(scrambled(simulated, simulated.games["slate"] >= cut))
    pd.testing.assert_frame_equal(table, changed.table(cut))
    assert table["rating"].is_monotonic_decreasing
    assert table["rating"].mean() == pytest.approx(0)


def test_a_subset_keeps_its_index_and_fixtures_are_predicted(simulated):
    league = simulated.seasons(2024, 2025)
    margins = sr.predict_margins(league)
    assert margins.index.equals(league.games.index)
    assert league.games["home_score"].isna().any()
    assert margins.notna().all()


def test_a_backup_quarterback_costs_his_team(nfl):
    league = nfl.seasons(2024, 2025)
    games = league.games.copy()
    game = games.index[(games["season"] == 2025) & (games["week"] == 14) & (games["home"] == "BUF")][0]
    games.loc[game, "home_quarterback"] = "Never Started"
    place = games.index.get_loc(game)
    cost = sr.predict_margins(league).iloc[place] - sr.predict_margins(with_games(league, games)).iloc[place]
    assert 3 < cost < 10


def test_swapping_quarterbacks_moves_the_line_by_the_gap_in_their_values(nfl):
    league = nfl.seasons(2022, 2024)
    # In a season's first game nobody is a backup yet, and the off-season has just pulled values in.
    game = league.games.query("season == 2024 and week == 1 and home == 'BUF'").iloc[0]
    games = league.games.copy()
    games.loc[game.name, "home_quarterback"] = "Zach Wilson"
    values = fit_ratings(league).quarterbacks(game["slate"])["value"]
    moved = (sr.predict_margins(league) - sr.predict_margins(with_games(league, games)))[game.name]
    assert moved == pytest.approx(values["Josh Allen"] - values["Zach Wilson"]) and moved > 2
    assert fit_ratings(replace(league, sport="NHL")).quarterbacks().empty


@pytest.mark.parametrize(
    "function", [sr.predict_margins, sr.project_records, lambda table: sr.fit_blend(table, "x")]
)
def test_a_table_is_not_a_league(simulated, function):
    with pytest.raises(sr.SportsRegError, match=r"(?i)a league"):
        function(simulated.games)


def test_too_little_data_is_explained():
    rows = pd.DataFrame({"season": 2020, "team": ["A", "B"], "game_number": 1, "yards": 3.0})
    with pytest.raises(sr.MissingData, match="need games"):
        sr.predict_margins(assemble_team_rows("Bare", rows))
    fixture = fit_ratings(assemble_league("One", pd.DataFrame({"season": [2020], "home": "A", "away": "B"})))
    assert fixture.margins.tolist() == [0]
    with pytest.raises(sr.MissingData, match="no earlier results"):
        fixture.table()


@pytest.mark.parametrize(("use_lines", "target"), [(False, 13.00), (True, 12.90)])
def test_nfl_error_on_seasons_after_the_tuning(nfl, use_lines, target):
    assert rmse(nfl.seasons(2015, 2024), sr.predict_margins(nfl, use_lines)) <= target


@pytest.mark.parametrize(
    "name", ["gl2023.txt", "hockeyref_2024-25.csv", "E0_2425.csv", "nba_home_results.csv"]
)
def test_one_season_of_another_sport_beats_its_own_mean_with_honest_sds(shared, name):
    league = shared.uploaded(name)
    ratings, margins = fit_ratings(league), league.played["margin"]
    assert rmse(league, ratings.margins) < margins.std()
    surprises = ((margins - ratings.margins) / ratings.margin_sds).iloc[100:]
    assert surprises.std() == pytest.approx(1, abs=3 / np.sqrt(2 * len(surprises)))


def test_lines_on_a_large_slate_do_not_throw_the_home_advantage_off():
    league = sr.simulate_league(seasons=1, teams=200, weeks=9)
    for run in fit_ratings(league, use_lines=True).runs:
        assert np.abs(run.home_advantage).max() < 5
