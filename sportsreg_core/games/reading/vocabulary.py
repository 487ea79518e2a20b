"""The reader's knowledge of headers, cells' words and publishers, loaded from data/layouts/."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, lru_cache
from itertools import chain, filterfalse, product
from typing import Any

from sportsreg_core.games.reading.choices import Sign
from sportsreg_core.games.teams import squash
from sportsreg_core.shipped import read_toml

_SYMBOLS = str.maketrans({"%": "pct", ">": "over", "<": "under", "#": "no"})


@dataclass(frozen=True)
class PublisherLayout:
    """One entry of publishers.toml, which explains the fields. The default is anyone's file."""

    name: str = ""
    needs: Collection[str] = ()
    roles: Mapping[str, list[str]] = field(default_factory=dict)
    patterns: Mapping[str, str] = field(default_factory=dict)
    stats: Mapping[str, str] = field(default_factory=dict)
    packed: Sequence[Mapping[str, Any]] = ()
    keep: Mapping[str, str] = field(default_factory=dict)
    books: Mapping[str, list[str]] = field(default_factory=dict)
    stale: Mapping[str, str] = field(default_factory=dict)
    prices: Sequence[Mapping[str, str]] = ()
    sport: str | None = None
    leagues: Mapping[str, str] = field(default_factory=dict)
    sign: Sign | None = None
    model_sign: Sign | None = None
    model_units: float = 1
    only: bool = False
    exact: bool = False
    width: int = 0
    positions: Mapping[str, int] = field(default_factory=dict)

    def fits(self, keys: set[str]) -> bool:
        """Whether a table with these headers is this publisher's."""
        return all(keys.intersection(need.split("|")) for need in self.needs)

    def name_in(self, header: str, role: str) -> str | None:
        """The stat's or the model's name in a header that fits the role's pattern."""
        match = re.fullmatch(self.patterns[role], header, re.IGNORECASE) if role in self.patterns else None
        return match[1] if match else None


@lru_cache(maxsize=20_000)
def _key(header: str) -> str:
    return squash(header.translate(_SYMBOLS).replace("+/-", "plusminus"))


def key(text: str) -> str:
    """A header or a word as it is compared: "FG %" and "fg_pct" are both "fgpct"."""
    return _key(text[:200])


def rules(name: str) -> dict[str, Any]:
    """One of the files in data/layouts/."""
    return read_toml(f"layouts/{name}")


@cache
def publishers() -> list[PublisherLayout]:
    """The declared layouts, in the order in which they are tried."""
    return [PublisherLayout(**entry) for entry in rules("publishers")["layout"]]


@cache
def pattern(name: str) -> re.Pattern[str]:
    """A named pattern for headers or cells."""
    return re.compile((COLUMNS["patterns"] | COLUMNS["words"])[name])


def means(meaning: str, text: str) -> bool:
    """Whether a header or a cell starts as the named pattern does."""
    return bool(pattern(meaning).match(key(text)))


def mentions(meaning: str, header: str) -> bool:
    """Whether the named pattern is anywhere in a header."""
    return bool(pattern(meaning).search(key(header)))


def says(meaning: str, text: str) -> bool:
    """Whether the named pattern is anywhere among a cell's words."""
    return bool(pattern(meaning).search(text[:200].lower()))


@lru_cache(maxsize=1_000)
def known_book(text: str) -> str | None:
    """The one name of the book in a cell or a header, such as DraftKings for "DK". "Book 2" is one too."""
    name = re.sub("(sportsbook)?(clos(e|ing))?$", "", key(text))
    return text if re.fullmatch("book[a-z0-9]", name) else _BOOKS.get(name)


def _synonyms() -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for (side, marks), (name, words) in product(SIDE_WORDS.items(), COLUMNS["fields"].items()):
        headers = [each for word in words for mark in marks for each in (mark + word, word + mark)]
        role = side if name == "name" else f"{side}_{name}"
        found[role] = list(filterfalse(pattern("not_a_name").match, headers))
    for role, headers in COLUMNS["roles"].items():
        found[role] = headers + found.get(role, [])
    own = {role: [key(role)] if "_" in role else [] for role in found}
    return {role: list(dict.fromkeys(own[role] + headers)) for role, headers in found.items()}


COLUMNS = rules("columns")
SIDE_WORDS: dict[str, list[str]] = COLUMNS["sides"]
SCORE_WORDS: list[str] = COLUMNS["fields"]["score"]
MISSING, YES, NO = (frozenset[str](COLUMNS["words"][meaning]) for meaning in ("missing", "yes", "no"))
_AT_HOME, _AWAY, _NEUTRAL = (COLUMNS["words"][site] for site in ("at_home", "away", "neutral"))
SITES = dict.fromkeys([*NO, *_AWAY], -1) | dict.fromkeys([*YES, *_AT_HOME], 1) | dict.fromkeys(_NEUTRAL, 0)
"""1 for each word that says "at home", -1 for "away" and 0 for "neutral"."""
SYNONYMS = _synonyms()
"""Each role's headers, the best first: its own name, those listed, then a side's word with a field's."""
_PACKED = [header for rule in COLUMNS["packed"] for header in rule["headers"]]
KNOWN_HEADERS = frozenset(chain(SCORE_WORDS, _PACKED, *SYNONYMS.values()))
TEAM_HEADERS = frozenset(header for side in SIDE_WORDS for header in SYNONYMS[side])
_BOOKS = {spelling: name for name, others in COLUMNS["books"].items() for spelling in (key(name), *others)}
