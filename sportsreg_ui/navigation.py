"""The pages, in the order of the chain."""

import streamlit as st

from sportsreg_ui import controls

_PAGES = {
    "this_week": ("This week", "calendar_today"),
    "half_life": ("Half-life explorer", "timelapse"),
    "hot_start": ("Hot-start shrinkage", "local_fire_department"),
    "model_builder": ("Model builder", "construction"),
    "market_blend": ("Market blend tuner", "tune"),
    "margins": ("Margins and key numbers", "bar_chart"),
    "ev_calculator": ("EV calculator", "calculate"),
    "your_data": ("Your data", "upload_file"),
}
_HOME = "this_week"


def current_page() -> st.Page:
    pages = [
        st.Page(
            f"pages/{name}.py",
            title=title,
            icon=f":material/{icon}:",
            default=name == _HOME,
            url_path="home" if name == _HOME else name,
        )
        for name, (title, icon) in _PAGES.items()
    ]
    # Streamlit serves the default page at / only, so /this_week needs an entry of its own.
    by_name = st.Page(f"pages/{_HOME}.py", title=_PAGES[_HOME][0], visibility="hidden")
    page = st.navigation([*pages, by_name])
    if st.session_state.get("page") != page.title:
        st.session_state["page"] = page.title
        controls.obey_link()
    return page


def enter_through_app() -> None:
    """On a cold server Streamlit runs a linked page without app.py, until it has seen the page list."""
    if "page" not in st.session_state:
        current_page()
        st.rerun()


def link(page: str, label: str | None = None, **settings: str) -> None:
    """A link to a page, with its controls set by their URL names. The label is Markdown."""
    st.page_link(
        f"pages/{page}.py", label=label, icon=f":material/{_PAGES[page][1]}:", query_params=settings or None
    )
