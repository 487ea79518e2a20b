"""The franchises of the NFL, NBA, MLB and NHL: one code each, whatever a file calls them.

In data/franchises.csv a team answers to its codes, places, nicknames, and any place or code
followed by a nickname. `Houston:1960-1996` is a name that meant this team in those seasons only.
"""

import csv
import re
import unicodedata
from collections import defaultdict
from functools import cache
from typing import NamedTuple

from sportsreg_core.shipped import DATA

# Seeds, clinch marks and remarks, as in "x - Buffalo Bills (2)".
_MARKS = re.compile(r"^\s*(\(\d+\)|#\d+\s|[a-z*]\s*[-–]\s)|\(.*|\s[-–]\s*[a-z]$")
_NOT_SPELLING = re.compile(r"[\W_]+")


class _Claim(NamedTuple):
    code: str
    seasons: range | None


def team_name(sport: str | None, team: str) -> str:
    """A franchise's full name today; any other team's name as it was typed."""
    return _franchises().get((sport, team), {}).get("name", team)


def team_colour(sport: str | None, team: str) -> str | None:
    return _franchises().get((sport, team), {}).get("colour")


def franchises_called(sport: str, name: str, season: int | None = None) -> list[str]:
    """The codes that a name can mean: one for "Oakland", two for "New York", none for a stranger."""
    names = _claims(sport)
    claims = names.get(squash(name)) or names.get(squash(_MARKS.sub("", name)), [])
    of_the_day = [claim for claim in claims if claim.seasons and season in claim.seasons]
    lasting = [claim for claim in claims if claim.seasons is None]
    codes = sorted({claim.code for claim in of_the_day or lasting or claims})
    return [name.upper()] if name.upper() in codes else codes


def squash(text: str) -> str:
    """Letters and digits only, in lower case and without accents, so that spellings compare equal."""
    return _NOT_SPELLING.sub("", unicodedata.normalize("NFKD", text).casefold())


@cache
def _franchises() -> dict[tuple[str | None, str], dict[str, str]]:
    with (DATA / "franchises.csv").open(encoding="utf-8", newline="") as file:
        return {(row["sport"], row["code"]): row for row in csv.DictReader(file)}


@cache
def _claims(sport: str) -> dict[str, list[_Claim]]:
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


def _names(cell: str) -> list[tuple[str, range | None]]:
    entries = (entry.partition(":") for entry in cell.split("|") if entry)
    return [
        (squash(name), range(int(era[:4]), int(era[5:]) + 1) if era else None) for name, _, era in entries
    ]
