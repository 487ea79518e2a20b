"""The luck table: each team's record beside the one that its scoring deserves, and what to expect now."""

from contextlib import suppress

import numpy as np
import pandas as pd
import scipy

from sportsreg_core.errors import MissingData
from sportsreg_core.games import League, known_sports
from sportsreg_core.games.metrics import Metric, named_metrics
from sportsreg_core.hot_starts.results import SeasonResults, season_results
from sportsreg_core.reversion import follow_season
from sportsreg_core.season.forecast import SeasonForecast, simulate_season
from sportsreg_core.season.team import true_levels
from sportsreg_core.stats import Floats

_MOST_STATS = 3


def luck_table(league: League, season: int | None = None, week: int | None = None) -> pd.DataFrame:
    """By team, luckiest first: a season as it stands or going into `week`; by default the latest.

    The printed `record` is followed by its `games`, `wins`, `losses`, `ties` and hockey's `overtime_losses`.
    `expected_wins` are those usual for the team's scoring margin, and `luck` is its wins (a tie is half of
    one) less those, or its `points` less `expected_points`. The `close_record` has `close_wins` and so on.

    Then come the `talent` (true level) and the `rest` of the season as win rates or points a game, the
    `games_left` and the `final` total; `_low` to `_high` hold 80%. Each of the sport's luckiest stats has its
    figure, its `<name>_talent`, and its `<name>_real`: the share that is real after so many games.

    >>> import sportsreg_core as sr
    >>> table = sr.luck_table(sr.load_sample(), season=2019)
    >>> table.loc["GB", "record"], round(table.loc["GB", "luck"])
    ('13-3', 3)
    """
    return tabulate_luck(league, simulate_season(league, season=season, week=week), week)


def tabulate_luck(
    league: League, forecast: SeasonForecast, week: int | None = None, *, with_stats: bool = True
) -> pd.DataFrame:
    """`luck_table` from the forecast that was made going into that week. The stats take the longest."""
    schedule, table = forecast.schedule, _record_luck(league, forecast)
    left = pd.Series(schedule.count(schedule.coming & ~schedule.playoff), schedule.teams.index)
    final = forecast.table[[forecast.unit, "low", "high"]]
    rest = (final[forecast.unit] - forecast.standings["points"]) / left.where(left > 0)
    table = table.join(true_levels(forecast).filter(like="talent")).assign(games_left=left, rest=rest)
    table[["final", "final_low", "final_high"]] = final
    known = league.as_of(schedule.season, week) if with_stats and week is not None else league
    for metric in lucky_metrics(league) if with_stats else ():
        with suppress(MissingData):
            stat = follow_season(known, metric.name, schedule.season).so_far()
            for column, suffix in (("so_far", ""), ("talent", "_talent"), ("real_share", "_real")):
                table[metric.name + suffix] = stat[column]
    return table


def _record_luck(league: League, forecast: SeasonForecast) -> pd.DataFrame:
    schedule, points = forecast.schedule, forecast.schedule.rules.points
    if not (~schedule.coming & ~schedule.playoff).any():
        raise MissingData("No game had been played by then, so there is no luck to measure yet.")
    season = league.seasons(schedule.season)
    results = season_results(season)
    results = results.only(season.team_games["slate"].to_numpy()[results.rows] < schedule.slate)
    records, games = results.records().set_index("team"), results.played
    table = records.assign(games=games, record=forecast.standings["record"])
    table = table[["record", "games", *points.columns]]

    def deserved(actual: Floats, per_game: Floats) -> Floats:
        # One team's luck is another's, so the league's adds up to nothing.
        return np.asarray(games * per_game * actual.sum() / (games @ per_game))

    rates, earned = (_usual_win_rates(results), forecast.strengths.level_rate), points.totals(records)
    if points.unit == "points":
        _, win_chance = points.chances(*rates)[0]
        table = table.assign(expected_wins=deserved(table["wins"].to_numpy(), win_chance), points=earned)
    table[f"expected_{points.unit}"] = expected = deserved(earned, points.per_game(*rates))
    table["luck"] = earned - expected
    is_close = season.metric("close_game_win_pct").notna().to_numpy()[results.rows]
    close = results.only(is_close).records().set_index("team")[points.columns]
    table["close_record"] = [schedule.rules.sport_points.record(*record) for record in close.to_numpy()]
    table = table.join(close.add_prefix("close_"))
    return table[table.index.isin(schedule.teams.index)].sort_values("luck", ascending=False)


def lucky_metrics(league: League) -> list[Metric]:
    """The stats that decide the sport's games and are mostly luck, as far as the league has them."""
    sports = [league.rules] if league.sport else known_sports().values()
    names = dict.fromkeys(name for sport in sports for name in sport.lucky_stats)
    metrics = {metric.name: metric for metric in named_metrics(league)}
    return [metrics[name] for name in names if name in metrics][:_MOST_STATS]


def _usual_win_rates(results: SeasonResults) -> Floats:
    """Phi(average margin / scale) for each team, at the scale that best fits the teams' own win rates.

    That is the Pythagorean formula's job, with no exponent to look up for each sport and era.
    """
    margins, won = np.nansum([results.margins, results.values("win_pct")], axis=2) / results.played.clip(1)
    usual_margin = np.sqrt(np.nanmean(results.margins**2)) or 1.0
    # Over whole seasons it is 0.83 to 0.93 of the usual margin in six sports; a few games could say anything.
    rates = scipy.special.ndtr(margins / (usual_margin * np.linspace(0.7, 1.1, 4001)[:, None]))
    return np.asarray(rates[((rates - won) ** 2).sum(axis=1).argmin()])
