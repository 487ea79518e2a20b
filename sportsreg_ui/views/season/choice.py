"""The season, week and rules that Season, Team and the luck table are asked about, and what follows."""

import json
from typing import NamedTuple

import pandas as pd
import streamlit as st

from sportsreg_core import season as core
from sportsreg_core.errors import MissingData, SportsRegError
from sportsreg_core.games import League, team_name
from sportsreg_core.season import SeasonForecast, SeasonSchedule
from sportsreg_core.season.luck import tabulate_luck
from sportsreg_core.words import count
from sportsreg_core.workspace.rules import SavedRules
from sportsreg_ui import cache, controls, frame, sources, wording, workspace
from sportsreg_ui.charts.dots import MOST_TEAMS
from sportsreg_ui.charts.style import Chart
from sportsreg_ui.fits import models
from sportsreg_ui.text import chance_text, plain

_LATEST = -1
_seasons = cache.fitted("Listing the seasons")(core.table_seasons)
_weeks = cache.fitted("Listing the weeks")(core.past_weeks)


class SeasonChoice(NamedTuple):
    """What the user has asked to see, in plain values that a cache can use as its key."""

    league: League
    season: int
    week: int | None
    use_lines: bool
    rules: str = "{}"
    """The saved rules as JSON."""

    @cache.fitted("Reading the schedule")
    def schedule(self) -> SeasonSchedule:
        return core.gather_season(self.league, self.season, self.week, **json.loads(self.rules))

    @cache.fitted("Making the table")
    def standings(self) -> pd.DataFrame:
        """In the league's own order."""
        return core.table_rows(self.schedule())

    @cache.fitted("Playing out the season", keep=6)
    def forecast(self, effort: float = 1) -> SeasonForecast:
        """From `effort` times the usual runs."""
        ratings = models.ratings(self.league, self.use_lines)
        return core.forecast_season(ratings, self.schedule(), effort=effort)

    @cache.fitted("Forecasting the season from each week")
    def forecast_by_week(self) -> pd.DataFrame:
        ratings = models.ratings(self.league, self.use_lines)
        return core.forecast_history(ratings, self.forecast(), self.week, **json.loads(self.rules))

    @cache.fitted("Following the ratings")
    def ratings_by_week(self) -> pd.DataFrame:
        history = models.ratings(self.league, self.use_lines).history(self.season)
        return history if self.week is None else history[history["week"] <= self.week]

    @cache.fitted("Measuring each team's luck")
    def luck(self, with_stats: bool) -> pd.DataFrame:
        return tabulate_luck(self.league, self.forecast(), self.week, with_stats=with_stats)

    @property
    def when(self) -> str:
        """The season and any past week, as they open a sentence."""
        week = "" if self.week is None else f", going into {_weeks(self.league, self.season)[self.week]}"
        return wording.season(self.season).capitalize() + week

    @property
    def link(self) -> dict[str, str]:
        """The settings with which a link keeps the season and the week."""
        return {"season": str(self.season)} | ({} if self.week is None else {"season_week": str(self.week)})

    @property
    def warning(self) -> str:
        """Goes under the answer, if games have been played that the forecast does not know."""
        late = self.schedule().overdue
        return f"Not today's forecast: it simulates {count(late, 'game')} dated before now." if late else ""

    def choose_team(self) -> str:
        """The team that follows the user; at first, the one that is heading for the most wins."""
        teams, sport = list(self.forecast().table.index), self.league.sport
        return controls.team(sorted(teams), default=teams[0], name=lambda team: team_name(sport, team))

    def choose_conference(self) -> pd.Index:
        """The teams to show: all of them or, if they are many, one conference's."""
        conference = self.schedule().teams["conference"]
        if len(conference) <= MOST_TEAMS or conference.nunique() == 1:
            return conference.index
        first = conference.get(controls.chosen_team(), conference.mode()[0])
        names, about = sorted(conference.unique()), "The teams to show."
        own = controls.choice(
            "Conference", "conference", names, default=first, help=about, always_linked=True
        )
        teams: pd.Index = conference.index[conference == own]
        return teams

    def show_notes(self) -> None:
        """Say what had to be assumed."""
        for note in self._notes():
            st.info(plain(note))

    def chart(self, chart: Chart, alt: str, *about: str, title: str = "") -> None:
        """Draw a chart, whose picture says which week it shows and carries the page's warnings."""
        subject = ". ".join(about if self.week is None else (self.when, *about))
        warnings = [self.warning, *self._notes()]
        frame.chart(chart, self._games_known(), alt=alt, subject=subject, title=title, warnings=warnings)

    def _notes(self) -> tuple[str, ...]:
        try:
            return self.forecast().notes
        except MissingData:
            return tuple(self.schedule().notes)

    @cache.fitted("Picking out the games")
    def _games_known(self) -> League:
        """The season as far as it had gone, so that a past week's caption counts no later game."""
        known = self.league if self.week is None else self.league.as_of(self.season, self.week)
        return known.seasons(self.season)


def saved_rules(league: League) -> SavedRules:
    """The visitor's rules for the league in use."""
    return SavedRules(workspace.current(), league, sources.saved().get(sources.chosen()))


def choose_season(league: League) -> SeasonChoice:
    """Draw the controls for the season and the week; the rules are those saved with the league."""
    season = controls.season("season", _seasons(league))
    weeks = {_LATEST: "Latest"}
    weeks |= {week: f"Going into {name}" for week, name in reversed(_weeks(league, season).items())}
    about = "A past week shows the table and the forecast from only what was known then."
    week = controls.choice("As it looked", "season_week", list(weeks), name=weeks.__getitem__, help=about)
    usual = SeasonChoice(league, season, None if week == _LATEST else week, models.pick_use_lines(league))
    try:
        choice = usual._replace(rules=json.dumps(saved_rules(league).get(season)))
        choice.schedule()
    except SportsRegError as error:
        usual.schedule()
        st.warning(plain(f"Your saved rules are not used for this season. {error} Change them on Season."))
        return usual
    return choice


def choose_prize(forecast: SeasonForecast, team: str | None = None) -> str:
    """One of the things to play for; at first, this team's closest race, or one that is still open."""
    prizes, label = list(forecast.prizes), lambda prize: forecast.prizes[prize].label
    first = forecast.closest_race(team) if team else str(forecast.settled.all().idxmin())
    about = "What the teams are playing for."
    return controls.choice("Chance of", "prize", prizes, default=first, name=label, help=about)


def chance_of(forecast: SeasonForecast, team: str, prize: str) -> str:
    """A team's chance of a prize, as it is printed."""
    return chance_text(forecast.table[prize][team], forecast.settled[prize][team])
