"""Grades logged bets from what has been seen of their games: result, profit and closing line value."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import product
from math import isnan, nan, prod
from typing import NamedTuple

import numpy as np
import pandas as pd

from sportsreg_core.betting.logged import CASHED_OUT, OPEN, SHARES, SINGLE, TEASER, Leg, LoggedBet, to_cents
from sportsreg_core.games import team_name
from sportsreg_core.games.clock import now
from sportsreg_core.games.matching.schedule import IN_PLAY
from sportsreg_core.prices.selection import Selections

FILE_CLOSE = "its file"
ESTIMATED = "A leg dropped out, so this payout is an estimate. Check it against your book's."
Shares = tuple[float, float]
_WORDS = {shares: result for result, shares in SHARES.items() if result != "void"}
_MOST_PUSHABLE_LEGS = 12
COLUMNS = {
    "placed": "datetime64[us, UTC]", "league": "str", "game": "str", "matchup": "str", "bet": "str",
    "market": "str", "side": "str", "line": "float", "odds": "float", "stake": "float", "book": "str",
    "ev": "float", "result": "str", "profit": "float", "settled_by": "str", "clv": "float", "close": "str",
    "remark": "str", "tags": "object", "note": "str", "bonus": "bool", "promotion": "str",
    "simulated": "bool", "events": "object", "leagues": "object", "words": "str",
}  # fmt: skip


class _Grade(NamedTuple):
    result: str
    profit: float
    settled_by: str
    remark: str = ""


def grade(bets: Sequence[LoggedBet]) -> pd.DataFrame:
    """A row a bet, by its id, with COLUMNS. An open bet's profit is NaN, as is `clv` with no close.

    `close` says whose closing line was used, `events` names the games on which the bet depends, and
    `words` are its picks as they were written, with their teams' full names.
    """
    rows = [_row(bet, shares) for bet, shares in _with_shares(bets)]
    ids = pd.Index([bet.id for bet in bets], dtype="str", name="id")
    return pd.DataFrame(rows, ids, list(COLUMNS)).astype(COLUMNS)


def mentioning(graded: pd.DataFrame, words: str) -> pd.DataFrame:
    """The graded bets in which each of these words is found, such as a team, a book or a tag."""
    if not words.split():
        return graded
    columns = graded[["bet", "words", "matchup", "book", "league", "result", "promotion", "note", "remark"]]
    text = graded["tags"].map(" ".join).str.cat(columns, " ").str.casefold()
    return graded[np.all([text.str.contains(word, regex=False) for word in words.casefold().split()], axis=0)]


def leg_shares(legs: Sequence[Leg]) -> list[Shares]:
    """The shares of a stake that each leg won and lost; NaN where it has no result."""
    shares = [SHARES.get(leg.result or "", (nan, nan)) for leg in legs]
    scored = {
        at: {**vars(leg.selection), "home": leg.home_score, "away": leg.away_score}
        for at, leg in enumerate(legs)
        if leg.selection and leg.home_score is not None and not leg.result
    }
    if scored:
        rows = pd.DataFrame(scored.values())
        won, lost = Selections.in_table(rows).settle(rows["home"], rows["away"])
        for at, pair in zip(scored, zip(won.tolist(), lost.tolist(), strict=True), strict=True):
            shares[at] = pair
    return shares


def still_open(bets: Sequence[LoggedBet]) -> list[LoggedBet]:
    """Those of the bets that have no result."""
    return [bet for bet, shares in _with_shares(bets) if _final(bet, _by_score(bet, shares)).result == OPEN]


def last_leg(bet: LoggedBet) -> Leg | None:
    """The one leg on which a bet still depends."""
    waiting = [leg for leg, (won, _) in zip(bet.legs, leg_shares(bet.legs), strict=True) if isnan(won)]
    return waiting[0] if len(waiting) == 1 and still_open([bet]) else None


def _with_shares(bets: Sequence[LoggedBet]) -> list[tuple[LoggedBet, list[Shares]]]:
    """Each bet with its legs' shares, which are settled all at once."""
    shares = iter(leg_shares([leg for bet in bets for leg in bet.legs]))
    return [(bet, [next(shares) for _ in bet.legs]) for bet in bets]


def _row(bet: LoggedBet, shares: list[Shares]) -> dict[str, object]:
    by_score, single = _by_score(bet, shares), bet.kind == SINGLE
    graded, selection = _final(bet, by_score), bet.legs[0].selection if single else None
    # Where a file's result is not the score's, the bet may have been matched to the wrong game.
    clv = nan if _disagree(bet, by_score) and not bet.result else _closing_value(bet)
    close = " and ".join(sorted({leg.close for leg in bet.legs if leg.close}))
    if isnan(clv) and bet.file_close and not bet.live:
        clv, close = bet.odds / bet.file_close - 1, FILE_CLOSE
    if isnan(clv) or graded.result == "void":
        clv, close = nan, ""
    # Until its game is found, it is not known which of a leg's teams is at home.
    matchups = (leg.matchup if leg.game else f"{leg.away} / {leg.home}" for leg in bet.legs if leg.matchup)
    leagues = tuple(dict.fromkeys(leg.league for leg in bet.legs))
    return {
        **vars(bet),
        **graded._asdict(),
        "league": leagues[0] if len(leagues) == 1 else "Several",
        "leagues": leagues,
        "game": bet.legs[0].game if single else "",
        "matchup": "; ".join(dict.fromkeys(matchups)),
        "bet": bet.name,
        "market": selection.market if selection else "other" if single else bet.kind,
        "side": selection.side if selection else "",
        "line": selection.line if selection and selection.rules.has_line else nan,
        "clv": clv,
        "close": close,
        "words": " ".join(f"{leg.words} {_full_names(leg.league, leg.home, leg.away)}" for leg in bet.legs),
        "events": tuple(dict.fromkeys(_event(bet, leg) for leg in bet.legs)),
    }


@lru_cache(maxsize=10_000)
def _full_names(league: str, *teams: str) -> str:
    return " ".join(team_name(league, team) for team in teams)


def _by_score(bet: LoggedBet, shares: list[Shares]) -> _Grade:
    if isnan(per_unit := bet.settle(shares)):
        waiting = (leg for leg, (won, _) in zip(bet.legs, shares, strict=True) if isnan(won))
        return _Grade(OPEN, nan, "", next((leg.remark for leg in waiting if leg.remark), ""))
    result = "won" if per_unit > 1e-12 else "lost" if per_unit < -1e-12 else "push"
    if len(shares) == 1:
        result = bet.legs[0].result or _WORDS.get(shares[0], result)
    remark = next((leg.remark for leg in bet.legs if leg.remark and leg.home_score is not None), "")
    if result == "won" and len(shares) > 1 and (winners := shares.count(SHARES["won"])) < len(shares):
        known = winners - 2 < len(bet.smaller) if bet.kind == TEASER else all(leg.odds for leg in bet.legs)
        remark = remark if known else ESTIMATED
    return _Grade(result, _money(bet, per_unit), "score", remark)


def _final(bet: LoggedBet, by_score: _Grade) -> _Grade:
    """The bettor's word stands first, then a file's result, then the score."""
    if bet.result:
        return _said(bet, bet.result, bet.profit, "you")
    unmatched = next((leg.remark for leg in bet.legs if not leg.game), "")
    if _disagree(bet, by_score):
        unmatched = f"Its file says {bet.file_result}, and the score says {by_score.result}."
    if bet.file_result:
        return _said(bet, bet.file_result, bet.file_profit, "file")._replace(remark=unmatched)
    # A profit with no result may be only what the bet would make, so the score must bear it out. With no
    # game to look at, its day must be past.
    if bet.file_profit:
        result, day = "won" if bet.file_profit > 0 else "lost", bet.legs[0].start or bet.placed
        is_past = not all(leg.game for leg in bet.legs) and not (day and day.date() >= now().date())
        if by_score.result == result or (by_score.result == OPEN and is_past):
            return _Grade(result, bet.file_profit, "file", unmatched)
    return by_score


def _disagree(bet: LoggedBet, by_score: _Grade) -> bool:
    if bet.file_result in (None, "void", CASHED_OUT) or by_score.result == OPEN:
        return False
    return str(bet.file_result).removeprefix("half ") != by_score.result.removeprefix("half ")


def _said(bet: LoggedBet, result: str, paid: float | None, by: str) -> _Grade:
    return _Grade(result, _money(bet, bet.settle([SHARES[result]])) if paid is None else to_cents(paid), by)


def _money(bet: LoggedBet, per_unit: float) -> float:
    return to_cents(bet.stake * (max(per_unit, 0) if bet.bonus else per_unit))


def _closing_value(bet: LoggedBet) -> float:
    """The bet's EV by the closing lines. Legs on one game are not independent, so such a ticket has none."""
    chances = []
    for leg in bet.legs:
        is_in_play = bet.placed and leg.start and leg.start < bet.placed < leg.start + IN_PLAY
        if leg.result == "void":
            chances.append((0.0, 1.0))
        elif bet.live or (is_in_play and not bet.day_only) or leg.close_win is None or leg.close_push is None:
            return nan
        else:
            chances.append((leg.close_win, leg.close_push))
    if len(chances) == 1:
        win, push = chances[0]
        return bet.settle([(win, 1 - win - push)])
    ways = [[(1.0, win), *[(0.0, push)] * (push > 0)] for win, push in chances]
    if len({leg.game for leg in bet.legs}) < len(ways) or prod(map(len, ways)) > 2**_MOST_PUSHABLE_LEGS:
        return nan
    won, chance = np.moveaxis(np.array(list(product(*ways))), -1, 0)
    return float(chance.prod(axis=1) @ (1 + bet.payout.profits(won, np.zeros_like(won)))) - 1


def _event(bet: LoggedBet, leg: Leg) -> str:
    """A name that all legs on one game share, as far as can be told."""
    if leg.game:
        return f"{leg.league} {leg.game}"
    when = leg.start or bet.placed
    return f"{leg.matchup or leg.pick} {when.date() if when else ''}".casefold()
