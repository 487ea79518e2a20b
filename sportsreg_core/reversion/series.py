"""A metric's games laid end to end, one team-season after another: what streaks are made from."""

from dataclasses import dataclass
from functools import cached_property
from math import ceil
from numbers import Integral

import numpy as np
import pandas as pd

from sportsreg_core.errors import MissingData, SportsRegError
from sportsreg_core.games import League
from sportsreg_core.games.metrics import Metric, observe
from sportsreg_core.stats.estimate import Bools, Floats, Ints

REAL_PART = 0.5
"""The share of a regular's attempts that makes a player's game more than a cameo."""
# Enough shuffles to hold about this many games in all, so that chance hardly moves their figures.
_SHUFFLED_GAMES = 25_000
_MOST_SHUFFLES = 40


@dataclass(frozen=True, repr=False)
class GameSeries:
    """Regular-season games that have a value, by season, then team, then time. A *run* is a team-season."""

    metric: Metric
    values: Floats
    totals: Floats
    """What adds up over games, as in `MetricValues`: the last row is the attempts."""
    rows: Ints
    """Each game's position in `team_games`."""
    seasons: Ints
    places: Ints
    """How many games of its run come before each game."""
    next_rows: Ints
    """The position in `team_games` of the team's next regular-season game on a later day, or -1."""
    next_games: pd.Categorical
    """That next game's id; missing where there is none."""
    next_at_home: Bools
    subject: str
    """Whose games they are: "team" or "player"."""

    @cached_property
    def shuffles(self) -> Ints:
        """Places in this series, a row a shuffle, that deal out each season's games at random: pure luck."""
        rng, games = np.random.default_rng(0), len(self.values)
        copies = np.tile(np.arange(games), (min(_MOST_SHUFFLES, ceil(_SHUFFLED_GAMES / games)), 1))
        seasons = np.split(copies, np.flatnonzero(np.diff(self.seasons)) + 1, axis=1)
        return np.hstack([rng.permuted(season, axis=1) for season in seasons])

    def streaks(self, window: int, *, shuffled: bool = False) -> Floats:
        """The figure over each game and those just before it, total over total; NaN early in a run."""
        totals = self.totals[:, self.shuffles] if shuffled else self.totals
        return self.metric.average(rolling_mean(totals, self.places, window))

    def streak_range(self, window: int) -> tuple[float, float, float, float]:
        """Round figures for choosing a streak: the lowest, the highest, a good one, and a step."""
        attempts = self.totals[-1]
        # A player's cameos make no streak.
        fewest = REAL_PART * regular_attempts(attempts) if self.subject == "player" else 0
        streaks = self.streaks(window)[rolling_mean(attempts, self.places, window) >= fewest]
        if np.isnan(streaks).all():
            raise MissingData(f"No {self.subject} has a streak of {window} games in {self.metric.label}.")
        low, high, good = np.nanquantile(streaks, [0.002, 0.998, 0.5 + 0.4 * self.metric.better]).tolist()
        digits = -int(np.floor(np.log10(max(high - low, 1e-9) / 20)))
        return round(low, digits), round(high, digits), round(good, digits), 10.0**-digits

    def average(self, games: Ints) -> float:
        """The figure over the games at these places in the series, total over total."""
        return float(self.metric.average(self.totals[:, games].sum(axis=1)))

    def picks(self, backing: Floats) -> "pd.Series[int]":
        """The sides to bet on: by game, 1 for home and -1 for away.

        `backing` is 1 to back a team in its next game, -1 to oppose it and 0 to pass. A game is one bet at
        most: two signals that agree are the same bet, and two that disagree cancel.
        """
        games, known = self.next_games.codes, self.next_games.codes >= 0
        votes = np.bincount(games[known], np.where(self.next_at_home, backing, -backing)[known])
        bets = np.flatnonzero(votes)
        return pd.Series(np.where(votes[bets] > 0, 1, -1), self.next_games.categories[bets], dtype=int)

    @property
    def ends_run(self) -> Bools:
        """Whether each game is its team's latest of the season."""
        return np.asarray(np.roll(self.places, -1) == 0)


def game_series(league: League, name: str, season: int | None = None) -> GameSeries:
    """Lay out the regular-season games of a league, or of one season, in the metric of that name."""
    observed, rows = observe(league, name), league.team_games
    values, seasons = np.asarray(observed.values, np.float64), rows["season"].to_numpy()
    order = np.argsort(league.team_season_of_row, kind="stable")
    order = order[~rows["playoff"].to_numpy()[order] & (season is None or seasons[order] == season)]
    kept = league.counted[order] & ~np.isnan(values[order])
    require_values(kept, observed.metric, season)
    runs, slates = league.team_season_of_row[order], rows["slate"].to_numpy()[order]
    following = np.append(np.where((np.diff(runs) == 0) & (np.diff(slates) > 0), order[1:], -1), -1)[kept]
    order, runs = order[kept], runs[kept]
    next_games = np.where(following >= 0, league.game_of_row[following], -1)
    return GameSeries(
        metric=observed.metric,
        values=values[order],
        totals=observed.totals[:, order],
        rows=order,
        seasons=seasons[order],
        places=np.arange(len(runs)) - np.searchsorted(runs, runs),
        next_rows=following,
        next_games=pd.Categorical.from_codes(next_games, league.games.index),
        next_at_home=(rows["side"] == "home").to_numpy()[following],
        subject=league.subject,
    )


def require_values(seen: Bools, metric: Metric, season: int | None = None) -> None:
    """Refuse a metric that is not `seen` in any game."""
    if not seen.any():
        of_season = "" if season is None else f" of {season}"
        raise MissingData(f"No finished regular-season game{of_season} has a value for {metric.label}.")


def regular_attempts(attempts: Floats) -> float:
    """A regular player's attempts in a game: the size of the game in which the average attempt is made."""
    return float(np.nansum(attempts**2) / np.nansum(attempts))


def check_window(window: int) -> None:
    """Refuse a streak's length that is not a count of games."""
    if not isinstance(window, Integral) or window < 1:
        raise SportsRegError("A streak is a whole number of games, and at least one.")


def rolling_mean(values: Floats, places: Ints, window: int) -> Floats:
    """Along the last axis, the mean of each game and those just before it; NaN early in a run."""
    check_window(window)
    totals = np.cumsum(values, axis=-1)
    means = totals.copy()
    means[..., window:] -= totals[..., :-window]
    means *= np.where(places >= window - 1, 1 / window, np.nan)
    return means
