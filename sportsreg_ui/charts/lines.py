"""The charts of the model builder."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from sportsreg_core.lines import ModelErrors, YardsFit
from sportsreg_ui import wording
from sportsreg_ui.charts import style
from sportsreg_ui.charts.dots import MOST_TEAMS, dots, fitted_line, team_line, thinned
from sportsreg_ui.charts.style import Chart
from sportsreg_ui.text import chart_text


def yards_against_points(fit: YardsFit) -> Chart:
    """Each team-game's points against its yards, with the textbook's equation."""
    games, grey = thinned(fit.team_games), style.faded(style.OBSERVED, 0.5)
    names = [chart_text(f"{team}, week {week}") for team, week in games[["team", "week"]].to_numpy()]
    hover = "%{text}: %{x} yards, %{y} points<extra></extra>"
    traces = [
        dots(games["yards"], games["points"], "A team's game", grey, size=6, text=names, hovertemplate=hover),
        *fitted_line(fit.line, fit.team_games["yards"], 0.95, "The equation", style.TEXTBOOK),
    ]
    return style.figure(traces, "Total yards in the game", "Points scored")


def ranked_errors(scores: ModelErrors, reference: str, colours: Mapping[str, str]) -> Chart:
    """Each model's average miss with the interval of its gap to `reference`, the best on top."""
    errors = scores.table(reference)[::-1]
    inks = [colours.get(name, style.GREY) for name in errors.index]
    ranked = dots(errors["miss"], errors.index, "", inks, size=13, hoverinfo="skip")
    ranked["error_x"] = style.whiskers(errors["miss"], errors["low"], errors["high"])
    ranked |= {"mode": "markers+text", "texttemplate": "%{x:.2f}", "textposition": "top center"}
    title = f"Average miss of the margin, in {wording.scores()}"
    rule = style.rule(x=scores.average_miss(reference))
    return style.figure([ranked], title, "", height=340, yaxis_range=[-0.5, len(errors) - 0.3], shapes=[rule])


def ratings_by_week(history: pd.DataFrame, teams: Sequence[str], sport: str | None) -> Chart:
    """The chosen teams with their bands, over the rest of the league in grey."""
    others = history.pivot(index="week", columns="team", values="rating").drop(columns=list(teams))
    # One trace for all of them, broken by a gap after each team.
    others = others.iloc[:, :MOST_TEAMS].reindex([*others.index, np.nan]).round(2)
    weeks, ratings = np.tile(others.index, others.shape[1]), others.to_numpy().T.ravel()
    traces = [style.line(weeks, ratings, "Other teams", style.faded(style.GREY, 0.2), hoverinfo="skip")]
    for place, team in enumerate(teams):
        own, (colour, dash) = history[history["team"] == team], team_line(sport, team, place)
        line = style.line(own["week"], own["rating"], team, colour, dash, "lines+markers")
        traces += style.in_band(line, own["low"], own["high"])
    title = f"{wording.scores().capitalize()} better than an average team"
    axes, average = (f"Going into {wording.sport().week_name}", title), style.rule(y=0)
    return style.figure(traces, *axes, hovermode="x unified", yaxis_hoverformat="+.1f", shapes=[average])
