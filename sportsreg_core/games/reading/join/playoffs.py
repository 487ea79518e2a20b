"""Finds where each regular season ends when a file does not flag its playoffs."""

from collections.abc import Collection

import numpy as np
import pandas as pd

from sportsreg_core.games.audit import Facts
from sportsreg_core.games.reading.choices import Choices, chosen_day, day_number, day_text
from sportsreg_core.games.reading.join.seasons import starting_years
from sportsreg_core.games.reading.notes import Assumption, record, remark
from sportsreg_core.games.sports import Sport
from sportsreg_core.stats.estimate import Bools, Floats
from sportsreg_core.words import listed

# At least this share of the teams misses the playoffs.
_LEFT_OUT = 0.22
# A regular season's last round is spread over at most this many days.
_LAST_ROUND = 4


def flag_playoffs(games: Facts, sport: Sport, logged: Collection[str], choices: Choices) -> Bools:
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
        year = int(starting_years(when[own], sport).min()) if dated and sport.name else label
        end = chosen_day(choices.get("regular_season_end"), label, when[own]) if dated else None
        if end is None and dated and str(year) in sport.regular_ends:
            end = day_number(sport.regular_ends[str(year)])
        if end is None:
            teams = np.r_[games["home"][own], games["away"][own]]
            end = _last_day(teams, when[own], sport.season_length(year), logged)
        spelled = day_text(end) if dated else f"week {end / 7:.0f} of {label}"
        if dated:
            record(Assumption("", "regular_season_end", spelled, str(label)))
        if (after := own & unflagged & (when > end)).any():
            later |= after
            ends.append(spelled)
    if ends:
        taken = f"The regular season was taken to end with {listed(ends)}"
        remark(f"Playoffs are not flagged. {taken}, so {later.sum():,} later games count as playoffs.")
    elif unflagged.any():
        remark(f"Playoffs are not flagged, and {why}. Those games all count as regular season.")
    return np.asarray(later | (games["playoff"] == 1))


def cup_finals(games: Facts, sport: Sport) -> Bools:
    """The finals of a cup in mid-season, which are in no team's record."""
    # The final has its day to itself. With other games there, the file's dates are another zone's.
    alone = ~pd.Series(games["day"]).duplicated(keep=False).to_numpy() & (games["as_is"] == 0)
    finals: Bools = alone & np.isin(games["day"], [*map(day_number, sport.cup_finals)])
    if (finals & ~games["playoff"]).any():
        remark("The cup final is not in the teams' records, so it counts with the playoffs.")
    return finals


def number_playoff_weeks(games: Facts) -> Floats:
    """Rounds that are named, or numbered from 1 again, follow on from the regular season's weeks."""
    weeks: Floats = games["week"].copy()
    for season in np.unique(games["season"][games["playoff"] & (games["as_is"] == 0)]):
        own = games["season"] == season
        rounds = own & games["playoff"]
        last = np.fmax.reduce(weeks[own & ~rounds], initial=np.nan)
        unnumbered = np.isnan(weeks[rounds & (games["as_is"] == 0)]).any()
        if last >= 0 and (unnumbered or np.nanmax(weeks[rounds]) <= last / 2):
            # Weeks run from Tuesday, and day 5 of the calendar was one.
            order = pd.Series((games["day"] - 5) // 7).fillna(pd.Series(games["round"]))
            weeks[rounds] = last + order.fillna(pd.Series(weeks))[rounds].rank(method="dense")
    return weeks


def _last_day(teams: np.ndarray, days: Floats, length: int | None, logged: Collection[str]) -> float:
    """When a regular season of `length` games ends. `teams` are the home sides, then the away sides."""
    rows = pd.DataFrame({"team": teams, "rival": np.roll(teams, len(days)), "day": np.tile(days, 2)})
    rows = rows.assign(game=rows.index % len(days)).sort_values("day", kind="stable")
    rows = rows[rows["team"].isin(logged)] if logged else rows
    rows["number"] = rows.groupby("team").cumcount() + 1
    finishes, longest = rows.groupby("team")["day"].max(), rows["number"].max()
    if length and 2 * (rows["number"] == length).sum() > len(finishes):
        if longest == length:
            return float(days.max())  # however late a game was made up
        usual_end = rows.loc[rows["number"] == length, "day"].median()
        end = _last_needed(rows[rows["day"] <= usual_end + _LAST_ROUND], length)
        if (longest <= 1.4 * length) if logged else (finishes <= end).mean() >= _LEFT_OUT:
            return end
    return float(days.max()) if logged else _end_of_schedule(rows, finishes)


def _last_needed(rows: pd.DataFrame, full: "int | pd.Series[int]") -> float:
    """The day of the last game that both its teams needed, to complete schedules of `full` games."""
    beyond = rows.loc[rows["number"] > full, "game"]
    return float(rows.loc[~rows["game"].isin(beyond), "day"].max())


def _end_of_schedule(rows: pd.DataFrame, finishes: "pd.Series[float]") -> float:
    """Playoffs need proof: games beyond a full schedule, played by ever fewer teams while the rest stop."""
    # A team's full schedule is that of its rivals who miss out, since divisions may differ in length.
    totals = rows["rival"].map(rows["team"].value_counts())
    full = rows["team"].map(totals.groupby(rows["team"]).quantile(_LEFT_OUT, interpolation="lower"))
    stop = finishes.quantile(_LEFT_OUT, interpolation="lower")
    last_round = rows.loc[rows["day"] <= stop + _LAST_ROUND, "day"].max()
    end, last = max(last_round, _last_needed(rows, full)), float(rows["day"].max())
    # Where all play all, a pair's meeting is in the schedule if other pairs have met as often.
    meeting = rows.groupby(["team", "rival"]).cumcount() + 1
    met = meeting[rows["day"] <= end].groupby([rows["team"], rows["rival"]]).max()
    if len(met) >= 0.8 * len(finishes) * (len(finishes) - 1) and met.max() <= max(2, met.median()):
        end = max(end, rows.loc[meeting <= met.max(), "day"].max())
    in_season = rows["day"] <= end
    played, later = rows["team"][in_season].value_counts(), rows["team"][~in_season].value_counts()
    usual = played.median()
    even = usual >= 3 and ((played - usual).abs() <= max(1, 0.12 * usual)).mean() >= 0.8
    dwindling = later.max() in (2, 3) or later.min() < later.max() - 1
    knockout = dwindling and later.sum() < played.sum() and last - end >= 10
    return float(end) if even and knockout else last
