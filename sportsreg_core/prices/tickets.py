"""Prices and settles parlays and teasers. The legs must be separate games, and so independent."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import product
from math import exp, inf, log, nan, prod
from typing import Literal, get_args

import numpy as np
import scipy

from sportsreg_core.errors import SportsRegError
from sportsreg_core.prices.bets import NO_EDGE, Bet, Bets, price_selections, profit
from sportsreg_core.prices.checks import check_kind, check_numbers, check_word
from sportsreg_core.prices.odds import as_numbers, decimal_odds, format_american
from sportsreg_core.prices.wager import Wager
from sportsreg_core.stats import Floats, Ints

PushRule = Literal["drop", "refund", "lose"]
MOST_LEGS = 8


@dataclass(frozen=True)
class Payout:
    """What a ticket pays for any results of its legs. Both pricing and settling go through it.

    A pushed leg drops out and the rest pay their part of the odds; or it refunds the ticket, unless
    another leg loses; or it loses the ticket. Made by `parlay_payout` or `teaser_payout`.
    """

    odds: float
    """Decimal, when every leg wins."""
    leg_odds: tuple[float, ...]
    """The ticket's odds are shared among its legs in proportion to the logs of these."""
    on_push: PushRule
    fewest_legs: int
    """With fewer legs left than this, the stake is returned."""
    smaller: Mapping[int, float] = field(default_factory=dict)
    """The book's own prices by the number of legs left, where they are known."""

    def __post_init__(self) -> None:
        if len(self.leg_odds) < 2:
            raise SportsRegError("A ticket has at least 2 legs.")
        if np.isnan(decimal_odds([self.odds, *self.leg_odds, *self.smaller.values()])).any():
            raise SportsRegError("A ticket needs a price, and one for each leg that has its own.")
        check_word(self.on_push, get_args(PushRule), "The rule for a pushed leg")

    def settle(self, results: Sequence[tuple[float, float]]) -> float:
        """The profit per unit risked, from each leg's shares won and lost, as `Selection.settle` gives them.

        A void leg is (0, 0), and one still to be played (NaN, NaN). The ticket is then NaN too, unless
        it has already lost.
        """
        shares = as_numbers(results, "The legs' results")
        if shares.shape != (len(self.leg_odds), 2) or (shares < 0).any() or (shares.sum(axis=1) > 1).any():
            raise SportsRegError("Give each leg's result as the shares of its stake won and lost.")
        waiting = np.isnan(shares).any(axis=1, keepdims=True)
        won, lost = np.where(waiting, [1, 0], shares).T
        at_best = float(self.profits(won, lost))
        return nan if waiting.any() and at_best > -1 else at_best

    def profits(self, won: Floats, lost: Floats) -> Floats:
        """The profit per unit risked in many cases at once, with the legs along the last axis."""
        logs = np.log(self.leg_odds)
        returns = np.prod(1 + profit(won, lost, np.exp(logs * log(self.odds) / logs.sum())), axis=-1)
        standing, size = np.sum(won + lost > 0, axis=-1), len(self.leg_odds)
        for legs, odds in self.smaller.items():
            returns = np.where((legs < size) & (standing == legs) & (won.sum(axis=-1) == legs), odds, returns)
        if self.on_push == "lose":
            return np.where(standing < size, 0.0, returns) - 1
        fewest = self.fewest_legs if self.on_push == "drop" else size
        return np.where((standing < fewest) & (returns > 0), 1.0, returns) - 1


def parlay_payout(leg_odds: Sequence[float], odds: float | None = None, on_push: PushRule = "drop") -> Payout:
    """The terms of a parlay, which without a price of its own pays the product of its legs' decimal odds."""
    legs = tuple(decimal_odds(leg_odds).ravel().tolist())
    return Payout(prod(legs) if odds is None else odds, legs, on_push, fewest_legs=1)


def teaser_payout(
    legs: int, odds: float, on_push: PushRule = "drop", smaller: Mapping[int, float] | None = None
) -> Payout:
    """The terms of a teaser, which after a push pays as the next size down, and is void with one leg left.

    `smaller` is the book's decimal price by number of legs. Without it, k legs of n pay odds ** (k / n).
    """
    smaller = {} if smaller is None else smaller
    check_kind(Mapping, smaller)
    check_kind(int, legs, *smaller)
    return Payout(odds, (odds,) * legs, on_push, 2, smaller)


@dataclass(frozen=True, eq=False)
class Ticket:
    """A parlay or a teaser with the bettor's view of each leg. Made by `parlay` or `teaser`."""

    legs: tuple[Wager, ...]
    payout: Payout

    def __post_init__(self) -> None:
        if len(self.legs) > MOST_LEGS:
            raise SportsRegError(f"A ticket can be priced with up to {MOST_LEGS} legs.")

    def __repr__(self) -> str:
        price = format_american(self.odds)
        return f"{len(self.legs)} legs at {price}: EV {self.bet.ev:+.1%}, Kelly {self.bet.kelly:.1%}"

    @property
    def odds(self) -> float:
        """The decimal price when every leg wins."""
        return self.payout.odds

    @cached_property
    def bet(self) -> Bet:
        """The whole ticket's chances, EV and Kelly stake."""
        chances, profits = self._chances(self._priced_legs)[:, 0], self._profits(self.odds)
        win, push, loss = (float(chances[np.sign(profits.round(12)) == sign].sum()) for sign in (1, 0, -1))
        ev = float(chances @ profits)
        return Bet(win, push, loss, self.odds, self._fair_odds(chances), ev, _kelly(profits, chances))

    @property
    def break_even_per_leg(self) -> float:
        """The rate at which equal legs that cannot push must each win."""
        return float(self.odds ** (-1 / len(self.legs)))

    def room(self, furthest: float) -> float | None:
        """The points by which every line can be wrong before the edge is gone, if within `furthest`."""
        check_numbers("Points", furthest)
        if not all(leg.selection.has_direction for leg in self.legs):
            return None
        errors = np.linspace(-furthest, furthest, 401)
        legs = [leg.believing(leg.fair_line + leg.selection.easier * errors) for leg in self.legs]
        evs = self._profits(self.odds) @ self._chances(legs)
        return float(np.interp(0, -evs, errors)) if evs[0] > 0 > evs[-1] else None

    @cached_property
    def _priced_legs(self) -> list[Bets]:
        return [price_selections(leg.game.as_many, leg.selection.as_many, leg.odds) for leg in self.legs]

    @cached_property
    def _cases(self) -> Ints:
        """Each way for no leg to lose outright, as the row of `Bets.chances` on which each leg ends."""
        cases = list(product(*(np.flatnonzero(leg.lost[:, 0] < 1) for leg in self._priced_legs)))
        return np.array(cases, dtype=int).reshape(-1, len(self.legs))

    def _by_case(self, by_leg: Sequence[Floats]) -> Floats:
        """From three rows a leg to a row a case and a column a leg."""
        return np.asarray(np.array(by_leg)[np.arange(len(self.legs)), self._cases])

    def _chances(self, legs: Sequence[Bets]) -> Floats:
        """A row for each case and a last one for a lost leg; a column for each bet in the legs' arrays."""
        survive = self._by_case([leg.chances for leg in legs]).prod(axis=1)
        return np.vstack([survive, np.maximum(1 - survive.sum(axis=0), 0)])

    def _profits(self, odds: float) -> Floats:
        won = self._by_case([leg.won[:, 0] for leg in self._priced_legs])
        lost = self._by_case([leg.lost[:, 0] for leg in self._priced_legs])
        return np.append(replace(self.payout, odds=odds).profits(won, lost), -1)

    def _fair_odds(self, chances: Floats) -> float:
        def ev(log_odds: float) -> float:
            return float(chances @ self._profits(exp(log_odds)))

        shortest, longest = 1e-9, 40
        if ev(shortest) >= 0 or ev(longest) <= 0:
            return 1.0 if ev(shortest) >= 0 else inf
        return exp(scipy.optimize.brentq(ev, shortest, longest))


def _kelly(profits: Floats, chances: Floats) -> float:
    """The f that maximises sum(chance x log(1 + f profit)), and never below 0."""

    def slope(stake: float) -> float:
        return float(np.sum(chances * profits / (1 + stake * profits)))

    nearly_all = 1 - 1e-9
    if slope(0) <= NO_EDGE:
        return 0.0
    return 1.0 if slope(nearly_all) >= 0 else float(scipy.optimize.brentq(slope, 0, nearly_all))


def parlay(legs: Sequence[Wager], odds: float | None = None, on_push: PushRule = "drop") -> Ticket:
    """A parlay of these legs, at its own decimal price or else the product of theirs.

    >>> import sportsreg_core as sr
    >>> model = sr.fit_margins(sr.simulate_league(seed=1, seasons=2))
    >>> leg = sr.Wager(model.curve, model.distribution(3.5), sr.Selection("spread", "home", -3.5), 1.9)
    >>> round(sr.parlay([leg, leg]).bet.win, 3)
    0.25
    """
    _check_legs(legs)
    return Ticket(tuple(legs), parlay_payout([leg.odds for leg in legs], odds, on_push))


def teaser(
    legs: Sequence[Wager],
    points: float,
    odds: float,
    on_push: PushRule = "drop",
    smaller: Mapping[int, float] | None = None,
) -> Ticket:
    """A teaser at a decimal price, in which every line moves `points` in the bettor's favour.

    >>> import sportsreg_core as sr
    >>> model = sr.fit_margins(sr.simulate_league(seed=1, seasons=2))
    >>> leg = sr.Wager(model.curve, model.distribution(3.5), sr.Selection("spread", "home", -3.5), 1.9)
    >>> sr.teaser([leg, leg], points=6, odds=1.83).legs[0].selection.line
    2.5
    """
    _check_legs(legs)
    if not all(leg.selection.rules.has_line for leg in legs):
        raise SportsRegError("A teaser's legs are spreads and totals: a moneyline has no line to move.")
    moved = tuple(leg.at(leg.selection.moved(points).line, odds) for leg in legs)
    payout = teaser_payout(len(legs), odds, on_push, smaller)
    if not all(2 <= size < len(legs) and price < odds for size, price in payout.smaller.items()):
        raise SportsRegError("A smaller teaser has fewer legs than this one, and pays less.")
    return Ticket(moved, payout)


def _check_legs(legs: Sequence[Wager]) -> None:
    check_kind(Sequence, legs)
    check_kind(Wager, *legs)
