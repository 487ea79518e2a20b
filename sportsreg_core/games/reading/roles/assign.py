"""Decides what each column is. The user's word comes first, then a publisher's layout; elsewhere a header
proposes a role, and the cells must bear it out.
"""

import re
from dataclasses import fields, replace
from math import isfinite
from types import MappingProxyType

import numpy as np
import pandas as pd

from sportsreg_core.games.matching.times import clock_hours
from sportsreg_core.games.reading import vocabulary
from sportsreg_core.games.reading.choices import Choices
from sportsreg_core.games.reading.roles.forecasts import take_models
from sportsreg_core.games.reading.roles.guess import SPLIT, Guess, first_guess
from sportsreg_core.games.reading.roles.offers import with_offers
from sportsreg_core.games.reading.roles.packed import unpack
from sportsreg_core.games.reading.roles.prices import book_in_header, price_columns, take_prices
from sportsreg_core.games.reading.roles.scores import take_record, take_scores
from sportsreg_core.games.reading.roles.sheet import BY_TEAM, SHAPES, SIDES, Sheet, can_repeat, other_side
from sportsreg_core.games.reading.roles.stats import take_stats
from sportsreg_core.games.reading.roles.unused import reason_unused
from sportsreg_core.games.reading.tables.table import TextTable
from sportsreg_core.games.reading.values import is_date
from sportsreg_core.games.reading.vocabulary import NO, SCORE_WORDS, SITES, YES, key, means, pattern, says

_MOST_REMARKS = 2000


def assign_roles(table: TextTable, choices: Choices) -> Sheet:
    """The table with a role for each column, or the reason why it has none."""
    guess = first_guess(table, choices)
    unpack(guess)
    # Where the user takes one team's column for the other's, every figure follows its team.
    teams = {header: role for header, role in guess.chosen.items() if role in SIDES}
    swapped = [role for header, role in teams.items() if header in guess.proposed(other_side(role))]
    moved = {*swapped, *map(other_side, swapped)}
    _take_chosen(guess, moved)
    _take_layout(guess)
    guess = with_offers(guess)
    _take_teams(guess)
    _take_calendar(guess)
    _take_names_and_players(guess)
    if guess.has_teams:
        take_scores(guess)
        take_prices(guess)
        take_record(guess)
        _take_remarks(guess)
        take_models(guess)
        take_stats(guess)
        _follow_numbers(guess)
    guess.roles.update({header: other_side(role, moved) for header, role in guess.roles.items()})
    prices = price_columns(guess)
    unused = {header: reason_unused(guess, header) for header in guess.columns if header not in guess.roles}
    sheet = Sheet(**{each.name: getattr(guess, each.name) for each in fields(Sheet)})
    return replace(sheet, roles=MappingProxyType(guess.roles), prices=prices, unused=unused)


def _take_chosen(guess: Guess, moved: set[str]) -> None:
    for header, role in guess.chosen.items():
        role = other_side(role, moved)
        if role == "ignore":
            guess.unused[header] = "you left it out"
        elif header in guess.columns:
            if book := book_in_header(header, role):
                guess.books[header] = book
            elif not can_repeat(role) and (other := guess.header(role)):
                raise guess.error(f'"{other}" and "{header}" cannot have one role. Choose one.')
            guess.roles[header] = role


def _take_layout(guess: Guess) -> None:
    layout = guess.layout
    for role, names in layout.roles.items():
        filled = [header for header in guess.called(names) if role == "sport" or guess[header].sample]
        if role == "ignore":
            guess.unused.update(dict.fromkeys(filled, f"the layout of {layout.name} has no use for it"))
        else:
            guess.take(role, filled)
    for role, expression in layout.patterns.items():
        fitting = (header for header in guess.free if re.fullmatch(expression, header, re.IGNORECASE))
        guess.roles.update({header: role for header in fitting if layout.exact or guess[header].sample})


def _take_teams(guess: Guess) -> None:
    for first, second in SHAPES[::2]:
        # Where a file names its teams in several ways, "New York" may be on both sides and NYR may not.
        ways = list(zip(*(guess.worded(guess.proposed(side)) for side in (first, second)), strict=False))
        if len(ways) > 1:
            best = min(ways, key=lambda way: np.sum(guess.text(way[0]) == guess.text(way[1])))
            guess.take(first, best[:1])
            guess.take(second, best[1:])
    for side in SIDES:
        # "Home favourite" may hold ones and zeros.
        flags = [each for each in guess.proposed(side) if re.search("home|away", key(each))]
        guess.take(side, (flags if side in SHAPES[3] else []) + guess.worded(guess.proposed(side)))
    for shape in SHAPES[:3]:
        # Teams may go by number.
        numbered = {side: guess.headers(side) or guess.numeric(guess.proposed(side)) for side in shape}
        if all(numbered.values()) and not guess.header("opponent") and guess.shape == BY_TEAM:
            for side, headers in numbered.items():
                guess.take(side, headers)
    if not guess.has_teams:
        guess.take("team", guess.numeric(guess.proposed("team")))
    if guess.header("opponent") == guess.unpacked.get("opponent", "") and "team" in guess.unpacked:
        guess.take("matchup", [guess.unpacked["team"]])
    for header in guess.headers(*{"home", "away"} - {*guess.shape}):
        # Without its partner, a column called "home" says where a game was played.
        if header not in guess.chosen and guess[header].mostly(_is_site):
            del guess.roles[header]


def _take_calendar(guess: Guess) -> None:
    for role in vocabulary.rules("roles")["calendar"]:
        for header in guess.proposed(role):
            if (can_repeat(role) or not guess.header(role)) and _bears_out(guess, header, role):
                guess.take(role, [header])
    if guess.header("month") and guess.header("day_of_month") and not guess.header("date"):
        # Beside a month and a day, "Year" is the calendar's, and not the season.
        year = [header for header in guess.columns if key(header) == "year"][:1]
        pieces = map(guess.text, year + guess.headers("month") + guess.headers("day_of_month"))
        days = [("-" if year else "/").join(day) for day in zip(*pieces, strict=True)]
        guess.add("date", "Month and day", days)
        guess.choices.setdefault("date_order", "month_first")
        for header in year:
            guess.roles.pop(header, None)
            guess.unused[header] = "it is part of the date"
    for header in [header for header in guess.free if means("unnamed", header)]:
        for role in ("site", "kickoff", "ending"):
            if _bears_out(guess, header, role) and (role != "site" or "@" in guess[header].texts):
                guess.take(role, [header])


def _take_names_and_players(guess: Guess) -> None:
    """Find a column of players, or else a column of names that stand for teams."""
    names = guess.worded(guess.proposed("player"))
    when = guess.headers("date", "week", "game_number", "game_id")
    teams = guess.headers(*SIDES)
    # In a sport such as tennis, the players are the teams.
    opponents = {name for header in guess.headers("opponent") for name in guess[header].sample}
    rivals = bool(names and opponents.intersection(guess[names[0]].texts))
    if not teams and guess.proposed("wins") and guess.proposed("losses"):
        guess.take("team", guess.worded(guess.free))
    elif names and guess.shape == BY_TEAM and _are_players(guess, names[0], when, rivals):
        for role in ("player", "player_id", "position"):
            guess.take(role, names if role == "player" else guess.proposed(role))
    elif names and (rivals or (when and not teams)):
        guess.take("team", names)
    elif when and not teams and not guess.worded(guess.free):
        take_stats(guess)


def _are_players(guess: Guess, header: str, when: list[str], rivals: bool) -> bool:
    """A "Player" with figures is one. So is any "Name", if a team has several of them in a game."""
    if (team := guess.header("team")) and when:
        games = pd.DataFrame({each: guess[each].codes for each in [team, *when, *guess.headers("season")]})
        if (games.duplicated() & ~games.assign(name=guess[header].codes).duplicated()).mean() >= 0.25:
            return True
    # Beside nothing but the result, he is the player of the match.
    figures = set(guess.numeric(guess.free))
    if against := guess.proposed("opponent_score", "second_score"):
        scored = guess.proposed("team_score", "first_score") or guess.called(SCORE_WORDS)
        figures -= {*against[:1], *scored[:1]}
    return bool(figures) and key(header) not in ("name", "fullname") and not rivals


def _take_remarks(guess: Guess) -> None:
    """Whatever its header, a column that says of any game that it was called off or forfeited is heeded."""

    def is_news(text: str) -> bool:
        return says("called_off", text) or says("forfeit", text)

    for header, column in [] if guess.layout.exact else list(guess.columns.items()):
        is_free, was_split = guess.is_free(header), guess.unused.get(header) == SPLIT
        is_text = was_split or (is_free and re.search("[A-Za-z]{2}", "".join(column.texts)))
        if is_free and len(header) > 3 and is_news(header) and not guess.is_bare:
            # Under "Forfeit" or "Cancelled", anything but a no says so.
            said = column.filled & column.map(lambda text: key(text) not in NO, bool)
            guess.add("remarks", header, np.where(said, header, ""))
        elif is_text and any(map(is_news, column.texts[:_MOST_REMARKS])):
            guess.add("remarks", header if is_free else f"{header}: remarks", column.cells)


def _follow_numbers(guess: Guess) -> None:
    """Side 1 is usually at home, but under "away, home, score1, score2" it is the visitor."""
    home = guess.header("home") or ""
    declared = guess.layout.name or {*guess.chosen} & {*guess.headers(*SIDES)}
    if guess.shape[0] == "home" and means("either_team", home) and not declared:
        guess.note(f'"{home}" was taken for the home team.')
    for header, role in guess.roles.items() if guess.numbered_sides != guess.shape else ():
        side = role.partition("_")[0]
        numbered = means("numbered_side", guess.title(header)) and header not in guess.chosen
        if numbered and side != role and side in guess.shape:
            guess.roles[header] = other_side(role)
            whose = f"the {other_side(side)} team's"
            guess.note(f'"{header}" was taken for {whose}, by the order of the columns.')


def _bears_out(guess: Guess, header: str, role: str) -> bool:
    """Whether a column's cells are what its header proposes."""
    column = guess[header]
    if not (sample := column.sample):
        return False
    match role:
        case "date":
            # "Day" may be a count, but five digits are a spreadsheet's way to keep a date.
            counts = column.is_numeric() and len(sample[0]) < 5
            return "date" in key(header) or (column.mostly(is_date) and not counts)
        case "kickoff":
            # Beside a local date, the hour in UTC would be wrong.
            return any(isfinite(clock_hours(text)) for text in sample) and not sample[0].endswith("Z")
        case "game_id":
            # A bare "id" that never repeats may only number the rows.
            return key(header) != "id" or (len(column.texts) < len(column.codes) and not guess.is_bare)
        case "site":
            # Sides that go by 1 and 2 are a site too, though one that has to be asked about.
            numbered = set(sample) == {"1", "2"} and not guess.header("home") and key(header) not in SIDES
            return numbered or column.mostly(_is_site)
        case "stage":
            # "Conference" is a playoff round, but not beside "Non-conference", or only "Division".
            kinds = set(map(key, sample))
            if any(kind.startswith("non") for kind in kinds) or kinds <= {"conference", "division"}:
                return False
            named = all(means("playoff", text) or means("exhibition", text) for text in sample)
            return named or any(means("regular", text) for text in sample)
        case "outcome":
            return column.mostly(pattern("outcome").match)
        case "game_number":
            # Two columns called G are goals.
            return column.is_numeric() and len(guess.called([key(guess.title(header))])) <= 1
        case "ending":
            marks = set(map(key, sample)) - NO
            named = 2 * sum(means("ending", mark) for mark in marks) > len(marks)
            # Yes and no will do, but a 1 under "SO" may be a strikeout, and under "OT" in standings a loss.
            counts = column.is_numeric() and bool(key(header) == "so" or guess.proposed("wins"))
            flagged = column.mostly(lambda text: key(text) in YES | NO) and not means("unnamed", header)
            return named or (flagged and not counts)
        case "day_of_month":
            return column.is_numeric() and bool(guess.header("month"))
        case "month":
            return not guess.header("date") and bool(guess.numeric(guess.called(["day"])))
    return role not in ("weekday", "division") or not column.is_numeric()


def _is_site(text: str) -> bool:
    return (key(text) or text) in SITES
