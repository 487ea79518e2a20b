"""The fade strategy: expect a streak to end, and bet against it.

A signal is z = (streak - league mean) / (SD of single games / sqrt(window)) beyond a threshold,
with the mean and SD as they stood at the time. A hit is a next game on the league mean's side of the
streak. Pure luck hits most of the time, so the same figures on shuffled games stand beside them,
and only the record against the spread says anything about profit.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from sportsreg_core.errors import MissingData, SportsRegError
from sportsreg_core.games.league import League, check_league
from sportsreg_core.games.metrics import Metric, observe
from sportsreg_core.reversion.pregame import pregame_tracks
from sportsreg_core.reversion.series import GameSeries, game_series
from sportsreg_core.reversion.shifts import Labels, find_shifts, reasons_to_last
from sportsreg_core.reversion.tracking import require_teams, trailing_mean
from sportsreg_core.stats import estimate
from sportsreg_core.stats.estimate import Bools, Estimate, Floats

COMBINED = "Combined signal"
THRESHOLDS = tuple(quarters / 4 for quarters in range(2, 13))
_FEWEST_FOR_SWEEP = 20


@dataclass(frozen=True, eq=False)
class FadeResults:
    """What came next after a set of signals, in the real games and in shuffled ones."""

    signals: int
    hit_rate: Estimate
    reversion: float
    """How far the next game moved from the streak towards the league mean, on average."""
    shuffled_hit_rate: float
    picks: "pd.Series[int]"
    """The bets, as `betting.fade_bets` grades them: by game, 1 for the home side and -1 for the away side."""

    def __repr__(self) -> str:
        rates = f"{self.hit_rate.value:.0%} reverted, and {self.shuffled_hit_rate:.0%} on shuffled games"
        return f"<FadeResults of {self.signals:,} signals: {rates}>"


@dataclass(frozen=True)
class FadeSignals:
    """Every streak of one length. Arrays run along the series; shuffled ones hold several shuffles."""

    z: Floats
    reversions: Floats
    """NaN where the team has no next game."""
    reasons_to_last: Labels
    """Why a streak may last and is not faded; empty if it is."""
    shuffled_z: Floats
    shuffled_reversions: Floats
    history: "FadeHistory"

    def results(self, threshold: float, side: int = 0) -> FadeResults:
        """What followed the signals beyond `threshold`: high ones for side 1, low ones for -1, or both."""

        def beyond(z: Floats) -> Bools:
            return np.asarray((side * z if side else np.abs(z)) > threshold)

        series, fired = self.history.series, beyond(self.z) & (self.reasons_to_last == "")
        real = self.reversions[fired & ~np.isnan(self.reversions)]
        chance = self.shuffled_reversions[beyond(self.shuffled_z)]
        hit_rate = estimate.share(float((real > 0).sum()), len(real))
        by_chance = estimate.share(float((chance > 0).sum()), len(chance)).value
        picks = series.picks(-np.sign(np.where(fired, self.z, 0)) * series.metric.better)
        return FadeResults(len(real), hit_rate, estimate.mean(real).value, by_chance, picks)

    def sweep(self) -> dict[float, FadeResults]:
        """The results at each threshold that leaves enough signals to go by."""
        results = {threshold: self.results(threshold) for threshold in THRESHOLDS}
        fewest = min(_FEWEST_FOR_SWEEP, results[THRESHOLDS[0]].signals)
        if not fewest:
            raise MissingData("No streak of this length stands out and has a next game: try a shorter one.")
        return {threshold: each for threshold, each in results.items() if each.signals >= fewest}

    def __repr__(self) -> str:
        return f"<FadeSignals {self.history.series.metric.name!r}: {np.isfinite(self.z).sum():,} streaks>"


@dataclass(frozen=True)
class FadeHistory:
    """A league's games as the fade strategy sees them, before a window or a threshold is chosen."""

    series: GameSeries
    mean: Floats
    sd: Floats
    shifts: pd.DataFrame

    def signals(self, window: int, skip_shifts: bool = True) -> FadeSignals:
        """Every streak of `window` games; with `skip_shifts`, those that may last are not faded."""
        series = self.series
        values = np.vstack([series.values, series.values[series.shuffles]])
        streaks = np.vstack([series.streaks(window), series.streaks(window, shuffled=True)])
        z = (streaks - self.mean) / self.sd * np.sqrt(window)
        following = np.where(series.ends_run, np.nan, np.roll(values, -1, axis=1))
        # Rounded, so that a next game equal to the streak is never a hit by a rounding error.
        moves = (np.sign(z) * (streaks - following)).round(9)
        reasons = np.where(skip_shifts, reasons_to_last(self.shifts, series.places, window, z[0]), "")
        graded = ~np.isnan(moves[1:])
        return FadeSignals(z[0], moves[0], reasons, z[1:][graded], moves[1:][graded], self)

    def __repr__(self) -> str:
        return f"<FadeHistory {self.series.metric.name!r}: {len(self.mean):,} games>"


def fade_history(
    league: League, names: Sequence[str], better: Mapping[str, int] | None = None
) -> FadeHistory:
    """Prepare to fade one metric, or several combined into one that is high when a team plays well.

    `better` overrules any metric's direction: 1 if high is good, -1 if low.

    >>> import sportsreg_core as sr
    >>> sr.fade_history(sr.load_sample(), ["sack_pct"]).signals(4).results(1.5).hit_rate.value > 0.7
    True
    """
    check_league(league)
    league = league.top_division()
    names = [names] if isinstance(names, str) else names
    if not names:
        raise SportsRegError("Choose at least one metric to fade.")
    each = [game_series(league, name) for name in names]
    metrics = [one.metric.turned((better or {}).get(name)) for name, one in zip(names, each, strict=True)]
    series = replace(each[0], metric=metrics[0])
    require_teams(len(league.regular_season["team"].unique()), series.metric.label)
    if len(names) > 1:
        league = replace(league, team_games=league.team_games.assign(**{COMBINED: _combine(league, metrics)}))
        series = game_series(league, COMBINED)
        passing = any(metric.quarterback for metric in metrics)
        series = replace(series, metric=replace(series.metric, better=1, quarterback=passing))
    name = series.metric.name
    mean, sd = (column[series.rows, 0] for column in _standing(league, [series.metric])[1:])
    shifts = find_shifts(league, series, pregame_tracks(league, [name])[name].surprise, league.season_games)
    return FadeHistory(series, mean, sd, shifts)


def _combine(league: League, metrics: Sequence[Metric]) -> Floats:
    """The mean of a game's z-scores, each turned so that high is good; a missing one counts as 0."""
    values, mean, sd = _standing(league, metrics)
    z = (values - mean) / sd * [metric.better for metric in metrics]
    return np.where(np.isnan(values).all(axis=1), np.nan, np.nan_to_num(z).mean(axis=1))


def _standing(league: League, metrics: Sequence[Metric]) -> tuple[Floats, Floats, Floats]:
    """Each game's value, with the league's mean and SD of single games just after it: a column a metric."""
    observed = [observe(league, metric.name) for metric in metrics]
    values = np.column_stack([each.values for each in observed])
    weights = np.column_stack([each.totals[-1] for each in observed]) * league.counted[:, None]
    slates = league.team_games["slate"].to_numpy()
    mean = trailing_mean(slates, values, weights)[1]
    variance = trailing_mean(slates, values**2, weights)[1] - mean**2
    return values, mean, np.sqrt(np.where(variance > 1e-12 * mean**2, variance, np.nan))
