"""The prices in football-data.co.uk's files, whose headers join a book's code to a market's."""

import numpy as np
import pandas as pd

from sportsreg_core.games.quotes import quotes_in
from sportsreg_core.games.reading.vocabulary import publishers
from sportsreg_core.shipped import read_toml
from sportsreg_core.stats import Floats

_TOTAL = 2.5
_TUESDAY, _FRIDAY = 1, 4


def average_lines(rows: pd.DataFrame) -> pd.DataFrame:
    """Each game's average prices: at the close where the file has that, and else a day or two before.

    The early handicap and total are also the opening lines, where a close follows or will.
    """
    closing, early = _prices(rows, "AvgC", "AHCh"), _prices(rows, "Avg", "AHh")
    before_2019 = _prices(rows, "BbAv", "BbAHh")
    opening = early.mask(closing.isna().mul(rows["home_score"].notna(), axis=0)).filter(regex="market|odds")
    opening = opening.rename(columns=lambda name: f"open_{name.removeprefix('market_')}")
    return closing.fillna(early).fillna(before_2019).join(opening)


def book_quotes(rows: pd.DataFrame, *, closing: bool) -> pd.DataFrame:
    """Every book's closing prices, or its earlier ones, as quotes whose `game` is the row's label."""
    mark = "C" if closing else ""
    stale = next(layout.stale for layout in publishers() if layout.name == "football-data.co.uk")
    books = {
        name: _prices(rows[rows["Date"] < stale[name]] if name in stale else rows, code + mark, f"AH{mark}h")
        for code, name in read_toml("books")["football_data"].items()
    }
    wide = pd.concat(books, names=["book", "game"]).reset_index()
    quotes = quotes_in(wide)
    source = wide.loc[quotes["game"].astype(int)].set_axis(quotes.index)
    return quotes.assign(game=source["game"].astype("str"), book=source["book"])


def collected(first_day: pd.Timestamp, time_zone: str | None) -> pd.Timestamp:
    """The earliest time of a fixtures file's prices, which are taken on Friday and Tuesday afternoons."""
    days_before = min((first_day.weekday() - day) % 7 for day in (_TUESDAY, _FRIDAY))
    noon = first_day - pd.Timedelta(days=days_before) + pd.Timedelta(hours=12)
    return noon.tz_localize(time_zone).tz_convert("UTC")


def _prices(rows: pd.DataFrame, code: str, handicap: str) -> pd.DataFrame:
    """One book's result, handicap and total as columns of `League.games`. Each market is whole or blank."""
    short = code.replace("PS", "P")  # Pinnacle's code outside the result market

    def number(header: str) -> Floats:
        cells = rows[header] if header in rows else np.full(len(rows), np.nan)
        return np.asarray(pd.to_numeric(cells, errors="coerce"), float)

    def market(lines: dict[str, Floats], **headers: str) -> dict[str, Floats]:
        odds = {name: number(header) for name, header in headers.items()}
        whole = np.all([*(price > 1 for price in odds.values()), *map(np.isfinite, lines.values())], axis=0)
        return {name: np.where(whole, values, np.nan) for name, values in (odds | lines).items()}

    # The file's handicap is the home side's, so it is negative when that side is favoured.
    margin, total = {"market_margin": 0 - number(handicap)}, {"market_total": np.full(len(rows), _TOTAL)}
    return pd.DataFrame(
        market({}, home_moneyline=f"{code}H", draw_moneyline=f"{code}D", away_moneyline=f"{code}A")
        | market(margin, home_spread_odds=f"{short}AHH", away_spread_odds=f"{short}AHA")
        | market(total, over_odds=f"{short}>{_TOTAL}", under_odds=f"{short}<{_TOTAL}"),
        rows.index,
    )
