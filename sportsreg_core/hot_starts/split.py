"""The textbook view: cut every season after n games, and compare the start with the rest."""

from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Literal

import numpy as np
import pandas as pd
import scipy

from sportsreg_core.errors import MissingData, SportsRegError
from sportsreg_core.games.league import League
from sportsreg_core.hot_starts.points import RECORD, WinLossRecord
from sportsreg_core.hot_starts.results import FEWEST_TEAMS, SeasonResults, check_games, season_results
from sportsreg_core.stats.estimate import Estimate, Floats, check_level, evenly_spaced, mean
from sportsreg_core.stats.regression import StraightLine, fit_line

Measure = Literal["win_pct", "points", "margin"]
LEVEL = 0.9
_MOST_CUTS = 170


@dataclass(frozen=True, eq=False)
class Split(StraightLine):
    """The rest of each team's season against its start: rest = intercept + slope x start.

    The slope is the share of a start's distance from average that carried on.
    """

    first: int
    teams: pd.DataFrame
    """season, team, start, rest and rest_games."""
    variance: float
    """Of the starts, between teams."""
    luck: float
    """The textbook's luck variance: the mean of p(1 - p) / n, or the like for ties and margins."""
    unbiased_luck: float
    """The same from each team's whole season, with Bessel's correction, which the textbook lacks."""

    @property
    def line(self) -> StraightLine:
        return self

    @property
    def talent_share(self) -> float:
        """The textbook's (variance - luck) / variance. It runs high in short starts: see `real_share`."""
        return max(0.0, 1 - self.luck / self.variance)

    def real_share(self, level: float = LEVEL) -> Estimate:
        """The talent share with unbiased luck; the interval is the chi-squared one of `variance`."""
        check_level(level)
        freedom = len(self.teams) - 1
        ratios = np.append(1, scipy.special.chdtri(freedom, [0.5 - level / 2, 0.5 + level / 2]) / freedom)
        value, low, high = np.clip(1 - ratios * self.unbiased_luck / self.variance, 0, 1).tolist()
        return Estimate(value, low, high, level)

    @property
    def all_luck(self) -> bool:
        """Whether luck alone could have spread the starts this far."""
        return self.real_share().low == 0

    def rmse(self, share: float) -> float:
        """The RMSE of mean + share x (start - mean) as a forecast of the rest; 1 is "they repeat it"."""
        misses = self.teams["rest"] - self.x_mean - share * (self.teams["start"] - self.x_mean)
        return float(np.sqrt(np.mean(misses**2)))

    repeat_rmse = property(lambda self: self.rmse(1))
    shrunk_rmse = property(lambda self: self.rmse(self.talent_share))

    @cached_property
    def tiers(self) -> pd.DataFrame:
        """Each fifth of the starts, worst first: `teams`, mean `start`, and mean `rest` with its interval.

        Equal starts stay together, so there can be fewer than five.
        """
        fifths = ((self.teams["start"].rank() - 0.5) / len(self.teams) * 5).astype(int)
        rows = []
        for _, tier in self.teams.groupby(fifths):
            rest = mean(tier["rest"], LEVEL)
            low, high = (rest.low, rest.high) if len(tier) > 1 else (np.nan, np.nan)
            rows.append((len(tier), tier["start"].mean(), rest.value, low, high))
        return pd.DataFrame(rows, columns=["teams", "start", "rest", "low", "high"])

    def __repr__(self) -> str:
        figures = f"slope {self.slope:.3f}, talent share {self.real_share():.0%}"
        return f"<Split of {len(self.teams):,} team-seasons after {self.first} games: {figures}>"


def split_season(league: League, first: int, measure: Measure = "win_pct") -> Split:
    """Regress each team's rest of the season on its `first` games, pooling the league's seasons.

    Playoffs are left out and a tie is half a win. A season in progress counts from halfway into its rest.

    >>> import sportsreg_core as sr
    >>> round(sr.split_season(sr.load_sample(), first=8).slope, 1)
    0.4
    """
    check_games(first, 1)
    results = season_results(league)
    return _split(results, _values(results, measure), first)


def sweep_splits(league: League, measure: Measure = "win_pct") -> pd.DataFrame:
    """Split after every game: `slope` with `low` and `high`, `talent_share`, `real_share` and `teams`."""
    results = season_results(league)
    values, games = _values(results, measure), results.count(results.played)
    last = max(int(np.median(games[games > 0])) - 1, 1)
    rows, reasons = {}, []
    for first in (1 + evenly_spaced(last, _MOST_CUTS)).tolist():
        try:
            split = _split(results, values, first)
        except MissingData as reason:
            reasons.append(reason)
            continue
        slope, real = split.slope_interval(LEVEL), split.real_share().value
        rows[first] = (slope.value, slope.low, slope.high, split.talent_share, real, len(split.teams))
    if not rows:
        raise reasons[0]
    columns = ["slope", "low", "high", "talent_share", "real_share", "teams"]
    return pd.DataFrame.from_dict(rows, orient="index", columns=columns).rename_axis("first")


def same_start(league: League, record: WinLossRecord) -> pd.DataFrame:
    """Every team that began a season with this record and played on, the latest first.

    With its season's record are its `rest_games`, its `rest` (win% or points a game), and if it `kept_pace`.
    """
    results = season_results(league)
    early, late = results.number <= record.games, results.rest(record.games)
    start, rest = (results.mean(_values(results, "points"), games) for games in (early, late))
    teams = results.records(results.played).assign(
        rest_games=results.count(late), rest=rest, kept_pace=rest >= start
    )
    began_so = (results.records(early)[RECORD].to_numpy() == record).all(axis=1)
    teams = teams[np.asarray(began_so & ~np.isnan(rest), dtype=bool)]
    if teams.empty:
        raise MissingData(f"No team in this data started {results.table_points.record(*record)} and went on.")
    return teams.sort_values(["season", "team"], ascending=[False, True])


def _values(results: SeasonResults, measure: Measure) -> Floats:
    points = results.table_points.earned(results.margins, results.overtime)
    values = {"win_pct": results.wins, "points": points, "margin": results.margins}
    if measure not in list(values):
        raise SportsRegError('The measure is "win_pct", "points" (league points a game) or "margin".')
    return values[measure]


def _split(results: SeasonResults, values: Floats, first: int) -> Split:
    early, late = results.number <= first, results.rest(first)
    rest_games = results.count(late)
    went_on = rest_games > 0
    if went_on.sum() < FEWEST_TEAMS:
        raise MissingData(
            f"Comparing starts with what followed takes at least {FEWEST_TEAMS} teams that have played "
            f"past game {first}, and this data has {went_on.sum()}."
        )
    start, rest = results.mean(values, early)[went_on], results.mean(values, late)[went_on]
    if np.ptp(start) == 0:
        raise MissingData(f"Every team stood level after game {first}, so there is no start to compare.")
    within_start, within_season = (
        (results.mean(values**2, games) - results.mean(values, games) ** 2)[went_on]
        for games in (early, results.played)
    )
    season_games = first + rest_games[went_on]
    return Split(
        **asdict(fit_line(start, rest)),
        first=first,
        teams=results.team_seasons[went_on].assign(start=start, rest=rest, rest_games=rest_games[went_on]),
        variance=float(start.var(ddof=1)),
        luck=float(within_start.mean() / first),
        unbiased_luck=float(np.mean(within_season * season_games / (season_games - 1)) / first),
    )
