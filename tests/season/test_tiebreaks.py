from dataclasses import replace
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest

from sportsreg_core.games.teams import franchises_called
from sportsreg_core.season import gather_season, league_table
from sportsreg_core.season.own_rules import OWN_TIEBREAKS
from sportsreg_core.season.ranking import rank_teams
from sportsreg_core.season.scores import SeasonScores
from sportsreg_core.season.tiebreaks import STEPS
from sportsreg_core.shipped import read_toml
from tests.season.leagues import from_results, random_season


def test_nfl_seeds_match_the_real_ones(shared):
    seeds = pd.read_csv(shared.SHARED / "reference/nfl/playoff_seeds_2002-2023.csv")
    for season, real in seeds.groupby("season"):
        codes = [franchises_called("NFL", team, season)[0] for team in real["team"]]
        ours = league_table(shared.nfl_league().seasons(season))["seed"].dropna()
        assert ours.to_dict() == dict(zip(codes, real["seed"], strict=True)), season


class ByHand:
    """The NFL's procedure for one season, one club at a time, as its rule book words it."""

    def __init__(self, teams, games, lots):
        self.teams, self.lots, self.log = teams, lots, {team: [] for team in teams.index}
        self.division, self.conference = teams["division"].to_dict(), teams["conference"].to_dict()
        for home, away, home_score, away_score in games:
            self.log[home].append((away, home_score, away_score))
            self.log[away].append((home, away_score, home_score))

    def games(self, team, against=None):
        return [game for game in self.log[team] if against is None or game[0] in against]

    def pct(self, games):
        return Fraction(sum(1 + (own > other) - (own < other) for _, own, other in games), len(games) or 1)

    def net(self, games):
        return sum(own - other for _, own, other in games)

    def peers(self, team, groups):
        return {other for other in groups if groups[other] == groups[team]}

    def scoring_rank(self, team, peers):
        totals = {each: np.sum([(own, -other) for _, own, other in self.log[each]], axis=0) for each in peers}
        return -sum((total > totals[team]).sum() for total in totals.values())

    def sweep(self, team, tied):
        games = self.games(team, tied)
        return (
            {2: 1, 0: -1}.get(self.pct(games), 0) if len({game[0] for game in games}) == len(tied) - 1 else 0
        )

    def steps(self, tied):
        common = set.intersection(*({game[0] for game in self.log[team]} for team in tied))
        conference, division = self.peers(tied[0], self.conference), self.peers(tied[0], self.division)
        one_division = division >= set(tied)
        if one_division:
            for against in (tied, division, common, conference):
                yield lambda team, against=against: self.pct(self.games(team, against))
        else:
            yield lambda team: self.sweep(team, tied)
            yield lambda team: self.pct(self.games(team, conference))
            if all(len(self.games(team, common)) >= 4 for team in tied):
                yield lambda team: self.pct(self.games(team, common))
        yield lambda team: self.pct(
            [g for beaten, own, other in self.log[team] if own > other for g in self.log[beaten]]
        )
        yield lambda team: self.pct([game for met, *_ in self.log[team] for game in self.log[met]])
        yield lambda team: self.scoring_rank(team, conference)
        yield lambda team: self.scoring_rank(team, self.log)
        yield lambda team: self.net(self.games(team, common if one_division else conference))
        yield lambda team: self.net(self.log[team])
        yield self.lots.get

    def best(self, tied):
        if len(tied) == 1:
            return tied[0]
        for step in self.steps(tied):
            scores = [step(team) for team in tied]
            if len(set(scores)) > 1:
                return self.best(
                    [team for team, score in zip(tied, scores, strict=True) if score == max(scores)]
                )
        raise AssertionError("The lots are all different.")

    def order(self, teams, division_order=()):
        left, order = list(teams), []
        while left:
            top = max(self.pct(self.log[team]) for team in left)
            tied = [team for team in left if self.pct(self.log[team]) == top]
            if division_order:
                tied.sort(key=division_order.index, reverse=True)
                tied = list({self.division[team]: team for team in tied}.values())
            order.append(self.best(tied))
            left.remove(order[-1])
        return order

    def seeds(self):
        seeds = {}
        for _, conference in self.teams.groupby("conference"):
            divisions = [self.order(teams.index) for _, teams in conference.groupby("division")]
            others = [team for division in divisions for team in division[1:]]
            order = self.order([division[0] for division in divisions]) + self.order(others, others)
            seeds |= {team: seed for seed, team in enumerate(order, 1)}
        return seeds


@pytest.mark.parametrize("margins", [(-7, -3, 3, 7), (-1, *[0] * 40, 1)], ids=["tosses", "nearly all ties"])
def test_random_nfl_seasons_are_seeded_as_by_hand(shared, margins):
    """Seasons of almost nothing but ties reach the deepest steps, with many clubs at once."""
    schedule, runs = gather_season(shared.nfl_league(), 2023), 25
    schedule = replace(schedule, games=schedule.games[~schedule.playoff])
    rng, scores = np.random.default_rng(1), SeasonScores.so_far(schedule, runs)
    scores.margin[:] = rng.choice(margins, scores.margin.shape)
    scores.lower_score[:] = rng.random(scores.margin.shape) < 0.02
    lots = rng.random((runs, 32))
    places = rank_teams(schedule, scores.points, lots, scores)["place"]
    teams = schedule.teams
    for run in range(runs):
        margin, lower = scores.margin[:, run].astype(int), scores.lower_score[:, run].astype(int)
        home, away = (lower + margin.clip(0)).tolist(), (lower - margin.clip(max=0)).tolist()
        games = zip(schedule.games["home"], schedule.games["away"], home, away, strict=True)
        by_hand = ByHand(teams, games, dict(zip(teams.index, lots[run], strict=True)))
        assert by_hand.seeds() == dict(zip(teams.index, places[run].tolist(), strict=True))


# A and B end on 6 points. A won their games on aggregate; B has the better goal difference.
LEVEL_ON_POINTS = [("A", "B", 2, 0), ("B", "A", 1, 0), ("A", "C", 1, 0), ("B", "C", 9, 0), ("C", "D", 0, 0)]
LEVEL_ON_POINTS += [("E", "F", 0, 0)]


@pytest.mark.parametrize(
    ("sport", "first"),
    [("EPL", "B"), ("Bundesliga", "B"), ("Ligue 1", "B"), ("La Liga", "A"), ("Serie A", "A")],
)
def test_each_soccer_league_has_its_own_order(sport, first):
    table = league_table(from_results(sport, LEVEL_ON_POINTS, season=2021))
    assert (table.index[0], table["points"].iloc[0], table.loc["C", "record"]) == (first, 6, "0-1-2")


def test_a_mini_league_is_not_begun_again():
    """Among the three, goal difference goes A, B, C, although C beat B."""
    results = [("A", "C", 5, 0), ("C", "B", 1, 0), ("B", "A", 1, 0), ("D", "E", 0, 0)]
    results += [("C", "A", 0, 0), ("B", "C", 0, 0), ("A", "B", 0, 0)]
    assert list(league_table(from_results("Serie A", results, season=2021)).index[:3]) == ["A", "B", "C"]


def test_in_soccer_head_to_head_waits_for_the_return_game():
    results = [("A", "B", 1, 0), ("B", "C", 9, 0), ("D", "E", 0, 0)]
    assert list(league_table(from_results("La Liga", results)).index[:2]) == ["B", "A"]


def test_france_counted_away_goals_between_the_clubs_until_2025():
    results = [("A", "B", 2, 3), ("B", "A", 0, 1), ("A", "C", 5, 4), ("B", "C", 1, 0), ("D", "E", 0, 0)]
    results += [("D", "F", 0, 0)]
    assert [league_table(from_results("Ligue 1", results, year)).index[0] for year in (2023, 2025)] == [
        "B",
        "A",
    ]


def test_in_hockey_games_in_hand_come_before_wins():
    results = [("A", "B", 2, 1), ("B", "C", 5, 0)]
    league = from_results("NHL", results, season=2020, ending=["OT", None])
    # A has 2 points from one game, and B 3 from two; with B's point deducted they are level.
    assert list(league_table(league, deductions={"B": 1}).index[:2]) == ["A", "B"]


def test_a_deduction_moves_a_club_down():
    table = league_table(from_results("EPL", LEVEL_ON_POINTS), deductions={"B": 6})
    assert (table.loc["B", "points"], table.loc["B", "place"]) == (0, 6)


def test_hockey_has_its_points_and_wild_cards():
    table = league_table(random_season("NHL", 82))
    assert (table["points"] == 2 * table["wins"] + table["overtime_losses"]).all()
    assert (table[["wins", "losses", "overtime_losses"]].sum(axis=1) == 82).all()
    for _, conference in table.groupby("conference"):
        assert sorted(conference["division_place"][:6]) == [1, 1, 2, 2, 3, 3]
        assert conference["points"][6:].is_monotonic_decreasing and conference["seed"].count() == 8


def test_every_step_on_file_exists():
    entries = [entry for seasons in read_toml("formats").values() for entry in seasons.values()]
    named = {
        step
        for entry in entries
        for key in ("tiebreaks", "division_tiebreaks")
        for step in entry.get(key, [])
    }
    assert named | set(OWN_TIEBREAKS) == set(STEPS)
