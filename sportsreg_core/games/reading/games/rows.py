"""Says what each row says in one form, whatever the table's shape."""

from itertools import chain
from math import nan
from typing import Any

import numpy as np
import pandas as pd

from sportsreg_core.games.matching.teams import teams_in
from sportsreg_core.games.reading import limits
from sportsreg_core.games.reading.cells.calendar import flags
from sportsreg_core.games.reading.cells.rows import forfeits
from sportsreg_core.games.reading.cells.typed import TypedSheet
from sportsreg_core.games.reading.cleaned import further_facts
from sportsreg_core.games.reading.games.game_set import GameSet
from sportsreg_core.games.reading.games.lines import read_lines
from sportsreg_core.games.reading.games.results import read_results
from sportsreg_core.games.reading.games.sides import Sides, read_sides
from sportsreg_core.games.reading.games.stats import read_stats
from sportsreg_core.games.reading.roles.sheet import BY_TEAM
from sportsreg_core.games.reading.vocabulary import YES, key, means
from sportsreg_core.games.teams import has_franchises, team_name
from sportsreg_core.stats import Floats


def read_rows(typed: TypedSheet) -> GameSet:
    """The sheet with each row as a game of its own, from its first team's side."""
    sides, count = read_sides(typed), len(typed.rows)
    limits.check_teams(sides.name, (sides.first, sides.second), sides.setting["era"])
    facts = {name: each for name, each in sides.setting.items() if name != "era"}
    facts["home_score"], facts["away_score"] = read_results(sides)
    facts["home"], facts["away"] = _with_divisions(sides)
    facts |= {"site": _site(sides), "neutral": _neutral(sides), "forfeit": np.where(forfeits(sides), 1, nan)}
    facts |= {"as_is": np.full(count, float(sides.layout.exact)), **_details(sides)}
    stats, aliases = read_stats(sides)
    return GameSet(sides, facts, np.arange(count), stats, read_lines(sides), aliases, _logged_teams(sides))


def _with_divisions(sides: Sides) -> tuple[Any, Any]:
    """The teams, with their division in their names where a club has a team in several."""
    if (header := sides.header("division")) and sides.second[0] and len(sides[header].texts) > 1:
        # A team may change its division in time, but not its age group.
        by_age = all(means("age_group", text) for text in sides[header].sample)
        when = np.zeros(len(sides.rows)) if by_age else sides.when
        teams = np.r_[sides.first, sides.second]
        divisions = pd.Series(np.tile(sides[header].codes, 2)).groupby([teams, np.tile(when, 2)]).nunique()
        if divisions.gt(1).mean() >= 0.25:
            sides.note(f'clubs have a team in more than one "{header}", so it was added to their names.')
            return sides.first + " " + sides.text(header), sides.second + " " + sides.text(header)
    return sides.first, sides.second


def _site(sides: Sides) -> Floats:
    """Who is at home: as the user says, or else as the file does. Where it only hints, that is a choice."""
    if chosen := sides.choices.get("at_home"):
        return np.full(len(sides.site), {"first": 1.0, "second": -1.0, "neither": nan}[chosen])
    numbered = any(means("either_team", header) for header in sides.headers("home", "away"))
    in_one_cell = (sides.header(sides.shape[0]) or "").endswith((": team", ": home"))
    if (numbered or (in_one_cell and (sides.site == 1).all())) and not sides.layout.name:
        sides.assume("at_home", "first")
    elif sides.shape == BY_TEAM and sides.second[0] and sides.mirror is None and not sides.header("site"):
        sides.assume("at_home", "neither")
    return np.where(sides.site == 0, nan, sides.site)


def _neutral(sides: Sides) -> Floats:
    """A remark such as "at O2 Arena (Prague CZ)" without the home team's city makes a site neutral."""
    hosts = np.where(sides.site < 0, sides.second, sides.first)
    elsewhere = np.zeros(len(sides.rows), bool)
    for remarks in map(sides.text, sides.headers("remarks") if has_franchises(sides.sport.name) else ()):
        for row in (row for row, text in enumerate(remarks) if text.lower().startswith("at ")):
            city = team_name(sides.sport.name, hosts[row]).split()[0]
            elsewhere[row] |= key(city) not in key(remarks[row])
    sides.note("the remark puts the game in another city, so the site was taken as neutral.", elsewhere)
    return np.where(elsewhere, 1, sides.setting["neutral"])


def _details(sides: Sides) -> dict[str, Any]:
    details = further_facts(sides)
    if header := sides.header("game_number"):
        details["number"] = sides.numbers[header]
    if header := sides.header("game_id") or sides.header("known_id"):
        details["source_id"] = np.where(sides[header].filled, sides[header].codes, nan)
    if sides.offers:
        events = (teams_in(each.event) or teams_in(each.name if each.side else "") for each in sides.offers)
        details["event"] = np.fromiter(events, object)
    for ending, meaning in (("OT", "overtime"), ("SO", "shootout")) if sides.headers("ending") else ():
        # A cell says how the game ended, or says yes to a header that does.
        flagged = [header for header in sides.headers("ending") if means(meaning, header)]
        ended = sides.meaning(meaning, "ending") | sides.any(flagged, lambda text: key(text) in YES)
        details["ending"] = np.where(ended, ending, details.get("ending", np.full(len(ended), nan, object)))
    names = {role: role for role in ("known_id", "player", "player_id", "position")}
    for column, side in zip(("home", "away"), sides.shape, strict=True):
        names |= {f"{side}_{person}": f"{column}_{person}" for person in ("quarterback", "coach")}
    for role, fact in names.items():
        if header := sides.header(role):
            details[fact] = np.where(sides[header].filled, sides.text(header), nan)
    return details


def _logged_teams(sides: Sides) -> frozenset[str]:
    """The teams whose own logs these are, if the table has only their opponents' games against them."""
    if sides.layout.exact and sides.shape != BY_TEAM:
        marked = {"home_logged": sides.first, "away_logged": sides.second}
        logged = (marked[header][flags(sides, header)] for header in marked.keys() & sides.roles)
        return frozenset(chain(*logged))
    own, others = frozenset(sides.first), set(sides.second) - {""}
    if not sides.header(sides.shape[0]) and others:
        return own
    are_logs = sides.shape == BY_TEAM and not sides.headers("book", "price", "selection")
    if are_logs and len(sides.rows) >= 3 * len(own) and others - own:
        # Each own team's games must all be among its own rows, as they are not in a list of matchups.
        pairs = set(zip(sides.first, sides.second, strict=True))
        if all((other, team) in pairs for team, other in pairs if other in own):
            return own
    return sides.in_every_row if len(own | others) > 4 else frozenset()
