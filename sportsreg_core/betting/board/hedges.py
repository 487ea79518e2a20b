"""Arbitrages and middles: offers at different books that between them cover every result of a game."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product

import numpy as np

from sportsreg_core.betting.board.board import Board
from sportsreg_core.betting.board.offer import Offer, offers_in
from sportsreg_core.betting.promotions.hedging import best_prices, takeable
from sportsreg_core.prices.bets import NO_EDGE, profit
from sportsreg_core.prices.markets import settles_on


@dataclass(frozen=True)
class Hedge:
    """Opposite bets, staked so that each returns the same. Figures are per unit risked on them all."""

    offers: tuple[Offer, ...]
    shares: tuple[float, ...]
    """Of the whole stake."""
    worst: float
    best: float
    chance: float
    """Of a result in the middle, at which one bet wins and the other does not lose."""
    ev: float

    @property
    def is_arbitrage(self) -> bool:
        """Whether no result loses money, and some result makes it."""
        return self.worst > -NO_EDGE and self.best > NO_EDGE


def find_hedges(board: Board, game: str, most: int = 3) -> list[Hedge]:
    """A game's best arbitrages and middles at the user's books: arbitrages first, and then by EV."""
    offers = best_prices(takeable(board.offers[board.offers["game"] == game]))
    by_figure = offers.groupby(settles_on(offers["market"]))
    hedges = [hedge for _, rows in by_figure for hedge in _hedges(board, offers_in(rows))]
    return sorted(hedges, key=lambda hedge: (not hedge.is_arbitrage, -hedge.ev))[:most]


def _hedges(board: Board, listed: list[Offer]) -> Iterator[Hedge]:
    """Among offers that all settle on one figure of one game."""
    views = {key[1]: board.distribution(*key) for key in {(each.game, each.market) for each in listed}}
    for legs in _opposites(listed):
        if (view := views[legs[0].market]) is None:
            continue
        results, chances = view.outcomes[view.chances > 0], view.chances[view.chances > 0]
        won, lost = np.stack([leg.selection.as_many.settle_at(results) for leg in legs], axis=1)
        odds = np.array([leg.odds for leg in legs])
        shares = 1 / odds / (1 / odds).sum()
        profits, net = shares @ profit(won, lost, odds[:, None]), (won - lost).sum(axis=0)
        middle = float(chances @ (net > 0))
        hedge = Hedge(legs, tuple(shares), profits.min(), profits.max(), middle, float(chances @ profits))
        # Between a spread and a moneyline, the chance of a middle would rest on the league's curve alone.
        is_middle = middle > 0 and net.min() >= 0 and legs[0].market == legs[1].market
        if hedge.is_arbitrage or is_middle:
            yield hedge


def games_with_arbitrage(board: Board) -> list[str]:
    """The board's games that have an arbitrage within one market at the user's books."""
    if not board.books:
        return []
    # The EVs of an arbitrage's bets cannot all be far below 0, which rules out most games at a glance.
    offers = board.offers[board.offers["best"]]
    sums = offers.groupby(["game", "market"])["ev"].agg(["sum", "count"])
    likely = sums.index[(sums["sum"] > -0.002) & (sums["count"] > 1)].unique("game")
    return [game for game in likely if any(hedge.is_arbitrage for hedge in find_hedges(board, game, 1))]


def _opposites(offers: list[Offer]) -> Iterator[tuple[Offer, ...]]:
    """Each pair of opposite sides, and each three outcomes of a three-way moneyline."""

    def on(*sides: str, three_way: bool = False) -> list[Offer]:
        return [each for each in offers if each.side in sides and (each.three_way or not three_way)]

    yield from product(on("home", "over", "yes"), on("away", "under", "no"))
    yield from product(*(on(side, three_way=True) for side in ("away", "draw", "home")))
