import pytest

import sportsreg_core as sr
from sportsreg_core.games.metrics import find_metric
from sportsreg_core.reversion import follow_season
from sportsreg_core.reversion.series import game_series


def average(league, metric):
    return game_series(league, metric).average(slice(None))


def test_baseball_s_rates_are_the_published_ones_for_2024(shared):
    league = shared.downloaded("MLB", past_seasons=3).seasons(2024)
    line = [average(league, name) for name in ("batting_average", "on_base_pct", "slugging_pct", "babip")]
    assert line == pytest.approx([0.243, 0.312, 0.399, 0.291], abs=0.0006)
    assert average(league, "strikeout_pct") == pytest.approx(22.6, abs=0.1)


def test_the_next_starting_pitcher_is_no_change_of_level(shared):
    season = follow_season(shared.downloaded("MLB", past_seasons=3), "scoring_margin", 2025)
    assert season.of("LAD").new_quarterbacks == {}


def test_an_uploaded_soccer_season_has_goals_conversion_and_saves(shared):
    league = shared.uploaded("E0_2425.csv")
    assert find_metric(league, "points_per_game").label == "Goals scored"
    assert average(league, "conversion_pct") == pytest.approx(100 * 1115 / league.team_games["shots"].sum())
    # An own goal can come in a game with no shot on target, which has no save rate.
    goals, faced = league.team_games.query("shots_on_target > 0")[["points_for", "shots_on_target"]].sum()
    assert average(league, "save_pct") == pytest.approx(100 - 100 * goals / faced)


def test_the_top_division_has_only_its_own_teams(shared):
    league = shared.downloaded("NCAAF", past_seasons=2).seasons(2024)
    top = league.top_division()
    assert top.team_games["team"].nunique() == 134
    assert len(follow_season(league, "scoring_margin", 2024).teams) == len(sr.project_records(league)) == 134
    whole, own = (sr.fit_reversion(each, "scoring_margin").talent_sd for each in (league, top))
    assert whole == own
