"""Gives a time to the data's own lines on games to come, so that they can grow stale as a book's do."""

from dataclasses import replace
from datetime import datetime

from sportsreg_core.games.league import League
from sportsreg_core.games.quotes import UNNAMED_BOOK


def dated_lines(league: League, seen: datetime) -> League:
    """The league with this time on its own undated lines, for the games that were then still to start."""
    quotes, coming = league.quotes, league.games.index[league.open_at(seen)]
    own = quotes["game"].isin(coming) & (quotes["book"] == UNNAMED_BOOK) & quotes["time"].isna()
    return replace(league, quotes=quotes.assign(time=quotes["time"].mask(own, seen))) if own.any() else league
