from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import sportsreg_core as sr
from benchmarks.scoreboard import (
    ADD_GAMES,
    OURS,
    REPEAT,
    TEXTBOOK,
    final_totals,
    inside_interval,
    rest_forecasts,
    score_forecasts,
)
from sportsreg_core.hot_starts.projection import project_season
from sportsreg_core.lines.ratings import fit_ratings
from tests.leagues import scrambled, steady_league, with_games


@pytest.fixture(scope="module")
def league():
    return sr.simulate_league(seed=4, seasons=3)


def after_nth_game(league, season, team, after):
    """Every game on a later slate, and every other game on the slate of the team's nth."""
    rows = league.team_games
    nth = rows[(rows["season"] == season) & (rows["team"] == team)].iloc[after - 1]
    return (league.games["slate"] >= nth["slate"]) & (league.games.index != nth["game"])


@pytest.mark.parametrize("sport", [None, "NFL"])
@pytest.mark.parametrize(("season", "after"), [(2023, 1), (2023, 5), (2024, 4)])
def test_no_later_result_or_line_changes_a_projection(sport, season, after):
    # Dropping games gives byes, so that teams reach their nth game in different weeks.
    league = sr.simulate_league(seed=4, seasons=3, teams=12, weeks=8)
    league = with_games(replace(league, sport=sport), league.games[np.arange(len(league.games)) % 7 > 0])
    before = sr.project_records(league, season, after)
    for team in before.index[[0, 6]]:
        changed = sr.project_records(
            scrambled(league, after_nth_game(league, season, team, after)), season, after
        )
        pd.testing.assert_series_equal(changed.loc[team], before.loc[team], check_exact=True)


def test_nor_on_real_games(nfl):
    league = nfl.seasons(2022, 2024)
    changed = scrambled(league, after_nth_game(league, 2023, "CLE", 6))
    before, after = (sr.project_records(each, 2023, 6).loc["CLE"] for each in (league, changed))
    pd.testing.assert_series_equal(before, after, check_exact=True)


def test_a_projection_adds_up_and_is_shrunk(league):
    teams = sr.project_records(league, season=2024, after=4)
    assert (teams[["wins", "losses", "ties"]].sum(axis=1) == 4).all()
    assert (teams["games_left"] == 13).all()
    np.testing.assert_allclose(teams["final_wins"], 4 * teams["win_pct"] + 13 * teams["rest_win_pct"])
    assert teams["final_wins"].sum() == pytest.approx(16 * 17, rel=0.01)
    assert teams["rest_win_pct"].std() < teams["win_pct"].std()
    assert (teams["rest_low"] < teams["rest_win_pct"]).all() and (
        teams["rest_win_pct"] < teams["rest_high"]
    ).all()


def test_a_harder_schedule_lowers_the_projection_but_not_the_talent(league):
    teams = sr.project_records(league, 2025)
    team, games = teams.index[16], league.games.copy()
    for side, other in (("home", "away"), ("away", "home")):
        games.loc[games["home_score"].isna() & (games[side] == team), other] = teams.index[0]
    harder = sr.project_records(with_games(league, games), 2025).loc[team]
    assert harder["talent"] == teams.loc[team, "talent"]
    assert harder["rest_win_pct"] < teams.loc[team, "rest_win_pct"] - 0.05


def test_a_season_in_progress_with_or_without_its_fixtures(league):
    listed = project_season(league, fit_ratings(league))
    played_only = with_games(league, league.games.dropna(subset="home_score"))
    unlisted = project_season(played_only, fit_ratings(played_only))
    assert set(listed.teams["games_left"]) == set(unlisted.teams["games_left"]) == {5}
    assert not listed.notes and "taken to be 17 games" in unlisted.notes[0]
    np.testing.assert_allclose(unlisted.teams["rest_win_pct"], unlisted.teams["talent"])
    assert inside_interval(league, 2025, listed).empty


def test_what_then_happened(league):
    actual = final_totals(league, 2024, project_season(league, None, 2024, 4))
    rows = league.seasons(2024).team_games
    wins = ((np.sign(rows["points_for"] - rows["points_against"]) + 1) / 2).groupby(rows["team"]).sum()
    pd.testing.assert_series_equal(actual.sort_index(), wins, check_names=False)


def test_one_teams_log_uses_the_constant_and_says_so(shared):
    log = shared.uploaded("pfr_team_games_falcons_2019.csv")
    teams = sr.project_records(log, after=8)
    assert teams.index.tolist() == ["ATL"]
    assert teams["rest_win_pct"].item() == pytest.approx((1 + 6) / (8 + 12))
    assert "NFL constant" in project_season(log, None, after=8).notes[0]


def test_a_standings_table():
    table = "team,wins,losses\n" + "".join(
        f"Club {n},{n},{10 - n}\n" for n in (9, 8, 6, 5, 5, 4, 2, 1)
    ).replace("Club 5", "Club X", 1)
    teams = sr.project_records(sr.read_league(("standings_2024.csv", table.encode())), season_games=30)
    assert teams.index[0] == "Club 9"
    assert 0.55 < teams["talent"].iloc[0] < 0.85
    assert (teams["games_left"] == 20).all()
    assert teams["final_wins"].sum() == pytest.approx(8 * 15)


@pytest.mark.parametrize(
    "kind", [{}, {"talent_sd": 0.6, "noise_sd": 1.6, "whole": True}], ids=["no draws", "draws"]
)
def test_intervals_hold_four_outcomes_in_five(kind):
    league, _ = steady_league(1, seasons=16, **kind)
    ratings = fit_ratings(league)
    inside = pd.concat(
        [
            inside_interval(league, season, project_season(league, ratings, season, 15))
            for season in league.season_labels
        ]
    )
    assert 0.75 <= inside.mean() <= 0.85


def test_the_scoreboard_scores_the_projections(league):
    ratings = fit_ratings(league)
    forecasts = rest_forecasts(ratings, 4, 2024, 2024).set_index("team")
    teams = project_season(league, ratings, 2024, 4).teams
    np.testing.assert_allclose(forecasts.loc[teams.index, OURS], teams["rest_win_pct"], atol=1e-5)


@pytest.mark.parametrize("use_lines", [False, True])
@pytest.mark.parametrize(
    ("name", "after", "simpler", "target"),
    [("nfl", 4, [0.268, 0.200, 0.193], 0.186), ("nba", 10, [0.160, 0.123, 0.120], 0.108)],
)
def test_the_scoreboard_on_seasons_after_the_tuning(request, name, after, simpler, target, use_lines):
    ratings = fit_ratings(request.getfixturevalue(name), use_lines)
    errors = score_forecasts(rest_forecasts(ratings, after, 2015, 2024))["rmse"]
    assert errors[[REPEAT, TEXTBOOK, ADD_GAMES]].tolist() == pytest.approx(simpler, abs=0.001)
    assert errors[OURS] <= target


@pytest.mark.parametrize(
    ("ask", "message"),
    [
        ({"season": 1990}, "no season 1990"),
        ({"after": 13}, "more than 12"),
        ({"level": 80}, "between 0 and 1"),
    ],
)
def test_an_impossible_request_is_explained(league, ask, message):
    with pytest.raises(sr.SportsRegError, match=message):
        sr.project_records(league, **ask)
