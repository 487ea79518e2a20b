import csv
import json
from datetime import UTC, date, datetime
from math import isnan

import pandas as pd
import pytest

from sportsreg_core.games import read_reply
from sportsreg_core.games.assemble import assemble_league
from sportsreg_core.games.matching.teams import likeliest_teams, listed_name, teams_called
from sportsreg_core.games.matching.times import exact_time, utc_offset
from tests.odds_service import ODDS
from tests.sources.replies import book, event

COLLEGES = ["Georgia", "Georgia Tech", "Ohio State", "Miami", "Miami (OH)", "Coastal Carolina", "Idaho State"]


@pytest.mark.parametrize(
    ("sport", "name", "teams", "meant"),
    [
        ("NFL", "the Chiefs", ["KC", "DEN"], ["KC"]),
        ("NFL", "New York", ["NYG", "NYJ"], ["NYG", "NYJ"]),
        ("NFL", "Chiefs 1H", ["KC"], []),
        ("NFL", "Chiefs (1H)", ["KC"], []),
        ("NFL", "Cowbys", ["DAL"], []),
        ("EPL", "Spurs", ["Tottenham", "Arsenal"], ["Tottenham"]),
        ("EPL", "Man Utd", ["Man City", "Man United"], ["Man United"]),
        ("EPL", "Arsenal corners", ["Arsenal"], []),
        ("EPL", "Arsenal Women", ["Arsenal"], []),
        ("Ligue 1", "Paris", ["Paris FC", "Paris SG"], ["Paris FC", "Paris SG"]),
        ("NCAAF", "Georgia (#1)", COLLEGES, ["Georgia"]),
        ("NCAAF", "#2 Ohio St Buckeyes", COLLEGES, ["Ohio State"]),
        ("NCAAF", "Miami Hurricanes", COLLEGES, ["Miami"]),
        ("NCAAF", "Ohio", COLLEGES, []),
        ("NCAAF", "Idaho", COLLEGES, []),
        ("NCAAF", "Carolina", COLLEGES, []),
        (None, "Wolves", ["Wolverhampton Wanderers FC", "Oak Lane"], ["Wolverhampton Wanderers FC"]),
        (None, "riverside", ["Riverside Rovers", "Oak Lane"], ["Riverside Rovers"]),
        (None, "Riverside reserves", ["Riverside Rovers"], []),
    ],
)
def test_a_name_means_a_team_only_if_every_word_is_that_teams(sport, name, teams, meant):
    assert teams_called(sport, name, teams) == meant


def test_a_slip_is_only_suggested():
    assert likeliest_teams("NFL", "Cowbys", ["DET", "DAL"]) == ["DAL"]


def test_the_table_has_every_name_that_the_feed_is_known_to_use(shared):
    with (ODDS / "club_names.csv").open(encoding="utf-8") as file:
        for row in csv.DictReader(file):
            assert listed_name(row["league"], row["odds_api"]) == row["football_data"]
    games = shared.downloaded("NCAAF", past_seasons=2).games
    top = set(games["home"][games["home_conference"].notna()])
    assert [team for team in top if not listed_name("NCAAF", team)] == []
    feed = pd.read_csv(ODDS / "ncaaf_2025_archive.csv.xz", usecols=["home"])["home"].unique()
    assert [name for name in feed if not listed_name("NCAAF", name)] == []


def test_a_feed_finds_games_whose_dates_are_not_known():
    fixtures = {"home": ["Dortmund", "M'gladbach"], "away": ["Ein Frankfurt", "FC Koln"], "season": 2025}
    league = assemble_league("Germany", pd.DataFrame(fixtures), sport="Bundesliga")
    games = ("Borussia Dortmund", "Eintracht Frankfurt"), ("Borussia Monchengladbach", "1. FC Köln")
    events = [
        event(
            book("Alpha", totals=[("Over", -110, 3), ("Under", -110, 3)]),
            home=home, away=away, sport="soccer_germany_bundesliga",
        )
        for home, away in games
    ]  # fmt: skip
    assert read_reply(league, "reply", json.dumps(events).encode()).quotes["game"].nunique() == 2


@pytest.mark.parametrize(
    "text",
    [
        "02:30 BST",
        "03:30 CEST",
        "11:30 AEST",
        "01:30:00+00",
        "T01:30:00.000Z",
        "7:00 AM +05:30",
        "02:30 GMT+1",
    ],
)
def test_a_time_in_a_known_zone_is_exact(text):
    assert exact_time(date(2025, 6, 14), f"2025-06-14 {text}") == datetime(2025, 6, 14, 1, 30, tzinfo=UTC)


def test_a_region_follows_summer_time():
    assert [utc_offset("8:20 PM ET", date(2025, month, 1)) for month in (1, 7)] == [-5, -4]


@pytest.mark.parametrize("text", ["18:06", "6:06 PM", "18:06 IST", "18:06 XYZ", "10:00-12:00", "2025-06-14"])
def test_a_time_in_an_unknown_zone_is_not_exact(text):
    assert isnan(utc_offset(text)) and exact_time(date(2025, 6, 14), text) is None
