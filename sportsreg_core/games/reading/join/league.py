"""From a league to games that further tables can join, and back."""

from dataclasses import replace
from math import nan
from typing import Any

import numpy as np
import pandas as pd

from sportsreg_core.games.assemble import assemble_league
from sportsreg_core.games.audit import facts_of
from sportsreg_core.games.league import League
from sportsreg_core.games.quotes import SUMMARY_COLUMNS
from sportsreg_core.games.reading import limits
from sportsreg_core.games.reading.choices import Choices
from sportsreg_core.games.reading.games.game_set import GameSet, filled_in
from sportsreg_core.games.reading.join.playoffs import cup_finals, flag_playoffs, number_playoff_weeks
from sportsreg_core.games.reading.join.quotes import league_quotes
from sportsreg_core.games.reading.notes import remark
from sportsreg_core.games.reading.roles.sheet import MODEL_KINDS, Sheet
from sportsreg_core.games.sports import Sport
from sportsreg_core.words import listed


def games_of(league: League, sport: Sport) -> GameSet:
    """A league's games. Its quotes and models stay with the league."""
    count, rows = len(league.games), league.team_games
    facts = facts_of(league) | {"id": league.games.index.to_numpy(object), "round": np.full(count, nan)}
    facts["site"] = facts["as_is"] = np.ones(count)
    is_open = np.isnan(facts["home_score"]) & (facts["forfeit"] == 0)
    facts["forfeit"] = np.where(is_open, nan, facts["forfeit"])
    # A date that is only a guess must not keep a file from giving the real one.
    guessed = facts.pop("date_estimated") == 1
    for name in ("day", "week"):
        facts[f"guessed_{name}"] = np.where(guessed, facts[name], nan)
        facts[name] = np.where(guessed, nan, facts[name])
    own = [name for name in league.stats if not name.startswith("opp_")]
    stats = {name: rows[name].to_numpy(float)[league.rows_of_game] for name in own}
    sheet = Sheet(league.name, {}, np.arange(0), choices={}, sport=sport)
    return GameSet(sheet, facts, sheet.rows, stats, logged=league.logged_teams)


def league_of(known: GameSet, onto: League | None, choices: Choices) -> League:
    """The league that all the joined games make. Those of `onto` come first among them."""
    sides = known.facts["home"], known.facts["away"]
    limits.check_teams(known.sheet.name, sides, known.facts["season"])
    # Logs stay logs unless there is one for every team, or another table has the league's other games.
    covered = all({*teams} & known.logged for teams in zip(*sides, strict=True))
    known = known if covered and not known.logged >= known.teams else replace(known, logged=frozenset())
    games = _games_table(known, choices)
    if known.stats and not known.played.any():
        advice = f"Check whether one of {listed(known.stats)} is the score."
        remark(f"No scores were found, so every game counts as still to come. {advice}")
    stats = [pd.DataFrame({stat: each[:, side] for stat, each in known.stats.items()}) for side in (0, 1)]
    models, kinds = _models(known, onto)
    quotes = league_quotes(known, onto)
    label = known.sheet.sport.name or None
    league = assemble_league("", games, *stats, sport=label, models=models, model_kinds=kinds, quotes=quotes)
    return replace(league, logged_teams=known.logged)


def _games_table(known: GameSet, choices: Choices) -> pd.DataFrame:
    """A row a game, with what only the whole schedule shows: its season's number, its stage and its week."""
    games = {fact: each for fact, each in known.facts.items() if fact not in SUMMARY_COLUMNS}
    if "guessed_day" in games:
        games["date_estimated"] = np.isnan(games["day"]) & ~np.isnan(games["guessed_day"]) & ~known.played
        for name in ("day", "week"):
            games[name] = np.where(np.isnan(games[name]), games[f"guessed_{name}"], games[name])
    unsided = np.isnan(games["site"]) & (games["neutral"] != 1)
    if unsided.any():
        remark(f"Nothing says who was at home in {unsided.sum():,} of the games, so they count as neutral.")
    if (games["season"] % 1).any():
        remark("A year has more than one season here, so the seasons are numbered from 1.")
        games["season"] = np.unique(games["season"], return_inverse=True)[1] + 1.0
    games["playoff"] = flag_playoffs(games, known.sheet.sport, known.logged, choices)
    games["week"] = number_playoff_weeks(games)
    finals = cup_finals(games, known.sheet.sport)
    games["playoff"] |= finals
    games["neutral"] = (games["neutral"] == 1) | unsided | finals
    games["date"] = games["day"].astype("datetime64[D]")
    for side in ("home", "away"):
        score, awarded = games[f"{side}_score"], games.get(f"{side}_awarded", nan)
        games[f"{side}_awarded"] = np.where((games["forfeit"] == 1) & np.isnan(awarded), score, awarded)
        games[f"{side}_score"] = np.where(games["forfeit"] == 1, nan, score)
    for line in known.lines:
        if line.target in ("open_margin", "open_total"):
            games[line.target] = filled_in(games.get(line.target), len(known), line.game, line.values)
    return pd.DataFrame(games)


def _models(known: GameSet, onto: League | None) -> tuple[pd.DataFrame, dict[str, Any]]:
    """Each model's forecasts, and its kind. Columns of one name are one model, unless they disagree."""
    count, kinds = len(known), dict[str, Any](onto.model_kinds if onto else {})
    models = {name: np.r_[onto.models[name], np.full(count, nan)][:count] for name in kinds if onto}
    for line in (line for line in known.lines if line.target in MODEL_KINDS.values()):
        name, values = line.name, filled_in(None, count, line.game, line.values)
        if name in models and (kinds[name] != line.target or (np.abs(models[name] - values) > 1e-9).any()):
            name = f"{name} ({line.sheet.name})"
        if not np.isnan(values).all():
            models[name], kinds[name] = np.where(np.isnan(values), models.get(name, nan), values), line.target
    return pd.DataFrame(models, index=range(count)), kinds
