"""The ways to bring prices in, and fetching them from the odds service."""

from collections.abc import Sequence

import streamlit as st

from sportsreg_core.betting.logged import league_key
from sportsreg_core.errors import SportsRegError
from sportsreg_core.games import League
from sportsreg_core.sources import odds_api
from sportsreg_core.words import count, listed
from sportsreg_core.workspace.today import fetch_prices
from sportsreg_ui import sources, workspace
from sportsreg_ui.betting import price_sheets, staking
from sportsreg_ui.text import plain


def get_prices(league: League) -> None:
    """Draw the ways to bring prices in, and to clear them, in the current container."""
    ways = {"Fetch": _fetch, "Paste or upload": price_sheets.paste, "Clear": _clear}
    for tab, draw in zip(st.tabs(list(ways)), ways.values(), strict=True):
        with tab:
            draw(league)


def _fetch(league: League) -> None:
    try:
        odds_api.odds_key(league)
    except SportsRegError as error:
        st.info(plain(f"{error} Paste or upload them."))
        return
    if sources.underlying(sources.chosen()) in (sources.SAMPLE, sources.SIMULATED):
        st.info("No book has prices on this data. Download a current league first.")
        return
    fetch_button([league], *pick_request())
    report([league])


def pick_request() -> tuple[str, odds_api.OddsRequest]:
    """Ask for a key, for My books and, where those cannot be asked for by name, for a region."""
    # A hosted app's key is its host's, and so are that key's credits.
    own_key = "" if workspace.hosted() else odds_api.own_key()
    typed = st.text_input(
        f"Your key for {odds_api.NAME}", key="odds_key", persist_state="session", type="password",
        autocomplete="off", placeholder="Using ODDS_API_KEY" if own_key else None,
        help=f"A free one is at {odds_api.SITE}. It is never saved, and is gone once you reload.",
    )  # fmt: skip
    staking.pick_books([], "odds_books")
    request = odds_api.OddsRequest.covering(staking.current().books)
    if request.books:
        st.caption("Sharp books such as Pinnacle come too, for no more credits, to set the fair price.")
        return typed or own_key, request
    region = st.selectbox(
        "Every book in", list(odds_api.REGIONS), format_func=odds_api.REGIONS.__getitem__, key="odds_region",
        help="Caesars and Fanatics need a paid key.", persist_state="session",
    )  # fmt: skip
    return typed or own_key, odds_api.OddsRequest(region=region)


def fetch_button(leagues: Sequence[League], key: str, request: odds_api.OddsRequest) -> None:
    """Draw the button that fetches and saves these leagues' prices, with its cost."""
    names = listed([league_key(league) for league in leagues], 6)
    label = f"Fetch {names} for {count(len(leagues) * request.cost, 'credit')}"
    if st.button(plain(label), "odds_fetch", "Nothing is fetched until you press this.", type="primary"):
        # Looked up first, since a click elsewhere stops the script at its next use of Streamlit.
        saved, reports = workspace.current(), st.session_state.setdefault("fetched", {})
        with st.spinner("Fetching prices"):
            reports |= {
                each.league: each for each in fetch_prices(leagues, key, request=request, workspace=saved)
            }
        st.rerun()


def report(leagues: Sequence[League]) -> None:
    """Say how these leagues' last fetches ended."""
    for league in leagues:
        if fetched := st.session_state.get("fetched", {}).get(league_key(league)):
            say = st.error if fetched.failed else st.caption
            say(plain(" ".join([f"{fetched.league}: {fetched.sentence}", *fetched.notes])))


def _clear(league: League) -> None:
    store = workspace.saved_prices()
    sure = st.checkbox(
        "Delete every price saved for this league, with typed offers and the closes of past games",
        # Unticked again by any change to the prices, and for another league.
        key=f"odds_clear_{store.version(league)}",
        help="Past closes cannot be fetched again, and My bets measures closing value against them.",
    )
    if st.button("Clear saved prices", "odds_clear", "The data's own lines stay.", disabled=not sure):
        store.clear(league)
        st.session_state.pop("fetched", None)
        st.rerun()
