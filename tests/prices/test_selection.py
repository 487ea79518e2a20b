import pytest

import sportsreg_core as sr
from sportsreg_core.prices.bets import price_selection
from sportsreg_core.prices.selection import Selection

WIN, HALF_WIN, PUSH, HALF_LOSS, LOSS = (1, 0), (0.5, 0), (0, 0), (0, 0.5), (0, 1)
CASES = [
    (Selection("spread", "home", -3), (24, 21), PUSH),
    (Selection("spread", "away", 3.5), (24, 21), WIN),
    (Selection("spread", "home", -0.75), (1, 0), HALF_WIN),
    (Selection("spread", "away", -0.25), (1, 1), HALF_LOSS),
    (Selection("total", "over", 44.5), (24, 21), WIN),
    (Selection("total", "under", 45), (24, 21), PUSH),
    (Selection("moneyline", "away"), (20, 20), PUSH),
    (Selection("moneyline", "away", three_way=True), (1, 1), LOSS),
    (Selection("moneyline", "home", three_way=True), (2, 1), WIN),
    (Selection("moneyline", "home"), (100.2, 100.1), WIN),
    (Selection("spread", "home", -3), (100.3, 97.1), WIN),
    (Selection("total", "under", 200.5), (100.3, 100.3), LOSS),
    (Selection("spread", "away", 3.5), (128.3, 124.8), PUSH),
    (Selection("moneyline", "draw"), (1, 1), WIN),
    (Selection("moneyline", "draw"), (0, 1), LOSS),
]


@pytest.mark.parametrize(("selection", "score", "shares"), CASES)
def test_a_score_settles_a_selection(selection, score, shares):
    assert selection.settle(*score) == shares


@pytest.mark.parametrize("selection", [case[0] for case in CASES])
def test_the_ev_is_the_mean_profit_over_every_result(selection, simulated):
    game = sr.fit_margins(simulated).distribution(2.2)
    won, lost = selection.as_many.settle(game.outcomes, 0)
    assert price_selection(game, selection, 2.5).ev == pytest.approx(game.chances @ (1.5 * won - lost))


def test_a_side_belongs_to_its_market():
    with pytest.raises(sr.SportsRegError, match="over, under"):
        Selection("total", "home", 44)
