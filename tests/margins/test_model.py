import numpy as np
import pandas as pd
import pytest

from sportsreg_core import SportsRegError, load_sample
from sportsreg_core.margins.fit import fit_margins, margins_for, totals_for
from sportsreg_core.margins.stored import shipped_totals
from tests.margins.leagues import SPORTS, model_for

NFL = model_for("football")


def chance_under(pmfs, points):
    """Straight from the definition: each margin's chance is spread over k - 0.5 to k + 0.5."""
    margins = pmfs.columns.to_numpy()
    return (pmfs.to_numpy() * np.clip(np.asarray(points)[:, None] - margins + 0.5, 0, 1)).sum(axis=1)


@pytest.mark.parametrize("playoff", [False, True])
@pytest.mark.parametrize("sport", SPORTS)
def test_any_line_gives_chances_with_half_on_each_side(sport, playoff):
    furthest = 5 if sport == "soccer" else 30
    lines = np.r_[
        np.arange(-furthest, furthest + 0.1, 0.25), np.random.default_rng(0).uniform(-furthest, furthest, 300)
    ]
    pmfs = model_for(sport).pmfs(lines, playoff)
    assert (pmfs.to_numpy() >= 0).all()
    np.testing.assert_allclose(pmfs.sum(axis=1), 1, atol=1e-12)
    np.testing.assert_allclose(chance_under(pmfs, lines), 0.5, atol=1e-10)
    assert (pmfs[0] == 0).all() == (playoff or sport == "basketball")


@pytest.mark.parametrize("sport", SPORTS)
def test_the_figure_asked_for_is_the_one_delivered(sport):
    model, rng = model_for(sport), np.random.default_rng(1)
    for mean, chance in zip(rng.uniform(-2, 2, 25) * model.sd, rng.uniform(0.005, 0.995, 25), strict=True):
        pmf = model.distribution(expected_margin=mean).pmf
        assert pmf @ pmf.index == pytest.approx(mean)
        pmf = model.distribution(win_probability=chance).pmf
        assert pmf.loc[1:].sum() + pmf[0] / 2 == pytest.approx(chance)
        fair = np.sign(mean) * (abs(mean) + 0.51)
        assert model.distribution(fair).fair_margin == pytest.approx(fair)


@pytest.mark.parametrize("sport", SPORTS)
def test_conversions_agree_and_keep_missing_values_missing(sport):
    model = model_for(sport)
    means = np.array([-1.2, np.nan, 0, 0.1, 0.7]) * model.sd
    games = model.distributions(expected_margin=means, playoff=[False, False, True, True, False])
    for name in ("fair_margin", "win_probability"):
        again = model.distributions(**{name: getattr(games, name)}, playoff=[False, False, True, True, False])
        np.testing.assert_allclose(again.expected_margin, means, atol=1e-6)


@pytest.mark.parametrize("sport", SPORTS)
def test_a_stronger_team_is_likelier_to_reach_every_margin_and_the_sides_mirror(sport):
    model = model_for(sport)
    lines = np.linspace(-2, 2, 301) * model.sd
    chances = model.pmfs(lines).to_numpy()
    assert (np.diff(chances.cumsum(axis=1), axis=0) <= 1e-12).all()
    np.testing.assert_allclose(chances, chances[::-1, ::-1], atol=1e-10)


def test_without_ties_an_even_game_has_a_fair_margin_of_zero():
    assert model_for("basketball").distribution(win_probability=0.5).fair_margin == 0
    assert NFL.distribution(0, playoff=True).fair_margin == 0


def test_many_games_keep_their_index():
    lines = pd.Series([3, np.nan, -7], index=["a", "b", "c"])
    pmfs = NFL.pmfs(lines, playoff=[True, False, False])
    assert list(pmfs.index) == ["a", "b", "c"]
    assert list(pmfs.columns) == list(range(-75, 76))
    assert pmfs.loc["b"].isna().all()
    np.testing.assert_allclose(pmfs.loc["a"], NFL.distribution(3, playoff=True).pmf)
    assert NFL.pmfs([]).shape == (0, 151)


def test_around_a_key_number_the_mean_moves_faster_than_the_fair_margin():
    assert np.diff(NFL.distributions([2.5, 3.5]).expected_margin)[0] > 2
    assert np.diff(NFL.distributions([8.5, 9.5]).expected_margin)[0] < 1


def test_a_soccer_teams_chance_to_win_is_outright():
    game = model_for("soccer").winning(0.359)
    assert [game.chance_above(0), model_for("soccer").chance_to_win(game)] == pytest.approx([0.359, 0.359])
    assert model_for("soccer").winning(0.4).pmf.loc[1:].sum() == pytest.approx(0.4)
    assert NFL.winning(0.5).expected_margin == pytest.approx(0, abs=1e-9)


@pytest.mark.parametrize(
    "given",
    [
        {},
        {"fair_margin": 3, "expected_margin": 3},
        {"fair_margin": np.nan},
        {"fair_margin": 200},
        {"expected_margin": -np.inf},
        {"win_probability": 60},
        {"win_probability": 1},
        {"fair_margin": [1, 2]},
        {"fair_margin": "three"},
        {"expected_margin": {}},
    ],
)
def test_impossible_requests_are_refused(given):
    with pytest.raises(SportsRegError):
        NFL.distribution(**given)


@pytest.mark.parametrize(
    "call",
    [
        lambda: NFL.implied(-3, -130, 110),
        lambda: NFL.implied(-3, 0.55, 0.45),
        lambda: NFL.implied(-3, 11, 19),
        lambda: NFL.implied(-3, 1.05, 1.1),
        lambda: NFL.implied(0, 1 + 100 / 1600, 2.4),
        lambda: NFL.implied(0, 2.6, 2.4),
        lambda: NFL.implied("KC -3", 1.9, 1.9),
        lambda: NFL.implied([-3, 1], [1.9] * 3, 1.9),
        lambda: NFL.implied(-3, 1.9, 1.9, vig="none"),
        lambda: NFL.implied(-3, 2.5, 2.5, draw_odds=4),
        lambda: NFL.covering(-3, 55),
        lambda: NFL.winning(1),
        lambda: NFL.winning("likely"),
        lambda: NFL.pmfs([1, 2, 3], playoff=[True, False]),
        lambda: NFL.pmfs([[1, 2], [3, 4]]),
        lambda: NFL.distributions(3, draw=0.2),
        lambda: shipped_totals().distribution(None),
        lambda: shipped_totals().distribution([41, 44]),
        lambda: shipped_totals().implied(44.5, -110, -110),
        lambda: fit_margins("games.csv"),
        lambda: totals_for(pd.DataFrame()),
        lambda: margins_for(load_sample(), before="2015"),
    ],
)
def test_bad_input_is_refused_in_words(call):
    with pytest.raises(SportsRegError):
        call()


def test_totals_have_the_total_asked_for_and_widen_with_it():
    low, high = (shipped_totals().distribution(total) for total in (36.5, 55))
    assert (low.fair_margin, high.fair_margin) == pytest.approx((36.5, 55))
    spreads = [game.chances @ (game.outcomes - game.expected_margin) ** 2 for game in (low, high)]
    assert 11**2 < spreads[0] < spreads[1] < 16**2
    with pytest.raises(SportsRegError, match="out of reach"):
        shipped_totals().distribution(220)
