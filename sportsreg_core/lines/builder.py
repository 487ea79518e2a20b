"""Models that users build: an equation from stats to points, fed with each side's expected stats."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Literal, get_args

import numpy as np
import pandas as pd

from sportsreg_core.errors import MissingData, SportsRegError
from sportsreg_core.games.earlier import earlier_mean, earlier_sum
from sportsreg_core.games.league import League, check_league
from sportsreg_core.games.metrics import Metric, available_metrics, observe
from sportsreg_core.lines.forecast import Forecast
from sportsreg_core.prices.checks import check_word
from sportsreg_core.reversion.pregame import pregame_tracks
from sportsreg_core.stats import Floats, Ints

StatSides = Literal["offence", "defence", "both"]
Estimates = Mapping[str, pd.DataFrame]
"""By stat, before each row of `team_games`: the `league_mean`, how far above it the team's `offence` is
expected to be, and how far above it the opponent's `defence` lets it be."""

POINTS = "points_per_game"
MOST_STATS = 8
# Scoring changes over the years, so equations are fitted on this many of the latest team-games.
_WINDOW = 2500
_GAMES_PER_TERM = 8
# Home advantage starts from none, as if after this many level games.
_HOME_PRIOR_GAMES = 30


@dataclass(frozen=True)
class Choice:
    """What a model is built from: its stats, and how each team's are estimated.

    >>> import sportsreg_core as sr
    >>> sr.Choice(["points_per_game", "yards_per_attempt"], sides="offence").stats
    ('points_per_game', 'yards_per_attempt')
    """

    stats: tuple[str, ...] = (POINTS,)
    sides: StatSides = "both"
    """Whether a side's expected stats come from its own offence, the opposing defence, or both."""
    shrunk: bool = True
    """The reversion model's estimates, in place of the season's raw averages."""
    home_advantage: bool = True

    def __post_init__(self) -> None:
        if not isinstance(self.stats, tuple | list) or not all(isinstance(each, str) for each in self.stats):
            raise SportsRegError(f'Give the stats as a list of names, such as ["{POINTS}"].')
        object.__setattr__(self, "stats", tuple(dict.fromkeys(self.stats)))
        if not 1 <= len(self.stats) <= MOST_STATS:
            raise SportsRegError(f"Choose from one to {MOST_STATS} stats for the model.")
        check_word(self.sides, get_args(StatSides), "The choice of sides")


@dataclass(frozen=True, eq=False)
class Lines:
    """A built model's margins and totals, by game id; NaN where the earlier games were too few."""

    margins: pd.Series[float]
    totals: pd.Series[float]
    intercept: float
    weights: Mapping[str, float]
    """Points for a unit of each stat. With `intercept` it is the equation after the latest game."""

    def __repr__(self) -> str:
        terms = "".join(f" {weight:+.4g} {name}" for name, weight in self.weights.items())
        return f"<Lines for {self.margins.count():,} games: points = {self.intercept:.4g}{terms}>"


def stat_choices(league: League) -> list[Metric]:
    """The metrics to build from: a team's own, and of those made from the score only the points."""
    scores = {"points_for", "points_against"}
    return [
        metric
        for metric in available_metrics(league)
        if not metric.is_defence and (metric.name == POINTS or not metric.columns & scores)
    ]


def build_lines(league: League, choice: Choice, estimates: Estimates | None = None) -> Lines:
    """Walk-forward margins and totals: equation, averages and home advantage all use earlier slates only.

    `estimates` saves working out `estimate_stats` again.

    >>> import sportsreg_core as sr
    >>> lines = sr.build_lines(sr.load_sample().seasons(2019), sr.Choice(shrunk=False))
    >>> round(float(lines.totals.mean()))
    45
    """
    check_league(league)
    if not isinstance(choice, Choice):
        raise SportsRegError(f'Describe the model with a Choice, such as Choice(["{POINTS}"]).')
    if league.played.empty:
        raise MissingData("A model needs games with two teams and a score, and this data has none.")
    if not (isinstance(estimates, Mapping) and set(choice.stats) <= set(estimates)):
        estimates = estimate_stats(league, choice.stats, choice.shrunk)
    slates = league.team_games["slate"].to_numpy()
    # One slate more than there are, for the equation after the latest game.
    at, place = np.unique(np.append(slates, slates[-1] + 1), return_inverse=True)
    intercepts, weights = _equations(league, choice.stats, at)
    parts = ["league_mean", *(["offence", "defence"] if choice.sides == "both" else [choice.sides])]
    expected = np.column_stack([estimates[name][parts].to_numpy().sum(axis=1) for name in choice.stats])
    points = intercepts[place[:-1]] + (weights[place[:-1]] * expected).sum(axis=1)
    home, away = points[league.rows_of_game.T]
    if np.isnan(home - away).all():
        raise MissingData(
            f"No game can be predicted from earlier ones: the equation takes {_GAMES_PER_TERM} team-games "
            "with these stats for each of its terms, and raw averages take a game from both teams."
        )
    margins = home - away + (_home_advantage(league) if choice.home_advantage else 0)
    latest = dict(zip(choice.stats, weights[-1].tolist(), strict=True))
    return Lines(*margins_and_totals(league, margins, home + away), float(intercepts[-1]), latest)


def margins_and_totals(
    league: League, margins: Floats, totals: Floats, hindsight: bool = False
) -> tuple[pd.Series[float], pd.Series[float]]:
    """A built model's values as Series that remember their forecasts; with `hindsight`, as tuned on them."""
    games = league.games
    forecast = Forecast(
        pd.Series(margins, games.index),
        tuned_through=league.season_labels[-1] if hindsight else None,
        known_by="kickoff" if hindsight else "open",
        made_on=games,
    )
    of_totals = replace(forecast, values=pd.Series(totals, games.index), kind="expected_total")
    return forecast.to_series(), of_totals.to_series().rename("total")


def estimate_stats(league: League, stats: tuple[str, ...], shrunk: bool) -> Estimates:
    """Each side's expected stats before every game: shrunk, or the season's raw averages."""
    if not shrunk:
        return {name: _raw_averages(league, name) for name in stats}
    return {
        name: pd.DataFrame({"league_mean": own.league_mean, "offence": own.talent, "defence": own.opponent})
        for name, own in pregame_tracks(league, stats).items()
    }


def _raw_averages(league: League, name: str) -> pd.DataFrame:
    """Over the season's earlier regular-season games, weighted by attempts."""
    rows, observed = league.team_games, observe(league, name)
    attempts = observed.attempts.where(observed.values.notna() & ~rows["playoff"], 0.0)
    amounts = pd.DataFrame({"made": observed.values.fillna(0) * attempts, "attempts": attempts})
    seasons, slates = rows["season"].to_numpy(), rows["slate"].to_numpy()

    def so_far(groups: Ints) -> pd.Series[float]:
        before = amounts.groupby(groups).cumsum().groupby(groups).shift(fill_value=0.0)
        # The second game of a doubleheader gets what was known before the first.
        before = before.groupby(groups * (slates[-1] + 1) + slates).transform("first")
        return before["made"] / before["attempts"].where(before["attempts"] > 0)

    mean = so_far(seasons)
    own, allowed = (
        so_far(seasons * len(rows) + pd.factorize(rows[side])[0]) for side in ("team", "opponent")
    )
    return pd.DataFrame({"league_mean": mean, "offence": own - mean, "defence": allowed - mean})


def _equations(league: League, stats: tuple[str, ...], at: Ints) -> tuple[Floats, Floats]:
    """The intercept and the weights going into each slate of `at`.

    Points would explain themselves and leave the other stats nothing, so beside others they get half.
    """
    is_points = np.array([name == POINTS for name in stats])
    weights = np.tile(is_points.astype(float), (len(at), 1))
    if is_points.all():
        return np.zeros(len(at)), weights
    rows = league.team_games
    table = np.column_stack([*(league.metric(name) for name in stats if name != POINTS), rows["points_for"]])
    usable = ~np.isnan(table).any(axis=1) & ~rows["playoff"].to_numpy()
    intercepts, weights[:, ~is_points] = _least_squares(table[usable], rows["slate"].to_numpy()[usable], at)
    share = 0.5 if is_points.any() else 1.0
    return share * intercepts, share * weights


def _least_squares(table: Floats, slates: Ints, at: Ints) -> tuple[Floats, Floats]:
    """Regress the last column on the others, once for each slate in `at`, from running sums."""
    terms = table.shape[1]
    # Measured from the first row, a constant column is exactly 0 and a huge one keeps its digits.
    origin = table[0] if len(table) else np.zeros(terms)
    table = table - origin
    count = earlier_sum(np.ones(len(table)), slates, at, _WINDOW)
    means = earlier_sum(table, slates, at, _WINDOW) / np.maximum(count, 1)[:, None]
    products = earlier_sum(table[:, :, None] * table[:, None, :], slates, at, _WINDOW)
    covariance = products / np.maximum(count, 1)[:, None, None] - means[:, :, None] * means[:, None, :]
    spread, with_points = covariance[:, :-1, :-1], covariance[:, :-1, -1:]
    # A trace of ridge lets a stat be constant, or the sum of others.
    ridge = (1e-9 * np.abs(spread) + 1e-12) * np.eye(terms - 1)
    weights = np.linalg.solve(spread + ridge, with_points)[:, :, 0].astype(np.float64)
    weights[count < _GAMES_PER_TERM * terms] = np.nan
    means += origin
    return means[:, -1] - (weights * means[:, :-1]).sum(axis=1), weights


def _home_advantage(league: League) -> Floats:
    """The mean home margin of earlier regular-season games, and nothing at a neutral site."""
    played, games = league.played, league.games
    hosted = played[~played["neutral"] & ~played["playoff"]]
    margins, slates = hosted["margin"].to_numpy(), hosted["slate"].to_numpy()
    usual = earlier_mean(margins, slates, games["slate"].to_numpy(), _WINDOW // 2, _HOME_PRIOR_GAMES)
    return np.where(games["neutral"], 0.0, usual)
