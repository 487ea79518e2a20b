"""A view as a report: its controls at the side, its answer on top, then a chart, and a table underneath."""

from collections.abc import Callable, Mapping
from typing import Any

import pandas as pd
import streamlit as st

from sportsreg_core.games import League
from sportsreg_ui import frame
from sportsreg_ui.charts.style import Chart


class Report:
    """Each part goes to its own place, in whatever order a view works them out."""

    def __init__(self) -> None:
        self.top, self.main, self.side = frame.layout()
        self.foot = st.container()

    def answer(self, sentence: str, *stats: frame.Stat, note: str = "") -> None:
        """The answer and its figures, over any `note` that qualifies them."""
        with self.top:
            frame.answer(sentence, *stats)
            if note:
                frame.note(note)

    def chart(self, figure: Chart, data: League | str, alt: str, note: str = "", **picture: Any) -> None:
        """The main chart, as `frame.chart` draws it, over a `note` on how to read it."""
        with self.main:
            frame.chart(figure, data, alt=alt, note=note, **picture)

    def table(
        self, rows: pd.DataFrame, name: str, formats: Mapping[str, str] | str = "%.2f", **options: Any
    ) -> None:
        """A table, as `frame.table` draws it. A single format serves every column of decimals."""
        if isinstance(formats, str):
            formats = {str(column): formats for column, kind in rows.dtypes.items() if kind.kind == "f"}
        with self.foot:
            frame.table(rows, name, formats, **options)


def view(show: Callable[[Report, League], None]) -> Callable[[League], None]:
    """Give a view its report. Whatever it draws directly, such as a control, goes to the side."""

    def laid_out(league: League) -> None:
        page = Report()
        with page.side:
            show(page, league)

    return laid_out


def headed(rows: pd.DataFrame, headers: Mapping[str, str]) -> pd.DataFrame:
    """These columns under their headers, leaving out any that is missing or empty."""
    return rows.filter(list(headers)).dropna(axis="columns", how="all").rename(columns=headers)
