"""What the user can settle about a file, and how the reader asks for it."""

from collections.abc import Collection, Mapping
from datetime import date
from typing import Literal, TypedDict, get_args, get_origin

from sportsreg_core.errors import DataError

Sign = Literal["negative", "positive"]


class Choices(TypedDict, total=False):
    """The keyword arguments of `read_league`. Each is worked out from the file when it is left out."""

    columns: Mapping[str, str]
    """Header -> role, such as {"Pts A": "away_score", "Rot": "ignore"}."""
    spread_sign: Sign | Mapping[str, Sign]
    """The sign of a line when the home team, or the row's team, is favoured: for all lines, or by header."""
    date_order: Literal["day_first", "month_first", "year_first"]
    decimal: Literal[".", ","]
    team: str
    """Whose log it is."""
    season: int
    """The year in which the season starts, for a file that does not say."""
    repeats: Literal["first", "last", "both"]
    """Which to keep of two rows that give one game different scores."""
    sport: Literal["NFL", "NBA", "MLB", "NHL", "other"]
    regular_season_end: str | date | Mapping[int, str | date]
    """The last day of the regular season, or one for each season, where playoffs are not flagged."""


class Question(DataError):
    """The file can be read in more than one way, and `argument` settles which.

    `options` maps each possible value to what it would mean; it is empty when the answer is typed.
    """

    def __init__(
        self,
        file: str,
        cause: str,
        argument: str,
        options: Mapping[str, str] | None = None,
        column: str | None = None,
    ) -> None:
        self.file, self.cause, self.argument, self.column = file, cause, argument, column
        self.options = dict(options or {})
        ways = [f'{argument}="{value}" ({meaning})' for value, meaning in self.options.items()]
        super().__init__(f"{file}: {cause} Pass {' or '.join(ways) or f'{argument}=...'}.")


def check_choices(choices: Choices, headers: Collection[str]) -> None:
    """A misspelt choice must not be passed over, or taken for its opposite."""
    for argument, value in choices.items():
        if argument not in Choices.__annotations__:
            raise TypeError(
                f"There is no argument {argument}. Choose from {', '.join(Choices.__annotations__)}."
            )
        kind = Sign if argument == "spread_sign" else Choices.__annotations__[argument]
        values = value.values() if isinstance(value, Mapping) else [value]
        if get_origin(kind) is Literal and not all(each in get_args(kind) for each in values):
            raise DataError(f"{argument} must be one of {', '.join(map(repr, get_args(kind)))}.")
        if argument in ("columns", "spread_sign") and isinstance(value, Mapping):
            for header in value.keys() - headers:
                raise DataError(
                    f'{argument} names "{header}", but no file has that column. Check its spelling.'
                )
