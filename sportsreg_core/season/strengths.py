"""What the simulator believes at one moment: how good each team may be, and how games tend to end."""

from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
import scipy

from sportsreg_core.errors import MissingData
from sportsreg_core.games.league import TEAM_GAME_KEYS
from sportsreg_core.hot_starts.strength import FEWEST_GAMES, season_variance
from sportsreg_core.lines.predict import chances_at
from sportsreg_core.lines.ratings import NOISE_WINDOW, Ratings
from sportsreg_core.season.schedule import AVERAGE_TEAM, SeasonSchedule
from sportsreg_core.stats import Floats, Ints


@dataclass(frozen=True, eq=False)
class TeamStrengths:
    """The arrays have an entry for each of a schedule's `names`. All is in SDs of one game's luck."""

    noise_sd: float
    """That SD, in points."""
    rating: Floats
    sd: Floats
    home: float
    drift: float
    """The variance that a game adds to a team's strength for good."""
    level_rate: float
    """The share of games that are level at full time: ties, or in hockey overtimes."""
    level_band: float
    """A simulated game this close is level, which gives that share."""
    shoot_outs: float
    """The share of overtimes that go on to one."""
    lower_scores: Floats
    """The losing scores of recent games, from which simulated games borrow theirs."""
    starters: pd.DataFrame
    """As `starting_quarterbacks` gives them."""
    next_chances: pd.DataFrame
    """By game, `home_win` and `away_win` as in its matchup, for those that are next for both teams."""

    def levelled(self) -> "TeamStrengths":
        """Strengths that make every game a toss, so that in enough runs whatever can still happen does."""
        none = 0 * self.rating
        return replace(self, rating=none, sd=none, home=0, drift=0, next_chances=self.next_chances[:0])


def team_strengths(ratings: Ratings, schedule: SeasonSchedule) -> TeamStrengths:
    """Read the ratings going into the schedule's slate, and the games before it."""
    league, slate = ratings.league, np.array([schedule.slate])
    earlier = league.played.loc[lambda games: games["slate"] < schedule.slate].tail(NOISE_WINDOW)
    noise = ratings.noise(slate)[0]
    if not noise > 0 or (len(earlier) < FEWEST_GAMES and ratings.settings[0].noise_sd is None):
        raise MissingData(f"A forecast needs at least {FEWEST_GAMES} earlier results to rate the teams on.")
    rating, variance = team_ratings(ratings, schedule)
    played = np.bincount(schedule.sides[:, ~schedule.coming].ravel(), minlength=len(variance))
    variance = (season_variance(ratings, variance, played) + ratings.settings[0].unforeseen) * (variance > 0)
    starters = starting_quarterbacks(ratings, schedule)
    rating += starters["swap"].reindex(schedule.names, fill_value=0).to_numpy()
    next_chances = pd.DataFrame(columns=["home_win", "away_win"], dtype=float)
    if len(soon := schedule.games.index[schedule.games["is_next"]].intersection(league.games.index)):
        with suppress(MissingData):
            next_chances = chances_at(ratings, schedule.slate, soon)[["home_win", "away_win"]]

    regular = earlier[~earlier["playoff"]]
    if schedule.rules.points.overtime_loss:
        level = regular["ending"].notna()
    else:
        level = (regular["margin"] == 0) & (league.rules.ties is not False)
    level_rate = float(level.sum() / (len(level) + 1))
    # In baseball the home side wins more often than its mean margin says, since it stops batting when ahead.
    home = ratings.home_advantage(slate)[0] - ratings.settings[0].line_offset
    # Margins vary by more than luck, since the teams differ too.
    spread = np.sqrt((regular["margin"] ** 2).sum() / max(len(regular), 1) / noise)
    lower_scores = earlier[["home_score", "away_score"]].min(axis=1).to_numpy()
    return TeamStrengths(
        noise_sd=float(np.sqrt(noise)),
        rating=rating / np.sqrt(noise),
        sd=np.sqrt(variance),
        home=float(home / np.sqrt(noise)),
        drift=float(ratings.settings[0].lasting * ratings.drift(slate)[0]),
        level_rate=level_rate,
        level_band=float(spread * scipy.special.ndtri(0.5 + level_rate / 2)),
        starters=starters,
        next_chances=next_chances,
        shoot_outs=float(regular["ending"].isin(["SO"]).sum() / (level.sum() + 1)),
        lower_scores=lower_scores if len(earlier) else np.zeros(1),
    )


def games_by_week(schedule: SeasonSchedule) -> tuple[Ints, Floats]:
    """Each coming game's week, counted from 0, and by (week, team) the games in which a team can drift."""
    weeks, week = np.unique(schedule.games["week"].to_numpy()[schedule.coming], return_inverse=True)
    games = np.zeros((len(weeks), len(schedule.names)))
    np.add.at(games, (week, schedule.sides[:, schedule.coming]), 1)
    games[:, schedule.names == AVERAGE_TEAM] = 0  # it stays average
    return week, games


def game_edges(schedule: SeasonSchedule, strengths: TeamStrengths) -> tuple[Floats, Floats, Floats]:
    """By coming game: the mean and SD of the home side's performance, and the band in which it is a tie."""
    games, (home, away) = schedule.games[schedule.coming], schedule.sides[:, schedule.coming]
    week, weekly = games_by_week(schedule)
    variance = strengths.sd**2 + strengths.drift * (weekly.cumsum(axis=0) - weekly)
    sd = np.sqrt(1 + variance[week, home] + variance[week, away])
    edge = strengths.rating[home] - strengths.rating[away] + strengths.home * ~games["neutral"].to_numpy()

    # A next game has the edge and the band that give its matchup's chances, which know of rest and starters.
    wins, losses = sd * scipy.special.ndtri(strengths.next_chances.reindex(games.index).to_numpy().T)
    is_next = np.isfinite(wins + losses)
    band = np.where(is_next, np.abs(wins + losses) / 2, strengths.level_band)
    # Hockey settles a level game in overtime, and so do all playoffs.
    can_tie = ~games["playoff"] & bool(strengths.level_band and not schedule.rules.points.overtime_loss)
    return np.where(is_next, (wins - losses) / 2, edge), sd, np.where(can_tie, band, 0)


def team_ratings(
    ratings: Ratings, schedule: SeasonSchedule, slate: int | None = None
) -> tuple[Floats, Floats]:
    """Each of `schedule.names` in points above the table's average, and its variance as a share of noise."""
    numbers = pd.Index(ratings.inputs.team_names).get_indexer(schedule.names)
    at = np.full(len(numbers), schedule.slate if slate is None else slate)
    rating, variance = ratings.going_into(np.full(len(numbers), schedule.season), numbers.clip(0), at)
    # A stand-in opponent has no number, and is exactly average.
    rated = numbers >= 0
    return (rating - rating[: len(schedule.teams)].mean()) * rated, variance * rated


def starting_quarterbacks(ratings: Ratings, schedule: SeasonSchedule) -> pd.DataFrame:
    """By team, the `quarterback` assumed from now on, and his `value` over a replacement, with its `sd`.

    He is the one named for the next game, or else the last to start. The final week of a regular season is
    passed over, since teams rest their starters then. `swap` is what he adds to the team's rating, which has
    the last starter. A change in mid-season may not last, so it counts half, and `replaces` names the other.
    """
    rows, sport = ratings.league.team_games[list(TEAM_GAME_KEYS)], ratings.league.rules
    # A starting pitcher is no guide to the rest of a season.
    has_starter = rows["quarterback"].notna() & (sport.starter == "quarterback")
    rows = rows[has_starter & rows["season"].between(schedule.season - 1, schedule.season)]
    started = rows["played"] & (rows["slate"] < schedule.slate)
    named = rows["game"].isin(schedule.games.index[schedule.games["is_next"]])
    resting = ~rows["playoff"] & (rows["game_number"] == sport.season_length(schedule.season))
    last, usual, assumed = (
        rows[known].groupby("team")["quarterback"].last()
        for known in (
            started,
            (started | (named & (rows["game_number"] == 1))) & ~resting,
            (started | named) & ~resting,
        )
    )
    passers = ratings.quarterbacks(min(schedule.slate, schedule.games["slate"].max()))

    def value(names: "pd.Series[str]") -> "pd.Series[float]":
        return names.map(passers["value"]).astype(float).fillna(0)

    table = assumed.to_frame().join(passers, on="quarterback").fillna({"value": 0})
    table["replaces"] = usual.reindex(assumed.index).where(lambda names: names != assumed)
    table["swap"] = ((value(assumed) + value(usual)) / 2 - value(last)).fillna(0)
    return table if len(passers) else table[:0]
