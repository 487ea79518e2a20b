"""Turns cleaned rows into a League: time order, weeks, and each team's view of each game."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from sportsreg_core.games.league import TEAM_GAME_KEYS, League, ModelKind

# The columns of `League.games`, but for `slate`. Margins favour the home side when positive; prices
# are decimal odds; `kickoff` is the start in hours after midnight.
GAME_COLUMNS = {
    "season": "int64", "week": "float64", "date": "datetime64[ns]", "home": "str", "away": "str",
    "home_score": "float64", "away_score": "float64", "neutral": "bool", "playoff": "bool",
    "market_margin": "float64", "home_spread_odds": "float64", "away_spread_odds": "float64",
    "home_moneyline": "float64", "away_moneyline": "float64", "draw_moneyline": "float64",
    "market_total": "float64", "over_odds": "float64", "under_odds": "float64",
    "open_margin": "float64", "open_total": "float64", "kickoff": "float64",
    "home_quarterback": "str", "away_quarterback": "str", "home_coach": "str", "away_coach": "str",
}  # fmt: skip


def assemble_league(
    name: str,
    games: pd.DataFrame,
    home_stats: pd.DataFrame | None = None,
    away_stats: pd.DataFrame | None = None,
    *,
    sport: str | None = None,
    models: pd.DataFrame | None = None,
    model_kinds: Mapping[str, ModelKind] | None = None,
) -> League:
    """Build a league from a row a game; stats and models are matched to `games` by index label.

    `games` needs season, home and away, and may hold any of GAME_COLUMNS. Rows that date and week
    cannot tell apart keep their order. Two columns are always filled in: `week`, and `slate`, which
    numbers the game days. A forecast for a game may use earlier slates only.

    `team_games` has the home row and then the away row of each game, played or not, with
    TEAM_GAME_KEYS, the team's stats and the opponent's as `opp_<stat>`. There `game` is the game's
    index label, `game_number` counts the team's games of the season from 1, and `market_margin` is
    the team's own.
    """
    games = _in_time_order(_with_game_columns(games))
    order = games.index
    games = games.reset_index(drop=True)
    home, away = (
        pd.DataFrame(index=games.index) if stats is None else stats.reindex(order).reset_index(drop=True)
        for stats in (home_stats, away_stats)
    )
    stats = list(dict.fromkeys([*home.columns, *away.columns]))
    home, away = (side.reindex(columns=stats).astype(float) for side in (home, away))
    sides = pd.concat([_side(games, "home", home, away), _side(games, "away", away, home)])
    team_games = sides.sort_index(kind="stable").reset_index(drop=True)
    team_games["game_number"] = team_games.groupby(["season", "team"]).cumcount() + 1
    columns = [*TEAM_GAME_KEYS, *stats, *(f"opp_{stat}" for stat in stats)]
    models = pd.DataFrame(index=order) if models is None else models.reindex(order)
    return League(
        name, games, team_games[columns], sport,
        models=models.reset_index(drop=True), model_kinds=dict(model_kinds or {}),
    )  # fmt: skip


def assemble_team_rows(name: str, rows: pd.DataFrame, *, sport: str | None = None) -> League:
    """Build a league with no games from rows of season, team, game_number and stats."""
    rows = rows.sort_values(["season", "game_number"], kind="stable").reset_index(drop=True)
    stats = [column for column in rows.columns if column not in TEAM_GAME_KEYS]
    defaults: dict[str, Any] = {
        "game": -1, "week": rows["game_number"], "date": pd.NaT, "opponent": pd.Series(dtype="str"),
        "at_home": False, "neutral": True, "playoff": False, "played": True, "points_for": np.nan,
        "points_against": np.nan, "market_margin": np.nan, "quarterback": pd.Series(dtype="str"),
    }  # fmt: skip
    rows = rows.assign(**{key: value for key, value in defaults.items() if key not in rows})
    rows["slate"] = rows.groupby(["season", "game_number"]).ngroup()
    rows["game_number"] = rows.groupby(["season", "team"]).cumcount() + 1
    rows = rows.astype({"season": "int64", "week": "int64", **dict.fromkeys(stats, "float64")})
    games = _with_game_columns(pd.DataFrame()).assign(slate=0).astype({"week": "int64"})
    return League(name, games, rows[[*TEAM_GAME_KEYS, *stats]], sport)


def _with_game_columns(games: pd.DataFrame) -> pd.DataFrame:
    flags = {flag: False for flag in ("neutral", "playoff") if flag not in games}
    return games.assign(**flags).reindex(columns=list(GAME_COLUMNS)).astype(GAME_COLUMNS)


def _in_time_order(games: pd.DataFrame) -> pd.DataFrame:
    seasons, slates = [], 0
    for _, season in games.groupby("season"):
        if season["date"].notna().all():
            when = season["date"].dt.normalize()
            # Weeks run from Tuesday, which keeps a Thursday-to-Monday round together.
            start = when.min() - pd.Timedelta(days=(when.min().weekday() - 1) % 7)
            weeks = (when - start).dt.days // 7 + 1
            slate = when.rank(method="dense")
        else:
            weeks = season["week"] if season["week"].notna().all() else _rounds(season)
            slate = weeks.rank(method="dense")
        weeks = season["week"] if season["week"].notna().all() else weeks
        seasons.append(
            season.assign(week=weeks, slate=slate - 1 + slates).sort_values("slate", kind="stable")
        )
        slates += int(slate.max())
    ordered = pd.concat(seasons) if seasons else games.assign(slate=0)
    return ordered.astype({"week": "int64", "slate": "int64"})


def _rounds(season: pd.DataFrame) -> "pd.Series[int]":
    """With no dates or weeks, a new round starts whenever a team comes up again."""
    rounds, number = [], 1
    seen: set[str] = set()
    for teams in zip(season["home"], season["away"], strict=True):
        if seen.intersection(teams):
            number, seen = number + 1, set()
        seen.update(teams)
        rounds.append(number)
    return pd.Series(rounds, index=season.index)


def _side(games: pd.DataFrame, side: str, own: pd.DataFrame, opposing: pd.DataFrame) -> pd.DataFrame:
    other, sign = ("away", 1) if side == "home" else ("home", -1)
    keys = games[["season", "week", "date", "slate", "neutral", "playoff"]].assign(
        game=games.index,
        team=games[side],
        opponent=games[other],
        at_home=side == "home",
        played=games["home_score"].notna(),
        points_for=games[f"{side}_score"],
        points_against=games[f"{other}_score"],
        market_margin=sign * games["market_margin"] + 0.0,
        quarterback=games[f"{side}_quarterback"],
    )
    return pd.concat([keys, own, opposing.add_prefix("opp_")], axis=1)
