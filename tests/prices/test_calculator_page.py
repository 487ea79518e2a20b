import re
from functools import cache

import pytest

import sportsreg_core as sr
from sportsreg_core.games import TYPED_BOOK
from sportsreg_core.margins.stored import shipped_margins
from sportsreg_core.workspace import BetLog, Workspace, today
from sportsreg_core.workspace.home import home_path
from tests import live, odds_service
from tests.betting.books import GAME, with_reply
from tests.margins.leagues import league_of, soccer_league
from tests.pages import charts, figures, open_page, words

JOURNEY = {"team": "KC", "opponent": "DEN", "my_line": "-4.5", "line": "-3", "odds": "-120"}
LEGS = {"1_my_line": "+2.5", "1_line": "+2.5", "2_my_line": "-7.5", "2_line": "-7.5"}
TEASER = {"calculator_view": "Teaser", "teaser_odds": "-120"} | {f"teaser_{key}": LEGS[key] for key in LEGS}
PARLAY = {"calculator_view": "Parlay", "parlay_1_odds": "-110", "parlay_2_odds": "-110"}
PARLAY |= {f"parlay_{key}": LEGS[key] for key in LEGS}
CLOSE = {"calculator_view": "Closing line", "closing_line": "-3"}
CLOSE |= {"closing_odds": "-105", "closing_other_odds": "-105"}
VIEWS = ["One bet", "Compare", "Parlay", "Teaser", "No vig", "Closing line"]


def test_a_link_opens_the_bet_filled_in():
    app = open_page("ev_calculator", **JOURNEY, bankroll="2000", kelly="0.5")
    bet = sr.price_spread(shipped_margins().distribution(4.5), -3, -120)
    assert (
        f"Bet {1000 * bet.kelly:.2f} on KC -3 at -120: it wins {bet.win:.1%}, pushes {bet.push:.1%}"
        in words(app)
    )
    assert "makes KC a 4.5-point favourite, 67% to win. The bet needs KC to win by more than 3" in words(app)
    assert [trace["name"] for trace in charts(app)[0]["data"]] == [
        f"Loss {bet.loss:.1%}", f"Push {bet.push:.1%}", f"Win {bet.win:.1%}",
    ]  # fmt: skip
    app.text_input(key="my_line").set_value("-3").run()
    assert "No bet on KC -3 at -120" in words(app)


@pytest.mark.parametrize(
    ("url", "said"),
    [
        ({"line": "-3¼"}, "KC -3.25 at -120: it wins 52.8%, half loses 8.7% and loses 38.5%"),
        ({"odds": "5/6"}, "Price: -120 = 1.833 = 5/6 = 54.5%"),
        (
            {
                "belief": "Win probability",
                "my_chance": "60",
                "bet": "Moneyline",
                "moneyline": "evens",
                "playoff": "true",
            },
            "KC ML at +100: it wins 60.0% and loses 40.0%, for an EV of +20.0%",
        ),
        ({"belief": "Expected margin", "my_margin": "0", "line": "PK", "odds": "+100"}, "No bet on KC PK"),
        (
            {"belief": "Sharp book", "sharp_line": "-3", "sharp_odds": "-130", "sharp_other_odds": "+130"},
            "Fair price -130",
        ),
        (
            {"bet": "Under", "my_total": "44.5", "total": "44.5", "odds": "-110"},
            "No bet on Under 44.5 at -110: it wins 50.0%",
        ),
        (
            {"calculator_view": "Compare", "odds": "-105", "line_2": "-2.5", "odds_2": "-125"},
            "Take KC -3 at -105",
        ),
        ({"calculator_view": "Ladder"}, "so KC -2.5 at -14"),
        ({"calculator_view": "Ladder", "line": "-5"}, "so KC -4.5 at -12"),
        ({"team": "Chiefs 1H"}, "“1H” is not understood"),
        ({"team": "Oak Lane"}, "on Oak Lane -3 at -120"),
        ({}, "EV is 0 at KC -3.4"),
        ({"calculator_view": "Compare", "line_2": "ML", "odds_2": "-210"}, "for KC ML at -210"),
        (TEASER, "break-even 73.9% a leg"),
        (PARLAY, "No bet on this 2-leg parlay at +264: it wins 25.0%"),
        (PARLAY | {"parlay_2_odds": "7%%"}, "Leg 2, price: Those are not odds"),
        ({"calculator_view": "No vig", "prices": "-110,-110"}, "a chance of 50.0% by every method"),
        (CLOSE, "KC -3 at -120 did not beat the close"),
        (PARLAY | {"parlay_1": "Moneyline", "parlay_1_my_line": "0.62"}, "62% to win the game"),
        (PARLAY | {"parlay_1": "Moneyline", "parlay_1_my_line": "62"}, "62% to win the game"),
    ],
)
def test_answers(url, said):
    assert said in words(open_page("ev_calculator", **JOURNEY | url))


def test_a_mistyped_field_is_named_and_every_control_stays():
    app = open_page("ev_calculator", odds="-50")
    assert "Price: American odds of -50 are impossible" in words(app)
    assert len(app.text_input) == len(open_page("ev_calculator").text_input)


def test_baseball_opens_on_a_chance_and_a_run_line():
    said = words(open_page("ev_calculator", league_of([1, -4, 2], sport="MLB")))
    assert "Team A -1.5 at +140" in said
    assert "62% to win" in said
    assert "EV is 0 at 5" in said


def test_soccer_has_half_wins_and_a_moneyline_that_loses_on_a_draw():
    app = open_page("ev_calculator", soccer_league(), my_line="PK", line="+0.25", odds="1.9")
    assert [trace["name"].rsplit(" ", 1)[0] for trace in charts(app)[0]["data"]] == [
        "Loss",
        "Half win",
        "Win",
    ]
    app = open_page(
        "ev_calculator",
        soccer_league(),
        bet="Moneyline",
        belief="Win probability",
        my_chance="45%",
        moneyline="2.3",
    )
    assert "it wins 45.0% and loses 55.0%" in words(app)


def test_the_draw_is_priced_from_its_own_chance():
    app = open_page("ev_calculator", soccer_league(), bet="Draw", my_draw="30%", draw_odds="3.6")
    assert "Bet 7.69 on Draw at +260: it wins 30.0% and loses 70.0%, for an EV of +8.0%" in words(app)


def test_a_teaser_that_loses_a_leg_to_a_push_pays_the_books_own_price():
    three = TEASER | {"legs": "3", "teaser_odds": "+160", "teaser_3_my_line": "-9", "teaser_3_line": "-9"}
    app = open_page("ev_calculator", **three, teaser_table="-110")
    evs = [words(app), words(app.text_input(key="teaser_table").set_value("-200").run())]
    better, worse = (float(re.search(r"EV of (.+?)%", said)[1].replace("−", "-")) for said in evs)
    assert better > worse
    assert "pays less" in words(app.text_input(key="teaser_table").set_value("+200").run())


@pytest.mark.parametrize("view", VIEWS)
def test_an_example_is_labelled_and_fills_no_field(view):
    app = open_page("ev_calculator", calculator_view=view)
    assert "#### Example. " in words(app)
    assert not any(field.value for field in app.main.text_input)


def test_no_view_answers_from_a_figure_that_was_not_given():
    app = open_page("ev_calculator", team="GB", my_line="-7", line="-6.5")
    assert "fill in price." in words(app)
    app.text_input(key="odds").set_value("-110").run()
    app.button_group(key="calculator_view").set_value("Compare").run()
    assert "GB -6.5 at -110 has an EV" in words(app)
    app.text_input(key="line_2").set_value("-6").run()
    assert "fill in offer 2 price." in words(app)
    for view in ("Parlay or teaser", "No vig"):
        app.button_group(key="calculator_view").set_value(view).run()
        assert "fill in" in words(app) and not figures(app)
    app.button_group(key="calculator_view").set_value("One bet").run()
    app.selectbox(key="belief").set_value("Closing line").run()
    assert "fill in closing line" in words(app) and not figures(app)
    app.selectbox(key="belief").set_value("Line")
    app.selectbox(key="bet").set_value("Over").run()
    assert "fill in your total; book's total; price." in words(app)


@pytest.mark.parametrize(
    ("url", "meant"),
    [
        ({"my_line": "-45"}, "your own line to be KC -4.5"),
        ({"my_line": "4.5"}, "your own line to be KC -4.5"),
        ({"odds": "120"}, "KC -3 at -120"),
        ({"calculator_view": "Compare", "line_2": "2.5", "odds_2": "-125"}, "KC -2.5 at -125"),
        (TEASER | {"teaser_2_line": "7.5"}, "Leg 2 -7.5"),
        (TEASER | {"teaser_odds": "120"}, "A teaser at -120"),
        (PARLAY | {"parlay_1_odds": "11"}, "Leg 1 +2.5 at -110"),
        (CLOSE | {"closing_other_odds": "105"}, "-105 and -105"),
    ],
)
def test_a_typo_is_held_back_until_it_is_confirmed(url, meant):
    app = open_page("ev_calculator", **JOURNEY | url)
    assert meant in words(app).partition("Did you mean")[2]
    assert not figures(app)
    # A ticket's leg and its price are confirmed one at a time.
    for _ in range(2):
        if app.main.button:
            app.main.button[0].click().run()
    assert figures(app)


@pytest.mark.parametrize(("key", "value"), [("teaser_points", 7.0), ("legs", "3")])
def test_a_teasers_price_holds_only_for_its_points_and_legs(key, value):
    app = open_page("ev_calculator", **TEASER)
    (app.selectbox if key == "legs" else app.slider)(key=key).set_value(value).run()
    assert "fill in teaser price" in words(app)
    assert not figures(app)


def test_a_link_to_the_heat_map_opens_the_ev_as_the_line_moves():
    [chart] = charts(open_page("ev_calculator", **JOURNEY, calculator_view="Heat map"))
    assert chart["data"][0]["name"] == "KC -3 at -120"


@pytest.fixture
def priced(shared, monkeypatch):
    monkeypatch.setenv("SPORTSREG_NOW", odds_service.NOW)
    return this_season()


@cache
def this_season():
    return with_reply().seasons(2025)


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("Cowboys +3 -110", "No bet on DAL +3 at -110"),
        ("Cowboys +3", "Bet DAL +3 at +1"),
        ("Lions team total o27.5 -110", "on DET team total Over 27.5 at -110"),
        ("DAL ML +150 50% boost", "on DAL ML at +225, as boosted: its EV is +"),
        ("DAL ML +150 bonus bet", "A bonus bet on DAL ML at +150 is worth 60%"),
        ("Cowboys 1H +1.5 -110", "“1H” is not understood"),
        ("Cowboys -3 +100", "Did you mean DAL +3 at +100"),
        ("Cowboys or Draw +120", "settled before overtime"),
        ("Los Angeles -3 -110", "Choose which"),
    ],
)
def test_a_typed_bet_is_priced_by_the_market(priced, text, said):
    assert said in words(open_page("ev_calculator", priced, typed_bet=text))


def test_the_boards_link_opens_its_own_game(priced):
    said = words(open_page("ev_calculator", priced, typed_bet="Lions +4.5 -110", game="2025_DET_LA"))
    assert "DET +4.5 in DET at LA" in said


def test_the_stake_is_the_boards_and_a_logged_bet_is_not_advised_again(priced):
    board = open_page("this_week", priced)
    board.text_input("typed_offer").input("DAL +3.5 -102; DAL ML +175").run()
    offers = today.today([sr.workspace.SavedQuotes(Workspace(home_path())).onto(priced)])
    typed = offers[offers["book"] == TYPED_BOOK].set_index("name")["stake"]
    assert typed.min() > 0
    app = open_page("ev_calculator", priced, typed_bet="DAL ML +175")
    assert f"Bet {typed['DAL ML']:.2f} on DAL ML" in words(app) and "shares one stake" in words(app)
    BetLog(Workspace(home_path())).add(priced, GAME, market="moneyline", side="away", odds=175, stake=5)
    link = {"team": "DAL", "bet": "Moneyline", "my_line": "+2", "moneyline": "+175"}
    for url in (link, {"typed_bet": "DAL ML +175"}):
        said = words(open_page("ev_calculator", priced, **url))
        assert "#### No " in said and "You have made this bet" in said


def test_pricing_a_bet_in_a_browser(app, visitor):
    def type_in(label, text):
        field = visitor.get_by_role("textbox", name=label, exact=True)
        field.fill(text)
        field.press("Enter")
        live.settle(visitor)
        return live.answer(visitor)

    live.visit(visitor, f"{app.url}/ev_calculator")
    assert live.answer(visitor).startswith("Example.")
    assert "fill in book's line; price." in type_in("Your line", "-45")
    type_in("Book's line", "-3")
    assert "looks like a typo" in type_in("Price", "-120")
    priced = type_in("Your line", "-4.5")
    assert priced.startswith("Bet ")
    live.visit(visitor, visitor.url)
    assert live.answer(visitor) == priced
