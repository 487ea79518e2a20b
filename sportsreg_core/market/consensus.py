"""The consensus of books: what the others think of a game, by which each book's prices are judged.

Books hang different numbers, so each one's line and prices are first turned into an expected margin or total.
Each market has its own consensus, or the error of the league's curve would be sold as an edge.
"""

from __future__ import annotations

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from sportsreg_core.errors import SportsRegError
from sportsreg_core.games.clock import as_utc
from sportsreg_core.games.league import League
from sportsreg_core.games.quotes import TYPED_BOOK, UNNAMED_BOOK, game_positions
from sportsreg_core.margins.implied import ScoreModels, implied_by_quotes, score_models
from sportsreg_core.margins.scorelines import Scorelines
from sportsreg_core.market.standing import STALE_BASES, Basis, standing_quotes
from sportsreg_core.prices.bets import price_selections
from sportsreg_core.prices.selection import SIDES, BetType, Selections
from sportsreg_core.stats.distribution import Distribution, Distributions
from sportsreg_core.stats.estimate import Bools, Floats

# Removing the vig in proportion would flatter long shots.
VIG = "Additive"
# A book is wild if its chance for its own line is this far from the middle book's: two points of NFL spread.
WILD = 0.06
# Lines further apart than this many SDs, such as run lines on different favourites, compare less surely.
FAR = 0.25
# Lines on different favourites that are within this many SDs, such as -1 and +1, are both a pick'em.
MIRRORED = 0.1


@dataclass(frozen=True, eq=False)
class Consensus:
    """The quotes that stood on some games at one time, and what the books believed. Made by `consensus`."""

    games: pd.DataFrame
    """Rows of `League.games`."""
    models: ScoreModels
    quotes: pd.DataFrame
    """As `standing_quotes` gives them."""
    views: pd.DataFrame
    """As `implied_by_quotes` gives them, with whether each is `wild`."""
    scorelines: Scorelines | None = None
    """A model's grid for each of `games`, to price whatever rests on that model alone."""

    def __repr__(self) -> str:
        return f"<Consensus of {self.views['company'].nunique()} books on {len(self.games):,} games>"

    @cached_property
    def lines(self) -> pd.DataFrame:
        """What all the books think, by game and market: the usual `number`, and the columns of `beliefs`."""
        markets = pd.MultiIndex.from_product([self.games.index, list(SIDES)], names=["game", "market"])
        views = self.views[~self.views["wild"]]
        place = markets.get_indexer(pd.MultiIndex.from_frame(views[["game", "market"]]))
        numbers, basis = views["number"].to_numpy(), views["basis"].to_numpy()
        usual = np.full(len(markets), np.nan)
        for each in np.unique(place):
            trusted = np.sort(numbers[(place == each) & (basis == basis[place == each].min())])
            usual[each] = trusted[(len(trusted) - 1) // 2]
        asked = markets.to_frame().assign(number=usual)
        return self.beliefs(asked).assign(number=usual)

    def distribution(self, game: str, market: BetType) -> Distribution | None:
        """The books' distribution of a game's home margin, or of its total; None if they quote neither."""
        if (game, market) not in self.lines.index:
            raise SportsRegError(f"This consensus has no {market} for the game {game}.")
        line = self.lines.iloc[self.lines.index.get_loc((game, market))]
        return self.believing(game, market, *line[["mean", "draw", "basis"]])

    def believing(self, game: str, market: str, mean: float, draw: float, basis: int) -> Distribution | None:
        """A game's home margin or total by one row of `beliefs`; None if the mean is NaN."""
        groups = self.distributions([game], [market], {"mean": [mean], "draw": [draw], "basis": [basis]})
        return groups[0][1][0] if groups else None

    def beliefs(self, asked: pd.DataFrame) -> pd.DataFrame:
        """What other books think of each row's `game`, `market` and `number`, leaving out its `company`.

        The `mean` and `draw` average the most trusted `basis` that there is, over so many `books`. They are
        `far` if none of those hangs a number near the row's.
        """
        views, size = self.views, len(asked)
        row, view = _pairs(self._event(asked), self._event(views))
        company, companies = pd.factorize(views["company"])
        company = company[view]
        own = np.zeros(len(row), bool)
        if "company" in asked:
            own = companies.get_indexer(pd.Index(asked["company"]))[row] == company
        moneylines = [np.asarray(rows["market"] == "moneyline") for rows in (asked, views)]
        elsewhere = moneylines[0][row] != moneylines[1][view]
        basis = np.select(
            [elsewhere, own], [Basis.OTHER_MARKET, Basis.OWN_BOOK], views["basis"].to_numpy()[view]
        )
        gap = np.abs(asked["number"].to_numpy(float)[row] - views["number"].to_numpy()[view])
        far = (gap > FAR * self.models.margins.sd) & ~elsewhere

        # Another market's books keep their order of trust among themselves.
        rank = 2 * basis + far + elsewhere * views["basis"].to_numpy()[view] / len(Basis)
        rank = np.where(views["wild"].to_numpy()[view], np.inf, rank)
        if "stale" in asked:
            # Stale prices and the data's own line are of different ages, so neither judges the other.
            stale, renewed = asked["stale"].to_numpy()[row], np.asarray(asked["book"] == UNNAMED_BOOK)[row]
            rank[(stale & (basis == Basis.DATA)) | (renewed & np.isin(basis, STALE_BASES))] = np.inf
        best = np.full(size, 2.0 * Basis.NOTHING)
        np.minimum.at(best, row, rank)
        used = rank == best[row]
        row, view, company = row[used], view[used], company[used]
        # Sister books, and one book's alternate lines, share one vote.
        _, voter, shares = np.unique(row * len(companies) + company, return_inverse=True, return_counts=True)
        votes = 1 / shares[voter]
        averages = {
            name: _average(views[name].to_numpy()[view], votes, row, size) for name in ("mean", "draw")
        }
        books = np.bincount(row, votes, size).round().astype(int)
        rank = best.astype(int)
        return pd.DataFrame(
            averages | {"basis": rank // 2, "far": rank % 2 == 1, "books": books}, asked.index
        )

    def price(self, bets: pd.DataFrame, beliefs: pd.DataFrame | None = None) -> pd.DataFrame:
        """Bets, as `game`, `market`, `side`, `line`, `odds` and perhaps `three_way`, with what each is worth.

        Added are the `beliefs` that price it, by default the books', and its `win`, `push`, `fair_odds`, `ev`
        and `kelly`, which are NaN where nothing is known.
        """
        if beliefs is None:
            beliefs = self.beliefs(bets.assign(number=Selections.in_table(bets).number))
        names = ("win", "push", "fair_odds", "ev", "kelly")
        figures = np.full((len(names), len(bets)), np.nan)
        for rows, games in self.distributions(bets["game"], bets["market"], beliefs):
            priced = price_selections(games, Selections.in_table(bets[rows]), bets["odds"].to_numpy()[rows])
            figures[:, rows] = [getattr(priced, name) for name in names]
        worth = pd.DataFrame(figures.T, bets.index, list(names))
        return pd.concat([bets.drop(columns=[*beliefs, *names], errors="ignore"), beliefs, worth], axis=1)

    def distributions(
        self, games: ArrayLike, markets: ArrayLike, beliefs: pd.DataFrame | Mapping[str, ArrayLike]
    ) -> list[tuple[Bools, Distributions]]:
        """The margins or totals that `beliefs` give, in groups with a mask of the rows that each is for."""
        at, total = game_positions(self.games, np.asarray(games)), np.asarray(markets) == "total"
        mean, draw, basis = (np.asarray(beliefs[name]) for name in ("mean", "draw", "basis"))
        on_grid = (basis == Basis.MODEL) & (self.scorelines is not None)
        playoff, groups = self.games["playoff"].to_numpy()[at], []
        for market, own in (("spread", ~total), ("total", total)):
            if self.scorelines and (rows := own & on_grid).any():
                grids = Scorelines(self.scorelines.chances[at[rows]])
                groups.append((rows, grids.totals if market == "total" else grids.margins))
            if self.models.of(market) and (rows := own & ~on_grid & ~np.isnan(mean)).any():
                on_curve = self.models.distributions(market, mean[rows], draw[rows], playoff[rows])
                groups.append((rows, on_curve))
        return groups

    def _event(self, rows: pd.DataFrame) -> np.ndarray:
        """A number for each game's margin, and another for its total."""
        position = game_positions(self.games, rows["game"])
        return np.asarray(2 * position + np.asarray(rows["market"] == "total"))


def consensus(
    league: League,
    at: datetime | str | None = None,
    games: Collection[str] | None = None,
    models: ScoreModels | None = None,
) -> Consensus:
    """The books' consensus on games, given by id, at a time (UTC unless it says) or else at each one's close.

    Pass `models`, from `score_models`, to save fitting them again.
    """
    models = models or score_models(league)
    rows = league.games if games is None else league.games[league.games.index.isin(list(games))]
    time = None if at is None else as_utc(at)
    quotes = standing_quotes(league, rows, time, models.margins)
    views = implied_by_quotes(models, quotes[quotes["book"] != TYPED_BOOK], rows, VIG)
    wild = _is_wild(views, rows, models) | _is_mirrored(views, models.margins.sd)
    return Consensus(rows, models, quotes, views.assign(wild=wild))


def _is_wild(views: pd.DataFrame, games: pd.DataFrame, models: ScoreModels) -> np.ndarray:
    """Whether each view stands far from the middle of its peers. It takes three books to tell."""
    if views["company"].nunique() < 3:
        return np.zeros(len(views), bool)
    peers = views.groupby(["game", "market", "basis"], sort=False)
    middle = peers[["mean", "draw"]].transform("median")
    playoff = np.asarray(views["game"].isin(games.index[games["playoff"]]))
    total, gap = np.asarray(views["market"] == "total"), np.zeros(len(views))
    for market, rows in (("spread", ~total), ("total", total)):
        if rows.any():
            own, usual = (
                models.distributions(
                    market, each["mean"].to_numpy()[rows], each["draw"].to_numpy()[rows], playoff[rows]
                ).around(views["number"].to_numpy()[rows])
                for each in (views, middle)
            )
            below, level = own[1] - usual[1], own[2] - usual[2]
            gap[rows] = np.maximum(np.abs(below), np.abs(below + level))
    # If half of the books are far from the middle, the market is split and none of them is a lone slip.
    strays = pd.Series(gap > WILD).groupby(peers.ngroup().to_numpy()).transform("mean")
    return np.asarray((gap > WILD) & (peers["company"].transform("nunique") >= 3) & (strays < 0.5))


def _is_mirrored(views: pd.DataFrame, sd: float) -> np.ndarray:
    """Whether each view is a spread on the wrong favourite, as from a sheet read the wrong way round.

    The middle of three or more books says who is favoured, or failing that the data's own line.
    """
    spread, basis = np.asarray(views["market"] == "spread"), views["basis"].to_numpy()
    game, fresh = pd.factorize(views["game"])[0], spread & (basis == Basis.BOOKS)
    if not fresh.any():
        return np.zeros(len(views), bool)
    judges = np.where(np.bincount(game, fresh)[game] >= 3, fresh, spread & (basis == Basis.DATA))
    lines = views[["number", "mean"]].mul(np.where(judges, 1, np.nan), axis=0)
    number, mean = lines.groupby(game).transform("median").to_numpy().T
    opposite = (views["number"] * number < 0) & (views["mean"] * mean < 0)
    return np.asarray(fresh & opposite & ((views["mean"] - mean).abs() > MIRRORED * sd))


def _pairs(left: np.ndarray, right: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The positions of every pair of equal values, one from each array."""
    order = np.argsort(right, kind="stable")
    first, last = (np.searchsorted(right[order], left, side) for side in ("left", "right"))
    counts = last - first
    rows = np.repeat(np.arange(len(left)), counts)
    return rows, order[np.arange(len(rows)) - (counts.cumsum() - last)[rows]]


def _average(values: Floats, weights: Floats, rows: np.ndarray, size: int) -> Floats:
    """The weighted mean of each row's known values; NaN for a row with none."""
    weights = weights * ~np.isnan(values)
    totals, sums = (np.bincount(rows, each, size) for each in (weights, weights * np.nan_to_num(values)))
    return np.asarray(sums / np.where(totals > 0, totals, np.nan))
