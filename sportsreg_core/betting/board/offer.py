"""One row of the board's tables, with its types."""

from math import nan
from typing import NamedTuple

import pandas as pd

from sportsreg_core.market import Basis
from sportsreg_core.prices import Selection, Side


class Offer(NamedTuple):
    """A bet at a book's price, with what it is worth and what is staked on it. Prices are decimal."""

    game: str
    market: str
    side: Side
    line: float
    three_way: bool
    odds: float = nan
    """NaN for a line that was only asked about."""
    book: str = ""
    mean: float = nan
    """This and the next four are the beliefs that price it, as `Consensus.beliefs` describes."""
    draw: float = nan
    total: float = nan
    basis: Basis = Basis.NOTHING
    books: int = 0
    win: float = nan
    push: float = nan
    fair_odds: float = nan
    ev: float = nan
    kelly: float = 0.0
    least_odds: float = nan
    """The price that it must beat for its edge to be trusted; NaN where none would be."""
    held: str = ""
    """Why it has no stake whatever its EV."""
    meant: float = nan
    """Where its book's own prices leave no vig, the price that it probably stands for."""
    assumed: bool = False
    """The data has its line but no price, and -110 stands in."""
    mine: bool = True
    """It is at one of the bettor's books."""
    usable: bool = True
    """It is fresh, plausible and really priced."""
    best: bool = False
    """It is its side's best at the bettor's books."""
    made: bool = False
    """The bet log holds a bet on this side."""
    stake: float = 0.0
    profit: float = nan
    """Per unit risked, once there is a result."""

    @property
    def selection(self) -> Selection:
        """What it is a bet on."""
        return Selection(self.market, self.side, self.line, self.three_way)

    @property
    def bonus_ev(self) -> float:
        """What it is worth per unit as a bonus bet, whose stake is neither returned nor lost."""
        return self.win * (self.odds - 1)

    @property
    def game_side(self) -> tuple[str, str, str]:
        """What it has in common with its side's other lines and prices."""
        return self.game, self.market, self.side

    @property
    def key(self) -> str:
        """Names exactly this offer, so that confirming it confirms no other price."""
        return offer_key(self.game, self.book, self.selection, self.odds)


def offer_key(game: str, book: str, selection: Selection, odds: float) -> str:
    """The `Offer.key` of a bet at a price."""
    return f"{game} {book} {selection.market} {selection.side} {selection.line:g} {odds:.4f}"


def offers_in(table: pd.DataFrame) -> list[Offer]:
    """The rows of a table of offers. A field that it has no column for takes its default."""
    if table.empty:
        return []
    columns = [
        table[name].tolist() if name in table else [Offer._field_defaults[name]] * len(table)
        for name in Offer._fields
    ]
    return [Offer(*values) for values in zip(*columns, strict=True)]
