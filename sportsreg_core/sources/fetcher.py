"""One download in progress: which files are due, and what becomes of one that fails."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime

import pandas as pd

from sportsreg_core.errors import DataError
from sportsreg_core.games.clock import now
from sportsreg_core.sources.files import Kinds, RemoteFile
from sportsreg_core.sources.http import NotPublished, Unreachable

Progress = Callable[[float, str], object]


@dataclass
class Fetcher:
    """Asks for files, and keeps those that can be read."""

    files: dict[str, bytes]
    """At first, those of the last download. A file that is not fetched again stays as it was."""
    request: Callable[[str, str], bytes]
    progress: Progress
    done: float = 0.0
    today: datetime = field(default_factory=now)
    past_seasons: int = 10
    problems: list[str] = field(default_factory=list)
    """What went wrong without spoiling the download."""

    def get(self, file: RemoteFile) -> pd.DataFrame:
        """Fetch a file, keep it and return its rows."""
        self.progress(self.done, f"Downloading {file.name}")
        content = self.request(file.url, file.name)
        if file.optional and file.season and self._held(file) is None:
            self.files[file.name] = content  # however broken, so that the league's notes can name it
        rows = file.table(content)
        self.files[file.name] = content
        return rows

    def get_if_published(self, file: RemoteFile) -> pd.DataFrame | None:
        """Like `get`, but None for a file that has never been there, or an optional one that is broken."""
        was_held = file.name in self.files
        was_broken = file.optional and was_held and self._held(file) is None
        try:
            return self.get(file)
        except DataError as error:
            if isinstance(error, NotPublished) and not was_held:
                return None
            if isinstance(error, Unreachable) or not file.optional:
                raise
            if not was_broken:
                self.problems.append(f"{error} {'The last copy is kept' if was_held else 'It is left out'}.")
            return None

    def get_seasons(self, kind: RemoteFile, seasons: Iterable[int]) -> dict[int, pd.DataFrame]:
        """Fetch whichever of these seasons the host has, and return the rows of those fetched.

        A season is finished, and never fetched again, once its rows are whole and a later one's file is held.
        """
        held = kind.among(self.files)
        finished = [file.season for file in (held if kind.final else held[:-1]) if self._is_whole(file)]
        due = [season for season in seasons if season not in finished]
        tables, step = {}, (1 - self.done) / (len(due) + 2) / 2
        for season in due:
            self.done += step
            if (rows := self.get_if_published(kind.of(season))) is not None:
                tables[season] = rows
        return tables

    def get_games(self, kinds: Kinds) -> None:
        """Fetch the recent files of every kind but the extras."""
        came = [self.get_recent(kind) for kind in kinds.values() if kind.url and not kind.extra]
        if not any(came) and (self.problems or not self.files):
            raise DataError(" ".join(self.problems[-1:]) or "The server has none of its seasons.")

    def get_recent(self, kind: RemoteFile) -> bool:
        """Fetch the recent seasons of a kind of file, or its one file, and say whether any came."""
        if not kind.seasonal:
            return (self.get_if_published(kind) if kind.final else self.get(kind)) is not None
        last = kind.sport.season_on(self.today)
        recent = range(last - self.past_seasons, last + 1)
        # An older season's file may have been fetched while it was under way.
        seasons = [year for year in recent if year > last - kind.latest or kind.of(year).name in self.files]
        return bool(self.get_seasons(kind, seasons))

    def _held(self, file: RemoteFile) -> pd.DataFrame | None:
        with suppress(DataError):
            return file.table(self.files.get(file.name, b""))
        return None

    def _is_whole(self, file: RemoteFile) -> bool:
        if not (file.optional or file.is_whole):
            return True
        return (rows := self._held(file)) is not None and (not file.is_whole or file.is_whole(file, rows))
