"""A season forecast: what the runs say about each team, each coming game and each season bet."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd

from sportsreg_core.errors import SportsRegError
from sportsreg_core.games import League
from sportsreg_core.lines import Ratings, fit_ratings
from sportsreg_core.season.formats import Prize
from sportsreg_core.season.gather import gather_season
from sportsreg_core.season.ranking import rank_teams, standings
from sportsreg_core.season.schedule import SeasonSchedule
from sportsreg_core.season.scores import OVERTIME, SeasonScores
from sportsreg_core.season.simulate import KEPT_GAMES, Picks, SeasonRuns, play_seasons
from sportsreg_core.season.strengths import TeamStrengths, team_ratings, team_strengths
from sportsreg_core.stats import Distribution
from sportsreg_core.stats.estimate import BAND, Bools

RUNS = 5_000
DRAW = "Draw"
# A what-if rests on at least this many runs, which puts its chances within about 2 points.
_FEWEST_RUNS = 2_000
_GAMES_IN_ALL = 5_000_000
# Of the prizes that a team is sure of, the one that says the most comes first.
_TELLING = ("title", "conference_title", "relegation", "first", "final", "playoffs", "top_four", "top_two")


def simulate_season(
    league: League,
    runs: int | None = None,
    seed: int = 1,
    *,
    season: int | None = None,
    week: int | None = None,
    use_lines: bool = True,
    **rules: Any,
) -> SeasonForecast:
    """Play the rest of a season many times, playoffs included; the answer is in `.table`.

    By default it is the latest season as it stands, with the Season page's runs and figures; `week` gives it
    as it looked going into that week. The ratings learn from earlier games' closing lines unless `use_lines`
    is off. `deductions` takes points from teams by name, and `season_games` is the season's length where the
    games to come are not listed. A league with no format on file also takes `win_points`, `draw_points`,
    `tiebreaks`, `divisions`, `through`, `relegated` and `rounds`, as `SeasonFormat` describes them.

    >>> import sportsreg_core as sr
    >>> forecast = sr.simulate_season(sr.load_sample().seasons(2019), runs=200, week=16)
    >>> float(forecast.table.loc["BAL", "playoffs"])
    1.0
    """
    schedule = gather_season(league, season, week, **rules)
    return forecast_season(fit_ratings(league, use_lines), schedule, runs, seed)


def forecast_season(
    ratings: Ratings, schedule: SeasonSchedule, runs: int | None = None, seed: int = 1, *, effort: float = 1
) -> SeasonForecast:
    """`simulate_season` from ratings already fitted. `effort` multiplies the usual number of runs."""
    if runs is None:
        # Fewer in a long season, so that a page waits about as long for any league.
        usual = np.clip(round(_GAMES_IN_ALL / len(schedule.games), -3), 3000, RUNS)
        runs = int(effort * (_FEWEST_RUNS // 2 if schedule.ended else usual))
    if not (isinstance(runs, Integral) and isinstance(seed, Integral) and runs > 0 and seed >= 0):
        raise SportsRegError("Give a whole number of runs, 1 or more, and a whole seed, 0 or more.")
    strengths = team_strengths(ratings, schedule)
    teams = standings(schedule).assign(rating=strengths.rating[: len(schedule.teams)] * strengths.noise_sd)
    before = team_ratings(ratings, schedule, _week_ago(schedule, ratings.league.rules.daily))[0]
    teams["change"] = teams["rating"] - before[: len(teams)]

    # Of a season that has ended, the runs need only show what is certain.
    playing = strengths.levelled() if schedule.ended else strengths
    # Real playoff pairings overrule our tie-breaks. If no order of the ties fits them, the bracket goes.
    by_lot = replace(schedule.rules, tiebreaks=(), division_tiebreaks=())
    no_bracket = replace(schedule.rules, known=False, rounds=(), through=0, play_in=False)
    note = "The playoff games do not follow from this table, so there is no bracket. Are results missing?"
    for attempt in (
        schedule,
        replace(schedule, rules=by_lot),
        replace(schedule, rules=no_bracket, notes=(*schedule.notes, note)),
    ):
        if len(played_out := play_seasons(attempt, playing, int(runs), int(seed), {})):
            break
    return SeasonForecast(attempt, strengths, teams, played_out, int(seed))


def _week_ago(schedule: SeasonSchedule, daily: bool) -> int:
    """The first slate of the latest week of results, which in a daily sport is the last seven days."""
    played = schedule.games[~schedule.coming & ~schedule.games["forfeit"]].sort_values("slate")
    if played.empty:
        return schedule.slate
    recent = played["date"] > played["date"].max() - pd.Timedelta(days=7)
    if not (daily and recent.any()):
        recent = played["week"] == played["week"].iloc[-1]
    return int(played["slate"][recent].min())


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
        return self.schedule.rules.prizes()

    @property
    def unit(self) -> str:
        """What the season is counted in: "wins" or "points"."""
        return self.schedule.rules.points.unit

    @cached_property
    def table(self) -> pd.DataFrame:
        """By team, best first: `group`, `record`, `rating`, its `change`, and then the forecast.

        That is the final `wins` (a tie is half of one) or `points`, with the 80% range `low` to `high`, and
        the chance of each of `prizes`. In a season that has ended, an outcome that we do not know is NaN.
        """
        points = self.runs.by_team["points"]
        # A rare tie would make ranges such as 8.5 to 11, so those to come are left out of them.
        ties = self.standings["ties"].to_numpy() / 2
        totals = points if self.unit == "points" else self.runs.by_team["wins"] + ties
        low, high = np.quantile(totals, [0.5 - BAND / 2, 0.5 + BAND / 2], axis=0, method="inverted_cdf")
        chances = np.array([self.won(name).mean(axis=0) for name in self.prizes])
        if self.schedule.ended:
            chances[~self.settled.to_numpy().T] = np.nan
        # An independent has no conference to finish top of.
        chances[:, self.schedule.count(self.schedule.ranked) == 0] = np.nan
        mean, so_far = points.mean(axis=0, dtype=float), self.standings
        table = {"group": so_far["division"]} | {key: so_far[key] for key in ("record", "rating", "change")}
        table |= {self.unit: mean, "low": low, "high": high, **dict(zip(self.prizes, chances, strict=True))}
        return pd.DataFrame(table).iloc[np.lexsort([self.runs.by_team["place"].mean(axis=0), -mean])]

    @cached_property
    def settled(self) -> pd.DataFrame:
        """By team and prize, whether the chance is exactly 0 or 1; otherwise print "<1%" or ">99%"."""
        if not self.schedule.regular_season_over:
            return pd.DataFrame(_settled_prizes(self.schedule, self.picks), self.standings.index)
        even = self
        if not self.schedule.ended:
            runs = play_seasons(self.schedule, self.strengths.levelled(), _FEWEST_RUNS, 0, self.picks)
            even = replace(self, runs=runs or self.runs)
        settled = {name: even.won(name).all(axis=0) | ~even.won(name).any(axis=0) for name in self.prizes}
        return pd.DataFrame(settled, self.standings.index)

    @cached_property
    def places(self) -> pd.DataFrame:
        """Each team's chance of every place (or seed) in its conference after the regular season."""
        place = self.runs.by_team["place"]
        chances = {each: (place == each).mean(axis=0) for each in range(1, int(place.max()) + 1)}
        return pd.DataFrame(chances, self.standings.index)

    def won(self, prize: str) -> Bools:
        """By run and team, whether the team won one of `prizes`."""
        if prize not in self.prizes:
            raise SportsRegError(f"This season's prizes are {', '.join(self.prizes)}.")
        by_team, places, counted = self.runs.by_team, self.prizes[prize].sure, self.prizes[prize].place
        if prize == "title" and self.schedule.rules.rounds and self.schedule.champion:
            return np.broadcast_to(self.standings.index == self.schedule.champion, by_team[prize].shape)
        if prize in by_team:
            return by_team[prize]
        return np.asarray((by_team[counted] >= places.start) & (by_team[counted] < places.stop))

    def closest_race(self, team: str) -> str:
        """The first of `prizes` in real doubt for a team or, with none, the most telling that it wins."""
        chances = {prize: np.nan_to_num(self.table[prize][team]) for prize in self.prizes}
        # A team that may reach the final may win it, which says more.
        doubt = {prize: min(each, 1 - each, 0.05) for prize, each in chances.items() if prize != "final"}
        won = [prize for prize in _TELLING if chances.get(prize, 0) > 0.5]
        return won[0] if won and max(doubt.values()) < 0.01 else max(doubt, key=doubt.__getitem__)

    def totals(self, team: str) -> Distribution:
        """The chance of each whole number of wins (a tie is not one) or league points at the end."""
        totals = np.floor(self.runs.by_team[self.unit][:, self.team_number(team)]).astype(np.int64)
        # One total to spare at each end, so that a line beyond them all is priced as it should be.
        outcomes = np.arange(totals.min() - 1, totals.max() + 2)
        return Distribution(outcomes, (totals[:, None] == outcomes).mean(axis=0))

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
        picks, ids = dict(self.picks), self.schedule.games.index.tolist()
        for game, winner in winners.items():
            if winner not in (outcomes := self.outcomes(game)):
                raise SportsRegError(f"The pick for {game} is one of {', '.join(outcomes)}.")
            picks[ids.index(game)] = outcomes[winner]
        columns = np.searchsorted(np.flatnonzero(self.schedule.coming), list(picks))
        if (columns < KEPT_GAMES).all():
            subset = self.runs[(self.runs.results[:, columns] == list(picks.values())).all(axis=1)]
            if len(subset) >= min(_FEWEST_RUNS, len(self.runs)):
                return replace(self, runs=subset, picks=picks)
        runs = play_seasons(self.schedule, self.strengths, _FEWEST_RUNS, self.seed, picks)
        return replace(self, runs=runs, picks=picks)

    def run_of(self, team: str, wins: bool = True) -> dict[str, str]:
        """The winners, for `given`, if a team wins, or loses, all of its regular-season games to come."""
        schedule = self.schedule
        own = (schedule.sides == self.team_number(team)).any(axis=0)
        games = schedule.games[own & schedule.coming & ~schedule.playoff]
        opponents = games["home"].where(games["home"] != team, games["away"])
        return {str(game): team if wins else opponent for game, opponent in opponents.items()}

    def stakes(self, prize: str) -> pd.DataFrame:
        """The `coming` games that are next for both teams, by the `swing` in their chances of a prize.

        `home_if_win` and `home_if_lose` are the home team's chances, and likewise for `away`.
        """
        won, is_next = self.won(prize), self.schedule.games["is_next"][self.coming.index]
        table, results = self.coming[is_next].assign(swing=0.0), self.runs.results[:, is_next]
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

    def __repr__(self) -> str:
        top = self.table[["record", self.unit, *self.prizes]].head(5).round(2).to_string()
        title = f"Forecast of {self.schedule.season} from {len(self.runs):,} runs; `.table` has every team"
        return "\n".join([title, top, *self.notes])


def _settled_prizes(schedule: SeasonSchedule, picks: Picks) -> dict[str, Bools]:
    """By prize and team, whether every place that the team can still reach brings it, or none of them can.

    At its worst a team loses every game left and every tie-break, while all the others win theirs. That may
    ask too much of its rivals, so a place can be safe a little before this says so, and never after.
    """
    scores, open_games = SeasonScores.so_far(schedule, 2), schedule.coming & schedule.ranked
    for game, result in picks.items():
        scores.margin[game], scores.ending[game, 1], open_games[game] = result, OVERTIME, False
    fewest, most = scores.points_in(schedule.ranked & ~open_games)
    most = most + schedule.rules.points.win * schedule.count(open_games)
    # There is a run for each team at its best, and then one for each at its worst.
    own = np.eye(len(most), dtype=bool)
    favoured, settled = np.vstack([own, ~own]), {}
    places = rank_teams(schedule, np.where(favoured, most, fewest), 1.0 * favoured, scores=None)
    for name, prize in schedule.rules.prizes().items():
        least, furthest = np.sort([half[own] for half in np.split(places[prize.place], 2)], axis=0)
        won = (least >= prize.sure.start) & (furthest < prize.sure.stop)
        settled[name] = won | (furthest < prize.possible.start) | (least >= prize.possible.stop)
    return settled
