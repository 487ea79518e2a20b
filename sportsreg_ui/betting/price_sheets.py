"""Prices that are pasted or uploaded: what was read is shown, and can be mended, before it is saved."""

import pandas as pd
import streamlit as st

from sportsreg_core.games import League, NewPrices, read_prices, team_name
from sportsreg_core.games.quotes import no_vig_slips
from sportsreg_core.games.reading import Choices, with_choices
from sportsreg_core.games.reading.odds_reply import is_reply
from sportsreg_core.games.reading.price_files import prices_in, read_price_sheet
from sportsreg_core.prices import Selection
from sportsreg_ui import frame, workspace
from sportsreg_ui.betting import staking
from sportsreg_ui.text import plain
from sportsreg_ui.views.your_data import questions
from sportsreg_ui.views.your_data.widgets import show_rows

_EXAMPLE = "DraftKings: Cowboys +3 -108, Lions -3 -112\nFanDuel: Cowboys ML +134, o54.5 -105"
_ROWS_SHOWN = 300


@st.fragment
def paste(league: League) -> None:
    """Draw the fields for pasted text and for files, and what was read from them."""
    # The fields get new keys whenever prices are saved, which empties them.
    turn = st.session_state.get("prices_saved", 0)
    about = "Plain lines, cells from a spreadsheet with their headers, or a reply of The Odds API."
    text = st.text_area("Prices", key=f"odds_text_{turn}", help=about, placeholder=_EXAMPLE)
    label, about = "Or sheets of prices, or saved replies", "CSV, text or Excel, or JSON from The Odds API."
    uploads = st.file_uploader(label, accept_multiple_files=True, key=f"odds_files_{turn}", help=about)
    files = {file.name: file.getvalue() for file in uploads}
    if text.strip():
        files["Pasted text"] = text.encode()
    # Pressing anything sends the text, which is then read.
    buttons, found = st.container(horizontal=True), []
    buttons.button("Read them", "odds_read", "You see what was read before anything is saved.")
    for name, content in files.items():
        with frame.explained():
            if prices := _read(league, name, content):
                _show(prices)
                found += [prices] if len(prices.quotes) else []
    # The key holds the contents, so a press never saves what was typed since they were shown.
    key, about = f"odds_add {hash(tuple(files.items()))}", "Prices with no time are taken as of now."
    if found and buttons.button("Save these prices", key, about, type="primary"):
        with frame.explained():
            for prices in found:
                workspace.saved_prices().save(prices)
                st.toast(plain(f"Saved. {prices.summary}"))
            st.session_state["prices_saved"] = turn + 1
            st.rerun()


def _read(league: League, name: str, content: bytes) -> NewPrices | None:
    """A sheet's prices with the answers so far; None while it has a question, which is drawn."""
    if is_reply(content):
        return read_prices(league, name, content)
    key = f"odds_answers {name} {hash(content)}"

    def answer(_: str, choices: Choices) -> None:
        st.session_state[key] = with_choices(st.session_state.get(key, {}), choices)

    reading = read_price_sheet(league, name, content, st.session_state.get(key, {}))
    if reading.league is None:
        questions.ask(reading, answer)
    questions.pair_names(reading, league, answer)
    return prices_in(league, name, reading) if reading.league else None


def _show(prices: NewPrices) -> None:
    st.markdown(f"**{plain(prices.summary)}** Nothing is saved yet.")
    if prices.notes:
        st.warning("\n".join(f"- {plain(note)}" for note in prices.notes))
    league, quotes, price, rows = prices.league, prices.quotes, staking.current().price, []
    if quotes.empty:
        return
    for quote in quotes.assign(held=no_vig_slips(quotes).notna()).head(_ROWS_SHOWN).to_dict("records"):
        home, away = (team_name(league.sport, team) for team in league.teams_of(quote["game"]))
        bet = Selection(quote["market"], quote["side"], 0 if pd.isna(quote["line"]) else quote["line"])
        odds = price(quote["odds"]) + (" (held back)" if quote["held"] else "")
        day = league.games.at[quote["game"], "date"]
        rows.append((quote["book"], bet.name(home, away), odds, f"{away} at {home}", day))
    show_rows(pd.DataFrame(rows, columns=["Book", "Bet", "Odds", "Game", "Date"]))
