"""Tells which league the files are about, and gives each team one name in all of them."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import date

import numpy as np
import pandas as pd

from sportsreg_core.games.league import League
from sportsreg_core.games.reading import values
from sportsreg_core.games.reading.choices import Order, OtherLeague
from sportsreg_core.games.reading.notes import Assumption, Note, record
from sportsreg_core.games.reading.roles.sheet import Sheet
from sportsreg_core.games.reading.tables.table import Texts
from sportsreg_core.games.sports import Sport, known_sports
from sportsreg_core.games.teams import franchises_called, has_franchises, is_full_name
from sportsreg_core.stats import Floats

# The share of a file's names that must be a league's franchises for the file to be about that league.
_MOSTLY = 0.8
# A poll ranking changes from week to week, as in "(3) Georgia".
_RANK = re.compile(r"^(\(\d\d?\)|#\d\d?) (?=\w)")


def teams_named(sheet: Sheet, typed: Texts, seasons: Floats) -> Texts:
    """Each name's franchise or commonest spelling, after the user's pairs. "New York" stays as typed."""
    paired = {_folded(name): team for name, team in sheet.choices.get("names", {}).items()}
    names, distinct = pd.factorize(typed)
    years, labels = pd.factorize(np.nan_to_num(seasons))
    rows, pairs = pd.factorize(names * len(labels) + years)
    teams = []
    for name, season in zip(distinct[pairs // len(labels)], labels[pairs % len(labels)], strict=True):
        name = paired.get(_folded(name), name)
        codes = franchises_called(sheet.sport.name, name, int(season) or None)
        teams.append(codes[0] if len(codes) == 1 else sheet.spellings.get(_folded(name), name))
    return np.array(teams, dtype=object)[rows]


def not_franchises(league: str | None, teams: Iterable[str]) -> list[str]:
    """Those of some teams that are not the code of one of the league's franchises."""
    return sorted(team for team in teams if team and franchises_called(league, team) != [team])


def name_teams(sheets: Sequence[Sheet], onto: League | None) -> list[Sheet]:
    """The sheets, with the league that they are about and the spellings that they will share."""
    chosen = next((sheet.choices["sport"] for sheet in sheets if "sport" in sheet.choices), None)
    if onto and onto.sport is None:
        name = None
    elif chosen and not onto:
        name = chosen
    else:
        fits = {onto.name: {onto.sport or ""}} if onto else {}
        fits |= {each.name: fitting for each in sheets if (fitting := _fitting_sports(each, onto))}
        common = set.intersection(*fits.values()) if fits else set()
        if fits and not common:
            about = "; ".join(f"{name} is {' or '.join(sorted(fitting))}" for name, fitting in fits.items())
            raise OtherLeague(f"These are different leagues: {about}. Use one league's files at a time.")
        name = common.pop() if len(common) == 1 else None
        if name and not onto and not any(sheet.header("sport") for sheet in sheets):
            text = f"The teams were taken for the {name}'s. If they are not, choose another league."
            record(Note("", text, in_python='sport="other"'), Assumption("", "sport", name))
    sport = known_sports().get(name or "") or Sport(name if name and name != "other" else "")
    typed = sum(map(_name_counts, sheets), Counter())
    spellings = sorted(typed, key=lambda name: (typed[name], name != name.lower(), name))
    spellings += onto.team_games["team"].unique().tolist() if onto else []
    commonest = {_folded(name): _RANK.sub("", name) for name in spellings}
    return [replace(sheet, sport=sport, spellings=commonest) for sheet in sheets]


def _name_counts(sheet: Sheet) -> Counter[str]:
    return Counter(name for header in sheet.headers(*sheet.shape) for name in sheet.text(header) if name)


def _fitting_sports(sheet: Sheet, onto: League | None) -> set[str]:
    """The leagues whose teams these are, to judge by the names, the scores and the calendar."""
    if header := sheet.header("sport"):
        return {*sheet[header].sample[:1]}
    # A publisher's code may name the league. Several divisions together are no one league.
    codes = [code for header in sheet.headers("division") for code in sheet[header].sample]
    if declared := sheet.layout.sport or (len(codes) == 1 and sheet.layout.leagues.get(codes[0])):
        return {declared}
    counts, shares, sports = _name_counts(sheet), {}, known_sports()
    points = sheet.scores[(sheet.scores > 0) & (not sheet.header("player"))]
    for name in filter(has_franchises, sports):
        if not len(points) or sports[name].points[0] <= np.median(points) <= sports[name].points[1]:
            own = sum(count for team, count in counts.most_common(200) if franchises_called(name, team))
            shares[name] = own / max(counts.total(), 1)
    named = {name for name, share in shares.items() if share >= max(_MOSTLY, *shares.values())}
    # Colleges share the professionals' places, and amateurs their nicknames.
    fitting = {name for name in named if 2 * sum(is_full_name(name, team) for team in counts) > len(counts)}
    if not _is_small_league(sheet, len(counts)):
        fitting |= {name for name in named - fitting if _fits_calendar(sheet, sports[name])}
    return {"another league"} if onto and named and len(points) and not fitting else fitting


def _fits_calendar(sheet: Sheet, sport: Sport) -> bool:
    """Whether, in either order of day and month, most days are ones on which the league plays."""
    written = [values.written_date(text) for header in sheet.headers("date") for text in sheet[header].sample]
    orders: tuple[Order, ...] = ("day_first", "month_first")
    readings = [[day for each in written if (day := values.as_date(each, order))] for order in orders]
    fullest = [days for days in readings if len(days) == max(map(len, readings))]
    return any(2 * sum(_plays_on(sport, day) for day in days) >= len(days) for days in fullest)


def _plays_on(sport: Sport, day: date) -> bool:
    """Until December, American football's Saturdays are the colleges'."""
    colleges = sport.weekly and day.weekday() == 5 and 1 < day.month < 12 and day.year != values.NO_YEAR
    return day.month in sport.months and not colleges


def _is_small_league(sheet: Sheet, teams: int) -> bool:
    """A few teams that all play each other, and nobody else, are not a part of a league of thirty."""
    pairs = map(frozenset, zip(*map(sheet.text, sheet.headers(*sheet.shape)), strict=True))
    return 4 <= teams <= 16 and len(set(pairs)) >= max(1.5 * teams, teams * (teams - 1) / 4)


def _folded(name: str) -> str:
    return _RANK.sub("", name).casefold().replace(".", "").replace("’", "'")
