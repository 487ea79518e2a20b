"""Refuses an argument of the wrong kind with a message that says what is needed."""

from collections.abc import Collection
from math import isfinite
from numbers import Real

from sportsreg_core.errors import SportsRegError


def is_number(value: object) -> bool:
    """Whether the value is one finite number."""
    # A float is a Real too, but is far quicker to tell.
    return isinstance(value, (float, Real)) and isfinite(value)


def check_numbers(what: str, *values: object) -> None:
    """Refuse any value that is not one finite number. `what` is plural, such as "Points"."""
    if not all(map(is_number, values)):
        raise SportsRegError(f"{what} must be numbers.")


def check_kind(kind: type, *values: object) -> None:
    """Refuse any value that is not of this class."""
    for value in values:
        if not isinstance(value, kind):
            raise SportsRegError(f"This needs a {kind.__name__}, and was given a {type(value).__name__}.")


def check_word(word: object, words: Collection[str], what: str) -> None:
    """Refuse anything but one of these words. `what` opens the message, such as "A market"."""
    if not (isinstance(word, str) and word in words):
        raise SportsRegError(f"{what} is one of {', '.join(words)}.")
