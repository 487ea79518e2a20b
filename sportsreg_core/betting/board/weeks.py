"""Which week or day the board shows, and its games."""

from collections import Counter
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from functools import cached_property

import numpy as np
import pandas as pd

from sportsreg_core.errors import MissingData
from sportsreg_core.games import TYPED_BOOK, League

_ENOUGH_GAMES = 200


@dataclass(frozen=True, eq=False)
class BoardPeriod:
    """The games of one week or one day, and the time at which they are priced."""

    season: int
    week: int
    day: date | None
    name: str
    """Such as "week 14 of 2025" or "Thu 4 Dec 2025"."""
    games: pd.DataFrame
    """Rows of `League.games` in order of play, with a `label` and a `start`."""
    at: pd.Timestamp | None
    """None where each game is shown as it stood at its start."""
    live: bool
    """Whether the games can be bet now."""
    left_out: int
    """The number of the period's games that had started by then."""

    @property
    def when(self) -> str:
        """The name with "in" or "on" before it."""
        return f"{'on' if self.day else 'in'} {self.name}"

    @cached_property
    def is_over(self) -> bool:
        """Whether the games are shown with their results."""
        return self.at is None and bool(self.games["home_score"].notna().any())


def is_daily(league: League) -> bool:
    """Whether teams play several times a week, so that a board shows a day's games and not a week's."""
    games = league.games.tail(1000)
    if games.empty or league.games["date"].isna().any():
        return False
    if league.rules.name:
        return league.rules.daily
    weeks = games["date"].dt.to_period("W").to_numpy()
    plays = pd.DataFrame({"week": np.tile(weeks, 2), "team": np.r_[games["home"], games["away"]]})
    return bool(plays.value_counts().mean() > 1.75)


def listed_games(league: League) -> pd.DataFrame:
    """The rows of `league.games` that a schedule or a feed lists, with their `start`.

    A guessed pairing serves the simulation only. One that a feed has given a start is real, but its week is
    still a guess, so such games are numbered on from the last real week, seven days at a time.
    """
    games = league.games.assign(start=league.starts)
    guessed = games["date_estimated"]
    if not guessed.any():
        return games
    fed, real = games[guessed & games["start"].notna()], games[~guessed]
    last_week = real["week"][real["season"] == games["season"].max()].to_numpy().max(initial=0)
    weeks = last_week + 1 + (fed["start"] - fed["start"].min()).dt.days // 7
    return pd.concat([real, fed.assign(week=weeks, date=fed["start"].dt.tz_localize(None).dt.normalize())])


def weeks_of(league: League, season: int) -> list[int]:
    """The weeks of a season that have games, in order."""
    games = listed_games(league)
    return sorted(set(games["week"][games["season"] == season].tolist()))


def days_of(league: League, season: int) -> list[date]:
    """The days of a season that have games, in order."""
    games = listed_games(league)
    return sorted(set(games["date"][games["season"] == season].dt.date))


def opening_period(league: League, now: datetime) -> tuple[int, int, date | None]:
    """The season, week and, in a daily sport, day of the next game to start, or else of the last."""
    games, daily = listed_games(league), is_daily(league)
    season, week = coming_week(games)
    is_open = _open_games(league, games, now)[2]
    in_week = (games["season"] == season) & (games["week"] == week)
    # A day's board opens on the next game, but a Monday game does not hold up the next week's.
    choices = games[is_open & (in_week | daily)], games[is_open], games[in_week].tail(1)
    game = next(rows for rows in choices if len(rows)).iloc[0]
    return int(game["season"]), int(game["week"]), game["date"].date() if daily else None


def board_period(league: League, now: datetime, season: int, when: int | date) -> BoardPeriod:
    """A week's or a day's games that have not started; if there are none, all of them as they closed."""
    games, day = listed_games(league), when if isinstance(when, date) else None
    in_season = games["season"] == season
    chosen = in_season & (games["date"].dt.normalize() == pd.Timestamp(day) if day else games["week"] == when)
    if not chosen.any():
        raise MissingData(f"There is no game {f'on {day}' if day else f'in week {when} of {season}'}.")
    week = int(games["week"][chosen].max())
    at, live, shown = None, False, chosen
    if games["home_score"][chosen].isna().any():
        at, live, is_open = _open_games(league, games, now)
        if (chosen & is_open).any():
            shown = chosen & is_open
            if not day and (season, week) == coming_week(games) and at is not None:
                shown |= is_open & in_season & (games["week"] == week - 1)
        else:
            # A game in play has neither a price nor a result.
            at, live, shown = None, False, chosen & (games["home_score"].notna() | (not live))
    if not shown.any():
        raise MissingData("All those games have started, and the data has no result of them yet.")
    week_name = f"{league.rules.week_name} {week} of {league.rules.season_name(season)}"
    name, left_out = f"{day:%a} {day.day} {day:%b %Y}" if day else week_name, int((chosen & ~shown).sum())
    return BoardPeriod(season, week, day, name, _labelled(games[shown]), at, live, left_out)


def coming_period(league: League, at: pd.Timestamp | None, within: timedelta | None = None) -> BoardPeriod:
    """The games that have prices and had not started at a time; with no time, those without a result."""
    games, started_by = listed_games(league), league.started_by
    coming = league.games["home_score"].isna() if at is None else league.open_at(at) | (started_by > at)
    if at and within:
        coming = league.open_at(at) & (league.likely_starts < at + within)
        # A time that is kept to the minute must not hide the prices of a moment ago.
        at = pricing_time(league, at)[0]
    rows = games[coming.reindex(games.index) & games.index.isin(league.quotes["game"].unique())]
    season, week = rows[["season", "week"]].iloc[0] if len(rows) else (0, 0)
    return BoardPeriod(season, week, None, "the coming games", _labelled(rows), at, True, 0)


def pricing_time(league: League, now: datetime) -> tuple[pd.Timestamp | None, bool]:
    """The time to price a league's coming games at, and whether that is now.

    Data in which everything has started, or whose dates are made up, stands as at its newest quote.
    """
    seen = league.quotes["time"][league.quotes["book"] != TYPED_BOOK].max()
    newest = None if pd.isna(seen) else seen
    if league.simulated or not league.open_at(now).any():
        return newest, False
    return pd.Timestamp(max(now, newest or now)), True


def _open_games(
    league: League, games: pd.DataFrame, now: datetime
) -> tuple[pd.Timestamp | None, bool, "pd.Series[bool]"]:
    """The `pricing_time`, and which of these games were then still to start."""
    at, live = pricing_time(league, now)
    is_open = games["home_score"].isna() if at is None else league.open_at(at).reindex(games.index)
    # Games that were never played, long ago, are not coming.
    return at, live, is_open & (games["season"] >= coming_week(games)[0])


def coming_week(games: pd.DataFrame) -> tuple[int, int]:
    """The season and week that are next to be played; where nothing is, the last that was.

    A week is over once most of it is, so that a Monday game does not hold up Thursday's board.
    """
    if games.empty:
        raise MissingData("This data has no games, so there are no lines to predict.")
    played = games["home_score"].notna().to_numpy()
    seasons, slates = games["season"].to_numpy(), games["slate"].to_numpy()
    latest_result = slates[played].max(initial=-1)
    # Games that were never played, long ago, are not coming.
    recent = seasons >= seasons[slates >= latest_result].min()
    keys = np.column_stack([seasons, games["week"]])[recent]
    weeks, week = np.unique(keys, axis=0, return_inverse=True)
    sizes, results = np.bincount(week), np.bincount(week, played[recent])
    unfinished = (np.bincount(week, slates[recent] >= latest_result) > 0) & (results < sizes)
    season, number = [*weeks[unfinished & (2 * results < sizes)], *weeks[unfinished], weeks[-1]][0]
    return int(season), int(number)


def _labelled(games: pd.DataFrame) -> pd.DataFrame:
    rows = games.sort_values(["date", "start", "slate"], kind="stable")
    labels, meetings = [], Counter[str]()
    for away, home, neutral in zip(rows["away"], rows["home"], rows["neutral"], strict=True):
        label = f"{away} {'v' if neutral else 'at'} {home}"
        meetings[label] += 1
        labels.append(label if meetings[label] == 1 else f"{label} ({meetings[label]})")
    return rows.assign(label=labels)


def refit_week(league: League, season: int, week: int) -> int | None:
    """The week before which the board's models are fitted; None for the start of the season.

    One fit serves a season's past weeks, if earlier seasons are enough. Games that can still be bet on get
    a fit on all those before them.
    """
    games = league.games
    seasons, unplayed = games["season"].to_numpy(), games["home_score"].isna().to_numpy()
    too_few = (~unplayed[seasons < season]).sum() < _ENOUGH_GAMES
    due = games["week"].to_numpy()[(seasons == season) & (unplayed | too_few)]
    return max(due[due <= week].tolist(), default=None)
