"""The bet log. Every change is one transaction, and keeps what it replaced so that it can be undone."""

import json
import os
import sqlite3
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from datetime import datetime, timedelta
from functools import lru_cache
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd

from sportsreg_core.betting.imports import BetFile, read_bets
from sportsreg_core.betting.imports.bet_export import export_bets
from sportsreg_core.betting.imports.duplicates import FARTHEST
from sportsreg_core.betting.imports.merging import Merge, merge
from sportsreg_core.betting.log import bet_edits, grade, still_open, with_results
from sportsreg_core.betting.log.bet_edits import edited
from sportsreg_core.betting.logged import CASHED_OUT, LOGGED_HERE, Leg, LoggedBet, league_key, to_cents
from sportsreg_core.betting.picks import has_three_way_moneylines
from sportsreg_core.errors import DataError, SportsRegError
from sportsreg_core.games.clock import now
from sportsreg_core.games.league import League, check_league
from sportsreg_core.games.reading.choices import Order
from sportsreg_core.games.reading.read import Source
from sportsreg_core.prices import Payout, Selection, Side, market_called, offered_line, parse_odds
from sportsreg_core.prices.checks import check_kind
from sportsreg_core.words import count
from sportsreg_core.workspace.database import Workspace, declare_tables

# Part of a step below, whose index serves only a query with this very clause.
_UNSCORED = """WHERE entry GLOB '*"home_score":null*' OR entry GLOB '*"home_score": null*'"""
declare_tables(
    "bets",
    # `entry` is a LoggedBet as JSON. The columns before it are copies, for the sum of a week's stakes.
    """CREATE TABLE bets (
        id TEXT PRIMARY KEY, placed REAL, at_risk REAL NOT NULL, entry TEXT NOT NULL)""",
    "CREATE INDEX bets_by_time ON bets (placed)",
    "CREATE TABLE bet_changes (id INTEGER PRIMARY KEY AUTOINCREMENT, what TEXT NOT NULL)",
    # `entry` is the bet before the change, and NULL if there was none.
    """CREATE TABLE bets_before (
        change INTEGER NOT NULL REFERENCES bet_changes ON DELETE CASCADE, bet TEXT NOT NULL, entry TEXT,
        PRIMARY KEY (change, bet))""",
    # `other_ids` takes the place of `file_id`. A bet's terms still find it in that file.
    *(f"UPDATE {table} SET entry = json_remove(entry, '$.file_id')" for table in ("bets", "bets_before")),
    # So that a file does not bring back a bet that was deleted.
    "CREATE TABLE deleted_bets (id TEXT PRIMARY KEY)",
    "INSERT OR IGNORE INTO deleted_bets SELECT bet FROM bets_before WHERE bet NOT IN (SELECT id FROM bets)",
    f"CREATE INDEX IF NOT EXISTS unscored_bets ON bets (placed) {_UNSCORED}",
)
MOST_UNDONE = 100
_ById = dict[str, LoggedBet | None]
# By its JSON, each bet that a workspace held when it was last read. A long log is slow to read afresh.
_parsed: WeakKeyDictionary[Workspace, dict[str, LoggedBet]] = WeakKeyDictionary()
_selection = lru_cache(maxsize=5000, typed=True)(Selection)


class BetLog:
    """A bettor's bets: in the file at this path, in a workspace, or else in memory.

    >>> import sportsreg_core as sr
    >>> league, log = sr.load_sample(), sr.BetLog()
    >>> game = league.games.index[0]
    >>> _ = log.add(league, game, market="total", side="over", line=20.5, odds=-110, stake=11)
    >>> log.graded(league)[["bet", "result", "profit"]].to_numpy().tolist()
    [['Over 20.5', 'won', 10.0]]
    """

    def __init__(self, where: str | os.PathLike[str] | Workspace | None = None) -> None:
        if not isinstance(where, str | os.PathLike | Workspace | None):
            raise SportsRegError('A bet log is opened by its path, such as BetLog("bets.db").')
        self.workspace = where if isinstance(where, Workspace) else Workspace(where)
        self.problem = ""
        """What went wrong in the last reading or grading, without spoiling it."""

    def bets(self) -> list[LoggedBet]:
        """Every bet, the earliest first."""
        return list(self._read().values())

    def get(self, bet: str) -> LoggedBet:
        """The bet with this id."""
        for held in self._read("WHERE id = ?", str(bet)).values():
            return held
        raise SportsRegError("That bet is not in the log. It may have been deleted in another tab.")

    def _read(self, where: str = "", *values: object) -> dict[str, LoggedBet]:
        """Some bets or all, the earliest first, by their entries. A spoiled one does not hide the rest."""
        rows = self.workspace.rows(f"SELECT entry FROM bets {where} ORDER BY placed, rowid", *values)
        known = _parsed.setdefault(self.workspace, {})
        bets = {entry: bet for [entry] in rows if (bet := known.get(entry) or _from_json(entry))}
        if not where:
            known.clear()
        known |= bets
        if spoiled := len(rows) - len(bets):
            self.problem = f"{count(spoiled, 'saved bet')} cannot be read. Look in the workspace's backups."
        return bets

    def add(
        self,
        league: League,
        game: str,
        *,
        market: str,
        side: Side,
        line: float | str | None = None,
        odds: float | str,
        stake: float,
        three_way: bool | None = None,
        **details: Any,
    ) -> str:
        """Log a single on the game with this label of `league.games`, and return the bet's id.

        `odds` are in any notation. A moneyline is `three_way` where draws are common, unless you say.
        `details` are `book`, `placed`, `ev`, `tags`, `note`, `bonus`, `boost` (0.5 for 50%), `promotion`
        and `live`.
        """
        check_league(league)
        has_line = market_called(market).has_line
        if line is None and has_line:
            raise SportsRegError(f"A {market} needs its line.")
        if three_way is None:
            three_way = has_three_way_moneylines(league)
        points = offered_line(line) if line is not None and has_line else 0.0
        leg = Leg.on(league, game, Selection(market, side, points, three_way))
        bet = LoggedBet((leg,), parse_odds(odds), stake, simulated=league.simulated)
        return self.enter(edited(bet, **details))

    def add_ticket(
        self,
        league: League,
        legs: Sequence[tuple[str, Selection]],
        payout: Payout,
        stake: float,
        **details: Any,
    ) -> str:
        """Log a parlay or a teaser from each leg's game and selection, after any teasing; return its id."""
        if not (isinstance(legs, Sequence) and all(isinstance(leg, tuple) and leg[1:] for leg in legs)):
            raise SportsRegError("A ticket's legs are a list of (game, Selection).")
        ticket = LoggedBet.ticket([Leg.on(league, *leg) for leg in legs], payout, stake)
        return self.enter(edited(replace(ticket, simulated=league.simulated), **details))

    def add_other(self, what: str, *, odds: float | str, stake: float, **details: Any) -> str:
        """Log a bet on something for which there is no data, to `settle` yourself, and return its id."""
        return self.enter(edited(LoggedBet((Leg(str(what).strip()),), parse_odds(odds), stake), **details))

    def enter(self, bet: LoggedBet) -> str:
        """Log one bet, and return its id or, if it was imported already, the id that it has in the log."""
        known = self.record(bet).known
        return known[0][1].id if known else bet.id

    def record(self, *bets: LoggedBet, corrections: bool = True, deleted: bool = False) -> Merge:
        """Save the bets that are new, and bring the others up to date, as one change.

        Without `corrections`, a row whose terms have changed is a second bet. `deleted` brings those back.
        """
        with self.workspace.transaction() as db:
            outcome = self.would_record(*bets, corrections=corrections, deleted=deleted)
            changed: _ById = {old.id: None for old, new in outcome.known if old.id != new.id}
            changed |= {new.id: new for old, new in outcome.known if old != new}
            changed |= {bet.id: bet for bet in outcome.new}
            names = " and ".join(bet.name for bet in bets[:2])
            is_import = len(bets) > 2 or any(bet.file for bet in bets)
            _change(db, f"importing {count(len(bets), 'bet')}" if is_import else f"logging {names}", changed)
        return outcome

    def would_record(self, *bets: LoggedBet, corrections: bool = True, deleted: bool = False) -> Merge:
        """What `record` would do. It takes no lock on the log."""
        check_kind(LoggedBet, *bets)
        if len(bets) == 1 and bets[0].sources == {LOGGED_HERE} and (placed := bets[0].placed):
            # Logging one bet must not take longer as the log grows.
            where = "WHERE id = ? OR (placed BETWEEN ? AND ? AND id NOT GLOB ?)"
            around = (placed - FARTHEST).timestamp(), (placed + FARTHEST).timestamp()
            held = self._read(where, bets[0].id, *around, f"{LOGGED_HERE}-*")
        else:
            held = self._read()
        gone = set() if deleted else {id for [id] in self.workspace.rows("SELECT id FROM deleted_bets")}
        return merge(bets, list(held.values()), gone, corrections)

    def import_file(
        self,
        source: Source,
        date_order: Order | None = None,
        columns: Mapping[str, str] | None = None,
        **options: bool,
    ) -> BetFile:
        """Add the bets in a tracker's export, a sheet or this log's own export, and return what was read.

        `columns` gives headers their roles, as in {"bet_amnt": "stake"}. `options` are those of `record`.
        """
        file = read_bets(source, date_order, columns)
        outcome = self.record(*file.bets, **options)
        return replace(file, saved=str(outcome).replace("to update", "updated"))

    def to_csv(self) -> bytes:
        """The whole log as a CSV that `import_file` reads back."""
        return export_bets(self.bets())

    def edit(self, bet: str, **changes: Any) -> None:
        """Change the `stake`, `odds`, `line`, `side`, or `game` and its `league`, or other details of a bet.

        A bet that is moved to another day finds its game again, unless you name one.
        """

        def alter(held: LoggedBet) -> LoggedBet:
            new = edited(held, **changes)
            is_redated = new.placed and held.placed and new.placed.date() != held.placed.date()
            if is_redated and "game" not in changes:
                return replace(new, legs=tuple(map(bet_edits.off_its_game, new.legs)))
            return new

        self._alter(bet, "editing", alter)

    def update(self, bet: LoggedBet) -> None:
        """Put a corrected bet in place of the one with its id."""
        self._alter(bet.id, "editing", lambda _: bet)

    def settle(self, bet: str, result: str | None, returned: float | None = None) -> None:
        """Give your own result, such as "won" or "void", which stands over any other; None takes it back.

        `returned` is all the money that came back, where the odds do not say.
        """
        self._alter(bet, "settling", lambda held: bet_edits.overruled(held, result, returned))

    def cash_out(self, bet: str, returned: float) -> None:
        """Close a bet for this much money back."""
        self.settle(bet, CASHED_OUT, returned)

    def void_unplayed(self, bet: str) -> None:
        """Void a single whose game was called off, or each such leg of a ticket."""
        self._alter(bet, "voiding", bet_edits.without_unplayed)

    def delete(self, bet: str) -> None:
        """Take a bet out of the log."""
        with self.workspace.transaction(deleting=True) as db:
            held = self.get(bet)
            _change(db, f"deleting {held.name}", {held.id: None})
            db.executemany("INSERT OR IGNORE INTO deleted_bets VALUES (?)", [(id,) for id in held.ids])

    def _alter(self, bet: str, verb: str, alter: Callable[[LoggedBet], LoggedBet]) -> None:
        with self.workspace.transaction() as db:
            held = self.get(bet)
            if (altered := alter(held)) != held:
                _change(db, f"{verb} {held.name}", {held.id: altered})

    def last_change(self) -> tuple[int, str] | None:
        """The number of the change that `undo` would take back, and words for it."""
        rows = self.workspace.rows("SELECT id, what FROM bet_changes ORDER BY id DESC LIMIT 1")
        return (rows[0]["id"], rows[0]["what"]) if rows else None

    def undo(self, change: int | None = None) -> None:
        """Take back the latest change; given its number, only if it is still the latest."""
        with self.workspace.transaction() as db:
            latest = db.execute("SELECT max(id) FROM bet_changes").fetchone()[0]
            if latest is None or change not in (None, latest):
                raise SportsRegError("That change cannot be undone: it is not the latest in the log.")
            query = "SELECT bet, old.entry, bets.entry FROM bets_before old LEFT JOIN bets ON id = bet"
            for bet, *entries in db.execute(f"{query} WHERE change = ?", (latest,)).fetchall():
                before, since = map(_from_json, entries)
                _write(db, bet, bet_edits.with_results_of(before, since) if before and since else before)
            db.execute("DELETE FROM bet_changes WHERE id = ?", (latest,))

    def graded(self, *leagues: League) -> pd.DataFrame:
        """A row a bet, by its id, with its `result`, `profit` and `clv`, after looking in these leagues.

        What they show is saved, so a bet stays graded when its league is not given. Where two differ, the
        first is believed. Bets on simulated games come only with a simulated league first, and then alone.
        """
        for league in leagues:
            check_league(league)
        simulated = bool(leagues) and leagues[0].simulated
        held = {entry: bet for entry, bet in self._read().items() if bet.simulated == simulated}
        bets = with_results(list(held.values()), *(each for each in leagues if each.simulated == simulated))
        learned = {old: bet for old, bet in zip(held, bets, strict=True) if bet is not held[old]}
        changes = [(_to_json(bet), bet.id, old) for old, bet in learned.items()]
        _parsed[self.workspace] |= {new: learned[old] for new, _, old in changes}
        try:
            with self.workspace.transaction() if changes else self.workspace.reading() as db:
                # Another tab may have changed a bet meanwhile, and its change must stand.
                db.executemany("UPDATE bets SET entry = ? WHERE id = ? AND entry = ?", changes)
        except DataError as error:
            self.problem = f"Your bets are graded, but their results could not be saved. {error}"
        return grade(bets)

    def version(self) -> tuple[object, ...]:
        """A value that is quick to get, and changes with every edit, undo and newly learned result."""
        sizes = self.workspace.rows("SELECT count(*), total(length(entry)) FROM bets")[0]
        return *sizes, self.last_change()

    def __repr__(self) -> str:
        return f"<BetLog of {count(len(self.bets()), 'bet')} in {self.workspace.path or 'memory'}>"

    def staked_this_week(self) -> float:
        """The bettor's own money staked in the last seven days, on real games."""
        since = (now() - timedelta(days=7)).timestamp()
        return to_cents(self.workspace.rows("SELECT total(at_risk) FROM bets WHERE placed > ?", since)[0][0])

    def open_bets(self, league: League | None = None) -> list[LoggedBet]:
        """The real bets that have no result; or else those that wait for an unplayed game of this league."""
        unscored = self._read(_UNSCORED).values()
        bets = still_open([bet for bet in unscored if not (bet.result or bet.file_result)])
        if league is None:
            return [bet for bet in bets if not bet.simulated]
        check_league(league)
        games = league.games.index[league.games["home_score"].isna()].tolist()
        unplayed = {(league_key(league), game) for game in games}
        return [bet for bet in bets if any((leg.league, leg.game) in unplayed for leg in bet.legs)]


def _change(db: sqlite3.Connection, what: str, bets: _ById) -> None:
    """Save or delete bets, as one change that can be undone."""
    if bets:
        change = db.execute("INSERT INTO bet_changes VALUES (NULL, ?)", (what,)).lastrowid or 0
        db.execute("DELETE FROM bet_changes WHERE id <= ?", (change - MOST_UNDONE,))
        keep = "INSERT INTO bets_before VALUES (?1, ?2, (SELECT entry FROM bets WHERE id = ?2))"
        for id, bet in bets.items():
            db.execute(keep, (change, id))
            _write(db, id, bet)


def _write(db: sqlite3.Connection, id: str, bet: LoggedBet | None) -> None:
    """Save or delete one bet."""
    if bet is None:
        db.execute("DELETE FROM bets WHERE id = ?", (id,))
        return
    db.executemany("DELETE FROM deleted_bets WHERE id = ?", [(each,) for each in bet.ids])
    is_free = bet.simulated or (bet.result or bet.file_result) == "void"
    db.execute(
        """INSERT INTO bets VALUES (?, ?, ?, ?) ON CONFLICT (id) DO UPDATE
        SET placed = excluded.placed, at_risk = excluded.at_risk, entry = excluded.entry""",
        (id, bet.placed and bet.placed.timestamp(), 0 if is_free else bet.own_stake, _to_json(bet)),
    )


def _to_json(bet: LoggedBet) -> str:
    def plain(value: Any) -> object:
        if isinstance(value, datetime):
            return value.isoformat()
        return value.item() if isinstance(value, np.generic) else vars(value)

    return json.dumps(vars(bet), default=plain, check_circular=False)


def _from_json(entry: str | None) -> LoggedBet | None:
    """The bet in an entry; None if there is none, or it is spoiled."""
    try:
        bet = json.loads(entry or "")
        for leg in bet["legs"]:
            leg["selection"] = leg["selection"] and _selection(**leg["selection"])
            leg["start"] = leg["start"] and datetime.fromisoformat(leg["start"])
        bet["placed"] = bet["placed"] and datetime.fromisoformat(bet["placed"])
        return LoggedBet(tuple(Leg(**leg) for leg in bet.pop("legs")), **bet)
    except (SportsRegError, KeyError, TypeError, ValueError):
        return None
