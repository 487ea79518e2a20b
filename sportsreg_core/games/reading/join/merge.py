"""Joins one table's games to those known so far. Where they disagree, the known games win."""

from dataclasses import replace
from functools import partial
from math import nan

import numpy as np
import pandas as pd

from sportsreg_core.games.audit import Facts
from sportsreg_core.games.matching.pairing import pair_names, renamed
from sportsreg_core.games.matching.rows import KnownGames, meetings
from sportsreg_core.games.matching.teams import likeliest_teams, teams_called
from sportsreg_core.games.reading.games.fold import fold_rows
from sportsreg_core.games.reading.games.game_set import GameSet, filled_in
from sportsreg_core.games.reading.join.seasons import without_preseason
from sportsreg_core.games.reading.join.signs import settle_lines
from sportsreg_core.games.reading.join.undated import at_next_games, matches_nothing, placed, with_opponents
from sportsreg_core.games.reading.names import not_franchises
from sportsreg_core.games.teams import are_twins, team_name
from sportsreg_core.stats.estimate import Bools, Floats, Ints

_MOST_NAMES = 200
_DISAGREEMENTS = {
    "score": "gives this game a different score",
    "day": "has this game on a different day",
    "host": "has the other team at home",
}


def _with_known_names(games: GameSet, known: GameSet) -> GameSet:
    """The games with their teams named as the known games name them, where that is clear."""
    teams, sheet, league = sorted(known.teams), games.sheet, games.sheet.sport.name or None
    if not (strangers := not_franchises(league, games.teams - {*teams, *sheet.choices.get("names", {})})):
        return games
    paired, home, away = {}, games.facts["home"], games.facts["away"]
    for name in strangers[:_MOST_NAMES]:
        called = teams_called(league, name, teams) or [team for team in teams if are_twins(name, team)]
        met = {*home[away == name], *away[home == name]}
        # In a list of results, a team that is there under its own name is not this one too.
        if len(called) == 1 and called[0] not in (games.teams if games.played.any() else met):
            paired[name] = called[0]
    if games.has_opponents:
        paired |= pair_names(games.facts, known.facts, strangers, partial(team_name, league))
    if pairs := "; ".join(f"{name} is {team}" for name, team in paired.items()):
        sheet.note(f"names were paired with the known teams: {pairs}.")
    # Another season has its own teams.
    same_season = not games.played.any() or np.isin(games.facts["season"], known.facts["season"]).any()
    for name in strangers[:_MOST_NAMES]:
        if name in paired:
            sheet.assume("names", paired[name], name)
        elif same_season:
            likeliest = likeliest_teams(league, name, teams)
            sheet.assume("names", None, name, options=tuple(likeliest))
            hint = f" Did you mean {team_name(league, likeliest[0])}?" if likeliest else ""
            games.note(f'"{name}" is none of the known teams.{hint}', (home == name) | (away == name))
    home, away = renamed(home, paired), renamed(away, paired)
    games = replace(games, logged=frozenset(paired.get(team, team) for team in games.logged))
    reason = "both names were taken for one team, so it was left out."
    return games.with_facts(home=home, away=away).without(home == away, reason)


def join_games(known: GameSet | None, games: GameSet, *, in_use: bool) -> GameSet:
    """The known games with all that this table adds. With a league `in_use`, the table must belong to it."""
    if known:
        one_sided = not games.has_opponents
        games = at_next_games(_with_known_names(games, known), known)
        games = games if games.has_opponents else with_opponents(games, known)
        games = fold_rows(games) if one_sided else games
    if not len(games := without_preseason(games)):
        raise games.sheet.error("every game in it was left out. Check its dates.")
    if known is None:
        return settle_lines(placed(games, None), 0)
    schedule = KnownGames(known.facts, games.facts, games.sheet.sport)
    games = placed(games, schedule)
    found = schedule.match(seen := meetings(games.facts), of_lines=bool(games.lines))
    if "known_id" in games.facts:
        by_id = pd.Index(known.facts["id"]).get_indexer(games.facts["known_id"])
        found = np.where(np.isin(by_id, list(schedule.games)), by_id, found)
    matched, others = found >= 0, list(map(schedule.games.get, found))
    for fact, text in _DISAGREEMENTS.items():
        given = zip(*([getattr(game, fact, None) for game in each] for each in (seen, others)), strict=True)
        games.note(f"the other data {text}, and was followed.", [len({*each} - {None}) > 1 for each in given])
    new = _further_games(known, games, ~matched)
    lost = ~matched & ~new

    # Under half of the teams are shared. A few teams' logs may have any others added to them.
    are_strangers = 2 * len(games.teams & known.teams) < min(len(games.teams), len(known.teams))
    if lost.all() or (in_use and not matched.any() and are_strangers and not known.logged):
        raise matches_nothing(games, "known game", "Check its dates and team names, or use it on its own.")
    games.note("these games were in no other file, and were added.", new & matched.any())
    advice = "Check its teams and date; a doubleheader needs the start time."
    games.note(f"no game was found to match, so it was left out. {advice}", lost, left_out=True)
    if not (new.any() or games.stats or games.lines):
        games.sheet.note("it has no further games, and no column was taken for a stat, a line or a model.")
    joined = _merged(known, games, np.where(new, len(known) + np.cumsum(new) - 1, found))
    return settle_lines(joined, len(known.lines))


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
        new = {name: each[:0] for name, each in old.items() if count > len(known)} | dict(added)
        new = {name: filled_in(old.get(name), count, places[: len(each)], each) for name, each in new.items()}
        return {**old, **new}

    facts = both(known.facts, {**games.facts, "site": np.abs(games.facts["site"])})
    joined = games.moved(places, facts, both(known.stats, games.stats))
    return replace(joined, lines=known.lines + joined.lines, logged=known.logged | games.logged)


def _further_games(known: GameSet, games: GameSet, unmatched: Bools) -> Bools:
    """Which games that matched nothing are further games, and not stray rows of stats or lines."""
    if not unmatched.any():
        return unmatched
    old, new, sport = known.facts, games.facts, games.sheet.sport
    further = unmatched & ~_are_busy(old, new, old["day"], new["day"])
    if not sport.name or sport.doubleheaders:
        # Here a team may play twice in a day, as it does to make up a game.
        further |= unmatched & games.played & np.isin([new["home"], new["away"]], [*known.teams]).all(axis=0)
    if sport.weekly:
        weeks = (np.where(own["playoff"] == 1, nan, own["week"] + 1000 * own["season"]) for own in (old, new))
        further &= ~_are_busy(old, new, *weeks)
    if games.played.any() or not known.played.any():
        return further
    # A game to come lies after the last result, and where its teams' schedules are not known yet.
    days = np.tile(np.nan_to_num(old["day"], nan=-np.inf), 2)
    last_days = pd.Series(days).groupby(np.r_[old["home"], old["away"]]).max()
    last = np.minimum(*(last_days.reindex(new[side]).to_numpy() for side in ("home", "away")))
    beyond = new["day"] > np.maximum(np.nan_to_num(old["day"][known.played]).max(), last + 3 * sport.weekly)
    ahead = new["season"] - old["season"][known.played].max()
    soon = (ahead >= 0) & ((ahead <= 1) | (new["season"] % 1 > 0))
    return np.asarray(further & beyond & soon & (not games.stats))


def _are_busy(old: Facts, new: Facts, old_times: Floats, new_times: Floats) -> Bools:
    """Whether either team of each new game already has an old one at that time."""
    near, sides = np.isin(old_times, new_times), ("home", "away")
    busy = {slot for side in sides for slot in zip(old[side][near], old_times[near].tolist(), strict=True)}
    slots = zip(new["home"], new["away"], new_times.tolist(), strict=True)
    return np.array([(home, when) in busy or (away, when) in busy for home, away, when in slots])
