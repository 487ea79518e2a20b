import numpy as np
import pandas as pd
import pytest

import sportsreg_core as sr
from sportsreg_core.games.assemble import assemble_league
from sportsreg_core.hot_starts.points import WinLossRecord
from sportsreg_core.hot_starts.results import final_records
from sportsreg_core.hot_starts.split import same_start, sweep_splits
from tests.leagues import steady_league, with_games


@pytest.fixture(scope="module")
def season(shared):
    """The textbook counts the cup final, which the reader leaves out of the records."""
    league = shared.uploaded("nba_home_results.csv")
    return with_games(league, league.games.assign(playoff=False))


def test_the_textbook_figures_at_41_games(season):
    split = sr.split_season(season, first=41)
    assert [round(x, 3) for x in (split.slope, split.intercept, split.talent_share)] == [0.775, 0.106, 0.823]
    assert (round(split.r, 2), round(split.variance, 5), round(split.luck, 5)) == (0.79, 0.03042, 0.00538)
    assert (round(split.rmse(1), 2), round(split.rmse(split.talent_share), 3)) == (0.11, 0.104)
    assert round(sr.split_season(season, 41, "margin").slope, 2) == 0.82


def test_the_textbook_slopes_by_games(season):
    slopes = [round(sr.split_season(season, n).slope, 2) for n in (5, 10, 15, 20, 25, 30, 35, 41, 50, 60)]
    assert slopes == [0.41, 0.59, 0.73, 0.74, 0.69, 0.74, 0.78, 0.78, 0.81, 0.79]
    assert sweep_splits(season).loc[41, "slope"] == sr.split_season(season, 41).slope


def test_the_five_teams_that_started_8_and_2(season):
    past = same_start(season, WinLossRecord(8, 2))
    assert (len(past), round(past["rest"].mean(), 3)) == (5, 0.65)
    with pytest.raises(sr.MissingData, match="No team in this data started 30-0"):
        same_start(season, WinLossRecord(30, 0))


def test_keeping_up_the_pace_is_counted_in_league_points():
    # A's win and two draws are the same .667 as its start, but 5 points and not 6.
    scores = {"home_score": [1, 1, 0, 1, 0, 0], "away_score": [0, 0, 1, 0, 0, 0]}
    games = pd.DataFrame({"season": 2024, "home": "A", "away": "B", **scores})
    past = same_start(assemble_league("", games, sport="EPL"), WinLossRecord(2, 1))
    assert (past["rest"].item(), past["kept_pace"].item()) == (5 / 3, 0)


def test_both_tails_move_to_the_middle():
    tiers = sr.split_season(steady_league(1, seasons=10)[0], 10).tiers
    assert tiers["teams"].sum() == 300
    assert (
        tiers["start"].iloc[0]
        < tiers["rest"].iloc[0]
        < 0.5
        < tiers["rest"].iloc[-1]
        < tiers["start"].iloc[-1]
    )


def test_the_real_share_is_unbiased_where_the_textbooks_is_not():
    league, _ = steady_league(2, seasons=60, talent_sd=0)
    split = sr.split_season(league, 4)
    assert split.talent_share == pytest.approx(1 / 4, abs=0.05)
    assert split.all_luck


def test_the_real_share_of_margins_matches_the_closed_form():
    league, talent = steady_league(3, seasons=200)
    split = sr.split_season(league, 10, "margin")
    # A team meets the other 29, and their talent is part of its luck.
    real, luck = talent.var(axis=1).mean() * 30 / 29, 12**2 + 4**2
    assert split.real_share(0.99).low < real / (real + luck / 10) < split.real_share(0.99).high


def test_draws_are_not_mistaken_for_talent():
    league, _ = steady_league(4, seasons=40, talent_sd=0, noise_sd=1.3, whole=True)
    assert sr.split_season(league, 10).real_share().value < 0.08
    assert sr.split_season(league, 10).luck == pytest.approx(0.9 * (1 - 0.3) / 4 / 10, rel=0.03)


def test_a_tie_is_half_a_win_and_playoffs_and_fixtures_do_not_count():
    games = pd.DataFrame({"season": 2020, "week": range(1, 5), "home": "A", "away": "B"})
    games = games.assign(
        home_score=[7, np.nan, 3, 9], away_score=[0, np.nan, 3, 0], playoff=games["week"] == 4
    )
    records = final_records(assemble_league("Pair", games))
    assert records[["team", "wins", "losses", "ties"]].to_numpy().tolist() == [["A", 1, 0, 1], ["B", 0, 1, 1]]


def test_a_bye_does_not_shorten_a_start():
    league, _ = steady_league(5, teams=8, rounds=10)
    idle = league.games.iloc[0]
    teams = sr.split_season(with_games(league, league.games.iloc[1:]), 4).teams.set_index("team")
    own = league.team_games.query("team == @idle.home and 2 <= week <= 5")
    assert teams.loc[idle["home"], "start"] == (own["points_for"] > own["points_against"]).mean()
    assert teams.loc[idle["home"], "rest_games"] == 5


@pytest.mark.parametrize(
    ("first", "message"), [(0, "1 or more"), (2.5, "whole number"), (40, "past game 40")]
)
def test_an_impossible_cut_is_explained(first, message):
    with pytest.raises(sr.SportsRegError, match=message):
        sr.split_season(steady_league(1)[0], first)


def test_a_season_just_past_the_cut_does_not_blur_the_finished_ones():
    league = sr.load_sample().seasons(2016, 2019)
    finished = sr.split_season(league.seasons(2016, 2018), first=8)
    assert sr.split_season(league.as_of(2019, 11), first=8).slope == finished.slope
    assert len(sr.split_season(league.as_of(2019, 15), first=8).teams) == 4 * 32
    assert len(sr.split_season(league.seasons(2019).as_of(2019, 11), first=8).teams) == 32
