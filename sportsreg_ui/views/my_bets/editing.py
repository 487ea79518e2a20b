"""The view of every bet, in which one is added, edited, settled or hedged, and a file is imported."""

import pandas as pd
import streamlit as st

from sportsreg_core.betting.log import day_placed, last_leg, mentioning
from sportsreg_core.betting.logged import RESULTS, LoggedBet
from sportsreg_core.games import League
from sportsreg_core.words import count
from sportsreg_ui import frame, local_time, report
from sportsreg_ui.betting import bet_logging, boards
from sportsreg_ui.betting.bet_logging import log
from sportsreg_ui.views.ev_calculator import hedges
from sportsreg_ui.views.my_bets import importing, ledger, slip

_AUTOMATIC = "By the score or its file"


def all_bets(league: League) -> None:
    """The fields of a new bet or of a chosen one, over every bet; or else the bets in a file."""
    record, page, state = ledger.record(league), report.Report(has_foot=False), st.session_state
    with page.side:
        about = (
            "An export of Pikkit, Action Network, OddsJam or this log, or a sheet with headers such as Date, "
            "Sport, Selection, Stake, Odds and Result. You see what was read before it is saved."
        )
        upload = st.file_uploader("Import a file", key=f"bet_file_{state.get('bet_files', 0)}", help=about)
        ledger.log_buttons(record)
        bet_logging.say_where_it_goes(league)
    if upload:
        with page.main, frame.explained():
            importing.preview(upload, league)
        return
    graded = record.graded
    size = f"Your log has {count(len(graded), 'bet')}, {len(record.open_bets):,} open."
    page.answer(f"{size} Type another, or choose one." if len(graded) else "Type your first bet.")
    with page.main:
        if len(graded):
            about = "A team, a book, a tag or a result."
            graded = mentioning(graded, st.text_input("Find", key="bet_search", help=about, width=200))
        with st.container(border=True):
            _one_bet(league, graded)
    if len(record.graded):
        ledger.table(graded, "bets")


@st.fragment
def _one_bet(league: League, graded: pd.DataFrame) -> None:
    """A choice of bet and its fields, which rerun without the table."""
    rows, state, zone = graded.tail(ledger.MOST_SHOWN)[::-1], st.session_state, local_time.zone()
    # The list tells its entries apart by their words, so each has its number.
    names = {"": "A new bet"} | {
        bet: f"{len(graded) - at}. {name[:70]}, {stake:,.2f}, {day_placed(placed, zone) or 'no date'}"
        for at, (bet, name, stake, placed) in enumerate(rows[["bet", "stake", "placed"]].itertuples())
    }
    start = list(names).index(state["bet_chosen"]) if state.get("bet_chosen") in names else 0
    key, about = f"bet_chosen_{hash(tuple(names.items()))}", "A bet to edit, settle, hedge or delete."
    chosen = len(rows) and st.selectbox("Which bet", list(names), start, names.__getitem__, key, about)
    state["bet_chosen"] = chosen
    with frame.explained():
        bet = log().get(chosen) if chosen else None
        slip.fields(league, bet)
        if bet:
            _settle(bet)


def _settle(bet: LoggedBet) -> None:
    key = f"settle_{hash(bet)}"
    results, about = [_AUTOMATIC, *RESULTS], "Your word stands over the score's and any file's."
    with st.container(horizontal=True, vertical_alignment="bottom"):
        start = results.index(bet.result or _AUTOMATIC)
        said = st.selectbox("Result", results, start, str.capitalize, f"{key}_result", about, width=220)
        about = "All that came back, stake included: for a cash-out, or if your book paid another sum."
        returned = st.number_input("Returned", 0.0, value=None, key=f"{key}_returned", help=about, width=160)
        settles = st.button("Settle", f"{key}_save", "Saves your own result, or takes it back.")
        deletes = st.button("Delete", f"{key}_delete", "You can undo it.", icon=":material/delete:")
    if settles:
        ledger.change(
            lambda: log().settle(bet.id, None if said == _AUTOMATIC else said, returned), "Settled."
        )
    if deletes:
        ledger.change(lambda: log().delete(bet.id), "Deleted.")
    if last_leg(bet) and (box := frame.unfolded("Hedge it", "bet_hedge")):
        with box:
            hedges.show(bet, boards.all_offers())
