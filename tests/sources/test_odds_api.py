import logging
import traceback

import pytest

from sportsreg_core.errors import DataError
from sportsreg_core.sources import http, odds_api
from sportsreg_core.sources.odds_api import OddsRequest, fetch_odds
from tests import live, odds_service
from tests.odds_service import KEY
from tests.sources.replies import small_league


@pytest.fixture
def service(mirror, monkeypatch):
    monkeypatch.setitem(http._PAUSES, 429, (0,))
    return odds_service.of(mirror)


def test_a_fetch_adds_every_book_and_says_what_is_left(nfl, service, monkeypatch):
    monkeypatch.setenv("ODDS_API_KEY", f" {KEY}\n")
    league = fetch_odds(nfl)
    assert league.quotes["book"].nunique() == 12 and league.played.equals(nfl.played)
    assert "cost 3 credits: 497 credits left" in league.notes[-1]


@pytest.mark.parametrize(
    ("books", "region", "cost"),
    [((), "us,eu", 6), (["FanDuel", "Caesars"], "us,eu", 3), (list(odds_api.BOOKS)[:11], "us", 6)],
)
def test_the_cost_is_known_beforehand(service, books, region, cost):
    request = OddsRequest(books, region)
    assert request.cost == odds_api.request_odds("americanfootball_nfl", KEY, request).cost == cost


def test_books_are_chosen_by_name_or_key_and_sharp_ones_fill_the_free_places(service):
    league = fetch_odds(small_league(), KEY, books=["Caesars", "fanduel"])
    sharp = {"BetUS", "Bovada", "BetOnline.ag", "DraftKings"}
    assert set(league.quotes["book"]) == {"Market", "Caesars", "FanDuel"} | sharp and service.used == 3
    assert odds_api.OddsRequest(list("abcdefghi")).keys[9:] == ["pinnacle"]


def test_a_call_that_came_too_soon_is_tried_once_more(service):
    service.busy = 1
    assert len(fetch_odds(small_league(), KEY).quotes) > 60


@pytest.mark.parametrize(
    ("key", "state", "cause", "passing"),
    [
        ("mistyped" + KEY, {}, "does not know that key", False),
        (KEY, {"credits": 2}, "quota of credits is spent", False),
        (KEY, {"busy": 2}, "too many requests", True),
        (KEY, {"fault": (502, f"<p>No answer for apiKey={KEY}</p>".encode())}, "answered 502", True),
        (KEY, {"fault": (422, {"message": KEY, "error_code": "INVALID_REGION"})}, "INVALID_REGION", False),
        (KEY, {"fault": (200, b"<p>Log in to the wifi</p>")}, "The Odds API", False),
        (KEY, None, "could not be reached", True),
    ],
)
def test_failures_are_told_apart_and_never_show_the_key(
    service, monkeypatch, caplog, key, state, cause, passing
):
    caplog.set_level(logging.DEBUG)
    if state is None:
        monkeypatch.setenv("SPORTSREG_MIRROR", live.NO_MIRROR)
    vars(service).update(state or {})
    with pytest.raises(DataError, match=cause) as raised:
        fetch_odds(small_league(), key)
    assert raised.type is (odds_api.ServiceUnreachable if passing else DataError)
    error, said = raised.value, caplog.text
    while error:
        said += "".join(traceback.format_exception(error))
        error = error.__context__
    assert KEY not in said
    assert state is None or "apiKey=hidden" in said


@pytest.mark.parametrize(
    ("name", "cause"), [("invalid_key", "know that key"), ("out_of_credits", "is spent")]
)
def test_the_services_own_error_bodies(service, name, cause):
    service.fault = 401, (odds_service.ODDS / f"error_401_{name}.json").read_bytes()
    with pytest.raises(DataError, match=cause):
        fetch_odds(small_league(), KEY)


def test_nothing_is_asked_without_a_key_or_a_known_league(service, simulated):
    with pytest.raises(DataError, match="needs a key"):
        fetch_odds(small_league())
    with pytest.raises(DataError, match="not a league"):
        fetch_odds(simulated, KEY)
    assert service.queries == []
