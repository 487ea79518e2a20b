"""A season in one metric: each team's or player's games, estimated talent, and shifts in that talent."""

from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from sportsreg_core.errors import MissingData
from sportsreg_core.games import League, Metric, load_sample
from sportsreg_core.reversion.fit import fit_reversion, recent_seasons
from sportsreg_core.reversion.result import ReversionFit
from sportsreg_core.reversion.series import GameSeries, game_series, regular_attempts
from sportsreg_core.reversion.shifts import SHIFT, find_shifts, streak_status
from sportsreg_core.stats import BAND, Estimate

# Of a regular's attempts in every game so far. The NFL's own lists of leaders ask for much the same.
_QUALIFYING = 0.4


@dataclass(frozen=True)
class ChangePoint:
    """Where a team's level seems to have shifted during a season."""

    first_game: int
    """The first game of the new level."""
    last_game: int
    """The last game after which the shift was still flagged."""
    rise: bool


@dataclass(frozen=True)
class TeamSeason:
    """One team followed through one season."""

    team: str
    season: int
    fit: ReversionFit | None
    games: pd.DataFrame
    """The rows of `TalentSeason.games` for this team."""
    series: GameSeries

    @property
    def average(self) -> float:
        """The season's figure, total over total."""
        return self.series.average(self.games.index.to_numpy())

    @property
    def next_game(self) -> Estimate:
        """The figure expected next against an average opponent, in a range that holds 80% of games."""
        if self.fit is None:
            raise MissingData("There are too few games to forecast the next.")
        fit, last = self.fit, self.games.iloc[-1]
        expected = last["league_mean"] + last["edge"] * fit.drift.keep[0] ** fit.spacing
        value, low, high = np.clip(expected + last["game_range"] * np.array([0, -1, 1]), *fit.limits).tolist()
        return Estimate(value, low, high, BAND)

    def table(self, window: int) -> pd.DataFrame:
        """The games, with each one's `streak`: the figure over it and those just before it."""
        return self.games.assign(streak=self.series.streaks(window)[self.games.index])

    @property
    def new_quarterbacks(self) -> dict[int, str]:
        """Each new starter, by the number of his first game."""
        starts = self.games[self.games["new_quarterback"]] if self.fit else self.games[:0]
        return dict(zip(starts["game_number"], starts["quarterback"], strict=True))

    @property
    def change_point(self) -> ChangePoint | None:
        """The season's strongest shift, if it set off the alarm."""
        if self.fit is None:
            return None
        strength, numbers = self.games["shift_strength"].to_numpy(), self.games["game_number"].to_numpy()
        peak = int(np.abs(strength).argmax())
        flagged = numbers[strength * np.sign(strength[peak]) > 1]
        first = numbers[min(peak, peak - self.games["shift_length"].iloc[peak] + 1)]
        return ChangePoint(int(first), int(flagged[-1]), bool(strength[peak] > 0)) if len(flagged) else None

    def __repr__(self) -> str:
        return f"<TeamSeason {self.team} {self.season}: {self.average:.3g} in {self.series.metric.name}>"


@dataclass(frozen=True)
class TalentSeason:
    """Every team followed through one season."""

    season: int
    fit: ReversionFit | None
    fitted_on: str
    """A sentence on where the parameters come from, or on why there are none."""
    games: pd.DataFrame
    """As `follow_games` gives them."""
    series: GameSeries

    @property
    def metric(self) -> Metric:
        """The metric that is followed."""
        return self.series.metric

    @property
    def teams(self) -> list[str]:
        """The teams that have a value in this season."""
        return list(self.games["team"].unique())

    @cached_property
    def most_changed_team(self) -> str:
        """A team with a story, to open on."""
        if self.fit is None:
            return self.teams[0]
        edges = self.games[self.games["team"].isin(self._qualified)].groupby("team")["edge"]
        return str((edges.last() - edges.first()).abs().idxmax())

    @property
    def qualifying_attempts(self) -> float:
        """The attempts that it takes to be listed as due to regress, which grow as the season goes on."""
        regular = regular_attempts(self.games["attempts"].to_numpy())
        most = self.games.groupby("team")["attempts"].sum().max()
        return float(min(np.ceil(_QUALIFYING * regular * self.games["game_number"].max()), most))

    def fitted(self) -> ReversionFit:
        """The fit, or else an error that says why there is none."""
        if self.fit is None:
            raise MissingData(self.fitted_on)
        return self.fit

    def so_far(self) -> pd.DataFrame:
        """By player or team: the figure `so_far`, the `talent` (80%: `low` to `high`), and their `gap`.

        `real_share` is how much of a distance from average is usually real after that many `games`.
        """
        fit, series = self.fitted(), self.series
        totals = np.add.reduceat(series.totals, np.flatnonzero(series.places == 0), axis=1)
        latest = self.games[series.ends_run].set_index("team").filter(["club", "talent", "low", "high"])
        played = series.places[series.ends_run] + 1
        table = latest.assign(games=played, attempts=totals[-1], so_far=self.metric.average(totals))
        shares = {games: fit.real_share(games).value for games in set(table["games"])}
        return table.assign(gap=table["so_far"] - table["talent"], real_share=table["games"].map(shares))

    def due_to_regress(self, better: int | None = None) -> pd.DataFrame:
        """Each qualified player's (or team's) row of `so_far`, the luckiest first.

        `status` is HOT or COLD where the figure lies outside the talent's interval, unless a shift is flagged
        that way. `better` overrules the metric's direction.
        """
        table = self.so_far()
        shift = self.games["shift_strength"].to_numpy()[self.series.ends_run]
        luck = table["gap"] * self.metric.turned(better).better
        unusual = ~table["so_far"].between(table["low"], table["high"]).to_numpy()
        may_last = np.where(shift * np.sign(table["gap"]) > 1, SHIFT, "")
        table["status"] = streak_status(luck.to_numpy(), unusual, may_last)
        return table.loc[luck[self._qualified].sort_values(ascending=False).index]

    @property
    def _qualified(self) -> "pd.Index[str]":
        attempts = self.games.groupby("team")["attempts"].sum()
        return attempts.index[attempts >= self.qualifying_attempts]

    def of(self, team: str) -> TeamSeason:
        """One team's part of the season."""
        if team not in self.teams:
            raise MissingData(f"{team} has no value for {self.metric.label} in {self.season}.")
        return TeamSeason(team, self.season, self.fit, self.games[self.games["team"] == team], self.series)

    def __repr__(self) -> str:
        return f"<TalentSeason {self.season}: {len(self.teams)} {self.series.subject}s in {self.metric.name}>"


def follow_season(league: League, name: str, season: int) -> TalentSeason:
    """Follow every team through a season, with parameters from earlier seasons where there are any.

    >>> import sportsreg_core as sr
    >>> round(sr.follow_season(sr.load_sample(), "scoring_margin", 2019).of("BAL").average, 1)
    15.6
    """
    known = recent_seasons(league, season)
    series, (fit, fitted_on) = game_series(known, name, season), _parameters(known, name, season)
    return TalentSeason(season, fit, fitted_on, follow_games(known, series, fit), series)


def follow_games(league: League, series: GameSeries, fit: ReversionFit | None) -> pd.DataFrame:
    """A row a game of the series: team, club, week, game_number, opponent, quarterback, value and attempts.

    With a fit, also what was known after each game: `talent`, `low` and `high`; `league_mean`; the talent's
    `edge` over it; the `game_range` to either side of a forecast that holds 80% of games; and the columns
    of `find_shifts`.
    """
    games = league.team_games.filter(["team", "club", "week", "game_number", "opponent", "quarterback"])
    games = games.iloc[series.rows].reset_index(drop=True)
    games = games.assign(value=series.values, attempts=series.totals[-1])
    if fit is None:
        return games
    track = fit.track(league)
    mean, edge = track.league_mean_after, track.talent_after
    known = pd.DataFrame(fit.banded(mean + edge, track.variance_after) | {"league_mean": mean, "edge": edge})
    known["game_range"] = fit.half_widths(league, track.forecast)
    shifts = find_shifts(league, series, track.surprise, fit.season_games)
    return pd.concat([games, known.iloc[series.rows].reset_index(drop=True), shifts], axis=1)


def _parameters(known: League, name: str, season: int) -> tuple[ReversionFit | None, str]:
    first = known.season_labels[0]
    with suppress(MissingData):
        earlier = known.seasons(first, season - 1)
        ends = map(known.rules.season_name, (first, earlier.season_labels[-1]))
        return fit_reversion(earlier, name), f"The model was fitted on {' to '.join(dict.fromkeys(ends))}."
    try:
        return fit_reversion(known, name), "With few earlier games, this season fitted the model."
    except MissingData as reason:
        if known.sport == "NFL" and not known.position:
            with suppress(MissingData):
                sample = load_sample()
                source = f"With too few teams here, the model and league mean are those of the {sample.name}."
                return fit_reversion(sample, name), source
        return None, str(reason)
