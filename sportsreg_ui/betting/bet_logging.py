"""The "Log this bet" button, which the board and the calculator share."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import product
from math import isnan, nan

import streamlit as st

from sportsreg_core.betting.log.typed import ON_NO_GAME, Legs, legs_for
from sportsreg_core.betting.logged import MOST_STAKE, Leg, LoggedBet
from sportsreg_core.betting.picks import Pick
from sportsreg_core.errors import SportsRegError
from sportsreg_core.games import League, clock
from sportsreg_core.games.matching.schedule import games_near
from sportsreg_core.workspace import BetLog
from sportsreg_ui import frame, local_time, workspace
from sportsreg_ui.betting import staking
from sportsreg_ui.text import plain

TAGS_HELP = "Your own labels, with commas between. My bets shows how each has done."


def log() -> BetLog:
    """The visitor's bet log."""
    return BetLog(workspace.current())


def enter(bet: LoggedBet) -> str:
    """Log a bet, and say what became of it."""
    if log().enter(bet) == bet.id:
        waits = "" if all(leg.game for leg in bet.legs) else " It is on no game, so it is yours to settle."
        return f"Logged {bet.stake:,.2f} on {bet.name}.{waits}"
    return f"You had imported {bet.name}, so it counts once. If this is a second bet, log it again."


def single(pick: Pick, book: str = "") -> LoggedBet:
    """A priced pick as a bet of one unit, with its promotion."""
    legs, simulated = (Leg.on(pick.league, pick.game, pick.selection),), pick.league.simulated
    bet = LoggedBet(legs, pick.odds or nan, 1, book=book, bonus=pick.bonus, simulated=simulated)
    return bet.boosted(pick.boost)


def in_words(bets: Sequence[LoggedBet]) -> str:
    """Such as "10.00 on DAL +3.5 at -105 (FanDuel) and 10.50 on DET -3 at -110"."""
    return " and ".join(
        f"{bet.stake:,.2f} on {bet.name} at {staking.price(bet.odds)}{f' ({bet.book})' if bet.book else ''}"
        for bet in bets
    )


def log_together(label: str, bets: Sequence[LoggedBet], *, key: str) -> None:
    """Draw one button that logs these bets, such as both sides of a hedge, as one change."""
    words = in_words(bets)
    about = "Saves them in My bets, where one Undo takes them back."
    # The button stays off while its bets are the same, so that a double click logs them once.
    done = st.session_state.get(f"{key}_logged") == words
    if st.button(label, key, about, icon=":material/bookmark_add:", disabled=done) and not done:
        log().record(*bets)
        st.session_state[f"{key}_logged"] = words
        st.rerun()
    if done:
        st.success(plain(f"Logged {words}."))


def button(league: League, bet: LoggedBet, stake: float, ev: float, key: str = "calculator_log") -> None:
    """Draw "Log this bet", which asks for the game of any leg that has none. The `stake` may be 0."""
    about = "Saves the bet in My bets, which grades it when the result arrives."
    box = st.popover("Log this bet", icon=":material/bookmark_add:", help=about, key=key, on_change="rerun")
    if logged := st.session_state.pop(f"{key}_logged", None):
        st.toast(plain(logged), icon=":material/check:", duration="long")
    if not box.open:
        return
    with box:
        legs = [
            leg if leg.game else _find_game(league, leg, f"{key}_{at}") for at, leg in enumerate(bet.legs)
        ]
        games = [leg.game for leg in legs if leg.game]
        if len(set(games)) < len(games):
            st.error("This ticket was priced as separate games. Log a same-game one by hand in My bets.")
            return
        bet = replace(bet, legs=tuple(legs), ev=None if isnan(ev) else ev, simulated=league.simulated)
        st.text(f"{bet.name} at {staking.price(bet.odds)}")
        say_where_it_goes(league)
        # A new bet gets new fields, so that none is left holding the last one's stake.
        fields = f"{key}_{hash((bet.name, bet.odds, stake, bet.book))}"
        with st.form(fields, border=False), st.container(horizontal=True, vertical_alignment="bottom"):
            start, about = round(stake, 2) if stake >= 0.01 else None, "What you really staked."
            st.number_input("Stake", 0.01, MOST_STAKE, start, key=f"{fields}_stake", help=about, width=100)
            st.text_input("Book", bet.book, 60, f"{fields}_book", help="Where you placed it.", width=120)
            st.text_input("Tags", "", 200, f"{fields}_tags", help=TAGS_HELP, width=120)
            st.form_submit_button("Log it", type="primary", on_click=_save, args=(bet, key, fields))
        if problem := st.session_state.pop(f"{key}_problem", None):
            st.error(plain(problem))


def _find_game(league: League, leg: Leg, key: str) -> Leg:
    """Ask which game a leg is on. Its side "home" stands for the team backed, which its words may name."""
    options, meant, _ = legs_for(leg.pick, [league], None)
    if leg.selection and len(options) == 1:  # the team is not named, or not known
        sides = leg.selection, leg.selection.turned()
        for game, side in product(games_near(league, local_time.today()), sides):
            options[str(Pick(league, game, side))] = Leg.on(league, game, side)
    return replace(ask_game(Legs(options, meant), key) or Leg(leg.pick), odds=leg.odds)


def ask_game(legs: Legs, key: str) -> Leg | None:
    """Ask which of its legs a pick is. None until the visitor has chosen, where that is not clear."""
    names, label = list(legs.options), f"Game for {legs.options[ON_NO_GAME].pick[:60]}"
    start, key = names.index(legs.meant) if legs.meant else None, f"{key}_{hash((label, legs.meant, *names))}"
    about = "The game whose result grades the bet."
    chosen = st.selectbox(plain(label), names, start, key=key, help=about, placeholder="Choose its game")
    if legs.doubt and chosen == legs.meant:
        frame.note(legs.doubt)
    return legs.options[chosen] if chosen else None


def say_where_it_goes(league: League) -> None:
    """Say so before a bet is logged, if it will not last or will not count."""
    if not workspace.current().path:
        st.warning(
            "Your log is yours alone, and is kept in memory: it is gone once you reload or close this tab. "
            "To keep it, export it from My bets."
        )
    if league.simulated:
        st.caption("These games are simulated, so the bet is kept apart from your real record.")


def _save(bet: LoggedBet, key: str, fields: str) -> None:
    state = st.session_state
    try:
        # The bet has its id already, so a double click logs it once.
        typed = {name: state[f"{fields}_{name}"] for name in ("stake", "book", "tags")}
        words = enter(replace(bet, **typed, placed=clock.now()))
    except SportsRegError as error:
        state[f"{key}_problem"] = str(error)
    else:
        state[key], state[f"{key}_logged"] = False, words
        st.rerun()
