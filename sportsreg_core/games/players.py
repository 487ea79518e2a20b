"""Players' games, and one position's laid out as a league in which each player stands for a team.

`League.player_games` has a row a player and game: PLAYER_COLUMNS, and then his stats under their standard
names. A player is known by `player_id`, so he is the same player after a change of team or of name.
"""

import numpy as np
import pandas as pd

from sportsreg_core.errors import DataError

ALL_PLAYERS = "All"
"""The position of players whose file gives none."""
PLAYER_COLUMNS = {
    "player_id": "str", "player": "str", "position": "str", "season": "int64", "week": "int64",
    "date": "datetime64[ns]", "game": "str", "team": "str", "opponent": "str", "side": "str",
    "playoff": "bool",
}  # fmt: skip


def player_table(rows: pd.DataFrame) -> pd.DataFrame:
    """Clean rows into `League.player_games`, in time order.

    They need `player` or `player_id`, `season`, and `week` or `date`; the other PLAYER_COLUMNS are optional,
    and every other numeric column is a stat. A game given twice counts once, as it is given last.
    """
    stats = rows.drop(columns=list(PLAYER_COLUMNS), errors="ignore").select_dtypes("number").astype(float)
    keys = rows.reindex(columns=list(PLAYER_COLUMNS)).astype({"date": "datetime64[ns]", "player": "str"})
    table = pd.concat([keys, stats], axis=1).dropna(subset=["player", "player_id"], how="all")
    table = table.reset_index(drop=True)
    if table.empty:
        raise DataError("No row names a player.")
    days = (table["date"] - table.groupby("season")["date"].transform("min")).dt.days
    table["week"] = table["week"].fillna(days // 7 + 1)
    if table[["season", "week"]].isna().any(axis=None):
        raise DataError("Each of a player's games needs a season, and a week or a date.")
    table = table.assign(playoff=table["playoff"].eq(True)).astype(PLAYER_COLUMNS)
    if table["player_id"].isna().any():
        table["player_id"] = table["player_id"].fillna(_ids_from_names(table))
    table = table.drop_duplicates(["player_id", "season", "week", "date", "game", "opponent"], keep="last")
    table = table.sort_values(["season", "date", "week"] if _dated(table) else ["season", "week"])
    # A player's latest name and position stand for all of his games, so that his career is in one place.
    latest = table.groupby("player_id")[["player", "position"]].transform("last")
    table[["player", "position"]] = latest.fillna({"player": table["player_id"], "position": ALL_PLAYERS})
    return table.reset_index(drop=True)


def player_rows(player_games: pd.DataFrame, position: str) -> pd.DataFrame:
    """One position's games in the layout of `team_games`: `team` is the player, and `club` his team."""
    rows = player_games[player_games["position"] == position].rename(columns={"team": "club"}).copy()
    return rows.drop(columns=["player", "position"]).assign(
        team=_labels(rows),
        slate=rows.groupby(["season", "date" if _dated(rows) else "week"]).ngroup(),
        game_number=rows.groupby(["season", "player_id"]).cumcount() + 1,
        neutral=rows["side"].isna(),
        played=True,
        quarterback=pd.Series(dtype="str"),
        **dict.fromkeys(("points_for", "points_against", "market_margin"), np.nan),
    )


def played_before(player_games: pd.DataFrame, season: int, week: int, day: pd.Timestamp) -> pd.DataFrame:
    """The games known going into a week that starts on `day`, which is NaT if the league has no dates."""
    if player_games.empty:
        return player_games
    by_date = _dated(player_games) and pd.notna(day)
    earlier = player_games["date"] < day if by_date else player_games["week"] < week
    return player_games[(player_games["season"] < season) | ((player_games["season"] == season) & earlier)]


def _dated(rows: pd.DataFrame) -> bool:
    return bool(rows["date"].notna().all())


def _ids_from_names(table: pd.DataFrame) -> "pd.Series[str]":
    """With no id a name is a player, unless it plays for two teams at once: then it is one at each."""
    teams = table.groupby(["player", "season", "week", "date"], dropna=False)["team"].transform("nunique")
    shared = table["player"].isin(table.loc[teams > 1, "player"])
    return table["player"].mask(shared, table["player"] + " (" + table["team"].fillna("") + ")")


def _labels(rows: pd.DataFrame) -> "pd.Series[str]":
    """Each row's player by name; namesakes also by their latest team or, failing that, their id."""
    players = rows.groupby("player_id")[["player", "club"]].last()
    labels = players["player"]
    for detail in (players["club"].fillna("no team"), players.index.to_series()):
        labels = labels.mask(labels.duplicated(keep=False), players["player"] + " (" + detail + ")")
    return rows["player_id"].map(labels)
