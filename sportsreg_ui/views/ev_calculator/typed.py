"""A bet typed as a sportsbook prints it: found in any of the visitor's leagues, and priced by the board."""

from contextlib import suppress
from dataclasses import replace

import streamlit as st

from sportsreg_core.betting.board import (
    BASIS_WORDS,
    Board,
    Offer,
    Stake,
    check_offer,
    next_price,
    price_offer,
)
from sportsreg_core.betting.logged import MOST_STAKE
from sportsreg_core.betting.picks import Pick, WhichPick, read_pick
from sportsreg_core.errors import SportsRegError
from sportsreg_core.games import League
from sportsreg_core.prices import MAIN_MARKETS
from sportsreg_ui import controls, frame
from sportsreg_ui.betting import bet_logging, boards, staking
from sportsreg_ui.charts import prices as charts
from sportsreg_ui.frame import Stat
from sportsreg_ui.text import ev_text
from sportsreg_ui.views.ev_calculator import hedges
from sportsreg_ui.views.ev_calculator.form import Form

HELP = (
    "Such as DAL +3.5 -105, Lions team total o27.5 or DAL ML +145 50% boost. It is priced by the market, "
    "in any of your leagues. Leave it empty to go by your own view."
)
_UNCHOSEN = "Choose one"


def answer(league: League, form: Form, text: str) -> None:
    """What the bet is worth, what to stake, and its hedge."""
    if (pick := _choose(league, form, text)) is None:
        return
    if (board := boards.board_for(pick.league, pick.game)) is None:
        raise SportsRegError(f"{pick} has started, or has no line. Empty the field to go by your view.")
    if frame.hold_back(check_offer(pick, board)):
        return
    offer, stake = price_offer(pick, board)
    figures = [Stat("Fair price", staking.price(offer.fair_odds), f"it wins {offer.win:.1%} of the time")]
    if pick.odds and not pick.bonus:
        figures.insert(0, Stat("EV", ev_text(offer.ev), "expected profit on the stake"))
    frame.answer(_advice(pick, offer, stake), *figures)
    with form.fields:
        frame.note(f"{pick}, priced by {BASIS_WORDS[offer.basis]}.")
    if pick.odds:
        with form.main:
            _place(pick, board, offer, stake)


def _choose(league: League, form: Form, text: str) -> Pick | None:
    # The board's link names its game, which need not be the team's next.
    if linked := st.query_params.get("game"):
        for each in [league, *boards.my_leagues()]:
            with suppress(SportsRegError):
                return read_pick(text, each, games=[linked])
    try:
        return read_pick(text, boards.my_leagues() or league)
    except WhichPick as asked:
        options = {str(pick): pick for pick in asked.options}
        with form.fields:
            about = "Your words could mean any of these."
            chosen = controls.choice("Which bet?", "which_bet", [_UNCHOSEN, *options], help=about)
        if chosen == _UNCHOSEN:
            frame.answer("That could be more than one bet. Choose which.")
        return options.get(chosen)


def _advice(pick: Pick, offer: Offer, stake: Stake) -> str:
    if pick.odds is None:
        least = staking.price(next_price(offer.least_odds))
        return f"Bet {pick.name} at {least} or better." if least else "Add its price."
    name = f"{pick.name} at {staking.price(offer.odds)}"
    if pick.bonus:
        return f"A bonus bet on {name} is worth {offer.ev:.0%} of its amount, on average."
    opening = f"Bet {stake.amount:,.2f} on" if stake.amount else "No more on" if offer.made else "No bet on"
    boosted = ", as boosted" if pick.boost else ""
    return f"{opening} {name}{boosted}: its EV is {ev_text(offer.ev)}. {stake.why}"


def _place(pick: Pick, board: Board, offer: Offer, stake: Stake) -> None:
    """The ways to log the bet, over its hedge or, until it has an amount, its chances."""
    with st.container(horizontal=True, vertical_alignment="bottom"):
        about = "What you will stake. Give it to see the hedge that locks the result."
        amount = st.number_input("Amount", 0.01, MOST_STAKE, None, 5.0, help=about, width=170)
        about = "Where you will bet it. A promotion is hedged at another book."
        bet = bet_logging.single(pick, st.text_input("At which book", "", 60, help=about, width=150))
        bet_logging.button(pick.league, bet, amount or stake.amount, offer.ev)
    if amount:
        hedges.show(replace(bet, stake=amount, ev=offer.ev), boards.all_offers(), is_logged=False)
    elif pick.selection.market in MAIN_MARKETS and (wager := board.wager(offer)):
        margin = "Final margin, {} minus {}".format(*pick.league.teams_of(pick.game))
        axis = margin if pick.selection.rules.settles_on == "margin" else "Total score"
        frame.chart(charts.results(wager.outcomes(), axis), pick.league, alt="Each result's chance")
