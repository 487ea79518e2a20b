"""The NHL from its own statistics service, the one source that says which games went to overtime."""

import json

import pandas as pd

from sportsreg_core.games.league import League
from sportsreg_core.games.sports import sport_facts
from sportsreg_core.sources.adapter import Adapter, Fetcher, Files, RemoteFile
from sportsreg_core.sources.http import NotPublished
from sportsreg_core.sources.schedules import (
    all_seasons,
    between_members,
    franchise_codes,
    hours,
    in_bubble,
    schedule_league,
    without_unneeded,
)

_SPORT = sport_facts("NHL")
_SERVICE = "https://api.nhle.com/stats/rest/en"
_COLUMNS = (
    "id", "gameDate", "gameType", "gameStateId", "homeTeamId", "visitingTeamId", "homeScore", "visitingScore",
    "period",
)  # fmt: skip
_REGULAR, _PLAYOFFS = 2, 3
_FINAL = [6, 7]  # the second once the score is official
_AS_SCHEDULED, _TIME_NOT_SET = 1, 2  # the other states are postponed, suspended and cancelled
_BEST_OF = 7
_OVERTIME, _SHOOT_OUT = 4, 5  # periods; in the playoffs the fifth is a second overtime


def _parse(content: bytes) -> pd.DataFrame:
    reply = json.loads(content)
    if not reply["data"]:
        raise NotPublished("The NHL's reply lists nothing.")
    if len(reply["data"]) < reply.get("total", 0):
        raise ValueError("one page of several")
    return pd.DataFrame(reply["data"])


_TEAMS = RemoteFile("teams.json", f"{_SERVICE}/team", ("id", "fullName"), _parse)


def _file(season: int) -> RemoteFile:
    url = f"{_SERVICE}/game?cayenneExp=season={season}{season + 1}"
    return RemoteFile(f"games_{season}.json", url, _COLUMNS, _parse)


def _fetch(fetcher: Fetcher) -> None:
    fetcher.get_recent(_SPORT, _file)
    fetcher.get(_TEAMS)


def _build(files: Files) -> League:
    names = _TEAMS.table(files[_TEAMS.name]).set_index("id")["fullName"]
    codes = franchise_codes(names, _SPORT)
    rows = all_seasons(files, _file)
    rows = rows.reindex(columns=[*_COLUMNS, "season", "easternStartTime", "gameScheduleStateId"])
    played = rows["gameStateId"].isin(_FINAL)
    playoff, dates = rows["gameType"] == _PLAYOFFS, pd.to_datetime(rows["gameDate"], format="ISO8601")
    state = rows["gameScheduleStateId"].fillna(_AS_SCHEDULED).mask(played, _AS_SCHEDULED)
    starts = pd.to_datetime(rows["easternStartTime"], format="ISO8601")
    shoot_out = ~playoff & (rows["period"] == _SHOOT_OUT)
    games = pd.DataFrame(
        {
            "id": rows["id"],
            "season": rows["season"],
            "date": dates,
            "kickoff": hours(starts).mask(state == _TIME_NOT_SET),
            "home": rows["homeTeamId"].map(codes),
            "away": rows["visitingTeamId"].map(codes),
            "home_score": rows["homeScore"].where(played),
            "away_score": rows["visitingScore"].where(played),
            "neutral": in_bubble(rows["season"], dates),
            "playoff": playoff,
            "ending": shoot_out.map({True: "SO", False: "OT"}).where(played & (rows["period"] >= _OVERTIME)),
        }
    )
    games = games[rows["gameType"].isin([_REGULAR, _PLAYOFFS]) & state.isin([_AS_SCHEDULED, _TIME_NOT_SET])]
    return schedule_league("NHL", without_unneeded(between_members(games, _SPORT), _BEST_OF), _SPORT)


NHL = Adapter(
    name="NHL",
    title="NHL",
    contents="ten seasons of scores and the schedule, from the NHL",
    credit="the NHL",
    terms="personal, non-commercial use only; NHL.com's terms also bar unauthorized automated collection",
    fetch=_fetch,
    build=_build,
    personal_use=True,
)
