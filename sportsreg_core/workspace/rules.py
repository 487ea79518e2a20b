"""The rules and deductions that a user has declared, saved with their league."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import pandas as pd

from sportsreg_core.games import League
from sportsreg_core.season import gather_season, season_table, table_seasons
from sportsreg_core.workspace.database import Workspace, declare_tables
from sportsreg_core.workspace.leagues import SavedLeague

# `saved_league` is there so that a saved league's rules are deleted with it.
declare_tables(
    "rules",
    """CREATE TABLE league_rules (
        league TEXT NOT NULL, season INTEGER NOT NULL, rules TEXT NOT NULL,
        saved_league INTEGER REFERENCES leagues ON DELETE CASCADE, PRIMARY KEY (league, season))""",
)


@dataclass(frozen=True)
class SavedRules:
    """One league's rules by season, as keyword arguments of `simulate_season`."""

    workspace: Workspace
    league: League
    saved: SavedLeague | None = None
    """The saved league that `league` was read from, if any. One that adds to a download shares its rules."""

    @property
    def key(self) -> str:
        """What the rules are kept under, which outlasts a change of the league's name."""
        return f"saved league {self._id}" if self._id else self.league.sport or self.league.name

    def get(self, season: int) -> dict[str, Any]:
        """A season's rules. The user's own league falls back on an earlier season's, or else a later's."""
        query = "SELECT * FROM league_rules WHERE league = ?1 ORDER BY season > ?2, abs(season - ?2) LIMIT 1"
        for row in self.workspace.rows(query, self.key, season):
            rules: dict[str, Any] = json.loads(row["rules"])
            if row["season"] == season:
                return rules
            if not self.league.sport:
                return {name: rule for name, rule in rules.items() if name != "deductions"}
        return {}

    def save(self, season: int, rules: Mapping[str, Any]) -> None:
        """Replace a season's rules, unless the new ones do not fit its teams."""
        gather_season(self.league, season, **rules)
        with self.workspace.transaction() as db:
            values = self.key, season, json.dumps(rules), self._id
            db.execute("INSERT OR REPLACE INTO league_rules VALUES (?, ?, ?, ?)", values)

    def table(self, season: int | None = None, week: int | None = None) -> pd.DataFrame:
        """The `season_table` under these rules; by default the latest season's, as it stands."""
        season = table_seasons(self.league)[-1] if season is None else season
        return season_table(self.league, season, week, **self.get(season))

    @property
    def _id(self) -> int | None:
        return self.saved.id if self.saved and not self.saved.base else None
