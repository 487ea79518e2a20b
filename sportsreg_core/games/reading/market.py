"""Reads spreads, totals, prices and models' forecasts, all for the first side of the row."""

import re
from dataclasses import dataclass
from math import nan

import numpy as np

from sportsreg_core.errors import DataError
from sportsreg_core.estimate import Floats
from sportsreg_core.games.league import ModelKind
from sportsreg_core.games.reading import cells
from sportsreg_core.games.reading.choices import Sign
from sportsreg_core.games.reading.forecasts import is_second_side
from sportsreg_core.games.reading.layouts import key
from sportsreg_core.games.reading.roles import MODEL_KINDS, SIDES
from sportsreg_core.games.reading.sides import Sides
from sportsreg_core.games.reading.table import Table

MARGINS = {"spread": "market_margin", "open_spread": "open_margin"}
_TEAM_AND_LINE = re.compile(r"(?i)(.*[^\W\d]{2}.*?)\s*(?:\s(pk|pick(?:'?em)?|even)|([-+−–]\s?[\d.,½¼¾]+))")


@dataclass
class Line:
    """A column of spreads or of a model's margins, whose sign may still have to be settled."""

    header: str
    values: Floats
    target: str | None
    """market_margin or open_margin; None for a model."""
    hint: Sign | None = None
    settled: bool = False
    """True when the file names the favourite, so that the values are already margins."""


def ignore_results(table: Table, first: Floats, second: Floats) -> None:
    """Some files call the points scored "total", and the winning margin "spread"."""
    for role, result in (("total", first + second), ("spread", np.abs(first - second))):
        if header := table.header(role):
            values = np.abs(table.column(header).map(cells.line))
            both = ~np.isnan(values + result)
            if (
                both.sum() > 1
                and np.mean(values[both] == result[both]) > 0.9
                and header not in table.choices.get("columns", {})
            ):
                table.roles[header] = "ignore"
                table.note(f'"{header}" repeats the result, so it was not taken for the market\'s {role}.')


def read_prices(table: Table, sides: Sides) -> dict[str, Floats]:
    prices = {}
    for field in ("moneyline", "spread_odds"):
        first, second = sides.pair(field, cells.odds)
        prices[f"home_{field}"] = first
        prices[f"away_{field}"] = np.where(np.isnan(second), sides.from_mirror(first), second)
    for role in ("over_odds", "under_odds", "draw_moneyline"):
        if header := table.header(role):
            prices[role] = cells.odds(table, header)
    for role, column in (("total", "market_total"), ("open_total", "open_total")):
        if header := table.header(role):
            totals = cells.lenient(table, header, "a total", lambda text: cells.line(text.lstrip("oOuU")))
            prices[column] = np.where(totals > 0, totals, nan)
        elif header := table.header(role.replace("total", "spread_or_total")):
            prices[column] = np.maximum(*_both_rows(table, header, sides))
    return prices


def read_spreads(table: Table, sides: Sides) -> list[Line]:
    lines = []
    for role, target in MARGINS.items():
        sided = [(header, side) for side in SIDES for header in table.headers(f"{side}_{role}")]
        if header := table.header(f"{role}_or_total"):
            own, other = _both_rows(table, header, sides)
            margins = np.where(own < other, own, np.where(other < own, -other, nan))
            lines.append(Line(header, margins + 0.0, target, settled=True))
        elif found := [*((header, None) for header in table.headers(role)), *sided]:
            lines.append(_line(table, *found[0], sides, target))
    return lines


def read_models(
    table: Table, sides: Sides
) -> tuple[list[Line], dict[str, Floats], dict[str, tuple[str, ModelKind]]]:
    """The models given as lines; those given as chances; and each model's name and kind, by header."""
    lines, chances, models = [], {}, {}
    for header in table.headers(*MODEL_KINDS):
        role = table.roles[header]
        named = re.fullmatch(table.layout.patterns.get(role, "(?!)"), header, re.IGNORECASE)
        models[header] = (named[1] if named else header, MODEL_KINDS[role])
        side = (
            None
            if named
            else sides.shape[1]
            if is_second_side(header)
            else "home"
            if "home" in key(header)
            else None
        )
        if role == "model_probability":
            chance = _chances(table, header)
            if draw := table.header("draw_probability"):
                chance += _chances(table, draw) / 2
            chances[header] = chance if side is None else 0.5 + (chance - 0.5) * sides.direction(side)
        else:
            line = _line(table, header, side, sides, None)
            line.values /= table.layout.model_units if named else 1
            lines.append(line)
    if header := table.header(f"{sides.shape[0]}_forecast"):
        first, second = sides.pair("forecast", lambda table, header: cells.lenient(table, header, "a number"))
        lines.append(Line(header, first - second, None, settled=True))
        models[header] = ("Predicted score", "expected_margin")
    return lines, chances, models


def _chances(table: Table, header: str) -> Floats:
    chances = cells.lenient(table, header, "a probability")
    if np.nanmedian(np.r_[chances, 0.5]) > 1 or any("%" in text for text in table.column(header).texts):
        chances /= 100
    table.refuse((chances < 0) | (chances > 1), header, "is not a probability. Write 0 to 1, or 0% to 100%.")
    return chances


def _line(table: Table, header: str, side: str | None, sides: Sides, target: str | None) -> Line:
    column = table.column(header)
    if any(_TEAM_AND_LINE.fullmatch(text[:80]) for text in column.sample()):
        return Line(header, _named_lines(table, header, sides), target, settled=True)
    values = cells.lines(table, header)
    one_sign = not ((values > 0).any() and (values < 0).any())
    if (
        table.header("favourite")
        and side in (None, "favourite", "underdog")
        and (target == "market_margin" or one_sign)
    ):
        direction = sides.direction("favourite")
        table.note(
            "the favourite is neither team, so the line stays missing.",
            np.isnan(direction) & (np.abs(values) > 0),
        )
        if target == "market_margin" or (target and one_sign):
            return Line(header, np.where(values == 0, 0, np.abs(values) * direction), target, settled=True)
    if side is not None:
        values = values * sides.direction(side)
    elif sides.mirror is not None and np.mean(values[values != 0] == values[sides.mirror][values != 0]) > 0.5:
        # Both rows of a game carry the same number, which can only be the home team's.
        values = values * sides.direction("home")
    layout = table.layout
    hint = (
        (layout.model_sign if target is None else None)
        or layout.sign
        or ("positive" if "margin" in key(header) else None)
    )
    return Line(header, values, target, hint)


def _named_lines(table: Table, header: str, sides: Sides) -> Floats:
    """Lines in sportsbook notation with the team, such as "KC -3"."""
    column = table.column(header)
    matches = [_TEAM_AND_LINE.fullmatch(text[:80]) for text in column.texts]
    teams = np.array([match[1] if match else "" for match in matches], dtype=object)[column.codes]
    lines = np.array(
        [
            cells.line(match[2] or match[3] if match else text)
            for match, text in zip(matches, column.texts, strict=True)
        ]
    )[column.codes]
    margins = np.where(lines == 0, 0, -lines * sides.which(teams))
    table.note(
        f'"{header}" names neither team, so it stays missing.',
        np.isnan(margins) & cells.filled(table, header),
    )
    return margins


def _both_rows(table: Table, header: str, sides: Sides) -> tuple[Floats, Floats]:
    """Of a game's two numbers the smaller is the spread, on the favourite's row, and the larger the total."""
    if sides.mirror is None:
        raise DataError(
            f'{table.name}: "{header}" can hold spread and total only with two rows for every game.'
        )
    values = np.abs(cells.numbers(table, header, cells.line))
    table.note(f'"{header}" lacks the spread or the total, so both stay missing.', np.isnan(values))
    return values, values[sides.mirror]
