"""A fitted metric: how much of it is talent, how soon that shows, how long it lasts, and its forecasts."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from sportsreg_core.errors import MissingData
from sportsreg_core.games.league import League, check_league
from sportsreg_core.games.metrics import Metric, observe
from sportsreg_core.reversion.likelihood import Optimum
from sportsreg_core.reversion.series import REAL_PART, GameSeries, check_window
from sportsreg_core.reversion.textbook import fit_textbook
from sportsreg_core.reversion.tracking import TalentParameters, TalentTrack, game_weights, track
from sportsreg_core.stats.estimate import BAND, LEVEL, Estimate, Floats, check_level, z_score

_MOST_GAMES_AHEAD = 12
_RECENT_MISSES = 750
_FEWEST_MISSES = 100
_RECENT_GAMES = 6  # behind a player's usual workload


@dataclass(frozen=True)
class ReversionFit(TalentParameters):
    """How much of a metric is talent and how long that lasts, with forecasts for any league.

    value = league mean + home edge + talent + opponent's effect + noise / sqrt(attempts / typical attempts)
    """

    metric: Metric
    game_noise: float
    """The noise variance of an average game over that of a game with typical attempts."""
    spacing: float
    """Games played for each one with a value: about 2 for close games, and 1 for most metrics."""
    limits: tuple[float, float]
    """What a game's value cannot go beyond, as 0 and 100 for a percentage."""
    team_games: int
    season_games: int
    optimum: Optimum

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
        """The games at which an average is half signal: noise / talent variance. Infinite with no talent."""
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
        drift, noise = self.optimum.draws
        return _estimate(np.sqrt(drift.variance[0] * noise), level)

    def stabilization_interval(self, level: float = LEVEL) -> Estimate:
        """The games to stabilise, with their interval."""
        return _estimate(_reciprocal(self.optimum.draws[0].variance[0]), level)

    def half_life_interval(self, level: float = LEVEL) -> Estimate:
        """The talent half-life with its interval: 0 to infinity where there may be no talent to fade."""
        estimate = _estimate(np.log(2) * _reciprocal(-np.log(self.optimum.draws[0].keep[0])), level)
        unknown = np.isinf(self.stabilization_interval(level).high)
        return replace(estimate, low=0.0, high=np.inf) if unknown else estimate

    def real_share(self, window: int, level: float = LEVEL) -> Estimate:
        """What is left, in the very next game, of a distance from the mean over `window` games.

        Cov(next talent, streak) / Var(streak), where talent h games apart has correlation keep^h.
        """
        slope, _ = self._streak_moments(window)
        return _estimate(slope * self.optimum.draws[0].keep[0] ** self.spacing, level)

    def path_after_streak(self, series: GameSeries, window: int, streak: float) -> pd.DataFrame:
        """By games ahead, from 1: the expected `talent` (80%: `low` to `high`), and the `textbook` path.

        Ours drops at once to the share that is real, and then fades at the talent half-life.
        """
        ahead = np.arange(1, int(np.clip(self.season_games - window, 3, _MOST_GAMES_AHEAD)) + 1)
        slope, streak_variance = (float(moment[0]) for moment in self._streak_moments(window))
        kept = slope * self.drift.keep[0] ** (self.spacing * ahead)
        variance = self.drift.variance[0] - kept**2 * streak_variance
        ours = pd.DataFrame(self.banded(self.mean + kept * (streak - self.mean), variance), ahead)
        return ours.assign(textbook=fit_textbook(series, window).path(streak, ahead.astype(float)))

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
            usual = _usual_workloads(workloads, league.team_games["team"])
            width = game_weights(usual, self.game_luck) ** -0.5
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
        return track(league, [observe(league, self.metric.name)], [self])[0]

    def banded(self, talent: Floats, variance: Floats) -> dict[str, Floats]:
        """A `talent` with `low` and `high` for 80%, given its variance in units of the noise variance."""
        # A fit that finds no talent has not ruled it out, so the band keeps what the fit may have missed.
        missed = self.optimum.draws[0].variance[0].mean() - self.drift.variance[0]
        half = z_score(BAND) * self.noise_sd * np.sqrt(np.maximum(variance, missed))
        band = {"talent": talent, "low": talent - half, "high": talent + half}
        return {name: values.clip(*self.limits) for name, values in band.items()}

    def _streak_moments(self, window: int) -> tuple[Floats, Floats]:
        """For each draw, the slope of talent at a streak's end on the streak, and the streak's variance."""
        check_window(window)
        drift, _ = self.optimum.draws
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


def _estimate(draws: Floats, level: float) -> Estimate:
    check_level(level)
    # Sorting is several times as quick as np.quantile, and a ranking takes a hundred of these.
    low, high = np.sort(draws[1:])[[round((0.5 + side * level / 2) * (len(draws) - 2)) for side in (-1, 1)]]
    return Estimate(float(draws[0]), float(low), float(high), level)


def _reciprocal(values: Floats) -> Floats:
    return np.where(values > 1e-9, 1 / np.maximum(values, 1e-9), np.inf)
