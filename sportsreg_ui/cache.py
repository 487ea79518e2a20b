"""Remembers fits, so that a slider never refits what it does not affect.

Fits last as long as their data is in use. Streamlit's own caches would keep every league ever opened.
"""

from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager, nullcontext
from contextvars import ContextVar
from functools import wraps
from threading import Condition
from typing import Any, ParamSpec, TypeVar
from weakref import WeakKeyDictionary

import cachetools
import streamlit as st

from sportsreg_core.games import League
from sportsreg_ui import sources, workspace

P = ParamSpec("P")
R = TypeVar("R")
_Fits = dict[str, Callable[..., Any]]
"""By name, each cached function as a copy that remembers its results."""

# By download, or by league that ships with the app.
_shared: WeakKeyDictionary[object, _Fits] = WeakKeyDictionary()
_showing_progress = ContextVar("showing_progress", default=False)


def cached(
    progress: str, keep: int = 12, *, history: bool = False
) -> Callable[[Callable[P, R]], Callable[P, R]]:
    """Cache a function of a league and hashable values, showing `progress` while it is slow.

    The key is each league's whole contents, prices included. Results are shared, so never change them.
    """

    def decorate(function: Callable[P, R]) -> Callable[P, R]:
        name, slow = f"{function.__module__}.{function.__qualname__}", _spinner(progress)(function)

        @wraps(function)
        def call(*args: P.args, **kwargs: P.kwargs) -> R:
            fits = _fits_in_use()
            if name not in fits:
                # With a condition, visitors who ask at once wait for one fit.
                remember = cachetools.cached(cachetools.LRUCache(keep), _key, condition=Condition())
                fits[name] = remember(slow)
            result: R = fits[name](*(_as_history(args) if history else args), **kwargs)
            return result

        return call

    return decorate


def fitted(progress: str, keep: int = 12) -> Callable[[Callable[P, R]], Callable[P, R]]:
    """Cache a fit, which is given each league's history, and so outlasts new prices on games to come."""
    return cached(progress, keep, history=True)


def while_open(name: str, function: Callable[[], R]) -> Callable[[], R]:
    """A function for Streamlit to call later, which lets go of the fits that it uses as the tab closes."""
    held = _own_fits(sources.in_use().source)
    held[name] = function
    return lambda: held[name]()


def _as_history(value: Any) -> Any:
    """An argument, or a tuple of them, with each league's history in its place."""
    if isinstance(value, tuple):
        return getattr(value, "_make", tuple)(map(_as_history, value))
    return value.history if isinstance(value, League) else value


def _fits_in_use() -> _Fits:
    """Everyone's fits of public data, or else the visitor's own, which go when they choose other data."""
    source, snapshot, unpriced, league = sources.in_use()
    if sources.is_public(source) and (league is unpriced or not workspace.hosted()):
        return _shared.setdefault(snapshot or unpriced, {})
    return _own_fits(source)


@st.cache_resource(scope="session", max_entries=1, show_spinner=False, on_release=dict.clear)
def _own_fits(source: str) -> _Fits:
    """Streamlit empties this as a tab closes. Its session state would stay until some later tab closed."""
    return {}


@contextmanager
def _spinner(progress: str) -> Iterator[None]:
    """A spinner, unless a function that called this one has its own."""
    spinner = nullcontext() if _showing_progress.get() else st.spinner(progress)
    before = _showing_progress.set(True)
    try:
        with spinner:
            yield
    finally:
        _showing_progress.reset(before)


def _key(*args: Any, **kwargs: Any) -> Hashable:
    """The arguments, with each league as the digest of its contents."""
    return tuple(
        each.digest if isinstance(each, League) else _key(*each) if isinstance(each, tuple) else each
        for each in (*args, *kwargs.items())
    )


@cached("Picking out the seasons")
def seasons(league: League, first: int, last: int) -> League:
    """Use this, and not `league.seasons`, for a subset that goes on to a cached function."""
    return league.seasons(first, last)
