"""Who is running hot or cold: each team's recent games against its talent."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import pandas as pd

from sportsreg_core.errors import MissingData
from sportsreg_core.games import find_metric
from sportsreg_core.games.league import League, check_league
from sportsreg_core.reversion.fit import fit_reversion, recent_seasons
from sportsreg_core.reversion.result import ReversionFit
from sportsreg_core.reversion.series import GameSeries, game_series, rolling_mean
from sportsreg_core.reversion.shifts import COLD, HOT, Labels, reasons_to_last, streak_status
from sportsreg_core.reversion.team_season import follow_games
from sportsreg_core.reversion.tracking import game_weights
from sportsreg_core.stats import Floats
from sportsreg_core.stats.walk_forward import refit_at

FAR = 1.0
"""The usual threshold for hot or cold, in standard deviations of a streak's luck."""


@dataclass(frozen=True)
class RecentForm:
    """Every team's latest games beside its talent."""

    fit: ReversionFit
    season: int
    teams: pd.DataFrame
    """By team, luckiest first, for teams with `window` games in the season.

    `recent` is the figure over those games, `talent` the team's estimated level, with `low` and `high` for
    80%, and `luck` the gap between the two, which includes easy or hard opponents. `z` is that gap in
    standard deviations, positive when the games were better than the talent. `status` is HOT or COLD beyond
    the threshold, unless a shift or a new quarterback means that the streak may last, and otherwise empty.
    """

    def __repr__(self) -> str:
        hot, cold = ((self.teams["status"] == status).sum() for status in (HOT, COLD))
        return f"<RecentForm {self.fit.metric.name!r}, {self.season}: {hot} hot and {cold} cold>"


@dataclass(frozen=True)
class SeasonForm:
    """Every team's talent after each game of a season, against which a streak of any length is judged."""

    fit: ReversionFit
    season: int
    series: GameSeries
    games: pd.DataFrame
    """As `follow_games` gives them."""

    def over(self, window: int, *, threshold: float = FAR) -> RecentForm:
        """Who is hot or cold over their latest `window` games."""
        games = self.games.set_index("team")[["talent", "low", "high"]]
        teams = games.assign(**self._streaks(window, threshold))[self.series.ends_run].dropna(subset="recent")
        if teams.empty:
            raise MissingData(
                f"No team has {window} games with a value for {self.fit.metric.label} in {self.season} yet."
            )
        return RecentForm(self.fit, self.season, teams.sort_values("z", ascending=False))

    def picks(self, window: int, threshold: float = FAR) -> "pd.Series[int]":
        """The season's bets against hot teams and on cold ones: by game, 1 for home and -1 for away."""
        status = self._streaks(window, threshold)["status"]
        return self.series.picks(np.select([status == COLD, status == HOT], [1.0, -1.0]))

    def _streaks(self, window: int, threshold: float) -> dict[str, Floats | Labels]:
        fit, series = self.fit, self.series
        recent = series.streaks(window)
        luck = recent - self.games["talent"].to_numpy()
        weights = game_weights(series.totals[-1] / fit.typical_attempts, fit.game_luck)
        typical_games = window * rolling_mean(weights, series.places, window)
        z = fit.metric.better * luck * np.sqrt(typical_games) / fit.noise_sd
        reasons = reasons_to_last(self.games, series.places, window, luck)
        status = streak_status(z, abs(z) >= threshold, reasons)
        return {"recent": recent, "luck": luck, "z": z, "status": status}

    def __repr__(self) -> str:
        return f"<SeasonForm {self.fit.metric.name!r}, {self.season}>"


def season_form(
    league: League,
    season: int | None = None,
    metric: str = "scoring_margin",
    *,
    fit_on_earlier: bool = False,
    better: int | None = None,
) -> SeasonForm:
    """Follow every team's talent through a season, by default the latest, to see who is hot or cold.

    With `fit_on_earlier`, the parameters have seen none of that season's games. `better` overrules the
    metric's direction: 1 if high is good, -1 if low.

    >>> import sportsreg_core as sr
    >>> sr.season_form(sr.load_sample()).over(4).teams["status"].iloc[0]
    'Hot'
    """
    check_league(league)
    played = league.team_games.loc[league.counted, "season"]
    if played.empty:
        raise MissingData("Nobody is hot or cold until regular-season games have been played.")
    season = int(played.max()) if season is None else season
    known = recent_seasons(league, season)
    series = game_series(known, metric, season)
    taught = known.seasons(known.season_labels[0], season - 1) if fit_on_earlier else known
    fit = replace(fit_reversion(taught, metric), metric=find_metric(league, metric).turned(better))
    return SeasonForm(fit, season, series, follow_games(known, series, fit))


def replay_form(
    league: League, season: int, metric: str, better: int | None = None, seasons: int = 12
) -> dict[int, SeasonForm]:
    """The form in that season and those just before it, each fitted on still earlier ones, if it has any."""
    labels = [each for each in league.season_labels if each <= season][-seasons:]
    form = partial(season_form, league, metric=metric, fit_on_earlier=True, better=better)
    return refit_at(labels, form).fits
