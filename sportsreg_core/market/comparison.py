"""A model beside the market, game by game, with both as expected margins or both as expected totals."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from sportsreg_core.errors import SportsRegError
from sportsreg_core.lines import Forecast
from sportsreg_core.market.market_lines import MarketLines
from sportsreg_core.stats.estimate import Estimate, Floats, paired_gain
from sportsreg_core.stats.regression import fit_line

_FEWEST_MOVES = 8
# Much of a line's move is news, so no early forecast tracks the moves with this correlation,
_CLOSEST_TRACKING = 0.7
# or holds this share of each move on average.
_LARGEST_SHARE = 0.8


@dataclass(frozen=True, eq=False)
class Comparison:
    """A forecast and the market's lines for the same games."""

    market: MarketLines
    forecast: Forecast
    """Against the open, as it stood then if that is known."""
    games: pd.DataFrame
    """`market.games` with the forecast as `given`, and as an expected margin, `model`."""
    scored: pd.DataFrame
    """Those of them that have a result, a market and a model."""
    too_late: str | None = None
    """Against the open: why the forecast cannot be taken to be earlier than the line, in a sentence."""

    @cached_property
    def market_error(self) -> Floats:
        """Each scored result less the market's expected margin."""
        return np.asarray(self.scored["margin"].to_numpy() - self.scored["market"].to_numpy())

    @cached_property
    def market_miss(self) -> float:
        """The market's typical miss: its root mean squared error."""
        return float(np.sqrt(np.mean(self.market_error**2))) or np.inf

    @cached_property
    def disagreement(self) -> Floats:
        """The model's expected margin less the market's, in each scored game."""
        return np.asarray(self.scored["model"].to_numpy() - self.scored["market"].to_numpy())

    def blended(self, market_weights: Floats | float) -> Floats:
        """The blend's expected margin in each scored game."""
        return np.asarray(self.scored["market"].to_numpy() + (1 - market_weights) * self.disagreement)

    def squared_errors(self, market_weights: Floats | float) -> Floats:
        """The blend's squared error in each scored game."""
        return np.square(self.market_error - (1 - market_weights) * self.disagreement)

    def gain(self, market_weights: Floats | float) -> Estimate:
        """The market's mean squared error less the blend's, paired by game."""
        return paired_gain(self.squared_errors(market_weights), self.squared_errors(1.0))

    def in_points(self, gain: Estimate) -> Estimate:
        """A gain in squared error as the points that it takes off the market's typical miss."""
        value, low, high = np.array([gain.value, gain.low, gain.high]) / (2 * self.market_miss)
        return Estimate(value, low, high, gain.level)

    def before(self, slate: int) -> Comparison:
        """The comparison with only the results known going into that slate."""
        return replace(self, scored=self.scored.iloc[: self.scored["slate"].searchsorted(slate)])

    def __repr__(self) -> str:
        return f"<Comparison of {self.forecast.name} with {self.market.name}: {len(self.scored):,} games>"


def compare(
    market: MarketLines, model: Forecast | pd.Series[float], *, made_before_open: bool = False
) -> Comparison:
    """Set a model beside the market. `made_before_open` is its maker's word, where nothing else is known."""
    forecast, games = Forecast.of(model), market.games
    if (forecast.kind == "expected_total") != (market.target == "totals"):
        raise SportsRegError(f"These lines are {market.target}, and the model's values are not.")
    if market.against == "open":
        forecast = forecast.at_open()
    values = np.asarray(forecast.on(market.league).reindex(games.index), dtype=np.float64)
    given = ~np.isnan(values)
    if market.target == "totals" and values[given].sum() < games["market"][given].sum() / 2:
        raise SportsRegError("These are totals by their kind, but far too small for any. Are they margins?")
    # A copy of the spread says nothing of its own, although it lacks the prices.
    is_copy = np.array_equal(values[given], games["market_margin"].to_numpy()[given])
    means = market.convert(games, values, forecast.kind, "expected_margin")
    if is_copy:
        means = np.where(given, games["market"], np.nan)
    games = games.assign(model=means, given=values)
    if forecast.kind == "win_probability" and _leave_out_draws(market, games):
        raise SportsRegError(
            f"The chances in {forecast.name} seem to be of winning outright, and here a draw is half a win. "
            'Add a "draw probability" column to their file, or add half of that chance to each.'
        )
    too_late = _why_too_late(forecast, market, games, made_before_open) if market.against == "open" else None
    return Comparison(market, forecast, games, games.dropna(subset=["margin", "market", "model"]), too_late)


def _leave_out_draws(market: MarketLines, games: pd.DataFrame) -> bool:
    """Whether the `given` chances run below the market's by most of the half a draw that they should hold."""
    games = games.dropna(subset=["given", "market"])
    margins = games["market"].to_numpy()
    with_draws = market.convert(games, margins, "expected_margin", "win_probability")
    half_draws = np.nansum(with_draws - market.home_wins(games, margins)[0])
    shortfall = np.nansum(with_draws - games["given"].to_numpy())
    # It takes about ten games of soccer to tell. Where draws are rare, `home_wins` holds half of them too.
    return bool(half_draws > 1 and shortfall > 0.75 * half_draws)


def _why_too_late(
    forecast: Forecast, market: MarketLines, games: pd.DataFrame, made_before_open: bool
) -> str | None:
    """Why a forecast may not precede the open. If it does not, it wins on news that nobody could have bet."""
    name = forecast.name
    if forecast.known_by == "kickoff":
        return (
            f"{name} uses news that can come after a line opens, such as who starts or other closing lines."
        )
    if forecast.known_by == "open" and forecast.made_on is not None:
        return None
    if _knows_the_close(games["model"] - games["market"], market.close.games["market"] - games["market"]):
        return f"{name} follows the moves from open to close too closely to have been made before them."
    if forecast.known_by == "open" or made_before_open is True:
        return None
    return f"{name} is not known to have been made before the lines opened. If it was, say so."


def _knows_the_close(disagreement: pd.Series[float], move: pd.Series[float]) -> bool:
    both = pd.DataFrame({"move": move, "disagreement": disagreement}).dropna().round(6)
    if len(both) < _FEWEST_MOVES or both["move"].nunique() < 2:
        return False
    line = fit_line(*both.to_numpy().T)
    # Fisher's interval, so that a few lucky games accuse nobody.
    tracks = line.r > np.tanh(np.arctanh(_CLOSEST_TRACKING) + 2 / np.sqrt(len(both) - 3))
    return bool(tracks or line.slope_interval(0.95).low > _LARGEST_SHARE)
