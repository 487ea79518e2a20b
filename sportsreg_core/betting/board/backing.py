"""A model's say on the board: it moves a fair line only if it has earned that, or is backed anyway."""

from __future__ import annotations

from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from sportsreg_core.games import League
from sportsreg_core.lines import ChanceModel, Forecast, own_models
from sportsreg_core.lines.registry import as_forecast
from sportsreg_core.margins import MarginModel, ScoreModels
from sportsreg_core.margins.market import has_line, has_market
from sportsreg_core.market import Basis, Blend, BlendChoice, compare, judge, read_market
from sportsreg_core.market.consensus import BELIEFS
from sportsreg_core.prices.markets import MAIN_MARKET_OF, settles_on
from sportsreg_core.stats import Floats
from sportsreg_core.stats.distribution import Distributions

Model = Forecast | pd.Series | str
# The market's weight beside a model that is backed although it has earned none.
WEIGHT_ANYWAY = 0.5


def _no_games() -> pd.Series[float]:
    return pd.Series(dtype=float)


@dataclass(frozen=True, eq=False)
class ModelView:
    """A model's expected margins and totals by game, and its share of each game's fair margin."""

    name: str = "The model"
    margins: pd.Series[float] = field(default_factory=_no_games)
    totals: pd.Series[float] = field(default_factory=_no_games)
    shares: pd.Series[float] = field(default_factory=_no_games)
    verdict: str = ""
    """How the model was judged and what say it has, in a sentence or two."""
    chances: ChanceModel | None = None
    """How results fall about its own lines, as in a matchup; without it, as they do about the market's."""

    @property
    def backed(self) -> bool:
        """Whether the model moves any of the market's lines."""
        return bool((self.shares > 0).any())

    def applied(self, bets: pd.DataFrame, beliefs: pd.DataFrame) -> pd.DataFrame:
        """The books' beliefs about bets, moved by the model's share; the model's own where there are none."""
        margin, total, share = self._of(bets["game"]).T
        figure, mean = settles_on(bets["market"]), beliefs["mean"].to_numpy()
        own = np.where(figure == "total", total, margin)
        # Only margins are ever tested against the market.
        moved = mean + np.where(figure == "total", 0, np.nan_to_num(share * (own - mean)))
        no_line = np.isnan(mean) & ~np.isnan(own)
        no_total = ~np.isin(figure, list(MAIN_MARKET_OF)) & beliefs["total"].isna() & ~np.isnan(total)
        return beliefs[BELIEFS].assign(
            mean=np.where(no_line, own, moved),
            total=np.where(no_total, total, beliefs["total"]),
            basis=np.where(no_line | no_total, Basis.MODEL, beliefs["basis"]),
        )

    def results(self, figure: str, games: pd.DataFrame) -> Distributions:
        """A figure's chances in these rows of `League.games`, by the model's own `chances`."""
        margins, totals, _ = self._of(games.index).T
        assert self.chances is not None
        return self.chances.results(figure, margins, totals, playoff=games["playoff"])

    def _of(self, games: pd.Series[str] | pd.Index[str]) -> Floats:
        """A row for each of these games, with its margin, its total and the model's share."""
        return np.column_stack([each.reindex(games) for each in (self.margins, self.totals, self.shares)])


def model_view(
    games: pd.DataFrame,
    margins: MarginModel,
    forecast: Forecast,
    totals: Forecast | None = None,
    blend: Blend | None = None,
    anyway: bool = False,
    choice: BlendChoice | None = None,
) -> ModelView:
    """A model's view of rows of `League.games`. With no `blend` to judge it by, it moves no market's line.

    A model that has a say gets the weight that it has earned, unless `choice` sets another.
    """
    # Read through the very model that prices the bets, or the conversion would make up an edge.
    given = {forecast.kind: forecast.values.reindex(games.index)}
    means = pd.Series(margins.distributions(**given, playoff=games["playoff"]).expected_margin, games.index)
    view = ModelView(forecast.name, means, totals.values.reindex(games.index) if totals else _no_games())
    if blend is None:
        return replace(view, verdict="This data has no past lines to judge a model by, so it moves no line.")
    if start := starting_blend(blend, anyway):
        weight = choice.weight if choice else round(start.learned_weight, 2)
        if anyway or start.earns_stakes(weight):
            view = replace(view, shares=pd.Series(1 - weight, games.index, float))
    say = "Spreads and moneylines come from the blend." if view.backed else "It moves no book's line."
    return replace(view, verdict=f"{blend.summary} {say}")


def judged(
    league: League, games: pd.DataFrame, models: ScoreModels, model: Model | None = None, anyway: bool = False
) -> ModelView:
    """A model's view of some games, with the say that it has earned. By default it is the league's own."""
    if model is None:
        model = next(iter(own_models(league)), None)
    if model is None or games.empty:
        return ModelView()
    forecast, history, blend = as_forecast(league, model), league.history, None
    if has_market(history):
        blend = judge(compare(read_market(history), forecast).before(int(games["slate"].min())))
    return model_view(games, models.margins, forecast, None, blend, anyway)


def starting_blend(blend: Blend, anyway: bool) -> Blend | None:
    """The blend in which a model has its say; None if it has earned none and is not backed `anyway`."""
    # A model that is too good to be true has seen the results, or has been misread.
    if not blend.believable or not (anyway or blend.beats_market):
        return None
    return replace(blend, learned_weight=WEIGHT_ANYWAY) if anyway and blend.learned_weight > 0.99 else blend


def may_back_anyway(blend: Blend, forecast: Forecast, games: pd.DataFrame) -> bool:
    """Whether a model has not earned a say, and yet could move a market's line on one of these games."""
    forecast_on = forecast.values.reindex(games.index).notna()
    return blend.believable and not blend.beats_market and bool((has_line(games) & forecast_on).any())
