"""Each team as the ratings saw it just after its nth game, and its chances in the games after that.

A team's own rating counts that game. Everything else is taken from the slates before it, so that no
later result counts, not even one from later the same day.
"""

import numpy as np
import pandas as pd
import scipy

from sportsreg_core.games import League
from sportsreg_core.games.earlier import earlier_sum
from sportsreg_core.hot_starts.outlook import CASES, Outlook
from sportsreg_core.hot_starts.results import FEWEST_TEAMS, SeasonResults
from sportsreg_core.lines import Ratings
from sportsreg_core.lines.settings import candidates, tuning_for
from sportsreg_core.reversion.tracking import venues
from sportsreg_core.stats import Floats, Ints

# The results that it takes to learn an unknown sport's scoring scale.
FEWEST_GAMES = 15


def can_rate(league: League) -> bool:
    """Whether the data holds whole seasons of enough teams for ratings to beat records."""
    teams = league.logged_teams or league.team_games["team"].unique()
    return not league.games.empty and len(teams) >= FEWEST_TEAMS


def season_variance(ratings: Ratings, variance: Floats, games_played: Ints) -> Floats:
    """The part of a rating's variance that bears on the whole rest of a season.

    Settings for lines allow little for an off-season, since the first lines will show what it changed. Until
    they have, the doubt is as great as it is without them.
    """
    settings, without_lines = ratings.settings[0], candidates(tuning_for(ratings.league), False)[0]
    unseen = max(without_lines.team.turnover - settings.team.turnover, 0)
    return settings.lasting * (variance + unseen * (1 - settings.line_pull) ** (2 * games_played))


def rated_outlooks(ratings: Ratings, season: int, start: SeasonResults, unlisted: Ints) -> dict[int, Outlook]:
    """Each team's outlook after its last result in the `start` of a season, by its row there.

    A team is left out where too few games came earlier to say what a point is worth.
    """
    league, inputs, settings = ratings.league, ratings.inputs, ratings.settings[0]
    names = pd.Index(inputs.team_names)
    teams, played = names.get_indexer(pd.Index(start.team_seasons["team"])), start.played
    last_row, started = start.rows[np.arange(len(teams)), played - 1], played > 0
    first_game = np.searchsorted(inputs.seasons, season)
    slate = inputs.slates[np.where(started, league.game_of_row[last_row], first_game)]
    before_season = ratings.going_into(np.full(len(teams), season), teams, slate)
    rating, variance = np.where(started, ratings.coming_out_of(last_row), before_season)
    variance = season_variance(ratings, variance, played)

    outcomes = np.column_stack([~np.isnan(inputs.margins), inputs.margins == 0]).astype(float)
    (games, ties), noise = earlier_sum(outcomes, inputs.slates, slate).T, ratings.noise(slate)
    rated = (noise > 0) & ((games >= FEWEST_GAMES) | (settings.noise_sd is not None))
    noise_sd = np.sqrt(np.where(rated, noise, 1))
    edge = (rating - ratings.average_team(season, slate)) / noise_sd
    talents = scipy.special.ndtr(edge[:, None] + np.sqrt(variance)[:, None] * CASES)

    # From here the arrays run along the games to come, and `own` is the team whose game each one is.
    to_come = (start.rows >= 0) & np.isnan(start.margins)
    rows, own = league.team_games.iloc[start.rows[to_come]], np.nonzero(to_come)[0]
    opponents = names.get_indexer(pd.Index(rows["opponent"]))
    opposing, opposing_variance = ratings.going_into(np.full(len(own), season), opponents, slate[own])
    margin = rating[own] - opposing + ratings.home_advantage(slate)[own] * venues(rows)
    # A team drifts meanwhile. A random walk has half of its final variance on average, and its mean a third.
    drift = (settings.lasting * ratings.drift(slate) * to_come.sum(axis=1))[own]
    spread = np.sqrt(1 + opposing_variance + drift / 2 + settings.unforeseen)
    talent_sd = np.sqrt(variance[own] + drift / 3 + settings.unforeseen)
    chances = scipy.special.ndtr((margin / noise_sd[own] + talent_sd * CASES[:, None]) / spread).T

    outlooks, wins = {}, np.nansum(start.values("win_pct"), axis=1)
    for team in np.flatnonzero(rated).tolist():
        # A game that is not listed is against an average team.
        left = np.vstack([chances[own == team], np.tile(talents[team], (unlisted[team], 1))])
        rest, tie_rate = left.sum(axis=0) / max(len(left), 1), ties[team] / (games[team] + 1)
        outlooks[team] = Outlook(wins[team], len(left), talents[team], rest, tie_rate)
    return outlooks
