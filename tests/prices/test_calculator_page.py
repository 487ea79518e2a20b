import pytest

import sportsreg_core as sr
from sportsreg_core.margins.stored import shipped_margins
from tests.margins.leagues import league_of, soccer_league
from tests.pages import charts, open_page, words

JOURNEY = {"team": "KC", "opponent": "DEN", "my_line": "-4.5", "line": "-3", "odds": "-120"}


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
    app.slider(key="shade").set_value(1.5).run()
    assert "No bet on KC -3 at -120" in words(app)


@pytest.mark.parametrize(
    ("url", "said"),
    [
        ({"my_line": "4.5"}, "The two lines favour different teams"),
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
            "KC to win at +100: it wins 60.0% and loses 40.0%, for an EV of +20.0%",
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
        ({"calculator_view": "Ladder"}, "Buying the half point to KC -2.5 pays"),
        ({"calculator_view": "Ladder", "line": "-5"}, "Buying the half point to KC -4.5 does not pay"),
        ({"calculator_view": "Heat map"}, "has an edge once your line passes KC -3.4"),
        ({"calculator_view": "Teaser"}, "break-even 73.9% a leg"),
        ({"calculator_view": "Parlay"}, "No bet on this 2-leg parlay at +264: it wins 25.0%"),
        ({"calculator_view": "Parlay", "parlay_2_odds": "7%%"}, "Leg 2, price: Those are not odds"),
        ({"calculator_view": "No vig", "prices": "-110,-110"}, "a chance of 50.0% by every method"),
        ({"calculator_view": "Closing line", "closing_line": "-3"}, "KC -3 at -120 did not beat the close"),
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
    app = open_page("ev_calculator", soccer_league(), my_line="PK", line="+0.25")
    assert [trace["name"].rsplit(" ", 1)[0] for trace in charts(app)[0]["data"]] == [
        "Loss",
        "Half win",
        "Win",
    ]
    app = open_page(
        "ev_calculator", soccer_league(), bet="Moneyline", belief="Win probability", my_chance="45%"
    )
    assert "it wins 45.0% and loses 55.0%" in words(app)
