"""The games that a curve is fitted on: each result, with what was known before it."""

from __future__ import annotations

import numpy as np
import pandas as pd

from sportsreg_core.errors import MissingData, SportsRegError
from sportsreg_core.games import Sport, sport_facts
from sportsreg_core.margins.market import market_on_margins, market_on_totals
from sportsreg_core.margins.model import FittedOn, Source
from sportsreg_core.stats import Floats, Ints
from sportsreg_core.stats.distribution import whole

# Whichever is shorter: a league with long seasons can afford to follow its changes sooner.
HALF_LIFE_SEASONS, HALF_LIFE_GAMES = 8, 2400
# What a game still counts for once the scoring rules have changed; chosen on the NFL's change of 1994.
OLD_RULES_WEIGHT = 0.35
FEWEST_GAMES = 10
# A sport's usual SD counts as this many games.
USUAL_SD_GAMES = 20
WIDEST_SD = 80


def training_games(
    games: pd.DataFrame, sport_name: str | None, away_sign: int, expected: pd.Series[float] | None = None
) -> tuple[pd.DataFrame, float]:
    """The games to fit on, in time order, and the SD of their results about what was expected.

    A `result` is home score + `away_sign` x away score: -1 gives the margin, +1 the total. Its `point` is its
    line, and `share` the market's win / (win + loss) for a bet on more. Where lines are few there is no
    share, and the point is the `expected` result by game id. Each game has its `season` and a `weight` too.
    """
    if not isinstance(expected, pd.Series | None):
        raise SportsRegError("Give what was expected of the games as a Series on league.games.index.")
    sport, scores = sport_facts(sport_name), games["home_score"] + away_sign * games["away_score"]
    points, shares = market_on_margins(games, sport_name) if away_sign < 0 else market_on_totals(games)
    usual_sd = (sport.margin_sd if away_sign < 0 else sport.total_sd) or 0
    table = games[["season", "home", "away"]].assign(result=scores, point=points, share=shares, weight=1.0)
    table = table[np.isfinite(scores)]
    if len(table) < FEWEST_GAMES and not (usual_sd and away_sign < 0):
        raise MissingData(
            f"Chances for this league need the final scores of at least {FEWEST_GAMES} games, "
            f"and there are {len(table)}."
        )
    if table.empty:
        return table.astype({"result": int}), usual_sd
    if has_enough_lines(games, points):
        table = table[np.isfinite(table["point"])]
    elif expected is None:
        table = table.assign(point=_expected_from_other_games(table, away_sign), share=np.nan)
    else:
        table = table.assign(point=expected.reindex(table.index).fillna(table["result"].mean()), share=np.nan)

    # One score of 210 for 21 would widen the whole curve; no real game misses by eight SDs.
    misses = (table["result"] - table["point"]).abs()
    sound = misses <= 8 * max(misses.quantile(0.9, interpolation="lower") / 1.645, usual_sd or 1)
    table, prior = table[sound], USUAL_SD_GAMES if usual_sd else 0
    weights = _recency(table["season"].to_numpy(), sport)
    sd = max(((weights @ misses[sound] ** 2 + prior * usual_sd**2) / (weights.sum() + prior)) ** 0.5, 0.7)
    if sd > WIDEST_SD or np.ptp(table[["result", "point"]].to_numpy()) > 12 * WIDEST_SD:
        raise MissingData("These scores vary by hundreds of points, too widely to give each its own chance.")
    return table.assign(result=whole(table["result"]), weight=weights), float(sd)


def fitted_on(table: pd.DataFrame) -> FittedOn:
    """What to tell users of these training games."""
    seasons = table["season"].tolist() or [0]
    source: Source = "lines" if table["share"].count() else "results"
    return FittedOn(source, len(table), (min(seasons), max(seasons)))


def has_enough_lines(games: pd.DataFrame, lines: Floats) -> bool:
    """Whether so many of the results have a line that a curve is fitted about those."""
    played = games["home_score"].notna().to_numpy()
    return bool(np.isfinite(lines[played]).sum() >= min(500, played.sum() / 2))


def _recency(seasons: Ints, sport: Sport) -> Floats:
    """1 for the latest season, and less for each older one."""
    longest_season = np.unique(seasons, return_counts=True)[1].max()
    half_life = min(HALF_LIFE_SEASONS, HALF_LIFE_GAMES / longest_season)
    era = np.searchsorted(sport.scoring_changes, seasons, side="right")
    return np.asarray(0.5 ** ((seasons.max() - seasons) / half_life) * OLD_RULES_WEIGHT ** (era.max() - era))


def _expected_from_other_games(table: pd.DataFrame, away_sign: int) -> Floats:
    """A stand-in for a line: the regression of each result on its teams' other games that season.

    Without it the gaps between teams would count as luck, and the curve would be too wide.
    """
    mean = table["result"].mean()
    if len(table) < 3 * FEWEST_GAMES:
        return np.full(len(table), mean if away_sign > 0 else 0.0)
    excess = table["result"].to_numpy() - mean
    sides = pd.Series(np.r_[excess, away_sign * excess])
    by_team = sides.groupby([np.tile(table["season"], 2), np.r_[table["home"], table["away"]]])
    others = (by_team.transform("sum") - sides) / (by_team.transform("size") + 5)
    home, away = others.to_numpy().reshape(2, -1)
    gap = home + away_sign * away
    return np.asarray(mean + np.clip(gap @ excess / max(gap @ gap, 1e-9), 0, 1.5) * gap)
