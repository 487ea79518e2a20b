"""The same two games as many sites and people lay them out: KC won 27-20 at home to BAL, favoured by 3,
and then lost 17-24 at BUF, favoured by 1.5.
"""

import pandas as pd
import pytest

import sportsreg_core as sr
from sportsreg_core.shipped import DATA
from tests.reading.tables import assert_reads_back, file, read, results, said

GAMES = [("BAL", "KC", 20, 27), ("KC", "BUF", 17, 24)]

SCORES = {
    "plain": "date,home,away,home_score,away_score\n2024-09-05,KC,BAL,27,20\n2024-09-15,BUF,KC,24,17",
    "spaced headers": "Date,Home Team,Home Score,Away Score,Away Team\n5 Sep 2024,Chiefs,27,20,Ravens\n15 Sep 2024,Bills,24,17,Chiefs",
    "score after each team": "Date,Visitor,Pts,Home,Pts\n2024-09-05,Baltimore,20,Kansas City,27\n2024-09-15,Kansas City,17,Buffalo,24",
    "scores at the end": "Date,Away,Home,Score,Score\n2024-09-05,BAL,KC,20,27\n2024-09-15,KC,BUF,17,24",
    "saved by pandas": ",Date,Visitor,PTS,Home,PTS.1,Unnamed: 6\n0,2024-09-05,BAL,20,KC,27,\n1,2024-09-15,KC,17,BUF,24,",
    "one score cell": "Wk,Day,Date,Home,Score,Away\n1,Thu,2024-09-05,KC,27–20,BAL\n2,Sun,2024-09-15,BUF,24–17,KC",
    "fixture list": "Match Number,Round Number,Date,Location,Home Team,Away Team,Result\n1,1,05/09/2024 20:20,Arrowhead,KC,BAL,27 - 20\n2,2,15/09/2024 13:00,Highmark,BUF,KC,24 - 17",
    "numbered teams": "Round,Date,Team 1,FT,Team 2\n1,Thu Sep 5 2024,KC,27-20,BAL\n2,Sun Sep 15 2024,BUF,24-17,KC",
    "camel case": "gameId,startDate,seasonType,neutralSite,homeId,homeTeam,homePoints,awayId,awayTeam,awayPoints\n7,2024-09-05T20:20:00.000Z,regular,false,1,KC,27,2,BAL,20\n8,2024-09-15T17:00:00.000Z,regular,false,3,BUF,24,1,KC,17",
    "side last": "GAME_DATE,TEAM_NAME_HOME,TEAM_NAME_AWAY,PTS_home,PTS_away\n2024-09-05 00:00:00,KC,BAL,27,20\n2024-09-15 00:00:00,BUF,KC,24,17",
    "city and nickname": "gameDate,hometeamCity,hometeamName,awayteamCity,awayteamName,homeScore,awayScore,winner\n2024-09-05,Kansas City,Chiefs,Baltimore,Ravens,27,20,12\n2024-09-15,Buffalo,Bills,Kansas City,Chiefs,24,17,3",
    "matchup": "Date,Matchup,Away Score,Home Score\n2024-09-05,Ravens @ Chiefs,20,27\n2024-09-15,Chiefs at Bills,17,24",
    "matchup and score": "Date,Game,Score\n2024-09-05,BAL @ KC,20-27\n2024-09-15,KC @ BUF,17-24",
    "winner and loser": "Wk,Date,Winner,Pts,,Loser,Pts\n1,Sep 5 2024,(2) Kansas City,27,,Baltimore,20\n2,Sep 15 2024,Buffalo,24,,Kansas City,17\n2,Sep 15 2024,Bye Week,,@,,",
    "winner's columns": "Season,Week,WTeam,WScore,LTeam,LScore,WLoc\n2024,1,KC,27,BAL,20,H\n2024,2,BUF,24,KC,17,H",
    "home, away and winner": "date,away,home,winner,winner_points,loser_points\n2024-09-05,BAL,KC,KC,27,20\n2024-09-15,KC,BUF,BUF,24,17",
    "two rows": "date,team,opponent,home,points,opp_points\n2024-09-05,KC,BAL,1,27,20\n2024-09-05,BAL,KC,0,20,27\n2024-09-15,KC,BUF,0,17,24\n2024-09-15,BUF,KC,1,24,17",
    "two rows, own score only": "Date,Team,Opp,H/A,PTS\n2024-09-05,KC,BAL,H,27\n2024-09-15,KC,BUF,A,17\n2024-09-05,BAL,KC,A,20\n2024-09-15,BUF,KC,H,24",
    "two rows by id": "game_id,game_date,team_name,team_home_away,team_score\n1,2024-09-05,KC,home,27\n2,2024-09-15,KC,away,17\n1,2024-09-05,BAL,away,20\n2,2024-09-15,BUF,home,24",
    "two rows together": "Date,Team,Venue,Final\n2024-09-05,BAL,Road,20\n2024-09-05,KC,Home,27\n2024-09-15,KC,Road,17\n2024-09-15,BUF,Home,24",
    "true for home": "date,team,opponent,home,pf,pa\n2024-09-05,KC,BAL,TRUE,27,20\n2024-09-15,KC,BUF,FALSE,17,24",
    "log with a result cell": "Team,Date,,Opp,Result\nKAN,2024-09-05,,BAL,W 27-20\nKAN,2024-09-15,@,BUF,L 17-24 (OT)",
    "log, winner's score first": "WK,DATE,OPPONENT,RESULT\n1,\"Thu, Sep 5\",vs Baltimore,W27-20\n2,\"Sun, Sep 15\",@Buffalo,L24-17 OT",
    "log in goals": "Date,Venue,Result,GF,GA,Opponent\n2024-09-05,Home,W,27,20,Ravens\n2024-09-15,Away,L,17,24,Bills",
    "merged group headers": ",,,,Score,,Passing,\nWeek,Date,,Opp,Tm,Opp,Cmp,Att\n1,2024-09-05,,BAL,27,20,20,28\n2,2024-09-15,@,BUF,17,24,18,30",
    "lined up with spaces": "Date        Home         Away         Home Pts  Away Pts\n2024-09-05  Kansas City  Baltimore    27        20\n2024-09-15  Buffalo      Kansas City  24        17",
    "German": "Datum;Heim;Gast;Ergebnis\n05.09.2024;KC;BAL;27:20\n15.09.2024;BUF;KC;24:17",
    "Spanish": "Fecha;Local;Visitante;Puntos local;Puntos visitante\n5 de septiembre de 2024;KC;BAL;27;20\n15 de septiembre de 2024;BUF;KC;24;17",
    "year, month and day apart": "Year,Month,Day,Home,Away,HomeScore,AwayScore\n2024,9,5,KC,BAL,27,20\n2024,9,15,BUF,KC,24,17",
    "preseason and totals": "date,type,home,away,home_pts,away_pts\n2024-08-10,PRE,KC,BUF,3,6\n2024-09-05,REG,KC,BAL,27,20\n2024-09-15,REG,BUF,KC,24,17\nTotal,,,,54,43",
}  # fmt: skip

HEAD = "date,home,away,home_score,away_score,"
FIRST, SECOND = "\n2024-09-05,KC,BAL,27,20,", "\n2024-09-15,BUF,KC,24,17,"
LINES = {
    "favourite by name": f"{HEAD}favorite,spread{FIRST}Chiefs,-3{SECOND}Kansas City,-1.5",
    "favourite by side": f"{HEAD}favored,line{FIRST}home,3{SECOND}away,1½",
    "team in the cell": f"{HEAD}Vegas Line{FIRST}Kansas City Chiefs -3.0{SECOND}BUF +1.5",
    "margin": f"{HEAD}market_margin{FIRST}3{SECOND}−1.5",
    "favourite and underdog": "Date,Favorite,Site,Underdog,Spread,Fav Score,Dog Score\n2024-09-05,KC,H,BAL,-3,27,20\n2024-09-15,KC,A,BUF,-1.5,17,24",
    "favourite, at home or not": "Date,Favorite,Spread,Underdog,Favorite Score,Underdog Score\n2024-09-05,At Kansas City,-3,Baltimore,27,20\n2024-09-15,Kansas City,-1.5,At Buffalo,17,24",
}  # fmt: skip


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
        f"{HEAD}home_pass_yds,away_pass_yds,Home Tackles,Away Tackles,home_rank,away_rank,home_q1,away_q1,attendance"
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
        "Tm,W,L,T,W-L%,PF,PA\nAFC East,,,,,,\nBuffalo Bills*,8,2,0,.800,290,190\nKansas City Chiefs+,5,4,1,.550,200,190",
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
