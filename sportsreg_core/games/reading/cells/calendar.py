"""When and where each row's game was played, and at what stage of the season. NaN is for not said."""

import re
from collections.abc import Callable
from math import nan

import numpy as np
import pandas as pd

from sportsreg_core.games.matching.times import clock_hours, utc_offset
from sportsreg_core.games.reading import values
from sportsreg_core.games.reading.cells.dates import Days, with_years, years_in
from sportsreg_core.games.reading.roles.sheet import Sheet
from sportsreg_core.games.reading.vocabulary import COLUMNS, NO, SITES, YES, key, means, pattern
from sportsreg_core.stats.estimate import Bools, Floats


def read_calendar(sheet: Sheet) -> dict[str, Floats]:
    """Each row's `season`, `day` (counted from 1970) and `kickoff`; and its `era`, for old team names."""
    label, header = sheet.header("season"), sheet.header("date")
    seasons, days, hours = np.full((3, len(sheet.rows)), nan)
    if label:
        seasons = _strict(sheet, label, _season, "is not a season. Write it like 2024 or 2024-25.")
        known = np.unique(seasons[~np.isnan(seasons)])
        seasons = np.floor(seasons) if len(np.unique(np.floor(known))) == len(known) else seasons
    named = sheet.choices.get("season", next(iter(years_in(sheet.name)), nan))
    years = np.where(np.isnan(seasons), named, seasons)
    if clock := sheet.header("kickoff") or header:
        hours = sheet[clock].map(clock_hours)
    if header:
        dates, years = with_years(sheet, header, years)
        days = np.where(np.isnat(dates), nan, dates.astype(float))
        if label and _is_calendar_year(sheet, label, seasons, dates):
            seasons = np.full(len(days), nan)
            sheet.note(f'"{label}" is the calendar\'s year, so the seasons were found from the dates.')
        days, hours = _local_times(sheet, header, days) or (days, hours)
    if not label and not np.isnan(years).any():
        seasons = years
        if "season" not in sheet.choices:
            sheet.assume("season", int(years[0]))
            sheet.note(f"it gives no year, so the season was taken from the file's name: {years[0]:.0f}.")
    eras = np.floor(np.where(np.isnan(seasons), 1970 + (days - 120) / 365.25, seasons))
    # Midnight is how programs write a date that has no time.
    kickoffs = np.where((hours > 0) | sheet.layout.exact, hours, nan)
    return {"season": seasons, "era": eras, "day": days, "kickoff": kickoffs}


def read_stage(sheet: Sheet) -> dict[str, Floats]:
    """Each row's `week`; a named playoff `round`'s place among the rounds; and 1 or 0 for `playoff`."""
    weeks, rounds, playoff = np.full((3, len(sheet.rows)), nan)
    flagged = [flags(sheet, header) for header in sheet.headers("playoff")]
    flagged += [~flags(sheet, header) for header in sheet.headers("regular")]
    if header := sheet.header("week"):
        weeks = sheet[header].map(lambda text: int(at[1]) if (at := pattern("week").fullmatch(text)) else nan)
        named = np.isnan(weeks) & sheet.meaning("playoff", "week")
        odd = np.isnan(weeks) & ~named & sheet[header].filled
        if 2 * odd.sum() < len(odd):
            weeks = np.where(odd, pd.Series(weeks).ffill().bfill(), weeks)
        sheet.note(f'"{header}" is not a week, so it was judged by the other rows.', odd)
        rounds = np.where(named, sheet[header].codes, nan)
        flagged += [named] if named.any() else []
    if header := sheet.header("stage"):
        flagged.append(sheet[header].filled & ~sheet.meaning("regular", "stage"))
        odd = flagged[-1] & ~sheet.meaning("playoff", "stage")
        sheet.note(f'"{header}" does not say "regular", so the game counts as a playoff.', odd)
    return {"week": weeks, "round": rounds, "playoff": np.any(flagged, axis=0) * 1.0 if flagged else playoff}


def read_site(sheet: Sheet) -> dict[str, Floats]:
    """The `site`: 1 where the row's first side is at home, -1 where away, else 0. And 1 for `neutral`."""
    marks = np.full(len(sheet.rows), nan)
    if header := sheet.header("site"):
        site = _sites(header, sheet[header].sample)
        marks = _strict(sheet, header, site, "is not home, away or neutral. Write H, A or N.")
        # Where only the trips are marked, an empty cell is a home game.
        marks[np.isnan(marks)] = 1 if np.isnan(marks).sum() > np.sum(marks == 1) else nan
    neutral = np.any([marks == 0, *(flags(sheet, header) for header in sheet.headers("neutral"))], axis=0)
    sites = np.ones(len(marks)) if sheet.shape[0] == "home" else np.nan_to_num(marks)
    return {"site": sites, "neutral": np.where(neutral, 1, nan)}


def flags(sheet: Sheet, header: str) -> Bools:
    """Yes or no, where an empty cell is no and the name of a playoff round is yes."""
    # Among letters for rounds, F is the final and not "false".
    rounds = len({key(text) for text in sheet[header].sample} - YES - NO) > 1
    nos = {*NO, *COLUMNS["words"]["at_home"]} - ({"f"} if rounds else set())

    def flag(text: str) -> float:
        if values.is_missing(text) or key(text) in nos or means("regular", text):
            return 0
        return nan if key(text).isdigit() and key(text) not in YES else 1

    return np.asarray(_strict(sheet, header, flag, "is neither yes nor no. Write 1 or 0.") == 1)


def _strict(sheet: Sheet, header: str, parse: Callable[[str], float], problem: str) -> Floats:
    parsed: Floats = sheet[header].map(parse)
    sheet.refuse(np.isnan(parsed) & sheet[header].filled, header, problem)
    return parsed


def _season(text: str) -> float:
    """2024-25 and 24/25 are 2024, as is NBA.com's 22024; "Season 3" is 3."""
    if both := re.fullmatch(r"(\d\d)[-/–](\d\d)", text):
        return values.full_year(int(both[1]))
    # A spreadsheet shows 2010-11 as Nov-10.
    made = values.written_date(text) if re.fullmatch(r"\D{3,4}[- ]\d\d", text) else None
    if made and made.numbers[1] == made.numbers[2] + 1:
        return 2000 + made.numbers[2]
    year = re.fullmatch(r"2(\d{4})", text) or re.search(r"([0-9]{4})", re.sub("[,. ]", "", text))
    if not (found := year or re.fullmatch(r"\D*([0-9]{1,4})(?:[.,]0*)?", text)):
        return nan
    term: float = next((part for word, part in COLUMNS["terms"].items() if word in text.lower()), 0)
    return values.full_year(int(found[1])) + term if term else int(found[1])


def _is_calendar_year(sheet: Sheet, label: str, seasons: Floats, dates: Days) -> bool:
    """Whether a column of seasons only repeats each date's year, and is called so or changes in mid-play."""
    repeats = np.mean(seasons == dates.astype("datetime64[Y]").astype(int) + 1970)
    order = np.argsort(dates)
    in_play = (np.diff(seasons[order]) > 0) & (np.diff(dates[order]).astype(int) < 21)
    return bool(repeats >= 0.95 and (key(label) in ("year", "yr") or (sheet.sport.name and in_play.any())))


def _local_times(sheet: Sheet, header: str, days: Floats) -> tuple[Floats, Floats] | None:
    """Days and hours in the league's zone, for times that name one. American evenings pass midnight UTC."""
    zone = sheet.sport.time_zone
    offsets = sheet[header].map(lambda text: 0 if "utc" in header.lower() else utc_offset(text))
    zoned = ~np.isnan(offsets) if zone else offsets == 0
    hours = sheet[header].map(clock_hours) if zoned.any() else days * nan
    zoned &= ~np.isnan(days + hours)
    timed = hours[zoned]
    american = (timed < 6).any() and not ((timed >= 6) & (timed < 14)).any()
    if not (timed.any() and (zone or american)):
        return None
    sheet.note(f"its times name their zone, and the games were dated by {zone or 'New York'} time.")
    written = np.where(zoned, (days * 24 + hours - offsets) * 60, nan).round().astype("datetime64[m]")
    local = pd.DatetimeIndex(written, tz="UTC").tz_convert(zone or "America/New_York").tz_localize(None)
    minutes = local.to_numpy("datetime64[m]").astype(float)
    return np.where(zoned, minutes // 1440, days), np.where(zoned, minutes % 1440 / 60, hours)


def _sites(header: str, sample: list[str]) -> Callable[[str], float]:
    """How to read a column of sites. Some marks' meaning depends on the header, or on the other marks."""
    own: dict[str, float] = {}
    if any(values.number(text) == -1 for text in sample):
        own = {text.lower(): value for text in sample if (value := values.number(text)) in (-1, 0, 1)}
    elif "@" in sample or "at" in sample:
        own = {"v": 1, "v.": 1}
    elif means("marks_trips", header) and all(key(text) in YES | NO for text in sample):
        own = {text.lower(): -1 if key(text) in YES else 1 for text in sample}
    return lambda text: own.get(text.lower(), SITES.get(key(text) or text, nan))
