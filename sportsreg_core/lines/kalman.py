"""The rating filter: one pass through the games, in time that grows with their number alone.

    margin = home team + its quarterback - away team - its quarterback + home advantage + noise
    total  = home team + its quarterback + away team + its quarterback + the league's level + noise

A side's line-up, where it is known, is a given part of its rating. A pitcher, a goalie or a conference
can take the quarterback's place. In soccer it holds a club's lasting class, and the team's rating its form.
Each term is a Kalman state that takes a share of every surprise in proportion to its variance. Only
variances are kept, not covariances, so a game touches five numbers however many teams there are.
"""

from itertools import islice, pairwise
from math import inf, isnan
from statistics import fmean

import numpy as np

from sportsreg_core.lines.inputs import FilterInputs
from sportsreg_core.lines.settings import LONGEST_BREAK, RatingSettings
from sportsreg_core.stats import Floats


class FilterRun:
    """What one set of settings makes of the games, forecasting each slate before learning from it.

    Variances are multiples of a game's noise. A team's state is (rating, variance), with its quarterback and
    its usual line-up counted in. With `until`, nothing is learned from that slate on, and the `final` state
    is the one going into it.
    """

    def __init__(self, inputs: FilterInputs, settings: RatingSettings, until: float = inf) -> None:
        state, line_ups = FilterState(inputs, settings), inputs.line_ups
        # Looking back, it is known who played; a forecast has only who was expected to.
        explained = inputs.circumstances + inputs.home_lead(line_ups.played)
        performances = np.where(inputs.slates < until, inputs.performances - explained, np.nan)
        evidence = performances, inputs.lines - explained, *inputs.starter_evidence.T
        columns = *inputs.teams.T, *inputs.starters.T, inputs.hosted, *evidence
        games = zip(*(column.tolist() for column in columns), strict=True)
        seasons = inputs.seasons.tolist()
        slate_starts = np.flatnonzero(np.diff(inputs.slates, prepend=-1)).tolist()
        before: list[float] = []
        after: list[float] = []
        openings = []
        for start, end in pairwise([*slate_starts, len(seasons)]):
            if (start == 0 or seasons[start] != seasons[start - 1]) and inputs.slates[start] <= until:
                season = inputs.seasons == seasons[start]
                members = dict(zip(inputs.teams[season].flat, inputs.starters[season].flat, strict=True))
                state.open_season(members, min(seasons[start] - seasons[max(start - 1, 0)], LONGEST_BREAK))
                teams, first = np.unique(inputs.teams[season], return_index=True)
                rows = inputs.rows[season].ravel()
                openings.append(np.array(state.all_teams()))
                openings[-1][teams] += np.column_stack([line_ups.expected, line_ups.doubt])[rows[first]]
                rules = settings.line_ups if line_ups.has_box_score[rows].any() else None
                state.process = (rules or settings).team
            state.play_slate(list(islice(games, end - start)), before, after)

        margins, variances, self.home_advantage = np.reshape(before, (-1, 3)).T
        self.margins: Floats = margins + inputs.circumstances + inputs.home_lead(line_ups.expected)
        self.variances: Floats = variances + line_ups.doubt[inputs.rows].sum(axis=1)
        # States by season and team, before the season's first game.
        self.openings, self.final = np.array(openings), state
        # By row of `team_games`, once that game has been counted: the team's state, and its starter's alone.
        by_row = np.empty((inputs.rows.size, 4))
        by_row[inputs.rows] = np.reshape(after, (-1, 2, 4))
        self.after = by_row[:, :2] + np.column_stack([line_ups.usual_after, line_ups.doubt])[: len(by_row)]
        self.starters = by_row[:, 2:]


# Home and away team, their quarterbacks, hosted, performance, line, and the evidence on each starter.
_Game = tuple[int, int, int, int, float, float, float, float, float]


class FilterState:
    """Plain lists and floats, which beat arrays when a step touches so few numbers.

    A `starter` is a quarterback or whatever takes his place, and `home_qb` and `away_qb` are their numbers.
    """

    def __init__(self, inputs: FilterInputs, settings: RatingSettings) -> None:
        teams, starters = len(inputs.team_names), len(inputs.starter_names)
        self.settings, self.away_sign = settings, inputs.away_sign
        self.process = settings.team
        self.team, self.team_variance = [0.0] * teams, [settings.team.variance] * teams
        self.starter = [settings.quarterback.start] * starters
        self.starter_variance = [settings.quarterback.variance] * starters
        for division in set(inputs.starters[inputs.outsiders].tolist()):
            self.starter[division] = settings.team.start
        self.home, self.home_variance = settings.home.start, settings.home.variance
        # Two new starters cancel out in a margin, but not in a total.
        self.home -= (1 + inputs.away_sign) * settings.quarterback.start
        self.last_starter = list(range(teams))
        self.teams_seen: set[int] = set()
        self.starters_seen: set[int] = set()
        self.last_members: set[int] = set()

    def forecast(
        self, home: int, away: int, home_qb: int, away_qb: int, hosted: float
    ) -> tuple[float, float]:
        """A game's expected result and its variance, leaving aside line-ups and what lasts one game."""
        team, team_var = self.team, self.team_variance
        starter, starter_var = self.starter, self.starter_variance
        sides = team[home] + starter[home_qb] + self.away_sign * (team[away] + starter[away_qb])
        doubt = team_var[home] + starter_var[home_qb] + team_var[away] + starter_var[away_qb]
        return sides + self.home * hosted, 1 + doubt + self.home_variance * hosted

    def all_teams(self) -> list[tuple[float, float]]:
        return [
            (self.team[team] + self.starter[who], self.team_variance[team] + self.starter_variance[who])
            for team, who in enumerate(self.last_starter)
        ]

    def open_season(self, members: dict[int, int], years: int) -> None:
        """Start a season whose teams, each with its conference, are `members`."""
        if self.settings.conferences:
            self.realign(members)
        if self.away_sign > 0 and self.last_members:
            # What all teams share is the league's level of scoring, which must not revert with them.
            shared = fmean(self.team[team] for team in self.last_members)
            self.home += 2 * shared
            for team in self.last_members:
                self.team[team] -= shared
        self.rest_between_seasons(years)
        if self.settings.promotion and self.last_members:
            average = fmean(self.starter[team] for team in self.last_members)
            for team in members.keys() - self.last_members:
                self.team[team], self.starter[team] = 0.0, average + self.settings.team.start
                self.team_variance[team] = self.starter_variance[team] = self.settings.team.variance
        self.last_members = set(members)

    def realign(self, members: dict[int, int]) -> None:
        """Rate each conference as its members' average, to which they revert. A move changes no rating."""
        ratings = [rating for rating, _ in self.all_teams()]
        for conference in set(members.values()):
            rated = [team for team in self.teams_seen if members.get(team) == conference]
            if rated:
                self.starter[conference] = fmean(ratings[team] for team in rated)
            for team in rated:
                self.team[team] = ratings[team] - self.starter[conference]
        for team, conference in members.items():
            self.last_starter[team] = conference

    def rest_between_seasons(self, years: int) -> None:
        for ratings, variances, seen, rules in (
            (self.team, self.team_variance, self.teams_seen, self.process),
            (self.starter, self.starter_variance, self.starters_seen, self.settings.quarterback),
        ):
            kept, added = rules.over_off_seasons(years)
            for who in seen:
                ratings[who] *= kept
                variances[who] = variances[who] * kept**2 + added
        self.home_variance += self.settings.home.turnover * years

    def play_slate(self, games: list[_Game], before: list[float], after: list[float]) -> None:
        """Record every game's forecast first, so that none sees a result from its own slate."""
        for game in games:
            before += (*self.forecast(*game[:5]), self.home)

        team, team_var = self.team, self.team_variance
        starter, starter_var = self.starter, self.starter_variance
        keep, drift = self.process.keep, self.process.drift
        line_pull, starter_weight = self.settings.line_pull, self.settings.starter_weight
        sign, rotation, last_starter = self.away_sign, self.settings.rotation, self.last_starter
        advantage, advantage_var = self.home, self.home_variance
        home_push = home_precision = home_pull = 0.0
        for home, away, home_qb, away_qb, hosted, performance, line, home_evidence, away_evidence in games:
            if not isnan(performance):
                expected = team[home] + starter[home_qb] + sign * (team[away] + starter[away_qb])
                expected += advantage * hosted
                # A game within a conference says nothing of how good the conference is.
                apart = home_qb != away_qb or sign > 0
                state_var = team_var[home] + team_var[away] + advantage_var * hosted
                state_var += apart * (starter_var[home_qb] + starter_var[away_qb])
                pull = 0.0 if isnan(line) else line_pull * (line - expected)
                precision = 1 / (1 + state_var)
                # How far a state moves for each unit of its variance.
                push = pull / state_var + (performance - expected - pull) * precision
                home_push += hosted * push
                home_precision += hosted * precision
                home_pull += 0.0 if isnan(line) else hosted * line_pull / state_var
                for side, who, side_push, evidence in (
                    (home, home_qb, push, home_evidence),
                    (away, away_qb, sign * push, away_evidence),
                ):
                    variance = team_var[side]
                    team[side] = keep * (team[side] + variance * side_push)
                    team_var[side] = keep * keep * variance * (1 - variance * precision) + drift
                    variance = starter_var[who]
                    starter[who] += variance * side_push
                    variance *= 1 - variance * precision * apart
                    if not isnan(evidence):
                        gain = variance * starter_weight / (1 + variance * starter_weight)
                        starter[who] += gain * (evidence - starter[who])
                        variance *= 1 - gain
                    starter_var[who] = variance
                    if rotation:
                        # The team's stand-in is its average starter, and starts whenever none is named.
                        starter[side] += rotation * (starter[who] - starter[side])
                        starter_var[side] += rotation * (variance - starter_var[side])
                        self.starters_seen.add(side)
                    else:
                        last_starter[side] = who
                    self.teams_seen.add(side)
                    self.starters_seen.add(who)
            home_next, away_next = last_starter[home], last_starter[away]
            after += (
                team[home] + starter[home_next], team_var[home] + starter_var[home_next],
                starter[home_qb], starter_var[home_qb],
                team[away] + starter[away_next], team_var[away] + starter_var[away_next],
                starter[away_qb], starter_var[away_qb],
            )  # fmt: skip
        # A slate of hundreds of games must not carry the home advantage past its target.
        self.home_variance = advantage_var / (1 + advantage_var * home_precision)
        self.home += self.home_variance * home_push / max(1.0, self.home_variance * home_pull)
        self.home_variance += self.settings.home.drift * home_precision
