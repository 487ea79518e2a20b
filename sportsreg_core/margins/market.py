"""What a league's lines and prices say about each game."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from sportsreg_core.games import League, sport_facts
from sportsreg_core.prices import STANDARD_ODDS, fair_chances
from sportsreg_core.stats import Floats
from sportsreg_core.stats.distribution import whole

VIG = "Additive"
"""How every market's vig is removed. Taking it out in proportion would flatter long shots."""
# What each side of -110 / -110 implies beyond its fair half.
_USUAL_VIG = 1 / STANDARD_ODDS - 0.5
_LEAST_SHARE = 0.001


def without_vig(
    odds: ArrayLike, other_odds: ArrayLike, draw_odds: ArrayLike = np.nan, method: str = VIG
) -> tuple[Floats, Floats]:
    """The first side's share of decided bets, and the chance of a priced draw, from decimal prices.

    A lone price is taken to carry the vig of -110, and with neither the sides are even.
    """
    prices = np.stack(np.broadcast_arrays(odds, other_odds, draw_odds), axis=-1).astype(float)
    has_own, has_other = prices[..., 0] > 1, prices[..., 1] > 1
    paired = has_own & has_other
    fair = np.full(prices.shape, np.nan)
    fair[paired] = fair_chances(np.where(prices > 1, prices, np.nan)[paired], method)
    alone = 1 / prices - _USUAL_VIG
    share = np.select(
        [paired, has_own, has_other],
        [fair[..., 0] / (fair[..., 0] + fair[..., 1]), alone[..., 0], 1 - alone[..., 1]],
        0.5,
    )
    return share.clip(_LEAST_SHARE, 1 - _LEAST_SHARE), fair[..., 2]


def has_market(league: League) -> bool:
    """Whether any game has a spread or a moneyline."""
    return bool(has_line(league.games).any())


def has_line(games: pd.DataFrame) -> "pd.Series[bool]":
    """Whether each row of `League.games` has a spread, or both teams' moneylines."""
    return games["market_margin"].notna() | (games["home_moneyline"] + games["away_moneyline"]).notna()


def market_on_margins(games: pd.DataFrame, sport: str | None) -> tuple[Floats, Floats]:
    """For each game, a margin and the share of decided bets on beating it that the market expects to win.

    That is the spread with its no-vig price, or else 0 with the no-vig moneyline. A run line or puck line
    is the same in every game and is no fair margin, so it counts only with a price. NaN: nothing is known.
    """
    fixed = sport_facts(sport).fixed_handicap
    line, share = _priced_line(games, "market_margin", "home_spread_odds", "away_spread_odds", fixed)
    home, away, draw = games[["home_moneyline", "away_moneyline", "draw_moneyline"]].to_numpy(float).T
    moneyline = np.isnan(line) & (home > 1) & (away > 1)
    share[moneyline] = without_vig(home[moneyline], away[moneyline], draw[moneyline])[0]
    return np.where(moneyline, 0, line), share


def market_on_totals(games: pd.DataFrame) -> tuple[Floats, Floats]:
    """For each game, the total and the share of decided bets on the over that the market expects to win.

    Soccer's total is 2.5 in every game, and counts only with a price.
    """
    return _priced_line(games, "market_total", "over_odds", "under_odds", fixed=False)


def with_spread_prices(games: pd.DataFrame, sport: str | None) -> pd.DataFrame:
    """Give every usable spread two prices, neither with an edge; `priced` is false where one is assumed."""
    columns = ["home_spread_odds", "away_spread_odds"]
    # Prices that pay for backing both sides are a slip in the file.
    sure_thing = (1 / games[columns]).sum(axis=1, skipna=False) < 1
    games = games.assign(**{column: games[column].mask(sure_thing) for column in columns})
    point, home_share = market_on_margins(games, sport)
    usable = games["market_margin"] == point
    assumed = 1 / np.minimum(np.column_stack([home_share, 1 - home_share]) + _USUAL_VIG, 1 - _LEAST_SHARE)
    prices = np.where(games[columns].isna(), assumed, games[columns])
    return games.assign(
        market_margin=games["market_margin"].where(usable),
        priced=games[columns].notna().all(axis=1),
        **{column: np.where(usable, prices[:, at], np.nan) for at, column in enumerate(columns)},
    )


def games_with_spreads(games: pd.DataFrame, sport: str | None) -> pd.DataFrame:
    """The played games whose spread is a fair margin, with `spread` (to the quarter) and whole `margin`."""
    lines, margins = games["market_margin"], games["home_score"] - games["away_score"]
    is_handicap = sport_facts(sport).fixed_handicap or _never_moves(lines)
    usable = lines.notna() & margins.notna() & (not is_handicap)
    return games[usable].assign(spread=(4 * lines[usable]).round() / 4, margin=whole(margins[usable]))


def _priced_line(games: pd.DataFrame, name: str, over: str, under: str, fixed: bool) -> tuple[Floats, Floats]:
    line = games[name]
    if fixed or _never_moves(line):
        line = line.where(games[over].notna() | games[under].notna())
    return line.to_numpy(dtype=float), without_vig(games[over], games[under])[0]


def _never_moves(lines: "pd.Series[float]") -> bool:
    sizes = lines.abs().value_counts()
    return bool(sizes.sum() >= 20 and sizes.max() >= 0.8 * sizes.sum())
