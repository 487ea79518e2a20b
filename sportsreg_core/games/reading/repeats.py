"""Finds the games of one table: pairs each game's two rows, drops repeats, and keeps doubleheaders."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
import pandas as pd

from sportsreg_core.games.reading.choices import Question
from sportsreg_core.games.reading.parts import Part
from sportsreg_core.games.sports import Sport

# No two teams meet more often than this on one day, or with one score; it keeps the search linear.
_MOST_MEETINGS = 40


@dataclass(slots=True)
class Game:
    """`pair` is the two teams in alphabetical order, and `score` is in that order too."""

    pair: tuple[str, str]
    season: float | None
    day: float | None
    week: float | None
    playoff: float | None
    host: str | None
    score: tuple[float, float] | None
    rows: dict[str, int]
    """The positions of its rows in the part, by the team whose row it is ("" for a row of both)."""
    number: int = -1
    """Its place among all the games, once it has one."""


def find_games(part: Part, sport: Sport | None) -> list[Game]:
    finder = _Finder(part, sport)
    for game in _sightings(part):
        finder.add(game)
    for text, positions in finder.notes.items():
        part.table.note(text, np.unique(positions))
    return finder.games


def _sightings(part: Part) -> Iterator[Game]:
    columns = (
        "home",
        "away",
        "season",
        "day",
        "week",
        "playoff",
        "site",
        "neutral",
        "home_score",
        "away_score",
    )
    rows = zip(*(_listed(part.facts[column]) for column in columns), strict=True)
    for at, (first, second, season, day, week, playoff, site, neutral, scored, allowed) in enumerate(rows):
        pair, score = (
            ((first, second), (scored, allowed)) if first < second else ((second, first), (allowed, scored))
        )
        host = None if neutral or not site else first if site > 0 else second
        yield Game(
            pair,
            season,
            day,
            week,
            playoff,
            host,
            None if scored is None else score,
            {first if part.by_team else "": at},
        )


def _listed(values: np.ndarray) -> list[Any]:
    """With None for NaN, which compares and hashes as a missing value should."""
    return [None if value != value else value for value in values.tolist()]


class _Finder:
    def __init__(self, part: Part, sport: Sport | None) -> None:
        self.part, self.sport = part, sport
        self._no_doubleheaders = bool(sport and not sport.doubleheaders and not part.table.layout.exact)
        self.games: list[Game] = []
        self.notes: dict[str, list[int]] = defaultdict(list)
        self._meetings: dict[object, list[Game]] = defaultdict(list)
        self._figures = cache(self._hash_figures)

    def add(self, new: Game) -> None:
        when = (
            new.day
            if new.day is not None
            else (new.season, new.week, new.score if new.week is None else None)
        )
        meetings = self._meetings[new.pair, when]
        if not (meetings and self._absorbed(new, meetings[-_MOST_MEETINGS:])):
            meetings.append(new)
            self.games.append(new)

    def _absorbed(self, new: Game, meetings: list[Game]) -> bool:
        """Whether the row turned out to be a game already seen."""
        ((team, at),) = new.rows.items()
        # Only a date, or a week in a weekly sport, rules out that two teams simply met again.
        pinned = new.day is not None or (new.week is not None and bool(self.sport and self.sport.weekly))
        once_a_day = pinned and self._no_doubleheaders
        if unpaired := [game for game in meetings if team not in game.rows]:
            game = min(unpaired, key=lambda game: (game.score != new.score, game.host != new.host))
            if _agree(game, new) or (
                pinned and (once_a_day or self.sport is None) and self._settle(game, new)
            ):
                game.rows[team], game.score = at, game.score or new.score
                return True
        alike = [
            game
            for game in meetings
            if team in game.rows and (once_a_day or not self._told_apart(game.rows[team], at))
        ]
        for game in alike:
            if self._figures()[game.rows[team]] == self._figures()[at]:
                sure = pinned or new.week is not None or at - game.rows[team] <= 1 + self.part.by_team
                if sure or self.part.table.choices.get("repeats", "both") != "both":
                    self.notes["an exact repeat of an earlier row was dropped."].append(at)
                    return True
                text = (
                    "these rows are alike, but with no dates they may be different games, so all were kept."
                )
                self.notes[text] += [game.rows[team], at]
                return False
        return bool(alike) and pinned and self._conflict(alike[-1], new, once_a_day)

    def _conflict(self, game: Game, new: Game, once_a_day: bool) -> bool:
        ((team, at),) = new.rows.items()
        both = [game.rows[team], at]
        choice = self.part.table.choices.get("repeats")
        if _agree(game, new) and not (self.sport and self.sport.doubleheaders and any(self.part.stats)):
            later = choice == "last" or (game.score is None and new.score is not None)
            text = f"these rows give one game different figures; the {'last' if later else 'first'} was kept."
            self.notes[text] += both
            if later:
                game.rows[team], game.score = at, new.score or game.score
            return True
        if (once_a_day or choice or self._marks(*both)) and self._settle(game, new):
            if choice == "last":
                game.rows[team] = at
            return True
        self.notes[
            "the same teams meet twice on one day with different scores; both were kept, as a doubleheader."
        ] += both
        return False

    def _settle(self, game: Game, new: Game) -> bool:
        """Two scores for what should be one game: keep the one that the user chose, or both."""
        table, both = self.part.table, [*game.rows.values(), *new.rows.values()][-2:]
        if "repeats" not in table.choices:
            first, last = table.rows[both]
            scores = [f"{score[0]:.0f}-{score[1]:.0f}" for score in (game.score, new.score) if score]
            cause = f"rows {first} and {last} conflict: {' v '.join(game.pair)} is {' and '.join(scores)}."
            ways = {
                "first": "keep the earlier row",
                "last": "keep the later row",
                "both": "they are two games",
            }
            raise Question(table.name, cause, "repeats", ways)
        choice = table.choices["repeats"]
        if choice != "both":
            self.notes[f"these rows give one game different scores; the {choice} was kept."] += both
            game.score = new.score if choice == "last" else game.score
        return choice != "both"

    def _marks(self, earlier: int, later: int) -> list[bool]:
        """For each of number, id and start time that both rows have, whether they differ in it."""
        marks = (self.part.facts.get(name) for name in ("number", "game_id", "kickoff"))
        return [
            mark[earlier] != mark[later]
            for mark in marks
            if mark is not None and not np.isnan(mark[earlier] + mark[later])
        ]

    def _told_apart(self, earlier: int, later: int) -> bool:
        return any(self._marks(earlier, later))

    def _hash_figures(self) -> np.ndarray:
        part = self.part
        facts = (values for name, values in part.facts.items() if name not in ("number", "game_id"))
        columns = [
            *facts,
            *part.stats[0].values(),
            *part.stats[1].values(),
            *part.forecasts.values(),
            *(line.values for line in part.lines),
        ]
        return pd.util.hash_pandas_object(pd.DataFrame(dict(enumerate(columns))), index=False).to_numpy()


def _agree(game: Game, other: Game) -> bool:
    return game.score is None or other.score is None or game.score == other.score
