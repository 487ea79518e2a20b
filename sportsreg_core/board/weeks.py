"""Which week is this week, and its games."""

import pandas as pd

from sportsreg_core.errors import MissingData
from sportsreg_core.games.league import League
from sportsreg_core.margins.fit import margins_for


def coming_week(league: League) -> tuple[int, int]:
    """The season and week that are next to be played; where nothing is, the last that was.

    A week is over once most of it is, so that a Monday game does not hold up Thursday's board.
    """
    games = league.games
    if games.empty:
        raise MissingData("This data has no games, so there are no lines to predict.")
    latest_result = games.loc[games["home_score"].notna(), "slate"].to_numpy().max(initial=-1)
    weeks = games.groupby(["season", "week"]).agg(
        end=("slate", "max"), played=("home_score", "count"), games=("slate", "size")
    )
    # Games that were never played, long ago, are not coming.
    unfinished = weeks[(weeks["end"] >= latest_result) & (weeks["played"] < weeks["games"])]
    ahead = unfinished[2 * unfinished["played"] < unfinished["games"]]
    season, week = (ahead.index[:1].append(unfinished.index).append(weeks.index[-1:]))[0]
    return int(season), int(week)


def weeks_of(league: League, season: int) -> list[int]:
    games = league.games
    return sorted(games.loc[games["season"] == season, "week"].unique().tolist())


def week_games(games: pd.DataFrame, season: int, week: int) -> pd.DataFrame:
    """The week's rows in order of play, each with a `label` of its own."""
    rows = games[(games["season"] == season) & (games["week"] == week)]
    if rows.empty:
        raise MissingData(f"There is no game in week {week} of {season}.")
    rows = rows.sort_values(["slate", "kickoff"], kind="stable")
    label = rows["away"] + rows["neutral"].map({True: " v ", False: " at "}) + rows["home"]
    meeting = label.groupby(label).cumcount() + 1
    return rows.assign(label=label.where(meeting == 1, label + " (" + meeting.astype(str) + ")"))


def predicted_week(league: League, expected: "pd.Series[float]", season: int, week: int) -> pd.DataFrame:
    """The week's games, with those expected margins as a fair home `line` and a `win_probability`."""
    games = week_games(league.games, season, week)
    views = margins_for(league, season, week).distributions(
        expected_margin=expected[games.index], playoff=games["playoff"]
    )
    return games.assign(line=views.fair_margin, win_probability=views.win_probability)
