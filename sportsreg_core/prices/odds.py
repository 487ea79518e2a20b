"""Reads and writes odds and lines as people do. Inside the project all odds are decimal."""

import re
from fractions import Fraction
from math import isnan, nan
from numbers import Real

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from sportsreg_core.errors import SportsRegError
from sportsreg_core.prices.checks import check_kind
from sportsreg_core.stats import Floats

DASHES = str.maketrans(dict.fromkeys("−–—‐‑﹣－", "-") | {"＋": "+", "⁄": "/"})
ODDS_FORMATS = ("American", "Decimal", "Fractional")
_NUMBER = r"(?:\d{1,9}(?:[.,]\d*)?|[.,]\d+)"
_EVEN_MONEY = {"even", "evens", "ev", "evs", "even money"}
_PICK_EM = {"pk", "p", "pick", "pick'em", "pick’em", "pick 'em", "pickem", "pick em", "ml", "even", "ev"}
_FRACTIONS = {"½": 0.5, "1/2": 0.5, "¼": 0.25, "1/4": 0.25, "¾": 0.75, "3/4": 0.75}
_HOW_TO_WRITE = "Write American (-110), decimal (1.91), fractional (10/11) or a percentage (52.4%)."
# A bare whole number from here to 99 is as likely a percentage or a slip for American odds.
_AMBIGUOUS_FROM = 20


def parse_odds(odds: str | float) -> float:
    """Decimal odds from American, decimal, fractional, a percentage or "EVEN".

    With a sign, or from 100 up, a number is American. A whole number from 20 to 99 could be several
    things, and counts as decimal odds only when it has a point (26.0) or is a float.

    >>> import sportsreg_core as sr
    >>> sr.parse_odds("+150"), sr.parse_odds("6/4"), sr.parse_odds("40%")
    (2.5, 2.5, 2.5)
    """
    decimal = _read_odds(tidy(odds))
    if not 1 + 1e-6 <= decimal <= 1e6:
        raise SportsRegError("Those odds are beyond a million to one, which no book offers.")
    return decimal


def _read_odds(text: str) -> float:
    if text in _EVEN_MONEY:
        return 2.0
    if match := re.fullmatch(rf"({_NUMBER}) ?%", text):
        percent = _number(match[1])
        if not 0 < percent < 100:
            raise SportsRegError(f"A price of {text} is impossible: it must lie between 0% and 100%.")
        return 100 / percent
    if match := re.fullmatch(rf"({_NUMBER}) ?(?:/|-|to) ?({_NUMBER})", text):
        profit, stake = _number(match[1]), _number(match[2])
        if not (profit and stake):
            raise SportsRegError(f"Fractional odds of {text} are impossible: neither part can be 0.")
        return 1 + profit / stake
    if re.fullmatch(r"[+-]\d{1,3}(,\d{3})+", text):
        text = text.replace(",", "")
    if match := re.fullmatch(rf"([+-]?) ?({_NUMBER})", text):
        return _from_number(match[1], match[2])
    raise SportsRegError(f"Those are not odds. {_HOW_TO_WRITE}")


def _from_number(sign: str, digits: str) -> float:
    size = _number(digits)
    if size >= 100:
        return 1 + (100 / size if sign == "-" else size / 100)
    if sign:
        raise SportsRegError(
            f"American odds of {sign}{digits} are impossible: they are -100 or less, or +100 or more."
        )
    if size <= 1:
        raise SportsRegError(f"Odds of {digits} are impossible: decimal odds are above 1. {_HOW_TO_WRITE}")
    if digits.isdigit() and size >= _AMBIGUOUS_FROM:
        raise SportsRegError(
            f"Odds of {digits} are ambiguous: write {digits}% for a chance, {digits}.0 for decimal odds "
            f"or {digits}/1 for fractional odds."
        )
    if re.fullmatch(r"\d+,\d00", digits):
        raise SportsRegError(
            f"Odds of {digits} are ambiguous: write +{digits} for American odds or {size:g} for decimal odds."
        )
    return size


def parse_line(line: str | float) -> float:
    """A spread or total with the sign as written: -3, +3.5, PK, -3½, -3 1/2, 44,5."""
    text = tidy(line)
    if text in _PICK_EM:
        return 0.0
    if match := re.fullmatch(r"([+-]?) ?(?:(\d{1,9}) ?(?=[½¼¾])|(\d{1,9}) )?([½¼¾]|1/2|[13]/4)", text):
        size = int(match[2] or match[3] or 0) + _FRACTIONS[match[4]]
    elif match := re.fullmatch(rf"([+-]?) ?({_NUMBER})", text):
        size = _number(match[2])
    else:
        raise SportsRegError("That is not a line. Write it as a sportsbook does: -3, +3.5, -3½ or PK.")
    return (-size if match[1] == "-" else size) + 0.0


def offered_line(line: float | str) -> float:
    """A line that a book could offer: whole, half or quarter points."""
    points = parse_line(line)
    if points % 0.25:
        raise SportsRegError(f"No book offers a line of {points:g}: lines are whole, half or quarter points.")
    return points


def as_numbers(values: ArrayLike, what: str) -> Floats:
    """An array of floats, or an error that says `what` they should have been."""
    try:
        return np.asarray(values, dtype=float)
    except (TypeError, ValueError) as error:
        raise SportsRegError(f"{what} must be numbers.") from error


def decimal_odds(values: ArrayLike) -> Floats:
    """Decimal prices as an array, refusing anything that is not one. NaN, a missing price, passes."""
    odds = as_numbers(values, "Decimal prices")
    wrong = odds[(odds <= 1) | np.isinf(odds)]
    if wrong.size:
        raise SportsRegError(
            f"{wrong[0]:g} is not a decimal price, which is above 1: -110 is 1.91. "
            "sportsreg_core.prices.parse_odds converts other notations."
        )
    return odds


def parse_chance(chance: str) -> float:
    """A probability from "62%", "62" or "0.62"."""
    text = tidy(chance)
    if match := re.fullmatch(rf"({_NUMBER}) ?(%?)", text):
        size = _number(match[1])
        if 0 < size < 100:
            return size if size < 1 and not match[2] else size / 100
    raise SportsRegError("That is not a chance. Write a percentage between 0% and 100%, such as 62%.")


def is_chance(view: str) -> bool:
    """Whether a field that takes a fair line or a chance to win holds a chance: 62%, 62 or 0.62, not +6."""
    text = tidy(view)
    if not re.fullmatch(_NUMBER, text):
        return text.endswith("%")
    size = _number(text)
    if size in (0.25, 0.5, 0.75):
        raise SportsRegError(f"{text} is ambiguous: write {size:.0%} for a chance or +{text} for a line.")
    return 0 < size < 1 or size >= _AMBIGUOUS_FROM


def parse_prices(prices: str) -> list[float]:
    """Several prices in a row, such as "-110 -110" or "2.6, 2.4, 4.3"."""
    parts = re.split(r"[\s;]+|,(?=[\s+-])", tidy(prices))
    return [parse_odds(part) for part in parts if part]


def american(odds: float) -> float:
    """The American price of decimal odds: 1.909 is -110. A certainty or an impossibility gives NaN."""
    check_kind(Real, odds)
    profit = odds - 1
    if not 1e-7 < profit < 1e7:
        return nan
    return 100 * max(profit, 1) if round(100 / profit) <= 100 else -100 / profit


def from_american(prices: "pd.Series[float]") -> "pd.Series[float]":
    """Decimal odds from a column of American prices; missing between -100 and +100, where there is none."""
    return prices.map({price: parse_odds(price) for price in prices[prices.abs() >= 100].unique()})


def format_american(odds: float) -> str:
    """Decimal odds as an American price with its sign, such as "-110"."""
    price = american(odds)
    return "no price" if isnan(price) else f"{price:+.0f}"


def format_odds(odds: float, notation: str) -> str:
    """Decimal odds in one of ODDS_FORMATS: "-110", "1.91" or "10/11"."""
    if notation == "American" or isnan(american(odds)):
        return format_american(odds)
    if notation == "Decimal":
        return f"{odds:.{2 if odds >= 1.1 else 3}f}"
    profit = Fraction(odds - 1).limit_denominator(max(100, round(2 / (odds - 1))))
    return f"{profit.numerator}/{profit.denominator}"


def cents(odds: float) -> float:
    """A price on the scale on which books charge for points: -110 is -10, even money 0, and +120 is 20."""
    profit = odds - 1
    return 100 * (profit - 1) if profit >= 1 else 100 - 100 / max(profit, 1e-12)


def from_cents(price: float) -> float:
    """Decimal odds from a price in cents."""
    return 2 + price / 100 if price >= 0 else 1 + 100 / (100 - price)


def describe_odds(odds: float) -> str:
    """The same price in every notation, to read back what was typed."""
    return f"{format_american(odds)} = {odds:.3f} = {format_odds(odds, 'Fractional')} = {1 / odds:.1%}"


def format_line(line: float, team: str = "") -> str:
    """A team's handicap as a sportsbook prints it: "KC -3", "DEN +3.5", "KC PK"."""
    check_kind(Real, line)
    line = round(line, 2)
    return f"{team} {f'{line:+g}' if line else 'PK'}".strip()


def format_favourite(margin: float, home: str, away: str, digits: int = 1) -> str:
    """A home-minus-away margin as the favourite's line: 3 is "KC -3", -3 is "DEN -3", and NaN is empty."""
    margin = round(margin, digits)
    return "" if isnan(margin) else format_line(-abs(margin), home if margin >= 0 else away)


def tidy(value: str | float) -> str:
    """Typed text in lower case, with plain dashes and single spaces."""
    if isinstance(value, str):
        return " ".join(value.translate(DASHES).lower().split())
    return str(value)


def _number(digits: str) -> float:
    return float(digits.replace(",", "."))
