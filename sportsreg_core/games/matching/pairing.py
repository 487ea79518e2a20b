"""Pairs the names in one list of games with another's, by date, opponent and likeness."""

from collections import defaultdict
from collections.abc import Callable, Collection

import numpy as np

from sportsreg_core.games.audit import Facts
from sportsreg_core.games.matching.teams import ALIKE
from sportsreg_core.games.teams import likeness

# More of a name's games than this add no certainty.
_ENOUGH = 12
_Row = tuple[str, str, float, float, float]
"""Home, away, day, home score and away score."""
_Closeness = Callable[[str, str], float]


def pair_names(
    rows: Facts, known: Facts, strangers: Collection[str], spelled: Callable[[str], str] = str
) -> dict[str, str]:
    """The known team that each of the strangers is, where that is clear.

    Both have home, away, day, home_score and away_score; a team of "" may be anyone. `spelled` gives a known
    team's name in full.
    """
    listed, by_day = _rows(rows), defaultdict(list)
    exact = {(frozenset(row[:2]), row[2]) for row in listed}
    for game in _rows(known, np.isin(known["day"], rows["day"][:, None] + [-1, 0, 1])):
        if (frozenset(game[:2]), game[2]) not in exact:
            by_day[game[2]].append(game)
    own: dict[str, list[_Row]] = {name: [] for name in sorted(strangers)}
    for row in listed:
        if any(row[2] + days_off in by_day for days_off in (-1, 0, 1)):
            for name in own.keys() & row[:2]:
                own[name].append(row)
    names = {name for row in listed for name in row[:2]} - {""}
    paired: dict[str, str] = {}

    def closeness(name: str, team: str) -> float:
        """2 if the name is surely that team, and -2 if it is surely another."""
        if not (name and team):
            return ALIKE
        if name in own and name not in paired:
            return likeness(name, spelled(team))
        return 2 if paired.get(name, name) == team else -2

    # Each name that is paired may show who its opponents are.
    for _ in range(3):
        settled = len(own) - len(paired) <= len(names) / 2
        for name in [name for name in own if name not in paired]:
            votes = [_vote(name, row, by_day, closeness, settled) for row in own[name][:_ENOUGH]]
            cast = [vote for vote in votes if vote]
            team = max(cast, key=cast.count, default="")
            if team and cast.count(team) >= max(0.8 * len(cast), len(votes) / 2):
                paired[name] = team
    return paired


def _rows(games: Facts, where: np.ndarray | slice = slice(None)) -> list[_Row]:
    names = ("home", "away", "day", "home_score", "away_score")
    return list(zip(*(games[name][where].tolist() for name in names), strict=True))


def _vote(name: str, row: _Row, by_day: dict[float, list[_Row]], closeness: _Closeness, settled: bool) -> str:
    """The team in the name's place in the one known game that best fits the row, or "" if there is none.

    On the very day, a sure opponent is enough, once most names are `settled`. Otherwise both must be alike.
    """
    other, scores = (row[1], row[3:]) if row[0] == name else (row[0], row[:2:-1])
    fits: dict[str, float] = {}
    for days_off in (0, -1, 1):
        for home, away, _, scored, allowed in by_day.get(row[2] + days_off, ()):
            for team, opponent, result in ((home, away, (scored, allowed)), (away, home, (allowed, scored))):
                other_score = abs(result[0] - scores[0]) + abs(result[1] - scores[1]) > 0
                if not team or other_score or (theirs := closeness(other, opponent)) < ALIKE:
                    continue
                if (ours := closeness(name, team)) >= ALIKE or (theirs == 2 and settled and not days_off):
                    fits[team] = max(fits.get(team, 0), ours + theirs - 0.1 * abs(days_off))
    best = [team for team, fit in fits.items() if fit == max(fits.values())]
    return best[0] if len(best) == 1 else ""


def renamed(teams: np.ndarray, paired: dict[str, str]) -> np.ndarray:
    """The teams under their paired names."""
    return np.array([paired.get(team, team) for team in teams], dtype=object) if paired else teams
