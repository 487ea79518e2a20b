"""What the views of My bets share: the graded log, its table, and changes to it."""

from collections.abc import Callable
from datetime import date
from typing import cast

import pandas as pd
import streamlit as st

from sportsreg_core.betting.log import TrackRecord, day_placed, judge_bets
from sportsreg_core.betting.logged import league_key
from sportsreg_core.errors import SportsRegError
from sportsreg_core.games import League, clock
from sportsreg_ui import downloads, frame, local_time, sources
from sportsreg_ui.betting import boards, staking
from sportsreg_ui.betting.bet_logging import log
from sportsreg_ui.text import plain

_HEADINGS = {
    "placed": "Placed", "bet": "Bet", "matchup": "Game", "odds": "Price", "stake": "Stake",
    "result": "Result", "profit": "Profit", "clv": "Closing value", "promotion": "Promotion", "book": "Book",
    "league": "League", "remark": "To check", "ev": "EV then", "close": "Close from",
    "settled_by": "Settled by", "tags": "Tags", "note": "Note",
}  # fmt: skip
MOST_SHOWN, EARLIEST = 200, date(1990, 1, 1)


def leagues(in_use: League) -> list[League]:
    """The leagues in which bets find their games: all of the visitor's real ones, or the simulated one."""
    mine = [] if in_use.simulated else boards.my_leagues()
    return mine if league_key(in_use) in map(league_key, mine) else [*mine, in_use]


def record(league: League) -> TrackRecord:
    """The visitor's record, graded again only when the log or a league has changed."""
    state, bets = st.session_state, log()
    version = bets.version()
    at_hand = leagues(league) if version[0] else [league]
    seen = [each.digest for each in at_hand], f"{clock.now():%F %H}"
    if state.get("bet_record", (None,))[0] != (version, seen):
        with st.spinner("Grading your bets"):
            graded = judge_bets(bets.graded(*at_hand))
        state["bet_record"] = (bets.version(), seen), graded, bets.problem
    _, graded, problem = state["bet_record"]
    if problem:
        st.warning(plain(problem))
    return cast(TrackRecord, graded)


def _refresh_leagues(record: TrackRecord) -> None:
    """Refresh each league that has an open bet, or offer to where that needs a click."""
    waiting = {league for leagues in record.open_bets["leagues"] for league in leagues}
    for source, adapter in sources.adapters().items():
        snapshot = sources.downloaded(source) if adapter.name in waiting else None
        if snapshot and not adapter.personal_use:
            downloads.refresh_if_stale(source)
        elif adapter.name in waiting and (not snapshot or snapshot.stale):
            frame.note(f"You have an open bet in the {adapter.name}, and need its latest results.")
            downloads.button(adapter, f"bets {adapter.name}", f"Get {adapter.name} results", switch=False)


def table(graded: pd.DataFrame, name: str) -> None:
    """Show the latest of some graded bets, without columns that are empty."""
    rows, zone = graded.tail(MOST_SHOWN)[::-1], local_time.zone()
    rows = rows.assign(
        placed=pd.to_datetime(rows["placed"].map(lambda placed: day_placed(placed, zone))),
        odds=rows["odds"].map(staking.current().price),
        tags=rows["tags"].map(", ".join),
        promotion=rows["promotion"].mask(rows["bonus"], "bonus bet"),
    )[list(_HEADINGS)]
    rows = rows.loc[:, (rows.notna() & (rows != "")).any()].rename(columns=_HEADINGS)
    formats = {"Closing value": "percent", "EV then": "percent", "Profit": "%+.2f"}
    frame.table(rows, name, formats, empty="There are no such bets.", with_download=False)
    if len(graded) > MOST_SHOWN:
        frame.note(f"These are the latest {MOST_SHOWN} of {len(graded):,}.")


def change(make: Callable[[], object], done: str = "") -> None:
    """Make a change and draw the page again, saying `done` or else the change's own words."""
    try:
        said = make()
    except SportsRegError as error:
        st.error(plain(error))
    else:
        st.toast(plain(done or said), icon=":material/check:", duration="long")
        st.rerun()


def log_buttons(record: TrackRecord) -> None:
    """Offer to undo the last change and to export the log, and refresh the leagues of its open bets."""
    _refresh_leagues(record)
    if last := log().last_change():
        number, what = last
        about = "Takes back the latest change to your log."
        if st.button(plain(f"Undo {what[:60]}"), f"undo_{number}", about, icon=":material/undo:"):
            change(lambda: log().undo(number), "Undone.")
    st.download_button(
        "Export the log", log().to_csv, "my-bets.csv", "text/csv", on_click="ignore",
        icon=":material/download:", help="Every bet, as a CSV that reads back to the same log.",
    )  # fmt: skip
