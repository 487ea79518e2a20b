"""Finds where each regular season ends when a file does not flag its playoffs."""

from collections.abc import Collection, Mapping
from datetime import date

import numpy as np
import pandas as pd

from sportsreg_core.errors import DataError
from sportsreg_core.games.reading.choices import Choices
from sportsreg_core.games.reading.seasons import starting_years
from sportsreg_core.games.reading.table import listed
from sportsreg_core.games.sports import Sport

# At least this share of the teams misses the playoffs.
_LEFT_OUT = 0.22
# A regular season's last round is spread over at most this many days.
_LAST_ROUND = 4


def flag_playoffs(
    games: pd.DataFrame, sport: Sport | None, logged: Collection[str], choices: Choices
) -> tuple["pd.Series[bool]", dict[int, date], list[str]]:
    """The flag of each game; the last day of each regular season that had to be found; and notes on them."""
    playoff = games["playoff"].copy()
    ends: dict[int, date] = {}
    found = []
    without: list[int] = []
    timeless: list[int] = []
    unflagged = games[games["season"].isin(games.loc[playoff.isna(), "season"])]
    for label, season in unflagged.groupby("season"):
        year = int(str(label).partition(".")[0])
        dated = bool(season["day"].notna().any())
        when = season["day"] if dated else season["week"] * 7
        end = _chosen_end(choices, year, when) if dated else None
        if end is None and when.notna().any():
            start = int(starting_years(np.array([when.min()]), sport)[0]) if dated else year
            end = _last_day(season.assign(when=when).dropna(subset="when"), sport, start, logged, dated)
        after = (when > (np.inf if end is None else end)) & season["playoff"].isna()
        playoff[after.index[after]] = 1
        if dated and end is not None:
            ends[year] = np.datetime64(int(end), "D").item()
        if after.any() and end is not None:
            found.append((f"{ends[year]}" if dated else f"week {end / 7:.0f} of {year}", int(after.sum())))
        else:
            (without if end is not None else timeless).append(year)
    notes = []
    if found:
        notes.append(
            "Playoffs are not flagged. The regular season was taken to end with "
            f"{listed(end for end, _ in found)}, so {sum(count for _, count in found):,} later games count "
            "as playoffs."
        )
    if without:
        which = f" in {listed(without)}" if found else ""
        notes.append(
            f"Playoffs are not flagged and the schedule shows none{which}, "
            "so those games all count as regular season."
        )
    if timeless:
        notes.append(
            "Playoffs are not flagged, and there are no dates or weeks to find them by. If there are any, "
            'add a "playoff" column; until then they count as regular season.'
        )
    return playoff == 1, ends, notes


def number_playoff_weeks(games: pd.DataFrame) -> "pd.Series[float]":
    """Rounds that are named, or numbered from 1 again, follow on from the regular season's weeks."""
    weeks = games["week"].copy()
    last = weeks.where(~games["playoff"]).groupby(games["season"]).transform("max")
    final = weeks.where(games["playoff"]).groupby(games["season"]).transform("max")
    odd = games["playoff"] & last.notna() & (weeks.isna() | (final <= last / 2))
    rounds = games[games["playoff"] & games["season"].isin(games.loc[odd, "season"])]
    # Weeks run from Tuesday, and day 5 of the calendar was one.
    order = ((rounds["day"] - 5) // 7).fillna(rounds["round"]).fillna(rounds["week"])
    weeks[rounds.index] = last[rounds.index] + order.groupby(rounds["season"]).rank(method="dense")
    return weeks


def _chosen_end(choices: Choices, season: int, days: "pd.Series[float]") -> float | None:
    chosen = choices.get("regular_season_end", {})
    end = chosen.get(season) if isinstance(chosen, Mapping) else chosen
    if end is None:
        return None
    try:
        day = float(np.datetime64(end, "D").astype(int))
    except ValueError:
        raise DataError(f"regular_season_end={end!r} is not a date. Write it like 2025-04-13.") from None
    # One date for a file of many seasons is meant for the season that it falls in.
    return day if isinstance(chosen, Mapping) or days.min() <= day <= days.max() + 60 else None


def _last_day(
    season: pd.DataFrame, sport: Sport | None, year: int, logged: Collection[str], dated: bool
) -> float:
    if sport and dated and str(year) in sport.regular_ends:
        return float(np.datetime64(sport.regular_ends[str(year)]).astype(int))
    rows = pd.concat([season[["when", side]].set_axis(["when", "team"], axis=1) for side in ("home", "away")])
    rows = rows[rows["team"].isin(logged)] if logged else rows
    rows = rows.sort_values("when", kind="stable")
    finishes = rows.groupby("team")["when"].max()
    length = sport.season_length(year) if sport else None
    count = rows.groupby("team").cumcount() + 1
    if length and 2 * (count == length).sum() > len(finishes):
        # The last game that both teams needed to complete their schedules.
        needed = rows[count.groupby(level=0).transform("max") <= length]["when"]
        end = needed[needed <= rows["when"][(count == length).to_numpy()].median() + _LAST_ROUND].max()
        if (count.max() <= 1.4 * length) if logged else (finishes <= end).mean() >= _LEFT_OUT:
            return float(end)
    return float(season["when"].max()) if logged else _when_teams_stop(rows, finishes)


def _when_teams_stop(rows: pd.DataFrame, finishes: "pd.Series[float]") -> float:
    """Playoffs show as many teams stopping together, after equal seasons, while the rest play on."""
    days = set(rows["when"])
    end = first = float(finishes.quantile(_LEFT_OUT, interpolation="higher"))
    while end + 1 in days and end < first + _LAST_ROUND:
        end += 1
    later = rows[rows["when"] > end]
    played = rows[rows["when"] <= end].groupby("team").size()
    even = ((played - played.median()).abs() <= max(1, 0.12 * played.median())).mean() >= 0.8
    together = finishes.between(end - 2 * _LAST_ROUND, end).mean() >= _LEFT_OUT
    rounds = later.groupby("team").size()
    knockout = (
        len(later) and rounds.max() >= 2 and later["when"].max() - end >= 10 and len(later) < len(rows) / 2
    )
    return end if even and together and knockout and played.median() >= 3 else float(rows["when"].max())
