"""A grid of scorelines for soccer and hockey, from which every market on a game is priced.

    chance(h, a) is proportional to Poisson(h) x Poisson(a) x factor(kind of score)

The factors of 0-0, 1-0 and 1-1 are Dixon and Coles's correction. Those of the other scores catch what a
trailing side does late on, such as pulling its goalie. The two rates are those that give the expected margin
and total. Where no game ends level, the grid is the score in regulation, and overtime adds one goal.
"""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from sportsreg_core.games import League, sport_facts
from sportsreg_core.prices.markets import FIGURES
from sportsreg_core.stats.distribution import Distributions
from sportsreg_core.stats.estimate import Bools, Floats

GOALS = np.arange(21)
_LOG_FACTORIALS = np.append(0, np.log(GOALS[1:]).cumsum())
_HOME, _AWAY = np.meshgrid(GOALS, GOALS, indexing="ij")
_MARGIN = _HOME - _AWAY
_LEVEL = _MARGIN == 0
# The kinds of score: a margin of 0, 1, 2, 3 or more, with the lower score 0, 1 or more.
_KIND = np.minimum(np.abs(_MARGIN), 4) + 5 * np.minimum(np.minimum(_HOME, _AWAY), 2)
# Coaches pull the goalie earlier than they did, so only recent games count.
RECENT_GAMES = 3000
# Each factor starts as 1, as if from this many games of its kind.
PRIOR_GAMES = 15
# The least that a side is expected to score.
FEWEST_GOALS = 0.15
# About half of the NHL's one-goal games were level in regulation; for data that does not say which.
OVERTIME_SHARE = 0.5


def suits_scorelines(league: League) -> bool:
    """Whether a league's scores are goals: few, whole, and spread about as Poisson's are."""
    sport = league.rules
    scores = league.played[["home_score", "away_score"]].to_numpy()
    if sport.name or sport.score_name == "goal" or len(scores) < 10:
        return sport.score_name == "goal"
    counts = (scores % 1 == 0).all() and scores.min() >= 0
    return bool(counts and 0 < scores.mean() <= 5 and scores.var() <= 1.6 * scores.mean())


@dataclass(frozen=True, eq=False)
class ScorelineModel:
    """Gives the chance of every score, from a game's expected margin and total."""

    factors: Floats
    """By kind of score: how much more common it is than two Poisson counts would make it."""
    overtime: bool
    """Whether a level game goes on until one side scores; a shoot-out counts as one goal."""
    knows_overtime: bool
    """Whether the data says which games did, without which regulation's chances are a guess."""

    def grids(self, margins: ArrayLike, totals: ArrayLike, in_regulation: bool = False) -> Floats:
        """By game, home goals and away goals: the chances, from the expected final margins and totals."""
        home, away, home_share = self._rates(*np.broadcast_arrays(*np.atleast_1d(margins, totals)))
        grids: Floats = home[:, :, None] * away[:, None, :] * self.factors[_KIND]
        grids /= grids.sum(axis=(1, 2), keepdims=True)
        if self.overtime and not in_regulation:
            level = grids * _LEVEL
            grids -= level
            grids[:, 1:] += level[:, :-1] * home_share[:, None, None]
            grids[:, :, 1:] += level[:, :, :-1] * (1 - home_share[:, None, None])
        return grids

    def results(
        self, figure: str, margin: ArrayLike, total: ArrayLike, playoff: ArrayLike = False
    ) -> Distributions:
        """That figure's chances, as `ScoreModels.results` gives them. A playoff game is like any other."""
        return results_on(self.grids(margin, total), figure)

    def _rates(self, margins: Floats, totals: Floats) -> tuple[Floats, Floats, Floats]:
        """Each side's Poisson chances, and the home side's share of overtime wins."""
        totals = np.maximum(totals, np.abs(margins) + 2 * FEWEST_GOALS + self.overtime)
        wanted = np.stack([totals + margins, totals - margins]) / 2
        # Halfway from its share of the goals to a coin toss, which is about what a shoot-out is.
        shares = 0.25 + 0.5 * wanted / totals
        factors, rates = self.factors[_KIND], wanted.copy()
        for _ in range(50):
            home, away = np.exp(GOALS * np.log(rates[..., None]) - rates[..., None] - _LOG_FACTORIALS)
            by_goals = np.stack([home * (away @ factors.T), away * (home @ factors)])
            level = (home * away) @ factors.diagonal() * self.overtime
            means = (by_goals @ GOALS + level * shares) / by_goals.sum(axis=2)
            if not (np.abs(means - wanted) > 1e-7).any():
                break
            rates = np.clip(rates * wanted / means, 1e-3, GOALS[-1])
        return home, away, shares[0]


def results_on(grids: Floats, figure: str) -> Distributions:
    """Each grid's chances of every value of a figure that bets settle on."""
    results = FIGURES[figure](_HOME.astype(float), _AWAY.astype(float)).astype(np.int64)
    outcomes = np.unique(results)
    chances = grids.reshape(len(grids), -1) @ (results.reshape(-1, 1) == outcomes)
    return Distributions.of_rows(outcomes, chances)


def fit_scorelines(
    games: pd.DataFrame,
    sport: str | None,
    expected_margins: pd.Series[float],
    expected_totals: pd.Series[float],
) -> ScorelineModel:
    """Fit the factors on rows of `League.games`, given the margin and the total expected, by game id."""
    margins, totals = (np.asarray(each.loc[games.index]) for each in (expected_margins, expected_totals))
    scores = games[["home_score", "away_score"]].to_numpy(float)
    used = np.flatnonzero(np.isfinite(scores.sum(axis=1) + margins + totals))[-RECENT_GAMES:]
    home, away = scores[used].clip(0, GOALS[-1]).astype(int).T
    ties = sport_facts(sport).ties
    overtime = bool(np.sum(home == away) < 0.02 * len(used) if len(used) >= 20 else ties is False)
    extra: Bools = games["ending"].notna().to_numpy()[used]
    by_one_goal = np.abs(home - away) == 1
    was_level = np.where(overtime & by_one_goal, extra if extra.any() else OVERTIME_SHARE, 0.0)
    kinds = np.r_[_KIND[home, away], _KIND.diagonal()[np.minimum(home, away)]]
    seen = np.bincount(kinds, np.r_[1 - was_level, was_level], _KIND.max() + 1)

    # Games with nearly the same forecast are worked out once. A complex number holds the pair.
    forecasts, counts = np.unique((5 * (margins + 1j * totals)[used]).round() / 5, return_counts=True)

    model = ScorelineModel(np.ones(len(seen)), overtime, bool(extra.any()))
    for _ in range(12):
        home_chances, away_chances, _ = model._rates(forecasts.real, forecasts.imag)
        factors = model.factors[_KIND]
        sums = np.sum(home_chances @ factors * away_chances, axis=1, keepdims=True)
        plain = np.bincount(_KIND.ravel(), ((home_chances * counts[:, None] / sums).T @ away_chances).ravel())
        model = replace(model, factors=(seen + PRIOR_GAMES) / (plain + PRIOR_GAMES))
    return model
