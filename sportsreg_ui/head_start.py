"""Has the browser load Plotly while a visit's first page is still being computed."""

from collections.abc import Iterator
from contextlib import contextmanager

import streamlit as st

from sportsreg_ui.charts.spec import Chart, Unchecked


@contextmanager
def loading_plotly() -> Iterator[None]:
    """Plotly takes a second to load, and Streamlit fetches it only for a chart: so send a hidden one."""
    slot = st.sidebar.empty()
    if "plotly_sent" not in st.session_state:
        st.session_state["plotly_sent"] = True
        slot.container(key="head_start").plotly_chart(Unchecked(Chart([{"y": []}], {})), theme=None)
    yield
    slot.empty()
