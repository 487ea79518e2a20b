"""What each side's players are worth, from their box scores in earlier games.

    a player's rate = his box score in points / (his minutes + some at a newcomer's level)
    a line-up       = the sum of each player's rate x his usual minutes x his chance of playing

The filter rates only what the line-ups leave unexplained, so an injury or a trade shows after one game.
"""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from sportsreg_core.games import League
from sportsreg_core.lines.settings import LineUpSettings, RatingSettings
from sportsreg_core.stats.estimate import Bools, Floats

# A newcomer is expected to play ten minutes, on the evidence of a third of a game.
_PRIOR_MINUTES, _PRIOR_GAMES = 10, 0.3
# The share of today's absences that is still expected one game further on.
_STILL_OUT = 0.8


class LineUps:
    """Line-ups in points a game, all 0 unless the sport rates them and the league has box scores.

    They are by row of `team_games`, and then by team for a game after all of those.
    """

    def __init__(self, league: League, settings: RatingSettings) -> None:
        rows, rules = league.team_games[["team", "season", "slate"]], settings.line_ups
        size = len(rows) + rows["team"].nunique()
        self.expected = self.played = self.usual_after = self.doubt = np.zeros(size)
        self.has_box_score: Bools = np.zeros(size, bool)
        self.rosters: Rosters | None = None
        if rules is None or (box := _box_scores(league, rules)).empty:
            return
        last = rows.groupby("team", sort=False, as_index=False).last()
        rows = pd.concat([rows, last.assign(slate=rows["slate"].max() + 1)], ignore_index=True)
        self.has_box_score[box["row"]] = True
        careers, known = _careers(box, rules), _known_before(rows, self.has_box_score, rules)
        own, so_far = known["own_season"].to_numpy(), known["games_after"].to_numpy()
        self.rosters = rosters = Rosters(careers, known, rules)

        usual, recent = rosters.worth(rosters.usual), rosters.worth(rosters.recent)
        at = known["games"].to_numpy(), known["team_season"].to_numpy()
        expected = usual[at] + known["recency"].to_numpy() * (recent[at] - usual[at])
        # Before its first box score of a season, a team has last season's line-up, drawn towards the average.
        carried = pd.Series(usual[at]).where((at[1] != own) & (at[0] > 0))
        average = carried.mask(pd.Series(own).duplicated()).groupby(rows["season"]).transform("mean")
        opening = (average + settings.team.carry * (carried - average).fillna(0)).fillna(0)
        self.expected = np.where(so_far > self.has_box_score, expected, opening)
        # Its variance, as a multiple of a game's noise, falls as a season goes on.
        self.doubt = (at[0] > 0) * settings.team.turnover / np.sqrt(1 + so_far - self.has_box_score)
        # The team's usual players, once the game is known.
        self.usual_after = np.where(so_far > 0, usual[so_far, own], opening)
        # Those who did play, as they were valued before the game.
        points = np.bincount(box["row"], careers["rate_before"] * careers["minutes_before"], size)
        minutes = np.bincount(box["row"], careers["minutes_before"], size)
        worth = _filled(points, minutes, rules.team_minutes)
        self.played = np.where(self.has_box_score, worth, self.expected)


class Rosters:
    """Who plays for each team. Arrays have a row a count of games played, and a column a player's season."""

    def __init__(self, careers: pd.DataFrame, known: pd.DataFrame, rules: LineUpSettings) -> None:
        self.careers, self.known, self.team_minutes = careers, known, rules.team_minutes
        team_season, games = known[["own_season", "games_after"]].to_numpy()[careers["row"]].T
        players = careers["number"].max() + 1
        columns, column = np.unique(team_season * players + careers["number"].to_numpy(), return_inverse=True)
        self.team_seasons = columns // players
        appearances = np.full((games.max() + 1, len(columns)), -1, dtype=np.int32)
        appearances[games, column] = np.arange(len(careers))
        # His latest game so far, as a position in `careers`.
        self.latest = np.maximum.accumulate(appearances)
        game_counts = np.minimum(np.arange(len(appearances)), 1)[:, None]
        # His share of the team's last game or two, and of its games in general.
        self.recent, self.usual = (
            _fading_sums(appearances >= 0, keep) / np.maximum(_fading_sums(game_counts, keep), 1)
            for keep in (rules.recent_keep, rules.usual_keep)
        )

    def worth(self, chances: Floats) -> Floats:
        """The line-ups with these chances of playing, by count of games and team-season."""
        minutes = chances * self.careers["minutes"].to_numpy()[self.latest]
        points = minutes * self.careers["rate"].to_numpy()[self.latest]
        sums = np.zeros((2, self.known["own_season"].max() + 1, len(chances)))
        starts = np.flatnonzero(np.diff(self.team_seasons, prepend=-1))
        sums[:, self.team_seasons[starts]] = [np.add.reduceat(each.T, starts) for each in (points, minutes)]
        return _filled(sums[0].T, sums[1].T, self.team_minutes)

    def going_into(self, row: int) -> pd.DataFrame:
        """A side's players by name: each one's `chance` of playing, and his `minutes` and `points` if so."""
        known = self.known.iloc[row]
        at = int(known["games"]), self.team_seasons == known["team_season"]
        chances = self.usual[at] + known["recency"] * (self.recent[at] - self.usual[at])
        players = self.careers.iloc[self.latest[at]]
        table = players.assign(chance=chances, points=players["minutes"] * players["rate"])[chances > 0]
        by_name: pd.DataFrame = table.set_index("player")[["chance", "minutes", "points"]]
        return by_name.sort_values("minutes", ascending=False)

    def worth_of_news(self, row: int, out: Sequence[str], playing: Sequence[str]) -> float:
        """The points that a side gains if these players are surely out, and those playing."""
        players = self.going_into(row)
        known = players["chance"].mask(players.index.isin(out), 0).mask(players.index.isin(playing), 1)
        chances = np.array([players["chance"], known])
        before, after = _filled(chances @ players["points"], chances @ players["minutes"], self.team_minutes)
        return float(after - before)


def _filled(points: np.ndarray, minutes: np.ndarray, team_minutes: float) -> Floats:
    """Half of the minutes that absent players leave go to their team-mates, and half to newcomers."""
    return np.asarray(points * np.sqrt(team_minutes / np.maximum(minutes, 1)))


def _box_scores(league: League, rules: LineUpSettings) -> pd.DataFrame:
    """Those who played in each finished game, in time order, with their side's `row` of `team_games`."""
    if not {"minutes", *rules.stat_points} <= set(league.player_games):
        return pd.DataFrame()
    rows = league.team_games.assign(row=np.arange(len(league.team_games)))
    sides = rows.loc[rows["played"], ["game", "team", "row"]]
    return sides.merge(league.player_games[league.player_games["minutes"] > 0], on=["game", "team"])


def _careers(box: pd.DataFrame, rules: LineUpSettings) -> pd.DataFrame:
    """Each player's `rate` and usual `minutes` after each of his games, and the same before it."""
    player, _ = pd.factorize(box["player_id"])
    number = box.groupby(player).cumcount().to_numpy()
    points = box[list(rules.stat_points)].fillna(0).to_numpy() @ list(rules.stat_points.values())
    games = np.zeros((number.max() + 2, player.max() + 1, 3))
    games[number + 1, player] = np.column_stack([points, box["minutes"], np.ones(len(box))])
    sums = _fading_sums(games, rules.career_keep)
    careers = box[["row", "player"]].assign(number=player)
    for suffix, through in (("_before", number), ("", number + 1)):
        points, minutes, count = sums[through, player].T
        careers["rate" + suffix] = points / (minutes + rules.prior_minutes)
        careers["minutes" + suffix] = (minutes + _PRIOR_MINUTES * _PRIOR_GAMES) / (count + _PRIOR_GAMES)
    return careers


def _known_before(rows: pd.DataFrame, has_box_score: Bools, rules: LineUpSettings) -> pd.DataFrame:
    """By row: the `team_season` and count of `games` that its line-up goes by, and their `recency`.

    Beside them are its `own_season`, and that season's box scores once it is played, `games_after`.
    """
    own = rows.groupby(["team", "season"]).ngroup().to_numpy()
    after = pd.Series(has_box_score).groupby(own).cumsum().to_numpy()
    known = pd.DataFrame({"team_season": own, "games": after}).where(pd.Series(has_box_score), axis=0)
    teams = rows["team"].to_numpy()
    known = known.groupby(teams).ffill().groupby(teams).shift().fillna(0).astype(int)
    # How many of the team's games lie between its last box score and this one.
    between = rows["slate"].groupby([own, after - has_box_score]).rank(method="min").to_numpy() - 1
    recency = rules.recent_share * _STILL_OUT**between * (known["team_season"] == own)
    return known.assign(recency=recency, own_season=own, games_after=after)


def _fading_sums(values: np.ndarray, keep: float) -> Floats:
    """Running sums down the rows, in which each earlier row counts `keep` times as much as the next."""
    sums = values.astype(float)
    for row in range(1, len(sums)):
        sums[row] += keep * sums[row - 1]
    return sums
