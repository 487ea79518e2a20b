import numpy as np
import pandas as pd
import pytest

import sportsreg_core as sr
from sportsreg_core.betting.board.weeks import coming_week
from sportsreg_core.games.assemble import assemble_league
from sportsreg_core.lines.builder import POINTS, Choice, build_lines, estimate_stats, stat_choices
from sportsreg_core.lines.scoring import MARKET, lines_table, score_margins, through_week
from sportsreg_core.lines.yards import YARDS, YARDS_TO_POINTS, fit_yards
from sportsreg_core.stats.regression import fit_line
from tests.leagues import scrambled, with_games


@pytest.fixture(scope="module")
def league():
    return sr.simulate_league(seed=2, seasons=3)


def test_a_line_agrees_with_statsmodels():
    from statsmodels.regression.linear_model import OLS

    x, noise = np.random.default_rng(0).normal(size=(2, 25))
    line, peer = fit_line(x, 2 - x + noise), OLS(2 - x + noise, np.column_stack([np.ones(25), x])).fit()
    slope = line.slope_interval(0.9)
    np.testing.assert_allclose([line.intercept, line.slope, line.r**2], [*peer.params, peer.rsquared])
    np.testing.assert_allclose([slope.low, slope.high], peer.conf_int(0.1)[1])
    np.testing.assert_allclose(np.transpose(line.band(x, 0.9)), peer.get_prediction().conf_int(alpha=0.1))


def test_the_textbook_figures_of_2011(shared):
    league = shared.uploaded("nfl2011stats.csv")
    fit = fit_yards(league)
    assert (round(fit.line.slope, 5), round(fit.line.intercept, 5)) == (0.07141, -2.58814)
    assert round(fit.points_for(356), 1) == 22.8
    scores = score_margins(league, {"yards": fit.hindsight.margins})
    assert (scores.games, round(scores.rmse("yards"), 2), round(scores.rmse(MARKET), 2)) == (
        240,
        14.69,
        13.53,
    )


def test_a_raw_model_is_what_a_spreadsheet_would_give(league):
    lines = build_lines(
        league, Choice((YARDS, "yards_per_carry"), "both", shrunk=False, home_advantage=False)
    )
    game = league.games.iloc[400]
    earlier = league.team_games[league.team_games["slate"] < game["slate"]]
    stats = np.column_stack(
        [np.ones(len(earlier)), earlier["total_yards"], earlier["rush_yards"] / earlier["carries"]]
    )
    equation = np.linalg.lstsq(stats, earlier["points_for"])[0]
    season = earlier[earlier["season"] == game["season"]]

    def averages(rows):
        return np.array([1, rows["total_yards"].mean(), rows["rush_yards"].sum() / rows["carries"].sum()])

    def points(team, opponent):
        own, allowed = season[season["team"] == team], season[season["opponent"] == opponent]
        return equation @ (averages(own) + averages(allowed) - averages(season))

    home, away = points(game["home"], game["away"]), points(game["away"], game["home"])
    assert (lines.margins.iloc[400], lines.totals.iloc[400]) == pytest.approx((home - away, home + away))


@pytest.mark.parametrize(
    "choice", [YARDS_TO_POINTS, Choice(), Choice((POINTS, "yards_per_attempt", "turnover_margin"), "defence")]
)
def test_nothing_from_a_game_on_changes_its_line(league, choice):
    cut = 25
    before, after = (
        build_lines(each, choice) for each in (league, scrambled(league, league.games["slate"] >= cut))
    )
    known = league.games["slate"] <= cut
    pd.testing.assert_series_equal(before.margins[known], after.margins[known])
    pd.testing.assert_series_equal(before.totals[known], after.totals[known])
    assert not before.margins.equals(after.margins)


def test_raw_averages_skip_a_teams_first_game_and_the_same_day():
    days = pd.to_datetime(["2023-05-01", "2023-05-02", "2023-05-02", "2023-05-03"])
    games = {
        "season": 2023,
        "date": days,
        "home": "A",
        "away": "B",
        "home_score": [3, 9, 6, 0],
        "away_score": 1,
    }
    averages = estimate_stats(assemble_league("Pair", pd.DataFrame(games)), (POINTS,), shrunk=False)[POINTS]
    np.testing.assert_allclose((averages["league_mean"] + averages["offence"])[::2], [np.nan, 3, 3, 6])


def test_shrinking_is_a_clear_gain(league):
    margins = {shrunk: build_lines(league, Choice(shrunk=shrunk)).margins for shrunk in (True, False)}
    assert (
        score_margins(league, {"shrunk": margins[True], "raw": margins[False]}).closer_by("shrunk", "raw").low
        > 0
    )


def test_home_advantage_moves_the_line_only_and_not_at_a_neutral_site(league):
    league = with_games(league, league.games.assign(neutral=np.arange(len(league.games)) % 5 == 0))
    home, none = (build_lines(league, Choice(shrunk=False, home_advantage=on)) for on in (True, False))
    added = (home.margins - none.margins).dropna().tail(200)
    assert (added[league.games["neutral"]] == 0).all()
    assert added[~league.games["neutral"]].between(0.5, 3.5).all()
    assert home.totals.equals(none.totals)


def test_constant_and_repeated_stats_change_nothing(league):
    rows = league.team_games
    sides = (
        rows[["total_yards"]].assign(same=7.1, copy=rows["total_yards"]).iloc[side]
        for side in league.rows_of_game.T
    )
    wider = assemble_league("Wider", league.games, *(side.set_axis(league.games.index) for side in sides))
    plain, padded = (
        build_lines(wider, Choice(stats, shrunk=False)) for stats in [(YARDS,), (YARDS, "same", "copy")]
    )
    np.testing.assert_allclose(padded.margins[100:], plain.margins[100:], atol=1e-4)


def test_only_a_teams_own_stats_are_offered(league):
    names = {metric.name for metric in stat_choices(league)}
    assert {POINTS, YARDS, "sack_pct"} <= names
    assert not names & {"scoring_margin", "points_against", "opp_sack_pct"}


def test_a_choice_is_hashable_and_checked():
    assert {Choice([YARDS, YARDS])} == {Choice((YARDS,))}
    with pytest.raises(sr.SportsRegError, match="Choose from one"):
        Choice(())


def test_scores_use_the_same_games_for_every_model(league):
    truth = pd.Series(
        league.truth["expected_margin"].to_numpy()[league.rows_of_game[:, 0]], league.games.index
    )
    scores = score_margins(league, {"truth": truth, "late": (truth + 5).iloc[100:]})
    assert scores.games == len(league.played) - 100
    assert scores.closer_by("truth", "late").value == pytest.approx(
        scores.average_miss("late") - scores.average_miss("truth")
    )
    assert scores.rmse("late") ** 2 - scores.rmse("truth") ** 2 == pytest.approx(25, rel=0.4)
    table = scores.table(MARKET)
    assert table.index[-1] == "late"
    assert table.loc["late", "low"] > table.loc[MARKET, "miss"] == pytest.approx(scores.average_miss(MARKET))


def test_a_run_line_is_not_scored_as_the_markets_margin(league):
    baseball = assemble_league("FilterRun lines", league.games.assign(market_margin=1.5), sport="MLB")
    assert not score_margins(baseball, {"ours": sr.predict_margins(baseball)}).has_market


def test_the_table_names_the_favourite(league):
    margins = pd.Series([3.04, -7.0, np.nan], league.games.index[:3])
    table = lines_table(league, margins, margins + 40)
    assert table["predicted_line"].tolist() == [f"{table['home'].iloc[0]} -3", f"{table['away'].iloc[1]} -7"]


def test_far_fixtures_are_left_off(league):
    lines = build_lines(league, Choice(shrunk=False))
    shown = through_week(lines_table(league, lines.margins, lines.totals), *coming_week(league.games))
    assert shown.loc[shown["home_score"].isna(), "week"].tolist() == [13] * 16
