"""What each book believes about each game, from its quotes in any market."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from sportsreg_core.errors import MissingData
from sportsreg_core.games import League
from sportsreg_core.games.quotes import TYPED_BOOK, game_positions
from sportsreg_core.margins.model import MarginModel, TotalModel, is_one_market
from sportsreg_core.margins.scorelines import ScorelineModel
from sportsreg_core.prices.markets import market_called, settles_on
from sportsreg_core.prices.selection import Selections
from sportsreg_core.stats.distribution import Distributions

# One fetch finds books' prices that were set some minutes apart.
_ONE_LOOK = pd.Timedelta(minutes=15)


@dataclass(frozen=True, eq=False)
class ScoreModels:
    """A league's models of margins and of totals, which between them price every market."""

    margins: MarginModel
    totals: TotalModel | None = None
    """None for a league with too few results, whose totals are then not priced."""
    fit_scores: Callable[[], ScorelineModel | TotalModel] | None = None
    """Fits the model of each team's own score, which waits until a bet needs it."""

    @cached_property
    def scores(self) -> ScorelineModel | TotalModel | None:
        """A grid for a sport of goals, and otherwise a curve of one team's score."""
        return self.fit_scores() if self.totals and self.fit_scores else None

    def can_price(self, figure: str) -> bool:
        """Whether there is a model of this figure, a key of `prices.markets.FIGURES`."""
        if figure == "margin":
            return True
        if figure == "total":
            return self.totals is not None
        if figure == "lower score":
            return isinstance(self.scores, ScorelineModel)
        return figure in ("home score", "away score") and self.scores is not None

    def results(
        self,
        figure: str,
        margin: ArrayLike = np.nan,
        total: ArrayLike = np.nan,
        draw: ArrayLike = np.nan,
        playoff: ArrayLike = False,
    ) -> Distributions:
        """That figure's chances in games with these expected home margins and totals.

        A team's score needs both, and is NaN without either. `draw` is its chance, where that is priced.
        """
        if not self.can_price(figure):
            raise MissingData(f"This league's results give no chances for a bet on the {figure}.")
        if figure == "margin":
            return self.margins.distributions(expected_margin=margin, draw=draw, playoff=playoff)
        if figure == "total" and self.totals:
            return self.totals.distributions(expected_total=total)
        if isinstance(self.scores, ScorelineModel):
            return self.scores.results(figure, margin, total)
        assert self.scores is not None
        both = np.add(total, margin) if figure == "home score" else np.subtract(total, margin)
        return self.scores.distributions(expected_total=both / 2)


def implied_by_quotes(models: ScoreModels, quotes: pd.DataFrame, games: pd.DataFrame) -> pd.DataFrame:
    """What each book believes, from rows of `League.quotes` and `League.games`.

    There is a row for each game, market, book, time and `number` (the home margin or total at which bets are
    level), with the `mean` margin or total and, where it is priced, the chance of a `draw`. A price without
    its other side says too little, and one whose other side does not fit it is a slip: both are left out.
    """
    selections = Selections.in_table(quotes)
    quotes = quotes.assign(number=selections.number)
    keys = ["game", "market", "book", "time", "number"]
    sets = quotes.groupby(keys, dropna=False, sort=False).ngroup().to_numpy()
    first = np.unique(sets, return_index=True)[1]
    prices = np.full((len(first), 3), np.nan)
    prices[sets, np.where(np.equal(selections.side, "draw"), 2, selections.direction < 0)] = quotes["odds"]
    number, total = selections.number[first], (settles_on(selections.market) == "total")[first]
    paired = ~np.isnan(prices[:, :2].sum(axis=1) + number)
    sound = paired & is_one_market(prices, ~total & models.margins.draws_are_common)

    mean, draw = np.full((2, len(first)), np.nan)
    if (rows := sound & ~total).any():
        playoff = games["playoff"].to_numpy()[game_positions(games, quotes["game"])[first[rows]]]
        home, away, level = prices[rows].T
        margins = models.margins.implied(-number[rows], home, away, playoff, draw_odds=level)
        mean[rows], draw[rows] = margins.expected_margin, np.where(level > 1, margins.around(0)[2], np.nan)
    if models.totals and (rows := sound & total).any():
        over, under, _ = prices[rows].T
        mean[rows] = models.totals.implied(number[rows], over, under).expected_margin
    known = ~np.isnan(mean)
    views: pd.DataFrame = quotes.iloc[first[known]].drop(columns=["side", "line", "odds"])
    return views.assign(mean=mean[known], draw=draw[known]).reset_index(drop=True)


def line_history(league: League, game: str, market: str, models: ScoreModels) -> pd.DataFrame:
    """Each book's fair home margin or total, or for a moneyline the home side's chance to win, over time.

    There is a row for each time that prices were seen, and a column for each book.
    """
    quotes = league.quotes[league.quotes["game"] == game].dropna(subset="time")
    quotes = quotes[(quotes["market"] == market) & (quotes["book"] != TYPED_BOOK) & (quotes["odds"] > 1)]
    seen = implied_by_quotes(models, quotes, league.games).sort_values("time")
    if seen.empty:
        return pd.DataFrame()
    rules, playoff = market_called(market), league.games["playoff"][game]
    games = models.results(rules.settles_on, seen["mean"], seen["mean"], seen["draw"], playoff)
    seen["fair"] = games.fair_margin if rules.has_line else models.margins.chances_to_win(games)
    look = (seen["time"].diff() > _ONE_LOOK).cumsum()
    return seen.assign(time=seen["time"].groupby(look).transform("max")).pivot_table("fair", "time", "book")
