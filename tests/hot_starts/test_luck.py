from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import sportsreg_core as sr
from sportsreg_core.hot_starts import games_so_far
from sportsreg_core.hot_starts.lesson import draw_lesson
from sportsreg_core.season.luck import luck_table, tabulate_luck
from tests.leagues import scrambled
from tests.lines.test_matchup import league_of


def test_deserved_wins_agree_with_the_pythagorean_formula():
    league = sr.load_sample().seasons(2018, 2019)
    table = luck_table(league, season=2019)
    scores = league.seasons(2019).regular_season.groupby("team")[["points_for", "points_against"]].sum()
    pythagorean = 16 / (1 + (scores["points_against"] / scores["points_for"]) ** 2.37)
    assert (table["expected_wins"] - pythagorean).abs().mean() < 0.25
    assert table["luck"].is_monotonic_decreasing and table["luck"].sum() == pytest.approx(0, abs=1e-9)
    # Green Bay won eight of its nine games that were decided by one score.
    assert table.loc["GB", ["record", "close_record"]].tolist() == ["13-3", "8-1"]
    assert (table["fumble_recovery_pct_real"] < table["turnover_margin_real"]).all()


def test_a_past_week_knows_nothing_later():
    simulated = sr.simulate_league(seasons=1, teams=8)
    games = simulated.games
    changed = scrambled(simulated, (games["season"] == 2025) & (games["week"] >= 7))
    before, after = (luck_table(league, 2025, week=7) for league in (simulated, changed))
    assert (before["games"] == 6).all() and (before["games_left"] == 11).all()
    columns = ["record", "expected_wins", "close_record", "turnover_margin", "turnover_margin_talent"]
    pd.testing.assert_frame_equal(before[columns], after[columns])
    np.testing.assert_allclose(before["final"], before["wins"] + before["ties"] / 2 + 11 * before["rest"])


def test_hockey_keeps_its_overtime_losses_and_counts_luck_in_points(shared):
    league = league_of("NHL").seasons(2024)
    table, standings = luck_table(league), sr.league_table(league)
    columns = ["record", "wins", "losses", "overtime_losses", "points"]
    for ours in (table, sr.project_records(league)):
        shown = ours.filter(columns)
        pd.testing.assert_frame_equal(shown, standings.loc[shown.index, shown.columns], check_dtype=False)
    np.testing.assert_allclose(table["luck"], table["points"] - table["expected_points"])
    assert (table["close_overtime_losses"] == table["overtime_losses"]).all()


def test_only_a_season_in_progress_has_games_so_far(simulated):
    assert games_so_far(simulated) == 12
    assert games_so_far(simulated.seasons(2024)) is None
    assert games_so_far(replace(simulated.seasons(2024), sport="NBA")) == 17


def test_the_lesson_runs_from_coin_flips_to_pure_talent():
    assert (draw_lesson(0, 10, 1).teams["true_level"] == 0.5).all()
    assert sorted(23 * draw_lesson(1, 10, 1).teams["true_level"]) == pytest.approx(range(24))


def test_in_the_lesson_leaders_fall_back_to_their_true_level_and_the_estimate_beats_the_record():
    lessons = [draw_lesson(0.2, 10, seed) for seed in range(60)]
    leaders, misses = (
        pd.DataFrame([getattr(each, part) for each in lessons]).mean() for part in ("leaders", "misses")
    )
    assert leaders["afterwards"] == pytest.approx(leaders["true_level"], abs=0.025)
    assert leaders["record"] > leaders["true_level"] + 0.1
    assert misses["estimate"] < 0.75 * misses["record"]


def test_leaving_out_the_stats_changes_no_other_column(simulated):
    forecast = sr.simulate_season(simulated, 50)
    whole, plain = (tabulate_luck(simulated, forecast, with_stats=asked) for asked in (True, False))
    assert "fumble_recovery_pct" in whole.columns.difference(plain.columns)
    pd.testing.assert_frame_equal(whole[plain.columns], plain)
