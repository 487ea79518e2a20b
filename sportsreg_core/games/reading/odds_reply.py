"""Reads a reply of The Odds API (version 4), just fetched or saved, onto a league's games."""

from __future__ import annotations

import json
import re
from collections import Counter
from collections.abc import Iterator
from typing import Any

import pandas as pd

from sportsreg_core.errors import DataError
from sportsreg_core.games.fixtures import with_fixtures
from sportsreg_core.games.league import League
from sportsreg_core.games.matching.events import find_games, league_names, on_games
from sportsreg_core.games.new_prices import NewPrices, left_out
from sportsreg_core.games.quotes import as_quotes
from sportsreg_core.games.reading.limits import check_bytes
from sportsreg_core.games.reading.tables.files import decode
from sportsreg_core.prices.markets import has_line, may_be_three_way
from sportsreg_core.prices.odds import from_american

MARKETS = {"h2h": "moneyline", "spreads": "spread", "totals": "total"}
"""The service's names for markets, and ours. Others, such as an exchange's h2h_lay, are not read."""
# How exchanges' keys start.
_EXCHANGES = ("betfair_ex", "matchbook", "smarkets", "betopenly", "kalshi", "polymarket", "prophetx")
_OFFER = ["event", "book", "market"]
_PRICE = {"time": "datetime64[ns, UTC]", "side": "str", "line": "float", "price": "float", "draws": "bool"}
_NO_TEAM = {"Over": "over", "Under": "under", "Draw": "draw"}


def is_reply(content: bytes) -> bool:
    """Whether a file is the service's JSON: a list of events, one event, or an error."""
    start = content.replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe \t\r\n")
    telltale = rb'"(bookmakers|error_code)"\s*:|^\[\s*\]\s*$'
    return start[:1] in (b"[", b"{") and bool(re.search(telltale, start))


def read_reply(league: League, name: str, content: bytes) -> NewPrices:
    """A reply's pre-game prices, American or decimal, on the league's games. Errors call it by `name`."""
    check_bytes(name, len(content))
    try:
        events, prices, notes = _tables(_events_in(name, content), league)
    except DataError:
        raise
    except (ValueError, TypeError, KeyError, AttributeError, OverflowError, RecursionError) as error:
        raise DataError(f"{name} is cut short, or is not laid out as a reply of The Odds API.") from error
    if events.empty:
        return NewPrices(league, as_quotes(), tuple(notes or ["It lists no games."]))

    named = league_names(league, events.assign(date=events["start"])).assign(start=events["start"])
    teams = dict(zip([*events["home"], *events["away"]], [*named["home"], *named["away"]], strict=True))
    in_play = events["start"] <= events["seen"]
    league = with_fixtures(league, named[~in_play])
    games = find_games(league, named)
    if games.empty:
        cause = left_out(events, f"as no game of {league.name} matches")[0]
        raise DataError(f"{name}: {cause} Choose that league's current data, and try again.")
    unmatched = events[~in_play & ~events.index.isin(games.index)]
    notes += left_out(unmatched, f"as no game of {league.name} matches")
    notes += left_out(events[in_play], "as they were in play")

    prices = prices[prices["time"] < prices["event"].map(events["start"])]
    quotes = as_quotes(on_games(league, prices.assign(side=prices["side"].replace(teams)), games))
    return NewPrices(league.add_quotes(quotes, events.assign(game=games)), quotes, tuple(notes))


def _events_in(name: str, content: bytes) -> list[Any]:
    reply: Any = json.loads(decode(name, content))
    if isinstance(reply, dict) and "error_code" in reply:
        raise DataError(f"{name} is an error from The Odds API, and holds no prices. Fetch it again.")
    # The service's history is wrapped in `data`, PowerShell's lists in `value`, and one event in nothing.
    if isinstance(reply, dict):
        reply = next((reply[wrapper] for wrapper in ("data", "value") if wrapper in reply), reply)
    return [reply] if isinstance(reply, dict) else list(reply)


def _tables(reply: list[Any], league: League) -> tuple[pd.DataFrame, pd.DataFrame, list[str]]:
    """A row for each of the league's events, a row for each sound price, and notes on the rest."""
    sport = league.rules.odds_key
    ours = [event for event in reply if sport is None or event.get("sport_key", sport) == sport]
    if reply and not ours:
        other = reply[0]["sport_key"]
        raise DataError(f"These are prices for {other}, and the league in use is {league.sport}.")
    notes = [f"Left out: {len(reply) - len(ours)} events of other leagues."] if ours != reply else []

    games = [(str(each["home_team"]), str(each["away_team"]), _time(each["commence_time"])) for each in ours]
    events = pd.DataFrame(games, columns=["home", "away", "start"])
    prices = pd.DataFrame(_prices(ours), columns=[*_OFFER, *_PRICE]).astype(_PRICE)
    prices["odds"] = _decimal(prices["price"])

    # Only soccer's usual moneyline has a draw. A book that offers one elsewhere settles on regulation time.
    regulation = ((prices["side"] == "draw") & ~prices["draws"]).groupby([prices["event"], prices["book"]])
    # In hockey it may settle everything so, but one goal in overtime never decides a line of 1.5 or 5.5.
    by_one_goal = (league.sport == "NHL") & (prices["line"].abs() % 2 != 1.5)
    lost = regulation.transform("any").astype(bool) & (may_be_three_way(prices["market"]) | by_one_goal)
    if books := sorted(set(prices.loc[lost, "book"])):
        notes.append(f"Left out, as they are for regulation time only: some prices at {', '.join(books)}.")
    prices = prices[~lost]

    # A market with a side suspended (at 1.0) or missing cannot be freed of its vig.
    usable = prices["odds"].notna() & (prices["line"].notna() | ~has_line(prices["market"]))
    sides = prices["side"].where(usable).groupby([prices[key] for key in _OFFER]).transform("nunique")
    whole = sides == 2 + (prices["draws"] & may_be_three_way(prices["market"]))
    if books := sorted(set(prices.loc[~whole, "book"])):
        notes.append(f"Left out, as a side is suspended or missing: some markets at {', '.join(books)}.")
    # The reply does not say when it was taken, but its newest price is only seconds older.
    events["seen"] = pd.Series(prices["time"].max(), events.index, prices["time"].dtype)
    return events, prices[whole & usable], notes


def _prices(events: list[Any]) -> Iterator[tuple[Any, ...]]:
    # One brand can have a book in each of several countries.
    titles = {book["key"]: book.get("title") or book["key"] for each in events for book in each["bookmakers"]}
    uses = Counter(titles.values())
    names = {key: str(title) if uses[title] == 1 else f"{title} ({key})" for key, title in titles.items()}
    names |= {key: f"{name} Exchange" for key, name in names.items() if key.startswith(_EXCHANGES)}
    for number, event in enumerate(events):
        sides = _NO_TEAM | {team: team for team in (event["home_team"], event["away_team"])}
        draws = event.get("sport_key", "").startswith("soccer")
        for book in event["bookmakers"]:
            for market in (each for each in book["markets"] if each["key"] in MARKETS):
                offer = number, names[book["key"]], MARKETS[market["key"]]
                time = _time(market.get("last_update") or book["last_update"])
                for each in market["outcomes"]:
                    outcome = sides.get(each["name"]), each.get("point"), each.get("price")
                    yield *offer, time, *outcome, draws


def _time(value: str | int) -> pd.Timestamp:
    """A time in either of the service's formats: ISO text, or seconds since 1970."""
    time = pd.Timestamp(value) if isinstance(value, str) else pd.Timestamp(int(value), unit="s")
    return (time.tz_convert("UTC") if time.tzinfo else time.tz_localize("UTC")).as_unit("ns")


def _decimal(prices: pd.Series[float]) -> pd.Series[float]:
    """Decimal odds, missing for what is no price. A reply does not say its notation, but has only one."""
    prices = prices.where(prices.abs() < 1e6)
    if (prices.dropna().abs() >= 100).mean() > 0.5:
        return from_american(prices)
    return prices.where(prices > 1)
