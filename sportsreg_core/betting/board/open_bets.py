"""How the bets already made stand against today's prices."""

from collections.abc import Sequence
from math import isfinite, nan
from typing import NamedTuple

import pandas as pd

from sportsreg_core.betting.board.board import SIDE, Board
from sportsreg_core.betting.board.offer import Offer, offers_in
from sportsreg_core.betting.logged import BOOST, LoggedBet, league_key


class OpenBet(NamedTuple):
    """A logged bet beside today's market."""

    bet: LoggedBet
    ev: float
    """Of the bet as it was made, at today's fair price."""
    best: Offer | None
    """The best offer on its side today, at any line."""
    name: str
    """That offer's selection in words."""
    move: float
    """Its price's EV less the best offer's: positive if the market moved its way. NaN for a boost."""


def against_today(bets: Sequence[LoggedBet], boards: Sequence[Board]) -> list[OpenBet]:
    """Those of the bets that are singles on a priced game, valued on its board."""
    valued = []
    for board in boards:
        singles = {
            bet: Offer(leg.game, pick.market, pick.side, pick.line, pick.three_way, bet.odds)
            for bet in bets
            if len(bet.legs) == 1 and (pick := (leg := bet.legs[0]).selection)
            if leg.league == league_key(board.league) and leg.game in board.period.games.index
        }
        if not singles:
            continue
        priced = board.price(pd.DataFrame(singles.values())[[*SIDE, "line", "three_way", "odds"]])
        offers = offers_in(board.offers[board.offers["best"] & board.offers["usable"]])
        best = {offer.game_side: offer for offer in offers}
        for bet, made in zip(singles, offers_in(priced), strict=True):
            ev, now = made.bonus_ev if bet.bonus else made.ev, best.get(made.game_side)
            move = made.ev - now.ev if now and bet.promotion != BOOST else nan
            valued.append(OpenBet(bet, ev, now, board.name(now) if now else "", move))
    return [each for each in valued if isfinite(each.ev)]
