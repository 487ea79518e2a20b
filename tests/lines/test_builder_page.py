import sportsreg_core as sr
from sportsreg_core.lines import make_forecast
from sportsreg_core.lines.builder import Choice, build_lines
from tests.pages import assert_sound, charts, figures, open_page, words


def test_the_2011_equation_and_its_errors(shared):
    app = open_page(
        "model_builder",
        shared.uploaded("nfl2011stats.csv"),
        model_builder_view="Yards to points",
        yards="356",
    )
    said = words(app)
    assert "Points = 0.07141 × yards − 2.58814, so 356 yards is worth 22.8 points." in said
    assert "240 games" in said
    assert "it is 14.69" in figures(app)[1].help and "it is 13.53" in figures(app)[2].help


def test_a_choice_is_scored_at_once_and_kept_for_other_pages():
    app = open_page("model_builder", model_builder_view="Build your own", data="Simulated league")
    shrunk = figures(app)[0].value
    assert "worse than the market" in words(app)
    app.toggle(key="model_shrunk").set_value(False).run()
    assert_sound(app)
    assert float(figures(app)[0].value) > float(shrunk)
    app.switch_page("pages/market_blend.py").run().selectbox("model").select("Built model").run()
    assert not app.toggle("model_shrunk").value


def test_an_older_link_to_a_built_model_sets_the_builders_controls():
    league, older = sr.simulate_league(seasons=2, teams=8), ["offence", "raw", "home", "yards_per_attempt"]
    app = open_page("market_blend", league, model="Built model", built_model=older)
    choice = Choice(("yards_per_attempt",), "offence", shrunk=False)
    forecast = make_forecast(league, "Built model", choice)
    assert sr.fit_blend(league, forecast).summary in words(app)
    assert (
        app.multiselect("model_stats").value == ["yards_per_attempt"] and not app.toggle("model_shrunk").value
    )
    assert words(open_page("market_blend", league, **app.query_params)) == words(app)


def test_it_opens_on_the_ratings_and_says_why_there_is_no_market():
    said = words(open_page("model_builder"))
    assert "rates highest" in said
    assert "no betting lines, so there is no market to compare with" in said


def test_the_miss_is_the_average_miss_and_not_the_rmse():
    league = sr.simulate_league(seasons=2, teams=8)
    miss = league.played["margin"] - build_lines(league, Choice()).margins
    miss = miss[build_lines(league, Choice(shrunk=False)).margins.notna()].abs().mean()
    app = open_page("model_builder", league, model_builder_view="Build your own")
    assert f"misses the margin by {miss:.2f} points on average" in words(app)


def test_no_stats_chosen_asks_for_some():
    app = open_page("model_builder", model_builder_view="Build your own")
    assert "Choose from one to 8 stats" in words(app.multiselect(key="model_stats").set_value([]).run())


def test_ratings_for_a_past_week():
    app = open_page("model_builder", model_builder_view="Power ratings", rating_week="9")
    assert "Going into week 9 of 2019, NE rates highest" in words(app)


def test_the_caption_counts_the_games_that_are_scored():
    app = open_page("model_builder", model_builder_view="Build your own")
    assert f"{figures(app)[0].detail} played" in words(app)


def test_a_team_has_one_rating_on_every_page_and_an_older_link_still_sets_it():
    league = sr.simulate_league(seasons=2, teams=8)
    with_lines, without = (sr.fit_ratings(league, each).table()["rating"] for each in (True, False))
    best = with_lines.idxmax()
    assert f"{best} rates highest, {with_lines[best]:+.1f}" in words(open_page("model_builder", league))
    (on_team,) = (
        each
        for each in charts(open_page("team", league, team=best))[0]["data"]
        if "dash" in each.get("line", {}) and each["name"] == best
    )
    assert f"{on_team['y'][-1]:+.1f}" == f"{with_lines[best]:+.1f}" != f"{without.max():+.1f}"
    app = open_page("model_builder", league, rating_lines="false")
    assert f"rates highest, {without.max():+.1f}" in words(app) and "rating_lines" not in app.query_params
    assert not app.switch_page("pages/season.py").run().toggle("start_lines").value
