"""The teaser finder, and parlays of the board's offers."""

from dataclasses import replace
from math import isnan

import pandas as pd
import streamlit as st

from sportsreg_core.betting.board import Board, Offer, Stake, legs as tickets, next_price, offers_in
from sportsreg_core.betting.logged import Leg, LoggedBet
from sportsreg_core.games import UNNAMED_BOOK, League
from sportsreg_core.prices import MOST_LEGS, find_price_typo, format_line, parse_odds
from sportsreg_core.words import count
from sportsreg_ui import controls, frame
from sportsreg_ui.betting import bet_logging
from sportsreg_ui.text import ev_text
from sportsreg_ui.views.ev_calculator import verdict
from sportsreg_ui.views.this_week import toolbar, words

TEASER, PARLAY = "Teaser", "Parlay"


def show(league: League) -> None:
    """The view that lists the legs on offer, and prices a ticket of them."""
    top, usual, book = st.container(gap="xsmall"), league.rules.teaser_points or 0, UNNAMED_BOOK
    with st.container(horizontal=True, vertical_alignment="bottom"):
        about = "A teaser moves every line your way, for a smaller payout."
        teased = usual and controls.switch("Ticket", "board_ticket", [TEASER, PARLAY], help=about) == TEASER
        board = toolbar.draw(league, top)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        if board.my_books:
            about = "A ticket is made at one book. Offers that you typed on the board can go on it too."
            book = controls.choice("Book", "ticket_book", board.my_books, help=about, width=160)
        points = controls.teaser_points(float(usual)) if teased else 0.0
        table = tickets.teaser_legs(board, book, points) if points else tickets.parlay_legs(board, book)
        if not (legs := offers_in(table)):
            with top:
                frame.answer(f"There is no line to build a ticket from {board.period.when}.")
            return
        chosen = _pick_legs(board, legs, points)
        label, about = "Boosted price", "Only if it is not the legs' prices multiplied."
        if points:
            label, about = "Your book's price", "For this many legs and points, such as -120."
        price = controls.typed(label, "ticket_odds", terms=(len(chosen), points, book), help=about, width=160)
    with top, frame.explained():
        if len(chosen) > 1:
            _answer(board, chosen, points, price)
        else:
            frame.answer(f"{_best_leg(board, legs[0], points)} Choose two or more legs for a ticket.")
        if points and (classic := [board.name(leg) for leg in offers_in(table[table["classic"]])]):
            frame.note(f"{count(len(classic), 'classic leg')}, across both 3 and 7: {', '.join(classic)}.")
    _table(board, table, [_leg_name(board, leg, points) for leg in legs], points)


def _leg_name(board: Board, leg: Offer, points: float) -> str:
    return f"{board.name(leg)} to {format_line(leg.line + points)}" if points else board.name(leg)


def _pick_legs(board: Board, legs: list[Offer], points: float) -> list[Offer]:
    # By the line before teasing, so that the legs outlast a change of points. The better of two prices stays.
    by_name = {board.name(leg): leg for leg in reversed(legs)}
    best = [legs[0], *(leg for leg in legs if leg.game != legs[0].game)][:2] if points else []
    names = controls.several(
        "Legs", "teaser_legs" if points else "parlay_legs", list(by_name)[::-1], list(map(board.name, best)),
        help=f"Two to {MOST_LEGS}, each on a different game. The best come first.",
    )  # fmt: skip
    return [by_name[name] for name in names]


def _best_leg(board: Board, best: Offer, points: float) -> str:
    if not points:
        return f"The best leg is {words.offer(board, best)}, with an EV of {ev_text(best.ev)}."
    return f"The likeliest leg is {_leg_name(board, best, points)}, at {1 / best.fair_odds:.1%}."


def _answer(board: Board, legs: list[Offer], points: float, price: str) -> None:
    ticket = tickets.build_ticket(board, legs, points, parse_odds(price) if price else None)
    bet, word, held = ticket.bet, "teaser" if points else "parlay", tickets.why_held(legs, points)
    name = f"{word} of {' and '.join(_leg_name(board, leg, points) for leg in legs)}"
    fair, least = board.staking.price(bet.fair_odds), tickets.least_ticket_odds(legs, ticket)
    if points and not price:
        target = f"is a bet at {board.staking.price(next_price(least))} or better"
        advice = f"cannot be advised ({board.name(held)}: {held.held})" if held else target
        frame.answer(f"{words.past(board)}A {name} {advice}. Type your book's price.")
        frame.note(f"It wins {bet.win:.1%} and pushes {bet.push:.1%}, for a fair price of {fair}.")
        return
    if price and frame.hold_back(find_price_typo(bet, price, f"A {word}")):
        return
    stake, why = 0 if held else tickets.ticket_stake(board, legs, ticket), ""
    if held:
        why = f"No stake, because of {board.name(held)}: {held.held}."
    elif bet.kelly and not bet.odds > least:
        why = f"That edge is too small to trust: it needs {board.staking.price(next_price(least))} or better."
    elif bet.kelly:
        allows = "The stake allows" if stake else "No stake is left, after allowing"
        why = f"{allows} for your limit, and for your bets and the board's on the same games."
    offer = f"a {name} at {board.staking.price(bet.odds)}"
    frame.answer(words.past(board) + verdict.advice(offer, bet, Stake(stake)))
    frame.note(f"Its fair price is {fair}. {why}")
    if all(isnan(leg.profit) for leg in legs):
        picks = zip(legs, ticket.legs, strict=True)
        terms = [Leg.on(board.league, leg.game, wager.selection) for leg, wager in picks]
        logged = replace(LoggedBet.ticket(terms, ticket.payout, 1), book=max(map(words.book, legs)))
        bet_logging.button(board.league, logged, stake, bet.ev, "log ticket")


def _table(board: Board, legs: pd.DataFrame, names: list[str], points: float) -> None:
    games = legs["game"].map(board.period.games["label"])
    columns = {"Leg": names, "Game": games, "Win": legs["win"], "Push": legs["push"]}
    if points:
        kinds = legs["classic"].map({True: "classic", False: ""})
        columns |= {"Of decided bets": 1 / legs["fair_odds"], "Kind": kinds}
    else:
        columns |= {"Price": legs["odds"].map(board.staking.price), "EV": legs["ev"]}
    formats = dict.fromkeys(("Win", "Push", "Of decided bets", "EV"), "percent")
    frame.table(pd.DataFrame(columns).reset_index(drop=True), f"legs {board.period.name}", formats)
