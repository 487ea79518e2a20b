"""Downloads a league, and keeps it unless it is worse than the last."""

import threading
import warnings
from collections import defaultdict
from collections.abc import Collection
from dataclasses import replace
from functools import partial

import requests

from sportsreg_core.errors import DataError, SportsRegError
from sportsreg_core.games import League
from sportsreg_core.sources import http, store
from sportsreg_core.sources.adapter import Adapter
from sportsreg_core.sources.fetcher import Fetcher, Progress
from sportsreg_core.sources.files import Files
from sportsreg_core.sources.losses import check_nothing_lost
from sportsreg_core.sources.registry import adapter_for

_one_at_a_time: defaultdict[str, threading.Lock] = defaultdict(threading.Lock)


def download(name: str, *, progress: Progress | None = None, **extras: bool) -> League:
    """A league's games up to today: the stored copy if it is fresh, or else a new one.

    Extras are asked for by name, as in `download("NFL", nfelo=True)`. One that fails gives a warning. If the
    games themselves fail it raises DataError, and `stored` still opens the last good copy.

    >>> import sportsreg_core as sr
    >>> guards = sr.download("NBA", players=True).players("G")  # doctest: +SKIP
    """
    adapter = adapter_for(name)
    if unknown := sorted(extras.keys() - adapter.extras.keys()):
        known = ", ".join(adapter.extras) or "none"
        raise SportsRegError(f"The {adapter.name} download has no extra called {unknown[0]}. It has {known}.")
    wanted = {extra for extra, asked in extras.items() if asked}
    snapshot = store.latest(adapter)
    if snapshot is None or snapshot.stale or not wanted <= snapshot.extras:
        snapshot = refresh(adapter, wanted, progress)
        if snapshot.problem:
            warnings.warn(snapshot.problem, stacklevel=2)
    return snapshot.league


def stored(name: str) -> League | None:
    """A league as last downloaded, however old, with no use of the network; None if it never was.

    >>> import sportsreg_core as sr
    >>> league = sr.stored("NHL") or sr.load_sample()
    """
    snapshot = store.latest(adapter_for(name))
    return snapshot.league if snapshot else None


def download_nfl(*, progress: Progress | None = None, **extras: bool) -> League:
    """NFL games, lines and team stats from 1999 on; `nfelo=True` adds that model and the opening lines.

    >>> import sportsreg_core as sr
    >>> league = sr.download_nfl(nfelo=True)  # doctest: +SKIP
    """
    return download("NFL", progress=progress, **extras)


def stored_nfl() -> League | None:
    """The NFL data as last downloaded, however old, with no use of the network.

    >>> import sportsreg_core as sr
    >>> league = sr.stored_nfl() or sr.load_sample()
    """
    return stored("NFL")


def refresh_if_stale(adapter: Adapter, *, asked: bool = False) -> store.Snapshot | None:
    """The stored league, refreshed if it is stale; None if it was never downloaded.

    A source for personal use is refreshed only if a person `asked`. If the download fails, the last copy
    comes back with the reason as its `problem`.
    """
    snapshot = store.latest(adapter)
    if snapshot is None or not snapshot.stale or (adapter.personal_use and not asked):
        return snapshot
    try:
        return refresh(adapter)
    except DataError as error:
        return replace(snapshot, problem=str(error))


def refresh(
    adapter: Adapter, extras: Collection[str] = (), progress: Progress | None = None
) -> store.Snapshot:
    """Fetch whatever can have changed since the last download, and keep the result."""
    before = store.latest(adapter)
    with _one_at_a_time[adapter.name], requests.Session() as session:
        last = store.latest(adapter)
        if last and last is not before and last.extras.issuperset(extras):
            return last  # another visitor's download finished while this one waited
        held = store.stored_files(adapter) if last else {}
        fetcher = Fetcher(held, partial(http.get, session), progress or (lambda *_: None))
        try:
            league = fetch_league(adapter, fetcher, extras, last.league if last else None)
        except DataError as error:
            kept = f"The copy of {last.fetched:%d %b %Y} is kept" if last else "Nothing was changed"
            failure = f"The {adapter.name} download failed. {error} {kept}; try again later."
            raise DataError(failure) from error
        return store.keep(adapter, league, fetcher.files, " ".join(fetcher.problems) or None)


def fetch_league(
    adapter: Adapter, fetcher: Fetcher, asked: Collection[str] = (), last: League | None = None
) -> League:
    """Fetch a league and its extras. An extra that fails stays as it was, and is named among the problems."""

    def checked(files: Files) -> League:
        league = adapter.league(files)
        if last:
            check_nothing_lost(last, league)
        return league

    adapter.fetch_games(fetcher, adapter.kinds)
    sound, wanted = dict(fetcher.files), {*asked, *adapter.extras_in(fetcher.files)}
    unwanted = adapter.extras.keys() - wanted
    extras = {name: kind for name, kind in adapter.kinds.items() if kind.extra and name not in unwanted}
    for extra, kind in extras.items():
        try:
            fetcher.get_recent(kind)
            if extra in wanted and not kind.among(fetcher.files):
                raise DataError("The server has none of its files.")
        except DataError as error:
            fetcher.problems.append(_not_updated(extra, error))
    fetcher.progress(1.0, "Checking the files")
    try:
        return checked(fetcher.files)
    except DataError:
        if fetcher.files == sound:
            raise
    # Find where the fault lies: start from the new games alone, and add the extras one at a time.
    league = checked(sound)
    for extra, kind in extras.items():
        with_extra = sound | {file.name: fetcher.files[file.name] for file in kind.among(fetcher.files)}
        try:
            league, sound = checked(with_extra), with_extra
        except DataError as error:
            fetcher.problems.append(_not_updated(extra, error))
    fetcher.files = sound
    return league


def _not_updated(extra: str, error: DataError) -> str:
    return f"The games are up to date, but not the {extra.replace('_', ' ')} data. {error}"
