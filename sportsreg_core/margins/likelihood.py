"""Fits a curve by maximum likelihood, with every game tilted just enough to agree with its line."""

import numpy as np
import pandas as pd

from sportsreg_core.games import Sport
from sportsreg_core.prices.curve import TILTS, Curve, tilted
from sportsreg_core.prices.selection import stake_shares
from sportsreg_core.stats.distribution import last_true
from sportsreg_core.stats.estimate import Bools, Floats, Ints

# Prior SDs. The bell's coefficient starts at 1 and is trusted like 20 games; ties depend on a sport's
# overtime rules, so they may be far from the bell.
BELL_SD, TIE_SD, WIN_BONUS_SD = 0.32, 1.5, 0.3
# How far factors stray from 1 is learned from the games. With few games it stays this small.
QUIET_SD = 0.1
# In SDs: the margin by which a favourite's win has most of its bonus. Chosen on the NBA before 2016 and
# on soccer. Football, whose close games end on a few key numbers, does better with all of it at once.
BONUS_WIDTH = 0.6
# About one NBA season: enough games to measure a curve's width, and how often favourites win.
RECENT_GAMES = 1300
# The fit makes a new table at every step, so its table is coarser than a curve's.
_TILTS = TILTS[::4]


def fit_curve(bell: Curve, games: pd.DataFrame, sd: float, sport: Sport) -> tuple[Curve, Bools]:
    """Fit log chance(k) = a bell(k) + factor(|k|) + t (slope(k) + bonus side(k)) + constant.

    The tilt t is not free: it meets each group's condition. The bonus lets a favourite win close games
    more often than the slope alone allows. A factor is its own part plus a part shared with its neighbours
    and with outcomes a scoring unit apart. Both are shrunk to 0 by variances learned on the way.

    `bell` is a smooth curve of about the right width, whose slope is the outcome in SDs from its centre, and
    `games` are from `training_games`. With the fit come the outcomes that stand a quarter and two standard
    errors above it. It is Fisher scoring, since learning the variances needs its covariance.
    """
    outcomes, possible = bell.outcomes, np.isfinite(bell.log_weights)
    barred = np.where(possible, 0, -np.inf)
    is_margin = outcomes[0] < 0  # no total is negative
    own, shared = _factor_columns(bell, sport.scoring_unit)
    side = is_margin * (np.sign(outcomes) if sport.scoring_unit else np.tanh(bell.slope / BONUS_WIDTH))
    tie = is_margin & (outcomes == 0)
    # A home side that bats last stops once it leads, so its narrow wins have factors of their own.
    walk_offs = outcomes[:, None] == np.arange(1, 5 if is_margin and sport.home_bats_last else 1)
    basis = np.column_stack([np.where(possible, bell.log_weights, 0), tie, walk_offs, own, shared, side])
    first = 2 + walk_offs.shape[1]
    factor_parts = [slice(first, first + own.shape[1]), slice(first + own.shape[1], -1)]

    prior_mean = np.zeros(basis.shape[1])
    prior_mean[0] = 1
    prior_sd = np.r_[BELL_SD, TIE_SD, np.full(basis.shape[1] - 3, 2 * QUIET_SD), WIN_BONUS_SD]

    values = prior_mean.copy()

    def curve() -> Curve:
        return Curve(outcomes, basis[:, :-1] @ values[:-1] + barred, bell.slope + values[-1] * side)

    def climb(free: Ints, games: pd.DataFrame, learned: list[slice]) -> Floats:
        """Move the `free` values to their most probable, in place, and return their covariance."""
        sds, groups = prior_sd[free], _groups(games, sd, outcomes, is_margin and not sport.home_bats_last)
        for _ in range(40):
            score, information = _score_and_information(basis[:, free], curve(), *groups)
            covariance = np.linalg.inv(information + np.diag(sds**-2))
            step = covariance @ (score - (values - prior_mean)[free] / sds**2)
            values[free] += step / max(1, np.abs(step).max())
            values[0] = max(values[0], 0.2)
            if values[-1] < 0:
                # A negative bonus could make a stronger team less likely to win, so it is pinned at 0.
                values[-1], sds[-1] = 0, 1e-6
            for part in learned:
                measured = np.sum(1 - np.diag(covariance)[part] / sds[part] ** 2)
                sds[part] = np.sqrt((values[part] @ values[part] + QUIET_SD**2) / (measured + 1))
            if np.abs(step).max() < 2e-3:
                break
        return covariance

    covariance = climb(np.arange(len(values)), games, factor_parts)[1:-1, 1:-1]
    # The factors need every game. The width and the bonus drift, so recent games have the last word on them,
    # except in football, which drifts so little that all its seasons measure it best.
    if is_margin and not sport.scoring_unit and len(games) > RECENT_GAMES and games["season"].nunique() > 1:
        climb(np.array([0, -1]), games.tail(RECENT_GAMES).assign(weight=1.0), [])

    # Only differences between factors mean anything, so each is measured from that of a typical game.
    typical = np.bincount(games["result"] - outcomes[0], games["weight"], len(outcomes))
    smooth = typical * np.exp(-basis[:, 1:-1] @ values[1:-1])
    factors = basis[:, 1:-1] - smooth @ basis[:, 1:-1] / max(smooth.sum(), 1e-9)
    errors = np.sqrt(np.sum(factors @ covariance * factors, axis=1))
    return curve(), factors @ values[1:-1] > np.maximum(np.log(1.25), 2 * errors)


def _groups(games: pd.DataFrame, sd: float, outcomes: Ints, mirror: bool) -> tuple[Floats, Floats]:
    """Games by line and price, a row a group and a column an outcome: their counts, and their conditions.

    A condition rises with the outcome, and averages zero at the group's tilt. With `mirror`, each game is
    seen from the favourite's side.
    """
    from_lines = games["share"].count() > 0
    step = 0.25 if from_lines else sd / 20
    points = np.rint(games["point"].to_numpy() / step) * step
    shares = games["share"].fillna(0.5).to_numpy().round(2).clip(0.01, 0.99)
    flip = mirror & ((points < 0) | ((points == 0) & (shares < 0.5)))
    side, shares = np.where(flip, -1, 1), np.where(flip, 1 - shares, shares).round(2)
    # A complex number holds the pair, so that one quick sort finds the distinct ones.
    keys, group = np.unique(side * points + 1j * shares, return_inverse=True)
    counts = np.zeros((len(keys), len(outcomes)))
    np.add.at(counts, (group, side * games["result"].to_numpy() - outcomes[0]), games["weight"].to_numpy())
    excess, share = outcomes - keys.real[:, None], keys.imag[:, None]
    won, lost = stake_shares(excess)
    return counts, (1 - share) * won - share * lost if from_lines else excess


def _factor_columns(bell: Curve, scoring_unit: int | None) -> tuple[Floats, Floats]:
    """Columns that independent values multiply: for each size's own part, and for the shared parts."""
    sizes, in_sds = bell.outcomes[bell.outcomes > 0], bell.slope[bell.outcomes > 0]
    is_size = np.abs(bell.outcomes)[:, None] == sizes
    alike = 0.2 * np.exp(-(((in_sds[:, None] - in_sds) / 0.45) ** 2) / 2)
    if scoring_unit:
        units = np.abs(sizes[:, None] - sizes) / scoring_unit
        alike += (units % 1 == 0) * 0.9**units
    variances, patterns = np.linalg.eigh(alike)
    kept = variances > 1e-3
    # A lopsided score can be reached in many ways, so it has less of a character of its own.
    return is_size / (1 + np.abs(in_sds)), is_size @ patterns[:, kept] * np.sqrt(variances[kept])


def _tilts_meeting(conditions: Floats, curve: Curve) -> Floats:
    """The tilt at which each row of conditions averages zero, found as a game's is: from a table of tilts."""
    table = tilted(curve.log_weights, curve.slope, _TILTS)

    def surplus(rows: Ints) -> Floats:
        return np.asarray(np.vecdot(conditions, table[rows]))

    row = last_true(lambda rows: surplus(rows) < 0, len(_TILTS) - 1, (len(conditions),))
    low, high = _TILTS[row], _TILTS[row + 1]
    rise = np.maximum(surplus(row + 1) - surplus(row), 1e-100) / (high - low)
    tilts = np.clip(low - surplus(row) / rise, low, high)
    # The surplus is not quite straight between two rows, which one more step along that line mends.
    left = np.vecdot(conditions, tilted(curve.log_weights, curve.slope, tilts))
    return np.asarray(np.clip(tilts - left / rise, low, high))


def _score_and_information(
    basis: Floats, curve: Curve, counts: Floats, conditions: Floats
) -> tuple[Floats, Floats]:
    """The log likelihood's gradient and expected curvature, allowing for the tilts moving with the values.

    They are worked out for each outcome's log weight and the bonus, which are fewer than the values.
    """
    slope, side, tilts = curve.slope, basis[:, -1], _tilts_meeting(conditions, curve)
    games, chances = counts.sum(axis=1), tilted(curve.log_weights, slope, tilts)

    def with_bonus(weights: Floats) -> Floats:
        """The bonus acts through the tilt, so its column is scaled by it."""
        return np.column_stack([weights, tilts * (weights @ side)])

    centred = slope - (chances @ slope)[:, None]
    means, with_slope = with_bonus(chances), with_bonus(chances * centred)
    weighted = chances * (conditions - np.vecdot(chances, conditions)[:, None])
    # How far the tilt must fall for each unit that a weight rises, to keep the condition met.
    tilt_drop = with_bonus(weighted) / np.maximum(weighted @ slope, 1e-12)[:, None]
    score = with_bonus(counts).sum(axis=0) - games @ means - np.vecdot(counts, centred) @ tilt_drop

    squares = np.diag(games @ means)
    squares[-1] = squares[:, -1] = (games * tilts) @ with_bonus(chances * side)
    cross = tilt_drop.T * games @ (with_slope - tilt_drop * (with_slope[:, :-1] @ slope)[:, None] / 2)
    information = squares - means.T * games @ means - cross - cross.T
    to_values = np.zeros((len(score), basis.shape[1]))
    to_values[:-1, :-1], to_values[-1, -1] = basis[:, :-1], 1
    return score @ to_values, to_values.T @ information @ to_values
