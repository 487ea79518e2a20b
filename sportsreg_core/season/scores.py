"""The scores of a season's games in many runs at once, and the totals that make a table."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from sportsreg_core.season.schedule import SeasonSchedule
from sportsreg_core.stats.estimate import Bools, Floats, Ints

REGULATION, OVERTIME, SHOOT_OUT = 0, 1, 2


@dataclass(frozen=True, eq=False)
class SeasonScores:
    """Every game's score in every run. The fields are by (game, run), and the totals by (run, team)."""

    schedule: SeasonSchedule
    margin: Floats
    lower_score: Floats
    ending: Ints

    @classmethod
    def so_far(cls, schedule: SeasonSchedule, runs: int = 1) -> SeasonScores:
        """The real scores in each run, with the games to come at 0-0."""
        games = schedule.games
        home, away = (games[side].fillna(0).to_numpy() for side in ("home_score", "away_score"))
        ending = OVERTIME * games["ending"].isin(["OT"]) + SHOOT_OUT * games["ending"].isin(["SO"])
        columns = (home - away).astype("f4"), np.minimum(home, away).astype("f4"), ending.to_numpy("i1")
        return cls(schedule, *(np.repeat(column[:, None], runs, axis=1) for column in columns))

    def points_in(self, games: Bools) -> Floats:
        """Each team's table points from these games, less any deduction."""
        earned, overtime = self.schedule.rules.points.earned, self.ending > REGULATION
        home, away = earned(self.margin, overtime), earned(-self.margin, overtime)
        return self.schedule.total(home, away, games) - self.schedule.teams["deduction"].to_numpy()

    @cached_property
    def points(self) -> Floats:
        """Table points from the games that rank the teams."""
        return self.points_in(self.schedule.ranked)

    @cached_property
    def scored_and_allowed(self) -> tuple[Floats, Floats]:
        """What each team scored in the regular season, and what it allowed."""
        home = self.lower_score + np.maximum(self.margin, 0)
        away, regular = home - self.margin, ~self.schedule.playoff
        return self.schedule.total(home, away, regular), self.schedule.total(away, home, regular)
