"""Each row's stats under their standard names."""

from math import nan

import numpy as np
import pandas as pd

from sportsreg_core.games.league import TEAM_GAME_KEYS
from sportsreg_core.games.reading.games.sides import Sides
from sportsreg_core.games.reading.roles.sheet import BY_TEAM, SIDES, Sheet
from sportsreg_core.games.reading.roles.stats import standard_names, stem
from sportsreg_core.games.reading.vocabulary import key, rules
from sportsreg_core.stats import Floats


def read_stats(sides: Sides) -> tuple[dict[str, Floats], dict[str, str]]:
    """Each stat for the first and the second team, and the name that each header got."""
    stems, exact = _stems(sides), sides.layout.exact
    first, second = dict[str, Floats](), dict[str, Floats]()
    standard = {} if exact else _names_for(stems, bool(sides.sport.name)) | dict(sides.layout.stats)
    aliases = dict.fromkeys(sides.headers("team_score"), "points_for")
    aliases |= dict.fromkeys(sides.headers("opponent_score"), "points_against")
    for side, stats, named in zip(sides.shape, (first, second), stems, strict=True):
        spellings = {key(name): name for name in first if not exact}
        for header, own in named.items():
            name = standard.get(key(own)) or spellings.get(key(own), own)
            name = own if name != own and name in named.values() else name
            name = header if name in stats else name
            if name in TEAM_GAME_KEYS or name.startswith("opp_"):
                name = f"{name.replace('_', ' ')} (stat)"
            stats[name] = sides.numbers[header]
            aliases[header if side in BY_TEAM else own] = f"opp_{name}" if side == "opponent" else name
        if not exact:
            _complete(sides, stats)
    if sides.mirror is not None and {"pass_attempts", "carries"} <= {*first} and not sides.header("player"):
        # When one team's row is missing, a publisher may have credited both teams' plays to the other.
        plays = first["pass_attempts"] + first["carries"]
        doubled = sides.alone & (plays > 1.5 * pd.Series(plays).median())
        text = "the opponent has no row and this one holds both teams' figures, so they stay missing."
        sides.note(text, doubled)
        first = {name: np.where(doubled, nan, each) for name, each in first.items()}
    blank = sides.column()
    both = {name: np.array([first.get(name, blank), second.get(name, blank)]).T for name in first | second}
    return both, aliases


def _stems(sheet: Sheet) -> list[dict[str, str]]:
    """For each side, its stats' headers without the word for that side."""
    if stray := sheet.headers(*(f"{side}_stat" for side in SIDES if side not in sheet.shape)):
        cause = f"its rows are about {' and '.join(sheet.shape)}"
        raise sheet.error(f'{cause}, so "{stray[0]}" must be taken for a stat of one of them.')
    stats = {side: sheet.headers(f"{side}_stat") for side in sheet.shape}
    first, second = ({each: stem(sheet, each, side) or each for each in stats[side]} for side in stats)
    if sheet.shape == BY_TEAM and not sheet.layout.exact:
        # "Off" in "OffRtg" marks a side only if the other side has that stat too, or it is a known one.
        paired = {*map(key, second.values()), *sheet.layout.stats, *standard_names(None)}
        first |= {each: each for each in first.keys() - sheet.groups if key(first[each]) not in paired}
    return [first, second]


def _names_for(stems: list[dict[str, str]], known_league: bool) -> dict[str, str]:
    """Football's or basketball's names, by which knows more of the headers: "FG" is not one thing in both."""
    keys = {key(name) for side in stems for name in side.values()}
    names = max(map(standard_names, rules("stats")["names"]), key=lambda names: len(keys & names.keys()))
    sure = known_league or len(keys & names.keys()) >= 3
    return {header: name for header, name in names.items() if sure or header not in rules("stats")["vague"]}


def _complete(sheet: Sheet, stats: dict[str, Floats]) -> None:
    """Mend publishers' habits, and add the stats that others imply."""
    if "sack_yards" in stats:
        stats["sack_yards"] = np.abs(stats["sack_yards"])
    if "turnovers" in stats and np.nanmin(stats["turnovers"], initial=np.inf) == 1 and "total_yards" in stats:
        blank = np.isnan(stats["turnovers"]) & ~np.isnan(stats["total_yards"])
        sheet.note("turnovers are never written as 0 here, so an empty cell was read as 0.", blank)
        stats["turnovers"] = np.where(blank, 0, stats["turnovers"])
    # Passing yards that add up to the total in spite of sacks are net of them.
    yards = {"pass_yards", "rush_yards", "total_yards", "sack_yards"}
    if yards <= stats.keys() and "net_pass_yards" not in stats:
        adds_up = stats["pass_yards"] + stats["rush_yards"] == stats["total_yards"]
        sacked = stats["sack_yards"] > 0
        if sacked.any() and adds_up[sacked].mean() > 0.9:
            stats["net_pass_yards"] = stats.pop("pass_yards")
    for implied in rules("stats")["implied"]:
        if implied["name"] not in stats and implied["sum"].keys() <= stats.keys():
            terms = [sign * stats[name] for name, sign in implied["sum"].items()]
            stats[implied["name"]] = np.sum(terms, axis=0)
