"""Finds the games of rows that give no date, or that name only one team."""

from math import nan

import numpy as np
import pandas as pd

from sportsreg_core.games.matching.rows import KnownGames, meetings
from sportsreg_core.games.matching.teams import teams_called
from sportsreg_core.games.reading.choices import OtherLeague, day_number, day_text
from sportsreg_core.games.reading.games.game_set import UNNAMED_SEASON, GameSet
from sportsreg_core.stats import Ints

# How many days after the league's next game a line with no date can be for.
_DAILY_REACH, _WEEKLY_REACH = 2, 11
_WHEN = ("season", "day", "week")


def at_next_games(rows: GameSet, known: GameSet) -> GameSet:
    """Lines with no date, week or season, on their teams' next games. None goes to a game weeks away."""
    facts, old, sheet = rows.facts, known.facts, rows.sheet
    if not rows.lines or rows.played.any() or not np.isnan([facts[name] for name in _WHEN]).all():
        return rows
    unplayed, chosen = ~known.played & (old["forfeit"] != 1), sheet.choices.get("as_of")
    since = day_number(chosen) if chosen else np.nan_to_num(old["day"][known.played]).max(initial=0)
    if (coming := (old["day"] >= since) & (unplayed | bool(chosen))).any():
        reach = _DAILY_REACH if sheet.sport.daily else _WEEKLY_REACH
        coming &= old["day"] <= old["day"][coming].min() + reach
    elif rows.has_opponents or "number" in facts:
        return rows
    else:
        coming = unplayed & np.isnan(old["day"]) & np.isnan(old.get("guessed_day", nan))
    games = sorted(np.flatnonzero(coming).tolist(), key=lambda at: old["day"][at])
    teams = {at: (old["home"][at], old["away"][at]) for at in games}
    league = sheet.sport.name or None

    def next_game(first: str, second: str, event: tuple[str, ...]) -> int:
        fitting = [at for at in games if {first, second} <= {*teams[at], ""}]
        fitting = [at for at in fitting if all(teams_called(league, name, teams[at]) for name in event)]
        return min(fitting, key=lambda at: teams[at] != (first, second), default=-1)

    asked = list(zip(facts["home"], facts["away"], facts.get("event", [()] * len(rows)), strict=True))
    nexts = {each: next_game(*each) for each in set(asked)}
    found = np.array([nexts[each] for each in asked])
    if rows.has_opponents and np.mean(found >= 0) < 0.5 and not chosen:
        return rows  # it may be a past week's
    if len(days := [day for day in old["day"][found[found >= 0]] if day > 0]):
        sheet.assume("as_of", day_text(min(days)))
    if not chosen and found.max() >= 0:
        where = f"week {old['week'][found.max()]:.0f} of {old['season'][found.max()]:.0f}"
        sheet.note(f"it has no dates, and was joined to its teams' next games, up to {where}.")
    return _on_games(rows, known, found, "game in the next days")


def with_opponents(rows: GameSet, known: GameSet) -> GameSet:
    """Rows that name one team, as that team's known game of their date, week or number."""
    facts, old = rows.facts, known.facts
    games = pd.DataFrame({name: np.tile(old[name], 2) for name in _WHEN})
    games = games.assign(home=np.r_[old["home"], old["away"]], at=games.index % len(known))
    games = games.sort_values([*_WHEN, "at"])
    games["number"] = games.groupby(["season", "home"]).cumcount() + 1.0
    by = [fact for fact in ("day", "week", "number") if not np.isnan(facts.get(fact, nan)).all()][:1]
    if not by:
        raise rows.sheet.error("to be joined to games, it needs a date, a week or a game number.")
    has_seasons = not np.isnan(facts["season"]).any()
    if not has_seasons and len(np.unique(old["season"])) > 1:
        raise rows.sheet.question("it has no dates or season. Which season is it?", "season")
    keys = ["home", *by, "season"] if has_seasons else ["home", *by]
    wanted = pd.DataFrame({fact: facts[fact] for fact in keys})
    found = wanted.merge(games.drop_duplicates(keys, keep=False), "left", keys)["at"]
    return _on_games(rows, known, found.fillna(-1).to_numpy(int), "known game")


def _on_games(rows: GameSet, known: GameSet, found: Ints, what: str) -> GameSet:
    """The rows with the day and the other team of the known game that each is; -1 for none."""
    if (lost := found < 0).all():
        raise matches_nothing(rows, what, "Check its teams and dates.")
    facts = {name: known.facts[name][found] for name in (*_WHEN, "kickoff")}
    if not rows.has_opponents:
        home, away = known.facts["home"][found], known.facts["away"][found]
        facts["away"] = np.where(rows.facts["home"] == home, away, home)
        facts |= dict.fromkeys(("site", "home_score", "away_score"), np.full(len(rows), nan))
    reason = "no game was found to match, so it was left out. Check it, or give its date."
    return rows.with_facts(**facts).without(lost, reason)


def matches_nothing(rows: GameSet, what: str, advice: str) -> OtherLeague:
    """The error for a table that shares nothing with the known games."""
    example = rows.sheet.describe(rows.rows(range(len(rows)))[0])
    return OtherLeague(f"{rows.sheet.name}: none of its rows matches a {what} (such as {example}). {advice}")


def placed(games: GameSet, schedule: KnownGames | None) -> GameSet:
    """The games, with a season for those that give neither season nor date, and a week if they share one."""
    sheet, seasons, weeks = games.sheet, games.facts["season"], games.facts["week"]
    undated, given = np.isnan(games.facts["day"]), np.unique(seasons[~np.isnan(seasons)])
    if not (undated & np.isnan(seasons + weeks)).any():
        return games
    if np.isnan(seasons).any() and len(given) > 1:
        raise sheet.error("it has no date or season. Add one.", games.rows(np.isnan(seasons))[0])
    rows = meetings(games.facts, np.flatnonzero(undated))
    season, week = schedule.place(rows) if schedule else (None, None)
    labels = {game.season for game in schedule.games.values()} if schedule else {UNNAMED_SEASON}
    if len(given):
        season = given[0]
    elif season is None and labels == {UNNAMED_SEASON}:
        sheet.assume("season", season := UNNAMED_SEASON)
    elif season is None:
        cause = "it has no dates, and its games fit no one season of the other data. Which season is it?"
        raise sheet.question(cause, "season")
    else:
        sheet.assume("season", int(season))
        where = f"{season:.0f}" if week is None else f"week {week:.0f} of {season:.0f}"
        sheet.note(f"it has no dates; its games are those of {where}, and were joined there.")
    weeks = np.where(undated & np.isnan(weeks), nan if week is None else week, weeks)
    return games.with_facts(season=np.nan_to_num(seasons, nan=season), week=weeks)
