"""The NFL from nflverse: games with closing lines, and each team's stats. Players and nfelo's on request."""

from dataclasses import replace

import pandas as pd

from sportsreg_core.errors import DataError
from sportsreg_core.games import Sport
from sportsreg_core.games.assemble import assemble_league
from sportsreg_core.games.league import League, ModelKind
from sportsreg_core.prices.odds import from_american
from sportsreg_core.sources.fetcher import Fetcher
from sportsreg_core.sources.files import Kinds, RemoteFile, Tables
from sportsreg_core.sources.schedules import SIDES, franchise_codes, hours, with_players
from sportsreg_core.words import listed

_FIRST_SEASON = 1999
_MARKETS = {
    "market_margin": ["home_spread_odds", "away_spread_odds"],
    "market_total": ["over_odds", "under_odds"],
}
_NOT_STATS = r"timeouts|.*_(?:list|id)"
_POSITIONS = ("QB", "RB", "WR", "TE")
_ELO_PER_POINT = 25
_COVER = 0.96  # of the games played: the stats of 2001 and 2002 each lack eight rows
_STATS_LAG_WEEKS = 2
_SUPER_BOWL_WEEK = 21  # or later


def fetch_games(fetcher: Fetcher, kinds: Kinds) -> None:
    """Fetch the games, and then the stats of every season in them, which must have kept up."""
    first_download, stats = not fetcher.files, kinds["stats"]
    games = fetcher.get(kinds["games"])
    played = games.dropna(subset=["home_score", "away_score"])
    _check_results(kinds["games"], games, played)
    seasons = range(_FIRST_SEASON, int(played["season"].max()) + 1)
    fetched = fetcher.get_seasons(stats, seasons)
    for season in seasons:
        if season in fetched or stats.of(season).name not in fetcher.files:
            weeks = played.loc[played["season"] == season, "week"]
            due = weeks[weeks <= weeks.max() - (_STATS_LAG_WEEKS if season == seasons[-1] else 0)]
            _check_stats(stats.of(season), fetched.get(season), due)
    if first_download and _stops_early(fetcher, games, stats, fetched.get(games["season"].max())):
        raise kinds["games"].incomplete(f"it stops after {len(games):,} rows")


def _check_results(file: RemoteFile, games: pd.DataFrame, played: pd.DataFrame) -> None:
    """Every season but the latest has been played, and a game that was played had lines."""
    if played.empty:
        raise file.incomplete("it has no results")
    for season in range(_FIRST_SEASON, int(games["season"].max())):
        if (played["season"] == season).sum() <= (games["season"] == season).sum() / 2:
            raise file.incomplete(f"it lacks results of {season}")
    lined = played[list(_MARKETS)].notna().all(axis=1).groupby(played["season"]).mean()
    if lined.min() < 0.5:
        raise file.incomplete(f"it lacks the lines of {lined.idxmin()}")


def _check_stats(file: RemoteFile, rows: pd.DataFrame | None, due: "pd.Series[int]") -> None:
    """`due` has the week of each game whose stats should be out by now."""
    if due.empty:
        return
    if rows is None:
        raise DataError(f"The server answered 404 for {file.name}.")
    if (rows["week"] == due.max()).sum() < 2 * (due == due.max()).sum() or len(rows) < _COVER * 2 * len(due):
        raise file.incomplete(f"it stops after {len(rows):,} rows")
    for stat, header in file.numbers.items():
        if header not in file.perhaps and rows[stat].count() < _COVER * len(rows):
            raise file.incomplete(f"it lacks figures for {header}")


def _stops_early(
    fetcher: Fetcher, games: pd.DataFrame, stats: RemoteFile, latest: pd.DataFrame | None
) -> bool:
    """With no earlier copy to compare, a file cut at the end of a line shows only in what should follow."""
    last = int(games["season"].max())
    season = games[games["season"] == last]
    # Every team plays in the last week of the regular season, and has had one bye.
    last_week = season[season["week"] == (stats.sport.season_length(last) or 0) + 1]
    short = last_week.empty or len(last_week) < season["home_team"].nunique() // 2
    behind_stats = latest is not None and len(latest) > 2 * len(season)
    over = bool(season["home_score"].notna().all())
    return short or behind_stats or (over and fetcher.get_if_published(stats.of(last + 1)) is not None)


def has_super_bowl(_: RemoteFile, rows: pd.DataFrame) -> bool:
    """The `is_whole`, in sources.toml, of a season of players' games."""
    return bool(rows["week"].max() >= _SUPER_BOWL_WEEK)


def build(tables: Tables) -> League:
    games = _games(tables["games"], tables.sport)
    stats = _stats(tables, games)
    home, away = (
        stats.reindex(games.set_index(["season", "week", side]).index).set_axis(games.index) for side in SIDES
    )
    models = pd.DataFrame(index=games.index)
    if len(nfelo := tables["nfelo"]):
        nfelo = _by_game(nfelo, games, tables)
        models["nfelo"] = nfelo["elo"] / _ELO_PER_POINT
        games = _with_nfelo_lines(games, nfelo)
    kinds: dict[str, ModelKind] = dict.fromkeys(map(str, models), "expected_margin")
    league = assemble_league("NFL", games, home, away, sport="NFL", models=models, model_kinds=kinds)
    headers = tables.kinds["stats"].numbers
    aliases = {header: stat for stat, header in headers.items() if header != stat and stat in stats}
    players = tables["players"]
    players = players[players["position"].isin(_POSITIONS)]
    return with_players(replace(league, stat_aliases=aliases), players, ["season", "week", "team"])


def _games(rows: pd.DataFrame, sport: Sport) -> pd.DataFrame:
    return rows.assign(
        date=pd.to_datetime(rows["gameday"], format="%Y-%m-%d"),
        kickoff=hours(pd.to_datetime(rows["gametime"], format="%H:%M", errors="coerce")),
        home=franchise_codes(rows["home_team"], sport),
        away=franchise_codes(rows["away_team"], sport),
        neutral=rows["location"] == "Neutral",
        playoff=rows["game_type"] != "REG",
        **{name: from_american(rows[name]) for name in rows.filter(regex="_(odds|moneyline)$").columns},
    )


def _stats(tables: Tables, games: pd.DataFrame) -> pd.DataFrame:
    """A row for each season, week and team, without those that the publisher has wrong in 1999-2002."""
    rows, keys = tables["stats"].copy(), ["season", "week", "team"]
    rows["team"] = franchise_codes(rows["team"], tables.sport)
    opponents = pd.concat(
        games.set_index(["season", "week", side])[other] for side, other in (SIDES, SIDES[::-1])
    )
    own = pd.MultiIndex.from_frame(rows[keys])
    opponent = opponents.reindex(own).set_axis(rows.index)
    stray = opponent.isna() | own.duplicated()
    alone = ~pd.MultiIndex.from_frame(rows[keys].assign(team=opponent)).isin(own)
    plays = rows["pass_attempts"] + rows["carries"]
    doubled = ~stray & alone & (plays > 1.5 * plays.median())
    for wrong, why in ((stray, "are of no game"), (doubled, "hold both teams' figures")):
        if wrong.any():
            where = f"{wrong.sum()}, in {listed(rows.loc[wrong, 'season'].unique())}"
            tables.notes.append(f"Rows of the team stats that {why} were left out: {where}.")
    stats: pd.DataFrame = rows[~(stray | doubled)].set_index(keys).select_dtypes("number")
    stats = stats.loc[:, ~stats.columns.str.fullmatch(_NOT_STATS)].astype(float)
    stats = stats.copy().assign(sack_yards=stats["sack_yards"].abs())
    stats["total_yards"] = stats["pass_yards"] - stats["sack_yards"] + stats["rush_yards"]
    for stat in ("fumbles", "fumbles_lost"):
        parts = stats.reindex(columns=[f"{play}_{stat}" for play in ("sack", "rushing", "receiving")])
        added_up = parts.sum(axis=1, skipna=False)
        # The publisher's own total, in newer files, counts returns and every other kind of play too.
        stats[stat] = stats.get(f"{stat}_total", added_up).fillna(added_up)
    return stats.assign(turnovers=stats["interceptions"] + stats["fumbles_lost"]).dropna(how="all", axis=1)


def _by_game(nfelo: pd.DataFrame, games: pd.DataFrame, tables: Tables) -> pd.DataFrame:
    """nfelo's rows on the index of `games`. Only an id such as 2009_01_TEN_PIT names the game."""
    season, week, away, home = (part for _, part in nfelo["game_id"].str.split("_", expand=True).items())
    away, home = franchise_codes(away, tables.sport), franchise_codes(home, tables.sport)
    keys = pd.MultiIndex.from_arrays([season.astype(int), week.astype(int), away, home])
    known = pd.MultiIndex.from_frame(games[["season", "week", "away", "home"]])
    matched = keys.isin(known) & ~keys.duplicated()
    if not matched.all():
        unmatched = listed(nfelo["game_id"][~matched], 3)
        tables.notes.append(f"nfelo's rows that match no game were left out: {unmatched}.")
    return nfelo.set_axis(keys)[matched].reindex(known).set_axis(games.index)


def _with_nfelo_lines(games: pd.DataFrame, nfelo: pd.DataFrame) -> pd.DataFrame:
    """The games with their opening lines, and with nfelo's latest line and prices where they had no line."""
    nfelo[["open_margin", "market_margin"]] = 0 - nfelo[["open_margin", "market_margin"]]
    games = games.join(nfelo[["open_margin", "open_total"]])
    for line, prices in _MARKETS.items():
        nfelo[prices] = nfelo[prices].apply(from_american)
        games.loc[games[line].isna(), [line, *prices]] = nfelo[[line, *prices]]
    return games
