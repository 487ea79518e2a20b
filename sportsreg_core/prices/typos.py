"""The one check that holds back a bet whose edge or sign is implausible, until it is confirmed.

An edge here is the share of decided bets that win, less the share that the price needs. A real alternate
line at its real price has an ordinary edge however far it is from the main line, and so it passes.
"""

import re
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from sportsreg_core.prices.bets import Bet, price_selections
from sportsreg_core.prices.checks import check_kind
from sportsreg_core.prices.curve import Curve
from sportsreg_core.prices.odds import format_american, format_line, parse_odds, tidy
from sportsreg_core.prices.selection import Selection
from sportsreg_core.prices.vig import STANDARD_ODDS
from sportsreg_core.stats import Distribution
from sportsreg_core.stats.estimate import Bools

USUAL_EDGE = 0.5 - 1 / STANDARD_ODDS
# About three points of an NFL spread against the market, and six against the bettor's own line.
MOST_AGAINST_MARKET, MOST_AGAINST_OWN_VIEW = 0.10, 0.20
# A long shot's edge is small even at ten times its price, so the EV has a limit too.
MOST_EV = 0.5
# The most that the chances implied by two real prices add up to.
MOST_BOOK = 1.1


@dataclass(frozen=True)
class Typo:
    """Why a bet is held back, and what was probably meant. As text, it is the message for the user."""

    reason: str
    meant: tuple[str, ...]
    """Up to two corrections in words, the likelier first."""
    figures: str
    """Names exactly what was typed, so that confirming it confirms no other bet."""

    def __str__(self) -> str:
        return f"{self.reason} Did you mean {', or '.join(self.meant)}?" if self.meant else self.reason


class _Reading(NamedTuple):
    """One thing that the user may have meant."""

    words: str
    win_rate: float
    odds: float
    sign_slip: bool = False
    """A sign is so easily lost that this reading counts even against a modest edge."""

    @property
    def edge(self) -> float:
        return self.win_rate - 1 / self.odds

    @property
    def oddness(self) -> float:
        return abs(self.edge - USUAL_EDGE)


def is_too_good(win_rate: ArrayLike, odds: ArrayLike, limit: float = MOST_AGAINST_MARKET) -> Bools:
    """Whether bets that win this share of the time are implausible at these decimal odds."""
    rate, price = np.asarray(win_rate), np.asarray(odds)
    return np.asarray((rate - 1 / price > limit) | (rate * price - 1 > MOST_EV))


def find_typo(
    game: Distribution,
    selection: Selection,
    price: str | float,
    team: str = "",
    *,
    own_view: Curve | None = None,
    confirmed: Container[str] = (),
) -> Typo | None:
    """The reason to hold a bet back, or None if it is plausible or its figures are among the `confirmed`.

    `game` is the market's distribution of the home margin, or of the total. If it is the bettor's own view
    instead, which may be the thing mistyped, pass the league's curve as `own_view`. Give `price` as it was
    typed, since "110" may have lost its minus and "+110" has not; a float is decimal odds.

    >>> import sportsreg_core as sr
    >>> model = sr.fit_margins(sr.simulate_league(seed=1, seasons=2))
    >>> sr.find_typo(model.distribution(3.5), sr.Selection("spread", "home", 3.5), "-110", "KC").meant
    ('KC -3.5 at -110',)
    """
    check_kind(Distribution, game)
    check_kind(Selection, selection)
    odds = _decimal(price)

    def reading(words: str, view: Distribution, bet: Selection, sign_slip: bool = False) -> _Reading:
        win_rate = 1 / price_selections(view.as_many, bet.as_many, odds).fair_odds[0]
        return _Reading(words, float(win_rate), odds, sign_slip)

    name, at = selection.name(team, team), f"at {format_american(odds)}"
    others, fair = [], round(selection.line_at(game.fair_margin), 2)
    # A game seen as nearly even may well favour the other team, with no sign lost.
    other_favourite = fair * selection.line < 0 and abs(fair) >= abs(selection.line) / 2
    if selection.rules.has_line:
        for line in _slips(selection.line, selection):
            if line % 0.25 == 0:
                other, flipped = replace(selection, line=line), other_favourite and line == -selection.line
                others.append(reading(f"{other.name(team, team)} {at}", game, other, flipped))
        if own_view:
            for line in _slips(fair, selection):
                words = format_line(line, team) if selection.rules.is_handicap else f"{line:g}"
                view = own_view.with_chance_over(selection.at_lines(line).number, 0.5)[0]
                flipped = other_favourite and line == -fair
                others.append(reading(f"your own line to be {words}", view, selection, flipped))
    win_rate = reading(name, game, selection).win_rate
    typo = judge_price(name, win_rate, price, f"making it {fair:g}" if own_view else "", others)
    return None if typo and typo.figures in confirmed else typo


def find_price_typo(bet: Bet, price: str, name: str) -> Typo | None:
    """The reason to hold back a ticket for its own price, as typed; `find_typo` checks each of its legs."""
    return judge_price(name, bet.win_rate, price, f"winning {bet.win_rate:.4f}")


def find_pair_typo(price: str, other_price: str) -> Typo | None:
    """The reason to hold back a book's two prices, as typed: they carry a vig only with a lost minus."""
    figures, book = f"{price} and {other_price}", 1 / parse_odds(price) + 1 / parse_odds(other_price)
    if book > 1 + 1e-9:
        return None
    first, second = (f"-{text}" if re.fullmatch(r"\d{3,5}", text) else text for text in (price, other_price))
    for pair in ((first, other_price), (price, second), (first, second)):
        if 1 + 1e-9 < sum(1 / parse_odds(text) for text in pair) < MOST_BOOK:
            return Typo(f"Prices of {figures} leave the book no vig.", (" and ".join(pair),), figures)
    return None


def judge_price(
    name: str, win_rate: float, price: str | float, own_view: str = "", lines: Sequence[_Reading] = ()
) -> Typo | None:
    """The reason to hold back a price, as typed, on a bet that wins this share of the time.

    That is by the market, unless `own_view` has words for the bettor's. Other `lines` may have been meant.
    """
    odds, limit = _decimal(price), MOST_AGAINST_OWN_VIEW if own_view else MOST_AGAINST_MARKET
    typed = _Reading(f"{name} at {format_american(odds)}", win_rate, odds)
    likelier = [
        other
        for other in (*_other_prices(name, typed, price), *lines)
        if other.oddness < min(typed.oddness, limit) and not is_too_good(other.win_rate, other.odds, limit)
    ]
    if is_too_good(win_rate, odds, limit):
        problem = "is too good to be true"
    elif any(other.sign_slip for other in likelier) and not -MOST_AGAINST_MARKET < typed.edge <= 0:
        problem = "may have the wrong sign"
    elif typed.edge < USUAL_EDGE - limit and likelier:
        problem = "is far worse than a book would offer"
    else:
        return None
    chances = f"it wins {win_rate:.0%} of the time, and the price needs {1 / odds:.0%}"
    reason = f"{typed.words} {problem}: by {'your view' if own_view else 'the market'} {chances}."
    figures = f"{typed.words} ({odds:.4f}), {own_view}".removesuffix(", ")
    likelier.sort(key=lambda other: (not other.sign_slip, other.oddness))
    # When two lines favour different teams, either may be the one with the wrong sign.
    signs = all(other.sign_slip for other in likelier[:2])
    count = 2 if signs or all(other.oddness < MOST_AGAINST_MARKET / 2 for other in likelier[:2]) else 1
    return Typo(reason, tuple(other.words for other in likelier[:count]), figures)


def _decimal(price: str | float) -> float:
    return price if isinstance(price, float) and price > 1 else parse_odds(price)


def _slips(line: float, selection: Selection) -> list[float]:
    """The line with its decimal point moved and, for a spread, with its other sign."""
    moved = [round(line / 10 if abs(line) >= 10 else line * 10, 3)]
    return [*moved, -line] if selection.rules.is_handicap else moved


def _other_prices(name: str, typed: _Reading, price: str | float) -> Iterator[_Reading]:
    """The price with its other sign, with a digit more or fewer, or with its decimal point put back."""
    text = tidy(price)
    if not re.fullmatch(r"[+-]?\d+", text):
        text = format_american(typed.odds)
    size, signed = abs(int(text)) if text[-1].isdigit() else 0, text[0] in "+-"
    signs = text[0] if signed else "-+"
    prices = [f"{sign}{digits}" for sign in signs for digits in (size * 10, size // 10)]
    flipped = f"{'+' if text[0] == '-' else '-'}{size}"
    for other in (flipped, *prices):
        if 100 <= abs(int(other)) <= 100_000:
            lost_minus = other == flipped and not signed
            yield _Reading(f"{name} at {other}", typed.win_rate, parse_odds(other), lost_minus)
    if not signed and 100 < size < 1000:
        yield _Reading(f"{name} at {size / 100:.2f}", typed.win_rate, size / 100)
