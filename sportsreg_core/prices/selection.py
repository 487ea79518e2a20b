"""What a bet is on, and how a final score settles it."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from sportsreg_core.errors import SportsRegError
from sportsreg_core.prices import markets
from sportsreg_core.prices.checks import check_numbers, check_word
from sportsreg_core.prices.markets import ENDINGS, FIGURES, MARKETS, Market, Side, Team, Terms
from sportsreg_core.prices.odds import as_numbers, format_line
from sportsreg_core.stats import Floats


@dataclass(frozen=True)
class Selection:
    """A market of `prices.markets`, a side, and the line as it is printed for that side.

    >>> import sportsreg_core as sr
    >>> sr.Selection("spread", "away", 3.5).settle(home_score=24, away_score=21)
    (1.0, 0.0)
    >>> sr.Selection("double chance", "home").name("Arsenal", "Chelsea")
    'Arsenal or Draw'
    """

    market: str
    side: Side
    line: float = 0.0
    """Always 0 in a market that has no line."""
    three_way: bool = False
    """For a moneyline: the draw is on offer too, so a tie loses instead of returning the stake."""

    def __post_init__(self) -> None:
        rules = markets.market_called(self.market)
        check_word(self.side, rules.sides, f"The side of a {self.market}")
        if as_numbers(self.line, "Lines").ndim or isinstance(self.line, str):
            raise SportsRegError("A selection's line is one number, such as -3.5.")
        three_way = rules.may_be_three_way and (bool(self.three_way) or self.side == "draw")
        vars(self).update(line=self.line if rules.has_line else 0.0, three_way=three_way)

    @property
    def rules(self) -> Market:
        """Its market's entry in the table."""
        return MARKETS[self.market]

    @property
    def terms(self) -> Terms:
        """Its side's entry in the table."""
        return self.rules.sides[self.side]

    @property
    def team(self) -> Team | None:
        """The team that it is about; None for a bet on the game as a whole."""
        return self.terms.team

    @property
    def in_regulation(self) -> bool:
        """Whether it is settled on the score before any overtime."""
        return self.three_way or self.rules.in_regulation

    @property
    def has_direction(self) -> bool:
        """Whether it wants its figure high or low. The draw wants neither, and so has no line to move."""
        return self.terms.above != self.terms.below

    def name(self, home: str = "", away: str = "") -> str:
        """As a sportsbook prints it: "KC -3", "KC ML", "Over 44.5" or "Draw"."""
        line = format_line(self.line) if self.rules.is_handicap else f"{self.line:g}"
        return self.terms.notation.format(team=home if self.team == "home" else away, line=line).strip()

    def turned(self) -> Selection:
        """The same bet, where the game is listed with the other team at home."""
        for market in MARKETS.values() if self.team else ():
            for side, terms in market.sides.items():
                if terms.notation == self.terms.notation and terms.team != self.team:
                    return replace(self, market=market.name, side=side)
        return self

    def opposite(self) -> Selection:
        """The bet that wins exactly when this one loses: against a three-way side, a double chance."""
        wanted = [-ending for ending in self.as_many.endings]
        line = 0.0 - self.line if self.rules.is_handicap else self.line
        others = [
            Selection(market.name, side, line, three_way=self.in_regulation)
            for market in (self.rules, *MARKETS.values())
            for side in market.sides
            if market.settles_on == self.rules.settles_on
        ]
        return next(other for other in others if list(other.as_many.endings) == wanted)

    @property
    def easier(self) -> int:
        """The way that the line moves in the bettor's favour: down for an over, and otherwise up."""
        return -1 if self.side == "over" else 1

    def moved(self, points: float) -> Selection:
        """The line this many points in the bettor's favour; a moneyline becomes the spread that it equals."""
        check_numbers("Points", points)
        if self.rules.has_line:
            return replace(self, line=self.line + self.easier * points)
        if self.team is None:
            raise SportsRegError(f"A bet on “{self.name()}” has no line to move.")
        on_a_tie = ENDINGS["lose" if self.three_way else self.terms.level]
        return Selection("spread", self.side, points + 0.5 * on_a_tie)

    def line_at(self, result: float) -> float:
        """The line for this side that is level at this home margin or total: -3 for the home side at 3."""
        return (-result if self.side == "home" else result) + 0.0

    def at_lines(self, lines: ArrayLike) -> Selections:
        """The same market and side at many lines."""
        return Selections(self.market, self.side, lines, self.three_way)

    @property
    def as_many(self) -> Selections:
        """This selection alone, for the functions that take many."""
        return self.at_lines(self.line)

    def settle(self, home_score: float, away_score: float) -> tuple[float, float]:
        """The shares of the stake won and lost; the rest is returned."""
        won, lost = self.as_many.settle(home_score, away_score)
        if won.ndim:
            raise SportsRegError("One selection is settled by one game's scores.")
        return float(won), float(lost)


@dataclass(frozen=True, eq=False)
class Selections:
    """Many selections, as arrays that broadcast. A line is ignored in a market that has none."""

    market: ArrayLike
    side: ArrayLike
    line: ArrayLike = 0.0
    three_way: ArrayLike = False

    @classmethod
    def spreads(cls, lines: ArrayLike, home: ArrayLike = True) -> Selections:
        """Spreads on the home side or not, at each backed side's own line."""
        return cls("spread", np.where(np.asarray(home, dtype=bool), "home", "away"), lines)

    @classmethod
    def in_table(cls, rows: pd.DataFrame) -> Selections:
        """The selections in the columns `market`, `side`, `line` and, if there is one, `three_way`."""
        three_way = rows["three_way"].to_numpy(bool) if "three_way" in rows else False
        return cls(rows["market"].to_numpy(str), rows["side"].to_numpy(str), rows["line"], three_way)

    @cached_property
    def endings(self) -> tuple[Floats, Floats, Floats]:
        """The ENDINGS of each bet, with its figure above its number, on it and below it."""
        above, level, below = markets.endings(self.market, self.side)
        tie_loses = markets.may_be_three_way(self.market) & np.asarray(self.three_way, dtype=bool)
        return above, np.where(tie_loses & (above != below), ENDINGS["lose"], level), below

    @cached_property
    def direction(self) -> Floats:
        """-1 for a side that wants a low figure, and otherwise 1."""
        above, _, below = self.endings
        return np.where(below > above, -1.0, 1.0)

    @cached_property
    def number(self) -> Floats:
        """The figure at which each bet is level: a home margin of 3 for the home side at -3."""
        line = np.where(markets.has_line(self.market), as_numbers(self.line, "Lines"), 0)
        return np.where(np.equal(self.side, "home"), -line, line) + 0.0

    def settle(self, home_score: ArrayLike, away_score: ArrayLike) -> tuple[Floats, Floats]:
        """The shares of each stake won and lost; the rest is returned. NaN where there is no score."""
        home, away = as_numbers(home_score, "Scores"), as_numbers(away_score, "Scores")
        wanted = markets.settles_on(self.market)
        figures = [figure(home, away) for figure in FIGURES.values()]
        return self.settle_at(np.select([wanted == name for name in FIGURES], figures))

    def settle_at(self, results: ArrayLike) -> tuple[Floats, Floats]:
        """The shares won and lost at these values of the figure that each bet settles on."""
        results = np.asarray(results, dtype=float)
        excess = results - self.number
        # Fantasy scores have fractions, and a bet that they win by a fraction is won in full.
        excess = np.where(results == np.rint(results), excess, np.sign(excess.round(9)))
        over, under = stake_shares(excess)
        above, level, below = self.endings
        net = over * above + under * below + (1 - over - under) * level
        return np.maximum(net, 0) + 0.0, np.maximum(-net, 0) + 0.0


def stake_shares(excess: ArrayLike) -> tuple[Floats, Floats]:
    """The shares of a stake won and lost by a side that beats its line by `excess`; the rest is returned.

    A quarter line is half a stake on each neighbour, so beating it by a quarter wins half.
    """
    doubled = 2 * np.asarray(excess, dtype=float)
    return np.clip(doubled, 0, 1), np.clip(-doubled, 0, 1)
