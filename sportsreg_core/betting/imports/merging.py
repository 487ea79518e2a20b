"""Works out what some bets, such as a file's, would change in a log."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from datetime import timedelta
from typing import Any

from sportsreg_core.betting.imports.duplicates import find_corrected, find_duplicates, same_picks
from sportsreg_core.betting.log.bet_edits import with_terms
from sportsreg_core.betting.logged import Leg, LoggedBet, is_day_only
from sportsreg_core.games.matching.teams import teams_in
from sportsreg_core.prices.bet_text import readable_bet
from sportsreg_core.words import count

_SHOWN = {
    "name": "bet", "odds": "odds", "stake": "stake", "book": "book", "placed": "placed", "bonus": "bonus bet",
    "promotion": "promotion", "file_result": "result", "file_profit": "profit", "file_close": "closing odds",
}  # fmt: skip


@dataclass
class Merge:
    """What becomes of arriving bets."""

    new: list[LoggedBet] = field(default_factory=list)
    known: list[tuple[LoggedBet, LoggedBet]] = field(default_factory=list)
    """Each bet that the log has already, as it is and as it would be."""
    deleted: list[LoggedBet] = field(default_factory=list)
    """Those that are left out because the bettor has deleted them."""
    corrections: int = 0
    """How many of the known were taken for a corrected row, and could instead be a second bet."""

    @property
    def updates(self) -> list[tuple[LoggedBet, str]]:
        """Each held bet that would visibly change, with words for how."""
        return [(old, words) for old, new in self.known if old != new and (words := _changes(old, new))]

    def __str__(self) -> str:
        updated = len(self.updates)
        parts = {
            "to update in your log": updated,
            "already in your log": len(self.known) - updated,
            "left out because you deleted them": len(self.deleted),
        }
        return ", ".join([f"{len(self.new):,} new", *(f"{n:,} {words}" for words, n in parts.items() if n)])


def merge(
    arriving: Sequence[LoggedBet], held: Sequence[LoggedBet], deleted: Collection[str], corrections: bool
) -> Merge:
    """Sort arriving bets into new, known and deleted. With `corrections`, a changed row replaces its bet."""
    found = find_duplicates(arriving, held)
    rows = [bet for bet in arriving if bet.row and not bet.sources]  # a numbered bet is known by its number
    unknown = [bet for bet in rows if bet.id not in found and bet.id not in deleted]
    # It is the same sheet again if it has the same name, or some of the very same rows.
    shared = [own for bet in rows if (own := found.get(bet.id)) and (own.id == bet.id or not own.row)]
    sheets = {bet.file for bet in (*unknown, *shared) if not bet.sources}
    claimed, files = {own.id for own in found.values()}, {*sheets, ""}
    missing = (own for own in held if own.file in files and own.id not in claimed and not own.sources)
    corrected = find_corrected(unknown, missing) if corrections and unknown else {}
    # A bet from 0.2.0 does not name its file. Failing a shared row, corrections must explain every other.
    if "" not in sheets and len(corrected) < len(unknown):
        corrected = {id: own for id, own in corrected.items() if own.file}
    outcome = Merge(corrections=len(corrected))
    for bet in {bet.id: bet for bet in arriving}.values():
        if not (own := found.get(bet.id) or corrected.get(bet.id)):
            (outcome.deleted if bet.id in deleted else outcome.new).append(bet)
            continue
        same_sheet = own.id == bet.id or (own.file in ("", bet.file) and not own.sources | bet.sources)
        read_anew = bet.id in corrected or (same_sheet and bet.row not in ("", own.row))
        outcome.known.append((own, _read_again(own, bet) if read_anew else _with_news(own, bet)))
    return outcome


def _read_again(own: LoggedBet, bet: LoggedBet) -> LoggedBet:
    """A bet as its row is now read, with what the bettor has added to it since."""
    is_as_dated = own.placed == bet.placed and len(own.legs) == len(bet.legs)
    legs = tuple(map(_kept_leg, own.legs, bet.legs)) if is_as_dated else bet.legs
    terms = {name: getattr(bet, name) for name in ("id", "kind", "placed", "file", "row")}
    # An id with no number is made from these, so if it is the same, any change is the bettor's own edit.
    if own.id != bet.id or bet.sources:
        terms |= {"stake": bet.stake, "odds": bet.odds, "book": bet.book or own.book}
    # 0.2.0 kept no checksum, and read few such columns, so there these may be the bettor's marks.
    marked = bet if own.row else own
    terms |= {name: getattr(bet, name) or getattr(marked, name) for name in ("bonus", "live", "promotion")}
    if not bet.sources:  # a sheet may take a result back, where a tracker's file would be an earlier one
        own = replace(own, file_result=None, file_profit=None)
    others = tuple(id for id in own.ids if id != bet.id)
    return _with_news(with_terms(own, legs=legs, other_ids=others, **terms), bet)


def _kept_leg(own: Leg, leg: Leg) -> Leg:
    """The held leg, with its score and its close, if the row still means it; otherwise the row's."""
    if not (leg.start and own.start):
        same_start = True
    elif is_day_only(leg.start):  # an American night game is on the next day in UTC
        same_start = (own.start - timedelta(hours=6)).date() == leg.start.date()
    else:
        same_start = abs(own.start - leg.start) < timedelta(hours=3)
    typed = readable_bet(leg.pick)
    # After one team's name, a total may be that team's own.
    is_clear = leg.to_match and typed and not (typed.side and len(teams_in(typed.name)) == 1)
    if own.game and same_start and (own.words == leg.pick or (is_clear and same_picks([own], [leg]))):
        return replace(own, words=leg.pick)
    return replace(leg, result=own.result)


def _with_news(own: LoggedBet, bet: LoggedBet) -> LoggedBet:
    """A bet with what another record of it adds, such as a result. An earlier export undoes nothing."""
    is_first_meeting = set(own.ids).isdisjoint(bet.ids)
    if is_first_meeting:
        if all(leg.game for leg in bet.legs) and not any(leg.game or leg.result for leg in own.legs):
            own = replace(own, legs=bet.legs, kind=bet.kind, on_push=bet.on_push, smaller=bet.smaller)
        details = "book", "ev", "note", "bonus", "promotion"
        lacking = {name: getattr(bet, name) for name in details if not getattr(own, name)}
        own = replace(own, other_ids=own.other_ids + bet.ids, tags=own.tags + bet.tags, **lacking)
    news: dict[str, Any] = {"file_close": own.file_close or bet.file_close}
    is_own_row = bet.row != "" and bet.row == own.row
    may_add_profit = is_own_row or (is_first_meeting and own.file_profit is None)
    if (bet.file_result != own.file_result or may_add_profit) and (bet.file_result or not own.file_result):
        # The file's profit stands against a price that was rounded here, but not against an edit.
        if bet.stake != own.stake or (is_own_row and bet.odds != own.odds):
            bet = with_terms(bet, stake=own.stake, odds=own.odds)
        news |= {"file_result": bet.file_result, "file_profit": bet.file_profit}
    return own if news.items() <= vars(own).items() else replace(own, **news, bonus=own.bonus or bet.bonus)


def _changes(old: LoggedBet, new: LoggedBet) -> str:
    """Such as "stake 10 to 100"."""

    def text(value: object) -> str:
        if isinstance(value, bool):
            return "yes" if value else "no"
        return f"{value:,.6g}" if isinstance(value, float) else str(value or "none").removesuffix("+00:00")

    pairs = {word: (getattr(old, name), getattr(new, name)) for name, word in _SHOWN.items()}
    changed = [f"{word} from {text(was)} to {text(now)}" for word, (was, now) in pairs.items() if was != now]
    lost_games = sum(bool(leg.game) for leg in old.legs) - sum(bool(leg.game) for leg in new.legs)
    return "; ".join(changed + [f"{count(lost_games, 'game')} to be found again"] * (lost_games > 0))
