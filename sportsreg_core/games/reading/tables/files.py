"""Turns a file's bytes into grids of text, whether it is delimited text, HTML, a workbook or Parquet."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import islice, zip_longest
from math import inf
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
from charset_normalizer import from_bytes

from sportsreg_core.errors import DataError
from sportsreg_core.games.reading import limits
from sportsreg_core.games.reading.tables.workbooks import FORMATS, read_sheets
from sportsreg_core.stats import Ints

_ENCODINGS = ("utf_8", "utf_16", "cp1252")
_SEPARATORS = (",", "\t", ";", "|")
_SAMPLE_LINES = 60


@dataclass(frozen=True)
class Grid:
    """Every cell as text, titles and headers included. Row 0 is the file's first."""

    name: str
    columns: list[pa.Array]
    widths: Ints | None = None
    """For delimited text, how many cells each row had."""
    separator: str | None = None


def read_grids(name: str, data: bytes) -> list[Grid]:
    """One grid for the file, or one for each sheet or HTML table that holds anything."""
    limits.check_bytes(name, len(data))
    if data.startswith(b"PAR1"):
        grids = [_parquet(name, data)]
    elif data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        with _damage(name, "a sound workbook without a password"):
            grids = _grids(name, read_sheets(name, data))
    elif re.match(r"\s*<[!?a-zA-Z]", text := decode(name, data)):
        grids = _html(name, text)
    else:
        grids = [_delimited(name, text)] if text else []
    if not (grids and grids[0].columns):
        raise DataError(f"{name}: it is empty. Choose a file with a header row and a row for each game.")
    return grids


def decode(name: str, data: bytes) -> str:
    """A file's bytes as text."""
    # The first that decodes, and not the one that reads most like prose: that garbles a lone minus sign or ½.
    fitting = from_bytes(data, cp_isolation=list(_ENCODINGS), threshold=inf)
    decoded = min(fitting, key=lambda match: _ENCODINGS.index(match.encoding), default=None)
    if decoded is None or "\0" in (text := str(decoded)):
        raise DataError(f"{name}: it is not text in UTF-8, UTF-16 or Windows encoding. {FORMATS}")
    return text.lstrip("\ufeff").rstrip("\r\n \x1a")


def _delimited(name: str, text: str) -> Grid:
    if re.match(r"\s*([\[{]\s*[{\"]|%PDF)", text):
        raise DataError(f"{name}: it is JSON or a PDF, not a table. {FORMATS}")
    limits.check_shape(name, max(text.count("\n"), text.count("\r")) - limits.HEADER_ROWS, 0)
    with _damage(name, "text with one separator and matching quotes"):
        separator, width = _separator(text)
        if width < 2:
            # Columns lined up with spaces, as text pasted from a page is.
            text = re.sub(r"(?m)^ +", "", text)
            text = re.sub(r" {2,}" if "  " in text else " ", "\t", text)
            separator, width = _separator(text)
        limits.check_shape(name, 0, width)
        if f'{separator} "' in text[:100_000]:
            # A space may come before a quoted cell. Before a doubled quote, it is inside one.
            text = re.sub(f'[{separator}] "(?!"[^{separator}\\r\\n])', f'{separator}"', text)
        return _split(name, text, separator, width)


def _separator(text: str) -> tuple[str, int]:
    """The separator that cuts the most of the first rows to one width, and that width."""
    lines = io.StringIO(text[:1_000_000], newline="").readlines()

    def fit(separator: str) -> tuple[int, int, str]:
        rows = islice(csv.reader(lines, delimiter=separator), _SAMPLE_LINES)
        widths = Counter(len(row) for row in rows if len(row) > 1)
        return (*max(((count, width) for width, count in widths.items()), default=(0, 1)), separator)

    _, width, separator = max(map(fit, _SEPARATORS))
    return separator, width


def _split(name: str, text: str, separator: str, width: int) -> Grid:
    uneven: dict[int, str] = {}

    def set_aside(row: pyarrow.csv.InvalidRow) -> str:
        uneven[row.number - 1] = row.text
        return "skip"

    names, data = [str(number) for number in range(width)], f"{text}\n".encode()
    reading = pyarrow.csv.ReadOptions(column_names=names, use_threads=False, block_size=len(data) + 1)
    parsing = pyarrow.csv.ParseOptions(delimiter=separator, newlines_in_values=True, ignore_empty_lines=False)
    parsing.invalid_row_handler = set_aside
    as_text = pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string()))
    table = pyarrow.csv.read_csv(pa.BufferReader(data), reading, parsing, as_text)
    widths = np.full(table.num_rows + len(uneven), width)
    if uneven:
        rows = [next(csv.reader([line], delimiter=separator), []) for line in uneven.values()]
        widths[list(uneven)] = [len(row) for row in rows]
        limits.check_shape(name, len(widths) - limits.HEADER_ROWS, int(widths.max()))
        others = pa.table({str(number): cells for number, cells in enumerate(_transposed(rows))})
        order = np.argsort(np.r_[np.delete(np.arange(len(widths)), list(uneven)), list(uneven)])
        table = pa.concat_tables([table, others], promote_options="default").take(order)
    return Grid(name, [column.fill_null("").combine_chunks() for column in table.columns], widths, separator)


def _transposed(rows: list[list[str]]) -> list[pa.Array]:
    return [pa.array(column, pa.string()) for column in zip_longest(*rows, fillvalue="")]


def _html(name: str, text: str) -> list[Grid]:
    """Some sites' "Excel" export is a web page."""
    import lxml.html

    limits.check(name, text.count("<"), limits.MAX_CELLS // 2, "tags")
    with _damage(name, "a web page"):
        page: Any = lxml.html.fromstring(text.encode(), parser=lxml.html.HTMLParser(encoding="utf-8"))
        sheets: dict[str, list[list[str]]] = {}
        for number, table in enumerate(page.xpath("//table[not(.//table)]"), 1):
            rows = sheets[table.get("id") or f"table {number}"] = []
            for row in table.iter("tr"):
                spans = {cell: int(cell.get("colspan") or 1) for cell in row.iter("th", "td")}
                limits.check_shape(name, len(rows), sum(spans.values()))
                rows.append([text for cell, span in spans.items() for text in [cell.text_content()] * span])
        size = sum(len(cell) for rows in sheets.values() for row in rows for cell in row)
        limits.check_bytes(name, size, unpacked=True)
    if not any(sheets.values()):
        raise DataError(f"{name}: it is a web page with no table. {FORMATS}")
    return _grids(name, sheets)


def _grids(name: str, sheets: Mapping[str, list[list[str]]]) -> list[Grid]:
    filled = {title: _transposed(rows) for title, rows in sheets.items() if rows}
    return [Grid(f"{name} [{title}]" if len(filled) > 1 else name, each) for title, each in filled.items()]


def _parquet(name: str, data: bytes) -> Grid:
    from pyarrow.parquet import ParquetFile

    with _damage(name, "a sound Parquet file"):
        about = ParquetFile(pa.BufferReader(data)).metadata
        limits.check_shape(name, about.num_rows, about.num_columns)
        size = sum(about.row_group(group).total_byte_size for group in range(about.num_row_groups))
        limits.check_bytes(name, size, unpacked=True)
        # Repeated text stays a dictionary until its full size is known.
        table = ParquetFile(pa.BufferReader(data), read_dictionary=about.schema.names).read()
        table.validate(full=True)
        coded = [part for each in table.columns if pa.types.is_dictionary(each.type) for part in each.chunks]
        sizes = (pc.sum(pc.binary_length(part.dictionary).take(part.indices)).as_py() or 0 for part in coded)
        limits.check_bytes(name, sum(sizes), unpacked=True)
        columns = [
            pa.concat_arrays([pa.array([header]), *column.cast(pa.string()).fill_null("").chunks])
            for header, column in zip(table.column_names, table.columns, strict=True)
            if not pa.types.is_nested(column.type)
        ]
    return Grid(name, columns)


@contextmanager
def _damage(name: str, wanted: str) -> Iterator[None]:
    """Each parser has errors of its own for a damaged file, and calamine's panics are not even Exceptions."""
    try:
        yield
    except (DataError, KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:
        raise DataError(f"{name}: it cannot be read as {wanted}. Open it and save it again.") from error
