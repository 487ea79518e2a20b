"""A chart as the plain data that Plotly draws from.

Plotly's own classes check every property on every slider move. The tests check them once instead.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any
from zlib import crc32

from plotly.basedatatypes import BaseFigure

Trace = dict[str, Any]

_WHOLE_NAMES = {"error_x", "error_y", "paper_bgcolor", "plot_bgcolor"}


@dataclass(frozen=True)
class Chart:
    data: list[Trace]
    layout: dict[str, Any]


class Unchecked(BaseFigure):  # type: ignore[misc]
    """Streamlit checks a dictionary by building a figure from it, but takes a figure's word."""

    def __init__(self, chart: Chart) -> None:
        self._chart = chart

    def to_dict(self) -> dict[str, Any]:
        data = self._chart.data
        # Streamlit hands Plotly a copy of each new chart; by this, Plotly knows not to draw it again.
        return {"data": data, "layout": self._chart.layout | {"datarevision": crc32(repr(data).encode())}}


def nested(properties: Mapping[str, Any]) -> dict[str, Any]:
    """Spell out Plotly's underscore names, such as marker_line_width, and leave out what is None."""
    tree: dict[str, Any] = {}
    for name, value in properties.items():
        if value is not None:
            *parents, leaf = [name] if name in _WHOLE_NAMES else name.split("_")
            branch = tree
            for parent in parents:
                branch = branch.setdefault(parent, {})
            branch[leaf] = _plain(value)
    return tree


def _plain(value: Any) -> Any:
    if hasattr(value, "__array__"):
        return value.__array__().tolist()
    return nested(value) if isinstance(value, dict) else value
