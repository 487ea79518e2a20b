"""The NBA and WNBA from hoopR's and wehoop's copies of ESPN's games, which SportsDataverse builds daily."""

import pandas as pd

from sportsreg_core.games import League
from sportsreg_core.sources import schedules
from sportsreg_core.sources.files import Tables

_REGULAR, _PLAYOFFS, _PLAY_IN = 2, 3, 5
# Filed under the regular season, though neither counts in the standings: All-Star games and the cup final.
_EXHIBITIONS = ["ALLSTAR", "CC"]
_QUARTERS, _OVERTIME_MINUTES = 4, 5


def build(tables: Tables) -> League:
    games = _games(tables)
    if "closing_line" in tables.kinds:
        lines = tables["closing_line"]
        taken, start = (pd.to_datetime(lines[time], utc=True) for time in ("snapshot", "commence_time"))
        games = schedules.with_closing_lines(games, lines[taken <= start])
    box = tables["box_score"].rename(columns={"defensive_rebounds": "rebounds"})
    box["rebounds"] += box["offensive_rebounds"]
    minutes = box["game"].map(games.set_index("id")["overtimes"]).astype(float) * _OVERTIME_MINUTES
    box["game_length"] = 1 + minutes / tables.sport.minutes
    # Some box scores hold only zeros.
    adds_up = 2 * box["field_goals"] + box["threes"] + box["free_throws"] == box.pop("score")
    league = schedules.league_of(games, tables.sport, *schedules.by_side(box[adds_up], games))
    tables.notes += schedules.seasons_without(league, "field_goals", "box scores")

    players = tables["players"]
    # PG, SG and G are one position, since the source has no rule for which it writes.
    players["position"] = players["position"].astype("str").str.extract("([GFC])$", expand=False)
    # Only the minutes say reliably who played.
    players = players[(players["minutes"] > 0) & players["position"].notna()]
    return schedules.with_players(league, players, ["game", "side"])


def _games(tables: Tables) -> pd.DataFrame:
    rows = tables["games"].drop_duplicates("id", keep="last")
    rows = rows[
        rows["season_type"].isin([_REGULAR, _PLAYOFFS, _PLAY_IN])
        & ~rows["type_abbreviation"].isin(_EXHIBITIONS)
        & ~rows["status_type_name"].isin(schedules.CALLED_OFF)
    ]
    played = rows["status_type_completed"].eq(True)
    games = schedules.as_games(rows, tables.sport, rows["date"], played, rows["time_valid"].eq(True))
    games["neutral"] = rows["neutral_site"].eq(True) | schedules.in_bubble(games["date"])
    games["playoff"] = rows["season_type"] != _REGULAR
    games["overtimes"] = (rows["periods"] - _QUARTERS).clip(lower=0).where(played)
    games["ending"] = (games["overtimes"] > 0).map({True: "OT"})
    return schedules.between_members(games, tables.sport)
