"""Each row's result, for its first and its second team."""

from functools import partial
from math import nan

import numpy as np

from sportsreg_core.games.reading.cells.rows import forfeits
from sportsreg_core.games.reading.games.sides import Sides
from sportsreg_core.games.reading.roles.sheet import SCORES
from sportsreg_core.games.reading.vocabulary import key, says
from sportsreg_core.games.teams import has_franchises
from sportsreg_core.stats.estimate import Bools, Floats

# By the first letter of W, L, OTL and SOL.
_WON = {"w": 1, "l": -1, "o": -1, "s": -1}


def read_results(sides: Sides) -> tuple[Floats, Floats]:
    """The first and the second team's score; both are NaN for a game to come."""
    headers, coming = sides.headers(*SCORES), sides.meaning("not_played", "status")
    first, second = np.where(coming, nan, sides.both("score"))
    if sides.layout.exact or not headers or not sides.second[0]:
        return first, second
    if (whole := headers[0].removesuffix(": first score")) in sides.unused:
        worded = sides.any([whole], partial(says, "beside_a_score")) & ~forfeits(sides)
        sides.note(f'the score was counted, but the words in "{whole}" were not understood.', worded)
    if header := sides.header("status"):
        unknown = sides[header].filled & ~sides.meaning("played", "status") & ~forfeits(sides)
        text = f'"{header}" does not say that the game was played. Any score but 0-0 was counted.'
        sides.note(text, unknown & ~np.isnan(first))
        coming |= unknown & (first + second == 0)
    if sides.mirror is not None and np.isnan(second).all():
        second = sides.from_mirror(first)
        coming = np.isnan(first) != np.isnan(second)
        sides.note("only one team's score is given for this game, so it has no result.", coming)
    else:
        _check_both_given(sides, headers, first, second)
    first, second = _with_outcome(sides, headers, first, second)
    nil = _nil_for_coming(sides, first, second)
    sides.note("0-0 was taken for a game that has not been played.", nil)
    return np.where(coming | nil, nan, first), np.where(coming | nil, nan, second)


def _check_both_given(sides: Sides, headers: list[str], first: Floats, second: Floats) -> None:
    half = np.isnan(first) != np.isnan(second)
    if len(headers) == 1 and half.any():
        cause = f"\"{headers[0]}\" has one side's score, and no column has the other's. Add it."
        raise sides.question(cause, "columns", {"it is not a score": {headers[0]: "ignore"}})
    for header in headers:
        problem = "leaves the game with one score. Give both, or neither for a coming game."
        sides.refuse(half & ~sides[header].filled, header, problem)
    sides.refuse(half, headers[0], "is the score of neither team. Correct it.")
    if sides.shape[0] == "winner":
        sides.refuse(first < second, headers[0], "gives the winner fewer points than the loser. Correct it.")


def _with_outcome(sides: Sides, headers: list[str], first: Floats, second: Floats) -> tuple[Floats, Floats]:
    """Some files put the winner's score first, as in "L 24-17", or leave out the goal for a shoot-out."""
    if sides.shape[0] == "team" and (outcome := sides.header("outcome")):
        won = sides[outcome].map(lambda text: _WON.get(text[:1].lower(), 0))
    elif sides.shape[0] != "winner" and (outcome := sides.header("winner")):
        won = np.nan_to_num(sides.direction("winner"))
    else:
        return first, second
    backwards = won * (first - second) < 0
    # Scores go by size if most of one side's wins are backwards. A lone one is a slip.
    by_size = any(2 * backwards[won == side].sum() > np.sum(won == side) for side in (1, -1))
    # In one cell, as in "Won 0-2" and "Lost 4-2", the word says whose each number is.
    by_word = outcome.endswith(": outcome") and all(": " in header for header in headers)
    if not (by_size or by_word) or any("home" in key(header) for header in headers):
        sides.note(f'"{outcome}" disagrees with the score, which was kept.', backwards)
    else:
        sides.note("the score was turned round, to put the higher number with the winner.", backwards)
        first, second = np.where(backwards, second, first), np.where(backwards, first, second)
    shootout = (first == second) * won * sides.sport.overtime_losses
    sides.note("the winner of a shoot-out was given a goal for it, as the league does.", shootout != 0)
    return first + (shootout > 0), second + (shootout < 0)


def _nil_for_coming(sides: Sides, first: Floats, second: Floats) -> Bools:
    """Some schedules write 0-0 for a game to come. It is a result where scores are low or others follow."""
    nil, scored = first + second == 0, first + second > 0
    when = np.arange(len(nil), dtype=float) if np.isnan(sides.when).all() else sides.when
    latest = np.max(np.nan_to_num(when[scored]), initial=-np.inf)
    if has_franchises(sides.sport.name):
        return np.asarray(nil if sides.sport.points[0] > 1 else nil & ~(when < latest))
    last = nil & (when > latest)
    usual = np.median(np.minimum(first, second)[scored]) if scored.any() else 0
    high = scored.any() and np.median((first + second)[scored]) >= 15
    return np.asarray(nil if usual >= 35 else last & (high or last.sum() >= 5))
