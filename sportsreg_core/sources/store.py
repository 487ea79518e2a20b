"""The cache folder: a zip archive for each league, of the files as downloaded, swapped whole or not at all.

An archive also holds the league built from those files, so that the app starts quickly. That part is only a
shortcut: under any other version of the code, the league is built again.
"""

import json
import os
import threading
import time
import zlib
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass, fields, replace
from datetime import datetime, timedelta
from functools import cache
from io import BytesIO
from pathlib import Path
from typing import Any
from uuid import uuid4
from weakref import WeakValueDictionary
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

import pandas as pd
from platformdirs import user_cache_path

from sportsreg_core.games import League
from sportsreg_core.games.clock import now
from sportsreg_core.shipped import DATA
from sportsreg_core.sources.adapter import Adapter
from sportsreg_core.sources.files import Files
from sportsreg_core.sources.losses import how_far_behind

FORMAT = 1
STALE_AFTER = timedelta(hours=6)
_DRAFTS = "[0-9a-f]" * 32 + ".part"
_ABANDONED_AFTER = 3600  # seconds: a younger draft may be another process's, still being written
_DAMAGE = (OSError, EOFError, BadZipFile, zlib.error, KeyError, TypeError, ValueError)


@dataclass(frozen=True)
class Snapshot:
    """A league as it was downloaded at one time."""

    league: League
    fetched: datetime
    extras: frozenset[str]
    problem: str | None = None
    """What went wrong without spoiling the download."""

    @property
    def stale(self) -> bool:
        return now() - self.fetched > STALE_AFTER

    @property
    def behind(self) -> str | None:
        """A sentence for any page that says "now", if the league stops short of today."""
        return how_far_behind(self.league, now())


# Each goes by `version`. A league stays in memory only while somebody holds its snapshot.
_in_use: WeakValueDictionary[object, Snapshot] = WeakValueDictionary()
_damaged: set[object] = set()
# Archives that the folder would not take, which last until the program stops.
_unsaved: dict[Path, bytes] = {}
_locks: defaultdict[str, threading.Lock] = defaultdict(threading.Lock)


def archive_path(adapter: Adapter) -> Path:
    """Where a league's download is kept, such as nfl.zip or la_liga.zip in the cache folder."""
    folder = Path(os.environ.get("SPORTSREG_CACHE") or user_cache_path("sportsreg", appauthor=False))
    return folder / f"{adapter.name.lower().replace(' ', '_')}.zip"


def version(adapter: Adapter) -> object:
    """A value that changes whenever the league's archive does; None if there is no archive."""
    path = archive_path(adapter)
    if path in _unsaved:
        return path, hash(_unsaved[path])
    with suppress(OSError):
        status = path.stat()
        return path, status.st_ino, status.st_mtime_ns, status.st_size
    return None


def is_stored(adapter: Adapter) -> bool:
    """Whether there is a download that has not been found damaged. It is not opened."""
    return version(adapter) not in {None, *_damaged}


def latest(adapter: Adapter) -> Snapshot | None:
    """The last good download, with no use of the network; None if there is none or it is damaged."""
    with _locks[adapter.name]:
        opened = version(adapter)
        if (snapshot := _in_use.get(opened)) or not is_stored(adapter):
            return snapshot
        try:
            snapshot, rebuilt_from = _open(adapter)
        except _DAMAGE:
            # As good as none: the next download replaces it.
            _damaged.add(opened)
            return None
        if rebuilt_from and version(adapter) == opened:
            with suppress(OSError):
                _write(archive_path(adapter), _packed(snapshot, rebuilt_from))
                opened = version(adapter)
        _in_use[opened] = snapshot
        return snapshot


def stored_files(adapter: Adapter) -> dict[str, bytes]:
    """The files of the last download, by name; none if it is damaged."""
    with suppress(*_DAMAGE):
        manifest, held = _unpacked(adapter)
        return {name: held[name] for name in manifest["files"]}
    return {}


def keep(adapter: Adapter, league: League, files: Files, problem: str | None) -> Snapshot:
    """Make this the latest download, on disk if the folder allows it."""
    snapshot = Snapshot(league.with_lines_dated(fetched := now()), fetched, adapter.extras_in(files), problem)
    path, packed = archive_path(adapter), _packed(snapshot, files)
    with _locks[adapter.name]:
        try:
            _write(path, packed)
        except OSError as error:
            _unsaved[path] = packed
            problem = (
                f"The data is in use but could not be saved in {path.parent} ({error.strerror}), so it lasts "
                "until the app stops. Set SPORTSREG_CACHE to a folder that can be written to."
            )
            snapshot = replace(snapshot, problem=problem)
        _in_use[version(adapter)] = snapshot
    return snapshot


def _write(path: Path, packed: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f"{uuid4().hex}.part")
    try:
        draft.write_bytes(packed)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
    _unsaved.pop(path, None)
    for left in path.parent.glob(_DRAFTS):
        with suppress(OSError):
            if time.time() - left.stat().st_mtime > _ABANDONED_AFTER:
                left.unlink()


def _packed(snapshot: Snapshot, files: Files) -> bytes:
    league, tables = snapshot.league, snapshot.league.tables
    labels = {field.name: getattr(league, field.name) for field in fields(League) if field.name not in tables}
    manifest = {"format": FORMAT, "fetched": snapshot.fetched.isoformat(), "files": list(files)}
    shortcut = {"code": _code_version(), "labels": labels, "tables": list(tables)}
    packed = BytesIO()
    with ZipFile(packed, "w") as archive:
        archive.writestr("manifest.json", json.dumps(manifest | shortcut, default=sorted))
        for name, content in files.items():
            archive.writestr(name, content, ZIP_DEFLATED, 1)
        for name, table in tables.items():
            archive.writestr(f"league/{name}.parquet", table.to_parquet())
    return packed.getvalue()


def _unpacked(adapter: Adapter) -> tuple[Any, dict[str, bytes]]:
    """An archive's manifest, and all that it holds by name."""
    path = archive_path(adapter)
    with ZipFile(BytesIO(_unsaved[path]) if path in _unsaved else path) as archive:
        held = {name: archive.read(name) for name in archive.namelist()}
    return json.loads(held["manifest.json"]), held


def _open(adapter: Adapter) -> tuple[Snapshot, Files | None]:
    """The archive's snapshot, and its files if the league had to be built from them."""
    manifest, held = _unpacked(adapter)
    files = {name: held[name] for name in manifest["files"]}
    fetched, extras = datetime.fromisoformat(manifest["fetched"]), adapter.extras_in(files)
    if manifest.get("code") != _code_version():
        return Snapshot(adapter.league(files).with_lines_dated(fetched), fetched, extras), files
    parts = {name: pd.read_parquet(BytesIO(held[f"league/{name}.parquet"])) for name in manifest["tables"]}
    labels = manifest["labels"]
    # JSON has only lists.
    labels |= {"notes": tuple(labels["notes"]), "logged_teams": frozenset(labels["logged_teams"])}
    return Snapshot(League(**labels | parts), fetched, extras), None


@cache
def _code_version() -> int:
    """A checksum of the code and data that decide what league the files make."""
    core = Path(__file__).parents[1]
    code = [*core.glob("games/**/*.py"), *core.glob("sources/**/*.py")]
    facts = [*DATA.glob("*.csv"), *DATA.glob("**/*.toml")]
    return zlib.crc32(b"".join(path.read_bytes() for path in sorted(code + facts)))
