"""Which of a team's games a bet is on, from when it was placed or when the game was said to start."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Collection
from datetime import date, datetime, timedelta
from functools import cached_property
from typing import NamedTuple, cast
from weakref import WeakKeyDictionary, proxy

import pandas as pd

from sportsreg_core.games.league import League
from sportsreg_core.games.matching.teams import teams_called
from sportsreg_core.games.teams import is_former_name

IN_PLAY = timedelta(hours=4)
_DOUBLEHEADER, _WEEK = timedelta(hours=12), timedelta(days=8)
_MOST_UNDATED = 60
_SCHEDULES: WeakKeyDictionary[League, Schedule] = WeakKeyDictionary()


class Meeting(NamedTuple):
    """One of a team's games."""

    start: datetime
    day: date
    """In the league's own zone."""
    game: str
    opponent: str


class Schedule:
    """A league's games by team. Each search gives every game that fits, for the user to choose from."""

    def __init__(self, league: League) -> None:
        # A schedule is kept for as long as its league is, and so must not keep the league.
        self._league, self.sport = cast(League, proxy(league)), league.rules
        self.teams = sorted({*league.games["home"].unique(), *league.games["away"].unique()})
        self._called: dict[tuple[str, int], list[str]] = {}
        self._meetings: dict[str, list[Meeting]] = {}

    @cached_property
    def sides(self) -> dict[str, list[str]]:
        """By game, its home team and its away team."""
        return {game: teams for game, *teams in self._league.games[["home", "away"]].reset_index().to_numpy()}

    def called(self, name: str, day: date) -> list[str]:
        """The teams that a name can mean on a day. Today, "Seattle" is no longer the NBA's Thunder."""
        sport, season = self._league.sport, self.sport.season_on(day)
        if (name, season) not in self._called:
            teams = teams_called(sport, name, self.teams, season)
            current = [team for team in teams if not is_former_name(sport, team, name, season)]
            self._called[name, season] = current
        return self._called[name, season]

    def starting(self, team: str, opponents: Collection[str], start: date) -> list[str]:
        """The team's game that starts at this time, or its games on this day. No opponents means any."""
        meetings = self._near(team, opponents, start)
        if isinstance(start, datetime):
            slack = timedelta(hours=12 if self.sport.daily else 72)
            nearest = sorted(meetings, key=lambda meeting: abs(meeting.start - start))[:1]
            return [meeting.game for meeting in nearest if abs(meeting.start - start) <= slack]
        if that_day := [meeting.game for meeting in meetings if meeting.day == start]:
            return that_day
        if self.sport.daily:
            return [meeting.game for meeting in meetings if _is_night_before(meeting, start)]
        return [meeting.game for meeting in meetings if abs((meeting.day - start).days) <= 3]

    def next_after(self, team: str, opponents: Collection[str], placed: date) -> list[str]:
        """The team's next game after a bet was placed, with any other that the bet could as well be on."""
        meetings = self._near(team, opponents, placed)
        # Where teams play daily, a bet may be on a game that the data lacks. Only an opponent rules that out.
        looks_ahead = not self.sport.daily or (bool(opponents) and not self.sport.doubleheaders)
        if isinstance(placed, datetime):
            latest = placed + (_WEEK if looks_ahead else timedelta(hours=36))
            begun = [each for each in meetings if placed - IN_PLAY <= each.start < placed]
            coming = [each for each in meetings if placed <= each.start <= latest]
        else:
            days_ahead = 7 if looks_ahead else 0
            coming = [each for each in meetings if 0 <= (each.day - placed).days <= days_ahead]
            begun = [each for each in meetings if _is_night_before(each, placed)]
            if self.sport.daily and (not looks_ahead or any(each.day == placed for each in coming)):
                begun = []
        soonest = [each for each in coming if each.start - coming[0].start < _DOUBLEHEADER]
        return [meeting.game for meeting in begun + soonest]

    def among(self, team: str, opponents: Collection[str], games: Collection[str]) -> list[str]:
        """The team's games among these, in their order."""
        sides = ((game, self.sides.get(game, ())) for game in games)
        return [game for game, pair in sides if team in pair and (not opponents or {*pair} & {*opponents})]

    def _near(self, team: str, opponents: Collection[str], when: date) -> list[Meeting]:
        if team not in self._meetings:
            self._meetings[team] = _meetings_of(team, self._league)
        meetings, day = self._meetings[team], when.date() if isinstance(when, datetime) else when
        first, last = (
            bisect_left(meetings, day.toordinal() + days, key=lambda meeting: meeting.day.toordinal())
            for days in (-4, 10)
        )
        return [meeting for meeting in meetings[first:last] if not opponents or meeting.opponent in opponents]


def schedule_of(league: League) -> Schedule:
    """A league's schedule, which is kept for as long as the league is."""
    if league not in _SCHEDULES:
        _SCHEDULES[league] = Schedule(league)
    return _SCHEDULES[league]


def games_near(league: League, day: date) -> list[str]:
    """The games on which a bet placed that day may be, the soonest first; failing any, the next unplayed."""
    games = league.games[["date", "home_score"]][~_is_guess(league)]
    days_on = (games["date"].dt.normalize() - pd.Timestamp(day)).dt.days
    near = days_on.between(-1, 3 if league.rules.daily else 10)
    # Yesterday's come last: they are listed only because the day may have turned in UTC.
    ids = [*games.index[near & (days_on >= 0)], *games.index[near & (days_on < 0)]]
    return ids or list(games.index[games["home_score"].isna()][:_MOST_UNDATED])


def _meetings_of(team: str, league: League) -> list[Meeting]:
    """A team's games, in order of their start."""
    games = league.games[["home", "away", "date"]].assign(start=league.likely_starts.mask(_is_guess(league)))
    games = games[(games["home"] == team) | (games["away"] == team)].dropna(subset="start")
    days = games["date"].fillna(games["start"].dt.tz_localize(None)).dt.date
    opponents = games["away"].where(games["home"] == team, games["home"])
    return sorted(map(Meeting, games["start"].dt.to_pydatetime(), days, games.index, opponents))


def _is_guess(league: League) -> pd.Series[bool]:
    """Whether each game is a pairing whose date was only guessed."""
    return league.games["date_estimated"] & league.starts.isna()


def _is_night_before(meeting: Meeting, day: date) -> bool:
    """An American night game is on the next day in Europe, and in a file that keeps universal time."""
    return meeting.day < day <= (meeting.start + timedelta(hours=1)).date()
