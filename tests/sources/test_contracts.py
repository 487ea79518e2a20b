"""What the app counts on from each source, checked against the mirror. A league in the registry is covered.

With a network, the same checks run against the real hosts. They download every league, and with a key in
ODDS_API_KEY they spend three credits on each:

    pytest tests/sources/test_contracts.py --real-hosts
"""

import json
import os

import pandas as pd
import pytest

from sportsreg_core.errors import DataError
from sportsreg_core.games import read_reply, sport_facts
from sportsreg_core.games.clock import now
from sportsreg_core.sources import odds_api
from sportsreg_core.sources.download import refresh
from sportsreg_core.sources.registry import ADAPTERS
from tests import odds_service
from tests.mirror import go_back

# Read now, since every test starts without it.
_OWN_KEY = odds_api.own_key()
EVERY_LEAGUE = [
    pytest.param(adapter, id=adapter.name, marks=[pytest.mark.sweep] * (adapter.name != "EPL"))
    for adapter in ADAPTERS
]


@pytest.fixture
def hosts(request, monkeypatch, offline):
    """Points the test at the mirror or, only if asked, at the real hosts. Returns the odds key."""
    if request.config.getoption("--real-hosts"):
        monkeypatch.delenv("SPORTSREG_MIRROR")
        monkeypatch.delenv("SPORTSREG_NOW", raising=False)
        return _Key(_OWN_KEY)
    request.getfixturevalue("mirror")
    go_back(monkeypatch, 1)
    monkeypatch.setenv("SPORTSREG_NOW", odds_service.NOW)
    return _Key(odds_service.KEY)


class _Key(str):
    """A key that a failing test does not print among its arguments."""

    def __repr__(self):
        return "<key>"

    def required(self):
        return self or pytest.skip("ODDS_API_KEY is not set")


@pytest.mark.parametrize("adapter", EVERY_LEAGUE)
def test_a_league_downloads_whole_and_takes_the_feeds_prices(adapter, hosts):
    # The mirror has no copy of the WNBA's players.
    extras = set() if adapter.name == "WNBA" and "SPORTSREG_MIRROR" in os.environ else set(adapter.extras)
    snapshot = refresh(adapter, extras)
    league = snapshot.league
    assert snapshot.problem is None and snapshot.extras == extras
    assert league.sport == adapter.name and league.games.index.is_unique
    assert league.games["date"].notna().all() and (league.games["home"] != league.games["away"]).all()
    assert len(league.played) > 300
    # Some publishers add a season only when it is over.
    assert now().replace(tzinfo=None) - league.played["date"].max() < pd.Timedelta(days=500)
    assert league.quotes["odds"].dropna().gt(1).all()
    assert set(league.played.index) <= set(refresh(adapter).league.played.index)

    request = odds_api.OddsRequest()
    reply = odds_api.request_odds(odds_api.odds_key(league), hosts.required(), request)
    events = json.loads(reply.content)
    assert reply.cost <= request.cost and reply.credits_left >= 0
    assert (reply.cost > 0) == bool(events)
    # Out of season there are no events, and a recorded reply may be of another season than the files.
    starts = pd.to_datetime([event["commence_time"] for event in events], utc=True)
    week = (starts > now()) & (starts < now() + pd.Timedelta(days=7))
    soon = [event for event, is_soon in zip(events, week, strict=True) if is_soon and event["bookmakers"]]
    if soon:
        prices = read_reply(league, "reply", json.dumps(soon).encode())
        assert prices.quotes["game"].nunique() >= 0.9 * len(soon), prices.notes
        assert prices.quotes["odds"].between(1, 1002).all()
        spreads = prices.quotes.query("market == 'spread'").groupby(["game", "book"])["line"]
        assert spreads.sum().eq(0).all()


def test_the_odds_service_lists_every_league_for_free(hosts):
    reply = odds_api.call("sports", hosts.required(), {"all": "true"})
    listed = {sport["key"] for sport in json.loads(reply.content)}
    assert {sport_facts(adapter.name).odds_key for adapter in ADAPTERS} <= listed
    assert reply.cost == 0 and reply.credits_left >= 0


def test_the_odds_service_says_when_a_key_is_wrong(hosts):
    with pytest.raises(DataError, match="does not know that key"):
        odds_api.call("sports", "notakey", {})
