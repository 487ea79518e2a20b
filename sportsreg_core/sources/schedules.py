"""What the publishers' modules share: teams, start times, and joining figures and players to games."""

from collections import Counter
from collections.abc import Collection
from dataclasses import replace

import numpy as np
import pandas as pd

from sportsreg_core.games import League, Sport
from sportsreg_core.games.assemble import assemble_league
from sportsreg_core.games.players import player_table
from sportsreg_core.games.teams import franchises_called
from sportsreg_core.sources.losses import RESULTS_LAG

SIDES = ("home", "away")
# At ESPN a postponed game's row stays, and the game comes back under a new id.
CALLED_OFF = ["STATUS_POSTPONED", "STATUS_CANCELED"]
_GAMES_OF_A_MEMBER = 10  # a name in fewer is an exhibition's side
_GAMES_UNPLAYED = 8  # a season may lose this many to the weather and still be whole


def as_games(
    rows: pd.DataFrame,
    sport: Sport,
    starts: "pd.Series[str]",
    played: "pd.Series[bool]",
    timed: "pd.Series[bool] | bool" = True,
) -> pd.DataFrame:
    """The rows with our codes for teams, scores only if played, and a start in UTC by the league's clock."""
    local = pd.to_datetime(starts, format="ISO8601", utc=True).dt.tz_convert(sport.time_zone)
    timed = pd.Series(timed, rows.index, bool)
    # A time still to be fixed may be written as midnight in summer time, which in winter is the day before.
    day = local.where(timed, local + pd.Timedelta(hours=1)).dt.tz_localize(None).dt.normalize()
    return rows.assign(
        date=day,
        kickoff=hours(local).where(timed),
        **{side: franchise_codes(rows[side], sport) for side in SIDES},
        **{f"{side}_score": rows[f"{side}_score"].where(played) for side in SIDES},
    )


def hours(starts: "pd.Series[pd.Timestamp]") -> "pd.Series[float]":
    """Each start's time of day, as `kickoff` holds it."""
    return starts.dt.hour + starts.dt.minute / 60


def in_bubble(dates: "pd.Series[pd.Timestamp]") -> "pd.Series[bool]":
    """Whether games are of the summer of 2020, when the NBA, WNBA and NHL played at neutral sites."""
    return dates.between(pd.Timestamp("2020-07-01"), pd.Timestamp("2020-10-31"))


def both_sides(games: pd.DataFrame, *facts: str) -> pd.DataFrame:
    """The games twice over: with the home side's facts under these names, and then with the away side's."""
    return pd.concat(games.rename(columns={f"{side}_{fact}": fact for fact in facts}) for side in SIDES)


def distinct_names(ids: "pd.Series[str]", names: "pd.Series[str]") -> "pd.Series[str]":
    """Each id's latest name, from rows in time order. Of namesakes, all but the latest get their id added."""
    latest = names.set_axis(ids)[ids.notna().to_numpy() & ~ids.duplicated(keep="last").to_numpy()]
    return latest.mask(latest.duplicated(keep="last"), latest.astype("str") + " (" + latest.index + ")")


def franchise_codes(names: "pd.Series[str]", sport: Sport) -> "pd.Series[str]":
    """Today's code for each of a publisher's names. One that we do not know stays as it is."""
    found = {name: franchises_called(sport.name, name) for name in names.dropna().unique()}
    return names.map({name: codes[0] if len(codes) == 1 else name for name, codes in found.items()})


def between_members(games: pd.DataFrame, sport: Sport) -> pd.DataFrame:
    """The games between the league's own teams, which include any that joined after this was written."""
    # A place in a bracket has a name too, such as "AL Higher Seed", or is "TBD" on both sides.
    regular = games[~games["playoff"].eq(True) & (games["home"] != games["away"])]
    counts = Counter([*regular["home"], *regular["away"]])
    teams = {*games["home"].dropna(), *games["away"].dropna()}
    members = {team for team in teams if franchises_called(sport.name, team) == [team]}
    members |= {team for team in teams if counts[team] >= _GAMES_OF_A_MEMBER}
    return games[games["home"].isin(members) & games["away"].isin(members)]


def without_unneeded(games: pd.DataFrame, best_of: "pd.Series[float] | int") -> pd.DataFrame:
    """The games but for those left over in a playoff series that is won, which stay listed for a while."""
    lead = np.sign(games["home_score"] - games["away_score"]).where(games["playoff"])
    in_order = games["home"] < games["away"]
    first, second = games["home"].where(in_order, games["away"]), games["away"].where(in_order, games["home"])
    wins = pd.DataFrame({side: lead.where(in_order, -lead) == side for side in (1, -1)})
    won = 2 * wins.groupby([games["season"], first, second]).transform("sum").max(axis=1) > best_of
    return games[~(won & games["playoff"] & games["home_score"].isna())]


def by_game(rows: pd.DataFrame, games: pd.DataFrame) -> pd.DataFrame:
    """The figures of rows that name their `game`, on the index of `games`. A game to come has none."""
    rows = rows.drop_duplicates("game", keep="last").set_index("game").drop(columns="season", errors="ignore")
    return rows.reindex(games["id"].where(games["home_score"].notna())).set_axis(games.index)


def by_side(rows: pd.DataFrame, games: pd.DataFrame) -> list[pd.DataFrame]:
    """The home side's figures and the away side's, from rows that name their `game` and `side`."""
    return [by_game(rows[rows["side"] == side].drop(columns="side"), games) for side in SIDES]


def by_prefix(games: pd.DataFrame, columns: Collection[str]) -> list[pd.DataFrame]:
    """The same from those of these columns of the games that are stats, such as `home_hits`."""
    stats = [
        name.removeprefix("home_") for name in columns if name.startswith("home_") and name != "home_score"
    ]
    return [games[[f"{side}_{stat}" for stat in stats]].set_axis(stats, axis=1) for side in SIDES]


def with_closing_lines(games: pd.DataFrame, lines: pd.DataFrame) -> pd.DataFrame:
    """The games with the `total`, and the home side's `spread`, of rows that name their `game`."""
    lines = by_game(lines, games)
    return games.assign(market_margin=0 - lines["spread"], market_total=lines["total"])


def league_of(
    games: pd.DataFrame, sport: Sport, *stats: pd.DataFrame, quotes: pd.DataFrame | None = None
) -> League:
    """The league of a publisher's games, and of the home and away sides' stats on the same index.

    A game with no result long after its day was called off, and is left out until it has a new date.
    """
    played = games["home_score"].notna()
    called_off = ~played & (games["date"] < games.loc[played, "date"].max() - RESULTS_LAG)
    games = games[~called_off].sort_values(["date", "kickoff"], kind="stable")
    known = (side.dropna(how="all", axis=1) for side in stats)
    whole = assemble_league(sport.name, games, *known, sport=sport.name, quotes=quotes)
    return replace(whole, notes=tuple(_short_seasons(whole, sport)))


def with_players(league: League, rows: pd.DataFrame, keys: list[str]) -> League:
    """The league with the players' rows that `keys` tie to a team's finished game."""
    facts = ["game", "season", "week", "date", "team", "opponent", "side", "playoff", "neutral"]
    games = league.team_games.loc[league.team_games["played"], facts]
    rows = rows.drop(columns=list({*facts} - {*keys}), errors="ignore").merge(games, on=keys)
    if rows.empty:
        return league
    lacking = games[games["season"].isin(rows["season"]) & ~games["game"].isin(rows["game"])]
    notes = [
        f"The source has no players for {count:,} games of {league.rules.season_name(season)}."
        for season, count in lacking.groupby("season")["game"].nunique().items()
        if isinstance(season, int) and count > _GAMES_UNPLAYED
    ]
    players = player_table(rows.assign(side=rows["side"].mask(rows["neutral"])))
    return replace(league, player_games=players, notes=(*league.notes, *notes))


def seasons_without(league: League, stat: str, what: str) -> list[str]:
    """A note that names the seasons in which most finished games lack a stat; none if there are none."""
    rows, sport = league.team_games[league.team_games["played"]], league.rules
    share = rows.reindex(columns=[stat])[stat].notna().groupby(rows["season"]).mean()
    seasons = ", ".join(sport.season_name(season) for season in share.index[share < 0.5])
    return [f"This download has no {what} for {seasons}."] if seasons else []


def _short_seasons(league: League, sport: Sport) -> list[str]:
    """A note on each season that has ended with fewer games than its teams play."""
    # Colleges differ in how often they play, and their visitors from lower divisions play once.
    if league.games["home_conference"].notna().any():
        return []
    notes = []
    rows = league.team_games[league.scheduled]
    for season in league.season_labels:
        own = rows[rows["season"] == season]
        counts, length = own["team"].value_counts(), sport.season_length(season) or 0
        # The NBA lists 80 games a team until its cup has been drawn, and soccer only the next round.
        under_way = not own["played"].all() or counts.max() < length / 2
        if under_way or str(season) in sport.regular_ends:
            continue
        if (lacking := (length * len(counts) - counts.sum()) // 2) > _GAMES_UNPLAYED:
            notes.append(
                f"The source lists {lacking:,} fewer games for {sport.season_name(season)} than the {length} "
                "a team that make a season, so its records and totals fall short."
            )
    return notes
