"""The board and a game's books as HTML tables, which become cards on a phone. All text is escaped here."""

from collections.abc import Callable, Collection, Iterable
from html import escape
from itertools import chain, product
from math import isfinite
from pathlib import Path
from typing import Any

import pandas as pd
import streamlit as st

from sportsreg_core.betting.board import DOUBTS, Board, Offer, next_price, offers_in
from sportsreg_core.games import sport_facts
from sportsreg_core.market import Basis
from sportsreg_core.prices import MARKETS, format_line
from sportsreg_ui import local_time
from sportsreg_ui.text import ev_text
from sportsreg_ui.views.this_week import words

STYLE = Path(__file__).with_suffix(".css")
_JS = STYLE.with_suffix(".js").read_text(encoding="utf-8")
_SIDES = {"spread": ("away", "home"), "total": ("over", "under"), "moneyline": ("away", "home", "draw")}
BEST, TO_BEAT, FAIR = "best offer", "bet at this price or better", "by the model"


def mount(on_open: Callable[[str], None]) -> None:
    """Call `on_open` with the id of a game that is clicked."""
    key = "board_clicks"
    st.components.v2.component(key, js=_JS)(
        key=key, on_game_change=lambda: on_open(st.session_state[key]["game"])
    )


def market_name(market: str, sport: str | None) -> str:
    """A market as the sport calls it."""
    facts = sport_facts(sport)
    if MARKETS[market].is_handicap and facts.fixed_handicap:
        return "Run line" if facts.score_name == "run" else "Puck line"
    return "Handicap" if MARKETS[market].is_handicap and facts.score_name == "goal" else market.capitalize()


def board_table(board: Board, mode: str, arbitrage: Collection[str]) -> str:
    """A row a game, with each market's sides in one of the modes BEST, TO_BEAT and FAIR."""
    best = {offer.game_side: offer for offer in offers_in(board.offers[board.offers["best"]])}
    # Where every side has its offer, nothing else need be priced. A past market with none is left out.
    markets = {market for _, market, _ in best} & set(_SIDES) if board.period.is_over and best else _SIDES
    both_sides = product(board.period.games.index, markets, (0, 1))
    complete = mode == BEST and all((game, name, _SIDES[name][at]) in best for game, name, at in both_sides)
    usual = best if complete else {bet.game_side: bet for bet in offers_in(board.ladder(0))}
    quoted = {market for _, market, _ in (*usual, *best)}
    titles = {market: market_name(market, board.league.sport) for market in _SIDES if market in quoted}
    rows, zone = [], str(local_time.zone()).replace("_", " ")
    game: Any
    for game in board.period.games.itertuples():
        has_draw = (game.Index, "moneyline", "draw") in usual
        cells = [_tag("th", _game(game, has_draw, game.Index in arbitrage))]
        for market, title in titles.items():
            sides = []
            for side in _SIDES[market]:
                key, who = (game.Index, market, side), getattr(game, side, side.capitalize())
                if bet := usual.get(key) or best.get(key):
                    sides.append(_side(board, mode, who, best.get(key), bet))
                elif side != "draw":
                    # An empty side keeps its place, or the other would slide onto its team's row.
                    sides.append(_tag("div", css="side"))
            cells.append(_tag("td", *sides, css=market, data_title=f"{title}: {mode}"))
        rows.append(_tag("tr", *cells, data_game=str(game.Index)))
    head = [("Game", zone), *((title, mode) for title in titles.values())]
    return _table("board", head, rows)


def _game(game: Any, draw: bool, arbitrage: bool) -> str:
    start = game.start.tz_convert(local_time.zone()) if pd.notna(game.start) else None
    day = start or game.date
    when = f"{day:%a} {day.day} " if pd.notna(day) else ""
    home = f"{'v' if game.neutral else 'at'} {game.home}"
    names = [
        _span("team", name) + _span("note", f"{score:g}" if isfinite(score) else "")
        for name, score in ((game.away, game.away_score), (home, game.home_score))
    ]
    if draw:
        names.append(_span("draw", "Draw"))
    if arbitrage:
        names.append(_span("flag", "Arbitrage"))
    clock = _tag("span", when, f"<br>{start:%H:%M}" if start else "", css="when")
    return _tag("button", clock, _tag("span", *names, css="teams"), aria_label=f"Open {game.label}")


def _side(board: Board, mode: str, who: str, offer: Offer | None, usual: Offer) -> str:
    """One side of one market: its line, a price, and a word on that price."""
    if offer and (mode == BEST or offer.stake > 0):
        return _quote(board, offer, who, words.book(offer), _mark(offer))
    if usual.basis == Basis.MODEL:
        return _quote(board, usual._replace(odds=usual.fair_odds), who, f"wins {usual.win:.0%}", "model")
    if mode != BEST:
        now = f"now {board.staking.price(offer.odds)}" if offer and offer.selection == usual.selection else ""
        return _quote(board, usual._replace(odds=next_price(usual.least_odds)), who, now)
    why = "not at your books" if usual.game_side in board.sides_elsewhere else "no price"
    return _quote(board, usual, who, why)


def _mark(offer: Offer) -> str:
    if offer.stake > 0:
        return f"Bet {offer.stake:,.2f}"
    if offer.made:
        return "made"
    if offer.held in DOUBTS:
        return "check"
    return "" if offer.usable or offer.assumed or not isfinite(offer.odds) else "stale"


def _quote(board: Board, bet: Offer, who: str, note: str, mark: str = "", css: str = "") -> str:
    """A line and a price, which look different, with the bet's worth on hover."""
    rules = MARKETS[bet.market]
    line = format_line(bet.line) if rules.is_handicap else f"{bet.side[0]}{bet.line:g}"
    price = "" if bet.assumed else board.staking.price(bet.odds)
    ev = f"EV {ev_text(bet.ev)}. " if isfinite(bet.ev) and price else ""
    held = f" No stake: {bet.held}." if bet.held else ""
    boxed = "price" if bet.usable else "price unusable"
    parts = {"who": who, "line": line if rules.has_line else "", boxed: price, "note": note, "mark": mark}
    spans = (_span(name, text) for name, text in parts.items() if text)
    css = "bet" if bet.stake > 0 else css
    return _tag("div", *spans, css=f"side {css}", title=ev + words.worth(board, bet) + held)


def books_table(board: Board, game: str) -> str:
    """A row a book and a column a side, with each offer's EV. The best of the user's books stand out."""
    offers, teams = offers_in(board.offers[board.offers["game"] == game]), board.period.games.loc[game]
    quoted = {offer.game_side for offer in offers}
    columns = [key for market in _SIDES for side in _SIDES[market] if (key := (game, market, side)) in quoted]

    def cell(book: str, key: tuple[str, str, str]) -> str:
        quotes = []
        for offer in (offer for offer in offers if offer.book == book and offer.game_side == key):
            ev = ev_text(offer.ev) if offer.usable and isfinite(offer.ev) else _mark(offer)
            quotes.append(_quote(board, offer, "", ev, css="best" if offer.best else ""))
        return _tag("td", *quotes, css=key[1])

    mine, rows = {offer.book: offer.mine for offer in offers}, []
    for book in sorted(mine, key=str.casefold):
        name = _tag("th", escape(book), css="" if mine[book] else "note")
        rows.append(_tag("tr", name, *(cell(book, key) for key in columns)))
    head = [
        (str(teams.get(side, side.capitalize())), market_name(market, board.league.sport))
        for _, market, side in columns
    ]
    return _table("books", [("Book", ""), *head], rows)


def ladder_table(board: Board, ladder: pd.DataFrame) -> str:
    """One market's rungs of `Board.ladder`, with a row for both sides of each line, or for each moneyline."""
    market, no_advice = ladder["market"].iloc[0], ladder["least_odds"].isna().all()
    across = 2 if MARKETS[market].has_line else 1
    rungs = offers_in(ladder.sort_values(["number", "side"]))

    def cells(rung: Offer) -> list[str]:
        price = board.staking.price(rung.fair_odds if no_advice else next_price(rung.least_odds))
        return [rung.selection.name(*board.league.teams_of(rung.game)), f"{rung.win:.1%}", price]

    lines = [rungs[at : at + across] for at in range(0, len(rungs), across)]
    rows = [[*chain(*map(cells, sides)), f"{sides[0].push:.1%}"] for sides in lines]
    return text_table(["Bet", "Wins", "Fair price" if no_advice else "Bet at"] * across + ["Push"], rows)


def text_table(names: list[str], rows: Iterable[Iterable[str]]) -> str:
    """A small table of text, with its prices boxed."""
    styles = ["price" if name in ("Fair price", "Bet at") else "" for name in names]
    cells = ((_tag("td", _span(css, text)) for css, text in zip(styles, row, strict=True)) for row in rows)
    return _table("books", [(name, "") for name in names], [_tag("tr", *row) for row in cells])


def _table(classes: str, head: Iterable[tuple[str, str]], rows: list[str]) -> str:
    headings = (_tag("th", escape(str(name)), " ", _span("note", note)) for name, note in head)
    return _tag("div", _tag("table", _tag("thead", _tag("tr", *headings)), _tag("tbody", *rows)), css=classes)


def _span(classes: str, text: object) -> str:
    return f'<span class="{classes}">{escape(str(text))}</span>'


def _tag(name: str, *html: str, css: str = "", **attributes: str) -> str:
    """An element around HTML, with its classes and other attributes, which are text."""
    named = {"class": css} | attributes
    written = "".join(f' {key.replace("_", "-")}="{escape(text)}"' for key, text in named.items() if text)
    return f"<{name}{written}>{''.join(html)}</{name}>"
