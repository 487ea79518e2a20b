"""The textbook view: the start of a season against the rest of it."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from sportsreg_core.errors import MissingData
from sportsreg_core.games import League
from sportsreg_core.hot_starts import LEVEL, Measure, Split, sweep_splits
from sportsreg_core.hot_starts.results import season_results
from sportsreg_core.hot_starts.split import split_results
from sportsreg_core.words import count
from sportsreg_ui import cache, controls, frame, report
from sportsreg_ui.charts import hot_starts as charts
from sportsreg_ui.text import number
from sportsreg_ui.views.hot_start.shared import games_played, games_so_far, pct, table_points


class _Scale(NamedTuple):
    measure: Measure
    unit: str
    show: Callable[[float], str]


_USUAL_SEASONS = 10
_TEAMS, _SWEEP = "Each team", "By games played"
_SCALES = {
    "Win%": _Scale("win_pct", "Win%", pct),
    "League points": _Scale("points", "Points a game", number),
    "Margin": _Scale("margin", "Margin per game", lambda value: number(value, "+.1f")),
}
_TIERS = ["Teams", "Start", "Rest of season", f"{LEVEL:.0%} range, from", f"{LEVEL:.0%} range, to"]
_SWEPT = ["Games", "Carried on", "Low", "High", "Textbook estimate", "Our estimate", "Team-seasons"]

_results = cache.fitted("Laying out the seasons")(season_results)
_sweep = cache.fitted("Cutting the seasons at every game")(sweep_splits)


@report.view
def show(page: report.Report, league: League) -> None:
    league, after = _choose_start(league)
    names = ["Win%" if table_points(league).unit == "wins" else "League points", "Margin"]
    about = "Margins hold less luck than results."
    scale = _SCALES[controls.switch("Measure", "start_measure", names, help=about)]
    about = "Every team at one cut of the season, or the share that is real at every cut."
    shown = controls.switch("Chart", "start_chart", [_TEAMS, _SWEEP], help=about)
    split = split_results(_results(league), after, scale.measure)
    ours, textbook = f"{split.real_share().value:.0%}", f"{split.talent_share:.0%}"
    why = ", too high because it finds too little luck" if split.unbiased_luck > split.luck else ""
    frame.note(
        "The lead figure is what happened. The spread of the starts alone gives a rougher guess at it: "
        f"ours is {ours}. The textbook's is {'the same' if textbook == ours else textbook + why}."
    )
    if workings := frame.unfolded("The textbook's workings", "workings"):
        workings.caption(_workings(split))
    about = "The slope of the fitted line: 100% if starts last, and 0% if they are all luck."
    kept = frame.estimate("Share that carried on", split.slope_interval(LEVEL), ".0%", about)
    page.answer(_sentence(split, scale), kept)
    if shown == _TEAMS:
        figure = charts.start_against_rest(split, league.sport, scale.unit)
        page.chart(figure, league, "Each team's start against the rest of its season")
        teams = split.teams.set_axis(["Season", "Team", "Start", "Rest", "Games in rest"], axis=1)
        page.table(split.tiers.set_axis(_TIERS, axis=1), "start_and_rest", "%.3f", whole=teams)
    else:
        sweep = _sweep(league, scale.measure)
        page.chart(charts.share_by_games(sweep, after), league, "The real share by games played")
        page.table(sweep.reset_index().set_axis(_SWEPT, axis=1), "real_share_by_games", "percent")


def _choose_start(league: League) -> tuple[League, int]:
    """The seasons to compare, and the number of games that make the start."""
    played, about = games_played(league), "The seasons whose teams are compared."
    first, last = controls.seasons("Seasons", "start_seasons", list(played), _USUAL_SEASONS, help=about)
    chosen = [games for season, games in played.items() if first <= season <= last]
    if not chosen:
        raise MissingData(f"This data has no results from {first} to {last}.")
    length = int(max(np.median(games) for games in chosen))
    # Earlier seasons say what a start as long as this season's is worth.
    so_far = games_so_far(league) or length
    usual, label = so_far if so_far < length else length // 2, "Games in the start"
    about = "Each team's season is cut after this many of its own games, so byes do not matter."
    after = controls.slider(label, "after", 1, length - 1, usual, help=about, measure=league.name)
    return cache.seasons(league, first, last), after


def _sentence(split: Split, scale: _Scale) -> str:
    start = count(split.first, "game")
    if not split.slope_interval(LEVEL).low > 0:
        luck = " The starts differ by no more than luck alone could give." if split.all_luck else ""
        return f"After {start}, this data cannot show that a better start led to a better finish.{luck}"
    hot, cold = (
        f"{scale.show(tier['start'])} to {scale.show(tier['rest'])}"
        for tier in (split.tiers.iloc[-1], split.tiers.iloc[0])
    )
    return (
        f"After {start}, teams kept {number(split.slope, '.0%')} of their distance from average: "
        f"in {scale.unit.lower()}, the hottest fifth went from {hot}, and the coldest from {cold}."
    )


def _workings(split: Split) -> str:
    return (
        f"Rest = {split.intercept:.3f} + {split.slope:.3f} × start, with a correlation of {split.r:.2f} over "
        f"{count(len(split.teams), 'team-season')}. The starts have a variance of {split.variance:.4g}, of "
        f"which luck is {split.luck:.3g}: a share of {split.talent_share:.3f} is left for talent. The "
        f"typical miss (RMSE) is {split.rmse(1):.3f} if teams repeat their start, and "
        f"{split.rmse(split.talent_share):.3f} when it is shrunk by that share."
    )
