"""Saved leagues: a name, the user's files as they came, and the corrections with which to read them."""

import hashlib
import json
import sqlite3
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from itertools import chain, count, groupby
from operator import itemgetter
from typing import Any

from sportsreg_core.errors import DataError, MissingData, SportsRegError
from sportsreg_core.games import League, known_sports
from sportsreg_core.games.reading import Question, try_reading, with_choices
from sportsreg_core.games.reading.limits import as_when_saved
from sportsreg_core.workspace.database import Workspace, declare_tables

Files = Iterable[tuple[str, bytes]]
_LONGEST_NAME, _MOST_QUESTIONS = 60, 30
_NEWER = ("columns", "names", "date_order")
_LISTING = """SELECT id, l.name, base, corrections, corrections_before, f.name AS file, digest
    FROM leagues l LEFT JOIN league_files f ON f.league = l.id ORDER BY l.name, f.rowid"""

declare_tables(
    "leagues",
    """CREATE TABLE leagues (
        id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT NOT NULL UNIQUE COLLATE NOCASE, base TEXT,
        corrections TEXT NOT NULL)""",
    # `content` comes last, so that listing the files does not read through it.
    """CREATE TABLE league_files (
        league INTEGER NOT NULL REFERENCES leagues ON DELETE CASCADE, name TEXT NOT NULL,
        digest TEXT NOT NULL, content BLOB NOT NULL, UNIQUE (league, name))""",
    # A league as it was before its last save.
    "ALTER TABLE leagues ADD COLUMN corrections_before TEXT",
    """CREATE TABLE league_files_before (
        league INTEGER NOT NULL REFERENCES leagues ON DELETE CASCADE, name TEXT NOT NULL,
        digest TEXT NOT NULL, content BLOB NOT NULL)""",
)


@dataclass(frozen=True)
class SavedLeague:
    """A saved league as it stood when it was listed. Two that are equal read as the same league."""

    id: int
    name: str
    base: str | None
    """The title of the built-in or downloaded league that the files are added to, such as "Current NFL"."""
    corrections: Mapping[str, Any]
    """Keyword arguments of `read_league`, such as `per_file`."""
    files: Mapping[str, str]
    """Each file's name and checksum, the oldest first."""
    can_undo: bool = False

    def __repr__(self) -> str:
        return f"<SavedLeague {self.name!r}: {' + '.join(filter(None, [self.base, *self.files]))}>"


class SavedLeagues:
    """The leagues in a workspace. Each is named by its `id`, which outlasts a change of name."""

    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace

    def all(self) -> list[SavedLeague]:
        """Every saved league, by name."""
        return _listed(self.workspace.rows(_LISTING))

    def get(self, league: int) -> SavedLeague:
        """One league as it stands now."""
        for saved in self.all():
            if saved.id == league:
                return saved
        raise MissingData("That league is no longer saved. It may have been deleted in another tab.")

    def create(
        self, name: str, files: Files, corrections: Mapping[str, Any] | None = None, base: str | None = None
    ) -> SavedLeague:
        """Save a new league from pairs of a file's name and its bytes."""
        with self.workspace.transaction() as db:
            values = _free_name(db, name), base, _to_json(corrections or {})
            added = db.execute("INSERT INTO leagues (name, base, corrections) VALUES (?, ?, ?)", values)
            league = added.lastrowid or 0
            _add_files(db, league, files)
        return self.get(league)

    def update(self, saved: SavedLeague, files: Files, corrections: Mapping[str, Any]) -> SavedLeague:
        """Replace a league's files and corrections together, unless it has changed since it was listed."""
        with self.workspace.transaction() as db:
            _check_unchanged(db, saved)
            change = "UPDATE leagues SET corrections_before = corrections, corrections = ? WHERE id = ?"
            db.execute(change, (_to_json(corrections), saved.id))
            _move_files(db, saved.id, "league_files", "league_files_before")
            _add_files(db, saved.id, files)
        return self.get(saved.id)

    def undo(self, saved: SavedLeague) -> SavedLeague:
        """Put back the files and corrections that a league had before its last save."""
        with self.workspace.transaction() as db:
            _check_unchanged(db, saved)
            if saved.can_undo:
                change = "UPDATE leagues SET corrections = corrections_before, corrections_before = NULL"
                db.execute(f"{change} WHERE id = ?", (saved.id,))
                _move_files(db, saved.id, "league_files_before", "league_files")
        return self.get(saved.id)

    def unused_name(self, wanted: str) -> str:
        """A name like this one that a new league can have."""
        stem = " ".join(wanted.split())[: _LONGEST_NAME - 4].strip()
        taken = {name.casefold() for name in (*known_sports(), *(each.name for each in self.all()))}
        names = chain([stem], (f"{stem} {number}" for number in count(2)))
        return next(name for name in names if name.casefold() not in taken)

    def rename(self, league: int, name: str) -> SavedLeague:
        """Give a league a name that no other has. The bets that were logged on it follow."""
        with self.workspace.transaction() as db:
            for (old,) in db.execute("SELECT name FROM leagues WHERE id = ?", (league,)).fetchall():
                name = _free_name(db, name, league)
                db.execute("UPDATE leagues SET name = ? WHERE id = ?", (name, league))
                _move_bets(db, old, name)
        return self.get(league)

    def delete(self, league: int) -> None:
        """Delete a league and its files."""
        with self.workspace.transaction() as db:
            db.execute("DELETE FROM leagues WHERE id = ?", (league,))

    def file(self, league: int, name: str) -> bytes:
        """One of a league's files, as it came."""
        rows = self.workspace.rows("SELECT * FROM league_files WHERE league = ? AND name = ?", league, name)
        if not rows or _digest(rows[0]["content"]) != rows[0]["digest"]:
            raise DataError(f"The saved copy of {name} is damaged or gone. Remove it, or add it again.")
        return bytes(rows[0]["content"])

    def read(self, saved: SavedLeague, base: League | None = None) -> League:
        """Read a saved league's files. Where it has a base, pass that league as it is today."""
        if saved.base and base is None:
            raise MissingData(f"Its files are added to {saved.base}, which is not loaded here.")
        files = [(name, self.file(saved.id, name)) for name in saved.files]
        choices: Any = dict(saved.corrections)
        per_file, notes = dict(choices.pop("per_file", {})), list[str]()
        for _ in range(_MOST_QUESTIONS):
            with as_when_saved():
                reading = try_reading(files, onto=base, name=saved.name, per_file=per_file, choices=choices)
            if reading.league:
                return replace(reading.league, notes=(*notes, *reading.league.notes))
            # An earlier release saved the league without asking this, so it opens as it did then.
            question = reading.error
            if not (isinstance(question, Question) and question.argument in _NEWER and question.options):
                break
            words, answer = list(question.options.items())[-1]
            per_file[question.file] = with_choices(per_file.get(question.file, {}), answer)
            notes.append(f"{question.wording} Until you answer on Your data: {words}.")
        raise DataError(reading.message)


def _listed(rows: list[sqlite3.Row]) -> list[SavedLeague]:
    leagues = []
    for (league, name, base, corrections, before), own in groupby(rows, itemgetter(slice(5))):
        files = {row["file"]: row["digest"] for row in own if row["file"] is not None}
        leagues.append(SavedLeague(league, name, base, _from_json(corrections), files, bool(before)))
    return leagues


def _check_unchanged(db: sqlite3.Connection, saved: SavedLeague) -> None:
    if saved not in _listed(db.execute(_LISTING).fetchall()):
        raise SportsRegError(f"“{saved.name}” has just changed in another tab. Check it, and try again.")


def _move_files(db: sqlite3.Connection, league: int, source: str, target: str) -> None:
    db.execute(f"DELETE FROM {target} WHERE league = ?", (league,))
    db.execute(f"INSERT INTO {target} SELECT * FROM {source} WHERE league = ? ORDER BY rowid", (league,))
    db.execute(f"DELETE FROM {source} WHERE league = ?", (league,))


def _free_name(db: sqlite3.Connection, name: str, league: int | None = None) -> str:
    name = " ".join(name.split())
    if not 0 < len(name) <= _LONGEST_NAME:
        raise SportsRegError(f"Give the league a name of up to {_LONGEST_NAME} characters.")
    taken = db.execute("SELECT 1 FROM leagues WHERE name = ? AND id IS NOT ?", (name, league)).fetchone()
    # Bets are kept under a known league's name, or else under the saved one's, so the two must differ.
    if taken or name in known_sports():
        raise SportsRegError(f"There is already a league called “{name}”. Choose another name.")
    return name


def _add_files(db: sqlite3.Connection, league: int, files: Files) -> None:
    rows = [(league, name, _digest(content), content) for name, content in files]
    db.executemany("INSERT INTO league_files VALUES (?, ?, ?, ?)", rows)


def _move_bets(db: sqlite3.Connection, old: str, new: str) -> None:
    """A bet's legs name their league, both in the log and in what an undo would bring back."""
    for table in ("bets", "bets_before"):
        for row, entry in db.execute(f"SELECT rowid, entry FROM {table} WHERE entry NOT NULL").fetchall():
            bet = json.loads(entry)
            legs = [leg | {"league": new} if leg["league"] == old else leg for leg in bet["legs"]]
            if legs != bet["legs"]:
                moved = json.dumps(bet | {"legs": legs})
                db.execute(f"UPDATE {table} SET entry = ? WHERE rowid = ?", (moved, row))


def _digest(content: bytes) -> str:
    return hashlib.blake2b(content, digest_size=16).hexdigest()


def _to_json(corrections: Mapping[str, Any]) -> str:
    """Dates become text such as 2024-04-14, and sets become lists; the reader takes both."""
    return json.dumps(
        dict(corrections), default=lambda value: sorted(value) if isinstance(value, Iterable) else str(value)
    )


def _from_json(text: str) -> dict[str, Any]:
    try:
        return dict(json.loads(text))
    except (TypeError, ValueError) as error:
        raise DataError("The corrections of a saved league are damaged.") from error
