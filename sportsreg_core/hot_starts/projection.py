"""Every team's record after n games, how good it really is, and where its season is heading."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from sportsreg_core.errors import MissingData
from sportsreg_core.games.league import League, check_league
from sportsreg_core.games.remaining import check_season, unlisted_games
from sportsreg_core.hot_starts.outlook import Outlook, outlook_from_record
from sportsreg_core.hot_starts.points import RECORD, table_points
from sportsreg_core.hot_starts.prior import constant_prior, estimate_prior
from sportsreg_core.hot_starts.results import (
    check_games,
    final_records,
    games_played,
    season_results,
    wins_and_games,
)
from sportsreg_core.hot_starts.strength import can_rate, rated_outlooks
from sportsreg_core.lines import Ratings, fit_ratings
from sportsreg_core.stats.estimate import BAND, check_level


@dataclass(frozen=True, eq=False)
class Projection:
    """Where every team's season is heading."""

    teams: pd.DataFrame
    """As `project_records` gives it."""
    outlooks: Mapping[str, Outlook]
    """In league points, where the league has them."""
    notes: tuple[str, ...]
    """Sentences on what the projection rests on."""

    def record(self, team: str) -> str:
        """A team's record, as its league prints it."""
        counts = self.teams.reindex(columns=RECORD, fill_value=0).loc[team]
        return self.outlooks[team].points.record(*counts)


def project_records(
    league: League,
    season: int | None = None,
    after: int | None = None,
    *,
    use_lines: bool = True,
    season_games: int | None = None,
    level: float = BAND,
) -> pd.DataFrame:
    """Each team's season as it looked after its first `after` games; by default the latest, as it stands.

    By team, best first: `wins`, `losses`, `ties`, `win_pct` and `games_left`; then `talent` (the win rate
    against an average team), `rest_win_pct` and `final_wins`, with intervals from `talent_low`, `rest_low`
    and `final_low` to the same with `_high`. A tie is half a win. A league with points also has `points` and
    `final_points`, from `points_low` to `points_high`. Hockey has `overtime_losses` apart from `losses`.

    It rests on the ratings, with the closing lines of the games so far unless `use_lines` is off, and on
    the remaining schedule. A standings table or a few teams' logs have only the records to go on, and a
    standings table has only one moment, whatever `after` is. `season_games` says how long the season is
    when the data does not list the games to come.

    >>> import sportsreg_core as sr
    >>> sr.project_records(sr.load_sample(), 2019, after=4).loc["NE", ["wins", "games_left"]].tolist()
    [4, 12]
    """
    check_league(league)
    ratings = fit_ratings(league, use_lines) if can_rate(league) else None
    return project_season(league, ratings, season, after, season_games, level).teams


def project_season(
    league: League,
    ratings: Ratings | None,
    season: int | None = None,
    after: int | None = None,
    season_games: int | None = None,
    level: float = BAND,
) -> Projection:
    """Project a season from ratings already fitted, or from records alone, as `project_records` does."""
    check_level(level)
    season = max(games_played(league)) if season is None else season
    check_season(league, season)
    rated: dict[int, Outlook] = {}
    if league.standings.empty:
        results, prior = season_results(league, season), constant_prior(league.sport)
        most = int(results.played.max(initial=0))
        after = most if after is None else after
        check_games(after, 0)
        if after > most or results.team_seasons.empty:
            raise MissingData(f"No team has played more than {most} regular-season games in {season}.")
        records, listed = results.after(after).records(), (results.rows >= 0).sum(axis=1)
        unlisted, notes = unlisted_games(league, season, listed, season_games)
        if ratings is not None:
            rated = rated_outlooks(ratings, season, results.after(after), unlisted)
        why_unrated = "There are too few teams or games to rate the teams on."
    else:
        standings = final_records(league)
        prior = estimate_prior(standings[standings["season"] <= season], league.sport)
        records = standings[standings["season"] == season]
        listed = wins_and_games(records)[1].astype(np.int64)
        unlisted, notes = unlisted_games(league, season, listed, season_games)
        why_unrated = "Standings have only records to go on."
    if len(rated) < len(records):
        notes.append(f"{why_unrated} {prior.source}")

    points, (wins, games) = table_points(league), wins_and_games(records)
    left, earned = (listed - games + unlisted).astype(np.int64), points.totals(records)
    outlooks, rows = {}, []
    for at, team in enumerate(records["team"]):
        in_wins = rated.get(at) or outlook_from_record(wins[at], games[at], int(left[at]), prior)
        in_wins = replace(in_wins, level=level)
        outlooks[team] = in_wins.in_points(points, earned[at])
        rows.append(_row(in_wins, outlooks[team]))
    table = records.set_index("team")[points.columns].astype(np.int64)
    table["win_pct"] = np.divide(wins, games, out=np.full(len(wins), 0.5), where=games > 0)
    ahead = pd.DataFrame(rows, table.index).rename(columns={"rest": "rest_win_pct", "final": "final_wins"})
    table = table.join(ahead).sort_index()
    return Projection(table.sort_values("talent", ascending=False, kind="stable"), outlooks, tuple(notes))


def _row(in_wins: Outlook, in_table: Outlook) -> dict[str, float]:
    row = {"games_left": in_wins.games_left} | in_wins.talent.columns("talent")
    row |= in_wins.rest_win_pct.columns("rest") | in_wins.final_wins.columns("final")
    if in_table.points.unit == "points":
        final = in_table.final_wins
        row |= {"points": in_table.wins, "final_points": final.value}
        row |= {"points_low": final.low, "points_high": final.high}
    return row
