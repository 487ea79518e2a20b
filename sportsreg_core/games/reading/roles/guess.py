"""The working state of stage 2: which columns are still free, and which roles their headers propose."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

import pyarrow as pa

from sportsreg_core.errors import DataError
from sportsreg_core.games.reading.choices import Choices
from sportsreg_core.games.reading.roles.sheet import ROLES, Sheet, can_repeat
from sportsreg_core.games.reading.tables.table import TextColumn, TextTable
from sportsreg_core.games.reading.vocabulary import SIDE_WORDS, SYNONYMS, PublisherLayout, key, publishers

SPLIT = "it was split into its parts"


@dataclass(frozen=True, repr=False, kw_only=True)
class Guess(Sheet):
    """A sheet in the making. Each step of `assign_roles` takes only columns and roles that are still free."""

    columns: dict[str, TextColumn]
    roles: dict[str, str] = field(default_factory=dict)
    books: dict[str, str] = field(default_factory=dict)
    unused: dict[str, str] = field(default_factory=dict)
    unpacked: dict[str, str] = field(default_factory=dict)
    """By role, the columns that were split off others."""
    by_key: Mapping[str, list[str]]
    """The file's own columns, under each name that they answer to."""

    @property
    def free(self) -> list[str]:
        return list(filter(self.is_free, self.columns))

    def is_free(self, header: str) -> bool:
        """Whether a column has neither a role nor a reason for none."""
        return header not in self.roles and header not in self.unused

    def called(self, names: Iterable[str]) -> list[str]:
        """The free columns with these names, in the names' order."""
        named = (header for name in names if name in self.by_key for header in self.by_key[name])
        return list(filter(self.is_free, named))

    def proposed(self, *roles: str) -> list[str]:
        """The free columns whose headers propose each of these roles, the best first."""
        found = []
        for role in roles:
            unpacked = [self.unpacked[role]] if role in self.unpacked else []
            found += [*self.called(SYNONYMS.get(role, [])), *filter(self.is_free, unpacked)]
        return found

    def numeric(self, headers: Iterable[str]) -> list[str]:
        """Those of these columns that hold numbers."""
        return [header for header in headers if self[header].is_numeric()]

    def worded(self, headers: Iterable[str]) -> list[str]:
        """Those of these columns that hold text."""
        return [header for header in headers if any(self[header].texts) and not self[header].is_numeric()]

    def take(self, role: str, headers: Iterable[str]) -> None:
        """Give the role to the first free one of these columns, unless another has it."""
        header = next(filter(self.is_free, headers), None)
        if header and (can_repeat(role) or not self.headers(role)):
            self.roles[header] = role

    def add(self, role: str, header: str, cells: Any) -> None:
        """Make a column for a role."""
        self.columns[header], self.roles[header] = TextColumn(pa.array(cells)), role


def first_guess(table: TextTable, choices: Choices) -> Guess:
    """The table with its publisher known, and no roles yet."""
    for role in {*choices.get("columns", {}).values()} - {*ROLES}:
        raise DataError(f'"{role}" is not a role for a column. Choose from {", ".join(ROLES)}.')
    keys = {key(name) for header in table.columns for name in (header, table.title(header))}
    layout = next((layout for layout in publishers() if layout.fits(keys)), PublisherLayout())
    by_key = defaultdict(list)
    for header, title in _titles(table).items():
        if group := table.groups.get(header, ("", ""))[0]:
            by_key[key(header)].append(header)
        if key(group) not in SIDE_WORDS["team"] + SIDE_WORDS["opponent"]:
            by_key[key(title)].append(header)
    return Guess(**vars(table), choices=choices, layout=layout, by_key=by_key)


def _titles(table: TextTable) -> dict[str, str]:
    """Each column's title, with "Team A" and "Team B", or "Team" twice, as "Team 1" and "Team 2"."""
    titles = {header: table.title(header) for header in table.columns}
    if any(re.fullmatch("(team|side|club|player)b", key(title)) for title in titles.values()):
        lettered = re.compile(r"(?i:(?<![a-z])[ab](?![a-z]))|(?<=[a-z])[AB](?![a-z])")
        return {each: lettered.sub(lambda at: "12"[at[0] in "bB"], title) for each, title in titles.items()}
    teams = [header for header, title in titles.items() if key(title) in ("team", "club")]
    if len(teams) == 2 and not table.groups.get(teams[1], ("", ""))[0] and not teams[1].endswith("_y"):
        titles |= {teams[0]: "Team 1", teams[1]: "Team 2"}
    return titles
