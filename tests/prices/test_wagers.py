from dataclasses import replace

import numpy as np
import pytest

import sportsreg_core as sr
from sportsreg_core.margins.stored import shipped_margins, shipped_totals
from sportsreg_core.prices.bets import grade_spreads
from sportsreg_core.prices.odds import parse_odds
from sportsreg_core.prices.tickets import parlay, teaser
from sportsreg_core.prices.wager import Wager

NFL, TOTALS = shipped_margins(), shipped_totals()


def spread(own_line, line, odds=-110, **rules):
    return Wager(NFL.curve, NFL.distribution(-own_line), -line, parse_odds(odds), **rules)


def total(own_total, line, over):
    return Wager(TOTALS.curve, TOTALS.distribution(own_total), line, parse_odds(-110), over)


WAGERS = [
    spread(-4.5, -3, -120),
    spread(6, 7.25),
    spread(-7, -3, on_push="lose"),
    total(41, 44, False),
    total(47, 44.5, True),
]


@pytest.mark.parametrize("wager", WAGERS)
def test_the_edge_is_gone_when_the_line_is_wrong_by_the_room_for_error(wager):
    assert wager.room > 0
    assert wager.shaded(wager.room).bet.ev == pytest.approx(0, abs=1e-8)


@pytest.mark.parametrize("wager", WAGERS)
def test_every_view_of_a_bet_agrees_on_its_ev(wager):
    outcomes = wager.outcomes()
    assert outcomes["chance"] @ outcomes["profit"] == pytest.approx(wager.bet.ev)
    assert wager.bought(wager.half_point_cents).bet.ev == pytest.approx(wager.bet.ev)
    assert wager.ev_map(0.25, 4).loc[round(wager.game.fair_margin, 2), wager.number] == pytest.approx(
        wager.bet.ev
    )
    for rung in wager.ladder(0.5, 3).itertuples():
        assert replace(wager, number=rung.number, odds=rung.same_ev_odds).bet.ev == pytest.approx(
            wager.bet.ev
        )
        assert replace(wager, number=rung.number, odds=rung.fair_odds).bet.ev == pytest.approx(0, abs=1e-12)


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
            grade_spreads(rng.choice(leg.game.outcomes, 400_000, p=leg.game.chances), 6 - leg.number, 2)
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
    shaded = [leg.shaded(ticket.room(20)) for leg in legs]
    assert teaser(shaded, 6, ticket.odds).bet.ev == pytest.approx(0, abs=1e-3)
    with pytest.raises(sr.SportsRegError, match="from 2 to 8 legs"):
        parlay(legs[:1])
