"""What the user can settle about a file, and how the reader asks for it."""

import json
from collections.abc import Collection, Mapping, Sequence
from datetime import date
from typing import Any, Literal, TypedDict, cast, get_args, get_origin

import numpy as np

from sportsreg_core.errors import DataError
from sportsreg_core.games.sports import known_sports

Sign = Literal["negative", "positive"]
Order = Literal["day_first", "month_first", "year_first"]
DayBySeason = str | date | Mapping[Any, str | date]


class Choices(TypedDict, total=False):
    """The keyword arguments of `read_league`, all of which can be written as JSON.

    Each is worked out from the file when it is left out.
    """

    columns: Mapping[str, str]
    """Header -> role, such as {"Pts A": "away_score", "Rot": "ignore"}."""
    names: Mapping[str, str]
    """A name in the file -> the team that it means. A name paired with itself is a team of its own."""
    exclude: Sequence[int]
    """The numbers of rows to leave out."""
    spread_sign: Sign | Mapping[str, Sign]
    """The sign of a line when the home team, or the row's team, is favoured: for all lines, or by header."""
    date_order: Order
    made_dates: Order
    """How a spreadsheet read the scores or records that it turned into dates."""
    decimal: Literal[".", ","]
    team: str
    """Whose log it is."""
    season: int
    """The year in which the season starts, for a file that does not say."""
    season_starts: Sequence[str]
    """In a league that is not known, the first day of each season after the first."""
    at_home: Literal["first", "second", "neither"]
    """Which of a row's two teams is at home."""
    as_of: str
    """The day on which a sheet of lines with no dates was written. They are for the games that came next."""
    repeats: Literal["first", "last", "both"]
    """Which to keep of two rows that give one game different scores."""
    sport: str
    """A known league's name, or "other"."""
    regular_season_start: DayBySeason
    """The first day of the regular season, or one for each season, where the preseason is not flagged."""
    regular_season_end: DayBySeason
    """Its last day, where playoffs are not flagged."""


class Question(DataError):
    """A file can be read in more than one way. Where one answer is to leave things as typed, it is the last.

    `wording` is for a page. `options` maps each answer, in words, to the choices that give it for `file`;
    where it is empty, the answer is a value to type for `argument`.
    """

    def __init__(
        self, file: str, cause: str, argument: str, options: Mapping[str, Any] | None = None, place: str = ""
    ) -> None:
        self.file, self.argument, self.wording = file, argument, f"{file}{place}: {cause}"
        self.options, ways = dict[str, Choices](), []
        for words, value in (options or {}).items():
            self.options[words] = cast(Choices, {argument: value})
            typed = next(iter(value.values())) if argument == "spread_sign" else value
            ways.append(f"{argument}={json.dumps(typed, ensure_ascii=False)} ({words})")
        super().__init__(f"{self.wording} Pass {' or '.join(ways) or f'{argument}=...'}.")


class BadRows(Question):
    """A few rows each have a cell that cannot be read. The reader names them, and reads on without them."""

    def __init__(self, file: str, problems: Mapping[int, str]) -> None:
        self.problems = problems
        row, problem = next(iter(problems.items()))
        super().__init__(file, problem, "exclude", {"leave it out": list(problems)}, f", row {row}")


class OtherLeague(DataError):
    """Files share no games with the league that they were to join."""


def with_choices(choices: Choices, *later: Choices) -> Choices:
    """Choices with further ones on top: columns, names and excluded rows add up, and all else is replaced."""
    merged: dict[str, Any] = dict(choices)
    for argument, value in (item for each in later for item in each.items()):
        before = merged.get(argument)
        if isinstance(value, Mapping) and isinstance(before, Mapping):
            value = {**before, **value}
        elif argument == "exclude":
            value = sorted({*(before or ()), *cast(Sequence[int], value)})
        merged[argument] = value
    return cast(Choices, merged)


def chosen_sign(choices: Choices, header: str) -> Sign | None:
    """The sign that the user gave a column of lines, if any."""
    chosen = choices.get("spread_sign", {})
    return chosen.get(header) if isinstance(chosen, Mapping) else chosen


def chosen_day(chosen: DayBySeason | None, season: int, days: np.ndarray) -> float | None:
    """The day that the user gave a season. One date for many seasons is meant for the one it falls in."""
    text = chosen.get(season, chosen.get(str(season))) if isinstance(chosen, Mapping) else chosen
    if text is None:
        return None
    day = day_number(text)
    return day if isinstance(chosen, Mapping) or days.min() <= day <= days.max() + 60 else None


def day_number(text: str | date) -> float:
    """A day that the user gave, counted from 1970."""
    try:
        return float(np.datetime64(text, "D").astype(int))
    except ValueError:
        raise DataError(f'"{text}" is not a date. Write it like 2025-04-13.') from None


def day_text(number: float) -> str:
    """A day counted from 1970, as a choice gives it."""
    return str(np.datetime64(int(number), "D"))


def check_choices(choices: Choices) -> None:
    """Refuse a misspelt choice, which must not be passed over or taken for its opposite."""
    kinds = Choices.__annotations__
    for argument, value in choices.items():
        if argument not in kinds:
            raise DataError(f"There is no argument {argument}. Choose from {', '.join(kinds)}.")
        kind = Sign if argument == "spread_sign" else kinds[argument]
        allowed = [*known_sports(), "other"] if argument == "sport" else get_args(kind)
        if argument == "sport" or get_origin(kind) is Literal:
            values = value.values() if isinstance(value, Mapping) and kind is Sign else [value]
            if not all(each in allowed for each in values):
                raise DataError(f"{argument} must be one of {', '.join(map(repr, allowed))}.")
        elif not argument.startswith("regular") and not _is_a(value, kind):
            raise DataError(f"{argument} cannot be {value!r}. See the list of arguments in docs/files.md.")


def _is_a(value: Any, kind: Any) -> bool:
    if get_origin(kind) is None:
        return isinstance(value, np.integer | int if kind is int else kind)
    if not isinstance(value, get_origin(kind)):
        return False
    entries = value.values() if isinstance(value, Mapping) else value
    return all(_is_a(each, get_args(kind)[-1]) for each in entries)


def check_headers(choices: Choices, headers: Collection[str]) -> None:
    """Refuse a choice about a column that no file has."""
    for named in (choices.get("columns"), choices.get("spread_sign")):
        for header in named.keys() - headers if isinstance(named, Mapping) else ():
            raise DataError(f'No file has a column "{header}". Check its spelling.')
