"""Controls that live in the URL under their key, keep their value across pages, and always have help.

A control shows what the user or their link chose, and otherwise its default. A choice that the data in use
cannot offer is set aside, not forgotten: it comes back with data that can.

A key is shared by the whole app: use one key on two pages only for the same setting.
"""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Literal, TypeVar

import streamlit as st

from sportsreg_ui import wording
from sportsreg_ui.text import plain

T = TypeVar("T")
N = TypeVar("N", int, float)
Width = int | Literal["stretch"]

_KEPT: dict[str, Any] = {"persist_state": "session"}
_MOST_CHARACTERS = 200
# The calculator has a text field under the key "team", so the chooser shares only its name in the URL.
_TEAM = "chosen_team"


@dataclass
class _Setting:
    """What a session remembers of one control."""

    chosen: list[str] | None = None
    """The choice of the user or their link, as text."""
    shown: object = None
    offered: object = None
    """The page and the options or limits with which it was last drawn."""
    measure: object = None
    linked_on: str | None = None
    """The data in use when a link set it, until the user sets it."""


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
    measure: object = None,
    width: Width = "stretch",
) -> N:
    """A number on a slider; with nothing to choose between, as with a single season, there is no slider.

    When `measure` changes, say from yards to points, the old value means nothing and is dropped.
    """
    if low >= high:
        return low
    _drop_if_measure_changed(key, measure)
    start = min(max(default, low), high)
    value = _prepare(key, start, lambda text: _number(text[-1], low, high), (low, high, step))
    return st.slider(plain(label), low, high, value, step, format, key, help, width=width, **_KEPT)


def seasons(label: str, key: str, labels: Sequence[int], latest: int, *, help: str) -> tuple[int, int]:
    """The first and last of a range of seasons, which starts as the `latest` so many."""
    low, high = labels[0], labels[-1]
    if low == high:
        return low, high

    def read(text: list[str]) -> tuple[int, int]:
        first, last = sorted(_number(end, low, high) for end in text)
        return first, last

    ends = _prepare(key, (labels[-latest:][0], high), read, (low, high))
    ends = st.slider(plain(label), low, high, ends, format="%d", key=key, help=help, **_KEPT)
    return ends[0], ends[1]


def choice(
    label: str,
    key: str,
    options: Sequence[T],
    *,
    help: str,
    default: T | None = None,
    name: Callable[[T], str] = str,
    always_linked: bool = False,
    width: Width = "stretch",
) -> T:
    """One of many, from a drop-down list. The URL holds the option's name.

    Where another visitor's default could differ, `always_linked` puts even the default in the URL.
    """
    value = _prepare_one_of(key, options, default, name)
    if always_linked:
        _write_link(key, [name(value)])
    chosen: T = st.selectbox(
        plain(label), options, options.index(value), name, key, help, width=width, **_KEPT
    )
    return chosen


def team(
    teams: Sequence[str],
    *,
    label: str = "Team",
    default: str | None = None,
    name: Callable[[str], str] = str,
    help: str = "The team that you choose follows you from page to page.",
) -> str:
    """The team that the user follows from page to page. The URL holds it as `team`, whatever its label."""
    start = default if default in teams else teams[0]
    named = _named(teams, name)
    value = _prepare(_TEAM, start, lambda text: named[text[-1]], list(named), link="team")
    # The default depends on what this visitor has seen, so a link always names the team.
    _write_link("team", _as_text(value))
    chosen: str = st.selectbox(plain(label), teams, teams.index(value), name, _TEAM, help, **_KEPT)
    return chosen


def chosen_team() -> str | None:
    """The team last chosen on any page, which the data in use may not have."""
    chosen = _setting(_TEAM).chosen
    return chosen[-1] if chosen else None


def switch(
    label: str,
    key: str,
    options: Sequence[str],
    *,
    help: str,
    default: str | None = None,
    labelled: bool = True,
    moved: Mapping[str, str] | None = None,
    measure: object = None,
) -> str:
    """One of a few, side by side. The options are Markdown, so never a file's text.

    `moved` gives, for an option that older links name, the one that took over from it.
    """
    _drop_if_measure_changed(key, measure)
    link = st.session_state["link"]
    if moved and key in link:
        link[key] = [moved.get(name, name) for name in link[key]]
    value = _prepare_one_of(key, options, default, str)
    chosen = st.segmented_control(
        plain(label), options, default=value, required=True, key=key, help=help, wrap=True,
        label_visibility="visible" if labelled else "collapsed", **_KEPT,
    )  # fmt: skip
    return str(chosen)


def several(
    label: str,
    key: str,
    options: Sequence[T],
    default: Sequence[T],
    *,
    help: str,
    name: Callable[[T], str] = str,
) -> list[T]:
    """Any number of options, from a drop-down list."""
    named = _named(options, name)

    def read(text: list[str]) -> list[T]:
        found = [named[each] for each in dict.fromkeys(text) if each in named]
        return found if found or not any(text) else list(default)

    value = _prepare(key, list(default), read, list(named), lambda values: list(map(name, values)) or [""])
    return st.multiselect(plain(label), options, value, name, key, help, wrap=True, **_KEPT)


def toggle(label: str, key: str, default: bool = False, *, help: str) -> bool:
    """On or off."""
    value = _prepare(key, default, lambda text: {"true": True, "false": False}[text[-1].lower()])
    return st.toggle(plain(label), value, key=key, help=help, **_KEPT)


def typed(
    label: str,
    key: str,
    default: str = "",
    *,
    help: str,
    placeholder: str | None = None,
    terms: object = None,
    width: Width = "stretch",
) -> str:
    """A line of text. A price or a line holds only for its `terms`, so the field empties when they change."""
    if st.session_state.get(f"{key}_terms", terms) != terms:
        reset(key)
    st.session_state[f"{key}_terms"] = terms
    shown = _prepare(key, default, lambda text: text[-1][:_MOST_CHARACTERS])
    value: str = st.text_input(
        plain(label), shown, _MOST_CHARACTERS, key, help=help, placeholder=placeholder, width=width, **_KEPT
    )
    return value.strip()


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
    measure: object = None,
) -> N:
    """A number in a field, of the same type as its default. It is dropped when `measure` changes."""
    _drop_if_measure_changed(key, measure)
    limits = float(low), float(high)
    value = _prepare(key, float(default), lambda text: _number(text[-1], *limits), limits)
    value = st.number_input(
        plain(label), *limits, value, float(step or 1), format or "%.0f", key, help, **_KEPT
    )
    return type(default)(value)


def season(key: str, labels: Sequence[int], default: int | None = None, **look: Any) -> int:
    """One of these seasons, listed from the latest, which is the one chosen if there is no `default`."""
    look.setdefault("help", "The season to look at.")
    return choice("Season", key, labels[::-1], default=default, name=wording.sport().season_name, **look)


def teaser_points(usual: float) -> float:
    """How far a teaser moves its lines."""
    label, about = f"{wording.scores().title()} teased", "How far every line moves in your favour."
    return slider(label, "teaser_points", 0.5, 2.5 * usual, usual, step=0.5, format="%g", help=about)


def obey_link() -> None:
    """On arriving at a page, hold the link's settings for each control to take when it is first drawn."""
    st.session_state["link"] = {key: st.query_params.get_all(key) for key in st.query_params}


def reset(*keys: str) -> None:
    """Put controls back to their defaults, from a callback or before they are drawn."""
    for key in keys:
        _setting(key).chosen = None
        st.session_state.pop(key, None)
        st.query_params.pop(key, None)


def _setting(key: str) -> _Setting:
    settings: dict[str, _Setting] = st.session_state.setdefault("controls", {})
    return settings.setdefault(key, _Setting())


def _as_text(value: object) -> list[str]:
    if isinstance(value, list | tuple):
        return [str(each) for each in value] or [""]
    return [str(value).lower() if isinstance(value, bool) else str(value)]


def _prepare(
    key: str,
    default: T,
    read: Callable[[list[str]], T],
    offered: object = None,
    write: Callable[[T], list[str]] = _as_text,
    link: str | None = None,
) -> T:
    """Give a control its value before it is drawn, and put a chosen value in the URL.

    Draw it with the value that comes back: a folded control does not hear of one set through the session.

    `read` turns text into a value, and raises KeyError or ValueError for one that is not on offer.
    Streamlit's own binding to the URL would discard such a value, and any that equals today's default.
    """
    state, setting, link = st.session_state, _setting(key), link or key
    if linked := state["link"].pop(link, None):
        setting.chosen, setting.linked_on = linked, state["league_digest"]
    elif key in state and state[key] != setting.shown:
        setting.chosen, setting.linked_on = _as_text(state[key]), None
    value = default
    if setting.chosen:
        with suppress(KeyError, ValueError):
            value = read(setting.chosen)
            _write_link(link, write(value))
    # Setting it on every run would wipe out what the user has begun to type.
    offered = state["page"], offered
    if key not in state or state[key] != value or offered != setting.offered:
        state[key] = value
    setting.shown, setting.offered = value, offered
    return value


def _write_link(name: str, text: list[str]) -> None:
    # Each write is a message to the browser.
    if st.query_params.get_all(name) != text:
        st.query_params[name] = text


def _prepare_one_of(key: str, options: Sequence[T], default: T | None, name: Callable[[T], str]) -> T:
    named = _named(options, name)
    start = options[options.index(default) if default in options else 0]
    return _prepare(
        key, start, lambda text: named[",".join(text)], list(named), lambda option: [name(option)]
    )


def _named(options: Sequence[T], name: Callable[[T], str]) -> dict[str, T]:
    """Each option under its label, as a link gives it, and as itself, which outlasts a change of label."""
    labelled = {name(option): option for option in options}
    return labelled | {",".join(_as_text(option)): option for option in options}


def _number(text: str, low: N, high: N) -> N:
    if not low <= float(text) <= high:
        raise ValueError(text)
    return type(low)(float(text))


def _drop_if_measure_changed(key: str, measure: object) -> None:
    setting = _setting(key)
    # A link's value was meant for the measure that comes with the link's own data.
    data_arrived = setting.linked_on not in (None, st.session_state["league_digest"])
    if setting.measure not in (None, measure) and not data_arrived:
        reset(key)
    if data_arrived:
        setting.linked_on = st.session_state["league_digest"]
    setting.measure = measure
