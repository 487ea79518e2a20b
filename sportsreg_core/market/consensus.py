"""The fair price: a weighted mean of what the books believe, by which each book's prices are judged.

Books hang different numbers, so each one's line and prices are first turned into an expected margin or total.
Each market has its own consensus, or the error of the league's curve would be sold as an edge.
"""

from __future__ import annotations

from collections.abc import Callable, Collection
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cached_property

import numpy as np
import pandas as pd

from sportsreg_core.errors import SportsRegError
from sportsreg_core.games import League
from sportsreg_core.games.books import by_book
from sportsreg_core.games.clock import as_utc
from sportsreg_core.games.quotes import TYPED_BOOK, UNNAMED_BOOK, game_positions, group_max
from sportsreg_core.lines import score_models
from sportsreg_core.margins.implied import ScoreModels, implied_by_quotes
from sportsreg_core.market.evidence import standard_error, weight
from sportsreg_core.market.standing import STALE_BASES, Basis, standing_quotes
from sportsreg_core.prices.bets import price_selections
from sportsreg_core.prices.markets import (
    MAIN_MARKET_OF,
    MAIN_MARKETS,
    MARKETS,
    has_line,
    is_handicap,
    settles_on,
)
from sportsreg_core.prices.selection import Selections
from sportsreg_core.stats.distribution import Distribution, Distributions
from sportsreg_core.stats.estimate import Bools, Floats, Ints

# A book is wild if its chance for its own line is this far from the middle book's: two points of NFL spread.
WILD = 0.06
# Lines further apart than this many SDs, such as run lines on different favourites, compare less surely.
FAR = 0.25
# Lines on different favourites that are within this many SDs, such as -1 and +1, are both a pick'em.
MIRRORED = 0.1
BELIEFS = ["mean", "draw", "total", "basis", "books", "error"]
_WORTH = ["win", "push", "fair_odds", "ev", "kelly"]


@dataclass(frozen=True, eq=False)
class Consensus:
    """The quotes that stood on some games at one time, and what the books believed. Made by `consensus`."""

    games: pd.DataFrame
    """Rows of `League.games`."""
    models: ScoreModels
    at: pd.Timestamp | None
    quotes: pd.DataFrame
    """As `standing_quotes` gives them."""
    views: pd.DataFrame
    """As `implied_by_quotes` gives them, with each one's `weight` and whether it is `wild`."""
    by_model: Callable[[str, pd.DataFrame], Distributions] | None = None
    """A model's own chances for a figure in some rows of `games`, to price whatever rests on it alone."""

    def __repr__(self) -> str:
        return f"<Consensus of {self.views['company'].nunique()} books on {len(self.games):,} games>"

    @cached_property
    def lines(self) -> pd.DataFrame:
        """What the books think, by game and main market: the usual `number`, and the columns of `beliefs`."""
        markets = pd.MultiIndex.from_product([self.games.index, MAIN_MARKETS], names=["game", "market"])
        views = self.views[~self.views["wild"]]
        place = markets.get_indexer(pd.MultiIndex.from_frame(views[["game", "market"]]))
        trusted = _least(views["basis"].to_numpy(), place, np.ones(len(views), bool))
        numbers = views["number"][trusted].groupby(place[trusted]).quantile(0.5, interpolation="lower")
        usual = numbers.reindex(range(len(markets))).to_numpy()
        return self.beliefs(markets.to_frame().assign(number=usual)).assign(number=usual)

    def only(self, games: pd.Index[str]) -> Consensus:
        """The consensus on some of its games."""
        quotes, views = (rows[rows["game"].isin(games.tolist())] for rows in (self.quotes, self.views))
        return replace(self, games=self.games[self.games.index.isin(games)], quotes=quotes, views=views)

    def distribution(self, game: str, market: str) -> Distribution | None:
        """The books' chances for the figure that a market settles on; None if their quotes do not tell."""
        if game not in self.games.index:
            raise SportsRegError(f"This consensus has no {market} for the game {game}.")
        asked = self.about(game, market)
        return self.believing(asked.assign(**self.beliefs(asked)))

    def about(self, game: str, market: str) -> pd.DataFrame:
        """One row that asks for `beliefs` on a game's market, at its usual line."""
        number = self.lines["number"].get((game, market), np.nan)
        return pd.DataFrame({"game": [game], "market": [market], "number": [number]})

    def believing(self, row: pd.DataFrame) -> Distribution | None:
        """The distribution that one row gives, as `distributions` takes it; None if it tells too little."""
        groups = self.distributions(row)
        return groups[0][1][0] if groups else None

    def beliefs(self, asked: pd.DataFrame) -> pd.DataFrame:
        """What the books think of each row's `game`, `market` and `number`.

        The `mean` margin or total and the chance of a `draw` average the most trusted `basis` that there is,
        over so many `books`, with a standard `error`. A bet on a team's score has a mean `total` as well.
        """
        figure = settles_on(asked["market"])
        on_score, main = ~np.isin(figure, list(MAIN_MARKET_OF)), asked["market"].isin(MAIN_MARKETS)
        # Double chance and draw no bet are the moneyline's outcomes in other groups.
        source = asked["market"].where(main, np.where(on_score, "spread", "moneyline"))
        beliefs = self._in_market(asked.assign(market=source), on_score).assign(total=np.nan)
        if on_score.any():
            totals = self._in_market(asked.assign(market="total"), on_score)
            least_trusted = np.maximum(beliefs["basis"], totals["basis"])
            fresh = ~beliefs["basis"].isin(STALE_BASES) & ~totals["basis"].isin(STALE_BASES)
            both = beliefs.assign(
                total=totals["mean"],
                basis=np.where(fresh, np.maximum(least_trusted, Basis.OTHER_MARKET), Basis.LONG_STALE),
                error=np.hypot(beliefs["error"], totals["error"]),
            )
            beliefs[on_score] = both[on_score]
        return beliefs[BELIEFS]

    def _in_market(self, asked: pd.DataFrame, on_score: Bools) -> pd.DataFrame:
        """Beliefs in the main markets. `row` and `view` pair each row with every view of its figure."""
        views, size = self.views[~self.views["wild"]], len(asked)
        row, view = _pairs(self._event(asked), self._event(views))
        companies, names = pd.factorize(views["company"])
        company, trust = companies[view], views["basis"].to_numpy()[view]
        own, sound = np.zeros(len(row), bool), np.ones(len(row), bool)
        if "company" in asked:
            own = names.get_indexer(pd.Index(asked["company"]))[row] == company
            # Stale prices and the data's own line are of different ages, so neither judges the other.
            stale, renewed = asked["stale"].to_numpy()[row], np.asarray(asked["book"] == UNNAMED_BOOK)[row]
            sound = own | ~((stale & (trust == Basis.DATA)) | (renewed & np.isin(trust, STALE_BASES)))
        elsewhere = has_line(asked["market"])[row] != has_line(views["market"])[view]
        basis = np.select([elsewhere, own], [Basis.OTHER_MARKET, Basis.OWN_BOOK], trust)
        gap = np.abs(asked["number"].to_numpy(float)[row] - views["number"].to_numpy()[view])
        # A team's score has no line in common with these markets, and counts as far from all of them.
        gap = np.where(on_score[row], FAR, np.nan_to_num(gap) / self.models.margins.sd)
        far = (gap > FAR) & ~elsewhere

        used = sound
        for preference in (basis, far, trust):
            used = _least(preference, row, used)
        rests_on = np.full(size, int(Basis.NOTHING))
        rests_on[row[used]] = basis[used]
        # The offering book may be the one that is right, so its view counts beside the others'.
        used |= own & ~far & ~elsewhere & (trust <= rests_on[row])
        row, view, company, gap = row[used], view[used], company[used], gap[used]

        # Sister books, and one book's alternate lines, share one vote.
        _, voter, shares = np.unique(row * len(names) + company, return_inverse=True, return_counts=True)
        votes = views["weight"].to_numpy()[view] / shares[voter]
        priced_at = asked.get("time", pd.Series(self.at, asked.index, "datetime64[ns, UTC]"))
        age = priced_at.to_numpy("datetime64[ns]")[row] - views["time"].to_numpy("datetime64[ns]")[view]
        hours_old = _average(np.maximum(age / np.timedelta64(1, "h"), 0), votes, row, size)
        weights, distance = np.bincount(row, votes, size).astype(float), _average(gap, votes, row, size)
        means = {name: _average(views[name].to_numpy()[view], votes, row, size) for name in ("mean", "draw")}
        return pd.DataFrame(means, asked.index).assign(
            basis=rests_on,
            books=np.bincount(row, 1 / shares[voter], size).round().astype(int),
            error=standard_error(weights, hours_old, distance),
        )

    def price(self, bets: pd.DataFrame, beliefs: pd.DataFrame | None = None) -> pd.DataFrame:
        """Bets, as `game`, `market`, `side`, `line`, `odds` and perhaps `three_way`, with what each is worth.

        Added are the `beliefs` that price it, by default the books', and its `win`, `push`, `fair_odds`, `ev`
        and `kelly`, which are NaN where nothing is known.
        """
        if beliefs is None:
            beliefs = self.beliefs(bets.assign(number=Selections.in_table(bets).number))
        bets = pd.concat([bets.drop(columns=[*beliefs, *_WORTH], errors="ignore"), beliefs], axis=1)
        figures = np.full((len(_WORTH), len(bets)), np.nan)
        for rows, games in self.distributions(bets):
            priced = price_selections(games, Selections.in_table(bets[rows]), bets["odds"].to_numpy()[rows])
            figures[:, rows] = [getattr(priced, name) for name in _WORTH]
        return pd.concat([bets, pd.DataFrame(figures.T, bets.index, _WORTH)], axis=1)

    def distributions(self, bets: pd.DataFrame) -> list[tuple[Bools, Distributions]]:
        """For rows with a `game`, a `market` and `beliefs`: each figure's chances, and its rows."""
        at, figures = game_positions(self.games, bets["game"]), settles_on(bets["market"])
        mean, draw, total = (bets[name].to_numpy(float) for name in ("mean", "draw", "total"))
        total = np.where(figures == "total", mean, total)
        known = ~np.isnan(np.where(figures == "margin", mean, mean + total))
        if not self.models.margins.draws_are_common:
            # Elsewhere the margins include overtime, and so say nothing of the score before it.
            in_regulation = [name for name, rules in MARKETS.items() if rules.in_regulation]
            known &= ~bets["market"].isin(in_regulation).to_numpy()
        alone = (bets["basis"].to_numpy() == Basis.MODEL) & (self.by_model is not None)
        playoff, groups = self.games["playoff"].to_numpy()[at], []
        for figure in filter(self.models.can_price, np.unique(figures[known]).tolist()):
            wanted = known & (figures == figure)
            if self.by_model and (rows := wanted & alone).any():
                groups.append((rows, self.by_model(figure, self.games.iloc[at[rows]])))
            if (rows := wanted & ~alone).any():
                games = self.models.results(figure, mean[rows], total[rows], draw[rows], playoff[rows])
                groups.append((rows, games))
        return groups

    def _event(self, rows: pd.DataFrame) -> np.ndarray:
        """A number for each game's margin, and another for its total."""
        position = game_positions(self.games, rows["game"])
        return np.asarray(2 * position + (settles_on(rows["market"]) == "total"))


def consensus(
    league: League,
    at: datetime | str | None = None,
    games: Collection[str] | None = None,
    models: ScoreModels | None = None,
) -> Consensus:
    """The books' consensus on games, given by id, at a time (UTC unless it says) or else at each one's close.

    Pass `models`, from `score_models`, to save fitting them again.

    >>> import sportsreg_core as sr
    >>> league = sr.simulate_league(seed=1)
    >>> game = league.games.index[0]
    >>> margins = sr.consensus(league, games=[game]).distribution(game, "spread")
    >>> bool(abs(margins.fair_margin - league.games["market_margin"][game]) < 1)
    True
    """
    models = models or score_models(league)
    rows = league.games if games is None else league.games[league.games.index.isin(list(games))]
    time = None if at is None else as_utc(at)
    quotes = standing_quotes(league, rows, time, models.margins)
    heard = (quotes["book"] != TYPED_BOOK) & quotes["market"].isin(MAIN_MARKETS) & quotes["meant"].isna()
    views = implied_by_quotes(models, quotes[heard], rows)
    wild = _is_wild(views, rows, models) | _is_mirrored(views, models.margins.sd)
    views = views.assign(wild=wild, weight=by_book(weight, views["book"], float))
    return Consensus(rows, models, time, quotes, views)


def _is_wild(views: pd.DataFrame, games: pd.DataFrame, models: ScoreModels) -> np.ndarray:
    """Whether each view stands far from the middle of its peers. It takes three books to tell."""
    if views["company"].nunique() < 3:
        return np.zeros(len(views), bool)
    peers = views.groupby(["game", "market", "basis"], sort=False)
    middle = peers[["mean", "draw"]].transform("median")
    playoff = np.asarray(views["game"].isin(games.index[games["playoff"]]))
    figures, gap = settles_on(views["market"]), np.zeros(len(views))
    for figure in np.unique(figures).tolist():
        rows, chances = figures == figure, []
        for belief in (views, middle):
            mean, draw = belief["mean"].to_numpy()[rows], belief["draw"].to_numpy()[rows]
            results = models.results(figure, mean, mean, draw, playoff[rows])
            _, below, level = results.around(views["number"].to_numpy()[rows])
            chances.append(np.array([below, below + level]))
        gap[rows] = np.abs(chances[0] - chances[1]).max(axis=0)
    # If half of the books are far from the middle, the market is split and none of them is a lone slip.
    strays = pd.Series(gap > WILD).groupby(peers.ngroup().to_numpy()).transform("mean")
    return np.asarray((gap > WILD) & (peers["company"].transform("nunique") >= 3) & (strays < 0.5))


def _is_mirrored(views: pd.DataFrame, sd: float) -> np.ndarray:
    """Whether each view is a spread on the wrong favourite, as from a sheet read the wrong way round.

    The middle of three or more books says who is favoured, or failing that the data's own line.
    """
    spread, basis = is_handicap(views["market"]), views["basis"].to_numpy()
    game, fresh = pd.factorize(views["game"])[0], spread & (basis == Basis.BOOKS)
    if not fresh.any():
        return np.zeros(len(views), bool)
    judges = np.where(np.bincount(game, fresh)[game] >= 3, fresh, spread & (basis == Basis.DATA))
    lines = views[["number", "mean"]].mul(np.where(judges, 1, np.nan), axis=0)
    number, mean = lines.groupby(game).transform("median").to_numpy().T
    opposite = (views["number"] * number < 0) & (views["mean"] * mean < 0)
    return np.asarray(fresh & opposite & ((views["mean"] - mean).abs() > MIRRORED * sd))


def _least(values: np.ndarray, groups: Ints, among: Bools) -> Bools:
    """Those `among` the entries that have the least value in their group."""
    merit = np.where(among, -values.astype(float), -np.inf)
    return np.asarray(among & (merit == group_max(merit, groups)))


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
