"""The NFL fits that come with the project, made by scripts/fit_margins.py."""

import json
from functools import cache
from typing import Any

import numpy as np
import pandas as pd

from sportsreg_core.margins.model import FittedOn, MarginModel, TotalModel
from sportsreg_core.prices.curve import Curve
from sportsreg_core.shipped import DATA

PARAMETERS = DATA / "margins_nfl.json"
# About four seasons: below that, the shipped fit's many more games outweigh being the user's own.
ENOUGH_GAMES = 1000


def prefers_shipped(games: pd.DataFrame, sport: str | None, column: str) -> bool:
    """Whether these are NFL games, of which too few have a result and this column for a fit of their own."""
    return sport == "NFL" and games.loc[games["home_score"].notna(), column].count() < ENOUGH_GAMES


@cache
def shipped_margins() -> MarginModel:
    """The NFL margin model that comes with the project."""
    stored = json.loads(PARAMETERS.read_text(encoding="utf-8"))["margins"]
    return MarginModel(*_common_fields(stored), stored["sd"], tuple(stored["key_numbers"]))


@cache
def shipped_totals() -> TotalModel:
    """The NFL model of totals that comes with the project."""
    return TotalModel(*_common_fields(json.loads(PARAMETERS.read_text(encoding="utf-8"))["totals"]))


def _common_fields(stored: dict[str, Any]) -> tuple[Curve, FittedOn]:
    outcomes = stored["lowest"] + np.arange(len(stored["slope"]))
    curve = Curve(outcomes, np.array(stored["log_weights"]), np.array(stored["slope"]))
    return curve, FittedOn("shipped", stored["games"], tuple(stored["seasons"]))
