"""The fit against statsmodels and leagues whose truth is known."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import sportsreg_core as sr
from sportsreg_core.games.assemble import assemble_team_rows
from sportsreg_core.reversion.fit import fit_metrics
from sportsreg_core.reversion.ranking import LUCK, TALENT, UNKNOWN, rank_metrics, verdict
from tests.reversion import peer
from tests.reversion.known_truth import RATE, Truth, draw_league


def with_column(league, **columns):
    return replace(league, team_games=league.team_games.assign(**columns))


def test_the_likelihood_and_its_top_agree_with_statsmodels():
    league, _ = draw_league(Truth(talent_sd=1.5), 0, seasons=4)
    league = with_column(league, made=league.team_games["made"].mask(lambda made: made.index % 13 == 0))
    fit, model = sr.fit_reversion(league, RATE), peer.TalentModel(league, RATE)
    at_ours = model.loglike(peer.parameters(fit))
    assert peer.our_log_likelihood(league, fit) == pytest.approx(at_ours, abs=1e-8)
    best = model.fit(disp=False, return_params=True)
    assert model.loglike(best) - at_ours < 0.1
    # All but the carry, which four seasons hardly pin down and which has a weak prior here.
    assert peer.parameters(fit)[[0, 1, 3]] == pytest.approx(best[[0, 1, 3]], rel=0.01)


def test_a_large_league_gives_back_every_parameter():
    truth = Truth(talent_sd=1.2, opponent_sd=0.8, half_life=12, carry=0.5)
    fit = sr.fit_reversion(draw_league(truth, 1, seasons=20, teams=100)[0], RATE)
    assert fit.talent_sd == pytest.approx(1.2, rel=0.04)
    assert fit.noise_sd == pytest.approx(3, rel=0.02)
    assert fit.stabilization_games == pytest.approx(truth.stabilization_games, rel=0.08)
    assert fit.half_life == pytest.approx(12, rel=0.15)
    assert fit.drift.carry[0] == pytest.approx(0.5, abs=0.1)
    assert fit.noise_sd * np.sqrt(fit.drift.variance[1]) == pytest.approx(0.8, rel=0.08)


@pytest.mark.sweep
def test_intervals_hold_the_truth_about_as_often_as_they_claim():
    truth = Truth()
    fits = [sr.fit_reversion(draw_league(truth, seed, seasons=3)[0], RATE) for seed in range(100)]
    for interval, true in [
        ("talent_sd_interval", truth.talent_sd),
        ("stabilization_interval", truth.stabilization_games),
        ("half_life_interval", truth.half_life),
    ]:
        estimates = [getattr(fit, interval)() for fit in fits]
        assert 0.85 <= np.mean([each.low <= true <= each.high for each in estimates]) < 1, interval


@pytest.fixture(scope="module")
def pure_noise():
    leagues = [draw_league(Truth(talent_sd=0), seed)[0] for seed in range(20)]
    return [(league, sr.fit_reversion(league, RATE)) for league in leagues]


def test_a_fit_that_finds_no_talent_still_gives_talent_a_band(pure_noise):
    league, fit = next((league, fit) for league, fit in pure_noise if fit.talent_sd == 0)
    track = fit.track(league)
    band = pd.DataFrame(fit.banded(track.league_mean_after + track.talent_after, track.variance_after))
    assert (band["high"] - band["low"]).min() > fit.talent_sd_interval().high / 2 > 0


def test_pure_noise_is_called_luck(pure_noise):
    fits = [fit for _, fit in pure_noise]
    assert [verdict(fit) for fit in fits].count(LUCK) >= 19
    assert np.median([fit.real_share(4).value for fit in fits]) < 0.02
    assert sum(fit.half_life_interval().low == 0 for fit in fits) >= 17


def test_three_games_a_team_cannot_tell():
    assert verdict(sr.fit_reversion(draw_league(Truth(), 0, seasons=1, games=3)[0], RATE)) == UNKNOWN


def test_a_trend_that_moves_the_whole_league_is_not_talent():
    league, _ = draw_league(Truth(talent_sd=0), 2)
    warming = league.metric(RATE) + league.team_games["game_number"]
    assert verdict(sr.fit_reversion(with_column(league, warming=warming), "warming")) == LUCK


def test_units_change_the_spread_and_nothing_else(simulated):
    league = with_column(simulated, scaled=simulated.team_games["rush_yards"] / 1e6 + 5)
    plain, scaled = (sr.fit_reversion(league, name) for name in ("rush_yards", "scaled"))
    assert scaled.talent_sd * 1e6 == pytest.approx(plain.talent_sd, rel=1e-4)
    assert scaled.half_life == pytest.approx(plain.half_life, rel=1e-4)


@pytest.mark.sweep
def test_a_margin_seen_from_both_sides_is_not_twice_the_evidence():
    leagues = [sr.simulate_league(seed, seasons=2) for seed in range(40)]
    optima = [sr.fit_reversion(league, "scoring_margin").optimum for league in leagues]
    claimed = np.mean([np.sqrt(optimum.covariance[0, 0]) for optimum in optima])
    assert claimed == pytest.approx(np.std([optimum.point[0] for optimum in optima]), rel=0.2)


def test_a_defence_read_off_the_offences_fit_matches_its_own_fit(simulated):
    together = fit_metrics(simulated, ["completion_pct", "opp_completion_pct"])["opp_completion_pct"]
    alone = sr.fit_reversion(simulated, "opp_completion_pct")
    assert together.talent_sd == pytest.approx(alone.talent_sd, rel=0.02)
    np.testing.assert_allclose(together.forecast(simulated), alone.forecast(simulated), atol=0.1)


def test_the_real_share_is_the_slope_of_the_next_game_on_the_streak():
    league, _ = draw_league(Truth(opponent_sd=1, half_life=8), 3, seasons=10, teams=200)
    games = league.team_games.groupby(["season", "team"])[["made", "tries"]]
    totals = sum(games.shift(back) for back in (1, 2, 3, 4))
    pairs = pd.DataFrame({"streak": totals["made"] / totals["tries"], "next": league.metric(RATE)})
    slope = np.polyfit(*pairs.dropna().to_numpy().T, 1)[0]
    assert sr.fit_reversion(league, RATE).real_share(4).value == pytest.approx(slope, abs=0.015)


def test_playoffs_do_not_count(simulated):
    playoff = simulated.team_games["week"] > 15
    league = with_column(simulated, playoff=playoff)
    wild = with_column(league, rush_yards=league.team_games["rush_yards"].mask(playoff, 999))
    fit = sr.fit_reversion(league, "yards_per_carry")
    assert sr.fit_reversion(wild, "yards_per_carry").talent_sd == fit.talent_sd
    pd.testing.assert_series_equal(fit.forecast(wild), fit.forecast(league))


@pytest.mark.parametrize(
    ("teams", "games", "value", "message"),
    [
        (1, 40, "noise", "at least 4 teams"),
        (30, 1, "noise", "two games a team"),
        (8, 10, "constant", "never changes"),
        (8, 10, "game_number", "is alike for all teams"),
        (8, 10, "empty", "No finished regular-season game"),
    ],
)
def test_too_little_data_says_what_is_missing(teams, games, value, message):
    rows = pd.DataFrame({"team": np.repeat(np.arange(teams).astype(str), games)})
    rows = rows.assign(season=1, game_number=np.tile(np.arange(games) + 1, teams), constant=3, empty=np.nan)
    rows = rows.assign(noise=np.random.default_rng(0).normal(size=len(rows)), x=lambda rows: rows[value])
    with pytest.raises(sr.MissingData, match=message):
        sr.fit_reversion(assemble_team_rows("Bare", rows), "x")


def test_the_nfl_ranking_tells_passing_from_turnovers(nfl):
    table = rank_metrics(nfl.seasons(2019, 2023)).table()
    assert table["real_share"].is_monotonic_decreasing
    assert set(table.loc[["yards_per_attempt", "sack_pct", "epa_per_dropback"], "verdict"]) == {TALENT}
    assert set(table.loc[["interception_pct", "fumble_recovery_pct"], "verdict"]) == {LUCK}
    passing = table.loc[["yards_per_attempt", "completion_pct", "interception_pct", "sack_pct"]]
    without_opponents = pd.Series([0.59, 2.6, 0.35, 1.6], passing.index)
    assert without_opponents.between(passing["talent_sd_low"], passing["talent_sd_high"]).all()
