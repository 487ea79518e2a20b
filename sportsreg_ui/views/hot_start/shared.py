"""Controls and wording that several hot-start views share."""

from functools import partial

import numpy as np
import streamlit as st

from sportsreg_core import hot_starts
from sportsreg_core.errors import MissingData
from sportsreg_core.games import League
from sportsreg_core.hot_starts import Outlook, TablePoints
from sportsreg_core.stats import Ints
from sportsreg_core.words import count
from sportsreg_ui import cache, controls, headline
from sportsreg_ui.frame import Stat
from sportsreg_ui.text import number

_FINAL_HELP = "The interval's ends fall between totals, so that it holds just 80%."
_DEFAULT_SEASONS = 10
_RARE_TIES = 0.02


def pct(value: float) -> str:
    """A win percentage as the standings print it: .636."""
    return number(value, ".3f").replace("0.", ".")


def rate(value: float, points: TablePoints) -> str:
    """A win percentage, or league points a game."""
    return pct(value) if points.unit == "wins" else number(value, ".2f")


def team_of_level(value: float, points: TablePoints) -> str:
    """Such as "a .636 team", or "a team worth 1.85 points a game"."""
    return f"a {pct(value)} team" if points.unit == "wins" else f"a team worth {value:.2f} points a game"


def expected_total(outlook: Outlook) -> str:
    """A team's projected wins or points, in words."""
    ties_matter = outlook.points.unit == "wins" and (outlook.tie_rate > _RARE_TIES or outlook.wins % 1)
    caveat = " (a tie counts half)" if ties_matter else ""
    return f"about {outlook.final_wins.value:.1f} {outlook.points.unit}{caveat}"


def outlook_stats(outlook: Outlook) -> list[Stat]:
    """A team's talent and, if it has games left, how they and its season should go."""
    talent, rest, final = outlook.talent, outlook.rest_win_pct, outlook.final_wins
    show = partial(rate, points=outlook.points)
    stats = [
        headline.estimate("True talent", talent, show, "Against an average team."),
        headline.estimate(f"The {count(outlook.games_left, 'game')} left", rest, show),
        headline.estimate(f"Final {outlook.points.unit}", final, ".1f", _FINAL_HELP),
    ]
    return stats if outlook.games_left else stats[:1]


@cache.cached("Reading the league's points")
def table_points(league: League) -> TablePoints:
    """What a result is worth in this league."""
    return hot_starts.table_points(league)


@cache.cached("Counting the games")
def games_played(league: League) -> dict[int, Ints]:
    """The games that each team has played, by season."""
    return hot_starts.games_played(league)


def choose_start(league: League) -> tuple[int, int, int]:
    """The first and last season, and the number of games that make the start."""
    played = games_played(league)
    seasons, main_control = list(played), st.container()
    first, last = controls.seasons(
        "Seasons", "start_seasons", seasons, _DEFAULT_SEASONS, help="The seasons whose teams are compared."
    )
    chosen = [games for season, games in played.items() if first <= season <= last]
    if not chosen:
        raise MissingData(f"This data has no results from {first} to {last}.")
    usual = int(max(np.median(games) for games in chosen))
    with main_control:
        after = controls.slider(
            "Games in the start",
            "after",
            1,
            usual - 1,
            usual // 2,
            help="Each team's season is cut after this many of its own games, so byes do not matter.",
        )
    return first, last, after
