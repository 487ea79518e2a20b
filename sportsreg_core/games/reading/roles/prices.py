"""Which columns hold lines and prices, and whose book each is."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache, partial
from itertools import pairwise, product

import numpy as np

from sportsreg_core.games.quotes import UNNAMED_BOOK
from sportsreg_core.games.reading import values
from sportsreg_core.games.reading.roles.guess import Guess
from sportsreg_core.games.reading.roles.scores import sides_named
from sportsreg_core.games.reading.roles.sheet import BY_TEAM, SCORES, SIDES, PriceColumns
from sportsreg_core.games.reading.roles.stats import is_id
from sportsreg_core.games.reading.tables.table import TextColumn
from sportsreg_core.games.reading.vocabulary import COLUMNS, SYNONYMS, key, known_book, means, mentions
from sportsreg_core.prices import parse_odds
from sportsreg_core.words import listed

_UNSIDED = ("spread", "total", "over_odds", "under_odds", "draw_moneyline")
_SIDED = ("spread", "spread_odds", "moneyline")
PRICE_ROLES = (*_UNSIDED, *(f"{side}_{field}" for side in SIDES for field in _SIDED))
_BOTH_SIDES = [("over_odds", "under_odds"), *((f"home_{field}", f"away_{field}") for field in _SIDED[1:])]
_NEAR_EVEN = (1.74, 2.16)  # -135 to +115; a favourite by three is shorter than that to win
_WORD_BREAK = re.compile(r"[\s_.:()/-]+|(?<=[a-z0-9])(?=[A-Z])|(?=[<>])")


def take_prices(guess: Guess) -> None:
    """Give roles to the data's own lines and prices, to the people named, and to each book's columns."""
    if guess.headers("price", "selection"):
        return
    if guess.is_bare:
        # A list of teams has prices only if it has no other figures. They are for games that other data has.
        roles = {_price_roles(True).get(key(each)) for each in guess.numeric(guess.free) if not is_id(each)}
        if roles <= {"total"} or None in roles or guess.headers(*SCORES):
            return
    _take_books(guess)
    figures = (*_SIDED, "open_spread", "quarterback", "coach")
    sided = [f"{side}_{figure}" for side in sides_named(guess) for figure in figures]
    for role in (*_UNSIDED, "open_spread", "open_total", "pick", *sided):
        for header in guess.proposed(role):
            column = guess[header]
            if role in ("spread", "total") and _repeats_result(guess, header, role):
                guess.unused[header] = "it repeats the result"
            elif key(header) in ("over", "under") and not column.mostly(values.is_odds):
                continue
            elif column.sample and not (role.endswith(("quarterback", "coach")) and column.is_numeric()):
                guess.take(role, [header])
    for book in dict.fromkeys([None, *guess.books.values()]):
        _take_spread_prices(guess, book)


def _take_spread_prices(guess: Guess, book: str | None) -> None:
    """Plain "odds" beside a spread may be its price or the moneyline. Where nothing shows which, ask."""
    roles = {header: role for header, role in guess.roles.items() if guess.books.get(header) == book}
    spreads = [header for header, role in roles.items() if role.endswith("spread") and "open" not in role]
    if not spreads or any(role.endswith(("spread_odds", "draw_moneyline")) for role in roles.values()):
        return
    plain = {}
    for header in filter(partial(means, "plain_odds"), [*roles, *guess.free]):
        name, role = split_book(header, by_team=guess.shape == BY_TEAM) or ("", "")
        is_own = (known_book(name) or name or None) == book
        if is_own and role.endswith("moneyline") and header not in guess.chosen:
            plain[header] = role
    of_spread = {header: role.replace("moneyline", "spread_odds") for header, role in plain.items()}
    uneven = np.abs(guess[spreads[0]].map(values.line_in)) >= 3
    odds = np.ravel([guess[each].map(partial(values.or_nan, parse_odds))[uneven] for each in plain])
    left_of = {later: earlier for earlier, later in pairwise(guess.columns)}
    if any(role.endswith("moneyline") and means("outright", header) for header, role in roles.items()):
        are_spreads = True
    elif len(odds := odds[~np.isnan(odds)]):
        are_spreads = bool(np.mean((odds > _NEAR_EVEN[0]) & (odds < _NEAR_EVEN[1])) > 0.5)
    else:
        are_spreads = all(left_of.get(header) in spreads for header in plain)
        if not (are_spreads or guess.headers(*SCORES)):
            cause = f"{listed(plain)} could be the odds of the spread or of the moneyline."
            raise guess.question(cause, "columns", {"the spread's": of_spread, "the moneyline's": plain})
    if are_spreads:
        guess.roles.update(of_spread)
        guess.books.update(dict.fromkeys(plain, book) if book else {})


def is_prices(column: TextColumn) -> bool:
    """Whether a column can only be of prices: American ones, with signs, or whole bets."""
    signed = bool(re.search(r"[-+−]\d{3,4}\b(?![.,])", " ".join(column.sample)))
    return signed and column.mostly(lambda text: abs(values.number(text)) >= 100 or values.is_priced(text))


def _repeats_result(guess: Guess, header: str, role: str) -> bool:
    """Some files call the points scored "total", and the winning margin "spread"."""
    if len(scores := guess.scores) != 2:
        return False
    off = np.abs(guess[header].map(values.line)) - (np.sum if role == "total" else np.ptp)(scores, axis=0)
    off = off[~np.isnan(off)]
    return len(off) > 1 and bool(np.mean(off == 0) > 0.9)


@cache
def _price_roles(by_team: bool) -> dict[str, str]:
    """The role of what is left of a header without its book: "home ML", "total", or just "away"."""
    sides, short = BY_TEAM if by_team else ("home", "away"), COLUMNS["book_fields"]
    own = [role for role in PRICE_ROLES if role in _UNSIDED or role.startswith(sides)]
    return {header: role for role in reversed(own) for header in SYNONYMS[role] + short.get(role, [])}


def split_book(header: str, *, by_team: bool) -> tuple[str, str] | None:
    """A header's book and role, with the book at either end. A known book's name is kept whole."""
    roles, splits = _price_roles(by_team), [(header, "")]
    if key(header) in roles:
        return "", roles[key(header)]
    for gap in _WORD_BREAK.finditer(header):
        left, right = header[: gap.start()], header[gap.end() :]
        splits += [(left, right), (right.rstrip(")"), left)]
    found = [(name, roles[key(rest)]) for name, rest in splits if key(rest) in roles and len(key(name)) > 1]
    known = [each for each in [*found, (header, "spread")] if known_book(each[0])]
    return next(iter(known or sorted(found, key=lambda each: len(each[0]))), None)


def book_in_header(header: str, role: str) -> str | None:
    """The known book that a header names, if it is to hold a line or a price."""
    found = split_book(header, by_team=role.startswith(BY_TEAM)) if role in PRICE_ROLES else None
    return known_book(found[0]) if found else None


def _take_books(guess: Guess) -> None:
    """A book is known by its name, or by having a price for both sides of a market."""
    found: dict[str, dict[str, str]] = defaultdict(dict)
    spellings, by_team = dict[str, str](), guess.shape == BY_TEAM
    for header in [] if guess.layout.name else guess.free:
        name, role = split_book(header, by_team=by_team) or ("", "")
        if name and (sample := guess[header].sample):
            if header == name and re.match(r"(?i)[ou](ver|nder)? ?\d", sample[0]):
                role = "total"
            found[known_book(name) or spellings.setdefault(key(name), name)].setdefault(role, header)
    for name, headers in found.items():
        pairs = [(headers[one], headers[other]) for one, other in _BOTH_SIDES if {one, other} <= {*headers}]
        priced = any(_is_market(guess, *pair) for pair in pairs)
        if known_book(name) or (priced and not mentions("not_a_book", name)):
            for role, header in headers.items():
                guess.roles[header], guess.books[header] = role, name


def _is_market(guess: Guess, *headers: str) -> bool:
    """Whether two columns hold prices: American ones, or decimal ones that are not just counts."""
    prices = np.array([guess[header].map(values.number) for header in headers])
    prices = prices[:, ~np.isnan(prices).any(axis=0)]
    if (np.abs(prices) >= 100).all():
        return bool((prices < 0).any())
    return bool((prices % 1).any() and prices.min() > 1 and 0.6 < np.median((1 / prices).sum(axis=0)) < 1.2)


def price_columns(guess: Guess) -> list[PriceColumns]:
    """Each book's columns. Columns that only stand in where better ones are empty get their roles here."""
    books: dict[str | None, dict[str, str]] = defaultdict(dict)
    for header, role in guess.roles.items():
        if role in PRICE_ROLES:
            books[guess.books.get(header)][role] = header
    found = [*books.items(), *_declared(guess)]
    # A second pair of moneylines shares the draw's price if it has none.
    spare = {role: guess.proposed(role) for role in ("home_moneyline", "away_moneyline", "draw_moneyline")}
    if spare["home_moneyline"] and spare["away_moneyline"] and guess.header("home_moneyline"):
        spare["draw_moneyline"] += guess.headers("draw_moneyline")
        found.append((None, {role: headers[0] for role, headers in spare.items() if headers}))
    for book, headers in found:
        for role, header in headers.items():
            if header not in guess.roles:
                guess.roles[header], guess.books[header] = role, book or UNNAMED_BOOK
    return found


def _declared(guess: Guess) -> Iterator[PriceColumns]:
    """The books of a publisher's layout, closing prices first."""
    usable = {key(header): header for header in guess.columns if header not in guess.chosen}
    codes = [(book, code) for book, own in guess.layout.books.items() for code in own]
    for templates, (book, code) in product(guess.layout.prices, codes):
        headers: dict[str, str] = {}
        for role, template in templates.items():
            for name in filter(usable.__contains__, map(key, template.replace("{}", code).split("|"))):
                headers.setdefault(role, usable[name])
        # A line that all the books share is a book's own only where it has a price.
        if "home_spread_odds" not in headers:
            headers.pop("spread", None)
        if headers:
            yield book, headers
