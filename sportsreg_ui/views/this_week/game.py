"""One game, opened: every book's prices, arbitrages and middles, alternate lines, and the line's moves."""

from typing import Any

import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from sportsreg_core.betting.board import BASIS_WORDS, Board, described, find_hedges, offers_in
from sportsreg_core.betting.logged import league_key
from sportsreg_core.market import Basis, line_history
from sportsreg_core.prices import format_favourite, price_spread
from sportsreg_core.stats import Distribution
from sportsreg_ui import controls, frame, local_time
from sportsreg_ui.charts import prices as charts
from sportsreg_ui.text import ev_text, plain
from sportsreg_ui.views import matchup
from sportsreg_ui.views.ev_calculator.hedges import amounts
from sportsreg_ui.views.this_week import bet_list, grid, words

_RUNGS = 5


def choose(game: str | None) -> None:
    """Open a game, or with None go back to the board. The address holds it, so a link opens it too."""
    if game:
        st.query_params["game"] = game
    else:
        st.query_params.pop("game", None)


def opened(board: Board, top: DeltaGenerator) -> str | None:
    """The id of the open game, if it is on this board."""
    game = st.query_params.get("game")
    if game and game not in board.period.games.index:
        top.info(plain(f"The game that was open is not on the board of {board.period.name}."))
        choose(None)
        return None
    return game


def show(board: Board, game: str, top: DeltaGenerator) -> None:
    """The view of one game, with its answer in `top`."""
    offers = board.offers[board.offers["game"] == game]
    with top:
        st.button("All games", "all_games", on_click=choose, args=(None,), icon=":material/arrow_back:")
        _answer(board, game)
    bet_list.show(board, offers)
    _any_offer(board, offers)
    if len(offers):
        st.html(grid.books_table(board, game))
    if len(board.books) > 1:
        _hedges(board, game)
    _one_market(board, game)
    st.markdown("##### Our model", anchors=False)
    matchup.show_game(board.league, game)


def _answer(board: Board, game: str) -> None:
    row: Any = board.period.games.loc[game]
    market = "moneyline" if board.league.rules.fixed_handicap else "spread"
    basis, total = board.line(game, market).basis, board.line(game, "total").fair
    when = f", {local_time.moment(row.start)}" if pd.notna(row.start) else ""
    margins = board.distribution(game, market)
    if margins is None:
        frame.answer(f"{row.label}{when}: neither a book nor the model has a line.")
        return
    source = BASIS_WORDS[basis]
    if board.model.backed and basis != Basis.MODEL:
        source += " and the model"
    points = f", with a total of {total:.1f}" if pd.notna(total) else ""
    frame.answer(f"{row.label}{when}: by {source}, the fair line is {_line(board, margins, row)}{points}.")
    own = board.models_own(game)
    lines = {
        board.model.name: _line(board, own, row) if own and basis != Basis.MODEL else "",
        "Opening line": format_favourite(row.open_margin, row.home, row.away),
    }
    frame.note(" ".join(f"{name}: {line}." for name, line in lines.items() if line))


def _line(board: Board, margins: Distribution, game: Any) -> str:
    """A fair spread or, where the handicap never moves, the home side's fair moneyline."""
    if board.league.rules.fixed_handicap:
        return f"{game.home} at {board.staking.price(price_spread(margins, 0).fair_odds)}"
    return format_favourite(margins.fair_margin, game.home, game.away)


def _hedges(board: Board, game: str) -> None:
    hedges = find_hedges(board, game)
    if not hedges:
        frame.note("Your books have no arbitrage or middle on this game.")
    for hedge in hedges:
        parts = zip(hedge.offers, hedge.shares, strict=True)
        bets = " and ".join(f"{share:.1%} on {words.offer(board, offer)}" for offer, share in parts)
        middle = f"The middle lands {hedge.chance:.1%} of the time. " if hedge.chance else ""
        worth = f"from {ev_text(hedge.worst)} to {ev_text(hedge.best)}, for an EV of {ev_text(hedge.ev)}"
        kind = "Arbitrage" if hedge.is_arbitrage else "Middle"
        st.markdown(f"**{kind}.** Put {plain(bets)}. {middle}It makes {worth}.")
    if hedges and hedges[0].is_arbitrage:
        rows = described(board, pd.DataFrame(hedges[0].offers)).assign(league=league_key(board.league))
        amounts(rows, hedges[0].shares, f"arbitrage {game}")


@st.fragment
def _any_offer(board: Board, offers: pd.DataFrame) -> None:
    priced = offers_in(offers[offers["odds"].notna() & ~offers["assumed"]])
    by_key = {offer.key: offer for offer in sorted(priced, key=lambda offer: not offer.mine)}
    if not by_key:
        return
    # With other offers comes another list, which opens on its own best.
    key = st.selectbox(
        "Look closer at", list(by_key), 0, lambda key: words.offer(board, by_key[key]),
        f"board_offer {hash(tuple(by_key))}", "Any offer on this game, the best EV first.", width=420,
    )  # fmt: skip
    if not bet_list.is_listed(by_key[key]):
        bet_list.one(board, by_key[key], "closer")


@st.fragment
def _one_market(board: Board, game: str) -> None:
    ladder = board.ladder(_RUNGS, game)
    markets = {grid.market_name(market, board.league.sport): market for market in ladder["market"].unique()}
    if not markets:
        return
    name = controls.switch("Market", "game_market", list(markets), help="For the table and the chart below.")
    market, row = markets[name], board.period.games.loc[game].to_dict()
    left, right = st.columns(2)
    left.html(grid.ladder_table(board, ladder[ladder["market"] == market]))
    with right:
        history = line_history(board.league, game, market, board.market.models)
        if len(history) > 1:
            figure = charts.line_moves(history.tz_convert(local_time.zone()), market, row["home"])
            frame.chart(figure, board.league, alt="Each book's fair line over time", subject=row["label"])
        else:
            frame.note("Get prices more than once to see how the line moves.")
