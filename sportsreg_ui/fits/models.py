"""The models that make a line, fitted once for every page that uses them."""

from contextlib import suppress
from typing import cast

import streamlit as st

from sportsreg_core import lines
from sportsreg_core.betting.board import weeks
from sportsreg_core.games import League
from sportsreg_core.lines import BUILT, RATINGS, ChanceModel, Choice, Forecast, Lines, StatSides, Target
from sportsreg_core.market import has_market
from sportsreg_ui import controls, frame
from sportsreg_ui.cache import cached, fitted

_CHOICE, _USE_LINES = "built_model", "start_lines"
Model = str | Choice
"""A name in the registry of models, or a choice in the model builder."""

ratings = fitted("Rating the teams")(lines.fit_ratings)
_estimates = fitted("Estimating each team's stats")(lines.estimate_stats)
coming_week = cached("Finding the coming week")(weeks.coming_week)


@fitted("Making the model's forecast")
def forecast(league: League, model: Model, target: Target = "margins") -> Forecast:
    """The model's forecast of every game's margin or total."""
    if model == RATINGS and model not in league.models:
        rated = ratings(league, False)
        return (rated if target == "margins" else rated.scoring).forecast
    if isinstance(model, Choice):
        return lines.make_forecast(league, BUILT, model, target)
    return lines.make_forecast(league, model, target=target)


@fitted("Fitting the chances", keep=32)
def chance_model(league: League, use_lines: bool, slate: int) -> ChanceModel:
    """How results had fallen about the ratings before a slate."""
    return lines.chance_model(ratings(league, use_lines), slate)


@fitted("Making the model's lines", keep=24)
def built_lines(league: League, choice: Choice) -> Lines:
    """The margins and totals of a built model, which with YARDS_TO_POINTS is the textbook's."""
    return lines.build_lines(league, choice, _estimates(league, choice.stats, choice.shrunk))


def builder_choice(league: League) -> Choice:
    """The choice last made in the model builder or given by a link; the default if none fits this league."""
    if _CHOICE not in st.session_state:
        with suppress(ValueError):
            sides, shrunk, home, *stats = st.query_params.get_all(_CHOICE)
            remember_choice(Choice(tuple(stats), cast(StatSides, sides), shrunk == "shrunk", home == "home"))
    choice: Choice = st.session_state.get(_CHOICE, Choice())
    fits = choice == Choice() or set(choice.stats) <= {metric.name for metric in lines.stat_choices(league)}
    return choice if fits else Choice()


def show_builder_choice(league: League) -> None:
    """On a page without the builder's controls: say what the choice is, and keep it in the URL."""
    choice = builder_choice(league)
    estimates, home = "shrunk" if choice.shrunk else "raw", "home" if choice.home_advantage else "no home"
    written = [] if choice == Choice() else [choice.sides, estimates, home, *choice.stats]
    if written != st.query_params.get_all(_CHOICE):
        st.query_params[_CHOICE] = written
    stats = ", ".join(choice.stats).replace("_", " ")
    sides = "both sides" if choice.sides == "both" else choice.sides
    frame.note(f"Built from {stats}: {sides}, {estimates}, {home} advantage.")


def remember_choice(choice: Choice) -> None:
    """Keep the model builder's choice for the other pages."""
    st.session_state[_CHOICE] = choice


def pick_use_lines(league: League) -> bool:
    """One toggle for every page that shows a team's rating, drawn only where there are lines."""
    # Older links to Matchup and the model builder have it under a name of their own.
    if older := st.query_params.pop("rating_lines", None):
        st.session_state["link"][_USE_LINES] = [older]
    about = (
        "The ratings also use the closing lines of earlier games, never a game's own or a later one's. "
        f"This choice follows you from page to page. Off, they are the blend's and the board's “{RATINGS}”."
    )
    return has_market(league) and controls.toggle("Learn from betting lines", _USE_LINES, True, help=about)
