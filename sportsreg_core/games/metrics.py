"""Metrics: what a team did in each game, and how many attempts stand behind it."""

from __future__ import annotations

from dataclasses import dataclass

import pandas as pd

from sportsreg_core.errors import MissingData
from sportsreg_core.games.league import League


@dataclass(frozen=True)
class Observed:
    values: pd.Series[float]
    attempts: pd.Series[float]


def observe(league: League, name: str) -> Observed:
    rows = league.team_games
    if name not in rows:
        raise MissingData(f"There is no metric or column called {name}.")
    return Observed(rows[name], rows[name].notna().astype(float))
