"""A bettor's settings, and the stakes and prices that follow from them."""

from collections.abc import Collection
from dataclasses import dataclass
from math import inf, isfinite
from numbers import Real

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from sportsreg_core.errors import SportsRegError
from sportsreg_core.games.reading.vocabulary import known_book
from sportsreg_core.games.teams import squash
from sportsreg_core.prices.checks import check_kind, check_word
from sportsreg_core.prices.odds import ODDS_FORMATS, format_odds
from sportsreg_core.stats import Floats, Ints

BANKROLLS, FRACTIONS = (1.0, 1e9), (0.05, 1.0)
MOST_AT_RISK = 0.5


@dataclass(frozen=True)
class Staking:
    """How a bettor stakes and reads prices."""

    bankroll: float = 1000.0
    fraction: float = 0.25
    """Of the Kelly stake."""
    odds_format: str = ODDS_FORMATS[0]
    books: Collection[str] = ()
    """Where the bettor has accounts; empty for every book."""
    weekly_limit: float | None = None
    """The most to stake in any seven days."""
    staked: float = 0.0
    """In the last seven days, by the bet log."""

    def __post_init__(self) -> None:
        check_kind(Collection, self.books)
        object.__setattr__(self, "books", (self.books,) if isinstance(self.books, str) else tuple(self.books))
        check_kind(str, *self.books)
        for name, value, (low, high) in (
            ("bankroll", self.bankroll, BANKROLLS),
            ("fraction of Kelly", self.fraction, FRACTIONS),
            ("weekly limit", 0 if self.weekly_limit is None else self.weekly_limit, (0, BANKROLLS[1])),
        ):
            if not (isinstance(value, Real) and low <= float(value) <= high):
                raise SportsRegError(f"A {name} is a number from {low:,.2f} to {high:,.2f}.")
        check_word(self.odds_format, ODDS_FORMATS, "An odds format")

    @property
    def left(self) -> float:
        """What remains of the weekly limit; infinite with no limit."""
        return inf if self.weekly_limit is None else max(round(self.weekly_limit - self.staked, 2), 0.0)

    def has_account(self, book: str) -> bool:
        """Whether this is one of the bettor's books, however a feed or a sheet spells it."""
        return not self.books or plain_name(book) in map(plain_name, self.books)

    def stake(self, kelly: float) -> float:
        """The money to put on one bet with this Kelly share, within the weekly limit."""
        return min(self.bankroll * self.fraction * kelly, self.left)

    def within_limit(self, stakes: ArrayLike) -> Floats:
        """Several stakes, cut alike to whole cents if together they would pass the weekly limit."""
        wanted = np.asarray(stakes, dtype=float)
        total = float(np.nansum(wanted))
        return wanted if total <= self.left else np.floor(100 * wanted * self.left / total) / 100

    def price(self, odds: float) -> str:
        """Decimal odds in the bettor's format; empty where there are none."""
        return format_odds(odds, self.odds_format) if isfinite(odds) else ""


def plain_name(book: str) -> str:
    """The same for every spelling of a book."""
    return squash(known_book(book) or book)


def size_stakes(offers: pd.DataFrame, staking: Staking) -> Floats:
    """The money to put on each side's `best` offer that is not `made`, from its `kelly` share as if alone.

    Bets on one `game` of a `league` win and lose together, so they share the largest of their stakes, less
    what is `at_risk` on it already. That is Kelly's answer for bets that always agree, and errs low for any
    others. Then each `day`'s stakes are capped, and all are cut to the weekly limit.
    """
    stakes, edge = np.zeros(len(offers)), np.asarray(offers["best"] & (offers["kelly"] > 0))
    if not edge.any():
        return stakes
    bets = offers[edge]
    alone, game = staking.bankroll * staking.fraction * bets["kelly"], [bets["league"], bets["game"]]
    room = (alone.groupby(game).transform("max") - bets["at_risk"]).clip(lower=0)
    unmade = alone.where(~bets["made"], 0.0)
    room = room.clip(upper=unmade.groupby(game).transform("max"))
    shares = (room * unmade / unmade.groupby(game).transform("sum")).fillna(0).to_numpy() / staking.bankroll
    # In whole cents, so that logging a stake leaves no speck of it to bet again.
    capped = (staking.bankroll * cap_daily_stakes(shares, pd.factorize(bets["day"])[0])).round(2)
    stakes[edge] = staking.within_limit(capped)
    return stakes


def cap_daily_stakes(stakes: Floats, slates: Ints) -> Floats:
    """Cut each day's stakes alike to MOST_AT_RISK in all, since Kelly sizes a bet as if it ran alone."""
    day = np.unique(slates, return_inverse=True)[1]
    total = np.bincount(day, stakes)[day]
    return np.asarray(stakes / np.maximum(total / MOST_AT_RISK, 1))
