"""What betting on a model would have done: the record, the bankroll and closing line value."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import pandas as pd

from sportsreg_core.betting.backtests.backtest import backtest, market_offer, tally
from sportsreg_core.betting.staking import cap_daily_stakes
from sportsreg_core.errors import MissingData, SportsRegError
from sportsreg_core.market import Comparison
from sportsreg_core.prices.bets import price_spreads
from sportsreg_core.stats import Estimate, Floats, evenly_spaced, mean

# Where scores run this high, a book moves its line. In baseball, hockey and soccer it moves the price.
_HIGH_SCORING_MISS = 6
_MOST_POINTS = 120
_EDGES_IN_POINTS, _EDGES_IN_GOALS = (0, 0.5, 1, 2, 3, 5), (0, 0.1, 0.2, 0.3, 0.5)


@dataclass(frozen=True, eq=False)
class Bankroll:
    """What Kelly stakes on a run of bets made of a bankroll of 1."""

    curve: pd.DataFrame
    """`game`, `season` and `bankroll`, which starts at 1."""
    bets: int
    final: float
    drawdown: float
    profit: Estimate
    """Per bet, at flat stakes."""

    @property
    def lucky(self) -> bool:
        """Whether it grew, but by no more than luck could explain."""
        return self.final > 1 and self.profit.low <= 0


def spread_bets(comparison: Comparison, weights: Floats | float) -> pd.DataFrame:
    """The side of each scored game's line with the higher EV under the blend, with its `ev` and `kelly`."""
    games = _bettable(comparison, weights)
    ev, kelly = np.zeros((2, 2, len(games)))
    for own, views in comparison.market.views(games, games["view"].to_numpy()):
        for side, home in enumerate((True, False)):
            priced = price_spreads(views, *market_offer(games[own], np.array(home)), home)
            ev[side, own], kelly[side, own] = priced.ev, priced.kelly
    return backtest(games, ev[0] >= ev[1]).assign(ev=ev.max(axis=0), kelly=kelly.max(axis=0))


def model_picks(comparison: Comparison) -> pd.DataFrame:
    """The side of each line that the model's own is on, with the `edge` between them, if any."""
    games = _bettable(comparison, 0.0)

    def fair_lines(column: str) -> Floats:
        views = comparison.market.views(games, games[column].to_numpy())
        return np.concatenate([each.fair_margin for _, each in views])

    # A run line or a goal handicap is no fair line: there the prices say where the market is.
    market = games["market_margin"].to_numpy() if _high_scoring(comparison) else fair_lines("market")
    gap = (fair_lines("view") - market).round(6)
    return backtest(games, gap > 0).assign(edge=np.abs(gap)).query("edge > 0")


def _bettable(comparison: Comparison, weights: Floats | float) -> pd.DataFrame:
    """The scored games that have a line and a model to price it, with the blend's mean as `view`."""
    if comparison.too_late:
        raise SportsRegError(f"These bets could not have been made: {comparison.too_late}")
    games = comparison.scored.assign(view=comparison.blended(weights)).dropna(subset="market_margin")
    games = games[comparison.market.models.in_use(games["slate"]) >= 0]
    if games.empty:
        raise MissingData("There are too few games with a spread or a total to bet on.")
    return games


def _high_scoring(comparison: Comparison) -> bool:
    return comparison.market_miss > _HIGH_SCORING_MISS


def by_edge(comparison: Comparison, bets: pd.DataFrame, column: str) -> pd.DataFrame:
    """The record, and a column's `mean` from `low` to `high`, by how far the model stood from the market."""
    cuts = _EDGES_IN_POINTS if _high_scoring(comparison) else _EDGES_IN_GOALS
    names = [*(f"{low:g} to {high:g}" for low, high in pairwise(cuts)), f"{cuts[-1]:g} or more"]
    rows = {}
    for name, group in bets.groupby(pd.cut(bets["edge"], [*cuts, np.inf], right=False, labels=names)):
        result, average = tally(group["profit"], group["odds"]), mean(group[column])
        counts = (len(group), result.wins, result.losses, result.pushes)
        rows[name] = (*counts, result.cover_rate.value, average.value, average.low, average.high)
    columns = ["bets", "wins", "losses", "pushes", "win_rate", "mean", "low", "high"]
    return pd.DataFrame.from_dict(rows, orient="index", columns=columns).replace([-np.inf, np.inf], np.nan)


def bankroll(bets: pd.DataFrame, kelly_fraction: float) -> Bankroll:
    """Stake a fraction of Kelly on every bet with a positive EV, settling at the end of each day."""
    stakes = cap_daily_stakes(kelly_fraction * bets["kelly"].to_numpy(), bets["slate"].to_numpy())
    days = bets.assign(growth=stakes * bets["profit"], game=np.arange(1, len(bets) + 1)).groupby("slate")
    curve = days[["game", "season"]].last().assign(bankroll=(1 + days["growth"].sum()).cumprod())
    worth = curve["bankroll"].to_numpy()
    drawdown = float((1 - worth / np.maximum.accumulate(np.maximum(worth, 1))).max())
    shown, profits = curve.iloc[evenly_spaced(len(curve), _MOST_POINTS)], bets["profit"][stakes > 0]
    return Bankroll(shown, len(profits), float(worth[-1]), drawdown, mean(profits))


def closing_line_values(against_open: Comparison) -> pd.DataFrame:
    """The model's picks at the open, with `value`: the EV if the close is right.

    `points` is how far the market's mean then moved their way.
    """
    market, bets = against_open.market, model_picks(against_open)
    close, value = market.close.games.loc[bets.index], np.full(len(bets), np.nan)
    for own, views in market.views(close, close["market"].to_numpy()):
        value[own] = price_spreads(views, bets["line"][own], bets["odds"][own], bets["home"][own]).ev
    move = close["market"] - market.games["market"].loc[bets.index]
    bets = bets.assign(value=value, points=move.where(bets["home"], -move)).dropna(subset="value")
    if bets.empty:
        raise MissingData("Closing line value needs games with both an opening and a closing line.")
    return bets
