"""Sheets as coaches type them: seasons, playoffs, grounds and statuses are read plainly, or asked about."""

from pathlib import Path

import pandas as pd
import pytest

import sportsreg_core as sr
from sportsreg_core.games.reading import Question, try_reading
from tests.reading.tables import answered, assert_reads_back, file, read, round_robin, said, saved, scores

CASES = Path(__file__).with_name("cases") / "results"


def case(name, **choices):
    return sr.read_league(CASES / f"{name}.csv", **choices)


def sizes(league):
    return league.games.groupby("season").size().to_dict()


@pytest.mark.parametrize(
    ("name", "row"),
    [
        ("impossible_date", "5 is 31/9/25, Oak Lane, The Old Boys"),
        ("swapped_date", "14 is 10/4/25, St. Mary"),
    ],
)
def test_an_odd_date_costs_its_own_row(name, row):
    league = case(name)
    assert sizes(league) == {2025: 29} and f"Row {row}" in said(league)
    assert league.games["date"].between("2025-09-06", "2025-11-08").all()


def test_a_name_cut_short_is_asked_about():
    with pytest.raises(Question, match=r'"River" and "Riverside Rovers".*row 16'):
        case("cut_in_a_name")
    assert answered([CASES / "cut_in_a_name.csv"], "they are the same").team_games["team"].nunique() == 6


@pytest.mark.parametrize("mark", [" v ", " V ", " vs ", " - "])
def test_the_first_team_of_a_match_is_at_home_unless_told(mark):
    text = (CASES / "home_v_away.csv").read_text(encoding="utf-8").replace(" v ", mark)
    assert [each.value for each in try_reading([file(text)]).assumed("games.csv", "at_home")] == ["first"]
    first = [
        read(text, **choice).games.iloc[0][["home", "home_score", "neutral"]].tolist()
        for choice in ({}, {"at_home": "second"}, {"at_home": "neither"})
    ]
    assert first == [["Harbour FC", 2, False], ["Oak Lane", 1, False], ["Harbour FC", 2, True]]


def test_the_return_games_after_a_break_are_the_same_season_unless_told():
    assert sizes(case("winter_break")) == {2024: 30}
    assert sizes(case("winter_break", season_starts=["2025-03-08"])) == {2024: 15, 2025: 15}
    year = pd.read_csv(CASES / "winter_break.csv", parse_dates=["Date"])
    both = saved(pd.concat([year, year.assign(Date=year["Date"] + pd.Timedelta(weeks=52))]))
    assert sizes(sr.read_league(both)) == {2024: 30, 2025: 30}
    assert sizes(sr.read_league(both, season_starts=[])) == {2024: 60}


@pytest.mark.parametrize(("start", "labels"), [("2025-09-06", [1, 2]), ("2026-02-07", [2025, 2026])])
def test_pairings_that_start_again_are_a_new_season(start, labels):
    games = pd.concat([round_robin("2025-03-15"), round_robin(start, seed=1).head(6)])
    assert sizes(sr.read_league(saved(games))) == dict(zip(labels, [30, 6], strict=True))


def test_make_up_games_complete_the_schedule_and_only_games_beyond_it_are_playoffs():
    league = case("make_up_games")
    rows = league.regular_season.query("team == 'Oak Lane'")
    margins = rows["points_for"] - rows["points_against"]
    assert not league.games["playoff"].any() and 3 * (margins > 0).sum() + (margins == 0).sum() == 21
    finals = "2025-11-29,Oak Lane,St. Mary’s,1,0\n2025-11-29,Harbour FC,Dynamo Café,2,0\n"
    finals += "2025-12-06,Oak Lane,Harbour FC,1,2"
    games = read((CASES / "make_up_games.csv").read_text(encoding="utf-8") + finals).games
    assert list(games["playoff"]) == [False] * 30 + [True] * 3


@pytest.mark.parametrize("played", [[*range(22), 24], [*range(3), 5, 6, *range(8, 30)]])
def test_a_few_late_games_that_the_schedule_still_needs_are_no_playoffs(played):
    games = round_robin()
    late = games.loc[[row for row in (3, 7) if row not in played]]
    late = late.assign(Date=pd.to_datetime(["2025-11-15", "2025-11-29"][: len(late)]))
    assert not sr.read_league(saved(pd.concat([games.loc[played], late]))).games["playoff"].any()


@pytest.mark.parametrize(("slip", "rows"), [("31/9/25", "11, 12, 13"), ("10/4/25", "14, 15, 16")])
def test_a_slip_in_a_date_that_is_written_once_costs_its_own_round(slip, rows):
    games = round_robin()
    games["Date"] = games["Date"].dt.strftime("%d/%m/%y").where(games.index % 3 == 0)
    games.loc[int(rows[:2]) - 2, "Date"] = slip
    league = sr.read_league(saved(games))
    assert sizes(league) == {2025: 27} and f"rows {rows}: " in said(league)


def test_next_weeks_results_need_no_year():
    first, more = (
        saved(round_robin("2025-10-25")),
        file("Date,Match,Score\n3/1,Oak Lane v Harbour,1-0", "b.csv"),
    )
    for league in (sr.add_files(sr.read_league(first), more), sr.read_league(first, more)):
        assert league.games.iloc[-1][["date", "away"]].tolist() == [pd.Timestamp("2026-01-03"), "Harbour FC"]


@pytest.mark.parametrize(
    ("column", "last", "forfeits"),
    [("Forfeit,,3,0,Y", " 3-0", 1), ("Cancelled,no,0,0,yes", "", 0), ("Status,FT,0,0,P", " v", 0)],
)
def test_a_status_may_be_a_yes_or_a_letter(column, last, forfeits):
    header, usual, cells = column.split(",", 2)
    league = read(
        f"Date,Home,Away,HG,AG,{header}\n2024-09-14,Ash,Elm,2,1,{usual}\n2024-09-28,Elm,Oak,{cells}"
    )
    assert (scores(league), league.games["forfeit"].sum()) == (f"2-1{last}", forfeits)


def test_a_forfeit_has_an_awarded_score_and_no_result():
    league = case("forfeit")
    (game,) = league.games[league.games["forfeit"]].itertuples()
    assert (game.home, game.home_awarded, game.away_awarded) == ("Alder", 7, 0) and len(league.played) == 5
    assert_reads_back(league)
    more = sr.add_files(league, file("date,home,away,home_score,away_score\n2025-05-22,Birch,Alder,1,0"))
    assert scores(more) == "5-8 9-4 7-0 3-6 2-11 4-10 1-0" and more.games["forfeit"].sum() == 1


def test_a_remark_about_a_player_calls_no_game_off():
    assert scores(read("Date,Home,Away,HG,AG,Notes\n2024-09-14,Ash,Elm,0,0,Smith suspended")) == "0-0"


@pytest.mark.parametrize(
    ("remark", "forfeits"),
    [("10160000-0581-88ff-f4fb-89f2ff2704a6", 0), ("a3ff21c9", 0), ("FF", 1), ("3-0ff", 1), ("Elm w/o", 1)],
)
def test_letters_in_an_id_make_no_forfeit(remark, forfeits):
    league = read(f"Date,Home,Away,HG,AG,Detail\n2024-09-14,Ash,Elm,3,0,{remark}")
    assert league.games["forfeit"].sum() == forfeits


def test_a_forfeits_score_may_be_out_of_scale():
    games = round_robin().assign(HG=lambda games: games["HG"] + 50, AG=48, Notes="")
    games.loc[9, ["HG", "AG", "Notes"]] = 20, 0, "Forfeit"
    assert sr.read_league(saved(games)).games["home_awarded"].dropna().tolist() == [20]


@pytest.mark.parametrize(("words", "forfeit"), [("Elm conceded", True), ("under appeal", False)])
def test_words_beside_a_score_are_heeded_or_named(words, forfeit):
    league = read(f"Date,Match,Result\n2024-09-14,Ash v Elm,2-1\n2024-09-21,Elm v Oak,0-5 ({words})")
    assert (
        league.games["forfeit"].iloc[1] == forfeit
        and ("row 3: the score was counted" in said(league)) != forfeit
    )


def test_a_game_may_be_made_up_on_a_day_when_both_teams_play_others():
    games = round_robin()
    made_up = games.head(1).assign(Date=games["Date"].max())
    assert (
        len(sr.read_league(saved(games.drop(0)), saved(pd.concat([made_up, games.tail(3)]), "b.csv")).games)
        == 30
    )


def test_cancelled_games_are_named():
    league = case("fbref_cancelled")
    assert len(league.games) == 4 and "rows 6, 7: a game that was called off" in said(league)


@pytest.mark.parametrize("header", ["Status", "Notes", "What happened", "Result"])
@pytest.mark.parametrize(
    ("cells", "last", "forfeits"),
    [
        ("0,0,Postponed", "", 0),
        ("0,0,Postponed - waterlogged", "", 0),
        (",,Game cancelled (rain)", "", 0),
        ("1,0,Abandoned at half-time", "", 0),
        ("3,0,Won by forfeit", " 3-0", 1),
        ("0,0,Forfeit", "", 0),
        ("2,2,Postponed from 7 Sep", " 2-2", 0),
    ],
)
def test_a_status_is_heeded_under_any_header(header, cells, last, forfeits):
    rows = f"2024-09-14,Ash,Elm,2,1,\n2024-09-21,Oak,Ash,0,3,\n2024-09-28,Elm,Oak,{cells}"
    league = read(f"Date,Home,Away,HG,AG,{header}\n{rows}")
    assert (scores(league), league.games["forfeit"].sum()) == (f"2-1 0-3{last}", forfeits)
    assert last or "row 4" in said(league)


def test_a_game_log_with_pandas_repeated_headers():
    rows = case("pfr_game_log").team_games.set_index(["team", "week"])
    figures = ["net_pass_yards", "sack_yards", "pass_yards", "rush_yards", "opp_rush_yards"]
    assert rows.loc[("SEA", 1), figures].tolist() == [200, 5, 205, 150, 70]


def test_a_year_that_turns_in_january_is_the_calendars():
    days = case("sbr_calendar_year").games.groupby("season")["date"].max().astype(str)
    assert days.to_dict() == {2014: "2015-01-05", 2015: "2015-10-28"}


def test_a_visiting_teams_score():
    games = case("visiting_team_score").played
    assert (len(games), games[["home_score", "away_score"]].sum(axis=None)) == (4, 144)
