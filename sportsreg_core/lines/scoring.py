"""Scores predicted margins against what happened, beside the market's on the same games."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from sportsreg_core.errors import MissingData, SportsRegError
from sportsreg_core.games.league import League, check_league
from sportsreg_core.lines.forecast import Forecast, games_to_judge
from sportsreg_core.margins.market import games_with_spreads
from sportsreg_core.prices import format_favourite
from sportsreg_core.stats.estimate import Estimate, compare_losses, paired_gain

MARKET = "Market"


@dataclass(frozen=True, eq=False)
class ModelErrors:
    """Every model's error on the games that all of them predict."""

    squares: pd.DataFrame
    """Squared errors: a row a game and a column a model, with MARKET where the games have spreads."""
    seasons: tuple[int, int]
    """The first and last that were scored."""
    in_sample: bool
    """A model was tuned on these very games."""

    @property
    def games(self) -> int:
        """The number of games scored."""
        return len(self.squares)

    @property
    def has_market(self) -> bool:
        """Whether the market is among the models."""
        return MARKET in self.squares

    def rmse(self, model: str) -> float:
        """The root mean squared error, which counts large misses for more than the average miss does."""
        return float(np.sqrt(self._of(model).mean()))

    def average_miss(self, model: str) -> float:
        """The mean absolute error."""
        return float(np.mean(np.sqrt(self._of(model))))

    def closer_by(self, model: str, than: str) -> Estimate:
        """The average miss saved, paired by game: above 0 where `model` is the better."""
        return paired_gain(self._of(model) ** 0.5, self._of(than) ** 0.5)

    def table(self, reference: str) -> pd.DataFrame:
        """Each model's average `miss`, best first, with the 95% interval of its gap to `reference`."""
        table = compare_losses(self.squares**0.5, self._of(reference).name).rename(columns={"loss": "miss"})
        return table.sort_values("miss")

    def _of(self, model: str) -> pd.Series[float]:
        if str(model) not in self.squares:
            names = ", ".join(self.squares.columns)
            raise SportsRegError(f"There is no model {model!r}: choose from {names}.")
        return self.squares[model]

    def __repr__(self) -> str:
        errors = ", ".join(f"{model} {self.rmse(model):.2f}" for model in self.squares.columns)
        return f"<RMSE over {self.games:,} games{', in sample' if self.in_sample else ''}: {errors}>"


def score_margins(league: League, models: Mapping[str, Forecast | pd.Series[float]]) -> ModelErrors:
    """Score forecasts of the margin on the league's played games, beside the market's spread.

    Seasons that any of them was tuned on are left out, if there are later ones.

    >>> import sportsreg_core as sr
    >>> league = sr.load_sample()
    >>> round(sr.score_margins(league, {"Ours": sr.predict_margins(league)}).average_miss("Ours"))
    10
    """
    check_league(league)
    if not isinstance(models, Mapping) or not models:
        raise SportsRegError('Give the models by name, such as {"Mine": margins}.')
    played, forecasts = league.played, {str(name): Forecast.of(model) for name, model in models.items()}
    if not all(forecast.kind.endswith("margin") for forecast in forecasts.values()):
        raise SportsRegError("Only margins can be scored here, and not chances or totals.")
    by_model = {name: each.on(league) for name, each in forecasts.items()}
    predicted = pd.DataFrame(by_model, played.index).dropna()
    judged, in_sample = games_to_judge(played["season"].loc[predicted.index], forecasts.values())
    predicted = predicted[judged]
    if len(predicted) < 2:
        raise MissingData("Fewer than two games in these seasons have both a prediction and a result.")
    spreads = games_with_spreads(played, league.sport)["market_margin"]
    # A few stray lines must not cut the test down to those few games.
    if 2 * predicted.index.isin(spreads.index).sum() > len(predicted):
        predicted = predicted.assign(**{MARKET: spreads}).dropna()
    games = played.loc[predicted.index]
    seasons = int(games["season"].min()), int(games["season"].max())
    return ModelErrors(predicted.sub(games["margin"], axis=0) ** 2, seasons, in_sample)


def lines_table(league: League, margins: pd.Series[float], totals: pd.Series[float]) -> pd.DataFrame:
    """A row for each predicted game, with its line as a sportsbook writes it. Unused columns are left out."""
    games = league.games.assign(predicted_home_margin=margins, predicted_total=totals)
    games = games.dropna(subset="predicted_home_margin")
    for name, margin, digits in (("predicted", "predicted_home_margin", 1), ("market", "market_margin", 2)):
        sides = zip(games[margin].tolist(), games["home"].tolist(), games["away"].tolist(), strict=True)
        lines = [format_favourite(*row, digits) or None for row in sides]
        games[f"{name}_line"] = pd.Series(lines, games.index, dtype=str)
    columns = [
        "season", "week", "date", "away", "home", "predicted_line", "market_line", "predicted_total",
        "market_total", "away_score", "home_score", "predicted_home_margin",
    ]  # fmt: skip
    return games[[column for column in columns if games.empty or games[column].notna().any()]]


def through_week(lines: pd.DataFrame, season: int, week: int) -> pd.DataFrame:
    """A `lines_table` without the games that come after that week."""
    return lines[(lines["season"] < season) | ((lines["season"] == season) & (lines["week"] <= week))]
