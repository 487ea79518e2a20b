"""Prices that have just come in, from a feed or a sheet."""

from dataclasses import dataclass

import pandas as pd

from sportsreg_core.games.league import League
from sportsreg_core.words import count, listed

_MOST_NAMED = 12


@dataclass(frozen=True, eq=False)
class NewPrices:
    """What a fetch, a file or a paste has brought."""

    league: League
    """The league with these prices, and with any fixtures that they added."""
    quotes: pd.DataFrame
    """The new quotes alone."""
    notes: tuple[str, ...] = ()
    """What was left out, and why."""

    @property
    def summary(self) -> str:
        """A sentence on what was read."""
        if self.quotes.empty:
            return "No prices were added."
        games, books = (count(self.quotes[noun].nunique(), noun) for noun in ("game", "book"))
        return f"Read {count(len(self.quotes), 'price')} on {games} from {books}."

    def __repr__(self) -> str:
        return f"<NewPrices: {self.summary}>"


def left_out(games: pd.DataFrame, why: str) -> list[str]:
    """A note that names these games (home, away) and says why they were left out; none for no games."""
    names = [f"{away} at {home}" for home, away in zip(games["home"], games["away"], strict=True)]
    return [f"Left out, {why}: {listed(names, _MOST_NAMED)}."] if names else []
