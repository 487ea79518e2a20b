"""What a league shows of logged bets: each leg's game, its final score, and its chances at the close."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date, datetime, timedelta
from math import isnan
from typing import Any

import pandas as pd

from sportsreg_core.betting.logged import Leg, LoggedBet, is_day_only, league_key
from sportsreg_core.betting.picks import has_three_way_moneylines, read_pick
from sportsreg_core.errors import MissingData, SportsRegError
from sportsreg_core.games import TYPED_BOOK, UNNAMED_BOOK, League, known_sports
from sportsreg_core.games.clock import now
from sportsreg_core.games.matching.events import find_again
from sportsreg_core.games.teams import squash
from sportsreg_core.market.consensus import consensus
from sportsreg_core.market.standing import MOST_AGE, Basis

BOOKS_CLOSE, DATA_CLOSE = "books before the start", "the data's close"
_CLOSES = {Basis.BOOKS: BOOKS_CLOSE, Basis.CLOSE: DATA_CLOSE}
MOVED = "Its game was played on another day, and some books void that."
NOT_PLAYED = "Its game has no result, though later ones have. If it was called off, the bet is void."
NO_REGULATION = "It is on the score before overtime, which the data does not give. Settle it yourself."
# A book's window for a postponed game is 12 hours at its shortest, and a guessed start can be as far out.
_SAME_DAY, _OVERDUE = timedelta(hours=18), timedelta(days=2)


def with_results(bets: Sequence[LoggedBet], *leagues: League) -> list[LoggedBet]:
    """The bets with all that these leagues show of them; where two differ, the first is believed.

    What none shows stays as it was last seen.
    """
    names = {*known_sports(), *map(league_key, leagues)}
    leagues = tuple(league for league in leagues if not league.games.empty)
    legs = [_matched(bet, leg, leagues) if leg.to_match else leg for bet in bets for leg in bet.legs]
    for league in reversed(leagues):
        # A user's own league gets a new name with each file added. If none has a leg's, its games must tell.
        fitting = {league_key(league)} | (set() if league.sport else {leg.league for leg in legs} - names)
        if ours := [at for at, leg in enumerate(legs) if leg.game and leg.league in fitting]:
            for at, leg in zip(ours, _seen(league, [legs[at] for at in ours]), strict=True):
                legs[at] = leg
    each = iter(legs)
    by_bet = [tuple(next(each) for _ in bet.legs) for bet in bets]
    return [bet if new == bet.legs else bet.with_news(new) for bet, new in zip(bets, by_bet, strict=True)]


def _matched(bet: LoggedBet, leg: Leg, leagues: Sequence[League]) -> Leg:
    """A leg of words on its game in the first league that has it; failing that, with the reason."""

    def when(moment: datetime | None) -> date | None:
        return moment.date() if moment and is_day_only(moment) else moment

    why = leg.remark or f"Your data has no {leg.league or 'league'} to find its game in."
    if not (bet.placed or leg.start):
        why, leagues = "It has no date to find its game by.", ()
    named = squash(leg.league)
    fitting = [each for each in leagues if named in ("", squash(league_key(each)), squash(each.name))]
    # The last try, in all of them at once, is for the reason that covers them all.
    for among in [[each] for each in fitting] + ([fitting] if fitting[1:] else []):
        try:
            pick = read_pick(
                leg.pick, among, event=leg.matchup, placed=when(bet.placed), start=when(leg.start),
                league_known=bool(leg.league),
            )  # fmt: skip
        except SportsRegError as error:
            why = str(error)
        else:
            found = Leg.on(pick.league, pick.game, pick.selection, leg.odds)
            return replace(found, result=leg.result, words=leg.pick)
    return leg if why == leg.remark else replace(leg, remark=why)


def _seen(league: League, legs: list[Leg]) -> Iterator[Leg]:
    """The legs with their games' scores and closes, or with a remark on why there is no score."""
    games, knows_overtime = _games_of(league, legs), league.games["ending"].notna().any()
    # Soccer's scores are those of normal time already, and so are those of a league that marks no overtime.
    plays_on = league.rules.ties is False or (knows_overtime and not has_three_way_moneylines(league))
    games["regulation"] = [bool(plays_on and leg.selection and leg.selection.in_regulation) for leg in legs]
    closes = _closes(league, legs, games[games["started"] & ~games["regulation"]])
    game: Any
    for at, (leg, game) in enumerate(zip(legs, games.itertuples(), strict=True)):
        news, is_played = closes.get(at, {}), not isnan(game.home_score)
        if is_played and (knows_overtime or not game.regulation):
            scores = (game.away_score, game.home_score) if game.turned else (game.home_score, game.away_score)
            home, away = (min(scores), min(scores)) if game.regulation and game.overtime else scores
            news |= {"home_score": home, "away_score": away, "remark": MOVED if game.moved else ""}
        elif leg.home_score is None and is_played:
            news["remark"] = NO_REGULATION
        elif leg.home_score is None and leg.league == league_key(league):
            news["remark"] = NOT_PLAYED if game.overdue or (leg.remark and pd.isna(game.id)) else ""
        yield leg if news.items() <= vars(leg).items() else replace(leg, **news)


def _games_of(league: League, legs: list[Leg]) -> pd.DataFrame:
    """For each leg, its game's `id` and scores in this league, and how that differs from what was bet on."""
    asked = pd.DataFrame(map(vars, legs), columns=["game", "home", "away", "start"])
    asked["start"] = pd.to_datetime(asked["start"], utc=True).dt.as_unit("ns")
    games = league.games[["home", "home_score", "away_score", "ending"]]
    games = games.assign(start=league.likely_starts, started_by=league.started_by)
    ids = find_again(league, asked)
    found = games.reindex(ids).set_axis(asked.index)
    due, played = found["start"].fillna(asked["start"]), games["start"][games["home_score"].notna()]
    # A league that holds other seasons, or a few teams' games, says nothing of a game that it lacks.
    times = pd.DatetimeIndex(played.dropna().sort_values())
    has_the_fortnight = times.searchsorted(due) > times.searchsorted(due - timedelta(days=14))
    is_covered = ids.notna() | (has_the_fortnight & (not league.logged_teams))
    return found[["home_score", "away_score"]].assign(
        id=ids,
        turned=found["home"] == asked["away"],
        moved=(found["start"] - asked["start"]).abs() > _SAME_DAY,
        overdue=is_covered & (due < played.max() - _OVERDUE),
        overtime=found["ending"].notna(),
        started=found["home_score"].notna() | (found["started_by"] <= now()),
    )


def _closes(league: League, legs: list[Leg], games: pd.DataFrame) -> dict[Any, dict[str, Any]]:
    """By position, each leg's fields for its close. One that is known gives way only to the books'."""
    # The data's own lines, and prices seen shortly before the start. An undated book's may be old.
    quotes = league.quotes[league.quotes["book"] != TYPED_BOOK]
    age = league.started_by.reindex(quotes["game"]).set_axis(quotes.index) - quotes["time"]
    quotes = quotes[(age <= MOST_AGE) | ((quotes["book"] == UNNAMED_BOOK) & quotes["time"].isna())]
    by_books = quotes["game"][quotes["book"] != UNNAMED_BOOK]
    can_improve = {"": set(quotes["game"].unique()), DATA_CLOSE: set(by_books.unique())}
    picks = {
        at: {"game": game, "odds": 2.0, **vars(pick.turned() if turned else pick)}
        for at, game, turned in games[["id", "turned"]].itertuples()
        if (pick := legs[at].selection) and game in can_improve.get(legs[at].close, ())
    }
    if not picks:
        return {}
    bets = pd.DataFrame(picks.values(), list(picks))
    try:
        priced = consensus(replace(league, quotes=quotes), games=set(bets["game"])).price(bets)
    except MissingData:  # too few results to say how they fall about a line
        return {}
    return {
        at: {"close_win": win, "close_push": push, "close": close}
        for at, win, push, basis in priced[["win", "push", "basis"]].dropna().itertuples()
        if (close := _CLOSES.get(basis)) and close != legs[at].close
    }
