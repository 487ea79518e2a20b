"""The standings with the forecast beside them: as a table that fits the page's width, and as a picture."""

from collections import Counter
from functools import partial
from html import escape
from pathlib import Path

import pandas as pd
import streamlit as st

from sportsreg_core.season import SeasonForecast, SeasonSchedule, table_rows
from sportsreg_ui import cache, frame, wording
from sportsreg_ui.charts import style
from sportsreg_ui.charts.season import Column, table_picture
from sportsreg_ui.text import chance_text, number
from sportsreg_ui.views.season.choice import SeasonChoice

# The least width of table that has room for a column, as table.css measures it.
_ANY, _MEDIUM, _WIDE = "", "medium", "wide"
_ROOM = {"division": _MEDIUM, "top_four": _MEDIUM, "bye": _WIDE}
_ROOM |= {"play_in": _WIDE, "relegation_playoff": _WIDE, "top_two": _WIDE}
_RATING = {"rating": "The usual margin against an average team", "change": "Its change in the last week"}


def show_table(
    choice: SeasonChoice,
    forecast: SeasonForecast | None,
    teams: pd.Index,
    *about: str,
    every_place: bool = False,
    moves: pd.DataFrame | None = None,
) -> None:
    """Draw these teams' table, its picture on request, and its download. A what-if has `moves` by prize."""
    schedule = forecast.schedule if forecast else choice.schedule()
    rows, groups, columns = _standings(choice, tuple(teams))
    if forecast:
        columns = columns + (_places(forecast, rows) if every_place else _forecast(forecast, rows, moves))
        about += () if schedule.ended else (f"From {len(forecast.runs):,} simulated seasons",)
    st.html(Path(__file__).with_suffix(".css"))
    st.html(_html(columns, groups))
    frame.note(". ".join(about))
    frame.download(partial(_to_save, schedule, forecast, every_place), f"table_{choice.season}")
    if box := frame.unfolded("As a picture to save", "season_picture"):
        with box.container(key="wide_picture"):
            chart = table_picture([Column("", "", "", groups), *columns] if any(groups) else columns)
            choice.chart(chart, "The table and the forecast", *about)


def _to_save(schedule: SeasonSchedule, forecast: SeasonForecast | None, every_place: bool) -> pd.DataFrame:
    rows = table_rows(schedule, forecast).drop(columns="record")
    if every_place and forecast:
        rows = rows.join(forecast.places.add_prefix("place_").add_suffix("_chance"))
    return rows.reset_index().rename(columns=lambda name: name.replace("_", " ").capitalize())


@cache.fitted("Making the table")
def _standings(choice: SeasonChoice, teams: tuple[str, ...]) -> tuple[pd.Index, list[str], list[Column]]:
    """The teams in the league's order, a heading for each that opens a division, and their results."""

    def text(pattern: str) -> list[str]:
        return [pattern.format_map(row) for row in records]

    schedule, rows = choice.schedule(), choice.standings()[choice.standings().index.isin(teams)]
    column, points = partial(Column, "Final" if schedule.ended else "So far"), schedule.rules.sport_points
    records, scores, by_points = rows.reset_index().to_dict("records"), wording.scores(), "points" in rows
    heading = "W-D-L" if points.draws_first else "W-L-OT" if points.overtime_loss else "W-L"
    heading += "-T" if "ties" in rows else ""
    margin = [f"{difference:+g}" if difference else "0" for difference in rows["difference"]]
    short = {"goals": "GD", "runs": "RD"}.get(scores, "Diff.")
    columns = [Column("", "", "Place", text("{place}")), Column("", "Team", "", text("{team}"), "team")]
    if "conference_wins" in rows:
        columns.append(column("Conf.", "Conference record", text("{conference_wins}-{conference_losses}")))
    if by_points:
        columns.append(column("GP", "Games played", text("{played}")))
    columns.append(column(heading, "Record", text("{record}"), _MEDIUM if by_points else _ANY))
    columns.append(column(short, f"The difference in {scores}", margin, _ANY if by_points else _WIDE))
    if by_points:
        columns.append(column("Pts", "League points", text("{points:g}")))
    if "win_share" in rows:
        shares = [number(share, ".3f").removeprefix("0") for share in rows["win_share"]]
        columns.append(column("Win%", "The share of games won, with a tie as half", shares, _MEDIUM))
    if "seed" in rows:
        seeds = [str(row["seed"] or "") for row in records]
        columns.append(column("Seed", "Playoff seed, on the results so far", seeds, _MEDIUM))
    return rows.index, [row.get("group", "") if row["place"] == 1 else "" for row in records], columns


def _forecast(forecast: SeasonForecast, teams: pd.Index, moves: pd.DataFrame | None) -> list[Column]:
    table, settled = (each.loc[teams].to_dict("list") for each in (forecast.table, forecast.settled))
    schedule, columns = forecast.schedule, []
    column = partial(Column, "Outcome" if schedule.ended else "Forecast")
    for name, about in _RATING.items() if moves is None else ():
        text = [number(value, "+.1f" if forecast.strengths.noise_sd > 5 else "+.2f") for value in table[name]]
        columns.append(column(name.capitalize(), about, text, _WIDE))
    if not schedule.regular_season_over:
        final, unit = list(map("{:.1f}".format, table[forecast.unit])), forecast.unit.replace("points", "pts")
        spread = list(map("{:g}–{:g}".format, table["low"], table["high"]))
        columns.append(column(f"Final {unit}", "The average at the end of the regular season", final))
        columns.append(column("Likely range", "Four runs in five end within it", spread, _WIDE))
    for name, prize in forecast.prizes.items():
        text = list(map(chance_text, table[name], settled[name]))
        if schedule.ended:
            text = [cell.replace("–", "?") for cell in text]
        room = _ROOM.get(name, _ANY)
        if moves is not None and name in moves and moves[name].loc[teams].any():
            cells, room = zip(text, moves[name].loc[teams], strict=True), _ANY
            text = [f"{cell} ({100 * move:+.0f})" if move else cell for cell, move in cells]
        heading, about = "Down" if name == "relegation" else prize.label, f"The chance of {prize.phrase}"
        colour = style.RED if "relegation" in name else style.BLUE
        if name != "final":
            columns.append(column(heading, about, text, room, table[name], colour))
    return columns


def _places(forecast: SeasonForecast, teams: pd.Index) -> list[Column]:
    band = f"Final {'seed' if forecast.schedule.rules.automatic else 'place'}: chance in %"
    final, columns = forecast.schedule.regular_season_over, []
    for place, chances in forecast.places.loc[teams].items():
        text = [chance_text(chance, final).rstrip("%") if chance >= 0.01 else "" for chance in chances]
        # The root keeps a wide-open race from looking blank.
        columns.append(Column(band, str(place), "", text, _ANY, list(chances**0.5)))
    return columns[: len(teams)]


def _html(columns: list[Column], groups: list[str]) -> str:
    """`groups` has a heading for each row that opens a division."""
    bands = Counter(column.band for column in columns)
    html = "".join(f'<th colspan="{span}" class="band">{band}</th>' for band, span in bands.items())
    html = f"<thead><tr>{html}</tr><tr>"
    for column in columns:
        html += f'<th class="{column.room}" title="{escape(column.about)}">{column.heading}</th>'
    html += "</tr></thead>"
    for group, *cells in zip(groups, *map(_cells, columns), strict=True):
        if group:
            html += f'<tr><th colspan="{len(columns)}" class="group">{escape(group)}</th></tr>'
        html += f"<tr>{''.join(cells)}</tr>"
    return f'<div class="standings"><table>{html}</table></div>'


def _cells(column: Column) -> list[str]:
    """With no attribute that it can do without, since the browser vets every one."""
    room = f' class="{column.room}"' if column.room else ""
    shades = [f' style="background:{shade}"' if column.chances else "" for shade in column.shades]
    return [f"<td{room}{shade}>{escape(text)}</td>" for text, shade in zip(column.text, shades, strict=True)]
