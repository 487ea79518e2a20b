"""Controls that show the draft's present state, and report a change to it.

They are not in the URL, as a link cannot carry the files. Each is keyed by all that it shows, because a
widget whose options change under one key can crash or swap its value. Streamlit keeps every callback for
as long as the session lasts, so none may hold a sheet, a reading or a league.
"""

from collections.abc import Callable, Mapping
from typing import Any

import pandas as pd
import streamlit as st

WIDTH = 230
Options = Mapping[Any, str]
Store = Callable[[Any], object]


def bound(store: Store, *shown: object) -> dict[str, Any]:
    """The `key` and `on_change` of a widget that shows these things, and gives its new value to `store`."""
    key = f"your_data {hash(repr(shown))}"

    def changed() -> None:
        if (value := st.session_state.pop(key, None)) is not None:
            store(value)

    return {"key": key, "on_change": changed}


def pick(label: str, about: str, options: Options, value: Any, store: Store, help: str) -> None:
    """A list of values under their words. `about` tells two with one label apart."""
    at = list(options).index(value) if value in options else None
    shown = bound(store, label, about, options, value)
    st.selectbox(label, list(options), at, options.__getitem__, help=help, width=WIDTH, **shown)


def radio(label: str, about: str, options: Options, value: Any, store: Store, **look: Any) -> None:
    """The same, with all its options in view."""
    at = list(options).index(value) if value in options else None
    st.radio(label, list(options), at, options.__getitem__, **look, **bound(store, about, options, value))


def show_rows(rows: pd.DataFrame, *, hide_index: bool = True) -> None:
    """A table no taller than its rows, which scrolls after nine."""
    day = st.column_config.DateColumn(format="YYYY-MM-DD")
    height = min(len(rows), 9) * 35 + 38
    dates = {str(name): day for name in rows.select_dtypes("datetime")}
    st.dataframe(rows, hide_index=hide_index, column_config=dates, placeholder="", height=height)
