"""The parts of a page, top to bottom. Everything here takes plain text, except a page's `method`."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext
from html import escape
from typing import NamedTuple

import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from sportsreg_core.errors import MissingData, SportsRegError
from sportsreg_core.export import file_stem, rounded, to_csv
from sportsreg_core.games import League
from sportsreg_core.prices import Typo, american
from sportsreg_core.stats import Estimate
from sportsreg_ui import cache, controls, navigation, sidebar, sources
from sportsreg_ui.betting import staking
from sportsreg_ui.charts import fitting
from sportsreg_ui.charts.style import Chart
from sportsreg_ui.text import interval, number, plain

View = Callable[[League], None]
Formats = Mapping[str, str] | str
CONFIRM = "It is right: price it"
_MOST_ROWS = 400
_WIDEST_COLUMN = 800  # pixels


class Stat(NamedTuple):
    """One headline figure; `detail` is its interval or its sample size."""

    label: str
    value: str
    detail: str | None = None
    help: str | None = None


def estimate(label: str, of: Estimate, spec: str | Callable[[float], str], help: str | None = None) -> Stat:
    """A headline figure over its interval, in a format such as "+.1%" or as a function writes it."""
    return Stat(label, spec(of.value) if callable(spec) else number(of.value, spec), interval(of, spec), help)


@contextmanager
def page(title: str, question: str, method: str) -> Iterator[League]:
    """Open a page on the league in use, over its `method`; what the core cannot answer becomes a sentence."""
    navigation.enter_through_app()
    league = sources.open_chosen()
    st.session_state["league_digest"] = league.digest
    st.title(title, anchor=False)
    st.caption(f"{question} :orange-badge[Simulated data]" if league.simulated else question)
    snapshot = sources.in_use().snapshot
    # A download that only looks current says so on every page, and in its pictures.
    st.session_state["data_warnings"] = [behind] if (behind := snapshot and snapshot.behind) else []
    for warning in st.session_state["data_warnings"]:
        st.warning(plain(warning), icon=":material/history:")
    with explained():
        yield league
        if box := unfolded("How this works", "how_it_works"):
            box.markdown(method)


@contextmanager
def explained(place: DeltaGenerator | None = None) -> Iterator[None]:
    """Turn the core's errors into a message, here or in `place`, with the buttons that fix a lack of data."""
    try:
        yield
    except SportsRegError as error:
        with place.container() if place else nullcontext():
            if isinstance(error, MissingData):
                missing(str(error))
            else:
                st.error(plain(error))


def missing(sentence: str, place: str = "page") -> None:
    """Say what the data lacks, and offer data that has it. `place` tells two on one page apart."""
    st.info(plain(sentence))
    with st.container(horizontal=True, vertical_alignment="center"):
        sidebar.offer_data(place)
        navigation.link("your_data", "Upload your own")


def views(
    key: str, by_name: Mapping[str, View], league: League, moved: Mapping[str, str] | None = None
) -> None:
    """A selector, and the chosen view, which is the only one computed."""
    view(by_name[pick_view(key, list(by_name), moved=moved)], league)


def pick_view(
    key: str, names: Sequence[str], default: str | None = None, moved: Mapping[str, str] | None = None
) -> str:
    """The selector alone. `moved` sends a link to a view that is gone to the one that took over."""
    about = "Other views of this question."
    return controls.switch("View", key, names, default=default, help=about, labelled=False, moved=moved)


@st.fragment
def view(show: View, league: League) -> None:
    """A view's controls rerun that view alone."""
    # A message goes where the answer would, and not under the controls.
    with explained(st.empty()):
        show(league)


def on_phone() -> bool:
    return "Mobi" in st.context.headers.get("User-Agent", "")


def unfolded(label: str, key: str) -> DeltaGenerator | None:
    """Draw a fold, and give it only while it is open: formulas, tables and charts are slow to draw."""
    box = st.expander(label, key=key, on_change="rerun")
    return box if box.open else None


def answer(sentence: str, *stats: Stat, note: str = "") -> None:
    """The answer in a sentence and at most four figures, over any `note` that qualifies them."""
    st.markdown(f"#### {plain(sentence)}", anchors=False)
    if stats:
        # One element, which the browser draws several times quicker than a row of Streamlit's metrics.
        st.html(f'<dl class="figures">{"".join(map(_figure, stats))}</dl>')
    if note:
        st.caption(plain(note))


def _figure(stat: Stat) -> str:
    label, value, detail, help = (escape(part or "") for part in stat)
    tip = help and f'<span tabindex="0" role="note" aria-label="{help}">?</span>'
    return f"<div><dt>{label}{tip}</dt><dd>{value}</dd><dd>{detail}</dd></div>"


def hold_back(typo: Typo | None) -> bool:
    """Whether a typo is unconfirmed. If so, say in place of an answer what was probably meant."""
    # What the visitor has said is right is never in the URL.
    confirmed: set[str] = st.session_state.setdefault("confirmed_figures", set())
    if typo is None or typo.figures in confirmed:
        return False
    answer("No advice yet: this looks like a typo.")
    st.warning(plain(typo))
    st.button(CONFIRM, on_click=confirmed.add, args=(typo.figures,))
    return True


def note(sentence: str) -> None:
    st.caption(plain(sentence))


def chart(
    figure: Chart,
    data: League | str,
    *,
    alt: str,
    subject: str = "",
    title: str = "",
    warnings: Sequence[str] = (),
    note: str = "",
) -> None:
    """Show a chart, which saves as a picture under `title` or else the page's answer.

    `alt` says what is measured, and `data` is the league drawn, or words for data that is not the visitor's.
    The picture carries those, the `subject`, the data's credit and any `warnings` that the page shows.
    A `note` stands under the chart, before the data's name.
    """
    source = data if isinstance(data, str) else sources.describe(data)
    name = file_stem("" if isinstance(data, str) else data.name, alt, subject)
    captions = f"{alt}. {subject}", *warnings, *st.session_state["data_warnings"], _credit_line(source, data)
    figure.layout.meta = fitting.picture(name, title, *captions)
    if on_phone():
        fitting.fit_phone(figure)
    # With a template, such as Streamlit's theme, Plotly draws every chart twice.
    figure.layout.template = None
    st.plotly_chart(figure, theme=None, config={"modeBarButtons": [["toImage", "resetScale2d"]]}, alt=alt)
    st.caption(plain(f"{note} {subject}. {source}" if subject else f"{note} {source}"))


def _credit_line(source: str, data: League | str) -> str:
    """The data's name, the date of its last result, and its publisher."""
    if isinstance(data, str):
        return f"{source}. Chart: SportsReg"
    played = data.games["date"][data.games["home_score"].notna()]
    # A league of players has rows of stats, and no games.
    played = (played if len(data.games) else data.team_games["date"]).dropna()
    dated = f"{source}, to {played.max():%d %b %Y}" if len(played) else source
    return ". ".join(part for part in (dated, sources.credit(data), "Chart: SportsReg") if part)


def table(
    rows: pd.DataFrame,
    name: str,
    formats: Formats = "%.2f",
    whole: pd.DataFrame | None = None,
    *,
    empty: str = "No rows match these settings in this data.",
    with_download: bool = True,
) -> None:
    """The table behind a chart, without its index, and its download as `name`.csv.

    `formats` gives a column a printf format such as "%+.1f", or "percent", or "price" for decimal odds;
    a single format serves every column of decimals. Only the first rows of a long table are shown; the
    download has them all, or `whole` if that is given. With no rows, `empty` says why.
    """
    if rows.empty:
        note(empty)
        return
    usual, own = (formats, {}) if isinstance(formats, str) else ("%.2f", dict(formats))
    numbers = {str(column): usual for column in rows.select_dtypes("float")} | own
    if prices := [column for column, spec in numbers.items() if spec == "price" and column in rows]:
        # In the visitor's format. American prices stay numbers, which sort.
        settings = staking.current()
        write, spec = (american, "%+.0f") if settings.odds_format == "American" else (settings.price, "")
        rows = rows.assign(**{column: rows[column].map(write) for column in prices})
        numbers |= dict.fromkeys(prices, spec)
    whole, rows = rows if whole is None else whole, rows.head(_MOST_ROWS)
    # Streamlit's own percent format is slow to draw, and cuts short where the sentence above it rounds.
    percents = [column for column, spec in numbers.items() if spec == "percent" and column in rows]
    shown = rows.assign(**{column: 100 * rows[column] for column in percents})
    config = {
        column: st.column_config.NumberColumn(format="%.1f%%" if spec == "percent" else spec)
        for column, spec in numbers.items()
        if spec
    }
    config |= {str(column): st.column_config.DateColumn() for column in rows.select_dtypes("datetime")}
    # Left to itself, a column keeps the width that it was first drawn with, and cuts longer names short.
    for column, texts in rows.select_dtypes(["str", "object"]).items():
        if (letters := max(map(len, map(str, texts)))) > len(str(column)):
            config[str(column)] = st.column_config.Column(width=min(24 + 7 * letters, _WIDEST_COLUMN))
    st.dataframe(shown, width="content", hide_index=True, column_config=config, placeholder="")
    if with_download:
        label = "Download as CSV" if len(whole) == len(rows) else f"Download all {len(whole):,} rows"
        download(whole, name, label)


def download(
    rows: pd.DataFrame | Callable[[], pd.DataFrame], name: str, label: str = "Download as CSV"
) -> None:
    """A button that saves a table as CSV, with rounded figures and named after the data.

    A table that is slow to make can be given as a function, which is called only when the button is pressed.
    """
    key = f"csv_{name}"
    st.download_button(
        label,
        cache.while_open(key, lambda: to_csv(rounded(rows() if callable(rows) else rows))),
        f"{file_stem(sources.in_use().league.name, name)}.csv",
        "text/csv",
        key,
        on_click="ignore",
        icon=":material/download:",
    )
