"""`league_names`: the reader's pairing of names, for rows that come from a feed or a bet log."""

from functools import partial
from math import nan

import numpy as np
import pandas as pd

from sportsreg_core.games.audit import facts_of
from sportsreg_core.games.league import League
from sportsreg_core.games.reading.names import TeamNames
from sportsreg_core.games.reading.pairing import pair_names, renamed
from sportsreg_core.games.sports import sport_facts
from sportsreg_core.games.teams import team_name


def league_names(league: League, rows: pd.DataFrame) -> pd.DataFrame:
    """Each row's `home` and `away` as the league names them, to judge by its `date`; or else as it is."""
    sport, teams = sport_facts(league.sport), league.team_games["team"].unique()
    times = pd.to_datetime(rows["date"], utc=True, format="ISO8601")
    # Times become the league's own days. Dates with no times stay as they are.
    zone = sport.time_zone if (times > times.dt.normalize()).any() else None
    days = (times.dt.tz_convert(zone).dt.tz_localize(None) - pd.Timestamp(0)).dt.days.to_numpy(float)
    names, blank = TeamNames(sport, {}, teams), np.full(len(rows), nan)
    sides = {side: names.resolve(rows[side].to_numpy(object), blank, {}) for side in ("home", "away")}
    strangers = names.strangers({*sides["home"], *sides["away"]}, teams)
    if strangers and len(league.games):
        known = facts_of(league)
        known["day"] = np.where(known["date_estimated"] == 1, nan, known["day"])
        games = sides | {"day": days, "home_score": blank, "away_score": blank}
        paired = pair_names(games, known, strangers, partial(team_name, league.sport))
        sides = {side: renamed(each, paired) for side, each in sides.items()}
    return pd.DataFrame(sides, rows.index)
