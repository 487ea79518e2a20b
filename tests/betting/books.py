"""Leagues with many books' quotes: from the real archive of 2025, or made up."""

from functools import cache

import numpy as np
import pandas as pd

from sportsreg_core.betting.board import open_board
from sportsreg_core.betting.board.weeks import board_period
from sportsreg_core.betting.logged import Leg, LoggedBet
from sportsreg_core.games import read_reply
from sportsreg_core.games.quotes import as_quotes
from sportsreg_core.lines import score_models
from sportsreg_core.prices import Selection
from sportsreg_core.prices.bet_text import parse_bet
from tests.shared_data import SHARED, nfl_league

_COLUMNS = [
    ("moneyline", "home", None, "home_ml"),
    ("moneyline", "away", None, "away_ml"),
    ("spread", "home", "home_point", "home_spread_price"),
    ("spread", "away", "away_point", "away_spread_price"),
    ("total", "over", "total", "over_price"),
    ("total", "under", "total", "under_price"),
]
NOON = pd.Timestamp("2025-12-04T12:00Z")


@cache
def archive(name="nfl_2025_archive.csv.gz"):
    """A row a quote, with its `snapshot` and the `hours_before` kickoff; 0 is the close."""
    rows = pd.read_csv(SHARED / "odds" / name, parse_dates=["snapshot", "last_update"])
    # A league's ids leave out the week.
    games = rows["game_id"].str.replace(r"_\d\d_", "_", regex=True) if "game_id" in rows else rows["event_id"]
    rows = rows.assign(game=games, time=rows["last_update"])
    sides = []
    for market, side, line, price in _COLUMNS:
        odds = 1 + np.where(rows[price] > 0, rows[price] / 100, -100 / rows[price])
        quotes = rows[["game", "book", "time", "snapshot", "hours_before"]]
        sides.append(quotes.assign(market=market, side=side, line=rows.get(line, np.nan), odds=odds))
    return pd.concat(sides, ignore_index=True).dropna(subset="odds")


def quoted(game, book, *bets, minutes_old=0):
    """One book's quotes on a game, typed as "home -3 -110", "o44 -105" or "draw 3.4"."""
    rows = [
        {
            "market": bet.market,
            "side": bet.side or bet.name,
            "line": np.nan if bet.market == "moneyline" else bet.line,
            "odds": bet.odds,
        }
        for bet in map(parse_bet, bets)
    ]
    time = NOON - pd.Timedelta(minutes=minutes_old)
    return as_quotes(pd.DataFrame(rows).assign(game=game, book=book, time=time))


def with_books(league, *quotes):
    """The league with these quotes beside its own."""
    return league.with_quotes(pd.concat([league.quotes, *quotes]))


GAME = "2025_DAL_DET"  # the download has Detroit -3, a total of 53.5 and moneylines of -175 and +145
EVEN = ("home -3 -110", "away +3 -110")


def even_books(count=3, game=GAME):
    """So many books that all have the home side at -3, even money less the vig."""
    return [quoted(game, f"Book {number}", *EVEN) for number in range(count)]


@cache
def nfl_models():
    return score_models(nfl_league())


@cache
def with_reply(name="nfl_2025-12-04T1452Z.json"):
    """The NFL with a recorded reply of The Odds API."""
    return read_reply(nfl_league(), name, (SHARED / "odds" / name).read_bytes()).league


def logged(league, stake, market="spread", side="home", line=-2.5, game=GAME):
    """A list of one open bet."""
    return [LoggedBet((Leg.on(league, game, Selection(market, side, line)),), 1.95, stake)]


def has_edge(record):
    """Whether a `TrackRecord` puts either measure clearly above zero."""
    return record.profit.estimate.low > 0 or record.closing.estimate.low > 0


def board_of(league, season=2025, week=14, now=NOON, models=None, **options):
    """An NFL week's board, unless other `models` are given."""
    return open_board(league, board_period(league, now, season, week), models or nfl_models(), **options)
