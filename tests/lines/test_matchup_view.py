"""The matchup view, on its own."""

import re

import pytest

from tests.lines.test_line_ups import with_players
from tests.lines.test_matchup import under_way
from tests.pages import assert_sound, open_page, words


def open_matchup(name, **url):
    return open_page("this_week", under_way(name), this_week_view="Matchup", **url)


@pytest.mark.parametrize(("name", "bet"), [("EPL", "Both teams to score"), ("NHL", "Draw in regulation")])
def test_goals_get_every_market(name, bet):
    app = open_matchup(name)
    [html] = (each.proto.body for each in app.get("html") if "<table" in each.proto.body)
    assert re.findall(r"<thead><tr><th>(.+?) <", html) == ["Sides", "Totals", "Correct score"]
    assert f">{bet}<" in html.partition("Correct score")[0]
    assert "do not beat the closing line" in words(app)


def lines_said(app):
    found = re.search(
        r"fair line of \w+ (?:at )?(\S+)\. Without your change it is \w+ (?:at )?(\S+)\.", words(app)
    )
    return map(float, found.groups())


def test_a_player_who_is_out_moves_the_line():
    app = open_page("this_week", with_players(), this_week_view="Matchup", team="DEN", away="WAS")
    (out,) = (each for each in app.multiselect if each.label == "Out for DEN")
    after, before = lines_said(out.select("Nikola Jokic").run())
    assert 3 < after - before < 10


def test_a_goalie_can_be_named():
    app = open_matchup("NHL", team="WPG", away="CHI")
    (goalie,) = (each for each in app.selectbox if each.label == "WPG goalie")
    after, before = lines_said(goalie.select("C. Hellebuyck").run())
    assert after < before


def test_a_new_quarterback_moves_the_line_and_stays_with_his_game():
    app = open_matchup("NFL", team="KC", away="SEA")
    starter = app.selectbox("starter_KC_any")
    assert starter.value == "Patrick Mahomes"
    assert_sound(starter.select("Blaine Gabbert").run())
    after, before = lines_said(app)
    assert after > before + 2
    assert "your change" not in words(app.selectbox("chosen_team").select("BUF").run())
