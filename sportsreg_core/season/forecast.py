"""A season forecast: what the runs say about each team, each coming game and each season bet."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from numbers import Integral

import numpy as np
import pandas as pd

from sportsreg_core.errors import SportsRegError
from sportsreg_core.games.league import League
from sportsreg_core.lines.ratings import Ratings, fit_ratings
from sportsreg_core.season.formats import Prize
from sportsreg_core.season.gather import gather_season
from sportsreg_core.season.schedule import SeasonSchedule
from sportsreg_core.season.settled import is_settled, place_limits
from sportsreg_core.season.simulate import KEPT_GAMES, Picks, SeasonRuns, play_evenly, play_seasons
from sportsreg_core.season.strengths import TeamStrengths, team_ratings, team_strengths
from sportsreg_core.season.table import standings
from sportsreg_core.stats.distribution import Distribution
from sportsreg_core.stats.estimate import BAND, Bools

RUNS = 20_000
DRAW = "Draw"
# A what-if rests on at least this many runs, which puts its chances within about 2 points.
_FEWEST_RUNS = 2_500
_GAMES_IN_ALL = 6_000_000


def simulate_season(
    league: League,
    runs: int = RUNS,
    seed: int = 1,
    *,
    season: int | None = None,
    week: int | None = None,
    use_lines: bool = True,
    win_points: float | None = None,
    through: int | None = None,
    deductions: Mapping[str, float] | None = None,
    season_games: int | None = None,
) -> SeasonForecast:
    """Play the rest of a season `runs` times, playoffs included; the answer is in `.table`.

    By default it is the latest season as it stands; `week` gives it as it looked going into that week. The
    ratings learn from earlier games' closing lines unless `use_lines` is off. `deductions` takes points from
    teams by name. For a league with no format on file, `win_points` is what a win is worth and `through` how
    many teams go on. `season_games` is the season's length where the games to come are not listed.
    """
    schedule = gather_season(
        league,
        season,
        week,
        win_points=win_points,
        through=through,
        deductions=deductions,
        season_games=season_games,
    )
    return forecast_season(fit_ratings(league, use_lines), schedule, runs, seed)


def forecast_season(
    ratings: Ratings, schedule: SeasonSchedule, runs: int = RUNS, seed: int = 1
) -> SeasonForecast:
    """`simulate_season` from ratings already fitted."""
    if not (isinstance(runs, Integral) and isinstance(seed, Integral) and runs > 0 and seed >= 0):
        raise SportsRegError("Give a whole number of runs, 1 or more, and a whole seed, 0 or more.")
    strengths = team_strengths(ratings, schedule)
    teams = standings(schedule).assign(rating=strengths.rating[: len(schedule.teams)] * strengths.noise_sd)
    played = schedule.games[~schedule.coming]
    if len(played):
        week_began = played.loc[
            played["week"] == played["week"].iloc[played["slate"].argmax()], "slate"
        ].min()
        teams["change"] = teams["rating"] - team_ratings(ratings, schedule, week_began)[0][: len(teams)]
    else:
        teams["change"] = 0.0

    # Real playoff pairings overrule our tie-breaks. If no order of the ties fits them, the bracket goes.
    by_lot = replace(schedule.rules, tiebreaks=(), division_tiebreaks=())
    no_bracket = replace(schedule.rules, known=False, rounds=(), through=0, play_in=False)
    note = (
        "The playoff games do not follow from these standings, so there is no bracket. Are results missing?"
    )
    for attempt in (
        schedule,
        replace(schedule, rules=by_lot),
        replace(schedule, rules=no_bracket, notes=(*schedule.notes, note)),
    ):
        if len(played_out := play_seasons(attempt, strengths, int(runs), int(seed), {})):
            break
    return SeasonForecast(attempt, strengths, teams, played_out, int(seed))


def affordable_runs(schedule: SeasonSchedule) -> int:
    """The usual runs, or fewer in a long season, so that a page waits about as long for any league."""
    return int(np.clip(round(_GAMES_IN_ALL / len(schedule.games), -3), 4000, RUNS))


@dataclass(frozen=True, eq=False)
class SeasonForecast:
    """Many runs of the rest of a season, and the chances that they give."""

    schedule: SeasonSchedule
    strengths: TeamStrengths
    standings: pd.DataFrame
    """As `league_table`, with each team's `rating` and its `change` over the latest week."""
    runs: SeasonRuns
    seed: int
    picks: Picks = field(default_factory=dict)

    @property
    def notes(self) -> tuple[str, ...]:
        """Sentences on what was assumed about the format and the fixtures."""
        return tuple(self.schedule.notes)

    @cached_property
    def prizes(self) -> dict[str, Prize]:
        """What there is to play for, by its column in `table`."""
        return self.schedule.rules.prizes(len(self.standings))

    @property
    def unit(self) -> str:
        """What the season is counted in: "wins" or "points"."""
        return self.schedule.rules.points.unit

    @cached_property
    def table(self) -> pd.DataFrame:
        """By team, best first: `group`, `record`, `rating`, its `change`, and then the forecast.

        That is the final `wins` (a tie is half of one) or `points`, with the 80% range `low` to `high`, and
        the chance of each of `prizes`.
        """
        points = self.runs.by_team["points"]
        # A rare tie would make ranges such as 8.5 to 11, so those to come are left out of them.
        ties = self.standings["ties"].to_numpy() / 2
        totals = points if self.unit == "points" else self.runs.by_team["wins"] + ties
        low, high = np.quantile(totals, [0.5 - BAND / 2, 0.5 + BAND / 2], axis=0, method="inverted_cdf")
        table = self.standings[["division", "record", "rating", "change"]].rename(
            columns={"division": "group"}
        )
        table = table.assign(**{self.unit: points.mean(axis=0, dtype=float)}, low=low, high=high)
        table = table.assign(**{name: self.won(name).mean(axis=0) for name in self.prizes})
        # An independent has no conference to finish top of.
        table.loc[self.schedule.count(self.schedule.ranked) == 0, list(self.prizes)] = np.nan
        return table.iloc[np.lexsort([self.runs.by_team["place"].mean(axis=0), -table[self.unit]])]

    @cached_property
    def settled(self) -> pd.DataFrame:
        """By team and prize, whether the chance is exactly 0 or 1; otherwise print "<1%" or ">99%"."""
        if self.schedule.regular_season_over:
            even = self
            if self.schedule.rules.rounds:
                even = replace(self, runs=play_evenly(self.schedule, self.strengths, self.picks) or self.runs)
            settled = {name: even.won(name).all(axis=0) | ~even.won(name).any(axis=0) for name in self.prizes}
        else:
            limits = place_limits(self.schedule, self.picks)
            settled = {name: is_settled(prize, limits) for name, prize in self.prizes.items()}
        return pd.DataFrame(settled, self.standings.index).loc[self.table.index]

    @cached_property
    def places(self) -> pd.DataFrame:
        """Each team's chance of every place (or seed) in its conference after the regular season."""
        place = self.runs.by_team["place"]
        chances = {each: (place == each).mean(axis=0) for each in range(1, int(place.max()) + 1)}
        return pd.DataFrame(chances, self.standings.index).take(place.mean(axis=0).argsort(kind="stable"))

    def won(self, prize: str) -> Bools:
        """By run and team, whether the team won one of `prizes`."""
        if prize not in self.prizes:
            raise SportsRegError(f"This season's prizes are {', '.join(self.prizes)}.")
        if prize in self.runs.by_team:
            return self.runs.by_team[prize]
        places = self.prizes[prize].sure
        place = self.runs.by_team[self.prizes[prize].place]
        return np.asarray((place >= places.start) & (place < places.stop))

    def closest_race(self, team: str) -> str:
        """The first of `prizes` that is in real doubt for a team or, with none, the least certain."""
        chances = np.nan_to_num([self.table[prize][team] for prize in self.prizes])
        return list(self.prizes)[int(np.minimum(chances, 1 - chances).clip(max=0.05).argmax())]

    def totals(self, team: str) -> Distribution:
        """The chance of each whole number of wins (a tie is not one) or league points at the end."""
        totals = np.floor(self.runs.by_team[self.unit][:, self.team_number(team)]).astype(np.int64)
        # One total to spare at each end, so that a line beyond them all is priced as it should be.
        outcomes = np.arange(totals.min() - 1, totals.max() + 2)
        return Distribution(
            outcomes, np.bincount(totals - outcomes[0], minlength=len(outcomes)) / len(totals)
        )

    def team_number(self, team: str) -> int:
        """A team's column in the runs."""
        if team not in self.standings.index:
            raise SportsRegError(f"There is no team {team!r} in the table of {self.schedule.season}.")
        return list(self.standings.index).index(team)

    @cached_property
    def coming(self) -> pd.DataFrame:
        """The next games by id, with the share of runs that end `home_win`, `draw` and `away_win`."""
        games = self.schedule.games[self.schedule.coming].head(KEPT_GAMES)
        outcomes = {"home_win": 1, "draw": 0, "away_win": -1}
        shares = {name: (self.runs.results == result).mean(axis=0) for name, result in outcomes.items()}
        return games[["week", "date", "home", "away"]].assign(**shares)

    def given(self, winners: Mapping[str, str]) -> SeasonForecast:
        """The forecast if coming games, by id, are won by these teams, or are a "Draw".

        It is the subset of the runs in which they were or, when those are too few, new such runs.
        """
        picks = {**self.picks, **dict(self._pick(game, winner) for game, winner in winners.items())}
        columns = np.searchsorted(np.flatnonzero(self.schedule.coming), list(picks))
        if (columns < KEPT_GAMES).all():
            subset = self.runs[(self.runs.results[:, columns] == list(picks.values())).all(axis=1)]
            if len(subset) >= min(_FEWEST_RUNS, len(self.runs)):
                return replace(self, runs=subset, picks=picks)
        runs = play_seasons(self.schedule, self.strengths, _FEWEST_RUNS, self.seed, picks)
        return replace(self, runs=runs, picks=picks)

    @cached_property
    def next_games(self) -> pd.DataFrame:
        """The first rows of `coming`: those that are the next game of either team."""
        seen = self.coming[["home", "away"]].stack().duplicated()
        games = self.coming[~seen.groupby(level=0, sort=False).all().reindex(self.coming.index)]
        return games.query("week <= week.median() + 0.5")

    def stakes(self, prize: str) -> pd.DataFrame:
        """The `next_games`, ranked by the `swing` that they make to the two teams' chances of a prize.

        `home_if_win` and `home_if_lose` are the home team's chances, and likewise for `away`.
        """
        won, table = self.won(prize), self.next_games.assign(swing=0.0)
        results = self.runs.results[:, self.coming.index.get_indexer(table.index)]
        for side, win in (("home", 1), ("away", -1)):
            team = self.standings.index.get_indexer(pd.Index(table[side]))
            for name, runs in ((f"{side}_if_win", results == win), (f"{side}_if_lose", results == -win)):
                # An outsider has nothing at stake, and an upset may happen in no run at all.
                counts = np.where((team >= 0) & runs.any(axis=0), runs.sum(axis=0), np.nan)
                table[name] = (won[:, team] & runs).sum(axis=0) / counts
            table["swing"] += (table[f"{side}_if_win"] - table[f"{side}_if_lose"]).abs().fillna(0)
        return table.sort_values("swing", ascending=False)

    def outcomes(self, game: str) -> dict[str, int]:
        """What can be picked for a coming game, with its number in `Picks`."""
        games = self.schedule.games
        if game not in games.index or pd.notna(games.at[game, "home_score"]):
            raise SportsRegError(f"{game!r} is not the id of a game to come: see the forecast's `coming`.")
        settled_late = self.schedule.rules.points.overtime_loss or games.at[game, "playoff"]
        draw = {DRAW: 0} if self.strengths.level_band and not settled_late else {}
        return {str(games.at[game, "home"]): 1, **draw, str(games.at[game, "away"]): -1}

    def _pick(self, game: str, winner: str) -> tuple[int, int]:
        outcomes = self.outcomes(game)
        if winner not in outcomes:
            raise SportsRegError(f"The pick for {game} is one of {', '.join(outcomes)}.")
        return list(self.schedule.games.index).index(game), outcomes[winner]

    def __repr__(self) -> str:
        top = self.table[["record", self.unit, *self.prizes]].head(5).round(2).to_string()
        title = f"Forecast of {self.schedule.season} from {len(self.runs):,} runs; `.table` has every team"
        return "\n".join([title, top, *self.notes])
