"""Which columns are a team's figures, whose they are, and their standard names."""

import re
from collections.abc import Iterable
from functools import cache

import numpy as np

from sportsreg_core.errors import DataError
from sportsreg_core.estimate import Bools, Floats
from sportsreg_core.games.league import TEAM_GAME_KEYS
from sportsreg_core.games.reading import cells
from sportsreg_core.games.reading.layouts import key, pattern, rules, side_words, synonyms
from sportsreg_core.games.reading.roles import BY_TEAM, SIDES
from sportsreg_core.games.reading.table import Table

Stats = dict[str, Floats]


def guess_stat_roles(table: Table, shape: tuple[str, str]) -> dict[str, str]:
    """In a row a game, a stat is a pair of columns, one for each side. In a team's row, any figure is."""
    free = [
        header
        for header in table.cells
        if header not in table.roles
        and not pattern("id").search(key(header))
        and not re.search(r"(?i:[\W_]id)$|[a-z]Id$", header)
        and cells.is_numeric(table, header)
    ]
    first, second = ({header: _stem(table, header, side) for header in free} for side in shape)
    if shape == BY_TEAM:
        own = {key(stem or header) for header, stem in first.items() if not second[header]}
        theirs = {
            header: stem
            for header, stem in second.items()
            if stem and (key(stem) in own or key(header).startswith("opp") or header in table.groups)
        }
        found = {header: ("team", first[header] or header) for header in free}
        found |= {header: ("opponent", stem) for header, stem in theirs.items()}
    else:
        stems = [{key(stem) for stem in side.values() if stem} for side in (first, second)]
        found = {
            header: (side, stem)
            for side, named in zip(shape, (first, second), strict=True)
            for header, stem in named.items()
            if stem and key(stem) in stems[0] & stems[1]
        }
    return {
        header: f"{side}_stat"
        for header, (side, stem) in found.items()
        if table.is_bare or not (_is_game_fact(key(stem)) or _is_game_fact(key(header)))
    }


def _is_game_fact(name: str) -> bool:
    return bool(pattern("not_a_stat").search(name)) or name in synonyms()["game_number"] + synonyms()["week"]


def read_stats(table: Table, shape: tuple[str, str], played: Bools) -> tuple[Stats, Stats, dict[str, str]]:
    """Each side's stats by name, and the file's own header for each that was renamed."""
    if stray := table.headers(*(f"{side}_stat" for side in SIDES if side not in shape)):
        raise DataError(
            f'{table.name}: its rows are about {" and ".join(shape)}, so "{stray[0]}" must be one of theirs. '
            f"Take it for {shape[0]}_stat or {shape[1]}_stat."
        )
    stems = [
        {header: _stem(table, header, side) for header in table.headers(f"{side}_stat")} for side in shape
    ]
    if shape == BY_TEAM:
        # "Off" in "OffRtg" marks a side only if the other side has that stat too, or the stat is a known one.
        paired = (
            {key(stem) for stem in stems[1].values() if stem}
            | {*table.layout.stats}
            | {*_standard_names(None)}
        )
        stems[0] = {
            header: stem if stem and (key(stem) in paired or header in table.groups) else None
            for header, stem in stems[0].items()
        }
        stems[0] = {header: stem or _by_layout(table, header, "team") for header, stem in stems[0].items()}
    named = [{header: stem or header for header, stem in side.items()} for side in stems]
    standard = _standard_names(_family(stem for side in named for stem in side.values())) | dict(
        table.layout.stats
    )
    spellings: dict[str, str] = {}
    sides: list[Stats] = [{}, {}]
    aliases: dict[str, str] = {}
    for number, (stats, headers) in enumerate(zip(sides, named, strict=True)):
        exact = set(headers.values())
        for header, stem in headers.items():
            name = standard.get(key(stem)) or (spellings.get(key(stem), stem) if number else stem)
            if name != stem and (name in stats or name in exact):
                name = stem
            if name in stats:
                name = header
            if name in TEAM_GAME_KEYS or name.startswith("opp_"):
                name = f"{name.replace('_', ' ')} (stat)"
            spellings.setdefault(key(stem), name)
            stats[name] = cells.lenient(table, header, "a number")
            alias = f"opp_{name}" if number and shape == BY_TEAM else name
            if alias != header:
                aliases[header if shape == BY_TEAM else stem] = alias
    for stats in sides:
        _repair(table, stats, played)
        _add_implied(stats)
    return sides[0], sides[1], {header: name for header, name in aliases.items() if header != name}


def _by_layout(table: Table, header: str, side: str) -> str | None:
    match = re.fullmatch(table.layout.patterns.get(f"{side}_stat", "(?!)"), header, re.IGNORECASE)
    return match[1] if match else None


def _stem(table: Table, header: str, side: str) -> str | None:
    """The header without the word for that side, or None if it has no such word."""
    if stem := _by_layout(table, header, side):
        return stem
    if header in table.groups:
        group, title = table.groups[header]
        if group:
            return title if key(group) in side_words(side) else None
        # Of two columns with one header, the second is the opponent's.
        return title if side == "opponent" else None
    if key(header) in _standard_names(None):
        return None
    for expression in _side_marks(side):
        if match := expression.fullmatch(header):
            return match[1]
    return None


@cache
def _side_marks(side: str) -> list[re.Pattern[str]]:
    marks = "|".join(sorted(side_words(side), key=len, reverse=True))
    # A word that stands apart is surer than one that merely starts or ends the header.
    forms = (
        rf"(?:{marks})[\W_]+(.+)",
        rf"(.+?)[\W_]+(?:{marks})\)?",
        rf"(.+?)(?:{marks})",
        rf"(?:{marks})(.+)",
    )
    if side in ("home", "away"):
        long = "|".join(mark for mark in marks.split("|") if len(mark) > 2)
        forms = (
            *forms[:2],
            rf"(?:{long})(.+)",
            rf"(.+?)(?:{long})",
            rf"(?:{marks})(.+)",
            rf"(.+?)(?:{marks})",
        )
    return [re.compile(form, re.IGNORECASE) for form in forms]


@cache
def _standard_names(family: str | None) -> dict[str, str]:
    families = rules("layouts/stats")["names"]
    chosen = families.values() if family is None else [families.get(family, {})]
    return {header: name for names in chosen for name, headers in names.items() for header in headers}


def _family(stems: Iterable[str]) -> str:
    """Football or basketball, by which knows more of the headers: "FG" is not the same thing in both."""
    keys = {key(stem) for stem in stems}
    return str(
        max(rules("layouts/stats")["names"], key=lambda family: len(keys & {*_standard_names(family)}))
    )


def _repair(table: Table, stats: Stats, played: Bools) -> None:
    if "sack_yards" in stats:
        stats["sack_yards"] = np.abs(stats["sack_yards"])
    if "turnovers" in stats and np.nanmin(stats["turnovers"], initial=np.inf) == 1 and "total_yards" in stats:
        blank = np.isnan(stats["turnovers"]) & ~np.isnan(stats["total_yards"]) & played
        table.note("turnovers are never written as 0 here, so an empty cell was read as 0.", blank)
        stats["turnovers"] = np.where(blank, 0, stats["turnovers"])
    if {"pass_yards", "rush_yards", "total_yards"} <= stats.keys() and "net_pass_yards" not in stats:
        adds_up = stats["pass_yards"] + stats["rush_yards"] == stats["total_yards"]
        sacked = stats["sack_yards"] > 0 if "sack_yards" in stats else np.zeros(len(played), bool)
        if sacked.any() and adds_up[sacked].mean() > 0.9:
            stats["net_pass_yards"] = stats.pop("pass_yards")


def _add_implied(stats: Stats) -> None:
    for implied in rules("layouts/stats")["implied"]:
        if implied["name"] not in stats and implied["sum"].keys() <= stats.keys():
            stats[implied["name"]] = np.sum(
                [sign * stats[name] for name, sign in implied["sum"].items()], axis=0
            )
    if "pass_yards" in stats and "sack_yards" in stats:
        stats.pop("net_pass_yards", None)
