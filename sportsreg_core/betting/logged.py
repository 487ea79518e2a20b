"""A bet as the log keeps it: the terms as they were, and what has been learned of its games since."""

from __future__ import annotations

from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime, time
from decimal import ROUND_HALF_UP, Decimal
from itertools import count, takewhile
from uuid import uuid4

import pandas as pd

from sportsreg_core.errors import SportsRegError
from sportsreg_core.games.clock import now
from sportsreg_core.games.league import League, check_league
from sportsreg_core.games.reading.vocabulary import known_book
from sportsreg_core.prices import STANDARD_ODDS, Selection
from sportsreg_core.prices.checks import check_kind, check_word, is_number
from sportsreg_core.prices.odds import decimal_odds, format_american, offered_line
from sportsreg_core.prices.tickets import Payout, PushRule, parlay_payout, teaser_payout

SINGLE, PARLAY, TEASER = KINDS = ("single", "parlay", "teaser")
OPEN, CASHED_OUT = "open", "cashed out"
# The shares of the stake that each result wins and loses.
SHARES = {
    "won": (1.0, 0.0),
    "lost": (0.0, 1.0),
    "push": (0.0, 0.0),
    "void": (0.0, 0.0),
    "half won": (0.5, 0.0),
    "half lost": (0.0, 0.5),
}
RESULTS = (*SHARES, CASHED_OUT)
BOOST, REFUND, HEDGE = PROMOTIONS = ("boost", "refund", "hedge")
MOST_STAKE = 1e9
# An id opens with where its bet came from: here, a tracker that numbers its bets, or a row with no number.
LOGGED_HERE, UNNUMBERED = "here", "row"


def to_cents(amount: float) -> float:
    """Money to the nearest cent, with half a cent rounded away from zero."""
    # Six places first, so that 1.005, which a float holds as 1.00499..., is the half cent that it means.
    return float(Decimal(f"{amount:.6f}").quantize(Decimal("0.01"), ROUND_HALF_UP)) + 0.0


def is_day_only(moment: datetime) -> bool:
    """Exactly midnight in UTC stands for a day whose hour is unknown."""
    return moment.time() == time()


def league_key(league: League) -> str:
    """The name under which a league's bets are kept: its sport's, so that any copy of the NFL grades them."""
    return league.name if league.simulated else league.sport or league.name


@dataclass(frozen=True)
class Leg:
    """One pick of a bet. With no `selection` it is only words, and the bettor settles it."""

    pick: str
    selection: Selection | None = None
    odds: float | None = None
    """Decimal, for a parlay's leg whose own price is known."""
    league: str = ""
    game: str = ""
    home: str = ""
    away: str = ""
    start: datetime | None = None
    to_match: bool = False
    """It came from a file, and waits for a league that has its game. Its teams are as the file wrote them."""
    result: str | None = None
    """The bettor's own word on a ticket's leg."""
    home_score: float | None = None
    away_score: float | None = None
    close_win: float | None = None
    close_push: float | None = None
    """The pick's chances by the closing line, and in `close` whose line that was."""
    close: str = ""
    remark: str = ""
    """Why the bettor should look at it: it matches no game, or its game was moved or not played."""
    words: str = ""
    """The pick as the bettor or their file wrote it."""

    def __post_init__(self) -> None:
        if self.result is not None:
            check_word(self.result, SHARES, "A leg's result")
        if not self.pick.strip():
            raise SportsRegError("Say what the bet is on.")
        if (self.home_score is None) != (self.away_score is None):
            raise SportsRegError("A leg has both teams' scores or neither.")
        if self.odds is not None:
            decimal_odds(self.odds)

    @classmethod
    def on(cls, league: League, game: str, selection: Selection, odds: float | None = None) -> Leg:
        """A leg on the game with this id."""
        check_league(league)
        check_kind(Selection, selection)
        home, away = league.teams_of(game)
        when = league.likely_starts[game]
        start = None if pd.isna(when) else when.to_pydatetime()
        offered_line(selection.line)
        pick = selection.name(home, away)
        return cls(pick, selection, odds, league_key(league), game, home, away, start)

    @property
    def matchup(self) -> str:
        """The game in words, such as "DEN at KC"; empty unless both teams are known."""
        return f"{self.away} at {self.home}" if self.home and self.away else ""


@dataclass(frozen=True)
class LoggedBet:
    """A single or a ticket, at the decimal odds that it pays after any boost."""

    legs: tuple[Leg, ...]
    odds: float
    stake: float
    kind: str = SINGLE
    on_push: PushRule = "drop"
    smaller: tuple[float, ...] = ()
    """A teaser's prices for two legs, three and so on, as far as they are known."""
    book: str = ""
    placed: datetime | None = field(default_factory=now)
    """In UTC. See `is_day_only`."""
    ev: float | None = None
    """The EV that was given when it was logged."""
    tags: tuple[str, ...] = ()
    note: str = ""
    bonus: bool = False
    """The stake was the book's, so a loss costs nothing."""
    promotion: str = ""
    """A boost, a refund as a bonus bet if it loses, or a hedge. Like a bonus bet, it shows no skill."""
    live: bool = False
    """It was placed in play, and so has no closing line value."""
    simulated: bool = False
    result: str | None = None
    profit: float | None = None
    """The bettor's own word, which overrules any other."""
    file_result: str | None = None
    file_profit: float | None = None
    """What the file that it was imported from said."""
    file_close: float | None = None
    """The closing price that its file gave, as a fair decimal price."""
    file: str = ""
    row: str = ""
    """The name of that file, and a checksum of the terms read there, which shows when they are corrected."""
    other_ids: tuple[str, ...] = ()
    """The ids under which the same bet has since arrived from elsewhere."""
    id: str = field(default_factory=lambda: f"{LOGGED_HERE}-{uuid4().hex[:16]}")

    def __post_init__(self) -> None:
        if not (is_number(self.stake) and 0.005 <= self.stake <= MOST_STAKE):
            raise SportsRegError(f"A stake is an amount from 0.01 to {MOST_STAKE:,.0f}.")
        if not (is_number(self.odds) and 1 < self.odds <= 1e9):
            raise SportsRegError("A logged bet's odds are a decimal price above 1.")
        if self.kind not in KINDS or not self.legs or (self.kind == SINGLE and len(self.legs) > 1):
            raise SportsRegError("A bet is a single, with one leg, or a parlay or a teaser.")
        stake = to_cents(self.stake)
        for result, profit in ((self.result, self.profit), (self.file_result, self.file_profit)):
            if result is not None:
                check_word(result, RESULTS, "A result")
            if result == CASHED_OUT and profit is None:
                raise SportsRegError("A bet that was cashed out needs the amount that came back.")
            if profit is not None and not (is_number(profit) and -stake <= profit < 1e13):
                raise SportsRegError("No bet loses more than its stake.")
        if self.profit is not None and not self.result:
            raise SportsRegError("Say what the result was, as well as what came back.")
        if self.file_close is not None:
            decimal_odds(self.file_close)
        if not (self.ev is None or is_number(self.ev)):
            raise SportsRegError("An EV is a number, such as 0.03 for 3%.")
        if not isinstance(self.placed, datetime | None):
            raise SportsRegError("The time of a bet is a datetime.")
        check_kind(bool, self.bonus, self.live)
        check_word(self.promotion or BOOST, PROMOTIONS, "A promotion")
        tags = ",".join(map(str, self.tags)) if isinstance(self.tags, list | tuple) else _tidy(self.tags)
        vars(self).update(
            stake=stake,
            odds=float(self.odds),
            smaller=tuple(self.smaller),
            other_ids=tuple(self.other_ids),
            book=known_book(book := _tidy(self.book)) or book,
            note=_tidy(self.note),
            tags=tuple(dict.fromkeys(filter(None, map(_tidy, tags.split(","))))) if tags else (),
            placed=self.placed and self.placed.replace(tzinfo=self.placed.tzinfo or UTC).astimezone(UTC),
        )
        if len(self.legs) > 1:
            _ = self.payout  # which refuses terms that could not be settled later

    @classmethod
    def ticket(cls, legs: Sequence[Leg], payout: Payout, stake: float) -> LoggedBet:
        """A parlay or a teaser on the terms of this payout, with its lines as they are after any teasing."""
        check_kind(Payout, payout)
        if len(legs) != len(payout.leg_odds):
            raise SportsRegError(f"That payout is for a ticket of {len(payout.leg_odds)} legs.")
        teased = payout.fewest_legs > 1
        prices = [None if teased else odds for odds in payout.leg_odds]
        priced = tuple(replace(leg, odds=odds) for leg, odds in zip(legs, prices, strict=True))
        smaller = tuple(payout.smaller[size] for size in takewhile(payout.smaller.__contains__, count(2)))
        return cls(priced, payout.odds, stake, TEASER if teased else PARLAY, payout.on_push, smaller)

    def with_news(self, legs: tuple[Leg, ...]) -> LoggedBet:
        """The bet with what has been learned of its legs. Its terms are the same, and need no new check."""
        bet = copy(self)
        vars(bet).update(legs=legs)
        return bet

    def boosted(self, boost: float) -> LoggedBet:
        """The bet with a profit boost, such as 0.5 for 50%, on its price."""
        if not (is_number(boost) and boost >= 0):
            raise SportsRegError("A boost is a share of the profit, such as 0.5 for 50%.")
        return replace(self, odds=1 + (self.odds - 1) * (1 + boost), promotion=BOOST) if boost else self

    @property
    def ids(self) -> tuple[str, ...]:
        """Every id by which the bet is known, its own first."""
        return self.id, *self.other_ids

    @property
    def sources(self) -> set[str]:
        """Those that have given the bet a number. Two bets with different numbers from one are two bets."""
        return {id.rpartition("-")[0] or LOGGED_HERE for id in self.ids} - {UNNUMBERED}

    @property
    def own_stake(self) -> float:
        """The bettor's own money in it: none, for a bonus bet."""
        return 0.0 if self.bonus else self.stake

    @property
    def day_only(self) -> bool:
        """Whether only the day on which it was placed is known."""
        return self.placed is not None and is_day_only(self.placed)

    @property
    def payout(self) -> Payout:
        """What a ticket pays. Legs whose prices are unknown share its odds equally."""
        if self.kind == TEASER:
            return teaser_payout(len(self.legs), self.odds, self.on_push, dict(enumerate(self.smaller, 2)))
        prices = [leg.odds for leg in self.legs if leg.odds]
        known = len(prices) == len(self.legs)
        return parlay_payout(prices if known else [STANDARD_ODDS] * len(self.legs), self.odds, self.on_push)

    def settle(self, shares: Sequence[tuple[float, float]]) -> float:
        """The profit per unit risked, from each leg's shares won and lost; NaN while it is undecided."""
        won, lost = shares[0]
        return won * (self.odds - 1) - lost if len(shares) == 1 else self.payout.settle(shares)

    @property
    def name(self) -> str:
        """The bet in words, such as "KC -3" or "Parlay: KC -3 | Over 44.5"."""
        picks = " | ".join(leg.pick for leg in self.legs)
        return picks if len(self.legs) == 1 else f"{self.kind.title()}: {picks}"

    def __repr__(self) -> str:
        return f"<LoggedBet {self.name} at {format_american(self.odds)} for {self.stake:,.2f}>"


def _tidy(text: object) -> str:
    return "" if text is None else str(text).replace("\0", "").strip()
