"""Tables as CSV that a spreadsheet opens without running any of it."""

import re
from math import floor, isfinite, log10

import pandas as pd

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
_SIGNED_NUMBER = re.compile(r"[+-][0-9]*\.?[0-9]+%?")
_DIGITS, _FEWEST_DECIMALS, _MOST_DECIMALS = 4, 2, 6


def to_csv(table: pd.DataFrame) -> bytes:
    """A table as CSV, without its index; text that a spreadsheet would run gets a leading apostrophe."""
    safe = table.map(_inert).rename(columns=_inert)
    # Excel needs the byte-order mark to read accents.
    return safe.to_csv(index=False, lineterminator="\r\n").encode("utf-8-sig")


def rounded(table: pd.DataFrame) -> pd.DataFrame:
    """A table with its figures rounded to four significant digits, and between two and six decimals."""
    return table.map(_round)


def file_stem(*parts: str) -> str:
    """A file name without its ending, such as "nfl-sample-hot-and-cold", that any system accepts."""
    return "-".join(re.findall(r"[^\W_]+", " ".join(parts).lower().replace("'", "")))[:100]


def _round(cell: object) -> object:
    if not isinstance(cell, float) or not isfinite(cell):
        return cell
    if cell.is_integer():
        return str(int(cell))  # as text, or its column would bring back the ".0"
    decimals = _DIGITS - 1 - floor(log10(abs(cell)))
    return round(cell, min(max(decimals, _FEWEST_DECIMALS), _MOST_DECIMALS)) or 0.0


def _inert(cell: object) -> object:
    runs = isinstance(cell, str) and cell.startswith(_FORMULA_STARTS) and not _SIGNED_NUMBER.fullmatch(cell)
    return f"'{cell}" if runs else cell
