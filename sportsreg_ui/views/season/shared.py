"""The choice of season, week and rules that the Season and Team pages share, and its forecast."""

import json
from dataclasses import dataclass, replace

import pandas as pd
import streamlit as st

from sportsreg_core.errors import SportsRegError
from sportsreg_core.games import League, team_name
from sportsreg_core.season import (
    SeasonForecast,
    SeasonSchedule,
    forecast_season,
    gather_season,
    past_weeks,
    table_rows,
    table_seasons,
)
from sportsreg_core.words import count
from sportsreg_core.workspace.rules import SavedRules
from sportsreg_ui import cache, controls, frame, shared_controls, sources, wording, workspace
from sportsreg_ui.charts.dots import MOST_TEAMS
from sportsreg_ui.charts.style import Chart
from sportsreg_ui.fits import models
from sportsreg_ui.text import chance_text, plain

_LATEST = -1
_seasons = cache.fitted("Listing the seasons")(table_seasons)
_weeks = cache.fitted("Listing the weeks")(past_weeks)


@dataclass(frozen=True)
class SeasonChoice:
    """What the user has asked to see."""

    season: int
    week: int | None = None
    use_lines: bool = False
    rules: str = "{}"
    """The saved rules as JSON, which a cache can take as a key."""


def saved_rules(league: League) -> SavedRules:
    """The visitor's rules for the league in use."""
    return SavedRules(workspace.current(), league, sources.saved().get(sources.chosen()))


def choose_season(league: League) -> SeasonChoice:
    """Draw the controls for the season and the week; the rules are those saved with the league."""
    season = shared_controls.season("season", _seasons(league))
    weeks = {_LATEST: "Latest"}
    weeks |= {week: f"Going into {name}" for week, name in reversed(_weeks(league, season).items())}
    about = "A past week shows the table and the forecast from only what was known then."
    week = controls.choice("As it looked", "season_week", list(weeks), name=weeks.__getitem__, help=about)
    use_lines = models.pick_use_lines(league)
    usual = SeasonChoice(season, None if week == _LATEST else week, use_lines)
    try:
        choice = replace(usual, rules=json.dumps(saved_rules(league).get(season)))
        schedule_of(league, choice)
    except SportsRegError as error:
        schedule_of(league, usual)
        st.warning(plain(f"Your saved rules are not used for this season. {error} Change them on Season."))
        return usual
    return choice


def link_to(choice: SeasonChoice) -> dict[str, str]:
    """The settings with which a link to Season or Team keeps the season and the week."""
    week = {} if choice.week is None else {"season_week": str(choice.week)}
    return {"season": str(choice.season), **week}


@cache.fitted("Playing out the season", keep=6)
def forecast_of(league: League, choice: SeasonChoice, effort: float = 1) -> SeasonForecast:
    """The forecast for a choice, from `effort` times the usual runs."""
    ratings = models.ratings(league, choice.use_lines)
    return forecast_season(ratings, schedule_of(league, choice), effort=effort)


@cache.fitted("Reading the schedule")
def schedule_of(league: League, choice: SeasonChoice) -> SeasonSchedule:
    """The games and the rules of a choice."""
    return gather_season(league, choice.season, choice.week, **json.loads(choice.rules))


@cache.fitted("Making the table")
def rows_of(league: League, choice: SeasonChoice) -> pd.DataFrame:
    """The standings of a choice, in the league's own order."""
    return table_rows(schedule_of(league, choice))


def choose_team(league: League, forecast: SeasonForecast) -> str:
    """The team that follows the user; at first, the one that is heading for the most wins."""
    teams = list(forecast.table.index)
    return controls.team(sorted(teams), default=teams[0], name=lambda team: team_name(league.sport, team))


def choose_prize(forecast: SeasonForecast, team: str | None = None) -> str:
    """One of the things to play for; at first, this team's closest race, or one that is still open."""
    prizes, label = list(forecast.prizes), lambda prize: forecast.prizes[prize].label
    first = forecast.closest_race(team) if team else str(forecast.settled.all().idxmin())
    about = "What the teams are playing for."
    return controls.choice("Chance of", "prize", prizes, default=first, name=label, help=about)


def choose_conference(schedule: SeasonSchedule) -> pd.Index:
    """The teams to show: all of them or, if they are many, one conference's."""
    conference = schedule.teams["conference"]
    if conference.nunique() == 1 or len(conference) <= MOST_TEAMS:
        return conference.index
    first = conference.get(controls.chosen_team(), conference.mode()[0])
    names, about = sorted(conference.unique()), "The teams to show."
    chosen = controls.choice("Conference", "conference", names, default=first, help=about, always_linked=True)
    teams: pd.Index = conference.index[conference == chosen]
    return teams


def chance_of(forecast: SeasonForecast, team: str, prize: str) -> str:
    """A team's chance of a prize, as it is printed."""
    return chance_text(forecast.table[prize][team], forecast.settled[prize][team])


def show_notes(schedule: SeasonSchedule) -> None:
    """Say what had to be assumed."""
    for note in schedule.notes:
        st.info(plain(note))


def when(league: League, choice: SeasonChoice) -> str:
    """The season and any past week, as they open a sentence."""
    week = "" if choice.week is None else f", going into {_weeks(league, choice.season)[choice.week]}"
    return wording.season(choice.season).capitalize() + week


def answer(forecast: SeasonForecast, sentence: str, *stats: frame.Stat) -> None:
    """The page's answer, and under it a warning if games have been played that the forecast does not know."""
    frame.answer(sentence, *stats)
    for warning in _out_of_date(forecast.schedule):
        frame.note(warning)


def show_chart(
    chart: Chart, league: League, choice: SeasonChoice, schedule: SeasonSchedule, alt: str, *about: str
) -> None:
    """Draw a chart of a season, whose picture says which week it shows and carries the page's warnings."""
    season = games_known(league, choice.season, choice.week)
    warnings = [*_out_of_date(schedule), *schedule.notes]
    subject = ". ".join(about if choice.week is None else (when(league, choice), *about))
    frame.chart(chart, season, alt=alt, subject=subject, warnings=warnings)


@cache.fitted("Picking out the games")
def games_known(league: League, season: int, week: int | None) -> League:
    """A season as far as it had gone, so that a past week's caption counts no later game."""
    return (league if week is None else league.as_of(season, week)).seasons(season)


def _out_of_date(schedule: SeasonSchedule) -> list[str]:
    late = 0 if sources.in_use().league.simulated else schedule.overdue
    return [f"Not today's forecast: it simulates {count(late, 'game')} dated before now."] if late else []
