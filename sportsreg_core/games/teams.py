"""Teams' names: how alike two are, and one code for each franchise of the NFL, NBA, MLB and NHL.

In data/franchises.csv a team answers to its codes, places, nicknames, and any place or code
followed by a nickname. `Houston:1960-1996` is a name that meant this team in those seasons only, and
`former` has the last season of names that now suggest another team.
"""

import csv
import re
import unicodedata
from collections import defaultdict
from functools import cache, lru_cache
from typing import NamedTuple

from rapidfuzz.distance import OSA, LCSseq

from sportsreg_core.shipped import DATA

_MARKS = re.compile(
    r"""^(\(\d+\)|\#\d+\s|([cepwxyz]{1,2}|\*|[a-z](?=\s))\s*[-–]|[*†]+)\s*  # (2) Buffalo, x-Buffalo
    | ( \s?[*†‡^] | (?<!\d)\+ | \s?\[\w{1,2}\]        # Buffalo*, Leeds[a]; but not Over 35+
      | \s?\((\d+|[CEOPQRTXYZ](,\s*[A-Z])*)\)        # Leeds (C, P); but not Miami (OH)
      | \s[-–]\s*[a-z] | [-–][xyz] )+$               # Buffalo - x""",
    re.VERBOSE,
)
_NOT_SPELLING = re.compile(r"[\W_]+")
# Words that a club's name has in one list and lacks in the next.
OPTIONAL_WORDS = frozenset({"fc", "afc", "cf", "sc", "ac", "rfc", "cc", "hc", "bc", "fk", "sv", "the"})
_FILLERS = OPTIONAL_WORDS | {"and", "club", "de"}
# Words that make another team of a name: Michigan State, Rovers Reserves.
SETS_APART = re.compile(
    r"state|st|tech|[a-z]|ii+|u?\d\d?|reserves|women|ladies|(north|south|east|west)(ern)?|central"
)


class _Claim(NamedTuple):
    code: str
    seasons: range | None


def team_name(sport: str | None, team: str) -> str:
    """A franchise's full name today; any other team's name as it was typed."""
    return _franchises().get((sport, team), {}).get("name", team)


def team_colour(sport: str | None, team: str) -> str | None:
    return _franchises().get((sport, team), {}).get("colour")


def without_marks(name: str) -> str:
    """A name without the seeds, footnotes and marks for titles or relegation that standings give it."""
    return _MARKS.sub("", name[:200]) or name


@lru_cache(maxsize=10_000)
def franchises_called(sport: str, name: str, season: int | None = None) -> list[str]:
    """The codes that a name can mean: one for "Oakland", two for "New York", none for a stranger."""
    names = franchise_claims(sport)
    claims = names.get(squash(name)) or names.get(squash(without_marks(name).partition("(")[0]), [])
    of_the_day = [claim for claim in claims if claim.seasons and season in claim.seasons]
    lasting = [claim for claim in claims if claim.seasons is None]
    codes = sorted({claim.code for claim in of_the_day or lasting or claims})
    return [name.upper()] if name.upper() in codes else codes


def has_franchises(sport: str) -> bool:
    """Whether a league's teams are in data/franchises.csv."""
    return bool(franchise_claims(sport))


def is_full_name(sport: str, name: str) -> bool:
    """Whether a franchise is named beyond doubt. A place, a nickname or a number alone may be anyone's."""
    return not name.isdigit() and squash(name) not in _bare_names(sport)


def is_former_name(sport: str | None, team: str, name: str, season: int) -> bool:
    """Whether a franchise had given up a name by this season."""
    last_season, _, names = _franchises().get((sport, team), {}).get("former", "").partition(":")
    return bool(names) and season > int(last_season) and squash(name) in map(squash, names.split("|"))


def is_place(sport: str | None, team: str, name: str) -> bool:
    """Whether a name is just a franchise's city or state, which it shares with teams in other sports."""
    return squash(name) in dict(_names(_franchises().get((sport, team), {}).get("places", "")))


def are_twins(name: str, other: str) -> bool:
    """Whether two names differ only by a slip of typing, punctuation, or a word such as FC."""
    ours, theirs = _words(name), _words(other)
    if ours[0][:1] != theirs[0][:1]:
        return False
    first, second = "".join(ours), "".join(theirs)
    # In "Team 11" and "Club B", the one character is the name.
    marks = [[word for word in words if len(word) < 3 or word.isdigit()] for words in (ours, theirs)]
    slip = len(first) >= 5 and marks[0] == marks[1]
    return first == second or (slip and OSA.distance(first, second) == 1)


@lru_cache(maxsize=50_000)
def likeness(name: str, other: str) -> float:
    """From 0 to 1. It is above 0.6 where one name is short for the other: "Man Utd", "Wolves", "PSG"."""
    if are_twins(name, other):
        return 1
    short, long = sorted((_words(name), _words(other)), key=lambda words: (len(words), len("".join(words))))
    if len(long) > 1 and short == ("".join(word[0] for word in long),):
        return 0.75
    spare = list(long)
    for word in short:
        if fitting := [each for each in spare if _is_short_for(*sorted((word, each), key=len))]:
            spare.remove(fitting[0])
    found = (len(long) - len(spare)) / len(short)
    if found < 1 or any(map(SETS_APART.fullmatch, spare)):
        return 0.5 * found
    return max(0.65, 0.95 - 0.1 * len(spare))


def _is_short_for(short: str, long: str) -> bool:
    if len(short) < 3 or short.isdigit():
        return short == long or (long.startswith(short) and len(long) > 3)
    return short[0] == long[0] and (LCSseq.similarity(short, long) == len(short) or short[:5] == long[:5])


@lru_cache(maxsize=10_000)
def _words(name: str) -> tuple[str, ...]:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[^\W\d])(?=\d)|[-&/_]", " ", name[:100])
    words = [word for word in map(squash, spaced.split()) if word]
    return tuple([word for word in words if word not in _FILLERS] or words or [name])


def squash(text: str) -> str:
    """Letters and digits only, in lower case and without accents, so that spellings compare equal."""
    return _NOT_SPELLING.sub("", unicodedata.normalize("NFKD", text).casefold())


@cache
def _franchises() -> dict[tuple[str | None, str], dict[str, str]]:
    with (DATA / "franchises.csv").open(encoding="utf-8", newline="") as file:
        return {(row["sport"], row["code"]): row for row in csv.DictReader(file)}


@cache
def franchise_claims(sport: str) -> dict[str, list[_Claim]]:
    """By squashed name, the franchises that have answered to it."""
    claims = defaultdict(list)
    for (league, code), row in _franchises().items():
        if league != sport:
            continue
        fronts = _names(f"{code}|{row['other_codes']}|{row['places']}")
        nicknames = _names(row["nicknames"])
        full = [(front + nick, then or era) for front, then in fronts for nick, era in nicknames]
        for name, seasons in fronts + nicknames + full:
            claims[name].append(_Claim(code, seasons))
    return dict(claims)


@cache
def _bare_names(sport: str) -> frozenset[str]:
    rows = (row for (league, _), row in _franchises().items() if league == sport)
    return frozenset(
        name for row in rows for name, _ in _names(f"{row['places']}|{row['nicknames']}") if len(name) > 3
    )


def _names(cell: str) -> list[tuple[str, range | None]]:
    entries = (entry.partition(":") for entry in cell.split("|") if entry)
    return [
        (squash(name), range(int(era[:4]), int(era[5:]) + 1) if era else None) for name, _, era in entries
    ]
