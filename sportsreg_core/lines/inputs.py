"""What the rating filter reads from a league, as plain arrays."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd
import scipy

from sportsreg_core.games.earlier import earlier_mean
from sportsreg_core.games.league import League
from sportsreg_core.lines.line_ups import LineUps, line_ups
from sportsreg_core.lines.settings import RatingSettings
from sportsreg_core.margins.market import VIG, market_on_margins, market_on_totals
from sportsreg_core.prices.vig import fair_chances
from sportsreg_core.stats.estimate import Bools, Floats, Ints

# About one NFL season of team-games: what is average changes from year to year.
AVERAGE_WINDOW = 500
EXCESS_WINDOW = 1500
LOWER_DIVISIONS = "Lower divisions"


@dataclass(frozen=True, eq=False)
class FilterInputs:
    """The filter's inputs, a row a game. Arrays with two columns hold the home side and then the away."""

    team_names: list[str]
    starter_names: list[str | None]
    """By number. First comes a stand-in for each team, who has no name here, and nor has a conference."""
    seasons: Ints
    slates: Ints
    rows: Ints
    """Each side's position in `league.team_games`."""
    teams: Ints
    starters: Ints
    outsiders: Bools
    """Whether each side is from a lower division."""
    away_sign: int
    """A result is the home score plus this times the away score: -1 for margins, and 1 for totals."""
    hosted: Floats
    """1, or 0 for the margin at a neutral site."""
    margins: Floats
    """The results, be they margins or totals."""
    performances: Floats
    """Each result with some of its luck taken out; the plain result where the stats are missing."""
    lines: Floats
    starter_evidence: Floats
    """What each side's own stats say that its starter was worth; NaN where they say nothing."""
    rest: Floats
    """Days since the team's last game of the season."""
    backup: Floats
    """0 for the quarterback with the team's most starts so far this season, up to 1 for one with none."""
    last_backup: Floats
    """The same for whoever started the team's last game, which is all that is known at the open."""
    expected_margins: Floats
    """For totals; otherwise 0."""
    line_ups: LineUps

    def home_lead(self, by_row: Floats) -> Floats:
        """For each game, the home side's figure less the away side's."""
        return by_row[self.rows[:, 0]] - by_row[self.rows[:, 1]]

    def circumstances(self, settings: RatingSettings, at_open: bool = False) -> Floats:
        """Every game's points from what lasts one game: rest, a backup, a mismatch and the ground."""
        backup = self.last_backup if at_open else self.backup
        points = settings.one_game_points(self.rest, backup, self.expected_margins, self.away_sign)
        return points + self.park_points(settings, self.teams[:, 0], self.slates)

    def park_points(self, settings: RatingSettings, hosts: Ints, slates: Ints) -> Floats:
        """What each host's own ground adds to a total, judged from the games before its slate."""
        points = np.zeros(len(slates))
        if settings.park_games is None:
            return points
        # A team's totals at home less its totals away, so that its own hitters and pitchers cancel out.
        excess = self.margins - earlier_mean(self.margins, self.slates, self.slates, AVERAGE_WINDOW)
        for team in np.unique(hosts):
            at = slates[hosts == team]
            home, away = (
                earlier_mean(excess[own], self.slates[own], at, AVERAGE_WINDOW, settings.park_games)
                for own in (self.teams == team).T
            )
            points[hosts == team] = home - away
        return points


def filter_inputs(
    league: League, settings: RatingSettings, use_lines: bool, expected_margins: Floats | None = None
) -> FilterInputs:
    """Gather what the filter needs from a league; its lines only with `use_lines`.

    Given the games' expected margins, these are the inputs for totals.
    """
    away_sign = -1 if expected_margins is None else 1
    games, rows, sides = league.games, league.team_games, league.rows_of_game
    teams, names = pd.factorize(rows["team"])
    team_seasons = rows["season"].to_numpy() * len(names) + teams
    named = _conferences(league) if settings.conferences else rows["quarterback"]
    numbers, starter_names = pd.factorize(named)
    known = pd.Series(np.where(numbers < 0, np.nan, numbers + len(names)))
    # With no name it is the last quarterback or, where starters take turns, the team's stand-in.
    known = known if settings.rotation else known.groupby(teams).ffill()
    starters = np.where(known.isna(), teams, known).astype(np.int64)
    days = (rows["date"].dt.normalize() - pd.Timestamp(0)) / pd.Timedelta(days=1)
    # One team's log does not say when its opponents last played.
    rest = np.where(not league.logged_teams, days.groupby(team_seasons).diff(), np.nan)
    backup, last_backup = _backups(rows["played"].to_numpy(float), team_seasons, starters)
    hosted = np.where(games["neutral"] & (away_sign < 0), 0.0, 1.0)
    results = (games["home_score"] + away_sign * games["away_score"]).to_numpy(float)
    return FilterInputs(
        team_names=list(names),
        starter_names=[None] * len(names)
        + [None if settings.conferences else each for each in starter_names],
        seasons=games["season"].to_numpy(),
        slates=games["slate"].to_numpy(),
        rows=sides,
        teams=teams[sides],
        starters=starters[sides],
        outsiders=(named == LOWER_DIVISIONS).to_numpy()[sides],
        away_sign=away_sign,
        hosted=hosted,
        margins=results,
        performances=_performances(league, settings, results, hosted, away_sign),
        lines=_lines(league, settings, away_sign) if use_lines else np.full(len(games), np.nan),
        starter_evidence=_starter_evidence(rows, settings)[sides],
        rest=rest[sides],
        backup=backup[sides],
        last_backup=last_backup[sides],
        expected_margins=np.zeros(len(games)) if expected_margins is None else expected_margins,
        line_ups=line_ups(league, settings),
    )


def _performances(
    league: League, settings: RatingSettings, results: Floats, hosted: Floats, away_sign: int
) -> Floats:
    def worth(points: Mapping[str, float]) -> Floats:
        stats = league.team_games.reindex(columns=list(points)).to_numpy(float)
        home, away = (stats * list(points.values())).sum(axis=1)[league.rows_of_game.T]
        return np.asarray(home + away_sign * away)

    points, blowout = results - np.nan_to_num(worth(settings.luck_points)), settings.blowout
    points = settings.margin_weight * (blowout * np.tanh(points / blowout) if blowout else points)
    points += worth(settings.stat_points)
    if blowout is None:
        # Stats only guide the ratings: the level of scoring and the home advantage must be the score's.
        excess, slates = np.where(hosted, points - results, np.nan), league.games["slate"].to_numpy()
        points -= hosted * earlier_mean(excess, slates, slates, EXCESS_WINDOW)
    return np.where(np.isnan(points), results, points)


def _starter_evidence(rows: pd.DataFrame, settings: RatingSettings) -> Floats:
    """The worth of each row's stats above the league's recent average."""
    slates = rows["slate"].to_numpy()
    evidence = np.full(len(rows), 0.0 if settings.starter_points else np.nan)
    for name, worth in settings.starter_points.items():
        stat = rows.reindex(columns=[name])[name].to_numpy(float)
        evidence += worth * (stat - earlier_mean(stat, slates, slates, AVERAGE_WINDOW))
    return evidence


def _lines(league: League, settings: RatingSettings, away_sign: int) -> Floats:
    """What the market expected of each game, in points."""
    games = league.games
    if away_sign > 0:
        total, over = market_on_totals(games)
        return np.asarray(total + (settings.noise_sd or 0) * scipy.special.ndtri(over) + settings.line_offset)
    if settings.moneyline_sd is None:
        return games["market_margin"].to_numpy(float)
    # A handicap of goals or runs moves in steps too coarse to learn from, or not at all.
    line, share = market_on_margins(games, league.sport)
    prices = games[["home_moneyline", "away_moneyline", "draw_moneyline"]].to_numpy(float)
    chances = fair_chances(np.where(prices > 1, prices, np.nan), VIG)
    home, away, _ = scipy.special.ndtri(chances.clip(0.001, 0.999)).T
    from_prices = settings.moneyline_sd * (home - away) / 2 + settings.line_offset
    return np.where(
        np.isnan(from_prices), line + settings.moneyline_sd * scipy.special.ndtri(share), from_prices
    )


def _conferences(league: League) -> pd.Series[str]:
    """Each row's conference. An independent is its own, and the lower divisions are one."""
    rows = league.team_games
    both = league.games.reindex(columns=["home_conference", "away_conference"]).to_numpy(object)
    names = pd.Series(both[league.game_of_row, (rows["side"] == "away").to_numpy(int)], rows.index, "str")
    names = names.mask(names.str.contains("Independent"), rows["team"])
    return names.mask(names.isna() & names.notna().groupby(rows["season"]).transform("any"), LOWER_DIVISIONS)


def _backups(played: Floats, team_seasons: Ints, starters: Ints) -> tuple[Floats, Floats]:
    """How far each row's starter is from being the usual one; and the same for the team's last starter."""
    starts = pd.Series(played).groupby(team_seasons * (starters.max() + 1) + starters).cumsum()
    most = starts.groupby(team_seasons).cummax()
    most_before = most.groupby(team_seasons).shift(fill_value=0)
    before = (most_before - (starts - played)) / most_before.clip(lower=1)
    after = (1 - starts / most).where(played > 0).groupby(team_seasons).ffill()
    return np.asarray(before), np.asarray(after.groupby(team_seasons).shift().fillna(0))
