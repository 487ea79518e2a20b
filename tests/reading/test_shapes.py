"""The same two games as many sites and people lay them out, and tables that are not games."""

import tomllib
from pathlib import Path

import pandas as pd
import pytest

import sportsreg_core as sr
from sportsreg_core.shipped import DATA
from tests.reading.tables import assert_reads_back, file, read, results, said

GAMES = [("BAL", "KC", 20, 27), ("KC", "BUF", 17, 24)]

SCORES, LINES = tomllib.loads(Path(__file__).with_name("shapes.toml").read_text(encoding="utf-8")).values()
HEAD = "date,home,away,home_score,away_score,"
FIRST, SECOND = "\n2024-09-05,KC,BAL,27,20,", "\n2024-09-15,BUF,KC,24,17,"


@pytest.mark.parametrize("text", SCORES.values(), ids=SCORES)
def test_every_shape_gives_the_same_games(text):
    league = read(text, "chiefs_2024.csv")
    assert results(league) == GAMES
    assert (league.sport, league.season_labels) == ("NFL", [2024])
    assert not league.games["neutral"].any()
    assert league.games["date"].isna().all() or list(league.games["date"].dt.day) == [5, 15]
    assert league.stats in ([], ["completions", "pass_attempts", "opp_completions", "opp_pass_attempts"])
    assert_reads_back(league)


@pytest.mark.parametrize("text", LINES.values(), ids=LINES)
def test_a_named_favourite_settles_the_spread(text):
    assert results(read(text), "market_margin") == [(*GAMES[0], 3), (*GAMES[1], -1.5)]


def test_stats_get_standard_names_and_game_facts_stay_out():
    league = read(
        f"{HEAD}home_pass_yds,away_pass_yds,Home Tackles,Away Tackles,"
        "home_rank,away_rank,home_q1,away_q1,attendance"
        f"{FIRST}290,273,61,55,1,2,7,7,73000{SECOND}262,196,50,70,3,1,0,3,70000"
    )
    assert league.stats == ["pass_yards", "Tackles", "opp_pass_yards", "opp_Tackles"]
    chiefs = league.team_games[league.team_games["team"] == "KC"]
    assert (list(chiefs["pass_yards"]), list(chiefs["opp_Tackles"])) == ([290, 196], [55, 50])


def test_net_passing_yards_are_not_taken_for_gross():
    league = read("""
        date,team,opponent,site,pf,pa,pass_yds,rush_yds,total_yds,sack_yds
        2024-09-05,KC,BAL,H,27,20,281,72,353,10
        2024-09-15,KC,BUF,A,17,24,181,78,259,15
    """)
    assert list(league.team_games.query("team == 'KC'")["pass_yards"]) == [291, 196]


def test_a_log_takes_its_team_and_year_from_the_files_name_unless_told():
    text = "Date,,Opp,Tm,Opp\nDec 29,@,BUF,17,24\nJan 5,,BAL,27,20"
    league = read(text, "my chiefs log 2024.csv")
    assert (league.logged_teams, list(league.games["date"].dt.year)) == ({"KC"}, [2024, 2025])
    assert "from the file's name: KC" in said(league)
    told = read(text, "log.csv", team="Oakland", season=2019)
    assert (told.logged_teams, told.season_labels) == ({"LV"}, [2019])
    with pytest.raises(sr.DataError, match=r"no year.*season="):
        read(text, "log.csv")


def test_weekdays_correct_a_season_that_is_named_for_its_last_year():
    text = "Day,Date,,Opp,Tm,Opp\nWed,Oct 25,@,NYK,108,104\nFri,Jan 5,,UTA,126,97"
    assert read(text, "BOS_2024.csv").season_labels == [2023]


def test_weekdays_undo_the_year_that_a_spreadsheet_made_up():
    text = "Day,Date,,Opp,Tm,Opp\nSun,2026-12-29,@,BUF,17,24\nSun,2026-01-05,,BAL,27,20"
    assert list(read(text, "KC 2024.csv").games["date"].astype(str)) == ["2024-12-29", "2025-01-05"]


def test_with_no_home_side_a_game_is_neutral_and_the_winner_is_not_listed_first():
    league = read("date,winner,loser,winner_pts,loser_pts\n2024-09-05,Zed,Abe,3,1")
    assert results(league, "neutral") == [("Zed", "Abe", 3, 1, True)]
    assert "Nothing says who was at home" in said(league)


def test_a_game_played_at_another_citys_ground_is_neutral():
    league = read("""
        Date,Visitor,G,Home,G,Notes
        2024-10-04,Boston Bruins,4,Buffalo Sabres,1,at Some Arena (Oslo NO)
        2024-12-31,Boston Bruins,2,Chicago Blackhawks,3,at Some Field (Chicago IL)
    """)
    assert list(league.games["neutral"]) == [True, False]


def test_any_numeric_column_of_a_bare_table_is_a_stat():
    league = read("""
        Team,Game,total,line,score,made,note
        A,2,5,0.5,9,45%,windy
        A,1,4,1.5,8,50%,
        B,1,6,2.5,7,n/a,
    """)
    rows = league.team_games
    assert league.games.empty
    assert league.stats == ["total", "line", "score", "made"]
    assert list(rows.loc[rows["team"] == "A", "made"]) == [50, 45]
    assert list(rows["game_number"]) == [1, 1, 2]
    assert_reads_back(league)


def test_a_bye_in_a_bare_table_reads_back():
    assert_reads_back(read("team,week,shots\nA,1,4\nA,3,5\nB,1,6\nB,2,7\nB,3,8"))


def test_a_bare_table_keeps_its_own_words_even_with_a_site():
    league = read("team,game,home,yards,win\nA,1,H,10,1\nA,2,A,20,0\nB,1,A,13,0")
    assert league.stats == ["yards", "win"]


def test_a_renamed_column_still_answers_to_its_header():
    league = read("team,game,Points,Points Allowed,Pass Yds\nKC,1,20,3,250\nKC,2,31,7,301")
    assert [list(league.metric(name)) for name in ("Points", "Pass Yds")] == [[20, 31], [250, 301]]


def test_a_bare_log_is_the_team_in_the_files_name():
    league = read("game,shots\n1,14\n2,9\n3,11", "Pine Valley.csv")
    assert list(league.team_games[["team", "shots"]].iloc[1]) == ["Pine Valley", 9]


def test_teams_may_go_by_number():
    assert results(read("home,away,home_score,away_score\n1,2,3,0\n2,3,1,1")) == [
        ("2", "1", 0, 3),
        ("3", "2", 1, 1),
    ]
    assert list(read("team,game,x\n7,1,0.5\n7,2,0.25").team_games["x"]) == [0.5, 0.25]


@pytest.mark.parametrize(
    "text",
    [
        "team,wins,losses,ties\nBuffalo,8,2,0\nChiefs,5,4,1",
        "Tm,W,L,T,PF,PA\nAFC East,,,,,\nBuffalo Bills*,8,2,0,290,190\nKansas City Chiefs+,5,4,1,200,190",
        "Rk,Team,G,W,D,L,Pts\n1,x - Bills,10,8,0,2,24\n2,Chiefs (2),10,5,1,4,16",
        "Team,Record\nBills,8-2\nChiefs,5-4-1",
        "Eastern Conference,W,L,T\nBills,8,2,0\nWestern Conference,W,L,T\nChiefs,5,4,1",
    ],
)
def test_standings(text):
    league = read(text, "standings 2024.csv")
    expected = {"season": 2024, "team": ["BUF", "KC"], "wins": [8, 5], "losses": [2, 4], "ties": [0, 1]}
    pd.testing.assert_frame_equal(league.standings, pd.DataFrame(expected))
    assert league.games.empty and league.season_labels == [2024]
    assert_reads_back(league)


def test_running_wins_and_losses_are_not_standings():
    league = read("team,game,wins,losses,shots\nA,1,1,0,5\nA,2,1,1,7\nB,1,0,1,3\nB,2,1,1,4")
    assert league.standings.empty and len(league.team_games) == 4


def test_columns_can_be_named_when_nothing_is_recognised():
    text = "2024-09-05,KC,27,BAL,20\n2024-09-15,BUF,24,KC,17"
    with pytest.raises(sr.DataError, match="columns="):
        read(text)
    roles = dict(
        zip(
            [f"Column {n}" for n in range(1, 6)],
            ["date", "home", "home_score", "away", "away_score"],
            strict=True,
        )
    )
    assert results(read(text, columns=roles)) == GAMES


def test_scores_under_unknown_headers_are_not_taken_for_fixtures():
    with pytest.raises(sr.DataError, match=r'"Foo".*columns='):
        read("date,home,away,Foo,Bar\n2024-09-05,KC,BAL,27,20\n2024-09-15,BUF,KC,24,17")


def test_a_misspelt_choice_is_refused():
    for choice in ({"spread_sign": "minus"}, {"columns": {"Hom": "home"}}, {"columns": {"home": "hom"}}):
        with pytest.raises(sr.DataError):
            sr.read_league(file(SCORES["plain"]), **choice)


@pytest.mark.parametrize("template", sorted((DATA / "templates").iterdir()), ids=lambda path: path.stem)
def test_every_template_opens_with_no_question(template):
    league = sr.read_league(template)
    assert len(league.team_games) + len(league.standings) >= 4
    assert_reads_back(league)


def test_a_two_header_box_score_with_repeated_titles():
    league = read(
        """
        ,,,Score,Score,Passing,Passing,Passing,Passing,Passing,Rushing,Rushing
        Date,,Opp,Tm,Opp,Cmp,Att,Yds,Sk,Yds,Att,Yds
        2024-09-05,,BAL,27,20,20,28,281,2,10,20,72
        """,
        "KC.csv",
    )
    figures = league.regular_season.iloc[0][["pass_yards", "sack_yards", "total_yards", "carries"]]
    assert list(figures) == [291, 10, 353, 20]


def test_a_models_unsigned_figures_follow_its_pick():
    head = "date,home,away,predicted winner,predicted margin,win probability\n"
    league = read(f"{head}2024-09-05,KC,BAL,Chiefs,3,60%\n2024-09-15,BUF,KC,Chiefs,1.5,55%")
    assert league.models.round(2).to_numpy().tolist() == [[3, 0.6], [-1.5, 0.45]]


def test_a_models_line_for_the_favourite_is_turned_to_the_home_side():
    rows = [f"2024-09-{day:02},A,B,{'AB'[day % 2]},-{day},{2 - day}" for day in range(1, 11)]
    league = read("\n".join(["date,home,away,favourite,spread,my line", *rows]))
    market = league.games["market_margin"]
    assert list(league.models["my line"]) == list(market - 2 * market / market.abs())


def test_a_draw_is_half_a_win_in_a_models_chance():
    league = read("date,team1,team2,prob1,prob2,probtie\n2024-09-05,Fulham,Leeds,0.5,0.2,0.3")
    assert league.models.to_numpy().tolist() == [[0.65]]
