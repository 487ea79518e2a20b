"""Which columns are a team's figures, and whose they are."""

import re
from functools import cache, lru_cache

from sportsreg_core.games.reading.roles.guess import Guess
from sportsreg_core.games.reading.roles.sheet import BY_TEAM, Sheet
from sportsreg_core.games.reading.vocabulary import SIDE_WORDS, SYNONYMS, key, mentions, rules


def take_stats(guess: Guess) -> None:
    """Take the stats: in a row a game, each pair of columns for both sides; in a team's row, any figure."""
    if guess.layout.only or guess.headers("price", "selection"):
        return
    free = guess.numeric(header for header in guess.free if not is_id(header))
    shape, bare = guess.shape, guess.is_bare
    first, second = ({each: name for each in free if (name := stem(guess, each, side))} for side in shape)
    found: dict[str, tuple[str, str]] = {}
    if shape == BY_TEAM:
        found = {header: ("team", first.get(header, header)) for header in free}
        own = {key(name) for header, (_, name) in found.items() if header not in second}
        for header, name in second.items():
            if key(name) in own or key(header).startswith("opp") or header in guess.groups:
                found[header] = ("opponent", name)
    else:
        shared = {*map(key, first.values())} & {*map(key, second.values())}
        for side, named in zip(shape, (first, second), strict=True):
            found |= {header: (side, name) for header, name in named.items() if key(name) in shared}
    for header, (side, name) in found.items():
        if bare or not (is_game_fact(name) or is_game_fact(header)):
            guess.roles[header] = f"{side}_stat"


def is_id(header: str) -> bool:
    """Whether a header is that of an id or a row's number."""
    return mentions("id", header) or bool(re.search(r"(?i:[\W_]id)$|[a-z]Id$", header))


def is_game_fact(header: str) -> bool:
    """Whether a header is about the game, as its attendance or a period's score is, and not a team's stat."""
    return mentions("not_a_stat", header) or key(header) in SYNONYMS["game_number"] + SYNONYMS["week"]


def stem(sheet: Sheet, header: str, side: str) -> str | None:
    """A header without the word for that side, or None if it has no such word."""
    if declared := sheet.layout.name_in(header, f"{side}_stat"):
        return declared
    if header not in sheet.groups:
        return None if key(header) in standard_names(None) else _without_side(header, side)
    group, title = sheet.groups[header]
    # Of two columns with one header, the second is the opponent's. Three are sections of a box score.
    is_second = side == "opponent" and not any(each.endswith("(3)") for each in sheet.groups)
    return title if (key(group) in SIDE_WORDS[side] if group else is_second) else None


@lru_cache(maxsize=2_000)
def _without_side(header: str, side: str) -> str | None:
    words = sorted(SIDE_WORDS[side], key=len, reverse=True)
    marks, long = "|".join(words), "|".join(word for word in words if len(word) > 2)
    # A word that stands apart is surest, and a single letter that merely starts or ends the header least so.
    forms = [rf"(?:{marks})[\W_]+(.+)", rf"(.+?)[\W_]+(?:{marks})\)?"]
    forms += [form for word in (long, marks) for form in (rf"(?:{word})(.+)", rf"(.+?)(?:{word})")]
    return next((match[1] for form in forms if (match := re.fullmatch(form, header, re.IGNORECASE))), None)


@cache
def standard_names(family: str | None) -> dict[str, str]:
    """The standard name of each known header, in one family of sports or in all."""
    families = rules("stats")["names"]
    chosen = families.values() if family is None else [families.get(family, {})]
    return {header: name for names in chosen for name, headers in names.items() for header in headers}
