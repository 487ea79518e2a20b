"""College football from cfbfastR's releases: every game of a team in the FBS, with box scores and lines."""

import pandas as pd

from sportsreg_core.games import League
from sportsreg_core.sources import schedules
from sportsreg_core.sources.files import RemoteFile, Tables
from sportsreg_core.sources.schedules import SIDES

_LAST_FULL_WEEK = 13


def build(tables: Tables) -> League:
    games, lines, box = _games(tables), tables["closing_line"], tables["box_score"]
    # Where the publisher has no line, it writes a spread of 2.5 and a total of 55.5.
    games = schedules.with_closing_lines(games, lines[lines["real"] == 1])
    passes = box.pop("passes").astype("str").str.extract(r"^(\d+)[/-](\d+)$").astype(float)
    box["completions"], box["pass_attempts"] = passes[0], passes[1]
    # By the team's id, since two files may disagree on who was at home on neutral ground.
    at_home = box.pop("team") == box["game"].map(games.set_index("id")["home_id"])
    box["side"] = at_home.map({True: "home", False: "away"})
    box = box[box["carries"] + box["pass_attempts"] > 0]
    league = schedules.league_of(games, tables.sport, *schedules.by_side(box, games))
    tables.notes += schedules.seasons_without(league, "carries", "box scores")
    tables.notes += schedules.seasons_without(league, "market_margin", "lines")
    return league


def _games(tables: Tables) -> pd.DataFrame:
    rows, stored = tables["games"], tables["stored"]
    # An older cache adds its results, and its fixtures in seasons that are lacking.
    stored = stored[stored["completed"].eq(True) | ~stored["season"].isin(rows["season"])]
    rows = pd.concat([stored, rows], ignore_index=True).drop_duplicates("id", keep="last")
    rows = rows[
        ((rows["home_division"] == "fbs") | (rows["away_division"] == "fbs"))
        & rows["season_type"].str.contains("regular|postseason")
        & ~rows["status"].isin(schedules.CALLED_OFF)
    ]
    teams = schedules.both_sides(rows.drop(columns="id"), "id", "team")
    # Of namesakes, the one seen most often keeps the plain name.
    teams = teams.assign(games=teams.groupby("id")["id"].transform("size")).sort_values(["games", "season"])
    names = schedules.distinct_names(teams["id"], teams["team"])
    for side in SIDES:
        rows[side] = rows[f"{side}_id"].map(names)
        rows[f"{side}_conference"] = rows[f"{side}_conference"].where(rows[f"{side}_division"] == "fbs")
    # A cancelled game can be marked complete, at 0-0.
    played = rows["completed"].eq(True) & (rows["home_score"] + rows["away_score"] > 0)
    games = schedules.as_games(
        rows, tables.sport, rows["start_date"], played, rows["start_time_tbd"].ne(True)
    )
    games["neutral"], games["playoff"] = rows["neutral_site"], rows["season_type"].str.contains("postseason")
    games["week"] = _weeks(games)
    # ESPN's flag says what counts in the table. The other may say only that two teams share a conference.
    counts = rows["counts_in_conference"]
    counts = counts.where(counts.groupby(rows["season"]).transform("max") == 1)
    games["conference_game"] = counts.fillna(rows["conference_game"])
    in_one_conference = ~games["playoff"] & (rows["home_conference"] == rows["away_conference"])
    games["title_game"] = in_one_conference & rows["notes"].astype("str").str.contains("Championship")
    return games.dropna(subset=["home", "away", "date"])


def _weeks(games: pd.DataFrame) -> "pd.Series[int]":
    """The publisher counts the bowls from week 1 again; ours carry on from the regular season."""
    last_regular = games["week"].mask(games["playoff"]).groupby(games["season"]).transform("max")
    first_bowl = games["date"].where(games["playoff"]).groupby(games["season"]).transform("min")
    return games["week"].mask(games["playoff"], last_regular + 1 + (games["date"] - first_bowl).dt.days // 7)


def is_whole(_: RemoteFile, rows: pd.DataFrame) -> bool:
    return bool(rows.dropna(subset="home_score")["week"].max() >= _LAST_FULL_WEEK)
