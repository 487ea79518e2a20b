"""Finds the tables in a grid: their headers, under any titles, and their rows, without headings."""

import re
from collections import Counter
from dataclasses import replace
from functools import lru_cache
from itertools import pairwise, takewhile

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from sportsreg_core.games.reading import limits
from sportsreg_core.games.reading.tables.files import Grid
from sportsreg_core.games.reading.tables.table import TextColumn, TextTable, tidy
from sportsreg_core.games.reading.values import is_date
from sportsreg_core.games.reading.vocabulary import KNOWN_HEADERS, SYNONYMS, TEAM_HEADERS, key, publishers
from sportsreg_core.stats.estimate import Bools, Ints

# What pandas and R write for an empty header, and after a repeated one.
_ADDED_MARKS = re.compile(r"^Unnamed: \d+(_level_\d)?$|\.{3}\d+$|(?<=[A-Za-z%])\.\d$", re.IGNORECASE)
LINE_UP = "Give every row one cell for each header, and put quotes around a cell that holds the separator."
_FIGURES = re.compile(r"[-+−]?[\d.,/:% -]*\d%?")


def side_by_side(grid: Grid) -> list[Grid]:
    """The grid, cut at each empty column that has a table of teams on both sides, one of them of games."""
    top, at = _find_header(grid)
    if at is None:
        return [grid]
    gaps = [n for n, title in enumerate(top[at]) if not title and not _is_filled(grid.columns[n]).any()]
    blocks = list(pairwise([-1, *gaps, len(top[at])]))
    teams = [len({*map(key, top[at][start + 1 : end])} & TEAM_HEADERS) for start, end in blocks]
    starts = [start + 1 for (start, _), count in zip(blocks, teams, strict=True) if count]
    if len(starts) < 2 or max(teams) < 2 or _groups(top[at - 1] if at else [], top[at]):
        return [grid]
    parts = []
    for start, end in pairwise([0, *starts[1:], len(top[at])]):
        name = f"{grid.name} [from column {start + 1}]" if start else grid.name
        parts.append(Grid(name, grid.columns[start:end], None, grid.separator))
    return parts


def find_table(grid: Grid) -> TextTable:
    """The grid's rows under its headers."""
    top, at = _find_header(grid)
    lower = _by_position(len(grid.columns)) if at is None else top[at]
    upper = _groups(top[at - 1], lower) if at else []
    start = 0 if at is None else at + 1
    limits.check_shape(grid.name, len(grid.columns[0]) - start, len(lower))
    headers, groups = _headers(upper or [""] * len(lower), lower)
    columns = {header: TextColumn(cells[start:]) for header, cells in zip(headers, grid.columns, strict=True)}
    table = TextTable(grid.name, columns, np.arange(start, len(grid.columns[0])) + 1, grid.separator, groups)

    filled = np.sum([_is_filled(column.cells) for column in columns.values()], axis=0)
    repeated = _repeats(table, lower) | _repeats(table, top[at - 1] if upper and at else [])
    # A row with one cell is a heading or a footnote, unless the table itself is hardly wider.
    remark = (filled == 1) & (sum(map(bool, lower)) > 2 or at is None)
    dates = [header for header in headers if key(header) in SYNONYMS["date"][:4]] if remark.any() else []
    remark &= ~table.any(dates, is_date)
    table.note("a repeat of the header was left out.", repeated, left_out=True)
    table.note("a heading or a remark was left out.", remark & ~repeated, left_out=True)
    table = table.without(repeated | remark | (filled == 0))
    if not len(table.rows):
        raise table.error("there are no games in it. It needs a header row, then a row for each game.")
    if grid.widths is not None and np.ptp(grid.widths):
        widths = grid.widths[table.rows - 1]
        expected = int(np.median(widths) if at is None else grid.widths[at])
        table = _lined_up(table, widths, expected, lower)
    titled = [each for each, title in zip(headers, lower, strict=True) if title or any(table[each].texts)]
    return replace(table, columns={header: table[header] for header in titled})


def _headers(upper: list[str], lower: list[str]) -> tuple[list[str], dict[str, tuple[str, str]]]:
    """A header of its own for each column, and the group and title of those that differ from their title."""
    headers: dict[str, tuple[str, str]] = {}
    seen: Counter[str] = Counter()
    for number, (group, title) in enumerate(zip(upper, lower, strict=True), 1):
        group, title = (group, title) if title or upper.count(group) > 1 else ("", group)
        header = f"{group} {title}".strip() if title else f"Column {number}"
        while header in headers:
            seen[title] += 1
            header = f"{group} {title} ({seen[title] + 1})".strip()
        # A merge in pandas marks the columns that both tables had.
        merged = title.endswith(("_x", "_y")) and {f"{title[:-1]}x", f"{title[:-1]}y"} <= {*lower}
        headers[header] = (group, title[:-2] if merged else title)
    return list(headers), {header: parts for header, parts in headers.items() if parts[1] not in ("", header)}


def _find_header(grid: Grid) -> tuple[list[list[str]], int | None]:
    """The rows above the first row of figures, and which of them has the most known headers."""
    rows = zip(*(column[: limits.HEADER_ROWS] for column in grid.columns), strict=True)
    titles = ([_title(cell.as_py()[:200]) for cell in row] for row in rows)
    top = list(takewhile(lambda row: not _is_figures(row), titles))
    scores = [(sum(map(bool, row)) > 1, _known(row), sum(map(bool, row))) for row in top]
    if not (best := max(scores, default=(False, 0, 0)))[0]:
        return top, None
    at = scores.index(best)
    below = [key(cell) for cell in top[at + 1] if cell] if at + 1 < len(top) else []
    # Under "Home" and "Away" may stand "Team, Score, Team, Score".
    known = sum(header in KNOWN_HEADERS for header in below)
    is_second_row = "" in top[at] and len(set(below)) < len(below) and 2 * known > len(below) > 3
    return top, at + is_second_row


@lru_cache(maxsize=2_000)
def _title(cell: str) -> str:
    return _ADDED_MARKS.sub("", tidy(cell))


def _known(row: list[str]) -> int:
    return len({key(cell) for cell in row} & KNOWN_HEADERS)


def _is_figures(row: list[str]) -> bool:
    figures = sum(bool(_FIGURES.fullmatch(cell[:40])) for cell in row)
    # A title may hold a year and a date, but it leaves most of its row empty.
    full = 2 * sum(map(bool, row)) > max(len(row), 4)
    if not (full and figures >= 2 and (figures >= len(row) / 2 or _known(row) < 3)):
        return False
    # A layout's headers may be figures, as 1, X and 2 are.
    keys = set(map(key, row))
    return not any(layout.fits(keys) for layout in publishers())


def _by_position(width: int) -> list[str]:
    positions = next((layout.positions for layout in publishers() if width - layout.width in (0, 1)), {})
    headers = {position: header for header, position in positions.items()}
    return [headers.get(position, "") for position in range(width)]


def _groups(above: list[str], headers: list[str]) -> list[str]:
    """The upper row of a two-row header, with merged cells spread out; empty if that row is a title."""
    named = [cell for cell in above if cell]
    repeats = len(set(named)) < len(named)
    needed = len(set(headers) - {""}) < sum(map(bool, headers))
    merged = needed and (not above[0] or _known(above) > 1)
    if len(named) < 2 or len(set(above)) == 1 or not (repeats or merged):
        return []
    groups = list(above)
    for position in range(1, len(groups)):
        if not repeats and not groups[position] and headers[position]:
            groups[position] = groups[position - 1]
    return groups


def _is_filled(cells: pa.Array) -> Bools:
    return np.asarray(pc.binary_length(pc.ascii_trim_whitespace(cells))) > 0


def _repeats(table: TextTable, header: list[str]) -> Bools:
    titled = [pair for pair in zip(table.columns.values(), header, strict=False) if pair[1]][:3]
    same = np.zeros(len(table.rows), int)
    for column, title in titled:
        same += np.asarray(pc.equal(pc.utf8_lower(pc.utf8_trim_whitespace(column.cells)), title.lower()))
    return same >= 2


def _lined_up(table: TextTable, widths: Ints, expected: int, titles: list[str]) -> TextTable:
    """A row with a cell too many or too few would put its figures under the wrong headers."""
    columns = [column.cells for column in table.columns.values()]
    long = sum(map(_is_filled, columns[expected:]), np.zeros_like(widths)) > 0
    named = max((number for number, title in enumerate(titles, 1) if title), default=expected)
    short = widths < named
    # A quote that is never closed swallows the rows below it.
    unclosed = short & np.any([pc.match_substring(cells, "\n") for cells in columns], axis=0)
    if unclosed.any() or 2 * long.sum() >= len(long):
        at = (unclosed | long).argmax()
        cause = f"it has {widths[at]} cells where the header has {expected}"
        raise table.error(f"{cause}. {LINE_UP}", table.rows[at])
    # Some programs leave off the empty cells at the end of every row.
    suspect = short.sum() == 1 or (short.any() and not _is_filled(columns[named - 1])[~short].all())
    table = replace(table, short_rows=tuple(table.rows[short & suspect].tolist()))
    return table.without(long, f"it has more cells than the header, and was left out. {LINE_UP}")
