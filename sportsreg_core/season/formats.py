"""How a league ranks its teams and who goes on, by season, from data/formats.toml."""

import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Any, NamedTuple

from sportsreg_core.hot_starts.points import TablePoints
from sportsreg_core.shipped import DATA


class Prize(NamedTuple):
    """Something to play for, and the places in the table that bring it."""

    label: str
    phrase: str
    """As it stands in a sentence."""
    sure: range
    possible: range
    """Wider than `sure` where playoff games have a say."""
    place: str = "place"
    """Or "division_place"."""


@dataclass(frozen=True)
class SeasonFormat:
    """The rules of one season. The defaults are for one plain table."""

    known: bool = True
    """False for a season whose real rules are not held here."""

    # The table
    points: TablePoints = field(default_factory=TablePoints)
    per_game: bool = False
    """Whether teams rank by their share of the points, as with win%."""
    round_robin: bool = False
    """Everyone hosts everyone once."""
    divisions: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """The first word of a division's name is its conference."""
    conference_games_only: bool = False
    """As in college football, where the games name the conferences."""
    deductions: Mapping[str, int] = field(default_factory=dict)
    """Points that teams had lost by the end of this one season, under the download's names."""

    # Ties
    tiebreaks: Sequence[str] = ("score difference", "goals", "head-to-head")
    division_tiebreaks: Sequence[str] = ()
    """Where they differ from `tiebreaks`."""
    restart: bool = False
    """Whether the steps begin again each time that a team leaves the tie."""
    deciders: Sequence[int] = ()
    """Places for which two teams that are level on points play off."""

    # Who goes on, from each conference
    through: int = 0
    automatic: int = 0
    """The first so many of each division are seeded above the wild cards."""
    byes: int = 0
    play_in: bool = False
    """Places 7 to 10 play for the last two seeds."""
    rounds: Sequence[str] = ()
    """Where each game of a series is for the higher seed: Home, Away or Neutral. The last is the final."""
    reseed: bool = False
    division_bracket: bool = False
    """Each division's second and third meet, and then its winner."""
    relegated: int = 0
    relegation_playoff: bool = False

    @property
    def plain(self) -> bool:
        """Whether it is just one table, whose points and places the user may set."""
        return not (self.divisions or self.relegated or self.conference_games_only)

    @property
    def entrants(self) -> int:
        """The teams of each conference that play on after the regular season."""
        return self.through + 2 * self.play_in

    def prizes(self, teams: int) -> dict[str, Prize]:
        """What there is to play for, by its column in a forecast's table."""

        def places(label: str, phrase: str, first: int, last: int, place: str = "place") -> Prize:
            return Prize(label, phrase, range(first, last + 1), range(first, last + 1), place)

        if self.rounds:
            entrants = range(1, self.entrants + 1)
            direct = range(1, self.through - 2 * self.play_in + 1)
            prizes = {
                "playoffs": Prize("Playoffs", "the playoffs", direct, entrants),
                "play_in": places("Play-in", "the play-in", direct.stop, self.entrants),
                "division": places("Division", "the division", 1, 1, "division_place"),
                "bye": places("Bye", "a bye", 1, self.byes),
                "final": Prize("Final", "the final", range(0), entrants),
                "title": Prize("Title", "the title", range(0), entrants),
            }
        elif self.relegated:
            safe = teams - self.relegated
            playoff = places("Play-off", "the relegation play-off", safe, safe)
            prizes = {
                "title": places("Title", "the title", 1, 1),
                "top_four": places("Top four", "the top four", 1, 4),
                **({"relegation_playoff": playoff} if self.relegation_playoff else {}),
                "relegation": places("Relegation", "relegation", safe + 1, teams),
            }
        elif self.conference_games_only:
            prizes = {
                "first": places("First", "first place in the conference", 1, 1),
                "top_two": places("Top two", "the conference's top two", 1, 2),
            }
        else:
            prizes = {
                "playoffs": places(f"Top {self.through}", f"the top {self.through}", 1, self.through),
                "title" if self.known else "first": places("First place", "first place", 1, 1),
            }
        return {name: prize for name, prize in prizes.items() if prize.possible}


def listed_format(sport: str | None, season: int) -> SeasonFormat | None:
    """The format on file for a season, but for its points; None where there is none."""
    rules: dict[str, Any] = {}
    for since, changes in _formats().get(sport, {}).items():
        if int(since) <= season:
            divisions = rules.get("divisions", {}) | changes.get("divisions", {})
            deductions = changes.get("deductions", {}) if int(since) == season else {}
            rules |= changes | {"divisions": divisions, "deductions": deductions}
    return SeasonFormat(**rules) if rules and rules.get("known", True) else None


@cache
def _formats() -> dict[Any, Any]:
    return tomllib.loads((DATA / "formats.toml").read_text(encoding="utf-8"))
