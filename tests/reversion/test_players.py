"""The same model with a player as its subject."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import sportsreg_core as sr
from benchmarks.players import TARGETS, next_game_forecasts
from sportsreg_core.games.players import player_table
from sportsreg_core.reversion import follow_season, rank_metrics
from tests.pages import charts, open_page, words

RATE = "yards_per_carry"


def runners(seed=0, players=150, seasons=3, game_luck=0.0):
    """Made-up games of runners with fixed talent and very unequal workloads, who change teams each season."""
    rng = np.random.default_rng(seed)
    talent, load = rng.normal(4.3, 0.6, players), rng.uniform(1, 20, players)
    season, week, who = (each.ravel() for each in np.indices((seasons, 16, players)))
    carries = 1 + rng.poisson(load[who])
    rate = rng.normal(talent[who], np.sqrt(game_luck + 36 / carries))
    return pd.DataFrame(
        {"player_id": who, "player": [f"P{each}" for each in who], "position": "RB", "season": 2021 + season}
        | {"week": week + 1, "team": [f"T{each}" for each in (who + season) % 30]}
        | {"carries": carries, "rush_yards": rate * carries, "truth": talent[who]}
    )


@pytest.fixture
def league_of(simulated):
    return lambda rows: replace(simulated, player_games=player_table(rows))


@pytest.fixture(scope="module")
def nfl_players(shared):
    return shared.downloaded("NFL", players=True).seasons(2023, 2025)


def test_known_talent_is_found_and_kept_across_teams(league_of):
    backs = league_of(runners()).players("rb")
    fit = sr.fit_reversion(backs, RATE)
    assert fit.talent_sd == pytest.approx(0.6, rel=0.15)
    assert fit.stabilization_attempts == pytest.approx(36 / 0.6**2, rel=0.3)
    opening_day = backs.team_games.query("season == 2023 and week == 1")
    assert fit.forecast(backs)[opening_day.index].corr(opening_day["truth"]) > 0.75
    table = follow_season(backs, RATE, 2023).due_to_regress()
    truth = opening_day.set_index("team")["truth"][table.index]
    assert 0.7 < truth.between(table["low"], table["high"]).mean() < 0.92


def test_luck_that_attempts_do_not_wash_out_is_not_taken_for_talent(league_of):
    fit = sr.fit_reversion(league_of(runners(game_luck=2.5)).players(), RATE)
    assert fit.game_luck == pytest.approx(2.5 / (2.5 + 36 / fit.typical_attempts), abs=0.1)
    assert fit.talent_sd == pytest.approx(0.6, rel=0.15)


def test_intervals_hold_for_light_and_heavy_workloads_alike(league_of):
    backs = league_of(runners()).players()
    fit, carries = sr.fit_reversion(backs, RATE), backs.team_games["carries"]
    table = fit.forecast_interval(backs)
    held = backs.metric(RATE).between(table["low"], table["high"])[carries >= fit.typical_attempts / 2]
    heavy = carries.groupby(backs.team_games["team"]).transform("mean") > 15
    assert held.groupby(heavy).mean().between(0.76, 0.84).all()


def test_a_forecast_sees_neither_its_own_week_nor_that_weeks_attempts(league_of):
    rows = runners(players=40).assign(
        opponent=lambda rows: "T" + (rows["week"] * rows["player_id"] % 7).astype(str)
    )
    later = (rows["season"] == 2023) & (rows["week"] >= 9)
    other = rows.assign(carries=rows["carries"].mask(later, 50), rush_yards=rows["rush_yards"].mask(later, 9))
    backs = league_of(rows).players()
    fit, safe = sr.fit_reversion(backs.seasons(2021), RATE), backs.team_games["slate"] <= 2 * 16 + 8
    one, two = fit.forecast_interval(backs), fit.forecast_interval(league_of(other).players())
    pd.testing.assert_frame_equal(one[safe], two[safe])
    assert not one.equals(two)
    assert len(league_of(rows).as_of(2023, 9).player_games) == (~later).sum()


def test_one_long_run_does_not_top_the_list(league_of):
    rows = runners(players=40)
    cameo = rows.tail(1).assign(player_id=999, player="Cameo", carries=2, rush_yards=80.0)
    season = follow_season(league_of(pd.concat([rows, cameo])).players(), RATE, 2023)
    table = season.due_to_regress()
    assert "Cameo" not in table.index
    assert season.of("Cameo").games["talent"].item() < 6
    assert table["gap"].is_monotonic_decreasing
    totals = rows.query("season == 2023").groupby("player")[["rush_yards", "carries"]].sum().loc[table.index]
    np.testing.assert_allclose(table["so_far"], totals["rush_yards"] / totals["carries"])


def test_namesakes_are_two_players_and_a_new_name_is_the_same_one(league_of):
    rows = pd.DataFrame(
        {"player_id": ["a", "b", "c", "c"], "player": ["Lee", "Lee", "Rob", "Robert"], "season": 2020}
        | {"week": [1, 1, 1, 2], "team": ["X", "Y", "X", "Y"], "carries": 5}
    )
    assert league_of(rows).players().team_games["team"].tolist() == ["Lee (X)", "Lee (Y)", "Robert", "Robert"]
    without_ids = league_of(rows.drop(columns="player_id")).players()
    assert without_ids.team_games["team"].tolist() == ["Lee (X)", "Lee (Y)", "Rob", "Robert"]


def test_what_is_missing_is_named(simulated, league_of):
    with pytest.raises(sr.MissingData, match="no players"):
        simulated.players("QB")
    with pytest.raises(sr.MissingData, match="this data has: RB"):
        league_of(runners(players=3)).players("QB")
    with pytest.raises(sr.MissingData, match="at least 4 players"):
        sr.fit_reversion(league_of(runners(players=3)).players(), RATE)


def test_each_position_is_ranked_on_its_own_trade(nfl_players):
    passing, receiving = (rank_metrics(nfl_players.players(each)).table() for each in ("QB", "WR"))
    attempts = passing["stabilization_attempts"]
    assert attempts["interception_pct"] > 2 * attempts[["sack_pct", "epa_per_dropback"]].max()
    assert {"yards_per_attempt", "completion_pct", "touchdown_pct"} <= set(passing.index)
    assert "catch_pct" in receiving.index and "yards_per_attempt" not in receiving.index


def test_whether_a_player_started_is_not_ranked_as_his_talent(league_of):
    rows = runners(players=40)
    rows = rows.assign(started=(rows["carries"] > 10).astype(float), broken_tackles=rows["carries"] // 3)
    ranked = rank_metrics(league_of(rows.drop(columns="truth")).players()).table()
    assert ranked["attempts"].to_dict() == {RATE: "carries", "broken_tackles": "games"}


def test_real_players_have_their_own_figures(nfl_players):
    passers = nfl_players.players("QB")
    assert passers.season_labels == [2023, 2024, 2025]
    assert follow_season(passers, "yards_per_attempt", 2024).of("Lamar Jackson").average == 4172 / 474
    assert sr.fit_reversion(passers, "yards_per_attempt").forecast(passers).between(4, 11).all()


@pytest.mark.parametrize("position", TARGETS)
def test_forecasts_match_adding_k_attempts(nfl_players, position):
    games = next_game_forecasts(nfl_players, position, 2024)
    squares = games[["forecast", "padded"]].sub(games["actual"], axis=0) ** 2
    assert squares["forecast"].mean() <= squares["padded"].mean()


def test_the_page_lists_who_is_due_and_follows_one_player(nfl_players):
    link = {"subject": "Players", "position": "RB", "talent_season": "2024"}
    app = open_page("half_life", nfl_players, **link)
    assert any(label.endswith(" carries") for label in charts(app)[0]["layout"]["yaxis"]["ticktext"])
    app.segmented_control("half_life_view").set_value("Due to regress").run()
    table = follow_season(nfl_players.players("RB"), RATE, 2024).due_to_regress()
    assert app.dataframe[0].value["Player"].tolist() == table.index.tolist()
    assert "prices no player props" in words(app) and "in 2024, among running backs, " in words(app)
    app.segmented_control("half_life_view").set_value("Player season").run()
    app.selectbox("player").set_value("Saquon Barkley").run()
    assert "Saquon Barkley averaged 5.81 in yards per carry in 2024" in words(app)
    assert "Next game" in words(app)


def test_data_without_players_offers_them():
    app = open_page("half_life", subject="Players")
    assert "Get NFL players" in [button.label for button in app.button]
