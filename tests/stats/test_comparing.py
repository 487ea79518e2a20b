import numpy as np
import pandas as pd
import pytest
from scipy.stats import ttest_rel

from sportsreg_core import MissingData
from sportsreg_core.stats.estimate import compare_losses
from sportsreg_core.stats.walk_forward import refit_at


def test_a_paired_gain_is_the_paired_t_interval():
    losses = pd.DataFrame(np.random.default_rng(0).normal(size=(40, 2)) ** 2, columns=["ours", "market"])
    ours = compare_losses(losses, "market", root=True).loc["ours"]
    interval = ttest_rel(losses["market"], losses["ours"]).confidence_interval()
    gains = losses["market"].mean() - ours[["high", "low"]] ** 2
    assert gains.tolist() == pytest.approx(list(interval))
    assert ours["loss"] == pytest.approx(losses["ours"].mean() ** 0.5)


def test_a_fit_serves_until_the_next_one_that_could_be_made():
    def fit_before(time):
        if time == 5:
            raise MissingData("Too few games.")
        return f"before {time}"

    served = refit_at([9, 2, 5], fit_before).split([1, 2, 6, 9])
    assert [(fit, np.flatnonzero(own).tolist()) for fit, own in served] == [
        ("before 2", [1, 2]),
        ("before 9", [3]),
    ]
