import json
import pickle

import numpy as np
import pandas as pd
import pytest

import sportsreg_core as sr
from sportsreg_core.lines import (
    Choice,
    Forecast,
    build_lines,
    fit_ratings,
    fit_yards,
    make_forecast,
    model_names,
    score_margins,
)
from sportsreg_core.lines.registry import default_model
from tests.leagues import scrambled, with_games, with_model


@pytest.fixture(scope="module")
def sample():
    return sr.load_sample()


@pytest.fixture(scope="module")
def simulated():
    return sr.simulate_league(3, seasons=4, teams=8)


@pytest.fixture(scope="module")
def ours(sample):
    return sr.predict_margins(sample)


@pytest.mark.parametrize(
    "step",
    [
        lambda series: series.loc[series.index[500:]],
        lambda series: series.reindex([*series.index[::-1], "no such game"]),
        lambda series: series[series > 0].dropna().rename("mine").copy(),
        lambda series: pd.concat([series.head(9), series.tail(9)]),
        lambda series: pickle.loads(pickle.dumps(series)),
    ],
)
def test_a_series_remembers_its_forecast(ours, step):
    series = step(ours)
    forecast = Forecast.of(series)
    assert type(series) is pd.Series
    assert (forecast.tuned_through, forecast.known_by, forecast.at_open().known_by) == (
        2014,
        "kickoff",
        "open",
    )
    assert forecast.at_open().values.count() == series.count()
    # Parquet files and Streamlit's tables save a Series' attrs as JSON.
    assert json.dumps(series.attrs) == '{"forecast": "Power ratings"}'


def test_changed_values_keep_their_tuning_but_are_not_known_to_be_early(sample):
    ratings, built = sr.predict_margins(sample), build_lines(sample, Choice(shrunk=False)).margins
    assert (Forecast.of(ratings + 1).tuned_through, Forecast.of(ratings + 1).at_open().known_by) == (
        2014,
        "kickoff",
    )
    assert (Forecast.of(built).known_by, Forecast.of(built + 1).known_by) == ("open", None)


@pytest.mark.parametrize("teams", [4, 32])
def test_another_leagues_forecasts_are_refused(teams):
    league, other = (sr.simulate_league(seed, seasons=1, teams=teams) for seed in (1, 2))
    theirs = sr.predict_margins(other)
    bare = [other.games["market_margin"]] if teams > 4 else []
    for model in (theirs, theirs.reindex(league.games.index), 0.9 * theirs, *bare):
        with pytest.raises(sr.SportsRegError, match="another league"):
            sr.fit_blend(league, model)
        with pytest.raises(sr.SportsRegError, match="another league"):
            score_margins(league, {"theirs": model})


def test_any_part_of_the_same_league_is_taken(simulated):
    corrected = with_games(simulated, simulated.games.replace({"home_score": {41: 42}}))
    parts = simulated.seasons(2022, 2024), simulated.seasons(2024, 2025), simulated.as_of(2024, 9), corrected
    for made_on in parts:
        for model in (sr.predict_margins(made_on), made_on.games["market_total"]):
            for league in (simulated, *parts):
                shared = league.games.index.intersection(model.dropna().index)
                assert Forecast.of(model).on(league).dropna().to_dict() == model[shared].to_dict()


def test_the_opening_ratings_do_not_know_who_starts(nfl):
    league = nfl.seasons(2023, 2024)
    cut, games = league.games["slate"].iloc[400], league.games.copy()
    games.loc[games["slate"] >= cut, ["home_quarterback", "away_quarterback"]] = ["One", "Another"]
    changed = scrambled(with_games(league, games), games["slate"] >= cut)
    before, after = (fit_ratings(each).forecast for each in (league, changed))
    known = league.games["slate"] <= cut
    assert before.at_open().values[known].equals(after.at_open().values[known])
    assert not before.values[known].equals(after.values[known])

    rows = league.team_games
    as_last_week = (rows["quarterback"] == rows.groupby(["season", "team"])["quarterback"].shift()).to_numpy()
    no_news = as_last_week[league.rows_of_game].all(axis=1)
    np.testing.assert_allclose(before.at_open().values[no_news], before.values[no_news], atol=1e-9)


def test_tuning_seasons_are_scored_only_when_there_are_no_others(sample):
    models = {"ours": sr.predict_margins(sample)}
    later, only = (score_margins(league, models) for league in (sample, sample.seasons(2010, 2012)))
    assert (later.seasons, later.in_sample, only.seasons, only.in_sample) == (
        (2015, 2019),
        False,
        (2010, 2012),
        True,
    )
    assert score_margins(sample, {"textbook": fit_yards(sample).hindsight.margins}).in_sample


def test_the_registry_offers_what_the_league_can_feed(sample, simulated):
    assert model_names(sample) == ["Power ratings", "Built model", "Yards to points"]
    assert make_forecast(sample, "Yards to points", target="totals").kind == "expected_total"
    chances = with_model(simulated, "Mine", 0.6, "win_probability")
    assert (default_model(simulated), default_model(chances)) == ("Power ratings", "Mine")
    assert sr.fit_blend(chances, chances.models["Mine"]).comparison.forecast.kind == "win_probability"


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"kind": "spread"}, "kind is one of"),
        ({"kind": "win_probability"}, "between 0 and 1"),
        ({"kind": "expected_total"}, "These are totals"),
        ({"against": "opening"}, "one of close, open"),
        ({"tuned_through": "2014"}, "whole number"),
        ({"model": pd.Series(["KC -3"])}, "must be numbers"),
        ({"model": pd.Series([3.0])}, "index of league.games"),
        ({"model": None}, "must be a Series"),
        ({"model": "Elo"}, "choose from Power ratings"),
    ],
)
def test_bad_input_is_explained(simulated, settings, message):
    with pytest.raises(sr.SportsRegError, match=message):
        sr.fit_blend(simulated, **{"model": simulated.games["market_margin"]} | settings)


def test_results_print_in_a_few_lines(simulated):
    ratings, yards = fit_ratings(simulated), fit_yards(simulated)
    blend, scores = (
        sr.fit_blend(simulated, ratings.margins),
        score_margins(simulated, {"ours": ratings.margins}),
    )
    for result in (ratings, ratings.forecast, yards, yards.hindsight, blend, blend.comparison, scores):
        assert len(repr(result)) < 300
    assert f"{blend.market_weight:.0%}" in repr(blend)
