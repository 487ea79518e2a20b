"""The words of the sport in use, for parts of a page that are not handed the league."""

from sportsreg_core.games import Sport
from sportsreg_ui import sources
from sportsreg_ui.text import season_text


def sport() -> Sport:
    """The sport of the league in use."""
    return sources.in_use().league.rules


def scores() -> str:
    """What its scores count: "points", "goals" or "runs"."""
    return f"{sport().score_name}s"


def season(*seasons: int) -> str:
    """One of its seasons, or the span of several, in a sentence."""
    return season_text(sport(), *seasons)
