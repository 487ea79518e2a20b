"""What is known of a sport's scores before any of its games is seen."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

from sportsreg_core.shipped import DATA


@dataclass(frozen=True)
class Sport:
    margin_sd: float | None = None
    """The usual miss of a line, which steadies a fit on few games; `total_sd` likewise."""
    total_sd: float | None = None
    ties: bool | None = None
    """None where only the results can say."""
    reach: int | None = None
    """The largest margin to give a chance to, unless the results hold a larger one."""
    scoring_unit: int | None = None
    """Scores this far apart tend to be common or rare together, as 3, 10 and 17 are in football."""
    scoring_changes: Sequence[int] = ()
    """Seasons that began with a new rule for scoring: the two-point try, the longer extra point."""
    fixed_handicap: bool = False
    """Books keep the spread at 1.5 and move the price, so the spread alone says little."""
    teaser_points: float | None = None
    """The usual teaser's."""
    teaser_lines: Sequence[Sequence[float]] = ()
    """The ranges of lines that people tease, on which a model's calibration is checked."""


@cache
def sport_facts(sport: str | None) -> Sport:
    known = json.loads((DATA / "margins_sports.json").read_text(encoding="utf-8"))
    return Sport(**known.get(sport, {}))
