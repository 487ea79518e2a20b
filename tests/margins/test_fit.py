from dataclasses import replace
from functools import partial

import numpy as np
import pytest
from scipy.optimize import approx_fprime, brentq
from scipy.stats import norm, poisson, skellam

import sportsreg_core as sr
from sportsreg_core.margins import likelihood
from sportsreg_core.margins.fit import margins_for, totals_for
from sportsreg_core.margins.stored import shipped_margins, shipped_totals
from sportsreg_core.margins.training import training_games
from sportsreg_core.prices.curve import Curve, tilted
from tests.margins.leagues import (
    drawn_from,
    implied_by_lines,
    league_of,
    model_for,
    smooth_league,
    soccer_league,
)


def distance(chances, others):
    return np.abs(np.asarray(chances) - np.asarray(others)).sum() / 2


def test_the_score_is_the_gradient_of_the_likelihood_with_every_line_met():
    games = smooth_league(60, sd=3).games
    margins = np.arange(-30, 31)
    counts, conditions = likelihood._groups(*training_games(games, None, -1), margins, True)
    basis = np.column_stack([-((margins / 3) ** 2) / 2, np.abs(margins) == 3, np.sign(margins)])

    def curve(values):
        return Curve(margins, basis[:, :2] @ values[:2], margins / 3 + values[2] * np.sign(margins))

    def log_likelihood(values):
        chances = partial(tilted, curve(values).log_weights, curve(values).slope)
        tilts = [brentq(lambda t, g=g: chances(np.array([t]))[0] @ g, -9, 9) for g in conditions]
        return np.sum(counts * np.log(chances(np.array(tilts))))

    values = np.array([0.9, 0.4, 0.2])
    score, _ = likelihood._score_and_information(basis, curve(values), counts, conditions)
    np.testing.assert_allclose(score, approx_fprime(values, log_likelihood, 1e-6), rtol=1e-3)


def test_key_numbers_are_recovered_from_games_drawn_from_them():
    rng, truth = np.random.default_rng(0), shipped_margins()
    lines = np.round(2 * rng.normal(2, 6, 20_000)) / 2
    model = sr.fit_margins(league_of(drawn_from(truth.distributions(lines), rng), lines))
    assert model.key_numbers[:2] == (3, 7)
    for line in (0, 3, 10.5):
        assert distance(model.distribution(line).pmf.loc[-75:75], truth.distribution(line).pmf) < 0.03


@pytest.mark.parametrize("games", [12, 60, 5000])
def test_a_smooth_league_gets_a_smooth_curve(games):
    for seed in range(4):
        model = sr.fit_margins(smooth_league(games, seed=seed))
        pmf = model.distribution(3).pmf.loc[1:20].to_numpy()
        assert model.key_numbers == ()
        assert np.abs(np.diff(np.log(pmf), 2)).max() < 0.3
    if games > 1000:
        pmf = model.distribution(3).pmf
        assert distance(pmf, norm.pdf(pmf.index, 3, 12)) < 0.03


def test_soccer_matches_poisson_goals():
    home, away = np.exp(0.3 + 0.25), np.exp(0.3 - 0.25)
    pmf = model_for("soccer").distribution(expected_margin=home - away).pmf
    assert distance(pmf, skellam.pmf(pmf.index, home, away)) < 0.025
    totals = totals_for(soccer_league())
    pmf = totals.distribution(2.5, poisson.sf(2, 3.1)).pmf
    assert totals.fitted_on.source == "lines"
    assert distance(pmf, poisson.pmf(pmf.index, 3.1)) < 0.025


def test_a_run_line_is_not_a_fair_margin():
    rng = np.random.default_rng(2)
    lines = rng.choice([-1.5, 1.5], 2000)
    margins = rng.normal(lines / 5, 4.3).round()
    for sport, games in (("MLB", 5), (None, 2000)):
        league = league_of(margins[:games], lines[:games], sport)
        model = sr.fit_margins(league)
        assert model.fitted_on.source == "results"
        assert np.isnan(implied_by_lines(model, league.games, sport).expected_margin).all()
    league = league_of(margins[margins != 0], 1.5, "MLB", home_moneyline=1.6, away_moneyline=2.5)
    market = implied_by_lines(sr.fit_margins(league), league.games, "MLB")
    np.testing.assert_allclose(market.win_probability, 0.5 + (1 / 1.6 - 1 / 2.5) / 2)


def test_without_lines_the_gaps_between_teams_are_not_counted_as_luck():
    rng = np.random.default_rng(3)
    talent, (home, away) = rng.normal(0, 7, 30), rng.integers(30, size=(2, 1500))
    margins = np.rint(rng.normal(talent[home] - talent[away], 10))
    model = sr.fit_margins(league_of(margins, home=home.astype(str), away=away.astype(str)))
    assert margins.std() > 13
    assert model.sd == pytest.approx(10, abs=0.6)


def test_one_mistyped_score_or_line_changes_little():
    games = smooth_league(1000).played
    margins, lines = games["margin"].to_numpy().copy(), games["market_margin"].to_numpy().copy()
    clean = sr.fit_margins(league_of(margins, lines))
    margins[5], lines[9] = 2100, 215.5
    assert (
        distance(sr.fit_margins(league_of(margins, lines)).distribution(3).pmf, clean.distribution(3).pmf)
        < 0.005
    )


@pytest.mark.parametrize(
    "league",
    [
        league_of([7], 3, "NFL"), league_of([0], np.nan, "NBA"), league_of([3] * 40, 3), league_of([0] * 40),
        league_of([40] * 12, 0), league_of(np.arange(-20, 20) / 7), league_of([2, -2] * 200, [-9.5, 4] * 200),
        league_of([1, -1] * 50, [0.5, -3] * 50, home_spread_odds=1.01, away_spread_odds=80.0),
    ],
)  # fmt: skip
def test_odd_leagues_still_give_sound_chances(league):
    pmfs = sr.fit_margins(league).pmfs([-1, 0, 0.25, 2])
    assert (pmfs.to_numpy() >= 0).all()
    np.testing.assert_allclose(pmfs.sum(axis=1), 1)


@pytest.mark.parametrize(
    "league", [league_of([np.nan] * 20, 3, "NFL"), league_of([3, 7, 1]), league_of(np.arange(30) * 1000)]
)
def test_too_little_to_fit_is_said(league):
    with pytest.raises(sr.MissingData):
        sr.fit_margins(league)


def test_the_shipped_fit_serves_the_nfl_alone_and_never_its_own_past():
    sample = sr.load_sample()
    assert margins_for(sample) is shipped_margins()
    assert margins_for(sample, before=2015).fitted_on.seasons == (2009, 2014)
    assert margins_for(sample, before=2009).fitted_on.games == 0
    assert margins_for(league_of([3, 7, 3], sport="NBA")).key_numbers == ()


def test_later_results_do_not_change_an_earlier_model():
    league = sr.simulate_league(seasons=3)
    games = league.games.copy()
    games.loc[
        (games["season"] == 2025) | ((games["season"] == 2024) & (games["week"] >= 5)), "home_score"
    ] += 9
    before, after = (margins_for(each, 2024, week=5) for each in (league, replace(league, games=games)))
    assert before.fitted_on.games == 16 * (17 + 4)
    np.testing.assert_array_equal(before.distribution(3).chances, after.distribution(3).chances)


def test_the_nfl(nfl):
    model = sr.fit_margins(nfl)
    assert set(model.key_numbers) == {3, 7, 6, 10, 14}
    assert 0.075 < model.distribution(3).chance(3) < 0.109  # the interval of 104 pushes in 1,144
    assert 0.001 < model.distribution(0).chance(0) < 0.006
    assert distance(model.distribution(3).chances, shipped_margins().distribution(3).chances) < 1e-3
    assert (
        distance(*(totals.distribution(44).chances for totals in (totals_for(nfl), shipped_totals()))) < 1e-3
    )


def test_the_nba_cannot_tie_and_has_no_football_numbers(nba):
    for league in (nba, replace(nba, sport=None)):
        model = sr.fit_margins(league)
        game = model.distribution(3)
        assert not model.can_tie
        assert model.reach >= 73
        assert game.chance(3) < 1.2 * game.chance(4)


def test_one_goal_is_the_first_key_number_of_hockey(shared):
    assert sr.fit_margins(shared.uploaded("hockeyref_2024-25.csv")).key_numbers[0] == 1
