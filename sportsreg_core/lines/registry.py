"""Every model that can forecast a league's games, by name. To add a model, add it to MODELS."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from typing import get_args

import pandas as pd

from sportsreg_core.errors import MissingData
from sportsreg_core.games.league import League, check_league
from sportsreg_core.lines.builder import Choice, Lines, build_lines
from sportsreg_core.lines.forecast import Forecast
from sportsreg_core.lines.ratings import RATINGS, RATINGS_WITH_LINES, Ratings, fit_ratings
from sportsreg_core.lines.settings import Target
from sportsreg_core.lines.yards import YARDS_TO_POINTS, has_yards
from sportsreg_core.margins.market import has_market
from sportsreg_core.prices.checks import check_word

BUILT, YARDS_MODEL, NFELO = "Built model", "Yards to points", "nfelo"

# Each is given the model builder's choice too. The first is the default.
MODELS: dict[str, Callable[[League, Choice], Ratings | Lines]] = {
    RATINGS: lambda league, _: fit_ratings(league),
    RATINGS_WITH_LINES: lambda league, _: fit_ratings(league, use_lines=True),
    BUILT: build_lines,
    YARDS_MODEL: lambda league, _: build_lines(league, YARDS_TO_POINTS),
}
_NEEDS = {RATINGS_WITH_LINES: has_market, YARDS_MODEL: has_yards}


def model_names(league: League, target: Target = "margins") -> list[str]:
    """The models that can forecast this league's margins or totals: ours, then those in its files.

    >>> import sportsreg_core as sr
    >>> sr.model_names(sr.load_sample())
    ['Power ratings', 'Built model', 'Yards to points']
    """
    check_league(league)
    check_word(target, get_args(Target), "The target")
    ours = [name for name in MODELS if name not in _NEEDS or _NEEDS[name](league)]
    return list(dict.fromkeys([*ours, *_columns(league, target)]))


def own_models(league: League, target: Target = "margins") -> list[str]:
    """The models in the user's own files, of which only they know when the forecasts were made."""
    return [name for name in _columns(league, target) if name != NFELO]


def default_model(league: League, target: Target = "margins") -> str:
    """The model to start with: the user's own if there is one, and otherwise our best for the league."""
    return (own_models(league, target) or model_names(league, target))[0]


def make_forecast(
    league: League, name: str, choice: Choice | None = None, target: Target = "margins"
) -> Forecast:
    """The forecast of any of `model_names` for every game. `choice` sets up the built model.

    >>> import sportsreg_core as sr
    >>> sr.make_forecast(sr.load_sample(), "Power ratings", target="totals").kind
    'expected_total'
    """
    if str(name) not in (names := model_names(league, target)):
        raise MissingData(f"There is no model {name!r} of these {target}: choose from {', '.join(names)}.")
    if name not in _columns(league, target):
        made = MODELS[name](league, Choice() if choice is None else choice)
        return replace(Forecast.of(made.margins if target == "margins" else made.totals), name=name)
    forecast = Forecast(league.models[name], league.model_kinds[name], name=name)
    if name == NFELO:
        # Its history is recomputed with its latest parameters, and knows who started at quarterback.
        return replace(forecast, tuned_through=league.season_labels[-1], known_by="kickoff")
    return forecast


def _target_of(league: League, name: str) -> Target:
    return "totals" if league.model_kinds.get(name) == "expected_total" else "margins"


def _columns(league: League, target: Target) -> list[str]:
    """The models in the league's files that forecast this target."""
    return [name for name in league.models.columns if _target_of(league, name) == target]


def as_forecast(league: League, model: Forecast | pd.Series[float] | str) -> Forecast:
    """All that is known of a model given as a Forecast, a Series, a column of `league.models` or a name."""
    check_league(league)
    if isinstance(model, str):
        return make_forecast(league, model, target=_target_of(league, model))
    forecast = Forecast.of(model)
    if isinstance(model, pd.Series) and model.name in league.models:
        column = as_forecast(league, str(model.name))
        if column.has_values(forecast.values):
            return replace(column, values=forecast.values)
    return forecast
