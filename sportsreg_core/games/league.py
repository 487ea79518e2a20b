"""A league: the cleaned games that every later link of the chain works from."""

from __future__ import annotations

import hashlib
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, fields, replace
from datetime import datetime
from functools import cached_property
from typing import Any, Literal

import numpy as np
import pandas as pd

from sportsreg_core.errors import MissingData, SportsRegError
from sportsreg_core.games.metrics import observe
from sportsreg_core.games.players import ALL_PLAYERS, played_before, player_rows
from sportsreg_core.games.quotes import (
    SUMMARY_COLUMNS,
    TYPED_BOOK,
    UNNAMED_BOOK,
    as_quotes,
    as_starts,
    game_positions,
    with_summary,
)
from sportsreg_core.games.sports import Sport, sport_of_games
from sportsreg_core.stats.estimate import Bools, Ints

ModelKind = Literal["expected_margin", "fair_margin", "win_probability", "expected_total"]

# What a row of `team_games` says about the game itself; every other column is a stat.
TEAM_GAME_KEYS = (
    "game", "season", "week", "date", "slate", "game_number", "team", "opponent", "side", "neutral",
    "playoff", "played", "points_for", "points_against", "market_margin", "quarterback",
)  # fmt: skip
_PLAYER_KEYS = ("player_id", "club")
# The columns of `games` that are known only once a game is near, besides its quotes.
_NEWS = "^open_|_quarterback$|_coach$"
_RESULT = ["home_score", "away_score", "ending", "home_awarded", "away_awarded"]

# Where a day ends last, for a league whose own zone is unknown.
_LAST_ZONE = "Etc/GMT+12"


@dataclass(frozen=True, eq=False)
class League:
    """Games in time order. Margins are home minus away, and a missing value is NaN.

    Made by `assemble_league`, which describes the columns. The index of `games` is each game's id, by which
    the other tables refer to it. A subset keeps the index labels of the whole, so a Series made on one lines
    up with the other.

    >>> import sportsreg_core as sr
    >>> len(sr.load_sample().seasons(2019).as_of(2019, 3).played)
    32
    """

    name: str
    games: pd.DataFrame
    team_games: pd.DataFrame
    sport: str | None = None
    """A key of sports.toml, such as "NFL", or None for any other league."""
    notes: tuple[str, ...] = ()
    models: pd.DataFrame = field(default_factory=pd.DataFrame)
    """Other people's forecasts for the home side: on the index of `games`, a column a model."""
    model_kinds: Mapping[str, ModelKind] = field(default_factory=dict)
    standings: pd.DataFrame = field(default_factory=pd.DataFrame)
    """season, team, wins, losses, ties: filled only when records were given without their games."""
    logged_teams: frozenset[str] = frozenset()
    """For team logs, whose they are: their opponents' seasons are fragments. Empty for a whole league."""
    stat_aliases: Mapping[str, str] = field(default_factory=dict)
    """A file's own header for each stat that was given its standard name."""
    truth: pd.DataFrame | None = None
    """Simulated leagues only: true talent, on the index of `team_games`."""
    quotes: pd.DataFrame = field(default_factory=as_quotes().copy)
    """A row a price, as `games.quotes` describes. The lines and prices in `games` are their summary."""
    feed_starts: pd.DataFrame = field(default_factory=as_starts().copy)
    """The start times that came with prices. Read `starts`, which has the schedule's too."""
    player_games: pd.DataFrame = field(default_factory=pd.DataFrame)
    """A row a player and game, as `games.players` describes."""
    position: str | None = None
    """Set by `players`: each "team" is then a player of this position."""

    def __post_init__(self) -> None:
        # The filters read both tables from the top, so a table given in any other order is put back.
        if not self.games["slate"].is_monotonic_increasing:
            object.__setattr__(self, "games", self.games.sort_values("slate", kind="stable"))
        rows = self.team_games
        order = np.lexsort((rows["side"] == "away", game_positions(self.games, rows["game"]), rows["slate"]))
        if (np.diff(order) != 1).any():
            object.__setattr__(self, "team_games", rows.iloc[order])

    @cached_property
    def game_of_row(self) -> Ints:
        """For each row of `team_games`, the position of its game in `games`; -1 where there are no games."""
        return game_positions(self.games, self.team_games["game"])

    @cached_property
    def rows_of_game(self) -> Ints:
        """For each game, the positions in `team_games` of its home side and then its away side."""
        rows = np.zeros((len(self.games), 2), dtype=np.int64)
        if len(self.games):
            away = (self.team_games["side"] == "away").to_numpy(np.int64)
            rows[self.game_of_row, away] = np.arange(len(away))
        return rows

    @cached_property
    def team_season_of_row(self) -> Ints:
        """For each row of `team_games`, a number for its team's season, in order of season and then team."""
        return np.asarray(self.team_games.groupby(["season", "team"]).ngroup())

    @cached_property
    def rules(self) -> Sport:
        """The listed sport, or else one whose words and league points suit the scores."""
        return sport_of_games(self.games, self.sport)

    @property
    def subject(self) -> str:
        """Whose games the rows of `team_games` are: "team" or "player"."""
        return "player" if self.position else "team"

    @property
    def simulated(self) -> bool:
        return self.truth is not None

    @cached_property
    def season_labels(self) -> list[int]:
        tables = (self.team_games, self.standings, self.player_games)
        table = next((table for table in tables if len(table)), self.team_games)
        return sorted(int(season) for season in table["season"].unique())

    @cached_property
    def stats(self) -> list[str]:
        """The stat columns of `team_games`; an opponent's figure is named `opp_<stat>`."""
        return [column for column in self.team_games.columns if column not in TEAM_GAME_KEYS + _PLAYER_KEYS]

    @property
    def played(self) -> pd.DataFrame:
        """The games with a result, playoffs included, and their `margin`."""
        games = self.games[self.games["home_score"].notna()]
        return games.assign(margin=games["home_score"] - games["away_score"])

    @cached_property
    def scheduled(self) -> Bools:
        """The regular-season rows of `team_games`, played or not; for team logs, those teams' own."""
        rows = self.team_games
        own = rows["team"].isin(self.logged_teams) if self.logged_teams else True
        return (~rows["playoff"] & own).to_numpy()

    @cached_property
    def counted(self) -> Bools:
        """Those of them that have been played, and so count for records and metrics."""
        return (self.team_games["played"] & self.scheduled).to_numpy()

    @property
    def regular_season(self) -> pd.DataFrame:
        return self.team_games[self.counted]

    @cached_property
    def season_games(self) -> int:
        """The games that a team plays in the longest regular season."""
        sizes = self.team_games.loc[self.scheduled, ["season", "team"]].value_counts()
        # Most players miss games, so theirs is the season of one who misses none.
        full = sizes.groupby("season").quantile(0.95 if self.position else 0.5)
        return int(full.max()) if len(sizes) else 0

    @property
    def has_lines(self) -> bool:
        return bool(self.games["market_margin"].notna().any())

    @cached_property
    def starts(self) -> pd.Series[pd.Timestamp]:
        """Each game's start in UTC: a feed's time, or else the schedule's; missing where neither is known."""
        games, zone = self.games, self.rules.time_zone
        hours = pd.to_timedelta(games["kickoff"] if zone else games["kickoff"] * np.nan, unit="h")
        scheduled = _in_utc(self._days + hours.dt.round("s"), zone or "UTC")
        return self.feed_starts.set_index("game")["start"].reindex(games.index).fillna(scheduled)

    @cached_property
    def started_by(self) -> pd.Series[pd.Timestamp]:
        """When each game has surely started, in UTC: at its start, or else as its day (if known) ends."""
        zone = self.rules.time_zone or _LAST_ZONE
        return self.starts.fillna(_in_utc(self._days + pd.Timedelta(days=1), zone))

    @cached_property
    def likely_starts(self) -> pd.Series[pd.Timestamp]:
        """Each game's start in UTC, guessed where only its day is known."""
        games, zone = self.games, self.rules.time_zone
        meetings = games.groupby(["date", "home", "away"], dropna=False)
        doubleheader = meetings["season"].transform("size") > 1
        # With no zone, 19:00 UTC is near both an afternoon in Europe and an evening in the Americas.
        hours = (13 + 6 * meetings.cumcount()).where(doubleheader, 17 if zone else 19)
        guessed = games["date"].dt.normalize() + pd.to_timedelta(hours, unit="h")
        return self.starts.fillna(_in_utc(guessed, zone or "UTC"))

    @cached_property
    def history(self) -> League:
        """The league with no prices on its games to come, so that a fit of it outlasts any new ones."""
        played, quotes, starts = self.games["home_score"].notna().to_numpy(), self.quotes, self.feed_starts

        def is_past(rows: pd.DataFrame) -> Bools:
            # A game that the league lacks has the position -1.
            return np.asarray(np.append(played, False)[game_positions(self.games, rows["game"])])

        if is_past(quotes).all() and is_past(starts).all():
            return self
        games, rows = self.games.copy(), self.team_games
        games.loc[~played, SUMMARY_COLUMNS] = np.nan
        return replace(
            self,
            games=games,
            team_games=rows.assign(market_margin=rows["market_margin"].where(played[self.game_of_row])),
            quotes=quotes[is_past(quotes) & (quotes["book"] != TYPED_BOOK)].reset_index(drop=True),
            feed_starts=starts[is_past(starts)].reset_index(drop=True),
        )

    def teams_of(self, game: str) -> tuple[str, str]:
        """The home team and the away team of the game with this id."""
        if not isinstance(game, str) or game not in self.games.index:
            raise SportsRegError(f"There is no game {game!r} in {self.name}. Give a label of games.index.")
        return str(self.games.at[game, "home"]), str(self.games.at[game, "away"])

    @property
    def _days(self) -> pd.Series[pd.Timestamp]:
        days: pd.Series[pd.Timestamp] = self.games["date"].dt.normalize()
        return days.mask(self.games["date_estimated"])

    def open_at(self, time: datetime) -> pd.Series[bool]:
        """Whether each game has no result and has not started by this time, which must have a zone."""
        return self.games["home_score"].isna() & ~self.games["forfeit"] & ~(self.started_by <= time)

    @property
    def tables(self) -> dict[str, pd.DataFrame]:
        """Each of the fields that is a table, by name."""
        parts = {each.name: getattr(self, each.name) for each in fields(self)}
        return {name: part for name, part in parts.items() if isinstance(part, pd.DataFrame)}

    @cached_property
    def digest(self) -> str:
        """A key for caches, which changes with any cell."""
        labels = self.name, self.sport, sorted(self.logged_teams), self.model_kinds, self.position
        digest = hashlib.sha256(repr(labels).encode())
        for name, table in self.tables.items():
            digest.update(repr([name, *table.columns]).encode())
            if not table.empty:
                # Hashing goes a column at a time, and a download has hundreds of columns of stats.
                figures = table.select_dtypes("float")
                digest.update(figures.to_numpy().tobytes("F"))
                digest.update(pd.util.hash_pandas_object(table.drop(columns=figures.columns)).to_numpy().data)
        return digest.hexdigest()

    def seasons(self, first: int, last: int | None = None) -> League:
        """The seasons from `first` to `last`, both included; one season if `last` is left out."""
        last = first if last is None else last
        known = self.season_labels
        if not any(first <= season <= last for season in known):
            choices = f"choose from {known[0]} to {known[-1]}"
            raise MissingData(f"There is no season from {first} to {last}: {choices}.")
        cut = {}
        for name in ("games", "team_games", "standings", "player_games"):
            table = getattr(self, name)
            at = np.flatnonzero(table["season"].between(first, last) if len(table) else [])
            if len(at) < len(table):
                # The seasons are nearly always one block of rows, and a slice is no copy.
                is_block = len(at) and at[-1] - at[0] == len(at) - 1
                cut[name] = table.iloc[at[0] : at[-1] + 1] if is_block else table.iloc[at]
        return self._cut_to(**cut) if cut else self

    def as_of(self, season: int, week: int) -> League:
        """The league as it looked going into that week.

        Later results are blank, and later seasons gone. Lines, starters, other people's forecasts and playoff
        pairings are known only for each team's next game, if that is in this week.
        """
        league = self.seasons(self.season_labels[0], season)
        games, rows = league.games.copy(), league.team_games
        in_week = (rows["season"] == season) & (rows["week"] == week)
        if not in_week.any():
            raise MissingData(f"There is no game in week {week} of {season}.")
        # By time and not by week number: a postponed game keeps its week in some files.
        cut = rows.loc[in_week, "slate"].min()
        later = rows["slate"] >= cut
        games.loc[games["slate"] >= cut, _RESULT] = np.nan
        games["forfeit"] &= games["slate"] < cut
        known = rows.loc[~later, ["points_for", "points_against", *league.stats]]
        rows = rows.drop(columns=known.columns).join(known)[rows.columns]
        rows["played"] &= ~later

        is_next = in_week & (later.groupby(rows["team"]).cumsum() == 1)
        distant = games.index.isin(rows.loc[later & ~is_next, "game"])
        games.loc[distant, games.filter(regex=_NEWS).columns] = np.nan
        rows.loc[rows["game"].isin(games.index[distant]), "quarterback"] = np.nan
        unpaired = games.index[distant & games["playoff"]]
        players = played_before(self.player_games, season, week, rows.loc[in_week, "date"].min())
        league = replace(league, models=league.models.reindex(games.index[~distant]), player_games=players)
        league = league._cut_to(games=games.drop(unpaired), team_games=rows[~rows["game"].isin(unpaired)])
        return league.with_quotes(league.quotes[league.quotes["game"].isin(games.index[~distant])])

    @cached_property
    def positions(self) -> list[str]:
        """The positions that `players` can give, in alphabetical order."""
        return sorted(self.player_games["position"].unique()) if len(self.player_games) else []

    def players(self, position: str | None = None) -> League:
        """The players of one position, such as "QB", as a league in which each stands for a team.

        Its `team_games` has a row a player and game, with his name as `team`, his `player_id` and his `club`.
        """
        if not self.positions:
            raise MissingData(
                "This data has no players: use download(name, players=True), or a file of players' games."
            )
        found = [each for each in self.positions if position is None or each.lower() == str(position).lower()]
        if len(found) != 1:
            raise MissingData(f"Choose a position that this data has: {', '.join(self.positions)}.")
        position = found[0]
        rows = player_rows(self.player_games, position)
        name = self.name if position == ALL_PLAYERS else f"{self.name} ({position})"
        return League(
            name, self.games[:0], rows, self.sport, stat_aliases=self.stat_aliases, position=position
        )

    def with_quotes(self, *tables: pd.DataFrame) -> League:
        """The league with these quotes in place of its own, and its lines and prices worked out again.

        Prices taken once a game had started are left out, but for typed offers, which move no line.
        """
        quotes = as_quotes(*tables)
        kept = game_positions(self.games, quotes["game"]) >= 0
        if quotes["time"].notna().any():
            in_play = quotes["time"] >= self.started_by.reindex(quotes["game"]).set_axis(quotes.index)
            kept &= (~in_play | (quotes["book"] == TYPED_BOOK)).to_numpy()
        quotes = quotes[kept].reset_index(drop=True)
        games, rows = with_summary(self.games, quotes), self.team_games
        if len(games):
            sign = np.where(rows["side"] == "home", 1, -1)
            rows = rows.assign(market_margin=sign * games["market_margin"].to_numpy()[self.game_of_row] + 0.0)
        return replace(self, games=games, team_games=rows, quotes=quotes)

    def add_quotes(self, quotes: pd.DataFrame, starts: pd.DataFrame | None = None) -> League:
        """The league with these quotes beside its own, and with any start times that came with them."""
        timed = self if starts is None else replace(self, feed_starts=as_starts(self.feed_starts, starts))
        return timed.with_quotes(self.quotes, quotes)

    def with_lines_dated(self, seen: datetime) -> League:
        """The league with this time on its own lines for games then to come, so that they can grow stale."""
        quotes, coming = self.quotes, self.games.index[self.open_at(seen)]
        own = quotes["game"].isin(coming) & (quotes["book"] == UNNAMED_BOOK) & quotes["time"].isna()
        return replace(self, quotes=quotes.assign(time=quotes["time"].mask(own, seen))) if own.any() else self

    def without(self, games: Collection[str]) -> League:
        """The league without the games that have these ids."""
        rows = self.team_games[~self.team_games["game"].isin(list(games))]
        rows = rows.assign(game_number=rows.groupby(["season", "team"]).cumcount() + 1)
        return self._cut_to(games=self.games.drop(index=list(games)), team_games=rows)

    def top_division(self) -> League:
        """A college league without its games against lower divisions, whose teams are seen once a season."""
        outside = self.games[["home_conference", "away_conference"]].isna()
        visits = outside.any(axis=1) & ~outside.all(axis=1)
        return self.without(self.games.index[visits]) if visits.any() else self

    def _cut_to(self, **tables: Any) -> League:
        """The league with these tables in place of its own, and only what else belongs to their games."""
        games, rows = tables.get("games", self.games), tables.get("team_games", self.team_games)
        return replace(
            self,
            **tables,
            quotes=self.quotes[game_positions(games, self.quotes["game"]) >= 0],
            models=self.models.reindex(games.index),
            truth=None if self.truth is None else self.truth.loc[rows.index],
        )

    def metric(self, name: str) -> pd.Series[float]:
        """What happened in each row of `team_games`, for a named metric or any stat column."""
        return observe(self, name).values

    def __repr__(self) -> str:
        return f"<League {self.name!r}: {len(self.games):,} games, {len(self.season_labels)} seasons>"


def check_league(league: object) -> None:
    """Refuse a table or a file's name where a league is needed."""
    if not isinstance(league, League):
        raise SportsRegError("This needs a league, such as one from read_league or load_sample.")


def _in_utc(local: pd.Series[pd.Timestamp], zone: str) -> pd.Series[pd.Timestamp]:
    return local.dt.tz_localize(zone, "NaT", "shift_forward").dt.tz_convert("UTC").dt.as_unit("ns")
