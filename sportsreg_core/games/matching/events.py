"""Which game each of many events is. An event is a row with `home`, `away`, and a `start` in UTC."""

from __future__ import annotations

from functools import partial

import numpy as np
import pandas as pd

from sportsreg_core.games.audit import facts_of
from sportsreg_core.games.league import League
from sportsreg_core.games.matching.pairing import pair_names
from sportsreg_core.games.matching.teams import teams_called
from sportsreg_core.games.teams import team_name

# How far an event may be from its game. Where teams play daily, the next day's is another game.
_WEEKLY_SLACK, _DAILY_SLACK = pd.Timedelta(days=4), pd.Timedelta(hours=12)
_ON_TIME, _SEASON = pd.Timedelta(hours=3), pd.Timedelta(days=280)


def league_names(league: League, rows: pd.DataFrame) -> pd.DataFrame:
    """Each row's `home` and `away` as the league names them, or else as they are.

    A name that no table lists is told by its opponent and its `date`.
    """
    teams, sides = league.team_games["team"].unique().tolist(), rows[["home", "away"]]
    called = {name: teams_called(league.sport, name, teams) for name in {*rows["home"], *rows["away"]}}
    sides = sides.map(lambda name: called[name][0] if len(called[name]) == 1 else name)
    strangers = {name for name, found in called.items() if len(found) != 1}
    if not strangers or league.games.empty:
        return sides
    times = pd.to_datetime(rows["date"], utc=True, format="ISO8601")
    # Times become the league's own days. Dates with no times stay as they are.
    zone = league.rules.time_zone if (times > times.dt.normalize()).any() else None
    days = (times.dt.tz_convert(zone).dt.tz_localize(None) - pd.Timestamp(0)).dt.days.to_numpy(float)
    listed = {side: sides[side].to_numpy(object) for side in ("home", "away")}
    listed |= {"day": days, "home_score": days * np.nan, "away_score": days * np.nan}
    known = facts_of(league)
    known["day"] = np.where(known["date_estimated"] == 1, np.nan, known["day"])
    paired = pair_names(listed, known, strangers, partial(team_name, league.sport))
    return sides.map(lambda name: paired.get(name, name))


def find_games(league: League, events: pd.DataFrame) -> pd.Series[str]:
    """The id of the game that each event is, for those that are one.

    At a neutral site a feed can have the other team at home. Of a doubleheader, it is the nearer game, and
    where the league has no dates, the teams' next meeting at that ground.
    """
    games = league.games
    known = games[["home", "away", "date_estimated"]].assign(game=games.index, when=league.likely_starts)
    dated = known[games["date"].notna() & ~games["date_estimated"]]
    either_way = pd.concat([known, dated.rename(columns={"home": "away", "away": "home"})])
    asked = events[["home", "away", "start"]].dropna().astype({"home": "str", "away": "str"})
    pairs = asked.assign(event=asked.index).merge(either_way, on=["home", "away"])
    pairs["gap"] = (pairs["start"] - pairs["when"]).abs()
    slack = _WEEKLY_SLACK if league.rules.weekly else _DAILY_SLACK
    # A fixture whose date is only a guess can be on any day of the season that is left.
    so_far = known["when"].reindex(league.played.index).max()
    to_come = pairs["date_estimated"] & (pairs["start"] > so_far) & (pairs["gap"] < _SEASON)
    undated = pairs["game"].isin(games.index[games["date"].isna() & games["home_score"].isna()])
    pairs = pairs[(pairs["gap"] <= slack) | to_come | undated]
    found: dict[object, str] = {}
    taken = set()
    for event, game in pairs.sort_values("gap", kind="stable")[["event", "game"]].to_numpy():
        if event not in found and game not in taken:
            found[event] = game
            taken.add(game)
    return pd.Series(found, dtype="str")


def on_games(league: League, prices: pd.DataFrame, games: pd.Series[str]) -> pd.DataFrame:
    """Quotes from prices that name an `event`, and a team as their `side`. `games` is from `find_games`."""
    quotes = prices.assign(game=prices["event"].map(games)).dropna(subset="game")
    teams = league.games[["home", "away"]].reindex(quotes["game"]).set_axis(quotes.index)
    side = quotes["side"]
    return quotes.assign(side=side.mask(side == teams["home"], "home").mask(side == teams["away"], "away"))


def find_again(league: League, asked: pd.DataFrame) -> pd.Series[str]:
    """The id in this league of each event that had the id `game` in some copy of it, where it has one."""
    games, distinct = league.games, asked.drop_duplicates()
    meetings = games[~games["playoff"]].groupby(["season", "home", "away"])["home"].transform("size")
    games = games[["home", "away", "playoff"]].assign(meetings=meetings, start=league.likely_starts)
    same_id = games.reindex(distinct["game"]).set_axis(distinct.index)
    same_teams = (same_id["home"] == distinct["home"]) & (same_id["away"] == distinct["away"])
    gap = (same_id["start"] - distinct["start"]).abs()
    on_time = same_teams & ~(gap > _ON_TIME)
    # Ids count a pair's meetings in order, so when one is put off its id may pass to the next.
    in_series = league.rules.doubleheaders | same_id["playoff"].eq(True)
    moved = same_teams & ((same_id["meetings"] == 1) | ((gap <= _WEEKLY_SLACK) & ~in_series))
    ids = distinct["game"].where(on_time)
    if not on_time.all():
        ids = ids.fillna(find_games(league, distinct[~on_time])).fillna(distinct["game"].where(moved))
    return asked.merge(distinct.assign(found=ids), "left", list(asked.columns))["found"].set_axis(asked.index)
