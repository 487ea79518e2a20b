"""The charts of the Season page. The forecast table is one, so that it saves as a picture."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from sportsreg_core.games import League, sport_of
from sportsreg_core.season import SeasonForecast
from sportsreg_ui.charts import style
from sportsreg_ui.charts.dots import dots, team_line
from sportsreg_ui.charts.style import Chart
from sportsreg_ui.text import chance_text, chart_text, number

_SHADES = ((0.0, style.faded(style.BLUE, 0)), (1.0, style.faded(style.BLUE, 0.6)))
# Red for what no team wants, drawn as a negative chance.
_TWO_SHADES = (
    (0.0, style.faded(style.RED, 0.6)),
    (0.5, style.faded(style.RED, 0)),
    (0.5, _SHADES[0][1]),
    _SHADES[1],
)
_ROW_HEIGHT = 22
# A phone's column has room for about seven letters.
_SHORT_HEADINGS = {"Conference": "Conf.", "Top four": "Top 4", "Top two": "Top 2", "Relegation": "Down"}


def rating_text(value: float, forecast: SeasonForecast) -> str:
    """A rating or margin with its sign, and a second decimal in a low-scoring sport."""
    return number(value, "+.1f" if forecast.strengths.noise_sd > 5 else "+.2f")


def forecast_table(
    forecast: SeasonForecast, teams: pd.Index, *, narrow: bool, before: pd.DataFrame | None = None
) -> Chart:
    """The table of these teams by division, with chances shaded and any move from the table `before`."""
    table, settled = forecast.table.loc[teams], forecast.settled.loc[teams]
    prizes = [
        name for name in forecast.prizes if name != "final" and not (narrow and name in ("bye", "play_in"))
    ]
    columns = {"Record": table["record"]}
    if forecast.schedule.rules.conference_games_only:
        won, lost = (
            forecast.standings[f"conference_{side}"][teams].astype(str) for side in ("wins", "losses")
        )
        columns["Conference"] = won + "-" + lost
    projected = table[forecast.unit].map("{:.1f}".format)
    if not narrow:
        columns["Rating"] = table["rating"].map(lambda value: rating_text(value, forecast))
        columns["Change"] = table["change"].map(lambda value: rating_text(value, forecast))
    columns[forecast.unit.capitalize()] = projected
    if not narrow and not forecast.schedule.regular_season_over:
        columns["80% range"] = table["low"].map("{:g}".format) + "–" + table["high"].map("{:g}".format)
    shaded_from = len(columns)
    for name in prizes:
        cells = pd.Series(map(chance_text, table[name], settled[name]), teams)
        if before is not None and not narrow:
            moves = (100 * (table[name] - before[name].loc[teams])).fillna(0).round()
            cells += moves.map(lambda move: f" ({move:+.0f})" if abs(move) > 1 else "")
        columns[forecast.prizes[name].label] = cells

    # A heading row for each group, and its teams under it.
    rows: list[str | None] = []
    labels = []
    for group, members in table.groupby("group"):
        rows += [None] * bool(group) + list(members.index)
        labels += [f"<b>{chart_text(group)}</b>"] * bool(group) + [chart_text(team) for team in members.index]
    signed = (table[prizes] * [-1 if "relegation" in name else 1 for name in prizes]).reindex(rows)
    shade = np.column_stack([np.full((len(rows), shaded_from), np.nan), signed])
    headings = [_SHORT_HEADINGS.get(name, name) if narrow else name for name in columns]
    return _grid(labels, headings, pd.DataFrame(columns).reindex(rows), shade, _TWO_SHADES, -1, narrow)


def place_chances(places: pd.DataFrame, *, narrow: bool) -> Chart:
    """A heat map of each team's chance of every place, with as many of the figures as there is room for."""
    places = places.loc[:, places.sum() > 0]
    text = places.map(
        lambda chance: "" if chance < 0.01 else ">99" if 0.99 < chance < 1 else f"{100 * chance:.0f}"
    )
    labels, headings = [chart_text(team) for team in places.index], list(map(str, places))
    if narrow and len(headings) > 12:
        text = text.where(places.eq(places.max(axis=1), axis=0), "")
        headings[1::2] = [""] * len(headings[1::2])
    # The root keeps a wide-open race from looking blank.
    chart = _grid(labels, headings, text, np.sqrt(places.to_numpy()), _SHADES, 0, narrow)
    return chart.update_layout(xaxis_title_text="Place after the regular season (chance in %)")


def chances_by_week(
    history: pd.DataFrame, prize: str, label: str, teams: Sequence[str], league: League
) -> Chart:
    """These teams' chances of a prize going into each week."""
    traces = []
    for place, team in enumerate(teams):
        own = history[history["team"] == team]
        colour, dash = team_line(league.sport, team, place)
        traces.append(style.line(own["week"], own[prize], team, colour, dash, "lines+markers"))
    return style.figure(
        traces,
        f"Going into {sport_of(league).week_name}",
        f"Chance: {label.lower()}",
        hovermode="x unified",
        showlegend=True,
        yaxis_tickformat=style.PERCENT,
        yaxis_rangemode="tozero",
    )


def swings(games: pd.DataFrame, label: str) -> Chart:
    """For each game, a line for each team from its chance after a loss to its chance after a win."""
    rows = np.arange(len(games))
    traces = []
    for side, offset, colour in (("away", -0.17, style.ORANGE), ("home", 0.17, style.BLUE)):
        lose, win = games[f"{side}_if_lose"], games[f"{side}_if_win"]
        teams = [chart_text(team) for team in games[side]]
        traces.append(style.ranges(rows + offset, lose, win, upright=False, showlegend=False))
        for chances, result, symbol in ((lose, "loses", "circle-open"), (win, "wins", "circle")):
            name = f"{side.capitalize()} team {result}"
            hover = f"%{{text}} {result}: %{{x:.0%}}<extra></extra>"
            traces.append(dots(chances, rows + offset, name, colour, symbol, text=teams, hovertemplate=hover))
    labels = list(games["away"] + " at " + games["home"])
    title = f"That team's chance: {label.lower()}"
    return style.by_row(traces, labels, title, 28, xaxis_tickformat=style.PERCENT, hovermode="closest")


def _grid(
    labels: Sequence[str],
    headings: Sequence[str],
    text: pd.DataFrame,
    shade: np.ndarray,
    shades: Sequence[tuple[float, str]],
    lowest: float,
    narrow: bool,
) -> Chart:
    """Shaded cells with their text, which is a trace of its own so that it takes the page's colour."""
    # The headings are the row above the first, since an axis at the top would run into a picture's title.
    bold = [f"<b>{chart_text(heading)}</b>" for heading in headings]
    row, column = np.indices((len(text) + 1, len(headings)))
    traces = [
        style.cells(
            z=shade, zmin=lowest, zmax=1, colorscale=shades, showscale=False, xgap=2, ygap=2, hoverinfo="skip"
        ),
        style.points(
            x=column.ravel(),
            y=np.where(row, row - 1, -1.2).ravel(),
            text=np.array([*bold, *map(chart_text, text.fillna("").to_numpy().ravel())]),
            mode="text",
            textfont={"size": 10 if narrow else 13},
            hoverinfo="skip",
        ),
    ]
    layout = {
        "yaxis_ticktext": labels,
        "yaxis_range": [len(labels) - 0.4, -1.9],
        "yaxis_showgrid": False,
        "yaxis_ticks": "",
        "yaxis_tickfont_size": 12,
        "xaxis_showgrid": False,
        "xaxis_showticklabels": False,
        "xaxis_ticks": "",
        "xaxis_range": [-0.5, len(headings) - 0.5],
        "margin_t": 4,
        "margin_b": 36,
    }
    names = [label.removeprefix("<b>").removesuffix("</b>") for label in labels]
    chart = style.by_row(traces, names, "", _ROW_HEIGHT, showlegend=False, hovermode=False, **layout)
    return chart.update_layout(height=80 + _ROW_HEIGHT * len(labels))
