"""The grid of scorelines, against closed forms and simulated games."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from sportsreg_core.margins.scorelines import ScorelineModel, fit_scorelines, results_on


def test_without_factors_margins_are_skellam_and_totals_poisson():
    model = ScorelineModel(np.ones(15), False, False)
    margins, totals = (model.results(figure, 0.7, 2.9)[0] for figure in ("margin", "total"))
    assert margins.chances == pytest.approx(stats.skellam.pmf(margins.outcomes, 1.8, 1.1), abs=1e-9)
    assert totals.chances == pytest.approx(stats.poisson.pmf(totals.outcomes, 2.9), abs=1e-9)


def test_it_finds_dixon_and_coles_correction():
    home, away, rho, count = 1.6, 1.2, -0.2, 3000
    truth = np.outer(*(stats.poisson.pmf(np.arange(21), rate) for rate in (home, away)))
    truth[:2, :2] *= [[1 - home * away * rho, 1 + home * rho], [1 + away * rho, 1 - rho]]
    scores = np.repeat(
        np.indices(truth.shape).reshape(2, -1).T, np.rint(truth * count).astype(int).ravel(), axis=0
    )
    games = pd.DataFrame(scores, columns=["home_score", "away_score"]).assign(ending=np.nan)
    margins, totals = np.full(len(games), home - away), np.full(len(games), home + away)
    model = fit_scorelines(games, None, pd.Series(margins), pd.Series(totals))
    assert model.grids(margins[0], totals[0])[0] == pytest.approx(truth, abs=0.006)


def test_overtime_adds_one_goal_and_keeps_the_expected_scores():
    model = ScorelineModel(np.tile([1.4, 0.6, 1, 1.4, 1], 3), True, True)
    margins, totals = (model.results(figure, [0.6, np.nan], 6.1) for figure in ("margin", "total"))
    assert (margins[0].expected_margin, totals[0].expected_margin) == pytest.approx((0.6, 6.1))
    assert margins[0].chance(0) == 0
    assert np.isnan(margins.expected_margin[1])
    regulation = model.grids(0.6, 6.1, in_regulation=True)
    overtime = results_on(regulation, "margin")[0].chance(0)
    assert results_on(regulation, "total")[0].expected_margin + overtime == pytest.approx(6.1)
