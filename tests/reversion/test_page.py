"""The Half-life explorer says what the core found."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import sportsreg_core as sr
from sportsreg_core.games.assemble import assemble_team_rows
from sportsreg_core.reversion import fit as fitting
from sportsreg_core.reversion.shifts import SHIFT
from sportsreg_ui.views.half_life.form import hot_and_cold
from tests.pages import charts, figures, open_page, words
from tests.reversion.known_truth import Truth, draw_league


@pytest.fixture(scope="module")
def simulated():
    return sr.simulate_league(3, seasons=2)


def test_the_ranking_opens_on_the_most_and_least_real_metrics():
    share = sr.fit_reversion(sr.load_sample(), "yards_per_game").real_share(4).value
    app = open_page("half_life")
    assert f"Of a 4-game streak in yards per game, about {share:.0%} is real; in fumble recovery" in words(
        app
    )
    assert charts(app)[0]["layout"]["yaxis"]["ticktext"][0] == "Yards per game: 41%"


@pytest.mark.parametrize("view", ["Ranking", "Reversion path", "Team season", "Fades", "Hot and cold"])
def test_the_streak_slider_redraws_without_refitting(view, monkeypatch):
    app = open_page("half_life", half_life_view=view)
    before = charts(app)
    monkeypatch.setattr(fitting, "maximise", None)
    app.slider(key="streak_games").set_value(7).run()
    assert not app.exception
    assert charts(app) != before


def test_a_link_reopens_a_chosen_chart():
    link = {"rank_by": "Games to stabilise", "ranked": ["Sack rate", "Interception rate"]}
    app = open_page("half_life", **link, talent_seasons=["2012", "2019"])
    games = sr.fit_reversion(sr.load_sample().seasons(2012, 2019), "sack_pct").stabilization_games
    assert f"an average in sack rate needs about {games:.1f} games" in words(app)
    assert charts(app)[0]["layout"]["yaxis"]["ticktext"] == ["Sack rate", "Interception rate"]


def test_any_two_columns_of_a_bare_table_make_a_rate():
    league, _ = draw_league(Truth(), 0)
    link = {"metric": "One column divided by another", "rate_made": "made", "rate_attempts": "tries"}
    share = sr.fit_reversion(league, "made / tries").real_share(4).value
    app = open_page("half_life", league, half_life_view="Reversion path", **link)
    assert f"streak in made per tries, about {share:.0%} is real" in words(app)


def test_fades_are_graded_only_where_there_are_lines(simulated):
    assert "cannot be graded as bets" in words(open_page("half_life", half_life_view="Fades"))
    assert "Against the spread" in words(open_page("half_life", simulated, half_life_view="Fades"))


def test_a_teams_own_log_opens_on_its_season(shared):
    app = open_page("half_life", shared.uploaded("pfr_team_games_falcons_2019.csv"))
    assert "ATL averaged 380 in yards per game in 2019" in words(app)


def test_a_column_that_cannot_be_ranked_is_named_and_its_text_stays_text():
    rows = pd.DataFrame({"season": 1, "team": list("ABCDEF") * 10, "game_number": np.repeat(range(10), 6)})
    columns = {"<b>speed</b>": np.random.default_rng(0).normal(size=60), "capacity": 5.0}
    app = open_page("half_life", assemble_team_rows("Bare", rows.assign(**columns)))
    assert "capacity never changes" in words(app)
    assert charts(app)[0]["layout"]["yaxis"]["ticktext"] == ["&lt;b&gt;speed&lt;/b&gt;: 9%"]


def test_a_chosen_team_stays_when_the_metric_or_season_changes():
    app = open_page("half_life", half_life_view="Team season")
    for team in ("KC", "NE"):
        app.selectbox("chosen_team").set_value(team).run()
    app.selectbox("metric").set_value("sack_pct").run()
    app.selectbox("talent_season").set_value(2015).run()
    assert "NE averaged 5.7% in sack rate in 2015" in words(app)


def test_a_streak_in_yards_is_not_carried_over_to_points():
    link = {"half_life_view": "Reversion path"}
    usual = open_page("half_life", **link, metric="Points scored").slider("streak").value
    app = open_page("half_life", **link)
    app.slider("streak").set_value(10.0).run()
    app.selectbox("metric").set_value("points_per_game").run()
    assert app.slider("streak").value == usual != 10


def test_a_link_to_fades_lands_on_hot_and_cold_with_a_picture_that_names_the_stat(simulated):
    app = open_page("half_life", simulated, half_life_view="Fades")
    assert app.segmented_control("half_life_view").value == "Hot and cold"
    assert "yards per attempt" in charts(app)[0]["layout"]["meta"]


def test_a_higher_threshold_shortens_the_list_and_its_bets(simulated):
    app = open_page("half_life", simulated, half_life_view="Hot and cold", form_graded="true")
    before = [stat.value for stat in figures(app)]
    after = [stat.value for stat in figures(app.slider("fade_threshold").set_value(2.0).run())]
    assert int(after[0].split()[0]) < int(before[0].split()[0])
    assert int(after[2].split("-")[0]) < int(before[2].split("-")[0])


def test_the_headline_passes_over_form_that_may_last():
    fit = sr.fit_reversion(sr.load_sample().seasons(2019), "scoring_margin")
    players = pd.DataFrame({"so_far": [9, 5], "talent": 1, "status": [SHIFT, "Hot"]}, ["Changed", "Lucky"])
    sentence, _ = hot_and_cold(players, "so_far", fit, "in 2019")
    assert "Lucky is hot" in sentence and "nobody is clearly cold" in sentence


def test_hot_and_cold_shows_a_learned_direction_which_flips_the_list_and_its_record(simulated):
    league = replace(
        simulated, team_games=simulated.team_games.assign(punts=-simulated.team_games["pass_yards"])
    )
    app = open_page(
        "half_life", league, half_life_view="Hot and cold", form_metric="punts", form_graded="true"
    )
    assert "Lower goes with winning" in words(app)
    hot, cold, record = (stat.value for stat in figures(app)[:3])
    wins, losses, pushes = record.split("-")
    app.segmented_control("better_punts").set_value("Higher").run()
    assert [stat.value for stat in figures(app)[:3]] == [cold, hot, f"{losses}-{wins}-{pushes}"]


def test_players_are_named_by_their_position_in_words(shared):
    said = words(
        open_page(
            "half_life",
            shared.downloaded("NHL", past_seasons=1, players=True),
            subject="Players",
            half_life_view="Due to regress",
        )
    )
    assert "among goalies" in said and "NHL goalies, " in said and "(G)" not in said
