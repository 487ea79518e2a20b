"""Controls that live in the URL under their key, keep their value across pages, and always have help.

A key is shared by the whole app: use one key on two pages only for the same setting.
"""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import streamlit as st

from sportsreg_ui.text import plain

T = TypeVar("T")
N = TypeVar("N", int, float)

_LINKED: dict[str, Any] = {"bind": "query-params", "persist_state": "session"}


def slider(
    label: str,
    key: str,
    low: N,
    high: N,
    default: N,
    *,
    help: str,
    step: N | None = None,
    format: str | None = None,
) -> N:
    """With nothing to choose between, as with a single season, there is no slider."""
    if low >= high:
        return low
    start = min(max(default, low), high)
    _keep_up(key, start, lambda value: low <= value <= high)
    value: N = st.slider(plain(label), low, high, start, step, format, key, help, **_LINKED)
    return _kept(key, value)


def seasons(label: str, key: str, labels: Sequence[int], latest: int, *, help: str) -> tuple[int, int]:
    """The first and last of a range of seasons, which starts as the `latest` so many."""
    low, high = labels[0], labels[-1]
    if low == high:
        return low, high
    start = (labels[-latest:][0], high)
    _keep_up(key, start, lambda ends: low <= min(ends) and max(ends) <= high)
    first, last = st.slider(plain(label), low, high, start, format="%d", key=key, help=help, **_LINKED)
    return _kept(key, (first, last))


def choice(
    label: str,
    key: str,
    options: Sequence[T],
    *,
    help: str,
    default: T | None = None,
    name: Callable[[T], str] = str,
) -> T:
    """One of many, from a drop-down list. The URL holds the option's name."""
    index = options.index(default) if default in options else 0
    _keep_up(key, options[index], lambda value: value in options)
    chosen: T = st.selectbox(plain(label), options, index, name, key, help, **_LINKED)
    return _kept(key, chosen)


def switch(
    label: str,
    key: str,
    options: Sequence[str],
    *,
    help: str,
    default: str | None = None,
    labelled: bool = True,
) -> str:
    """One of a few, side by side. The options are Markdown, so never a file's text."""
    _keep_up(key, default or options[0], lambda value: value in options)
    chosen: str = st.segmented_control(
        plain(label), options, default=default or options[0], required=True, key=key, help=help, wrap=True,
        label_visibility="visible" if labelled else "collapsed", **_LINKED,
    )  # fmt: skip
    return _kept(key, chosen)


def several(
    label: str,
    key: str,
    options: Sequence[T],
    default: Sequence[T],
    *,
    help: str,
    name: Callable[[T], str] = str,
) -> list[T]:
    _keep_up(key, list(default), lambda values: all(value in options for value in values))
    return _kept(key, st.multiselect(plain(label), options, list(default), name, key, help, **_LINKED))


def toggle(label: str, key: str, default: bool = False, *, help: str) -> bool:
    _keep_up(key, default)
    return _kept(key, st.toggle(plain(label), default, key, help, **_LINKED))


def typed(label: str, key: str, default: str = "", *, help: str, placeholder: str | None = None) -> str:
    _keep_up(key, default)
    value: str = st.text_input(plain(label), default, 200, key, help=help, placeholder=placeholder, **_LINKED)
    return _kept(key, value)


def amount(
    label: str,
    key: str,
    low: N,
    high: N,
    default: N,
    *,
    help: str,
    step: N | None = None,
    format: str | None = None,
) -> N:
    _keep_up(key, default, lambda value: low <= value <= high)
    # Always a float to Streamlit, whose whole-number field crashes on "inf" in the URL.
    limits = float(low), float(high), float(default), float(step or 1)
    return type(default)(
        _kept(key, st.number_input(plain(label), *limits, format or "%.0f", key, help, **_LINKED))
    )


def obey_link() -> None:
    """On arriving at a page, a control takes its value from the link or else keeps the one that it had.

    Left alone, Streamlit lets a kept value outrank a link that names the default, and forgets one that
    came from a link.
    """
    state = st.session_state
    for key, value in state.get("kept", {}).items():
        if key in st.query_params:
            state.pop(key, None)
        else:
            state[key] = value


def reset(*keys: str) -> None:
    """Put controls of another page back to their defaults."""
    for key in keys:
        st.session_state.pop(key, None)
        st.session_state["kept"].pop(key, None)


def _kept(key: str, value: T) -> T:
    st.session_state.setdefault("kept", {})[key] = value
    return value


def _keep_up(key: str, default: object, fits: Callable[[Any], bool] = lambda _: True) -> None:
    """Follow a new default from the old one, or from a value set on other data or now out of range."""
    state, data = st.session_state, st.session_state["league_digest"]
    defaults = state.setdefault("defaults", {})
    (old_default, old_data), defaults[key] = defaults.get(key, (default, data)), (default, data)
    if key in state:
        outdated = old_default != default and (state[key] == old_default or old_data != data)
        if outdated or not fits(state[key]):
            state[key] = default
