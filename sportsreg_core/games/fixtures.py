"""Adds to a league the events of an odds feed that its schedule lacks.

An event is a row with `home` and `away`, in the league's own names, and a `start` in UTC.
"""

from dataclasses import replace

import numpy as np
import pandas as pd

from sportsreg_core.games.assemble import assemble_league
from sportsreg_core.games.league import League
from sportsreg_core.games.matching.events import find_games

# A break at least this long ends a season; after the longer one, the league is too old to add to.
_SUMMER, _TOO_OLD = pd.Timedelta(days=60), pd.Timedelta(days=400)
# A full schedule can lack a few games that have no date yet, as the NBA's does before its cup.
_NEARLY_ALL, _FEW_ROUNDS = 0.95, 3


def with_fixtures(league: League, events: pd.DataFrame) -> League:
    """The league with a game for each coming event between two of its teams that it does not list.

    A league that lists its season to the end gains none: there, such an event is a slip or a cup tie.
    """
    new = _missing_games(league, events)
    if new.empty:
        return league
    # Assembled with the rest of their season, so that ids, weeks and slates follow on from it.
    listed = league.games[league.games["season"] == new["season"].iloc[0]]
    season = assemble_league("", pd.concat([listed.assign(id=listed.index), new], ignore_index=True))
    first_slate = listed["slate"].min() if len(listed) else league.games["slate"].max() + 1
    slates, weeks = season.games["slate"] + first_slate, season.games["week"]
    if len(listed):
        last = listed.index[listed["home_score"].count() - 1]
        weeks = weeks + listed.loc[last, "week"] - weeks[last]

    added = season.games.assign(week=weeks).drop(index=listed.index)
    games = pd.concat([league.games, added])
    games.loc[slates.index, "slate"] = slates
    rows = season.team_games[season.team_games["game"].isin(added.index)]
    rows.index = pd.Index(league.team_games.index.max() + 1 + np.arange(len(rows)))
    rows = pd.concat([league.team_games, rows.assign(week=rows["game"].map(weeks))])
    rows = rows.assign(slate=rows["game"].map(games["slate"])).sort_values("slate", kind="stable")
    rows["game_number"] = rows.groupby(["season", "team"]).cumcount() + 1
    games = games.sort_values("slate", kind="stable")
    return replace(league, games=games, team_games=rows, models=league.models.reindex(games.index))


def _missing_games(league: League, events: pd.DataFrame) -> pd.DataFrame:
    """The rows of `games` that these events would add."""
    games, sport = league.games, league.rules
    teams = {*games["home"], *games["away"]}
    events = events[events["home"].isin(teams) & events["away"].isin(teams)].dropna(subset="start")
    if events.empty or league.simulated or league.played.empty:
        return pd.DataFrame()
    events = events.drop(index=find_games(league, events).index).sort_values("start")
    latest = games[games["season"] == games["season"].max()]
    coming = latest[latest["date"] > league.played["date"].max()]
    each_team = pd.concat([latest["home"], latest["away"]]).value_counts().median()
    length = sport.season_length()
    # Where the season's length is unknown, a few rounds still to play are taken for all of them.
    full = each_team >= _NEARLY_ALL * length if length else len(coming) >= _FEW_ROUNDS * len(teams) / 2
    if events.empty or latest["date"].isna().any() or (full and len(coming)):
        return pd.DataFrame()

    # With no zone, a clock six hours behind UTC keeps games in Europe and the Americas on their own day.
    local = events["start"].dt.tz_convert(sport.time_zone or "Etc/GMT+6").dt.tz_localize(None)
    day = local.dt.normalize()
    new = events[["home", "away"]].assign(date=day)
    busy = {(team, row.date) for row in coming.itertuples() for team in (row.home, row.away)}
    free = [not {(row.home, row.date), (row.away, row.date)} & busy for row in new.itertuples()]
    new = new[(day > league.played["date"].max()) & (np.array(free) | sport.doubleheaders)]
    pause = new["date"].min() - latest["date"].max()
    if new.empty or pause > _TOO_OLD:
        return pd.DataFrame()
    season = int(latest["season"].max())
    is_next = sport.season_on(new["date"].min()) > season if league.sport else pause >= _SUMMER
    playoff = bool(length and each_team >= length) and not is_next
    return pd.DataFrame(new.assign(season=season + is_next, playoff=playoff, from_feed=True))
