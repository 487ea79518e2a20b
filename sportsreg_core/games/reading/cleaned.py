"""A league as one plain table, which `read_league` reads back to the same league.

Format 2 adds to format 1 the column `id`, and `quotes 1` and so on for games whose quotes are more than the
one line a market that the row shows. Each is a JSON list of [book, time, market, side, line, odds].
"""

import json
from collections import defaultdict
from math import nan
from typing import Any

import numpy as np
import pandas as pd

from sportsreg_core.errors import DataError
from sportsreg_core.games.assemble import GAME_COLUMNS
from sportsreg_core.games.audit import Facts
from sportsreg_core.games.league import League
from sportsreg_core.games.quotes import QUOTE_COLUMNS, as_quotes, quotes_in
from sportsreg_core.games.reading.cells.calendar import flags
from sportsreg_core.games.reading.roles.sheet import Sheet
from sportsreg_core.games.reading.values import number

# As many as fit in a spreadsheet's cell.
_QUOTES_A_CELL = 250


def cleaned_table(league: League) -> pd.DataFrame:
    """A row a game, with both teams' stats and every model; for data with no games, its own rows."""
    if league.team_games.empty:
        return league.standings
    return (_games(league) if len(league.games) else _team_rows(league)).assign(sport=league.sport)


def _games(league: League) -> pd.DataFrame:
    games = league.games[list(GAME_COLUMNS)]
    minutes = (games["kickoff"].dropna() * 60).round().astype(int)
    clock = minutes.map(lambda minute: f"{minute // 60}:{minute % 60:02}")
    games = games.assign(kickoff=clock, id=games.index)
    for side in ("home", "away") if league.logged_teams else ():
        games[f"{side}_logged"] = games[side].isin(league.logged_teams)
    models = league.models.rename(columns=lambda name: f"{league.model_kinds[name]}: {name}")
    rows = league.team_games.set_index("game")
    own = [stat for stat in league.stats if not stat.startswith("opp_")]
    stats = [rows.loc[rows["side"] == side, own].add_prefix(f"{side} stat: ") for side in ("home", "away")]
    return pd.concat([games, models, *stats, _quote_cells(league)], axis=1)


def _quote_cells(league: League) -> pd.DataFrame:
    odd = pd.concat([league.quotes, quotes_in(league.games)]).drop_duplicates(keep=False)
    quotes = league.quotes[league.quotes["game"].isin(odd["game"])]
    plain = quotes.assign(time=quotes["time"].dt.strftime("%Y-%m-%dT%H:%M:%S.%fZ")).astype(object)
    rows = plain.where(plain.notna(), None).drop(columns="game").to_numpy()
    cells: dict[str, dict[str, str]] = defaultdict(dict)
    for game, at in quotes.groupby("game").indices.items():
        for part, start in enumerate(range(0, len(at), _QUOTES_A_CELL), 1):
            cells[str(game)][f"quotes {part}"] = json.dumps(rows[at[start : start + _QUOTES_A_CELL]].tolist())
    return pd.DataFrame.from_dict(cells, orient="index").reindex(league.games.index)


def further_facts(sheet: Sheet) -> dict[str, Any]:
    """What only a cleaned table says of each game: its id, its quotes, and columns with no other role."""
    facts: dict[str, Any] = {}
    for header in sheet.headers("cleaned"):
        name = header.lower()
        kind = GAME_COLUMNS.get(name, "str")
        if kind == "bool":
            facts[name] = flags(sheet, header).astype(float)
        elif kind == "float64":
            facts[name] = sheet[header].map(number)
        elif kind == "str" and not name.endswith("_logged"):
            facts[name] = sheet[header].map(lambda text: text or nan, object)
    return facts


def quotes_in_cells(games: Facts, shown: pd.DataFrame) -> pd.DataFrame:
    """The quotes in a cleaned table's cells, in place of those that their rows only show."""
    if not (cells := [each for name, each in games.items() if name.startswith("quotes ")]):
        return shown
    try:
        filled = [(at, each[at]) for each in cells for at in np.flatnonzero(pd.notna(each))]
        rows = [[at, *quote] for at, cell in filled for quote in json.loads(cell)]
        stored = as_quotes(pd.DataFrame(rows, columns=list(QUOTE_COLUMNS))).astype({"game": int})
    except (ValueError, TypeError) as error:
        raise DataError('A cleaned table\'s "quotes" cells are damaged. Download the table again.') from error
    return pd.concat([shown[~shown["game"].isin(stored["game"])], stored])


def _team_rows(league: League) -> pd.DataFrame:
    keys = ["season", "team", "game_number", "week", "date", "opponent", "playoff"]
    keys += ["points_for", "points_against"]
    names = {stat: f"stat: {stat}" for stat in league.stats}
    names |= {stat: f"opponent stat: {stat[4:]}" for stat in league.stats if stat.startswith("opp_")}
    # Numbered as the league's rounds are, so that a bye stays a gap.
    rounds = league.team_games.groupby("season")["slate"].rank(method="dense").astype(int)
    rows = league.team_games.assign(game_number=rounds)[[*keys, *names]]
    return rows.dropna(axis=1, how="all").rename(columns=names)
