"""What a league's lines and prices say about each game."""

import numpy as np
import pandas as pd

from sportsreg_core.games.league import League
from sportsreg_core.games.sports import sport_facts
from sportsreg_core.prices.vig import STANDARD_ODDS, no_vig_share
from sportsreg_core.stats.distribution import whole
from sportsreg_core.stats.estimate import Floats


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
    home, away = games["home_moneyline"].to_numpy(), games["away_moneyline"].to_numpy()
    moneyline = np.isnan(line) & (home > 1) & (away > 1)
    # With or without a price on the draw, the two teams' prices give their shares of the decided games.
    return np.where(moneyline, 0, line), np.where(moneyline, no_vig_share(home, away), share)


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
    assumed = STANDARD_ODDS / (2 * np.column_stack([home_share, 1 - home_share]))
    prices = np.where(games[columns].isna(), assumed, games[columns])
    return games.assign(
        market_margin=games["market_margin"].where(usable),
        priced=games[columns].notna().all(axis=1),
        **{column: np.where(usable, prices[:, at], np.nan) for at, column in enumerate(columns)},
    )


def games_with_spreads(games: pd.DataFrame, sport: str | None) -> pd.DataFrame:
    """The played games whose spread is a fair margin, with `spread` (to the quarter) and whole `margin`."""
    lines, margins = games["market_margin"], games["home_score"] - games["away_score"]
    usable = (
        lines.notna() & margins.notna() & (not (sport_facts(sport).fixed_handicap or _never_moves(lines)))
    )
    return games[usable].assign(spread=(4 * lines[usable]).round() / 4, margin=whole(margins[usable]))


def _priced_line(games: pd.DataFrame, name: str, over: str, under: str, fixed: bool) -> tuple[Floats, Floats]:
    line = games[name]
    if fixed or _never_moves(line):
        line = line.where(games[over].notna() | games[under].notna())
    return line.to_numpy(dtype=float), no_vig_share(games[over], games[under])


def _never_moves(lines: "pd.Series[float]") -> bool:
    sizes = lines.abs().value_counts()
    return bool(sizes.sum() >= 20 and sizes.max() >= 0.8 * sizes.sum())
