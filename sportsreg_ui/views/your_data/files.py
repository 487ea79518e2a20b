"""The league's files, where they go, and the buttons that save, rename and delete it."""

from functools import partial

import pandas as pd
import streamlit as st

from sportsreg_core.errors import SportsRegError
from sportsreg_core.games import League
from sportsreg_core.games.reading import MAX_ROWS
from sportsreg_core.words import count
from sportsreg_core.workspace import Draft, SavedLeague, SavedLeagues
from sportsreg_ui import frame, sources, workspace
from sportsreg_ui.text import plain
from sportsreg_ui.views.your_data.widgets import radio, show_rows

# The draft, the source in use when it was last drawn, and where the visitor has said that its files go.
_DRAFT, _SEEN, _PLACE = "draft", "draft_source", "draft_place"
_OWN, _CHANGES_SHOWN = "own", 500


def current() -> Draft:
    """This visitor's unsaved changes. Dropped files outlast a change of data; changes to a league do not."""
    state = st.session_state
    # There is one draft for good, since callbacks would keep any earlier one alive.
    draft: Draft = state.setdefault(_DRAFT, Draft(SavedLeagues(workspace.current())))
    if state.get(_SEEN) != sources.chosen():
        state[_SEEN] = sources.chosen()
        state.pop(_PLACE, None)
        draft.leave_league()
    return draft


def uploader(draft: Draft) -> None:
    """Dropped files move to the draft at once, so the uploader is always empty and has nothing to forget."""
    turn = st.session_state.get("uploader_turn", 0)

    def take() -> None:
        for file in st.session_state[f"uploader_{turn}"]:
            draft.drop(file.name, file.getvalue())
        st.session_state["uploader_turn"] = turn + 1

    st.file_uploader(
        "Drop in what you have: results, team logs, player stats, odds, your own lines or standings",
        accept_multiple_files=True,
        key=f"uploader_{turn}",
        on_change=take,
        help=f"CSV, TSV, text, Excel or Parquet, up to {MAX_ROWS:,} rows each, or a saved reply of The Odds "
        "API. Several files are joined on the game. You see what a new version of a file changes.",
    )
    if workspace.current().path is None:
        st.caption(
            "Here your leagues are in memory only, and nobody else sees them. Before you reload or close "
            "this tab, download them from **Keep your work** in the sidebar. Bring them back there too."
        )


def place(draft: Draft) -> str | None:
    """Aim the draft at its league. Returns the built-in or downloaded source under it, if there is one."""
    saved, source = sources.saved(), sources.chosen()
    draft.saved = saved.get(source)
    if not draft.dropped:
        st.session_state.pop(_PLACE, None)
        return draft.saved.base if draft.saved else None
    names = {source: source} if sources.is_public(source) and source in sources.available() else {}
    names |= {each: saved[each].name for each in (source, *saved) if each in saved}
    options = {_OWN: "A league of their own"} | {each: f"Added to {plain(names[each])}" for each in names}
    if (target := st.session_state.get(_PLACE)) not in options:
        # The league in use, or else one that has a file of the same name.
        namesakes = [each for each in saved if saved[each].files.keys() & draft.dropped]
        likely = [each for each in options if each == source or each in namesakes]
        target = next((each for each in likely if _belongs(draft, each)), _OWN)

    def move(target: str) -> None:
        st.session_state[_PLACE] = target
        draft.leave_league()

    about = "Add results, lines, models or stats to a league that you have, or start one from these files."
    radio("The new files are", _PLACE, options, target, move, help=about, horizontal=True)
    draft.saved = saved.get(target)
    return draft.saved.base if draft.saved else None if target == _OWN else target


def _belongs(draft: Draft, source: str) -> bool:
    draft.saved = sources.saved().get(source)
    try:
        return draft.belongs_to(sources.load(source))
    except SportsRegError:
        # A saved league that does not open may be getting the file that mends it.
        return draft.saved is not None


def listing(draft: Draft, base: str | None) -> None:
    """The league's name, and each of its files with a button that removes it."""
    box = st.container(border=True, gap="xsmall")
    if saved := draft.saved:
        with box.container(horizontal=True, vertical_alignment="center"):
            under = f", added to {plain(base)}" if base else ""
            st.markdown(f"**{plain(saved.name)}**{under}", width="stretch")
            about = "Go back to the files and corrections that it had before."
            if saved.can_undo and not draft.changed and st.button("Undo the last save", help=about):
                draft.leagues.undo(saved)
                st.toast("The last save was undone.")
                _use(draft, sources.saved_source(saved.name))
            _rename(draft, saved)
            _delete(draft, saved)
    for name in draft.names:
        with box.container(horizontal=True, vertical_alignment="center"):
            st.markdown(plain(name) + (" :blue-badge[new]" if name in draft.dropped else ""), width="stretch")
            if draft.clashes(name):
                ways = {True: "Replaces the saved file", False: "Keep both files"}
                look = {"horizontal": True, "label_visibility": "collapsed"}
                store = partial(draft.replacing.__setitem__, name)
                radio("A saved file has this name", name, ways, draft.replaces(name), store, **look)
            about = "Take this file out of the league. Nothing is lost until you save."
            st.button("Remove", f"remove {name}", about, draft.remove, (name,), type="tertiary")


def save(draft: Draft, league: League | None, source: str | None, base: League | None) -> None:
    """Show what the changes do, and save them if they give a `league`; or take them back."""
    if not draft.changed:
        if league:
            st.success("Saved, and in use on every page.", icon=":material/check:")
        return
    name, sure = "", _agrees(draft.changes(base), draft.saved.name) if league and draft.saved else True
    with st.container(horizontal=True, vertical_alignment="bottom"):
        if league and not draft.saved:
            # A name that was typed stays when a further file changes the suggestion.
            about, suggested = "What the sidebar will call it.", draft.leagues.unused_name(league.name)
            name = st.text_input("Name", key="league_name", help=about, placeholder=suggested, width=320)
            name = name.strip() or suggested
        about = "Until you press this, the other pages are unchanged."
        pressed = league and st.button("Save and use", help=about, type="primary", disabled=not sure)
        st.button("Discard changes", help="Go back to what is saved.", on_click=draft.discard)
    if pressed:
        with frame.explained():
            _use(draft, sources.saved_source(draft.save(name, source, base, sure=sure).name))


def _agrees(changes: pd.DataFrame, name: str) -> bool:
    """List the games that saving changes. If results would be lost, whether the user has agreed to that."""
    counts = ", ".join(f"{sum(changes['change'] == kind):,} {kind}" for kind in ("added", "changed", "lost"))
    lost = changes["loses_result"].sum()
    with st.expander(plain(f"Not saved yet. Games of “{name}”: {counts}"), expanded=bool(lost)):
        show_rows(changes.drop(columns="loses_result").head(_CHANGES_SHOWN).rename(columns=str.capitalize))
    about, key = "The last save can be undone.", f"sure {hash(tuple(changes['before']))}"
    return not lost or st.checkbox(f"Yes, drop {count(lost, 'result')}", key=key, help=about)


def _rename(draft: Draft, saved: SavedLeague) -> None:
    with st.popover("Rename", key=f"rename {saved.name}"), st.form(f"name {saved.name}", border=False):
        name = st.text_input("New name", saved.name, help="Its bets and saved prices stay with it.")
        if st.form_submit_button("Rename it"):
            with frame.explained():
                source = sources.saved_source(draft.leagues.rename(saved.id, name).name)
                st.session_state[_SEEN] = st.session_state[_PLACE] = source
                sources.choose(source)
                st.rerun()


def _delete(draft: Draft, saved: SavedLeague) -> None:
    with st.popover("Delete", key=f"delete {saved.id}"):
        st.markdown(plain(f"Delete “{saved.name}” and its files? This cannot be undone. Logged bets stay."))
        if st.button("Delete for good", help="The files on your own disk are not touched.", type="primary"):
            draft.leagues.delete(saved.id)
            _use(draft, sources.default())


def _use(draft: Draft, source: str) -> None:
    draft.discard()
    sources.choose(source)
    st.rerun()
