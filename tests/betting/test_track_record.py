"""The verdict on a record and its breakdown."""

from datetime import date
from zoneinfo import ZoneInfo

import numpy as np
import pandas as pd
import pytest

from sportsreg_core.betting.log import grade, judge_bets
from sportsreg_core.betting.logged import Leg, LoggedBet
from tests.betting.books import has_edge


def record_of(won, clv=np.nan, games=None, odds=2.0, **columns):
    """Bets of 10 with these results, each on a game of its own unless `games` says."""
    graded = grade([LoggedBet((Leg("A bet"),), odds, 10, result="won" if each else "lost") for each in won])
    events = [(str(game),) for game in (range(len(won)) if games is None else games)]
    return judge_bets(graded.assign(clv=clv, events=events, **columns))


def test_the_sentence_tells_luck_from_skill():
    record = record_of([True] * 45 + [False] * 39, np.resize([0.04, -0.016], 84))
    assert record.sentence == (
        "Over 84 bets you are up 7.1%, which is well within luck; "
        "you beat the close by 1.2%, which is more than luck explains."
    )
    assert record.profit.error == pytest.approx(84**-0.5, rel=0.02)


def test_a_short_hot_run_or_one_long_shot_is_no_edge():
    assert not has_edge(record_of([True] * 15, 0.1))
    assert not has_edge(record_of([True] * 3 + [False] * 27, odds=101.0))


def test_bets_on_one_game_are_one_piece_of_evidence():
    won = np.arange(30) < 20
    once, five_times = record_of(won), record_of(np.repeat(won, 5), games=np.repeat(range(30), 5))
    assert five_times.profit.error == pytest.approx(once.profit.error)
    assert five_times.over_time()["high"].iloc[-1] == pytest.approx(1.96 * 50 * 30**0.5, rel=1e-3)
    assert not has_edge(five_times) and has_edge(record_of(np.repeat(won, 5)))


def test_nine_and_two_on_thursday_unders_is_no_system():
    won = [True] * 9 + [False] * 2 + [True, False] * 50
    row = record_of(won, tags=[("thursday", "unders")] * 11 + [()] * 100).by("tags").loc["thursday"]
    assert (row["won"], row["lost"], row["stands_out"]) == (9, 2, False)
    assert 7 / 111 < row["shrunk"] < 0.08 and row["low"] < 0


def test_only_a_named_group_with_enough_bets_is_singled_out():
    books = ["Lucky"] + ["Big"] * 30 + [""] * 30
    groups = record_of([True] + [True, False] * 30, book=books).by("book")
    assert groups["enough"].to_dict() == {"Big": True, "(none)": False, "Lucky": False}


def test_promotions_count_in_the_money_and_not_in_the_verdict():
    record = record_of([True] * 4, promotion=["", "boost", "refund", "hedge"])
    assert (record.money, record.profit.bets) == (40, 1)


def test_a_period_goes_by_the_bettors_own_days():
    placed = pd.to_datetime(["2025-01-11T02:00Z", "2025-01-11T00:00Z", "2025-01-10T12:00Z", None])
    record, day = record_of([True, True, False, True], placed=placed), date(2025, 1, 10)
    assert record.between(day, day).money == -10
    assert record.between(day, day, ZoneInfo("America/Chicago")).money == 0
