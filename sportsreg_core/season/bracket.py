"""Plays the playoffs in many runs at once, keeping to the real games as far as they go."""

import numpy as np

from sportsreg_core.season.scores import SeasonScores
from sportsreg_core.stats.estimate import Bools, Floats, Ints

_VENUES = {"H": 1, "A": -1, "N": 0}
_BYE = -1


class Bracket:
    """One playing of the playoffs in each run. A side is an array with a team's number for each run."""

    def __init__(
        self, scores: SeasonScores, places: Ints, strength: Floats, home: float, rng: np.random.Generator
    ) -> None:
        """`strength`, by (run, team), and `home` are in SDs of one game's luck."""
        self.scores, self.strength, self.home, self.rng = scores, strength, home, rng
        self.schedule, self.rules = scores.schedule, scores.schedule.rules
        self.seeds, self.runs = places.copy(), np.arange(len(places))
        self.listed = np.flatnonzero(self.schedule.playoff)
        self.used = np.zeros((len(self.listed), len(places)), dtype=bool)
        self.reached = {name: np.zeros(places.shape, dtype=bool) for name in ("playoffs", "final", "title")}

        by_conference = [self._qualifiers(number) for number in range(self.schedule.conference.max() + 1)]
        if self.rules.on_file and len(by_conference) == 2:
            first, second = (self._knockout(sides, survivors=1)[0] for sides in by_conference)
            champion = self._series(first, second, self.rules.rounds[-1], by_record=True)
        else:
            first, second = self._knockout(self._seeded_together(np.array(by_conference)), survivors=2)
            champion = self._series(first, second, self.rules.rounds[-1])
        self.reached["final"][self.runs, [first, second]] = True
        self.reached["title"][self.runs, champion] = True

    @property
    def fits(self) -> Bools:
        """The runs whose seeds lead to every real playoff game."""
        return np.asarray(self.used.all(axis=0))

    def _qualifiers(self, number: int) -> Ints:
        """A conference's sides, in their slots of the bracket."""
        teams = np.flatnonzero(self.schedule.conference == number)
        by_seed = teams[self.seeds[:, teams].argsort(axis=1)].T
        if self.rules.play_in:
            self._play_in(by_seed)
        sides = by_seed[: self.rules.through]
        self.reached["playoffs"][self.runs, sides] = True
        if self.rules.division_bracket:
            # Slots 4 and 5 lead to the top seed, and slots 3 and 6 to the second.
            with_top = self.schedule.division[sides[2:6]] == self.schedule.division[sides[0]]
            sides[[2, 5, 3, 4]] = np.take_along_axis(sides[2:6], with_top.argsort(axis=0, kind="stable"), 0)
        return np.asarray(sides)

    def _seeded_together(self, sides: Ints) -> Ints:
        """From (table, place, run) to one list: winners by their points, then their runners-up, and so on."""
        order = np.argsort(-self.scores.points[self.runs, sides[:, 0]], axis=0, kind="stable")
        sides = np.take_along_axis(sides, order[:, None], 0).swapaxes(0, 1).reshape(-1, len(self.runs))
        self.seeds[self.runs, sides] = np.arange(len(sides))[:, None] + 1
        return sides

    def _knockout(self, sides: Ints, survivors: int) -> Ints:
        """The sides left after every round but the final. The top seeds have a bye into any empty slots."""
        slots = survivors * 2 ** (len(self.rules.rounds) - 1)
        sides = np.vstack([sides, np.full((slots - len(sides), len(self.runs)), _BYE)])
        for venues in self.rules.rounds[:-1]:
            # The first slot meets the last, and so on inwards; the winner takes the higher slot.
            pairs = zip(sides[: len(sides) // 2], sides[::-1], strict=False)
            # Two divisions' seeds do not compare, so their survivors meet as finalists do.
            by_record = self.rules.division_bracket and len(sides) == 2
            sides = np.array([self._series(one, other, venues, by_record) for one, other in pairs])
            if self.rules.reseed:
                sides = np.take_along_axis(sides, self.seeds[self.runs, sides].argsort(axis=0), 0)
        return sides

    def _play_in(self, by_seed: Ints) -> None:
        """Seventh plays eighth for seed 7, and the loser plays the winner of ninth and tenth for seed 8."""
        seventh, eighth, ninth, tenth = by_seed[6:10].copy()
        by_seed[6] = self._series(seventh, eighth, "H")
        loser = seventh + eighth - by_seed[6]
        by_seed[7] = self._series(loser, self._series(ninth, tenth, "H"), "H")
        self.seeds[self.runs, by_seed[6:8]] = [[7], [8]]

    def _series(self, one: Ints, other: Ints, venues: str, by_record: bool = False) -> Ints:
        """The winner of a series, which the higher seed hosts, or `by_record` the team with more points.

        Playing every game of it picks the same winner as stopping when it is won.
        """
        if other[0] == _BYE:
            return one
        merit = self.scores.points if by_record else -self.seeds
        higher, lower = np.where(merit[self.runs, one] >= merit[self.runs, other], [one, other], [other, one])
        edge = self.strength[self.runs, higher] - self.strength[self.runs, lower]
        home = self.home * np.array([[_VENUES[venue]] for venue in venues])
        wins = edge + home + self.rng.standard_normal((len(venues), len(self.runs))) > 0
        number = np.zeros(len(self.runs), dtype=np.int64)
        for game, used in zip(self.listed, self.used, strict=True):
            host, visitor = self.schedule.sides[:, game]
            theirs = ((higher == host) & (lower == visitor)) | ((higher == visitor) & (lower == host))
            runs = np.flatnonzero(theirs & ~used & (number < len(venues)))
            # A level score does not say who went through, so there the simulated game stands.
            won = runs[self.scores.margin[game, runs] != 0]
            wins[number[won], won] = (self.scores.margin[game, won] > 0) == (higher[won] == host)
            number[runs] += 1
            used[runs] = True
        return np.asarray(np.where(2 * wins.sum(axis=0) > len(venues), higher, lower))
