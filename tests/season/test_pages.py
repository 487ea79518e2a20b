import re

import pytest

import sportsreg_core as sr
from sportsreg_core.workspace import SavedLeagues, open_home
from sportsreg_ui.text import chance_text
from tests.leagues import steady_league
from tests.pages import assert_sound, charts, open_page, words
from tests.season.test_own_rules import SHEET


def table_of(app):
    """The standings as rows of text, headings first."""
    html = next(each.proto.body for each in app.get("html") if 'class="standings"' in each.proto.body)
    return [re.findall(r"<t[dh][^>]*>(.*?)</t", row) for row in re.findall("<tr>(.*?)</tr>", html)]


@pytest.fixture(scope="module")
def league():
    return sr.load_sample().seasons(2018, 2019).as_of(2019, 13)


def test_a_chance_is_certain_only_when_settled():
    assert [chance_text(chance) for chance in (0, 0.006, 0.5, 0.994, 1)] == [
        "<1%",
        "<1%",
        "50%",
        ">99%",
        ">99%",
    ]
    assert chance_text(1, settled=True) == "100%"


def test_the_season_page_from_table_to_bet(monkeypatch, league):
    monkeypatch.setenv("SPORTSREG_NOW", "2019-11-27")
    app = open_page("season", league)
    assert "are favourites for the title" in words(app)
    assert table_of(app)[2:4] == [["AFC East"], ["1", "NE", "10-1", *table_of(app)[3][3:]]]

    app.segmented_control(key="season_view").set_value("What if").run()
    app.segmented_control(key="pick_2019_BUF_DAL").set_value("BUF").run()
    assert_sound(app)
    assert "if BUF beat DAL (28 Nov), " in words(app)
    app.multiselect(key="later_picks").select("MIA beat NE (29 Dec)").run()
    app.multiselect(key="later_picks").select("KC beat NE (08 Dec)").run()
    assert "with 3 picks" in words(app) and len(app.query_params["later_picks"]) == 2
    assert re.search(r"with 3 picks, .* for the playoffs\.", words(app))
    next(button for button in app.button if button.label == "Clear the picks").click().run()
    assert "matters most for the playoffs" in words(app)
    app.selectbox(key="chosen_team").select("CLE").run()
    app.segmented_control(key="season_run").set_value("Win out").run()
    assert "if Cleveland Browns win out, they go from" in words(app)
    assert "10.0" in next(row for row in table_of(app) if "CLE" in row)

    app.segmented_control(key="season_view").set_value("Season bets").run()
    app.selectbox(key="chosen_team").select("DAL").run()
    app.text_input(key="season_odds").set_value("-300").run()
    assert "The fair price of Dallas Cowboys over" in words(app) and "its EV" not in words(app)
    app.text_input(key="season_line").set_value("8.5").run()
    assert "At -300 its EV is" in words(app)
    app.text_input(key="season_odds").set_value("11000").run()
    assert app.warning and "its EV" not in words(app)
    next(button for button in app.button if button.label == "It is right: price it").click().run()
    assert "At +11000 its EV is" in words(app)
    app.selectbox(key="chosen_team").select("BUF").run()
    assert app.text_input(key="season_odds").value == app.text_input(key="season_line").value == ""
    app.text_input(key="season_line").set_value("10.5")
    monkeypatch.setenv("SPORTSREG_NOW", "2019-11-30")
    app.text_input(key="season_odds").set_value("-300").run()
    assert "It gives no EV today" in words(app) and "its EV" not in words(app)


def test_the_team_page_tells_the_story(shared):
    league = shared.nfl_league().seasons(2024, 2025)
    said = words(open_page("team", league, team="CHI", team_luck="true"))
    assert "At 9-3 (.750), Chicago Bears look like a ." in said and "their record flatters them" in said
    assert "The rating assumes Caleb Williams at quarterback, who is worth" in said
    assert "Results: 7-4-1 against the spread" in said and "In close games they are 6-1" in said


def test_a_finished_season_says_how_it_ended(shared):
    germany = shared.downloaded("Bundesliga").seasons(2018)
    app = open_page("season", germany, season_view="Places")
    assert "Bayern Munich won the title. Relegated: Hannover, Nurnberg, Stuttgart." in words(app)
    assert table_of(app)[1][2:6] == ["GP", "W-D-L", "GD", "Pts"]
    assert table_of(app)[17][:6] == ["16", "Stuttgart", "34", "7-7-20", "-38", "28"]
    assert "Relegation 100%" in words(open_page("team", germany, team="Stuttgart"))
    assert "Title 100%" in words(open_page("team", sr.load_sample().seasons(2019), team="KC"))


def test_a_past_week_goes_with_the_picture_and_the_links(shared):
    england = shared.downloaded("EPL").seasons(2023)
    app = open_page("season", england, season_week="3", season_history="true", season_places="true")
    assert "season_week=3" in app.get("page_link")[0].proto.query_string
    app = open_page("season", england, season_week="38")
    app.session_state["season_picture"] = True
    picture = charts(app.run())[0]["layout"]["meta"]
    assert "going into round 38" in picture and "Points deducted: Everton 8" in picture


def test_a_coachs_rules_are_saved_from_the_first_result(tmp_path, monkeypatch):
    monkeypatch.setenv("SPORTSREG_HOME", str(tmp_path))
    for name in ("Mine", "Other"):
        SavedLeagues(open_home()[0]).create(name, [("games.csv", SHEET)])
    app = open_page("season", data="Saved: Mine")
    assert "Oak lead" in words(app) and "at least 15 earlier results" in words(app)
    app.session_state["season_rules"] = True
    next(field for field in app.run().number_input if field.label == "Points for a win").set_value(7)
    app.session_state["season_rules"] = True
    app.button(key="save_rules").click().run()
    points = [table_of(open_page("season", data=f"Saved: {name}"))[2] for name in ("Mine", "Other")]
    assert points[0][-1] == "7" != points[1][-1]


def test_an_unknown_league_in_mid_season_is_not_taken_to_be_decided():
    league = steady_league(1, seasons=1)[0]
    league = league.without(league.games.index[league.games["week"] > 6])
    assert "hold first place on the results in this data" in words(open_page("season", league))
    assert "At 3-1 (.750)" in words(open_page("hot_start", league, hot_start_view="Calculator"))


def test_only_real_games_can_be_out_of_date(league):
    assert "Not today's forecast" in words(open_page("season", league))
    assert "Not today's" not in words(open_page("season", sr.simulate_league(seasons=1, teams=8)))
