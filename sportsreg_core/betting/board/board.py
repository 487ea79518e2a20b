"""The board: for a week's or a day's games, each market's fair line and each side's best offer."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from sportsreg_core.betting.board.backing import ModelView
from sportsreg_core.betting.board.holds import Prices, price_games, with_holds, with_least_odds
from sportsreg_core.betting.board.offer import Offer, offers_in
from sportsreg_core.betting.board.weeks import BoardPeriod
from sportsreg_core.betting.logged import LoggedBet, league_key
from sportsreg_core.betting.staking import Staking, size_stakes
from sportsreg_core.games import League
from sportsreg_core.games.books import by_book, is_exchange
from sportsreg_core.games.quotes import TYPED_BOOK, UNNAMED_BOOK, game_positions
from sportsreg_core.margins import ScoreModels
from sportsreg_core.market import Basis
from sportsreg_core.market.consensus import Consensus
from sportsreg_core.prices import Wager
from sportsreg_core.prices.bets import profit
from sportsreg_core.prices.markets import MARKETS, has_line, is_handicap
from sportsreg_core.prices.selection import Selection, Selections
from sportsreg_core.stats import Distribution

NO_BOOKS = (UNNAMED_BOOK, TYPED_BOOK)
SIDE = ["game", "market", "side"]


class Stake(NamedTuple):
    """The money to put on a bet and, if that is less than it would get alone, a sentence on why."""

    amount: float
    why: str = ""


@dataclass(frozen=True, eq=False)
class Board:
    """A period's games with every offer priced and staked. Made by `open_board`."""

    league: League
    period: BoardPeriod
    market: Consensus
    model: ModelView
    staking: Staking
    logged: Sequence[LoggedBet]
    """The bettor's open bets."""
    offers: pd.DataFrame
    """The best EV first, with the columns of `Offer`."""

    @cached_property
    def books(self) -> list[str]:
        """The real books that quote these games."""
        return real_books(self.offers)

    @cached_property
    def my_books(self) -> list[str]:
        """Those of them at which the bettor has an account."""
        return [book for book in self.books if self.staking.has_account(book)]

    @property
    def has_market(self) -> bool:
        """Whether anything but a model has a line on these games."""
        return len(self.market.views) > 0

    @cached_property
    def is_stale(self) -> bool:
        """Whether there are real books' prices, and all are stale."""
        return bool(self.books) and bool(self.offers["stale"][self.offers["book"].isin(self.books)].all())

    @cached_property
    def bets(self) -> pd.DataFrame:
        """The offers with a stake."""
        return self.offers[self.offers["stake"] > 0]

    @property
    def profit(self) -> float:
        """What the bets made; NaN until all have a result."""
        return float((self.bets["stake"] * self.bets["profit"]).sum(skipna=False))

    @cached_property
    def at_risk(self) -> Counter[str]:
        """By game, the stakes of the bets already made."""
        stakes, ours = Counter[str](), league_key(self.league)
        for bet in self.logged:
            stakes.update({leg.game: bet.stake for leg in bet.legs if leg.league == ours})
        return stakes

    @cached_property
    def lines(self) -> pd.DataFrame:
        """By game and main market: its beliefs, the `fair` home margin or total, and the usual `number`."""
        lines = self.market.lines.reset_index()
        lines, step = self._with_fair_lines(lines, lines), self.market.models.margins.line_step
        # Where no book hangs a number, take the one that a book would.
        likely = (lines["fair"] / step).round() * step
        if self.league.rules.fixed_handicap:
            likely = likely.mask(is_handicap(lines["market"]), np.where(lines["fair"] < 0, -1.5, 1.5))
        number = lines["number"].fillna(likely).where(has_line(lines["market"]), 0)
        return lines.assign(number=number).set_index(["game", "market"])

    def _with_fair_lines(self, asked: pd.DataFrame, beliefs: pd.DataFrame) -> pd.DataFrame:
        rows = asked[["game", "market", "number"]].join(self.model.applied(asked, beliefs))
        fair = np.full(len(rows), np.nan)
        for known, games in self.market.distributions(rows):
            fair[known] = games.fair_margin
        return rows.assign(fair=fair)

    def _line(self, game: str, market: str) -> pd.DataFrame:
        if (game, market) in self.lines.index:
            return self.lines[self.lines.index.isin([(game, market)])].reset_index()
        asked = self.market.about(game, market)
        return self._with_fair_lines(asked, self.market.beliefs(asked))

    def line(self, game: str, market: str) -> pd.Series[Any]:
        """Any market of one game, as a row of `lines`."""
        return self._line(game, market).iloc[0]

    def distribution(self, game: str, market: str) -> Distribution | None:
        """The chances for the figure that a game's market settles on; None if nothing prices it."""
        return self.market.believing(self._line(game, market))

    def models_own(self, game: str) -> Distribution | None:
        """The chances of each home margin by the model alone; None if it has no line."""
        margin = self.model.margins.get(game, np.nan)
        own = Offer(game, "spread", "home", 0, False, mean=margin, basis=Basis.MODEL)
        return self.market.believing(pd.DataFrame([own]))

    def ladder(self, rungs: int, game: str | None = None) -> pd.DataFrame:
        """Every side of the main markets, priced at its usual line and at so many either way."""
        lines, margins, rows = self.lines.dropna(subset="mean"), self.market.models.margins, []
        if game is not None:
            lines = lines[lines.index.isin([game], "game")]
        for (each, market), number, draw in lines[["number", "draw"]].itertuples():
            rules = MARKETS[market]
            three_way = rules.may_be_three_way and (margins.draws_are_common or draw > 0)
            steps = np.arange(-rungs, rungs + 1) * margins.line_step if rules.has_line else [0]
            for side in rules.sides:
                if side != "draw" or three_way:
                    sign = -1 if side == "home" else 1
                    rows += [(each, market, side, sign * (number + step) + 0.0, three_way) for step in steps]
        bets = pd.DataFrame(rows, columns=[*SIDE, "line", "three_way"]).astype({"line": float})
        return self.price(bets.assign(odds=np.nan))

    def price(self, bets: pd.DataFrame) -> pd.DataFrame:
        """Bets, as `Consensus.price` takes them, priced as the board's are."""
        bets = bets.assign(number=Selections.in_table(bets).number)
        return with_least_odds(self.market.price(bets, self.model.applied(bets, self.market.beliefs(bets))))

    def wager(self, offer: Offer) -> Wager | None:
        """An offer with the very distribution that priced it; None if nothing did."""
        models, game = self.market.models, self.market.believing(pd.DataFrame([offer]))
        if game is None:
            return None
        figure = offer.selection.rules.settles_on
        no_tie = figure == "margin" and models.margins.no_tie(self.period.games["playoff"][offer.game])
        model = models.totals if figure == "total" and models.totals else models.margins
        return Wager(model.curve, game, offer.selection, offer.odds, bool(no_tie))

    def stake_for(self, game: str, selection: Selection, odds: float, kelly: float) -> Stake:
        """The stake for a bet with this Kelly share, beside the board's other bets and those already made."""
        offers = self.offers
        same_side = (offers[SIDE] == [game, selection.market, selection.side]).all(axis=1)
        own = Offer(game, selection.market, selection.side, selection.line, selection.three_way, odds)
        others = offers.loc[offers["best"] & ~same_side, list(Offer._fields)]
        bets = pd.concat([pd.DataFrame([own._replace(kelly=kelly, best=True)]), others], ignore_index=True)
        own = offers_in(self.with_stakes(bets).head(1))[0]
        return Stake(own.stake, self.why_less(own))

    def with_stakes(self, offers: pd.DataFrame) -> pd.DataFrame:
        """Offers with their `stake`, and the columns by which `size_stakes` works it out."""
        ours, games = league_key(self.league), self.period.games
        singles = [bet.legs[0] for bet in self.logged if len(bet.legs) == 1 and bet.legs[0].league == ours]
        sides = {(leg.game, leg.selection.market, leg.selection.side) for leg in singles if leg.selection}
        days = games["date"].dt.strftime("%F").fillna(games["slate"].astype(str))
        offers = offers.assign(
            league=ours,
            made=pd.MultiIndex.from_frame(offers[SIDE]).isin(sides) if sides else False,
            at_risk=np.array([self.at_risk[game] for game in offers["game"].tolist()], float),
            day=days.to_numpy()[game_positions(games, offers["game"])],
        )
        return offers.assign(stake=size_stakes(offers, self.staking))

    def why_less(self, offer: Offer) -> str:
        """Why an offer with an edge gets less than its fraction of Kelly, in a sentence; else empty."""
        alone = self.staking.bankroll * self.staking.fraction * offer.kelly
        at_risk, on_game = self.at_risk[offer.game], self.bets[self.bets["game"] == offer.game]
        if offer.made:
            return f"You have made this bet, and have {at_risk:,.2f} on the game."
        if offer.held or offer.stake > alone - 0.011:
            return offer.held and f"No stake: {offer.held}."
        if not offer.best:
            return "This side has a better offer." if offer.mine else "This is not one of your books."
        if at_risk:
            return f"You have {at_risk:,.2f} on this game already, and a game's bets share one stake."
        others = [self.name(bet) for bet in offers_in(on_game) if bet.game_side != offer.game_side]
        if others:
            return f"It shares one stake with {' and '.join(others)}, on the same game."
        return "Your limit for the day or the week leaves no more room."

    @cached_property
    def _games(self) -> dict[str, list[str]]:
        return {game: names for game, *names in self.period.games[["home", "away", "label"]].itertuples()}

    def name(self, offer: Offer) -> str:
        """An offer's selection in words that tell its game: "DAL +3.5", or "DAL/DET Over 54.5"."""
        (home, away, label), selection = self._games[offer.game], offer.selection
        words = selection.name(home, away) if selection.team else f"{away}/{home} {selection.name()}"
        # The label of a doubleheader's second game ends in "(2)".
        return words + label.rpartition(home)[2]

    @property
    def typed_elsewhere(self) -> int:
        """The number of the league's typed offers that are on games not shown here."""
        typed, shown = ((rows["book"] == TYPED_BOOK).sum() for rows in (self.league.quotes, self.offers))
        return int(typed - shown)

    @cached_property
    def sides_elsewhere(self) -> set[tuple[str, ...]]:
        """Each game, market and side that is on offer only at books where the bettor has no account."""
        if self.my_books == self.books:
            return set()
        sides = self.offers.groupby(SIDE)["mine"].any()
        return set(sides.index[~sides])

    @cached_property
    def costs(self) -> tuple[float, float] | None:
        """The mean cost of a bet, per unit risked, at any one of the user's books and at the best of them.

        None unless some side is on offer at two.
        """
        if len(self.my_books) < 2:
            return None
        offers = self.offers
        sound = offers["usable"] | (self.is_stale & ~offers["wild"] & ~offers["assumed"])
        offers = offers[offers["book"].isin(self.my_books) & sound & (offers["basis"] <= Basis.LONG_STALE)]
        sides = offers.groupby(SIDE)["ev"].agg(["mean", "max", "count"])
        return (-sides["mean"].mean(), -sides["max"].mean()) if (sides["count"] > 1).any() else None


def open_board(
    league: League,
    period: BoardPeriod,
    models: ScoreModels | Prices,
    staking: Staking | None = None,
    model: ModelView | None = None,
    confirmed: Collection[str] = (),
    logged: Sequence[LoggedBet] = (),
) -> Board:
    """Price every offer on a period's games, and stake each side's best among the bettor's books.

    In place of `models`, give the `Prices` of these games or more, if they are at hand.
    An implausible offer is held back unless its `Offer.key` is among the `confirmed`.
    """
    staking, model, games = staking or Staking(), model or ModelView(), period.games
    prices = models if isinstance(models, Prices) else price_games(league, period.at, games.index, models)
    market = replace(prices.market.only(games.index), by_model=model.results if model.chances else None)
    offers = prices.offers[prices.offers["game"].isin(games.index.tolist())]
    if model.backed or offers["ev"].isna().any():
        offers = market.price(offers, model.applied(offers, offers))
    offers = offers.sort_values("ev", ascending=False, kind="stable", ignore_index=True)
    offers = with_holds(offers, confirmed)

    mine = offers["book"].isin(NO_BOOKS) | by_book(staking.has_account, offers["book"])
    priced = offers[mine & offers["odds"].notna() & ~offers["assumed"]]
    preferred = priced.iloc[np.lexsort((~priced["usable"], ~(priced["kelly"] > 0)))]
    at = game_positions(games, offers["game"])
    scores = (games[name].to_numpy()[at] for name in ("home_score", "away_score"))
    offers = offers.assign(
        mine=mine,
        best=offers.index.isin(preferred.drop_duplicates(SIDE).index),
        profit=profit(*Selections.in_table(offers).settle(*scores), offers["odds"].to_numpy()),
    )
    board = Board(league, period, market, model, staking, () if period.is_over else logged, offers)
    return replace(board, offers=board.with_stakes(offers))


def real_books(quotes: pd.DataFrame) -> list[str]:
    """The books in a table of quotes, without the data's own line, typed offers and exchanges."""
    books = set(quotes["book"].unique()) - set(NO_BOOKS)
    return sorted((book for book in books if not is_exchange(book)), key=str.casefold)
