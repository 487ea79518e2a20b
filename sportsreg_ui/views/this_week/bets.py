"""The board: every game's lines, and the bet that it is worth, if any."""

from math import isclose

import pandas as pd
import streamlit as st

from sportsreg_core.blend.chosen import ChosenBlend
from sportsreg_core.board.pricing import Week, open_week, price_week, week_total
from sportsreg_core.errors import MissingData
from sportsreg_core.games.league import League
from sportsreg_core.prices.odds import format_american, format_line, parse_odds
from sportsreg_ui import blends, controls, frame, navigation, sources, staking
from sportsreg_ui.cache import cached
from sportsreg_ui.charts import board as charts
from sportsreg_ui.frame import Stat
from sportsreg_ui.text import count, number, plain
from sportsreg_ui.views.this_week import book, shared

_FORMATS = {"Cover": "%.1f%%", "EV": "%+.1f%%"}
_HELP = {
    "Market": "The favourite's line, then the favourite's price and the underdog's.",
    book.LINE: "Double-click and type the team to back with your book's line, such as KC -3.",
    book.PRICE: "Your book's price for that line, such as -105 or 1.95.",
    "Bet": "Your book's offer or, without one, the better side of the market's spread.",
    "Cover": "The chance that the bet wins outright, in percent. A push returns the stake.",
    "EV": "Expected profit, in percent of the amount risked.",
    "Luck": "Teams whose last four margins stand well above or below their talent.",
}


def show(league: League) -> None:
    top, main, side = frame.layout()
    with side:
        season, week_number = shared.pick_week(league)
        model, name = blends.pick_model(league)
        week = _week(league, model, season, week_number)
        if week.games[["market", "model"]].isna().all(axis=None):
            raise MissingData(f"Neither the market nor {name} has a line for week {week_number} of {season}.")
        chosen = blends.pick_blend(week.blend)
        backed = chosen.earns_stakes or controls.toggle(
            "Back the model anyway", "back_model",
            help="Take EV and stakes from the blend, although it has not beaten the market out of sample.",
        )  # fmt: skip
        stakes = staking.staking_controls()
    labels = week.games["label"].tolist()
    week_key = f"{sources.chosen()} {season} {week_number}"
    typed = book.open_book(week_key, labels)
    offers, problems = book.read_offers(typed, week.games, league.sport)
    board = price_week(
        week, chosen.weights, back_blend=backed, offers=offers,
        kelly_fraction=stakes.fraction, bankroll=stakes.bankroll,
    )  # fmt: skip
    with top:
        _answer(board, f"week {week_number} of {season}", backed)
    with main:
        frame.chart(charts.week_lines(board), league, alt="The market's, the model's and the blend's lines")
        st.markdown(plain(f"{blends.verdict(week.blend, name)} {_whose_stakes(chosen, backed)}"))
    far_off = "is far from the market's line, so it gets no stake. Check its sign, and the news"
    problems += [f"{label}: your line {far_off}." for label in board.loc[board["far_off"], "label"]]
    if problems:
        st.warning("  \n".join(map(plain, problems)))
    _table(board, shared.luck(league, board), typed, f"book_{week_key}")
    _open_in_calculator(board)


def _answer(board: pd.DataFrame, when: str, backed: bool) -> None:
    bets, profit = week_total(board)
    priced = board.dropna(subset="ev")
    if priced.empty:
        frame.answer(f"There is no spread to bet on in {when}: these are the lines to expect.")
        return
    best = priced.loc[[priced["ev"].idxmax() if bets.empty else bets.index[0]]]
    offer, ev = _offers(best)[0], number(best["ev"].iloc[0], "+.1%")
    if bets.empty:
        tip = "" if backed else " Type your own book's lines into the table to look for one."
        sentence = f"No bet in {when}: none of the {count(len(priced), 'price')} has an edge.{tip}"
    else:
        sentence = f"{count(len(bets), 'bet')} in {when}; the best is {offer}, with an EV of {ev}."
    settled = (
        [Stat("Profit", number(profit, "+,.2f"), "as it turned out")]
        if len(bets) and pd.notna(profit)
        else []
    )
    frame.answer(
        sentence,
        Stat("Bets", str(len(bets)), f"of {count(len(board), 'game')}"),
        Stat("Staked", f"{bets['stake'].sum():,.2f}", "in all"),
        Stat("Best EV", ev, offer, "EV is only as good as the line behind it."),
        *settled,
    )


def _whose_stakes(chosen: ChosenBlend, backed: bool) -> str:
    if chosen.earns_stakes:
        return "EV and stakes come from the blend."
    if backed:
        return "EV and stakes come from the blend all the same, as you chose."
    unproved = (
        "The weight as set has not beaten it. " if chosen.blend.beats_market and chosen.gain.low <= 0 else ""
    )
    return (
        f"{unproved}So EV and stakes come from the market's view alone, and only a better price earns a bet."
    )


def _table(board: pd.DataFrame, luck: "pd.Series[str]", typed: book.Book, key: str) -> None:
    labels = board["label"].tolist()
    rows = pd.DataFrame(
        {
            "Game": labels,
            "Market": _market_lines(board),
            **{column: [typed[label][column] for label in labels] for column in (book.LINE, book.PRICE)},
            "Model": shared.favourites(board, "model_line"),
            "Blend": shared.favourites(board, "blend_line"),
            "Bet": _offers(board),
            "Cover": 100 * board["cover"].to_numpy(),
            "EV": 100 * board["ev"].to_numpy(),
            "Stake": board["stake"].to_numpy(),
            "Luck": shared.luck_notes(board, luck),
        }
    )
    rows = shared.with_results(rows, board)
    columns = {
        name: st.column_config.NumberColumn(help=_HELP.get(name), format=_FORMATS.get(name, "%.2f"))
        if name in (*_FORMATS, "Stake")
        else st.column_config.TextColumn(help=_HELP.get(name), pinned=name == "Game")
        for name in rows.columns
    }
    st.data_editor(
        rows, key=key, hide_index=True, column_config=columns, placeholder="",
        height="content" if len(rows) <= charts.MOST_GAMES else "auto",
        disabled=[name for name in rows.columns if name not in (book.LINE, book.PRICE)],
        on_change=book.take_edits, args=(key, typed, labels),
    )  # fmt: skip
    if (board["market_margin"].notna() & ~board["priced"]).any():
        frame.note("* The data has no price for this line, so the usual -110 is assumed.")
    frame.download(rows.rename(columns={"Cover": "Cover %", "EV": "EV %"}), "this_week")


def _market_lines(board: pd.DataFrame) -> list[str]:
    texts = []
    columns = ["market_margin", "home_spread_odds", "away_spread_odds", "priced"]
    for line, (margin, home, away, priced) in zip(
        shared.favourites(board, "market_margin", 2), board[columns].itertuples(index=False), strict=True
    ):
        prices = "/".join(map(format_american, (home, away) if margin >= 0 else (away, home)))
        texts.append(line and f"{line} ({prices}){'' if priced else '*'}")
    return texts


def _offers(board: pd.DataFrame) -> list[str]:
    return [
        "" if pd.isna(line) else f"{format_line(line, team)} at {format_american(odds)}"
        for team, line, odds in board[["team", "line", "odds"]].itertuples(index=False)
    ]


def _open_in_calculator(board: pd.DataFrame) -> None:
    priced = board.dropna(subset="ev")
    if priced.empty:
        return
    with st.container(horizontal=True, vertical_alignment="bottom"):
        with st.container(width=280):
            label = controls.choice(
                "Look closer at", "board_game", priced["label"].tolist(),
                default=priced["label"].iloc[priced["ev"].argmax()], help="It starts on the best EV.",
            )  # fmt: skip
        game = priced[priced["label"] == label].iloc[0]
        navigation.link(
            "ev_calculator", "Open in the EV calculator",
            calculator_view="One bet", bet="Spread", belief="Line", shade="0", push="Stake returned",
            team=game["team"], opponent=game["opponent"], my_line=f"{game['view_line']:+.3f}",
            line=f"{game['line']:+g}", odds=_exactly(game["odds"]),
            playoff=str(game["playoff"]).lower(),
        )  # fmt: skip


def _exactly(odds: float) -> str:
    """American odds are whole numbers, which most decimal prices fall between."""
    american = format_american(odds)
    return american if isclose(parse_odds(american), odds) else f"{odds:.4f}"


@cached("Setting up the week", keep=64)
def _week(league: League, model: blends.Model, season: int, week: int) -> Week:
    return open_week(
        blends.comparison(league, model, "close"), shared.margins(league, season, week), season, week
    )
