"""Controls that several pages have: the list of seasons, a teaser's points, and a book's price."""

from collections.abc import Sequence

import streamlit as st

from sportsreg_ui import controls, wording
from sportsreg_ui.controls import Width


def season(
    key: str,
    labels: Sequence[int],
    default: int | None = None,
    help: str = "The season to look at.",
    width: Width = "stretch",
) -> int:
    """One of these seasons, listed from the latest, which is the one chosen if there is no `default`."""
    name = wording.sport().season_name
    return controls.choice("Season", key, labels[::-1], default=default, name=name, help=help, width=width)


def teaser_points(usual: float) -> float:
    """How far a teaser moves its lines."""
    label, about = f"{wording.scores().title()} teased", "How far every line moves in your favour."
    return controls.slider(label, "teaser_points", 0.5, 2.5 * usual, usual, step=0.5, format="%g", help=about)


def quoted(
    label: str,
    key: str,
    terms: object,
    default: str = "",
    *,
    help: str,
    placeholder: str | None = None,
    width: Width = "stretch",
) -> str:
    """A typed price or line. It holds only for its `terms`, so the field empties when they change."""
    if st.session_state.get(f"{key}_terms", terms) != terms:
        controls.reset(key)
    st.session_state[f"{key}_terms"] = terms
    return controls.typed(label, key, default, help=help, placeholder=placeholder, width=width).strip()
