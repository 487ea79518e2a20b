"""The weight that a model earns beside the market, and the verdict on it."""

from __future__ import annotations

from dataclasses import dataclass, replace
from math import ceil, sqrt
from typing import Literal

import numpy as np
import pandas as pd

from sportsreg_core.errors import MissingData
from sportsreg_core.games.earlier import earlier_sum
from sportsreg_core.games.league import League, ModelKind
from sportsreg_core.lines import Target
from sportsreg_core.lines.forecast import Forecast, games_to_judge
from sportsreg_core.lines.registry import as_forecast, make_forecast
from sportsreg_core.market.comparison import Comparison, compare
from sportsreg_core.market.market_lines import Against, read_market
from sportsreg_core.stats.estimate import Estimate, Floats, Ints, z_score
from sportsreg_core.words import count

Verdict = Literal[
    "beats the market", "no edge", "too few games to tell", "too good to be true", "not a fair test"
]

# Edges are in SDs of a result about the line. This one turns 50% into the 52.4% that -110 needs,
BREAK_EVEN_EDGE = 0.06
# and this one, game after game, is beyond any bettor on record.
INCREDIBLE_EDGE = 0.15
# Most models add nothing, so one gets no weight until its share is this many standard errors above 0.
PROOF = 2.5
FEWEST_GAMES = 100
_Z = z_score(0.95)
_AFTER_ALL = np.iinfo(np.int64).max


@dataclass(frozen=True, eq=False)
class Blend:
    """A model blended with the market, as w market + (1 - w) model, and the verdict on it."""

    comparison: Comparison
    """Its scored games are those that the verdict rests on."""
    best_weight: Estimate
    """The w with the least squared error on all these games, in hindsight."""
    learned_weight: float
    """The w to use on the next game: nearer to 1 than the best, by as much as that is uncertain."""
    weights: Floats
    """What the learned weight was before each scored game."""
    gain: Estimate
    """The market's mean squared error less that of the blend with those weights."""
    verdict: Verdict
    games_needed: int | None
    """About how many games in all would settle it, where there are too few."""
    in_sample: bool
    """The model was tuned on the very games that it is judged on."""

    @property
    def market_weight(self) -> float:
        """The market's best weight in hindsight."""
        return self.best_weight.value

    @property
    def beats_market(self) -> bool:
        """Whether the blend won a fair test."""
        return self.verdict == "beats the market"

    @property
    def too_good(self) -> bool:
        """Whether the model knows more than anyone does before a game."""
        return self.verdict == "too good to be true"

    @property
    def believable(self) -> bool:
        """Whether the model could have been bet at these lines. If not, its profits mean nothing."""
        return not (self.too_good or self.comparison.too_late)

    @property
    def games(self) -> int:
        """The number of games judged."""
        return len(self.weights)

    @property
    def margins(self) -> pd.Series[float]:
        """The walk-forward blend's expected home margin, or total, in each scored game."""
        return pd.Series(self.comparison.blended(self.weights), self.comparison.scored.index, name="blend")

    @property
    def summary(self) -> str:
        """The verdict and its grounds, in a sentence or two."""
        name, market = self.comparison.forecast.name, self.comparison.market.name
        games = count(self.games, "game")
        if self.too_good:
            return (
                f"Too good to be true: over {games}, {name} knows far more than {market}. "
                "Check that its lines were made before the games."
            )
        if self.verdict == "not a fair test":
            reason = self.comparison.too_late or f"{name} is ahead over {games}, but it was tuned on them."
            return f"Not a fair test against {market}: {reason}"
        if self.beats_market:
            return f"Beats {market}: over {games}, blending in {name} cut the error, with no hindsight."
        if self.games_needed:
            return (
                f"Too few games to tell whether blending in {name} beats {market}: it has {self.games:,}, "
                f"and it would take about {self.games_needed:,}. So far {self._so_far()}."
            )
        return f"No edge: over {games}, blending in {name} did not reliably beat {market}."

    def earns_stakes(self, weight: float) -> bool:
        """Whether it may be bet at this market weight: one set by hand must win as well as the learned."""
        is_learned = weight == round(self.learned_weight, 2)
        return self.beats_market and (is_learned or self.comparison.gain(weight).low > 0)

    def _so_far(self) -> str:
        if self.gain.value > 0:
            return "it has cut the error, which may be luck"
        if self.gain.value < 0:
            return "it has made the error worse"
        share = 1 - self.market_weight
        hindsight = f", though hindsight would give it {share:.0%} of the weight" if round(share, 2) else ""
        return f"it has added nothing{hindsight}"

    def __repr__(self) -> str:
        figures = f"\nBest market weight {self.best_weight:.0%}; walk-forward gain {self.gain:+.2f}."
        return f"<Blend. {self.summary}{figures if self.believable else ''}>"


def fit_blend(
    league: League,
    model: Forecast | pd.Series[float] | str,
    kind: ModelKind | None = None,
    against: Against = "close",
    tuned_through: int | None = None,
    made_before_open: bool = False,
    target: Target = "margins",
) -> Blend:
    """Blend a model with the market, and judge out of sample whether it adds anything.

    The model is a Series on `league.games.index`, a Forecast or a model's name. SportsReg's own know their
    `kind`, their tuning and their timing. For yours: values are expected home margins unless `kind` says
    otherwise; seasons up to `tuned_through` teach the weight but are not judged; and it can beat the open
    only if it was `made_before_open`. With `target="totals"` the model is of totals, and so are the lines.

    >>> import sportsreg_core as sr
    >>> sr.fit_blend(sr.simulate_league(), "Power ratings", target="totals").verdict
    'no edge'
    """
    if target == "totals" and isinstance(model, str):
        model = make_forecast(league, model, target=target)
    forecast = as_forecast(league, model)
    if kind is not None or target == "totals":
        forecast = replace(forecast, kind="expected_total" if kind is None else kind)
    market = read_market(league, against, "totals" if forecast.kind == "expected_total" else target)
    if tuned_through is not None:
        forecast = replace(forecast, tuned_through=tuned_through)
    return judge(scorable(compare(market, forecast, made_before_open=made_before_open)))


def scorable(comparison: Comparison) -> Comparison:
    """Return the comparison if it has games to judge, and otherwise say what is missing."""
    if len(comparison.scored) < 2:
        raise MissingData("A blend needs played games that have both betting lines and this model's.")
    return comparison


def judge(comparison: Comparison) -> Blend:
    """Judge a model. Its share, 1 - w, is the slope of the market's error on its disagreement."""
    learned = _learned_weights(comparison)
    judged, in_sample = games_to_judge(comparison.scored["season"], [comparison.forecast])
    comparison, weights = replace(comparison, scored=comparison.scored[judged]), learned[:-1][judged]
    games, gain = len(weights), comparison.gain(weights)
    share, error, _ = (float(column[0]) for column in _earlier_shares(comparison, np.array([_AFTER_ALL])))
    low, best, high = np.clip(share + np.array([-_Z, 0, _Z]) * error, 0, 1).tolist()

    misses, gaps = comparison.market_error, comparison.disagreement
    edge_a_share = sqrt((gaps @ gaps) / (misses @ misses)) if misses.any() else 0.0
    promising = best * edge_a_share >= BREAK_EVEN_EDGE
    unexamined = high * edge_a_share >= BREAK_EVEN_EDGE and games < (_Z / BREAK_EVEN_EDGE) ** 2
    verdict: Verdict = "no edge"
    needed, next_weight = None, float(learned[-1])
    # Three standard errors, a higher bar than the other verdicts have: this is an accusation.
    if games >= 10 and (share - 3 * error) * edge_a_share > INCREDIBLE_EDGE:
        verdict, next_weight = "too good to be true", 1.0
    elif comparison.too_late:
        verdict, next_weight = "not a fair test", 1.0
    elif games >= FEWEST_GAMES and gain.low > 0:
        verdict = "not a fair test" if in_sample else "beats the market"
    elif games < FEWEST_GAMES or promising or unexamined:
        verdict = "too few games to tell"
        # An edge e gains e^2 a game, give or take 2 e. Small samples overstate it, so take its low end.
        edge = max(low * edge_a_share, BREAK_EVEN_EDGE)
        needed = 100 * ceil(max((2 * _Z / edge) ** 2, 1.25 * games, 2 * FEWEST_GAMES) / 100)
    best_weight = Estimate(1 - best, 1 - high, 1 - low)
    return Blend(comparison, best_weight, next_weight, weights, gain, verdict, needed, in_sample)


def _learned_weights(comparison: Comparison) -> Floats:
    """Before each scored game, and then after them all."""
    shares, errors, counts = _earlier_shares(comparison, np.append(comparison.scored["slate"], _AFTER_ALL))
    proved = (shares > PROOF * errors) & (counts >= FEWEST_GAMES / 2)
    # Breiman's garrotte: nothing up to the bar, and next to no shrinkage far beyond it.
    shrinkage = np.divide((PROOF * errors) ** 2, shares, out=shares.copy(), where=proved)
    return np.asarray(1 - np.clip(shares - shrinkage, 0, 1))


def _earlier_shares(comparison: Comparison, at: Ints) -> tuple[Floats, Floats, Floats]:
    """The slope, its standard error and the number of games, from the games before each slate in `at`."""
    gaps, misses = comparison.disagreement, comparison.market_error
    products = np.column_stack([gaps**2, gaps * misses, misses**2, np.ones_like(gaps)])
    spread, shared, squares, counts = earlier_sum(products, comparison.scored["slate"].to_numpy(), at).T
    # A model that only repeats the market, to within rounding, has no slope.
    known = (spread > 1e-12 * squares) & (counts > 1)
    spread = np.where(known, spread, 1)
    shares = np.where(known, shared / spread, 0)
    noise = np.maximum(squares - shares * shared, 0) / np.maximum(counts - 1, 1)
    return shares, np.where(known, np.sqrt(noise / spread), 1e9), counts
