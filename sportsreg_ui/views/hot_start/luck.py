"""The luck table: whose record is better than their play, and what to expect of them now."""

from functools import partial

import pandas as pd
import streamlit as st

from sportsreg_core.games import League, team_name
from sportsreg_core.season import SeasonForecast
from sportsreg_core.season.luck import lucky_metrics
from sportsreg_core.words import count
from sportsreg_ui import controls, frame, navigation, report, wording
from sportsreg_ui.charts.dots import MOST_TEAMS, both_ends
from sportsreg_ui.charts.hot_starts import luck_by_team
from sportsreg_ui.text import plain
from sportsreg_ui.views.hot_start.shared import record_headers
from sportsreg_ui.views.season.choice import choose_season


@report.view
def show(page: report.Report, league: League) -> None:
    choice = choose_season(league)
    forecast, table = choice.forecast(), choice.luck(with_stats=True)
    unit, name = forecast.unit, partial(team_name, league.sport)
    roughly = "about " if table["games"].nunique() > 1 else ""
    when = f"{wording.season(choice.season)}, after {roughly}{count(int(table['games'].median()), 'game')}"
    usual = f"Lucky and unlucky records: {league.name.removeprefix('Current ')}, {when}"
    use = "It stands over the chart, and goes with it when you save the picture."
    title = controls.typed("Chart title", "luck_title", placeholder=usual, help=use) or usual
    frame.note(
        f"Deserved {unit} are those usual for a team's scoring margin. Its true level and the rest of its "
        f"season, both {'as win%' if unit == 'wins' else 'in points a game'}, also count opponents and "
        "earlier seasons, so a lucky team can still be a good one."
    )
    choice.show_notes()
    navigation.link("team", "The luckiest team", team=table.index[0], **choice.link)

    drawn = both_ends(table)
    teams = [f"{name(str(team))} ({record})" for team, record in drawn["record"].items()]
    most, least = drawn["luck"].abs().iloc[[0, -1]]
    sentence = f"{teams[0]} have {most:.1f} more {unit} than their scoring deserves"
    page.answer(f"In {when}, {sentence}, and {teams[-1]} have {least:.1f} fewer.", note=choice.warning)
    about = [choice.when] if choice.week is None else []
    about += [f"The {MOST_TEAMS} teams at the two ends"] if len(table) > MOST_TEAMS else []
    figure = luck_by_team(drawn["luck"], teams, unit, league.sport)
    with page.main:
        st.markdown(f"**{plain(title)}**")
        choice.chart(figure, "Luck by team", *about, title=title)
    with page.foot:
        _show_rows(table.rename(index=name), forecast)
        show_lucky_stats(league, table.rename(index=name))


def show_lucky_stats(league: League, luck: pd.DataFrame) -> None:
    """For these rows of the luck table, each lucky stat beside its true level."""
    rows = [
        (team, f"{metric.label}, %" if metric.unit == "%" else metric.label, *figures)
        for metric in lucky_metrics(league)
        if metric.name in luck
        for team, *figures in luck[[metric.name + part for part in ("", "_talent", "_real")]].itertuples()
    ]
    table = pd.DataFrame(rows, columns=["Team", "Stat", "This season", "True level", "Share that is real"])
    digits = "%.3f" if table["True level"].abs().max() < 1 else "%.2f"
    formats = {"This season": digits, "True level": digits, "Share that is real": "percent"}
    frame.table(table, "lucky stats", formats, empty="This data has no such stats to go on.")


def _show_rows(table: pd.DataFrame, forecast: SeasonForecast) -> None:
    unit, rows = forecast.unit, table.reset_index()
    headers = {"team": "Team", "record": "Record", "points": "Points", f"expected_{unit}": f"Deserved {unit}"}
    headers |= {"luck": "Luck", "close_record": "Close games", "talent": "True level"}
    ends = {}
    if rows["games_left"].any():
        rows["range"] = rows["final_low"].map("{:g}–".format) + rows["final_high"].map("{:g}".format)
        headers |= {"rest": "Rest of season", "final": f"Final {unit}", "range": "80% range"}
        ends = {"final_low": "80% range, from", "final_high": "80% range, to"}
    formats = {"Points": "%g", f"Deserved {unit}": "%.1f", "Luck": "%+.1f", f"Final {unit}": "%.1f"}
    formats |= dict.fromkeys(["True level", "Rest of season"], "%.3f" if unit == "wins" else "%.2f")
    # The download has each record as its counts, and a range as its ends.
    counts = record_headers(forecast.schedule.rules.sport_points)
    counts |= {f"close_{column}": f"Close games: {header.lower()}" for column, header in counts.items()}
    numbers = rows.drop(columns=["record", "close_record", "range"], errors="ignore")
    whole = report.headed(numbers, {"team": "Team"} | counts | headers | ends)
    frame.table(report.headed(rows, headers), f"luck table {forecast.schedule.season}", formats, whole)
