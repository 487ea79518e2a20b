"""Other files of the kinds in cases/, publishers' layouts, and what the reader tells a page."""

# ruff: noqa: E501
import dataclasses
import io

import numpy as np
import pandas as pd
import pytest

import sportsreg_core as sr
from sportsreg_core.games.matching.events import league_names
from sportsreg_core.games.reading import Question, try_reading
from sportsreg_core.games.reading.choices import OtherLeague
from sportsreg_core.games.reading.read import add_files
from tests.reading.tables import answered, assert_reads_back, file, read, record, said, saved, scores, season

ONE_CELL = "Date,Home,Score,Away\n2024-09-14,Ash,2-1,Elm\n2024-09-21,Oak,0-3,Ash\n2024-09-28,Elm,{},Oak"
TWO_CELLS = "Date,Home,Away,HG,AG\n2024-09-14,Ash,Elm,2,1\n2024-09-21,Oak,Ash,0,3\n2024-09-28,Elm,Oak,{}"


@pytest.mark.parametrize(
    ("text", "last"),
    [
        *(
            (ONE_CELL.format(cell), " v")
            for cell in ("vs", "3pm", "7:30 PM", "15.00", "10:45", "TBC", "-", "v.")
        ),
        *(
            (ONE_CELL.format(cell), " 1-1")
            for cell in ("1-1 aet", "1 - 1*", "1(4)-1(3)", "1:1 n.V.", "1-1 [HT 0-0]")
        ),
        *(
            (ONE_CELL.format(cell), "")
            for cell in ("P-P", "H-W", "Home walkover", "1-0 abandoned", "rained off")
        ),
        *((TWO_CELLS.format(cells), " 1-1") for cells in ("1 (4),1 (3)", "1*,1", "1.0,1.0")),
        *((TWO_CELLS.format(cells), "") for cells in ("W,L", "w/o,", "FF,0")),
    ],
)
def test_a_mark_costs_at_most_its_own_row(text, last):
    league = read(text)
    assert scores(league) == f"2-1 0-3{last}"
    assert last or "row 4" in said(league)


SHEETS = {
    "league points first": "Date,Home,Home Pts,Home Runs,Away,Away Pts,Away Runs\n{},Ash,2,2,Elm,0,1\n{},Oak,0,0,Ash,2,3",
    "points beside one cell": "Date,Home,Result,Away,Home Points,Away Points\n{},Ash,2-1,Elm,3,0\n{},Oak,0-3,Ash,0,3",
    "points in a log": "Date,Team,Opponent,H/A,Goals,Opp Goals,Points\n{},Ash,Elm,H,2,1,3\n{},Ash,Oak,A,3,0,3",
    "letters": "date,team_a,goals_a,team_b,goals_b\n{},Ash,2,Elm,1\n{},Oak,0,Ash,3",
    "letters, B first": "Date,Team B,Team A,Score A,Score B\n{},Elm,Ash,2,1\n{},Ash,Oak,0,3",
    "scores inside": "Date,Team,Goals,Goals,Team\n{},Ash,2,1,Elm\n{},Oak,0,3,Ash",
    "no header on the score": "Date,Home,,Away\n{},Ash,2-1,Elm\n{},Oak,0-3,Ash",
    "half-time first": "Date,Home,Away,HT,FT\n{},Ash,Elm,1-0,2-1\n{},Oak,Ash,0-0,0-3",
    "standings on the left": "Team,W,L,,Date,Home,Away,HG,AG\nAsh,2,0,,{},Ash,Elm,2,1\nElm,0,1,,{},Oak,Ash,0,3\nOak,0,1,,,,,,",
    "standings with no gap": "Date,Home,Away,HG,AG,Team,W,L,Pts\n{},Ash,Elm,2,1,Ash,2,0,6\n{},Oak,Ash,0,3,Elm,0,1,0\n,,,,,Oak,0,1,0",
    "dates as headings": "Date,Home,Score,Away\n{},,,\n,Ash,2-1,Elm\n{},,,\n,Oak,0-3,Ash",
    "two headers, repeated": ",Home,Home,Away,Away\nDate,Team,Goals,Team,Goals\n{},Ash,2,Elm,1\n{},Oak,0,Ash,3",
    "totals under a team": "Date,Home,Away,HG,AG\n{},Ash,Elm,2,1\n{},Oak,Ash,0,3\n,Total goals,,2,4\nAverage,,,1,2",
    "FBref": "Wk,Day,Date,Time,Home,xG,Score,xG,Away,Attendance,Venue\n1,Sat,{},12:30,Ash,1.8,2–1,0.6,Elm,600,The Rec\n2,Sat,{},15:00,Oak,0.4,0–3,2.2,Ash,450,Park",
    "CollegeFootballData": "id,season,start_date,conference_game,home_team,home_points,home_post_win_prob,away_team,away_points\n7,2024,{},true,Ash,2,0.9,Elm,1\n8,2024,{},true,Oak,0,0.1,Ash,3",
}  # fmt: skip


@pytest.mark.parametrize("text", SHEETS.values(), ids=SHEETS)
def test_sheets_as_people_lay_them_out(text):
    league = read(text.format("2024-09-14", "2024-09-21"))
    assert (scores(league), list(league.games["home"])) == ("2-1 0-3", ["Ash", "Oak"])
    assert league.models.empty


def test_league_points_alone_are_asked_about():
    with pytest.raises(Question, match="look like league points"):
        read("home,away,home_pts,away_pts\nAsh,Elm,3,0\nOak,Ash,1,1\nElm,Oak,0,3")


def test_where_a_goal_is_six_points_the_points_are_the_score():
    assert (
        scores(read("home,away,home goals,home points,away goals,away points\nAsh,Elm,12,80,9,61")) == "80-61"
    )


def test_a_winter_break_is_not_a_new_season():
    first = season(rounds=7, start="2023-08-19").drop(columns="line").drop_duplicates(["home", "away"])
    first = first[first["home"] < first["away"]]
    returns = first.assign(
        home=first["away"], away=first["home"], date=first["date"] + pd.Timedelta(days=150)
    )
    assert len(sr.read_league(saved(pd.concat([first, returns]))).season_labels) == 1


def test_next_terms_file_is_the_next_season():
    terms = [
        season(n, rounds=9, start=start).drop(columns="line")
        for n, start in enumerate(["2023-03-18", "2023-09-09", "2024-03-16"])
    ]
    league = add_files(sr.read_league(saved(pd.concat(terms[:2]))), saved(terms[2], "next.csv"))
    assert league.games.groupby("season").size().to_dict() == {1: 36, 2: 36, 3: 36}


def test_january_typed_with_the_old_year_is_named():
    games = season().drop(columns="line")
    games.loc[48, "date"] -= pd.DateOffset(years=1)
    assert "row 50: the date is far outside" in said(sr.read_league(saved(games)))


def test_a_preseason_that_cannot_be_counted_off_is_asked_about():
    sources = [file("date,home,away,home_pts,away_pts\n2024-08-10,KC,BUF,3,6\n2024-09-05,KC,BAL,27,20")]
    assert scores(answered(sources, "on 2024-09-05")) == "27-20"


def test_ids_name_franchises_and_stages():
    head = "GAME_DATE_EST,GAME_ID,HOME_TEAM_ID,VISITOR_TEAM_ID,PTS_home,PTS_away\n"
    league = read(
        f"{head}2016-04-13,0021501227,1610612744,1610612763,125,104\n2016-04-16,0041500141,1610612744,1610612745,104,78"
    )
    assert record(league, "GSW") == (1, 0) and list(league.games["playoff"]) == [False, True]
    text = "gamePk,officialDate,gameType,status.detailedState,teams.home.team.id,teams.home.score,teams.away.team.id,teams.away.score"
    text += "\n1,2024-03-01,S,Final,147,1,111,2\n2,2024-06-01,R,Postponed,147,,111,\n2,2024-06-02,R,Final,147,5,111,3"
    assert (scores(read(text)), record(read(text), "NYY")) == ("5-3", (1, 0))


def test_every_column_is_used_or_has_a_reason_and_no_stage_can_change_them():
    reading = try_reading([saved(season().assign(referee="Jo", attendance=900, spare=None))])
    (sheet,) = reading.sheets
    assert {*sheet.roles} ^ {*sheet.unused} == {*sheet.columns}
    assert all(f'"{header}"' in said(reading.league) for header in ("referee", "attendance", "spare"))
    with pytest.raises(TypeError):
        sheet.roles["referee"] = "home"
    with pytest.raises(dataclasses.FrozenInstanceError):
        sheet.roles = {}


@pytest.mark.parametrize("header", ["home_ml", "spread", "over_under"])
def test_a_line_or_price_that_cannot_be_read_is_a_question(header):
    with pytest.raises(Question, match=header):
        sr.read_league(saved(season().drop(columns="line").assign(**{header: "see notes"})))


def test_a_bad_row_can_be_excluded_and_is_listed():
    sources = [file(TWO_CELLS.format("1,"))]
    league = sr.read_league(*sources)
    assert scores(league) == "2-1 0-3" and "Row 4 is 2024-09-28, Elm, Oak" in said(league)
    reading = try_reading(sources, choices={"exclude": [4]})
    assert reading.set_aside == {("games.csv", 4)} and "row 4: you left it out." in said(reading.league)


def test_a_professional_league_is_announced_and_can_be_undone():
    text = "date,home,away,home_pts,away_pts\n2024-11-03,Packers,Lions,14,24"
    assert read(text).sport == "NFL" and 'sport="other"' in said(read(text))
    assert list(read(text, sport="other").games["home"]) == ["Packers"]
    amateurs = season(
        teams=["Lions", "Bears", "Jets", "Rams", "Colts", "Bills"], start="2024-09-08", rounds=8
    )
    assert sr.read_league(saved(amateurs.drop(columns="line"))).sport is None


@pytest.mark.parametrize(
    "choice", [{"exclude": "4"}, {"names": ["a"]}, {"season": "2024"}, {"sport": "nfll"}, {"sprt": 1}]
)
def test_a_choice_of_the_wrong_kind_is_refused(choice):
    with pytest.raises(sr.DataError):
        read(TWO_CELLS.format("1,1"), **choice)


@pytest.fixture(scope="module")
def week(nfl):
    """The 2025 season, in which Dallas is to play at Detroit, and Seattle at Atlanta."""
    return nfl.seasons(2025)


PRICES = {
    "a row a book": """
        home,away,book,spread,home_spread_odds,away_spread_odds,home_ml,away_ml,total,over_odds,under_odds
        Lions,Cowboys,Alpha,-3,-110,-110,-160,140,54.5,-105,-115
        Lions,Cowboys,Beta,-3.5,100,-120,-170,150,54,-110,-110""",
    "a row a price": """
        date,away,home,sportsbook,market,side,line,price,time
        2025-12-04,DAL,DET,Alpha,spread,Detroit Lions,-3,-110,2025-12-04T10:00Z
        2025-12-04,DAL,DET,Alpha,spread,away,3,-110,2025-12-04T10:00Z
        2025-12-04,DAL,DET,Alpha,h2h,DET,,-160,2025-12-04T10:00Z
        2025-12-04,DAL,DET,Alpha,Moneyline,DAL,,+140,2025-12-04T10:00Z
        2025-12-04,DAL,DET,Alpha,totals,Over,54.5,-105,2025-12-04T10:00Z
        2025-12-04,DAL,DET,Alpha,totals,Under,54.5,-115,2025-12-04T10:00Z
        2025-12-04,DAL,DET,Alpha,first touchdown,A. Able,,+700,2025-12-04T10:00Z
        2025-12-04,DAL,DET,Beta,spread,DET,-3.5,+100,2025-12-04T10:05Z""",
    "a row a bet": """
        game,book,bet,odds
        DAL @ DET,Alpha,Lions -3,1.909
        DAL @ DET,Alpha,Cowboys +3,1.909
        DAL @ DET,Alpha,Lions,1.625
        DAL @ DET,Alpha,Cowboys,2.4
        DAL @ DET,Alpha,Over 54.5,1.952
        DAL @ DET,Alpha,Under 54.5,1.87
        DAL @ DET,Beta,Lions -3.5,2.0""",
    "a row a team": """
        team,opponent,book,spread,spread_odds,moneyline,total,over_odds,under_odds
        DAL,DET,Alpha,3,-110,140,54.5,-105,-115
        DET,DAL,Alpha,-3,-110,-160,54.5,-105,-115
        DET,DAL,Beta,-3.5,100,-170,54,-110,-110""",
    "wide": """
        Away,Home,Alpha Spread,Alpha Home Spread Odds,Alpha Away Spread Odds,Alpha Home ML,Alpha Away ML,Alpha Total,Alpha Over,Alpha Under,spread_Beta,home_spread_odds_Beta,away_spread_odds_Beta
        Dallas,Detroit,-3,-110,-110,-160,140,54.5,-105,-115,-3.5,100,-120""",
}  # fmt: skip


@pytest.mark.parametrize("text", PRICES.values(), ids=PRICES)
def test_a_sheet_of_books_prices_becomes_quotes(week, text):
    league = add_files(week, file(text, "prices.csv"))
    pd.testing.assert_index_equal(league.games.index, week.games.index)
    pd.testing.assert_frame_equal(league.quotes.head(len(week.quotes)), week.quotes.reset_index(drop=True))
    added = league.quotes.iloc[len(week.quotes) :].fillna({"line": 0}).round({"odds": 2})
    assert set(added["game"]) == {"2025_DAL_DET"} and league.models.empty
    found = {
        book: set(rows[["side", "line", "odds"]].itertuples(index=False, name=None))
        for book, rows in added.groupby("book")
    }
    assert found["Alpha"] == {("home", -3, 1.91), ("away", 3, 1.91), ("home", 0, 1.62), ("away", 0, 2.4), ("over", 54.5, 1.95), ("under", 54.5, 1.87)}  # fmt: skip
    assert ("home", -3.5, 2) in found["Beta"]
    assert_reads_back(league)


def test_prices_by_team_alone_are_for_its_next_game_and_later_ones_replace_them(week):
    league = week
    for price in (-110, -125):
        league = add_files(league, file(f"team,book,market,line,price\nFalcons,Alpha,spread,7,{price}"))
    assert league.quotes.query("book == 'Alpha'")[["game", "side", "line", "odds"]].to_numpy().tolist() == [
        ["2025_SEA_ATL", "home", 7, 1.8]
    ]


def test_another_leagues_file_is_recognised(week):
    reading = try_reading([saved(season().drop(columns="line"))], onto=week)
    assert isinstance(reading.error, OtherLeague) and reading.league is None


FULL_NAMES = {
    "Man United": "Manchester United", "Man City": "Manchester City", "Wolves": "Wolverhampton Wanderers",
    "Tottenham": "Spurs", "Nott'm Forest": "Nottingham Forest", "Brighton": "Brighton & Hove Albion",
    "Newcastle": "Newcastle United", "West Ham": "West Ham United", "Leicester": "Leicester City",
    "Ipswich": "Ipswich Town", "Bournemouth": "AFC Bournemouth",
}  # fmt: skip


def test_full_club_names_join_every_line(shared):
    league = shared.uploaded("E0_2425.csv")
    mine = (
        league.games[["date", "home", "away"]]
        .replace(FULL_NAMES)
        .assign(my_margin=np.arange(-190, 190) / 100)
    )
    assert list(add_files(league, saved(mine), spread_sign="positive").models["my_margin"]) == list(
        mine["my_margin"]
    )
    last_round = mine.tail(10).assign(date=lambda rows: rows["date"].dt.strftime("%Y-%m-%dT15:00Z"))
    assert list(league_names(league, last_round)["home"]) == list(league.games["home"].tail(10))


def test_a_name_that_is_left_over_is_listed_and_can_be_paired():
    league = sr.read_league(saved(season()))
    sources = [
        file("date,home,away,my_margin\n2024-03-02,Pine Valley FC,Köln,1\n2024-03-02,The Rocks,Málaga,2")
    ]
    reading = try_reading(sources, onto=league)
    assert {each.entry: each.value for each in reading.names} == {
        "Pine Valley FC": "Pine Valley",
        "The Rocks": None,
    }
    assert reading.set_aside == {("games.csv", 3)}
    assert list(add_files(league, *sources, names={"The Rocks": "Red Rock"}).games["home"].tail(2)) == [
        "Pine Valley",
        "Red Rock",
    ]


def test_football_datas_books_totals_and_fixtures(shared):
    league, raw = shared.uploaded("E0_2425.csv"), pd.read_csv(shared.UPLOADS / "E0_2425.csv").iloc[0]
    first = league.quotes[league.quotes["game"] == league.games.index[0]].set_index(
        ["book", "market", "side"]
    )
    for quote, header in {("Pinnacle", "moneyline", "draw"): "PSCD", ("Bet365", "spread", "away"): "B365CAHA", ("Market", "total", "over"): "AvgC>2.5"}.items():  # fmt: skip
        assert first.loc[quote, "odds"] == raw[header]
    fixtures = sr.read_league(shared.MIRROR / "www.football-data.co.uk/fixtures.csv", date_order="day_first")
    assert fixtures.played.empty and {"Coral", "Betfred"} <= set(fixtures.quotes["book"])


def test_an_upload_of_nflverses_games_has_the_downloads_ids_and_results(shared, nfl):
    league = sr.read_league(io.BytesIO(shared.GAMES.read_bytes()))
    assert list(league.games.index) == list(nfl.games.index) and len(league.played) == 7184


@pytest.mark.parametrize(("prices", "market"), [("-105,-115", "spread"), ("-280,+230", "moneyline")])
def test_plain_odds_beside_a_spread_are_its_own_if_they_stay_near_even(prices, market):
    text = f"date,home,away,book,home_spread,home_odds,away_odds\n2024-09-14,Ash,Elm,DK,-6.5,{prices}"
    assert read(text).quotes.dropna(subset="odds")["market"].tolist() == [market, market]
