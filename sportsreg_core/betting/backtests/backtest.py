"""Backtests: what bets at the market's past spreads returned, and the record of a run of them."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from sportsreg_core.games import League
from sportsreg_core.hot_starts import TablePoints
from sportsreg_core.margins.market import with_spread_prices
from sportsreg_core.prices.bets import grade_spreads
from sportsreg_core.stats.estimate import Bools, Estimate, Floats, mean, share

# With fewer, a lucky run has so little spread that its interval is far too narrow.
_FEWEST_BETS = 30


@dataclass(frozen=True)
class BetRecord:
    """How a run of bets did."""

    wins: int
    losses: int
    pushes: int
    cover_rate: Estimate
    """Pushes left out."""
    profit: Estimate
    """Per unit risked."""
    break_even: float
    """The cover rate that these prices need."""

    @property
    def bets(self) -> int:
        """The number of bets settled."""
        return self.wins + self.losses + self.pushes

    @property
    def verdict(self) -> str:
        """Whether the return is clear of luck, in words."""
        if self.bets < _FEWEST_BETS:
            return "too few bets to judge"
        return self.profit.against_zero("a clear profit", "a clear loss", "no clear profit or loss")

    def __str__(self) -> str:
        return TablePoints().record(self.wins, self.losses, self.pushes)

    def __repr__(self) -> str:
        return f"<BetRecord {self}: return {self.profit:+.1%}>"


@dataclass(frozen=True)
class FadeBets:
    """The backtest of each side of every spread, so that any set of picks is quick to grade."""

    home: pd.DataFrame
    away: pd.DataFrame

    def record(self, picks: "pd.Series[int]") -> BetRecord | None:
        """The record of these picks (by game, 1 for home and -1 for away); None if none can be graded."""
        games = self.home.index.get_indexer(picks.index)
        profit, odds = (
            np.where(picks > 0, self.home[part].to_numpy()[games], self.away[part].to_numpy()[games])
            for part in ("profit", "odds")
        )
        graded = (games >= 0) & ~np.isnan(profit)
        return tally(profit[graded], odds[graded]) if profit[graded].any() else None

    def __repr__(self) -> str:
        return f"<FadeBets: {self.home['profit'].count():,} games with a spread and a result>"


def fade_bets(league: League) -> FadeBets:
    """Prepare to grade a league's fades, at each game's own price or else at the usual one.

    >>> import sportsreg_core as sr
    >>> league = sr.simulate_league(seasons=2)
    >>> sr.fade_bets(league).record(sr.season_form(league).picks(4)).bets > 30
    True
    """
    games = with_spread_prices(league.games, league.sport).assign(margin=league.played["margin"])
    return FadeBets(*(backtest(games, np.full(len(games), home)) for home in (True, False)))


def market_offer(games: pd.DataFrame, home: Bools) -> tuple[Floats, Floats]:
    """One side's own line and decimal price in each game, from rows of `margins.with_spread_prices`."""
    lines = np.where(home, -1, 1) * games["market_margin"].to_numpy() + 0.0
    return lines, np.where(home, games["home_spread_odds"], games["away_spread_odds"])


def backtest(games: pd.DataFrame, home: Bools) -> pd.DataFrame:
    """Back one side of each game's spread, given rows of `margins.with_spread_prices` with their `margin`.

    By game: `season`, `slate`, `home`, `line`, `odds`, and `profit` per unit risked, which is NaN for a game
    with no line or no result.
    """
    lines, odds = market_offer(games, home)
    profit = grade_spreads(games["margin"], lines, odds, home)
    return games[["season", "slate"]].assign(home=home, line=lines, odds=odds, profit=profit)


def tally(profits: ArrayLike, odds: ArrayLike) -> BetRecord:
    """Add up a record from each bet's profit per unit and its decimal odds. A half win counts as a win."""
    profit = np.asarray(profits, dtype=float)
    wins, losses = int((profit > 0).sum()), int((profit < 0).sum())
    break_even = float(np.mean(1 / np.asarray(odds))) if len(profit) else np.nan
    pushes = len(profit) - wins - losses
    return BetRecord(wins, losses, pushes, share(wins, wins + losses), mean(profit), break_even)
