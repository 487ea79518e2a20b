"""The standings as plain tables: alone, with the forecast beside them, and week by week."""

from contextlib import suppress
from typing import Any

import pandas as pd

from sportsreg_core.errors import MissingData
from sportsreg_core.games import League
from sportsreg_core.lines import Ratings, fit_ratings
from sportsreg_core.season.forecast import SeasonForecast, forecast_season
from sportsreg_core.season.gather import gather_season
from sportsreg_core.season.ranking import standings
from sportsreg_core.season.schedule import SeasonSchedule
from sportsreg_core.stats import evenly_spaced

_MOST_WEEKS = 20
# Each past week gets this share of the usual runs.
_EFFORT = 0.2


def league_table(
    league: League, season: int | None = None, week: int | None = None, **rules: Any
) -> pd.DataFrame:
    """A season's standings by team, in the league's own order; by default the latest, as it stands.

    The columns are `conference`, `division`, `played`, `wins`, `losses`, `ties`, `points`, `scored`,
    `allowed`, `record` (as it is printed), `place` in the conference, `division_place` and `seed`, which is
    the place of a team that would play on. Hockey has `overtime_losses` apart from `losses`. Teams that no
    tie-break separates go by name. `attrs["notes"]` says what was assumed. `rules` are as in
    `simulate_season`.

    >>> import sportsreg_core as sr
    >>> sr.league_table(sr.load_sample(), season=2018).loc["KC", ["record", "seed"]].tolist()
    ['12-4', np.int64(1)]
    """
    schedule = gather_season(league, season, week, **rules)
    table = standings(schedule).sort_values(["conference", "place"])
    table.attrs["notes"] = tuple(schedule.notes)
    return table


def season_table(
    league: League, season: int | None = None, week: int | None = None, **rules: Any
) -> pd.DataFrame:
    """The Season page's table, as `table_rows` gives it.

    Its `attrs` have a `title`, the `notes` on what was assumed, and by column and team whether each chance is
    `settled`.
    """
    schedule = gather_season(league, season, week, **rules)
    try:
        forecast = forecast_season(fit_ratings(league, use_lines=True), schedule)
        rows, notes = table_rows(schedule, forecast), forecast.notes
        rows.attrs["settled"] = forecast.settled.add_suffix("_chance").to_dict()
    except MissingData as too_early:
        rows, notes = table_rows(schedule), (*schedule.notes, str(too_early))
    sport = league.rules
    title = f"{league.sport or league.name} {sport.season_name(schedule.season)}"
    when = "" if week is None else f", going into {sport.week_name} {week}"
    # A spreadsheet would turn a record of 8-2 into a date, and its parts have columns of their own.
    rows = rows.drop(columns="record")
    rows.attrs |= {"title": title + when, "notes": notes}
    return rows


def table_rows(schedule: SeasonSchedule, forecast: SeasonForecast | None = None) -> pd.DataFrame:
    """By team, in the league's own order: its `place`, its results and `record`, and then any forecast.

    A league of several tables has each team's `group` first. The forecast is the `rating`, its `change` in a
    week, `forecast_wins` or `forecast_points` from `forecast_low` to `forecast_high`, and a column such as
    `title_chance` for each prize.
    """
    rules, table = schedule.rules, forecast.standings if forecast else standings(schedule)
    # A league in which division winners go through prints its table by division.
    group, place = ("division", "division_place") if rules.automatic else ("conference", "place")
    table = table.assign(group=table[group], place=table[place]).sort_values(["group", "place"])
    table = table.assign(draws=table["ties"], difference=table["scored"] - table["allowed"])
    table["win_share"] = (table["points"] / table["played"].where(table["played"] > 0)).round(3)
    record = ["wins", "draws", "losses"] if rules.sport_points.draws_first else ["wins", "losses", "ties"]
    columns = ["group", "place", "played", *record, "overtime_losses", "conference_wins", "conference_losses"]
    columns += ["scored", "allowed", "difference", "points", "win_share", "seed", "record"]
    needed = {
        "group": table["group"].any(),
        "ties": table["ties"].any(),
        "points": rules.points.unit == "points",
        "win_share": rules.points.unit == "wins" and not rules.conference_games_only,
        "seed": rules.automatic,
    }
    rows = table.filter([name for name in columns if needed.get(name, True)])
    if forecast is None:
        return rows
    totals = [] if schedule.regular_season_over else [forecast.unit, "low", "high"]
    chances = forecast.table[list(forecast.prizes)].add_suffix("_chance")
    parts = [forecast.table[["rating", "change"]], forecast.table[totals].add_prefix("forecast_"), chances]
    return rows.join(pd.concat(parts, axis=1))


def past_weeks(league: League, season: int) -> dict[int, str]:
    """The weeks of a season that have a result, with their names: "week 9", "round 9", or its first day."""
    games, sport = league.games[["season", "week", "date", "home_score"]], league.rules
    games = games[(games["season"] == season) & games["home_score"].notna()]
    first_days = games.groupby("week")["date"].min()
    if sport.daily and first_days.notna().all():
        return dict(zip(first_days.index, first_days.dt.strftime("%d %b %Y"), strict=True))
    return {week: f"{sport.week_name} {week}" for week in first_days.index}


def forecast_history(ratings: Ratings, now: SeasonForecast, before: int | None, **rules: Any) -> pd.DataFrame:
    """By `week` and `team`, each forecast's `table`, up to the one for `now`, which is going into `before`.

    A long season is sampled, and weeks with too few earlier results to rate the teams on are left out.
    """
    league, season, tables = ratings.league, now.schedule.season, dict[int, pd.DataFrame]()
    weeks = [week for week in past_weeks(league, season) if before is None or week < before]
    for week in (weeks[place] for place in evenly_spaced(len(weeks), _MOST_WEEKS) if weeks):
        with suppress(MissingData):
            schedule = gather_season(league, season, week, **rules)
            tables[week] = forecast_season(ratings, schedule, effort=_EFFORT).table
    tables[max(weeks, default=0) + 1] = now.table
    return pd.concat(tables, names=["week", "team"])
