"""Fits a league's curves of margins and of totals, and picks the best for a league that has few lines."""

from __future__ import annotations

from math import ceil, floor, lgamma, log, pi, sqrt
from numbers import Real

import numpy as np
import pandas as pd

from sportsreg_core.errors import MissingData, SportsRegError
from sportsreg_core.games import Sport, sport_facts
from sportsreg_core.games.league import League, check_league
from sportsreg_core.margins.likelihood import fit_curve
from sportsreg_core.margins.model import MarginModel, TotalModel
from sportsreg_core.margins.stored import prefers_shipped, shipped_margins, shipped_totals
from sportsreg_core.margins.training import fitted_on, training_games
from sportsreg_core.prices.curve import Curve
from sportsreg_core.stats.estimate import Bools

# About this share of the NFL's level games stay level in overtime, which a few seasons cannot show.
_STILL_LEVEL = 0.1


def fit_margins(league: League) -> MarginModel:
    """Fit a margin model on a league's games, about their lines if any. Older seasons count for less.

    >>> import sportsreg_core as sr
    >>> sr.fit_margins(sr.load_sample()).key_numbers[:2]
    (3, 7)
    """
    check_league(league)
    if league.played.empty:
        raise MissingData("Fitting margins needs games with final scores, and this data has none.")
    return fit_on_games(league.games, league.sport)


def margins_for(
    league: League,
    before: int | None = None,
    week: int | None = None,
    expected: pd.Series[float] | None = None,
) -> MarginModel:
    """The best model for this league: its own fit, but the shipped one for NFL data with few lines.

    With `before`, the model has seen nothing from that season on or, with `week`, from that week of it
    on. That rules out the shipped fit for the seasons that it was made from. A league without lines is
    fitted about a model's `expected` margins, if they are given.

    >>> import sportsreg_core as sr
    >>> round(sr.margins_for(sr.load_sample()).distribution(fair_margin=3).chance(3), 2)
    0.09
    """
    check_league(league)
    if not all(time is None or isinstance(time, Real) for time in (before, week)):
        raise SportsRegError("A season and a week are numbers, such as before=2024, week=10.")
    games = league.games
    if before is not None:
        later = games["season"] > before
        later |= (games["season"] == before) & (True if week is None else games["week"] >= week)
        if later.any():
            games = games[games["slate"] < games.loc[later, "slate"].min()]
    is_later = before is None or before > shipped_margins().fitted_on.seasons[1]
    if is_later and prefers_shipped(games, league.sport, "market_margin"):
        return shipped_margins()
    return fit_on_games(games, league.sport, expected)


def fit_on_games(
    games: pd.DataFrame, sport_name: str | None, expected: pd.Series[float] | None = None
) -> MarginModel:
    """Fit a margin model on rows of `League.games`. A known sport with no results gets its usual bell."""
    sport, (table, sd) = sport_facts(sport_name), training_games(games, sport_name, -1, expected)
    can_tie = _can_tie(table, sd, sport)
    if not can_tie:
        table = table[table["result"] != 0]
    results, points = table[["result", "point"]].abs().to_numpy().max(axis=0, initial=0)
    reach = max(sport.reach or ceil(points + 5.5 * sd), int(max(results, points)) + 1)
    margins = np.arange(-reach, reach + 1)
    bell = -((margins / sd) ** 2) / 2
    if not can_tie:
        bell[reach] = -np.inf
    elif prefers_shipped(games, sport_name, "home_score"):
        bell[reach] = np.log(_STILL_LEVEL)
    curve, stands_out = fit_curve(Curve(margins, bell, margins / sd), table, sd, sport)
    tied_playoffs = int((games["playoff"] & (games["home_score"] == games["away_score"])).sum())
    playoffs_can_tie = can_tie and tied_playoffs > 1
    return MarginModel(curve, fitted_on(table), sd, _key_numbers(curve, stands_out), playoffs_can_tie)


def _can_tie(table: pd.DataFrame, sd: float, sport: Sport) -> bool:
    """Ties a hundred times rarer than a smooth curve has them are slips in the file."""
    ties = np.count_nonzero(table["result"] == 0)
    on_a_bell = np.exp(-((table["point"] / sd) ** 2) / 2).sum() / (sd * sqrt(2 * pi))
    if sport.ties is None:
        # Fewer than seven ties to be expected, and seeing none proves nothing.
        return bool(ties > on_a_bell / 100 or on_a_bell < 7)
    return sport.ties or bool(ties > 1 + on_a_bell / 100)


def _key_numbers(curve: Curve, stands_out: Bools) -> tuple[int, ...]:
    """Up to six margins that are not rare, and stand out from the bell.

    Where scores are low, a margin that decides a quarter of all games is one too, whatever the bell says.
    """
    wins = curve.outcomes > 0
    chances = np.exp(curve.log_weights[wins])
    chances /= chances.sum()
    is_key = (stands_out[wins] & (chances > 0.04)) | (chances > 0.25)
    commonest_first = curve.outcomes[wins][is_key][np.argsort(-chances[is_key])]
    return tuple(commonest_first[:6].tolist())


def totals_for(league: League, expected: pd.Series[float] | None = None) -> TotalModel:
    """A league's model of totals: its own fit, but the shipped one for NFL data with few lines.

    >>> import sportsreg_core as sr
    >>> round(sr.totals_for(sr.load_sample()).distribution(44.5).chance_above(44.5), 2)
    0.5
    """
    check_league(league)
    if prefers_shipped(league.games, league.sport, "market_total"):
        return shipped_totals()
    return fit_totals_on_games(league.games, league.sport, expected)


def fit_totals_on_games(
    games: pd.DataFrame, sport_name: str | None, expected: pd.Series[float] | None = None
) -> TotalModel:
    """Fit a model of totals on rows of `League.games`, about their lines or else any `expected` totals.

    The bell is Poisson's raised to a power, (mean^k / k!)^(mean / variance), so it is skewed upward.
    """
    table, sd = training_games(games, sport_name, 1, expected)
    results, points = table["result"], table["point"]
    mean = float(np.average(results, weights=table["weight"]))
    if results.min() < 0 or mean <= 0:
        raise MissingData("Totals need scores that are not negative and not all 0.")
    low = max(min(floor(points.min() - 5 * sd), results.min()), 0)
    totals = np.arange(low, max(ceil(points.max() + 6 * sd), results.max()) + 1)
    poisson = totals * log(mean) - np.array([lgamma(total + 1) for total in totals])
    bell = Curve(totals, (poisson - poisson.max()) * mean / sd**2, (totals - mean) / sd)
    return TotalModel(fit_curve(bell, table, sd, sport_facts(sport_name))[0], fitted_on(table))


def fit_team_scores(
    games: pd.DataFrame, sport_name: str | None, margins: pd.Series[float], totals: pd.Series[float]
) -> TotalModel:
    """Fit the same curve to one team's score, about the margins and totals expected, by game id."""
    margins, totals = margins.reindex(games.index), totals.reindex(games.index)
    # Each game becomes two, in each of which only one side scores.
    sides = games.iloc[np.arange(len(games)).repeat(2)].reset_index(drop=True)
    scores = games[["home_score", "away_score"]].to_numpy().ravel()
    sides = sides.assign(home_score=scores, away_score=0.0, market_total=np.nan)
    expected = np.column_stack([totals + margins, totals - margins]).ravel() / 2
    return fit_totals_on_games(sides, sport_name, pd.Series(expected))
