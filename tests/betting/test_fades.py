from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import sportsreg_core as sr
from sportsreg_core.betting.backtests import fade_bets
from sportsreg_core.games.assemble import assemble_league
from sportsreg_core.reversion.fades import fade_history
from sportsreg_core.reversion.form import COLD, HOT, replay_form
from sportsreg_core.reversion.series import game_series
from tests.leagues import scrambled
from tests.reversion.known_truth import RATE, Truth, draw_league


def test_pure_luck_hits_four_times_in_five_and_talent_less_often():
    luck, talent = (
        fade_history(draw_league(Truth(talent_sd=sd), 0, seasons=10)[0], [RATE]).signals(4).results(1.5)
        for sd in (0, 3)
    )
    assert luck.hit_rate.value == pytest.approx(0.83, abs=0.03)
    assert luck.shuffled_hit_rate == pytest.approx(luck.hit_rate.value, abs=0.03)
    assert talent.hit_rate.high < talent.shuffled_hit_rate - 0.1
    assert luck.picks.empty


def test_signals_hits_and_bets_match_a_plain_count(simulated):
    unpriced = simulated.games.assign(home_spread_odds=np.nan, away_spread_odds=np.nan)
    history = fade_history(simulated, ["sack_pct"])
    signals = history.signals(3, skip_shifts=False)
    rows = simulated.team_games.iloc[history.series.rows].assign(value=history.series.values)
    teams = rows.groupby(["season", "team"])
    sacks, passes = (
        teams[c].transform(lambda each: each.rolling(3).sum()) for c in ("sacks", "pass_attempts")
    )
    streak = 100 * sacks / (sacks + passes)
    following = teams[["value", "game", "points_for", "points_against", "market_margin"]].shift(-1)
    high = ((streak - history.mean) / (history.sd / np.sqrt(3)) > 1.25) & following["value"].notna()
    # Many sacks is cold, so the fade backs that team; two cold teams in one game cancel.
    bets = following[high].drop_duplicates("game", keep=False)
    cover = bets["points_for"] - bets["points_against"] - bets["market_margin"]

    outcome = signals.results(1.25, side=1)
    record = fade_bets(replace(simulated, games=unpriced)).record(outcome.picks)
    assert outcome.signals == high.sum()
    assert outcome.hit_rate.value == pytest.approx(((streak - following["value"]).round(9) > 0)[high].mean())
    assert outcome.reversion == pytest.approx((streak - following["value"])[high].mean())
    assert (record.wins, record.losses, record.pushes) == (
        (cover > 0).sum(),
        (cover < 0).sum(),
        (cover == 0).sum(),
    )
    assert record.profit.value == pytest.approx((record.wins / 1.1 - record.losses) / len(bets))
    assert record.break_even == pytest.approx(0.5238, abs=1e-4)


def two_games(sport, **prices):
    games = pd.DataFrame({"season": 2020, "week": [1, 2], "home": "A", "away": "B", "market_margin": 1.5})
    league = assemble_league("Two", games.assign(home_score=5, away_score=1, **prices), sport=sport)
    return lambda *backing: fade_bets(league).record(
        game_series(league, "scoring_margin").picks(np.array(backing))
    )


def test_two_signals_that_agree_are_one_bet_at_its_own_price():
    bets = two_games("NFL", home_spread_odds=2.5, away_spread_odds=1.5)
    record = bets(1, 0, -1, 0)
    assert (record.bets, record.profit.value) == (1, 1.5)
    assert bets(1, 0, 1, 0) is None


def test_a_run_line_with_no_price_is_not_graded():
    assert two_games("NFL")(1, 0, 0, 0).wins == 1
    assert two_games("MLB")(1, 0, 0, 0) is None


@pytest.mark.parametrize("names", [["completion_pct"], ["completion_pct", "sack_pct"]])
def test_a_signal_never_depends_on_later_games(simulated, names):
    def early_signals(league):
        history = fade_history(league, names)
        signals, early = history.signals(4), league.team_games["slate"].iloc[history.series.rows] < 45
        return pd.DataFrame({"z": signals.z, "reason": signals.reasons_to_last})[
            early.to_numpy()
        ].reset_index(drop=True)

    other = scrambled(simulated, simulated.games["slate"] >= 45)
    pd.testing.assert_frame_equal(early_signals(simulated), early_signals(other), atol=1e-9)


def test_a_combined_signal_turns_each_metric_so_that_high_is_good(simulated):
    both = fade_history(simulated, ["yards_per_attempt", "sack_pct"]).series.values
    assert np.corrcoef(both, game_series(simulated, "yards_per_attempt").values)[0, 1] > 0.6
    assert np.corrcoef(both, game_series(simulated, "sack_pct").values)[0, 1] < -0.6


def test_a_market_that_chases_streaks_is_beaten_and_a_sharp_one_is_not():
    sharp = sr.simulate_league(5, seasons=2, teams=320)
    rows = sharp.team_games.assign(value=sharp.metric("fumble_recovery_pct").fillna(50))
    luck = rows.groupby(["season", "team"])["value"].transform(lambda each: each.shift().rolling(4).mean())
    chased = (luck[::2].to_numpy() - luck[1::2].to_numpy()) / 5
    chasing = replace(
        sharp, games=sharp.games.assign(market_margin=sharp.games["market_margin"] + chased.round())
    )
    fair, beaten = (
        fade_bets(each).record(fade_history(each, ["fumble_recovery_pct"]).signals(4).results(1).picks)
        for each in (sharp, chasing)
    )
    assert fair.cover_rate.low < 0.5 < fair.cover_rate.high
    assert beaten.profit.low > 0


def test_a_higher_threshold_leaves_fewer_signals(simulated):
    signals = fade_history(simulated, ["scoring_margin"]).signals(4)
    counts = [outcome.signals for outcome in signals.sweep().values()]
    assert counts == sorted(counts, reverse=True)


def test_a_team_with_many_turnovers_is_cold_and_is_backed(simulated):
    signals = fade_history(simulated, ["turnovers"]).signals(4, skip_shifts=False)
    assert signals.history.series.metric.better == -1
    flipped = fade_history(simulated, ["turnovers"], {"turnovers": 1}).signals(4, skip_shifts=False)
    pd.testing.assert_series_equal(flipped.results(1.5).picks, -signals.results(1.5).picks)


def test_the_bets_of_hot_and_cold_are_the_list_that_was_shown_before_each_game(simulated):
    forms = replay_form(simulated, 2024, "scoring_margin")
    assert list(forms) == [2023, 2024]  # The first season has none before it to be fitted on.
    expected = {}
    for week, games in simulated.games.query("season == 2024 and week >= 5 and not playoff").groupby("week"):
        shown = sr.season_form(simulated.as_of(2024, week), 2024, fit_on_earlier=True)
        backing = shown.over(4).teams["status"].map({HOT: -1, COLD: 1}).fillna(0)
        votes = games["home"].map(backing) - games["away"].map(backing)
        expected |= np.sign(votes[votes != 0]).to_dict()
    assert len(expected) > 50
    assert forms[2024].picks(4).to_dict() == expected
