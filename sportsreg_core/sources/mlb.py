"""Baseball: the latest two seasons from MLB's schedule, and the history from Retrosheet's game logs."""

import json
from io import BytesIO

import pandas as pd

from sportsreg_core.games import League
from sportsreg_core.sources import schedules
from sportsreg_core.sources.files import Tables
from sportsreg_core.sources.http import NotPublished
from sportsreg_core.sources.schedules import SIDES

_GAME_TYPES = ["R", "F", "D", "L", "W"]  # the regular season, then each round of the postseason
_FINAL = ["F", "O"]  # the second is "Game Over", until the score is made official
_CALLED_OFF = ["D", "C"]  # postponed, and cancelled
_SAME_GAME = ["date", "home", "away", "number"]  # `number` is 2 for a day's second game
_VISIT = 0.06  # a park that has less than this share of a team's home games is a neutral site


def parse_schedule(content: bytes) -> pd.DataFrame:
    """The `parse`, in sources.toml, of MLB's reply. `parse_log` is that of Retrosheet's files."""
    games = [game for day in json.loads(content)["dates"] for game in day["games"]]
    if not games:
        raise NotPublished("MLB's reply lists no games.")
    return pd.json_normalize(games)


def parse_log(content: bytes) -> pd.DataFrame:
    return pd.read_csv(BytesIO(content), compression="zip", header=None, low_memory=False)


def build(tables: Tables) -> League:
    games = _joined(_with_neutral_sites(_scheduled(tables)), _with_neutral_sites(_logged(tables)))
    for side in SIDES:
        games[f"{side}_quarterback"] = _plain_names(games[f"{side}_quarterback"])
    games = schedules.between_members(games, tables.sport).sort_values("number", kind="stable")
    return schedules.league_of(games, tables.sport, *schedules.by_prefix(games, tables.kinds["log"].numbers))


def _with_neutral_sites(games: pd.DataFrame) -> pd.DataFrame:
    """One source's games, with `neutral`. The two sources have their own names for parks."""
    home_games = games.groupby(["season", "home"])["id"].transform("size")
    in_park = games.groupby(["season", "home", "park"])["id"].transform("size")
    return games.assign(neutral=in_park < _VISIT * home_games)


def _scheduled(tables: Tables) -> pd.DataFrame:
    """MLB's games, once each: a postponed one is listed on both its days, and so is a suspended one."""
    rows = tables["schedule"]
    rows = rows[rows["gameType"].isin(_GAME_TYPES) & ~rows["state"].isin(_CALLED_OFF)]
    rows = rows.assign(played=rows["state"].isin(_FINAL), playoff=rows["gameType"] != "R")
    rows = rows.sort_values("played", ascending=False, kind="stable").drop_duplicates("id")
    games = schedules.as_games(rows, tables.sport, rows["gameDate"], rows["played"], rows["untimed"].ne(True))
    games["date"] = pd.to_datetime(rows["officialDate"], format="%Y-%m-%d")
    for side in SIDES:
        codes = schedules.franchise_codes(rows[f"{side}_id"], tables.sport)
        games[side] = codes.mask(codes == rows[f"{side}_id"], rows[side])
    return schedules.without_unneeded(games, rows["best_of"])


def _logged(tables: Tables) -> pd.DataFrame:
    """Retrosheet's games, with the postseason of each season whose log is in hand."""
    rows = tables["log"].assign(playoff=False)
    series = pd.concat([tables[name] for name, kind in tables.kinds.items() if kind.extra])
    series = series.assign(season=series["date"].astype(int) // 10_000, playoff=True)
    rows = pd.concat([rows, series[series["season"].isin(rows["season"])]], ignore_index=True)
    day, number = (rows[name].astype(int).astype("str") for name in ("date", "number"))
    starts = schedules.both_sides(rows, "starter_id", "quarterback").sort_values(["season", "date"])
    starters = schedules.distinct_names(starts["starter_id"].astype("str"), starts["quarterback"])
    return rows.assign(
        id=rows["home"].astype("str") + day + number,
        date=pd.to_datetime(day, format="%Y%m%d"),
        number=rows["number"].clip(lower=1),
        **{side: schedules.franchise_codes(rows[side], tables.sport) for side in SIDES},
        **{f"{side}_quarterback": rows[f"{side}_starter_id"].map(starters) for side in SIDES},
    )


def _joined(scheduled: pd.DataFrame, logged: pd.DataFrame) -> pd.DataFrame:
    """Both sources' games. A game that MLB gave keeps its id, and gains the log's starters and batting."""
    keys = pd.MultiIndex.from_frame(scheduled[_SAME_GAME])
    log = logged.set_index(_SAME_GAME).reindex(keys).set_axis(scheduled.index)
    log = log.where(scheduled["home_score"].notna(), axis=0)
    starters = {
        name: log[name].astype("str").fillna(scheduled[name].astype("str"))
        for name in ("home_quarterback", "away_quarterback")
    }
    scheduled = scheduled.assign(**starters).join(log[log.columns.difference(scheduled.columns)])
    under_way = scheduled.loc[scheduled["home_score"].isna(), "season"]
    listed = pd.MultiIndex.from_frame(logged[_SAME_GAME[:-1]]).isin(keys.droplevel("number"))
    others = logged[~listed & ~logged["season"].isin(under_way)]
    return pd.concat([others, scheduled], ignore_index=True)


def _plain_names(names: "pd.Series[str]") -> "pd.Series[str]":
    """Names without accents or "Jr.", which MLB writes and Retrosheet mostly does not."""
    return names.astype("str").str.normalize("NFKD").str.replace("[\u0300-\u036f]| Jr\\.?$", "", regex=True)
