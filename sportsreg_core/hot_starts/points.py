"""What a result is worth in a league's table: a win, or league points."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from sportsreg_core.games import League, Sport
from sportsreg_core.stats.estimate import Bools, Floats


class WinLossRecord(NamedTuple):
    """A team's results. Where an overtime loss earns a point, it is not among the `losses`."""

    wins: int
    losses: int
    ties: int = 0
    overtime_losses: int = 0

    @property
    def games(self) -> int:
        """The games played."""
        return sum(self)


RECORD = list(WinLossRecord._fields)
"""The columns of a table of records."""


class TablePoints(NamedTuple):
    """What each result is worth in the table. The defaults count wins, with a tie as half of one."""

    win: float = 1
    tie: float = 0.5
    overtime_loss: float = 0

    @property
    def unit(self) -> str:
        """What people count the season in: "wins" or "points"."""
        return "wins" if self == TablePoints() else "points"

    @property
    def columns(self) -> list[str]:
        """Those of RECORD that the league's table has."""
        return RECORD if self.overtime_loss else RECORD[:3]

    @property
    def draws_first(self) -> bool:
        """Whether a record reads won, drawn, lost, as in soccer."""
        return self.win == 3

    def earned(self, margin: Floats, overtime: Bools) -> Floats:
        """The points that a side gets for these margins."""
        win, tie, overtime_loss = np.array(self, dtype=margin.dtype)
        points = win * (margin > 0) + tie * (margin == 0)
        return np.asarray(points + overtime_loss * ((margin < 0) & overtime) if overtime_loss else points)

    def results(self, margin: Floats, overtime: Bools) -> dict[str, Bools]:
        """For each of RECORD, the games that count in that column for the side with these margins."""
        lost_late = (margin < 0) & overtime & bool(self.overtime_loss)
        return dict(zip(RECORD, (margin > 0, (margin < 0) & ~lost_late, margin == 0, lost_late), strict=True))

    def totals(self, records: pd.DataFrame) -> Floats:
        """What each of a table's records is worth."""
        return np.asarray(records[["wins", "ties", "overtime_losses"]].to_numpy(float) @ self)

    def record(self, wins: int, losses: int, ties: int = 0, overtime_losses: int = 0) -> str:
        """A record as the league prints it: 9-3 or 9-3-1, hockey's 40-30-12, or won, drawn and lost."""
        if self.overtime_loss:
            return f"{wins}-{losses}-{overtime_losses + ties}"
        if self.draws_first:
            return f"{wins}-{ties}-{losses}"
        return f"{wins}-{losses}-{ties}" if ties else f"{wins}-{losses}"

    def chances(self, win_rate: Floats, level_rate: float) -> list[tuple[float, Floats]]:
        """What one game can bring, and how likely each is.

        In `win_rate` a tie is half a win. `level_rate` of all games are level at full time, and more of those
        between equals.
        """
        level = min(level_rate, 0.5) * 4 * win_rate * (1 - win_rate)
        if self.overtime_loss:
            return [(self.win, win_rate), (self.overtime_loss, level / 2), (0, 1 - win_rate - level / 2)]
        return [(self.win, win_rate - level / 2), (self.tie, level), (0, 1 - win_rate - level / 2)]

    def per_game(self, win_rate: Floats, level_rate: float) -> Floats:
        """The points a game that go with a win rate."""
        return np.asarray(sum(points * chance for points, chance in self.chances(win_rate, level_rate)))


def sport_points(sport: Sport) -> TablePoints:
    """A sport's league points, or wins where it has none."""
    if sport.win_points is None:
        return TablePoints()
    return TablePoints(sport.win_points, sport.draw_points, sport.overtime_loss_points)


def table_points(league: League) -> TablePoints:
    """The league's points; wins where it has none, or where the data does not say which losses were late."""
    points = sport_points(league.rules)
    knows_overtime = league.games["ending"].notna().any() or "overtime_losses" in league.standings
    return TablePoints() if points.overtime_loss and not knows_overtime else points
