"""From the words of a bet that is typed into the log, or corrected there, to its legs and its price."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import date
from math import isclose, prod
from typing import Any, NamedTuple

from sportsreg_core.betting.logged import Leg, LoggedBet, league_key
from sportsreg_core.betting.picks import NoGame, Pick, WhichPick, leagues_with, read_pick
from sportsreg_core.errors import MissingData, SportsRegError
from sportsreg_core.games import League
from sportsreg_core.games.clock import now
from sportsreg_core.games.matching.schedule import games_near
from sportsreg_core.games.matching.teams import teams_in
from sportsreg_core.market.consensus import consensus
from sportsreg_core.prices import MAIN_MARKETS, Typo, find_typo
from sportsreg_core.prices.bet_text import readable_bet

ON_NO_GAME = "None: I will settle it myself"


class Legs(NamedTuple):
    """What one pick could be: each leg by the words for its game, and the one meant if that is clear."""

    options: dict[str, Leg]
    meant: str | None
    doubt: str = ""


def legs_for(
    text: str, leagues: Sequence[League], day: date | None, held: Leg | None = None, redated: bool = False
) -> Legs:
    """The legs that a pick placed on a day, or else now, could be. It may replace one that is `held`."""
    own_game = (held.league, held.game) if held and not redated else ("", "")
    typed, near = readable_bet(text), list[Pick]()
    for league in leagues_with(teams_in(typed.name), leagues, now()) if typed else ():
        games = [own_game[1], *games_near(league, day or now().date())]
        near += _picks(text, league, games=games)[0]
    likely, error = [pick for pick in near if (league_key(pick.league), pick.game) == own_game], None
    if not likely:
        likely, error = _picks(text, leagues, placed=day)
    odds = typed.odds if typed and typed.odds else held.odds if held else None
    options = {
        str(pick): replace(Leg.on(pick.league, pick.game, pick.selection, odds), words=text)
        for pick in (*likely, *near)
    }
    meant = str(likely[0]) if len(likely) == 1 else None if options else ON_NO_GAME
    # A bet on a league that is not here yet finds its game once it is.
    doubt, waits = str(error or ""), isinstance(error, NoGame) and not options
    options[ON_NO_GAME] = Leg(text, odds=odds, to_match=waits, remark=doubt)
    if held and held.pick == text and not (redated and (held.game or held.to_match)):
        meant = meant if held.game and meant and options[meant].game == held.game else "As it is logged"
        return Legs(options | {meant: held}, meant, held.remark)
    return Legs(options, meant, doubt)


def _picks(text: str, leagues: League | Sequence[League], **when: Any) -> tuple[list[Pick], Exception | None]:
    """Every pick that some words could be, and what is wrong unless there is just one."""
    try:
        return [read_pick(text, leagues, **when)], None
    except SportsRegError as error:
        return error.options if isinstance(error, WhichPick) else [], error


def typed_terms(picks: Sequence[str], odds: float | None) -> dict[str, Any]:
    """The promotion that was typed after a bet's picks and, failing other odds, their price."""
    typed = [each for pick in picks if (each := readable_bet(pick))]
    prices = [each.odds for each in typed if each.odds]
    if not odds and len(prices) < len(picks):
        raise SportsRegError("Give the price.")
    if odds and prices and len(picks) == 1 and not isclose(odds, prices[0], rel_tol=0.005):
        raise SportsRegError("The price in the bet is not the one under Price. Keep one of them.")
    bonus = {"bonus": True} if any(each.bonus for each in typed) else {}
    return {"odds": odds or prod(prices), "boost": max((each.boost for each in typed), default=0), **bonus}


def likely_typo(bet: LoggedBet, leagues: Sequence[League], price: str) -> Typo | None:
    """The reason to doubt a single at its typed price, by the market's line on its game."""
    leg, pick, typed = bet.legs[0], bet.legs[0].selection, readable_bet(bet.legs[0].words)
    league = next((league for league in leagues if leg.league == league_key(league)), None)
    if bet.legs[1:] or bet.live or not (league and pick and pick.market in MAIN_MARKETS):
        return None
    with suppress(MissingData):
        is_quoted = league.quotes["game"].eq(leg.game).any()
        if is_quoted and (market := consensus(league, games=[leg.game]).distribution(leg.game, pick.market)):
            team = leg.home if pick.team == "home" else leg.away
            return find_typo(market, pick, price or (typed.price if typed else ""), team)
    return None
