"""A fitted metric: how much of it is talent, how soon that shows, how long it lasts, and its forecasts."""

from dataclasses import dataclass, replace
from functools import cache, cached_property

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from sportsreg_core.errors import MissingData
from sportsreg_core.games.league import League, check_league
from sportsreg_core.games.metrics import Metric, observe
from sportsreg_core.reversion.filter import TalentDrift
from sportsreg_core.reversion.likelihood import Optimum, drift_at
from sportsreg_core.reversion.series import REAL_PART, check_window
from sportsreg_core.reversion.tracking import (
    TalentParameters,
    TalentTrack,
    game_weights,
    track,
)
from sportsreg_core.stats.estimate import BAND, Estimate, Floats, Ints, check_level, z_score

LEVEL = 0.9
"""The probability held by the interval of a fitted parameter."""

_DRAWS = 3000
_RECENT_MISSES = 750
_FEWEST_MISSES = 100
_RECENT_GAMES = 6  # behind a player's usual workload


@dataclass(frozen=True)
class ReversionFit:
    """How much of a metric is talent and how long that lasts, with forecasts for any league.

    value = league mean + home edge + talent + opponent's effect + noise / sqrt(attempts / typical attempts)
    """

    metric: Metric
    mean: float
    home_edge: float
    """Added at home and taken off away."""
    typical_attempts: float
    """In a team's average game, or in a regular player's."""
    game_noise: float
    """The noise variance of an average game over that of a game with typical attempts."""
    spacing: float
    """Games played for each one with a value: about 2 for close games, and 1 for most metrics."""
    game_luck: float
    """The share of a typical game's noise that more attempts would not wash out; 0 for teams."""
    limits: tuple[float, float]
    """What a game's value cannot go beyond, as 0 and 100 for a percentage."""
    team_games: int
    season_games: int
    optimum: Optimum

    @property
    def drift(self) -> TalentDrift:
        """The fitted spread and persistence of talent and of the opponent's effect."""
        return drift_at(self.optimum.point, self.optimum.season_games)

    @property
    def noise_sd(self) -> float:
        """The luck in one game with typical attempts."""
        return float(np.exp(self.optimum.point[-1] / 2))

    @property
    def talent_sd(self) -> float:
        """How far teams' true levels spread around the league mean."""
        return self.talent_sd_interval().value

    @property
    def stabilization_games(self) -> float:
        """The games at which an average is half signal: noise variance / talent variance.

        Infinite if the data shows no talent at all.
        """
        return self.stabilization_interval().value

    @property
    def stabilization_attempts(self) -> float:
        """The games to stabilise as attempts: dropbacks, carries, shots or whatever the rate is of."""
        return self.stabilization_games * self.typical_attempts

    @property
    def half_life(self) -> float:
        """The games in which half of a real edge fades: ln 2 / theta. Infinite if no fading is seen."""
        return self.half_life_interval().value

    def talent_sd_interval(self, level: float = LEVEL) -> Estimate:
        """The spread of true levels, with its interval."""
        drift, noise = self._draws
        return _estimate(np.sqrt(drift.variance[0] * noise), level)

    def stabilization_interval(self, level: float = LEVEL) -> Estimate:
        """The games to stabilise, with their interval."""
        return _estimate(_reciprocal(self._draws[0].variance[0]), level)

    def half_life_interval(self, level: float = LEVEL) -> Estimate:
        """The talent half-life with its interval: 0 to infinity where there may be no talent to fade."""
        estimate = _estimate(np.log(2) * _reciprocal(-np.log(self._draws[0].keep[0])), level)
        unknown = np.isinf(self.stabilization_interval(level).high)
        return replace(estimate, low=0.0, high=np.inf) if unknown else estimate

    def real_share(self, window: int, level: float = LEVEL) -> Estimate:
        """What is left, in the very next game, of a distance from the mean over `window` games.

        Cov(next talent, streak) / Var(streak), where talent h games apart has correlation keep^h.
        """
        return _estimate(self._streak_moments(window)[0] * self._draws[0].keep[0] ** self.spacing, level)

    def after_streak(self, window: int, distance: float) -> tuple[float, float]:
        """A team's edge at the end of a streak that far from the mean, and that edge's variance."""
        slope, streak_variance = (float(moment[0]) for moment in self._streak_moments(window))
        return slope * distance, float(self.drift.variance[0]) - slope**2 * streak_variance

    def games_later(self, edge: float, variance: float, games: Ints) -> tuple[Floats, Floats]:
        """A talent's distance from the mean and its variance, that many games with a value later."""
        kept, settled = self.drift.keep[0] ** (self.spacing * games), self.drift.variance[0]
        return edge * kept, settled + kept**2 * (variance - settled)

    def forecast(self, league: League) -> "pd.Series[float]":
        """The expected value in each row of `league.team_games`, from games of earlier slates only."""
        forecast = np.clip(self.track(league).forecast, *self.limits)
        return pd.Series(forecast, league.team_games.index, name=self.metric.name)

    def forecast_interval(self, league: League, level: float = BAND) -> pd.DataFrame:
        """Each row's `forecast`, with the `low` and `high` that hold this share of games.

        A game's value is seldom normal and its spread changes with the era, so the width comes from the
        league's most recent misses. Until there are enough of those it comes from the fitted variances.
        A player's is for a game in which he has at least half of a regular's attempts.
        """
        forecast = self.forecast(league)
        half = self.half_widths(league, forecast, level)
        table = pd.DataFrame({"forecast": forecast, "low": forecast - half, "high": forecast + half})
        return table.clip(*self.limits)

    def half_widths(self, league: League, forecast: ArrayLike, level: float = BAND) -> Floats:
        """How far each row's interval reaches to either side of its `forecast`."""
        check_level(level)
        observed, slates = observe(league, self.metric.name), league.team_games["slate"]
        counts, width = league.counted, np.ones(len(slates))
        if league.position:
            workloads = (observed.attempts / self.typical_attempts).fillna(0)
            counts = counts & (workloads >= REAL_PART).to_numpy()
            width = (
                game_weights(_usual_workloads(workloads, league.team_games["team"]), self.game_luck) ** -0.5
            )
        misses = ((observed.values - np.asarray(forecast)).abs() / width)[counts].dropna()
        recent = misses.rolling(_RECENT_MISSES, min_periods=_FEWEST_MISSES).quantile(level)
        half = np.append(np.nan, recent)[np.searchsorted(slates[misses.index], slates)]
        fitted_sd = self.noise_sd * np.sqrt(self.game_noise + self.drift.variance.sum())
        return width * np.where(np.isnan(half), z_score(level) * fitted_sd, half)

    def track(self, league: League) -> TalentTrack:
        """Follow every team's talent through a league, before and after each game."""
        check_league(league)
        if league.team_games.empty:
            raise MissingData("This data has no games to forecast.")
        return track(league, [observe(league, self.metric.name)], [self.parameters])[0]

    def talent_table(self, track: TalentTrack) -> pd.DataFrame:
        """The team's true level as estimated after each game, `talent`, with `low` and `high` for 80%."""
        return self.banded(track.league_mean_after + track.talent_after, track.variance_after)

    def banded(self, talent: Floats, variance: Floats) -> pd.DataFrame:
        """A table of `talent` with its 80% band, for a variance in units of the noise variance."""
        # A fit that finds no talent has not ruled it out, so the band keeps what the fit may have missed.
        missed = self._draws[0].variance[0].mean() - self.drift.variance[0]
        half = z_score(BAND) * self.noise_sd * np.sqrt(np.maximum(variance, missed))
        return pd.DataFrame({"talent": talent, "low": talent - half, "high": talent + half}).clip(
            *self.limits
        )

    @property
    def parameters(self) -> TalentParameters:
        """All that the filter needs of this fit."""
        return TalentParameters(self.drift, self.mean, self.home_edge, self.typical_attempts, self.game_luck)

    @cached_property
    def _draws(self) -> tuple[TalentDrift, Floats]:
        """The best parameters and then many plausible ones, with the noise variance of each."""
        optimum = self.optimum
        sizes, axes = np.linalg.eigh(optimum.covariance)
        root = axes * np.sqrt(np.maximum(sizes, 0)) @ axes.T
        points = optimum.point[:, None] + root @ _normal_draws(len(root))
        # Far beyond anything that a league can show, and small enough for exp().
        points[:, 1:] = np.minimum(points[:, 1:], 100)
        return drift_at(points, optimum.season_games), np.exp(points[-1])

    def _streak_moments(self, window: int) -> tuple[Floats, Floats]:
        """For each draw, the slope of talent at a streak's end on the streak, and the streak's variance."""
        check_window(window)
        drift, _ = self._draws
        talent, opponent = drift.variance
        lags = np.arange(window)
        alike = np.exp(np.outer(np.log(drift.keep[0]), self.spacing * lags))
        pairs = np.where(lags == 0, window, 2 * (window - lags)) / window**2
        # A streak is total over total, so the extra noise of games with few attempts soon washes out.
        pooled = 1 / self.spacing
        noise = pooled + (self.game_noise - pooled) / window
        streak_variance = talent * (alike @ pairs) + (opponent + noise) / window
        return talent * alike.mean(axis=1) / streak_variance, streak_variance

    def __repr__(self) -> str:
        return (
            f"<ReversionFit {self.metric.name!r}: talent SD {self.talent_sd:.3g}, stabilises in "
            f"{self.stabilization_games:.3g} games, half-life {self.half_life:.3g} games>"
        )


def _usual_workloads(workloads: "pd.Series[float]", players: "pd.Series[str]") -> Floats:
    """Each player's mean workload in the games just before each one, and at least that of a real part."""
    before = workloads.groupby(players).cumsum() - workloads
    recent = before - before.groupby(players).shift(_RECENT_GAMES, fill_value=0.0)
    games = np.clip(workloads.groupby(players).cumcount(), 1, _RECENT_GAMES)
    return np.asarray(np.maximum(recent / games, REAL_PART))


@cache
def _normal_draws(size: int) -> Floats:
    """A column of zeros and then fixed standard normal draws, so that an interval is the same every time."""
    draws = np.random.default_rng(0).standard_normal((size, _DRAWS // 2))
    return np.column_stack([np.zeros(size), draws, -draws])


def _estimate(draws: Floats, level: float) -> Estimate:
    check_level(level)
    low, high = np.quantile(draws[1:], [0.5 - level / 2, 0.5 + level / 2], method="nearest")
    return Estimate(float(draws[0]), float(low), float(high), level)


def _reciprocal(values: Floats) -> Floats:
    return np.where(values > 1e-9, 1 / np.maximum(values, 1e-9), np.inf)
