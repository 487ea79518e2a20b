"""What is left of a season when the data does not list all of its games: how many, and between whom."""

from collections import Counter
from itertools import permutations
from numbers import Integral

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from sportsreg_core.errors import MissingData, SportsRegError
from sportsreg_core.games.clock import now
from sportsreg_core.games.league import League
from sportsreg_core.games.sports import Sport, sport_facts
from sportsreg_core.stats import Ints

_MOST_CANCELLED = 2
LONGEST_SEASON = 1000
_LEAST_REST, _MOST_REST = pd.Timedelta(days=3), pd.Timedelta(days=8)


def check_season(league: League, season: int) -> None:
    """Raise MissingData unless the league has this season."""
    seasons = league.season_labels
    if season not in seasons:
        raise MissingData(f"There is no season {season!r}: choose from {seasons[0]} to {seasons[-1]}.")


def starting_year(league: League, season: int) -> int:
    """The year in which a season began, by which rules are kept; a file may label it by the year it ended."""
    opening = league.games.loc[league.games["season"] == season, "date"].min()
    return season if pd.isna(opening) else league.rules.season_on(opening.date())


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
        records = league.standings[league.standings["season"] == season - 1]
        before = records.filter(["wins", "losses", "ties", "overtime_losses"]).sum(axis=1)
    fixed = league.rules.season_length(starting_year(league, season))
    return fixed or (int(before.median()) if len(before) else 0)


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
    may_follow = games.empty or (league.rules.daily and games["home_score"].isna().any())
    return not may_follow and np.median(short) == 0 and short.max() <= _MOST_CANCELLED


def remaining_fixtures(season: int, games: pd.DataFrame, sport: Sport) -> pd.DataFrame:
    """The `remaining_rounds` of a soccer season, with estimated dates from then to late May.

    There are none until every team has been seen.
    """
    if 2 * (len({*games["home"], *games["away"]}) - 1) != sport.season_length(season):
        return pd.DataFrame()
    fixtures = remaining_rounds(games)
    rounds, latest = fixtures.pop("round"), games["date"].max()
    gap = (pd.Timestamp(f"{season + 1}-05-24") - latest) / max([1, *rounds])
    dates = latest + rounds * min(max(gap, _LEAST_REST), _MOST_REST)
    return fixtures.assign(date=dates.dt.normalize(), season=season, date_estimated=True)


def remaining_rounds(games: pd.DataFrame) -> pd.DataFrame:
    """The `home` and `away` teams of the games still needed for everyone to host everyone once.

    No team plays twice in a `round`. Teams with the most games left go first, and rematches last.
    """
    met = set(zip(games["home"], games["away"], strict=True))
    pairs = [pair for pair in permutations(sorted({*games["home"], *games["away"]}), 2) if pair not in met]
    rounds: dict[tuple[str, str], int] = {}
    while pairs := [pair for pair in pairs if pair not in rounds]:
        left, meetings = Counter(team for pair in pairs for team in pair), Counter(map(frozenset, pairs))
        pairs.sort(key=lambda pair: (-left[pair[0]] - left[pair[1]], -meetings[frozenset(pair)]))
        number, busy = max(rounds.values(), default=0) + 1, set[str]()
        for pair in pairs:
            if busy.isdisjoint(pair):
                rounds[pair] = number
                busy.update(pair)
    rows = [(*pair, number) for pair, number in rounds.items()]
    return pd.DataFrame(rows, columns=["home", "away", "round"]).astype({"round": "int64"})
