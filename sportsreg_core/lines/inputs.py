"""What the rating filter reads from a league, as plain arrays."""

from __future__ import annotations

from collections.abc import Mapping

import numpy as np
import pandas as pd
import scipy

from sportsreg_core.games import League
from sportsreg_core.games.earlier import earlier_mean
from sportsreg_core.lines.line_ups import LineUps
from sportsreg_core.lines.settings import RatingSettings
from sportsreg_core.margins.market import VIG, market_on_margins, market_on_totals
from sportsreg_core.prices import fair_chances
from sportsreg_core.stats.estimate import Bools, Floats, Ints

# About one NFL season of team-games: what is average changes from year to year.
AVERAGE_WINDOW = 500
EXCESS_WINDOW = 1500
LOWER_DIVISIONS = "Lower divisions"


class FilterInputs:
    """What the filter needs from a league, a row a game. Two columns hold the home side and then the away.

    Lines are read only with `use_lines`. Given the games' expected margins, these are the inputs for totals.
    """

    def __init__(
        self,
        league: League,
        settings: RatingSettings,
        use_lines: bool,
        expected_margins: Floats | None = None,
    ) -> None:
        games, rows = league.games, league.team_games
        self.seasons: Ints = games["season"].to_numpy()
        self.slates: Ints = games["slate"].to_numpy()
        # Each side's position in `league.team_games`.
        self.rows = sides = league.rows_of_game
        # A result is the home score plus this times the away score: -1 for margins, and 1 for totals.
        self.away_sign = -1 if expected_margins is None else 1
        self.expected_margins = np.zeros(len(games)) if expected_margins is None else expected_margins
        # The results, be they margins or totals.
        self.margins: Floats = (games["home_score"] + self.away_sign * games["away_score"]).to_numpy(float)
        self.played: Bools = ~np.isnan(self.margins)
        self.hosted: Floats = np.where(games["neutral"] & (self.away_sign < 0), 0.0, 1.0)
        self.performances = self._performances(rows, settings)
        self.lines = _lines(league, settings, self.away_sign) if use_lines else np.full(len(games), np.nan)
        self.line_ups = LineUps(league, settings)

        teams, team_names = pd.factorize(rows["team"])
        self.teams: Ints = teams[sides]
        self.team_names: list[str] = list(team_names)
        named = _conferences(league) if settings.conferences else rows["quarterback"]
        # Whether each side is from a lower division.
        self.outsiders: Bools = (named == LOWER_DIVISIONS).to_numpy()[sides]
        numbers, names = pd.factorize(named)
        # By number. First comes a stand-in for each team, who has no name here, and nor has a conference.
        self.starter_names: list[str | None] = [None] * len(team_names)
        self.starter_names += [None if settings.conferences else name for name in names]
        # With no name it is the last quarterback or, where starters take turns, the team's stand-in.
        known = pd.Series(np.where(numbers < 0, np.nan, numbers + len(team_names)))
        known = known if settings.rotation else known.groupby(teams).ffill()
        starters = np.where(known.isna(), teams, known).astype(np.int64)
        self.starters: Ints = starters[sides]
        self.starter_evidence = _starter_evidence(rows, settings)[sides]

        team_seasons = rows["season"].to_numpy() * len(team_names) + teams
        days = (rows["date"].dt.normalize() - pd.Timestamp(0)) / pd.Timedelta(days=1)
        # Days since the team's last game. One team's log does not say when its opponents last played.
        rest = np.where(not league.logged_teams, days.groupby(team_seasons).diff(), np.nan)
        self.rest: Floats = rest[sides]
        park = self.park_points(settings, self.teams[:, 0], self.slates)
        # Points from what lasts one game. At the open, only each team's last starter is known.
        self.circumstances, self.opening_circumstances = (
            settings.one_game_points(self.rest, backup[sides], self.expected_margins, self.away_sign) + park
            for backup in _backups(rows["played"].to_numpy(float), team_seasons, starters)
        )

    def home_lead(self, by_row: Floats) -> Floats:
        """For each game, the home side's figure less the away side's."""
        return by_row[self.rows[:, 0]] - by_row[self.rows[:, 1]]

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

    def _performances(self, rows: pd.DataFrame, settings: RatingSettings) -> Floats:
        """Each result with some of its luck taken out; the plain result where the stats are missing."""

        def worth(points: Mapping[str, float]) -> Floats:
            stats = rows.reindex(columns=list(points)).to_numpy(float)
            home, away = (stats * list(points.values())).sum(axis=1)[self.rows.T]
            return np.asarray(home + self.away_sign * away)

        points, blowout = self.margins - np.nan_to_num(worth(settings.luck_points)), settings.blowout
        points = settings.margin_weight * (blowout * np.tanh(points / blowout) if blowout else points)
        points += worth(settings.stat_points)
        if blowout is None:
            # Stats only guide the ratings: the level of scoring and the home advantage must be the score's.
            excess = np.where(self.hosted, points - self.margins, np.nan)
            points -= self.hosted * earlier_mean(excess, self.slates, self.slates, EXCESS_WINDOW)
        return np.where(np.isnan(points), self.margins, points)


def _starter_evidence(rows: pd.DataFrame, settings: RatingSettings) -> Floats:
    """What each side's stats, beside recent ones, say that its starter was worth; NaN if nothing."""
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
    from_handicap = line + settings.moneyline_sd * scipy.special.ndtri(share)
    return np.where(np.isnan(from_prices), from_handicap, from_prices)


def _conferences(league: League) -> pd.Series[str]:
    """Each row's conference. An independent is its own, and the lower divisions are one."""
    rows = league.team_games
    both = league.games.reindex(columns=["home_conference", "away_conference"]).to_numpy(object)
    names = pd.Series(both[league.game_of_row, (rows["side"] == "away").to_numpy(int)], rows.index, "str")
    names = names.mask(names.str.contains("Independent"), rows["team"])
    return names.mask(names.isna() & names.notna().groupby(rows["season"]).transform("any"), LOWER_DIVISIONS)


def _backups(played: Floats, team_seasons: Ints, starters: Ints) -> tuple[Floats, Floats]:
    """For each row's starter, and the team's last: 0 with the season's most starts, up to 1 with none."""
    starts = pd.Series(played).groupby(team_seasons * (starters.max() + 1) + starters).cumsum()
    most = starts.groupby(team_seasons).cummax()
    most_before = most.groupby(team_seasons).shift(fill_value=0)
    before = (most_before - (starts - played)) / most_before.clip(lower=1)
    after = (1 - starts / most).where(played > 0).groupby(team_seasons).ffill()
    return np.asarray(before), np.asarray(after.groupby(team_seasons).shift().fillna(0))
