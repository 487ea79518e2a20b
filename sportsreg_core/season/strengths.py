"""What the simulator believes at one moment: how good each team may be, and how games tend to end."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import scipy

from sportsreg_core.errors import MissingData
from sportsreg_core.games.sports import sport_facts
from sportsreg_core.hot_starts.strength import FEWEST_GAMES, season_drift, season_variance
from sportsreg_core.lines.ratings import NOISE_WINDOW, Ratings
from sportsreg_core.season.schedule import SeasonSchedule
from sportsreg_core.stats.estimate import Floats


@dataclass(frozen=True, eq=False)
class TeamStrengths:
    """The arrays have an entry for each of a schedule's `names`. All is in SDs of one game's luck."""

    noise_sd: float
    """That SD, in points."""
    rating: Floats
    sd: Floats
    home: float
    drift: float
    """The variance that a game adds to a team's strength."""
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


def team_strengths(ratings: Ratings, schedule: SeasonSchedule) -> TeamStrengths:
    """Read the ratings going into the schedule's slate, and the games before it."""
    league, slate = ratings.league, np.array([schedule.slate])
    earlier = league.played[league.played["slate"] < schedule.slate].tail(NOISE_WINDOW)
    noise = ratings.noise(slate)[0]
    if not noise > 0 or (len(earlier) < FEWEST_GAMES and ratings.settings[0].noise_sd is None):
        raise MissingData(f"A forecast needs at least {FEWEST_GAMES} earlier results to rate the teams on.")
    rating, variance = team_ratings(ratings, schedule)
    played = np.bincount(schedule.sides[:, ~schedule.coming].ravel(), minlength=len(variance))
    variance = (season_variance(ratings, variance, played) + ratings.settings[0].unforeseen) * (variance > 0)
    starters = starting_quarterbacks(ratings, schedule)
    rating += starters["swap"].reindex(schedule.names, fill_value=0).to_numpy()

    regular = earlier[~earlier["playoff"]]
    if schedule.rules.points.overtime_loss:
        level = regular["ending"].notna()
    else:
        level = (regular["margin"] == 0) & (sport_facts(league.sport).ties is not False)
    level_rate = float(level.sum() / (len(level) + 1))
    # In baseball the home side wins more often than its mean margin says, since it stops batting when ahead.
    home = ratings.home_advantage(slate)[0] - ratings.settings[0].line_offset
    # Margins vary by more than luck, since the teams differ too.
    spread = np.sqrt((regular["margin"] ** 2).sum() / max(len(regular), 1) / noise)
    return TeamStrengths(
        noise_sd=float(np.sqrt(noise)),
        rating=rating / np.sqrt(noise),
        sd=np.sqrt(variance),
        home=float(home / np.sqrt(noise)),
        drift=float(season_drift(ratings, slate)[0]),
        level_rate=level_rate,
        level_band=float(spread * scipy.special.ndtri(0.5 + level_rate / 2)),
        starters=starters,
        shoot_outs=float(regular["ending"].isin(["SO"]).sum() / (level.sum() + 1)),
        lower_scores=earlier[["home_score", "away_score"]].min(axis=1).to_numpy()
        if len(earlier)
        else np.zeros(1),
    )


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
    league = ratings.league
    sport = sport_facts(league.sport)
    # A starting pitcher is no guide to the rest of a season.
    rows = league.team_games[league.team_games["quarterback"].notna() & (sport.starter == "quarterback")]
    rows = rows[rows["season"].between(schedule.season - 1, schedule.season)]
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
