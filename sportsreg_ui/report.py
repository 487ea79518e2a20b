"""A view as a report: its controls at the side, its answer on top, then a chart, and a table underneath."""

from collections.abc import Callable, Mapping
from typing import Any, Self

import pandas as pd
import streamlit as st

from sportsreg_core.games import League
from sportsreg_ui import frame
from sportsreg_ui.charts.style import Chart


class Report:
    """Each part goes to its own place, in whatever order a view works them out."""

    def __init__(self, has_foot: bool = True) -> None:
        """Without a foot, which is as wide as the page, tables stand in the main column."""
        self.top = st.container()
        self.main, self.side = st.columns([5, 2], gap="medium")
        self.foot = st.container() if has_foot else self.main

    @classmethod
    def view(cls, show: Callable[[Self, League], None]) -> frame.View:
        """Give a view its report. Whatever it draws directly, such as a control, goes to the side."""

        def laid_out(league: League) -> None:
            with (page := cls()).side:
                show(page, league)

        return laid_out

    def answer(self, sentence: str, *stats: frame.Stat, note: str = "") -> None:
        """The answer, as `frame.answer` draws it."""
        with self.top:
            frame.answer(sentence, *stats, note=note)

    def chart(self, figure: Chart, data: League | str, alt: str, note: str = "", **picture: Any) -> None:
        """The main chart, as `frame.chart` draws it, over a `note` on how to read it."""
        with self.main:
            frame.chart(figure, data, alt=alt, note=note, **picture)

    def table(self, rows: pd.DataFrame, name: str, formats: frame.Formats = "%.2f", **options: Any) -> None:
        """A table, as `frame.table` draws it."""
        with self.foot:
            frame.table(rows, name, formats, **options)


view = Report.view


def headed(rows: pd.DataFrame, headers: Mapping[str, str]) -> pd.DataFrame:
    """These columns under their headers, leaving out any that is missing or empty."""
    return rows.filter(list(headers)).dropna(axis="columns", how="all").rename(columns=headers)
