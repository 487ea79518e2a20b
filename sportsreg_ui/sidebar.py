"""The sidebar: which data is in use, and the buttons that get more."""

import streamlit as st

from sportsreg_core.errors import SportsRegError
from sportsreg_core.sources import Adapter, offered
from sportsreg_ui import downloads, local_time, navigation, sources, workspace
from sportsreg_ui.text import plain


def pick_data() -> None:
    """Draw the sidebar. If the chosen data does not open, say so in place of the page."""
    # Above the page, because a phone hides the sidebar.
    messages = st.container()
    with messages:
        downloads.report_finished()
    with st.sidebar:
        _select_source()
    source, problem = sources.chosen(), None
    base = sources.underlying(source)
    downloads.refresh_if_stale(base)
    with messages:
        try:
            caption = sources.describe(sources.load(source))
        except SportsRegError as error:
            caption, problem = "Not loaded", str(error)
        downloads.show_progress(asked=True)
    with st.sidebar:
        if snapshot := sources.downloaded(base):
            caption += f". Downloaded {snapshot.fetched.astimezone(local_time.zone()):%d %b %Y, %H:%M %Z}"
        st.caption(plain(f"{caption}."))
        # Under a league of the visitor's own, the NFL's credit would read as theirs.
        if sources.is_public(base):
            adapter = sources.adapters().get(base, sources.NFL)
            downloads.button(adapter, "sidebar")
            _credit(adapter)
        downloads.show_progress(asked=False)
        workspace.show_status()
    if problem and st.session_state["page"] == "Your data":
        messages.warning(plain(problem))
    elif problem:
        _ask_for_data(problem, base)
        # A page drawn on other data would give another verdict, and rewrite the link's settings.
        st.stop()


def offer_data(place: str) -> None:
    """A button that leads to data with lines, for a page that lacks them. `place` tells two apart."""
    in_use = sources.underlying(sources.chosen()) == sources.DOWNLOAD
    if sources.DOWNLOAD not in sources.available():
        downloads.button(sources.NFL, place)
    elif not in_use and st.button("Use current NFL data", f"nfl_from_{place}"):
        sources.choose(sources.DOWNLOAD)
        st.rerun()


def _select_source() -> None:
    state, key = st.session_state, sources.KEY
    if wanted := state.pop("next_data", None):
        state[key] = wanted
    source = state.get(key) or st.query_params.get(key, "")
    # A hosted app says that it lacks a league for personal use, and does not show another in its place.
    public = (*(adapter.title for adapter in offered(hosted=False)), sources.SAMPLE, sources.SIMULATED)
    if source not in public and sources.is_public(source):
        if key not in state:
            st.query_params[key] = sources.default()
        source = state[key] = sources.default()
    # Data that is not at hand stays in the list, and so in the address, until the visitor chooses other data.
    at_hand = sources.available()
    options = list(dict.fromkeys([*sources.adapters(), *at_hand, source]))
    # With no default the address always names the data, so a link outlives a change of default.
    about = "Every page uses the league chosen here. No league is fetched until you press its button."
    st.selectbox("League", options, None, key=key, help=about, placeholder=at_hand[0], bind="query-params")


def credit(adapter: Adapter) -> str:
    """A download's publisher and terms, in a sentence."""
    return f"From {adapter.credit} ({adapter.terms})."


def credits(*adapters: Adapter) -> None:
    """These downloads' publishers and terms, a click away."""
    with st.popover("Sources and terms", type="tertiary"):
        for adapter in adapters:
            st.caption(plain(f"{adapter.name}: {credit(adapter)}"))


def _credit(adapter: Adapter) -> None:
    if adapter.personal_use:
        st.caption(plain(credit(adapter)))
    else:
        credits(adapter)


def _ask_for_data(problem: str, source: str) -> None:
    st.title(st.session_state["page"], anchor=False)
    adapter, other = sources.adapters().get(source), sources.default()
    if adapter and source == sources.chosen():
        problem = f"You chose “{source}”, which is not loaded here. The button gets {adapter.contents}."
    st.info(plain(problem))
    with st.container(horizontal=True, vertical_alignment="center"):
        if adapter and not sources.downloaded(source):
            # A link that names an extra, as one to nfelo's blend does, needs that too.
            settings = " ".join(st.query_params.values()).casefold()
            downloads.button(adapter, "link", extras=[extra for extra in adapter.extras if extra in settings])
        else:
            navigation.link("your_data", "Go to Your data")
        st.button(plain(f"Show this page on {other}"), on_click=sources.choose, args=(other,))
    if adapter:
        _credit(adapter)
