"""The cells of an xlsx or xls workbook as text, once it is known to unpack within the limits."""

import io
import posixpath
import re
import zipfile
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from datetime import timedelta
from string import digits
from sys import intern
from xml.etree import ElementTree

from sportsreg_core.errors import DataError
from sportsreg_core.games.reading import limits

FORMATS = "Save it as CSV, xlsx or Parquet."
_SHARED_TEXT = re.compile(rb"""\st\s*=\s*["']s["'][^>]*>\s*<(?:\w+:)?v[^>]*>\s*(\d{1,9})""")
_BUILT_IN_PERCENTS = {"9": "0%", "10": "0.00%"}

_Cell = tuple[str, int, int]
"""A sheet's title, a row and a column, counted from 0."""


def read_sheets(name: str, data: bytes) -> dict[str, list[list[str]]]:
    """The rows of each visible sheet, by its title."""
    from python_calamine import CalamineWorkbook, SheetVisibleEnum

    check, percents = (_check_xlsx, _xlsx_percents) if data.startswith(b"PK") else (_check_xls, _xls_percents)
    check(name, data)
    book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    shown = [sheet.name for sheet in book.sheets_metadata if sheet.visible == SheetVisibleEnum.Visible]
    loaded = (book.get_sheet_by_name(title, load_merged_cells=False) for title in shown)
    sheets = {sheet.name: sheet.to_python(skip_empty_area=False) for sheet in loaded}
    # A cell that shows 45% holds 0.45, and calamine does not give its format.
    for title, row, column in percents(data):
        with suppress(LookupError):  # the cell is empty, or its sheet is hidden
            if isinstance(share := sheets[title][row][column], int | float):
                sheets[title][row][column] = f"{_cell_text(round(100.0 * share, 12))}%"
    return {title: [[intern(_cell_text(cell)) for cell in row] for row in sheets[title]] for title in shown}


def _cell_text(cell: object) -> str:
    if isinstance(cell, timedelta):
        # A spreadsheet takes 32:54 for hours and minutes.
        minutes, seconds = divmod(round(cell.total_seconds()), 60)
        return f"{minutes // 60}:{minutes % 60:02}:{seconds:02}"
    if not isinstance(cell, float):
        return str(cell)
    # A fourth decimal keeps a true 1.234 from looking like thousands.
    return str(int(cell)) if cell.is_integer() else re.sub(r"\.\d{3}$", r"\g<0>0", str(cell))


def _is_percent(number_format: str) -> bool:
    """A percent sign that is quoted or escaped is only a label, and multiplies nothing."""
    return "%" in re.sub(r'"[^"]*"|[\\_*].', "", number_format)


def _xls_percents(data: bytes) -> Iterator[_Cell]:
    import xlrd  # type: ignore[import-untyped]

    book = xlrd.open_workbook(
        file_contents=data, formatting_info=True, on_demand=True, ragged_rows=True, logfile=io.StringIO()
    )
    formats = {xf.xf_index: book.format_map[xf.format_key].format_str or "" for xf in book.xf_list}
    styles = {style for style, code in formats.items() if _is_percent(code)}
    for sheet in book if styles else ():
        for row, cells in enumerate(sheet.get_rows()):
            yield from ((sheet.name, row, at) for at, cell in enumerate(cells) if cell.xf_index in styles)


def _xlsx_percents(data: bytes) -> Iterator[_Cell]:
    archive = zipfile.ZipFile(io.BytesIO(data))

    def listed(part: str, path: str) -> Iterator[dict[str, str]]:
        return (attributes for own, attributes in _xml_tags(archive, part) if own == path)

    codes = {each["numFmtId"]: each["formatCode"] for each in listed("styles.xml", "numFmts/numFmt")}
    percent_ids = {id for id, code in (_BUILT_IN_PERCENTS | codes).items() if _is_percent(code)}
    formats = (xf.get("numFmtId") for xf in listed("styles.xml", "cellXfs/xf"))
    styles = {str(at) for at, id in enumerate(formats) if id in percent_ids}
    links = listed("_rels/workbook.xml.rels", "Relationships/Relationship")
    parts = {link["Id"]: link["Target"] for link in links}
    for sheet in listed("workbook.xml", "sheets/sheet") if styles else ():
        link = next(value for name, value in sheet.items() if name.endswith("}id"))
        row = column = 0
        # A row or a cell that does not give its place follows the one before.
        for path, attributes in _xml_tags(archive, parts[link]):
            if path == "sheetData/row":
                row, column = int(attributes.get("r", row + 1)), 0
            elif path == "row/c":
                column = _column_number(attributes.get("r", "").rstrip(digits).encode()) or column + 1
                if attributes.get("s", "0") in styles:
                    yield sheet["name"], row - 1, column - 1


def _xml_tags(archive: zipfile.ZipFile, part: str) -> Iterator[tuple[str, dict[str, str]]]:
    """Each element of a part, as "parent/own" with its attributes. None is kept, so memory stays small."""
    member, parents = posixpath.join("/xl", part)[1:], [ElementTree.Element("")]
    if member not in archive.namelist():
        return
    for event, element in ElementTree.iterparse(archive.open(member), ("start", "end")):
        if event == "start":
            yield "/".join(each.tag.rpartition("}")[2] for each in (parents[-1], element)), element.attrib
            parents.append(element)
        else:
            parents.pop()
            del parents[-1][:]


def _check_xls(name: str, data: bytes) -> None:
    """xlrd keeps a text once however many cells use it, so it can measure what calamine would unpack."""
    import xlrd

    book = xlrd.open_workbook(file_contents=data, on_demand=True, ragged_rows=True, logfile=io.StringIO())
    cells = text = 0
    for sheet in book:
        cells += sheet.nrows * sheet.ncols
        limits.check(name, cells, limits.MAX_CELLS, "cells")
        rows = map(sheet.row_values, range(sheet.nrows))
        text += sum(len(cell) for row in rows for cell in row if isinstance(cell, str))
        limits.check_bytes(name, text, unpacked=True)


def _check_xlsx(name: str, data: bytes) -> None:
    """A sheet unpacks into a full rectangle, and a text that is stored once into every cell that uses it."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        limits.check_bytes(name, sum(member.file_size for member in archive.infolist()), unpacked=True)
        if "xl/workbook.xml" not in archive.namelist():
            if name.lower().endswith(".zip"):
                raise DataError(f"{name}: it is a zip archive. Unpack it, and use the files inside.")
            raise DataError(f"{name}: it is in another program's format, such as ods or Numbers. {FORMATS}")
        parts = [member for member in archive.namelist() if member.lower().endswith(".xml")]
        shared = b"".join(archive.read(part) for part in parts if "sharedstrings" in part.lower())
        sizes = dict(enumerate(map(len, re.split(rb"<(?:\w+:)?si[\s/>]", shared)[1:])))
        cells = text = 0
        for xml in map(archive.read, parts):
            cells += _sheet_cells(name, xml)
            uses = Counter(_SHARED_TEXT.findall(xml))
            text += sum(sizes.get(int(at), 0) * count for at, count in uses.items())
        limits.check(name, cells, limits.MAX_CELLS, "cells")
        limits.check_bytes(name, text, unpacked=True)


def _sheet_cells(name: str, xml: bytes) -> int:
    """At least the size of the rectangle that holds the cells with something in them."""
    before, holds = rb"\sr\s*=\s*[\"']", rb"[^>]*(?<!/)>(?!</)"
    rows = max(map(int, re.findall(before + rb"[A-Za-z]+(\d{4,12})" + holds, xml)), default=1000)
    letters = set(re.findall(before + rb"([A-Za-z]{2,})\d" + holds, xml))
    columns = max((_column_number(each.upper()) for each in letters), default=26)
    limits.check_shape(name, rows - limits.HEADER_ROWS, columns)
    return rows * columns


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters[:6])))
