"""Puts teams in order, in many runs at once: by record, then by the league's tie-breaks, then by lot."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from sportsreg_core.season.schedule import SeasonSchedule
from sportsreg_core.season.scores import SeasonScores
from sportsreg_core.season.tiebreaks import STEPS, TiedTeams
from sportsreg_core.stats.estimate import Bools, Floats, Ints


class Places(NamedTuple):
    """Each team's place from 1, by (run, team)."""

    conference: Ints
    """Its seed, where the league has playoffs."""
    division: Ints


def table_record(schedule: SeasonSchedule, points: Floats) -> Floats:
    """The figure that orders the table: points, or points a game."""
    if not schedule.rules.per_game:
        return points
    games = schedule.count(schedule.ranked)
    return np.where(games > 0, points / np.maximum(games, 1), schedule.rules.points.win / 2)


def rank_teams(schedule: SeasonSchedule, record: Floats, lots: Floats, scores: SeasonScores | None) -> Places:
    """Rank each division and then each conference. Without `scores`, every tie goes to the higher lot."""
    rules = schedule.rules
    division_places = None
    if rules.divisions:
        steps = rules.division_tiebreaks or rules.tiebreaks
        division_places = _Ranker(schedule, record, lots, scores, steps).places(schedule.division)
    places = _Ranker(schedule, record, lots, scores, rules.tiebreaks, division_places).places(
        schedule.conference
    )
    for place in rules.deciders:
        _play_off(places, place, record, lots)
    return Places(places, places if division_places is None else division_places)


def _play_off(places: Ints, place: int, record: Floats, lots: Floats) -> None:
    """Where the teams in this place and the next are level, a toss stands for their play-off."""
    pair = (places == place) | (places == place + 1)
    if pair.any():
        (first, second), (first_lot, second_lot) = (each[pair].reshape(-1, 2).T for each in (record, lots))
        tossed = place + np.column_stack([first_lot < second_lot, first_lot >= second_lot])
        places[pair] = np.where((first == second)[:, None], tossed, places[pair].reshape(-1, 2)).ravel()


@dataclass(frozen=True, eq=False)
class _Ranker:
    schedule: SeasonSchedule
    record: Floats
    lots: Floats
    scores: SeasonScores | None
    steps: Sequence[str]
    division_places: Ints | None = None
    _scored: dict[str, Floats] = field(default_factory=dict)

    def places(self, groups: Ints) -> Ints:
        """Fill the places of each group from the top, one team at a time."""
        places = np.zeros(self.record.shape, dtype=np.int64)
        runs = np.arange(len(places))
        for group in range(groups.max() + 1):
            teams = np.flatnonzero(groups == group)
            record, unplaced = self.record[:, teams], np.ones((len(runs), len(teams)), dtype=bool)
            for place in range(1, len(teams) + 1):
                best = _highest(record, self._eligible(teams, unplaced))
                tied = np.flatnonzero(best.sum(axis=1) > 1)
                level = record[tied] == record[tied, best[tied].argmax(axis=1), None]
                best[tied] = self._break_ties(teams, tied, best[tied], level)
                chosen = best.argmax(axis=1)
                places[runs, teams[chosen]] = place
                unplaced[runs, chosen] = False
        return places

    def _eligible(self, teams: Ints, unplaced: Bools) -> Bools:
        """Division winners go first, then others who qualify outright; and a division keeps its own order."""
        automatic = self.schedule.rules.automatic
        if self.division_places is None or not automatic:
            return unplaced
        places, divisions = self.division_places[:, teams], self.schedule.division[teams]
        eligible = _highest((places == 1).astype(np.int64) + (places <= automatic), unplaced)
        for division in np.unique(divisions):
            own = divisions == division
            eligible[:, own] = _highest(-places[:, own], eligible[:, own])
        return eligible

    def _break_ties(self, teams: Ints, runs: Ints, tied: Bools, level: Bools) -> Bools:
        """Narrow each row of `tied` to one team. `level` also has the teams on that record already placed."""
        restart = self.schedule.rules.restart
        unsettled = np.arange(len(runs))
        while unsettled.size:
            rows = unsettled
            for step in self.steps if self.scores else ():
                before = tied[rows]
                score, members = (self._score, before) if restart else (self._score_once, level[rows])
                tied[rows] = after = _highest(score(step, teams, runs[rows], members), before)
                # With `restart`, a tie that has lost a team waits for the next pass through the steps.
                rows = rows[(after == before).all(axis=1) if restart else after.sum(axis=1) > 1]
                if not rows.size:
                    break
            lots = np.where(tied[rows], self.lots[runs[rows, None], teams], -np.inf)
            tied[rows] = np.arange(len(teams)) == lots.argmax(axis=1, keepdims=True)
            unsettled = unsettled[tied[unsettled].sum(axis=1) > 1]
        return tied

    def _score_once(self, step: str, teams: Ints, runs: Ints, level: Bools) -> Floats:
        """A step's scores among all the teams on one record, which serve for each of their places."""
        if step not in self._scored:
            self._scored[step] = np.full(self.record.shape, np.nan)
        cells = runs[:, None], teams
        score = self._scored[step][cells]
        if (new := (np.isnan(score) & level).any(axis=1)).any():
            score[new] = np.where(level[new], self._score(step, teams, runs[new], level[new]), score[new])
            self._scored[step][cells] = score
        return score

    def _score(self, step: str, teams: Ints, runs: Ints, members: Bools) -> Floats:
        assert self.scores
        everyone = np.zeros((len(runs), len(self.schedule.names)), dtype=bool)
        everyone[:, teams] = members
        tie, column = np.nonzero(members)
        score = np.zeros(members.shape)
        score[tie, column] = STEPS[step](
            TiedTeams(self.scores, runs, everyone, tie, teams[column], self.division_places)
        )
        return score


def _highest(values: Floats | Ints, among: Bools) -> Bools:
    """In each row, those of `among` that share the highest value."""
    own = np.where(among, values, -np.inf)
    return np.asarray(among & (own == own.max(axis=1, keepdims=True)))
