"""Tables that are not of games: teams' or players' figures game by game, and standings."""

from collections.abc import Sequence
from dataclasses import replace
from math import nan

import numpy as np
import pandas as pd

from sportsreg_core.games.assemble import assemble_team_rows
from sportsreg_core.games.league import League
from sportsreg_core.games.players import player_table
from sportsreg_core.games.reading.cells.typed import TypedSheet
from sportsreg_core.games.reading.games.fold import REPEAT_ANSWERS, REPEATED
from sportsreg_core.games.reading.games.game_set import UNNAMED_SEASON, GameSet
from sportsreg_core.games.reading.roles.sheet import RECORD, Sheet
from sportsreg_core.games.teams import without_marks
from sportsreg_core.stats import Floats

_GAME = ["season", "team", "order"]


def team_rows(rows: GameSet) -> pd.DataFrame:
    """A table's rows as `League.team_games` or `player_games` has them, and the `order` of each team's."""
    facts, sheet = rows.facts, rows.sheet
    if rows.lines and not rows.stats:
        raise sheet.error("it has prices, and no games for them. Add it to a league.")
    if not rows.stats and not rows.played.any():
        advice = "Add an opponent and the scores, or a game number and a column of figures."
        raise sheet.error(f"there are no games in it, only teams. {advice}")
    columns = {"season": _seasons(sheet, facts["season"]), "team": facts["home"], "week": facts["week"]}
    columns["date"] = facts["day"].astype("datetime64[D]").astype("datetime64[ns]")
    columns |= {"points_for": facts["home_score"], "points_against": facts["away_score"]}
    columns["playoff"] = facts["playoff"] == 1
    columns |= {"opponent": facts["away"]} if rows.has_opponents else {}
    columns |= {name: facts[name] for name in ("player", "player_id", "position") if name in facts}
    for side, prefix in enumerate(("", "opp_")):
        figures = {prefix + name: each[:, side] for name, each in rows.stats.items()}
        columns |= {name: each for name, each in figures.items() if not np.isnan(each).all()}
    frame = pd.DataFrame(columns)
    subject = "player" if "player" in facts else "team"
    by = next((fact for fact in ("number", "day", "week") if not np.isnan(facts.get(fact, nan)).any()), None)
    frame["order"] = facts[by] if by else frame.groupby(["season", subject]).cumcount() + 1
    rows.note(REPEATED, repeated := frame.duplicated().to_numpy(), left_out=True)
    frame = frame[~repeated]
    twice = frame.duplicated(_GAME, keep=False)
    if not twice.any() or subject == "player":
        return frame
    # Two games may share a date or a week, but hardly the opponent too.
    same = by == "number" or (rows.has_opponents and frame.duplicated([*_GAME, "opponent"]).mean() > 0.2)
    if (choice := sheet.choices.get("repeats", None if same else "both")) is None:
        clash = frame[twice].groupby(_GAME, sort=False).ngroup() == 0
        first, last = rows.rows(clash.index[clash].to_numpy())[:2]
        cause = f"rows {first} and {last} conflict: they give one team's game different figures."
        raise sheet.question(cause, "repeats", REPEAT_ANSWERS)
    if choice == "both":
        return frame.assign(order=frame.groupby(["season", "team"])["order"].rank(method="first"))
    text = f"these rows give one game different figures; the {choice} was kept."
    rows.note(text, twice.index[twice].to_numpy())
    return frame.drop_duplicates(_GAME, keep=choice)


def _seasons(sheet: Sheet, seasons: Floats) -> Floats:
    if np.isnan(seasons).all():
        sheet.assume("season", UNNAMED_SEASON)
    return np.nan_to_num(seasons, nan=UNNAMED_SEASON)


def player_games(onto: League | None, frames: Sequence[pd.DataFrame]) -> pd.DataFrame:
    """The players' games of the league in use, with those of these tables of `team_rows`."""
    tables = [onto.player_games] if onto and len(onto.player_games) else []
    for frame in frames:
        # Points with none against them are the player's own.
        if frame["points_against"].isna().all() and "points" not in frame:
            frame = frame.rename(columns={"points_for": "points"})
        weeks = frame["week"].fillna(frame["order"].where(frame["date"].isna()))
        frame = frame.assign(team=frame["team"].mask(frame["team"] == frame["player"]), week=weeks)
        tables.append(frame.drop(columns=["order", "points_for", "points_against"], errors="ignore"))
    return player_table(pd.concat(tables).dropna(axis=1, how="all"))


def teams_of_players(frame: pd.DataFrame) -> pd.DataFrame:
    """The games that players' teams played. A player with no team is his own, and keeps his figures."""
    if (frame["team"] == frame["player"]).all():
        return frame.drop(columns=["player", "player_id", "position"], errors="ignore")
    return frame.filter([*_GAME, "week", "date", "playoff", "opponent"])


def league_of_team_rows(frames: Sequence[pd.DataFrame], onto: League | None, sport: str | None) -> League:
    """A league with no games. Tables about the same team's same game are put side by side."""
    if onto and len(old := onto.team_games):
        # The old rows are put in order by whatever the new ones are.
        fitting = [by for by in ("date", "week") if frames[0]["order"].equals(_as_number(frames[0][by]))]
        kept = ["season", "team", "week", "date", "playoff", "points_for", "points_against", "opponent"]
        order = _as_number(old[fitting[0] if fitting else "game_number"])
        frames = [old[[*kept, *onto.stats]].assign(order=order), *frames]
    rows = pd.concat(frames).groupby(_GAME, sort=False).first().copy().reset_index()
    rows["game_number"] = rows.pop("order")
    if rows["date"].notna().all():
        rows["game_number"] = rows.groupby(["season", "team"])["date"].rank(method="first")
    rows["week"] = rows["week"].fillna(rows["game_number"])
    return assemble_team_rows("", rows.astype({"playoff": bool}).copy(), sport=sport)


def _as_number(when: "pd.Series[float]") -> "pd.Series[float]":
    return ((when - pd.Timestamp(0)).dt.days if when.dtype.kind == "M" else when).astype(float)  # type: ignore[operator]


def league_of_standings(sheets: Sequence[TypedSheet], onto: League | None) -> League:
    """A league of records with no games."""
    records = [onto.standings] if onto else []
    for sheet in sheets:
        team = sheet.headers("team")[0]
        seasons = _seasons(sheet, sheet.setting["season"])
        new = pd.DataFrame({"season": seasons.astype(int), "team": sheet.teams(sheet.text(team))})
        # "Rovers (C)" beside "Rovers" is the club's third team.
        bare = new["team"].map(without_marks)
        namesakes = new.groupby([new["season"], bare])["team"].transform("nunique") > 1
        new["team"] = bare.mask(namesakes, new["team"])
        for role in RECORD if sheet.header("overtime_losses") else RECORD[:-1]:
            new[role] = np.nan_to_num(sheet.column(sheet.header(role))).astype(np.int64)
        so_far = pd.concat([*records, new])
        repeated, twice = (so_far.duplicated(by).to_numpy()[-len(new) :] for by in (None, ["season", "team"]))
        sheet.note(REPEATED, repeated, left_out=True)
        problem = "has two different records in one season. Keep one, or add a season column."
        sheet.refuse(twice & ~repeated, team, problem)
        records.append(new[~repeated])
    no_rows = pd.DataFrame({"season": [], "team": pd.Series(dtype="str"), "game_number": []})
    standings = pd.concat(records, ignore_index=True).fillna(0)
    return replace(assemble_team_rows("", no_rows, sport=sheets[0].sport.name or None), standings=standings)
