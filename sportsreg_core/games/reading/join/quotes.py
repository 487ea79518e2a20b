"""Turns columns of lines into quotes, which are audited and put beside those of the league in use."""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd

from sportsreg_core.games.league import League
from sportsreg_core.games.quotes import QUOTE_COLUMNS, UNNAMED_BOOK, game_positions
from sportsreg_core.games.reading.checks import audit_quotes
from sportsreg_core.games.reading.cleaned import quotes_in_cells
from sportsreg_core.games.reading.games.game_set import GameSet, LineColumn
from sportsreg_core.games.reading.notes import record, recording, remark
from sportsreg_core.games.reading.roles.sheet import SCORES
from sportsreg_core.prices import MARKETS
from sportsreg_core.stats.estimate import Bools
from sportsreg_core.words import listed

_MARKETS, _SIDES = ["spread", "moneyline", "total"], ["home", "away", "draw", "over", "under"]


def league_quotes(known: GameSet, onto: League | None) -> pd.DataFrame:
    """All the league's quotes, each with its `game`'s place among the known games."""
    with recording() as findings:
        quotes = quotes_in_cells(known.facts, audit_quotes(known, _quotes_of(known.lines)))
    record(*findings)
    only_prices = [line.odds and not line.sheet.headers(*SCORES) for line in known.lines]
    if only_prices and all(only_prices) and quotes.empty:
        reasons = " ".join(note.spelled() for note in findings)
        raise known.lines[-1].sheet.error(f"none of the prices can be used. {reasons}".strip())
    if onto is None or onto.quotes.empty:
        return quotes
    old = onto.quotes.assign(game=game_positions(onto.games, onto.quotes["game"]))
    return _beside(old, quotes) if len(quotes) else old


def _quotes_of(lines: Sequence[LineColumn]) -> pd.DataFrame:
    """A row a price, with the places of its `game`, its `column` among the lines and its `row` in that."""
    books = {UNNAMED_BOOK: 0}
    parts = [dict.fromkeys((*QUOTE_COLUMNS, "number", "column", "row"), np.zeros(0, int))]
    for column, line in enumerate(lines):
        parts += _coded(line, column, books) if line.target in _MARKETS else []
    quotes = {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}
    kept = _first_offers(quotes, len(books))
    quotes = {name: each[kept] for name, each in quotes.items() if name != "number"}
    labels = {"book": list(books), "market": _MARKETS, "side": _SIDES}
    texts = {name: pd.array(words, dtype="str").take(quotes[name]) for name, words in labels.items()}
    times = pd.DatetimeIndex((quotes["time"] * 1000).round().astype("datetime64[ms]"), tz="UTC")
    return pd.DataFrame(quotes | texts | {"time": times.as_unit("ns")})


def _coded(line: LineColumn, column: int, books: dict[str, int]) -> Iterator[dict[str, np.ndarray]]:
    """Each side's quotes in one column, with numbers for the words. New books are added to `books`."""
    zeros, lined = np.zeros(len(line.game), int), ~np.isnan(line.values)
    codes, names = (zeros, [line.name]) if isinstance(line.name, str) else pd.factorize(line.name)
    book = np.array([books.setdefault(name, len(books)) for name in names])[codes]
    unpriced = lined & ((book == 0) | np.isnan(list(line.odds.values())).all(axis=0))
    shared = {"game": line.game, "book": book, "time": line.sheet.column(line.sheet.header("quote_time"))}
    shared |= {"market": zeros + _MARKETS.index(line.target), "number": np.where(lined, line.values, 0)}
    shared |= {"column": zeros + column, "row": np.arange(len(zeros))}
    for side, odds in line.odds.items():
        priced = (odds > 1) & (lined | (not MARKETS[line.target].has_line))
        at = np.flatnonzero((line.game >= 0) & (priced | unpriced))
        printed = (-1 if side == "home" else 1) * line.values + 0.0
        own = {"side": zeros + _SIDES.index(side), "line": printed, "odds": odds}
        yield {name: each[at] for name, each in (shared | own).items()}


def _first_offers(quotes: dict[str, np.ndarray], books: int) -> Bools:
    """A book's market on a game comes from the first column that has it, so a price stays with its line."""
    offer = (quotes["game"] * books + quotes["book"]) * len(_MARKETS) + quotes["market"]
    _, firsts, offer = np.unique(offer, return_index=True, return_inverse=True)
    kept = quotes["column"] == quotes["column"][firsts][offer]
    # The data's own line is one line, even where a game's two rows differ.
    is_own = (quotes["book"] == 0) & np.isnan(quotes["time"])
    kept &= ~is_own | (quotes["number"] == quotes["number"][firsts][offer])
    # Each of a game's two rows may price one side, and leave the other blank.
    side, blank = offer * len(_SIDES) + quotes["side"], np.isnan(quotes["odds"])
    return np.asarray(kept & ~(blank & np.isin(side, side[kept & ~blank])))


def _beside(old: pd.DataFrame, new: pd.DataFrame) -> pd.DataFrame:
    """The data's own lines stand. A book's prices with no time give way to its next, as they are stale."""
    offers = [pd.MultiIndex.from_frame(each[["game", "book", "market"]]) for each in (old, new)]
    own, untimed = (new["book"] == UNNAMED_BOOK).to_numpy(), new["time"].isna().to_numpy()
    repeated = own & untimed & offers[1].isin(offers[0])
    stale = old["time"].isna().to_numpy() & offers[0].isin(offers[1][~own & untimed])
    if count := new.loc[repeated, "game"].nunique():
        remark(f"{count:,} games keep the market's line or price that they had.")
    if books := listed(old.loc[stale, "book"].unique()):
        remark(f"Earlier prices of {books} were replaced by the new file's.")
    return pd.concat([old[~stale], new[~repeated]])
