"""The rest of one team's season: uncertainty about the team, and then the luck of the games left."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from numbers import Real

import numpy as np
import pandas as pd
import scipy

from sportsreg_core.errors import SportsRegError
from sportsreg_core.hot_starts.points import TablePoints
from sportsreg_core.hot_starts.prior import Prior
from sportsreg_core.stats import BAND, Estimate, Floats

# How good the team may really be, in SDs from the best guess, and how likely each case is.
CASES = np.linspace(-5, 5, 41)
# About this share of soccer games are drawn, and of hockey games go to overtime.
_USUAL_LEVEL_RATE = 0.24
_CASE_WEIGHTS = np.exp(-(CASES**2) / 2) / np.exp(-(CASES**2) / 2).sum()


@dataclass(frozen=True, eq=False)
class Outlook:
    """How good one team is, and how its season may end. A tie is half a win."""

    wins: float
    games_left: int
    talents: Floats
    """In each of CASES, the win rate against an average team."""
    rest_rates: Floats
    """In each of CASES, the win rate against the teams left to play."""
    tie_rate: float
    level: float = BAND
    points: TablePoints = field(default_factory=TablePoints)

    def in_points(self, points: TablePoints, earned: float) -> "Outlook":
        """The same outlook in league points, of which `earned` are in hand; its rates are points a game."""
        if points == self.points:
            return self
        # A record alone, and hockey's scores, do not say how many games are level at full time.
        level_rate = self.tie_rate if self.tie_rate > _USUAL_LEVEL_RATE / 2 else _USUAL_LEVEL_RATE
        return replace(self, wins=earned, points=points, tie_rate=level_rate)

    @property
    def talent(self) -> Estimate:
        """The team's win rate against an average team."""
        return self._estimate(self.points.per_game(self.talents, self.tie_rate), _CASE_WEIGHTS)

    @property
    def rest_win_pct(self) -> Estimate:
        """The win rate in the games left or, with none, the team's talent."""
        if not self.games_left:
            return self.talent
        return self._estimate((self.totals - self.wins) / self.games_left, self.chances)

    @property
    def final_wins(self) -> Estimate:
        """The season's wins, played and to come."""
        return self._estimate(self.totals, self.chances)

    @property
    def totals(self) -> Floats:
        """The final win totals that `chances` is for, in steps of a tie's worth."""
        return self.wins + np.arange(0, self.points.win * self.games_left + 0.1, self.points.tie)

    @cached_property
    def chances(self) -> Floats:
        """The chance of each of `totals`."""
        # They are the coefficients of (lose + tie z + win z^2)^games_left, or the like, averaged over CASES.
        size = len(self.totals)
        z = np.exp(-2j * np.pi * np.fft.rfftfreq(size))
        results = self.points.chances(self.rest_rates[:, None], self.tie_rate)
        one_game = np.sum([chance * z ** round(worth / self.points.tie) for worth, chance in results], axis=0)
        return np.maximum(np.fft.irfft(_CASE_WEIGHTS @ one_game**self.games_left, size), 0)

    def chance_of_reaching(self, total: float) -> float:
        """The chance of ending with this many wins or more."""
        if not isinstance(total, Real):
            raise SportsRegError("A win total is a number, such as 10.5.")
        return min(float(self.chances[self.totals >= total].sum()), 1.0)

    def table(self) -> pd.DataFrame:
        """Each `total` that is at all likely, with its `chance` and the chance of it `or_more`."""
        or_more = np.cumsum(self.chances[::-1])[::-1].clip(max=1)
        table = pd.DataFrame({"total": self.totals, "chance": self.chances, "or_more": or_more})
        return table[self.chances >= 5e-4]

    def __repr__(self) -> str:
        return f"<Outlook: true level {self.talent:.3f}, final wins {self.final_wins:.1f}>"

    def _estimate(self, values: Floats, chances: Floats) -> Estimate:
        """Each value's chance is spread on both sides of it.

        An interval between whole numbers of wins would hold far more than its level.
        """
        below = np.cumsum(chances) - chances / 2
        low, high = np.interp([0.5 - self.level / 2, 0.5 + self.level / 2], below, values).tolist()
        return Estimate(float(chances @ values), low, high, self.level)


def outlook_from_record(wins: float, games: float, games_left: int, prior: Prior) -> Outlook:
    """Project a team from its record alone: talent is Beta(wins + k / 2, losses + k / 2)."""
    won, lost = ((side + prior.games / 2) / (1 - prior.tie_rate) for side in (wins, games - wins))
    talents = scipy.special.betaincinv(won, lost, scipy.special.ndtr(CASES))
    return Outlook(wins, games_left, talents, talents, prior.tie_rate)
