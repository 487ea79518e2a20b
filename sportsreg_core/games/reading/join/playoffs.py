"""Finds where each regular season ends when a file does not flag its playoffs."""

from collections.abc import Collection

import numpy as np
import pandas as pd

from sportsreg_core.games.audit import Facts
from sportsreg_core.games.reading.choices import Choices, chosen_day
from sportsreg_core.games.reading.join.seasons import starting_years
from sportsreg_core.games.reading.notes import Notebook
from sportsreg_core.games.sports import Sport
from sportsreg_core.stats.estimate import Bools, Floats, Ints
from sportsreg_core.words import listed

# At least this share of the teams misses the playoffs.
_LEFT_OUT = 0.22
# A regular season's last round is spread over at most this many days.
_LAST_ROUND = 4


def flag_playoffs(
    games: Facts, sport: Sport | None, logged: Collection[str], choices: Choices, book: Notebook
) -> Bools:
    """Whether each game is outside the regular season: as flagged, as chosen, or as the schedule shows."""
    unflagged, later = np.isnan(games["playoff"]), np.zeros(len(games["playoff"]), bool)
    ends, why = [], "the schedule shows none"
    for label in np.unique(games["season"][unflagged]).astype(int).tolist():
        own = games["season"] == label
        dated = not np.isnan(games["day"][own]).all()
        when = games["day"] if dated else games["week"] * 7
        own &= ~np.isnan(when)
        if not own.any():
            why = 'there are no dates or weeks to find them by. If there are any, add a "playoff" column'
            continue
        first, last, year, end = when[own].min(), when[own].max(), label, None
        if dated:
            year = int(starting_years(np.array([first]), sport)[0])
            end = chosen_day(choices.get("regular_season_end"), label, first, last)
            if end is None and sport and str(year) in sport.regular_ends:
                end = float(np.datetime64(sport.regular_ends[str(year)]).astype(int))
        if end is None:
            teams = np.r_[games["home"][own], games["away"][own]]
            end = _last_day(teams, when[own], sport.season_length(year) if sport else None, logged)
        spelled = str(np.datetime64(int(end), "D")) if dated else f"week {end / 7:.0f} of {label}"
        if dated:
            book.assume("regular_season_end", spelled, str(label))
        if (after := own & unflagged & (when > end)).any():
            later |= after
            ends.append(spelled)
    if ends:
        book.note(
            f"Playoffs are not flagged. The regular season was taken to end with {listed(ends)}, "
            f"so {later.sum():,} later games count as playoffs."
        )
    elif unflagged.any():
        book.note(f"Playoffs are not flagged, and {why}. Those games all count as regular season.")
    return np.asarray(later | (games["playoff"] == 1))


def cup_finals(games: Facts, sport: Sport | None, book: Notebook) -> Bools:
    """The finals of a cup in mid-season, which are in no team's record."""
    finals = np.zeros(len(games["day"]), bool)
    for day in sport.cup_finals if sport else ():
        that_day = games["day"] == np.datetime64(day).astype(int)
        # The final has its day to itself. With other games there, the file's dates are another zone's.
        finals |= that_day & (games["as_is"] == 0) & (that_day.sum() == 1)
    if (finals & ~games["playoff"]).any():
        book.note("The cup final is not in the teams' records, so it counts with the playoffs.")
    return finals


def number_playoff_weeks(games: Facts) -> Floats:
    """Rounds that are named, or numbered from 1 again, follow on from the regular season's weeks."""
    weeks: Floats = games["week"].copy()
    for season in np.unique(games["season"][games["playoff"] & (games["as_is"] == 0)]):
        own = games["season"] == season
        rounds = own & games["playoff"]
        last = np.fmax.reduce(weeks[own & ~rounds], initial=np.nan)
        if last >= 0 and (
            np.isnan(weeks[rounds & (games["as_is"] == 0)]).any() or np.nanmax(weeks[rounds]) <= last / 2
        ):
            # Weeks run from Tuesday, and day 5 of the calendar was one.
            order = (
                pd.Series((games["day"] - 5) // 7).fillna(pd.Series(games["round"])).fillna(pd.Series(weeks))
            )
            weeks[rounds] = last + order[rounds].rank(method="dense")
    return weeks


def _last_day(teams: np.ndarray, days: Floats, length: int | None, logged: Collection[str]) -> float:
    """When a regular season of `length` games ends. `teams` are the home sides, then the away sides."""
    team, names = pd.factorize(teams)
    when, game = np.tile(days, 2), np.tile(np.arange(len(days)), 2)
    order = np.argsort(when, kind="stable")
    order = order[np.isin(names, list(logged))[team[order]]] if logged else order
    team, when, game = pd.factorize(team[order])[0], when[order], game[order]
    if not len(team):
        return float(days.max())
    finishes = np.zeros(team.max() + 1)
    finishes[team] = when
    if length:
        count = pd.Series(team).groupby(team).cumcount().to_numpy() + 1
        if 2 * (count == length).sum() > len(finishes):
            if count.max() == length:
                return float(days.max())  # however late a game was made up
            # The last game that both teams needed to complete their schedules.
            needed = when[~np.isin(game, game[count > length])]
            end = needed[needed <= np.median(when[count == length]) + _LAST_ROUND].max(initial=when[0])
            if (count.max() <= 1.4 * length) if logged else (finishes <= end).mean() >= _LEFT_OUT:
                return float(end)
    return float(days.max()) if logged else _when_teams_stop(team, when, game, finishes)


def _when_teams_stop(team: Ints, when: Floats, game: Ints, finishes: Floats) -> float:
    """Playoffs show as many teams stopping together, after equal seasons, while the rest play on."""
    end = first = float(np.quantile(finishes, _LEFT_OUT, method="higher"))
    while end + 1 in when and end < first + _LAST_ROUND:
        end += 1
    # One division may have a round more than another. It shows as teams that have met only each other.
    while (later := when > end).any():
        playing = later & (when <= when[later][0] + _LAST_ROUND)
        met = np.bincount(game[~later], np.isin(team[~later], team[playing]))
        if len(set(team[playing])) < 6 or (met == 1).sum() > 0.1 * (met > 0).sum():
            break
        end = float(when[playing][-1])
    played = np.unique(team[~later], return_counts=True)[1]
    usual = np.median(played)
    even = usual >= 3 and (np.abs(played - usual) <= max(1, 0.12 * usual)).mean() >= 0.8
    together = ((finishes >= end - 2 * _LAST_ROUND) & (finishes <= end)).mean() >= _LEFT_OUT
    knockout = 0 < later.mean() < 0.5 and np.bincount(team[later]).max() >= 2 and when[-1] - end >= 10
    return end if even and together and knockout else float(when[-1])
