"""How the chances have moved: the forecast as it was going into each week."""

from collections.abc import Callable

import pandas as pd

from sportsreg_core.errors import MissingData
from sportsreg_core.games.league import League
from sportsreg_core.games.sports import sport_of
from sportsreg_core.season.forecast import SeasonForecast
from sportsreg_core.stats.estimate import evenly_spaced

_MOST_WEEKS = 24


def past_weeks(league: League, season: int) -> dict[int, str]:
    """The weeks of a season that have a result, with their names: "week 9", "round 9", or its first day."""
    games, sport = league.played[league.played["season"] == season], sport_of(league)
    first_days = games.groupby("week")["date"].min()
    if sport.daily and first_days.notna().all():
        return dict(zip(first_days.index, first_days.dt.strftime("%d %b %Y"), strict=True))
    return {week: f"{sport.week_name} {week}" for week in first_days.index}


def forecast_history(weeks: list[int], forecast: Callable[[int | None], SeasonForecast]) -> pd.DataFrame:
    """The rows of each week's `table`, with `team` and `week`; the last is the forecast as it stands.

    A long season is sampled, and weeks with too few earlier results to rate the teams on are left out.
    """
    tables: dict[int, pd.DataFrame] = {}
    for week in (weeks[place] for place in evenly_spaced(len(weeks), _MOST_WEEKS) if weeks):
        try:
            tables[week] = forecast(week).table
        except MissingData:
            continue
    tables[max(weeks, default=0) + 1] = forecast(None).table
    return pd.concat(tables, names=["week", "team"]).reset_index()
