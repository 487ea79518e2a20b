"""What is known of a book from its name: whose lines it hangs, and whether it is an exchange."""

import re
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from sportsreg_core.shipped import read_toml


def company(book: str) -> str:
    """A name that a book shares with its sisters."""
    name, companies = _letters(book), read_toml("books")["companies"]
    return next((owner for owner, names in companies.items() if name.startswith(tuple(names))), name)


def is_exchange(book: str) -> bool:
    """Whether bettors there bet against each other, at prices that are before commission."""
    return "exchange" in _letters(book) or _letters(book).startswith(tuple(read_toml("books")["exchanges"]))


def by_book(fact: Callable[[str], Any], books: "pd.Series[str]", kind: type = bool) -> np.ndarray:
    """A fact about each of many books, looked up once a name."""
    codes, names = pd.factorize(books)
    return np.asarray(np.array([fact(name) for name in names], kind)[codes])


def _letters(book: str) -> str:
    return re.sub(r"[\W_]", "", book.casefold())
