"""Publishers' files, as data/sources.toml declares them, and the tables in them."""

import gzip
import re
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field, replace
from io import BytesIO
from zipfile import BadZipFile

import pandas as pd
from pyarrow.parquet import ParquetFile

from sportsreg_core.errors import DataError
from sportsreg_core.games import Sport

Files = Mapping[str, bytes]
Kinds = Mapping[str, "RemoteFile"]
_UNREADABLE = (ValueError, KeyError, TypeError, OSError, EOFError, BadZipFile)


@dataclass(frozen=True)
class RemoteFile:
    """A kind of file, or with `of` one season's."""

    sport: Sport
    name: str
    """What it is called in the cache."""
    url: str
    """Empty for a file that an older cache may hold, and that is never fetched."""
    columns: Collection[str] = ()
    """Headers to read as they are. Like those in the next three, they must be there."""
    renamed: Mapping[str, str] = field(default_factory=dict)
    numbers: Mapping[str, str] = field(default_factory=dict)
    ids: Mapping[str, str] = field(default_factory=dict)
    """In these three, our name and then the header. Ids become text."""
    perhaps: Collection[str] = ()
    """Headers that a file may lack, which are then blank."""
    others: bool = False
    """Whether the remaining columns are read too."""
    extra: bool = False
    """Whether the league can do without it, so that it never fails a download."""
    contents: str = ""
    """For an extra that comes only on request: what it adds, as it would follow "Downloads"."""
    may_break: bool = False
    """Whether a broken season is left out and named, as an extra's is."""
    final: bool = False
    """Whether it is published only once its season is over."""
    latest: int = 100
    """How many seasons at most to start with."""
    parse: Callable[[bytes], pd.DataFrame] | None = None
    """How to read it, if it is neither Parquet nor a plain CSV."""
    audit: Callable[["RemoteFile", pd.DataFrame], None] = lambda *_: None
    """Raises DataError if the rows cannot be right."""
    is_whole: Callable[["RemoteFile", pd.DataFrame], bool] | None = None
    """Whether the rows are all of a season's. Until they are, it is asked for again."""
    season: int = 0

    @property
    def seasonal(self) -> bool:
        return "{" in self.name

    @property
    def optional(self) -> bool:
        return self.extra or self.may_break

    def of(self, season: int) -> "RemoteFile":
        """This season's file."""
        end, years = season + self.sport.two_years, self.sport.season_name(season)
        parts = {"season": season, "end": end, "years": years, "short": f"{season % 100:02}{end % 100:02}"}
        return replace(self, name=self.name.format(**parts), url=self.url.format(**parts), season=season)

    def among(self, names: Collection[str]) -> list["RemoteFile"]:
        """The files of this kind that have one of these names, oldest first."""
        years = sorted({int(year) for name in names for year in re.findall(r"\d{4}", name)})
        return [file for file in (map(self.of, years) if self.seasonal else [self]) if file.name in names]

    def table(self, content: bytes) -> pd.DataFrame:
        """The file's rows. Raises DataError if it is empty, cut in mid-row or laid out in another way."""
        try:
            rows = self._read(content) if content.strip() else pd.DataFrame()
            if rows.columns.size and (absent := {*self._headers} - {*rows.columns, *self.perhaps}):
                lacking = ", ".join(sorted(map(str, absent)))
                raise DataError(f"{self.name} has changed its layout: it lacks the columns {lacking}.")
            rows = self.in_our_names(rows)
        except DataError:
            raise
        except _UNREADABLE as error:
            raise DataError(f"{self.name} is not a table that can be read.") from error
        if rows.empty:
            raise DataError(f"{self.name} came back empty.")
        if self.name.endswith(".csv") and not content.endswith(b"\n"):
            raise self.incomplete(f"it stops in row {len(rows) + 1:,}")
        self.audit(self, rows)
        return rows

    def incomplete(self, cause: str) -> DataError:
        """The error for a file that lacks part of what it should hold."""
        return DataError(f"{self.name} is incomplete: {cause}.")

    def in_our_names(self, rows: pd.DataFrame) -> pd.DataFrame:
        """The declared columns, and `season` if the file is one season's."""
        headers = dict.fromkeys([*rows.columns, *self._headers]) if self.others else self._headers
        rows = rows.reindex(columns=list(headers))
        rows = rows.rename(columns={header: name for name, header in self._ours.items()}).copy()
        for name in self.numbers:
            rows[name] = pd.to_numeric(rows[name], errors="coerce").astype(float)
        for name in self.ids:
            rows[name] = pd.to_numeric(rows[name]).astype("Int64").astype("str")
        return rows.assign(season=self.season) if self.season or self.seasonal else rows

    @property
    def _ours(self) -> dict[str, str]:
        return {**self.renamed, **self.numbers, **self.ids}

    @property
    def _headers(self) -> list[str]:
        return list(dict.fromkeys([*self.columns, *self.perhaps, *self._ours.values()]))

    def _read(self, content: bytes) -> pd.DataFrame:
        if self.parse:
            return self.parse(content)
        if self.name.endswith(".parquet"):
            table = ParquetFile(BytesIO(content)).read(self._headers, use_threads=False)
            return pd.DataFrame(table.to_pandas(use_threads=False))  # each thread would keep its own memory
        if self.name.endswith(".gz"):
            return pd.read_csv(BytesIO(gzip.decompress(content)), usecols=self._headers.__contains__)
        return pd.read_csv(BytesIO(content), low_memory=False)


@dataclass
class Tables:
    """A download's files, as a module reads them to build a league."""

    sport: Sport
    kinds: Kinds
    files: Files
    code: str
    notes: list[str] = field(default_factory=list)
    """What the league's notes should say, such as which files were broken."""

    def __getitem__(self, kind: str) -> pd.DataFrame:
        """The rows of all the files of a kind, which may be none."""
        tables = []
        for file in self.kinds[kind].among(self.files):
            try:
                tables.append(file.table(self.files[file.name]))
            except DataError as error:
                if not file.optional:
                    raise
                self.notes.append(f"{error} It is left out.")
        return pd.concat(tables or [self.kinds[kind].in_our_names(pd.DataFrame())], ignore_index=True)
