"""How long a season is, when the data does not list all of its games."""

from numbers import Integral

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from sportsreg_core.errors import MissingData, SportsRegError
from sportsreg_core.games.clock import now
from sportsreg_core.games.league import League
from sportsreg_core.games.sports import sport_facts
from sportsreg_core.stats.estimate import Ints

_MOST_CANCELLED = 2
LONGEST_SEASON = 1000


def check_season(league: League, season: int) -> None:
    """Raise MissingData unless the league has this season."""
    seasons = league.season_labels
    if season not in seasons:
        raise MissingData(f"There is no season {season!r}: choose from {seasons[0]} to {seasons[-1]}.")


def starting_year(league: League, season: int) -> int:
    """The year in which a season began, by which rules are kept; a file may label it by the year it ended."""
    opening = league.games.loc[league.games["season"] == season, "date"].min()
    return season if pd.isna(opening) else sport_facts(league.sport).season_on(opening.date())


def length_today(sport: str | None) -> int | None:
    """A team's games in the season that is under way, or was the last to be; None if they are not fixed."""
    facts = sport_facts(sport)
    return facts.season_length(facts.season_on(now().date()))


def usual_length(league: League, season: int) -> int:
    """A team's games in a full season: the sport's number, or else last season's; 0 if neither is known."""
    if league.standings.empty:
        rows = league.team_games[league.scheduled]
        before = rows.loc[rows["season"] == season - 1, "team"].value_counts()
    else:
        before = league.standings.loc[
            league.standings["season"] == season - 1, ["wins", "losses", "ties"]
        ].sum(axis=1)
    return sport_facts(league.sport).season_length(starting_year(league, season)) or (
        int(before.median()) if len(before) else 0
    )


def postseason(league: League, season: int) -> pd.DataFrame:
    """A season's playoff games, without a cup final that was played in the middle of it."""
    games = league.games[league.games["season"] == season]
    last_regular = int(games["slate"].where(~games["playoff"], -1).max()) if len(games) else -1
    return games[games["slate"] > last_regular]


def is_over(league: League, season: int) -> bool:
    """Whether a regular season has ended: its playoffs have begun, or there is a later season."""
    return season < league.season_labels[-1] or bool(postseason(league, season)["home_score"].notna().any())


def unlisted_games(
    league: League, season: int, listed: ArrayLike, length: int | None
) -> tuple[Ints, list[str]]:
    """The games that each team has yet to play beyond those `listed`, and a sentence on any that are missing.

    `length` is the user's own figure for the season, which overrules the usual one.
    """
    if length is not None and not (isinstance(length, Integral) and 0 < length <= LONGEST_SEASON):
        raise SportsRegError(f"A season's length is a whole number of games, from 1 to {LONGEST_SEASON:,}.")
    games = length or usual_length(league, season)
    short = np.maximum(games - np.asarray(listed, dtype=np.int64), 0)
    if not short.any():
        return short, []
    if length is None and (is_over(league, season) or _were_cancelled(league, season, short)):
        teams = f"{(short > 0).sum()} of the teams"
        return 0 * short, [
            f"The data lists under {games} games for {teams}; the rest are taken as cancelled."
        ]
    return short, [f"The season is taken to be {games} games; any not listed are against an average team."]


def _were_cancelled(league: League, season: int, short: Ints) -> bool:
    """Whether most teams have a full season, and the others only just fall short."""
    games = league.games[league.games["season"] == season]
    # A daily sport drops a postponed game until it has a date, and standings can catch a team a game behind.
    may_follow = games.empty or (sport_facts(league.sport).daily and games["home_score"].isna().any())
    return not may_follow and np.median(short) == 0 and short.max() <= _MOST_CANCELLED
