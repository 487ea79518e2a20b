"""The bet on the other side that locks a result, from a table of offers such as `today` gives.

A hedge stakes the first bet's swing (what it makes if it wins, less what it makes if it loses) divided by the
other side's price. Each candidate is then settled at every score, so pushes, middles and gaps all count.
"""

from dataclasses import dataclass, replace
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from sportsreg_core.betting.log.grading import last_leg, leg_shares
from sportsreg_core.betting.logged import HEDGE, REFUND, Leg, LoggedBet
from sportsreg_core.betting.staking import plain_name
from sportsreg_core.errors import MissingData, SportsRegError
from sportsreg_core.games import TYPED_BOOK, UNNAMED_BOOK, sport_facts
from sportsreg_core.games.books import by_book
from sportsreg_core.prices import format_american, markets
from sportsreg_core.prices.bets import profit
from sportsreg_core.prices.selection import Selection, Selections
from sportsreg_core.prices.typos import Typo, judge_price
from sportsreg_core.stats.estimate import Bools, Floats

BONUS_WORTH = 0.7
"""The share of a bonus bet that is taken to become cash, in valuing a refund that comes as one."""
ENDINGS = np.array([(0, 1), (0, 0.5), (0, 0), (0.5, 0), (1, 0)])
"""The shares of a stake won and lost, from a loss through a push to a win."""


@dataclass(frozen=True, eq=False)
class Hedge:
    """The bets that lock another's result. Amounts are money, for all the bets together."""

    bets: tuple[LoggedBet, ...]
    """One or, against a three-way bet, two; ready to log."""
    sure: float
    """The least profit, unless every stake is returned."""
    cost: float
    """The expected loss on the hedge, by the fair price; NaN if that is unknown."""
    outcomes: pd.DataFrame
    """A row for each `result` that pays differently, with the profit `unhedged` and `hedged`."""

    def __repr__(self) -> str:
        bets = " and ".join(in_words(bet.stake, bet.name, bet.odds, bet.book) for bet in self.bets)
        table = self.outcomes.to_string(index=False, float_format="{:+,.2f}".format)
        return f"Hedge with {bets}: {self.sure:+,.2f} is sure, at a cost of {self.cost:,.2f} in EV\n{table}"


class Cover(NamedTuple):
    """One way to hedge: some of a game's offers by position, their stakes, and each result's profit."""

    positions: list[int]
    stakes: Floats
    unhedged: Floats
    hedged: Floats
    sure: float


class GameOffers:
    """The offers on one figure of one game, settled at every result that could matter."""

    def __init__(self, offers: Selections, odds: Floats, league: str, bet: Selection | None = None) -> None:
        figure = markets.settles_on(offers.market)[0]
        numbers = np.append(offers.number, bet.as_many.number if bet else [])
        results = np.arange(np.floor(numbers.min()) - 1, np.ceil(numbers.max()) + 2)
        in_regulation = bet is not None and bet.in_regulation
        self.can_tie = in_regulation or sport_facts(league).ties is not False
        if figure == "margin" and not self.can_tie:
            results = np.union1d(results[results != 0], [-1, 1])
        self.results = results if figure == "margin" else results[results >= 0]
        self.odds = odds
        self.won, self.lost = offers.settle_at(self.results[:, None])
        self.per_unit = profit(self.won, self.lost, self.odds)

    def best_cover(self, won: Floats, lost: Floats, pays: Floats, first: int = 0) -> Cover | None:
        """The hedge with the best worst case, for a bet that settles so and `pays` so for each of ENDINGS.

        Offers before the position `first` are not used.
        """
        unhedged, best = pays[np.rint(2 * (won - lost)).astype(int) + 2], None
        covers = first + np.flatnonzero(self.won[lost == 1, first:].any(axis=0))
        # A three-way bet takes two hedges, of which no two can win together.
        apart = covers[won @ self.won[:, covers] == 0].tolist()
        pairs = [list(pair) for pair in combinations(apart, 2) if not self.won[:, pair].all(axis=1).any()]
        for positions in [[each] for each in covers.tolist()] + pairs:
            stakes = ((pays[-1] - pays[0]) / self.odds[positions]).round(2)
            hedged = unhedged + self.per_unit[:, positions] @ stakes
            is_decided = (won + lost > 0) | self.per_unit[:, positions].any(axis=1)
            sure = float(hedged[is_decided].min())
            if stakes.all() and sure > (best.sure if best else pays[0]):
                best = Cover(positions, stakes, unhedged, hedged, sure)
        return best


def hedge(bet: LoggedBet | Any, offers: pd.DataFrame, *, bonus_worth: float = BONUS_WORTH) -> Hedge:
    """The best hedge at your books for an open bet, a parlay's last leg, or a row of `place_promotion`.

    A promotion is hedged at another book. Raises MissingData if no offer covers the bet.

    >>> import sportsreg_core as sr
    >>> from sportsreg_core.betting.promotions.placing import example_offers
    >>> offers = example_offers()
    >>> placed = sr.place_promotion(offers, book="Alpha", kind="bonus bet", amount=50)
    >>> sr.hedge(placed.iloc[0], offers).sure
    37.5
    """
    bet = bet if isinstance(bet, LoggedBet) else bet_on(bet)
    leg, selection = _open_leg(bet)
    offers = takeable(offers)
    offers = offers[(offers["game"] == leg.game) & (offers["league"] == leg.league)]
    # Where books offer no draw, their prices count overtime, which a bet on regulation time does not.
    same_score = not selection.in_regulation or offers["three_way"].any()
    offers = offers[(markets.settles_on(offers["market"]) == selection.rules.settles_on) & same_score]
    is_promoted = bool(bet.bonus or bet.promotion)
    offers = best_prices(offers, bet.book if is_promoted else None)
    if offers.empty or (found := _hedge(bet, offers, bonus_worth)) is None:
        raise MissingData(f"No fresh price at your {'other ' if is_promoted else ''}books covers {leg.pick}.")
    return found


def typed_hedge(bet: LoggedBet, odds: float, bonus_worth: float = BONUS_WORTH) -> Hedge:
    """The hedge at a decimal price on exactly the other side of a bet. Its cost in EV is unknown."""
    leg, selection = _open_leg(bet)
    offer = vars(leg) | vars(selection.opposite()) | {"book": "", "odds": odds, "ev": np.nan}
    if (found := _hedge(bet, pd.DataFrame([offer]), bonus_worth)) is None:
        raise SportsRegError("At that price a hedge would stake less than a cent.")
    return found


def hedge_typo(bet: LoggedBet, price: str, offers: pd.DataFrame) -> Typo | None:
    """The reason to doubt a price on a bet's other side, by the offers or else by the bet's own price."""
    leg, selection = _open_leg(bet)
    taken = bet.odds if len(bet.legs) == 1 else leg.odds
    keys = {"league": leg.league, "game": leg.game, "market": selection.market, "side": selection.side}
    same = offers[(offers[list(keys)] == list(keys.values())).all(axis=1)].dropna(subset="win")
    same = same[same["line"].astype(float).fillna(0) == selection.line]
    win_rate = (same["win"] / (1 - same["push"])).median() if len(same) else 1 / (taken or np.nan)
    name = selection.opposite().name(leg.home, leg.away)
    return None if np.isnan(win_rate) else judge_price(name, 1 - win_rate, price)


def takeable(offers: pd.DataFrame) -> pd.DataFrame:
    """The offers that can be bet now at the user's books. The data's own line is at no known book."""
    if not isinstance(offers, pd.DataFrame) or not {"league", "mine", "usable", "ev"} <= set(offers):
        raise SportsRegError("This needs a table of offers, such as `today` or `shop` gives.")
    return offers[offers["mine"] & offers["usable"] & (offers["book"] != UNNAMED_BOOK)]


def is_at(offers: pd.DataFrame, book: str) -> Bools:
    """Whether each offer is at a book, however its name is spelt."""
    return by_book(lambda name: plain_name(name) == plain_name(str(book)), offers["book"])


def best_prices(offers: pd.DataFrame, not_at: str | None = None) -> pd.DataFrame:
    """The best price on each bet, leaving out one book and any typed offer, which may be that book's."""
    if not_at is not None:
        offers = offers[~is_at(offers, not_at) & (offers["book"] != TYPED_BOOK)]
    by_price = offers.sort_values("odds", ascending=False, kind="stable")
    return by_price.drop_duplicates(["league", "game", "market", "side", "line", "three_way"])


def bet_on(offer: Any, stake: float | None = None, is_hedge: bool = False) -> LoggedBet:
    """The bet on a row of offers, or of `place_promotion`, at this stake or else at the row's own."""
    if not all(hasattr(offer, column) for column in ("market", "home", "odds", "start")):
        raise SportsRegError("This needs a bet from `log.get(id)`, or a row of `today` or `place_promotion`.")
    selection = Selection(offer.market, offer.side, float(offer.line), bool(offer.three_way))
    start = None if pd.isna(offer.start) else pd.Timestamp(offer.start).to_pydatetime()
    teams = offer.home, offer.away
    leg = Leg(selection.name(*teams), selection, None, offer.league, offer.game, *teams, start)
    return LoggedBet(
        (leg,), getattr(offer, "paid", offer.odds), offer.stake if stake is None else stake, book=offer.book,
        ev=None if pd.isna(offer.ev) else float(offer.ev), bonus=bool(getattr(offer, "bonus", False)),
        promotion=HEDGE if is_hedge else getattr(offer, "promotion", ""),
        simulated=bool(getattr(offer, "simulated", False)),
    )  # fmt: skip


def own_share(is_bonus: bool, is_refunded: bool, bonus_worth: float) -> float:
    """The share of a lost stake that is the bettor's loss."""
    return 0 if is_bonus else 1 - bonus_worth if is_refunded else 1


def payoffs(per_unit: Floats, stake: float, share_of_loss: float) -> Floats:
    """Profits in money, from profits per unit and the bettor's `own_share` of a loss."""
    return stake * np.where(per_unit < 0, share_of_loss * per_unit, per_unit)


def in_words(stake: float, name: str, odds: float, book: str) -> str:
    """Such as "112.50 on DET ML at -300 (FanDuel)"."""
    return f"{stake:,.2f} on {name} at {format_american(odds)} ({book or 'your book'})"


def _open_leg(bet: LoggedBet) -> tuple[Leg, Selection]:
    if (leg := last_leg(bet)) is None:
        raise SportsRegError("Only an open single, or a ticket with one leg left, can be hedged.")
    if leg.selection is None:
        raise SportsRegError(f"“{leg.pick}” is on no known game, so it has no other side.")
    return leg, leg.selection


def _hedge(bet: LoggedBet, offers: pd.DataFrame, bonus_worth: float) -> Hedge | None:
    leg, selection = _open_leg(bet)
    game = GameOffers(Selections.in_table(offers), offers["odds"].to_numpy(float), leg.league, selection)
    won, lost = selection.as_many.settle_at(game.results)
    shares = np.array(leg_shares(bet.legs))
    per_unit = np.array([bet.settle(np.where(np.isnan(shares), end, shares).tolist()) for end in ENDINGS])
    pays = payoffs(per_unit, bet.stake, own_share(bet.bonus, bet.promotion == REFUND, bonus_worth))
    if (cover := game.best_cover(won, lost, pays)) is None:
        return None
    rows = offers.iloc[cover.positions]
    bets = [
        replace(bet_on(row, float(stake), is_hedge=True), simulated=bet.simulated)
        for row, stake in zip(rows.itertuples(), cover.stakes, strict=True)
    ]
    outcomes = _outcomes(leg, selection.rules.settles_on, game, cover)
    return Hedge(tuple(bets), round(cover.sure, 2), float(-cover.stakes @ rows["ev"].to_numpy()), outcomes)


def _outcomes(leg: Leg, figure: str, game: GameOffers, cover: Cover) -> pd.DataFrame:
    """Runs of results that pay alike, in words. The first and the last run on without end."""
    results, profits = game.results, np.stack([cover.unhedged, cover.hedged], axis=1).round(2) + 0.0
    firsts = np.flatnonzero(np.r_[True, (np.diff(profits, axis=0) != 0).any(axis=1)])
    lows, highs = np.r_[-np.inf, results[firsts[1:]]], np.r_[results[firsts[1:] - 1], np.inf]
    words = [_results_in_words(leg, figure, *run, game.can_tie) for run in zip(lows, highs, strict=True)]
    return pd.DataFrame({"result": words, "unhedged": profits[firsts, 0], "hedged": profits[firsts, 1]})


def _results_in_words(leg: Leg, figure: str, low: float, high: float, can_tie: bool) -> str:
    """A run of results: "DET by 3 or more", "DAL wins, or a tie, or DET by 1 to 2", "Total 44 or less"."""
    if figure != "margin":
        subject = {"home score": leg.home, "away score": leg.away}.get(figure, figure.capitalize())
        return f"{subject} {_span(low, high)}"
    parts = []
    if low < 0:
        parts.append(_winning(leg.away, max(-high, 1), -low))
    if can_tie and low <= 0 <= high:
        parts.append(f"{'a' if parts else 'A'} {sport_facts(leg.league).draw_name}")
    if high > 0:
        parts.append(_winning(leg.home, max(low, 1), high))
    return ", or ".join(parts)


def _winning(team: str, least: float, most: float) -> str:
    return f"{team} wins" if (least, most) == (1, np.inf) else f"{team} by {_span(least, most)}"


def _span(low: float, high: float) -> str:
    if np.isinf(low) or np.isinf(high):
        return f"{high:g} or less" if np.isinf(low) else f"{low:g} or more"
    return f"{low:g}" if low == high else f"{low:g} to {high:g}"
