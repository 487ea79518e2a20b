"""Tables as CSV that a spreadsheet opens without running any of it."""

import pandas as pd

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def to_csv(table: pd.DataFrame) -> bytes:
    """Text that a spreadsheet would take for a formula gets a leading apostrophe; the index is left out."""
    safe = table.map(_inert).rename(columns=_inert)
    # Excel needs the byte-order mark to read accents.
    return safe.to_csv(index=False, lineterminator="\r\n").encode("utf-8-sig")


def _inert(cell: object) -> object:
    return f"'{cell}" if isinstance(cell, str) and cell.startswith(_FORMULA_STARTS) else cell
