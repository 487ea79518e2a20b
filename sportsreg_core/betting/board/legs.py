"""Legs for teasers and parlays from the board's games, and tickets made of them."""

from collections.abc import Sequence
from math import hypot

import numpy as np
import pandas as pd

from sportsreg_core.betting.board.board import SIDE, Board
from sportsreg_core.betting.board.holds import MAIN_LINE_ODDS, NO_PRICE, SMALL_EDGE, with_least_odds
from sportsreg_core.betting.board.offer import Offer
from sportsreg_core.errors import SportsRegError
from sportsreg_core.games import TYPED_BOOK, UNNAMED_BOOK
from sportsreg_core.market.consensus import BELIEFS
from sportsreg_core.prices import STANDARD_ODDS, Ticket, parlay, teaser
from sportsreg_core.prices.markets import is_handicap


def parlay_legs(board: Board, book: str) -> pd.DataFrame:
    """The offers that can go on one ticket, the best EV first: one book's, and those that the user typed."""
    offers = board.offers
    return offers[offers["book"].isin([book, TYPED_BOOK]) & offers["usable"] & offers["ev"].notna()]


def teaser_legs(board: Board, book: str, points: float) -> pd.DataFrame:
    """One book's spreads, or else typed ones, moved by so many points; the likeliest first.

    Each keeps its line, has the `win`, `push`, `fair_odds` and `least_odds` of the teased one, and says
    whether it is `classic`: in the NFL, one that crosses both 3 and 7.
    """
    offers = board.offers
    # A book teases only its main line. One typed with no price may be any line that the user asked about.
    main = offers["odds"].fillna(offers["fair_odds"]).between(*MAIN_LINE_ODDS)
    fit = offers["book"].isin([book, TYPED_BOOK]) & is_handicap(offers["market"]) & offers["mean"].notna()
    # A typed line takes the place of the data's, but never of the one that a real book offers.
    first = TYPED_BOOK if book == UNNAMED_BOOK else book
    legs = offers[fit & main].sort_values("book", key=lambda books: books != first, kind="stable")
    legs, sport = legs.drop_duplicates(["game", "side"]), board.league.rules
    teased = board.market.price(legs[[*SIDE, "odds"]].assign(line=legs["line"] + points), legs[BELIEFS])
    classic = [any(low <= line <= high for low, high in sport.teaser_lines) for line in legs["line"]]
    return legs.assign(
        **with_least_odds(teased)[["win", "push", "fair_odds", "least_odds"]],
        odds=legs["odds"].fillna(STANDARD_ODDS),
        classic=np.array(classic, bool) & (points >= (sport.teaser_points or 0)),
    ).sort_values("fair_odds", kind="stable")


def build_ticket(board: Board, legs: Sequence[Offer], points: float = 0, odds: float | None = None) -> Ticket:
    """A teaser of so many points or, with none, a parlay. A teaser without `odds` has only a fair price."""
    if len(legs) < 2:
        raise SportsRegError("Choose at least two legs.")
    games = [leg.game for leg in legs]
    if twice := [game for game in games if games.count(game) > 1]:
        label = board.period.games["label"][twice[0]]
        raise SportsRegError(f"Two legs are on {label}. They are not independent, so keep one of them.")
    wagers = [wager for leg in legs if (wager := board.wager(leg))]
    return teaser(wagers, points, odds or STANDARD_ODDS) if points else parlay(wagers, odds)


def why_held(legs: Sequence[Offer], points: float) -> Offer | None:
    """The first leg that keeps a ticket from being staked. A teased leg needs no price of its own."""
    allowed = ("", SMALL_EDGE, NO_PRICE) if points else ("",)
    return next((leg for leg in legs if leg.held not in allowed), None)


def least_ticket_odds(legs: Sequence[Offer], ticket: Ticket) -> float:
    """The price that a ticket must beat for its edge to be trusted. Its legs' errors are independent."""
    return ticket.bet.fair_odds * (1 + hypot(*(leg.least_odds / leg.fair_odds - 1 for leg in legs)))


def ticket_stake(board: Board, legs: Sequence[Offer], ticket: Ticket) -> float:
    """The money to put on a ticket, less what is on its games already or in the board's own stakes."""
    if not ticket.bet.odds > least_ticket_odds(legs, ticket):
        return 0.0
    singles, staking = board.bets.groupby("game")["stake"].sum(), board.staking
    taken = sum(board.at_risk[leg.game] + singles.get(leg.game, 0) for leg in legs)
    alone = staking.bankroll * staking.fraction * ticket.bet.kelly
    return round(float(max(min(alone - taken, staking.left - singles.sum()), 0)), 2)
