"""The NHL from fastRhockey's releases: games, shots and goalies."""

import json

import pandas as pd

from sportsreg_core.errors import DataError
from sportsreg_core.games import League
from sportsreg_core.sources import schedules
from sportsreg_core.sources.files import RemoteFile, Tables
from sportsreg_core.sources.goalies import endings, read_goalies

_BEST_OF = 7
_ENOUGH_RESULTS = 12


def audit(file: RemoteFile, rows: pd.DataFrame) -> None:
    """Whole seasons have been published with the next season's games, or with one score in every row."""
    # A game's id starts with the year in which its season began.
    if not rows["game"].dropna().str.startswith(str(file.season)).all():
        raise DataError(f"{file.name} holds another season's games.")
    scores = (
        rows.reindex(columns=["home_score", "away_score"]).query("home_score != away_score").value_counts()
    )
    if scores.sum() >= _ENOUGH_RESULTS and scores.max() > scores.sum() / 2:
        raise DataError(f"{file.name} has the same score in game after game.")


def parse_reply(content: bytes) -> pd.DataFrame:
    """The `parse`, in sources.toml, of the replies that 0.2.0 stored."""
    return pd.DataFrame(json.loads(content)["data"])


def build(tables: Tables) -> League:
    games = _games(tables)
    goalies = read_goalies(tables, games.dropna(subset="home_score"))
    games["ending"] = games["ending"].fillna(endings(games, goalies))
    unknown = games.loc[games["home_score"].notna() & games["ending"].isna(), "season"]
    tables.notes += [
        f"The source does not say how {count:,} games of {season} ended, so any points for overtime losses "
        "in them are missing."
        for season, count in unknown.map(tables.sport.season_name).value_counts(sort=False).items()
    ]
    starters = schedules.by_side(goalies[goalies["started"] == 1], games)
    saves = goalies.groupby(["game", "side"], as_index=False)[["saves", "shots_against"]].sum(min_count=1)
    stats, shots = schedules.by_side(saves, games), schedules.by_game(tables["shot"], games)
    for side, starter, box in zip(schedules.SIDES, starters, stats, strict=True):
        games[f"{side}_quarterback"], score = starter["player"], games[f"{side}_score"]
        box["shots"] = shots[f"{side}_shots"].where(
            (shots[f"{side}_goals"] == score) & (shots[f"{side}_shots"] > 0)
        )
        won_shoot_out = (games["ending"] == "SO") & (2 * score > games["home_score"] + games["away_score"])
        box["goals"] = (score - won_shoot_out).where(games["ending"].notna())
    games = games.assign(ending=games["ending"].replace("", None), neutral=schedules.in_bubble(games["date"]))
    games = schedules.without_unneeded(schedules.between_members(games, tables.sport), _BEST_OF)
    league = schedules.league_of(games, tables.sport, *stats)
    tables.notes += schedules.seasons_without(league, "shots", "shots")
    goalies = goalies.drop(columns=["conceded", "decision"]).assign(position="G")
    return schedules.with_players(league, goalies, ["game", "side"])


def _games(tables: Tables) -> pd.DataFrame:
    """The games in the order of the publisher's box scores, and then those that only an older cache has."""
    rows = tables["games"].dropna(subset=["game", "game_time"]).drop_duplicates("game")
    rows = rows[rows["game_type"].isin(["R", "P"])].sort_values(["game_date", "game"])
    games = schedules.as_games(
        rows, tables.sport, rows["game_time"], rows["game_state"].isin(["OFF", "FINAL"])
    )
    # A time still to be fixed is written as midnight.
    games = games.assign(
        kickoff=games["kickoff"].where(games["kickoff"] > 0), playoff=rows["game_type"] == "P"
    )
    stored = _stored_games(tables)
    stored = stored[stored["home_score"].notna() | ~stored["season"].isin(games["season"])]
    if games.empty and stored.empty:
        raise DataError(" ".join(tables.notes))
    # Where both have a game, the NHL's own word stands.
    games = pd.concat([games, stored]).groupby("game", sort=False, as_index=False).last()
    return games.rename(columns={"game": "id"}).astype({"playoff": bool, "ending": "str"})


def _stored_games(tables: Tables) -> pd.DataFrame:
    """The migration of an nhl.zip from 0.2.0: its replies of the NHL's own service, as games."""
    regular, playoffs, final, on_schedule, time_not_set = 2, 3, [6, 7], 1, 2
    rows, names = tables["stored"], tables["stored_teams"].set_index("id")["fullName"]
    codes = schedules.franchise_codes(names, tables.sport)
    played, playoff = rows["gameStateId"].isin(final), rows["gameType"] == playoffs
    state = rows["gameScheduleStateId"].fillna(on_schedule).mask(played, on_schedule)
    # In the playoffs the fifth period is a second overtime.
    ending = rows["period"].mask(playoff, rows["period"].clip(upper=4)).map({4: "OT", 5: "SO"}).fillna("")
    games = rows.assign(
        date=pd.to_datetime(rows["gameDate"]),
        kickoff=schedules.hours(pd.to_datetime(rows["easternStartTime"])).mask(state == time_not_set),
        home=rows["homeTeamId"].map(codes),
        away=rows["visitingTeamId"].map(codes),
        home_score=rows["home_score"].where(played),
        away_score=rows["away_score"].where(played),
        playoff=playoff,
        ending=ending.where(played),
    )
    return games[rows["gameType"].isin([regular, playoffs]) & state.isin([on_schedule, time_not_set])]
