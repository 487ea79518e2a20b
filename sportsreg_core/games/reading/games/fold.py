"""Folds rows into games: pairs a game's two rows, gathers its books, and tells repeats from doubleheaders."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from math import isnan, nan

import numpy as np
import pandas as pd

from sportsreg_core.games.matching.rows import meetings
from sportsreg_core.games.reading.games.game_set import GameSet, filled_in
from sportsreg_core.games.reading.roles.sheet import BY_TEAM
from sportsreg_core.stats import Ints

REPEAT_ANSWERS = {"keep the earlier row": "first", "keep the later row": "last", "they are two games": "both"}
REPEATED = "an exact repeat of an earlier row was dropped."
# No two teams meet more often than this on one day, or with one score; it keeps the search linear.
_MOST_MEETINGS = 40
# The facts that only tell one row's game from another's.
_MARKS = ("number", "source_id", "event")
_TIMES = ("number", "kickoff")


def fold_rows(rows: GameSet) -> GameSet:
    """The table's games, each once and from the home side."""
    game, scorer = _numbered(rows)
    count = len(scorer)
    first, second, site, neutral = (rows.facts[name] for name in ("home", "away", "site", "neutral"))
    hosts = np.select([site > 0, site < 0], [first, second], nan)
    homes = filled_in(None, count, game, hosts)[game]
    disputed = np.isin(game, game[(game >= 0) & ~pd.isna(hosts) & (hosts != homes)])
    rows.note("both teams are away, or both at home, so the site was taken as neutral.", disputed)
    # With no host named, the home side is the first in the alphabet: the first in the row may be the winner.
    turn = np.where(pd.isna(homes) | disputed, first > second, first != homes)
    turned = replace(rows, stats={}).with_facts(neutral=np.where(disputed, 1, neutral)).turned(turn)
    kept = {name: each for name, each in turned.facts.items() if name not in _MARKS}
    facts = {name: filled_in(None, count, game, each) for name, each in kept.items()}
    facts |= {name: kept[name][scorer] for name in ("home_score", "away_score")}
    facts["site"] = np.abs(facts["site"])

    # Each game has a cell for each side. A team's own account of its figures comes before its opponent's.
    cells = np.tile(2 * game, 2) + np.r_[turn, ~turn]
    figures = np.array([each.T.ravel() for each in rows.stats.values()]).reshape(-1, len(cells)).T
    figures = filled_in(None, 2 * count, cells, figures).T.reshape(-1, count, 2)
    return turned.moved(game, facts, dict(zip(rows.stats, figures, strict=True)))


def _numbered(rows: GameSet) -> tuple[Ints, Ints]:
    """Each row's game, or -1; and for each game, the row that has its score."""
    facts, count = rows.facts, len(rows)
    home, away = pd.factorize(np.r_[facts["home"], facts["away"]])[0].reshape(2, -1)
    pairs = np.minimum(home, away) * 2 * count + np.maximum(home, away)
    # One id is one game, unless ids are mostly shared by different teams, and so mean something else.
    years = np.nan_to_num(np.where(np.isnan(facts["season"]), facts["day"] // 365.25, facts["season"]))
    ids = facts.get("source_id", nan) + years * count
    shared = (pd.Series(pairs).groupby(ids).transform("nunique") > 1).to_numpy()
    rows.note("different games have the same id; all were kept.", shared & (shared.mean() <= 0.5))
    ids = np.where(shared | (shared.mean() > 0.5), nan, ids).tolist()
    days = set(zip(pairs.tolist(), facts["day"].tolist(), strict=True))
    if rows.sheet.layout.exact or (len(days) == len(set(ids)) == count and not np.isnan(facts["day"]).any()):
        return np.arange(count), np.arange(count)
    games, numbers = _Folder(rows).games(ids), np.full(count, -1)
    for number, game in enumerate(games):
        numbers[list(game.rows.values())] = number
    return numbers, np.array([game.scorer for game in games])


@dataclass(slots=True)
class _Game:
    rows: dict[str | int, int]
    """Its rows' positions, by whose each is: a team's, or "" for both's. A further book's is its own key."""
    scorer: int
    """The row whose score it has."""


class _Folder:
    """Goes down a table's rows, and makes each a new game unless it is one of those above it."""

    def __init__(self, rows: GameSet) -> None:
        self.rows, self.sport, self.seen = rows, rows.sheet.sport, meetings(rows.facts)
        self.choice = rows.sheet.choices.get("repeats")
        self.of_prices = bool(rows.sheet.headers("book", "price", "selection"))

    def games(self, ids: list[float]) -> list[_Game]:
        """The games that the rows make."""
        teams = self.rows.facts["home"].tolist() if self.rows.sheet.shape == BY_TEAM else [""] * len(ids)
        games: list[_Game] = []
        met: dict[object, list[_Game]] = defaultdict(list)
        by_id: dict[float, _Game] = {}
        for at, (new, team, label) in enumerate(zip(self.seen, teams, ids, strict=True)):
            when = new.day or (new.season, new.week, new.score if new.week is None else None)
            same = [by_id[label]] if label in by_id else met[new.pair, when][-_MOST_MEETINGS:]
            if not (same and (game := self._absorbed(at, team, same, sure=label in by_id))):
                games.append(game := _Game({team: at}, at))
                met[new.pair, when].append(game)
            by_id[label] = game
        return games

    def _absorbed(self, at: int, team: str, same: list[_Game], *, sure: bool) -> _Game | None:
        """The game already seen that the row turns out to be, if any. With the same id, that is `sure`."""
        seen, new, sport = self.seen, self.seen[at], self.sport
        # Only a date, or a week in a weekly sport, rules out that two teams simply met again.
        pinned = sure or new.day is not None or (new.week is not None and sport.weekly)
        once = sure or (pinned and bool(sport.name) and not sport.doubleheaders)
        for game in same if self.of_prices else ():
            if seen[game.scorer].agrees(new) and (once or not any(self._gaps(game.scorer, at, _TIMES))):
                return self._join(game, at, at)
        if unpaired := [(game, seen[game.scorer]) for game in same if team not in game.rows]:
            game, old = min(unpaired, key=lambda each: (each[1].score != new.score, each[1].host != new.host))
            if old.agrees(new) or (pinned and (once or not sport.name) and self._settle(game, at)):
                return self._join(game, team, at)
        alike = [game for game in same if team in game.rows]
        if not once:
            alike = [game for game in alike if not any(self._gaps(game.rows[team], at))]
        for game in alike:
            if self._figures[earlier := game.rows[team]] == self._figures[at]:
                adjacent = at - earlier <= (2 if team else 1)
                if pinned or adjacent or new.week is not None or self.choice in ("first", "last"):
                    self.rows.note(REPEATED, [at], left_out=True)
                    return game
                text = "these rows are alike, but with no dates they may be different games"
                self.rows.note(f"{text}, so all were kept.", [earlier, at])
                return None
        return alike[-1] if alike and pinned and self._conflict(alike[-1], at, team, once) else None

    def _join(self, game: _Game, whose: str | int, at: int) -> _Game:
        """The game with this row, and with its score if it has none yet."""
        game.rows[whose], game.scorer = at, game.scorer if self.seen[game.scorer].score else at
        return game

    def _conflict(self, game: _Game, at: int, team: str, once: bool) -> bool:
        """Whether a second, different row for a team's game is the same game after all."""
        earlier, later = game.rows[team], self.choice == "last"
        old, new = self.seen[earlier], self.seen[at]
        if old.agrees(new) and (once or not (self.sport.name and self.rows.stats)):
            later = later or (old.score is None and new.score is not None)
            kept = "last" if later else "first"
            self.rows.note(f"these rows of one game differ; the {kept} was kept.", [earlier, at])
            game.scorer = at if later and new.score else game.scorer
        elif not ((once or self.choice or self._gaps(earlier, at)) and self._settle(game, at)):
            text = "these teams meet twice in a day with different scores; both were kept, as a doubleheader."
            self.rows.note(text, [earlier, at])
            return False
        game.rows[team] = at if later else earlier
        return True

    def _settle(self, game: _Game, at: int) -> bool:
        """Two scores for what should be one game: keep the one that the user chose, or both."""
        if self.choice is None:
            first, last = self.rows.rows([game.scorer, at])[[0, -1]]
            cause = f"rows {first} and {last} conflict: two scores for {self.rows.sheet.describe(last)}."
            raise self.rows.sheet.question(cause, "repeats", REPEAT_ANSWERS)
        if self.choice != "both":
            text = f"these rows give one game different scores; the {self.choice} was kept."
            self.rows.note(text, [game.scorer, at])
            game.scorer = at if self.choice == "last" else game.scorer
        return self.choice != "both"

    def _gaps(self, earlier: int, at: int, names: Iterable[str] = (*_TIMES, "source_id")) -> list[float]:
        """How far apart two rows are in each of these facts that both give."""
        given = [self.rows.facts[name] for name in names if name in self.rows.facts]
        return [gap for each in given if not isnan(gap := each[at] - each[earlier])]

    @cached_property
    def _figures(self) -> np.ndarray:
        columns = [each for name, each in self.rows.facts.items() if name not in _MARKS]
        columns += [side for each in self.rows.stats.values() for side in each.T]
        columns += [each for line in self.rows.lines for each in (line.values, *line.odds.values())]
        return pd.util.hash_pandas_object(pd.DataFrame(dict(enumerate(columns))), index=False).to_numpy()
