"""From tables whose columns are known to one League, whichever kinds of table they are."""

from dataclasses import dataclass, field, replace
from datetime import date

import numpy as np

from sportsreg_core.errors import DataError
from sportsreg_core.games.league import League
from sportsreg_core.games.reading.choices import Choices
from sportsreg_core.games.reading.in_use import part_of
from sportsreg_core.games.reading.merge import merge_parts
from sportsreg_core.games.reading.names import Names, find_sport
from sportsreg_core.games.reading.parts import Part, read_part
from sportsreg_core.games.reading.rows import keep_games
from sportsreg_core.games.reading.seasons import label_seasons
from sportsreg_core.games.reading.standings import is_standings, league_of_standings
from sportsreg_core.games.reading.table import Note, Table
from sportsreg_core.games.reading.team_rows import find_opponents, league_of_team_rows
from sportsreg_core.games.sports import Sport


@dataclass
class Reading:
    """How far reading got: the league, or else the error or question that stopped it."""

    tables: list[Table] = field(default_factory=list)
    league: League | None = None
    error: DataError | None = None
    notes: list[Note] = field(default_factory=list)
    regular_season_ends: dict[int, date] = field(default_factory=dict)
    """For the seasons whose playoffs are not flagged."""


def build_league(reading: Reading, name: str, onto: League | None, choices: Choices) -> League:
    for table in reading.tables:
        keep_games(table)
    sport = find_sport(reading.tables, onto)
    names = Names(sport, reading.tables, onto.team_games["team"].unique() if onto else ())
    standings = [table for table in reading.tables if is_standings(table)]
    parts = sorted(
        (read_part(table, names) for table in reading.tables if not is_standings(table)), key=_rank
    )
    if onto and len(onto.team_games):
        parts.insert(0, part_of(onto))
    if parts:
        league = _from_parts(reading, name, parts, sport, choices)
        for table in standings:
            table.note("these standings were left out, because the games give each team's record.")
    else:
        league = league_of_standings(name, standings, names, onto)

    if onto and onto.truth is not None:
        if len(league.played) != len(onto.played) or len(league.games) != len(onto.games):
            raise DataError("Real games cannot be added to a simulated league. Use the files on their own.")
        league = replace(league, truth=onto.truth.reset_index(drop=True))
    reading.notes += [note for table in reading.tables for note in table.notes.values()]
    reading.notes += [Note("", text) for text in league.notes]
    earlier = [f"{onto.name}: {note}" for note in onto.notes] if onto else []
    stats = set(league.team_games.columns)
    aliases = {header: stat for part in reversed(parts) for header, stat in part.aliases.items()}
    return replace(
        league,
        notes=(*earlier, *(note.spelled() for note in reading.notes)),
        stat_aliases={
            header: stat for header, stat in aliases.items() if stat in stats and header not in stats
        },
    )


def _rank(part: Part) -> tuple[bool, bool, bool, int, str]:
    """The fullest account of the games leads, whatever order the files came in."""
    undated = bool(np.isnan(part.facts["day"]).all())
    return not part.has_games, not part.played.any(), undated, -len(part.table.rows), part.table.name


def _from_parts(
    reading: Reading, name: str, parts: list[Part], sport: Sport | None, choices: Choices
) -> League:
    label_seasons([part.facts["season"] for part in parts], [part.facts["day"] for part in parts], sport)
    scheduled = [part for part in parts if part.has_games]
    if all(part.by_team and any(part.stats) and not part.played.any() for part in scheduled):
        return league_of_team_rows(name, parts, sport)
    league, reading.regular_season_ends = merge_parts(name, scheduled, sport, choices)
    if bare := [part for part in parts if not part.has_games]:
        for part in bare:
            find_opponents(part, league)
        league = replace(merge_parts(name, [part_of(league), *bare], sport, choices)[0], notes=league.notes)
    return league
