"""What one table says, in the same form whatever its shape: a row for each sighting of a game."""

from dataclasses import dataclass, field
from math import nan
from typing import Any

import numpy as np
import pandas as pd

from sportsreg_core.estimate import Bools, Floats
from sportsreg_core.games.league import ModelKind
from sportsreg_core.games.reading import cells, market, rows
from sportsreg_core.games.reading.dates import clock_hours
from sportsreg_core.games.reading.names import Names, team_of_log
from sportsreg_core.games.reading.roles import BY_TEAM
from sportsreg_core.games.reading.seasons import read_calendar
from sportsreg_core.games.reading.sides import (
    Sides,
    check_spellings,
    find_mirror,
    mend_own_opponents,
    pair_rows,
)
from sportsreg_core.games.reading.stats import Stats, read_stats
from sportsreg_core.games.reading.table import Table


@dataclass
class Part:
    """`facts` has an array for each of `League.games`' columns that the table gives, and for these:

    site       1 if "home" really is the home team, -1 if it is the away team, 0 if unknown. Until games are
               merged, "home" and "away" are only the row's first and second team; "away" is "" if unnamed.
    day        the date as a number of days, or NaN
    playoff    1, 0, or NaN if the table does not say
    round      the place of a named playoff round among the others
    number, game_id   what tells the games of a doubleheader apart
    """

    table: Table
    facts: dict[str, Any]
    stats: tuple[Stats, Stats] = field(default_factory=lambda: ({}, {}))
    by_team: bool = False
    """Whether a row is the first team's own account, so that the second may have a row too."""
    lines: list[market.Line] = field(default_factory=list)
    forecasts: dict[str, Floats] = field(default_factory=dict)
    models: dict[str, tuple[str, ModelKind]] = field(default_factory=dict)
    """The name and kind of each forecast and model's line, by header."""
    aliases: dict[str, str] = field(default_factory=dict)
    logged: frozenset[str] = frozenset()

    @property
    def has_games(self) -> bool:
        return bool(self.facts["away"][0])

    @property
    def played(self) -> Bools:
        return ~np.isnan(self.facts["home_score"])


def read_part(table: Table, shape: tuple[str, str], names: Names) -> Part:
    seasons, days, eras = read_calendar(table, names.sport)
    weeks, rounds, playoff = rows.read_stage(table)
    when = days if not np.isnan(days).all() else np.nan_to_num(seasons) * 1000 + weeks
    site, neutral = rows.read_site(table, shape)
    sides = _read_sides(table, shape, names, site, eras, when)

    if shape[0] != "home" and table.header("home"):
        site[:] = np.nan_to_num(sides.direction("home"))

    first, second = sides.pair("score", rows.read_score)
    if sides.mirror is not None and not table.header("opponent_score") and np.isnan(second).all():
        second = sides.from_mirror(first)
        alone = np.isnan(first) != np.isnan(second)
        table.note("only one team's score is given for this game, so it has no result.", alone)
        first[alone] = second[alone] = nan
    elif sides.second[0]:
        rows.check_scores(table, first, second, shape)

    check_spellings(sides, when, first)
    rows.blank_coming_games(table, first, second, when, names.sport)
    market.ignore_results(table, first, second)
    neutral |= rows.played_elsewhere(table, np.where(site < 0, sides.second, sides.first), names.sport)

    facts: dict[str, Any] = {
        "season": seasons, "day": days, "week": weeks, "round": rounds, "playoff": playoff,
        "home": sides.first, "away": sides.second, "site": site, "neutral": neutral,
        "home_score": first, "away_score": second, **market.read_prices(table, sides),
    }  # fmt: skip
    if header := table.header("kickoff") or table.header("date"):
        hours = table.column(header).map(clock_hours)
        facts["kickoff"] = np.where(hours > 0, hours, nan)
    if header := table.header("game_number"):
        facts["number"] = cells.whole_numbers(table, header, "a game's number")
    if header := table.header("game_id"):
        facts["game_id"] = table.column(header).codes
    for person in ("quarterback", "coach"):
        for column, side in zip(("home", "away"), shape, strict=True):
            if header := table.header(f"{side}_{person}"):
                facts[f"{column}_{person}"] = table.column(header).map(
                    lambda text: None if cells.is_missing(text) else text, object
                )

    own, theirs, aliases = read_stats(table, shape, ~np.isnan(first))
    if sides.mirror is not None or shape == BY_TEAM:
        _blank_doubled_rows(table, own, sides, when)
    lines, forecasts, models = market.read_models(table, sides)
    return Part(
        table, facts, (own, theirs), shape == BY_TEAM, market.read_spreads(table, sides) + lines,
        forecasts, models, aliases, _logged_teams(table, sides),
    )  # fmt: skip


def _read_sides(
    table: Table, shape: tuple[str, str], names: Names, site: Floats, eras: Floats, when: Floats
) -> Sides:
    typed = [
        table.text(header) if (header := table.header(side)) else np.full(len(site), "", object)
        for side in shape
    ]
    mirror = None
    if not table.header(shape[0]):
        typed[0][:] = team_of_log(table, names.sport, typed[1])
    elif not table.header(shape[1]) and (mirror := pair_rows(table, site, when)) is not None:
        typed[1] = typed[0][mirror]
    first, second = names.read_pair(table, typed, eras, when)
    if header := table.header(shape[1]):
        if shape == BY_TEAM and not table.header("team_score"):
            mend_own_opponents(table, first, second, when)
        table.refuse(first == second, header, "is on both sides of the game. Correct one of the teams.")
        mirror = find_mirror(first, second, when) if shape == BY_TEAM else None
    return Sides(table, shape, first, second, site, eras, names, mirror)


def _blank_doubled_rows(table: Table, stats: Stats, sides: Sides, when: Floats) -> None:
    """When one team's row is missing, a publisher may have credited both teams' plays to the other."""
    if sides.mirror is None or not {"pass_attempts", "carries"} <= stats.keys():
        return
    plays = stats["pass_attempts"] + stats["carries"]
    doubled = (sides.mirror == np.arange(len(when))) & (plays > 1.5 * pd.Series(plays).median())
    table.note(
        "the opponent has no row and this one holds both teams' figures, so they were left out.", doubled
    )
    for values in stats.values():
        values[doubled] = nan


def _logged_teams(table: Table, sides: Sides) -> frozenset[str]:
    """The teams whose own logs these are, if the table has only their opponents' games against them."""
    if table.header("home_logged"):
        marked = zip((sides.first, sides.second), table.headers("home_logged", "away_logged"), strict=False)
        return frozenset(team for teams, header in marked for team in teams[cells.flags(table, header)])
    own, others = set(sides.first), set(sides.second)
    if not table.header(sides.shape[0]) and sides.second[0]:
        return frozenset(own)
    if sides.shape == BY_TEAM and len(sides.first) >= 3 * len(own) and others - own - {""}:
        # Each own team's games must all be among its own rows, as they are not in a list of matchups.
        pairs = set(zip(sides.first, sides.second, strict=True))
        if all((second, first) in pairs for first, second in pairs if second in own):
            return frozenset(own)
    if len(own | others) > 4:
        return frozenset(
            team
            for team in (sides.first[0], sides.second[0])
            if team and ((sides.first == team) | (sides.second == team)).all()
        )
    return frozenset()
