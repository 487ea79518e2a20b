"""Pieces of the charts that draw teams, games or models as dots."""

from collections.abc import Iterable
from colorsys import hls_to_rgb, rgb_to_hls
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from sportsreg_core.games import team_colour
from sportsreg_core.stats.regression import StraightLine
from sportsreg_ui.charts import style
from sportsreg_ui.charts.style import Trace
from sportsreg_ui.text import chart_text

# More dots than this cannot be told apart, and slow the repaint.
MOST_DOTS = 600
MOST_TEAMS = 40
DASHES = ("solid", "dash", "dot", "dashdot")


def dots(
    x: ArrayLike,
    y: ArrayLike,
    name: str,
    colour: str | list[str],
    symbol: str = "circle",
    size: int = 9,
    **trace: Any,
) -> Trace:
    """A trace of markers."""
    marker = {"color": colour, "symbol": symbol, "size": size}
    return style.points(x=x, y=y, name=chart_text(name), mode="markers", marker=marker, **trace)


def dots_with_ranges(x: ArrayLike, rows: pd.DataFrame, y: str, name: str, colour: str, symbol: str) -> Trace:
    """A marker for each row's figure in the column `y`, with its interval from `low` to `high`."""
    value, low, high = rows[[y, "low", "high"]].to_numpy(float).T
    return dots(x, value, name, colour, symbol, 11, error_y=style.whiskers(value, low, high, colour))


def fitted_line(line: StraightLine, x: ArrayLike, level: float, name: str, colour: str) -> list[Trace]:
    """A regression's line across the range of `x`, over its band."""
    along, name = np.linspace(np.min(x), np.max(x), 9), f"{name}, {level:.0%} band"
    fitted = style.line(along, line.at(along), name, colour, hoverinfo="skip")
    return style.in_band(fitted, *line.band(along, level))


def thinned(rows: pd.DataFrame) -> pd.DataFrame:
    return rows if len(rows) <= MOST_DOTS else rows.sample(MOST_DOTS, random_state=0)


def both_ends(teams: pd.DataFrame) -> pd.DataFrame:
    """Of a very large league in order, the top and the bottom."""
    half = MOST_TEAMS // 2
    return pd.concat([teams.head(half), teams.tail(half)]) if len(teams) > MOST_TEAMS else teams


def team_ink(sport: str | None, team: str) -> str | None:
    """The team's colour in a middle tone: navy is lost on a dark page, and gold on a light one."""
    colour = team_colour(sport, team)
    if colour is None:
        return None
    hue, lightness, saturation = rgb_to_hls(*(part / 255 for part in bytes.fromhex(colour[1:])))
    parts = hls_to_rgb(hue, min(max(lightness, 0.45), 0.55), min(saturation, 0.7))
    return "#" + bytes(round(255 * part) for part in parts).hex()


def team_inks(sport: str | None, teams: Iterable[str]) -> list[str]:
    return [team_ink(sport, team) or style.OURS for team in teams]


def team_line(sport: str | None, team: str, place: int) -> tuple[str, str]:
    """The colour and dash of a team's line. `place` tells apart teams of like colours, or of none."""
    return team_ink(sport, team) or style.SERIES[place % len(style.SERIES)], DASHES[place % len(DASHES)]
