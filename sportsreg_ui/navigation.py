"""The menu, and links between pages."""

from pathlib import Path

import streamlit as st

from sportsreg_ui import controls, look
from sportsreg_ui.betting import staking

# By section, each page's file name, title and icon.
_MENU = {
    "Now": {
        "this_week": ("This week", "calendar_today"),
        "season": ("Season", "emoji_events"),
        "team": ("Team", "groups"),
    },
    "Bet": {
        "ev_calculator": ("EV calculator", "calculate"),
        "my_bets": ("My bets", "receipt_long"),
    },
    "Study": {
        "half_life": ("Half-life explorer", "timelapse"),
        "hot_start": ("Hot-start shrinkage", "local_fire_department"),
        "model_builder": ("Model builder", "construction"),
        "market_blend": ("Market blend tuner", "tune"),
        "margins": ("Margins and key numbers", "bar_chart"),
    },
    "Data": {"your_data": ("Your data", "upload_file")},
}
PAGES = {name: entry for section in _MENU.values() for name, entry in section.items()}
_HOME = "this_week"


def current_page() -> st.Page:
    """Draw the menu, and return the page that the visitor is on."""
    pages = {name: _page(name) for name in PAGES}
    # Streamlit serves the default page at / only, so /this_week needs an entry of its own.
    page = st.navigation([*pages.values(), st.Page(_file(_HOME), title=PAGES[_HOME][0])], position="hidden")
    # Links, because the browser redraws Streamlit's own menu many times at every move of a control.
    with st.sidebar.container(key="menu", gap="xsmall"):
        for title, section in _MENU.items():
            st.text(title)
            for name in section:
                st.page_link(pages[name], width="stretch")
    st.set_page_config(page_title=f"{page.title} · SportsReg")
    if st.session_state.get("page") != page.title:
        st.session_state["page"] = page.title
        controls.obey_link()
        staking.take_from_link()
        # Unsaved files stay, but what Your data worked out from them is as large again.
        if draft := st.session_state.get("draft"):
            draft.memo.clear()
    return page


def enter_through_app() -> None:
    """On a cold server Streamlit runs a linked page without app.py, until it has seen the page list."""
    if "page" not in st.session_state:
        look.apply()  # or the browser would fetch the page's icon from Google, for its tab
        current_page()
        st.rerun()


def link(page: str, label: str | None = None, **settings: str) -> None:
    """A link to a page, with its controls set by their URL names. The label is Markdown."""
    st.page_link(_file(page), label=label, icon=_icon(page), query_params=settings or None)


def go(page: str, **settings: str) -> None:
    """Open a page now, as its `link` would."""
    st.switch_page(_file(page), query_params=settings)


def _page(name: str) -> st.Page:
    home = name == _HOME
    return st.Page(
        _file(name), title=PAGES[name][0], icon=_icon(name), default=home, url_path="home" if home else name
    )


def _file(name: str) -> Path:
    return Path("pages", f"{name}.py")


def _icon(name: str) -> str:
    return f":material/{PAGES[name][1]}:"
