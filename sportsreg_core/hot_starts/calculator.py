"""Says how good a team is from its record alone."""

import re

import pandas as pd

from sportsreg_core.errors import SportsRegError
from sportsreg_core.games import known_sports, sport_facts
from sportsreg_core.games.remaining import length_today
from sportsreg_core.hot_starts.outlook import Outlook, outlook_from_record
from sportsreg_core.hot_starts.points import TablePoints, WinLossRecord, sport_points
from sportsreg_core.hot_starts.prior import Prior, constant_prior
from sportsreg_core.hot_starts.results import check_games

_SEPARATOR = r"(?:\s*(?:[-‐-―−/:,]|and|&)\s*|\s+)"
_RECORD = re.compile(rf"\(?(\d{{1,4}}){_SEPARATOR}(\d{{1,4}})(?:{_SEPARATOR}(\d{{1,4}}))?\)?")


def parse_record(text: str, sport: str | None = None, points: TablePoints | None = None) -> WinLossRecord:
    """Wins, losses and perhaps ties, as in "8-2" or "8-2-1"; in the NHL the third number is overtime losses.

    In soccer, or with soccer's `points`, three numbers are won, drawn and lost.
    """
    found = _RECORD.fullmatch(str(text).strip())
    if not found:
        raise SportsRegError("Type a record as wins-losses, such as 8-2, or with ties, such as 8-2-1.")
    wins, second, third = (int(number or 0) for number in found.groups())
    if found[3] and (points or sport_points(sport_facts(sport))).draws_first:
        return WinLossRecord(wins, losses=third, ties=second)
    if sport_facts(sport).overtime_losses:
        return WinLossRecord(wins, second, overtime_losses=third)
    return WinLossRecord(wins, second, ties=third)


def judge_record(
    record: WinLossRecord | str,
    sport: str | None = "NFL",
    season_games: int | None = None,
    prior: Prior | None = None,
    points: TablePoints | None = None,
) -> Outlook:
    """A team's true level, the rest of the season and final wins; by default from the sport's constants.

    Given a league's `points`, the outlook is in those.

    >>> import sportsreg_core as sr
    >>> round(sr.judge_record("8-2").talent.value, 3)
    0.636
    """
    if prior is None and sport not in known_sports():
        raise SportsRegError(f"Choose a sport from {', '.join(known_sports())}, or give a prior.")
    record = record if isinstance(record, WinLossRecord) else parse_record(record, sport, points)
    length = length_today(sport) if season_games is None else season_games
    if length is None:
        raise SportsRegError("Say how many games a team plays in a season.")
    check_games(length, 1, "A season")
    if record.games > length:
        raise SportsRegError(f"That record is {record.games} games, and the season has only {length}.")
    wins = record.wins + record.ties / 2
    left = int(length) - record.games
    outlook = outlook_from_record(wins, record.games, left, prior or constant_prior(sport))
    return outlook.in_points(points, points.totals(pd.DataFrame([record]))[0]) if points else outlook
