"""The changes that can be made to a logged bet. Each returns a new one."""

from dataclasses import replace
from typing import Any

from sportsreg_core.betting.log.results import NOT_PLAYED
from sportsreg_core.betting.logged import CASHED_OUT, SHARES, Leg, LoggedBet, to_cents
from sportsreg_core.errors import SportsRegError
from sportsreg_core.games import League
from sportsreg_core.games.clock import as_utc
from sportsreg_core.prices.odds import as_numbers, offered_line, parse_odds

_OF_PICK = ("line", "side", "game")
EDITABLE = ("stake", "odds", "book", "placed", "ev", "tags", "note", "bonus", "promotion", "live", *_OF_PICK)


def edited(bet: LoggedBet, league: League | None = None, boost: float = 0, **changes: Any) -> LoggedBet:
    """The bet with some of EDITABLE changed. Odds are in any notation, and a `game` is one of `league`'s."""
    if unknown := changes.keys() - EDITABLE:
        raise SportsRegError(f"A bet has no {min(unknown)} to set. Choose from {', '.join(EDITABLE)}.")
    if "odds" in changes:
        changes["odds"] = parse_odds(changes["odds"])
    if changes.get("placed") is not None:
        changes["placed"] = as_utc(changes["placed"]).to_pydatetime()
    if of_pick := {name: changes.pop(name) for name in _OF_PICK if name in changes}:
        changes["legs"] = (_changed_leg(bet, league, **of_pick),)
    return with_terms(bet, boost, **changes)


def with_terms(bet: LoggedBet, boost: float = 0, **fields: Any) -> LoggedBet:
    """The bet with other values in some fields, and any profit that was given for it restated to fit."""
    new = replace(bet, result=None, profit=None, file_result=None, file_profit=None, **fields).boosted(boost)

    def restated(result: str | None, profit: float | None) -> float | None:
        if profit is None or (new.stake, new.odds, new.bonus) == (bet.stake, bet.odds, bet.bonus):
            return profit
        # What a cash-out paid is a fact. Any other profit followed from the old terms.
        return to_cents(profit + bet.own_stake - new.own_stake) if result == CASHED_OUT else None

    own, filed = restated(bet.result, bet.profit), restated(bet.file_result, bet.file_profit)
    return replace(new, result=bet.result, profit=own, file_result=bet.file_result, file_profit=filed)


def off_its_game(leg: Leg) -> Leg:
    """A leg that will find its game again, by its bet's new date."""
    if not leg.selection or not leg.game:
        return leg
    words = f"{leg.pick} 3-way" if leg.selection.three_way else leg.pick
    home, away = ("", "") if leg.selection.team else (leg.home, leg.away)
    return Leg(words, None, leg.odds, leg.league, "", home, away, to_match=True, result=leg.result)


def overruled(bet: LoggedBet, result: str | None, returned: float | None) -> LoggedBet:
    """The bet with the bettor's own result and, if given, all the money that came back."""
    if returned is None:
        return replace(bet, result=result, profit=None)
    money = as_numbers(returned, "Amounts")
    if money.ndim or not 0 <= money < 1e13:
        raise SportsRegError("The amount that came back is 0 or more.")
    settled = replace(bet, result=result, profit=(profit := to_cents(float(money) - bet.own_stake)))
    won, lost = SHARES.get(result or "", (0, 0))
    fits = profit > 0 if won else (profit < 0 or money == 0) if lost else profit == 0
    if not fits and result != CASHED_OUT:
        raise SportsRegError(
            f"A bet of {bet.own_stake:,.2f} that returned {money:,.2f} cannot be marked as {result}. "
            f"Check the amount, or mark it as {CASHED_OUT}."
        )
    return settled


def without_unplayed(bet: LoggedBet) -> LoggedBet:
    """The bet voided if it is a single, and otherwise with each leg void whose game seems called off."""
    if len(bet.legs) == 1:
        return overruled(bet, "void", None)
    legs = (replace(leg, result="void") if leg.remark == NOT_PLAYED else leg for leg in bet.legs)
    return replace(bet, legs=tuple(legs))


def with_results_of(bet: LoggedBet, later: LoggedBet) -> LoggedBet:
    """An earlier version of a bet, with the scores and closing lines that were seen since."""
    seen = {(leg.league, leg.game): leg for leg in later.legs if leg.game}

    def merged(old: Leg) -> Leg:
        new = seen.get((old.league, old.game), old)
        if old.selection == new.selection:
            return replace(new, result=old.result, odds=old.odds)
        scored = new if old.home_score is None else old
        return replace(old, home_score=scored.home_score, away_score=scored.away_score)

    return replace(bet, legs=tuple(map(merged, bet.legs)))


def _changed_leg(bet: LoggedBet, league: League | None, game: str | None = None, **changes: Any) -> Leg:
    leg, *others = bet.legs
    if others or leg.selection is None:
        raise SportsRegError("Only a single on a game has a game, a side or a line to change.")
    if "line" in changes:
        if not leg.selection.rules.has_line:
            raise SportsRegError(f"A bet on the {leg.selection.market} has no line to change.")
        changes["line"] = offered_line(changes["line"])
    selection = replace(leg.selection, **changes)
    if game is not None:
        if league is None:
            raise SportsRegError("Pass the game's league too, as league=.")
        return Leg.on(league, game, selection)
    if selection == leg.selection:
        return leg
    pick = selection.name(leg.home, leg.away)
    return replace(leg, pick=pick, words="", selection=selection, close_win=None, close_push=None, close="")
