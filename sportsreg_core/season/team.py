"""One team's season: whether its record is real, where its luck has been, and the games that it has left."""

from contextlib import suppress
from dataclasses import dataclass

import numpy as np
import pandas as pd
import scipy

from sportsreg_core.errors import MissingData
from sportsreg_core.games.league import League
from sportsreg_core.games.metrics import named_metrics
from sportsreg_core.lines.ratings import Ratings
from sportsreg_core.margins.model import MarginModel
from sportsreg_core.reversion.team_season import follow_season
from sportsreg_core.season.forecast import SeasonForecast
from sportsreg_core.stats.estimate import BAND, Estimate, z_score

_MOST_STATS = 10
_LUCKY_STATS = ["close_game_win_pct", "turnover_margin", "fumble_recovery_pct", "scoring_margin"]


@dataclass(frozen=True)
class RecordCheck:
    """A team's record beside its true level, both as win% or both as league points a game."""

    pace: float
    """NaN before its first game."""
    talent: Estimate
    """Against an average team."""
    rating: Estimate
    rank: int

    @property
    def verdict(self) -> str:
        """Whether the record "flatters" the team, "undersells" it or "fits" it."""
        if self.pace > self.talent.high:
            return "flatters"
        return "undersells" if self.pace < self.talent.low else "fits"


def check_record(forecast: SeasonForecast, team: str) -> RecordCheck:
    """Set a team's results so far against what its rating says."""
    number, strengths, schedule = forecast.team_number(team), forecast.strengths, forecast.schedule
    edge, sd = strengths.rating[number], strengths.sd[number]
    edges = edge + np.array([0, -1, 1]) * z_score(BAND) * sd
    # Doubt about the team draws its expected win rate towards a half.
    win_rates = scipy.special.ndtr(edges / [np.hypot(1, sd), 1, 1])
    talent, rating = (
        Estimate(value, low, high, BAND)
        for value, low, high in (
            schedule.rules.points.per_game(win_rates, strengths.level_rate),
            edges * strengths.noise_sd,
        )
    )
    games = schedule.count(~schedule.coming & ~schedule.playoff)[number]
    earned = forecast.standings["points"].iloc[number] + schedule.teams["deduction"].iloc[number]
    rank = 1 + int((forecast.standings["rating"] > forecast.standings["rating"].iloc[number]).sum())
    return RecordCheck(earned / games if games else np.nan, talent, rating, rank)


def team_results(league: League, season: int, team: str) -> pd.DataFrame:
    """A team's games so far, with its `margin`, its closing `line`, and the `cover`: their sum."""
    rows = league.team_games
    rows = rows[(rows["season"] == season) & (rows["team"] == team) & rows["played"]]
    margin = rows["points_for"] - rows["points_against"]
    games = rows[["game_number", "week", "opponent", "points_for", "points_against"]]
    return games.assign(
        venue=rows["side"].mask(rows["neutral"], "neutral"),
        margin=margin,
        line=0 - rows["market_margin"],
        cover=margin - rows["market_margin"],
    )


def spread_record(results: pd.DataFrame) -> tuple[int, int, int]:
    """Covers, failures to cover and pushes, in the games of `team_results` that had a line."""
    cover = results["cover"]
    return int((cover > 0).sum()), int((cover < 0).sum()), int((cover == 0).sum())


def games_left(
    forecast: SeasonForecast, ratings: Ratings, predicted: pd.DataFrame, model: MarginModel | None, team: str
) -> pd.DataFrame:
    """A team's listed games to come, from its own side, with the figures that `predict_games` has for them.

    `rating_gap`, `home_advantage` and `other` (rest and starters) make the `expected_margin`, a mean. The
    `chance` is that of a win, beside that of a `draw`. A `model` adds the `fair_line`, as a book prints it.
    """
    schedule, strengths = forecast.schedule, forecast.strengths
    own = (schedule.sides == forecast.team_number(team)).any(axis=0)
    own &= schedule.coming & schedule.games.index.isin(ratings.league.games.index)
    games, (home, away) = schedule.games[own], schedule.sides[:, own]
    sign = np.where(games["home"] == team, 1, -1)
    gap = sign * (strengths.rating[home] - strengths.rating[away]) * strengths.noise_sd
    venue = sign * ~games["neutral"] * ratings.home_advantage(np.array([schedule.slate]))[0]
    predicted = predicted.loc[games.index]
    expected = sign * predicted["margin"]
    table = pd.DataFrame(games, columns=["week", "date"]).assign(
        opponent=games["away"].where(sign > 0, games["home"]),
        venue=np.where(games["neutral"], "neutral", np.where(sign > 0, "home", "away")),
        rating_gap=gap,
        home_advantage=venue,
        other=(expected - gap - venue).round(6),
        expected_margin=expected,
    )
    if model is not None:
        views = model.distributions(expected_margin=predicted["margin"], playoff=games["playoff"])
        table["fair_line"] = 0 - sign * views.fair_margin
    return table.assign(
        chance=predicted["home_win"].where(sign > 0, predicted["away_win"]), draw=predicted["draw"]
    )


def stats_against_talent(league: League, season: int) -> pd.DataFrame:
    """A row for each `team` and stat (`label`): its `figure` this season, and its `talent`, `low` and `high`.

    `luck` is the gap between the two in SDs of the gaps of all teams, above 0 where the figure is the better.
    """
    metrics = sorted(named_metrics(league), key=lambda each: (each.name not in _LUCKY_STATS, each.is_defence))
    tables = []
    for metric in metrics[:_MOST_STATS]:
        with suppress(MissingData):
            table = follow_season(league, metric.name, season).so_far().rename(columns={"so_far": "figure"})
            luck = metric.better * table["gap"] / table["gap"].std()
            tables.append(table[["talent", "low", "high", "figure"]].assign(label=metric.label, luck=luck))
    if not tables:
        return pd.DataFrame(columns=["team", "label", "luck"])
    return pd.concat(tables).dropna(subset="luck").reset_index()
