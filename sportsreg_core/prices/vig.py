"""Takes the book's cut out of a set of prices."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from sportsreg_core.errors import SportsRegError
from sportsreg_core.prices.checks import check_word
from sportsreg_core.prices.odds import decimal_odds
from sportsreg_core.stats import Floats, Ints

STANDARD_ODDS = 1 + 100 / 110
# Fair chances from the implied ones q, their sum, and the x between 0 and 1 that makes them add up to 1.
_FORMULAS: dict[str, Callable[[Floats, Floats, Floats], Floats]] = {
    "Power": lambda q, _, x: q ** (1 / (1 - x)),
    "Shin": lambda q, book, x: 2 * q**2 / book / (np.sqrt(x**2 + 4 * (1 - x) * q**2 / book) + x),
}
# The most overround that is believed: in any market, and for each outcome of a long list such as futures.
_MOST_VIG, _MOST_VIG_EACH = 0.25, 0.05
METHODS = ("Proportional", "Additive", *_FORMULAS)


@dataclass(frozen=True, eq=False)
class NoVig:
    """One market's vig, and its fair chances by each method."""

    overround: float
    """How far the prices' implied chances add up to more than 1."""
    hold: float
    """The share of stakes that the book keeps when its bets are balanced."""
    chances: pd.DataFrame
    """A row an outcome and a column a method. "Worst case" is each row's least, and sums to less than 1."""

    def __repr__(self) -> str:
        return f"Overround {self.overround:.2%}, hold {self.hold:.2%}\n{self.chances.round(4)}"


def remove_vig(odds: Sequence[float]) -> NoVig:
    """Fair chances from the decimal prices of all the outcomes of one market.

    With implied chances q that sum to S: proportional q / S; additive q - (S - 1) / n; power q^k; and
    Shin (sqrt(z^2 + 4 (1 - z) q^2 / S) - z) / (2 (1 - z)), with k and z such that the chances sum to 1.

    >>> import sportsreg_core as sr
    >>> round(sr.remove_vig([1.91, 1.91]).overround, 3)
    0.047
    """
    prices = decimal_odds(odds)
    if prices.ndim != 1 or prices.size < 2 or np.isnan(prices).any():
        raise SportsRegError("Removing the vig needs the price of every outcome, so at least two.")
    book = float((1 / prices).sum())
    if book < 1 - 1e-9:
        raise SportsRegError(
            f"These prices add up to {book:.1%}, so there is no vig to remove: an outcome is missing, "
            "or backing them all wins for certain."
        )
    if book > 1 + max(_MOST_VIG, _MOST_VIG_EACH * prices.size):
        raise SportsRegError(
            f"These prices add up to {book:.0%}, far more than any book charges. Check that they are of one "
            "market, and that each has its sign."
        )
    methods = pd.DataFrame({method: fair_chances(prices, method) for method in METHODS})
    methods["Worst case"] = methods.min(axis=1)
    return NoVig(book - 1, 1 - 1 / book, methods)


def fair_chances(odds: ArrayLike, method: str = "Proportional") -> Floats:
    """The chances without the vig, from decimal prices with a row a market and a column an outcome.

    NaN is an outcome that is not offered. Prices that add up to less than 1 leave out a draw, or come from
    two books; they are just rescaled.
    """
    check_word(method, METHODS, "The way to remove the vig")
    prices = decimal_odds(odds)
    implied = np.atleast_2d(1 / prices)
    book = np.nansum(implied, axis=1, keepdims=True)
    chances = implied / book
    with_vig = np.flatnonzero(book > 1 + 1e-9)
    if method == "Additive":
        # An equal share comes off each outcome that can bear it, and a longer shot goes to 0.
        likeliest_first = -np.sort(-implied[with_vig])
        cuts = (likeliest_first.cumsum(axis=1) - 1) / np.arange(1, implied.shape[1] + 1)
        chances[with_vig] = np.maximum(implied[with_vig] - np.nanmax(cuts, axis=1, keepdims=True), 0)
    elif (formula := _FORMULAS.get(method)) and with_vig.size:

        def surplus(x: Floats, rows: Ints) -> Floats:
            return np.asarray(np.nansum(formula(implied[rows], book[rows], x[:, None]), axis=1) - 1)

        # Unlike its parent, this part of SciPy does not load on first use; importing it takes a while.
        from scipy.optimize.elementwise import find_root

        x = find_root(surplus, (0.0, 1 - 1e-12), args=(with_vig,)).x
        chances[with_vig] = formula(implied[with_vig], book[with_vig], x[:, None])
    return np.asarray(chances.reshape(prices.shape))
