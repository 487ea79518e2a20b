"""Fetches prices from The Odds API (version 4) with the user's own key.

The key travels in the address, so no address, and no error that holds one, may leave this module.
"""

import logging
import os
import re
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from math import ceil
from typing import Self

import requests

from sportsreg_core.errors import DataError, MissingData, SportsRegError
from sportsreg_core.games.league import League, check_league
from sportsreg_core.games.reading.odds_reply import MARKETS, read_reply
from sportsreg_core.shipped import read_toml
from sportsreg_core.sources import http

NAME, SITE, SERVICE = "The Odds API", "https://the-odds-api.com", "https://api.the-odds-api.com/v4"
REGIONS = {"us": "US", "us2": "US, further books", "uk": "UK", "eu": "Europe", "au": "Australia"}
BOOKS: dict[str, str] = read_toml("books")["odds_api"]
_KEYS = {title.casefold(): key for key, title in BOOKS.items()}
# These fill the places that a request leaves free, the sharpest first. They help to set the fair price.
_REFERENCES = ("pinnacle", "betfair_ex_eu", "betus", "bovada", "betonlineag", "fanduel", "draftkings")
_BOOKS_A_REGION = 10
_NO_KEY = f"{NAME} does not know that key. Copy it again from your account at the-odds-api.com."
_REFUSALS = {
    "MISSING_KEY": _NO_KEY,
    "INVALID_KEY": _NO_KEY,
    "DEACTIVATED_KEY": f"That key has been deactivated. Get a new one from {NAME}.",
    "OUT_OF_USAGE_CREDITS": "The key's quota of credits is spent. Wait for it to renew, or paste prices.",
}


class ServiceUnreachable(DataError):
    """The network or the service failed, or is busy, so a later call may succeed."""


@dataclass(frozen=True)
class OddsRequest:
    """Whose prices to ask for: these books, by the service's keys, or with none every book of a region."""

    books: Sequence[str] = ()
    region: str = "us"

    @classmethod
    def covering(cls, books: Collection[str], region: str = "us") -> Self:
        """The request for a bettor's books: by name if the service's keys are known, or else a region."""
        named = all(book.casefold() in _KEYS or re.fullmatch("[a-z_]+", book) for book in books)
        return cls(tuple(books) if named else (), region)

    @property
    def keys(self) -> list[str]:
        """The service's keys for the books, and for as many sharp ones as cost nothing more."""
        books = self.books.split(",") if isinstance(self.books, str) else self.books
        names = (str(book).strip().casefold() for book in books)
        chosen = list(dict.fromkeys(_KEYS.get(name, name) for name in names))
        free_places = -len(chosen) % _BOOKS_A_REGION
        return chosen + [key for key in _REFERENCES if key not in chosen][:free_places]

    @property
    def cost(self) -> int:
        """The credits that it takes at most: one for each market and region, where ten books are a region."""
        return len(MARKETS) * (ceil(len(self.keys) / _BOOKS_A_REGION) or str(self.region).count(",") + 1)


@dataclass(frozen=True)
class OddsReply:
    """The service's answer, with the credits that it cost and those left, where it says."""

    content: bytes = field(repr=False)
    cost: int | None
    credits_left: int | None

    @property
    def quota(self) -> str:
        """A sentence on the credits; empty if the service gave no figures."""
        if self.cost is None or self.credits_left is None:
            return ""
        return f"The last fetch cost {self.cost} credits: {self.credits_left:,} credits left."


def fetch_odds(
    league: League,
    key: str | None = None,
    *,
    books: Sequence[str] = (),
    region: str = "us",
    sport: str | None = None,
) -> League:
    """The league with each book's current spreads, totals and moneylines from The Odds API.

    The key is by default the one in ODDS_API_KEY. `sport` is the service's name for a league that SportsReg
    does not know, such as "soccer_usa_mls". `league.notes` gains the credits left and any event left out.
    Sharp books are fetched beside yours, for no more credits, so give `books` to `shop` too.

    >>> import sportsreg_core as sr
    >>> sr.fetch_odds(sr.download("NFL"), books=["FanDuel", "BetMGM"])  # doctest: +SKIP
    """
    check_league(league)
    reply = request_odds(sport or odds_key(league), key or own_key(), OddsRequest(books, region))
    prices = read_reply(league, NAME, reply.content)
    notes = (f"{NAME}: {note}" for note in (f"{prices.summary} {reply.quota}".strip(), *prices.notes))
    return replace(prices.league, notes=tuple(dict.fromkeys([*prices.league.notes, *notes])))


def own_key() -> str:
    """The key in ODDS_API_KEY, or an empty text."""
    return os.environ.get("ODDS_API_KEY", "").strip()


def odds_key(league: League) -> str:
    """The service's name for a league. Raises MissingData if it has none."""
    if key := league.rules.odds_key:
        return key
    raise MissingData(f"{league.name} is not a league that SportsReg can fetch prices for.")


def request_odds(sport: str, key: str, request: OddsRequest) -> OddsReply:
    """Ask the service for one sport's prices, with this key and never any other."""
    if not re.fullmatch(r"\w+", str(sport), re.ASCII):
        raise SportsRegError("A sport is named as the service names it, such as soccer_usa_mls.")
    region = str(request.region).casefold()
    whose = {"bookmakers": ",".join(request.keys)} if request.books else {"regions": region}
    # Decimal prices come rounded: -110 would be 1.91.
    return call(f"sports/{sport}/odds", key, {"markets": ",".join(MARKETS), "oddsFormat": "american"} | whose)


def call(path: str, key: str, parameters: dict[str, str]) -> OddsReply:
    """One call to the service. Its DataError tells a wrong key from a spent quota."""
    if not isinstance(key, str) or not key.strip():
        raise DataError(f"{NAME} needs a key of your own. A free one is at the-odds-api.com.")
    # Not raised from within a handler, so that no first error stays behind it as its context.
    with suppress(http.Unreachable), requests.Session() as session:
        reply = http.ask(session, f"{SERVICE}/{path}", NAME, parameters | {"apiKey": key.strip()})
        if reply.status_code != requests.codes.ok:
            raise _refusal(reply)
        return OddsReply(reply.content, _credits(reply, "last"), _credits(reply, "remaining"))
    raise ServiceUnreachable(
        f"{NAME} could not be reached, or was too slow. Check your connection, and try again."
    )


def _refusal(reply: http.Reply) -> DataError:
    """The error for an answer that is not prices. The service's own words could quote the key."""
    found = re.search(rb'"error_code"\s*:\s*"([A-Z]+(?:_[A-Z]+)+)"', reply.content)
    code = found[1].decode() if found else ""
    if code in _REFUSALS:
        return DataError(_REFUSALS[code])
    if reply.status_code == requests.codes.too_many_requests:
        return ServiceUnreachable(f"{NAME} is getting too many requests. Try again in a few seconds.")
    if code:
        return DataError(f"{NAME} refused the request ({code}). Check the league, and the books or region.")
    return ServiceUnreachable(f"{NAME} answered {reply.status_code} in place of prices. Try again later.")


def _credits(reply: http.Reply, which: str) -> int | None:
    whole = reply.headers.get(f"x-requests-{which}", "").partition(".")[0]
    return int(whole) if whole.isdecimal() else None


def _hide_key(record: logging.LogRecord) -> bool:
    message = record.getMessage()
    if "apiKey=" in message:
        record.msg, record.args = re.sub(r"apiKey=[^&\s]*", "apiKey=hidden", message), ()
    return True


# urllib3 logs the address of each request, and a logger's filter does not cover those below it.
for _part in ("connectionpool", "connection", "poolmanager", "response", "util.retry"):
    logging.getLogger(f"urllib3.{_part}").addFilter(_hide_key)
