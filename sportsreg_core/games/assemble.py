"""Turns cleaned rows into a League: time order, weeks, and each team's view of each game."""

from collections import Counter
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from sportsreg_core.games.league import TEAM_GAME_KEYS, League, ModelKind
from sportsreg_core.games.quotes import SUMMARY_COLUMNS, quotes_in
from sportsreg_core.games.sports import sport_of_games

# The columns of `League.games`, but for `slate`. Margins favour the home side when positive; prices
# are decimal odds; `kickoff` is the start in hours after midnight. `ending` is "OT" or "SO" for a game that
# went to overtime or a shoot-out, which is one goal in the score. The quarterbacks are whoever
# `Sport.starter` names. A college outside the top division has no conference. `date_estimated` marks a
# fixture that is sure to be played, but whose date is a guess. A `forfeit` has no score, so that nothing is
# learned from it; `home_awarded` and `away_awarded` are what the table counts. `conference_game` is 1 if the
# game counts in its conference's table. `from_feed` marks a fixture that only an odds feed lists.
GAME_COLUMNS = {
    "season": "int64", "week": "float64", "date": "datetime64[ns]", "home": "str", "away": "str",
    "home_score": "float64", "away_score": "float64", "neutral": "bool", "playoff": "bool",
    "market_margin": "float64", "home_spread_odds": "float64", "away_spread_odds": "float64",
    "home_moneyline": "float64", "away_moneyline": "float64", "draw_moneyline": "float64",
    "market_total": "float64", "over_odds": "float64", "under_odds": "float64",
    "open_margin": "float64", "open_total": "float64", "kickoff": "float64",
    "home_quarterback": "str", "away_quarterback": "str", "home_coach": "str", "away_coach": "str",
    "ending": "str", "home_conference": "str", "away_conference": "str", "date_estimated": "bool",
    "forfeit": "bool", "home_awarded": "float64", "away_awarded": "float64",
    "open_home_spread_odds": "float64", "open_away_spread_odds": "float64", "open_over_odds": "float64",
    "open_under_odds": "float64", "conference_game": "float64", "title_game": "bool", "from_feed": "bool",
}  # fmt: skip
_A_TUESDAY = 5  # in days from the start of 1970


def assemble_league(
    name: str,
    games: pd.DataFrame,
    home_stats: pd.DataFrame | None = None,
    away_stats: pd.DataFrame | None = None,
    *,
    sport: str | None = None,
    models: pd.DataFrame | None = None,
    model_kinds: Mapping[str, ModelKind] | None = None,
    quotes: pd.DataFrame | None = None,
) -> League:
    """Build a league from a row a game; stats, models and `quotes["game"]` refer to `games` by index label.

    `games` needs season, home and away, and may hold any of GAME_COLUMNS. Its lines and prices are the data's
    own, and become quotes beside any other books'. A column `id` gives games their publisher's ids. Rows that
    date and week cannot tell apart keep their order. Two columns are always filled in: `week`, and `slate`,
    which numbers the game days. A forecast for a game may use earlier slates only.

    `team_games` has a row for each side of each game, played or not, with TEAM_GAME_KEYS, the team's stats
    and the opponent's as `opp_<stat>`. There `game` is the game's id, `side` is "home" or "away",
    `game_number` counts the team's games of the season from 1, and `market_margin` is the team's own.
    """
    given_ids = games.reindex(columns=["id"])["id"].astype("str")
    has_lines = not set(games.columns).isdisjoint(SUMMARY_COLUMNS)
    games = _with_game_columns(games)
    games = _in_time_order(games, in_rounds=sport_of_games(games, sport).period == "round")
    ids = _game_ids(games, given_ids.reindex(games.index))

    def by_id(table: pd.DataFrame | None) -> pd.DataFrame:
        return (pd.DataFrame() if table is None else table).reindex(ids.index).set_axis(games.index)

    games = games.set_axis(pd.Index(ids, name="game"))
    home, away = by_id(home_stats), by_id(away_stats)
    stats = list(dict.fromkeys([*home.columns, *away.columns]))
    home, away = (side.reindex(columns=stats).astype(float).reset_index(drop=True) for side in (home, away))
    team_games = _team_games(games, home, away)
    league = League(name, games, team_games, sport, models=by_id(models), model_kinds=dict(model_kinds or {}))
    tables = [quotes_in(games)] if has_lines else []
    if quotes is not None:
        at = ids.index.get_indexer(pd.Index(quotes["game"]))
        tables.append(quotes.assign(game=ids.array.take(at, allow_fill=True)))
    return league.with_quotes(*tables)


def assemble_team_rows(name: str, rows: pd.DataFrame, *, sport: str | None = None) -> League:
    """Build a league with no games from rows of season, team, game_number and stats."""
    rows = rows.sort_values(["season", "game_number"], kind="stable").reset_index(drop=True)
    stats = [column for column in rows.columns if column not in TEAM_GAME_KEYS]
    defaults: dict[str, Any] = {
        **dict.fromkeys(("game", "opponent", "side", "quarterback"), pd.Series(dtype="str")),
        **dict.fromkeys(("points_for", "points_against", "market_margin"), np.nan),
        "week": rows["game_number"], "date": pd.NaT, "neutral": True, "playoff": False, "played": True,
    }  # fmt: skip
    rows = rows.assign(**{key: value for key, value in defaults.items() if key not in rows})
    rows["slate"] = rows.groupby(["season", "game_number"]).ngroup()
    rows["game_number"] = rows.groupby(["season", "team"]).cumcount() + 1
    rows = rows.astype({"season": "int64", "week": "int64", **dict.fromkeys(stats, "float64")})
    games = _with_game_columns(pd.DataFrame()).assign(slate=0).astype({"week": "int64"})
    games.index = pd.Index([], dtype="str", name="game")
    return League(name, games, rows[[*TEAM_GAME_KEYS, *stats]], sport)


def _game_ids(games: pd.DataFrame, given: "pd.Series[str]") -> "pd.Series[str]":
    """Ids such as 2024_DAL_PHI, and 2024_DAL_PHI_2 when they meet there again, for games that have none.

    They hold no date or week, so that a rescheduled game keeps its id.
    """
    ids = given.mask(given.duplicated())
    taken, new = set(ids.dropna()), games[ids.isna()]
    made, meetings = [], Counter[str]()
    for season, away, home in zip(*(new[name].tolist() for name in ("season", "away", "home")), strict=True):
        label = pairing = f"{season}_{away}_{home}"
        while label in taken:
            meetings[pairing] += 1
            label = f"{pairing}_{meetings[pairing] + 1}"
        taken.add(label)
        made.append(label)
    return ids.fillna(pd.Series(made, new.index, "str"))


def _with_game_columns(games: pd.DataFrame) -> pd.DataFrame:
    games = games.reindex(columns=list(GAME_COLUMNS))
    flags = {name: games[name].eq(True) for name, kind in GAME_COLUMNS.items() if kind == "bool"}
    return games.assign(**flags).astype(GAME_COLUMNS).copy()


def _in_time_order(games: pd.DataFrame, in_rounds: bool) -> pd.DataFrame:
    weeks, slates = games["week"].to_numpy(copy=True), np.zeros(len(games), np.int64)
    days, count = games["date"].to_numpy().astype("datetime64[D]"), 0
    schedule = np.column_stack([games["home"], games["away"]])
    for season in np.unique(games["season"]):
        at = np.flatnonzero(games["season"].to_numpy() == season)
        dated = not np.isnat(days[at]).any()
        if np.isnan(weeks[at]).any():
            if not dated:
                # With no dates or weeks, a new round starts whenever a team comes up again.
                weeks[at] = _spells(schedule[at], np.arange(len(at)))
            elif in_rounds:
                weeks[at] = _dated_rounds(schedule[at], days[at].astype(np.int64))
            else:
                # Weeks run from Tuesday, which keeps a Thursday-to-Monday round together.
                tuesdays = (days[at].astype(np.int64) - _A_TUESDAY) // 7
                weeks[at] = tuesdays - tuesdays.min() + 1
        slates[at] = count + np.unique(days[at] if dated else weeks[at], return_inverse=True)[1]
        count = slates[at].max() + 1
    return games.assign(week=weeks.astype(np.int64), slate=slates).iloc[np.argsort(slates, kind="stable")]


def _dated_rounds(season: np.ndarray, days: np.ndarray) -> np.ndarray:
    """Soccer's rounds: how many rounds' worth of games have been played by the end of each spell of games.

    A postponed game counts where it is played, so the rounds keep time order.
    """
    spells = _spells(season, days)
    rounds_played = np.bincount(spells).cumsum() / max(len(set(season.flat)) // 2, 1)
    # Games are put off far more often than they are brought forward.
    return np.asarray(np.ceil(rounds_played - 0.25).clip(1)[spells])


def _spells(season: np.ndarray, days: np.ndarray) -> np.ndarray:
    """Each game's spell from 1, such as a weekend. One ends at a day off, or when a team comes up again."""
    spells, spell, last, seen = np.zeros(len(days), np.int64), 1, days.min(), set[str]()
    for day, games in pd.Series(days).groupby(days).indices.items():
        teams = set(season[games].flat)
        if seen & teams or day - last > 1:
            spell, seen = spell + 1, set()
        spells[games], seen, last = spell, seen | teams, day
    return spells


def _team_games(games: pd.DataFrame, home: pd.DataFrame, away: pd.DataFrame) -> pd.DataFrame:
    """A row for each side of each game, from the games and each side's stats."""
    games, sides = games.assign(played=games["home_score"].notna(), game_number=0).reset_index(), []
    for own, other, stats, opposing in (("home", "away", home, away), ("away", "home", away, home)):
        names = {own: "team", f"{own}_score": "points_for", f"{own}_quarterback": "quarterback"}
        names |= {other: "opponent", f"{other}_score": "points_against"}
        keys = games.rename(columns=names).assign(side=own)[list(TEAM_GAME_KEYS)]
        sides.append(pd.concat([keys, stats, opposing.add_prefix("opp_")], axis=1))
    rows = pd.concat(sides).sort_index(kind="stable", ignore_index=True)
    return rows.assign(game_number=rows.groupby(["season", "team"]).cumcount() + 1)
