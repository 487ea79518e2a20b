"""One bet on one game, seen from every side: its worth, its room for error, and its alternatives."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal, get_args

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from sportsreg_core.errors import SportsRegError
from sportsreg_core.prices.bets import Bet, Bets, price_selections, profit
from sportsreg_core.prices.checks import check_kind, check_numbers, check_word
from sportsreg_core.prices.curve import Curve
from sportsreg_core.prices.odds import cents, decimal_odds, format_american, from_cents
from sportsreg_core.prices.selection import Selection, Selections
from sportsreg_core.stats import Distribution, Floats

OnPush = Literal["refund", "lose", "win"]
RESULTS = np.array(["Loss", "Half loss", "Push", "Half win", "Win"])


@dataclass(frozen=True, eq=False)
class Wager:
    """A selection at a decimal price, with the bettor's view of the game and the league's curve.

    Every line here, the bettor's own included, is written as a book prints it for the side backed.

    >>> import sportsreg_core as sr
    >>> model = sr.fit_margins(sr.simulate_league(seed=1, seasons=2))
    >>> leg = sr.Wager(model.curve, model.distribution(3.5), sr.Selection("spread", "home", -3.5), 1.9)
    >>> round(leg.bet.win, 3), round(leg.bet.ev, 3)
    (0.5, -0.05)
    """

    curve: Curve
    game: Distribution
    """What the bettor believes of the home margin, or of the total."""
    selection: Selection
    odds: float
    no_tie: bool = False

    def __post_init__(self) -> None:
        check_kind(Curve, self.curve)
        check_kind(Distribution, self.game)
        check_kind(Selection, self.selection)
        check_numbers("Decimal prices", self.odds)
        decimal_odds(self.odds)
        low, high = self.curve.outcomes[[0, -1]]
        if not low <= self.selection.as_many.number <= high:
            raise SportsRegError(f"That line is out of reach: results here run from {low} to {high}.")

    def __repr__(self) -> str:
        name = f"{self.selection.name('Home', 'Away')} at {format_american(self.odds)}"
        return f"{name}: EV {self.bet.ev:+.1%}, Kelly {self.bet.kelly:.1%}"

    @cached_property
    def bet(self) -> Bet:
        """The chances, EV and Kelly stake."""
        return price_selections(self.game.as_many, self.selection.as_many, self.odds)[0]

    @property
    def fair_line(self) -> float:
        """The bettor's own line or total."""
        return self.selection.line_at(self.game.fair_margin)

    @cached_property
    def break_even_game(self) -> Distribution | None:
        """The game in which the EV is zero; None for a draw, or if no game is that lopsided."""
        if not self.selection.has_direction:
            return None
        handicap = self.selection.moved(0).as_many
        share = 1 / self.odds if handicap.direction > 0 else 1 - 1 / self.odds
        games = self.curve.with_cover_share(handicap.number, share, self.no_tie)
        return None if games.out_of_reach else games[0]

    @property
    def room(self) -> float | None:
        """Points by which the bettor's line can be wrong before the edge is gone; negative without one."""
        if self.break_even_game is None:
            return None
        gap = self.game.fair_margin - self.break_even_game.fair_margin
        return float(self.selection.as_many.direction * gap)

    def believing(self, fair_lines: ArrayLike, selections: Selections | None = None) -> Bets:
        """This bet, or other `selections` at its price, if the bettor's line were each of these instead."""
        fair = self.selection.moved(0).at_lines(fair_lines).number
        games = self.curve.with_chance_over(fair, 0.5, self.no_tie)
        return price_selections(games, selections or self.selection.as_many, self.odds)

    def at(self, line: float, odds: float) -> Wager:
        """Another offer on the same side."""
        return replace(self, selection=replace(self.selection.moved(0), line=line), odds=odds)

    def bought(self, cost_in_cents: float) -> Wager:
        """The bet half a point better, at a price that many cents worse."""
        check_numbers("Cents", cost_in_cents)
        return self.at(self.selection.moved(0.5).line, from_cents(cents(self.odds) - cost_in_cents))

    @property
    def half_point_cents(self) -> float:
        """The most that half a point can cost without lowering the EV."""
        return cents(self.odds) - cents(float(self._same_ev_odds(self.bought(0).bet)))

    def outcomes(self) -> pd.DataFrame:
        """A row for each margin or total: its `chance`, the bet's `result`, and `profit` per unit risked."""
        won, lost = self.selection.as_many.settle_at(self.game.outcomes)
        result = RESULTS[np.rint(2 * (won - lost)).astype(int) + 2]
        columns = {"chance": self.game.chances, "result": result, "profit": profit(won, lost, self.odds)}
        return pd.DataFrame(columns, self.game.outcomes)

    @property
    def chances_by_result(self) -> dict[str, float]:
        """The chance of each of RESULTS that can happen."""
        sums = self.outcomes().groupby("result")["chance"].sum()
        return {str(result): chance for result, chance in sums.items()}

    def ladder(self, step: float, rungs: int) -> pd.DataFrame:
        """Other lines either way, hardest first, with fair odds and the odds that match this bet's EV."""
        check_numbers("The step and the rungs", step, rungs)
        handicap = self.selection.moved(0)
        lines = handicap.line + handicap.easier * step * np.arange(-rungs, rungs + 1)
        bets = price_selections(self.game.as_many, handicap.at_lines(lines), self.odds)
        chances = {"line": lines, "win": bets.win, "push": bets.push, "loss": bets.loss}
        table = pd.DataFrame(chances).assign(fair_odds=bets.fair_odds, same_ev_odds=self._same_ev_odds(bets))
        return table[(table["line"] == handicap.line) | table["win"].between(1e-4, 1 - 1e-4)]

    def lines_nearby(self, step: float, steps: int) -> Floats:
        """Round lines that span both the bettor's and the book's, and `steps` more either way."""
        check_numbers("The step and the steps", step, steps)
        handicap = self.selection.moved(0)
        low, high = sorted((self.fair_line, handicap.line))
        step *= np.ceil((high - low + step) / (40 * step))
        lines = np.arange(np.floor(low / step) - steps, np.ceil(high / step) + steps + 1) * step
        numbers, outcomes = handicap.at_lines(lines).number, self.curve.outcomes
        return np.asarray(lines[(numbers > outcomes[0]) & (numbers < outcomes[-1])] + 0.0)

    def ev_map(self, step: float, steps: int) -> pd.DataFrame:
        """The EV at this price, with a row for each of the bettor's lines and a column for the book's."""
        lines = self.lines_nearby(step, steps)
        offered = self.selection.moved(0).at_lines(lines)
        return pd.DataFrame(self.believing(lines[:, None], offered).ev, lines, lines)

    def _same_ev_odds(self, other: Bet | Bets) -> Floats:
        return np.asarray(1 + np.maximum(self.bet.ev + other.loss, 0) / np.maximum(other.win, 1e-300))


def with_push_rule(selection: Selection, on_push: OnPush) -> Selection:
    """The selection that a book's push rule amounts to: where a push loses, -3 is really -3.5."""
    check_kind(Selection, selection)
    check_word(on_push, get_args(OnPush), "The rule for a push")
    if on_push == "refund" or selection.line % 1:
        return selection
    if selection.rules.may_be_three_way and on_push == "lose":
        return replace(selection, three_way=True)
    return selection.moved(0.5 if on_push == "win" else -0.5)


def with_draw_chance(game: Distribution, chance: float) -> Distribution:
    """The game with this chance of ending level, and its other results in their old proportions."""
    is_draw = game.outcomes == 0
    decided = (1 - chance) * game.chances / game.chances[~is_draw].sum()
    return Distribution(game.outcomes, np.where(is_draw, chance, decided))
