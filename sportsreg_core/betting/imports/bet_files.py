"""Reads a file of bets: a tracker's export, a home-made sheet, or the log's own export."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, replace
from datetime import UTC, date, datetime, time, timedelta
from functools import partial
from typing import get_args

import numpy as np
import pyarrow as pa

from sportsreg_core.betting.imports.bet_export import COLUMNS, MARK, exported_bet
from sportsreg_core.betting.imports.bet_rows import BetRow, Layout, bet_from, digest
from sportsreg_core.betting.logged import UNNUMBERED, LoggedBet
from sportsreg_core.errors import DataError, SportsRegError
from sportsreg_core.games.matching.times import exact_time
from sportsreg_core.games.reading import Sheet
from sportsreg_core.games.reading.cells.dates import read_dates
from sportsreg_core.games.reading.choices import BadRows, Order
from sportsreg_core.games.reading.limits import HEADER_ROWS
from sportsreg_core.games.reading.read import Source, open_files
from sportsreg_core.games.reading.tables.files import Grid, read_grids
from sportsreg_core.games.reading.tables.table import SWAP_MARKS, TextColumn, TextTable, tidy
from sportsreg_core.games.reading.values import NO_YEAR, is_date, is_missing, number, written_date
from sportsreg_core.games.reading.vocabulary import key, rules
from sportsreg_core.prices.checks import check_kind, check_word
from sportsreg_core.words import count, listed

MOST_ROWS = 100_000
UNUSED = "ignore"
ROLES = (*rules("bets")["columns"], UNUSED)
_ROUNDED_ID = re.compile(r"\dE\+\d+$")
_AMOUNTS = ("stake", "profit", "payout", "potential_payout")
_SUMS = {"total", "totals", "sum", "average"}
_NOT_A_BET = "It is not a bet: with no pick, game or day, it is taken for a total."
_Problems = dict[int, str]
_Times = dict[int, datetime]
# For each bet: the numbers of its rows, any id that the file gives it, and the call that reads it.
_Rows = list[tuple[Collection[int], str, Callable[[], LoggedBet]]]


class MissingColumns(DataError):
    """A file's odds or stakes were not found. `headers` are those that can be given these roles."""

    def __init__(self, file: str, headers: Iterable[str]) -> None:
        self.headers = [header for header in dict.fromkeys(headers) if header]
        self.wording = f"{file}: which columns are the odds and the stake? It has {listed(self.headers, 12)}."
        super().__init__(f'{self.wording} Pass columns={{"a header": "odds", "another": "stake"}}.')


@dataclass(frozen=True)
class BetFile:
    """What was read in a file of bets."""

    bets: tuple[LoggedBet, ...]
    unread: tuple[str, ...]
    """For each row that was left out, where it is and why."""
    layout: str
    """Whose export it is, or "a sheet"."""
    columns: Mapping[str, str]
    """The header that was taken for each role."""
    unused: tuple[str, ...]
    """The headers that have no role."""
    saved: str = ""
    """What `BetLog.import_file` made of the bets."""

    @property
    def is_whole(self) -> bool:
        """Whether the only rows left out, if any, are sums and not bets."""
        return all(row.endswith(_NOT_A_BET) for row in self.unread)

    def __repr__(self) -> str:
        read = f"<BetFile from {self.layout}: {count(len(self.bets), 'bet')}"
        unused = self.unused and f"Columns not used: {listed(self.unused, 30)}"
        lines = f"{read}, {count(len(self.unread), 'row')} left out>", self.saved, unused, *self.unread[:20]
        return "\n".join(str(each) for each in lines if each)


def read_bets(
    source: Source, date_order: Order | None = None, columns: Mapping[str, str] | None = None
) -> BetFile:
    """Read the bets in a file, or on every sheet of a workbook, without saving them.

    `columns` gives headers their ROLES. A row that cannot be read is left out and named. Dates that can be
    read in two ways raise a `Question`.
    """
    check_kind(Mapping, chosen := {} if columns is None else columns)
    check_word(date_order or "day_first", get_args(Order), "The order of a date")
    for role in chosen.values():
        check_word(role, ROLES, "A column's role")
    [(name, data)] = open_files([source]).items()
    grids = read_grids(name, data)
    tables = [found for grid in grids if (found := _find_table(grid, chosen))]
    if not tables:
        raise MissingColumns(name, max(_top_rows(grids[0]), key=lambda row: sum(map(bool, row))))
    if unknown := chosen.keys() - {header for table, _, _ in tables for header in table.columns}:
        raise DataError(f'{name} has no column "{min(unknown)}". Check its spelling.')
    bets, unread, seen = [], [], Counter[str]()
    for table, layout, problems in tables:
        is_own = layout.known_by == key(MARK)
        rows = _own_rows(table) if is_own else _others_rows(table, layout, problems, date_order)
        for numbers, given, read in rows:
            try:
                if problems.keys().isdisjoint(numbers):
                    bet = read()
                    id = given if is_own and given else _id(bet, seen, layout.name, given)
                    bets.append(replace(bet, id=id, file=bet.file if is_own else table.name))
            except SportsRegError as error:
                problems[min(numbers)] = str(error)
        unread += [f"{table.name}, row {row}: {problem}" for row, problem in sorted(problems.items())]
    used = {} if is_own else layout.headers
    unused = tuple(header for header in table.columns if used and header not in used.values())
    return BetFile(tuple(bets), tuple(unread), layout.name, used, unused)


def _top_rows(grid: Grid) -> Iterable[list[str]]:
    rows = zip(*(column[:HEADER_ROWS].to_pylist() for column in grid.columns), strict=True)
    return ([tidy(cell) for cell in row] for row in rows)


def _find_table(grid: Grid, chosen: Mapping[str, str]) -> tuple[TextTable, Layout, _Problems] | None:
    """The filled rows under the first header of bets, their layout and, by row, why any cannot be trusted."""
    synonyms = rules("bets")["columns"]
    for at, headers in enumerate(_top_rows(grid)):  # noqa: B007
        named = {chosen.get(header) for header in headers}
        if all(role in named or {*map(_bare, headers)} & {*synonyms[role]} for role in ("odds", "stake")):
            break
    else:
        return None
    keys = list(map(key, headers))
    trackers = (Layout(name, **quirks) for name, quirks in rules("bets")["trackers"].items())
    layout = next((tracker for tracker in trackers if tracker.known_by in keys), Layout())
    cells, rows = [column[at + 1 :] for column in grid.columns], np.arange(at + 1, len(grid.columns[0])) + 1
    if len(rows) > MOST_ROWS:
        raise DataError(f"{grid.name}: it has more than the limit of {MOST_ROWS:,} rows. Split it by year.")
    width = len(cells) if grid.widths is None else grid.widths[at]
    if layout.unquoted and width < len(cells):
        cells = _rejoined(grid, at, keys.index(layout.unquoted))
    problem = "It has more cells than the header. Put quotes around a cell that holds the separator."
    problems = {int(row): problem for column in cells[width:] for row in rows[TextColumn(column).filled]}
    columns: dict[str, TextColumn] = {}
    for at, (header, column) in enumerate(zip(headers, map(TextColumn, cells[:width]), strict=False)):
        title = header if header and header not in columns else f"{header} column {at + 1}".strip()
        columns |= {title: column} if header or column.filled.any() else {}
    table = TextTable(grid.name, columns, rows, grid.separator)
    is_header = sum(column.map(header.__eq__, int) for header, column in columns.items()) > 1
    table = table.without(~table.any(columns, bool) | is_header)
    return table, layout._replace(headers=_roles(table, layout, chosen)), problems


def _rejoined(grid: Grid, header: int, column: int) -> list[pa.Array]:
    """The columns under the header, where a row's surplus cells are all parts of one column's text."""
    assert grid.widths is not None and grid.separator
    rows = [list(row) for row in zip(*(each.to_pylist() for each in grid.columns), strict=True)]
    for row, surplus in zip(rows, grid.widths - grid.widths[header], strict=True):
        parts = slice(column, column + max(surplus, 0) + 1)
        row[parts] = [grid.separator.join(row[parts])]
    return [pa.array(cells, pa.string()) for cells in zip(*rows[header + 1 :], strict=False)]


def _roles(table: TextTable, layout: Layout, chosen: Mapping[str, str]) -> dict[str, str]:
    """The header of each role: as the user says, as the tracker has it, or else by its usual names."""
    roles = {role: header for header, role in chosen.items() if header in table.columns and role != UNUSED}
    free = {_bare(header): header for header in reversed(list(table.columns)) if header not in chosen}
    usual = [(word, role) for role, words in rules("bets")["columns"].items() for word in words]
    for word, role in [*layout.columns.items(), *usual]:
        if role in roles or word not in free:
            continue
        sample = table[free[word]].sample
        if role == "stake" and sample and not any(re.match(r"\W*[\d.,]*[1-9]", text) for text in sample):
            continue
        needed = rules("bets")["only_with"].get(word, {}).get(role)
        if needed and not {*map(key, sample)} & {*needed}:
            continue
        if role == "start" and not any(map(is_date, sample)):
            continue
        if role == "profit" and word.startswith("units") != _bare(roles.get("stake", "")).startswith("units"):
            continue
        roles[role] = free.pop(word)
    if not {"odds", "stake"} <= roles.keys():
        raise MissingColumns(table.name, table.columns)
    return roles


def _bare(header: str) -> str:
    """A header as it is compared, without a unit such as "($)"."""
    return key(re.sub(r"\(.*\)", "", header))


def _own_rows(table: TextTable) -> _Rows:
    names = {key(name): name for name in COLUMNS}
    # Untidied, since the bettor's own words must come back as they were.
    columns = {
        names.get(key(header), header): [text.strip() for text in column.cells.to_pylist()]
        for header, column in table.columns.items()
    }
    commas = _has_decimal_commas(table, columns.get("odds", ()), columns.get("stake", ()))
    by_id: dict[object, dict[int, dict[str, str]]] = defaultdict(dict)
    for at, row in enumerate(table.rows.tolist()):
        # A row that was typed in has no id.
        by_id[columns[MARK][at] or row][row] = {header: column[at] for header, column in columns.items()}
    read = partial(exported_bet, decimal_commas=commas)
    return [(rows, rows[min(rows)][MARK], partial(read, [*rows.values()])) for rows in by_id.values()]


def _others_rows(table: TextTable, layout: Layout, problems: _Problems, order: Order | None) -> _Rows:
    headers, order = layout.headers, order or layout.date_order
    blank = [""] * len(table.rows)
    texts = {role: table.text(headers[role]).tolist() if role in headers else blank for role in ROLES}
    for at, row in enumerate(table.rows.tolist()):
        named = {key(texts[role][at]) for role in ("pick", "event", "home", "away", "placed", "start")} - {""}
        if named <= _SUMS and (named or not texts["result"][at]) and is_missing(texts["ticket"][at]):
            problems.setdefault(row, _NOT_A_BET)
    placed, starts = (_times(table, headers.get(role), order, problems) for role in ("placed", "start"))
    amounts = [text for role in _AMOUNTS for text in texts[role]]
    for roles, first in ((_AMOUNTS, amounts), (("odds", "closing_odds"), texts["odds"])):
        if _has_decimal_commas(table, texts["odds"], first, amounts + texts["line"]):
            texts |= {role: [text.translate(SWAP_MARKS) for text in texts[role]] for role in roles}
    if not layout.known_by and not any(number(text) < 0 for text in texts["profit"]):
        # With no loss in it the column is of winnings, and a 0 there does not make a bonus bet.
        texts["profit"] = ["" if number(text) == 0 else text for text in texts["profit"]]
    prices = np.array([number(text) for text in texts["odds"]])
    if 2 * np.sum((prices > 1) & (prices < 100)) > len(prices) and not (prices < 0).any():
        layout = layout._replace(decimal=True)
    tickets: dict[object, dict[int, BetRow]] = defaultdict(dict)
    for at, row in enumerate(table.rows.tolist()):
        cells = {role: column[at] for role, column in texts.items()}
        ticket = row if is_missing(cells["ticket"]) else cells["ticket"]
        tickets[ticket][row] = BetRow(cells, placed.get(row), starts.get(row))

    # A spreadsheet rounds a long number to 1.2E+17, and people reuse numbers; then none can be trusted.
    numbers = [rows[min(rows)].cells["id"] for rows in tickets.values()]
    if len(set(numbers)) < len(numbers) or any(map(_ROUNDED_ID.search, numbers)):
        numbers = [""] * len(numbers)
    pairs = zip(tickets.values(), numbers, strict=True)
    return [(rows, given, partial(bet_from, [*rows.values()], layout)) for rows, given in pairs]


def _has_decimal_commas(table: TextTable, odds: Iterable[str], *figures: Iterable[str]) -> bool:
    """Whether 1,909 is a fraction and 1.500 fifteen hundred, by the first of some columns that shows it."""
    prices = " ".join(odds)
    # Three digits after a mark may be thousands, but not in the unsigned odds of a table that has no -110.
    shown = [re.findall(r"\d([.,])(?!\d{3}(?!\d))\d", " ".join(texts)) for texts in (*figures, [prices])]
    shown.append([] if re.search(r"[-+]\d", prices) else re.findall(r"\d([.,])\d", prices))
    marks = next(filter(None, shown), [","] if table.separator == ";" else [])
    return set(marks) == {","}


def _times(table: TextTable, header: str | None, order: Order | None, problems: _Problems) -> _Times:
    """By row, the time in UTC; or the midnight of its day, where the hour or its zone is not known."""
    if header is None:
        return {}
    texts = dict(zip(table.rows.tolist(), table.text(header), strict=True))
    for row in table.rows[table[header].filled & ~table[header].map(_is_full_date, bool)].tolist():
        problems.setdefault(row, f"“{texts[row][:40]}” is not a date with its year, like 2024-09-08.")
    table = table.without(~table[header].filled | np.isin(table.rows, list(problems)))
    sheet = Sheet.of(table, {"date_order": order} if order else {})
    try:
        days = read_dates(sheet, header).tolist() if len(table.rows) else []
    except BadRows as error:
        problems |= error.problems
        return _times(table, header, order, problems)
    return {row: _time(day, texts[row]) for row, day in zip(table.rows.tolist(), days, strict=True)}


def _is_full_date(text: str) -> bool:
    written = written_date(text)
    if written is None or len(written.numbers) < 3 or (written.settled and written.numbers[0] == NO_YEAR):
        return False
    return is_date(text)


def _time(day: date, text: str) -> datetime:
    if (exact := exact_time(day, text)) is None:
        return datetime.combine(day, time(), UTC)
    # A second past midnight, so as not to be taken for a day alone.
    return exact + timedelta(seconds=1) if exact.time() == time() else exact


def _id(bet: LoggedBet, seen: Counter[str], layout: str, number: str) -> str:
    """An id that the bet has in every export of it. Two alike in one file are two bets."""
    day = bet.placed and bet.placed.date()
    if number:
        return f"{key(layout)}-{digest(f'{(number, day)!r} 0')}"
    picks = [(key(leg.pick), leg.pick.count("-"), key(leg.matchup)) for leg in bet.legs]
    terms = repr((day, picks, round(bet.odds, 3), bet.stake, key(bet.book)))
    seen[terms] += 1
    return f"{UNNUMBERED}-{digest(f'{terms} {seen[terms]}')}"
