"""Prices typed as plain lines, such as "DraftKings: Cowboys +3 -108, Lions -3 -112", as a table."""

import re

import numpy as np
import pyarrow as pa

from sportsreg_core.games.matching.teams import teams_in
from sportsreg_core.games.reading import values
from sportsreg_core.games.reading.limits import MEGABYTE
from sportsreg_core.games.reading.tables.files import decode
from sportsreg_core.games.reading.tables.table import TextColumn, TextTable, tidy
from sportsreg_core.games.reading.vocabulary import known_book

_HAS_ODDS = re.compile(r"(?i)[+−–-]\d|\d\.\d|\d/\d|\d{3}|\b(pk|ev)")
_LABEL = re.compile(r"([^:]+):(?![0-5]\d\b)(.*)")
_BETWEEN_BETS = re.compile(r"[;|]| / |,(?! ?[\d+−–-])|(?<=[+-]\d{3}) (?=[^\W\d][^,;|]*[+-]\d{3})")
_GAME_AND_DAY = re.compile(r"(\D+ (?:@|at|vs?\.?) \D+?),? \(?(\d\d?/\d\d?(?:/\d+)?)\)?:?")


def table_of_lines(name: str, data: bytes) -> TextTable | None:
    """A row a bet, or None if most are no bets. A heading gives the lines below a book, a game or a date."""
    rows, book, game, day = [], "", "", ""
    for number, line in enumerate(decode(name, data).splitlines() if len(data) < MEGABYTE else [], 1):
        line, subject = tidy(line).lstrip("*•· ").removeprefix("- "), ""
        if dated := _GAME_AND_DAY.fullmatch(line):
            line, day = dated.groups()
        is_heading = not _HAS_ODDS.search(line) or (values.is_date(line) and not values.is_priced(line))
        label, rest = (line, "") if is_heading else ("", line)
        if labelled := _LABEL.fullmatch(line):
            label, rest = map(str.strip, labelled.groups())
        bets = [bet.strip() for bet in _BETWEEN_BETS.split(rest) if bet.strip()]
        if values.is_date(label):
            day = label
        elif len(teams_in(label)) == 2:
            game = label
        elif label and (known_book(label) or not bets or values.names_a_side(_without_book(bets[0])[1])):
            book = label
        else:
            subject = label
        for at, typed in enumerate(bets):
            own, bet = _without_book(typed)
            # A book at the start of a line is the whole line's.
            book = own if own and at == 0 and not typed.startswith(bet[:2] or "\0") else book
            bet = re.sub(r",(?=[+−–-])", " ", f"{subject} {bet}".strip())
            rows += [(number, day, own or book, f"{bet}: {game}" if game else bet)] if bet else []
    if 2 * sum(values.is_priced(row[-1]) for row in rows[:100]) < max(1, len(rows[:100])):
        return None
    numbers, *cells = zip(*rows, strict=True)
    columns = zip(("Date", "Book", "Bet"), cells, strict=True)
    filled = {header: TextColumn(pa.array(each)) for header, each in columns if any(each)}
    return TextTable(name, filled, np.array(numbers))


def _without_book(text: str) -> tuple[str, str]:
    """The known book at either end of a bet, as in "Lions -3 -112 at DK", and the rest."""
    words = text.split()
    for size in (3, 2, 1):
        for book, rest in ((words[:size], words[size:]), (words[-size:], words[:-size])):
            if not re.search(r"[+−–-]\d", name := " ".join(book)) and (known := known_book(name)):
                return known, re.sub(r"(?i)^[-–] | (at|on|@|[-–])$", "", " ".join(rest))
    return "", text
