"""Finds the filter's parameters by Fisher scoring, for many metrics in the same passes.

The search runs in coordinates in which the log-likelihood is nearly a parabola, so that a few steps
reach the top and a normal curve there gives honest intervals. For a season of n games they are, for
each role, ln(n x variance + 1), ln(n x theta + 1/2) with theta = -ln(keep), and the off-season carry;
last comes the log of the noise variance. The offsets let the variance and theta reach zero.

SciPy's optimisers reach the same top, but each climbs one metric at a time. Sharing the filter's passes is
what makes a ranking quick: 5 passes where the best of them (trust-constr) takes 72, and twice as long.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from sportsreg_core.reversion.filter import TalentDrift, TalentFilter
from sportsreg_core.stats import Floats, Ints

_THETA_OFFSET = 0.5
_MOST_VARIANCE = 1e4
_MOST_THETA = np.log(2)  # Talent that halves within a game cannot be told from noise.
_SHORTEST_SEASON = 10  # Shorter ones are most often just begun, and say nothing on the scale of things.
_NUDGE = 1e-5
_LONGEST_STEP = 1.5
_CLOSE_ENOUGH = 0.01  # of log-likelihood still to gain
_MOST_PASSES = 40
_MOST_CELLS = 100_000  # rows x metrics in one pass, which bounds the memory
# A column of zeros and then fixed standard normal draws, so that an interval is the same every time.
_HALF_OF_DRAWS = np.random.default_rng(0).standard_normal((7, 1500))
_DRAWS = np.column_stack([np.zeros(7), _HALF_OF_DRAWS, -_HALF_OF_DRAWS])


@dataclass(frozen=True)
class DriftPrior:
    """A normal prior on one role's variance, fading and carry coordinates. The climb starts at its mean."""

    mean: tuple[float, float, float]
    precision: tuple[float, float, float]


# Where there is little talent the games say nothing on how it fades, so those two coordinates get a
# weak prior: a half-life of a season and a half, and a carry of 0.7. The variance gets none.
WEAK_PRIORS = [DriftPrior((np.log(2), 0.0, 0.7), (0.0, 1 / 1.2**2, 1 / 0.3**2))] * 2


def player_rate_priors(team_mates: float) -> list[DriftPrior]:
    """A player's rate rests on few attempts, and one freak season can sway its fit.

    So it is drawn towards stabilising in a season, and towards changing more slowly than a roster does. The
    `team_mates` in one game share its luck, which would pass for their opponent's effect: that is held down,
    and with three or more of them it is left out.
    """
    variance, precision = (0.5 / team_mates, 25 * team_mates**2) if team_mates < 3 else (0.0, 1e6)
    opponent = DriftPrior((variance, -0.4, 0.65), (precision, 4.0, 100.0))
    return [DriftPrior((np.log(2), -0.4, 0.85), (6.0, 4.0, 100.0)), opponent]


@dataclass(frozen=True)
class Optimum:
    """The best coordinates for one metric and their covariance, always with both roles."""

    point: Floats
    covariance: Floats
    season_games: int

    @property
    def drift(self) -> TalentDrift:
        """The fitted spread and persistence of talent and of the opponent's effect."""
        return drift_at(self.point, self.season_games)

    @cached_property
    def draws(self) -> tuple[TalentDrift, Floats]:
        """The best parameters and then many plausible ones, with the noise variance of each."""
        sizes, axes = np.linalg.eigh(self.covariance)
        root = axes * np.sqrt(np.maximum(sizes, 0)) @ axes.T
        # The cap is far beyond anything that a league can show, and small enough for exp().
        points = np.minimum(self.point[:, None] + root @ _DRAWS, 100)
        return drift_at(points, self.season_games), np.exp(points[-1])

    def with_roles_swapped(self) -> "Optimum":
        """The same fit as the defence sees it: the opponent's effect is then the talent."""
        order = [1, 0, 3, 2, 5, 4, 6]
        return replace(self, point=self.point[order], covariance=self.covariance[np.ix_(order, order)])


def drift_at(points: Floats, season_games: int) -> TalentDrift:
    """The parameters at coordinates given along the first axis; beyond a limit, those at the limit."""
    variance, fading, carry = points[:-1].reshape(3, -1, *points.shape[1:])
    theta = np.clip((np.exp(fading) - _THETA_OFFSET) / season_games, 0, 10)
    return TalentDrift(np.maximum(np.expm1(variance), 0) / season_games, np.exp(-theta), np.clip(carry, 0, 1))


def maximise(
    kalman: TalentFilter,
    values: Floats,
    weights: Floats,
    games: Ints,
    season_games: int,
    priors: Sequence[list[DriftPrior]],
) -> list[Optimum]:
    """Fit each column of `values`, given in the filter's order. Rows of one game share a `games` code."""
    searches = [_Search(max(season_games, _SHORTEST_SEASON), each[: len(kalman.slots)]) for each in priors]
    width = max(1, _MOST_CELLS // len(values))
    for _ in range(_MOST_PASSES):
        active = [place for place, search in enumerate(searches) if not search.done]
        for first in range(0, len(active), width):
            some = active[first : first + width]
            trials = np.stack([searches[place].trials() for place in some], axis=1)
            drift = drift_at(trials, searches[0].season_games)
            mean, variance = kalman.run(values[:, some, None], weights[:, some, None], drift)
            surprise, variance = values[:, some, None] - mean.sum(axis=0), variance.sum(axis=0)
            for column, place in enumerate(some):
                searches[place].advance(surprise[:, column], variance[:, column], weights[:, place])
    return [search.optimum(games, weights[:, place]) for place, search in enumerate(searches)]


class _Search:
    """One metric's climb: it offers coordinates to try, and is told what the filter made of them."""

    def __init__(self, season_games: int, roles: list[DriftPrior]) -> None:
        def for_each_role(by_kind: Sequence[float], for_noise: float) -> Floats:
            return np.append(np.repeat(by_kind, len(roles)), for_noise)

        most_variance = np.log1p(season_games * _MOST_VARIANCE)
        most_fading = np.log(season_games * _MOST_THETA + _THETA_OFFSET)
        self.lowest = for_each_role([0.0, np.log(_THETA_OFFSET), 0.0], -np.inf)
        self.highest = for_each_role([most_variance, most_fading, 1 - _NUDGE], np.inf)
        self.start = np.append(np.column_stack([role.mean for role in roles]), 0.0)
        self.prior = np.append(np.column_stack([role.precision for role in roles]), 0.0)
        self.season_games = season_games
        self.point = self.best = self.start.copy()
        self.height = -np.inf
        self.done = False

    def trials(self) -> Floats:
        """The point, then the point nudged along each coordinate but the noise's: a column each."""
        return np.asarray(self.point[:, None] + _NUDGE * np.eye(len(self.point), k=1))

    def advance(self, surprise: Floats, variance: Floats, weights: Floats) -> None:
        """Step on from the filter's surprises and talent variances, a column for each trial."""
        seen = weights > 0
        surprise, spread = surprise.T.compress(seen, 1), variance.T.compress(seen, 1) + 1 / weights[seen]
        noise = max(float(np.mean(surprise[0] ** 2 / spread[0])), np.finfo(float).tiny)
        self.point[-1] = np.log(noise)
        pull = self.prior * (self.point - self.start)
        height = -0.5 * (np.log(noise * spread[0]).sum() + pull @ (self.point - self.start))
        if height < self.height:
            self.point = (self.point + self.best) / 2
            self.done = bool(np.abs(self.point - self.best)[:-1].max() < 1e-3)
            return
        self.best, self.height = self.point, height

        # For each coordinate and game: the slope of the log variance, and of the forecast in SDs.
        sd = np.sqrt(noise * spread[0])
        widening, moving = np.ones(spread.shape), np.zeros(spread.shape)
        widening[:-1] = (spread[1:] - spread[0]) / (_NUDGE * spread[0])
        moving[:-1] = (surprise[0] - surprise[1:]) / (_NUDGE * sd)
        z = surprise[0] / sd
        self.scores = widening * ((z**2 - 1) / 2) + moving * z
        self.information = widening @ widening.T / 2 + moving @ moving.T + np.diag(self.prior + 1e-9)

        slope = self.scores.sum(axis=1) - pull
        step = self._step_within_limits(slope)
        self.done = bool(slope @ step / 2 < _CLOSE_ENOUGH)
        step /= max(1, np.abs(step[:-1]).max() / _LONGEST_STEP)
        self.point = np.clip(self.point + step, self.lowest, self.highest)

    def _step_within_limits(self, slope: Floats) -> Floats:
        """Newton's step, holding still any coordinate that it would push further past its limit."""
        at_lowest, at_highest = self.point <= self.lowest, self.point >= self.highest
        free = ~((at_lowest & (slope < 0)) | (at_highest & (slope > 0)))
        while True:
            step = np.zeros(len(slope))
            step[free] = np.linalg.solve(self.information[np.ix_(free, free)], slope[free])
            blocked = (at_lowest & (step < 0)) | (at_highest & (step > 0))
            if not blocked.any():
                return step
            free &= ~blocked

    def optimum(self, games: Ints, weights: Floats) -> Optimum:
        """The covariance is a sandwich over games: a game's two rows are not independent (a margin is
        the same number twice), and the noise need not be normal."""
        by_game = np.array([np.bincount(games[weights > 0], scores) for scores in self.scores])
        bread = np.linalg.inv(self.information)
        covariance = bread @ (by_game @ by_game.T + np.diag(self.prior)) @ bread
        # In a small sample the sandwich can come out too thin by chance.
        stretch = np.sqrt(np.maximum(1, np.diag(bread) / np.maximum(np.diag(covariance), 1e-300)))
        # With no opponents, the second role is there with a variance of exactly 0.
        fitted = np.eye(7) if len(self.best) == 7 else np.eye(7)[:, ::2]
        covariance = fitted @ (covariance * np.outer(stretch, stretch)) @ fitted.T
        return Optimum(fitted @ self.best, covariance, self.season_games)
