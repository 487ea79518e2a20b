"""Splits cells that hold several facts, such as "BOS @ NYK" or "W 24-17", into columns of their own."""

import re

import pyarrow as pa

from sportsreg_core.games.reading.layouts import key, rules
from sportsreg_core.games.reading.table import Table

_LONGEST = 200
_OPTIONAL = ("site", "outcome", "ties")


def unpack(table: Table) -> dict[str, str]:
    """Add the new columns to the table, and return their headers by role."""
    unpacked: dict[str, str] = {}
    for header in list(table.cells):
        name = key(table.groups.get(header, ("", header))[1])
        for packed in rules("columns")["packed"]:
            if name in packed["headers"] and _is_packed(table, header, packed):
                for role, added in _split(
                    table, header, re.compile(packed["pattern"], re.IGNORECASE)
                ).items():
                    unpacked.setdefault(role, added)
                if not packed.get("keep") and header not in table.choices.get("columns", {}):
                    table.roles[header] = "ignore"
    return unpacked


def _is_packed(table: Table, header: str, packed: dict[str, str]) -> bool:
    sample = [text[:_LONGEST] for text in table.column(header).sample()]
    marked = any(re.fullmatch(packed.get("needs", ".*"), text, re.IGNORECASE) for text in sample)
    fitting = sum(bool(re.fullmatch(packed["pattern"], text, re.IGNORECASE)) for text in sample)
    return marked and 2 * fitting >= len(sample)


def _split(table: Table, header: str, pattern: re.Pattern[str]) -> dict[str, str]:
    column = table.column(header)
    matches = [pattern.fullmatch(text[:_LONGEST]) for text in column.texts]
    added = {}
    for role in pattern.groupindex:
        # A cell that does not fit is kept whole, so that its row is not passed over in silence.
        texts = [
            (match[role] or "") if match else "" if role in _OPTIONAL else text
            for match, text in zip(matches, column.texts, strict=True)
        ]
        if any(texts):
            added[role] = f"{header}: {role.replace('_', ' ')}"
            table.cells[added[role]] = pa.array(texts).take(column.codes)
    return added


def join_date(table: Table) -> None:
    """The reverse, for a date in separate columns. "Year" is then the calendar's, and not the season."""
    year = [header for header in table.cells if key(header) == "year"][:1]
    pieces = [table.text(header) for header in year + table.headers("month") + table.headers("day_of_month")]
    header = "Month and day"
    table.cells[header] = pa.array([("-" if year else "/").join(date) for date in zip(*pieces, strict=True)])
    table.roles |= {header: "date", **dict.fromkeys(year, "ignore")}
    table.choices = {"date_order": "month_first", **table.choices}
