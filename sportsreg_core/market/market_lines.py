"""The market's opening or closing lines, as the expected margins or totals that they imply."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal, get_args

import numpy as np
import pandas as pd

from sportsreg_core.errors import MissingData
from sportsreg_core.games.league import League, check_league
from sportsreg_core.lines import Target
from sportsreg_core.margins import MarginModel, TotalModel
from sportsreg_core.margins.fit import fit_on_games, fit_totals_on_games
from sportsreg_core.margins.market import has_line, market_on_margins, with_spread_prices
from sportsreg_core.prices.checks import check_word
from sportsreg_core.stats.distribution import Distributions
from sportsreg_core.stats.estimate import Bools, Floats
from sportsreg_core.stats.walk_forward import Refits, refit_at

Against = Literal["close", "open"]

# The columns of `League.games` that hold a line and its two prices.
_COLUMNS = {
    ("margins", "close"): ["market_margin", "home_spread_odds", "away_spread_odds"],
    ("margins", "open"): ["open_margin", "open_home_spread_odds", "open_away_spread_odds"],
    ("totals", "close"): ["market_total", "over_odds", "under_odds"],
    ("totals", "open"): ["open_total", "open_over_odds", "open_under_odds"],
}
_SPREAD, _MONEYLINES = _COLUMNS["margins", "close"], ["home_moneyline", "away_moneyline", "draw_moneyline"]
# The model of results is refitted each time the results so far have grown fourfold.
_REFITS = 16 * 4 ** np.arange(8)
_FIRST_REFIT_OF_A_KNOWN_SPORT = 256  # until then its usual curve of margins does as well


@dataclass(frozen=True, eq=False)
class MarketLines:
    """The lines that every model is compared with.

    A total is treated as a spread on both teams' points: they are its "margin", and the over its "home" side.
    """

    league: League
    games: pd.DataFrame
    """`league.games` with these lines as its spreads, the `margin`, and its expected value, `market`."""
    models: Refits[MarginModel | TotalModel]
    """How results fall about a line: by slate, each fitted on earlier games. The first few may have none."""
    against: Against
    target: Target

    @property
    def name(self) -> str:
        """What to call these lines in a sentence."""
        if self.target == "totals":
            return "the opening total" if self.against == "open" else "the market's total"
        return "the opening line" if self.against == "open" else "the market"

    @cached_property
    def close(self) -> MarketLines:
        """The closing lines of the same games."""
        return _read(self.league, self.models, "close", self.target)

    def views(self, games: pd.DataFrame, means: Floats) -> Iterator[tuple[Bools, Distributions]]:
        """For each of `models`, the games that it serves and their results' distributions at these means."""
        for model, own in self.models.split(games["slate"]):
            yield own, model.curve.with_mean(means[own], _no_tie(model, games)[own])

    def convert(self, games: pd.DataFrame, values: Floats, source: str, target: str) -> Floats:
        """Turn one kind of forecast into another: expected_margin, fair_margin or win_probability."""
        # Before any result there is no shape, and so nothing to tell a median from a mean.
        both_margins = "win_probability" not in (source, target)
        converted = np.array(values, dtype=float) if both_margins else np.full(len(games), np.nan)
        playoff = games["playoff"].to_numpy()
        for model, own in self.models.split(games["slate"]):
            if source != target and isinstance(model, MarginModel):
                views = model.distributions(**{source: values[own]}, playoff=playoff[own])
                converted[own] = getattr(views, target)
        return converted

    def home_wins(self, games: pd.DataFrame, means: Floats) -> tuple[Floats, Floats]:
        """The chance of a home win (or of the over) at these means, and whether it came.

        A tie is half a win, unless draws are common. Both are NaN until there is a model of results.
        """
        chances, won = np.full((2, len(games)), np.nan)
        to_beat = games["market_margin"].to_numpy() if self.target == "totals" else np.zeros(len(games))
        beaten_by = games["margin"].to_numpy() - to_beat
        margins = (each for each in self.models.fits.values() if isinstance(each, MarginModel))
        tie_worth = 0 if any(each.draws_are_common for each in margins) else 0.5
        for own, views in self.views(games, means):
            nearest, below, at = views.around(to_beat[own])
            chances[own] = 1 - below - at + at * np.heaviside(nearest - to_beat[own], tie_worth)
            won[own] = np.heaviside(beaten_by[own], tie_worth)
        return chances, won


def read_market(league: League, against: Against = "close", target: Target = "margins") -> MarketLines:
    """Work out the mean that each line and its prices imply: -2.5 and -3.5 are over a point apart."""
    check_league(league)
    check_word(against, get_args(Against), "The line to judge a model against")
    check_word(target, get_args(Target), "The target")
    if against == "open" and not has_past_lines(league, against, target):
        where = "nfelo's file has them" if league.sport == "NFL" else "add a file that has them"
        raise MissingData(f"This data has no opening lines: {where}.")
    return _read(league, _result_models(league, target), against, target)


def has_past_lines(league: League, against: Against = "close", target: Target = "margins") -> bool:
    """Whether games with a result have such lines, in the data or among the prices that were saved."""
    lined = has_line(_as_spreads(league.games, against, target))
    return bool((lined & league.games["home_score"].notna()).sum() >= 2)


def _as_spreads(games: pd.DataFrame, against: Against, target: Target) -> pd.DataFrame:
    """The games with these lines in the place of their closing spreads."""
    if (target, against) == ("margins", "close"):
        return games
    lines = games.reindex(columns=_COLUMNS[target, against]).set_axis(_SPREAD, axis=1)
    return games.assign(**lines, **dict.fromkeys(_MONEYLINES, np.nan))


def _read(
    league: League, models: Refits[MarginModel | TotalModel], against: Against, target: Target
) -> MarketLines:
    # The sport says whether its spread is a fixed handicap, which a total is not.
    sport, away_sign = (None, 1) if target == "totals" else (league.sport, -1)
    games = with_spread_prices(_as_spreads(league.games, against, target), sport)
    means = games["market_margin"].to_numpy(copy=True)
    points, shares = market_on_margins(games, sport)
    for model, own in models.split(games["slate"]):
        # On a copy, so that a model that may never be used again does not keep its large table.
        views = replace(model.curve).with_cover_share(points[own], shares[own], _no_tie(model, games)[own])
        means[own] = views.expected_margin
    if target == "totals":
        # Soccer's total is always 2.5, and only a model can turn its prices into a mean.
        means[models.in_use(games["slate"]) < 0] = np.nan
    margin = games["home_score"] + away_sign * games["away_score"]
    return MarketLines(league, games.assign(margin=margin, market=means), models, against, target)


def _no_tie(model: MarginModel | TotalModel, games: pd.DataFrame) -> Bools:
    return model.no_tie(games["playoff"]) if isinstance(model, MarginModel) else np.zeros(len(games), bool)


def _result_models(league: League, target: Target) -> Refits[MarginModel | TotalModel]:
    played = league.played
    if target == "totals":
        played = played.dropna(subset="market_total")
    slates = played["slate"].to_numpy()
    first = _FIRST_REFIT_OF_A_KNOWN_SPORT if league.sport and target == "margins" else 0
    due = _REFITS[(first <= _REFITS) & (len(slates) >= _REFITS)]
    fit = fit_totals_on_games if target == "totals" else fit_on_games
    return refit_at([0, *slates[due - 1] + 1], lambda slate: fit(played[slates < slate], league.sport))
