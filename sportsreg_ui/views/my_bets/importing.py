"""A file of bets: what was read and what it would change, before anything is saved."""

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from sportsreg_core.betting.imports import ROLES, BetFile, MissingColumns, read_bets
from sportsreg_core.betting.log import grade, with_results
from sportsreg_core.games import League
from sportsreg_core.games.reading import Question
from sportsreg_core.words import count, listed
from sportsreg_ui import frame
from sportsreg_ui.betting.bet_logging import log
from sportsreg_ui.text import plain
from sportsreg_ui.views.my_bets import ledger

_MOST_NAMED = 30
_read = st.cache_resource(max_entries=1, scope="session", show_spinner="Reading your bets")(read_bets)


def preview(upload: UploadedFile, league: League) -> None:
    """The questions that a file raises, or else its bets and the button that saves them."""
    answers = st.session_state.setdefault(f"bet_answers_{upload.file_id}", {"columns": {}})
    try:
        file = _read((upload.name, upload.getvalue()), **answers)
    except Question as question:
        frame.answer(question.wording)
        about = "Every date in the file is read the same way."
        if answer := st.radio("Which is it?", list(question.options), None, help=about):
            answers |= question.options[answer]
            st.rerun()
        return
    except MissingColumns as error:
        frame.answer(error.wording)
        _ask_role(error.headers, answers["columns"])
        return
    said, choices = st.container(), st.container(horizontal=True, vertical_alignment="center")
    merge, options = log().would_record(*file.bets), {}
    if merge.corrections and choices.checkbox("The changed rows are second bets", help="Keeps the old too."):
        options["corrections"] = False
    if merge.deleted and choices.checkbox("Bring back those that I deleted", help="Adds them again."):
        options["deleted"] = True
    merge = log().would_record(*file.bets, **options) if options else merge
    with said:
        left_out = f" {count(len(file.unread), 'row')} left out." if file.unread else ""
        frame.answer(f"Read {count(len(file.bets), 'bet')} from {file.layout}: {merge}.{left_out}")
        if file.unread:
            st.warning("  \n".join(map(plain, file.unread[:_MOST_NAMED])))
        if updates := merge.updates:
            st.info("  \n".join(plain(f"{bet.name}: {words}") for bet, words in updates[:_MOST_NAMED]))
    size = len(merge.new) + len(updates)
    if size and choices.button(f"Save {count(size, 'bet')}", "import_bets", type="primary"):
        ledger.change(lambda: _save(file, options))
    if file.columns:
        used = "; ".join(f"{header} as {role}" for role, header in file.columns.items())
        frame.note(f"Columns used: {used}. Not used: {listed(file.unused, _MOST_NAMED) or 'none'}.")
        _ask_role([*file.unused, *file.columns.values()], answers["columns"])
    at_hand = [each for each in ledger.leagues(league) if not each.simulated]
    graded = grade(with_results(file.bets[-ledger.MOST_SHOWN :], *at_hand))
    if doubts := [f"{bet}: {why}" for bet, why in graded[["bet", "remark"]].to_numpy() if why]:
        said.warning("  \n".join(map(plain, [f"{len(doubts)} of the bets below to check.", *doubts[:5]])))
    ledger.table(graded, "bets_read")
    if league.simulated:
        frame.note("Imported bets join your real record, which shows when real data is in use.")


def _ask_role(headers: list[str], columns: dict[str, str]) -> None:
    with st.form("bet_role", border=False), st.container(horizontal=True, vertical_alignment="bottom"):
        header = st.selectbox("Change column", headers, None, help="Any column of the file.", width=220)
        about = "Payout is all that came back. Start is the game's day, and placed the bet's."
        role = st.selectbox("Take it for", ROLES, None, help=about, width=220)
        if st.form_submit_button("Read it so") and header and role:
            columns[header] = role
            st.rerun()


def _save(file: BetFile, options: dict[str, bool]) -> str:
    merge = log().record(*file.bets, **options)
    st.session_state["bet_files"] = st.session_state.get("bet_files", 0) + 1  # which empties the uploader
    return f"Imported: {merge}.".replace("to update", "updated")
