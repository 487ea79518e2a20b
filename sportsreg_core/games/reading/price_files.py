"""Reads a file or a paste for its prices alone."""

from sportsreg_core.errors import DataError, MissingData
from sportsreg_core.games.clock import now
from sportsreg_core.games.fixtures import find_games, with_fixtures
from sportsreg_core.games.league import League
from sportsreg_core.games.new_prices import NewPrices, left_out
from sportsreg_core.games.quotes import UNNAMED_BOOK, as_quotes, quotes_in
from sportsreg_core.games.reading.choices import Choices, Question
from sportsreg_core.games.reading.notes import Assumption
from sportsreg_core.games.reading.odds_reply import is_reply, read_reply
from sportsreg_core.games.reading.read import try_reading
from sportsreg_core.games.reading.report import Reading

_SHEET_BOOK, _KNOWN_BOOK = "My sheet", "Already in the league"
_PLAINEST = "The plainest sheet has the headers Away, Home, Book, Market, Side, Line and Odds."
# Nobody can answer a question here, so each says how to write the sheet instead.
_ADVICE = {
    "spread_sign": "Name the team in the cell, as in KC -3.",
    "date_order": "Write it like 2025-12-04.",
}


def read_prices(league: League, name: str, content: bytes) -> NewPrices:
    """The prices in a sheet or a saved reply of The Odds API. Those that have no time are taken as of now."""
    if league.games.empty:
        raise MissingData("Prices need games to go on, and this data has none.")
    if is_reply(content):
        return read_reply(league, name, content)
    season = league.seasons(league.season_labels[-1])
    reading = _read_sheet(season, name, content)
    if (read := reading.league) is None:
        asked = reading.error.argument if isinstance(reading.error, Question) else ""
        raise DataError(f"{reading.message} {_ADVICE.get(asked, _PLAINEST)}")
    quotes = read.quotes[read.quotes["book"] != _KNOWN_BOOK]
    notes = [note.spelled() for note in reading.notes]
    if quotes.empty:
        raise DataError(f"{name} has no lines or prices for games of {league.name}. {' '.join(notes)}")

    events = read.games[["home", "away"]].assign(start=read.likely_starts).loc[quotes["game"].unique()]
    unlisted = events.drop(index=season.games.index, errors="ignore")
    league = with_fixtures(league, unlisted)
    added = find_games(league, unlisted)
    strangers = unlisted.drop(index=added.index)
    quotes = quotes[~quotes["game"].isin(strangers.index)]
    quotes = quotes.assign(
        game=quotes["game"].replace(added.to_dict()),
        book=quotes["book"].replace(UNNAMED_BOOK, _SHEET_BOOK),
    )

    late = quotes["time"].isna() & ~quotes["game"].isin(league.games.index[league.open_at(now())])
    notes += left_out(strangers, f"as no game of {league.name} matches")
    notes += left_out(league.games.loc[quotes.loc[late, "game"].unique()], "as they have started")
    quotes = as_quotes(quotes[~late].fillna({"time": now()}))
    return NewPrices(league.add_quotes(quotes), quotes, tuple(notes))


def _read_sheet(season: League, name: str, content: bytes) -> Reading:
    # The league's own lines stay, under another name, to show which way the sheet's spreads are signed.
    onto = season.with_quotes(quotes_in(season.games, _KNOWN_BOOK))

    def read(choices: Choices) -> Reading:
        return try_reading([(name, content)], onto=onto, choices=choices)

    reading, order = read({}), Choices()
    if isinstance(question := reading.error, Question) and question.argument == "date_order":
        # One day's games are all on 4/12, and only the schedule can say which day that is.
        ways = [(read(way), way) for way in question.options.values()]
        misfits = [_misfit(each) for each, _ in ways]
        if misfits.count(min(misfits)) == 1:
            reading, order = ways[misfits.index(min(misfits))]
    # Elsewhere a column called just "Line" may be the user's own model. Here it is a book's.
    guesses = [
        each for each in reading.entries if isinstance(each, Assumption) and each.value == "model_line"
    ]
    if columns := {str(guess.entry): "spread" for guess in guesses}:
        return read({**order, "columns": columns})
    return reading


def _misfit(reading: Reading) -> tuple[bool, int, int]:
    """How ill a sheet's days fit: whether no game matched, how many rows have notes, and its prices' age."""
    times = reading.league.quotes["time"].dropna().tolist() if reading.league else []
    age = min((abs(now() - time).days for time in times), default=0)
    return reading.is_other_league, sum(len(note.rows) for note in reading.notes), age
