from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.special import ndtr
from scipy.stats import binom

import sportsreg_core as sr
from sportsreg_core.errors import MissingData, SportsRegError
from sportsreg_core.games.fixtures import with_fixtures
from sportsreg_core.lines import fit_ratings
from sportsreg_core.season import (
    fair_prize_odds,
    forecast_season,
    gather_season,
    league_table,
    price_prize,
    price_season_total,
    simulate_season,
    table_seasons,
    team_games,
    true_levels,
    why_no_ev,
)
from sportsreg_core.season.simulate import play_seasons
from tests.leagues import steady_league, with_games
from tests.season.leagues import from_results, random_season, soccer_season


@pytest.fixture(scope="module")
def midseason():
    return sr.load_sample().seasons(2018, 2019).as_of(2019, 9)


@pytest.fixture(scope="module")
def forecast(midseason):
    return simulate_season(midseason, 8000)


def in_every_run(forecast):
    return {prize: set(forecast.won(prize).sum(axis=1).tolist()) for prize in forecast.prizes}


def test_the_places_add_up_in_every_run(forecast):
    assert in_every_run(forecast) == {
        "playoffs": {12},
        "division": {8},
        "bye": {4},
        "final": {2},
        "title": {1},
    }
    assert forecast.table["wins"].sum() == pytest.approx(256)
    np.testing.assert_allclose(forecast.places.sum(), 2)
    assert not (forecast.won("title") & ~forecast.won("playoffs")).any()


@pytest.mark.parametrize(
    ("sport", "rounds", "totals"),
    [
        ("NFL", 17, {"playoffs": 14, "division": 8, "bye": 2}),
        ("NBA", 82, {"playoffs": 16, "play_in": 8, "division": 6}),
        ("NHL", 82, {"playoffs": 16, "division": 4}),
        ("MLB", 162, {"playoffs": 12, "division": 6, "bye": 4}),
    ],
)
def test_each_league_fills_its_own_bracket(sport, rounds, totals):
    forecast = simulate_season(random_season(sport, rounds), 200, week=3)
    assert in_every_run(forecast) == {name: {n} for name, n in (totals | {"final": 2, "title": 1}).items()}
    assert not forecast.notes


def test_a_past_week_is_the_league_as_it_was_and_a_seed_repeats(midseason):
    then = simulate_season(sr.load_sample().seasons(2018, 2019), 300, week=9).table
    pd.testing.assert_frame_equal(then, simulate_season(midseason, 300).table, check_exact=False)
    assert not then.equals(simulate_season(midseason, 300, seed=2).table)


def test_it_agrees_with_the_hot_start_projections(midseason, forecast):
    projected = sr.project_records(midseason).loc[forecast.table.index]
    assert (forecast.table["wins"] - projected["final_wins"]).abs().mean() < 0.1
    widths = (forecast.table["high"] - forecast.table["low"]) / (
        projected["final_high"] - projected["final_low"]
    )
    assert widths.mean() == pytest.approx(1, abs=0.1)
    assert true_levels(forecast)["talent"]["NE"] == pytest.approx(projected.loc["NE", "talent"], abs=0.02)


def test_known_strengths_give_binomial_wins_and_series():
    forecast = simulate_season(random_season("NHL", 82), 1, week=5)
    edge = 0.3 * (forecast.schedule.names == "BOS")
    known = replace(forecast.strengths, rating=edge, sd=0 * edge, home=0, drift=0)
    forecast = replace(forecast, runs=play_seasons(forecast.schedule, known, 1500, 0, {}))
    team, game = forecast.team_number("BOS"), ndtr(0.3)
    wins = forecast.runs.by_team["wins"][:, team] - forecast.standings.loc["BOS", "wins"]
    assert (wins.mean(), wins.var()) == pytest.approx(binom.stats(66, game), rel=0.1)
    title = forecast.won("title")[forecast.won("playoffs")[:, team], team].mean()
    assert title == pytest.approx(binom.sf(3, 7, game) ** 4, abs=0.04)


def test_forced_picks_give_what_a_subset_does(forecast):
    game, winner = forecast.coming.index[1], forecast.coming["away"].iloc[1]
    subset = forecast.given({game: winner})
    assert len(subset.runs) == round(8000 * forecast.coming.loc[game, "away_win"])
    forced = replace(subset, runs=play_seasons(forecast.schedule, forecast.strengths, 8000, 3, subset.picks))
    assert forced.coming.loc[game, "away_win"] == 1
    assert forced.table.loc[winner, "wins"] == pytest.approx(subset.table.loc[winner, "wins"], abs=0.1)
    swing = forecast.stakes("playoffs").loc[game]
    assert swing["away_if_win"] == pytest.approx(subset.table.loc[winner, "playoffs"])


def test_a_team_can_be_made_to_win_out(forecast):
    games = forecast.coming.query("home == 'MIA' or away == 'MIA'")
    assert forecast.given(forecast.run_of("MIA")).table.loc["MIA", ["record", "wins"]].tolist() == ["0-7", 9]
    assert forecast.given(forecast.run_of("NE", wins=False)).table.loc["NE", "wins"] == 8
    with pytest.raises(SportsRegError, match="is one of"):
        forecast.given({games.index[0]: "KC"})


def test_only_arithmetic_settles_a_chance(forecast):
    assert forecast.table.loc["CIN", "title"] == 0 and not forecast.settled.loc["CIN", "title"]
    late = simulate_season(sr.load_sample().seasons(2019), 500, week=17)
    chances = late.table[list(late.prizes)]
    assert chances.where(late.settled, 0).isin([0, 1]).all(axis=None)
    assert late.settled.loc["CIN"].all() and late.settled.loc["BAL", "bye"]


def test_the_forecast_carries_on_through_the_playoffs(shared):
    league = shared.nfl_league().seasons(2022, 2023)
    last_four = simulate_season(league, 500, week=21)
    assert set(last_four.table.query("title > 0").index) == {"BAL", "KC", "DET", "SF"}
    assert (~last_four.settled["title"]).sum() == 4
    assert last_four.given({last_four.coming.index[0]: "KC"}).table.loc["KC", "final"] == 1
    assert simulate_season(league, 50).table.loc["KC", "title"] == 1
    # Kansas City rested him in the last week.
    assert (
        simulate_season(league, 1, week=19).strengths.starters.loc["KC", "quarterback"] == "Patrick Mahomes"
    )
    assert "2 of the teams; the rest are taken as cancelled" in league_table(league, 2022).attrs["notes"][0]

    games = league.games[~((league.games["season"] == 2023) & league.games["week"].between(2, 9))]
    gappy = simulate_season(with_games(league, games), 50)
    assert "title" not in gappy.table and "no bracket" in gappy.notes[-1]


def test_a_newly_named_starter_counts_half(shared):
    league = shared.nfl_league().seasons(2021, 2023)
    forecast = simulate_season(league, 1, week=4)
    browns = forecast.strengths.starters.loc["CLE"]
    assert (browns["quarterback"], browns["replaces"]) == ("Dorian Thompson-Robinson", "Deshaun Watson")
    watson = fit_ratings(league, True).quarterbacks(forecast.schedule.slate).loc["Deshaun Watson", "value"]
    assert browns["swap"] == pytest.approx(-watson / 2)


def test_unlisted_games_are_played_against_an_average_team(midseason):
    forecast = simulate_season(with_games(midseason, midseason.played), 500)
    assert "taken to be 16 games" in forecast.notes[0]
    assert forecast.table["wins"].sum() == pytest.approx(256, abs=2)


def test_soccer_completes_its_round_robin_and_draws_as_often_as_it_did():
    league = soccer_season("Bundesliga", teams=18).as_of(2024, 25)
    forecast = simulate_season(with_games(league, league.played), 1000)
    assert "90 games added" in forecast.notes[0]
    assert in_every_run(forecast) == {
        "title": {1},
        "top_four": {4},
        "relegation_playoff": {1},
        "relegation": {2, 3},
    }
    # Three of the sixteen play-offs before 2024-25 were lost.
    assert forecast.table["relegation"].sum() == pytest.approx(2 + 4 / 18, abs=0.04)
    assert forecast.coming["draw"].mean() == pytest.approx((league.played["margin"] == 0).mean(), abs=0.02)
    projected = sr.project_records(league)["final_points"]
    assert (forecast.table["points"] - projected).abs().mean() < 0.5


def test_serie_a_plays_off_for_a_shared_title():
    draws = [(home, away, 1, 1) for home in "ABCDEF" for away in "ABCDEF" if home != away]
    wins = {("A", "C"): (5, 0), ("B", "C"): (1, 0)}
    results = [(home, away, *wins.get((home, away), score)) for home, away, *score in draws]
    assert simulate_season(from_results("Serie A", results, season=2021), 400).table.loc["A", "title"] == 1
    assert simulate_season(from_results("Serie A", results), 400).table.loc["A", "title"] == pytest.approx(
        0.5, abs=0.1
    )


def test_college_standings_count_conference_games_but_not_the_title_game():
    results = [("A", "B", 9, 0), ("B", "C", 9, 0), ("C", "D", 9, 0), ("A", "D", 9, 0), ("A", "C", 9, 0)]
    results += [("B", "D", 9, 0), ("C", "E", 9, 0), ("D", "E", 9, 0), ("A", "E", 9, 0), ("B", "E", 9, 0)]
    results += [("E", "Small", 50, 0), ("B", "A", 9, 0)]
    away = ["East"] * 10 + [None, "East"]
    when = {"week": [1] * 5 + [2] * 6 + [14], "neutral": [False] * 11 + [True]}
    table = league_table(from_results("NCAAF", results, **when, home_conference="East", away_conference=away))
    assert list(table.index) == list("ABCDE")
    assert table.loc["A", ["record", "conference_wins", "conference_losses"]].tolist() == ["4-1", 4, 0]


def test_an_upload_takes_the_users_rules():
    league = steady_league(0, teams=8, rounds=14)[0].as_of(2001, 10)
    forecast = simulate_season(league, 200, win_points=2, through=3)
    assert in_every_run(forecast) == {"playoffs": {3}, "title": {1}}
    assert forecast.table["points"].sum() == pytest.approx(2 * 56)
    assert "format is not known" in league_table(league).attrs["notes"][0]
    assert league_table(league, through=2)["seed"].dropna().tolist() == [1, 2]
    assert "taken to be over" in simulate_season(with_games(league, league.played), 10).notes[-1]


def test_an_unknown_format_gets_no_playoff_chances(shared):
    old = simulate_season(shared.nfl_league().seasons(1999, 2000), 50, week=9)
    assert list(old.prizes) == ["first"] and "format of 2000 is not on file" in old.notes[0]


def test_season_bets(forecast):
    wins = forecast.runs.by_team["wins"][:, forecast.team_number("KC")]
    bet = price_season_total(forecast, "KC", 11, "+100", over=False)
    assert (bet.win, bet.push, bet.ev) == pytest.approx(
        ((wins < 11).mean(), (wins == 11).mean(), np.sign(11 - wins).mean())
    )
    assert price_season_total(forecast, "KC", 30).loss == 1
    chance = forecast.table.loc["KC", "title"]
    assert price_prize(forecast, "KC", "title", "+900").ev == pytest.approx(10 * chance - 1)
    odds = fair_prize_odds(forecast)["title"]
    assert odds["KC"] == pytest.approx(1 / chance) and np.isnan(odds["MIA"])


def test_a_games_chance_is_the_same_on_team_as_in_the_runs(forecast):
    games = team_games(forecast, "KC").dropna(subset="chance")
    runs = forecast.coming.loc[games.index]
    won = runs["home_win"].where(runs["home"] == "KC", runs["away_win"])
    assert len(games) == 8
    np.testing.assert_allclose(games["chance"], won, atol=0.01)
    wins = forecast.runs.by_team["wins"][:, forecast.team_number("KC")]
    assert games["chance"].sum() + 5 == pytest.approx(wins.mean(), abs=0.03)


def test_a_next_game_has_its_matchups_chances(midseason, forecast):
    game = team_games(forecast, "KC").dropna(subset="chance").iloc[0]
    assert game["chance"] == pytest.approx(sr.matchup(midseason, "KC", "MIN", use_lines=True).home_win)

    league = soccer_season("EPL").as_of(2024, 15)
    forecast = simulate_season(league, 4000)
    game = forecast.strengths.next_chances.index[0]
    home, away = league.teams_of(game)
    matchup, left = sr.matchup(league, home, away), team_games(forecast, away).loc[game]
    assert (left["chance"], left["draw"]) == pytest.approx((matchup.away_win, matchup.draw))
    assert forecast.coming.loc[game, "draw"] == pytest.approx(matchup.draw, abs=0.025)


def test_in_a_daily_sport_the_change_covers_seven_days():
    league = random_season("NBA", 30)
    days = pd.Timestamp("2024-10-22") + pd.to_timedelta(np.arange(len(league.games)) // 10, "D")
    # The last day opens a week of the calendar, and has only ten games.
    league = with_games(league, league.games.assign(date=days).drop(columns="week")[days <= "2024-11-26"])
    forecast, ratings = simulate_season(league, 1), fit_ratings(league, True)
    week_ago = league.games.loc[league.games["date"] == "2024-11-20", "slate"].iloc[0]
    change = ratings.table()["rating"] - ratings.table(week_ago)["rating"]
    pd.testing.assert_series_equal(
        forecast.table["change"].sort_index(), change.sort_index(), check_names=False
    )


def test_a_season_that_only_an_odds_feed_lists_has_no_table(shared):
    league = shared.downloaded("NCAAF").seasons(2023, 2024)
    teams = league_table(league).index[:18]
    events = pd.DataFrame(
        {"home": teams[::2], "away": teams[1::2], "start": pd.Timestamp("2025-08-30T20:00Z")}
    )
    fetched = with_fixtures(league, events)
    assert fetched.season_labels[-1] == 2025 and table_seasons(fetched) == [2023, 2024]
    pd.testing.assert_frame_equal(simulate_season(fetched, 20).table, simulate_season(league, 20).table)
    with pytest.raises(MissingData, match="does not yet list all the teams"):
        league_table(fetched, 2025)


def test_a_seasons_first_game_does_not_make_a_league_of_two():
    league = soccer_season("EPL")
    opener = league.games[:1].assign(season=2025).set_axis(["opener"])
    assert gather_season(with_games(league, pd.concat([league.games, opener]))).season == 2024


def test_games_are_overdue_once_their_day_has_passed(monkeypatch, forecast):
    for today, overdue in (("2019-10-31", 0), ("2019-11-02", 1), ("2019-11-06", 14)):
        monkeypatch.setenv("SPORTSREG_NOW", today)
        assert forecast.schedule.overdue == overdue
        assert bool(why_no_ev(forecast, "KC")) == bool(overdue)


def test_no_ev_on_a_team_with_a_hole_in_its_results_or_from_a_file_that_stops(monkeypatch, midseason):
    monkeypatch.setenv("SPORTSREG_NOW", "2019-10-31")
    blanked = midseason.games.copy()
    blanked.loc["2019_KC_JAX", ["home_score", "away_score"]] = np.nan
    for league in (with_games(midseason, blanked), midseason.without(pd.Index(["2019_KC_JAX"]))):
        forecast = simulate_season(league, 10)
        assert "no result" in why_no_ev(forecast, "KC") and not why_no_ev(forecast, "DAL")
    results_only = simulate_season(
        midseason.without(midseason.games.index.difference(midseason.played.index)), 10
    )
    assert not why_no_ev(results_only, "KC")
    monkeypatch.setenv("SPORTSREG_NOW", "2019-11-15")
    assert "over a week old" in why_no_ev(results_only, "KC")


@pytest.mark.parametrize(
    "bad",
    [{"runs": 0}, {"seed": -1}, {"season": 1900}, {"week": 40}, {"through": 4}, {"deductions": {"Nobody": 3}},
     {"deductions": {"KC": 3}}, {"season_games": 0}],
)  # fmt: skip
def test_bad_arguments_are_refused(midseason, bad):
    with pytest.raises(SportsRegError):
        simulate_season(midseason, **bad)


def test_a_team_log_is_not_a_league(shared):
    with pytest.raises(MissingData, match="whole league"):
        league_table(shared.uploaded("pfr_team_games_falcons_2019.csv"))


def test_a_cup_final_does_not_end_the_season():
    league = random_season("NBA", 40)
    cup_final = league.games.iloc[[300]].assign(playoff=True).set_axis(["cup"])
    forecast = simulate_season(with_games(league, pd.concat([league.games, cup_final])), 100)
    assert "taken to be 82 games" in forecast.notes[0] and not forecast.settled["title"].any()


def test_without_lines_the_settings_for_lines_are_not_used():
    league = random_season("MLB", 40)
    with_lines, without = (simulate_season(league, 50, use_lines=lines).table for lines in (True, False))
    pd.testing.assert_frame_equal(with_lines, without)


def test_before_a_season_lines_leave_as_much_doubt_as_results_do(shared):
    league = shared.nfl_league().seasons(2008, 2013)
    with_lines, without = (
        simulate_season(league, 10, week=1, use_lines=lines).strengths.sd.mean() for lines in (True, False)
    )
    assert with_lines == pytest.approx(without, rel=0.03)


def test_soccers_final_points_miss_their_forecasts_by_about_the_sd_given(shared):
    league = shared.downloaded("EPL").seasons(2010, 2014)
    ratings, misses = fit_ratings(league, True), []
    for season in range(2011, 2015):
        forecast = forecast_season(ratings, gather_season(league, season, 10), 300)
        final = league_table(league, season)["points"][forecast.standings.index].to_numpy()
        points = forecast.runs.by_team["points"]
        misses += list((final - points.mean(axis=0)) / points.std(axis=0))
    assert np.std(misses) == pytest.approx(1, abs=0.12)
