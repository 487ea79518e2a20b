"""A game between any two teams, with any starters, forecast from ratings that are already fitted."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from sportsreg_core.errors import MissingData, SportsRegError
from sportsreg_core.games.matching.teams import likeliest_teams, teams_called
from sportsreg_core.lines.calibration import calibrated
from sportsreg_core.lines.ratings import Ratings


@dataclass(frozen=True)
class Fixture:
    """Who plays, where, and who starts. A pitcher or goalie of None is the team's average one."""

    home: str
    away: str
    neutral: bool
    slate: int
    """Its own or, off the schedule, the one after the latest result."""
    line_ups: tuple[int, ...]
    """Each side's place among the `LineUps`: in this game, or else in its next."""
    home_starter: str | None
    away_starter: str | None
    game: str | None = None
    """Its id, if it is on the schedule."""
    out: tuple[str, ...] = ()
    playing: tuple[str, ...] = ()
    """Players of either side who are known to be out, and those known to play."""


def current_teams(ratings: Ratings) -> list[str]:
    """The teams of the season that is under way or about to start, in alphabetical order."""
    inputs = ratings.inputs
    teams = np.unique(inputs.teams[inputs.seasons == ratings.moment()[0]])
    return sorted(inputs.team_names[team] for team in teams)


def find_fixture(ratings: Ratings, home: str, away: str, neutral: bool = False) -> Fixture:
    """Two teams as they stand today: in their scheduled game if they meet there within about a week."""
    home, away = (_find_team(ratings, name) for name in (home, away))
    if not isinstance(neutral, bool | np.bool_):
        raise SportsRegError("neutral is True or False.")
    if home == away:
        raise SportsRegError("A matchup needs two different teams.")
    inputs, games, (season, slate) = ratings.inputs, ratings.league.games, ratings.moment()
    teams = [inputs.team_names.index(team) for team in (home, away)]
    # A game can be left over from a day that has results.
    coming = (inputs.slates >= slate - 1) & (inputs.seasons == season) & ~inputs.played
    soon = coming & (games["week"] <= games["week"][coming].min() + 1)
    meetings = games.index[soon & (inputs.teams == teams).all(axis=1) & (games["neutral"] == neutral)]
    if len(meetings):
        return fixture_of(ratings, meetings[0])
    starters, rows = [], []
    for team in teams:
        own = inputs.teams == team
        last_named = inputs.starter_names[inputs.starters[own & (inputs.seasons <= season)[:, None]][-1]]
        starters.append(None if ratings.settings[0].rotation else last_named)
        rows.append(inputs.rows[own & (inputs.slates >= slate)[:, None]].min(initial=inputs.rows.size + team))
    return Fixture(home, away, bool(neutral), slate, tuple(rows), starters[0], starters[1])


def fixture_of(ratings: Ratings, game: str) -> Fixture:
    """A scheduled game, with the starters that the ratings assume."""
    inputs, games = ratings.inputs, ratings.league.games
    if game not in games.index:
        raise MissingData(f"There is no game {game!r} here: use a label of league.games.")
    at, (home, away) = games.index.get_loc(game), ratings.league.teams_of(game)
    home_qb, away_qb = (inputs.starter_names[number] for number in inputs.starters[at])
    neutral, slate = bool(games["neutral"][game]), int(inputs.slates[at])
    return Fixture(home, away, neutral, slate, tuple(inputs.rows[at]), home_qb, away_qb, game)


def starters_for(ratings: Ratings, fixture: Fixture, team: str) -> list[str]:
    """Who could start for a team: its own recent starters, latest first, and then everyone else's."""
    inputs, (season, slate) = ratings.inputs, ratings.moment(fixture.slate)
    if not ratings.settings[0].quarterback.variance:
        return []
    recent = (inputs.seasons >= season - 1) & (inputs.slates < slate) & inputs.played
    # Each one's latest team, with the latest to start first.
    teams: dict[str, str] = {}
    for starter, own in zip(inputs.starters[recent].flat[::-1], inputs.teams[recent].flat[::-1], strict=True):
        if name := inputs.starter_names[starter]:
            teams.setdefault(name, inputs.team_names[own])
    own_starters = [name for name in teams if teams[name] == team]
    return own_starters + sorted(teams.keys() - own_starters)


def players_of(ratings: Ratings, fixture: Fixture) -> list[pd.DataFrame]:
    """Where line-ups are rated, each side's players with their `chance`, `minutes` and `points`."""
    rosters = ratings.inputs.line_ups.rosters
    return [rosters.going_into(row) for row in fixture.line_ups] if rosters else []


def team_news(ratings: Ratings, fixture: Fixture) -> float:
    """What the players who are out, and those sure to play, add to the expected home margin."""
    known = {name for players in players_of(ratings, fixture) for name in players.index}
    for name in (*fixture.out, *fixture.playing):
        if name not in known:
            raise MissingData(f"No player called {name!r} has a box score for either team of late.")
        if name in fixture.out and name in fixture.playing:
            raise SportsRegError(f"{name} cannot both be out and play.")
    if not (rosters := ratings.inputs.line_ups.rosters):
        return 0.0
    home, away = (rosters.worth_of_news(row, fixture.out, fixture.playing) for row in fixture.line_ups)
    return home - away


def forecast_fixture(ratings: Ratings, fixture: Fixture, margin: float = 0.0) -> tuple[float, float]:
    """The expected margin before any team news, and the SD of the result about it.

    Given `Ratings.scoring` and that `margin`, it is the total.
    """
    inputs, settings = ratings.inputs, ratings.settings[0]
    game = ratings.league.games.index == fixture.game
    if fixture.game and replace(fixture, out=(), playing=()) == fixture_of(ratings, fixture.game):
        return ratings.expected[game].item(), ratings.margin_sds[fixture.game]
    season, slate = ratings.moment(fixture.slate)
    states, at, rows = ratings.states_at(slate), np.array([slate]), list(fixture.line_ups)
    home, away = (inputs.team_names.index(team) for team in (fixture.home, fixture.away))
    home_qb, away_qb = (
        states[0].last_starter[team] if name is None else inputs.starter_names.index(name)
        for team, name in ((home, fixture.home_starter), (away, fixture.away_starter))
    )
    hosted = float(inputs.away_sign > 0 or not fixture.neutral)
    by_run = [[state.forecast(home, away, home_qb, away_qb, hosted)] for state in states]
    expected, variance = ratings.average(by_run, at)

    def backup(team: int, starter: int) -> float:
        earlier = (inputs.seasons == season) & (inputs.slates < slate) & inputs.played
        starts = np.bincount(inputs.starters[earlier][inputs.teams[earlier] == team], minlength=starter + 1)
        return float((starts.max() - starts[starter]) / max(starts.max(), 1))

    # With no date, nobody is tired.
    rest = inputs.rest[game] if fixture.game else np.full((1, 2), np.nan)
    backups, margins = np.array([[backup(home, home_qb), backup(away, away_qb)]]), np.array([margin])
    expected += settings.one_game_points(rest, backups, margins, inputs.away_sign)
    expected += inputs.park_points(settings, np.array([home]), at) + inputs.line_ups.expected[rows] @ [1, -1]
    expected = calibrated(ratings.uncalibrated, inputs, settings, (expected, margins, at))
    return expected.item(), np.sqrt((variance + inputs.line_ups.doubt[rows].sum()) * ratings.noise(at)).item()


def _find_team(ratings: Ratings, name: object) -> str:
    teams, sport, typed = current_teams(ratings), ratings.league.sport, str(name)
    found = teams_called(sport, typed, teams)
    if len(found) == 1:
        return found[0]
    if found:
        raise SportsRegError(f"{typed!r} could be {' or '.join(found)}.")
    hint = "".join(f" The closest is {team!r}." for team in likeliest_teams(sport, typed, teams)[:1])
    raise SportsRegError(f"There is no team {typed!r} in {ratings.moment()[0]}.{hint}")
