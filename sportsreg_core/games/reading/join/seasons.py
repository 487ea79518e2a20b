"""Which season each game belongs to, and where its preseason ends. Seasons may cross New Year."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

import numpy as np
import pandas as pd

from sportsreg_core.games.reading.choices import Choices, chosen_day, day_number, day_text
from sportsreg_core.games.reading.games.game_set import GameSet
from sportsreg_core.games.reading.notes import Assumption, record
from sportsreg_core.games.reading.roles.sheet import Sheet
from sportsreg_core.games.sports import Sport
from sportsreg_core.stats import Floats

# In days: the shortest break before next year's season, and before another within the year.
_BREAK, _LONG_BREAK = 21, 56


def label_seasons(known: GameSet | None, tables: Sequence[GameSet], choices: Choices) -> list[GameSet]:
    """The tables with a season for each dated game, counting as the known games or the first labels do.

    One file may call 2023-24 "2024" and the next "2023", or nothing at all.
    """
    tables, sport = [known, *tables] if known else tables, tables[0].sheet.sport
    names = ("day", "season", "home", "away", "site")
    games = pd.DataFrame({name: np.concatenate([each.facts[name] for each in tables]) for name in names})
    years = games["day"].to_numpy(copy=True)
    if (dated := ~np.isnan(years)).any() and sport.name:
        years[dated] = starting_years(years[dated], sport)
    elif dated.any():
        years[dated] = _by_schedule(games[dated], choices)
    starts = np.split(years, np.cumsum([len(each) for each in tables])[:-1])
    offsets = [_offset(each.facts["season"], start) for each, start in zip(tables, starts, strict=True)]
    usual = next((offset for offset in offsets if offset is not None), 0)
    labelled: list[GameSet] = []
    other_labels: dict[float, float] = {}
    for table, start, offset in zip(tables, starts, offsets, strict=True):
        label = table.facts["season"] + (0 if offset is None else usual - offset)
        if offset is None:
            both = ~np.isnan(label + start)
            other_labels = dict(zip(start[both], label[both], strict=True)) | other_labels
        by_date = [other_labels.get(year, year + usual) for year in start.tolist()]
        labelled.append(table.with_facts(season=np.where(np.isnan(label), by_date, label)))
    return labelled[1:] if known else labelled


def _offset(labels: Floats, starts: Floats) -> float | None:
    """0 if seasons go by the year in which they start, 1 if by the next, and None for any other labels."""
    gaps = set(np.unique((labels - starts)[~np.isnan(labels - starts)]))
    return gaps.pop() if gaps in ({0}, {1}) else None


def without_preseason(games: GameSet) -> GameSet:
    """The games from the start of each regular season on, where a table does not flag its preseason."""
    facts, sheet, sport, early = games.facts, games.sheet, games.sheet.sport, np.zeros(len(games), bool)
    for label in np.unique(facts["season"][~np.isnan(facts["day"])]):
        own = (facts["season"] == label) & ~np.isnan(facts["day"])
        days = facts["day"][own]
        start = chosen_day(sheet.choices.get("regular_season_start"), int(label), days)
        if start is None and sport.opens and not (sheet.header("stage") or sheet.layout.exact):
            year = int(starting_years(days, sport).min())
            if days.min() < day_number(f"{year}-{sport.opens}") <= days.max():
                teams = np.r_[facts["home"][own], facts["away"][own]]
                start = _opening_day(np.tile(days, 2), teams, sport.season_length(year), int(label), sheet)
        early |= own & (facts["day"] < (start or -np.inf))
    return games.without(early, "a game from before the regular season was left out.")


def _opening_day(days: Floats, teams: np.ndarray, length: int | None, season: int, sheet: Sheet) -> float:
    """The day from which the most teams play a whole regular season and no more; or else a question."""
    codes, first = pd.factorize(teams)[0], np.unique(days[days < days.min() + 60])
    whole = np.array([np.sum(np.bincount(codes[days >= day]) == length) for day in first])
    spelled = list(map(day_text, first))
    if whole.max() > max(1, 0.25 * codes.max()):
        sheet.assume("regular_season_start", spelled[whole.argmax()], str(season))
        return float(first[whole.argmax()])
    restarts = [spelled[at + 1] for at in np.argsort(-np.diff(first), kind="stable")[:3]]
    options = {f"on {day}": {str(season): day} for day in [*sorted(restarts), spelled[0]]}
    cause = f"its games start on {spelled[0]}, which is preseason. When did the regular season start?"
    raise sheet.question(cause, "regular_season_start", options)


def starting_years(days: Floats, sport: Sport) -> Floats:
    """The year in which each day's season of a known league started."""
    dates = days.astype("datetime64[D]")
    years: Floats = 1970.0 + (dates.astype("datetime64[M]").astype(int) - sport.first_month + 1) // 12
    for season, end in sport.late_ends.items():
        years[(years == int(season) + 1) & (dates <= np.datetime64(end) + 1)] = int(season)
    return years


def _by_schedule(games: pd.DataFrame, choices: Choices) -> Floats:
    """The year in which each game's season started, with a fraction if any year has two seasons."""
    days = games["day"].to_numpy()
    played = np.unique(days)
    restarts = played[1:][np.diff(played) >= _BREAK]
    if "season_starts" in choices:
        later = sorted(day for day in map(day_number, choices["season_starts"]) if day > played[0])
    else:
        later = _new_seasons(games.sort_values("day", kind="stable"), restarts)
    starts = np.array([played[0], *later])
    years = 1970.0 + starts.astype("datetime64[D]").astype("datetime64[Y]").astype(int)
    # A file that opens in the second half of a season has that season's end and the next one's start.
    if len(years) > 1 and years[0] == years[1] and np.ptp(days[days < np.r_[starts, np.inf][2]]) > 400:
        years[0] -= 1
    if len(set(years)) < len(years):
        years = 1970 + (starts + 0.5) / 365.25
    options = tuple(map(day_text, sorted({*restarts, *later})))
    if games["season"].isna().any():
        record(Assumption("", "season_starts", list(map(day_text, later)), options=options))
    return np.asarray(years[np.searchsorted(starts, days, side="right") - 1])


def _new_seasons(games: pd.DataFrame, restarts: Floats) -> list[float]:
    """A new season needs proof: after a break, either the pairings start again or a year is up."""
    days = games["day"].to_numpy()
    starts = [days[0]]
    for day, until in pairwise([*restarts, np.inf]):
        first, resumed, end = np.searchsorted(days, [starts[-1], day, until])
        year_is_up = day - starts[-1] > 330 or days[end - 1] - starts[-1] > 365
        long_break = day - days[resumed - 1] >= _LONG_BREAK
        if year_is_up or (long_break and _starts_again(games[first:resumed], games[resumed:end])):
            starts.append(day)
    # With never a break, as on a ladder, a season is a calendar year.
    if len(starts) == 1 and np.ptp(days) > 400:
        years = days.astype("datetime64[D]").astype("datetime64[Y]")
        return list(days[np.unique(years, return_index=True)[1][1:]])
    return starts[1:]


def _starts_again(before: pd.DataFrame, after: pd.DataFrame) -> bool:
    """Whether the first rounds after a break repeat the season's games, as its return games would not."""
    met = Counter(zip(before["home"], before["away"], strict=True))
    if 2 * len(met) < len(before) and np.ptp(before["day"]) > 170:
        return False  # these teams meet again all season long
    first_rounds = after.head(2 * len({*before["home"], *before["away"]}))
    # Where nobody is at home, a second meeting is the return game.
    pairings = first_rounds[["home", "away", "site"]].to_numpy()
    repeats = [met[home, away] > np.isnan(site) for home, away, site in pairings]
    return bool(np.mean(repeats) >= 0.3)
