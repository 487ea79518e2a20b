"""The quotes that stood at a given time, and how far each can be trusted to show the market."""

from enum import IntEnum

import numpy as np
import pandas as pd

from sportsreg_core.games import League
from sportsreg_core.games.books import by_book, company, is_exchange
from sportsreg_core.games.quotes import (
    OUTDATED,
    TYPED_BOOK,
    UNNAMED_BOOK,
    game_positions,
    group_max,
    no_vig_slips,
)
from sportsreg_core.margins import MarginModel
from sportsreg_core.market.evidence import MOST_LIQUID_BOOK
from sportsreg_core.prices import STANDARD_ODDS
from sportsreg_core.prices.markets import MARKETS, has_line, may_be_three_way

# In real replies no book was over 14 minutes behind the rest, so one that is has stopped quoting.
MOST_BEHIND = pd.Timedelta(minutes=30)
MOST_AGE = pd.Timedelta(hours=3)
# A download renews its own line more often. Against an older one, a line that has moved looks like an edge.
MOST_OWN_AGE = pd.Timedelta(hours=12)


class Basis(IntEnum):
    """What a fair price rests on, the most trusted first."""

    BOOKS = 0
    CLOSE = 1
    DATA = 2
    """The data's own line, for a while after it was downloaded, or for good if it has no time."""
    STALE = 3
    LONG_STALE = 4
    OWN_BOOK = 5
    OTHER_MARKET = 6
    MODEL = 7
    NOTHING = 8


STALE_BASES = (Basis.STALE, Basis.LONG_STALE)


def standing_quotes(
    league: League, games: pd.DataFrame, at: pd.Timestamp | None, margins: MarginModel
) -> pd.DataFrame:
    """Each book's latest quotes on these rows of `league.games`, at a time or else at each game's start.

    No book's quote from after the start counts. Beside QUOTE_COLUMNS come the book's `company`, the `basis`
    that the quote can be for others, and whether it is `stale`, `three_way`, or has an `assumed` price.
    Where a book's own prices leave it no vig, `meant` is the price that each probably stands for.
    """
    quotes = league.quotes[league.quotes["game"].isin(games.index) & ~(league.quotes["odds"] <= 1)]
    position = game_positions(games, quotes["game"])
    starts = league.started_by.reindex(games.index).to_numpy("datetime64[ns]")[position]
    until = starts if at is None else np.fmin(starts, at.to_datetime64())
    time = quotes["time"].to_numpy("datetime64[ns]")
    own, typed = (np.asarray(quotes["book"] == book) for book in (UNNAMED_BOOK, TYPED_BOOK))
    # The data's own line on a played game is its close, which nobody knew before the start.
    close = own & games["home_score"].notna().to_numpy()[position]
    known = (typed | ~(time > until)) & ~(close & (until < starts))

    market = len(MARKETS) * position + pd.factorize(quotes["market"])[0]
    book, books = pd.factorize(quotes["book"])
    book_market = market * len(books) + book
    # NaT is the least whole number, so a quote with no time is the oldest.
    ticks = np.where(known, time, np.datetime64("NaT")).astype(np.int64)
    latest = known & (typed | (ticks == group_max(ticks, book_market)))

    counted = np.where(latest & ~typed & ~own, ticks, np.iinfo(np.int64).min)
    newest = group_max(counted, market)
    # One book that was seen later than the rest, as from a pasted sheet, does not make them stale.
    leader = group_max(np.where(counted == newest, book, -1), market)
    second = group_max(np.where(book == leader, np.iinfo(np.int64).min, counted), market)
    behind = (time < second.astype("datetime64[ns]") - MOST_BEHIND.to_timedelta64()) & ~typed
    undated = np.isnat(time) & ~np.isnat(newest.astype("datetime64[ns]")) & ~own
    age = until - time
    stale = (behind | undated | (age > MOST_AGE.to_timedelta64())) & ~own
    outdated = age > np.where(own, MOST_OWN_AGE.to_timedelta64(), OUTDATED.to_timedelta64())
    basis = np.select(
        [close, undated | outdated, own, stale],
        [Basis.CLOSE, Basis.LONG_STALE, Basis.DATA, Basis.STALE],
        Basis.BOOKS,
    )

    moneyline, odds = may_be_three_way(quotes["market"]), quotes["odds"].to_numpy()
    with_draw = group_max(latest & np.asarray(quotes["side"] == "draw"), book_market) & moneyline
    # Where draws are common, two prices that already hold a vig are "draw no bet".
    chances = np.bincount(book_market, latest / np.nan_to_num(odds, nan=np.inf))[book_market]
    three_way = moneyline & (with_draw | (margins.draws_are_common & (typed | (chances < 1))))
    # A line with no price is about even money, but not a run line, a puck line or soccer's 2.5 goals.
    even = not (league.rules.fixed_handicap or margins.draws_are_common)
    assumed = np.isnan(odds) & has_line(quotes["market"]) & ~typed & even
    odds = np.where(assumed, STANDARD_ODDS, odds)
    # Where no game ends level, a three-way price is on the score before overtime, which we do not model.
    usable = latest & (typed | ~np.isnan(odds)) & (margins.can_tie | ~with_draw)
    usable &= ~by_book(is_exchange, quotes["book"]) | (chances < MOST_LIQUID_BOOK)
    quotes = quotes.assign(odds=odds, basis=basis, stale=stale, three_way=three_way, assumed=assumed)
    quotes = quotes[np.asarray(usable, bool)].reset_index(drop=True)
    meant = no_vig_slips(quotes, margins.draws_are_common)
    return quotes.assign(company=by_book(company, quotes["book"], object), meant=meant)
