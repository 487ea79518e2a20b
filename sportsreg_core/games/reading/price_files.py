"""Reads a file or a paste for its prices alone."""

import pandas as pd

from sportsreg_core.errors import DataError, MissingData
from sportsreg_core.games.clock import now
from sportsreg_core.games.fixtures import with_fixtures
from sportsreg_core.games.league import League
from sportsreg_core.games.matching.events import find_games
from sportsreg_core.games.new_prices import NewPrices, left_out
from sportsreg_core.games.quotes import UNNAMED_BOOK, as_quotes, quotes_in
from sportsreg_core.games.reading.choices import Choices, with_choices
from sportsreg_core.games.reading.odds_reply import is_reply, read_reply
from sportsreg_core.games.reading.read import Reading, try_reading

_SHEET_BOOK, _KNOWN_BOOK = "My sheet", "Already in the league"


def read_prices(league: League, name: str, content: bytes, choices: Choices | None = None) -> NewPrices:
    """The prices in a sheet or a saved reply of The Odds API. Those that have no time are taken as of now."""
    if is_reply(content) and len(league.games):
        return read_reply(league, name, content)
    return prices_in(league, name, read_price_sheet(league, name, content, choices or {}))


def read_price_sheet(league: League, name: str, content: bytes, choices: Choices) -> Reading:
    """A sheet as written today, read onto the league's latest season; or the question that stops it."""
    if league.games.empty:
        raise MissingData("Prices need games to go on, and this data has none.")
    season = league.seasons(league.season_labels[-1])
    # The league's own lines stay, under another name, to show which way the sheet's spreads are signed.
    onto = season.with_quotes(quotes_in(season.games, _KNOWN_BOOK))
    today = pd.Timestamp(now()).tz_convert(league.rules.time_zone or "Etc/GMT+6")
    choices = with_choices({"as_of": f"{today:%Y-%m-%d}"}, choices)
    reading = try_reading([(name, content)], onto=onto, choices=choices)
    # Elsewhere a column called just "Line" may be the user's own model. Here it is a book's.
    if columns := {str(each.entry): "spread" for each in reading.assumed(name, "columns")}:
        return try_reading([(name, content)], onto=onto, choices=with_choices(choices, {"columns": columns}))
    return reading


def prices_in(league: League, name: str, reading: Reading) -> NewPrices:
    """The prices that `read_price_sheet` found, for games that have not started."""
    read = reading.result()
    quotes = read.quotes[read.quotes["book"] != _KNOWN_BOOK]
    notes = [note.spelled() for note in reading.notes if note.file]
    if quotes.empty:
        raise DataError(f"{name} has no lines or prices for games of {league.name}. {' '.join(notes)}")

    events = read.games[["home", "away"]].assign(start=read.likely_starts).loc[quotes["game"].unique()]
    unlisted = events.drop(index=league.games.index, errors="ignore")
    league = with_fixtures(league, unlisted)
    added = find_games(league, unlisted)
    strangers = unlisted.drop(index=added.index)
    quotes = quotes[~quotes["game"].isin(strangers.index)]
    quotes = quotes.assign(game=quotes["game"].replace(added.to_dict()))
    quotes["book"] = quotes["book"].replace(UNNAMED_BOOK, _SHEET_BOOK)

    late = quotes["time"].isna() & ~quotes["game"].isin(league.games.index[league.open_at(now())])
    notes += left_out(strangers, f"as no game of {league.name} matches")
    notes += left_out(league.games.loc[quotes.loc[late, "game"].unique()], "as they have started")
    quotes = as_quotes(quotes[~late].fillna({"time": now()}))
    return NewPrices(league.add_quotes(quotes), quotes, tuple(notes))
