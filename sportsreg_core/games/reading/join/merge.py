"""Joins one table's games to those known so far. Where they disagree, the known games win."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from math import nan

import numpy as np
import pandas as pd

from sportsreg_core.errors import DataError
from sportsreg_core.games.audit import Facts
from sportsreg_core.games.reading.choices import OtherLeague, Question
from sportsreg_core.games.reading.games.game_set import UNNAMED_SEASON, GameSet, Meeting, filled_in, meetings
from sportsreg_core.games.reading.join.matching import KnownGames
from sportsreg_core.games.reading.join.signs import settle_lines
from sportsreg_core.games.reading.names import TeamNames
from sportsreg_core.games.reading.notes import Notebook, Notes
from sportsreg_core.games.reading.pairing import pair_names, renamed
from sportsreg_core.games.sports import Sport
from sportsreg_core.games.teams import likeness, team_name
from sportsreg_core.stats.estimate import Bools, Floats, Ints
from sportsreg_core.words import listed

_DISAGREEMENTS = {
    "score": "gives this game a different score",
    "day": "has this game on a different day",
    "host": "has the other team at home",
}


def with_known_names(games: GameSet, known: GameSet, names: TeamNames) -> tuple[GameSet, Notes]:
    """The games with their teams named as the known games name them, where that is clear."""
    book, teams = Notebook(games.source.table.name), known.teams
    strangers = names.strangers(games.teams, [*teams, *games.source.choices.get("names", {})])
    if not strangers:
        return games, ()
    spelled = partial(team_name, names.league)
    paired = pair_names(games.facts, known.facts, strangers, spelled)
    if paired:
        pairs = "; ".join(f"{name} is {team}" for name, team in paired.items())
        book.note(f"names were paired with the known teams: {pairs}.")
    if games.played.any() and not np.isin(games.facts["season"], known.facts["season"]).any():
        strangers = set(paired)  # another season has its own teams
    for name in sorted(strangers)[:200]:
        if name in paired:
            book.assume("names", paired[name], name)
        else:
            rows = games.rows((games.facts["home"] == name) | (games.facts["away"] == name))
            likeliest = sorted(teams, key=lambda team: (-likeness(name, spelled(team)), team))
            book.unpaired(name, rows, likeliest[:5])
    if left := sorted(strangers - paired.keys()):
        book.note(f"these names are none of the known teams: {listed(left, 20)}.")
    home, away = (renamed(games.facts[side], paired) for side in ("home", "away"))
    games = replace(games, logged=frozenset(paired.get(team, team) for team in games.logged))
    return games.with_facts(home=home, away=away).without(home == away), book.notes


def join_games(
    known: GameSet | None, games: GameSet, sport: Sport | None, *, in_use: bool
) -> tuple[GameSet, Notes]:
    """The known games with all that this table adds. With a league `in_use`, the table must belong to it."""
    book = Notebook(games.source.table.name)
    if known is None:
        return settle_lines(_placed(games, None, book), 0, sport, book), book.notes
    schedule = KnownGames(known.facts, games.facts, sport)
    games = _placed(games, schedule, book)
    seen = meetings(games.facts)
    found = schedule.match(seen)
    matched = found >= 0
    _note_disagreements(
        games, {at: (seen[at], schedule.games[found[at]]) for at in np.flatnonzero(matched).tolist()}, book
    )
    new = _further_games(known, games, ~matched, sport)
    lost = ~matched & ~new

    def such_as(where: Bools) -> str:
        return f"(such as {listed(' v '.join(seen[at].pair) for at in np.flatnonzero(where)[:2])})"

    if lost.all() or (in_use and not matched.any() and _are_strangers(known, games)):
        advice = "Check its seasons and team names, or use it on its own."
        raise OtherLeague(f"{book.file}: none of its rows matches a known game {such_as(~matched)}. {advice}")
    book.note("these games were in no other file, and were added.", games.rows(new & matched.any()))
    text = f"no game was found to match, so they were left out {such_as(lost)}."
    book.note(text, games.rows(lost), left_out=True)
    if not (new.any() or games.stats or games.lines):
        book.note("it has no further games, and no column was taken for a stat, a line or a model.")
    joined = _merged(known, games, np.where(new, len(known) + np.cumsum(new) - 1, found))
    return settle_lines(joined, len(known.lines), sport, book), book.notes


def _are_strangers(known: GameSet, games: GameSet) -> bool:
    """Whether under half of the teams are shared. A few teams' logs may have any others added to them."""
    return not known.logged and 2 * len(games.teams & known.teams) < min(len(games.teams), len(known.teams))


def _merged(known: GameSet, games: GameSet, places: Ints) -> GameSet:
    """The known games with their gaps filled from the table's, each of which goes to its place, or -1."""
    count, shared = max(len(known), places.max() + 1), (places >= 0) & (places < len(known))
    at = np.where(shared, places, 0)
    opposite = shared & (games.facts["home"] != known.facts["home"][at])
    # The table that says who was at home has its way.
    overrules = opposite & np.isnan(known.facts["site"][at]) & ~np.isnan(games.facts["site"])
    known = known.turned(np.isin(np.arange(len(known)), at[overrules]))
    games = games.turned(opposite & ~overrules)

    def both(old: Facts, added: Facts) -> Facts:
        # What the table lacks needs only room for its further games.
        lacking = {name: each[:0] for name, each in old.items() if count > len(known)}
        merged = dict(old)
        for name, each in {**lacking, **added}.items():
            merged[name] = filled_in(old.get(name), count, places[: len(each)], each)
        return merged

    return GameSet(
        games.sheet,
        both(known.facts, {**games.facts, "site": np.abs(games.facts["site"])}),
        np.append(places, -1)[games.game_of_row],
        both(known.stats, games.stats),
        (*known.lines, *(line.moved(places) for line in games.lines)),
        {**games.aliases, **known.aliases},
        known.logged | games.logged,
    )


def _note_disagreements(
    games: GameSet, matched: Mapping[int, tuple[Meeting, Meeting]], book: Notebook
) -> None:
    for fact, text in _DISAGREEMENTS.items():
        given = {at: (getattr(game, fact), getattr(known, fact)) for at, (game, known) in matched.items()}
        differing = [at for at, (ours, theirs) in given.items() if ours and theirs and ours != theirs]
        book.note(f"another file {text}, and was followed.", games.rows(differing))


def _further_games(known: GameSet, games: GameSet, unmatched: Bools, sport: Sport | None) -> Bools:
    """Which games that matched nothing are further games, and not stray rows of stats or lines."""
    if not unmatched.any():
        return unmatched
    old, new, weekly = known.facts, games.facts, bool(sport and sport.weekly)
    further = unmatched & ~_are_busy(old, new, old["day"], new["day"])
    if weekly:
        weeks = [
            np.where(each["playoff"] == 1, nan, each["week"] + 1000 * each["season"]) for each in (old, new)
        ]
        further &= ~_are_busy(old, new, *weeks)
    if games.played.any() or not known.played.any():
        return further
    # A game to come lies after the last result, and where its teams' schedules are not known yet.
    last_days = (
        pd.Series(np.tile(old["day"], 2)).groupby(np.r_[old["home"], old["away"]]).max().fillna(-np.inf)
    )
    last = np.minimum(*(last_days.reindex(new[side]).to_numpy() for side in ("home", "away")))
    beyond = (new["day"] > np.nan_to_num(old["day"][known.played]).max()) & (last < new["day"] - 3 * weekly)
    ahead = new["season"] - old["season"][known.played].max()
    soon = (ahead >= 0) & ((ahead <= 1) | (new["season"] % 1 > 0))
    return np.asarray(further & beyond & soon & (not games.stats))


def _are_busy(old: Facts, new: Facts, old_times: Floats, new_times: Floats) -> Bools:
    """Whether either team of each new game already has an old one at that time."""
    near, sides = np.isin(old_times, new_times), ("home", "away")
    busy = {slot for side in sides for slot in zip(old[side][near], old_times[near].tolist(), strict=True)}
    slots = zip(new["home"], new["away"], new_times.tolist(), strict=True)
    return np.array([(home, when) in busy or (away, when) in busy for home, away, when in slots])


def _placed(games: GameSet, schedule: KnownGames | None, book: Notebook) -> GameSet:
    """The games, with a season for those that give neither season nor date, and a week if they share one."""
    seasons, weeks = games.facts["season"], games.facts["week"]
    undated = np.isnan(games.facts["day"])
    if not (undated & np.isnan(seasons + weeks)).any():
        return games
    given = np.unique(seasons[~np.isnan(seasons)])
    if np.isnan(seasons).any() and len(given) > 1:
        row = games.rows(np.isnan(seasons))[0]
        raise DataError(f"{book.file}, row {row}: it has no date or season. Add one.")
    season, week = (
        schedule.place(meetings(games.facts, np.flatnonzero(undated))) if schedule else (None, None)
    )
    labels = {game.season for game in schedule.games.values()} if schedule else {UNNAMED_SEASON}
    if len(given):
        season = given[0]
    elif season is None and labels == {UNNAMED_SEASON}:
        book.assume("season", season := UNNAMED_SEASON)
    elif season is None:
        cause = "it has no dates, and its games fit no one season of the other data. Which season is it?"
        raise Question(book.file, cause, "season")
    else:
        book.assume("season", int(season))
        where = f"{season:.0f}" if week is None else f"week {week:.0f} of {season:.0f}"
        book.note(f"it has no dates; its games are those of {where}, and were joined there.")
    weeks = np.where(undated & np.isnan(weeks), nan if week is None else week, weeks)
    return games.with_facts(season=np.nan_to_num(seasons, nan=season), week=weeks)
