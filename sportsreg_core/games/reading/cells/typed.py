"""Reads each column as its role says. `TypedSheet` is the value of stage 3."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from math import isnan, nan
from typing import NamedTuple

import numpy as np
import pandas as pd

from sportsreg_core.games.matching.times import clock_hours, utc_offset
from sportsreg_core.games.reading import values
from sportsreg_core.games.reading.cells.calendar import read_calendar, read_site, read_stage
from sportsreg_core.games.reading.cells.dates import read_dates
from sportsreg_core.games.reading.cells.rows import keep_games
from sportsreg_core.games.reading.names import teams_named
from sportsreg_core.games.reading.roles.offers import read_offers
from sportsreg_core.games.reading.roles.sheet import RECORD, SCORES, Sheet
from sportsreg_core.games.reading.tables.table import SWAP_MARKS, Texts
from sportsreg_core.games.reading.vocabulary import means
from sportsreg_core.prices import parse_odds
from sportsreg_core.prices.bet_text import TypedBet
from sportsreg_core.stats import Floats

_EITHER_MARK = re.compile(r"[-+−]?[1-9]\d{0,2}[.,]\d{3}")
_DECIMAL_MARK = re.compile(r"[-+−]?(?:\d*|[\d.]+(?=,)|[\d,]+(?=\.))([.,])\d+ ?%?")
_HIGHEST_SCORE = 2000
_MANY_ZEROS = 4
_MADE_DATES = (
    "A spreadsheet has turned figures such as 2.5 or 5/2 into dates. "
    "Use the file as it was before, or format the column as text and type them again."
)


class LineCells(NamedTuple):
    """A column of lines: each row's number, the team or side that its cell names, and its price."""

    line: Floats
    name: Texts
    price: Floats


@dataclass(frozen=True, repr=False, kw_only=True)
class TypedSheet(Sheet):
    """A sheet's games with their cells read. A missing number is NaN."""

    setting: Mapping[str, Floats]
    """Each row's season, era, day, kickoff, week, round, playoff, site and neutral: see `cells.calendar`."""
    numbers: Mapping[str, Floats]
    """Scores, stats, chances, times and decimal odds, by header."""
    lines: Mapping[str, LineCells]
    offers: Sequence[TypedBet]
    """Each row's bet, in a sheet with a row a price."""

    @property
    def when(self) -> Floats:
        """Each row's day, or else a number for its season and week."""
        days, seasons, weeks = (self.setting[name] for name in ("day", "season", "week"))
        return np.nan_to_num(seasons) * 1000 + 7 * weeks if np.isnan(days).all() else days

    def column(self, header: str | None = None) -> Floats:
        """A column's numbers, all missing if there is no such column."""
        return self.numbers[header] if header else np.full(len(self.rows), nan)

    def teams(self, texts: Texts) -> Texts:
        """The team that a text in each row names."""
        return texts if self.layout.exact else teams_named(self, texts, self.setting["era"])


def type_cells(sheet: Sheet) -> TypedSheet:
    """The sheet's games, with each used column read."""
    sheet, lines = keep_games(sheet), {}
    numbers = {header: _scores(sheet, header) for header in sheet.headers(*SCORES)}
    setting = read_calendar(sheet) | read_stage(sheet) | read_site(sheet)
    for header, role in sheet.roles.items():
        if role.endswith(("spread", "total", "model_line", "model_margin")):
            lines[header] = _lines(sheet, header, setting["era"])
        elif role.endswith(("_stat", "_forecast")):
            numbers[header] = _accounted(sheet, header, _read(sheet, header), "a number", most=1)
        elif role.endswith(("moneyline", "odds", "price")):
            odds = _read(sheet, header, _decimal_odds)
            most = 1 if sheet.layout.name else 0.5
            numbers[header] = _accounted(sheet, header, odds, "a possible price", most)
        elif role in ("game_number", *RECORD):
            numbers[header] = _counts(sheet, header)
        elif role.endswith("probability"):
            numbers[header] = _chances(sheet, header)
        elif role == "quote_time":
            numbers[header] = _times(sheet, header)
    offers = read_offers(sheet) if sheet.headers("price", "selection") else []
    bets = [offer for offer in offers if isinstance(offer, TypedBet)]
    return TypedSheet(**vars(sheet), setting=setting, numbers=numbers, lines=lines, offers=bets)


def _pointed(sheet: Sheet, header: str) -> list[str]:
    """A column's distinct texts, with decimal points. 1,234 is read as its other numbers, or the file's."""
    texts = sheet[header].texts
    if "," not in (joined := " ".join(texts)) and not re.search(r"\.\d{3}\b", joined):
        return texts
    marks = [sheet.choices["decimal"]] if "decimal" in sheet.choices else _marks(texts[:100])
    if not marks and (doubtful := next(filter(_EITHER_MARK.fullmatch, texts), None)):
        marks = _marks([text for column in sheet.columns.values() for text in column.texts[:100]])
        if not marks and sheet.separator != "," and (sheet.separator == ";" or "," in doubtful):
            whole, fraction = re.split("[.,]", doubtful)
            ways = {f"it is {whole}{'.' * (mark in doubtful)}{fraction}": mark for mark in ".,"}
            cause = f'"{doubtful}" in column "{header}" could have a decimal mark or a thousands mark.'
            raise sheet.question(cause, "decimal", ways)
    swap = marks.count(",") > marks.count(".")
    swapped = {text for text in texts if swap and ("," in text or _EITHER_MARK.fullmatch(text))}
    return [text.translate(SWAP_MARKS) if text in swapped else text for text in texts]


def _marks(texts: list[str]) -> list[str]:
    found = (_DECIMAL_MARK.fullmatch(text) for text in texts if not _EITHER_MARK.fullmatch(text))
    return [match[1] for match in found if match]


def _read(sheet: Sheet, header: str, parse: Callable[[list[str]], Floats] = values.numbers) -> Floats:
    return parse(_pointed(sheet, header))[sheet[header].codes]


def _accounted(sheet: Sheet, header: str, numbers: Floats, what: str, most: float = 0.5) -> Floats:
    """A few unreadable cells stay missing. More than `most` of them are a notation that is not known."""
    if np.isnan(numbers).any() and (wrong := np.isnan(numbers) & sheet[header].filled).any():
        dates = wrong & sheet.any([header], _is_made_date)
        filled = sheet[header].filled.sum()
        if dates.sum() > 1 or (most < 1 and wrong.sum() == filled) or wrong.sum() > max(2, most * filled):
            example, advice = (dates, _MADE_DATES) if dates.any() else (wrong, "Correct the column.")
            raise sheet.unreadable(header, int(example.argmax()), f"is not {what}. {advice}")
        sheet.note(f'"{header}" is not {what}, so it stays missing.', wrong)
    return numbers


def _is_made_date(text: str) -> bool:
    """Whether a cell is a date as spreadsheets show one, such as 2-May, Jan 85 or 2026-05-02."""
    written = values.written_date(text) if re.fullmatch(r"\w+\.?[-/ ]\w+([-/]\d+)?", text) else None
    return written is not None and (written.settled or len(written.numbers) == 3)


def _scores(sheet: Sheet, header: str) -> Floats:
    scores = _read(sheet, header, lambda texts: np.array([values.score(text) for text in texts]))
    is_text = np.isnan(scores) & sheet[header].filled & ~sheet.any([header], partial(means, "fixture"))
    sheet.refuse(is_text, header, "is not a score. Correct it, or leave the cell empty.")
    problem = "is too high for a score. Correct it, or choose another column."
    sheet.refuse(scores > _HIGHEST_SCORE, header, problem)
    # Fantasy leagues score in fractions throughout.
    if (fractions := scores % 1 > 0).mean() < 0.2 and not sheet.layout.exact:
        sheet.refuse(fractions, header, "is not a score, for the others are whole numbers. Correct it.")
    return scores


def _counts(sheet: Sheet, header: str) -> Floats:
    counts = _read(sheet, header)
    needed = sheet[header].filled | (sheet.roles[header] in RECORD[:2])
    sheet.refuse(needed & ((counts < 0) | (counts % 1 != 0)), header, "is not a number of games. Correct it.")
    return counts


def _chances(sheet: Sheet, header: str) -> Floats:
    shares = _accounted(sheet, header, _read(sheet, header), "a probability")
    if np.nanmedian(np.r_[shares, 1]) > 1 or sheet[header].mostly(lambda text: "%" in text):
        shares = np.asarray(shares / 100, dtype=float)
    sheet.refuse((shares < 0) | (shares > 1), header, "is not a probability. Write 0 to 1, or 0% to 100%.")
    return shares


def _times(sheet: Sheet, header: str) -> Floats:
    """Seconds since 1970. A time with no zone is taken for UTC."""
    column = sheet[header]
    if "utc" not in header.lower() and any(isnan(utc_offset(text)) for text in column.sample):
        sheet.note(f'the times in "{header}" name no zone, and were taken for UTC.')
    times = pd.to_datetime(pd.Series(column.texts), utc=True, errors="coerce", format="ISO8601")
    seconds = (times - pd.Timestamp(0, tz="UTC")).dt.total_seconds().to_numpy(float)[column.codes]
    if not np.isnan(seconds[column.filled]).any():
        return np.asarray(seconds, dtype=float)
    days = read_dates(sheet, header)
    hours = np.nan_to_num(column.map(clock_hours)) - np.nan_to_num(column.map(utc_offset))
    return np.where(days > np.datetime64("1970"), (days.astype(float) * 24 + hours) * 3600, nan).round()


def _decimal_odds(texts: Sequence[str]) -> Floats:
    """Decimal odds from prices in any notation. The column as a whole says whether 26 or 150 is decimal."""
    plain = values.numbers(texts)
    marked = np.array([text[:1] == "+" or "%" in text for text in texts])
    decimal = 2 * np.sum((plain > 0) & (plain < 100)) > np.sum(~np.isnan(plain))
    as_written = ~marked & ~np.isnan(plain) & (decimal | ((plain > 1) & (plain < 100)))
    odds = np.where(as_written & (plain > 1) & (decimal | (plain % 1 > 0)), plain, nan)
    for at in np.flatnonzero(~as_written).tolist():
        text = texts[at] if isnan(plain[at]) or "%" in texts[at] else f"{plain[at]:+f}"
        odds[at] = values.or_nan(parse_odds, text) if text else nan
    return odds


def _lines(sheet: Sheet, header: str, eras: Floats) -> LineCells:
    role, codes = sheet.roles[header], sheet[header].codes
    names, lines, prices = zip(*map(values.priced_line, _pointed(sheet, header)), strict=True)
    points: Floats = np.array(lines) / (sheet.layout.model_units if role.startswith("model") else 1)
    named = np.where(np.isnan(points), "", np.array(names, object))
    is_spread = not (role.endswith("total") or sheet.layout.exact)
    if role in ("total", "open_total", "model_total"):
        points[points <= 0] = nan
    elif is_spread:
        # From 100 up, a whole number is a price.
        points[(np.abs(points) >= 200) | ((np.abs(points) >= 100) & (points % 1 == 0))] = nan
    most = 1 if sheet.layout.name else 0.9 if "total" in role else 0.05
    line = _accounted(sheet, header, points[codes], "a line, such as -3, 44.5 or PK", most)
    if is_spread and np.sum(line == 0) >= _MANY_ZEROS:
        line = _without_placeholders(sheet, header, line, eras)
    return LineCells(line, named[codes], _decimal_odds(prices)[codes])


def _without_placeholders(sheet: Sheet, header: str, lines: Floats, eras: Floats) -> Floats:
    """Sheets write 0 for a line that they lack: pick'ems are never most of a season's lines."""
    zero = (lines == 0) & (sheet[header].map(values.number) == 0)
    # Games to come may be 0-0 too, but not in the midst of results.
    scored = np.flatnonzero((sheet.scores > 0).any(axis=0))
    played = np.any(sheet.scores >= 0, axis=0)
    played[: scored.min(initial=len(lines))] = played[scored.max(initial=0) + 1 :] = False
    kind = np.unique(2 * np.nan_to_num(eras) + played, return_inverse=True)[1]
    zeros, given = np.bincount(kind, zero)[kind], np.bincount(kind, ~np.isnan(lines))[kind]
    filler = zero & (zeros >= _MANY_ZEROS) & (zeros > 0.6 * given)
    sheet.note(f'"{header}" is mostly 0 here, which was taken for no line. Write PK for a pick\'em.', filler)
    return np.where(filler, nan, lines)
