"""What is known of a sport before any of its games is seen, from data/sports.toml."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date, timedelta
from functools import cache
from typing import Literal

import pandas as pd

from sportsreg_core.shipped import read_toml

# Soccer teams average about 1.4 goals and draw a quarter of their games; amateurs score more and draw less.
_MOST_GOALS, _FEWEST_DRAWS, _ENOUGH_GAMES = 3.5, 0.1, 10


@dataclass(frozen=True)
class Sport:
    """A league's words, calendar and rules. The defaults are for a league that is not listed."""

    name: str = ""

    # Words, in the singular
    score_name: Literal["point", "goal", "run"] = "point"
    period: Literal["week", "round", "day"] = "week"
    """What fans count a season in. `games["week"]` is the round in soccer, and else the calendar's week."""
    draw_name: Literal["tie", "draw"] = "tie"
    starter: str | None = None
    """The role of the player in `home_quarterback` and `away_quarterback`."""

    # The calendar
    games: Mapping[str, int] = field(default_factory=dict)
    """A team's regular-season games, by the first season of each length."""
    first_month: int = 1
    """A game in this month or later belongs to the season of that year."""
    weekly: bool = False
    """Whether a team plays at most once in a week, so that teams and week name a game."""
    two_years: bool = False
    """Whether a season goes by both its years, as in 2024-25."""
    doubleheaders: bool = False
    months: Sequence[int] = range(1, 13)
    """The months in which it plays."""
    opens: str | None = None
    """A month and day, such as "08-28", before which a game can only be preseason."""
    cup_finals: Sequence[date] = ()
    """The day of each final in mid-season that counts in no record."""
    regular_ends: Mapping[str, date] = field(default_factory=dict)
    """The last day of regular seasons that were cut short unevenly."""
    late_ends: Mapping[str, date] = field(default_factory=dict)
    """The last day of seasons that ran past `first_month`."""

    # Records
    prior_games: float = 20
    """The games of .500 to add to a record: Tom Tango's figures of 2006, and by default a middling one."""
    lucky_stats: Sequence[str] = ()
    """The metrics that decide games and are mostly luck, for the luck table."""
    overtime_losses: bool = False
    """Whether a record's third number is losses, and not ties."""
    win_points: int | None = None
    """League points for a win; None where the table goes by wins."""
    draw_points: int = 0
    overtime_loss_points: int = 0

    # Scores
    minutes: int = 60
    """The length of a game without overtime."""
    home_bats_last: bool = False
    """Whether the home side stops batting once it has won, which trims its margins."""
    points: Sequence[float] = ()
    """The range of a team's average score, which tells apart leagues that share cities."""
    margin_sd: float | None = None
    """The usual miss of a line, which steadies a fit on few games; `total_sd` likewise."""
    total_sd: float | None = None
    ties: bool | None = None
    """Whether today's games can end level; None where only the results can say."""
    last_tie: int = 9999
    """In a later season than this, a tie in a file is a slip."""
    reach: int | None = None
    """The largest margin to give a chance to, unless the results hold a larger one."""
    scoring_unit: int | None = None
    """Scores this far apart tend to be common or rare together, as 3, 10 and 17 are in football."""
    scoring_changes: Sequence[int] = ()
    """Seasons that began with a new rule for scoring: the two-point try, the longer extra point."""

    # Betting
    time_zone: str | None = None
    """The zone of its games' `date` and `kickoff`, such as "America/New_York"."""
    odds_key: str | None = None
    """Its name at The Odds API."""
    fixed_handicap: bool = False
    """Books keep the spread at 1.5 and move the price, so the spread alone says little."""
    teaser_points: float | None = None
    """The usual teaser's."""
    teaser_lines: Sequence[Sequence[float]] = ()
    """The ranges of lines that people tease, on which a model's calibration is checked."""

    @property
    def daily(self) -> bool:
        """Whether there are games on most days, and no weeks to speak of."""
        return self.period == "day"

    @property
    def week_name(self) -> str:
        """What `games["week"]` counts: "round" in soccer, and "week" even in a daily sport."""
        return "round" if self.period == "round" else "week"

    def season_name(self, season: int) -> str:
        """A season as fans write it: 2024, or 2024-25."""
        return f"{season}-{(season + 1) % 100:02}" if self.two_years else str(season)

    def season_on(self, day: date) -> int:
        """The season that is under way on a day, or was the last to be."""
        season = day.year - (day.month < self.first_month)
        late_end = self.late_ends.get(str(season - 1))
        return season - 1 if late_end and day.toordinal() <= late_end.toordinal() else season

    def season_begun_by(self, day: date) -> int:
        """The latest season whose opening has come: `opens`, or else seven weeks from `first_month`."""
        season = self.season_on(day)
        opening = date(season, self.first_month, 1) + timedelta(weeks=7)
        if self.opens:
            opening = date.fromisoformat(f"{season}-{self.opens}")
        return season if day.toordinal() >= opening.toordinal() else season - 1

    def __repr__(self) -> str:
        return f"<Sport {self.name or 'unlisted'}: {self.score_name}s, by the {self.period}>"

    def season_length(self, season: int | None = None) -> int | None:
        """A team's regular-season games in that season, or today; None if it is not fixed."""
        lengths = [games for since, games in self.games.items() if season is None or int(since) <= season]
        return lengths[-1] if lengths else None


@cache
def known_sports() -> dict[str, Sport]:
    """The listed leagues, by name."""
    return {name: Sport(name, **entry) for name, entry in read_toml("sports").items()}


def sport_facts(sport: str | None) -> Sport:
    """The listed league of this name, or the defaults."""
    return known_sports().get(sport or "") or Sport()


def sport_of_games(games: pd.DataFrame, sport: str | None) -> Sport:
    """The listed sport of this name, or else soccer's words where scores are low and draws common."""
    if sport in known_sports():
        return sport_facts(sport)
    scores = games[["home_score", "away_score"]].dropna().to_numpy()
    low_scores = len(scores) >= _ENOUGH_GAMES and scores.mean() <= _MOST_GOALS
    if low_scores and (scores[:, 0] == scores[:, 1]).mean() >= _FEWEST_DRAWS:
        return Sport(score_name="goal", period="round", draw_name="draw", win_points=3, draw_points=1)
    return Sport()
