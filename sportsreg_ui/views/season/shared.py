"""The choice of season, week and rules that the Season and Team pages share, and its forecast."""

from dataclasses import dataclass, replace

import pandas as pd
import streamlit as st

from sportsreg_core.games import League, team_name
from sportsreg_core.hot_starts import LONGEST_SEASON
from sportsreg_core.season import (
    SeasonForecast,
    SeasonSchedule,
    affordable_runs,
    forecast_season,
    gather_season,
    past_weeks,
)
from sportsreg_core.words import count
from sportsreg_ui import cache, controls, frame, models, shared_controls
from sportsreg_ui.charts.dots import MOST_TEAMS
from sportsreg_ui.charts.style import Chart
from sportsreg_ui.text import chance_text, plain

_LATEST = -1


@dataclass(frozen=True)
class SeasonChoice:
    """What the user has asked to see, as the arguments of `simulate_season`."""

    season: int
    week: int | None = None
    use_lines: bool = False
    win_points: int | None = None
    through: int | None = None
    season_games: int | None = None
    deductions: tuple[tuple[str, int], ...] = ()


def choose_season(league: League, *, any_week: bool = True) -> SeasonChoice:
    """Draw the controls for the season, the week and, folded away, whatever rules the data leaves open."""
    season = shared_controls.season("season", league.season_labels)
    week = _LATEST
    if any_week:
        weeks = weeks_played(league, season)
        week = controls.choice(
            "As it looked",
            "season_week",
            [_LATEST, *reversed(weeks)],
            name=lambda week: "Latest" if week == _LATEST else f"Going into {weeks[week]}",
            help="A past week shows the forecast from only what was known then.",
        )
    schedule = _schedule(league, SeasonChoice(season))
    with st.expander("Rules and ratings"):
        use_lines = models.learn_from_lines(league, "start_lines", True)
        choice = SeasonChoice(season, None if week == _LATEST else week, use_lines)
        return _choose_rules(schedule, choice)


def _choose_rules(schedule: SeasonSchedule, choice: SeasonChoice) -> SeasonChoice:
    rules, teams = schedule.rules, sorted(schedule.teams.index)
    if rules.plain:
        about = "A tie is worth 1 point or, where a win is worth 1, half a win."
        win_points = controls.amount(
            "Points for a win", "win_points", 1, 10, int(rules.points.win), help=about
        )
        about = "How many from the top of the table go on."
        through = controls.amount(
            "Teams that go through", "through", 0, len(teams) - 1, rules.through, help=about
        )
        choice = replace(choice, win_points=win_points, through=through)
        if not schedule.over:
            listed = int(schedule.count(schedule.ranked).max())
            about = "For each team. Those that the data does not list count as against an average team."
            length = controls.amount(
                "Games in the season", "season_games", 1, LONGEST_SEASON, listed, help=about
            )
            choice = replace(choice, season_games=None if length == listed else length)
    if (choice.win_points or rules.points.win) > 1:
        about = "No source lists this season's points deductions, so enter any here."
        docked = controls.several("Teams with a deduction", f"docked_{choice.season}", teams, [], help=about)
        deductions = [
            (
                team,
                controls.amount(
                    f"Points from {team}", f"docked_{choice.season}_{team}", 0, 100, 0, help=about
                ),
            )
            for team in docked
        ]
        choice = replace(choice, deductions=tuple(deductions))
    return choice


@cache.cached("Playing out the season", keep=6)
def forecast_of(league: League, choice: SeasonChoice) -> SeasonForecast:
    """The forecast for a choice."""
    return play_out(league, choice)


def play_out(league: League, choice: SeasonChoice, share_of_runs: float = 1) -> SeasonForecast:
    """A forecast that is not remembered, perhaps from fewer runs than usual."""
    schedule = _schedule(league, choice)
    runs = int(affordable_runs(schedule) * share_of_runs)
    return forecast_season(models.ratings(league, choice.use_lines), schedule, runs)


@cache.cached("Listing the weeks")
def weeks_played(league: League, season: int) -> dict[int, str]:
    """The weeks of a season that can be seen as they looked, with their names."""
    return past_weeks(league, season)


@cache.cached("Reading the schedule")
def _schedule(league: League, choice: SeasonChoice) -> SeasonSchedule:
    return gather_season(
        league,
        choice.season,
        choice.week,
        win_points=choice.win_points,
        through=choice.through,
        deductions=dict(choice.deductions),
        season_games=choice.season_games,
    )


def choose_team(league: League, forecast: SeasonForecast) -> str:
    """The team that follows the user; at first, the one that is heading for the most wins."""
    return controls.team(
        sorted(forecast.table.index),
        default=str(forecast.table.index[0]),
        name=lambda team: team_name(league.sport, team),
    )


def choose_prize(forecast: SeasonForecast) -> str:
    """One of the things to play for; at first, one that is still open."""
    prizes = forecast.prizes
    still_open = [name for name in prizes if not forecast.settled[name].all()]
    return controls.choice(
        "Chance of",
        "prize",
        list(prizes),
        default=still_open[0] if still_open else None,
        name=lambda name: prizes[name].label,
        help="What the teams are playing for.",
    )


def choose_conference(forecast: SeasonForecast, *, always: bool = False) -> pd.Index:
    """The teams to draw, best first: one conference's if asked or if they are many, and never too many."""
    conference = forecast.standings["conference"].loc[forecast.table.index]
    if conference.nunique() > 1 and (always or len(conference) > MOST_TEAMS):
        followed = conference.get(controls.chosen_team(), conference.iloc[0])
        names = sorted(conference.unique())
        chosen = controls.choice(
            "Conference", "conference", names, default=followed, help="The teams to show."
        )
        conference = conference[conference == chosen]
    if len(conference) > MOST_TEAMS:
        frame.note(f"The chart has the best {MOST_TEAMS} teams, and the download has them all.")
    return conference.index[:MOST_TEAMS]


def chance_of(forecast: SeasonForecast, team: str, prize: str) -> str:
    """A team's chance of a prize, as it is printed."""
    return chance_text(forecast.table[prize][team], forecast.settled[prize][team])


def show_notes(forecast: SeasonForecast) -> None:
    """Say what had to be assumed."""
    for note in forecast.notes:
        st.info(plain(note))


def answer(forecast: SeasonForecast, sentence: str, *stats: frame.Stat) -> None:
    """The page's answer, and under it a warning if games have been played that the forecast does not know."""
    frame.answer(sentence, *stats)
    if overdue := forecast.schedule.overdue:
        frame.note(f"Not today's forecast: it leaves out at least {count(overdue, 'later result')}.")


def show_chart(
    chart: Chart, league: League, choice: SeasonChoice, forecast: SeasonForecast, alt: str, what_if: str = ""
) -> None:
    """Draw a chart of a forecast, with a line on which forecast it is."""
    when = "" if choice.week is None else f"Going into {weeks_played(league, choice.season)[choice.week]}. "
    subject = f"{when}{what_if}From {len(forecast.runs):,} simulated seasons"
    frame.chart(chart, cache.seasons(league, choice.season, choice.season), alt=alt, subject=subject)
