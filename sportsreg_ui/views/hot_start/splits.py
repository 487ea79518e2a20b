"""The textbook view: the start of a season against the rest of it."""

from collections.abc import Callable
from math import isfinite
from typing import NamedTuple

import pandas as pd

from sportsreg_core.games import League
from sportsreg_core.hot_starts import LEVEL, Measure, Split, split_season, sweep_splits
from sportsreg_core.words import count
from sportsreg_ui import cache, controls, frame, headline
from sportsreg_ui.charts import hot_starts as charts
from sportsreg_ui.frame import Stat
from sportsreg_ui.text import interval, number
from sportsreg_ui.views.hot_start.shared import choose_start, pct, table_points


class _Scale(NamedTuple):
    measure: Measure
    unit: str
    show: Callable[[float], str]


_TEAMS, _SWEEP = "Each team", "By games played"
_SCALES = {
    "Win%": _Scale("win_pct", "Win%", pct),
    "League points": _Scale("points", "Points a game", number),
    "Margin": _Scale("margin", "Margin per game", lambda value: number(value, "+.1f")),
}


def start_against_rest(league: League) -> None:
    """Show how much of a start carried on, and how the share that is talent grows with games played."""
    top, main, side = frame.layout()
    with side:
        first, last, after = choose_start(league)
        names = ["Win%" if table_points(league).unit == "wins" else "League points", "Margin"]
        scale = _SCALES[
            controls.switch("Measure", "start_measure", names, help="Margins hold less luck than results.")
        ]
        about = "Every team at one cut of the season, or the share that is talent at every cut."
        shown = controls.switch("Chart", "start_chart", [_TEAMS, _SWEEP], help=about)
        league = cache.seasons(league, first, last)
        split = split_season(league, after, scale.measure)
        frame.note(
            f"Rest = {number(split.intercept, '.3f')} + slope × start, with a correlation of "
            f"{number(split.r)} over {count(len(split.teams), 'team-season')}. The RMSE is "
            f"{number(split.repeat_rmse, '.3f')} if teams repeat their start, and "
            f"{number(split.shrunk_rmse, '.3f')} when it is shrunk by the textbook's share."
        )
    with top:
        frame.answer(_sentence(split, scale), *_stats(split))
    if shown == _TEAMS:
        with main:
            figure = charts.start_against_rest(split, league.sport, scale.unit)
            frame.chart(figure, league, alt="Each team's start against the rest of its season")
        rows = split.teams.set_axis(["Season", "Team", "Start", "Rest", "Games in rest"], axis=1)
        tiers = split.tiers.set_axis(["Teams", "Start", "Rest", "Rest, low", "Rest, high"], axis=1)
        frame.table(tiers, "start_and_rest", dict.fromkeys(tiers.columns[1:], "%.3f"), whole=rows)
    else:
        sweep = _sweep(league, scale.measure)
        with main:
            frame.chart(charts.share_by_games(sweep, after), league, alt="Talent share by games played")
        names = [
            "Games",
            "Slope",
            "Slope low",
            "Slope high",
            "Textbook share",
            "Talent share",
            "Team-seasons",
        ]
        frame.table(sweep.reset_index().set_axis(names, axis=1), "talent_share_by_games")


def _sentence(split: Split, scale: _Scale) -> str:
    start = count(split.first, "game")
    if not split.line.slope_interval(LEVEL).low > 0:
        luck = " The starts differ by no more than luck alone could give." if split.all_luck else ""
        return f"After {start}, this data cannot show that a better start led to a better finish.{luck}"
    tiers = split.tiers
    hot, cold = (
        f"{scale.show(tier['start'])} to {scale.show(tier['rest'])}"
        for tier in (tiers.iloc[-1], tiers.iloc[0])
    )
    return (
        f"After {start}, teams kept {number(split.slope, '.0%')} of their distance from average: "
        f"the hottest went from {hot}, and the coldest from {cold}."
    )


def _stats(split: Split) -> list[Stat]:
    real, k = split.real_share(), split.prior_games()
    return [
        Stat(
            "Slope",
            number(split.slope, ".3f"),
            interval(split.line.slope_interval(LEVEL), ".2f"),
            "1 if starts last, 0 if they are luck.",
        ),
        headline.estimate("Talent share", real, ".0%", "Of the spread between the starts."),
        Stat(
            "Textbook share",
            number(split.talent_share, ".3f"),
            f"variance {split.variance:.4g}, luck {split.luck:.3g}",
            "It takes luck from the start alone, which understates the luck in a short one.",
        ),
        Stat(
            "Average games to add",
            number(k.value, ".0f"),
            interval(k, ".0f") if isfinite(k.low) else None,
            "Add this many average games to a start to estimate the team's true level.",
        ),
    ]


@cache.cached("Cutting the seasons at every game")
def _sweep(league: League, measure: Measure) -> pd.DataFrame:
    return sweep_splits(league, measure)
