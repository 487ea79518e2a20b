"""Metrics: what a team did in each game, and how many attempts stand behind it.

A metric is named by the catalogue in data/metrics.toml, by a stat column, or by two columns as
"made / attempts". The same thing measured on a team's opponents (its defence) is `opp_<name>`.
"""

from __future__ import annotations

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from functools import cache
from typing import TYPE_CHECKING, Literal

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from sportsreg_core.errors import MissingData, SportsRegError
from sportsreg_core.shipped import read_toml
from sportsreg_core.stats.estimate import Bools, Floats

if TYPE_CHECKING:
    from sportsreg_core.games.league import League

DEFENCE = "opp_"
_MARGIN = {"points_for": 1, "points_against": -1}
# In a sport that the catalogue does not list, a game is close if it is this share of the usual margin.
_CLOSE_SHARE = 0.6
_SAME_RATE = 0.999  # the correlation at which a file's column is a named rate, rounded or rescaled
_FEWEST_TO_CORRELATE = 8
_USUAL_PART = 0.25  # of a position's games with an attempt: a receiver's rare pass is not his trade

Sum = Mapping[str, float]
"""Columns to add up, each with its multiplier."""


@dataclass(frozen=True)
class RateTerm:
    """One term of a metric: made / attempts + plus, held within `limits`."""

    made: Sum
    plus: float = 0.0
    limits: tuple[float, float] = (-np.inf, np.inf)
    attempts: Sum = field(default_factory=dict)
    """Given for every term or none, where they differ in their attempts, as shooting and saving do in PDO."""


@dataclass(frozen=True)
class Metric:
    """A figure for each team and game: `scale` times the sum of its `parts`."""

    name: str
    label: str
    parts: tuple[RateTerm, ...]
    attempts: Sum = field(default_factory=dict)
    unit: str = ""
    scale: float = 1.0
    close: Mapping[str, float] = field(default_factory=dict)
    better: int = 1
    """1 if a team wants it high, -1 if low."""
    direction: Literal["known", "learned", "assumed"] = "known"
    """Where `better` comes from: the catalogue, the metric's relation to the margin, or neither."""
    divided: bool = False
    """Whether the file has done the division already, so that `attempts` only weighs its games."""
    quarterback: bool = False
    """Whether a new starting quarterback is a known change point."""
    is_defence: bool = False
    """Whether this is another metric measured on the team's opponents."""
    players: bool = False
    """Whether it is listed for players only."""
    not_in: Collection[str] = ()
    """The sports that have a truer metric for the same thing."""

    @property
    def columns(self) -> set[str]:
        """The columns that it is made from."""
        return {column for part in self.parts for column in part.made} | set(self.attempts)

    @property
    def attempts_name(self) -> str:
        """What its attempts are, such as "carries" or "shots against"; "games" for a figure per game."""
        if len(self.attempts) == 1:
            return next(iter(self.attempts)).replace("_", " ")
        return "attempts" if self.attempts else "games"

    def turned(self, better: int | None) -> Metric:
        """The metric with this direction (1 if high is good, -1 if low); with None, as it is."""
        if better not in (None, 1, -1):
            raise SportsRegError("A direction is 1 if a team wants the figure high, or -1 if low.")
        return self if better is None else replace(self, better=better)

    def average(self, totals: Floats) -> Floats:
        """The figure over several games, total over total, from the sum of their `MetricValues.totals`."""
        terms = []
        for place, part in enumerate(self.parts):
            attempts = totals[len(self.parts) + place] if part.attempts else totals[-1]
            rate = totals[place] / np.where(attempts > 0, attempts, np.nan)
            terms.append(np.clip(rate + part.plus, *part.limits))
        return np.asarray(self.scale * np.sum(terms, axis=0))

    def __repr__(self) -> str:
        return f"<Metric {self.name!r}: {self.label}, better {'high' if self.better > 0 else 'low'}>"


@dataclass(frozen=True, repr=False)
class MetricValues:
    """A metric in each row of `team_games`. A game with no attempts has no value; an unknown one, neither."""

    metric: Metric
    values: pd.Series[float]
    attempts: pd.Series[float]
    totals: Floats
    """What adds up over games: a column a game, and rows for what each part made, for any attempts of the
    parts' own, and last for the metric's attempts."""


def observe(league: League, name: str) -> MetricValues:
    """What happened in each row of `team_games`, for the metric of that name."""
    return _measure(league, find_metric(league, name))


def find_metric(league: League, name: str) -> Metric:
    """The metric of that name. A league's own column comes before the catalogue's formula."""
    if not isinstance(name, str):
        raise SportsRegError('Give one metric by its name, such as "scoring_margin".')
    metric = _look_up(league, name, set(numeric_columns(league)))
    return _learn(league, metric) if metric.direction == "assumed" else metric


def named_metrics(league: League) -> list[Metric]:
    """The catalogue's metrics that this league has the columns for, each offence before its defence."""
    columns = set(numeric_columns(league))
    metrics = [m for m in _catalogue_for(league).values() if m.columns <= columns and m.name not in columns]
    if league.position is None:
        return [m for m in metrics if not m.players]
    rows = league.team_games
    return [m for m in metrics if m.attempts and np.mean(_add_up(rows, m.attempts) > 0) >= _USUAL_PART]


def available_metrics(league: League) -> list[Metric]:
    """The named metrics, then every other stat column, of which `find_metric` may learn more."""
    named, columns = named_metrics(league), numeric_columns(league)
    repeats = {c for m in named if len(m.columns) == 1 for c in m.columns}
    present = set(columns)
    return named + [_column_metric(c, c, present) for c in columns if c not in repeats]


def numeric_columns(league: League) -> list[str]:
    """The columns of `team_games` that a metric can be made from."""
    rows = league.team_games
    has_games = league.position is None and rows["game"].notna().any()
    scores = [c for c in _MARGIN if has_games or rows[c].notna().any()]
    return scores + league.stats


def rate_columns() -> set[str]:
    """Every column that one of the catalogue's rates is made from."""
    return {column for metric in _catalogue().values() if metric.attempts for column in metric.columns}


def rate_name(made: str, attempts: str) -> str:
    """The name of the metric that is one column divided by another."""
    return f"{made} / {attempts}"


def _look_up(league: League, name: str, columns: set[str]) -> Metric:
    if column := _column(league, name, columns):
        return _column_metric(name, column, columns)
    if known := _catalogue_for(league).get(name):
        if lacking := ", ".join(sorted(known.columns - columns)):
            raise MissingData(f"{known.label} needs columns that this data lacks: {lacking}.")
        return known
    for slash in (place for place, letter in enumerate(name) if letter == "/"):
        made, attempts = (
            _column(league, side.strip(), columns) for side in (name[:slash], name[slash + 1 :])
        )
        if made and attempts:
            top = _column_metric(name, made, columns)
            label = f"{made} per {attempts}"
            return Metric(name, label, top.parts, {attempts: 1}, better=top.better, direction="assumed")
    choices = ", ".join(metric.name for metric in available_metrics(league)[:8]) or "none"
    raise MissingData(f"There is no metric or column called {name}. This data has: {choices}.")


def _measure(league: League, metric: Metric) -> MetricValues:
    rows = league.team_games
    attempts = _add_up(rows, metric.attempts) if metric.attempts else np.ones(len(rows))
    made = [_add_up(rows, part.made) for part in metric.parts]
    if metric.divided:
        made = [np.where(attempts > 0, rate * attempts, 0) for rate in made]
    if metric.close:
        attempts = attempts * _is_close(league, metric.close)
    if not metric.attempts:
        # A figure per game meets its limits game by game: a win by 7 is one win.
        made = [np.clip(m + p.plus, *p.limits) - p.plus for m, p in zip(made, metric.parts, strict=True)]
    attempts = np.where(np.isfinite(sum(made) + attempts) & (attempts >= 0), attempts, np.nan)
    own_attempts = [_add_up(rows, part.attempts) for part in metric.parts if part.attempts]
    totals = np.where(attempts > 0, [*made, *own_attempts, attempts], 0.0)
    values = pd.Series(metric.average(totals), rows.index, name=metric.name)
    return MetricValues(metric, values, pd.Series(attempts, rows.index), totals)


def _learn(league: League, metric: Metric) -> Metric:
    """What the games say of a figure that the catalogue lacks: that it is a known rate, or its direction."""
    values = _measure(league, metric).values
    if not metric.attempts:
        for rate in named_metrics(league):
            if rate.attempts and _correlation(values, _measure(league, rate).values) > _SAME_RATE:
                return replace(
                    metric, attempts=rate.attempts, divided=True, better=rate.better, direction="known"
                )
    if link := _correlation(values, _add_up(league.team_games, _MARGIN)):
        return replace(metric, better=int(np.sign(link)), direction="learned")
    return metric


def _correlation(first: ArrayLike, second: ArrayLike) -> float:
    """0 where too few games have both, or either never changes."""
    both = pd.DataFrame(np.column_stack([first, second]))
    return float(both.corr(min_periods=_FEWEST_TO_CORRELATE).fillna(0).to_numpy()[0, 1])


def _catalogue_for(league: League) -> dict[str, Metric]:
    metrics = _catalogue(f"{league.rules.score_name}s")
    return {name: metric for name, metric in metrics.items() if league.sport not in metric.not_in}


@cache
def _catalogue(scores: str = "points") -> dict[str, Metric]:
    metrics = {}
    for name, declared in read_toml("metrics")["metrics"].items():
        entry = dict(declared)
        if entry.get("unit") == "points":  # goals or runs, in the sport's own word
            titles = entry.keys() & {"label", "defence"}
            entry |= {key: entry[key].replace("Points", scores.capitalize()) for key in titles}
            entry["unit"] = scores
        parts = tuple(RateTerm(**part) for part in entry.pop("parts", None) or [{"made": entry.pop("made")}])
        better = -1 if entry.pop("better", "high") == "low" else 1
        defence = entry.pop("defence", None)
        metrics[name] = metric = Metric(name, parts=parts, better=better, **entry)
        if defence:
            metrics[DEFENCE + name] = replace(
                metric,
                name=DEFENCE + name,
                label=defence,
                parts=tuple(replace(part, made=_opposing(part.made)) for part in parts),
                attempts=_opposing(metric.attempts),
                better=-better,
                quarterback=False,
                is_defence=True,
            )
    return metrics


def _opposing(columns: Sum) -> Sum:
    """The same sum from the other side of the game."""
    facing = {"points_for": "points_against", "points_against": "points_for"}
    facing |= {column: column.removeprefix(DEFENCE) for column in columns if column.startswith(DEFENCE)}
    return {facing.get(column, DEFENCE + column): times for column, times in columns.items()}


def _column(league: League, name: str, columns: set[str]) -> str | None:
    column = name if name in columns else league.stat_aliases.get(name)
    return column if column in columns else None


def _column_metric(name: str, column: str, columns: set[str]) -> Metric:
    parts = (RateTerm({column: 1}),)
    if known := _catalogue().get(column):
        attempts = known.attempts if set(known.attempts) <= columns else {}
        return replace(
            known, name=name, parts=parts, attempts=attempts, divided=True, unit="", scale=1.0, close={}
        )
    own = column.removeprefix(DEFENCE)
    listed = read_toml("metrics")["better"]
    better = -1 if own in listed["low"] else 1 if own in listed["high"] else None
    metric = Metric(name, name, parts, better=better or 1, direction="known" if better else "assumed")
    if own != column and own in columns:
        return replace(metric, label=f"Opponents' {own}", better=-metric.better, is_defence=True)
    return replace(metric, better=-metric.better) if own != column else metric


def _add_up(rows: pd.DataFrame, columns: Sum) -> Floats:
    terms = (times * rows[column].to_numpy(float) for column, times in columns.items())
    return sum(terms, np.zeros(len(rows)))


def _is_close(league: League, limits: Mapping[str, float]) -> Bools:
    rows = league.team_games
    size = np.abs(_add_up(rows, _MARGIN))
    if league.sport and league.sport in limits:
        return size <= limits[league.sport]
    # The usual margin so far, so that later games never change which earlier ones were close.
    usual = pd.Series(size).expanding().mean().groupby(rows["slate"].to_numpy()).transform("last")
    return np.asarray(size <= np.maximum(1, _CLOSE_SHARE * usual))
