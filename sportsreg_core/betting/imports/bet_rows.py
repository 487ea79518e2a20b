"""Makes a bet from a row of someone's file, given as its text by the roles of data/layouts/bets.toml."""

import hashlib
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import datetime, timedelta
from functools import cache, lru_cache
from math import isclose, isnan, nan, prod
from typing import Any, NamedTuple

from sportsreg_core.betting import logged
from sportsreg_core.betting.logged import CASHED_OUT, OPEN, PARLAY, TEASER, Leg, LoggedBet
from sportsreg_core.errors import SportsRegError
from sportsreg_core.games import known_sports, sport_facts
from sportsreg_core.games.clock import now
from sportsreg_core.games.matching.teams import teams_in
from sportsreg_core.games.reading.values import is_missing, line, number
from sportsreg_core.games.reading.vocabulary import key, rules
from sportsreg_core.prices import STANDARD_ODDS, parse_odds
from sportsreg_core.prices.bet_text import readable_bet

LAY = "It is a lay, so its stake here is your liability. It is yours to settle."
UNGRADED_TICKET = "The file does not give this ticket's terms leg by leg, so it is yours to settle."
_OVER_OR_UNDER = re.compile(r"(?i)\b(over|under|o|u)(\b|(?=\d))")
_LIVE = re.compile(r"(?i)\(?\blive\b\)?:? ?")
_LONGEST_LEAD = timedelta(days=8)  # from placing a bet to its game


class Layout(NamedTuple):
    """What holds for a whole file. A tracker's is declared in data/layouts/bets.toml."""

    name: str = "a sheet"
    known_by: str = ""
    date_order: Any = None
    decimal: bool = False
    columns: Mapping[str, str] = {}
    fair_close: bool = False
    unquoted: str = ""
    markets: Mapping[str, str] = {}
    headers: Mapping[str, str] = {}
    """The header of each role that the file has."""


class BetRow(NamedTuple):
    """A row's text by role, with its times read."""

    cells: Mapping[str, str]
    placed: datetime | None
    start: datetime | None


def bet_from(rows: Sequence[BetRow], layout: Layout) -> LoggedBet:
    """The bet in one row, or in the rows of one parlay."""
    cells, placed = rows[0].cells, rows[0].placed or rows[0].start
    legs = [leg for row in rows for leg in _legs(row, layout)]
    prices = [_odds(row.cells["odds"], layout) for row in rows]
    if not (stake := max(_amount(row.cells, "stake") or 0 for row in rows)):
        raise SportsRegError("It has no stake.")
    odds = _ticket_odds(prices, (_amount(cells, "potential_payout") or 0) / stake) if rows[1:] else prices[0]
    if len(prices) == len(legs) > 1 and isclose(odds, prod(prices), rel_tol=0.02):
        legs = [replace(leg, odds=price) for leg, price in zip(legs, prices, strict=True)]

    words = key(cells["market"]) + key(cells["pick"])
    kind = TEASER if TEASER in words else PARLAY if len(legs) > 1 or PARLAY in words else logged.SINGLE
    # A teaser's lines may be written before the teasing, and a round robin is many tickets.
    if kind == TEASER or "roundrobin" in words or (kind == PARLAY and len(legs) == 1):
        legs = [replace(leg, to_match=False, remark=UNGRADED_TICKET) for leg in legs]
    close = None if rows[1:] else _fair_close(cells["closing_odds"], layout)
    if _is_marked(cells, "lay") and odds > 1:
        legs = [replace(leg, pick=f"Lay {leg.pick}", to_match=False, remark=LAY) for leg in legs]
        stake, odds, close = stake * (odds - 1), odds / (odds - 1), None

    tags = re.split(r"[|;,]", cells["tags"])
    live = _is_marked(cells, "live") or "live" in map(key, [cells["period"], *tags])
    typed = readable_bet(legs[0].pick)
    bonus = _is_marked(cells, "bonus") or bool(typed and typed.bonus)
    # Odds that differ from the price in the pick have been boosted already.
    boost = typed.boost if typed and typed.odds in (None, odds) else 0
    is_boosted = _is_marked(cells, "boost") or (typed and typed.boost)
    bet = LoggedBet(
        tuple(legs), odds, stake, kind, book=cells["book"], placed=placed, tags=tuple(tags),
        note=cells["note"], live=live or bool(_LIVE.search(cells["pick"])), bonus=bonus,
        promotion=logged.BOOST if is_boosted else "",
    ).boosted(boost)  # fmt: skip
    picks = [f"{leg.pick} {leg.league} {leg.matchup} {leg.start}" for leg in legs]
    checksum = digest((picks, odds, stake, bet.book, str(placed), bet.live, bonus, bet.promotion))
    result, profit = _settlement(rows, bet, layout)
    bonus |= result == "lost" and profit == 0
    profit = profit and logged.to_cents(profit)
    return replace(bet, bonus=bonus, file_result=result, file_profit=profit, file_close=close, row=checksum)


def digest(terms: object) -> str:
    """A short checksum that is the same in every run."""
    return hashlib.blake2b(str(terms).encode(), digest_size=8).hexdigest()


def _legs(row: BetRow, layout: Layout) -> list[Leg]:
    cells = row.cells
    # A ticket's leagues are listed in no order, so of several none is known to be a leg's.
    leagues = {_league(name) for name in cells["league"].split("|")}
    league = leagues.pop() if len(leagues) == 1 else ""
    teams = teams_in(cells["event"])
    away, home = teams if len(teams) == 2 else (cells["away"], cells["home"])
    picks = [pick.strip() for pick in _LIVE.sub("", cells["pick"]).split("|") if pick.strip()]
    if len(picks) > 1:
        away = home = ""
    else:
        picks = [_joined({**cells, "pick": "".join(picks), "home": home, "away": away}, layout)]
    # These make it another kind of bet, so they join its words and keep it from being graded as a game's.
    narrowed = [f"({role}: {cells[role]})" for role in ("period", "player") if _unless_filler(cells[role])]
    picks = [" ".join([pick, *narrowed]).strip() for pick in picks]
    return [
        Leg(pick or cells["event"] or "A bet", None, None, league, "", home, away, row.start, to_match=True)
        for pick in picks
    ]


def _joined(cells: Mapping[str, str], layout: Layout) -> str:
    """Every cell that says what a bet is on, as one text for the reader of picks."""
    home, away = cells["home"], cells["away"]
    pick = {"home": home, "away": away}.get(key(cells["pick"])) or cells["pick"]
    own_lines = {key(home): cells["home_line"], key(away): cells["away_line"]}
    side, written = cells["over_under"], cells["line"] or own_lines.get(key(pick), "")
    if not isnan(line(side)):  # the column holds the game's total, and not a side
        side, written = "", side if _OVER_OR_UNDER.search(pick) else written
    points = line(written) if re.search(r"\d", written) else nan
    named = layout.markets.get(key(cells["market"]))
    if home and named and not ("line" in named and isnan(points)):
        return named.format(home=home, away=away, line=points)
    words = [pick] if key(side) in map(key, pick.split()) or is_missing(side) else [pick, side]
    market = _unless_filler(cells["market"])
    # Beside a moneyline, the column for the line may hold 0 or the price.
    is_no_line = points in (0, number(cells["odds"])) and readable_bet(" ".join(words + market))
    if isnan(points):
        words += [] if is_missing(written) else [written]
    elif not is_no_line and abs(points) not in map(float, re.findall(r"\d*\.?\d+", pick)):
        words.append(f"{points:g}" if _OVER_OR_UNDER.search(" ".join(words)) else f"{points:+g}")
    text = " ".join(words + market)
    # A team alone is backed to win only where the header of the odds says so.
    return text if readable_bet(text) or key(layout.headers["odds"]) != "moneyline" else f"{text} ML"


def _unless_filler(text: str) -> list[str]:
    return [] if is_missing(text) or key(text) in rules("bets")["filler"]["words"] else [text]


def _odds(text: str, layout: Layout) -> float:
    if is_missing(text):
        raise SportsRegError("It has no odds.")
    if number(text) <= -100:  # which a spreadsheet may write as (110)
        return parse_odds(number(text))
    is_decimal = layout.decimal and number(text) > 1 and text[0].isdigit() and "%" not in text
    return number(text) if is_decimal else parse_odds(text)


def _fair_close(text: str, layout: Layout) -> float | None:
    """A closing price without its vig, which for one side alone is taken to be that of -110 both ways."""
    try:
        return _odds(text, layout) * (1 if layout.fair_close else 2 / STANDARD_ODDS)
    except SportsRegError:
        return None


def _ticket_odds(prices: list[float], by_payout: float) -> float:
    """A parlay's price from its rows, each of which may hold its leg's price or the whole ticket's."""
    if len(set(prices)) == 1 and isclose(by_payout, prices[0], rel_tol=0.02):
        return prices[0]
    is_boosted = by_payout > 1.02 * max(prices) and not isclose(by_payout, prod(prices), rel_tol=0.002)
    return by_payout if is_boosted else prod(prices)


def _settlement(rows: Sequence[BetRow], bet: LoggedBet, layout: Layout) -> tuple[str | None, float | None]:
    """The file's result and profit. Of a parlay's rows, one that lost decides, and then one that is open."""
    profits = [_amount(row.cells, "profit") for row in rows]
    profit = next(filter(None, profits), profits[0])
    by_profit = "" if not profit else "won" if profit > 0 else "lost"
    results = [_result(row.cells, by_profit) for row in rows]
    result = next((each for each in ("lost", OPEN, "", "won") if each in results), results[0])
    is_past = not bet.placed or bet.placed < now() - _LONGEST_LEAD
    if not result and "result" not in layout.headers and is_past:
        result = by_profit
    if result in ("", OPEN):
        # A sheet's formula gives minus the stake until a result is typed. Another sum may be a forecast too.
        is_formula = profit == -bet.stake and "result" in layout.headers
        return None, profit if profit and not (result or is_formula) else None
    if rows[1:] and by_profit and result in ("won", "lost"):
        result = by_profit  # some tickets pay with a leg lost
    if {result, by_profit} == {"won", "lost"}:
        raise SportsRegError(f"It is marked as {result}, but its profit is {profit:,.2f}.")
    payout = _amount(rows[0].cells, "payout")
    if result == "won":
        return result, _winnings(bet, profit, payout)
    if result == CASHED_OUT and not profit and payout is not None:
        profit = payout - bet.own_stake
    return result, profit


def _winnings(bet: LoggedBet, profit: float | None, payout: float | None) -> float | None:
    """What a won bet made. People write the return under Profit, and the winnings under Payout."""
    if not (amount := profit or payout):
        return None
    if isclose(amount, bet.stake * (bet.odds - 1), rel_tol=0.002, abs_tol=0.011):
        return amount
    if not bet.promotion and isclose(amount, bet.stake * bet.odds, rel_tol=0.002, abs_tol=0.011):
        return amount - bet.stake
    return profit or amount - bet.own_stake


def _result(cells: Mapping[str, str], by_profit: str) -> str:
    """The result in a row's columns for result and status; empty if they give none."""
    result, status = result_in(cells["result"]), result_in(cells["status"])
    if result is None and not by_profit:
        raise SportsRegError(f"“{cells['result'][:40]}” is not a result. Write W, L, P, void or pending.")
    if status in ("void", CASHED_OUT):
        return status
    is_settled = not (is_missing(cells["result"]) and is_missing(cells["status"]))
    return result or status or (by_profit if is_settled else "")


def result_in(text: str) -> str | None:
    """The result that a cell such as "W" or "SETTLED_LOSS" means; None if it means none."""
    return "" if is_missing(text) else _words("results").get(key(text))


def _amount(cells: Mapping[str, str], role: str) -> float | None:
    if is_missing(text := cells[role]):
        return None
    if isnan(amount := number(re.sub(r"(?i) ?(u|units?|usd|eur|gbp)$", "", text))):
        raise SportsRegError(f"“{text[:40]}” is not an amount for its {role}. Write it like 1500.00.")
    return amount


def _is_marked(cells: Mapping[str, str], role: str) -> bool:
    """Whether a row is a bonus bet, boosted, a lay or live: by that column, or by the one for its market."""
    text = cells[role]
    if key(cells["market"]) in rules("bets")["marked_by"].get(role, ()):
        return True
    if is_missing(text) or _words("flags").get(key(text)) == "no":
        return False
    if key(text) == role or key(text) in _words("flags") or (role == "boost" and number(text) > 0):
        return True
    raise SportsRegError(f"“{text[:40]}” does not say whether it is a {role} bet. Write yes or no.")


@lru_cache(maxsize=1000)
def _league(text: str) -> str:
    names = {
        key(word): name for name in known_sports() for word in (name, sport_facts(name).odds_key) if word
    }
    return (names | _words("leagues")).get(key(text), text.strip())


@cache
def _words(section: str) -> dict[str, str]:
    return {word: meaning for meaning, words in rules("bets")[section].items() for word in words}
