"""A league's three margin models beside what happened, as tables."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from sportsreg_core.games import League
from sportsreg_core.margins.baselines import OURS, Baseline, fit_baselines
from sportsreg_core.margins.market import games_with_spreads
from sportsreg_core.margins.model import MarginModel
from sportsreg_core.prices.bets import price_spreads
from sportsreg_core.prices.odds import cents
from sportsreg_core.shipped import DATA
from sportsreg_core.stats.distribution import Distribution, whole
from sportsreg_core.stats.estimate import Floats, share_bounds

# Summaries of the nflverse games that the shipped model was fitted on; see scripts/fit_margins.py.
BY_SPREAD, BY_SEASON = DATA / "margins_nfl_by_spread.csv", DATA / "margins_nfl_by_season.csv"


@dataclass(frozen=True, eq=False)
class MarginStudy:
    """Our margin model, the textbook ones, and the games that they are set beside."""

    model: MarginModel
    by_spread: pd.DataFrame
    """Games, in a row for each size of spread and a column for each margin of the favourite's."""
    by_season: pd.DataFrame
    """Games, in a row for each season and a column for each winning margin, 0 included."""
    baselines: Mapping[str, Baseline]

    def side_by_side(self, game: Distribution) -> pd.DataFrame:
        """One game by margin: each model's chance, then the columns of `near`, if any."""
        fair = game.fair_margin
        chances = {name: baseline([fair])[0] for name, baseline in self.baselines.items()}
        table = pd.DataFrame({OURS: game.chances, **chances}, game.pmf.index)
        return table.join(self.near(fair, self.model.line_step))

    def near(self, fair_margin: float, within: float) -> pd.DataFrame:
        """How teams with a spread this close finished: by margin, games, share, and its 95% low and high.

        A game counts once, from the side nearer to `fair_margin`. With no such games it is empty.
        """
        close = np.abs(self.by_spread.index.to_numpy() - abs(fair_margin)) <= within + 1e-9
        games = self.by_spread[close].sum()
        if not games.sum():
            return pd.DataFrame()
        games = games.set_axis(games.index * (-1 if fair_margin < 0 else 1)).sort_index()
        low, high = share_bounds(games, games.sum())
        return pd.DataFrame({"games": games, "share": games / games.sum(), "low": low, "high": high})

    def shares_by_season(self) -> pd.DataFrame:
        """Each season's games, and the share of them that ended on each winning margin."""
        games = self.by_season.sum(axis=1)
        shares = self.by_season.div(games, axis=0).rename(columns="By {}".format)
        return games.reset_index(name="games").join(shares.reset_index(drop=True))

    def spread_table(self) -> pd.DataFrame:
        """Our chances with a row for each of the favourite's lines (-3), and a column for its margin."""
        spreads = self._spreads(0, self.model.points(2.35), self.model.line_step)
        return self.model.pmfs(spreads).set_axis(pd.Index(0.0 - spreads, name="line"))

    def half_points(self, largest: float) -> pd.DataFrame:
        """What each half point is worth: from even money at `line`, the fair odds and cents at `better`.

        `number` is the margin that the half point gains, `lands` its chance, and `seen` the share of
        `games` at that spread that ended on it.
        """
        lines = self._spreads(-largest, largest, 0.5)
        games = self.model.distributions(-lines)
        fair_odds = price_spreads(games, lines + 0.5, 2).fair_odds
        numbers = -np.ceil(lines).astype(int)
        counts = self.by_spread.reindex(np.abs(lines), fill_value=0).to_numpy()
        landed = counts[np.arange(len(lines)), np.where(lines > 0, -numbers, numbers) + self.model.reach]
        return pd.DataFrame(
            {"line": lines, "better": lines + 0.5, "fair_odds": fair_odds}
            | {"number": numbers, "lands": games.around(numbers)[2]}
            | {"cents": [0.0 - round(cents(odds), 6) for odds in fair_odds], "games": counts.sum(axis=1)}
            | {"seen": pd.Series(landed) / counts.sum(axis=1)}
        )

    def _spreads(self, low: float, high: float, step: float) -> Floats:
        limit = self.model.reach - 1
        return np.arange(np.ceil(max(low, -limit) / step), np.floor(min(high, limit) / step) + 1) * step + 0.0


def study_margins(league: League, model: MarginModel) -> MarginStudy:
    """Set a league's model beside the textbook ones; with the shipped model come the shipped counts."""
    if model.fitted_on.source == "shipped":
        counts = [pd.read_csv(path, index_col=0).rename(columns=int) for path in (BY_SPREAD, BY_SEASON)]
    else:
        counts = count_margins(league.games, league.sport, model.reach)
    return MarginStudy(model, counts[0], counts[1], fit_baselines(model, counts[0]))


def count_margins(games: pd.DataFrame, sport: str | None, reach: int) -> list[pd.DataFrame]:
    """Rows of `League.games` counted by spread and by season. Margins beyond `reach` are slips, left out."""
    games = games[(games["home_score"] - games["away_score"]).abs() <= reach]
    lined = games_with_spreads(games, sport)
    margins = lined["margin"] * np.where(lined["spread"] < 0, -1, 1)
    sizes = np.abs(whole(games["home_score"] - games["away_score"]))
    return [
        pd.crosstab(lined["spread"].abs(), margins).reindex(columns=range(-reach, reach + 1), fill_value=0),
        pd.crosstab(games["season"], sizes).reindex(columns=range(reach + 1), fill_value=0),
    ]
