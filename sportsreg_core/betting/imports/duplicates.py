"""Recognises a bet that is in the log already: logged by hand, from another file, or since corrected."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Sequence
from datetime import datetime, timedelta
from functools import lru_cache
from math import isclose

from sportsreg_core.betting.logged import LOGGED_HERE, Leg, LoggedBet, is_day_only
from sportsreg_core.games import known_sports, sport_facts
from sportsreg_core.games.matching.teams import listed_teams, teams_called, teams_in
from sportsreg_core.games.teams import squash
from sportsreg_core.prices.bet_text import readable_bet

# Less than the time between two games of a baseball series.
_NEAR = timedelta(hours=14)
# A day with no hour is taken at this one, in UTC: noon in America, and evening in Europe.
_MIDDAY = timedelta(hours=18)
# How long before its game a bet is placed, in a sport played daily and in one played weekly.
_DAY, _WEEKLY_LEAD = timedelta(days=1), timedelta(days=6)
FARTHEST = timedelta(days=14)
"""Bets that are dated further apart than this are never the same."""
_REACH = 40  # the bets compared on each side in time, which keeps the work in proportion to the bets


def find_duplicates(arriving: Sequence[LoggedBet], held: Sequence[LoggedBet]) -> dict[str, LoggedBet]:
    """By an arriving bet's id, the held bet that it is: by an id that both have, or else by its terms.

    Those are the picks, price, stake, book and day. A held bet is claimed once, by the nearest in time, so
    two alike in one file stay two. So do two that a tracker numbers apart, or that were both logged here.
    """
    by_id = {id: own for own in held for id in own.other_ids} | {own.id: own for own in held}
    found = {bet.id: own for bet in arriving if (own := by_id.get(bet.id)) and own.id == bet.id}
    claimed = set(found)
    for bet in arriving:
        for own in filter(None, map(by_id.get, bet.ids)):
            if bet.id not in found and own.id not in claimed:
                found[bet.id] = own
                claimed.add(own.id)
    alike = _Index((own for own in held if own.id not in claimed), _by_terms)
    # The plainest pairs are made first, which is quick.
    for most, reach in ((timedelta(hours=1), 2), (timedelta(hours=1), _REACH), (_NEAR, _REACH)):
        for bet in (bet for bet in arriving if bet.id not in found):
            near = sorted((gap, own.id) for own in alike.near(bet, reach) if (gap := _gap(bet, own)) <= most)
            if own := next((by_id[id] for _, id in near if _same_terms(bet, by_id[id])), None):
                found[bet.id] = alike.claim(own)
    return found


def find_corrected(arriving: Sequence[LoggedBet], missing: Iterable[LoggedBet]) -> dict[str, LoggedBet]:
    """By an arriving bet's id, the bet that its sheet has lost and of which it is the corrected row.

    The two have the same day, book and team, and differ in one of the stake, the price and the pick.
    """
    alike, found = _Index(missing, _by_teams), {}
    for bet in arriving:
        fitting = [
            (differences, own)
            for own in alike.near(bet)
            if _same_day(bet, own)
            and _same_book(bet, own)
            # A changed pick is the least likely of the three to be the same bet.
            and sum(differences := _differences(bet, own)) <= 1
        ]
        if fitting:
            found[bet.id] = alike.claim(min(fitting, key=lambda each: each[0])[1])
    return found


class _Index:
    """Bets in order of time under what they are about, so that a long log is not compared pair by pair."""

    def __init__(self, bets: Iterable[LoggedBet], keys: Callable[[LoggedBet], Iterable[Hashable]]) -> None:
        self._keys, self._claimed = keys, set[str]()
        self._bets: dict[Hashable, list[tuple[datetime, LoggedBet]]] = defaultdict(list)
        for bet in sorted(bets, key=_when):
            for key in self._keys(bet):
                self._bets[key].append((_when(bet), bet))

    def near(self, bet: LoggedBet, reach: int = _REACH) -> list[LoggedBet]:
        """The unclaimed bets that are about the same and nearest in time."""
        when, near = _when(bet), dict[str, LoggedBet]()
        for listed in filter(None, map(self._bets.get, self._keys(bet) if self._bets else ())):
            at = bisect_left(listed, when, key=lambda each: each[0])
            around = slice(max(at - reach, 0), at + reach)
            listed[around] = unclaimed = [each for each in listed[around] if each[1].id not in self._claimed]
            near |= {own.id: own for time, own in unclaimed if abs(time - when) <= FARTHEST}
        return list(near.values())

    def claim(self, bet: LoggedBet) -> LoggedBet:
        self._claimed.add(bet.id)
        return bet


def _by_teams(bet: LoggedBet) -> Iterable[Hashable]:
    """Keys of which two bets share one if they name the same team."""
    return [key for leg in bet.legs for name in _teams(leg) or [leg.pick] for key in _codes(leg.league, name)]


def _by_terms(bet: LoggedBet) -> Iterator[Hashable]:
    """Keys of which two bets share one if they have the same stake and picks."""
    for leg in bet.legs if bet.placed else ():
        if (pick := readable_bet(leg.pick)) is None:
            yield bet.simulated, bet.stake, leg.pick.casefold()
        else:
            sides = [pick.side] if pick.side else _codes(leg.league, pick.name)
            yield from ((bet.simulated, bet.stake, len(bet.legs), side, pick.line) for side in sides)


@lru_cache(maxsize=50_000)
def _codes(league: str, name: str) -> list[str]:
    """The listed teams that a name can mean, or else its first word."""
    sports = [league] if league in known_sports() else known_sports()
    return [code for sport in sports for code in listed_teams(sport, name)] or [squash(name.split(" ")[0])]


def _middle(time: datetime) -> datetime:
    return time + _MIDDAY if is_day_only(time) else time


def _when(bet: LoggedBet) -> datetime:
    return _middle(bet.placed or datetime.fromisoformat("1900-01-01T00:00Z"))


def _start(bet: LoggedBet) -> datetime | None:
    leg = bet.legs[0]
    return leg.start if leg.game else leg.start and _middle(leg.start)


def _gap(bet: LoggedBet, own: LoggedBet) -> timedelta:
    """How far apart two bets are in time. A file may date a bet by its placing or by its game."""
    start, own_start = _start(bet), _start(own)
    placings = abs(_when(bet) - _when(own))
    games = abs(start - own_start) if start and own_start and len(own.legs) == 1 else None
    # A bet may be logged here at any time, but two files that date alike agree on when it was placed.
    both_placings = bet.day_only == own.day_only and _when(bet) != start and _when(own) != own_start
    if both_placings and LOGGED_HERE not in bet.sources | own.sources:
        return max(placings, games or placings)
    if games is not None:
        return games
    return min(placings, _gap_to_game(bet, own), _gap_to_game(own, bet))


def _gap_to_game(bet: LoggedBet, other: LoggedBet) -> timedelta:
    """How far one bet's date is from the other's game. If only that dates the other, days are near."""
    if (start := _start(other)) is None:
        return timedelta.max
    ahead, league = start - _when(bet), other.legs[0].league
    weekly = league in known_sports() and not sport_facts(league).daily
    dated_by_game = other.placed == start or (other.day_only and abs(_when(other) - start) <= _NEAR)
    if dated_by_game and not bet.day_only and _NEAR < ahead <= (_WEEKLY_LEAD if weekly else _DAY):
        return _NEAR
    return abs(ahead)


def _same_day(bet: LoggedBet, own: LoggedBet) -> bool:
    # 0.2.0, which kept no checksum of a row, knew few time zones, and a zone can move the day.
    gained_hour = not own.row and own.day_only and not bet.day_only
    return _when(bet).date() == _when(own).date() or (gained_hour and abs(_when(bet) - _when(own)) <= _DAY)


def _same_book(bet: LoggedBet, own: LoggedBet) -> bool:
    # One may say "Acme" and the other "Acme Sportsbook", or nothing.
    short, long = sorted((squash(bet.book), squash(own.book)), key=len)
    return short in long


def _same_terms(bet: LoggedBet, own: LoggedBet) -> bool:
    if bet.sources & own.sources or not isclose(bet.odds, own.odds, rel_tol=0.005):
        return False
    return _same_book(bet, own) and same_picks(bet.legs, own.legs)


def _differences(bet: LoggedBet, own: LoggedBet) -> tuple[bool, bool, bool]:
    """Whether two bets differ in their picks, their prices and their stakes."""
    other_pick = not same_picks(bet.legs, own.legs)
    # A lay that was taken for a bet on its side had the backer's price and stake.
    if other_pick and isclose(bet.stake * (bet.odds - 1), own.stake, abs_tol=0.01) and bet.name[:4] == "Lay ":
        return True, False, False
    return other_pick, not isclose(bet.odds, own.odds, rel_tol=0.005), bet.stake != own.stake


def same_picks(legs: Collection[Leg], others: Collection[Leg]) -> bool:
    """Whether two bets are on the same, in whatever words and order."""
    pairs = (legs, others), (others, legs)
    return all(any(_same_pick(leg, each) for each in other) for one, other in pairs for leg in one)


def _same_pick(leg: Leg, own: Leg) -> bool:
    sports = {leg.league, own.league}.intersection(known_sports())
    if len(sports) > 1:
        return False
    sport, ours, theirs = min(sports, default=None), readable_bet(leg.pick), readable_bet(own.pick)
    if not (ours and theirs):
        same = leg.pick.casefold() == own.pick.casefold()
    else:
        same = (ours.market, ours.side, ours.line) == (theirs.market, theirs.side, theirs.line)
        same = same and (not ours.selection().team or _same_team(sport, ours.name, theirs.name))
    if not same:
        return False
    pairs = (_teams(leg), _teams(own)), (_teams(own), _teams(leg))
    # One may name the opponent too.
    return any(all(any(_same_team(sport, a, b) for b in more) for a in fewer) for fewer, more in pairs)


def _teams(leg: Leg) -> tuple[str, ...]:
    """The teams that a leg names, in its pick or beside it."""
    typed = readable_bet(leg.pick)
    named = (*teams_in(typed.name), *teams_in(typed.event)) if typed else ()
    return (leg.home, leg.away, *named) if leg.matchup else named


@lru_cache(maxsize=50_000)
def _same_team(sport: str | None, name: str, other: str) -> bool:
    """Whether two names can be one team's. Of a team that the tables list, only its listed names are."""
    sports = [sport] if sport else known_sports()
    ours, theirs = (
        {(each, team) for each in sports for team in listed_teams(each, one)} for one in (name, other)
    )
    if ours or theirs:
        return bool(ours & theirs)
    return bool(teams_called(sport, name, [other]))
