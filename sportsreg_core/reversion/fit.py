"""Fits the default model of a metric: talent that drifts, an opponent's effect, and noise."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from sportsreg_core.errors import MissingData
from sportsreg_core.estimate import Bools, Floats
from sportsreg_core.games.league import League
from sportsreg_core.games.metrics import DEFENCE, Metric, Observed, observe
from sportsreg_core.reversion.filter import plan_rounds
from sportsreg_core.reversion.likelihood import maximise
from sportsreg_core.reversion.result import ReversionFit
from sportsreg_core.reversion.tracking import (
    counted_rows,
    has_opponents,
    require_teams,
    venues,
)

_FEWEST_GAMES = 24


def fit_reversion(league: League, metric: str) -> ReversionFit:
    """Fit a named metric, a stat column, or a rate written "made / attempts", on the regular season."""
    fit = fit_metrics(league, [metric])[metric]
    if isinstance(fit, MissingData):
        raise fit
    return fit


def fit_metrics(league: League, names: Sequence[str]) -> dict[str, ReversionFit | MissingData]:
    """Fit several metrics at once, which is much quicker. One that cannot be fitted gives the reason."""
    rows, opponents, counted = league.regular_season, has_opponents(league), counted_rows(league)
    results: dict[str, ReversionFit | MissingData] = {}
    samples: dict[str, _Sample] = {}
    defences: dict[str, Metric] = {}
    for name in names:
        try:
            observed = observe(league, name)
            # A team's defence is its opponents' second role, so one fit serves both sides.
            if opponents and observed.metric.is_defence and name.removeprefix(DEFENCE) in samples:
                defences[name] = observed.metric
            else:
                samples[name] = _sample(rows, observed, counted)
        except MissingData as reason:
            results[name] = reason
    if samples:
        fits = _fit_samples(league, list(samples.values()), rows)
        results |= fits
        results |= {name: _as_defence(fits[name.removeprefix(DEFENCE)], defences[name]) for name in defences}
    return {name: results[name] for name in names}


def recent_seasons(league: League, season: int, team_games: int) -> League:
    """That season, with just enough earlier ones to hold this many team-games."""
    earlier = league.team_games.loc[league.team_games["season"] < season, "season"]
    return league.seasons(int(earlier.iloc[-team_games:].min()) if len(earlier) else season, season)


def games_in_season(league: League) -> int:
    """The games that a team plays in the longest regular season."""
    rows = league.team_games
    counts = ~rows["playoff"] & (rows["team"].isin(league.logged_teams) if league.logged_teams else True)
    sizes = rows.loc[counts, ["season", "team"]].value_counts()
    return int(sizes.groupby("season").median().max()) if len(sizes) else 0


@dataclass(frozen=True)
class _Sample:
    """One metric's regular-season games, less their season's mean and the home edge."""

    metric: Metric
    values: Floats
    centred: Floats
    weights: Floats
    home_edge: float
    typical_attempts: float
    teams: float
    """In an average season."""


def _sample(rows: pd.DataFrame, observed: Observed, counted: Bools) -> _Sample:
    label = observed.metric.label
    values, attempts = (
        np.asarray(observed.values, dtype=np.float64)[counted],
        observed.attempts.to_numpy(float)[counted],
    )
    seen = ~np.isnan(values)
    if not seen.any():
        raise MissingData(f"No finished regular-season game has a value for {label}.")
    seasons, teams = pd.factorize(rows["season"])[0], pd.factorize(rows["team"])[0]
    team_seasons = np.unique(seasons[seen] * len(rows) + teams[seen])
    teams_a_season = len(team_seasons) / len(np.unique(seasons[seen]))
    require_teams(teams_a_season, label)
    if seen.sum() < _FEWEST_GAMES or seen.sum() < 1.5 * len(np.unique(teams[seen])):
        raise MissingData(
            f"Telling talent from luck in {label} takes at least two games a team and {_FEWEST_GAMES} in all."
        )
    typical = float(np.nanmean(attempts))
    weights, known = np.where(seen, attempts / typical, 0.0), np.nan_to_num(values)
    season_means = np.bincount(seasons, known * weights) / np.maximum(np.bincount(seasons, weights), 1e-300)
    centred = np.where(seen, known - season_means[seasons], 0.0)
    if np.abs(centred).max() <= 1e-12 * np.abs(known).max():
        raise MissingData(f"{label} is the same in every game of a season, so there is nothing to explain.")
    venue = venues(rows) * seen
    home_edge = float((centred * weights) @ venue / max(weights @ venue**2, 1))
    return _Sample(
        observed.metric,
        values[seen],
        centred - home_edge * venue,
        weights,
        home_edge,
        typical,
        teams_a_season,
    )


def _fit_samples(league: League, samples: list[_Sample], rows: pd.DataFrame) -> dict[str, ReversionFit]:
    schedule = plan_rounds(rows, has_opponents(league))
    season_games = games_in_season(league)
    games = pd.factorize(rows["game"])[0] if len(league.games) else np.arange(len(rows))
    optima = maximise(
        schedule,
        np.column_stack([sample.centred for sample in samples])[schedule.order],
        np.column_stack([sample.weights for sample in samples])[schedule.order],
        games[schedule.order],
        season_games,
    )
    fits = {}
    for sample, optimum in zip(samples, optima, strict=True):
        weights = sample.weights[sample.weights > 0]
        floor = 0.0 if sample.values.min() >= 0 else -np.inf
        fits[sample.metric.name] = ReversionFit(
            metric=sample.metric,
            mean=float(np.average(sample.values, weights=weights)),
            home_edge=sample.home_edge,
            typical_attempts=sample.typical_attempts,
            game_noise=float(np.mean(1 / weights)),
            limits=(floor, 100.0 if sample.metric.unit == "%" else np.inf),
            team_games=len(weights),
            season_games=season_games,
            optimum=optimum.corrected_for_centring(sample.teams),
        )
    return fits


def _as_defence(fit: ReversionFit, metric: Metric) -> ReversionFit:
    return replace(fit, metric=metric, home_edge=-fit.home_edge, optimum=fit.optimum.with_roles_swapped())
