"""The formats on file, against what the real seasons led to."""

from dataclasses import replace
from itertools import combinations

import pandas as pd
import pytest

from sportsreg_core import league_table, simulate_season
from sportsreg_core.games.assemble import assemble_league
from sportsreg_core.season.formats import listed_format
from sportsreg_core.season.gather import gather_season
from sportsreg_core.season.simulate import play_seasons

pytestmark = pytest.mark.sweep

# Each series of 2019, winner first, as in the Lahman database; then its games as won and lost.
BASEBALL_2019 = {
    ("TB", "ATH"): (1, 0), ("WSH", "MIL"): (1, 0), ("HOU", "TB"): (3, 2), ("NYY", "MIN"): (3, 0),
    ("WSH", "LAD"): (3, 2), ("STL", "ATL"): (3, 2), ("HOU", "NYY"): (4, 2), ("WSH", "STL"): (4, 0),
    ("WSH", "HOU"): (4, 3),
}  # fmt: skip


def test_every_real_playoff_game_of_the_nhl_and_nba_has_its_place_in_the_bracket(shared):
    hockey, basketball = shared.downloaded("NHL"), shared.uploaded("nba_2008-2025.csv")
    # The basketball file labels a season by the year in which it ends.
    seasons = [hockey.seasons(year) for year in (*range(2013, 2019), *range(2021, 2025))]
    seasons += [basketball.seasons(year) for year in (*range(2016, 2020), *range(2021, 2026))]
    for season in seasons:
        last = season.games.iloc[-1]
        champion = last["home"] if last["home_score"] > last["away_score"] else last["away"]
        assert simulate_season(season, 50, seed=1).table.loc[champion, "title"] == 1


def test_hockeys_conference_final_is_hosted_by_points_and_not_by_seed(shared):
    """In 2018 Winnipeg, second in its division, had home ice against Vegas, which had won the other."""
    league = shared.downloaded("NHL").seasons(2017)
    forecast = simulate_season(league.without(league.games.index[league.games["date"] >= "2018-05-11"]), 1)
    hosts_win = replace(forecast.strengths, home=100)
    forecast = replace(forecast, runs=play_seasons(forecast.schedule, hosts_win, 20, 0, {}))
    assert forecast.table.loc[["WPG", "VGK"], "final"].tolist() == [1, 0]


def test_baseballs_bracket_leads_to_its_champion(shared):
    league = shared.downloaded("MLB").seasons(2019)
    results = [
        (*pair, *score)
        for pair, (won, lost) in BASEBALL_2019.items()
        for score in [(1, 2)] * lost + [(2, 1)] * won
    ]
    playoffs = pd.DataFrame(results, columns=["home", "away", "home_score", "away_score"])
    playoffs = playoffs.assign(
        season=2019, playoff=True, date=pd.date_range("2019-10-01", periods=len(results))
    )
    whole = assemble_league("MLB", pd.concat([league.games, playoffs]).drop(columns="week"), sport="MLB")
    assert simulate_season(whole, 50, seed=1).table.loc["WSH", "title"] == 1


def test_baseballs_divisions_are_the_teams_that_meet_most(shared):
    games = shared.downloaded("MLB").games.query("season == 2025")
    meetings = pd.Series(list(map(frozenset, zip(games["home"], games["away"], strict=True)))).value_counts()
    divisions = listed_format("MLB", 2025).divisions.values()
    rivals = {frozenset(pair) for teams in divisions for pair in combinations(teams, 2)}
    assert set(meetings.index[meetings == 13]) == rivals


@pytest.mark.parametrize("name", ["EPL", "Bundesliga", "La Liga", "Serie A", "Ligue 1"])
def test_the_clubs_that_a_table_relegates_are_gone_the_next_season(shared, name):
    league = shared.downloaded(name, past_seasons=9)
    for season in league.season_labels[:-1]:
        if (name, season) == ("Serie A", 2022):  # Spezia and Verona played off, in a game that the data lacks
            continue
        order, rules = league_table(league, season).index, listed_format(name, season)
        gone = set(order) - set(league.seasons(season + 1).games["home"])
        assert (
            set(order[-rules.relegated :])
            <= gone
            <= set(order[-rules.relegated - rules.relegation_playoff :])
        )


@pytest.mark.parametrize(
    ("name", "season", "club", "points", "place"),
    [
        ("EPL", 2023, "Everton", 40, 15),
        ("EPL", 2023, "Nott'm Forest", 32, 17),
        ("EPL", 2024, "Everton", 48, 13),
        ("Serie A", 2018, "Chievo", 17, 20),
        ("Serie A", 2022, "Juventus", 62, 7),
        ("Ligue 1", 2021, "Nice", 66, 5),
        ("Ligue 1", 2021, "Lyon", 61, 8),
        ("Ligue 1", 2023, "Montpellier", 41, 12),
    ],
)
def test_a_final_table_has_that_seasons_deductions(shared, name, season, club, points, place):
    table = league_table(shared.downloaded(name, past_seasons=9), season)
    assert (table.at[club, "points"], table.index.get_loc(club) + 1) == (points, place)


def test_a_deduction_on_file_gives_way_to_the_users_and_is_not_known_in_advance(shared):
    league = shared.downloaded("EPL", past_seasons=9)
    table = league_table(league, 2023, deductions={"Everton": 0})
    assert table.loc[["Everton", "Nott'm Forest"], "points"].tolist() == [48, 32]
    assert not gather_season(league, 2023, week=5).teams["deduction"].any()
