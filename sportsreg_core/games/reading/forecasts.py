"""Which columns are somebody's forecast: a line, an expected margin, a chance, or predicted scores."""

import re

import numpy as np
import pandas as pd

from sportsreg_core.games.reading import cells
from sportsreg_core.games.reading.layouts import key, pattern, synonyms
from sportsreg_core.games.reading.roles import MODEL_KINDS, SCORES, shape_of
from sportsreg_core.games.reading.table import Table

# No sport's lines reach this; ratings and totals do.
_WIDEST_LINE = 70
# Models correlate with the market above 0.8; results, and parts of results, below 0.55.
_CLOSE_TO_MARKET = 0.7


def guess_model_roles(table: Table) -> dict[str, str]:
    """Columns that are named like a forecast, and in a sheet of games any others that behave like one."""
    shape = shape_of(table.roles.values())
    if shape is None or not table.header(shape[1]):
        return {}
    sheet_of_games = shape[0] == "home"
    roles = {}
    for header in table.cells:
        name = key(header)
        named = bool(pattern("model").search(name))
        candidate = named or sheet_of_games or pattern("model_probability").search(name)
        if not candidate or header in table.roles or pattern("id").search(name):
            continue
        if not cells.is_numeric(table, header, _line):
            continue
        if named and pattern("model_score").search(name):
            roles[header] = f"{shape[_is_second_side(header)]}_forecast"
        elif pattern("draw_probability").search(name):
            roles[header] = "draw_probability"
        elif pattern("not_a_model").search(name) or _is_markets(table, header):
            continue
        elif pattern("model_probability").search(name):
            roles[header] = "model_probability"
        elif named:
            roles[header] = _by_values(table, header, named=True)
        elif sheet_of_games and (not table.headers(*SCORES) or _follows_market(table, header)):
            roles[header] = _by_values(table, header, named=False)
    roles = {header: role for header, role in roles.items() if role}
    if sorted(role for role in roles.values() if role.endswith("_forecast")) != sorted(
        f"{side}_forecast" for side in shape
    ):
        roles = {header: role for header, role in roles.items() if not role.endswith("_forecast")}
    # Given for both sides, the second side's chance or line says nothing more.
    firsts = {role for header, role in roles.items() if role in MODEL_KINDS and _is_first_side(header)}
    return {
        header: "ignore" if _is_second_side(header) and role in firsts else role
        for header, role in roles.items()
    }


def side_in_header(header: str, table: Table) -> str | None:
    """Whose figure a header says that it is."""
    name = key(header)
    if "home" in name or re.search("away|road|visitor", name):
        return "home" if "home" in name else "away"
    if numbered := re.search("(?:prob|score)([12])$", name):
        return table.numbered_sides[numbered[1] == "2"]
    return table.shape[1] if _is_second_side(header) else None


def _is_second_side(header: str) -> bool:
    return bool(
        re.search(
            r"away|road|visitor|^opp(?!(onent)?adj)|opponent(?!adj)|against|(prob|score)2$", key(header)
        )
    )


def _is_first_side(header: str) -> bool:
    return bool(re.search(r"home|team|(prob|score)1$", key(header))) and not _is_second_side(header)


def _by_values(table: Table, header: str, *, named: bool) -> str:
    column = table.column(header)
    values = column.map(_line)
    low, high = np.nanmin(values), np.nanmax(values)
    if any("%" in text for text in column.sample()) or 0 < low < high < 1:
        return "model_probability" if named or not pattern("not_a_stat").search(key(header)) else ""
    if max(-low, high) > _WIDEST_LINE or not (named or (low < 0 < high and not _has_partner(table, header))):
        return ""
    return "model_margin" if pattern("model_margin").search(key(header)) else "model_line"


def _is_markets(table: Table, header: str) -> bool:
    """The other side's spread, or another of the market's lines; but a second plain "line" is a model's."""
    name = key(header)
    roles = ("spread", "open_spread", "away_spread", "away_open_spread", "home_open_spread")
    return name not in ("line", "spread") and any(name in synonyms()[role] for role in roles)


def _follows_market(table: Table, header: str) -> bool:
    """Beside results, only a column that moves with the market's line is safely not a part of the result."""
    if not (spreads := table.headers("spread", "home_spread")):
        return False
    values, market = (pd.Series(table.column(each).map(_line)) for each in (header, spreads[0]))
    both = values.notna() & market.notna()
    varies = both.sum() >= 8 and values[both].nunique() > 2 and market[both].nunique() > 2
    first, second = (table.column(each).map(cells.score) for each in (table.headers(*SCORES) * 2)[:2])
    is_result = np.mean(np.abs(values[both]) == np.abs(first - second)[both]) > 0.9 if varies else False
    return bool(varies and not is_result and abs(values.corr(market)) > _CLOSE_TO_MARKET)


def _has_partner(table: Table, header: str) -> bool:
    """A figure that is given for both teams is a stat."""
    name = key(header)
    partner = name.replace("home", "away") if "home" in name else name.replace("away", "home")
    return partner != name and partner in map(key, table.cells)


def _line(text: str) -> float:
    return cells.line(text.rpartition(" ")[2])
