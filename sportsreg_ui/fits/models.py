"""The models that make a line, fitted once for every page that uses them."""

import streamlit as st

from sportsreg_core import lines
from sportsreg_core.games import League
from sportsreg_core.lines import POINTS, RATINGS, Choice, Forecast, Target
from sportsreg_core.lines.builder import MOST_STATS, StatSides, estimate_stats, stat_choices
from sportsreg_core.market import has_market
from sportsreg_ui import controls, wording
from sportsreg_ui.cache import cached, fitted

_SIDES: dict[str, StatSides] = {"Both": "both", "Offence": "offence", "Defence": "defence"}
Model = str | Choice
"""A name in the registry of models, or a choice in the model builder."""

ratings = fitted("Rating the teams")(lines.fit_ratings)
_estimates = fitted("Estimating each team's stats")(estimate_stats)
_has_market = cached("Looking for lines")(has_market)


@fitted("Making the model's forecast")
def forecast(league: League, model: Model, target: Target = "margins") -> Forecast:
    """The model's forecast of every game's margin or total."""
    if model == RATINGS and model not in league.models:
        rated = ratings(league, False)
        return (rated if target == "margins" else rated.scoring).forecast
    if isinstance(model, Choice):
        return lines.make_forecast(league, lines.BUILT, model, target)
    return lines.make_forecast(league, model, target=target)


@fitted("Fitting the chances", keep=32)
def chance_model(league: League, use_lines: bool, slate: int) -> lines.ChanceModel:
    """How results had fallen about the ratings before a slate."""
    return lines.chance_model(ratings(league, use_lines), slate)


@fitted("Making the model's lines", keep=24)
def built_lines(league: League, choice: Choice) -> lines.Lines:
    """The margins and totals of a built model, which with YARDS_TO_POINTS is the textbook's."""
    return lines.build_lines(league, choice, _estimates(league, choice.stats, choice.shrunk))


def pick_built_model(league: League) -> Choice:
    """The model builder's controls, which stand on every page that uses its model."""
    # Older links hold all four under one name.
    if len(older := st.query_params.get_all("built_model")) > 3:
        del st.query_params["built_model"]
        st.session_state["link"] |= {
            "model_sides": [older[0].capitalize()],
            "model_shrunk": [str(older[1] == "shrunk")],
            "model_home": [str(older[2] == "home")],
            "model_stats": older[3:],
        }
    labels = stat_labels(league)
    usual = [POINTS] if POINTS in labels else []
    about = f"An equation fitted on earlier games turns these into {wording.scores()}."
    stats = controls.several("Stats", "model_stats", [*labels], usual, name=labels.__getitem__, help=about)
    if not 1 <= len(stats) <= MOST_STATS:
        st.warning(f"Choose from one to {MOST_STATS} stats. Until then, the model has only the score.")
        stats = [POINTS]
    about = "Expect a team's stats from its own offence, the defence that it faces, or both."
    sides = _SIDES[controls.switch("Sides", "model_sides", list(_SIDES), help=about)]
    about = "The half-life page's estimates, which allow for luck, opponents and last season. "
    shrunk = controls.toggle("Allow for luck", "model_shrunk", True, help=f"{about}Off: raw averages.")
    about = "Add the average home margin of earlier games."
    home = controls.toggle("Home advantage", "model_home", True, help=about)
    return Choice(tuple(stats), sides, shrunk, home)


@fitted("Listing the stats")
def stat_labels(league: League) -> dict[str, str]:
    """By name, the stats that a model can be built from."""
    return {metric.name: metric.label for metric in stat_choices(league)}


def pick_use_lines(league: League) -> bool:
    """One toggle for every page that shows a team's rating, drawn only where there are lines."""
    # Older links to Matchup and the model builder have it under a name of their own.
    if older := st.query_params.pop("rating_lines", None):
        st.session_state["link"]["start_lines"] = [older]
    about = (
        "The ratings also use the closing lines of earlier games, never a game's own or a later one's. "
        f"This choice follows you from page to page. Off, they are the blend's and the board's “{RATINGS}”."
    )
    label = "Learn from betting lines"
    return _has_market(league) and controls.toggle(label, "start_lines", True, help=about)
