"""The board: every game's fair lines and best offers, or else the one game that is open."""

import pandas as pd
import streamlit as st

from sportsreg_core.betting.board import Board, games_with_arbitrage, offer_table, offers_in
from sportsreg_core.games import League
from sportsreg_core.market import Basis
from sportsreg_core.words import count
from sportsreg_ui import frame, local_time, sources
from sportsreg_ui.text import ev_text, number
from sportsreg_ui.views.this_week import bet_list, game, grid, toolbar, typed, words


def show(league: League) -> None:
    """The view of the board."""
    top = st.container(gap="xsmall")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        board = toolbar.draw(league, top)
        opened = game.opened(board, top)
        typed.field(board, opened)
    grid.mount(game.choose)
    typed.report(board)
    if opened:
        game.show(board, opened, top)
        return
    with top:
        frame.answer(words.past(board) + _answer(board), note=f"{_saving(board)} {_freshness(board)}".strip())
    bet_list.show(board, board.offers)
    st.html(grid.board_table(board, _mode(board), games_with_arbitrage(board)))
    frame.note(" ".join(_footnotes(board)))
    frame.download(lambda: offer_table([board], board.staking), f"board {board.period.name}")


def _mode(board: Board) -> str:
    if not board.has_market:
        return grid.FAIR
    if not board.books:
        return grid.BEST if board.period.is_over or _has_old_lines(board) else grid.TO_BEAT
    # With the books stale, the data's own line still says what to look for.
    return grid.TO_BEAT if board.is_stale and (board.lines["basis"] == Basis.DATA).any() else grid.BEST


def _has_old_lines(board: Board) -> bool:
    return bool((board.market.views["basis"] == Basis.LONG_STALE).any())


def _answer(board: Board) -> str:
    period, bets, when = board.period, board.bets, board.period.when
    if len(bets):
        best = offers_in(bets)[0]
        result = f" They made {number(board.profit, '+,.2f')}." if pd.notna(board.profit) else ""
        offer = f"{words.offer(board, best)}, with an EV of {ev_text(best.ev)}"
        return f"{count(len(bets), 'bet')} {when}; the best is {offer}.{result}"
    if not board.has_market:
        if board.lines["mean"].isna().all():
            return f"Neither a book nor the model has a line {when}."
        return f"No book has a line {when}: these are the model's fair prices, and not advice to bet."
    if not board.books and _has_old_lines(board):
        return f"No bet {when}: the data's lines are stale. Get prices, or download it again."
    if board.is_stale:
        return f"No bet {when}: the books' prices are stale.{' Get fresh ones.' * period.live}"
    if (board.offers["best"] & (board.offers["kelly"] > 0)).any():
        return f"No more to bet {when}: your limit, or your bets on these games, leave no room."
    if board.books and not board.my_books:
        return f"No bet {when}: none of your books has prices on these games. See Books and stakes."
    if board.books:
        whose = " at your books" if board.staking.books else ""
        return f"No bet {when}: no edge is large enough to trust. Here are the best prices{whose}."
    shown = "are the closing lines" if period.is_over else "is the price to beat on every side"
    return f"No bet {when} at the market's own prices: here {shown}."


def _saving(board: Board) -> str:
    if not board.books:
        return "Get prices from several books to see what shopping saves." if board.period.live else ""
    said = [words.books_in_use(board.staking.books)]
    if board.sides_elsewhere:
        said.append(f"They have no offer on {count(len(board.sides_elsewhere), 'side')} that others quote.")
    if costs := board.costs:
        said.append(f"Shopping cuts a bet's cost from {costs[0]:.1%} at any one book to {costs[1]:.1%}.")
    return " ".join(said if board.league.simulated else [*said, words.record()])


def _freshness(board: Board) -> str:
    seen = board.offers["time"][board.offers["book"].isin(board.books)].max()
    if board.period.is_over:
        return "These games are over, and are shown as they closed."
    if pd.notna(seen):
        return f"Prices of {local_time.moment(seen)}."
    snapshot = sources.in_use().snapshot
    if snapshot and board.has_market and board.period.live:
        return f"Lines as downloaded {local_time.moment(snapshot.fetched)}."
    return ""


def _footnotes(board: Board) -> list[str]:
    notes = ["Point at a price for its EV. Click a game for every book, other lines and the model's."]
    if board.period.left_out:
        notes.append(f"Left out, as in play or over: {count(board.period.left_out, 'game')}.")
    if board.model.backed:
        notes.append(f"Fair spreads and moneylines are blended with {board.model.name}.")
    if gone := board.typed_elsewhere:
        notes.append(f"Not shown: {count(gone, 'typed offer')} on other games, which may have started.")
    return notes
