"""Quotes, a row for each price of each book, and the one line a market that `League.games` shows of them."""

import numpy as np
import pandas as pd

from sportsreg_core.games.books import by_book, is_exchange
from sportsreg_core.prices.typos import MOST_BOOK
from sportsreg_core.stats import Ints

# `time` is when the price was seen, and is missing where the data gives a line without saying when. `line` is
# as printed for that side, and missing on a moneyline. `odds` are decimal, and missing where only the line
# is known.
QUOTE_COLUMNS = {
    "game": "str", "book": "str", "time": "datetime64[ns, UTC]", "market": "str", "side": "str",
    "line": "float64", "odds": "float64",
}  # fmt: skip
UNNAMED_BOOK = "Market"
"""The book of the data's own line, such as a download's closing line."""
TYPED_BOOK = "Typed"
"""The book of an offer that the user typed: a price to be judged, and no part of the market."""

OUTDATED = pd.Timedelta(days=1)
"""A price this much older than its market's newest no longer says where the market is."""

# For each market, the columns of `League.games` that hold its line and each side's price.
_SUMMARY = {
    "spread": ("market_margin", {"home": "home_spread_odds", "away": "away_spread_odds"}),
    "moneyline": (None, {"home": "home_moneyline", "away": "away_moneyline", "draw": "draw_moneyline"}),
    "total": ("market_total", {"over": "over_odds", "under": "under_odds"}),
}
SUMMARY_COLUMNS = [name for line, prices in _SUMMARY.values() for name in (line, *prices.values()) if name]
_SIDES = ["home", "over", "away", "under", "draw"]  # two first sides, two second sides, and the third
_NO_QUOTES = pd.DataFrame({name: pd.Series(dtype=kind) for name, kind in QUOTE_COLUMNS.items()})


def as_quotes(*tables: pd.DataFrame) -> pd.DataFrame:
    """The tables as one, with just QUOTE_COLUMNS and no row twice."""
    typed = [_typed(table) for table in tables if len(table)]
    return pd.concat(typed).drop_duplicates(ignore_index=True) if typed else _NO_QUOTES.copy()


def _typed(table: pd.DataFrame) -> pd.DataFrame:
    table = table.reindex(columns=list(QUOTE_COLUMNS))
    if str(table["time"].dtype) != QUOTE_COLUMNS["time"]:
        table["time"] = pd.to_datetime(table["time"], utc=True, cache=False)
    return table.astype({name: kind for name, kind in QUOTE_COLUMNS.items() if table[name].dtype != kind})


def quotes_in(games: pd.DataFrame, book: str = UNNAMED_BOOK) -> pd.DataFrame:
    """One book's quotes, from a row a game with any of SUMMARY_COLUMNS."""
    wide, tables = games.reindex(columns=SUMMARY_COLUMNS).astype(float), []
    for market, (number, prices) in _SUMMARY.items():
        for side, price in prices.items():
            if wide[number or price].isna().all():
                continue
            rows = wide.dropna(subset=number or price)
            line = (-1 if side == "home" else 1) * rows[number] + 0.0 if number else np.nan
            columns = {"game": rows.index, "book": book, "market": market, "side": side}
            tables.append(pd.DataFrame(columns | {"line": line, "odds": rows[price]}))
    return as_quotes(pd.concat(tables)) if tables else as_quotes()


def latest_quotes(quotes: pd.DataFrame) -> pd.DataFrame:
    """Each book's newest quotes on each side of each market, and every typed offer.

    A quote with no time is the oldest.
    """
    if quotes["time"].isna().all():
        return quotes
    newest = quotes.groupby(["game", "book", "market", "side"])["time"].transform("max")
    return quotes[(quotes["time"] == newest) | newest.isna() | (quotes["book"] == TYPED_BOOK)]


def no_vig_slips(quotes: pd.DataFrame, draws: bool = False) -> "pd.Series[float]":
    """Where one book's prices on a market add up to 100% or less, the price that each probably stands for.

    That is the price with a lost minus put back, if this leaves a usual vig, and otherwise the price itself.
    Sound prices give NaN. Pass one look at each book; with `draws`, a moneyline has three sides.
    """
    number = quotes["line"].mask(quotes["side"] == "home", -quotes["line"]) + 0.0
    markets = quotes.groupby(["game", "book", "market", number], dropna=False, sort=False).ngroup().to_numpy()

    def summed(values: np.ndarray) -> np.ndarray:
        return np.bincount(markets, values)[markets]

    chance = 1 / quotes["odds"].to_numpy()
    with_minus = np.maximum(chance, 1 - chance)
    book, sides = summed(chance), summed(np.ones(len(quotes)))
    three_way = (summed(np.asarray(quotes["side"] == "draw")) > 0) | (draws & number.isna().to_numpy())
    whole = (sides == 2 + three_way) & quotes["market"].isin(_SUMMARY).to_numpy()
    slip = whole & (book < 1 + 1e-9) & ~by_book(is_exchange, quotes["book"])
    # The minus may be lost from this price alone, or from both.
    repaired = np.array([book - chance + with_minus, summed(with_minus)])
    lost_minus = ((repaired > 1 + 1e-9) & (repaired < MOST_BOOK)).any(axis=0)
    return pd.Series(1 / np.where(lost_minus, with_minus, chance), quotes.index).where(slip)


def as_starts(*tables: pd.DataFrame) -> pd.DataFrame:
    """A feed's `start` for each `game`, with when it was `seen`: of several, the one seen last."""
    rows = pd.concat(
        [table.reindex(columns=["game", "start", "seen"]) for table in tables or [pd.DataFrame()]]
    )
    times = {name: pd.to_datetime(rows[name], utc=True).dt.as_unit("ns") for name in ("start", "seen")}
    rows = rows.astype({"game": "str"}).assign(**times).dropna().sort_values("seen", kind="stable")
    return rows.drop_duplicates("game", keep="last").sort_values("game", ignore_index=True)


def with_summary(games: pd.DataFrame, quotes: pd.DataFrame) -> pd.DataFrame:
    """`games` with SUMMARY_COLUMNS worked out from the quotes.

    Each market shows one book's line with that book's own prices. It is the middle one of the books' latest,
    but the data's own line stands where that is the close of a played game, or no book's is current.
    """
    summary = {name: np.full(len(games), np.nan) for name in SUMMARY_COLUMNS}
    if quotes.empty:
        return games.assign(**summary)
    quotes = latest_quotes(quotes[(quotes["book"] != TYPED_BOOK) & ~by_book(is_exchange, quotes["book"])])
    offers = group_offers(quotes.assign(game=game_positions(games, quotes["game"])))[1]
    game, number, own = offers["game"], offers["number"], offers["unnamed"]
    market = _numbered(game, offers["market"])

    # `tilt` is how much likelier the first side is. Of a book's alternate lines, the main one is most even.
    tilt = 1 / offers["odds"][0] - 1 / offers["odds"][1]
    evenest, main = np.lexsort((number, np.abs(tilt))), np.zeros(len(game), bool)
    main[evenest[np.unique(_numbered(market, offers["book"])[evenest], return_index=True)[1]]] = True

    time = np.where(main, offers["time"], np.nan)
    current = time > group_max(time, market) - OUTDATED.total_seconds()
    played = games["home_score"].notna().to_numpy()[game]
    rank = np.select([~main, own & played, current & ~own, own], [-1, 3, 2, 1], 0)
    order = np.lexsort((offers["book"], tilt, number, market))
    order = order[(rank == group_max(rank, market))[order]]
    _, firsts, counts = np.unique(market[order], return_index=True, return_counts=True)
    middle = order[firsts + counts // 2]

    for place, (line, prices) in enumerate(_SUMMARY.values()):
        shown = middle[offers["market"][middle] == place]
        for name, values in zip([line, *prices.values()], [number, *offers["odds"]], strict=False):
            if name:
                summary[name][game[shown]] = values[shown]
    return games.assign(**summary)


def group_offers(quotes: pd.DataFrame, *, by_time: bool = False) -> tuple[Ints, dict[str, np.ndarray]]:
    """Each quote's offer, which is one book's sides of one line; and arrays with an entry an offer.

    `market` is 0 for a spread, 1 for a moneyline and 2 for a total, `number` is the home side's margin or the
    total, and `odds` has a row for the first side, the second and the draw. Offers that a book made on one
    game, and with `by_time` at one time, share a `moment`. The quotes' `game` must be a position.
    """
    side, line = _positions(pd.Index(_SIDES), quotes["side"]), np.nan_to_num(quotes["line"].to_numpy())
    time = (quotes["time"] - pd.Timestamp(0, tz="UTC")).dt.total_seconds().to_numpy()
    game, book = quotes["game"].to_numpy(), pd.factorize(quotes["book"], sort=True)[0]
    market, number = _positions(pd.Index(_SUMMARY), quotes["market"]), np.where(side == 0, -line, line) + 0.0
    moment = _numbered(game, book, time) if by_time else _numbered(game, book)
    offer = _numbered(moment, market, number)
    each = {"game": game, "book": book, "market": market, "number": number, "moment": moment}
    each |= {"time": group_max(time, offer), "unnamed": np.asarray(quotes["book"] == UNNAMED_BOOK)}
    firsts, priced = np.unique(offer, return_index=True)[1], quotes["odds"].notna().to_numpy() & (side >= 0)
    odds = np.full((3, len(firsts)), np.nan)
    odds[side[priced] // 2, offer[priced]] = quotes["odds"].to_numpy()[priced]
    return offer, {name: values[firsts] for name, values in each.items()} | {"odds": odds}


def game_positions(games: pd.DataFrame, ids: "pd.Series[str] | np.ndarray") -> np.ndarray:
    """The position in `games` of each id, or -1."""
    return _positions(games.index, ids)


def _positions(labels: "pd.Index[str]", values: "pd.Series[str] | np.ndarray") -> np.ndarray:
    codes, distinct = pd.factorize(values, use_na_sentinel=False)
    return np.asarray(labels.get_indexer(pd.Index(distinct))[codes])


def _numbered(*keys: np.ndarray) -> Ints:
    """A number from 0 for each combination of the keys."""
    numbers = np.zeros(len(keys[0]), np.int64)
    for codes, distinct in (pd.factorize(key, use_na_sentinel=False) for key in keys):
        numbers = pd.factorize(numbers * len(distinct) + codes)[0]
    return numbers


def group_max(values: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """For each value, the greatest in its group, passing over NaN. Groups are numbered from 0."""
    greatest = np.empty(groups.max(initial=0) + 1, values.dtype)
    greatest[groups] = values
    np.fmax.at(greatest, groups, values)
    return np.asarray(greatest[groups])
