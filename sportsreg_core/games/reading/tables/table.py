"""A table of text under its headers: the value of stage 1."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from math import isfinite
from typing import Any, Self

import numpy as np
import pyarrow as pa
from numpy.typing import ArrayLike, DTypeLike, NDArray

from sportsreg_core.errors import DataError
from sportsreg_core.games.reading.choices import BadRows, Question
from sportsreg_core.games.reading.notes import Note, record
from sportsreg_core.games.reading.values import is_missing, number
from sportsreg_core.games.reading.vocabulary import MISSING
from sportsreg_core.stats.estimate import Bools, Ints
from sportsreg_core.words import shortened

Texts = NDArray[np.object_]
_CELLS_QUOTED = 10
SWAP_MARKS = str.maketrans(".,", ",.")
# Anything that `tidy` would change, in texts that are joined by NUL.
_UNTIDY = re.compile(r"[^ -~\0]| [ \0]|\0[ '=]")
_WHOLE_WITH_POINT = re.compile(r"-?\d+\.0|[^\d]*")
_KEYBOARD = {0x200B: None, 0xFEFF: None} | {wide: wide - 0xFEE0 for wide in range(0xFF01, 0xFF5F)}


@dataclass(frozen=True)
class TextColumn:
    """A column's cells. Each distinct text is tidied and parsed once, when it is first needed."""

    cells: pa.Array

    @cached_property
    def _encoded(self) -> pa.DictionaryArray:
        return self.cells.dictionary_encode()

    @cached_property
    def texts(self) -> list[str]:
        """The distinct texts, in the order in which they first come."""
        texts: list[str] = self._encoded.dictionary.to_numpy(zero_copy_only=False).tolist()
        if _UNTIDY.search("\0".join(["", *texts, ""])):
            texts = [tidy(text) for text in texts]
        # Where a column has a gap, pandas writes its ids, codes and dates as 147.0.
        if all(map(_WHOLE_WITH_POINT.fullmatch, texts)):
            texts = [text.removesuffix(".0") for text in texts]
        return texts

    @cached_property
    def codes(self) -> Ints:
        """Which of `texts` each row holds."""
        return np.asarray(self._encoded.indices)

    @cached_property
    def sample(self) -> list[str]:
        """Enough of the distinct values to tell what kind of column this is."""
        return [text for text in self.texts[:: len(self.texts) // 60 + 1] if text.lower() not in MISSING]

    @cached_property
    def filled(self) -> Bools:
        return ~self.map(is_missing, bool)

    def map(self, parse: Callable[[str], object], dtype: DTypeLike = float) -> NDArray[Any]:
        """What `parse` makes of each row's text."""
        return np.array([parse(text) for text in self.texts], dtype=dtype)[self.codes]

    @cached_property
    def _typical(self) -> list[str]:
        texts = (self.texts[code] for code in self.codes[:: len(self.codes) // 60 + 1])
        return [text for text in texts if text.lower() not in MISSING] or self.sample

    def mostly(self, test: Callable[[str], object]) -> bool:
        """Whether half of the filled cells pass. A column is what most of its cells are, whatever one is."""
        # A few cells from all down the column usually agree, and that settles it.
        few = {bool(test(text)) for text in set(self._typical[:: len(self._typical) // 8 + 1])}
        if len(few) < 2:
            return True in few
        return 2 * sum(bool(test(text)) for text in self._typical) >= len(self._typical)

    def is_numeric(self, parse: Callable[[str], float] = number) -> bool:
        """Whether most of the cells can be parsed, with either decimal mark."""
        if self.sample and all(map(str.isdecimal, self.sample)):
            return True
        return self.mostly(lambda text: isfinite(parse(text)) or isfinite(parse(text.translate(SWAP_MARKS))))


@dataclass(frozen=True, repr=False)
class TextTable:
    """The columns of one table by header, and the number of each row in its file."""

    name: str
    columns: Mapping[str, TextColumn]
    rows: Ints
    separator: str | None = None
    groups: Mapping[str, tuple[str, str]] = field(default_factory=dict)
    """For a header that was joined from two rows, or numbered as a repeat: the upper and the lower cell."""
    short_rows: tuple[int, ...] = ()
    """The rows that had fewer cells than there are headers."""

    def __getitem__(self, header: str) -> TextColumn:
        return self.columns[header]

    def text(self, header: str) -> Texts:
        """Each row's text in one column."""
        return self[header].map(str, object)

    def title(self, header: str) -> str:
        """A header without its group, or the mark of a repeat."""
        return self.groups.get(header, ("", header))[1]

    def any(self, headers: Iterable[str], test: Callable[[str], object]) -> Bools:
        """The rows in which any of these columns passes the test."""
        passes = np.zeros(len(self.rows), bool)
        for header in headers:
            passes |= self[header].map(test, bool)
        return passes

    def take_rows(self, at: Ints) -> Self:
        """The rows at these positions."""
        columns = {header: TextColumn(column.cells.take(at)) for header, column in self.columns.items()}
        return replace(self, columns=columns, rows=self.rows[at])

    def without(self, where: Bools, reason: str = "") -> Self:
        """The other rows. Any reason is noted."""
        if reason:
            self.note(reason, where, left_out=True)
        return self.take_rows(np.flatnonzero(~where)) if where.any() else self

    def with_columns(self, cells: Mapping[str, pa.Array]) -> Self:
        """The table with further columns, or new cells under old headers."""
        added = {header: TextColumn(new) for header, new in cells.items()}
        return replace(self, columns={**self.columns, **added})

    def note(self, text: str, where: ArrayLike | None = None, *, left_out: bool = False) -> None:
        """Remark on the whole table, or on the rows that `where` picks, if it picks any."""
        rows = () if where is None else tuple(self.rows[np.asarray(where)].tolist())
        if rows or where is None:
            record(Note(self.name, text, rows, left_out))

    def error(self, cause: str, row: int | None = None) -> DataError:
        """An error that names the table, and any row."""
        return DataError(f"{self.name}, row {row}: {cause}" if row else f"{self.name}: {cause}")

    def question(self, cause: str, argument: str, options: Mapping[str, Any] | None = None) -> Question:
        """A question about the table, which a choice of `argument` answers."""
        return Question(self.name, cause, argument, options)

    def unreadable(self, header: str, at: int, problem: str) -> Question:
        """The question about a column that cannot be read, with one of its cells."""
        cause = f"{_quoted(self.text(header)[at])} {problem}"
        place = f', row {self.rows[at]}, column "{header}"'
        return Question(self.name, cause, "columns", {"leave the column out": {header: "ignore"}}, place)

    def refuse(self, where: Bools, header: str, problem: str) -> None:
        """Give up the rows of these cells. If they are half of their column, the column is asked about."""
        if not where.any():
            return
        if 2 * where.sum() >= np.sum(self[header].filled | where):
            raise self.unreadable(header, int(where.argmax()), problem)
        cells = list(map(_quoted, self.text(header)[where]))
        cells = cells if len(set(cells)) <= _CELLS_QUOTED else ["the cell"] * len(cells)
        rows = zip(self.rows[where].tolist(), cells, strict=True)
        raise BadRows(self.name, {row: f'{cell} in "{header}" {problem}' for row, cell in rows})


def _quoted(text: str) -> str:
    return f'"{shortened(text)}"' if text else "an empty cell"


def tidy(text: str) -> str:
    """Text in ordinary characters, without stray spaces or the marks that keep it from being a formula."""
    text = " ".join(unicodedata.normalize("NFC", text).translate(_KEYBOARD).split())
    return re.sub(r"""^'(?=[-=+@\d])|^="([^"]*)"$""", r"\1", text) if text.startswith(("'", "=")) else text
