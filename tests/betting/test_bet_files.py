"""Importing and exporting bets. The rows are made up, on real games."""

from datetime import UTC, datetime
from functools import cache
from io import BytesIO
from itertools import permutations

import pandas as pd
import pytest

import sportsreg_core as sr
from sportsreg_core.betting.imports import read_bets
from sportsreg_core.games.reading import Question
from sportsreg_core.prices import Selection
from sportsreg_core.prices.tickets import teaser_payout
from sportsreg_core.workspace import BetLog
from tests.shared_data import SHARED, downloaded

# Kansas City beat Baltimore 27-20 on 5 September 2024, and Philadelphia beat Green Bay 34-29 the next day.
OPENER = "2024_BAL_KC"
SHEET = "Date,Sport,Selection,Stake,Odds,Result\n"


@cache
def nfl_league():
    return downloaded("NFL").seasons(2024, 2024)


def export_of(tracker, *rows):
    header = (SHARED / "odds" / f"{tracker}_header.csv").read_text().strip()
    names = header.splitlines()[-1].split(",")
    lines = [
        row if isinstance(row, str) else ",".join(f'"{row.get(name, "")}"' for name in names) for row in rows
    ]
    return "export.csv", "\n".join([header, *lines]).encode()


def sheet(*rows, header=SHEET):
    return "sheet.csv", (header + "\n".join(rows)).encode()


def imported(file, *columns, league=None):
    log = BetLog()
    assert not log.import_file(file).unread
    log.import_file(file)
    graded = log.graded(league or nfl_league())
    return [tuple(row) for row in graded[list(columns)].fillna(-0.5).to_numpy()]


def pikkit(bet_id, bet_info, status="PLACED", **more):
    placed = {"time_placed_iso": "2024-09-04T15:00:00.000Z", "leagues": "NFL", "type": "straight"}
    return (
        {"bet_id": bet_id, "bet_info": bet_info, "status": status, "odds": 2, "amount": 10, "profit": 0}
        | placed
        | more
    )


def test_pikkit():
    event = "Baltimore Ravens @ Kansas City Chiefs"
    file = export_of(
        "pikkit",
        pikkit(1, f"KC Chiefs -3 Spread {event}"),
        pikkit(2, f"Baltimore Ravens Moneyline {event}", "SETTLED_LOSS"),
        pikkit(3, f"over 46.5 Total Points {event} | Eagles ML", type="parlay", odds=3.5),
        pikkit(4, f"under 14.5 Some Kicker Total Points {event}", "SETTLED_WIN", profit=1490, odds=150),
        pikkit(5, f"Ravens +1.5 1st Half Spread {event}"),
        pikkit(6, f"Chiefs Moneyline {event}", "SETTLED_CASH_OUT", profit=-2.5),
        pikkit(7, f"Over 20.5 Kansas City Chiefs Total Points {event}"),
    )
    assert imported(file, "market", "odds", "result", "profit") == [
        ("spread", 2, "won", 10),
        ("moneyline", 2, "lost", 0),
        ("parlay", 3.5, "won", 25),
        ("other", 150, "won", 1490),
        ("other", 2, "open", -0.5),
        ("moneyline", 2, "cashed out", -2.5),
        ("other", 2, "open", -0.5),
    ]


def test_a_later_export_brings_results_and_no_second_copy():
    log, early = BetLog(), export_of("pikkit", pikkit(1, "A golfer to win"))
    for file in (early, export_of("pikkit", pikkit(1, "A golfer to win", "SETTLED_WIN", profit=9.5)), early):
        log.import_file(file)
    assert log.graded()["profit"].tolist() == [9.5]


def test_a_bet_logged_here_is_not_added_again_from_a_tracker():
    nfl, log, event = nfl_league(), BetLog(), "Baltimore Ravens @ Kansas City Chiefs"
    terms = {"odds": -110, "stake": 10, "placed": "2024-09-04T14:58", "book": "DraftKings"}
    own = log.add(nfl, OPENER, market="spread", side="home", line=-3, **terms)
    log.add(nfl, OPENER, market="total", side="over", line=46.5, **terms)
    same = {"odds": 1.91, "sportsbook": "Draftkings Sportsbook"}
    rows = [
        pikkit(1, f"Ravens -3 Spread {event}", **same),
        pikkit(2, f"Chiefs -3 Spread {event}", **same | {"sportsbook": "FanDuel"}),
        pikkit(3, "over 46.5 Total Points Packers @ Eagles", **same),
        pikkit(4, f"Chiefs -3 Spread {event}", "SETTLED_CASH_OUT", profit=4, **same),
        pikkit(5, f"Chiefs -3 Spread {event}", **same),
        pikkit(6, f"over 46.5 Total Points {event}", **same),
    ]
    assert len(log.record(*read_bets(export_of("pikkit", *rows)).bets).new) == 4
    assert log.graded(nfl).loc[own, "profit"] == 4
    log.edit(own, stake=12)
    log.import_file(export_of("pikkit", *rows))
    assert len(log.bets()) == 6 and log.graded(nfl).loc[own, "profit"] == 2


def test_a_sheet_dated_by_the_game_finds_the_bet_logged_days_before():
    nfl, log = nfl_league(), BetLog()
    log.add(nfl, OPENER, market="moneyline", side="away", odds=130, stake=10, placed="2024-09-02T12:00")
    rows = "2024-09-05,NFL,Ravens ML,10,+130,L", "2024-09-15,NFL,Ravens ML,10,+130,L"
    log.import_file(sheet(*rows))
    assert log.graded(nfl)["game"].tolist() == [OPENER, "2024_LV_BAL"]


def test_action_network():
    game = "nfl,2024-09-06T00:20:00.000Z,BAL @ KC"
    rows = [
        f"{game},BAL +7.5 -150,spread_away,game,-150,7.5,pending,1,0,15,0,",
        f"{game},BAL +124,ml_away,game,124,124,loss,1,-1,10,-10,dogs",
        f"{game},(Live) BAL @ KC: o40.5 +108,over,live,108,40.5,win,1,1.08,10,10.7996,",
        f"{game},KC -1.5 -110,spread_home,firsthalf,-110,-1.5,loss,1,-1,10,-10,",
        f"{game},KC o24.5,home_over,game,-110,24.5,win,1,1,11,10,",
    ]
    found = imported(export_of("action_network", *rows), "bet", "game", "profit", "close")
    assert [(bet, game == OPENER, profit, bool(close)) for bet, game, profit, close in found] == [
        ("BAL +7.5", True, 10, True),
        ("BAL ML", True, -10, True),
        ("Over 40.5", True, 10.8, False),
        ("KC -1.5 (period: firsthalf)", False, -10, False),
        ("KC team total Over 24.5", True, 10, False),
    ]
    ragged = read_bets(export_of("action_network", rows[0], f"{game},A, B,custom,game,200,0,win,1,2,10,20,x"))
    assert len(ragged.bets) == 1 and "row 4: It has more cells" in ragged.unread[0]


def test_oddsjam():
    opener = {
        "created_at": "09/05/2024, 09:41 EDT", "league": "NFL", "stake": 10, "status": "pending", "odds": 100,
        "event_name": "Kansas City Chiefs vs Baltimore Ravens", "event_start_date": "09/05/2024, 20:20 EDT",
    }  # fmt: skip
    next_day = opener | {
        "event_name": "Philadelphia Eagles vs Green Bay Packers",
        "event_start_date": "09/06/2024, 20:15 EDT",
    }
    ticket = {"parlay_id": "p1", "potential_payout": 30}
    file = export_of(
        "oddsjam",
        opener | {"market_name": "Moneyline", "bet_name": "Baltimore Ravens", "is_free_bet": "True"},
        opener
        | {"market_name": "Player Rushing Yards", "bet_name": "A Runner Over 45.5", "status": "refunded"},
        opener | ticket | {"market_name": "Point Spread", "bet_name": "Kansas City Chiefs -7"},
        next_day | ticket | {"market_name": "Total Points", "bet_name": "Over 49.5", "odds": -200},
    )
    assert imported(file, "market", "result", "profit") == [
        ("moneyline", "lost", 0),
        ("other", "void", 0),
        ("parlay", "won", 5),
    ]
    assert read_bets(file).bets[0].placed == datetime(2024, 9, 5, 13, 41, tzinfo=UTC)


def test_a_home_made_sheet():
    file = sheet(
        '2024-09-05,NFL,Chiefs -2.5,"$1,500",-110,',
        '2024-09-05,NFL,Chiefs -2.5,"$1,500",-110,',
        "2024-09-05,,Ravens ML,10,+130,W",
        "2024-09-05,NBA,Lakers +5.5,11,-110,W",
        "2024-09-05,,Giants ML,10,+100,W",
        "2024-09-05,NFL,Chiefs o24.5,10,+100,L",
        "2024-09-05,NCAAF,Kansas -3,10,+100,P",
        "2024-09-09,NFL,Lions ML,10,+100,W",
    )
    *rows, remarks = zip(*imported(file, "game", "profit", "settled_by", "remark"), strict=True)
    assert list(zip(*rows, strict=True)) == [
        (OPENER, 1363.64, "score"),
        (OPENER, 1363.64, "score"),
        (OPENER, 13, "file"),
        ("", 10, "file"),
        ("", 10, "file"),
        ("", -10, "file"),
        ("", 0, "file"),
        ("", 10, "file"),
    ]
    whys = "says won, and the score says lost", "no NBA", "one league", "team's own", "no NCAAF", "could be"
    assert remarks[:2] == ("", "") and all(map(str.__contains__, remarks[2:], whys)), remarks


def test_a_sheet_with_decimal_commas_and_brackets():
    rows = "05.09.2024;;A;1.500;1,91;W", "25.09.2024;;B;2,50;(125);W"
    assert imported(sheet(*rows, header=SHEET.replace(",", ";")), "profit") == [(1365,), (2,)]


def test_a_soccer_moneyline_loses_on_a_draw():
    epl = downloaded("EPL", "2025-12-04", 1)  # in which Arsenal drew 1-1 with Brighton
    file = sheet("31/08/2024,Premier League,Arsenal ML,10,1.4,", "31/08/2024,EPL,Brighton +0.25,10,2.0,")
    assert imported(file, "result", "profit", league=epl) == [("lost", -10), ("half won", 5)]
    apart = sheet("31/08/2024,EPL,Arsenal,ML,10,1.4", header="Date,League,Team,Line,Stake,Odds\n")
    assert imported(apart, "result", league=epl) == [("lost",)]


def test_rows_that_cannot_be_read_are_named_and_dates_are_not_guessed():
    file = read_bets(
        sheet(
            "2024-09-05,,A,10,-5,W", "2024-09-05,,B,ten,-110,W", "Total,,,20,,", "2024-09-05,,C,5,2.5,maybe"
        )
    )
    assert not file.bets
    assert all(word in line for word, line in zip(("-5", "ten", "total", "maybe"), file.unread, strict=True))
    with pytest.raises(Question):
        read_bets(sheet("03/04/2024,,A,10,-110,W"))
    assert read_bets(sheet("03/04/2024,,A,10,-110,W"), "day_first").bets[0].placed.month == 4
    slip = read_bets(sheet(*(f"{day}/2024,,A,10,-110,W" for day in ("9/15", "9/16", "9/17", "18/9", "9/19"))))
    assert len(slip.bets) == 4 and "row 5" in slip.unread[0]
    with pytest.raises(sr.DataError, match="odds and the stake"):
        read_bets(("games.csv", b"home,away\nA,B"))


@pytest.mark.parametrize(
    "text", ["=1+1", "'=1+1", "-110", "@x  y\nz", 'he said, "no"', "nan", "007", "é;\t'"]
)
def test_the_export_reads_back_as_the_same_log(text):
    nfl, log, again = nfl_league(), BetLog(), BetLog()
    single = log.add(
        nfl, OPENER, market="spread", side="away", line=3, odds=-105, stake=10, book=text, ev=0.031
    )
    legs = [(game, Selection("total", "over", 41)) for game in nfl.games.index[-3:]]
    log.add_ticket(nfl, legs, teaser_payout(3, 2.6, smaller={2: 1.83}), 5, tags=[text, "b"], note=text)
    log.cash_out(log.add_other(text, odds="5/2", stake=1, placed="2024-01-02"), 2)
    log.import_file(sheet("2024-09-05,NBA,Lakers +5.5,11,-110,W"))
    assert log.graded(nfl).loc[single, "close"]
    content = log.to_csv()
    assert b",=" not in content and b",@" not in content
    for each in (again, again, log):
        each.import_file(("my-bets.csv", content))
    assert again.bets() == log.bets() and len(log.bets()) == 4


def chiefs_in(tracker, copies=1):
    """The same bet, Kansas City -3 at -110 for 11, as each source has it."""
    event, at = "Baltimore Ravens @ Kansas City Chiefs", "2024-09-02T15:00:00.000Z"
    if tracker == "sheet":
        return sheet(*["2024-09-02,NFL,Chiefs -3,11,-110,W"] * copies)
    won = {
        "odds": 1.91,
        "amount": 11,
        "profit": 10,
        "time_placed_iso": at,
        "sportsbook": "Fanduel Sportsbook",
    }
    rows = {
        "pikkit": [pikkit(n, f"KC Chiefs -3 Spread {event}", "SETTLED_WIN", **won) for n in range(copies)],
        "action_network": [
            "nfl,2024-09-06T00:20:00.000Z,BAL @ KC,KC -3 -110,spread_home,game,-110,-3,win,1,1,11,10,"
        ] * copies,
        "oddsjam": [{
            "created_at": "09/02/2024, 11:02 EDT", "event_start_date": "09/05/2024, 20:20 EDT",
            "event_name": "Kansas City Chiefs vs Baltimore Ravens", "market_name": "Point Spread",
            "league": "NFL", "odds": -110,
            "bet_name": "Kansas City Chiefs -3", "stake": 11, "status": "won", "sportsbook": "FanDuel",
        }] * copies,
    }  # fmt: skip
    return export_of(tracker, *rows[tracker])


def bring(log, source, copies=1):
    if source != "here":
        return log.import_file(chiefs_in(source, copies))
    terms = {"odds": -110, "stake": 11, "placed": "2024-09-02T15:05", "ev": 0.02}
    return [
        log.add(nfl_league(), OPENER, market="spread", side="home", line=-3, **terms) for _ in range(copies)
    ]


@pytest.mark.parametrize(
    ("first", "second"),
    [
        *permutations(["here", "pikkit", "action_network", "oddsjam"], 2),
        ("sheet", "pikkit"),
        ("here", "sheet"),
    ],
)
def test_one_bet_from_two_sources_counts_once_and_two_alike_stay_two(first, second):
    for in_first, in_second in ((1, 1), (2, 1), (1, 2)):
        log = BetLog()
        bring(log, first, in_first)
        bring(log, second, in_second)
        for source, copies in ((first, in_first), (second, in_second)):
            if source != "here":
                bring(log, source, copies)
        assert log.graded(nfl_league())["profit"].tolist() == [10] * max(in_first, in_second)


def test_logging_an_imported_bet_adds_its_ev_and_a_second_one_adds_a_bet():
    log, again = BetLog(), BetLog()
    bring(log, "pikkit")
    first, second = bring(log, "here", 2)
    assert (log.get(first).ev, log.get(first).file_profit, log.get(second).file_profit) == (0.02, 10, None)
    again.import_file(("my-bets.csv", log.to_csv()))
    bring(again, "pikkit", 2)
    assert [bet.file_profit for bet in again.bets()] == [10, 10]
    log.undo()
    log.undo()
    assert [bet.ev for bet in log.bets()] == [None]


def test_the_same_bet_placed_again_days_later_is_another():
    log, again = BetLog(), {"odds": 1.91, "amount": 11, "time_placed_iso": "2024-09-05T23:00:00.000Z"}
    bring(log, "oddsjam")
    log.import_file(export_of("pikkit", pikkit(1, "Chiefs -3", **again)))
    assert len(log.bets()) == 2


def test_a_sheet_that_was_retyped_adds_nothing_but_the_next_days_bet():
    log = BetLog()
    log.import_file(sheet("2024-06-03,MLB,Yankees ML,10,-150,"))
    log.import_file(sheet("2024-06-04,MLB,Yankees ML,10,-150,L", "2024-06-03,MLB,NYY ML,10,1.67,W"))
    assert log.graded()["result"].tolist() == ["won", "lost"]


def test_ids_that_a_spreadsheet_rounded_lose_no_bet_and_add_none():
    log, picks = BetLog(), ("Chiefs ML", "Eagles ML")
    for ids in (("1.23457E+17",) * 2, ("123456789012345671", "123456789012345672")):
        log.import_file(export_of("pikkit", *map(pikkit, ids, picks)))
        assert [bet.name for bet in log.bets()] == list(picks)


def test_a_column_of_winnings_does_not_make_losses_free():
    file = sheet("2024-09-05,,A,10,2.5,W,15", "2024-09-05,,B,10,2.5,L,0", header=SHEET.strip() + ",Profit\n")
    assert imported(file, "profit") == [(15,), (-10,)]


def test_a_team_beside_a_total_is_not_graded_as_a_spread():
    file = sheet(
        "2024-09-05,NFL,Ravens,Total,46.5,10,-110,", header="Date,Sport,Team,Type,Line,Stake,Odds,Result\n"
    )
    assert imported(file, "result") == [("open",)]


@pytest.mark.parametrize(
    ("header", "cell", "name", "profit"),
    [
        ("Half", "2", "Chiefs -3 (period: 2)", -0.5),
        ("Player", "A Kicker", "Chiefs -3 (player: A Kicker)", -0.5),
        ("Side", "Lay", "Lay Chiefs -3", -0.5),
        ("Side", "Back", "KC -3", 10),
        ("Side", "Home", "KC -3", 10),
    ],
)
def test_a_further_column_may_make_it_another_bet(header, cell, name, profit):
    file = sheet(f"2024-09-05,NFL,Chiefs -3,10,2.0,,{cell}", header=f"{SHEET.strip()},{header}\n")
    assert imported(file, "bet", "profit") == [(name, profit)]


def test_the_leagues_of_a_pikkit_parlay_are_not_taken_to_be_in_order():
    file = export_of("pikkit", pikkit(1, "Miami -3 | Houston +3", type="parlay", leagues="NCAAFB | NFL"))
    assert [leg.league for leg in read_bets(file).bets[0].legs] == ["", ""]


def test_an_oddsjam_ticket_that_pays_with_a_leg_lost():
    ticket = {"parlay_id": "p", "stake": 10, "odds": -119, "bet_profit": 2.5, "created_at": "2024-09-05"}
    legs = [ticket | {"bet_name": name, "status": status} for name, status in (("A", "won"), ("B", "lost"))]
    assert imported(export_of("oddsjam", *legs), "result", "profit") == [("won", 2.5)]


def test_decimal_commas_with_three_digits_and_points_between_thousands():
    header = "Date;Selection;Stake;Odds;Result\n"
    assert imported(sheet("2024-09-05;A;1.500;1,909;W", header=header), "profit") == [(1363.5,)]
    assert imported(sheet("2024-09-05;A;1.500;-125;W", header=header), "profit") == [(1200,)]
    mixed = sheet("2024-09-05;A;1.500;1.95;W", "2024-09-05;B;2,50;2.0;W", header=header)
    assert imported(mixed, "profit") == [(1425,), (2.5,)]
    assert imported(sheet("2024-09-05;A;10;1.909;W", header=header), "profit") == [(9.09,)]
    assert imported(sheet('2024-09-05,,A,"1,500","+1,200",W'), "profit") == [(18000,)]
    assert imported(export_of("pikkit", pikkit(1, "A", odds="1,909")), "odds") == [(1.909,)]


def test_a_row_of_totals_is_no_bet_and_a_book_has_one_name():
    rows = [pikkit(n, "A", sportsbook=book) for n, book in enumerate(("DK", "Draftkings Sportsbook"))]
    file = read_bets(export_of("pikkit", *rows, {"odds": 4, "amount": 20, "profit": 5}))
    assert [bet.book for bet in file.bets] == ["DraftKings"] * 2 and "a total" in file.unread[0]


@pytest.mark.parametrize("decimal", ".,")
def test_the_export_comes_back_from_a_spreadsheet_with_what_was_typed_there(decimal):
    nfl, log, again = nfl_league(), BetLog(), BetLog()
    legs = [(game, Selection("total", "over", 41.5)) for game in nfl.games.index[-3:]]
    log.add_ticket(nfl, legs, teaser_payout(3, 2.625, smaller={2: 1.833}), 1250.5, ev=0.031)
    golfer = log.add_other("A golfer", odds=3.5, stake=10)
    rows = pd.read_csv(BytesIO(log.to_csv()), dtype={"to_match": str, "three_way": str})
    rows.columns = rows.columns.str.replace("_", " ").str.title()
    rows.loc[3, "Result"] = "W"
    rows.loc[4, ["Pick", "Odds", "Stake", "Result"]] = "A horse", 5, 2, "lost"
    saved = "my-bets.csv", rows.to_csv(index=False, sep=";", decimal=decimal).encode("cp1252")
    for each in (again, again, log):
        assert not each.import_file(saved).unread
    assert set(again.bets()) == set(log.bets())
    assert log.graded().loc[golfer, "profit"] == 25 and log.graded()["profit"].sum() == 23


@pytest.mark.parametrize(
    ("row", "is_sum"),
    [
        ("Total,,,20,,", True),
        (",,Totals:,20,-110,1-0", True),
        (",,,20,,", True),
        ("Total,,KC -3,20,,", False),
    ],
)
def test_a_row_of_sums_is_shown_as_not_a_bet_and_spoils_nothing(row, is_sum):
    file = read_bets(sheet("2024-09-05,NFL,KC -3,20,-110,W", row))
    [left_out] = file.unread
    assert len(file.bets) == 1 and "row 3" in left_out
    assert file.is_whole == is_sum == ("not a bet" in left_out)
