"""The constants of the rating filter, which data/ratings.json holds for each sport."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from operator import itemgetter
from typing import Any, Literal

import numpy as np

from sportsreg_core.games import League
from sportsreg_core.shipped import DATA
from sportsreg_core.stats import Floats

Target = Literal["margins", "totals"]

# Seasons; labels such as 22023 and 32023 must not age the ratings by ten thousand years.
LONGEST_BREAK = 10
_CONSTANTS = json.loads((DATA / "ratings.json").read_text(encoding="utf-8"))


@dataclass(frozen=True)
class RatingProcess:
    """How a rating moves. Variances are multiples of one game's noise, so they suit any scoring scale."""

    variance: float = 0.0
    """Of a newcomer's rating."""
    keep: float = 1.0
    """The share of a rating that is left after each game."""
    drift: float = 0.0
    """The variance that each game adds."""
    carry: float = 1.0
    """The share that is left after an off-season."""
    turnover: float = 0.0
    """The variance that an off-season adds."""
    start: float = 0.0
    """A newcomer's rating, in points."""

    def over_off_seasons(self, years: int) -> tuple[float, float]:
        """The share of a rating that is left after this many off-seasons, and the variance that they add."""
        years = min(years, LONGEST_BREAK)
        return self.carry**years, self.turnover * sum(self.carry ** (2 * year) for year in range(years))


@dataclass(frozen=True)
class LineUpSettings:
    """How players are valued, and who is expected to play. A `keep` is the weight left after one game."""

    team: RatingProcess
    """Of what the line-ups leave unexplained. It takes the team's place in seasons that have them."""
    stat_points: Mapping[str, float]
    """What one unit of a player's box score is worth. Minutes cost what a newcomer would make of them."""
    prior_minutes: float
    career_keep: float
    usual_keep: float
    recent_keep: float
    recent_share: float
    """How far the next line-up follows the recent ones, and not the usual one."""
    team_minutes: float


@dataclass(frozen=True)
class RatingSettings:
    """The rating filter's constants for one sport. The defaults switch off what only some sports have."""

    team: RatingProcess
    home: RatingProcess
    """Of the home advantage or, for totals, of the league's level of scoring."""
    line_pull: float
    """The share of the gap to a closing line that the ratings close, once that game is over."""
    quarterback: RatingProcess = field(default_factory=RatingProcess)
    """Of what a side takes into a game besides its team: a quarterback, pitcher, goalie or conference."""
    rotation: float = 0.0
    """Where starters take turns: the share of its last starter in what a team can expect of its next."""
    conferences: bool = False
    promotion: bool = False
    """Whether a team that was not in last season's league starts afresh, at `team.start` from the average."""
    noise_sd: float | None = None
    """A first guess at one game's noise, in points; the games soon outweigh it."""
    blowout: float | None = None
    """A margin counts as margin_weight x blowout x tanh(margin / blowout)."""
    margin_weight: float = 1.0
    stat_points: Mapping[str, float] = field(default_factory=dict)
    """What one unit more than the opponent adds to a performance; for totals, one unit by either side."""
    luck_points: Mapping[str, float] = field(default_factory=dict)
    """What one unit more than the opponent takes off a margin as luck, such as a three-pointer made."""
    line_ups: LineUpSettings | None = None
    calibrated: bool = False
    """Whether forecasts are corrected by how those of recent seasons missed."""
    starter_points: Mapping[str, float] = field(default_factory=dict)
    """What one unit of a team's stat says of its starter, such as passing EPA or walks allowed."""
    starter_weight: float = 0.0
    """The precision of those stats as evidence on a starter, against 1 for a result."""
    backup_points: float = 0.0
    """The cost of a starter who is not the season's usual one."""
    rest_points: float = 0.0
    """The worth of a day's rest, between the limits of `rest_days`."""
    rest_days: tuple[float, float] = (0.0, 0.0)
    lopsided_points: float = 0.0
    """What each squared point of expected margin adds to a total."""
    park_games: float | None = None
    """Where grounds differ, the ordinary games to add to a ground's own totals."""
    moneyline_sd: float | None = None
    """Where the moneyline is the main market, the SD that turns its chances into an expected margin."""
    line_offset: float = 0.0
    """How far the mean lies above the fair line: totals are skewed, and a home side ahead stops batting."""
    unforeseen: float = 0.0
    """For season projections: the variance of what drift misses, such as the loss of a quarterback."""
    lasting: float = 1.0
    """For season projections: the share of a rating's variance and drift that is not passing form."""

    def one_game_points(
        self, rest: Floats, backup: Floats, expected_margins: Floats, away_sign: int
    ) -> Floats:
        """By game, the points from each side's rest and backup (a column a side), and from a mismatch."""
        rest = np.clip(np.nan_to_num(rest, nan=np.inf), *self.rest_days)
        home, away = (self.rest_points * rest - self.backup_points * backup).T
        return np.asarray(home + away_sign * away + self.lopsided_points * expected_margins**2)

    @classmethod
    def from_json(cls, entry: Mapping[str, Any]) -> "RatingSettings":
        """Read the settings from an entry of data/ratings.json."""
        processes = entry.keys() & {"team", "home", "quarterback"}
        settings = {**entry, **{name: RatingProcess(**entry[name]) for name in processes}}
        if rules := entry.get("line_ups"):
            settings["line_ups"] = LineUpSettings(**rules | {"team": RatingProcess(**rules["team"])})
        return cls(**settings)


def tuning_for(league: League) -> str | None:
    """The entry of data/ratings.json that suits a league: its sport's last whose stats the league has."""
    # Any league of soccer that counts shots is rated as those that the settings were tuned on.
    if not league.sport and "shots_on_target" in league.stats and league.rules.draw_name == "draw":
        return "soccer"
    for name, entry in reversed(_CONSTANTS["tuned"].items()):
        if league.sport in entry["leagues"] and set(entry.get("needs", ())) <= set(league.stats):
            return str(name)
    return None


def last_tuned_season(league: League) -> int | None:
    """The last season that the league's settings were tuned on: only later ones are a fair test of them."""
    name = tuning_for(league) if league.sport else None
    return int(_CONSTANTS["tuned"][name]["last_season"]) if name else None


@cache
def candidates(tuning: str | None, use_lines: bool, target: Target = "margins") -> tuple[RatingSettings, ...]:
    """The tuned settings of that name or, without any, a range of them for the games to choose among."""
    if tuned := _CONSTANTS["tuned"].get(tuning, {}).get(target):
        entry = tuned.get("lines", tuned["results"]) if use_lines else tuned["results"]
        return (RatingSettings.from_json(entry),)
    untuned = _CONSTANTS["untuned"][target]
    # Each process adds back the variance that it takes, so the spread of talent stays the same.
    teams = [
        RatingProcess(talent, keep, talent * (1 - keep**2), carry, talent * (1 - carry**2))
        for talent in untuned["talent"]
        for keep, carry in map(itemgetter("keep", "carry"), untuned["paces"])
    ]
    home = RatingProcess(**untuned["home"])
    return tuple(RatingSettings(team, home, untuned["line_pull"]) for team in teams)
