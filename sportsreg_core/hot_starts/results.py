"""Every team's regular season as a row of results, to be cut after any number of games."""

from dataclasses import dataclass
from numbers import Real

import numpy as np
import pandas as pd

from sportsreg_core.errors import MissingData, SportsRegError
from sportsreg_core.games.league import League, check_league
from sportsreg_core.games.remaining import is_over, usual_length
from sportsreg_core.hot_starts.points import RECORD, TablePoints, table_points
from sportsreg_core.stats.estimate import Bools, Floats, Ints

# Below this, the spread between teams says next to nothing about a league.
FEWEST_TEAMS = 6


@dataclass(frozen=True, eq=False)
class SeasonResults:
    """Every team's regular-season games, played or not, as arrays in time order."""

    team_seasons: pd.DataFrame
    """`season` and `team`, a row a team-season."""
    team_season: Ints
    """The game's row in `team_seasons`."""
    rows: Ints
    """The game's position in `league.team_games`."""
    number: Floats
    """1 for a team's first result of the season, so byes and postponements leave no gap; NaN if unplayed."""
    played: Bools
    margins: Floats
    wins: Floats
    """1 for a win, 0.5 for a tie and 0 for a loss."""
    overtime: Bools
    table_points: TablePoints

    def count(self, games: Bools) -> Ints:
        """For each team-season, how many of these games it has."""
        return np.bincount(self.team_season[games], minlength=len(self.team_seasons))

    def mean(self, values: Floats, games: Bools) -> Floats:
        """For each team-season, its mean over these games; NaN without any."""
        totals = np.bincount(self.team_season[games], values[games], len(self.team_seasons))
        return totals / np.where((count := self.count(games)) > 0, count, np.nan)

    def rest(self, after: int) -> Bools:
        """The results after each team's game of that number, by which a start is judged.

        A latest season that has only just passed it is left out: its few games would count as a whole rest.
        """
        late = self.number > after
        games, seasons = self.count(late), self.team_seasons["season"].to_numpy()
        usual = np.median(games[games > 0]) if late.any() else 0
        return np.asarray(late & ((games >= usual / 2) | (seasons < seasons.max()))[self.team_season])

    def records(self, games: Bools) -> pd.DataFrame:
        """`team_seasons`, with the record in these games: a column for each of RECORD."""
        kinds = self.table_points.results(self.margins, self.overtime)
        return self.team_seasons.assign(**{name: self.count(games & kind) for name, kind in kinds.items()})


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
    _, firsts, team_season = np.unique(
        league.team_season_of_row[rows], return_index=True, return_inverse=True
    )
    margins, played = margins[rows], ~np.isnan(margins[rows])
    return SeasonResults(
        team_seasons=table[["season", "team"]].iloc[rows[firsts]].reset_index(drop=True),
        team_season=team_season,
        rows=rows,
        number=np.where(played, pd.Series(played).groupby(team_season).cumsum(), np.nan),
        played=played,
        margins=margins,
        wins=(np.sign(margins) + 1) / 2,
        overtime=games["ending"].notna().reindex(table["game"].iloc[rows], fill_value=False).to_numpy(),
        table_points=table_points(league),
    )


def final_records(league: League) -> pd.DataFrame:
    """Each season and team's record so far, from the standings or else from the games."""
    if not league.standings.empty:
        return league.standings.reindex(columns=["season", "team", *RECORD]).fillna(0)
    results = season_results(league)
    return results.records(results.played)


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
