"""College football's conferences: which games count in their tables, and who wins their titles."""

import numpy as np
import pandas as pd

from sportsreg_core.season.scores import SeasonScores
from sportsreg_core.stats.estimate import Bools, Floats, Ints

# A conference of fewer teams is taken to have no title game.
_FEWEST_TEAMS = 8
_EARLIEST_TITLE_WEEK = 14


def conference_games(games: pd.DataFrame) -> pd.DataFrame:
    """Whether each regular-season game is `ranked` in a conference's table, or is its `title_game`."""
    conference = games["home_conference"]
    within = (conference == games["away_conference"]) & ~conference.str.contains("Independent")
    sizes = games.loc[within, "week"].value_counts()
    championship_week = max([_EARLIEST_TITLE_WEEK, *(sizes.index[sizes > sizes.max() / 2] + 1)])
    title = games["title_game"]
    if not title.any():
        # Where a file does not name them, they follow the last full week: at a neutral site, or as a
        # conference's only game then, and one beyond its usual number.
        played = pd.concat([games.loc[within, "home"], games.loc[within, "away"]]).value_counts()
        hosts_games, last = games["home"].map(played), within & (games["week"] == championship_week)
        extra = hosts_games > hosts_games.groupby(conference).transform("median")
        title = last & (games["neutral"] | (extra & (last.groupby(conference).transform("sum") == 1)))
    ranked = within & (games["conference_game"] != 0) & (games["week"] <= championship_week) & ~title
    return pd.DataFrame({"ranked": ranked, "title_game": title})


def conference_titles(
    scores: SeasonScores, places: Ints, strength: Floats, rng: np.random.Generator
) -> Bools:
    """By (run, team), who wins each title game: the real one, or else one between the top two."""
    schedule, runs = scores.schedule, np.arange(len(places))
    won = np.zeros(places.shape, dtype=bool)
    for number in range(schedule.conference.max() + 1):
        teams = np.flatnonzero(schedule.conference == number)
        order = teams[places[:, teams].argsort(axis=1)].T
        real = np.flatnonzero(schedule.games["title_game"] & np.isin(schedule.sides[0], teams))
        if real.size:
            winner = np.where(scores.margin[real[-1]] > 0, *schedule.sides[:, real[-1]])
        elif len(teams) < _FEWEST_TEAMS:
            winner = order[0]
        else:
            edge = strength[runs, order[0]] - strength[runs, order[1]]
            winner = np.where(edge + rng.standard_normal(len(runs)) > 0, order[0], order[1])
        won[runs, winner] = True
    return won
