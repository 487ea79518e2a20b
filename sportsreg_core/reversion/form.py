"""Who is running hot or cold: each team's recent games against its talent."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from sportsreg_core.errors import MissingData
from sportsreg_core.games.league import League
from sportsreg_core.reversion.fit import fit_reversion, recent_seasons
from sportsreg_core.reversion.result import ReversionFit
from sportsreg_core.reversion.series import game_series, rolling_mean
from sportsreg_core.reversion.shifts import NEW_QUARTERBACK, SHIFT, find_shifts
from sportsreg_core.reversion.tracking import counted_rows

HOT, COLD = "Hot", "Cold"
_FIT_ON_GAMES = 2000  # earlier team-games: four NFL seasons, or one of the NBA
_FAR = 1.0  # in standard deviations of a streak's luck


@dataclass(frozen=True)
class Form:
    fit: ReversionFit
    season: int
    window: int
    teams: pd.DataFrame
    """By team, luckiest first, for teams with `window` games in the season.

    `recent` is the mean of those games, `talent` the team's estimated level, with `low` and `high` for
    80%, and `luck` the gap between the two, which includes easy or hard opponents. `z` is that gap in
    standard deviations, positive when it flatters the team. `status` is HOT or COLD beyond one of
    those, unless a shift or a new quarterback means that the streak may last, and otherwise empty.
    """


def hot_and_cold(
    league: League,
    season: int | None = None,
    week: int | None = None,
    metric: str = "scoring_margin",
    window: int = 4,
) -> Form:
    """Form as it looked before that week, or after the season's latest game; by default, now."""
    played = league.team_games.loc[counted_rows(league), "season"]
    if played.empty:
        raise MissingData("Nobody is hot or cold until regular-season games have been played.")
    season = int(played.max()) if season is None else season
    known = recent_seasons(league, season, _FIT_ON_GAMES)
    known = known if week is None else known.as_of(season, week)

    series = game_series(known, metric)
    latest = (series.later(1) < 0) & (series.seasons == season) & (series.places >= window - 1)
    if not latest.any():
        raise MissingData(
            f"No team has {window} games with a value for {series.metric.label} in {season} yet."
        )
    fit = fit_reversion(known, metric)
    track = fit.track(known)
    talent = fit.talent_table(track).iloc[series.rows]
    recent = rolling_mean(series.values, series.places, window)
    luck = recent - talent["talent"].to_numpy()
    z = fit.metric.better * luck / (fit.noise_sd * np.sqrt(fit.game_noise / window))
    shifts = find_shifts(known, series, track.surprise, fit.season_games)
    status = np.select(
        [np.abs(z) < _FAR, shifts.of_quarterback(series.places, window), shifts.of_level(luck), z > 0],
        ["", NEW_QUARTERBACK, SHIFT, HOT],
        COLD,
    )
    teams = talent.assign(recent=recent, luck=luck, z=z, status=status).set_axis(
        pd.Index(known.team_games["team"].iloc[series.rows])
    )
    return Form(fit, season, window, teams[latest].sort_values("z", ascending=False))
