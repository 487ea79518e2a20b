"""What one cell's text says, as a number, a score, a line, a time or a date. A missing value is NaN."""

import re
from collections.abc import Callable, Sequence
from datetime import date, timedelta
from math import isfinite, isnan, nan
from typing import NamedTuple

import numpy as np

from sportsreg_core.errors import SportsRegError
from sportsreg_core.games.matching.times import CLOCK, clock_hours
from sportsreg_core.games.reading.choices import Order
from sportsreg_core.games.reading.vocabulary import MISSING, key, pattern
from sportsreg_core.prices import MAIN_MARKETS, MARKETS, parse_line
from sportsreg_core.prices.bet_text import readable_bet
from sportsreg_core.stats import Floats

NO_YEAR = 4  # a leap year, so that 29 February can wait for its year
_PLAIN = str.maketrans(dict.fromkeys("−–—‐‑", "-") | dict.fromkeys(" '’%$€£"))
_GROUPED = re.compile(r"[-+]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?")
# A space sets off thousands, but not in "+3 110".
_LINE_AND_PRICE = re.compile(r"[-+−][\d.]{1,4} \d{3}$")
_CLOCK = re.compile(r"(\d{1,3}):([0-5]\d)(?::00([AP]M)?)?")
_GOALS_AND_BEHINDS = re.compile(r"(\d\d?)\.(\d\d?) ?\((\d+)\)")
_SPLIT_HANDICAP = re.compile(r"([-+]?)(\d\d?(?:\.[05])?)[/,]([-+]?\d\d?(?:\.[05])?)")
_EXCEL_EPOCH = date(1899, 12, 30)


class PricedLine(NamedTuple):
    """A cell such as "KC -3 (-110)" or "o46.5": whom or which side it names, its line, and its price."""

    name: str
    line: float
    price: str = ""


class WrittenDate(NamedTuple):
    """A date's numbers: year, month and day once `settled`, and otherwise in the order written."""

    numbers: tuple[int, ...]
    settled: bool = True


def is_missing(text: str) -> bool:
    """Whether a cell is empty, or a mark for no value."""
    return text.lower() in MISSING


def or_nan(parse: Callable[[str], float], text: str) -> float:
    """What a parser of `prices` makes of the text, or NaN where it refuses."""
    try:
        return parse(text)
    except SportsRegError:
        return nan


def number(text: str) -> float:
    """A number: 45% is 45, 32:54 is 32.9 minutes, 3½ is 3.5, and (3) or 3- is -3."""
    try:
        value = float(text)
    except ValueError:
        if _LINE_AND_PRICE.match(text):
            return nan
        plain = re.sub(r"^\((.*)\)$|^([\d.,]+)-$", r"-\1\2", text.translate(_PLAIN))
        if clock := _CLOCK.fullmatch(plain):
            return clock_hours(text) if clock[3] else int(clock[1]) + int(clock[2]) / 60
        try:
            value = float(plain.replace(",", "" if _GROUPED.fullmatch(plain) else "."))
        except ValueError:
            return or_nan(parse_line, text) if text[-1:] in ("½", "¼", "¾") else nan
    return value if isfinite(value) and abs(value) < 1e15 and "_" not in text else nan


def numbers(texts: Sequence[str]) -> Floats:
    """`number` for many texts, and faster where all are plain."""
    try:
        plain = np.array([text if text and "_" not in text else "nan" for text in texts], dtype=float)
    except ValueError:
        return np.array([number(text) for text in texts])
    return np.where(np.abs(plain) < 1e15, plain, nan)


def score(text: str) -> float:
    """One side's score, without any mark for overtime, a shoot-out or a forfeit."""
    if text.isdecimal():
        return number(text)
    if (kicks := _GOALS_AND_BEHINDS.fullmatch(text)) and 6 * int(kicks[1]) + int(kicks[2]) == int(kicks[3]):
        return int(kicks[3])
    value = nan if ":" in text or "%" in text else number(pattern("score_mark").sub("", text[:80]))
    return value if value >= 0 else nan


def line(text: str) -> float:
    """A spread or a total. A split handicap, such as -0/0.5, is the quarter line between its halves."""
    if ("/" in text or "," in text) and (split := _SPLIT_HANDICAP.fullmatch(text.translate(_PLAIN))):
        first, second = float(split[2]), float(split[3])
        if abs(first - abs(second)) == 0.5:
            return (first + abs(second)) / 2 * (-1 if split[1] == "-" or second < 0 else 1)
    # No line is in the thousands, so a comma is a decimal mark.
    return or_nan(parse_line, text) if isnan(value := number(text.replace(",", "."))) else value


def names_a_side(text: str) -> bool:
    """Whether a cell is a bet that says what it is on, as "Lions -3" and "o44.5" do and "-3" does not."""
    return bool((bet := readable_bet(text)) and (bet.name or bet.side))


def is_priced(text: str) -> bool:
    """Whether a cell is a bet with its price, such as "+3 -108" or "Lions ML -158", and not just a number."""
    return isnan(number(text)) and (bet := readable_bet(text)) is not None and bet.price not in ("", text)


def is_odds(text: str) -> bool:
    """Whether a cell is a price that could be no line, as -110, 1.91 and 10/11 are."""
    value, is_fraction = number(text), re.fullmatch(r"(?i)\d+/\d+|ev(ens?|s)?", text)
    return abs(value) >= 100 or (value > 1 and value % 0.25 > 0) or bool(is_fraction)


def priced_line(text: str) -> PricedLine:
    """A line as a sportsbook prints it, with or without its side and its price."""
    if not isnan(value := line(text[:80])) or not text:
        return PricedLine("", value)
    # Under its header a line needs no sign, and a total no side.
    text = re.sub(r"(?i)^o/u ?|(?<=\d) (?=[ou]\b)", "", text)
    bet = readable_bet(text) or readable_bet(f"+{text}") or readable_bet(f"over {text}")
    if bet is None or bet.market not in MAIN_MARKETS or not MARKETS[bet.market].has_line:
        return PricedLine(text, nan)
    return PricedLine(bet.side or bet.name, bet.line, bet.price)


def line_in(text: str) -> float:
    """The line in a cell, whatever side or price is beside it."""
    return priced_line(text).line


def written_date(text: str) -> WrittenDate | None:
    """The numbers of a date in any spelling, or None if the cell holds none."""
    if iso := re.fullmatch(r"([0-9]{4})-([0-9]{2})-([0-9]{2})", text):
        return WrittenDate((int(iso[1]), int(iso[2]), int(iso[3])))
    text = CLOCK.sub(" ", re.sub(r"\(\d\)", "", text[:80]))
    digits = re.findall(r"[0-9]{1,9}", text)
    numbers = tuple(map(int, digits))
    words = map(key, re.findall(r"[^\W\d]{3,}", text))
    named = list(filter(None, map(pattern("month").match, words)))
    if named and 1 <= len(numbers) <= 2:
        month = named[-1].lastindex or 0
        if len(numbers) == 1:
            return WrittenDate((NO_YEAR, month, numbers[0]))
        day, year = numbers[::-1] if len(digits[0]) == 4 else numbers
        return WrittenDate((full_year(year), month, day))
    if whole := re.fullmatch(r"([0-9]{3,8})([.,]\d+)?", text.strip()):
        value, size = int(whole[1]), len(whole[1])
        if size == 5:
            return WrittenDate((_EXCEL_EPOCH + timedelta(value)).timetuple()[:3])
        if size == 8 or (size <= 4 and not whole[2]):
            return WrittenDate((value // 10_000 or NO_YEAR, value // 100 % 100, value % 100))
    if len(numbers) == 3:
        return WrittenDate(numbers, settled=len(digits[0]) == 4)
    return WrittenDate(numbers, False) if re.fullmatch(r"\D*\d\d?(/\d\d?|\.\d\d?\.)\s*", text) else None


def as_date(written: WrittenDate | None, order: Order) -> date | None:
    """The day that a written date means when its numbers are in this order, if there is such a day."""
    if written is None:
        return None
    if written.settled:
        year, month, day = written.numbers
    elif order == "year_first" and len(written.numbers) == 3:
        year, month, day = full_year(written.numbers[0]), *written.numbers[1:]
    else:
        day, month = written.numbers[:2] if order == "day_first" else written.numbers[1::-1]
        year = full_year(written.numbers[2]) if len(written.numbers) == 3 else NO_YEAR
    try:
        return date(year, month, day) if year == NO_YEAR or 1800 <= year <= 2250 else None
    except ValueError:
        return None


def is_date(text: str) -> bool:
    """Whether a cell is a date in either order of day and month."""
    written = written_date(text)
    return bool(as_date(written, "day_first") or as_date(written, "month_first"))


def full_year(year: int) -> int:
    """A year with its century: 24 is 2024, and 66 is 1966."""
    return year if year > 99 else year + (2000 if year < 50 else 1900)
