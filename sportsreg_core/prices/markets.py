"""Each market once, from data/markets.toml: its sides, the figure that it settles on, and its notation."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from sportsreg_core.errors import SportsRegError
from sportsreg_core.prices.checks import check_word
from sportsreg_core.shipped import read_toml
from sportsreg_core.stats.estimate import Bools, Floats, Ints

Team = Literal["home", "away"]
Side = Literal["home", "away", "draw", "over", "under", "either", "yes", "no"]
ENDINGS = {"win": 1.0, "push": 0.0, "lose": -1.0}
FIGURES: dict[str, Callable[[Floats, Floats], Floats]] = {
    "margin": lambda home, away: home - away,
    "total": lambda home, away: home + away,
    "home score": lambda home, _: home,
    "away score": lambda _, away: away,
    "lower score": np.minimum,
}
"""What a market can settle on, from the home score and the away score."""


class Terms(NamedTuple):
    """One side of a market: its notation, and how it ends with the figure above, on and below its line."""

    notation: str
    above: str
    level: str
    below: str
    team: Team | None = None
    """The team that its notation names."""


@dataclass(frozen=True)
class Market:
    """A kind of bet that a game's score settles."""

    name: str
    settles_on: str
    """A key of FIGURES."""
    sides: Mapping[Side, Terms]
    words: str = ""
    """A pattern for what books, trackers and bettors call it."""
    has_line: bool = False
    """Without a line, the figure is held against 0."""
    is_handicap: bool = False
    """Its line has a sign, and is added to the score of the team backed."""
    may_be_three_way: bool = False
    """Some books offer the draw beside the two teams, and a tie then loses for both."""
    in_regulation: bool = False
    """It is always settled on the score before any overtime."""


def _market(name: str, sides: dict[Side, list[Any]], **facts: Any) -> Market:
    return Market(name, sides={side: Terms(*terms) for side, terms in sides.items()}, **facts)


MARKETS = {name: _market(name, **entry) for name, entry in read_toml("markets").items()}
MAIN_MARKETS = ("spread", "total", "moneyline")
"""Those that feeds and files quote, from which the rest are priced."""
MAIN_MARKET_OF = {"margin": "spread", "total": "total"}
"""By figure, the market whose line is the books' own estimate of it."""

_NAMES = np.array(sorted(MARKETS))
_SIDES = np.array(sorted({side for market in MARKETS.values() for side in market.sides}))
# By market and side, its three ENDINGS; NaN where the market has no such side.
_ENDINGS = np.full((len(_NAMES), len(_SIDES), 3), np.nan)
for _name, _rules in MARKETS.items():
    for _side, _terms in _rules.sides.items():
        _ENDINGS[_name == _NAMES, _side == _SIDES] = [ENDINGS[ending] for ending in _terms[1:4]]


def market_called(name: str) -> Market:
    """The market of this name. An unknown one is an error."""
    check_word(name, MARKETS, "A market")
    return MARKETS[name]


def settles_on(markets: ArrayLike) -> NDArray[np.str_]:
    """The figure that each of many markets, given by name, settles on."""
    return _by_market(markets, "settles_on")


def has_line(markets: ArrayLike) -> Bools:
    """Whether each of many markets has a line."""
    return _by_market(markets, "has_line")


def is_handicap(markets: ArrayLike) -> Bools:
    """Whether each of many markets has a line with a sign."""
    return _by_market(markets, "is_handicap")


def may_be_three_way(markets: ArrayLike) -> Bools:
    """Whether each of many markets can have the draw as a third side."""
    return _by_market(markets, "may_be_three_way")


def endings(markets: ArrayLike, sides: ArrayLike) -> Floats:
    """The ENDINGS of many bets, in three rows: with the figure above the line, on it and below it."""
    found = _ENDINGS[_positions(markets, _NAMES, "A market"), _positions(sides, _SIDES, "A side")]
    if np.isnan(found).any():
        raise SportsRegError("A bet's side must be one of its market's, as over and under are of a total.")
    return np.moveaxis(found, -1, 0)


def _by_market(markets: ArrayLike, fact: str) -> NDArray[Any]:
    facts = np.array([getattr(MARKETS[name], fact) for name in _NAMES])
    return np.asarray(facts[_positions(markets, _NAMES, "A market")])


def _positions(words: ArrayLike, known: NDArray[np.str_], what: str) -> Ints:
    """Where each word stands among the known ones, which are sorted."""
    asked = np.asarray(words, dtype=str)
    positions = np.minimum(np.searchsorted(known, asked), len(known) - 1)
    if (known[positions] != asked).any():
        raise SportsRegError(f"{what} is one of {', '.join(known)}.")
    return np.asarray(positions)
