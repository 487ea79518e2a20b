"""The textbook view: cut every season after n games, and compare the start with the rest."""

from contextlib import suppress
from dataclasses import asdict, dataclass
from functools import cached_property

import numpy as np
import pandas as pd
import scipy

from sportsreg_core.errors import MissingData
from sportsreg_core.games import League
from sportsreg_core.hot_starts.points import RECORD, WinLossRecord
from sportsreg_core.hot_starts.results import (
    FEWEST_TEAMS,
    Measure,
    SeasonResults,
    check_games,
    season_results,
)
from sportsreg_core.stats.estimate import LEVEL, Estimate, check_level, evenly_spaced, mean
from sportsreg_core.stats.regression import StraightLine, fit_line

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
    return split_results(season_results(league), first, measure)


def sweep_splits(league: League, measure: Measure = "win_pct") -> pd.DataFrame:
    """Split after every game: `slope` with `low` and `high`, `talent_share`, `real_share` and `teams`."""
    results, rows = season_results(league), {}
    last = max(int(np.median(results.played[results.played > 0])) - 1, 1)
    for first in (1 + evenly_spaced(last, _MOST_CUTS)).tolist():
        with suppress(MissingData):
            split = split_results(results, first, measure)
            slope, real = split.slope_interval(LEVEL), split.real_share().value
            rows[first] = (slope.value, slope.low, slope.high, split.talent_share, real, len(split.teams))
    if not rows:
        split_results(results, 1, measure)  # raises the reason
    columns = ["slope", "low", "high", "talent_share", "real_share", "teams"]
    return pd.DataFrame.from_dict(rows, orient="index", columns=columns).rename_axis("first")


def same_start(league: League, record: WinLossRecord) -> pd.DataFrame:
    """Every team that began a season with this record and played on, the latest first.

    With its season's record are its `rest_games`, its `rest` (win% or points a game), and if it `kept_pace`.
    """
    results = season_results(league)
    began_so = (results.after(record.games).records()[RECORD].to_numpy() == record).all(axis=1)
    found = began_so & results.went_on(record.games)
    if not found.any():
        raise MissingData(f"No team in this data started {results.table_points.record(*record)} and went on.")
    start, later = np.hsplit(results.values("points")[found], [record.games])
    rest = np.nanmean(later, axis=1)
    teams: pd.DataFrame = results.records()[found].assign(rest_games=np.isfinite(later).sum(1), rest=rest)
    teams["kept_pace"] = rest >= start.mean(axis=1) if record.games else False
    return teams.sort_values(["season", "team"], ascending=[False, True])


def split_results(results: SeasonResults, first: int, measure: Measure) -> Split:
    """`split_season` from results already gathered."""
    check_games(first, 1)
    values, went_on = results.values(measure), results.went_on(first)
    if went_on.sum() < FEWEST_TEAMS:
        raise MissingData(
            f"Comparing starts with what followed takes at least {FEWEST_TEAMS} teams that have played "
            f"past game {first}, and this data has {went_on.sum()}."
        )
    early, late = np.hsplit(values[went_on], [int(first)])
    start, rest, rest_games = early.mean(axis=1), np.nanmean(late, axis=1), np.isfinite(late).sum(axis=1)
    if np.ptp(start) == 0:
        raise MissingData(f"Every team stood level after game {first}, so there is no start to compare.")
    return Split(
        **asdict(fit_line(start, rest)),
        first=first,
        teams=results.team_seasons[went_on].assign(start=start, rest=rest, rest_games=rest_games),
        variance=float(start.var(ddof=1)),
        luck=float(early.var(axis=1).mean() / first),
        unbiased_luck=float(np.nanvar(values[went_on], axis=1, ddof=1).mean() / first),
    )
