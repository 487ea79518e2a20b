"""Says how good a team is from its record alone."""

import re
from typing import NamedTuple

from sportsreg_core.errors import SportsRegError
from sportsreg_core.games.sports import known_sports, sport_facts
from sportsreg_core.hot_starts.length import length_today
from sportsreg_core.hot_starts.outlook import Outlook, outlook_from_record
from sportsreg_core.hot_starts.points import TablePoints, sport_points
from sportsreg_core.hot_starts.prior import Prior, constant_prior
from sportsreg_core.hot_starts.results import check_games

_SEPARATOR = r"(?:\s*(?:[-‐-―−/:,]|and|&)\s*|\s+)"
_RECORD = re.compile(rf"\(?(\d{{1,4}}){_SEPARATOR}(\d{{1,4}})(?:{_SEPARATOR}(\d{{1,4}}))?\)?")


class WinLossRecord(NamedTuple):
    """A team's wins, losses and ties."""

    wins: int
    losses: int
    ties: int = 0

    @property
    def games(self) -> int:
        """The games played."""
        return sum(self)

    @property
    def win_pct(self) -> float:
        """The share of games won, with a tie as half; .500 before any game."""
        return (self.wins + self.ties / 2) / self.games if self.games else 0.5

    def __str__(self) -> str:
        return TablePoints().record(*self)


def parse_record(text: str, sport: str | None = None, points: TablePoints | None = None) -> WinLossRecord:
    """Wins, losses and perhaps ties, as in "8-2" or "8-2-1"; in the NHL the third number is losses too.

    In soccer, or with soccer's `points`, three numbers are won, drawn and lost.
    """
    wins, second, third = _numbers(text)
    if third is None:
        return WinLossRecord(wins, second)
    if (points or sport_points(sport_facts(sport))).draws_first:
        return WinLossRecord(wins, third, second)
    if sport_facts(sport).overtime_losses:
        return WinLossRecord(wins, second + third)
    return WinLossRecord(wins, second, third)


def record_points(text: str, sport: str | None, points: TablePoints) -> float:
    """The league points of a typed record."""
    record = parse_record(text, sport, points)
    overtime_losses = _numbers(text)[2] or 0
    return points.win * record.wins + points.tie * record.ties + points.overtime_loss * overtime_losses


def _numbers(text: str) -> tuple[int, int, int | None]:
    found = _RECORD.fullmatch(str(text).strip())
    if not found:
        raise SportsRegError("Type a record as wins-losses, such as 8-2, or with ties, such as 8-2-1.")
    return int(found[1]), int(found[2]), int(found[3]) if found[3] else None


def judge_record(
    record: WinLossRecord | str,
    sport: str | None = "NFL",
    season_games: int | None = None,
    prior: Prior | None = None,
) -> Outlook:
    """True talent, the rest of the season and final wins; by default from the sport's constants.

    >>> round(judge_record("8-2").talent.value, 3)
    0.636
    """
    if prior is None and sport not in known_sports():
        raise SportsRegError(f"Choose a sport from {', '.join(known_sports())}, or give a prior.")
    record = record if isinstance(record, WinLossRecord) else parse_record(record, sport)
    length = length_today(sport) if season_games is None else season_games
    if length is None:
        raise SportsRegError("Say how many games a team plays in a season.")
    check_games(length, 1, "A season")
    if record.games > length:
        raise SportsRegError(
            f"A record of {record} is {record.games} games, and the season has only {length}."
        )
    wins = record.wins + record.ties / 2
    return outlook_from_record(wins, record.games, int(length) - record.games, prior or constant_prior(sport))
