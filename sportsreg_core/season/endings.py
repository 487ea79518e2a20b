"""What the games do not show of a season, from data/endings.toml: deductions, play-offs and champions."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from sportsreg_core.errors import SportsRegError
from sportsreg_core.games.clock import now
from sportsreg_core.season.schedule import SeasonSchedule
from sportsreg_core.shipped import read_toml
from sportsreg_core.words import listed

# With no game for this long and none to come, whatever playoffs there were have been played.
_LONG_OVER = pd.Timedelta(days=30)


def with_deductions(
    schedule: SeasonSchedule, sport: str | None, year: int, own: Mapping[str, float]
) -> SeasonSchedule:
    """The schedule with the points lost by the day of its next game. The user's figures overrule ours."""
    if own and schedule.rules.points.unit == "wins":
        raise SportsRegError("This table goes by wins, so it has no points to deduct.")
    for team, points in own.items():
        if team not in schedule.teams.index:
            raise SportsRegError(f"There is no team {team!r} to deduct points from.")
        if not isinstance(points, Real) or not 0 <= float(points) < np.inf:
            raise SportsRegError("A deduction is the number of points taken away: 0 or more.")
    dates, on_file = schedule.games["date"], Counter[str]()
    next_game = dates[schedule.coming & ~schedule.postponed].min()
    today = dates.max() if pd.isna(next_game) else next_game
    for team, points, day in _on_file(sport, "deductions").get(year, []):
        if schedule.regular_season_over or pd.Timestamp(day) <= today:
            on_file[team] += points
    docked = pd.Series({**on_file, **own}, dtype=float).reindex(schedule.teams.index, fill_value=0)
    lost = [f"{team} {points:g}" for team, points in docked.items() if points]
    notes = [f"Points deducted: {listed(lost)}."] if lost else []
    return replace(schedule, teams=schedule.teams.assign(deduction=docked), notes=[*schedule.notes, *notes])


def with_ending(schedule: SeasonSchedule, sport: str | None, year: int, is_past: bool) -> SeasonSchedule:
    """The schedule with what is known of how it ended, once it has no game left."""
    games, notes, fates = schedule.games, list(schedule.notes), _on_file(sport, "fates")
    if schedule.rules.rounds and (schedule.playoff & (games["home_score"] == games["away_score"])).any():
        notes.append("A playoff game is level: either team may be through, unless a later game shows which.")
    # The share of earlier play-offs that were lost, drawn towards a half.
    lost = ["down" in fate for season, fate in fates.items() if season < year]
    schedule = replace(schedule, notes=notes, play_off_risk=(sum(lost) + 1) / (len(lost) + 2))
    if schedule.coming.any():
        return schedule

    down = {team: fate == "down" for fate, team in fates.get(year, {}).items()}
    teams = schedule.teams.assign(went_down=pd.Series(down, dtype=float))
    if settled := [f"{team} {'went down' if down[team] else 'stayed up'}" for team in teams.dropna().index]:
        notes.append(f"After the last round, {listed(settled)}.")
    ended = is_past or games["started_by"].max() < now() - _LONG_OVER
    if schedule.rules.rounds and not ended and not schedule.playoff.any():
        notes.append("The data has no playoff games, so the forecast is from the end of the regular season.")
    champion = _on_file(sport, "champions").get(year) if ended else None
    return replace(schedule, teams=teams, ended=ended, champion=champion if champion in teams.index else None)


def _on_file(sport: str | None, kind: str) -> dict[int, Any]:
    return {int(key): facts for key, facts in read_toml("endings").get(sport or "", {}).get(kind, {}).items()}
