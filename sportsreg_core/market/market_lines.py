"""The market's opening or closing lines, as the expected margins that they imply."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import Literal, get_args

import numpy as np
import pandas as pd

from sportsreg_core.errors import MissingData
from sportsreg_core.games.league import League, check_league
from sportsreg_core.margins.fit import fit_on_games
from sportsreg_core.margins.market import with_spread_prices
from sportsreg_core.margins.model import MarginModel
from sportsreg_core.prices.checks import check_word
from sportsreg_core.stats.estimate import Floats
from sportsreg_core.stats.walk_forward import Refits, refit_at

Against = Literal["close", "open"]

_PRICES = ["home_spread_odds", "away_spread_odds", "home_moneyline", "away_moneyline", "draw_moneyline"]
# The margin model is refitted each time the results so far have grown fourfold.
_REFITS = 16 * 4 ** np.arange(8)
_FIRST_REFIT_OF_A_KNOWN_SPORT = 256  # until then its usual curve does as well


@dataclass(frozen=True, eq=False)
class MarketLines:
    """The lines that every model is compared with."""

    league: League
    games: pd.DataFrame
    """`league.games` on the lines of `against`, with `margin` and the market's expected margin, `market`."""
    margin_models: Refits[MarginModel]
    """By slate, each fitted on earlier games. An unknown sport has none for its first few."""
    against: Against

    @property
    def name(self) -> str:
        """What to call these lines in a sentence."""
        return "the opening line" if self.against == "open" else "the market"

    @cached_property
    def close(self) -> MarketLines:
        """The closing lines of the same games."""
        return _read(self.league, self.league.games, self.margin_models, "close")

    def convert(self, games: pd.DataFrame, values: Floats, source: str, target: str) -> Floats:
        """Turn one kind of forecast into another: expected_margin, fair_margin or win_probability."""
        # Before any result there is no shape, and so nothing to tell a median from a mean.
        both_margins = "win_probability" not in (source, target)
        converted = np.array(values, dtype=float) if both_margins else np.full(len(games), np.nan)
        if source != target:
            playoff = games["playoff"].to_numpy()
            for model, own in self.margin_models.split(games["slate"]):
                views = model.distributions(**{source: values[own]}, playoff=playoff[own])
                converted[own] = getattr(views, target)
        return converted

    def home_wins(self, games: pd.DataFrame, margins: Floats) -> tuple[Floats, Floats]:
        """The home side's chance to win at these expected margins, and whether it did.

        A tie is half a win, unless draws are common. Both are NaN until there is a margin model.
        """
        chances, won = np.full((2, len(games)), np.nan)
        results, playoff = games["margin"].to_numpy(), games["playoff"].to_numpy()
        for model, own in self.margin_models.split(games["slate"]):
            views = model.distributions(expected_margin=margins[own], playoff=playoff[own])
            chances[own] = model.chances_to_win(views)
            won[own] = np.where(results[own] == 0, 0 if model.draws_are_common else 0.5, results[own] > 0)
        return chances, won

    def __repr__(self) -> str:
        return f"<MarketLines at the {self.against}: {self.games['market'].count():,} games>"


def read_market(league: League, against: Against = "close") -> MarketLines:
    """Work out the mean that each line and its prices imply: -2.5 and -3.5 are over a point apart."""
    check_league(league)
    check_word(against, get_args(Against), "The line to judge a model against")
    games = league.games
    if against == "open":
        if not has_opening_lines(league):
            where = "nfelo's file has them" if league.sport == "NFL" else "add a file that has them"
            raise MissingData(f"This data has no opening lines: {where}.")
        games = games.assign(market_margin=games["open_margin"]).assign(**dict.fromkeys(_PRICES, np.nan))
    return _read(league, games, _margin_models(league), against)


def has_opening_lines(league: League) -> bool:
    """Whether any game has an opening spread."""
    return bool(league.games["open_margin"].notna().any())


def _read(league: League, games: pd.DataFrame, models: Refits[MarginModel], against: Against) -> MarketLines:
    games = with_spread_prices(games, league.sport)
    expected = games["market_margin"].to_numpy(copy=True)
    for model, own in models.split(games["slate"]):
        expected[own] = model.implied_by_lines(games[own], league.sport).expected_margin
    margin = games["home_score"] - games["away_score"]
    return MarketLines(league, games.assign(margin=margin, market=expected), models, against)


def _margin_models(league: League) -> Refits[MarginModel]:
    played = league.played
    slates = played["slate"].to_numpy()
    due = _REFITS[(_FIRST_REFIT_OF_A_KNOWN_SPORT * bool(league.sport) <= _REFITS) & (len(slates) >= _REFITS)]
    return refit_at(
        [0, *slates[due - 1] + 1], lambda slate: fit_on_games(played[slates < slate], league.sport)
    )
