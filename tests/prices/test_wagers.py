from dataclasses import replace

import numpy as np
import pytest

import sportsreg_core as sr
from sportsreg_core.margins.stored import shipped_margins, shipped_totals
from sportsreg_core.prices.bets import grade_spreads
from sportsreg_core.prices.odds import parse_odds
from sportsreg_core.prices.selection import Selection
from sportsreg_core.prices.tickets import parlay, parlay_payout, teaser, teaser_payout
from sportsreg_core.prices.wager import Wager, with_push_rule

NFL, TOTALS = shipped_margins(), shipped_totals()


def spread(own_line, line, odds=-110, on_push="refund", side="home"):
    game = NFL.distribution(-own_line if side == "home" else own_line)
    return Wager(NFL.curve, game, with_push_rule(Selection("spread", side, line), on_push), parse_odds(odds))


def total(own_total, line, over):
    return Wager(
        TOTALS.curve,
        TOTALS.distribution(own_total),
        Selection("total", "over" if over else "under", line),
        parse_odds(-110),
    )


WAGERS = [
    spread(-4.5, -3, -120),
    spread(6, 7.25),
    spread(-4.5, -3, side="away"),
    Wager(NFL.curve, NFL.distribution(-3), Selection("moneyline", "away", three_way=True), 2.0),
    spread(-7, -3, on_push="lose"),
    total(41, 44, False),
    total(47, 44.5, True),
]


def wrong_by(wager, points):
    """The same bet with the bettor's line moved this far against it."""
    fair = wager.game.fair_margin - wager.selection.as_many.direction * points
    return replace(wager, game=wager.curve.with_chance_over(fair, 0.5, wager.no_tie)[0])


@pytest.mark.parametrize("wager", WAGERS)
def test_the_edge_is_gone_when_the_line_is_wrong_by_the_room_for_error(wager):
    assert wager.room > 0
    assert wrong_by(wager, wager.room).bet.ev == pytest.approx(0, abs=1e-8)


@pytest.mark.parametrize("wager", WAGERS)
def test_every_view_of_a_bet_agrees_on_its_ev(wager):
    outcomes = wager.outcomes()
    assert outcomes["chance"] @ outcomes["profit"] == pytest.approx(wager.bet.ev)
    assert wager.bought(wager.half_point_cents).bet.ev == pytest.approx(wager.bet.ev)
    assert wager.ev_map(0.25, 4).loc[
        round(wager.fair_line, 2), wager.selection.moved(0).line
    ] == pytest.approx(wager.bet.ev)
    for rung in wager.ladder(0.5, 3).itertuples():
        assert wager.at(rung.line, rung.same_ev_odds).bet.ev == pytest.approx(wager.bet.ev)
        assert wager.at(rung.line, rung.fair_odds).bet.ev == pytest.approx(0, abs=1e-12)


def test_totals_and_push_rules():
    pmf = TOTALS.distribution(41).pmf
    under = total(41, 44, False).bet
    assert (under.win, under.push) == pytest.approx((pmf.loc[:43].sum(), pmf[44]))
    assert spread(-4, -3, on_push="lose").bet == spread(-4, -3.5).bet
    assert spread(-4, -3, on_push="win").bet == spread(-4, -2.5).bet
    with pytest.raises(sr.SportsRegError, match="out of reach"):
        total(41, -3, True)


def test_a_parlay_whose_pushes_drop_out_compounds_its_legs():
    legs = [spread(-4.5, -3, -120), spread(6, 7.25, 105), total(41, 44, False)]
    bet = parlay(legs).bet
    assert 1 + bet.ev == pytest.approx(np.prod([1 + leg.bet.ev for leg in legs]))
    assert bet.win + bet.push + bet.loss == pytest.approx(1)


@pytest.mark.parametrize("rule", ["drop", "refund", "lose"])
@pytest.mark.parametrize("size", [2, 3])
def test_a_teaser_against_simulated_games(rule, size):
    legs, odds = [spread(-9, -9), spread(1, 1), spread(-6.5, -9)][:size], {2: 1.9, 3: 2.8}[size]
    rng = np.random.default_rng(5)
    graded = np.array(
        [
            grade_spreads(
                rng.choice(leg.game.outcomes, 400_000, p=leg.game.chances), 6 + leg.selection.line, 2
            )
            for leg in legs
        ]
    )
    wins = (graded > 0).sum(axis=0)
    short = {"drop": np.where(wins > 1, odds ** (wins / size), 1), "refund": 1, "lose": 0}[rule]
    profits = np.where((graded < 0).any(axis=0), 0, np.where(wins == size, odds, short)) - 1
    bet = teaser(legs, 6, odds, rule).bet
    assert (bet.win, bet.push, bet.ev) == pytest.approx(
        ((profits > 0).mean(), (profits == 0).mean(), profits.mean()), abs=0.005
    )
    assert teaser(legs, 6, bet.fair_odds, rule).bet.ev == pytest.approx(0, abs=1e-9)


def test_a_teasers_stake_break_even_and_room():
    legs = [spread(-8.5, -7.5), spread(1, 2.5)]
    ticket = teaser(legs, 6, parse_odds(-120))
    assert ticket.break_even_per_leg == pytest.approx(0.739, abs=5e-4)
    assert ticket.bet.kelly == pytest.approx(ticket.bet.ev / (100 / 120))
    shaded = [wrong_by(leg, ticket.room(20)) for leg in legs]
    assert teaser(shaded, 6, ticket.odds).bet.ev == pytest.approx(0, abs=1e-3)
    with pytest.raises(sr.SportsRegError, match="at least 2 legs"):
        parlay(legs[:1])


WIN, HALF_WIN, PUSH, HALF_LOSS, LOSS, OPEN = (1, 0), (0.5, 0), (0, 0), (0, 0.5), (0, 1), (np.nan, np.nan)
PARLAY, TEASER = parlay_payout([2, 3, 1.5]), teaser_payout(3, 2.6, smaller={2: 1.8})


@pytest.mark.parametrize(
    ("payout", "results", "profit"),
    [
        (PARLAY, [WIN, WIN, WIN], 8), (PARLAY, [WIN, PUSH, WIN], 2), (PARLAY, [PUSH, PUSH, WIN], 0.5),
        (PARLAY, [PUSH, PUSH, PUSH], 0), (PARLAY, [WIN, LOSS, WIN], -1), (PARLAY, [WIN, HALF_WIN, WIN], 5),
        (PARLAY, [HALF_LOSS, WIN, WIN], 1.25), (PARLAY, [WIN, OPEN, WIN], np.nan),
        (PARLAY, [LOSS, OPEN, WIN], -1), (TEASER, [WIN, WIN, WIN], 1.6), (TEASER, [WIN, PUSH, WIN], 0.8),
        (TEASER, [WIN, PUSH, PUSH], 0), (TEASER, [WIN, PUSH, LOSS], -1),
        (teaser_payout(2, 1.8), [WIN, PUSH], 0), (teaser_payout(2, 1.8), [LOSS, PUSH], -1),
        (teaser_payout(2, 1.8, "lose"), [OPEN, PUSH], -1),
    ],
)  # fmt: skip
def test_tickets_settle_by_the_house_rules(payout, results, profit):
    assert payout.settle(results) == pytest.approx(profit, nan_ok=True)


def test_a_tickets_ev_and_stake_follow_from_settling_every_pair_of_results():
    draw = Wager(NFL.curve, NFL.distribution(0), Selection("moneyline", "draw"), 900.0)
    ticket = parlay([spread(-6, -3.25, side="away"), draw])
    first, second = (leg.outcomes().groupby("result")["chance"].sum() for leg in ticket.legs)
    shares = {"Win": WIN, "Half loss": HALF_LOSS, "Loss": LOSS}
    chances = np.outer(first, second).ravel()
    profits = np.array(
        [ticket.payout.settle([shares[a], shares[b]]) for a in first.index for b in second.index]
    )
    assert ticket.bet.ev == pytest.approx(chances @ profits)
    stakes = np.linspace(0, 0.01, 10_001)
    best = stakes[np.argmax(chances @ np.log1p(np.outer(profits, stakes)))]
    assert 0 < ticket.bet.kelly == pytest.approx(best, abs=1e-6)


@pytest.mark.parametrize(
    "mistake",
    [
        lambda: parlay_payout([-110, -110]), lambda: teaser_payout(2, -120), lambda: PARLAY.settle([WIN]),
        lambda: PARLAY.settle(["W", "W", "L"]), lambda: parlay_payout([2, 2], on_push="void"),
        lambda: Selection("spread", "home", "-3"),
    ],
)  # fmt: skip
def test_bad_input_gets_a_message(mistake):
    with pytest.raises(sr.SportsRegError):
        mistake()


def test_results_print_in_a_line():
    wager = WAGERS[0]
    for result in (wager, wager.bet, wager.game, wager.game.as_many, wager.curve, parlay(WAGERS[:2])):
        assert len(repr(result)) < 100
