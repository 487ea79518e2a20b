"""What a single bet is worth. Lines are the backed side's own, as a sportsbook prints them (-3)."""

from dataclasses import dataclass
from itertools import chain
from math import inf

import numpy as np
from numpy.typing import ArrayLike

from sportsreg_core.errors import SportsRegError
from sportsreg_core.prices.checks import check_kind
from sportsreg_core.prices.odds import as_numbers, decimal_odds, offered_line, parse_odds
from sportsreg_core.prices.selection import Selection, Selections
from sportsreg_core.stats import Floats
from sportsreg_core.stats.distribution import Distribution, Distributions

# Rounding must not turn a fair bet into a speck of a stake.
NO_EDGE = 1e-12


@dataclass(frozen=True)
class Bet:
    """A bet's chances, EV and Kelly stake. On a quarter line the chances are the means of its two halves."""

    win: float
    push: float
    loss: float
    odds: float
    """Decimal, as `fair_odds` is."""
    fair_odds: float
    """The price at which the EV is zero."""
    ev: float
    """Expected profit per unit risked."""
    kelly: float
    """The share of a bankroll that maximises expected log wealth; 0 without an edge."""

    def __repr__(self) -> str:
        return (
            f"Bet at {self.odds:.3f} (fair {self.fair_odds:.3f}): win {self.win:.1%}, push {self.push:.1%}, "
            f"loss {self.loss:.1%}, EV {self.ev:+.1%}, Kelly {self.kelly:.1%}"
        )

    @property
    def break_even(self) -> float:
        """The share of decided bets that must win at this price."""
        return 1 / self.odds

    @property
    def win_rate(self) -> float:
        """The share of decided bets that do win."""
        return 1 / self.fair_odds


@dataclass(frozen=True, eq=False)
class Bets:
    """Many priced bets: the figures of `Bet` as arrays, NaN where the game, line or price was missing."""

    win: Floats
    push: Floats
    loss: Floats
    odds: Floats
    ev: Floats
    chances: Floats
    """In three rows: of a result past the line, on the number nearest to it, and short of it."""
    won: Floats
    """The share of the stake won in each of those three cases, as `lost` is the share lost."""
    lost: Floats

    def __repr__(self) -> str:
        return f"{self.ev.size:,} priced bets, {np.sum(self.ev > NO_EDGE):,} with an edge"

    @property
    def kelly(self) -> Floats:
        """The share of a bankroll that maximises expected log wealth; 0 without an edge."""
        stake = _kelly(profit(self.won, self.lost, self.odds), self.chances)
        return np.where(np.isnan(self.ev), np.nan, stake)

    @property
    def fair_odds(self) -> Floats:
        """The decimal prices at which the EV is zero."""
        odds: Floats = np.full(self.win.shape, inf)
        np.divide(self.win + self.loss, self.win, out=odds, where=self.win != 0)
        return odds

    def __getitem__(self, position: int) -> Bet:
        figures = (self.win, self.push, self.loss, self.odds, self.fair_odds, self.ev, self.kelly)
        return Bet(*(float(figure[position]) for figure in figures))


def price_spread(game: Distribution, line: float | str, odds: float | str = -110) -> Bet:
    """Back the home side at this line and price, both as a sportsbook writes them.

    With b the profit per unit risked, EV = win b - loss and Kelly = EV / (b (win + loss)); on a quarter
    line Kelly allows for the half win or half loss. For the away side pass `game.flipped()`.

    >>> import sportsreg_core as sr
    >>> model = sr.fit_margins(sr.simulate_league(seed=1, seasons=2))
    >>> round(sr.price_spread(model.distribution(fair_margin=3.5), -3.5, -110).ev, 3)
    -0.045
    """
    return price_selection(game, Selection("spread", "home", offered_line(line)), odds)


def price_spreads(games: Distributions, lines: ArrayLike, odds: ArrayLike, home: ArrayLike = True) -> Bets:
    """Many bets at decimal odds, each on the home side or not; a moneyline is a line of 0."""
    return price_selections(games, Selections.spreads(lines, home), odds)


def price_selection(game: Distribution, selection: Selection, odds: float | str) -> Bet:
    """What a selection is worth at a price, from the distribution of the figure that its market settles on.

    >>> import sportsreg_core as sr
    >>> model = sr.fit_margins(sr.simulate_league(seed=1, seasons=2))
    >>> game = model.distribution(fair_margin=3.5)
    >>> round(sr.price_selection(game, sr.Selection("spread", "away", 3.5), "+110").ev, 3)
    0.05
    """
    if not isinstance(game, Distribution):
        raise SportsRegError("A bet is priced from one game's distribution: see MarginModel.distribution.")
    check_kind(Selection, selection)
    return price_selections(game.as_many, selection.as_many, parse_odds(odds))[0]


def price_selections(games: Distributions, selections: Selections, odds: ArrayLike) -> Bets:
    """Many selections at decimal odds. Every bet in the project is priced here."""
    if not isinstance(games, Distributions):
        raise SportsRegError("Many bets are priced from many games: see MarginModel.distributions.")
    odds = decimal_odds(odds)
    _check_lengths(games.weight, selections.side, selections.line, odds)
    nearest, below, at = games.around(selections.number)
    above, direction = np.maximum(1 - below - at, 0), selections.direction
    past, short = np.where(direction > 0, above, below), np.where(direction > 0, below, above)
    # A bet settles alike on all the results past the nearest one, and alike on all those short of it.
    shares = [selections.settle_at(nearest + step * direction) for step in (1, 0, -1)]
    *arrays, price = np.broadcast_arrays(past, at, short, *chain(*shares), odds)
    chances, won, lost = np.stack(arrays[:3]), np.stack(arrays[3::2]), np.stack(arrays[4::2])
    win, push, loss = ((chances * share).sum(axis=0) for share in (won, 1 - won - lost, lost))
    return Bets(win, push, loss, price, profit(win, loss, price), chances, won, lost)


def profit(won: Floats, lost: Floats, odds: Floats | float) -> Floats:
    """The profit per unit risked, from the shares of it won and lost; from chances, that is the EV."""
    return won * (odds - 1) - lost


def _kelly(profits: Floats, chances: Floats) -> Floats:
    """The f that maximises sum(chance x log(1 + f profit)) over three outcomes: the root of a quadratic."""
    gains = chances * profits
    a, b, ev = profits.prod(axis=0), (gains * (profits.sum(axis=0) - profits)).sum(axis=0), gains.sum(axis=0)
    with np.errstate(divide="ignore", invalid="ignore"):
        root = 2 * ev / (np.sqrt(np.maximum(b**2 - 4 * a * ev, 0)) - b)
    stake = np.where((gains < 0).any(axis=0), np.clip(root, 0, 1), 1)
    return np.where(ev > NO_EDGE, stake, 0)


def grade_spreads(margins: ArrayLike, lines: ArrayLike, odds: ArrayLike, home: ArrayLike = True) -> Floats:
    """Profit per unit risked on settled bets, from home-minus-away margins and decimal odds; 0 is a push."""
    selections = Selections.spreads(lines, home)
    margins, odds = as_numbers(margins, "Margins"), decimal_odds(odds)
    _check_lengths(margins, selections.side, selections.line, odds)
    return profit(*selections.settle_at(margins), odds)


def _check_lengths(*arrays: ArrayLike) -> None:
    try:
        np.broadcast(*arrays)
    except ValueError as error:
        raise SportsRegError("Give one line and one price for each game, or one for them all.") from error
