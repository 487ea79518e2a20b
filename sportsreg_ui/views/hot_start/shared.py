"""Counts and wording that several hot-start views share."""

from sportsreg_core import hot_starts
from sportsreg_core.hot_starts import TablePoints
from sportsreg_ui import cache
from sportsreg_ui.text import number

table_points = cache.fitted("Reading the league's points")(hot_starts.table_points)
games_played = cache.fitted("Counting the games")(hot_starts.games_played)
games_so_far = cache.fitted("Counting the games")(hot_starts.games_so_far)


def pct(value: float) -> str:
    """A win percentage as the standings print it: .636."""
    return number(value, ".3f").replace("0.", ".")


def rate(value: float, points: TablePoints) -> str:
    """A win percentage, or league points a game."""
    return pct(value) if points.unit == "wins" else number(value, ".2f")


def team_of_level(value: float, points: TablePoints) -> str:
    """Such as "a .636 team", or "a team worth 1.85 points a game"."""
    return f"a {pct(value)} team" if points.unit == "wins" else f"a team worth {value:.2f} points a game"


def record_headers(points: TablePoints) -> dict[str, str]:
    """The headers of a record's counts, in the league's order. A spreadsheet would take "8-2" for a date."""
    if points.draws_first:
        return {"wins": "Won", "ties": "Drawn", "losses": "Lost"}
    third = {"overtime_losses": "Overtime losses"} if points.overtime_loss else {"ties": "Ties"}
    return {"wins": "Wins", "losses": "Losses"} | third
