"""Streaks and what follows them: the reversion path, a team's season, fades, and who is hot."""

from collections.abc import Mapping
from dataclasses import astuple
from typing import Any

import numpy as np
import pandas as pd

from sportsreg_core.betting.backtests import BetRecord
from sportsreg_core.games import Metric
from sportsreg_core.reversion import BAND, COLD, HOT, FadeResults, ReversionFit, TeamSeason
from sportsreg_core.stats import Estimate
from sportsreg_core.words import count
from sportsreg_ui.charts import style
from sportsreg_ui.charts.dots import both_ends, dots, team_ink
from sportsreg_ui.charts.style import Chart, Trace
from sportsreg_ui.text import chart_text


def reversion_path(path: pd.DataFrame, streak: float, fit: ReversionFit) -> Chart:
    """The expected path after a streak, beside the textbook's."""
    from_streak, textbook = np.append(0, path.index), "Textbook: regression on rolling means"
    traces = [
        style.band(path.index, path["low"], path["high"], f"True level, {BAND:.0%} band", style.OURS),
        style.line(from_streak, np.append(streak, path["talent"]), "Expected", style.OURS),
        style.line(from_streak, np.append(streak, path["textbook"]), textbook, style.TEXTBOOK, "dash"),
        style.line(from_streak, np.full(len(from_streak), fit.mean), "League average", style.GREY, "dot"),
        dots([0], [streak], "The streak", style.OURS, "star", 15, showlegend=False),
    ]
    return style.figure(
        traces, "Games after the streak", _axis_title(fit.metric), height=460, hovermode="x unified",
        xaxis_tickvals=from_streak, xaxis_tickangle=0, xaxis_zeroline=False, yaxis_hoverformat=".3r",
    )  # fmt: skip


def team_season(season: TeamSeason, metric: Metric, window: int, sport: str | None) -> Chart:
    """One team's or player's games, streaks and talent, with any shift marked."""
    games = season.table(window)
    number = games["game_number"].to_numpy()
    against = [f"against {chart_text(team)}" if pd.notna(team) else "" for team in games["opponent"]]
    colour = team_ink(sport, season.team) or style.OBSERVED
    traces = [
        dots(number, games["value"], season.team, colour, text=against, hovertemplate="%{y:.3r} %{text}"),
        style.line(number, games["streak"], f"Last {count(window, 'game')}", style.TEXTBOOK, "dash"),
    ]
    if season.fit:
        traces = [
            style.band(number, games["low"], games["high"], f"{BAND:.0%} band", style.OURS),
            style.line(number, games["talent"], "True level, as known then", style.OURS),
            style.line(number, games["league_mean"], "League average", style.GREY, "dot"),
            *traces,
        ]
    shapes = [
        _upright(game, name.split(" ", 1)[-1], style.PURPLE) for game, name in season.new_quarterbacks.items()
    ]
    if change := season.change_point:
        label = "Shift up" if change.rise else "Shift down"
        shapes.append(_upright(change.first_game, label, style.RED, "start"))
    return style.figure(
        traces, "Game of the season", _axis_title(metric), height=460, shapes=shapes,
        hovermode="x unified", yaxis_hoverformat=".3r", xaxis_range=[number[0] - 0.7, number[-1] + 0.7],
        xaxis_dtick=1 + number[-1] // 12,
    )  # fmt: skip


def fade_sweep(
    results: Mapping[float, FadeResults], records: Mapping[float, BetRecord], threshold: float
) -> Chart:
    """Hit rates and cover rates at each threshold."""

    def with_band(rates: Mapping[float, Estimate], name: str, colour: str) -> list[Trace]:
        value, low, high, _ = zip(*map(astuple, rates.values()), strict=True)
        return style.in_band(style.line(list(rates), value, name, colour, mode="lines+markers"), low, high)

    shuffled = [each.shuffled_hit_rate for each in results.values()]
    hits = {z: each.hit_rate for z, each in results.items()}
    traces = with_band(hits, "Next game fell back", style.TEXTBOOK)
    traces.append(style.line(list(results), shuffled, "The same on shuffled games", style.GREY, "dash"))
    if covers := {z: record.cover_rate for z, record in records.items()}:
        traces += with_band(covers, "Fade covered the spread", style.OURS)
        needed = [record.break_even for record in records.values()]
        traces.append(style.line(list(records), needed, "Break-even", style.GREY, "dot"))
    axes = "Distance from average, in times the usual luck", "Share of streaks, with 95% band"
    return style.of_shares(traces, *axes, shapes=[style.rule(x=threshold, label=" Your threshold")])


def beside_talent(teams: pd.DataFrame, column: str, title: str, metric: Metric) -> Chart:
    """Each team's or player's figure in `column` beside the talent; of very many, the two ends."""
    teams = both_ends(teams)
    places, status = np.arange(len(teams)), teams["status"].to_numpy()
    traces = [
        style.ranges(places, teams["low"], teams["high"], upright=False, name=f"{BAND:.0%} range"),
        dots(teams["talent"], places, "True level", style.OURS, size=7),
    ]
    kinds = {
        title: (status == "", style.GREY, "diamond-open"),
        HOT: (status == HOT, style.RED, "triangle-up"),
        COLD: (status == COLD, style.SKY, "triangle-down"),
        "May last": (~np.isin(status, ["", HOT, COLD]), style.PURPLE, "square"),
    }
    traces += [
        dots(teams[column][rows], places[rows], name, colour, symbol, 10)
        for name, (rows, colour, symbol) in kinds.items()
        if rows.any()
    ]
    return style.by_row(traces, teams.index.tolist(), _axis_title(metric), 17, xaxis_hoverformat=".3r")


def _upright(game: int, label: str, colour: str, position: str = "end") -> dict[str, Any]:
    """A mark just before a game, with its label on its side so that neighbouring marks do not collide."""
    shape = style.rule(x=game - 0.5, label=label, colour=colour)
    anchor = "right" if position == "end" else "left"
    shape["label"] |= {"textangle": -90, "textposition": position, "xanchor": anchor, "yanchor": "top"}
    return shape


def _axis_title(metric: Metric) -> str:
    said = not metric.unit or metric.unit.split()[-1] in metric.label.lower()
    return metric.label if said else f"{metric.label} ({metric.unit})"
