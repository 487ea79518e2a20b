"""Logging, grading, editing and keeping bets."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from math import isnan

import numpy as np
import pandas as pd
import pytest

import sportsreg_core as sr
from sportsreg_core.betting.log import last_leg
from sportsreg_core.betting.log.results import BOOKS_CLOSE, DATA_CLOSE, MOVED, NOT_PLAYED
from sportsreg_core.betting.promotions.hedging import typed_hedge
from sportsreg_core.games.assemble import assemble_league
from sportsreg_core.prices import Selection, Wager, parlay
from sportsreg_core.prices.tickets import parlay_payout, teaser_payout
from sportsreg_core.workspace import BetLog, Workspace, save_staking, saved_staking
from tests.betting.books import quoted, with_books
from tests.shared_data import downloaded, nfl_league

GAMES = [
    ("2024-09-08", "A", "B", 24, 21),
    ("2024-09-08", "C", "D", 20, 20),
    ("2024-09-08", "E", "F", 10, 30),
    ("2024-09-15", "B", "C", np.nan, np.nan),
    ("2024-09-22", "D", "E", np.nan, np.nan),
]
AB, CD, EF, BC = "2024_B_A", "2024_D_C", "2024_F_E", "2024_C_B"


def league_of(games=GAMES, name="Club"):
    rows = pd.DataFrame(games, columns=["date", "home", "away", "home_score", "away_score"])
    return assemble_league(name, rows.assign(date=pd.to_datetime(rows["date"]), season=2024))


@pytest.fixture(scope="module")
def club():
    return league_of()


def spread(log, league, game=AB, line=-2.5, **more):
    return log.add(
        league, game, **{"market": "spread", "side": "home", "line": line, "odds": -110, "stake": 110} | more
    )


def outcome(log, *leagues):
    [row] = log.graded(*leagues).itertuples()
    return row.result, None if isnan(row.profit) else row.profit


@pytest.mark.parametrize(
    ("game", "bet", "expected"),
    [
        (AB, ("spread", "home", -2.5, False), ("won", 9.09)),
        (AB, ("spread", "away", 3, False), ("push", 0)),
        (AB, ("spread", "home", -2.75, False), ("half won", 4.55)),
        (AB, ("spread", "home", -3.25, False), ("half lost", -5)),
        (AB, ("total", "under", 44.5, False), ("lost", -10)),
        (CD, ("moneyline", "home", None, False), ("push", 0)),
        (CD, ("moneyline", "home", None, True), ("lost", -10)),
        (CD, ("moneyline", "draw", None, False), ("won", 9.09)),
        (BC, ("moneyline", "away", None, False), ("open", None)),
    ],
)
def test_singles_follow_the_house_rules(club, game, bet, expected):
    log = BetLog()
    log.add(
        club,
        game,
        **dict(zip(("market", "side", "line", "three_way"), bet, strict=True)),
        odds=-110,
        stake=10,
    )
    assert outcome(log, club) == expected


WIN, PUSH = (AB, Selection("spread", "home", -2.5)), (CD, Selection("total", "over", 40))
ALSO_WIN, LOSS, TO_COME = (
    (EF, Selection("spread", "away", -3)),
    (EF, Selection("spread", "home", 3)),
    (BC, WIN[1]),
)


@pytest.mark.parametrize(
    ("legs", "payout", "expected"),
    [
        ([WIN, PUSH, ALSO_WIN], parlay_payout([2.0, 1.8, 1.5]), ("won", 20)),
        ([WIN, TO_COME], parlay_payout([2.0, 2.0]), ("open", None)),
        ([LOSS, TO_COME], parlay_payout([2.0, 2.0]), ("lost", -10)),
        ([WIN, PUSH], teaser_payout(2, 1.83), ("push", 0)),
        ([WIN, PUSH, ALSO_WIN], teaser_payout(3, 2.6, smaller={2: 1.83}), ("won", 8.3)),
    ],
)
def test_tickets_follow_the_house_rules(club, legs, payout, expected):
    log = BetLog()
    log.add_ticket(club, legs, payout, 10)
    assert outcome(log, club) == expected


def test_open_bets_leave_out_a_ticket_that_has_lost(club):
    log = BetLog()
    spread(log, club, BC)
    for other in (WIN, LOSS):
        log.add_ticket(club, [other, TO_COME], parlay_payout([2.0, 2.0]), 10)
    log.graded(club)
    assert [bet.stake for bet in log.open_bets(club)] == [110, 10] and log.open_bets() == log.open_bets(club)


def test_half_a_cent_rounds_up_and_a_bonus_bet_loses_nothing(club):
    log = BetLog()
    spread(log, club, odds=1.5, stake=2.01)
    spread(log, club, line=-7, bonus=True)
    assert log.graded(club)["profit"].tolist() == [1.01, 0]


def test_a_result_outlasts_its_league_and_a_corrected_score_regrades(club, tmp_path):
    spread(BetLog(tmp_path / "bets.db"), club)
    log = BetLog(tmp_path / "bets.db")
    assert outcome(log, club) == outcome(log, sr.load_sample()) == outcome(log) == ("won", 100)
    assert outcome(log, league_of([(*GAMES[0][:3], np.nan, np.nan), *GAMES[1:]])) == ("won", 100)
    assert outcome(log, league_of([(*GAMES[0][:3], 23, 21), *GAMES[1:]], "Renamed")) == ("lost", -110)


def test_a_moved_game_grades_and_a_cancelled_one_is_offered_as_void(club):
    later = ("2024-09-22", "D", "E", 7, 3)
    log = BetLog()
    single = spread(log, club, BC)
    ticket = log.add_ticket(club, [WIN, TO_COME], parlay_payout([2.0, 3.0]), 10)
    assert set(log.graded(club)["remark"]) == {""}
    for cancelled in ([*GAMES[:4], later], [*GAMES[:3], later]):
        assert set(log.graded(league_of(cancelled))["remark"]) == {NOT_PLAYED}
    log.void_unplayed(ticket)
    graded = log.graded(league_of([*GAMES[:3], later, ("2024-10-30", "B", "C", 9, 0)]))
    assert graded.loc[single, ["result", "remark"]].tolist() == ["won", MOVED]
    assert graded.loc[ticket, "profit"] == 10


def test_a_postponed_game_is_not_graded_by_the_next_of_its_series():
    series = [(f"2024-07-0{day}", "NYY", "BOS", np.nan, np.nan) for day in (1, 2, 3)]
    log = BetLog()
    spread(log, replace(league_of(series), sport="MLB"), "2024_BOS_NYY")
    played = replace(league_of([(*game[:3], 9, 0) for game in series[1:]]), sport="MLB")
    assert outcome(log, played) == ("open", None)


def test_a_copy_with_the_other_team_at_home_grades_the_team_that_was_backed(club):
    log = BetLog()
    spread(log, club, BC)
    assert outcome(log, league_of([*GAMES[:3], ("2024-09-15", "C", "B", 0, 9)])) == ("won", 100)


def test_simulated_bets_never_join_a_real_record(club):
    log, simulated = BetLog(), sr.simulate_league(seasons=1)
    real, pretend = spread(log, club), spread(log, simulated, simulated.games.index[0])
    assert list(log.graded(club).index) == list(log.graded().index) == [real]
    assert list(log.graded(simulated).index) == [pretend]
    assert log.staked_this_week() == 110


def test_every_change_can_be_undone_without_losing_a_score(club):
    log = BetLog()
    bet = spread(log, club)
    steps = [
        (lambda: log.edit(bet, line=-3.5, stake=55), ("lost", -55)),
        (lambda: log.settle(bet, "won"), ("won", 50)),
        (lambda: log.cash_out(bet, 60.1), ("cashed out", 5.1)),
        (lambda: log.edit(bet, stake=50), ("cashed out", 10.1)),
        (lambda: log.settle(bet, "void"), ("void", 0)),
    ]
    for change, expected in steps:
        change()
        assert outcome(log, club) == expected
    log.delete(bet)
    assert log.graded(club).empty
    for expected in [*(expected for _, expected in reversed(steps)), ("won", 100)]:
        log.undo()
        assert outcome(log) == expected


def test_a_game_a_side_and_a_day_can_be_corrected_and_that_can_be_undone(club):
    log = BetLog()
    bet = spread(log, club, placed="2024-09-07")
    steps = [
        ({"side": "away"}, ("lost", -110)),
        ({"league": club, "game": EF}, ("won", 100)),
        ({"league": club, "game": AB}, ("lost", -110)),
        ({"placed": "2024-09-12"}, ("open", None)),
    ]
    for changes, expected in steps:
        log.edit(bet, **changes)
        assert outcome(log, club) == expected
    assert log.get(bet).legs[0].game == BC
    for _, expected in reversed(steps[:-1]):
        log.undo()
        assert outcome(log) == expected


@pytest.mark.parametrize(("result", "returned"), [("lost", 15), ("won", 4), ("push", 11), (None, 5)])
def test_what_came_back_must_fit_the_result(result, returned):
    log = BetLog()
    with pytest.raises(sr.SportsRegError):
        log.settle(log.add_other("A golfer", odds=3, stake=10), result, returned)


@pytest.mark.parametrize(
    ("game", "market", "side", "line", "profit"),
    [
        (AB, "home total", "over", 23.5, 10),
        (AB, "away total", "over", 23.5, -10),
        (EF, "double chance", "away", None, 10),
        (EF, "draw no bet", "home", None, -10),
        (CD, "draw no bet", "home", None, 0),
        (AB, "both teams to score", "no", None, -10),
    ],
)
def test_every_market_is_graded_from_the_score(club, game, market, side, line, profit):
    log = BetLog()
    log.add(club, game, market=market, side=side, line=line, odds=2, stake=10)
    assert outcome(log, club)[1] == profit


def test_a_boost_pays_its_boosted_price_and_a_ticket_knows_its_last_leg(club):
    log = BetLog()
    spread(log, club, odds="+145", stake=100, boost=0.5)
    assert outcome(log, club) == ("won", 217.5)
    ticket = log.add_ticket(club, [WIN, PUSH, TO_COME], parlay_payout([2.0, 1.8, 1.5]), 10)
    log.graded(club)
    assert last_leg(log.get(ticket)).game == BC
    assert typed_hedge(log.get(ticket), 2.0).outcomes["unhedged"].max() == 20


def test_one_spoiled_bet_does_not_hide_the_rest(club):
    log = BetLog()
    first, _ = spread(log, club), spread(log, club)
    with log.workspace.transaction() as db:
        db.execute("UPDATE bets SET entry = substr(entry, 9) WHERE id = ?", (first,))
    assert outcome(log, club) == ("won", 100) and "1 saved bet cannot be read" in log.problem


def test_undo_refuses_a_change_that_another_tab_has_followed(club):
    log = BetLog()
    spread(log, club)
    seen, _ = log.last_change()
    spread(log, club)
    with pytest.raises(sr.SportsRegError, match="not the latest"):
        log.undo(seen)


@pytest.mark.parametrize(
    "wrong",
    [
        {"game": "nowhere"}, {"game": 3}, {"side": "over"}, {"market": "prop"}, {"line": None}, {"line": 3.1},
        {"odds": -5}, {"odds": None}, {"stake": 0}, {"stake": "ten"}, {"stake": np.nan}, {"placed": "soon"},
        {"ev": "high"}, {"colour": "red"},
    ],
)  # fmt: skip
def test_bad_terms_get_a_message_and_log_nothing(club, wrong):
    log = BetLog()
    with pytest.raises(sr.SportsRegError):
        spread(log, club, **wrong)
    assert not log.bets()


def test_closing_value_is_the_ev_at_the_close_and_minds_key_numbers():
    nfl, log = nfl_league(), BetLog()
    even = (nfl.games["home_spread_odds"] == nfl.games["away_spread_odds"]) & (nfl.games["season"] > 2015)
    on = {
        line: nfl.played.index[(even & (nfl.games["market_margin"] == line))[nfl.played.index]][-1]
        for line in (3, 4.5)
    }
    at_close, off_three, off_nothing = (
        spread(log, nfl, on[game], line) for game, line in ((4.5, -4.5), (3, -2.5), (4.5, -4))
    )
    parlay = log.add_ticket(
        nfl, [(on[4.5], Selection("spread", "home", -4.5)), (on[3], Selection("spread", "home", -3))],
        parlay_payout([2.1, 2.0]), 10,
    )  # fmt: skip
    graded = log.graded(nfl)
    assert graded.loc[at_close, "clv"] == pytest.approx(-1 / 22, abs=1e-4)
    assert graded.loc[off_three, "clv"] > 0.02 and -1 / 22 < graded.loc[off_nothing, "clv"] < 0
    assert graded.loc[parlay, "clv"] == pytest.approx(0.05, abs=1e-3)
    assert set(graded["close"]) == {DATA_CLOSE}


def test_the_close_is_the_books_only_shortly_before_the_start(monkeypatch):
    nfl, game, log = nfl_league(), "2025_DAL_DET", BetLog()
    monkeypatch.setenv("SPORTSREG_NOW", "2025-12-04T12:00")
    spread(log, nfl, game, -6.5, odds=2.1)
    early = quoted(game, "One", "home -6.5 -110", "away +6.5 -110")
    late = early.assign(time=nfl.starts[game] - pd.Timedelta(minutes=20))
    assert log.graded(with_books(nfl, early))["clv"].isna().all()
    monkeypatch.setenv("SPORTSREG_NOW", "2025-12-05T02:00")
    for old in (early, early.assign(time=pd.NaT)):
        assert log.graded(with_books(nfl, old))["clv"].isna().all()
    in_play = spread(log, nfl, game, -6.5, odds=5.0)
    for league in (with_books(nfl, early, late), nfl):
        graded = log.graded(league)
        assert graded.iloc[0][["clv", "close"]].tolist() == [pytest.approx(0.05, abs=1e-4), BOOKS_CLOSE]
        assert isnan(graded.loc[in_play, "clv"])


def test_two_tabs_at_once_lose_nothing(club, tmp_path):
    def tab(book):
        log = BetLog(tmp_path / "bets.db")
        for _ in range(8):
            log.edit(spread(log, club), book=book)
            log.graded(club)

    with ThreadPoolExecutor(2) as tabs:
        list(tabs.map(tab, "XY"))
    assert BetLog(tmp_path / "bets.db").graded(club)["book"].value_counts().to_dict() == {"X": 8, "Y": 8}


KILLED = """
import os, signal, sys
from sportsreg_core.betting.logged import Leg
from sportsreg_core.betting.logged import LoggedBet
from sportsreg_core.workspace import BetLog, bets

write = bets._write
bets._write = lambda db, id, bet: os.kill(os.getpid(), signal.SIGKILL) if id == "900" else write(db, id, bet)
BetLog(sys.argv[1]).record(*(LoggedBet((Leg("x" * 9000),), 2, 1, id=str(n)) for n in range(1000)))
"""


def test_a_kill_in_mid_write_leaves_the_log_as_it_was(club, tmp_path):
    path = tmp_path / "bets.db"
    spread(BetLog(path), club)
    before = BetLog(path).bets()
    assert subprocess.run([sys.executable, "-c", KILLED, path], check=False).returncode == -9
    assert path.stat().st_size > 1e6, "the kill came before anything reached the file"
    assert BetLog(path).bets() == before


def test_settings_are_saved_and_stakes_keep_to_the_weekly_limit():
    workspace = Workspace()
    save_staking(workspace, bankroll=2000.0, books=["One"])
    save_staking(workspace, weekly_limit=100.0, odds_format="Fractional")
    staking = replace(saved_staking(workspace), staked=70)
    assert (staking.books, staking.price(1 + 100 / 110)) == (("One",), "10/11")
    assert [staking.stake(0.02), staking.stake(0.2)] == [10, 30]
    assert staking.within_limit([40, 20]).tolist() == [20, 10]
    with pytest.raises(sr.SportsRegError, match="bankroll"):
        save_staking(workspace, bankroll=-1)


def test_a_bet_is_not_graded_by_another_league_of_the_same_clubs(club):
    log, seconds = (
        BetLog(),
        league_of([("2024-09-08", "A", "B", 0, 30), ("2024-09-15", "B", "C", 9, 0)], "Seconds"),
    )
    spread(log, club, AB)
    spread(log, club, BC)
    assert log.graded(seconds, club)["result"].tolist() == ["won", "open"]


def test_a_three_way_bet_in_hockey_is_settled_before_overtime():
    nhl, log = downloaded("NHL", "2025-12-04", 0), BetLog()
    games = nhl.played
    game = games.index[games["ending"].notna() & (games["home_score"] > games["away_score"])][-1]
    for side, three_way in (("home", False), ("home", True), ("draw", True)):
        log.add(nhl, game, market="moneyline", side=side, three_way=three_way, odds=3.0, stake=10)
    unmarked = replace(nhl, games=nhl.games.assign(ending=None))
    assert log.graded(unmarked)["result"].tolist() == ["won", "open", "open"]
    assert log.graded(nhl)["profit"].tolist() == [20, -10, 20]


def test_marking_a_settled_bet_as_a_bonus_changes_its_profit():
    log = BetLog()
    cashed, lost = (log.add_other(name, odds=3.0, stake=10) for name in "AB")
    log.cash_out(cashed, 14)
    log.settle(lost, "lost", 0)
    for bet in (cashed, lost):
        log.edit(bet, bonus=True)
    log.edit(cashed, stake=20)
    assert log.graded()["profit"].tolist() == [14, 0]


@pytest.mark.parametrize("bad", [None, "text", [1, 2, 3], np.ones((2, 3))], ids=type)
def test_an_argument_of_the_wrong_kind_is_explained_and_nothing_is_saved(club, bad):
    log, pick = BetLog(), Selection("moneyline", "home")
    for call in (
        lambda: spread(log, club, market=bad),
        lambda: spread(log, club, bonus=bad),
        lambda: log.add_ticket(club, bad, parlay_payout([2, 2]), 5),
        lambda: log.add_ticket(club, [(AB, pick), (CD, pick)], bad, 5),
        lambda: log.record(bad),
        lambda: log.graded(bad),
        lambda: parlay(bad),
        lambda: teaser_payout(bad, 2.6),
        lambda: Wager(bad, bad, pick, 2.0),
        lambda: pick.moved(bad),
    ):
        with pytest.raises(sr.SportsRegError):
            call()
    assert not log.bets()


def test_a_log_whose_bets_have_a_file_id_opens_whole(tmp_path):
    log = sr.BetLog(tmp_path / "bets.db")
    bet = log.add_other("Top scorer", odds=300, stake=10)
    log.edit(bet, stake=20)
    with log.workspace.transaction() as db:
        for table in ("bets", "bets_before"):
            db.execute(
                f"UPDATE {table} SET entry = json_set(json_remove(entry, '$.other_ids'), '$.file_id', '')"
            )
        db.execute("DROP TABLE deleted_bets")
        db.execute("UPDATE parts SET version = 4 WHERE name = 'bets'")
    reopened = sr.BetLog(tmp_path / "bets.db")
    assert reopened.get(bet).stake == 20
    reopened.undo()
    assert reopened.get(bet).stake == 10
