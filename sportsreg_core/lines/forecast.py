"""A forecast: a value for each game, with what a fair test of those values has to know about them."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Literal, get_args

import numpy as np
import pandas as pd

from sportsreg_core.errors import SportsRegError
from sportsreg_core.games.league import League, ModelKind, check_league
from sportsreg_core.prices.checks import check_word
from sportsreg_core.stats.estimate import Bools

KnownBy = Literal["open", "kickoff"]

_SCORES = ["home_score", "away_score"]
# Two copies of one league can differ in a few games, through a corrected score or a cancelled fixture.
_MOST_MISMATCHED = 0.1


@dataclass(frozen=True, eq=False)
class Forecast:
    """A model's value for each game, by game id. It is the home side's, and a draw is half a win.

    >>> import sportsreg_core as sr
    >>> mine = pd.Series(2.5, sr.load_sample().games.index)
    >>> sr.Forecast(mine, known_by="open", name="Mine")
    <Forecast by Mine: expected_margin in 2,816 games, known before the open>
    """

    values: pd.Series[float]
    kind: ModelKind = "expected_margin"
    tuned_through: int | None = None
    """The last season that the model's constants were tuned on: only later ones are a fair test."""
    known_by: KnownBy | None = None
    """Whether the values could be known before the line opened or only by kickoff; None if nobody knows."""
    name: str = "the model"
    opening_values: pd.Series[float] | None = None
    """For a model that uses late news, what it would have said before the line opened."""
    made_on: pd.DataFrame | None = None
    """For SportsReg's own models, the games of the league that they were run on."""

    def __post_init__(self) -> None:
        check_word(self.kind, get_args(ModelKind), "A forecast's kind")
        if self.known_by is not None:
            check_word(self.known_by, get_args(KnownBy), "The time that a forecast is known by")
        if not isinstance(self.tuned_through, int | np.integer | None):
            raise SportsRegError("The last season that a model was tuned on is a whole number, such as 2014.")
        if not isinstance(self.values, pd.Series) or not self.values.index.is_unique:
            raise SportsRegError("A model must be a Series on the index of league.games, one value a game.")
        try:
            values = self.values.astype(float).replace([np.inf, -np.inf], np.nan)
        except (TypeError, ValueError):
            raise SportsRegError("A model's values must be numbers, and some of these are not.") from None
        if self.kind == "win_probability" and not values.dropna().between(0, 1).all():
            raise SportsRegError("A win probability lies between 0 and 1, such as 0.62.")
        values.attrs = {}
        object.__setattr__(self, "values", values)

    @classmethod
    def of(cls, model: Forecast | pd.Series[float]) -> Forecast:
        """The forecast in a Series: all that `to_series` knew of it, or nothing but a bare one's values."""
        if isinstance(model, Forecast):
            return model
        given, tag = cls(model), model.attrs.get("forecast") if isinstance(model, pd.Series) else None
        if not isinstance(tag, _Tag):
            return given
        source = tag.forecast
        if not source.has_values(given.values):
            # Whatever was mixed in may be later news, and cannot be taken out again.
            known_by = None if source.known_by == "open" else source.known_by
            source = replace(source, known_by=known_by, name=given.name, opening_values=None)
        return replace(source, values=given.values)

    def to_series(self) -> pd.Series[float]:
        """The values as a Series that remembers the rest, through `.loc`, `.reindex` and the like."""
        series, tag = self.values.rename(self.kind), _Tag(self.name)
        tag.forecast = self
        series.attrs = {"forecast": tag}
        return series

    def has_values(self, values: pd.Series[float]) -> bool:
        """Whether these are the forecast's own values, for all of its games or some."""
        values = values.dropna()
        return bool(np.array_equal(values, self.values.reindex(values.index)))

    def at_open(self) -> Forecast:
        """The forecast as it stood before the line opened, where that is known; or else this one."""
        if self.opening_values is None:
            return self
        values = self.opening_values.reindex(self.values.index).where(self.values.notna())
        return replace(self, values=values, known_by="open", opening_values=None)

    def on(self, league: League) -> pd.Series[float]:
        """The values on the index of `league.games`. Another league's forecast is refused."""
        check_league(league)
        games = league.games
        shared = self.values.index.intersection(games.index)
        if shared.empty and not games.empty:
            raise SportsRegError("None of this model's labels is a game here: use the index of league.games.")
        if _other_schedule(self.values.index, games.index, shared) or self._other_scores(games, shared):
            raise SportsRegError("These forecasts are for another league's games. Make them on this one.")
        return self.values.reindex(games.index)

    def _other_scores(self, games: pd.DataFrame, shared: pd.Index[str]) -> bool:
        if self.made_on is None:
            return False
        gaps = (self.made_on[_SCORES].reindex(shared) - games[_SCORES].reindex(shared)).dropna()
        return bool(gaps.any(axis=1).sum() > _MOST_MISMATCHED * len(gaps))

    def __repr__(self) -> str:
        tuned = "" if self.tuned_through is None else f", tuned through {self.tuned_through}"
        known = {"open": ", known before the open", "kickoff": ", known by kickoff", None: ""}[self.known_by]
        return f"<Forecast by {self.name}: {self.kind} in {self.values.count():,} games{tuned}{known}>"


def games_to_judge(seasons: pd.Series[int], forecasts: Iterable[Forecast]) -> tuple[Bools, bool]:
    """Which games to score these forecasts on, and whether that is in sample.

    They are the games after every forecast's tuning seasons or, if there are none, all of them.
    """
    tuned = [forecast.tuned_through for forecast in forecasts if forecast.tuned_through is not None]
    later = seasons.to_numpy() > max(tuned, default=-np.inf)
    in_sample = len(later) > 0 and not later.any()
    return later | in_sample, in_sample


def _other_schedule(labels: pd.Index[str], games: pd.Index[str], shared: pd.Index[str]) -> bool:
    """Whether, in the seasons that they share, each has many games that the other lacks."""

    def seasons(ids: pd.Index[str]) -> pd.Index[str]:
        # A game's id starts with its season.
        return ids.astype(str).str.replace("_.*", "", regex=True)

    unmatched = (seasons(ids.difference(shared, sort=False)) for ids in (labels, games))
    both = seasons(shared).unique()
    return bool(min(each.isin(both).sum() for each in unmatched) > _MOST_MISMATCHED * len(shared))


class _Tag(str):
    """A forecast inside `Series.attrs`, which pandas copies at every step and saves as JSON: hence text."""

    forecast: Forecast

    def __deepcopy__(self, memo: object) -> _Tag:
        return self
