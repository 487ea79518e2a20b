"""The real files that tests and benchmarks read in place, from a folder beside the clone."""

from datetime import UTC, datetime
from functools import cache

import sportsreg_core as sr
from sportsreg_core.sources.download import fetch_league
from sportsreg_core.sources.fetcher import Fetcher
from sportsreg_core.sources.http import NotPublished
from sportsreg_core.sources.registry import adapter_for
from tests.publishers import MIRROR, SHARED, reply

NFL = adapter_for("NFL")
UPLOADS = SHARED / "uploads"
GAMES = MIRROR / "raw.githubusercontent.com/nflverse/nfldata/master/data/games.csv"
STATS = MIRROR / "github.com/nflverse/nflverse-data/releases/download/stats_team"
PLAYERS = STATS.with_name("stats_player")
NFELO = MIRROR / "raw.githubusercontent.com/greerreNFL/nfelo/refs/heads/main/output_data/nfelo_games.csv"


def nfl_files(nfelo=False):
    paths = [GAMES, *sorted(STATS.glob("*.csv")), *([NFELO] if nfelo else [])]
    return {path.name: path.read_bytes() for path in paths}


@cache
def nfl_league(nfelo=False):
    """What `sr.download_nfl` gives."""
    return NFL.league(nfl_files(nfelo))


@cache
def downloaded(name, at="2026-06-30", past_seasons=20, players=False):
    """What `sr.download(name)` gives at that time in UTC, but by default with every season that there is.

    Only the NBA, NHL and MLB follow the clock within a season; the true copies end where they end.
    """
    if name == "NFL":
        return (
            NFL.league(nfl_files() | {path.name: path.read_bytes() for path in PLAYERS.glob("*.gz")})
            if players
            else nfl_league()
        )
    today = datetime.fromisoformat(at).replace(tzinfo=UTC)

    def request(url, file_name):
        if (body := reply(url.removeprefix("https://"), today)) is None:
            raise NotPublished(file_name)
        return body

    fetcher = Fetcher({}, request, lambda *_: None, today=today, past_seasons=past_seasons)
    return fetch_league(adapter_for(name), fetcher, ["players"] if players else [])


@cache
def uploaded(*names):
    return sr.read_league(*(UPLOADS / name for name in names))
