"""A week's games as they looked beforehand: the lines, and the bet and stake in each."""

from __future__ import annotations

from collections.abc import Hashable, Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from sportsreg_core.blend.betting import better_side, market_offer, together
from sportsreg_core.blend.comparison import Comparison
from sportsreg_core.blend.fit import Blend, judge
from sportsreg_core.board.offers import Offer
from sportsreg_core.board.weeks import week_games
from sportsreg_core.margins.model import MarginModel
from sportsreg_core.prices.bets import grade_spreads, price_spreads

# In SDs of a result: four NFL points. An offer further from the market is a wrong sign or old news.
_FARTHEST_OFFER = 0.3


@dataclass(frozen=True, eq=False)
class Week:
    games: pd.DataFrame
    """The week's rows of `Comparison.games`."""
    margins: MarginModel
    blend: Blend
    """Judged on the games before this week."""


def open_week(comparison: Comparison, margins: MarginModel, season: int, week: int) -> Week:
    league = comparison.market.league
    games = week_games(comparison.games, season, week)
    # Read through the very model that prices the bets, or the conversion would make up an edge.
    games = games.assign(market=margins.implied_by_market(games, league.sport).expected_margin)
    return Week(games, margins, judge(comparison.before(int(games["slate"].min()))))


def price_week(
    week: Week,
    weights: pd.Series[float] | float,
    *,
    back_blend: bool,
    offers: Mapping[Hashable, Offer] | None = None,
    kelly_fraction: float = 0.25,
    bankroll: float = 1.0,
) -> pd.DataFrame:
    """The week's games with their fair home margins and one bet each.

    The lines are `market_line`, `model_line` and `blend_line`. The bet is the user's offer, or else the
    better side of the market's spread: `on_home`, `team`, `opponent`, `line` and `odds`. Its `cover`,
    `push`, `ev` and `stake` rest on `view_line`, the backed side's fair line: the blend's with
    `back_blend`, and otherwise the market's alone. `profit` is per unit, once there is a result, and
    `far_off` marks an offer too far from the market's to be believed, which gets no stake.
    """
    games, margins = week.games, week.margins
    market, model = games["market"], games["model"]
    share = 1 - pd.Series(weights, games.index, float)
    blend = (market + share * (model - market)).fillna(market)
    views = margins.distributions(expected_margin=blend if back_blend else market, playoff=games["playoff"])

    on_home = better_side(games, views)
    lines, odds = market_offer(games, on_home)
    offers = offers or {}
    for at, game in enumerate(games.index):
        if offer := offers.get(game):
            on_home[at], lines[at], odds[at] = offer.home, offer.line, offer.odds
    bets = price_spreads(views, lines, odds, on_home)
    far_off = np.abs(lines - market_offer(games, on_home)[0]) > _FARTHEST_OFFER * margins.sd
    kelly = np.where(far_off, 0, np.nan_to_num(bets.kelly))
    stakes = together(kelly_fraction * kelly, games["slate"].to_numpy())
    fair = {
        f"{name}_line": margins.distributions(expected_margin=mean, playoff=games["playoff"]).fair_margin
        for name, mean in {"market": market, "model": model, "blend": blend}.items()
    }
    priced = ~np.isnan(bets.ev)
    return games.assign(
        **fair,
        on_home=on_home,
        team=games["home"].where(on_home, games["away"]),
        opponent=games["away"].where(on_home, games["home"]),
        line=lines,
        odds=odds,
        view_line=np.where(on_home, -1, 1) * views.fair_margin,
        cover=np.where(priced, bets.win, np.nan),
        push=np.where(priced, bets.push, np.nan),
        ev=bets.ev,
        stake=np.where(priced, bankroll * stakes, np.nan),
        far_off=far_off,
        profit=grade_spreads(games["margin"], lines, odds, on_home),
    )


def week_total(board: pd.DataFrame) -> tuple[pd.DataFrame, float]:
    """The bets that earn a stake, best first, and their profit; NaN until all are settled."""
    bets = board[board["stake"] > 0].sort_values("ev", ascending=False)
    return bets, float((bets["stake"] * bets["profit"]).sum(skipna=False))
