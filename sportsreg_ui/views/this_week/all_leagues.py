"""Every league at once: one fetch, one ranked list of bets, and the bets already made beside it."""

import pandas as pd
import streamlit as st

from sportsreg_core.betting.board import against_today, offer_table, offers_in
from sportsreg_core.betting.logged import league_key
from sportsreg_core.games import TYPED_BOOK, League
from sportsreg_core.words import count, listed
from sportsreg_core.workspace.today import due_for_prices
from sportsreg_ui import frame, local_time
from sportsreg_ui.betting import bet_logging, boards, odds_feed, staking
from sportsreg_ui.text import ev_text, plain
from sportsreg_ui.views.ev_calculator import promotions
from sportsreg_ui.views.this_week import bet_list, words


def show(_: League) -> None:
    """The view of all the visitor's leagues."""
    leagues, top = boards.my_leagues(), st.container(gap="xsmall")
    if not leagues:
        frame.missing("You follow no league yet. Each one that you download or save is listed here.")
        return
    due = due_for_prices(leagues)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        button = st.container(width="content")
        with st.popover("Key and books", icon=":material/key:"):
            key, request = odds_feed.pick_request()
        staking.settings_button(leagues, top)
    if due:
        with button:
            odds_feed.fetch_button(due, key, request)
    by_league = {league_key(board.league): board for board in boards.all_boards(leagues)}
    offers = offer_table(list(by_league.values()), staking.current())
    bets = offers[offers["stake"] > 0]
    with top:
        notes = [words.books_in_use(staking.current().books), words.record()]
        if pd.notna(seen := offers["time"][offers["book"] != TYPED_BOOK].max()):
            notes.append(f"The newest prices are of {local_time.moment(seen)}.")
        if idle := [league_key(league) for league in leagues if league not in due]:
            notes.append(f"Not fetched, with no game or no feed in the next seven days: {listed(idle, 9)}.")
        notes += [f"{name}: {board.model.verdict}" for name, board in by_league.items() if board.model.backed]
        frame.answer(_answer(offers, bets), note=" ".join(notes))
    odds_feed.report(leagues)
    linked = any(name.startswith("promotion") for name in st.query_params)
    st.session_state.setdefault("promotions", linked)
    if box := frame.unfolded("Place a bonus bet, a boost or a refund", "promotions"):
        with box, frame.explained():
            promotions.show(offers)
    new, made = st.columns([3, 2], gap="medium")
    with new:
        st.markdown("##### Bets", anchors=False)
        for name, bet in zip(bets["league"], offers_in(bets.head(bet_list.MOST_LISTED)), strict=False):
            bet_list.one(by_league[name], bet, name)
        if bets.empty:
            frame.note("None today.")
    with made:
        _open_bets(leagues)
    _best_offers(offers[offers["best"] & offers["usable"]])


def _answer(offers: pd.DataFrame, bets: pd.DataFrame) -> str:
    if offers.empty:
        return "None of your leagues has prices on the next seven days' games. Fetch them."
    where = f"{count(offers['game'].nunique(), 'game')} of {listed(sorted(set(offers['league'])), 9)}"
    if len(bets):
        return f"{count(len(bets), 'bet')} in {where}, for {bets['stake'].sum():,.2f} in all."
    why = "no edge is large enough to trust" if offers["usable"].any() else "the prices are stale"
    return f"No bet in {where}: {why}."


def _best_offers(best: pd.DataFrame) -> None:
    start = pd.to_datetime(best["start"], utc=True).dt.tz_convert(local_time.zone())
    table = {
        "League": best["league"], "Bet": best["name"], "Price": best["odds"].map(staking.current().price),
        "Book": best["book"], "EV": best["ev"], "Stake": best["stake"].where(best["stake"] > 0),
        "Starts": start.dt.strftime("%a %H:%M %Z"),
    }  # fmt: skip
    st.markdown("##### The best offer on every side", anchors=False)
    frame.table(pd.DataFrame(table), "best offers", {"EV": "percent"}, empty="There is no fresh offer.")


def _open_bets(leagues: list[League]) -> None:
    st.markdown("##### My open bets", anchors=False)
    price, bets, lines = staking.current().price, bet_logging.log().open_bets(), []
    bet_on = {leg.league for bet in bets for leg in bet.legs}
    priced = boards.all_boards([league for league in leagues if league_key(league) in bet_on], soon=False)
    for each in against_today(bets, priced):
        today = f"Its EV today is {ev_text(each.ev)}."
        if each.best:
            today += f" The best now is {each.name} at {price(each.best.odds)}."
        if abs(each.move) >= 0.0005:
            today += (
                f" That is a move of {abs(each.move):.1%} {'your way' if each.move > 0 else 'against you'}."
            )
        kind = "bonus bet" if each.bet.bonus else each.bet.promotion
        stake = f"{each.bet.stake:,.2f} ({kind})" if kind else f"{each.bet.stake:,.2f}"
        lines.append(f"**{plain(each.bet.name)} at {price(each.bet.odds)}**, {stake}. {plain(today)}")
    if unpriced := len(bets) - len(lines):
        lines.append(f"No price today, as for a ticket or a game that has started: {count(unpriced, 'bet')}.")
    st.markdown("\n\n".join(lines) or "None is logged.")
