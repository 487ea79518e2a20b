"""Power ratings, and the margins that they predict from earlier games only."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from sportsreg_core.errors import MissingData, SportsRegError
from sportsreg_core.games.earlier import earlier_sum
from sportsreg_core.games.league import League, check_league
from sportsreg_core.lines.calibration import calibrated
from sportsreg_core.lines.forecast import Forecast
from sportsreg_core.lines.inputs import FilterInputs
from sportsreg_core.lines.kalman import FilterRun, FilterState
from sportsreg_core.lines.settings import RatingSettings, Target, candidates, last_tuned_season, tuning_for
from sportsreg_core.margins.market import has_line
from sportsreg_core.stats.estimate import BAND, Floats, Ints, z_score

# Scoring changes over the years, so the noise is measured on recent games.
NOISE_WINDOW = 1500
# How many games a sport's first guess at the noise is worth.
NOISE_PRIOR_GAMES = 50
# More than any league has, so that one number can hold a team and a slate.
_SLATES = 2**32
RATINGS, RATINGS_WITH_LINES = "Power ratings", "Ratings with past lines"


def predict_margins(league: League, use_lines: bool = False) -> pd.Series[float]:
    """The expected home margin of every game, played or not, from earlier slates only.

    With `use_lines` the ratings also learn from the closing lines of earlier games, never from a
    game's own. The Series remembers its `Forecast`, so `fit_blend` judges it as the app does.

    >>> import sportsreg_core as sr
    >>> league = sr.simulate_league(seasons=2)
    >>> bool(sr.predict_margins(league).corr(league.played["margin"]) > 0.2)
    True
    """
    return fit_ratings(league, use_lines).margins


def fit_ratings(league: League, use_lines: bool = False) -> Ratings:
    """Rate every team through the league's games; with `use_lines`, from earlier closing lines too.

    >>> import sportsreg_core as sr
    >>> sr.fit_ratings(sr.load_sample()).table().index[0]
    'BAL'
    """
    check_league(league)
    if league.games.empty:
        raise MissingData("Ratings need games with two teams and a score, and this data has none.")
    if not isinstance(use_lines, bool | np.bool_):
        raise SportsRegError("use_lines is True or False.")
    return Ratings(league, use_lines)


class Ratings:
    """Every team's rating through time: the margin expected against an average team at a neutral site.

    Where a sport has no tuned settings there is a run for each candidate, and every figure is their
    average, weighted by how well each had forecast the earlier slates. Given the games' expected margins, it
    rates totals.
    """

    def __init__(
        self,
        league: League,
        use_lines: bool,
        expected_margins: Floats | None = None,
        settings: Sequence[RatingSettings] = (),
    ) -> None:
        # Settings for lines count on them to show what an off-season changed, so most games must have one.
        has_lines = bool(use_lines and has_line(league.played).mean() >= 0.5)
        target: Target = "margins" if expected_margins is None else "totals"
        self.league, self.use_lines = league, use_lines
        self.settings = settings or candidates(tuning_for(league), has_lines, target)
        self.inputs = FilterInputs(league, self.settings[0], use_lines, expected_margins)
        self.runs = [FilterRun(self.inputs, each) for each in self.settings]

    @cached_property
    def scoring(self) -> Ratings:
        """The same filter on totals: a rating is then what a team adds to both scores together.

        Half the sum of a team's two ratings is its attack, and half their difference its defence.
        """
        return Ratings(self.league, self.use_lines, self.expected)

    @cached_property
    def forecast(self) -> Forecast:
        """The expected home margin (or total) of every game, knowing who starts."""
        inputs, games = self.inputs, self.league.games
        margins = calibrated(self.uncalibrated, inputs, self.settings[0])
        if inputs.away_sign > 0 and not self.settings[0].home.start:
            # In an unknown sport, nothing says what a total is until there is a result.
            margins = np.where(np.isnan(self.noise(inputs.slates)), np.nan, margins)
        # A line may open before last week's lines close, so ratings that learn from those come too late.
        use_lines = not np.isnan(inputs.lines).all()
        return Forecast(
            pd.Series(margins, games.index),
            kind="expected_total" if inputs.away_sign > 0 else "expected_margin",
            tuned_through=last_tuned_season(self.league),
            known_by="kickoff",
            name=RATINGS_WITH_LINES if use_lines else RATINGS,
            opening_values=None if use_lines else pd.Series(self._opening_margins(), games.index),
            made_on=games,
        )

    @property
    def expected(self) -> Floats:
        """The forecast's values, in the order of `league.games`."""
        return np.asarray(self.forecast.values, dtype=np.float64)

    @property
    def margins(self) -> pd.Series[float]:
        """The expected home margin, on the index of `league.games`."""
        return self.forecast.to_series()

    @property
    def totals(self) -> pd.Series[float]:
        """The expected total, likewise."""
        return self.scoring.forecast.to_series()

    @cached_property
    def uncalibrated(self) -> Floats:
        """The forecasts as the filters made them."""
        return self.average([run.margins for run in self.runs], self.inputs.slates)

    @cached_property
    def margin_sds(self) -> pd.Series[float]:
        """The SD of each margin about its forecast; NaN in an unknown sport until there is a result."""
        slates = self.inputs.slates
        variances = self.average([run.variances for run in self.runs], slates) * self.noise(slates)
        return pd.Series(np.sqrt(variances), index=self.league.games.index, name="margin_sd")

    def table(self, slate: int | None = None) -> pd.DataFrame:
        """Each team's `rating`, `sd` and 80% band (`low` to `high`) going into `slate`, best first.

        By default that is after the latest result. A rating counts the team's latest quarterback.
        """
        season, slate = self.moment(slate)
        table = self._tables(season, pd.Series([slate])).drop(columns=["week", "slate"])
        return table.set_index("team").sort_values("rating", ascending=False)

    def quarterbacks(self, slate: int | None = None) -> pd.DataFrame:
        """Each quarterback's `value` and `sd` going into `slate`, best first, where the sport rates them.

        A value is in points a game above a newcomer. By default it is after the latest result.
        """
        season, slate = self.moment(slate)
        process, rows = self.settings[0].quarterback, self.league.team_games
        rating, variance = self.runs[0].starters.T
        starts = rows[["quarterback", "season"]].assign(rating=rating, variance=variance)
        rated = process.variance > 0 and not self.settings[0].conferences
        latest = starts[rows["played"] & (rows["slate"] < slate) & rated].groupby("quarterback").last()
        breaks = [process.over_off_seasons(season - last) for last in latest["season"]]
        kept, added = np.reshape(breaks, (-1, 2)).T
        variance = (latest["variance"] * kept**2 + added) * self.noise(np.array([slate]))[0]
        table = pd.DataFrame({"value": latest["rating"] * kept - process.start, "sd": variance**0.5})
        return table.sort_values("value", ascending=False)

    def history(self, season: int) -> pd.DataFrame:
        """The columns of `table` by `team` and `week`, up to the week after the last result."""
        if not isinstance(season, int | np.integer) or season not in self.inputs.seasons:
            raise MissingData(f"There are no games in {season}.")
        games = self.league.games[self.inputs.seasons == season]
        weeks = games.groupby("week")["slate"].min()
        played = games[games["home_score"].notna()]
        if played.empty:
            return self._tables(season, weeks.head(1))
        weeks = weeks.loc[: played["week"].max()]
        weeks.loc[played["week"].max() + 1] = played["slate"].max() + 1
        return self._tables(season, weeks)

    def attack_and_defence(self, season: int) -> pd.DataFrame:
        """`history` with what each team scores above average (`attack`) and what it saves (`defence`)."""
        history = self.history(season)
        attack = (history["rating"] + self.scoring.history(season)["rating"]) / 2
        return history.assign(attack=attack, defence=history["rating"] - attack)

    def home_advantage(self, slates: Ints) -> Floats:
        """The home advantage in points, going into each of `slates`."""
        games = self._first_game(slates)
        return self.average([run.home_advantage[games] for run in self.runs], slates)

    def noise(self, slates: Ints) -> Floats:
        """The variance of a margin between known teams, in squared points, going into each of `slates`."""
        return self._by_slate[1].take(slates, mode="clip")

    def drift(self, slates: Ints) -> Floats:
        """The variance that a game adds to a rating, as judged going into each of `slates`."""
        return self.average([each.team.drift for each in self.settings], slates)

    def average(self, by_run: Sequence[ArrayLike], slates: Ints) -> Floats:
        """The runs' figures, each by its weight going into `slates`. A figure's columns come back as rows."""
        weights = self._by_slate[0].take(slates, axis=0, mode="clip").T
        return np.asarray(sum(own * np.transpose(each) for own, each in zip(weights, by_run, strict=True)))

    def going_into(self, seasons: Ints, teams: Ints, slates: Ints) -> Floats:
        """Ratings and then variances (in multiples of `noise`) for each season, team number and slate.

        These ratings are not centred, so only their differences mean anything.
        """
        keys, rows = self._results_by_team
        latest = np.searchsorted(keys, teams * _SLATES + np.minimum(slates, _SLATES - 1)) - 1
        row = rows[latest]
        game = self.league.game_of_row[row]
        has_played = (keys[latest] // _SLATES == teams) & (self.inputs.seasons[game] == seasons)
        opening = np.searchsorted(np.unique(self.inputs.seasons), seasons)
        states = [
            np.where(has_played[:, None], run.after[row], run.openings[opening, teams]) for run in self.runs
        ]
        return self.average(states, slates)

    def coming_out_of(self, rows: Ints) -> Floats:
        """Ratings and then variances just after the games at these positions in `league.team_games`."""
        slates = self.inputs.slates[self.league.game_of_row[rows]]
        return self.average([run.after[rows] for run in self.runs], slates)

    def average_team(self, season: int, slates: Ints) -> Floats:
        """The mean of the season's uncentred ratings going into each of `slates`."""
        distinct, place = np.unique(slates, return_inverse=True)
        _, (ratings, _) = self._all_teams(season, distinct)
        return np.asarray(ratings.mean(axis=1)[place])

    def states_at(self, slate: int) -> list[FilterState]:
        """Each filter as it stood going into a slate. With no result or new season since, that is its end."""
        inputs = self.inputs
        if (inputs.played & (inputs.slates >= slate)).any() or self.moment(slate)[0] != inputs.seasons[-1]:
            return [FilterRun(inputs, each, until=slate).final for each in self.settings]
        return [run.final for run in self.runs]

    def __repr__(self) -> str:
        return f"<Ratings of {len(self.inputs.team_names):,} teams, from {self.inputs.played.sum():,} games>"

    def moment(self, slate: int | None = None) -> tuple[int, int]:
        """The season and the slate; by default, just after the latest result."""
        if slate is None:
            played = self.inputs.slates[self.inputs.played]
            slate = int(played[-1] + 1 if len(played) else self.inputs.slates[0])
        elif not isinstance(slate, int | np.integer):
            raise SportsRegError('A slate is the number of a game day, from league.games["slate"].')
        return int(self.inputs.seasons[self._first_game(np.array(slate))]), slate

    def expected_at(self, slate: int) -> Floats:
        """`expected`, but with the teams as they stood going into `slate` for any game after it."""
        slates = self.inputs.slates
        if not (self.inputs.played & (slates >= slate)).any():
            return self.expected
        then = self._from_ratings(np.minimum(slates, slate))
        return self.expected + then - self._from_ratings(slates)

    def _opening_margins(self) -> Floats:
        """Each team as its last game left it, and with that game's quarterback."""
        inputs, settings = self.inputs, self.settings[0]
        if inputs.line_ups.rosters:
            # Who is expected to play comes from earlier games, so nothing is late news.
            return calibrated(self.uncalibrated, inputs, settings)
        return calibrated(self._from_ratings(inputs.slates) + inputs.opening_circumstances, inputs, settings)

    def _from_ratings(self, slates: Ints) -> Floats:
        """Each game from its two ratings and its ground, as they stood going into that game's entry here."""
        inputs = self.inputs
        home, away = (self.going_into(inputs.seasons, teams, slates)[0] for teams in inputs.teams.T)
        return np.asarray(home + inputs.away_sign * away + self.home_advantage(slates) * inputs.hosted)

    def _all_teams(self, season: int, slates: Ints) -> tuple[Ints, Floats]:
        """The season's teams; and their ratings and variances, with a row for each of `slates`."""
        inputs = self.inputs
        teams = np.unique(inputs.teams[(inputs.seasons == season)[:, None] & ~inputs.outsiders])
        at = np.repeat(slates, len(teams))
        states = self.going_into(np.full(len(at), season), np.tile(teams, len(slates)), at)
        return teams, states.reshape(2, len(slates), len(teams))

    def _tables(self, season: int, slate_by_week: pd.Series[int]) -> pd.DataFrame:
        # An unknown sport has no scale until its first result.
        weeks = slate_by_week[~np.isnan(self.noise(np.asarray(slate_by_week)))]
        if weeks.empty:
            raise MissingData("There are no earlier results to rate the teams on.")
        teams, (ratings, variances) = self._all_teams(season, np.asarray(weeks))
        table = weeks.repeat(len(teams)).rename_axis("week").reset_index(name="slate")
        table["team"] = np.tile(np.array(self.inputs.team_names)[teams], len(weeks))
        table["rating"] = (ratings - ratings.mean(axis=1, keepdims=True)).ravel()
        table["sd"] = np.sqrt(variances.ravel() * self.noise(table["slate"].to_numpy()))
        half = z_score(BAND) * table["sd"]
        return table.assign(low=table["rating"] - half, high=table["rating"] + half)

    def _first_game(self, slates: Ints) -> Ints:
        return np.minimum(np.searchsorted(self.inputs.slates, slates), len(self.inputs.slates) - 1)

    @cached_property
    def _results_by_team(self) -> tuple[Ints, Ints]:
        """Played rows of `team_games` by team and then slate, after the sorted keys that find them."""
        inputs = self.inputs
        rows = inputs.rows[inputs.played].ravel()
        keys = (inputs.teams * _SLATES + inputs.slates[:, None])[inputs.played].ravel()
        order = np.argsort(keys, kind="stable")
        # The leading -1 is found by a team that has yet to play.
        return np.append(-1, keys[order]), np.append(0, rows[order])

    @cached_property
    def _by_slate(self) -> tuple[Floats, Floats]:
        """Each run's weight, and the noise, going into every slate and then after them all."""
        inputs, played = self.inputs, self.inputs.played
        slates = np.arange(inputs.slates[-1] + 2)

        def earlier(values: Floats, window: int | None = None) -> Floats:
            return earlier_sum(values[played], inputs.slates[played], slates, window)

        variances = np.column_stack([run.variances for run in self.runs])
        squares = np.column_stack([inputs.margins - run.margins for run in self.runs]) ** 2 / variances
        games = np.ones((len(played), 1))
        # A run's posterior probability is its normal likelihood with the unknown noise integrated out.
        fit = -0.5 * (earlier(np.log(variances)) + earlier(games) * np.log(earlier(squares).clip(1e-300)))
        weights = np.exp(fit - fit.max(axis=1, keepdims=True))
        weights /= weights.sum(axis=1, keepdims=True)
        guess = self.settings[0].noise_sd or 0
        prior = NOISE_PRIOR_GAMES if guess else 0
        count = earlier(games, NOISE_WINDOW) + prior
        noise = (earlier(squares, NOISE_WINDOW) + prior * guess**2) / np.where(count > 0, count, np.nan)
        return weights, (weights * noise).sum(axis=1)
