import numpy as np
import pytest
import shin

from sportsreg_core import SportsRegError
from sportsreg_core.prices.vig import METHODS, STANDARD_ODDS, no_vig_share, remove_vig, two_way_share


def test_overround_is_not_hold():
    market = remove_vig([STANDARD_ODDS, STANDARD_ODDS])
    assert (market.overround, market.hold) == pytest.approx((0.0476, 0.0455), abs=5e-5)
    np.testing.assert_allclose(market.chances, 0.5)


def test_each_method_on_random_markets():
    rng = np.random.default_rng(0)
    for outcomes in (2, 3, 3, 6):
        implied = rng.dirichlet(np.full(outcomes, 8)) * rng.uniform(1.01, 1.1)
        chances = remove_vig(1 / implied).chances
        np.testing.assert_allclose(chances[list(METHODS)].sum(), 1)
        np.testing.assert_allclose(
            chances["Shin"], shin.calculate_implied_probabilities(list(1 / implied)), atol=1e-8
        )
        np.testing.assert_allclose(chances["Additive"], implied - (implied.sum() - 1) / outcomes)
        assert np.ptp(np.log(chances["Power"]) / np.log(implied)) < 1e-9
        assert chances["Worst case"].equals(chances[list(METHODS)].min(axis=1))


def test_shin():
    assert remove_vig([2.6, 2.4, 4.3]).chances["Shin"].tolist() == pytest.approx(
        [0.372994, 0.404779, 0.222227], abs=1e-6
    )
    assert two_way_share(1.3, 3.6, "Shin") == pytest.approx(two_way_share(1.3, 3.6, "Additive"))


def test_a_long_shot_never_gets_a_negative_chance():
    additive = remove_vig([1.2, 3.5, 500]).chances["Additive"]
    assert (additive.min(), additive.sum()) == pytest.approx((0, 1))


@pytest.mark.parametrize("odds", [[1.9], [2.1, 2.1]])
def test_an_incomplete_market_is_refused(odds):
    with pytest.raises(SportsRegError):
        remove_vig(odds)


def test_a_missing_price_carries_the_usual_vig():
    shares = no_vig_share([np.nan, STANDARD_ODDS, 1.8, np.nan], [np.nan, np.nan, np.nan, 1.8])
    np.testing.assert_allclose(shares, [0.5, 0.5, 0.5303, 0.4697], atol=1e-4)
