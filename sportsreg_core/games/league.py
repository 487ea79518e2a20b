"""A league: the cleaned games that every later link of the chain works from."""

from __future__ import annotations

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal

import numpy as np
import pandas as pd

from sportsreg_core.errors import MissingData
from sportsreg_core.estimate import Bools

ModelKind = Literal["expected_margin", "fair_margin", "win_probability"]

# What a row of `team_games` says about the game itself; every other column is a stat.
TEAM_GAME_KEYS = (
    "game", "season", "week", "date", "slate", "game_number", "team", "opponent", "at_home", "neutral",
    "playoff", "played", "points_for", "points_against", "market_margin", "quarterback",
)  # fmt: skip


@dataclass(frozen=True, eq=False)
class League:
    """Games in time order. Margins are home minus away, and a missing value is NaN.

    Made by `assemble_league`, which describes the columns. A subset keeps the index labels of the
    whole, so a Series made on one lines up with the other.
    """

    name: str
    games: pd.DataFrame
    team_games: pd.DataFrame
    sport: str | None = None
    """"NFL", "NBA", "MLB", "NHL", or None for any other league."""
    notes: tuple[str, ...] = ()
    models: pd.DataFrame = field(default_factory=pd.DataFrame)
    """Other people's forecasts for the home side: on the index of `games`, a column a model."""
    model_kinds: Mapping[str, ModelKind] = field(default_factory=dict)
    standings: pd.DataFrame = field(default_factory=pd.DataFrame)
    """season, team, wins, losses, ties: filled only when records were given without their games."""
    logged_teams: frozenset[str] = frozenset()
    """For team logs, whose they are: their opponents' seasons are fragments. Empty for a whole league."""
    stat_aliases: Mapping[str, str] = field(default_factory=dict)
    """A file's own header for each stat that was given its standard name."""
    truth: pd.DataFrame | None = None
    """Simulated leagues only: true talent, on the index of `team_games`."""

    @property
    def simulated(self) -> bool:
        return self.truth is not None

    @cached_property
    def season_labels(self) -> list[int]:
        table = self.team_games if len(self.team_games) or self.standings.empty else self.standings
        return sorted(int(season) for season in table["season"].unique())

    @cached_property
    def stats(self) -> list[str]:
        """The stat columns of `team_games`; an opponent's figure is named `opp_<stat>`."""
        return [column for column in self.team_games.columns if column not in TEAM_GAME_KEYS]

    @property
    def played(self) -> pd.DataFrame:
        """The games with a result, playoffs included, and their `margin`."""
        games = self.games[self.games["home_score"].notna()]
        return games.assign(margin=games["home_score"] - games["away_score"])

    @property
    def scheduled(self) -> Bools:
        """The regular-season rows of `team_games`, played or not; for team logs, those teams' own."""
        rows = self.team_games
        own = rows["team"].isin(self.logged_teams) if self.logged_teams else True
        return np.asarray(~rows["playoff"] & own)

    @property
    def counted(self) -> Bools:
        """Those of them that have been played, and so count for records and metrics."""
        return np.asarray(self.scheduled & self.team_games["played"].to_numpy())

    @property
    def regular_season(self) -> pd.DataFrame:
        return self.team_games[self.counted]

    @cached_property
    def season_games(self) -> int:
        """The games that a team plays in the longest regular season."""
        sizes = self.team_games.loc[self.scheduled, ["season", "team"]].value_counts()
        return int(sizes.groupby("season").median().max()) if len(sizes) else 0

    @property
    def has_lines(self) -> bool:
        return bool(self.games["market_margin"].notna().any())

    @cached_property
    def digest(self) -> str:
        """A key for caches, which changes with any cell."""
        labels = (self.name, self.sport, sorted(self.logged_teams), self.model_kinds, self.simulated)
        digest = hashlib.blake2b(repr(labels).encode(), digest_size=16)
        for table in (self.games, self.team_games, self.models, self.standings):
            digest.update(repr(list(table.columns)).encode())
            if not table.empty:
                digest.update(pd.util.hash_pandas_object(table).to_numpy().tobytes())
        return digest.hexdigest()

    def seasons(self, first: int, last: int | None = None) -> League:
        """The seasons from `first` to `last`, both included; one season if `last` is left out."""
        last = first if last is None else last
        if not any(first <= season <= last for season in self.season_labels):
            known = self.season_labels
            raise MissingData(
                f"There is no season from {first} to {last}: choose from {known[0]} to {known[-1]}."
            )

        def within(table: pd.DataFrame) -> pd.DataFrame:
            return table if table.empty else table[table["season"].between(first, last)]

        games, team_games = within(self.games), within(self.team_games)
        return replace(
            self,
            games=games,
            team_games=team_games,
            standings=within(self.standings),
            models=self.models.reindex(games.index),
            truth=None if self.truth is None else self.truth.loc[team_games.index],
        )

    def as_of(self, season: int, week: int) -> League:
        """The league as it looked before that week: later results are blank, and later seasons gone."""
        league = self.seasons(self.season_labels[0], season)
        games, team_games = league.games.copy(), league.team_games.copy()
        in_week = (team_games["season"] == season) & (team_games["week"] == week)
        if not in_week.any():
            raise MissingData(f"There is no game in week {week} of {season}.")
        # By time and not by week number: a postponed game keeps its week in some files.
        cut = team_games.loc[in_week, "slate"].min()
        games.loc[games["slate"] >= cut, ["home_score", "away_score"]] = float("nan")
        later = team_games["slate"] >= cut
        team_games.loc[later, ["points_for", "points_against", *league.stats]] = float("nan")
        team_games.loc[later, "played"] = False
        return replace(league, games=games, team_games=team_games)

    def metric(self, name: str) -> pd.Series[float]:
        """What happened in each row of `team_games`, for a named metric or any stat column."""
        from sportsreg_core.games.metrics import observe

        return observe(self, name).values

    def __repr__(self) -> str:
        return f"<League {self.name!r}: {len(self.games):,} games, {len(self.season_labels)} seasons>"
