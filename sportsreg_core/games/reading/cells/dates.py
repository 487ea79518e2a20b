"""Reads a column of dates, and asks when day and month cannot be told apart."""

import re
from datetime import date
from math import nan
from typing import get_args

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from sportsreg_core.games.reading.choices import Order, day_text
from sportsreg_core.games.reading.roles.sheet import SCORES, Sheet
from sportsreg_core.games.reading.values import NO_YEAR, WrittenDate, as_date, written_date
from sportsreg_core.games.sports import Sport
from sportsreg_core.stats import Floats

Days = NDArray[np.datetime64]
_WEEKDAYS = {"mon": 0, "tue": 1, "wed": 2, "thu": 3, "fri": 4, "sat": 5, "sun": 6}
_FIRST_REAL_DAY = np.datetime64("1800-01-01")
# A wrong year gets every weekday wrong; universal time, only those of night games.
_MOSTLY = 0.9
_WHICH_YEAR = "In which year did the season start?"


def read_dates(sheet: Sheet, header: str) -> Days:
    """Each row's date as written, in the year NO_YEAR if it has none."""
    written = _unswapped(sheet, header, [written_date(text) for text in sheet[header].texts])
    days = _days(written, _order(sheet, header, written))[sheet[header].codes]
    sheet.refuse(np.isnat(days) & sheet[header].filled, header, "is not a date. Correct it.")
    return days


def with_years(sheet: Sheet, header: str, years: Floats) -> tuple[Days, Floats]:
    """A column's dates, with any years that they lack; and the rows' seasons, if those gave the years.

    The seasons are moved back by one if the weekdays show that they count by the year in which they end.
    """
    days = _days_made_years(read_dates(sheet, header), years)
    yearless = days < _FIRST_REAL_DAY
    if 0 < yearless.sum() <= np.sum(days > _FIRST_REAL_DAY):
        # A date that lacks the others' year is near the row above.
        above = pd.Series(days).mask(yearless).ffill().bfill().to_numpy("datetime64[D]")
        return _near(days, above.astype(float)), years * nan
    if yearless.any() and np.isnan(years).all() and sheet.today > 0:
        sheet.assume("as_of", day_text(sheet.today))
        dated = _near(days, sheet.today)
        if sheet.headers(*SCORES):
            sheet.note(f"its dates have no year, and were taken to start on {dated[yearless].min()}.")
        return dated, years * nan
    if not yearless.any() and _has_made_up_year(sheet, header, days, years):
        yearless = ~np.isnat(days)
    if not yearless.any():
        return days, years * nan
    if not (years[yearless] >= 1800).all():
        raise sheet.question(f'the dates in "{header}" have no year. {_WHICH_YEAR}', "season")
    # A year that goes up from December to January is the calendar's, and not a season's.
    months = days.astype("datetime64[M]").astype(int) % 12
    if ((np.diff(years) == 1) & (np.diff(months) == -11)).any():
        return _in_years(days, years), years * nan
    for back in (0,) if "season" in sheet.choices else (0, 1):
        dated = days.copy()
        dated[yearless] = _in_seasons(days[yearless], years[yearless] - back, sheet.sport)
        if not _wrong_weekdays(sheet, header, dated) > _MOSTLY:
            return dated, years - back
    raise sheet.question(f"its weekdays do not fit {years[yearless][0]:.0f}. {_WHICH_YEAR}", "season")


def _near(days: Days, anchors: Floats | float) -> Days:
    """The dates, with each that has no year in the one that puts it nearest its anchor, a day's number."""
    years_on = np.round((anchors - days.astype(float)) / 365.2425)
    return np.where(days < _FIRST_REAL_DAY, _in_years(days, NO_YEAR + years_on), days)


def _in_years(days: Days, years: Floats | int) -> Days:
    """The dates, each moved to its given year."""
    months = days.astype("datetime64[M]")
    moved = (np.nan_to_num(years).astype(int) - 1970) * 12 + months.astype(int) % 12
    return np.asarray(moved.astype("datetime64[M]").astype("datetime64[D]") + (days - months))


def _days_made_years(days: Days, seasons: Floats) -> Days:
    """Where days come first, a spreadsheet takes "Sep 8" for 1 September 2008. This puts the days back."""
    real, months = days > _FIRST_REAL_DAY, days.astype("datetime64[M]")
    years = 1970 + months.astype(int) // 12
    firsts = (days == months)[real].all() and np.isin(years[real] % 100, range(1, 32)).all()
    if firsts and len(set(years[real])) > 1 and (np.abs(years - seasons)[real] > 1).any():
        return np.where(real, _in_years(days, NO_YEAR) + years % 100 - 1, days)
    return days


def _has_made_up_year(sheet: Sheet, header: str, days: Days, seasons: Floats) -> bool:
    """A spreadsheet gives "September 8" the year in which it was opened. Weekdays or the name show that."""
    dated = days[~np.isnat(days)]
    if len(np.unique(dated.astype("datetime64[Y]"))) != 1:
        return False
    if (wrong := _wrong_weekdays(sheet, header, days)) >= 0:
        return wrong > _MOSTLY
    # Among amateurs, a year in the name may be the players' year of birth.
    named, last = years_in(sheet.name), dated.max().item()
    season = sheet.sport.season_on(last) if sheet.sport.name else 0
    if not named or season <= max(named):
        return False
    if "season" not in sheet.choices and not sheet.header("season"):
        cause = f"its name says {max(named)} but its dates {last.year}, which a spreadsheet may have added."
        raise sheet.question(f"{cause} {_WHICH_YEAR}", "season")
    return bool((seasons < season).all())


def years_in(name: str) -> list[int]:
    """The years in a table's name. A sheet's own come before its workbook's."""
    parts = reversed(name.split(" ["))
    return [int(year) for part in parts for year in re.findall(r"(?<!\d)(?:19|20)\d\d(?!\d)", part)]


def _days(written: list[WrittenDate | None], order: Order) -> Days:
    return np.array([as_date(each, order) for each in written], dtype="datetime64[D]")


def _unswapped(sheet: Sheet, header: str, written: list[WrittenDate | None]) -> list[WrittenDate | None]:
    """A spreadsheet that expects the other order turns round the dates that it can, and no others."""
    made, left = ([each for each in written if each and each.settled == kind] for kind in (True, False))
    could_turn = made and all(each.numbers[2] <= 12 for each in made)
    if not (could_turn and left and all(max(each.numbers[:2]) > 12 for each in left)):
        return written
    swaps = {each: WrittenDate((each.numbers[0], each.numbers[2], each.numbers[1])) for each in made}
    turned = [each and swaps.get(each, each) for each in written]
    order: Order = "day_first" if left[0].numbers[0] > 12 else "month_first"
    # Games are listed in order, or else lie close together.
    before, after = _days(written, order), _days(turned, order)
    if _travel(after) >= _travel(before):
        return written
    changed = (before != after)[sheet[header].codes] & sheet[header].filled
    sheet.note("a spreadsheet had swapped day and month, so they were put back.", changed)
    return turned


def _travel(days: Days) -> int:
    """The days from each date to the next, added up. A date that lacks the others' year is passed over."""
    dated = days[~np.isnat(days)]
    dated = dated[dated > _FIRST_REAL_DAY] if (dated > _FIRST_REAL_DAY).any() else dated
    return int(np.abs(np.diff(dated.astype(int))).sum())


def _order(sheet: Sheet, header: str, written: list[WrittenDate | None]) -> Order:
    """The order of day, month and year. Where the cells, weekdays and league leave two, ask."""
    column = sheet[header]
    is_open = np.array([each is not None and not each.settled for each in written])[column.codes]
    if "date_order" in sheet.choices or not is_open.any():
        return sheet.choices.get("date_order", "year_first")
    readings = {order: _days(written, order)[column.codes] for order in get_args(Order)}
    likely = _likely_orders({order: days[is_open] for order, days in readings.items()})
    # A sheet that is added to a league is about the days at hand, so 12/4 is the nearer of its two dates.
    nearest = {order: _near(readings[order][is_open], sheet.today).astype(float) for order in likely}
    near = [order for order in likely if np.median(np.abs(nearest[order] - sheet.today)) <= 14]
    if len(near) == 1 < len(likely):
        likely = near
        sheet.assume("as_of", day_text(sheet.today))
    likely = [order for order in likely if _wrong_weekdays(sheet, header, readings[order]) < 0.2] or likely
    first, last = readings[likely[0]], readings[likely[-1]]
    if not np.array_equal(first, last, equal_nan=True):
        at = int(np.argmax((first < last) | (first > last)))
        ways = {_spelled(readings[order][at].item(), order): order for order in likely}
        cause = f'"{column.cells[at]}" in column "{header}" can be read as more than one date.'
        raise sheet.question(cause, "date_order", ways)
    sheet.assume("date_order", likely[0])
    return likely[0]


def _likely_orders(readings: dict[Order, Days]) -> list[Order]:
    """The order in which most cells are dates, last; and any rival that one slip could explain."""
    fits = {order: int(np.sum(~np.isnat(days))) for order, days in readings.items()}

    def is_closer(order: Order, other: Order) -> bool:
        both = ~np.isnat(readings[order]) & ~np.isnat(readings[other])
        return _travel(np.sort(readings[order][both])) < _travel(np.sort(readings[other][both]))

    # 23-10-24 starts with its year only if that keeps the games closer together, or little else fits.
    rival: Order = max(("day_first", "month_first"), key=fits.__getitem__)
    if 2 * fits[rival] >= fits["year_first"] and not is_closer("year_first", rival):
        del fits["year_first"]
    best = max(fits, key=fits.__getitem__)
    close = [order for order in fits if fits[order] >= 0.95 * fits[best] - 1 and is_closer(order, best)]
    equal = [order for order in fits if fits[order] == fits[best]]
    return sorted({*close, *equal}, key=lambda order: (fits[order], order))


def _spelled(day: date | None, order: Order) -> str:
    if day is None:
        return order.replace("_", " ")
    return f"{day.day} {day:%B}" + ("" if day.year == NO_YEAR else f" {day.year}")


def _in_seasons(days: Days, years: Floats, sport: Sport) -> Days:
    """A season's dates run on past New Year: from the sport's first month, or from the longest break."""
    month = days.astype("datetime64[M]").astype(int) % 12
    used = np.unique(month)
    first = sport.first_month - 1 if sport.name else used[np.diff(used, prepend=used[-1] - 12).argmax()]
    later = (month - first) % 12 + first
    in_file_order = later[0] + np.r_[0, np.cumsum(np.diff(month) % 12)]
    if np.ptp(years) == 0 and (np.diff(month) % 12 < 6).all() and np.ptp(in_file_order) <= 13:
        later = in_file_order
    return _in_years(days, years + later // 12)


def _wrong_weekdays(sheet: Sheet, header: str, days: Days) -> float:
    """The share of the weekdays that the file names which these dates do not fall on; NaN if it has none."""
    named = sheet[sheet.header("weekday") or header].map(lambda text: _WEEKDAYS.get(text[:3].lower(), nan))
    known = ~np.isnan(named) & (days > _FIRST_REAL_DAY)
    # Day 0 of the calendar that NumPy uses was a Thursday.
    return float(np.mean((days[known].astype(int) + 3) % 7 != named[known])) if known.any() else nan
