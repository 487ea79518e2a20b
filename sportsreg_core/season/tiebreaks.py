"""The steps that leagues use to separate teams with the same record.

Each step scores every tied team, in all runs at once, and the highest score goes on.
"""

from collections.abc import Callable
from functools import cached_property
from typing import Literal

import numpy as np

from sportsreg_core.season.scores import OVERTIME, REGULATION, SeasonScores
from sportsreg_core.stats.estimate import Bools, Floats, Ints


class TiedTeams:
    """Teams that are level. Arrays have a row for each team in each tie, and a column for each game."""

    def __init__(self, scores: SeasonScores, runs: Ints, members: Bools, in_division: Ints | None) -> None:
        """Each tie has its run and its row of `members`. The places `in_division` are by (run, team)."""
        self.scores, self.schedule, self.division_places = scores, scores.schedule, in_division
        self.members = members
        self.tie, self.team = np.nonzero(members)
        self.run = runs[self.tie]
        self.rivals = members.sum(axis=1)[self.tie] - 1
        self.opponent, self.venue = self.schedule.by_team[1:, self.team]

    def of_games(self, values: Floats | Ints) -> Floats:
        """Each team's figure in each of its games, from the scores' figures by (game, run)."""
        return np.asarray(values[self.schedule.by_team[0, self.team], self.run[:, None]])

    @cached_property
    def margin(self) -> Floats:
        return np.asarray(self.of_games(self.scores.margin) * self.venue)

    @property
    def scored(self) -> Floats:
        return self.of_games(self.scores.lower_score) + np.maximum(self.margin, 0)

    @property
    def mutual(self) -> Bools:
        """The games against the other tied teams; in soccer, none until they have all been played."""
        games: Bools = self.members[self.tie[:, None], self.opponent]
        if self.schedule.rules.round_robin and self.schedule.rules.on_file:
            return games & self.for_all(self.total(1, games) == 2 * self.rivals)[:, None]
        return games

    @property
    def common(self) -> Bools:
        """The games against opponents whom all the tied teams have met."""
        met_by_all = self.members @ self.schedule.meets == self.members.sum(axis=1, keepdims=True)
        return np.asarray(met_by_all[self.tie[:, None], self.opponent])

    def within(self, group: Literal["division", "conference"]) -> Bools:
        """The games against the team's own division or conference."""
        groups = self.schedule.division if group == "division" else self.schedule.conference
        return np.asarray(groups[self.opponent] == groups[self.team, None])

    def opponents_record(self) -> tuple[Floats, Ints]:
        """The points and the games of each game's opponent; none for an outsider."""
        listed = self.opponent < len(self.schedule.teams)
        opponent, games = self.opponent * listed, self.schedule.count(self.schedule.ranked)
        return self.scores.points[self.run[:, None], opponent] * listed, games[opponent] * listed

    def total(self, values: Floats | Ints | Bools | int, games: Bools | bool = True) -> Floats:
        # Rounded, so that fractional scores which are level stay level.
        return np.asarray((values * (games & (self.venue != 0))).sum(axis=1, dtype=float).round(3))

    def record(self, games: Bools, fewest: int = 1) -> Floats:
        """Points a game in these games; no step at all unless each tied team has `fewest` of them."""
        # Reading only the games that count is what keeps a long season's ties quick.
        row, slot = np.nonzero(games & (self.venue != 0))
        cells = self.schedule.by_team[0, self.team[row], slot], self.run[row]
        margin, overtime = self.scores.margin[cells] * self.venue[row, slot], self.scores.ending[cells] > 0
        played = np.bincount(row, minlength=len(self.team))
        points = np.bincount(row, self.schedule.rules.points.earned(margin, overtime), len(played)).round(3)
        return np.where(self.for_all(played >= fewest), points / np.maximum(played, 1), 0)

    def for_all(self, holds: Bools) -> Bools:
        """Whether something holds for every team of the tie."""
        return np.asarray(np.bincount(self.tie, ~holds)[self.tie] == 0)


def _sweep(tied: TiedTeams) -> Floats:
    """1 for beating each of the others, and -1 for losing to each."""
    met_all = (tied.schedule.meets[tied.team] * tied.members[tied.tie]).sum(axis=1) == tied.rivals
    net_wins, games = tied.total(np.sign(tied.margin), tied.mutual), tied.total(1, tied.mutual)
    return np.asarray(np.sign(net_wins) * (met_all & (np.abs(net_wins) == games)))


def _opponents_record(tied: TiedTeams, games: Bools | bool) -> Floats:
    """The combined record of the opponents in these games."""
    points, played = tied.opponents_record()
    return tied.total(points, games) / np.maximum(tied.total(played, games), 1)


def _record_against_winners(tied: TiedTeams) -> Floats:
    points, played = tied.opponents_record()
    return tied.record((played > 0) & (points >= tied.schedule.rules.points.win * played / 2))


def _scoring_rank(tied: TiedTeams, whole_league: bool) -> Floats:
    """Minus the sum of a team's ranks in points scored and points allowed."""
    conference = tied.schedule.conference[: len(tied.schedule.teams)]
    peers = whole_league | (conference == conference[tied.team, None])
    scored, allowed = tied.scores.scored_and_allowed
    better = (scored[tied.run] > scored[tied.run, tied.team, None]).astype(float)
    better += allowed[tied.run] < allowed[tied.run, tied.team, None]
    return np.asarray(-(better * peers).sum(axis=1))


def _record_in_shared_division(tied: TiedTeams) -> Floats:
    division = tied.schedule.division
    outsiders = tied.members[tied.tie] & (division != division[tied.team, None])
    return np.where(outsiders.any(axis=1), 0, tied.record(tied.within("division")))


def _wins_by(tied: TiedTeams, ending: int) -> Floats:
    return tied.total(tied.margin > 0, tied.of_games(tied.scores.ending) <= ending)


def _division_title(tied: TiedTeams) -> Floats:
    assert tied.division_places is not None, "This step cannot rank a division."
    return np.asarray(tied.division_places[tied.run, tied.team] == 1, dtype=float)


STEPS: dict[str, Callable[[TiedTeams], Floats]] = {
    "head-to-head": lambda tied: tied.record(tied.mutual),
    "head-to-head sweep": _sweep,
    "head-to-head score difference": lambda tied: tied.total(tied.margin, tied.mutual),
    "head-to-head goals": lambda tied: tied.total(tied.scored, tied.mutual),
    "head-to-head away goals": lambda tied: tied.total(tied.scored, tied.mutual & (tied.venue < 0)),
    "division title": _division_title,
    "division title (three or more)": lambda tied: _division_title(tied) * (tied.rivals > 1),
    "division record": lambda tied: tied.record(tied.within("division")),
    "record in a shared division": _record_in_shared_division,
    "conference record": lambda tied: tied.record(tied.within("conference")),
    "common games": lambda tied: tied.record(tied.common),
    "common games (at least four)": lambda tied: tied.record(tied.common, fewest=4),
    "record against teams at .500 or better": _record_against_winners,
    "strength of victory": lambda tied: _opponents_record(tied, tied.margin > 0),
    "strength of schedule": lambda tied: _opponents_record(tied, True),
    "scoring rank in the conference": lambda tied: _scoring_rank(tied, whole_league=False),
    "scoring rank in the league": lambda tied: _scoring_rank(tied, whole_league=True),
    "score difference": lambda tied: tied.total(tied.margin),
    "score difference in common games": lambda tied: tied.total(tied.margin, tied.common),
    "score difference in the conference": lambda tied: tied.total(tied.margin, tied.within("conference")),
    "goals": lambda tied: tied.total(tied.scored),
    "fewest allowed": lambda tied: tied.total(tied.margin - tied.scored),
    "fewest games": lambda tied: -tied.total(1),
    "away goals": lambda tied: tied.total(tied.scored, tied.venue < 0),
    "wins": lambda tied: tied.total(tied.margin > 0),
    "away wins": lambda tied: tied.total(tied.margin > 0, tied.venue < 0),
    "regulation wins": lambda tied: _wins_by(tied, REGULATION),
    "wins without shoot-outs": lambda tied: _wins_by(tied, OVERTIME),
}
