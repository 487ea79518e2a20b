"""Tables of each team's figures, game by game, that do not say who won against whom."""

from collections.abc import Sequence
from math import nan

import numpy as np
import pandas as pd

from sportsreg_core.errors import DataError
from sportsreg_core.games.assemble import assemble_team_rows
from sportsreg_core.games.league import League
from sportsreg_core.games.reading import limits
from sportsreg_core.games.reading.choices import Question
from sportsreg_core.games.reading.parts import Part
from sportsreg_core.games.reading.seasons import UNNAMED_SEASON
from sportsreg_core.games.sports import Sport


def league_of_team_rows(name: str, parts: Sequence[Part], sport: Sport | None) -> League:
    """A league with no games. Tables about the same team's same game are put side by side."""
    frames = [_frame(part) for part in parts]
    rows = pd.concat(frames).groupby(["season", "team", "order"], sort=False).first().copy().reset_index()
    limits.check_teams(name, rows.groupby("season")["team"].nunique().max())
    rows["game_number"] = rows.pop("order")
    if rows["date"].notna().all():
        rows["game_number"] = rows.groupby(["season", "team"])["date"].rank(method="first")
    rows["week"] = rows["week"].fillna(rows["game_number"])
    return assemble_team_rows(
        name, rows.astype({"playoff": bool}).copy(), sport=sport.name if sport else None
    )


def _frame(part: Part) -> pd.DataFrame:
    table, facts = part.table, part.facts
    if not part.stats[0] and not part.played.any():
        raise DataError(
            f"{table.name}: there are no games in it, only teams. Add an opponent and the scores, "
            "or a game number and a column of figures."
        )
    if np.isnan(facts["season"]).all():
        table.assumed["season"] = UNNAMED_SEASON
    rows = pd.DataFrame(
        {
            "season": np.nan_to_num(facts["season"], nan=UNNAMED_SEASON), "team": facts["home"],
            "date": pd.to_datetime(facts["day"], unit="D").as_unit("ns"), "week": facts["week"],
            "playoff": facts["playoff"] == 1, "points_for": facts["home_score"],
            "points_against": facts["away_score"], **part.stats[0],
            **{f"opp_{name}": values for name, values in part.stats[1].items()},
        }
    )  # fmt: skip
    if part.has_games:
        rows["opponent"] = facts["away"]
    role = next(
        (role for role in ("number", "day", "week") if role in facts and not np.isnan(facts[role]).any()),
        None,
    )
    rows["order"] = facts[role] if role else rows.groupby(["season", "team"]).cumcount() + 1
    repeated = rows.duplicated().to_numpy()
    table.note("an exact repeat of an earlier row was dropped.", repeated)
    rows = rows[~repeated]
    twice = rows.duplicated(["season", "team", "order"], keep=False)
    choice = table.choices.get("repeats", None if role == "number" else "both")
    if twice.any() and choice is None:
        one = rows[twice].groupby(["season", "team", "order"], sort=False).ngroup() == 0
        first, last = table.rows[one.index[one][:2]]
        cause = f"rows {first} and {last} conflict: they give one team's game different figures."
        ways = {"first": "keep the earlier row", "last": "keep the later row", "both": "they are two games"}
        raise Question(table.name, cause, "repeats", ways)
    if twice.any() and choice == "both":
        rows["order"] = rows.groupby(["season", "team"])["order"].rank(method="first")
    elif twice.any():
        table.note(
            f"these rows give one game different figures; the {choice} was kept.",
            twice.index[twice].to_numpy(),
        )
        rows = rows.drop_duplicates(["season", "team", "order"], keep="last" if choice == "last" else "first")
    return rows


def find_opponents(part: Part, league: League) -> None:
    """Fill in the game that each of the part's rows is about, from its team and its date, week or number."""
    table, facts = part.table, part.facts
    known = league.team_games.assign(day=lambda rows: (rows["date"] - pd.Timestamp(0)).dt.days.astype(float))
    keys = {"day": "day", "week": "week", "number": "game_number"}
    by = next((fact for fact in keys if not np.isnan(facts.get(fact, nan)).all()), None)
    if by is None:
        raise DataError(
            f"{table.name}: it cannot be joined to games without a date, a week or a game number. Add one."
        )
    if np.isnan(facts["season"]).any():
        if len(league.season_labels) > 1:
            raise Question(table.name, "it has no dates or season. Which season is it?", "season")
        facts["season"][:] = league.season_labels[0]
    index = pd.MultiIndex.from_arrays(
        [known["season"].astype(float), known["team"], known[keys[by]].astype(float)]
    )
    single = ~index.duplicated(keep=False)
    at = index[single].get_indexer(pd.MultiIndex.from_arrays([facts["season"], facts["home"], facts[by]]))
    if (at < 0).all():
        raise DataError(
            f"{table.name}: none of its rows matches a known game. Check its seasons and team names."
        )
    matched = at >= 0
    table.leave_out(~matched, "no game was found to match, so they were left out.")
    found = known[single].iloc[at[matched]]
    for columns in (facts, *part.stats, part.forecasts):
        columns.update({name: values[matched] for name, values in columns.items()})
    for line in part.lines:
        line.values = line.values[matched]
    facts |= {"away": found["opponent"].to_numpy(object), "site": np.zeros(len(found))}
    facts |= {name: found[name].to_numpy(float) for name in ("day", "week")}
    facts |= {name: np.full(len(found), nan) for name in ("home_score", "away_score")}
