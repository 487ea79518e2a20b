"""Lists of prices as people write them, laid out as a row an offer. `parse_bet` reads each offer."""

import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import product
from typing import NamedTuple

import numpy as np

from sportsreg_core.games.matching.teams import teams_in
from sportsreg_core.games.reading import limits, values, vocabulary
from sportsreg_core.games.reading.roles.guess import SPLIT, Guess
from sportsreg_core.games.reading.roles.prices import is_prices, split_book
from sportsreg_core.games.reading.roles.sheet import Sheet
from sportsreg_core.games.reading.tables.table import TextColumn
from sportsreg_core.games.reading.vocabulary import key, known_book, means, mentions, pattern, says
from sportsreg_core.prices import MAIN_MARKETS, MARKETS
from sportsreg_core.prices.bet_text import NotUnderstood, TypedBet, parse_bet

_LAID_OUT = {"book": "Book of the offer", "selection": "Offer", "price": "Its odds"}
_TOTAL = re.compile(r"(?i)(o|u|over|under)\b|[ou] ?\d|[\d.½]+ ?[ou]\b")


class _Offer(NamedTuple):
    """The columns of one of a row's offers, and what their headers add to the cells."""

    subject: str = ""
    line: str = ""
    price: str = ""
    book: str = ""
    words: str = ""


def with_offers(guess: Guess) -> Guess:
    """Find a column of books, and the columns of a sheet whose rows are, or hold, single offers."""
    guess.take("book", guess.worded(guess.proposed("book")))
    scores = guess.proposed("team_score", "home_score", "first_score")
    scored = scores or {*guess.called(vocabulary.SCORE_WORDS)} - {*guess.proposed("quote_line")}
    if not (scored or guess.layout.name):
        guess = _laid_out(guess, _numbered_offers(guess) or _offers_across(guess))
    sides = guess.worded(guess.proposed("selection"))
    bets = [each for each in sides if guess[each].mostly(values.names_a_side)]
    markets = [each for each in guess.worded(guess.proposed("market")) if _holds_markets(each, guess[each])]
    if bets or markets or (guess.header("book") and sides):
        guess.take("price", guess.proposed("price"))
    are_whole = bets and not scored and guess[bets[0]].mostly(values.is_priced)
    if are_whole or guess.headers("price", "selection"):
        guess.take("market", markets)
        guess.take("quote_line", guess.proposed("quote_line"))
        # "Team" is the side that is priced only if other columns say who plays.
        named = guess.proposed("away") or "team" in guess.unpacked
        for header in sides:
            guess.take("selection", [header] if named or header in bets or key(header) != "team" else [])
        has_teams = named or guess.headers("team", "home") or guess.proposed("team")
        if guess.header("selection") and not has_teams:
            guess.add("team", "Team backed", list(_teams(guess)))
    if guess.headers("book", "price", "selection"):
        times = guess.proposed("quote_time")
        guess.take("quote_time", [header for header in times if guess[header].mostly(values.is_date)])
    return guess


def _holds_markets(header: str, column: TextColumn) -> bool:
    """A column of markets is heeded even if none is a main one, lest a team's total pass for the game's."""
    main = re.compile("|".join(MARKETS[name].words for name in MAIN_MARKETS), re.IGNORECASE)
    is_named = key(header) not in ("type", "bet") and not column.mostly(values.names_a_side)
    return is_named or any(map(main.fullmatch, column.sample))


def _numbered_offers(guess: Guess) -> list[_Offer]:
    """Columns such as label_1, point_1 and odd_1, then the same for the second side and for the draw."""
    parts: dict[str, dict[str, str]] = defaultdict(dict)
    for header in guess.free:
        if found := pattern("numbered_offer").fullmatch(key(header)):
            parts[found["number"]][next(part for part in _Offer._fields if found[part])] = header
    offers = [_Offer(**own, words="" if number.isdigit() else "Draw") for number, own in parts.items()]
    return offers if any(offer.subject and offer.price for offer in offers) else []


def _offers_across(guess: Guess) -> list[_Offer]:
    """With teams or bets down the side: each column of a book or a market, with the odds that follow it."""
    has_games = guess.proposed("opponent", "away", "site")
    if has_games and not any(map(known_book, guess.free)):
        return []
    columns = {header: found for header in guess.free if (found := _book_and_role(guess, header))}
    others = [header for header in guess.worded(guess.free) if header not in columns]
    sides = [header for header in guess.proposed("selection") if header in others]
    bets = [header for header in sides + others if guess[header].mostly(values.names_a_side)]
    subject = next(iter(bets + sides + [header for header in others if means("unnamed", header)]), "")
    books = {header: book for header, (book, _) in columns.items() if book}
    if has_games and not (bets and books):
        tests = values.names_a_side, values.is_priced
        whole = (guess[header].mostly(test) for header in books for test in tests)
        offers = [_Offer("", header, "", book) for header, book in books.items()]
        return offers if len(books) == len(columns) and all(whole) else []
    # With no book in its headers, the sheet may have a row an offer already, or hold no prices.
    is_laid_out = bets or guess.worded(guess.proposed("market"))
    if not subject or not (books or (not is_laid_out and any(is_prices(guess[each]) for each in columns))):
        return []
    offers = []
    for header, (book, role) in columns.items():
        last = offers[-1] if offers and offers[-1].book == book else _Offer()
        if role in ("over_odds", "under_odds"):
            total = next((each for each in columns if columns[each] == (book, "total")), "")
            offers = [each for each in offers if each.words or each.line != total]
            offers.append(_Offer(subject, total, header, book, role.removesuffix("_odds")))
        elif role.endswith("odds") and last.line and not last.price:
            offers[-1] = last._replace(price=header)
        elif role.endswith(("odds", "moneyline")):
            offers.append(_Offer(subject, "", header, book, "ML" if role.endswith("moneyline") else ""))
        else:
            offers.append(_Offer(subject, header, "", book))
    return offers


def _book_and_role(guess: Guess, header: str) -> tuple[str, str] | None:
    """The book that a column's header names, if any, and what the column holds; None if it is no price's."""
    column, (name, role) = guess[header], split_book(header, by_team=True) or (header, "")
    is_another = (mentions("not_a_book", name) or says("part_of_game", name)) and not known_book(name)
    if is_another or key(header) in vocabulary.SYNONYMS["selection"] or means("unnamed", header):
        return None
    if not role and (is_prices(column) or (not column.is_numeric() and column.mostly(values.is_priced))):
        role = "spread"
    elif not column.sample or not role or (name and not known_book(name) and not is_prices(column)):
        return None
    if role.endswith("moneyline") and not means("outright", header):
        role = "odds"
    # Under a book's name alone may stand whole offers, or just their odds.
    return known_book(name) or name, "odds" if name == header and column.mostly(values.is_odds) else role


def _laid_out(guess: Guess, offers: list[_Offer]) -> Guess:
    """The sheet with a row for each of its rows' offers."""
    limits.check_shape(guess.name, len(guess.rows) * len(offers), len(guess.columns))
    texts = {header: guess.text(header) for offer in offers for header in offer[:3] if header}
    rows = []
    for row, offer in product(range(len(guess.rows)), offers):
        subject, line, price = (texts[header][row] if header else "" for header in offer[:3])
        if not offer.line and values.is_priced(price):
            line, price = price, ""
        if not (values.is_missing(price) and (offer.words or values.is_missing(line))):
            rows.append((row, offer.book, _bet_text(subject, offer.words, line), price))
    if rows:
        at, *columns = zip(*rows, strict=True)
        guess = replace(guess.take_rows(np.array(at)), short_rows=())
        guess.unused.update(dict.fromkeys(texts, SPLIT))
        for (role, header), cells in zip(_LAID_OUT.items(), columns, strict=True):
            if any(cells):
                guess.add(role, header, cells)
    return guess


def _bet_text(subject: str, words: str, line: str) -> str:
    """An offer as one would type it. A total in a team's row is the total of that team's game."""
    if not _TOTAL.match(subject) and _TOTAL.match(total := f"{words} {line}".strip()):
        return f"{total} vs {subject}" if subject else total
    # A spreadsheet drops a plus sign.
    if re.fullmatch(r"\d\d?([.,][27]?5|[.,]0|½)?|\d{3,4}", line) and not _TOTAL.match(subject):
        line = f"+{line}"
    return " ".join(filter(None, (subject, words, "" if values.is_missing(line) else line)))


def read_offers(sheet: Sheet) -> list[TypedBet | str]:
    """Each row's offer, or else why it is not understood."""

    def joined(role: str) -> list[str]:
        columns = [[""] * len(sheet.rows), *map(sheet.text, sheet.headers(role))]
        return [" ".join(dict.fromkeys(cells)).strip() for cells in zip(*columns, strict=True)]

    rows = list(zip(joined("selection"), joined("quote_line"), joined("market"), strict=True))
    offers = {row: _offer(*row, priced=bool(sheet.header("price"))) for row in set(rows)}
    return [offers[row] for row in rows]


def _offer(subject: str, line: str, market: str, *, priced: bool) -> TypedBet | str:
    text = f"{_bet_text(subject, '', line)} {market}".strip()
    try:
        bet = parse_bet(text)
    except NotUnderstood as error:
        # A name beside a price is a moneyline.
        with suppress(NotUnderstood):
            if priced and not market and not (bet := parse_bet(f"{text} ML")).price:
                return bet
        return f'"{text}" was left out. {error}'
    if bet.price.isdecimal() and len(bet.price) > 2:
        return f'"{text}" was left out. Give its price a sign: -{bet.price} or +{bet.price}.'
    is_teams_own = bet.side in ("over", "under") and len(teams_in(bet.name)) == 1
    if bet.market not in MAIN_MARKETS or is_teams_own or bet.bonus or bet.boost:
        return f'"{text}" was left out, as only a game\'s own spread, total and moneyline are kept.'
    return bet


def _teams(sheet: Sheet) -> Iterator[str]:
    """A team in each offer's game. A total or a draw that names none is in the game of the offer above."""
    team = ""
    for offer in read_offers(sheet):
        if isinstance(offer, TypedBet):
            team = next(iter(teams_in(offer.name) + teams_in(offer.event)), team if offer.side else "")
        elif team not in offer:
            team = ""
        yield team
