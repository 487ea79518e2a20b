"""How a league ranks its teams and who goes on, by season, from data/formats.toml."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from sportsreg_core.hot_starts import TablePoints
from sportsreg_core.shipped import read_toml


class Prize(NamedTuple):
    """Something to play for, and the places in the table that bring it."""

    label: str
    phrase: str
    """As it stands in a sentence."""
    sure: range
    possible: range
    """Wider than `sure` where playoff games have a say."""
    place: str = "place"
    """Or "division_place", or "from_bottom"."""


@dataclass(frozen=True)
class SeasonFormat:
    """The rules of one season. The defaults are for one plain table."""

    known: bool = True
    """False for a season of a listed sport whose real rules are not held here."""
    on_file: bool = False
    """Whether these are a league's own rules, of which the user may change only the deductions."""

    # The table
    sport_points: TablePoints = field(default_factory=TablePoints)
    """What results are usually worth in the sport, which also says how a record is written."""
    win_points: float | None = None
    draw_points: float | None = None
    season_games: int | None = None
    per_game: bool = False
    """Whether teams rank by their share of the points, as with win%."""
    round_robin: bool = False
    """Everyone hosts everyone once."""
    divisions: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """On file, the first word of a division's name is its conference. Otherwise each is a table to itself."""
    conference_games_only: bool = False
    """As in college football, where the games name the conferences."""

    # Ties
    tiebreaks: Sequence[str] = ("score difference", "goals", "head-to-head")
    division_tiebreaks: Sequence[str] = ()
    """Where they differ from `tiebreaks`."""
    restart: bool = False
    """Whether the steps begin again each time that a team leaves the tie."""
    deciders: Sequence[int] = ()
    """Places for which two teams that are level on points play off."""

    # Who goes on or down, from each conference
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
    def points(self) -> TablePoints:
        """What each result is worth in the table."""
        if self.win_points is None and self.draw_points is None:
            return self.sport_points
        win = self.sport_points.win if self.win_points is None else self.win_points
        # With one point for a win the table is in wins, and a tie is half of one.
        draw = min(1, win / 2) if self.draw_points is None else self.draw_points
        return self.sport_points._replace(win=win, tie=draw)

    @property
    def entrants(self) -> int:
        """The teams of each conference that play on after the regular season."""
        return self.through + 2 * self.play_in

    def prizes(self) -> dict[str, Prize]:
        """What there is to play for, by its column in a forecast's table."""

        def places(label: str, phrase: str, first: int, last: int, place: str = "place") -> Prize:
            return Prize(label, phrase, range(first, last + 1), range(first, last + 1), place)

        if self.rounds:
            entrants, divided = range(1, self.entrants + 1), 1 if self.divisions else 0
            direct = range(1, self.through - 2 * self.play_in + 1)
            prizes = {
                "playoffs": Prize("Playoffs", "the playoffs", direct, entrants),
                "play_in": places("Play-in", "the play-in", direct.stop, self.entrants),
                "division": places("Division", "the division", 1, divided, "division_place"),
                "bye": places("Bye", "a bye", 1, self.byes),
                "final": Prize("Reach the final", "the final", range(0), entrants),
                "title": Prize("Title", "the title", range(0), entrants),
            }
        elif self.conference_games_only:
            prizes = {
                "first": places("First", "first place in the conference", 1, 1),
                "top_two": places("Top two", "the conference's top two", 1, 2),
                # Where a conference has divisions, a team below second place can reach its title game.
                "conference_title": Prize("Title", "the conference title", range(0), range(1, 100)),
            }
        elif self.on_file and self.relegated:
            prizes = {
                "title": places("Title", "the title", 1, 1),
                "top_four": places("Top four", "the top four", 1, 4),
            }
        else:
            first = "title" if self.known and not self.divisions else "first"
            top = places(f"Top {self.through}", f"the top {self.through}", 1, self.through)
            prizes = {"playoffs": top, first: places("First place", "first place", 1, 1)}

        down, at_risk = range(1, self.relegated + 1), self.relegated + self.relegation_playoff
        phrase = "the relegation play-off"
        prizes["relegation_playoff"] = places("Play-off", phrase, down.stop, at_risk, "from_bottom")
        prizes["relegation"] = Prize("Relegation", "relegation", down, range(1, at_risk + 1), "from_bottom")
        return {name: prize for name, prize in prizes.items() if prize.possible}


def listed_format(sport: str | None, season: int) -> SeasonFormat | None:
    """The format on file for a season, but for its points; None where there is none."""
    entries = {int(since): changes for since, changes in read_toml("formats").get(sport or "", {}).items()}
    if not entries.get(season, {}).get("known", True):
        return SeasonFormat(**entries[season])
    rules: dict[str, Any] = {}
    for since, changes in entries.items():
        if since <= season and changes.get("known", True):
            rules |= changes | {"divisions": rules.get("divisions", {}) | changes.get("divisions", {})}
    return SeasonFormat(on_file=True, **rules) if rules else None
