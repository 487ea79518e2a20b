"""Reasons to trust the market more in one game than in another: w becomes clip(w (1 + signal), 0, 1)."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import product

import numpy as np
import pandas as pd

from sportsreg_core.errors import SportsRegError
from sportsreg_core.games.earlier import earlier_mean
from sportsreg_core.market.blend import FEWEST_GAMES, Blend
from sportsreg_core.market.comparison import Comparison
from sportsreg_core.stats.estimate import Estimate, Floats, paired_gain

SPAN, BASE = 8, 5.0
_WEIGHTS = np.linspace(1, 0, 21)  # the market first, so that it wins ties
_SPANS = (2, 4, 8, 16, 32)
_BASES = (20.0, 10.0, 5.0, 2.0, 1.0)
_STRENGTHS = (0.0, -0.25, 0.25, -0.5, 0.5, -1.0, 1.0)
# Six signals are tried, so a 95% interval would clear 0 by chance for one model in seven.
SIGNAL_LEVEL = 0.99
_EARLY_GAMES = 4
_PRIME_TIME = 19.0


@dataclass(frozen=True)
class BlendChoice:
    """A market weight; with a `span`, scaled game by game by the two teams' recent errors."""

    weight: float
    span: int | None = None
    base: float = BASE

    def __post_init__(self) -> None:
        if not (0 <= self.weight <= 1 and self.base > 0 and (self.span is None or self.span >= 1)):
            raise SportsRegError("A market weight is from 0 to 1, a span 1 or more, and a base above 0.")


def scaled(weight: Floats | float, signal: Floats) -> Floats:
    """The market's weight in each game, moved by a signal."""
    return np.clip(weight * (1 + signal), 0, 1)


def past_weights(blend: Blend, choice: BlendChoice | None) -> Floats:
    """The market's weight in each scored game: as chosen, or with no choice as learned before that game."""
    if choice is None:
        return blend.weights
    if choice.span is None:
        return np.full(blend.games, choice.weight)
    return scaled(choice.weight, error_gap(blend.comparison, choice.span) / choice.base)


def error_gap(comparison: Comparison, span: int) -> Floats:
    """The two teams' mean model RMSE less their mean market RMSE (G), going into each scored game."""
    scored = comparison.scored
    # A row for each side of each game.
    teams, slates = scored[["home", "away"]].to_numpy().ravel(), scored["slate"].to_numpy().repeat(2)
    errors = np.column_stack([comparison.squared_errors(weight) for weight in (0.0, 1.0)]).repeat(2, axis=0)
    rmse = pd.DataFrame(errors).groupby(teams).ewm(span=span).mean().droplevel(0).sort_index() ** 0.5
    before = (rmse[0] - rmse[1]).groupby(teams).shift(fill_value=0.0)
    # The second game of a doubleheader gets what was known before the first.
    before = before.groupby([teams, slates]).transform("first")
    return np.asarray(before.to_numpy().reshape(-1, 2).mean(axis=1))


def tune_error_weighting(comparison: Comparison) -> tuple[BlendChoice, Estimate]:
    """The best error weighting in hindsight, and the gain when each week uses the best until then."""
    gaps = {span: error_gap(comparison, span) for span in _SPANS}
    settings = list(product(_SPANS, _BASES))
    errors, (setting, weight) = _walk_forward(comparison, [gaps[span] / base for span, base in settings])
    span, base = settings[setting]
    return BlendChoice(round(weight, 2), span, base), paired_gain(errors, comparison.squared_errors(1.0))


def signal_gains(comparison: Comparison) -> pd.DataFrame:
    """The points that each signal adds, walk-forward, to a blend with one weight for all games."""
    plain, _ = _walk_forward(comparison, [np.zeros(len(comparison.scored))])
    rows = []
    for name, signal in _signals(comparison):
        if np.ptp(signal) > 0:
            errors, (strength, _) = _walk_forward(comparison, [strength * signal for strength in _STRENGTHS])
            added = comparison.in_points(paired_gain(errors, plain, SIGNAL_LEVEL))
            games = np.count_nonzero(signal)
            rows.append((name, games, _STRENGTHS[strength], added.value, added.low, added.high))
    table = pd.DataFrame(rows, columns=["signal", "games", "strength", "gain", "low", "high"])
    return table.assign(helps=table["low"] > 0).sort_values("gain", ascending=False, ignore_index=True)


def _signals(comparison: Comparison) -> Iterable[tuple[str, Floats]]:
    """Each is known before its game, and is about 1 in size."""
    league, scored = comparison.market.league, comparison.scored
    rows, slates = league.team_games, scored["slate"].to_numpy()

    def in_usual_sizes(values: Floats) -> Floats:
        usual = earlier_mean(np.abs(values), slates, slates)
        return np.asarray(np.divide(values, usual, out=np.zeros(len(values)), where=usual > 0).clip(-3, 3))

    def for_either_team(flags: "pd.Series[bool]") -> Floats:
        return np.asarray(flags.groupby(rows["game"]).any()[scored.index], np.float64)

    yield "Recent errors", in_usual_sizes(error_gap(comparison, SPAN))
    yield "Size of the disagreement", in_usual_sizes(np.abs(comparison.disagreement)) - 1
    yield "Early weeks", for_either_team(rows["game_number"] <= _EARLY_GAMES)
    yield "Prime time", np.asarray(scored["kickoff"] >= _PRIME_TIME, np.float64)
    # Pitchers and goalies take turns, so a different one is no news.
    takes_turns = league.rules.starter in ("starting pitcher", "goalie")
    for role in ["coach"] if takes_turns else ["quarterback", "coach"]:
        both = league.games[[f"home_{role}", f"away_{role}"]].to_numpy()
        names = pd.Series(both[league.game_of_row, (rows["side"] == "away").to_numpy(int)], rows.index)
        # A quarterback is new for a game, and a coach for as long as a season is young.
        earlier = names.groupby(rows["team"]).shift(1 if role == "quarterback" else _EARLY_GAMES)
        yield f"New {role}", for_either_team(names.notna() & earlier.notna() & (names != earlier))


def _walk_forward(comparison: Comparison, signals: list[Floats]) -> tuple[Floats, tuple[int, float]]:
    """Each game's squared error under the signal and weight leading before its week; and the last leaders."""
    scored = comparison.scored
    # Cut at slates, so that a postponed game never informs one played on its own day.
    new_week = np.diff(scored.groupby("slate")["week"].transform("first"), prepend=np.nan) != 0
    starts = np.flatnonzero(new_week)
    by_week = [
        np.add.reduceat(comparison.squared_errors(scaled(_WEIGHTS[:, None], signal)), starts, axis=1)
        for signal in signals
    ]
    # The best pair of signal and weight after each week, as one number.
    leaders = np.concatenate(by_week).cumsum(axis=1).argmin(axis=0)
    week = new_week.cumsum() - 1
    signal, weight = np.divmod(leaders[week - 1], len(_WEIGHTS))
    weights = scaled(_WEIGHTS[weight], np.array(signals)[signal, np.arange(len(scored))])
    weights[starts[week] < FEWEST_GAMES] = 1.0
    best_signal, best_weight = divmod(int(leaders[-1]), len(_WEIGHTS))
    return comparison.squared_errors(weights), (best_signal, float(_WEIGHTS[best_weight]))
