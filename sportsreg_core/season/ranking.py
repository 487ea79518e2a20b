"""Puts teams in order, in many runs at once: by record, then by the league's tie-breaks, then by lot."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from sportsreg_core.season.schedule import SeasonSchedule
from sportsreg_core.season.scores import SeasonScores
from sportsreg_core.season.tiebreaks import STEPS, TiedTeams
from sportsreg_core.stats.estimate import Bools, Floats, Ints


def standings(schedule: SeasonSchedule) -> pd.DataFrame:
    """Records, points and places so far: the columns of `league_table`, in the order of `schedule.teams`."""
    schedule = replace(schedule, games=schedule.games[~schedule.coming & ~schedule.playoff])
    scores, rules = SeasonScores.so_far(schedule), schedule.rules
    every, table = np.full(len(schedule.games), True), schedule.teams[["conference", "division"]]
    home, away = (rules.points.results(side * scores.margin, scores.ending > 0) for side in (1, -1))

    def count(result: str, games: Bools = every) -> Ints:
        return np.asarray(schedule.total(home[result], away[result], games)[0], dtype=np.int64)

    counts = {result: count(result) for result in rules.points.columns}
    table = table.assign(played=schedule.count(every), **counts)
    table["points"] = scores.points_in(every)[0]
    table["scored"], table["allowed"] = (each[0].round(2) for each in scores.scored_and_allowed)
    table["record"] = [rules.sport_points.record(*row) for row in zip(*counts.values(), strict=True)]
    if rules.conference_games_only:
        table["conference_wins"] = count("wins", schedule.ranked)
        table["conference_losses"] = count("losses", schedule.ranked)

    by_name = -np.argsort(np.argsort(table.index))[None].astype(float)
    places = rank_teams(schedule, scores.points, by_name, scores if every.size else None)
    table["place"], table["division_place"] = places["place"][0], places["division_place"][0]
    table["seed"] = table["place"].astype("Int64").mask(table["place"] > rules.entrants)
    return table


def rank_teams(
    schedule: SeasonSchedule, points: Floats, lots: Floats, scores: SeasonScores | None
) -> dict[str, Ints]:
    """By (run, team) and from 1: the `division_place`, and the `place` (or seed) in the conference.

    That is also counted `from_bottom`. Without `scores`, every tie goes to the higher lot.
    """
    rules, games = schedule.rules, schedule.count(schedule.ranked)
    per_game = np.where(games > 0, points / np.maximum(games, 1), rules.points.win / 2)
    ranker = _Ranker(schedule, per_game if rules.per_game else points, lots, scores, rules.tiebreaks)
    if rules.divisions:
        within_divisions = replace(ranker, steps=rules.division_tiebreaks or rules.tiebreaks)
        ranker = replace(ranker, division_places=within_divisions.places(schedule.division))
    places = ranker.places(schedule.conference)
    # A toss stands for a deciding game, unless it is known who went down.
    for place in rules.deciders:
        _play_off(places, place, ranker.record, np.where(schedule.teams["went_down"] == 1, -np.inf, lots))
    conference = schedule.conference[: len(schedule.teams)]
    from_bottom = np.bincount(conference)[conference] + 1 - places
    in_division = places if ranker.division_places is None else ranker.division_places
    return {"place": places, "from_bottom": from_bottom, "division_place": in_division}


def _play_off(places: Ints, place: int, record: Floats, lots: Floats) -> None:
    """Where the teams in this place and the next are level, the higher lot wins their play-off."""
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

    def places(self, groups: Ints) -> Ints:
        """Each team's place in its group."""
        rules, places = self.schedule.rules, np.zeros(self.record.shape, dtype=np.int64)
        for group in range(groups.max() + 1):
            teams = np.flatnonzero(groups == group)
            if rules.restart and self.scores:
                places[:, teams] = self._one_at_a_time(teams, self.record[:, teams])
            elif rules.automatic:
                places[:, teams] = self._one_at_a_time(teams, -self._by_sorting(teams))
            else:
                places[:, teams] = self._by_sorting(teams)
        return places

    def _by_sorting(self, teams: Ints) -> Ints:
        """Places by record, then by each step's score among all the teams on that record, then by lot."""
        record = self.record[:, teams]
        keys, runs = [record], np.arange(len(record))
        for step in self.steps if self.scores else ():
            # Only a tie in which two teams are still level needs the next step.
            own = np.array([key[runs] for key in keys])
            ranked = np.take_along_axis(own, np.lexsort(own[::-1])[None], axis=2)
            row, at = np.nonzero((np.diff(ranked) == 0).all(axis=0))
            if not row.size:
                break
            ties = pd.DataFrame({"run": runs[row], "record": ranked[0, row, at]}).drop_duplicates()
            tied_runs = ties["run"].to_numpy()
            level = record[tied_runs] == ties[["record"]].to_numpy()
            tie, column = np.nonzero(level)
            score = np.zeros(record.shape)
            score[tied_runs[tie], column] = self._score(step, teams, tied_runs, level)[level]
            keys, runs = [*keys, score], np.unique(tied_runs)
        return np.asarray(len(teams) - np.lexsort([self.lots[:, teams], *keys[::-1]]).argsort(axis=1))

    def _one_at_a_time(self, teams: Ints, merit: Floats | Ints) -> Ints:
        """Places filled from the top, each by the eligible team of highest merit."""
        places, runs = np.zeros(merit.shape, dtype=np.int64), np.arange(len(merit))
        last = len(teams)
        if self.division_places is not None and not self.schedule.regular_season_over:
            # Tie-breaks take most of a forecast's time, so below the playoff places lots stand in for them.
            last = self.schedule.rules.entrants or last
        for place in range(1, last + 1):
            best = _highest(merit, self._eligible(teams, places == 0))
            tied = np.flatnonzero(best.sum(axis=1) > 1)
            best[tied] = self._break_ties(teams, tied, best[tied])
            places[runs, best.argmax(axis=1)] = place
        rest = len(teams) - np.lexsort([self.lots[:, teams], merit, places > 0]).argsort(axis=1)
        return np.where(places > 0, places, rest)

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

    def _break_ties(self, teams: Ints, runs: Ints, tied: Bools) -> Bools:
        """Narrow each row of `tied` to one team, starting the steps again whenever it loses one."""
        unsettled = np.arange(len(runs))
        while unsettled.size:
            rows = unsettled
            for step in self.steps if self.scores else ():
                before = tied[rows]
                tied[rows] = after = _highest(self._score(step, teams, runs[rows], before), before)
                rows = rows[(after == before).all(axis=1)]
                if not rows.size:
                    break
            lots = np.where(tied[rows], self.lots[runs[rows, None], teams], -np.inf)
            tied[rows] = np.arange(len(teams)) == lots.argmax(axis=1, keepdims=True)
            unsettled = unsettled[tied[unsettled].sum(axis=1) > 1]
        return tied

    def _score(self, step: str, teams: Ints, runs: Ints, members: Bools) -> Floats:
        assert self.scores
        everyone = np.zeros((len(runs), len(self.schedule.names)), dtype=bool)
        everyone[:, teams] = members
        score = np.zeros(members.shape)
        score[members] = STEPS[step](TiedTeams(self.scores, runs, everyone, self.division_places))
        return score


def _highest(values: Floats | Ints, among: Bools) -> Bools:
    """In each row, those of `among` that share the highest value."""
    own = np.where(among, values, -np.inf)
    return np.asarray(among & (own == own.max(axis=1, keepdims=True)))
