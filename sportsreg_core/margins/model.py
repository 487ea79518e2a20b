"""A league's margin model: from one number about a game to the chance of every final margin."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from sportsreg_core.errors import SportsRegError
from sportsreg_core.margins.market import VIG, without_vig
from sportsreg_core.prices.curve import Curve
from sportsreg_core.prices.odds import decimal_odds
from sportsreg_core.stats.distribution import Distribution, Distributions
from sportsreg_core.stats.estimate import Bools, Floats
from sportsreg_core.words import count

Source = Literal["lines", "results", "shipped"]
# What one market's prices can add up to: the greediest books take about 15%.
_LEAST_BOOK, _MOST_BOOK = 0.9, 1.2
# Two teams' prices without the draw's come to about 0.7.
_LEAST_WITHOUT_DRAW = 0.5


@dataclass(frozen=True)
class FittedOn:
    """What a model was fitted on."""

    source: Source
    """The league's own lines, its results alone, or the NFL fit that comes with the project."""
    games: int
    seasons: tuple[int, int]

    def __str__(self) -> str:
        if not self.games:
            return "this sport's usual spread of results, with no games of its own"
        first, last = self.seasons
        games = count(self.games, "NFL game" if self.source == "shipped" else "game")
        span = f"{first}" if first == last else f"{first}-{last}"
        return f"{games} {'without' if self.source == 'results' else 'with'} betting lines, {span}"


@dataclass(frozen=True, eq=False)
class MarginModel:
    """Gives the chance of every final margin, from a game's line, chance to win or prices.

    Margins are home minus away, so a positive fair margin means that the home side is favoured.
    """

    curve: Curve
    fitted_on: FittedOn
    sd: float
    """Of results about the line."""
    key_numbers: tuple[int, ...]
    """Margins clearly more common than a smooth curve would have them, most common first."""
    playoffs_can_tie: bool = False

    def __repr__(self) -> str:
        keys = ", ".join(map(str, self.key_numbers)) or "none"
        return f"<MarginModel from {self.fitted_on}: SD {self.sd:.1f}, key numbers {keys}>"

    @property
    def can_tie(self) -> bool:
        """Whether a game can end level."""
        return bool(np.isfinite(self.curve.log_weights[self.curve.outcomes == 0]).all())

    @property
    def reach(self) -> int:
        """The largest margin that has a chance."""
        return int(self.curve.outcomes[-1])

    @cached_property
    def draws_are_common(self) -> bool:
        """Whether, as in soccer, a moneyline is three-way and "to win" never includes half the draws."""
        return self.distribution(0).chance(0) > 0.1

    @property
    def line_step(self) -> float:
        """The gap between lines on offer: half a point, or a quarter in a low-scoring sport."""
        return 0.25 if self.sd < 2 else 0.5

    def points(self, sds: float) -> float:
        """This many SDs as a line that a book might offer, to scale ranges and examples to the sport."""
        return max(round(sds * self.sd / self.line_step), 1) * self.line_step

    def distribution(
        self,
        fair_margin: float | None = None,
        *,
        expected_margin: float | None = None,
        win_probability: float | None = None,
        playoff: bool = False,
    ) -> Distribution:
        """One game, from exactly one of its fair margin, mean margin and win probability (a tie is half)."""
        games = self.distributions(
            fair_margin, expected_margin=expected_margin, win_probability=win_probability, playoff=playoff
        )
        _refuse_certainty(win_probability)
        return self._one(games)

    def distributions(
        self,
        fair_margin: ArrayLike | None = None,
        *,
        expected_margin: ArrayLike | None = None,
        win_probability: ArrayLike | None = None,
        playoff: ArrayLike = False,
        draw: ArrayLike = np.nan,
    ) -> Distributions:
        """Many games at once, which also converts: the result has all three figures as arrays.

        NaN gives NaN, and a figure beyond the sport's reach gives the most lopsided game there is. Beside an
        expected margin, `draw` sets the chance of a draw where that is known.
        """
        given = [figure for figure in (fair_margin, expected_margin, win_probability) if figure is not None]
        if len(given) != 1:
            raise SportsRegError("Give exactly one of fair_margin, expected_margin and win_probability.")
        figure, draw, playoff = _per_game(given[0], draw, playoff)
        if expected_margin is not None:
            decided_mean = figure / (1 - np.nan_to_num(_chances(draw)))
            decided = self.curve.with_mean(decided_mean, self.no_tie(playoff) | ~np.isnan(draw))
            return _with_draws(decided, draw)
        if not np.isnan(draw).all():
            raise SportsRegError("The chance of a draw can be given only with expected_margin.")
        if fair_margin is not None:
            return self.curve.with_chance_over(figure, 0.5, self.no_tie(playoff))
        return self.curve.with_chance_over(0, _chances(figure), self.no_tie(playoff))

    def chances_to_win(self, games: Distributions) -> Floats:
        """The home side's chance to win each game: outright where draws are common, or else a tie is half."""
        if not isinstance(games, Distributions):
            raise SportsRegError("Give the games as `distributions` makes them.")
        _, loss, tie = games.around(0)
        return 1 - loss - (tie if self.draws_are_common else tie / 2)

    def winning(self, chance: float, playoff: bool = False) -> Distribution:
        """One game from the home side's chance to win, as `chances_to_win` gives it."""
        beyond = 0.5 if self.draws_are_common else 0
        games = self.curve.with_chance_over(beyond, _chances(*_per_game(chance)), self.no_tie(playoff))
        _refuse_certainty(chance)
        return self._one(games)

    def chance_to_win(self, game: Distribution) -> float:
        """The home side's chance to win one game, as `chances_to_win` gives it."""
        return float(self.chances_to_win(game.as_many)[0])

    def covering(self, line: float, share: float, playoff: bool = False) -> Distribution:
        """One game in which the home side, at this line (-3), wins this share of the decided bets."""
        lines, shares = _per_game(line, share)
        return self._one(self.curve.with_cover_share(-lines, _chances(shares), self.no_tie(playoff)))

    def implied(
        self,
        line: ArrayLike,
        odds: ArrayLike,
        other_odds: ArrayLike,
        playoff: ArrayLike = False,
        *,
        draw_odds: ArrayLike = np.nan,
        vig: str = VIG,
    ) -> Distributions:
        """The games that a book believes in, from the home side's line (-3) and both decimal prices.

        A line of 0 is a moneyline, which `draw_odds` makes three-way. `vig` names the way to remove the vig.
        No price has a positive EV in the result, unless the prices are an arbitrage.
        """
        line, playoff, *prices = _per_game(line, playoff, odds, other_odds, draw_odds)
        share, draw = _checked_share(np.stack(prices, axis=-1), vig, self.draws_are_common)
        if (~np.isnan(draw) & (np.abs(line) > 0)).any():
            raise SportsRegError("A price on the draw belongs to a moneyline, whose line is 0.")
        decided = self.curve.with_cover_share(-line, share, self.no_tie(playoff) | ~np.isnan(draw))
        return _with_draws(decided, draw)

    def for_side(self, side: Literal["home", "away"] | None) -> MarginModel:
        """The model of one side's own margins; with None, of a team that may be either.

        These differ only where the home side bats last.
        """
        if str(side) not in ("home", "away", "None"):
            raise SportsRegError('The side is "home", "away" or None.')
        home, away = self.curve.log_weights, self.curve.log_weights[::-1]
        log_weights = {"home": home, "away": away, None: (home + away) / 2}[side]
        return replace(self, curve=replace(self.curve, log_weights=log_weights))

    def pmfs(self, fair_margins: ArrayLike, playoff: ArrayLike = False) -> pd.DataFrame:
        """The chances of many games: a row a game and a column a margin. A Series keeps its index."""
        games = self._within_reach(self.distributions(fair_margins, playoff=playoff))
        if games.weight.ndim > 1:
            raise SportsRegError("Give the fair margins as one list, with a number for each game.")
        index = fair_margins.index if isinstance(fair_margins, pd.Series) else None
        return pd.DataFrame(games.chances, index, pd.Index(self.curve.outcomes, name="margin"), copy=False)

    def no_tie(self, playoff: ArrayLike) -> Bools:
        """Whether each game must have a winner, given whether it is in the playoffs."""
        return np.asarray(np.logical_and(playoff, not self.playoffs_can_tie))

    def _one(self, games: Distributions) -> Distribution:
        return self._within_reach(_single(games))[0]

    def _within_reach(self, games: Distributions) -> Distributions:
        if games.out_of_reach:
            raise SportsRegError(
                f"That is too lopsided for this league, where margins run to {self.reach} either way."
            )
        return games


@dataclass(frozen=True, eq=False)
class TotalModel:
    """Gives the chance of every total of both teams' points. A distribution's "margin" is then the total."""

    curve: Curve
    fitted_on: FittedOn

    def __repr__(self) -> str:
        return f"<TotalModel from {self.fitted_on}>"

    def distribution(self, total: float, over_share: float = 0.5) -> Distribution:
        """One game in which the over wins this share of the decided bets; at a half, `total` is fair."""
        totals, shares = _per_game(total, over_share)
        games = _single(self.curve.with_cover_share(totals, _chances(shares)))
        if games.out_of_reach:
            low, high = self.curve.outcomes[[0, -1]]
            raise SportsRegError(f"That total is out of reach: totals here run from {low} to {high}.")
        return games[0]

    def distributions(self, *, expected_total: ArrayLike) -> Distributions:
        """Many games at once, from their mean totals. NaN gives NaN."""
        return self.curve.with_mean(*_per_game(expected_total))

    def implied(
        self, total: ArrayLike, over_odds: ArrayLike, under_odds: ArrayLike, *, vig: str = VIG
    ) -> Distributions:
        """The games that a book believes in, from its total and both decimal prices."""
        total, *prices = _per_game(total, over_odds, under_odds, np.nan)
        return self.curve.with_cover_share(total, _checked_share(np.stack(prices, axis=-1), vig)[0])


def is_one_market(prices: Floats, may_lack_draw: Bools | bool = False) -> Bools:
    """Whether each row of decimal prices, two sides' and then the draw's, could be one market's."""
    book = np.nansum(1 / prices, axis=-1)
    least = np.where(may_lack_draw & np.isnan(prices[..., 2]), _LEAST_WITHOUT_DRAW, _LEAST_BOOK)
    return np.asarray((book >= least) & (book <= _MOST_BOOK))


def _checked_share(prices: Floats, method: str, may_lack_draw: bool = False) -> tuple[Floats, Floats]:
    """`without_vig` for rows of three prices, refusing any that cannot be one market's."""
    prices = decimal_odds(prices)
    paired = prices[~np.isnan(prices[..., :2]).any(axis=-1)]
    slips = paired[~is_one_market(paired, may_lack_draw)]
    if len(slips):
        raise SportsRegError(
            f"Those cannot be one market's prices: their chances add up to {np.nansum(1 / slips[0]):.0%}, "
            "and a book's come to a little over 100%. Look for a lost sign or a stray digit."
        )
    return without_vig(prices[..., 0], prices[..., 1], prices[..., 2], method)


def _with_draws(decided: Distributions, draw: Floats) -> Distributions:
    """Add each game's chance of a draw where it is known: a cagey game has more than its line would say."""
    if np.isnan(draw).all():
        return decided
    share, outcomes = np.nan_to_num(draw)[..., None], decided.table.outcomes
    chances = (1 - share) * decided.chances + share * (outcomes == 0)
    return replace(Distributions.of_rows(outcomes, chances), out_of_reach=decided.out_of_reach)


def _per_game(*figures: ArrayLike) -> list[Floats]:
    """The figures as arrays of one shape, each given for all games or for each."""
    try:
        arrays = [np.atleast_1d(np.asarray(figure, dtype=float)).clip(-1e6, 1e6) for figure in figures]
        return list(np.broadcast_arrays(*arrays))
    except (TypeError, ValueError, OverflowError) as error:
        raise SportsRegError("Give each figure as one number, or as a number for each game.") from error


def _chances(values: Floats) -> Floats:
    if ((values < 0) | (values > 1)).any():
        raise SportsRegError("A probability lies between 0 and 1: write 60% as 0.6.")
    return values


def _refuse_certainty(chance: float | None) -> None:
    if np.isin(np.asarray(chance), (0, 1)).any():
        raise SportsRegError("No game is certain: a win probability lies strictly between 0 and 1.")


def _single(games: Distributions) -> Distributions:
    if games.weight.shape != (1,) or np.isnan(games.weight[0]):
        raise SportsRegError("A distribution needs one number; for many games use distributions.")
    return games
