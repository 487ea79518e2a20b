"""A bet that looks mistyped is held back until the visitor says that it is right."""

import streamlit as st

from sportsreg_core.prices import Typo
from sportsreg_ui import frame
from sportsreg_ui.text import plain

CONFIRM = "It is right: price it"


def hold_back(typo: Typo | None) -> bool:
    """Whether a typo is unconfirmed. If so, say in place of an answer what was probably meant."""
    # What the visitor has said is right is never in the URL.
    confirmed: set[str] = st.session_state.setdefault("confirmed_figures", set())
    if typo is None or typo.figures in confirmed:
        return False
    frame.answer("No advice yet: this looks like a typo.")
    st.warning(plain(typo))
    st.button(CONFIRM, on_click=confirmed.add, args=(typo.figures,))
    return True
