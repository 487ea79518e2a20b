"""Every team's regular season as a row of results, to be cut after any number of games."""

from dataclasses import dataclass, replace
from numbers import Real
from typing import Literal

import numpy as np
import pandas as pd

from sportsreg_core.errors import MissingData, SportsRegError
from sportsreg_core.games.league import League, check_league
from sportsreg_core.games.remaining import is_over, usual_length
from sportsreg_core.hot_starts.points import RECORD, TablePoints, table_points
from sportsreg_core.stats.estimate import Bools, Floats, Ints

# Below this, the spread between teams says next to nothing about a league.
FEWEST_TEAMS = 6
Measure = Literal["win_pct", "points", "margin"]


@dataclass(frozen=True, eq=False)
class SeasonResults:
    """Arrays with a row a team-season and a column a game: its results in order, then its games to come."""

    team_seasons: pd.DataFrame
    """Each row's `season` and `team`."""
    rows: Ints
    """Each game's position in `league.team_games`; -1 after a team's last."""
    margins: Floats
    """NaN where there is no result."""
    overtime: Bools
    table_points: TablePoints

    @property
    def played(self) -> Ints:
        """How many results each team-season has."""
        return np.asarray(np.isfinite(self.margins).sum(axis=1))

    def values(self, measure: Measure) -> Floats:
        """Each result as a share of a win, in league points, or as its margin."""
        if measure not in ("win_pct", "points", "margin"):
            raise SportsRegError('The measure is "win_pct", "points" (league points a game) or "margin".')
        points = self.table_points if measure == "points" else TablePoints()
        values = self.margins if measure == "margin" else points.earned(self.margins, self.overtime)
        return np.where(np.isnan(self.margins), np.nan, values)

    def only(self, games: Bools) -> "SeasonResults":
        """The same seasons with no result but those of these games."""
        return replace(self, margins=np.where(games, self.margins, np.nan))

    def after(self, games: int) -> "SeasonResults":
        """The same seasons as they stood after each team's game of that number."""
        return self.only(np.arange(self.rows.shape[1]) < games)

    def went_on(self, after: int) -> Bools:
        """The team-seasons with results after their game of that number, by which a start is judged.

        A latest season that has only just passed it is left out: its few games would count as a whole rest.
        """
        games, seasons = self.played - after, self.team_seasons["season"].to_numpy()
        usual = np.median(games[games > 0]) if (games > 0).any() else 0
        return np.asarray((games > 0) & ((games >= usual / 2) | (seasons < seasons.max())))

    def records(self) -> pd.DataFrame:
        """`team_seasons`, with a column for each of RECORD."""
        kinds = self.table_points.results(self.margins, self.overtime)
        return self.team_seasons.assign(**{name: games.sum(axis=1) for name, games in kinds.items()})


def season_results(league: League, season: int | None = None) -> SeasonResults:
    """Gather every regular season, or one, without a log's opponents and lower divisions' teams."""
    check_league(league)
    table, games = league.team_games, league.games
    # A side is from a lower division if it has no conference, though its opponent has one.
    outside, counts = games[["home_conference", "away_conference"]].isna().to_numpy(), league.scheduled.copy()
    counts[league.rows_of_game[outside & ~outside[:, ::-1]]] = False
    margins = (table["points_for"] - table["points_against"]).to_numpy(float)
    if np.isnan(margins[counts]).all():
        raise MissingData("This needs the scores of regular-season games, and this data has none.")
    rows = np.flatnonzero(counts & (season is None or table["season"] == season))
    rows = rows[np.lexsort((np.isnan(margins[rows]), league.team_season_of_row[rows]))]
    _, firsts, own = np.unique(league.team_season_of_row[rows], return_index=True, return_inverse=True)
    grid = np.full((len(firsts), np.bincount(own).max(initial=0)), -1)
    grid[own, np.arange(len(rows)) - firsts[own]] = rows
    team_seasons = table[["season", "team"]].iloc[rows[firsts]].reset_index(drop=True)
    overtime = np.isin(league.game_of_row[grid], np.flatnonzero(games["ending"].notna()))
    return SeasonResults(team_seasons, grid, np.append(margins, np.nan)[grid], overtime, table_points(league))


def final_records(league: League) -> pd.DataFrame:
    """Each season and team's record so far, from the standings or else from the games."""
    if not league.standings.empty:
        return league.standings.reindex(columns=["season", "team", *RECORD]).fillna(0)
    return season_results(league).records()


def wins_and_games(records: pd.DataFrame) -> tuple[Floats, Floats]:
    """Each record's wins and games, with a tie as half a win."""
    wins = records["wins"] + records["ties"] / 2
    return wins.to_numpy(float), records.filter(RECORD).sum(axis=1).to_numpy(float)


def games_played(league: League) -> dict[int, Ints]:
    """For each season with a result, the games played by each team that has any."""
    records = final_records(league)
    games, seasons = wins_and_games(records)[1].astype(np.int64), records["season"].to_numpy()
    if not games.any():
        raise MissingData("No team in this data has a result yet.")
    return {int(season): games[(seasons == season) & (games > 0)] for season in np.unique(seasons[games > 0])}


def games_so_far(league: League) -> int | None:
    """The games that a typical team has played in a season that is in progress; None if none is."""
    season, played = max(games_played(league).items())
    rows = league.team_games
    listed = rows["team"][league.scheduled & (rows["season"] == season)].value_counts()
    length = max(usual_length(league, season), listed.median() if len(listed) else 0)
    so_far = int(np.median(played))
    # A season can end a game short, where one was called off.
    games_to_come = so_far < length - 1 or (so_far < length and league.games["home_score"].hasnans)
    return so_far if games_to_come and not is_over(league, season) else None


def check_games(games: object, least: int, what: str = "The start of a season") -> None:
    """Refuse anything but a whole number of games."""
    if not isinstance(games, Real) or games < least or not float(games).is_integer():
        raise SportsRegError(f"{what} is a whole number of games, {least} or more.")
