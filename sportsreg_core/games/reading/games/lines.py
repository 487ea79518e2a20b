"""Each row's lines, prices and forecasts, for its first team. `join.signs` settles any open sign."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from math import nan
from pathlib import PurePath
from typing import Any

import numpy as np

from sportsreg_core.games.audit import UNMIRRORED
from sportsreg_core.games.quotes import UNNAMED_BOOK
from sportsreg_core.games.reading import limits
from sportsreg_core.games.reading.choices import chosen_sign, day_number
from sportsreg_core.games.reading.games.game_set import LineColumn
from sportsreg_core.games.reading.games.sides import Sides
from sportsreg_core.games.reading.roles.forecasts import model_in, side_in_header
from sportsreg_core.games.reading.roles.sheet import BY_TEAM, MODEL_KINDS, SIDES
from sportsreg_core.games.reading.vocabulary import key, known_book, mentions
from sportsreg_core.prices import MAIN_MARKETS, MARKETS
from sportsreg_core.stats import Floats

# This many lines with none for the other side are sizes, and not signed lines.
_ONE_SIDED = 12


def read_lines(sides: Sides) -> tuple[LineColumn, ...]:
    """Every column of lines, prices or forecasts."""
    prices = sum(len(headers) for _, headers in sides.prices)
    limits.check(sides.name, prices * len(sides.rows), limits.MAX_PRICES, "prices")
    books: Any = UNNAMED_BOOK
    if header := sides.header("book"):
        spellings = {key(text): text for text in reversed(sides[header].texts)} | {"": UNNAMED_BOOK}
        books = sides[header].map(lambda text: known_book(text) or spellings[key(text)], object)
    lines = [line for book, headers in sides.prices for line in _of_book(sides, book or books, headers)]
    if sides.offers:
        lines += _offers(sides, books if header else PurePath(sides.name).stem)
    lines += [replace(line, name=books) for line in _openers_and_shared(sides)]
    return (*lines, *_models(sides))


def _line(sides: Sides, header: str, target: str, values: Floats, **odds: Floats) -> LineColumn:
    return LineColumn(sides, header, target, np.arange(len(values)), values, odds=odds)


def _of_book(sides: Sides, book: Any, headers: Mapping[str, str]) -> Iterator[LineColumn]:
    """One book's markets, without the prices that their publisher warns are out of date."""
    since = sides.layout.stale.get(book) if isinstance(book, str) else None
    if (stale := sides.setting["day"] >= (day_number(since) if since else nan)).any():
        reason = "as the publisher says that they are stale"
        sides.note(f"{book}'s prices from {since} on were left out, {reason}.")
    for read, priced in ((_moneyline, ()), (_spread, "spread_odds"), (_total, ("over_odds", "under_odds"))):
        if line := read(sides, headers):
            yield replace(line, name=book, game=np.where(stale, -1, line.game))
        elif odds := [header for role, header in headers.items() if role.endswith(priced)]:
            sides.note(f'"{odds[0]}" has prices but no column has their line, so they were not used.')


def _moneyline(sides: Sides, headers: Mapping[str, str]) -> LineColumn | None:
    if not (header := next((each for role, each in headers.items() if role.endswith("moneyline")), None)):
        return None
    (first, second), draw = sides.both("moneyline", headers), sides.column(headers.get("draw_moneyline"))
    return _line(sides, header, "moneyline", sides.column(), home=first, away=second, draw=draw)


def _spread(sides: Sides, headers: Mapping[str, str]) -> LineColumn | None:
    if not (spreads := _by_side(headers, "spread")):
        return None
    first, second = sides.both("spread_odds", headers)
    for header, side in spreads:
        # A price in a line's own cell is for the team that the cell or its header names.
        cells = sides.lines[header]
        if (priced := cells.price > 1).any():
            unnamed = sides.direction(side) if side else sides.favourite(otherwise=1)
            whose = np.where(cells.name != "", sides.which(cells.name), unnamed)
            first = np.where(priced & (whose == 1), cells.price, first)
            second = np.where(priced & (whose == -1), cells.price, second)
    line = _margins(sides, *spreads[0], "spread")
    if len(sided := [sides.lines[header].line for header, side in spreads if side]) == 2:
        sides.note(f"{UNMIRRORED} They were set aside.", odd := np.abs(sided[0] + sided[1]) > 0)
        line = replace(line, game=np.where(odd, -1, line.game))
    return replace(line, odds={"home": first, "away": second})


def _total(sides: Sides, headers: Mapping[str, str]) -> LineColumn | None:
    over, under = sides.column(headers.get("over_odds")), sides.column(headers.get("under_odds"))
    if header := headers.get("total"):
        totals, names, prices = sides.lines[header]
        is_under = np.array([text[:1] in ("u", "U") for text in names])
        over = np.where((prices > 1) & ~is_under, prices, over)
        under = np.where((prices > 1) & is_under, prices, under)
    elif fixed := re.search(r"(\d+)[._,]?5\b", header := headers.get("over_odds", "")):
        # The header holds the line, as in "Over 2.5".
        totals = np.where(over > 1, int(fixed[1]) + 0.5, nan)
    else:
        return None
    return _line(sides, header, "total", totals, over=over, under=under)


def _by_side(headers: Mapping[str, str], figure: str) -> list[tuple[str, str | None]]:
    """The columns that hold a figure such as "spread", each with the side that its role names, if any."""
    roles = {figure: None} | {f"{side}_{figure}": side for side in SIDES}
    return [(headers[role], side) for role, side in roles.items() if role in headers]


def _offers(sides: Sides, book: Any) -> Iterator[LineColumn]:
    """The three markets of a sheet with a row for each price. "home" is the row's first team."""
    offers = sides.offers
    names = np.array([offer.name for offer in offers], object)
    # An offer that names nobody is on the row's own team.
    team = np.where((names == "") & (sides.shape == BY_TEAM), 1, sides.which(names))
    side = np.array([offer.side or "" for offer in offers])
    side = np.select([side != "", team == 1, team == -1], [side, "home", "away"], "")
    odds = sides.column(sides.header("price"))
    odds = np.where(np.isnan(odds), [offer.odds or nan for offer in offers], odds)
    markets, lines = np.array([offer.market for offer in offers]), np.array([offer.line for offer in offers])
    sides.note("the offer is on neither team, and was left out.", side == "", left_out=True)
    header = sides.headers("price", "selection")[0]
    for name in MAIN_MARKETS:
        rows, market = (markets == name) & (side != ""), MARKETS[name]
        numbers = np.where(rows & market.has_line, np.where(side == "home", -lines, lines) + 0.0, nan)
        prices = {each: np.where(rows & (side == each), odds, nan) for each in market.sides}
        yield replace(_line(sides, header, name, numbers, **prices), name=book)


def _openers_and_shared(sides: Sides) -> Iterator[LineColumn]:
    """Opening lines, and columns with the spread on one of a game's rows and the total on the other."""
    blank = sides.column()
    for header, side in _by_side({role: header for header, role in sides.roles.items()}, "open_spread"):
        yield _margins(sides, header, side, "open_margin")
    for header in sides.headers("open_total"):
        yield _line(sides, header, "open_total", sides.lines[header].line)
    for when, margin in (("", "spread"), ("open_", "open_margin")):
        for header in sides.headers(f"{when}spread_or_total"):
            margins, totals = _told_apart(sides, header)
            yield _line(sides, header, margin, margins, home=blank, away=blank)
            yield _line(sides, header, f"{when}total", totals, over=blank, under=blank)


def _told_apart(sides: Sides, header: str) -> tuple[Floats, Floats]:
    """The smaller of a game's two numbers is the spread, on the favourite's row; the larger is the total."""
    if sides.mirror is None:
        raise sides.error(f'"{header}" holds spread and total only with two rows a game.')
    own = np.abs(sides.lines[header].line)
    totals = np.maximum(own, own[sides.mirror])
    sides.note(f'"{header}" lacks the spread or the total.', np.isnan(totals))
    # A number on its own is the spread if it is too low for a total.
    lowest = np.nanquantile(totals, 0.05) if (totals > 0).any() else nan
    favoured = own < np.where(np.isnan(totals), lowest, totals)
    return np.select([favoured, favoured[sides.mirror]], [own, -own[sides.mirror]], nan) + 0.0, totals


def _models(sides: Sides) -> Iterator[LineColumn]:
    for header in sides.headers(*MODEL_KINDS):
        kind = MODEL_KINDS[sides.roles[header]]
        declared = sides.layout.name_in(header, sides.roles[header])
        side = sides.shape[0] if declared else side_in_header(header, sides)
        if kind == "win_probability":
            line = _chances(sides, header, side)
        elif kind == "expected_total":
            line = _line(sides, header, kind, sides.lines[header].line)
        else:
            line = _margins(sides, header, side, kind)
        yield replace(line, name=declared or header)
    for header in sides.headers(f"{sides.shape[0]}_forecast"):
        margins = np.subtract(*sides.both("forecast"))
        yield replace(_line(sides, header, "expected_margin", margins), name="Predicted score")


def _margins(sides: Sides, header: str, side: str | None, target: str) -> LineColumn:
    """A column of spreads for each row's first team. `side` is the one that its header names."""
    is_markets, by_model = target in MARKETS, target in MODEL_KINDS.values()
    lines, names, _ = sides.lines[header]

    def settled(margins: Floats, lacking: str) -> LineColumn:
        margins = np.where(lines == 0, 0, margins)
        sides.note(f"{lacking}, so the line stays missing.", np.isnan(margins) & ~np.isnan(lines))
        return _line(sides, header, target, margins)

    if 2 * np.sum(names != "") > np.sum(np.abs(lines) > 0):
        return settled(-lines * sides.which(names), f'"{header}" names neither team')
    sides.note(f'"{header}" has words here, unlike its other cells, so the line stays missing.', names != "")
    lines, favourite = np.where(names == "", lines, nan), sides.favourite(by_model=by_model)
    if not np.isnan(favourite).all() and (is_markets or side in (None, "favourite", "underdog")):
        if is_markets or not ((lines > 0).any() and (lines < 0).any()):
            return settled(np.abs(lines) * favourite, "the favourite is neither team")
        # Lines that are quoted for the favourite agree in sign as they stand; the home team's do not.
        if abs(np.nansum(lines)) > abs(np.nansum(lines * favourite)):
            lines = lines * favourite
    elif side is not None:
        lines = lines * sides.direction(side)
    # A number that both of a game's rows carry can only be the home team's.
    if np.sum(lines == sides.from_mirror(lines)) > np.sum(lines == -sides.from_mirror(lines)):
        lines = lines * sides.direction("home")
    if _is_unsigned(sides, header, lines):
        sides.note(f'"{header}" has no sign, so the favourite was taken from the moneylines.')
        favourite = _by_moneylines(sides, header, lines)
        return settled(np.abs(lines) * favourite, "no moneyline says who is favoured")
    return replace(_line(sides, header, target, lines), settled=False)


def _is_unsigned(sides: Sides, header: str, lines: Floats) -> bool:
    """Whether the lines are only sizes: nearly all have one sign, and nothing explains why."""
    signs = np.sign(lines[np.abs(lines) > 0])
    is_given = sides.layout.sign or chosen_sign(sides.choices, header) or mentions("says_whose", header)
    if len(signs) < _ONE_SIDED or abs(signs.sum()) < 0.9 * len(signs) or is_given or header in sides.books:
        return False
    # A strong team is favoured all season, and some files give the line on the favourite's row alone.
    return not (sides.in_every_row or (sides.shape == BY_TEAM and len(signs) < 0.55 * len(lines)))


def _by_moneylines(sides: Sides, header: str, lines: Floats) -> Floats:
    """1 where the first team has the shorter price, and -1 where the second has."""
    first, second = sides.both("moneyline")
    favourite = np.sign(np.where(np.isnan(second), sides.from_mirror(first), second) - first)
    if np.isnan(favourite).all():
        cause = f'every line in "{header}" has the same sign, so it does not say who is favoured.'
        sign = "positive" if np.nansum(lines) > 0 else "negative"
        options = {f"the {sides.shape[0]} side really is always favoured": {header: sign}}
        raise sides.question(f'{cause} Add a "favourite" column.', "spread_sign", options)
    return np.where(favourite == 0, nan, favourite)


def _chances(sides: Sides, header: str, side: str | None) -> LineColumn:
    """The first team's chances, with a draw as half a win. With no `side`, they may yet be the other's."""
    chances, whose = sides.column(header), sides.direction(side or sides.shape[0])
    # A draw has its own column, or is what the same model's chance for the other team leaves.
    others = [each for each in sides.headers("second_probability") if model_in(each) == model_in(header)]
    if draw := sides.header("draw_probability"):
        chances = chances + sides.column(draw) / 2
    elif others:
        chances = chances + np.nan_to_num(1 - chances - sides.column(others[0])).round(9) / 2
    if side is None and not (chances < 0.5).any():
        whose = sides.favourite(otherwise=1, by_model=True)
        named = sides.shape[0] != "home" or sides.headers("pick", "favourite")
        if np.sum(chances > 0.5) >= _ONE_SIDED and not named:
            advice = 'Add a "pick" column that names that team, or put "home" in the header.'
            raise sides.error(f'"{header}" is never below 50%, so it seems to be the favourite\'s. {advice}')
    chances = np.select([whose == 1, whose == -1], [chances, 1 - chances], nan)
    return replace(_line(sides, header, "win_probability", chances), settled=side is not None)
