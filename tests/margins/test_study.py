from functools import cache, partial

import numpy as np
import pandas as pd
import pytest
from scipy.stats import binomtest, norm

import sportsreg_core as sr
from benchmarks.margin_scores import HeldOutChances, forecast_seasons, losses, score
from benchmarks.margins import win_chances_by_spread
from sportsreg_core.margins.baselines import MIXTURE, NORMAL, OURS, fit_baselines, mixture
from sportsreg_core.margins.stored import shipped_margins
from sportsreg_core.margins.study import study_margins
from sportsreg_core.prices.odds import format_american
from tests import shared_data
from tests.margins.leagues import league_of, smooth_league

MARGINS = np.arange(-75, 76)


def study_of(league):
    return study_margins(league, sr.fit_margins(league))


def test_the_mixture_recovers_its_own_parameters():
    truth = partial(mixture, MARGINS, 13.0, (3, 7), np.array([14 / 13, 1.2, 0.8, 6 / 13, 0.78, 0.39]))
    spreads = np.arange(0, 14, 0.5)
    counts = pd.DataFrame(np.rint(1e6 * truth(spreads)), spreads, MARGINS)
    fitted = fit_baselines(shipped_margins(), counts)[MIXTURE](spreads)
    assert np.abs(fitted - truth(spreads)).max() < 0.004
    under = np.clip(spreads[:, None] - MARGINS + 0.5, 0, 1)
    np.testing.assert_allclose((fitted * under).sum(axis=1), 0.5)


def test_the_normal_curve_is_fitted():
    normal = study_of(smooth_league(4000, sd=9)).baselines[NORMAL]
    margins, sd = normal.args
    assert sd == pytest.approx(9, abs=0.3)
    expected = norm.cdf(margins + 0.5, 3, sd) - norm.cdf(margins - 0.5, 3, sd)
    np.testing.assert_allclose(normal([3])[0], expected, atol=1e-8)


def test_past_games_are_counted_from_the_side_asked_for():
    counts = study_of(league_of([3, -3, 7, -10, 1], [3, -3, -2.5, 3.5, 9], "NBA"))
    assert counts.near(3, 0.5).query("games > 0")["games"].to_dict() == {-10: 1, -7: 1, 3: 2}
    assert counts.near(-3, 0).query("games > 0")["share"].to_dict() == {-3: 1}
    assert counts.near(6, 0.5).empty


def test_margins_are_counted_by_season():
    margins = [3] * 40 + [-7] * 60 + [3] * 10 + [7] * 90
    counts = study_of(league_of(margins, seasons=np.repeat([2001, 2002], 100)))
    shares = counts.shares_by_season()[["season", "games", "By 3", "By 7"]]
    assert shares.to_numpy().tolist() == [[2001, 100, 0.4, 0.6], [2002, 100, 0.1, 0.9]]


def test_scores_follow_their_definitions():
    games = pd.DataFrame({"margin": [1, -1], "row": [0, 0]})
    log_loss, crps = losses(
        HeldOutChances(games, np.array([-1, 0, 1]), {OURS: np.array([[0.2, 0.3, 0.5]])}), OURS
    )
    np.testing.assert_allclose(log_loss, -np.log([0.5, 0.2]))
    np.testing.assert_allclose(crps, [0.2**2 + 0.5**2, 0.8**2 + 0.5**2])


def test_forecasts_are_made_without_the_games_that_they_score():
    games = smooth_league(600).played
    margins, seasons = games["margin"].to_numpy(), np.repeat([2001, 2002], 300)
    held_out = [
        forecast_seasons(league_of(results, games["market_margin"], "NFL", seasons))
        for results in (margins, np.where(seasons == 2002, 3, margins))
    ]
    assert len(held_out[0].games) == 300
    for name in (OURS, NORMAL, MIXTURE):
        np.testing.assert_array_equal(held_out[0].chances[name], held_out[1].chances[name])
    with pytest.raises(sr.MissingData, match="200 games"):
        forecast_seasons(smooth_league(150))


def test_half_points_are_worth_what_bettors_know_them_to_be():
    table = study_margins(sr.load_sample(), shipped_margins()).half_points(14).set_index("line")
    assert -123 <= int(format_american(table.loc[3, "fair_odds"])) <= -117
    assert -115 <= int(format_american(table.loc[-7, "fair_odds"])) <= -111
    assert table.loc[[3, -3], "seen"].tolist() == pytest.approx([104 / 1144] * 2)


def test_out_of_sample_on_the_nfl(nfl):
    card = score(forecast_seasons(nfl.seasons(1999, 2024), 2015), "NFL")
    scores, checks = card.scores.set_index("model"), card.checks.set_index("check")
    assert scores.loc[OURS, "games"] == 2743
    assert scores.loc[NORMAL, "log_loss"] == pytest.approx(3.9686, abs=0.002)
    assert scores.loc[OURS, "log_loss"] < 3.8477  # nfelotranslation's
    assert scores.loc[OURS, "log_loss"] < scores.loc[MIXTURE, "log_loss"] < scores.loc[NORMAL, "log_loss"]
    assert checks.loc["Teaser from +1.5 to +2.5", ["games", "happened"]].tolist() == pytest.approx(
        [417, 325 / 417]
    )
    assert checks.loc["Teaser from -8.5 to -7.5", ["games", "happened"]].tolist() == pytest.approx(
        [231, 172 / 231]
    )
    # Each interval is at 95%, so a sound model misses about one in twenty. None may miss by much.
    assert card.checks_passed >= len(checks) - 1
    for name, check in checks.iterrows():
        hits = round(check["happened"] * check["games"])
        assert binomtest(hits, int(check["games"]), check[OURS]).pvalue > 0.05 / len(checks), name


def test_the_curve_follows_a_league_whose_results_spread_out():
    rng = np.random.default_rng(0)
    lines, sds = np.round(2 * rng.normal(2, 7, 6500)) / 2, np.repeat([10, 10, 10, 10, 14], 1300)
    seasons = np.repeat(np.arange(2001, 2006), 1300)
    model = sr.fit_margins(league_of(np.rint(rng.normal(lines, sds)), lines, seasons=seasons))
    assert model.distribution(12).win_probability == pytest.approx(norm.cdf(12 / 14), abs=0.015)


@cache
def nba_favourites():
    return win_chances_by_spread(shared_data.uploaded("nba_2008-2025.csv"), 2016, [3, 6, 9])


LAGS = "Fails: fitted before each season, the curve lags the widening of margins. Refitted weekly, it passes."


@pytest.mark.parametrize(
    "band", [0, 1, 2, pytest.param(3, marks=pytest.mark.xfail(strict=True, reason=LAGS))]
)
def test_nba_favourites_win_within_two_standard_errors_of_what_is_said(shared, band):
    assert nba_favourites()["games"].sum() > 12_000
    favourites = nba_favourites().iloc[band]
    assert abs(favourites["said"] - favourites["happened"]) < 2 * favourites["error"]


@pytest.mark.parametrize(("name", "first"), [("NCAAF", 2022), ("NBA", 2023)])
def test_out_of_sample_on_the_lines_of_other_downloads(shared, name, first):
    card = score(forecast_seasons(shared.downloaded(name), first), name)
    assert card.scores.set_index("model")["log_loss"].idxmin() == OURS
    for _, check in card.checks.iterrows():
        hits = round(check["happened"] * check["games"])
        assert binomtest(hits, int(check["games"]), check[OURS]).pvalue > 0.05 / len(card.checks), check[
            "check"
        ]
