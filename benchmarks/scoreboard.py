"""Four ways to forecast the rest of a season, scored on what happened."""

import numpy as np
import pandas as pd

from sportsreg_core.errors import MissingData
from sportsreg_core.games.league import League
from sportsreg_core.games.sports import known_sports
from sportsreg_core.hot_starts.points import RECORD, table_points
from sportsreg_core.hot_starts.prior import estimate_prior
from sportsreg_core.hot_starts.projection import Projection, project_season
from sportsreg_core.hot_starts.results import (
    FEWEST_TEAMS,
    SeasonResults,
    check_games,
    final_records,
    season_results,
)
from sportsreg_core.lines.ratings import Ratings
from sportsreg_core.stats.estimate import Floats, mean, paired_gain
from sportsreg_core.stats.walk_forward import refit_at

REPEAT, TEXTBOOK, ADD_GAMES, OURS = "Repeat it", "Textbook shrinkage", "Add k games", "Ours"


def rest_forecasts(ratings: Ratings, after: int, first_season: int, last_season: int) -> pd.DataFrame:
    """A row for each team-season that went past game `after`: season, team, `actual` and each method.

    No method sees a game that it forecasts. The seasons must be finished ones.
    """
    check_games(after, 1)
    results = season_results(ratings.league)
    wins = pd.DataFrame(results.values("win_pct"))
    early, late = wins.iloc[:, :after], wins.iloc[:, after:]
    start = early.mean(axis=1)
    k = _prior_games(ratings.league, results)
    add_games = (after * start + k / 2) / (after + k)

    seasons = range(first_season, last_season + 1)
    projected = {season: project_season(ratings.league, ratings, season, after).teams for season in seasons}
    ours = pd.concat(projected)["rest_win_pct"].reindex(pd.MultiIndex.from_frame(results.team_seasons)).array

    luck = early.var(axis=1, ddof=0) / after
    by_season = pd.DataFrame({"start": start, "luck": luck}).groupby(results.team_seasons["season"])
    centre, variance = by_season["start"].transform("mean"), by_season["start"].transform("var")
    share = (1 - by_season["luck"].transform("mean") / variance).clip(0, 1).fillna(0)
    methods = {REPEAT: start, TEXTBOOK: centre + share * (start - centre), ADD_GAMES: add_games, OURS: ours}
    return results.team_seasons.assign(actual=late.mean(axis=1), **methods)[results.went_on(after)].dropna()


def score_forecasts(scored: pd.DataFrame) -> pd.DataFrame:
    """Score each method: its `rmse` with its 95% interval `low` to `high`, and the number of `teams`.

    `against_ours` is "worse" or "better" where the paired difference in squared error is clear of zero.
    """
    if len(scored) < FEWEST_TEAMS:
        raise MissingData(
            f"Scoring forecasts takes at least {FEWEST_TEAMS} teams that played on after that start, "
            f"and these seasons have {len(scored)}."
        )
    squares = {name: (scored[name] - scored["actual"]) ** 2 for name in (REPEAT, TEXTBOOK, ADD_GAMES, OURS)}
    rows = {}
    for name, errors in squares.items():
        error, extra = mean(errors), paired_gain(squares[OURS], errors)
        verdict = extra.against_zero("worse", "better", "too close to call")
        ends = np.sqrt(np.maximum([error.value, error.low, error.high], 0))
        rows[name] = (*ends, len(scored), "" if name == OURS else verdict)
    return pd.DataFrame.from_dict(
        rows, orient="index", columns=["rmse", "low", "high", "teams", "against_ours"]
    )


def final_totals(league: League, season: int, projection: Projection) -> "pd.Series[float]":
    """The wins or points that came true, for the teams that have played all the games projected."""
    records = final_records(league).query("season == @season").set_index("team").loc[projection.teams.index]
    projected_games = projection.teams.filter([*RECORD, "games_left"]).sum(axis=1)
    totals = pd.Series(table_points(league).totals(records), records.index)
    return totals[records[RECORD].sum(axis=1) == projected_games]


def inside_interval(league: League, season: int, projection: Projection) -> "pd.Series[bool]":
    """For each team that has played all of its rest, whether its total fell inside the interval."""
    finals = final_totals(league, season, projection)[projection.teams["games_left"] > 0]
    ranges = {team: projection.outlooks[team].final_wins for team in finals.index}
    # Rounding must not put an unbeaten team outside an interval that ends at its total.
    return pd.Series(
        {team: r.low - 1e-9 <= finals[team] <= r.high + 1e-9 for team, r in ranges.items()}, dtype=bool
    )


def _prior_games(league: League, results: SeasonResults) -> Floats:
    """The sport's constant k or, without one, what the earlier seasons say."""
    if league.sport in known_sports():
        return np.full(len(results.team_seasons), league.rules.prior_games)
    records = results.records()
    seasons = records["season"]
    priors = refit_at(seasons, lambda season: estimate_prior(records[seasons < season], None).games)
    return np.array(list(priors.fits.values()))[priors.in_use(seasons)]
