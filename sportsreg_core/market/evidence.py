"""How much each book's view counts, and how far a fair price that rests on some views may be out.

The figures are learned from past prices by scripts/fit_books.py. Errors are in SDs of a game's result, which
puts every sport on one scale.
"""

import json

import numpy as np
import scipy
from numpy.typing import ArrayLike

from sportsreg_core.games.books import company, is_exchange
from sportsreg_core.shipped import DATA
from sportsreg_core.stats import Floats

FILE = DATA / "fair_price.json"
LEARNED = json.loads(FILE.read_text(encoding="utf-8"))
# An exchange whose prices add up to more than this has too little money on offer to show the market.
MOST_LIQUID_BOOK = 1.03
# A bet must keep its edge even if the fair price is out by this many standard errors.
CAUTION = 1.645


def weight(book: str) -> float:
    """How many ordinary books this one is worth. A liquid exchange counts as Pinnacle does."""
    weights: dict[str, float] = LEARNED["weights"]
    return weights["pinnacle"] if is_exchange(book) else weights.get(company(book), 1.0)


def standard_error(weights: Floats, hours_old: Floats, distance: Floats) -> Floats:
    """Of a fair price, from its views' total weight, their mean age, and their mean distance from its line.

    A view is carried from one line to another by the league's curve, which errs more the further it goes.
    """
    books = LEARNED["book_error"] ** 2 / np.where(weights > 0, weights, np.nan)
    news = LEARNED["hourly_move"] ** 2 * np.nan_to_num(hours_old)
    return np.asarray(np.sqrt(books + news + (LEARNED["curve_error"] * distance) ** 2))


def least_odds(fair_odds: ArrayLike, error: ArrayLike) -> Floats:
    """The decimal price that an offer must beat for its edge to be trusted."""
    cautious = scipy.special.ndtri(1 / np.asarray(fair_odds, float)) - CAUTION * np.asarray(error, float)
    return np.asarray(1 / np.maximum(scipy.special.ndtr(cautious), 1e-9))
