"""The visitor's workspace: a file on their own computer, or memory alone where the app is hosted."""

from urllib.parse import urlsplit

import streamlit as st
from starlette.formparsers import MultiPartParser

from sportsreg_core.errors import DataError
from sportsreg_core.games import League
from sportsreg_core.workspace import SavedLeague, SavedLeagues, SavedQuotes, Workspace, home, open_home
from sportsreg_ui.text import plain

_LOOPBACK = {"localhost", "127.0.0.1", "::1"}

# Streamlit's server would put an upload of over 1 MB in a temporary file while it arrives.
MultiPartParser.spool_max_size = 2 * st.get_option("server.maxUploadSize") * 2**20


def hosted() -> bool:
    """Whether anyone but the person at this computer may be the visitor."""
    if "hosted" not in st.session_state:
        names = {st.get_option("server.address"), st.get_option("browser.serverAddress")}
        # With no list, Streamlit answers to any name.
        names.update(st.get_option("server.allowedHosts") or ["*"])
        # A proxy can pass for localhost, but the browser still says which address it has opened.
        names.add(urlsplit(st.context.headers.get("Origin", "//localhost")).hostname)
        st.session_state["hosted"] = not names <= _LOOPBACK
    return bool(st.session_state["hosted"])


def current() -> Workspace:
    """The workspace of this visitor, and of no other."""
    state = st.session_state
    if "workspace" not in state:
        opened, problem = (Workspace(), None) if hosted() else open_home()
        # Of a file that was set aside, `show_status` tells every tab.
        state["workspace"], state["workspace_problem"] = opened, None if opened.path else problem
    workspace: Workspace = state["workspace"]
    return workspace


def saved_leagues() -> list[SavedLeague]:
    """The visitor's saved leagues; none, with a message in the sidebar, if the workspace has just failed."""
    try:
        return SavedLeagues(current()).all()
    except DataError as error:
        st.session_state["workspace_problem"] = f"{error} Reload the page."
        return []


def saved_prices() -> SavedQuotes:
    """The visitor's saved prices. After a change, rerun the page."""
    return SavedQuotes(current())


def with_saved_prices(base: League) -> League:
    """The league with the visitor's prices, worked out again only after a change."""
    state = st.session_state
    try:
        version = base.digest, saved_prices().version(base)
        if state.get("priced_league", (None,))[0] != version:
            state["priced_league"] = version, saved_prices().onto(base)
    except DataError as error:
        state["workspace_problem"] = f"{error} Your saved prices are not shown. Reload the page."
        return base
    league: League = state["priced_league"][1]
    return league


def show_status() -> None:
    """Say what went wrong with the workspace and, if it is in memory, offer to download and bring it back."""
    workspace = current()
    if problem := st.session_state["workspace_problem"]:
        st.warning(plain(problem), icon=":material/database_off:")
    if workspace.path:
        if notice := home.notice():
            st.warning(plain(notice), icon=":material/database_off:")
            st.button("Dismiss", help="Stops this message in every tab.", on_click=home.dismiss_notice)
        return
    with st.expander("Keep your work"):
        st.caption("What you save here is gone once you reload or close this tab.")
        st.download_button(
            "Download your workspace",
            workspace.to_bytes,
            "workspace.db",
            "application/vnd.sqlite3",
            help="One file with everything that you have saved.",
            on_click="ignore",
            icon=":material/download:",
        )
        file = st.file_uploader("Bring one back", "db", help="A workspace that you downloaded earlier.")
        about = "Puts this file in place of everything that you have saved in this tab."
        if file and st.button("Replace this tab's workspace", help=about):
            try:
                workspace.restore(file.getvalue())
            except DataError as error:
                st.error(plain(error))
            else:
                st.toast("Your workspace is back.")
                st.rerun()
