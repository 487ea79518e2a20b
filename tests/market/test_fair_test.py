"""A model gets credit only for what it could have known, in the library and on every view."""

import numpy as np
import pytest

import sportsreg_core as sr
from sportsreg_core.lines import Forecast, make_forecast
from sportsreg_core.market import compare, judge, read_market
from tests.leagues import with_games, with_model
from tests.pages import charts, figures, open_page, words

VIEWS = ["Verdict", "Error-weighted", "Calibration", "Bets"]


@pytest.fixture(scope="module")
def nfl_open(shared, nfl):
    return read_market(sr.add_files(nfl, shared.NFELO), "open")


@pytest.fixture(scope="module")
def early():
    """A league whose lines move on news, and a model that knows only something else: an error in the open."""
    league = sr.simulate_league(seed=4)
    error, news = np.random.default_rng(0).normal(0, [[1.6], [2.5]], (2, len(league.games))).round()
    opens = league.games["market_margin"] - error - news
    return with_model(with_games(league, league.games.assign(open_margin=opens)), "Mine", opens + error)


def test_the_library_and_the_app_give_one_verdict(nfl):
    nfl = nfl.seasons(2014, 2015)
    blend = sr.fit_blend(nfl, sr.predict_margins(nfl))
    assert blend.games == (nfl.played["season"] > 2014).sum()
    assert blend.summary in words(open_page("market_blend", nfl))


def test_our_ratings_do_not_beat_the_open_without_late_news(nfl_open):
    blend = judge(compare(nfl_open, sr.predict_margins(nfl_open.league)))
    assert (blend.verdict, blend.believable) == ("no edge", True)


@pytest.mark.parametrize("name", ["nfelo", "Ratings with past lines"])
def test_nobodys_word_makes_a_late_model_early(nfl_open, name):
    blend = judge(compare(nfl_open, make_forecast(nfl_open.league, name), made_before_open=True))
    assert blend.gain.low > 0
    assert (blend.verdict, blend.beats_market, blend.believable) == ("not a fair test", False, False)


def test_a_column_of_nfelo_is_known_for_what_it_is(nfl_open):
    league = nfl_open.league
    assert sr.fit_blend(league, league.models["nfelo"]).in_sample


def test_a_model_that_knows_the_close_is_not_believed(nfl_open):
    games = nfl_open.league.games
    close, noise = games["market_margin"], np.random.default_rng(0).normal(size=len(games))
    for model in (close, close + noise, close + 3 * noise, (close + games["open_margin"]) / 2):
        blend = judge(compare(nfl_open, Forecast(model, known_by="open"), made_before_open=True))
        assert not blend.believable and "too closely" in blend.summary


def test_a_users_model_beats_the_open_once_they_say_that_it_was_earlier(early):
    unsaid, said = (
        sr.fit_blend(early, "Mine", against="open", made_before_open=word) for word in (False, True)
    )
    assert (unsaid.verdict, said.verdict) == ("not a fair test", "beats the market")
    app = open_page("market_blend", early, against="Open")
    assert unsaid.summary in words(app) and not figures(app)
    assert said.summary in words(app.toggle[0].set_value(True).run())


@pytest.mark.parametrize("view", VIEWS)
def test_no_view_shows_figures_for_a_model_that_cannot_be_believed(early, view):
    league = early.seasons(2024)
    league = with_model(league, "Leak", league.played["margin"] / 2)
    for model, verdict in (("Leak", "Too good to be true"), ("Mine", "Not a fair test")):
        app = open_page("market_blend", league, market_blend_view=view, model=model, against="Open")
        assert verdict in words(app)
        assert not (figures(app) or app.dataframe or charts(app))


def test_a_soccer_forecast_counts_a_draw_as_half_a_win(shared):
    league = shared.uploaded("E0_2425.csv")
    chances = sr.predict_games(league)
    blend = sr.fit_blend(league, chances["home_win"] + chances["draw"] / 2, "win_probability")
    # Read as outright, they would come to 0.6 goals more.
    assert (blend.comparison.scored["model"] - chances["margin"]).mean() == pytest.approx(0, abs=0.1)
    with pytest.raises(sr.SportsRegError, match="winning outright"):
        sr.fit_blend(league, chances["home_win"], "win_probability")
