"""Finds which of the known games each of a table's games is."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

import numpy as np

from sportsreg_core.games.audit import Facts
from sportsreg_core.games.sports import Sport
from sportsreg_core.stats import Ints

# The share of an undated table's games that must fit one season, or one week, to place it there.
_MOSTLY = 0.8
# A line was set for its day. It does not follow a game that is further off than this.
_MOST_DAYS_MOVED = 6
# For a row that could be either game of a doubleheader.
_EITHER_GAME = -2
Place = tuple[float | None, float | None]


class Meeting(NamedTuple):
    """What tells one game from another, with None for not known. `pair` and `score` go by the alphabet."""

    pair: tuple[str, str]
    season: float | None
    day: float | None
    week: float | None
    kickoff: float | None
    playoff: float | None
    host: str | None
    score: tuple[float, float] | None

    def agrees(self, other: "Meeting") -> bool:
        """Whether nothing in the scores says that they are two games."""
        return self.score is None or other.score is None or self.score == other.score

    def fits(self, other: "Meeting") -> bool:
        """Whether they agree, in the home team too."""
        return self.agrees(other) and (self.host is None or other.host is None or self.host == other.host)


def meetings(facts: Facts, at: Ints | slice = slice(None)) -> list[Meeting]:
    """The games at these positions, in the form in which they are compared."""
    names = ["home", "away", "home_score", "away_score", "site", "neutral"]
    names += ["season", "day", "week", "kickoff", "playoff"]
    # None stands for NaN, which is not equal to itself.
    columns = [[each if each == each else None for each in facts[name][at].tolist()] for name in names]
    found = []
    for home, away, scored, allowed, site, neutral, season, day, week, hour, playoff in zip(
        *columns, strict=True
    ):
        host = None if neutral or not site else home if site > 0 else away
        pair, score = ((home, away), (scored, allowed)) if home < away else ((away, home), (allowed, scored))
        found.append(Meeting(pair, season, day, week, hour, playoff, host, None if scored is None else score))
    return found


class KnownGames:
    """The known games that some further rows could be about, indexed by their two teams."""

    def __init__(self, known: Facts, rows: Facts, sport: Sport | None) -> None:
        self.sport, self._facts = sport or Sport(), known
        near = np.isin(known["season"], rows["season"]) | np.isnan(rows["season"]).any()
        near |= np.isin(known["day"], np.unique(rows["day"])[:, None] + [-1, 0, 1])
        at = np.flatnonzero(near)
        self.games = dict(zip(at.tolist(), meetings(known, at), strict=True))
        self._index: dict[tuple[object, ...], list[int]] = defaultdict(list)
        for number, game in self.games.items():
            for key in ((), ("day", game.day), ("season", game.season), ("week", game.season, game.week)):
                self._index[game.pair, *key].append(number)

    def match(self, games: list[Meeting], *, of_lines: bool) -> Ints:
        """The position of each game among the known, or -1. The surest way is tried first for all."""
        # Each way to find candidates, and whether their score and home team must agree with the game's.
        ways: list[tuple[Callable[[Meeting], list[int]], bool]] = [
            (self._same_day, True), (self._same_week, True), (self._same_day, False),
            (self._same_week, False), (self._next_day, True), (self._moved, True), (self._undated, True),
        ]  # fmt: skip
        found, taken = np.full(len(games), -1), set()
        alike = Counter((game.pair, game.season, game.day, game.host) for game in games)
        for way, must_agree in ways if self.games else ():
            for at in np.flatnonzero(found == -1).tolist():
                game = games[at]
                free = [each for each in way(game) if each not in taken]
                free = [each for each in free if not must_agree or self.games[each].fits(game)]
                if of_lines and game.score is None:
                    free = [each for each in free if self._apart(game, each) <= _MOST_DAYS_MOVED]
                several = 1 < len(free) != alike[game.pair, game.season, game.day, game.host]
                if several and way == self._undated and game.score is None:
                    # An undated fixture that could be several meetings is the one still to come.
                    free = [each for each in free if self.games[each].score is None]
                elif several and of_lines and way == self._same_day and not (game.score or game.kickoff):
                    found[at], free = _EITHER_GAME, []
                if free:
                    found[at] = min(free, key=partial(self._apart, game))
                    taken.add(found[at])
        return found.clip(-1)

    def _apart(self, game: Meeting, known: int) -> float:
        """The days between a game's start and a known one's, as far as both give them."""
        other = self.games[known]
        if game.day is None or other.day is None:
            return 0
        hours = 0 if game.kickoff is None or other.kickoff is None else game.kickoff - other.kickoff
        return abs(game.day - other.day + hours / 24)

    def place(self, games: list[Meeting]) -> Place:
        """The one season, and week if there is one, that holds most of these undated games."""
        for by_week in (True, False):
            votes: Counter[Place] = Counter()
            unplayed: Counter[Place] = Counter()
            for game in games:
                found = [self.games[known] for known in self._known(game)]
                found = [each for each in found if each.fits(game) and game.season in (None, each.season)]
                found = [each for each in found if game.week in (None, each.week)]
                places = {each: (each.season, each.week if by_week else None) for each in found}
                votes.update(set(places.values()))
                unplayed.update({place for each, place in places.items() if each.score is None})
            enough = [place for place, count in votes.items() if count >= _MOSTLY * len(games)]
            if len(enough) > 1:
                # Among equals, it is the one that is still to be played.
                enough = [place for place in enough if unplayed[place] >= _MOSTLY * len(games)]
            if len(enough) == 1:
                return enough[0]
        return None, None

    def _known(self, game: Meeting, *key: object) -> list[int]:
        return self._index.get((game.pair, *key), [])[-200:]

    def _same_day(self, game: Meeting) -> list[int]:
        return [] if game.day is None else self._known(game, "day", game.day)

    def _in_season(self, game: Meeting) -> Iterator[tuple[int, Meeting]]:
        return ((at, self.games[at]) for at in self._known(game, "season", game.season))

    def _same_week(self, game: Meeting) -> list[int]:
        found = [] if game.week is None else self._known(game, "week", game.season, game.week)
        return [at for at in found if self.sport.weekly or None in (game.day, self.games[at].day)]

    def _within_known(self, game: Meeting) -> bool:
        """A game outside the known days of its season is a further game, not a known one misdated."""
        days, slack = self._facts["day"][self._facts["season"] == game.season], not self.sport.doubleheaders
        return game.day is not None and bool(
            (days - slack <= game.day).any() and (game.day <= days + slack).any()
        )

    def _next_day(self, game: Meeting) -> list[int]:
        """A night game is a day later in a file that keeps universal time."""
        days = () if game.day is None else (game.day - 1, game.day + 1)
        found = [at for day in days for at in self._known(game, "day", day)]
        return found if found and self._within_known(game) else []

    def _moved(self, game: Meeting) -> list[int]:
        """A rescheduled game: these teams' only meeting of the season at that ground."""
        found = [at for at, known in self._in_season(game) if known.fits(game)]
        if len(found) != 1 or bool((known := self.games[found[0]]).playoff) != bool(game.playoff):
            return []
        if game.day is None:
            return found if game.week is not None and self.sport.weekly and known.host == game.host else []
        caught_up = game.score is not None and known.score is None and (known.day or 0) < game.day
        same_result = game.score is None or known.score is None or self.sport.weekly
        return found if caught_up or (same_result and self._within_known(game)) else []

    def _undated(self, game: Meeting) -> list[int]:
        """Where the two sides share neither dates nor weeks, the season is all there is to go by."""
        found = self._in_season(game)
        return [
            at for at, known in found if None in (known.day, game.day) and None in (known.week, game.week)
        ]
