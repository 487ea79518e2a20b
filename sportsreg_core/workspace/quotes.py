"""Saved prices, whether fetched, pasted, uploaded or typed, each with its time.

They hang on an event (two teams and a start) and not on a game's id, so that they find their game again in a
new download or in the user's own file of the same league.
"""

from __future__ import annotations

import sqlite3
from collections.abc import Collection, Iterable
from uuid import uuid4

import pandas as pd

from sportsreg_core.errors import SportsRegError
from sportsreg_core.games import League, NewPrices
from sportsreg_core.games.clock import now
from sportsreg_core.games.fixtures import with_fixtures
from sportsreg_core.games.matching.events import find_games, on_games
from sportsreg_core.games.quotes import OUTDATED, TYPED_BOOK, as_quotes, latest_quotes
from sportsreg_core.prices import Selection
from sportsreg_core.prices.odds import decimal_odds, offered_line
from sportsreg_core.workspace.database import Workspace, declare_tables

# Times are seconds since 1970, UTC.
declare_tables(
    "quotes",
    # `seen` is when a feed gave the start, and NULL where the start is the schedule's or a guess.
    """CREATE TABLE quote_events (
        id INTEGER PRIMARY KEY, sport TEXT NOT NULL, game TEXT NOT NULL, home TEXT NOT NULL,
        away TEXT NOT NULL, start REAL, seen REAL)""",
    # `side` is a team, or over, under or draw. `latest` marks what `latest_quotes` would keep.
    """CREATE TABLE quotes (
        event INTEGER NOT NULL REFERENCES quote_events ON DELETE CASCADE, book TEXT NOT NULL,
        time REAL NOT NULL, market TEXT NOT NULL, side TEXT NOT NULL, line REAL, odds REAL,
        latest INTEGER NOT NULL)""",
    "CREATE INDEX quotes_by_event ON quotes (event, latest)",
    "CREATE TABLE quote_versions (sport TEXT PRIMARY KEY, version TEXT NOT NULL)",
    "CREATE TABLE confirmed_offers (offer TEXT PRIMARY KEY)",
)
_PRICE = ["event", "book", "time", "market", "side", "line", "odds"]
_EVENT = ["id", "game", "home", "away", "start", "seen"]
_TYPED = "event = ? AND book = ? AND market = ? AND side = ? AND line IS ?"
_INSERT = "INSERT INTO quotes VALUES (?, ?, ?, ?, ?, ?, ?, ?)"
_EPOCH = pd.Timestamp(0, tz="UTC")


class SavedQuotes:
    """The prices in a workspace."""

    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace

    def version(self, league: League) -> str | None:
        """A mark that changes whenever this league's saved prices may have; None if none was ever saved."""
        rows = self.workspace.rows("SELECT version FROM quote_versions WHERE sport = ?", league.sport or "")
        return str(rows[0]["version"]) if rows else None

    def versions(self) -> list[str]:
        """A mark that changes whenever any league's saved prices may have."""
        return [version for [version] in self.workspace.rows("SELECT version FROM quote_versions")]

    def onto(self, league: League) -> League:
        """The league with its saved prices: every move for games to come, and the last for those played."""
        with self.workspace.reading() as db:
            events = _events(db, league)
            if events.empty:
                return league
            games, coming = _games_of(league, events), events[events["start"] > now() - OUTDATED]
            if not coming.index.isin(games.index).all():
                league = with_fixtures(league, coming)
                games = _games_of(league, events)
            played = league.games["home_score"].notna().reindex(games).to_numpy()
            rows = [*_prices(db, games.index[played], latest=True), *_prices(db, games.index[~played])]
        if games.empty:
            return league
        return league.add_quotes(on_games(league, _table(rows, _PRICE), games), events.assign(game=games))

    def save(self, prices: NewPrices) -> None:
        """Keep new prices. Of a price that stays the same, only the first and last sightings are kept."""
        league, quotes = prices.league, prices.quotes
        if quotes["time"].isna().any():
            raise SportsRegError("A price is saved with the time at which it was seen, and some have none.")
        # A game in play brings no prices, but it does bring its start.
        starts = league.feed_starts[league.feed_starts["game"].isin(league.games.index)]
        wanted = {*quotes["game"], *starts.loc[starts["seen"] == starts["seen"].max(), "game"]}
        with self.workspace.transaction() as db:
            games = _keep_events(db, league, sorted(wanted))
            held = on_games(league, _table(_prices(db, games.index), _PRICE), games)
            merged = _thinned(as_quotes(held, quotes))
            db.executemany("DELETE FROM quotes WHERE event = ?", [(event,) for event in games.index.tolist()])
            db.executemany(_INSERT, _rows(league, merged, games))

    def save_offer(self, league: League, game: str, selection: Selection, odds: float | None) -> None:
        """Keep a typed offer at decimal odds, in place of any other on that selection.

        With no price it is only a question, which replaces nothing.
        """
        price = None if odds is None else float(decimal_odds(odds))
        with self.workspace.transaction() as db:
            typed = _typed_offer(db, league, game, selection)
            if price or not db.execute(f"SELECT 1 FROM quotes WHERE {_TYPED}", typed).fetchone():
                db.execute(f"DELETE FROM quotes WHERE {_TYPED}", typed)
                event, book, *bet = typed
                db.execute(_INSERT, (event, book, now().timestamp() // 1, *bet, price, True))

    def remove_offer(self, league: League, game: str, selection: Selection) -> None:
        """Forget a typed offer."""
        with self.workspace.transaction() as db:
            db.execute(f"DELETE FROM quotes WHERE {_TYPED}", _typed_offer(db, league, game, selection))

    def confirm(self, offer: str) -> None:
        """Remember that the offer with this `Offer.key` is right, however unlikely it looks."""
        with self.workspace.transaction() as db:
            db.execute("INSERT OR IGNORE INTO confirmed_offers VALUES (?)", (offer,))

    def confirmed(self) -> frozenset[str]:
        """The keys of the offers that the user has said are right."""
        return frozenset(offer for [offer] in self.workspace.rows("SELECT offer FROM confirmed_offers"))

    def clear(self, league: League) -> None:
        """Forget every price saved for this league, typed offers too."""
        with self.workspace.transaction() as db:
            events = _events(db, league)
            # Leagues of no known sport share one name here, and only their games tell them apart.
            gone = events.index if league.sport else _games_of(league, events).index
            db.executemany("DELETE FROM quote_events WHERE id = ?", [(event,) for event in gone.tolist()])
            _changed(db, league)


def _events(db: sqlite3.Connection, league: League) -> pd.DataFrame:
    rows = db.execute(f"SELECT {', '.join(_EVENT)} FROM quote_events WHERE sport = ?", (league.sport or "",))
    return _table(rows, _EVENT).set_index("id")


def _games_of(league: League, events: pd.DataFrame) -> pd.Series[str]:
    """The game of each event that is in the league. Where there are no dates, only the id can tell."""
    undated = events["game"].isin(league.games.index[league.games["date"].isna()])
    return pd.concat([find_games(league, events[~undated]), events.loc[undated, "game"].astype("str")])


def _keep_events(db: sqlite3.Connection, league: League, wanted: Collection[str]) -> pd.Series[str]:
    """Write these games' events, new or with their latest start, and return the game of each event."""
    events = {game: event for event, game in _games_of(league, _events(db, league)).items()}
    starts = _seconds(league.likely_starts)
    seen = _seconds(league.feed_starts.set_index("game")["seen"])
    games = {}
    for game in wanted:
        teams = league.teams_of(game)
        row = db.execute(
            """INSERT INTO quote_events VALUES (?, ?, ?, ?, ?, ?, ?) ON CONFLICT (id) DO UPDATE
            SET start = excluded.start, seen = excluded.seen WHERE seen IS NULL OR excluded.seen >= seen""",
            (events.get(game), league.sport or "", game, *teams, starts[game], seen.get(game)),
        )
        games[events.get(game, row.lastrowid)] = game
    _changed(db, league)
    return pd.Series(games, dtype="str")


def _changed(db: sqlite3.Connection, league: League) -> None:
    db.execute("INSERT OR REPLACE INTO quote_versions VALUES (?, ?)", (league.sport or "", uuid4().hex))


def _prices(db: sqlite3.Connection, events: Iterable[int], latest: bool = False) -> list[sqlite3.Row]:
    query = f"SELECT {', '.join(_PRICE)} FROM quotes WHERE event = ? AND latest >= ?"
    return [row for event in events for row in db.execute(query, (int(event), latest))]


def _rows(league: League, quotes: pd.DataFrame, games: pd.Series[str]) -> Iterable[tuple[object, ...]]:
    """Quotes as they are saved. This undoes `on_games`."""
    side = quotes["side"]
    teams = league.games[["home", "away"]].reindex(quotes["game"]).set_axis(quotes.index)
    rows = quotes.assign(
        event=quotes["game"].map({game: event for event, game in games.items()}),
        time=_seconds(quotes["time"]),
        side=side.mask(side == "home", teams["home"]).mask(side == "away", teams["away"]),
        latest=quotes.index.isin(latest_quotes(quotes).index),
    )
    return map(tuple, rows[[*_PRICE, "latest"]].to_numpy(object))


def _typed_offer(db: sqlite3.Connection, league: League, game: str, bet: Selection) -> tuple[object, ...]:
    """The values with which `_TYPED` finds a typed offer on this selection."""
    teams = dict(zip(("home", "away"), league.teams_of(game), strict=True))
    line = offered_line(bet.line) if bet.rules.has_line else None
    event = int(_keep_events(db, league, [game]).index[0])
    return event, TYPED_BOOK, bet.market, teams.get(bet.side, bet.side), line


def _thinned(quotes: pd.DataFrame) -> pd.DataFrame:
    """The quotes without each sighting of a book's market that is the same as those before and after it."""
    market = ["game", "book", "market"]
    # A second sheet within the same instant corrects the first.
    quotes = quotes.drop_duplicates([*market, "time", "side", "line"], keep="last")
    prices = pd.util.hash_pandas_object(quotes[["side", "line", "odds"]], index=False)
    sightings = quotes.assign(prices=prices % 2**40).groupby([*market, "time"])["prices"]
    offered = sightings.sum()
    by_market = offered.groupby(market)
    repeats = (offered == by_market.shift(1)) & (offered == by_market.shift(-1))
    return quotes[~repeats.to_numpy()[sightings.ngroup()]]


def _table(rows: Iterable[sqlite3.Row], columns: list[str]) -> pd.DataFrame:
    table = pd.DataFrame(list(map(tuple, rows)), columns=columns)
    for name in table.columns.intersection(["time", "start", "seen"]):
        table[name] = pd.to_datetime(table[name].astype(float), unit="s", utc=True)
    return table


def _seconds(times: pd.Series[pd.Timestamp]) -> pd.Series[float]:
    return (times - _EPOCH).dt.total_seconds() // 1
