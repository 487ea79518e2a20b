"""Fits a league's margin model, and picks the best model for a league that has few lines."""

from math import ceil, pi, sqrt

import numpy as np
import pandas as pd

from sportsreg_core.errors import MissingData
from sportsreg_core.games.league import League
from sportsreg_core.games.sports import Sport, sport_facts
from sportsreg_core.margins.evidence import Evidence, gather
from sportsreg_core.margins.likelihood import CurveFit, Shape, fit_curve
from sportsreg_core.margins.market import market_on_margins
from sportsreg_core.margins.model import MarginModel
from sportsreg_core.margins.stored import prefers_shipped, shipped_margins


def fit_margins(league: League) -> MarginModel:
    """Fit on the league's own games, about their lines if they have them. Older seasons count for less."""
    if league.played.empty:
        raise MissingData("Fitting margins needs games with final scores, and this data has none.")
    return fit_on_games(league.games, league.sport)


def margins_for(league: League, before: int | None = None, week: int | None = None) -> MarginModel:
    """The best model for this league: its own fit, but the shipped one for NFL data with few lines.

    With `before`, the model has seen nothing from that season on or, with `week`, from that week of it
    on. That rules out the shipped fit for the seasons that it was made from.
    """
    games = league.games
    if before is not None:
        later = games["season"] > before
        later |= (games["season"] == before) & (True if week is None else games["week"] >= week)
        games = games[games["slate"] < games.loc[later, "slate"].min()] if later.any() else games
    if prefers_shipped(games, league.sport, "market_margin"):
        shipped = shipped_margins()
        if before is None or before > shipped.fitted_on.seasons[1]:
            return shipped
    return fit_on_games(games, league.sport)


def fit_on_games(games: pd.DataFrame, sport_name: str | None) -> MarginModel:
    """`fit_margins` for some of a league's rows. A known sport with no results gets its usual bell."""
    sport = sport_facts(sport_name)
    evidence = gather(games, market_on_margins(games, sport_name), -1, sport)
    can_tie = _can_tie(evidence, sport)
    if not can_tie:
        evidence = evidence.without(evidence.results == 0)
    usual_reach = sport.reach or ceil(np.abs(evidence.points).max(initial=0) + 5.5 * evidence.sd)
    reach = max(usual_reach, int(np.abs(np.r_[evidence.results, evidence.points]).max(initial=0)) + 1)
    margins = np.arange(-reach, reach + 1)
    in_sds = margins / evidence.sd
    bell = np.where((margins == 0) & (not can_tie), -np.inf, -(in_sds**2) / 2)
    fit = fit_curve(Shape(margins, bell, in_sds, True, sport.scoring_unit), evidence.groups(margins, 0, True))
    tied_playoffs = games["playoff"] & (games["home_score"] == games["away_score"])
    return MarginModel(
        fit.curve,
        evidence.provenance,
        evidence.sd,
        _key_numbers(fit),
        can_tie and int(tied_playoffs.sum()) > 1,
    )


def _can_tie(evidence: Evidence, sport: Sport) -> bool:
    """Ties a hundred times rarer than a smooth curve has them are slips in the file."""
    ties = np.count_nonzero(evidence.results == 0)
    on_a_bell = np.exp(-((evidence.points / evidence.sd) ** 2) / 2).sum() / (evidence.sd * sqrt(2 * pi))
    if sport.ties is None:
        # Fewer than seven ties to be expected, and seeing none proves nothing.
        return bool(ties > on_a_bell / 100 or on_a_bell < 7)
    return sport.ties or bool(ties > 1 + on_a_bell / 100)


def _key_numbers(fit: CurveFit) -> tuple[int, ...]:
    """Up to six margins that are not rare, and stand a quarter and two standard errors above the bell."""
    wins = fit.curve.outcomes > 0
    chances = np.exp(fit.curve.log_weights[wins])
    chances /= chances.sum()
    clear = (fit.log_factors > np.maximum(np.log(1.25), 2 * fit.log_factor_sds))[wins] & (chances > 0.04)
    return tuple(int(margin) for margin in fit.curve.outcomes[wins][clear][np.argsort(-chances[clear])][:6])
