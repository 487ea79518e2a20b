"""Promotions and hedges, against sums done by hand and against the log's grading of every score."""

import random
from dataclasses import replace
from itertools import product

import pandas as pd
import pytest

from sportsreg_core.betting.log.grading import grade
from sportsreg_core.betting.logged import PARLAY, Leg, LoggedBet
from sportsreg_core.betting.promotions import bet_on, hedge, place_promotion
from sportsreg_core.betting.promotions.hedging import hedge_typo, typed_hedge
from sportsreg_core.errors import MissingData, SportsRegError
from sportsreg_core.prices import parse_bet


def offers_of(*prices, league="NBA", game="g", start="2025-12-05T01:00Z"):
    """Each price is (book, bet, chance to win, chance to push), on A at H."""
    rows = []
    for book, text, win, push in prices:
        typed = parse_bet(text)
        selection = typed.selection(typed.name != "A", three_way=league == "EPL")
        terms = {"book": book, "odds": typed.odds, "win": win, "push": push, "name": selection.name("H", "A")}
        rows.append(vars(selection) | terms | {"ev": win * typed.odds + push - 1})
    about = {"league": league, "game": game, "home": "H", "away": "A", "start": pd.Timestamp(start)}
    return pd.DataFrame(rows).assign(**about, mine=True, usable=True)


def bet(text, stake, league="NBA", **terms):
    return replace(bet_on(offers_of(("One", text, 0.5, 0), league=league).iloc[0], stake), **terms)


def profit_at(bets, home, away):
    def scored(leg):
        return replace(leg, home_score=home, away_score=away) if leg.game == "g" else leg

    return grade([replace(each, legs=tuple(map(scored, each.legs))) for each in bets])["profit"].sum()


OFFERS = offers_of(
    ("One", "A ML +300", 0.24, 0), ("One", "H ML -380", 0.76, 0), ("One", "A +7.5 -110", 0.5, 0),
    ("Two", "H ML -350", 0.76, 0), ("Two", "A ML +280", 0.24, 0), ("Two", "H -7.5 -110", 0.5, 0),
)  # fmt: skip


@pytest.mark.parametrize(
    ("terms", "worth", "stake", "sure"),
    [
        # It wins 300 or nothing; the hedge stakes 300 / (9/7) and wins 2/7 of that.
        ({"kind": "bonus bet"}, 0.24 * 300, 233.33, 66.67),
        ({"kind": "profit boost", "boost": 0.5}, 0.24 * 450 - 76, 427.78, 22.22),
        ({"kind": "refund", "bonus_worth": 0.7}, 0.24 * 300 - 0.76 * 30, 256.67, 43.33),
    ],
)
def test_a_promotion_by_hand(terms, worth, stake, sure):
    best = place_promotion(OFFERS, "one", amount=100, **terms).iloc[0]
    assert (best["name"], best["worth"], best["sure"]) == ("A ML", pytest.approx(worth), sure)
    assert best["hedge"] == f"{stake} on H ML at -350 (Two)"
    hedged = hedge(best, OFFERS)
    assert (hedged.bets[0].stake, hedged.bets[0].promotion, hedged.sure) == (stake, "hedge", sure)
    assert hedged.cost == pytest.approx(stake * (1 - 0.76 * 9 / 7))


def test_a_promotions_limits(monkeypatch):
    monkeypatch.setenv("SPORTSREG_NOW", "2025-12-04T15:00")
    later = offers_of(("One", "A ML +500", 0.16, 0), league="NHL", game="h", start="2025-12-09T01:00Z")
    offers = pd.concat([OFFERS, later])

    def odds(**limits):
        return place_promotion(offers, "One", "bonus bet", 50, **limits)["odds"].round(2).tolist()

    assert odds() == [6, 4, 1.91, 1.26]
    assert odds(min_odds=-200, max_odds="+300") == [4, 1.91]
    assert odds(league="NHL") == [6] and odds(league="MLB") == []
    assert odds(expires="2025-12-05") == [4, 1.91, 1.26]
    assert place_promotion(offers, "One", "boost", 50, boost=0.5, max_stake=20)["stake"].eq(20).all()
    for wrong in ({"expires": "2025-12-01"}, {"min_odds": "+300", "max_odds": -200}, {"max_stake": -1}):
        with pytest.raises(SportsRegError):
            odds(**wrong)
    with pytest.raises(MissingData, match="One, Two"):
        place_promotion(offers, "Three", "bonus bet", 50)


def test_a_bonus_bet_that_can_push_is_not_sure_and_is_not_hedged_at_its_own_book():
    offers = offers_of(("One", "A +3 -110", 0.46, 0.08), ("Two", "H -3 -110", 0.46, 0.08))
    assert place_promotion(offers, "One", "bonus bet", 100)["sure"].tolist() == [0]
    with pytest.raises(MissingData, match="other books"):
        hedge(bet("A +3 -110", 100, bonus=True), offers.assign(book="One"))


def test_a_middle_and_its_pushes_are_listed():
    hedged = hedge(bet("A +7 +100", 100), offers_of(("Two", "H -4 +100", 0.5, 0.03)))
    assert hedged.outcomes.to_numpy().tolist() == [
        ["A wins, or H by 1 to 3", 100, 0], ["H by 4", 100, 100], ["H by 5 to 6", 100, 200],
        ["H by 7", 0, 100], ["H by 8 or more", -100, 0],
    ]  # fmt: skip


def test_a_gap_in_which_both_lose_is_no_hedge():
    with pytest.raises(MissingData):
        hedge(bet("A +3.5 -110", 100), offers_of(("Two", "H -6.5 +130", 0.42, 0)))


def test_a_three_way_bet_is_hedged_on_both_other_results_or_by_a_typed_price():
    offers = offers_of(("Two", "Draw 4.0", 0.24, 0), ("Two", "H ML 2.0", 0.48, 0), league="EPL")
    away = bet("A ML 5.0", 100, "EPL")
    hedged = hedge(away, offers)
    assert {each.name: each.stake for each in hedged.bets} == {"Draw": 125, "H ML": 250}
    assert hedged.sure == 25
    typed = typed_hedge(away, 1.25)
    assert (typed.bets[0].name, typed.bets[0].stake, typed.sure) == ("H or Draw", 400, 0)


@pytest.mark.parametrize("offers", [OFFERS, OFFERS[:0]])
def test_a_hedge_price_that_has_lost_its_minus_is_held_back(offers):
    away = bet("A ML +300", 50)
    typo = hedge_typo(away, "+350", offers)
    assert typo.meant[0] == "H ML at -350"
    assert hedge_typo(away, "-350", offers) is None
    assert (
        hedge_typo(away, "+350", offers).figures == typo.figures != hedge_typo(away, "+360", offers).figures
    )


def test_a_parlays_last_leg():
    legs = Leg("Won already", odds=3.0, result="won"), replace(bet("A +3 +100", 1).legs[0], odds=2.0)
    ticket = LoggedBet(legs, 6.0, 10, PARLAY)
    hedged = hedge(ticket, offers_of(("Two", "H -3 +100", 0.47, 0.04)))
    assert (hedged.bets[0].stake, hedged.sure) == (30, 20)
    # A pushed last leg drops out, and the first pays alone.
    assert hedged.outcomes.to_numpy().tolist()[1] == ["H by 3", 20, 20]
    with pytest.raises(SportsRegError, match="one leg left"):
        hedge(replace(ticket, legs=(replace(legs[0], result=None), legs[1])), OFFERS)


@pytest.mark.parametrize("seed", range(8))
def test_the_sure_amount_is_the_least_that_the_log_grades_at_any_score(seed):
    draw = random.Random(seed)
    sides = ["A ML", "H ML", "Draw", "H -0.25", "A +0.25", "H -0.5", "A +0.5", "H -1", "A +1", "A +0.75"]
    sides += ["o2.5", "u2.5", "o2.25", "u3", "u2.25"]
    prices = [("Two", f"{side} {draw.uniform(1.7, 3.3):.2f}", 0.4, 0) for side in sides]
    terms = draw.choice([{}, {"bonus": True}, {"promotion": "boost"}])
    first = bet(f"{sides[2 * seed % len(sides)]} 2.9", 100, "EPL", **terms)
    hedged = hedge(first, offers_of(*prices, league="EPL"))
    scores = list(product(range(5), range(3)))
    graded = {(profit_at([first], *score), profit_at([first, *hedged.bets], *score)) for score in scores}
    listed = hedged.outcomes[["unhedged", "hedged"]].to_numpy().tolist()
    assert all(any(list(pair) == pytest.approx(row, abs=0.021) for row in listed) for pair in graded)
    assert min(both for alone, both in graded if alone or both) == pytest.approx(hedged.sure, abs=0.021)
