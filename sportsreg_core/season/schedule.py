"""One season's teams and games as arrays, as they stood at some moment."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
import scipy

from sportsreg_core.games.clock import now
from sportsreg_core.season.formats import SeasonFormat
from sportsreg_core.stats.estimate import Bools, Floats, Ints

# The opponent in games that the data does not list.
AVERAGE_TEAM = "An average team"


@dataclass(frozen=True, eq=False, repr=False)
class SeasonSchedule:
    """A season's teams, its results so far and the games to come. A team's number is its row in `teams`."""

    season: int
    slate: int
    """The first slate whose results are not known."""
    rules: SeasonFormat
    teams: pd.DataFrame
    """By team: `conference`, `division`, `deduction`, and whether it `went_down` after the last round."""
    games: pd.DataFrame
    """As in `League.games`, with whether each game is `ranked` (counts for the order of the table), and
    whether it `is_next` for both teams, so that its starters may be known."""
    over: bool
    """Whether the data shows that the regular season has since ended."""
    notes: Sequence[str] = ()
    ended: bool = False
    """Whether it is all in the past, so that what the games leave open is unknown, and not to be forecast."""
    champion: str | None = None
    """Who won its playoffs, where it has ended and that is on file."""
    play_off_risk: float = 0.5
    """The chance that the club in a relegation play-off loses it."""

    @cached_property
    def names(self) -> pd.Index:
        """The teams of the table, and then any opponents from outside it."""
        names: list[str] = [*self.teams.index, *self.games["home"], *self.games["away"]]
        return pd.Index(names).unique()

    @cached_property
    def sides(self) -> Ints:
        """The home team's number in each game, and under it the away team's."""
        return np.stack([self.names.get_indexer(pd.Index(self.games[side])) for side in ("home", "away")])

    @cached_property
    def coming(self) -> Bools:
        return self.games["home_score"].isna().to_numpy()

    @cached_property
    def playoff(self) -> Bools:
        return self.games["playoff"].to_numpy(bool)

    @cached_property
    def ranked(self) -> Bools:
        return self.games["ranked"].to_numpy(bool)

    @property
    def regular_season_over(self) -> bool:
        return not (self.coming & ~self.playoff).any()

    @property
    def overdue(self) -> int:
        """How many of the games to come have in fact started, as happens when data is old."""
        return int((self.coming & ~self.postponed & (self.games["started_by"] <= now())).sum())

    @cached_property
    def postponed(self) -> Bools:
        """Whether each game has no result, though a later day's has."""
        dates = self.games["date"]
        return np.asarray(self.coming & (dates < dates[~self.coming & ~self.games["forfeit"]].max()))

    @cached_property
    def conference(self) -> Ints:
        """A number for each of `names`; -1 for an outsider."""
        return pd.factorize(self.teams["conference"].reindex(self.names))[0]

    @cached_property
    def division(self) -> Ints:
        return pd.factorize(self.teams["division"].reindex(self.names))[0]

    def total(self, home: Floats | Bools, away: Floats | Bools, games: Bools) -> Floats:
        """Add up each team's figures over these games: from (game, run) for each side to (run, team)."""
        which = np.flatnonzero(games)
        shape = (len(self.names), len(games))
        hosts, visitors = (
            scipy.sparse.csr_array((np.ones(len(which), np.float32), (side[which], which)), shape)
            for side in self.sides
        )
        return np.asarray(hosts @ home + visitors @ away, dtype=float)[: len(self.teams)].T

    def count(self, games: Bools) -> Ints:
        """How many of these games each team has."""
        return np.bincount(self.sides[:, games].ravel(), minlength=len(self.names))[: len(self.teams)]

    @cached_property
    def by_team(self) -> Ints:
        """Three tables with a row of ranked games a team: the game, the opponent, and the venue.

        That is 1 at home, -1 away, and 0 for the padding after a team's last game.
        """
        which = np.flatnonzero(self.ranked)
        team, opponent = self.sides[:, which].ravel(), self.sides[::-1, which].ravel()
        slot = pd.Series(team).groupby(team).cumcount().to_numpy()
        rows = np.zeros((3, len(self.names), slot.max(initial=0) + 1), dtype=np.int64)
        rows[:, team, slot] = np.tile(which, 2), opponent, np.repeat([1, -1], len(which))
        return rows

    @cached_property
    def meets(self) -> Floats:
        """1 where two of `names` have a ranked game against each other."""
        meets, sides = np.zeros((len(self.names), len(self.names))), self.sides[:, self.ranked]
        meets[sides, sides[::-1]] = 1
        return meets
