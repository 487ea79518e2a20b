import pandas as pd
import pytest

import sportsreg_core as sr
from tests.leagues import with_model
from tests.pages import charts, figures, open_page, words


@pytest.fixture(scope="module")
def simulated():
    return sr.simulate_league(3, seasons=4, teams=8)


def test_the_tuner_says_that_it_shows_simulated_data_in_place_of_the_sample():
    app = open_page("market_blend")
    assert "shows the simulated league" in words(app)
    assert "Get current NFL data" in [button.label for button in app.main.button]


def test_a_weight_set_by_hand_is_used_in_every_game_even_where_it_is_the_learned_one(simulated):
    by_season = {"blend_chart": "Season by season"}
    app = open_page("market_blend", simulated, **by_season)
    assert not app.slider and len(app.dataframe[0].value) == 4
    app = open_page("market_blend", simulated, **by_season, weight_by_hand="true", market_weight="80")
    assert app.dataframe[0].value["Weight"].tolist() == pytest.approx([80] * 4)


@pytest.mark.parametrize(
    ("old", "new"), [("Seasons", "Verdict"), ("Signals", "Error-weighted"), ("Closing value", "Bets")]
)
def test_old_links_land_on_the_view_that_took_over_and_totals_fill_it(simulated, old, new):
    app = open_page("market_blend", simulated, market_blend_view=old, blend_target="Totals")
    assert app.segmented_control("market_blend_view").value == new
    assert "the market's total" in words(app) and charts(app)


def test_with_no_past_lines_there_is_one_sentence_and_a_button_until_closes_are_saved(simulated):
    bare = simulated.with_quotes(simulated.quotes[~simulated.quotes["game"].isin(simulated.played.index)])
    app = open_page("market_blend", bare)
    assert "no past betting lines" in words(app) and not app.segmented_control
    assert [button.label for button in app.main.button] == ["Add a file of past lines"]
    closes = simulated.quotes[simulated.quotes["game"].isin(simulated.played.index[-48:])]
    saved = bare.add_quotes(closes.assign(book="FanDuel", time=pd.Timestamp("2025-09-01", tz="UTC")))
    said = words(open_page("market_blend", saved))
    assert "Too few games to tell" in said and "it has 48" in said and "not the true close" in said


def test_a_files_own_totals_are_judged(simulated):
    games = simulated.played[["date", "home", "away"]].assign(
        **{"my total": simulated.played["market_total"] + 2}
    )
    league = sr.add_files(simulated, ("mine.csv", games.to_csv(index=False).encode()))
    (name,) = league.models.columns
    assert sr.fit_blend(league, name).summary in words(
        open_page("market_blend", league, blend_target="Totals")
    )


def test_closing_value_in_soccer_is_about_the_vig_for_a_model_with_no_edge(shared):
    league = shared.downloaded("EPL", past_seasons=2).seasons(2024, 2025)
    app = open_page("market_blend", league, market_blend_view="Closing value")
    value = next(stat.value for stat in figures(app) if stat.label == "Closing line value")
    assert -5 < float(value.rstrip("%")) < -1


def test_a_model_just_added_takes_over_from_the_one_chosen_before(simulated):
    app = open_page("market_blend", simulated, model="Built model")
    app.session_state["given_league"] = with_model(simulated, "Mine", simulated.games["market_margin"] + 1)
    assert "blending in Mine" in words(app.run())
