"""Whether a record of bets shows skill, by its profit and by its closing line value.

A bettor looks after every week, and would pass an ordinary 95% test by luck sooner or later. So the intervals
here are Robbins's confidence sequences, which hold at every number of bets at once. Bets on one game count
as moving together.
"""

from __future__ import annotations

from dataclasses import dataclass
from datetime import UTC, date, datetime, tzinfo
from functools import cached_property
from math import inf, log, log1p, nan, sqrt

import numpy as np
import pandas as pd

from sportsreg_core.betting.logged import OPEN, is_day_only, to_cents
from sportsreg_core.errors import SportsRegError
from sportsreg_core.prices.checks import check_word
from sportsreg_core.stats.estimate import Estimate, Floats, z_score
from sportsreg_core.words import count

FEWEST_BETS = 20
# Each sequence asks for the fewest standard errors near ten times this many bets, and few more long after.
_TUNED_TO = {"profit": 50, "clv": 10}
# A run of equal closing values does not show that they never vary.
_LEAST_CLV_SD = 0.01
# How far the true returns of one bettor's kinds of bet are taken to lie from each other, as an SD.
GROUP_SD = 0.03
GROUPINGS = ("market", "book", "league", "tags")
_NO_GROUP = "(none)"
_JUDGED = {"result", "bonus", "promotion", "stake", "odds", "profit", "clv", "events"}


@dataclass(frozen=True)
class Rate:
    """A return per unit staked over some bets, and how far luck could have moved it."""

    measure: str
    """Either profit or clv."""
    bets: int
    value: float
    error: float
    """The standard error."""
    independent: float
    """The number of equal bets on separate games that would say as much."""

    @property
    def can_be_judged(self) -> bool:
        """Whether there are enough separate bets for an interval."""
        return self.independent >= FEWEST_BETS

    @property
    def estimate(self) -> Estimate:
        """The rate with an interval that holds however often it is looked at."""
        if not self.can_be_judged:
            return Estimate(self.value, -inf, inf)
        # The standard errors that luck passes, in either direction and at any time, with a chance of 5%.
        size = self.independent / _TUNED_TO[self.measure]
        half = sqrt((1 + 1 / size) * (log1p(size) - 2 * log(0.05))) * self.error
        return Estimate(self.value, self.value - half, self.value + half)

    @property
    def luck(self) -> str:
        """Whether luck explains it, in words."""
        if not self.can_be_judged:
            return "too little to go on"
        if self.estimate.low > 0 or self.estimate.high < 0:
            return "more than luck explains"
        return "well within luck" if abs(self.value) < 1.5 * self.error else "not yet beyond luck"


@dataclass(frozen=True, eq=False)
class TrackRecord:
    """What a log of bets says of its bettor. Made by `judge_bets`."""

    graded: pd.DataFrame
    profit: Rate
    closing: Rate

    @cached_property
    def open_bets(self) -> pd.DataFrame:
        """The rows with no result yet."""
        return self.graded[self.graded["result"] == OPEN]

    @property
    def at_risk(self) -> float:
        """The bettor's own money on open bets."""
        return to_cents(self.open_bets.loc[~self.open_bets["bonus"], "stake"].sum())

    @property
    def money(self) -> float:
        """All that has been won or lost, with bonus bets and promotions."""
        return to_cents(self.graded["profit"].sum())

    @property
    def sentence(self) -> str:
        """The verdict, such as "Over 84 bets you are up 6.1%, which is well within luck; ..."."""
        profit, closing = self.profit, self.closing
        if not profit.bets:
            all_open = len(self.open_bets) == len(self.graded)
            return f"None of your {'bets' if all_open else 'ordinary bets'} has been settled yet."
        up = f"{'up' if profit.value > 0 else 'down'} {abs(profit.value):.1%}" if profit.value else "even"
        first = f"Over {count(profit.bets, 'bet')} you are {up}, which is {profit.luck}"
        if not closing.bets:
            return f"{first}; none has a closing line to be judged by."
        some = f"on the {closing.bets:,} with a closing line " if closing.bets != profit.bets else ""
        beat = f"you {'beat' if closing.value > 0 else 'trail'} the close by {abs(closing.value):.1%}"
        also = "also " if closing.luck == profit.luck else ""
        return f"{first}; {some}{beat}, which is {also}{closing.luck}."

    def over_time(self) -> pd.DataFrame:
        """After each settled bet: `profit`, what closing value `expected`, and luck's 95% band about that.

        A bet with no closing line is expected to break even.
        """
        bets = decided_bets(self.graded)
        expected = (bets["stake"] * bets["clv"].fillna(0)).cumsum()
        band = z_score(0.95) * np.sqrt(_running_variance(bets, _fair_sd(bets)))
        columns = {"profit": bets["profit"].cumsum().round(2), "expected": expected}
        return bets[["placed", "bet"]].assign(**columns, low=expected - band, high=expected + band)

    def between(self, first: date, last: date, zone: tzinfo = UTC) -> TrackRecord:
        """The record of the bets placed from one day to another, on the clock of this zone."""
        days = (day_placed(placed, zone) for placed in self.graded["placed"].dt.to_pydatetime())
        return judge_bets(self.graded.loc[[day is not None and first <= day <= last for day in days]])

    def by(self, grouping: str) -> pd.DataFrame:
        """Results for each market, book, league or tag, with its return `shrunk` toward the whole record's.

        `low` to `high` is that figure's 95% interval, and a group `stands_out` if it surely differs. Only
        a group that has a name and `enough` bets is fit to be singled out.
        """
        check_word(grouping, GROUPINGS, "A grouping")
        bets, whole, rows = decided_bets(self.graded).explode(grouping), self.profit, {}
        bets["market"] = bets["market"].str.replace("^(home|away) ", "team ", regex=True)
        for name, group in bets.groupby(bets[grouping].fillna("").replace("", _NO_GROUP).to_numpy()):
            own = _rate(group, "profit")
            weight = GROUP_SD**2 / (GROUP_SD**2 + own.error**2)
            gap, gap_error = weight * (own.value - whole.value), sqrt(weight) * own.error
            half = z_score(0.95) * sqrt(gap_error**2 + ((1 - weight) * whole.error) ** 2)
            shrunk, enough = whole.value + gap, own.can_be_judged and str(name) != _NO_GROUP
            rows[name] = {
                "bets": len(group), "won": (group["profit"] > 0).sum(), "lost": (group["profit"] < 0).sum(),
                "staked": to_cents(group["stake"].sum()), "profit": to_cents(group["profit"].sum()),
                "return": own.value, "shrunk": shrunk, "low": max(shrunk - half, -1), "high": shrunk + half,
                "stands_out": enough and abs(gap) > z_score(0.95) * gap_error, "enough": enough,
                "clv": _rate(group, "clv").value,
            }  # fmt: skip
        table = pd.DataFrame(list(rows.values()), list(rows))
        return table.sort_values("bets", ascending=False) if rows else table

    def __repr__(self) -> str:
        return self.sentence


def judge_bets(graded: pd.DataFrame) -> TrackRecord:
    """Judge the table from `BetLog.graded`. Void bets and promotions say nothing of skill, and are left out.

    >>> import sportsreg_core as sr
    >>> log = sr.BetLog()
    >>> log.settle(log.add_other("A golfer", odds="+150", stake=10), "won")
    >>> sr.judge_bets(log.graded()).money
    15.0
    """
    if not isinstance(graded, pd.DataFrame) or _JUDGED - set(graded.columns):
        raise SportsRegError("This needs the table that BetLog.graded gives.")
    decided = decided_bets(graded)
    return TrackRecord(graded, _rate(decided, "profit"), _rate(decided, "clv"))


def day_placed(placed: datetime | None, zone: tzinfo) -> date | None:
    """The day of a bet on a zone's clock. One with no hour is on the same day everywhere."""
    if placed is None or pd.isna(placed):
        return None
    return placed.astimezone(UTC if is_day_only(placed) else zone).date()


def decided_bets(graded: pd.DataFrame) -> pd.DataFrame:
    """The settled bets that can show skill: neither void, nor a bonus bet or another promotion."""
    return graded[~graded["result"].isin([OPEN, "void"]) & ~graded["bonus"] & (graded["promotion"] == "")]


def _rate(bets: pd.DataFrame, measure: str) -> Rate:
    bets = bets[bets[measure].notna()]
    if bets.empty:
        return Rate(measure, 0, nan, inf, 0)
    stakes = bets["stake"].to_numpy()
    amounts = bets[measure].to_numpy() * (stakes if measure == "clv" else 1)
    value = amounts.sum() / stakes.sum()
    least = _fair_sd(bets) if measure == "profit" else _LEAST_CLV_SD * stakes
    parts = np.array([stakes, amounts - value * stakes, least])
    of_stakes, seen, at_least = _running_variance(bets, parts)[:, -1]
    independent = stakes.sum() ** 2 / of_stakes
    # A spread that is estimated from few bets is itself uncertain, as in Student's t.
    variance = max(seen * independent / max(independent - 3, 1), at_least)
    return Rate(measure, len(bets), float(value), sqrt(variance) / stakes.sum(), float(independent) + 1e-9)


def _fair_sd(bets: pd.DataFrame) -> Floats:
    """The SD of each bet's profit if its price were fair, which a lucky run cannot make look small."""
    return np.asarray(bets["stake"].to_numpy() * np.sqrt(bets["odds"].to_numpy() - 1))


def _running_variance(bets: pd.DataFrame, amounts: Floats) -> Floats:
    """The variance of the sum so far of amounts, one a bet, that move together where they share a game.

    A ticket's variance is split equally among its games.
    """
    events = bets["events"].tolist()
    sizes = np.array([len(each) for each in events], dtype=int)
    game = pd.factorize(np.array([event for each in events for event in each], dtype=object))[0]
    parts = np.repeat(amounts / np.sqrt(sizes), sizes, axis=-1)
    so_far = pd.DataFrame(parts.T).groupby(game).cumsum().to_numpy().T.reshape(parts.shape)
    return np.asarray(np.cumsum(so_far**2 - (so_far - parts) ** 2, axis=-1)[..., sizes.cumsum() - 1])
