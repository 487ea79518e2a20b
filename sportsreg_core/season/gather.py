"""Takes one season out of a league, and says what had to be assumed about its format and its fixtures."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from sportsreg_core.errors import MissingData
from sportsreg_core.games import remaining, sport_facts
from sportsreg_core.games.league import League, check_league
from sportsreg_core.hot_starts import table_points
from sportsreg_core.season.college import conference_games
from sportsreg_core.season.endings import with_deductions, with_ending
from sportsreg_core.season.formats import SeasonFormat, listed_format
from sportsreg_core.season.own_rules import with_own_rules
from sportsreg_core.season.schedule import AVERAGE_TEAM, SeasonSchedule
from sportsreg_core.words import count, listed

DEFAULT_THROUGH = 4
_COLUMNS = [
    "week", "slate", "date", "home", "away", "home_score", "away_score", "neutral", "playoff", "ending",
    "forfeit", "home_conference", "away_conference", "conference_game", "title_game", "market_margin",
]  # fmt: skip


def table_seasons(league: League) -> list[int]:
    """The seasons that have a table: those whose teams the league's own schedule names."""
    check_league(league)
    games = league.games[["season", "home", "away"]][~league.games["from_feed"]]
    if games.empty or league.logged_teams:
        raise MissingData("A table needs the games of a whole league, with both teams and the score.")
    *earlier, latest = sorted(games["season"].unique().tolist())
    if not (earlier and league.sport):
        return [*earlier, latest]
    # A publisher may list only the first few games of a new season.
    before, listed = (_games_by_team(games[games["season"] == season]) for season in (earlier[-1], latest))
    return earlier if listed.max() <= 2 and len(listed) < len(before) else [*earlier, latest]


def gather_season(
    league: League, season: int | None = None, week: int | None = None, **own_rules: Any
) -> SeasonSchedule:
    """A season as it stands or, with `week`, as it looked going into that week; by default the latest."""
    seasons = table_seasons(league)
    season = seasons[-1] if season is None else season
    remaining.check_season(league, season)
    if season not in seasons:
        raise MissingData(f"The data does not yet list all the teams of {season}, so it has no table.")
    alone = league.seasons(season)
    whole = _games_of(alone, season)
    regular = whole[~whole["playoff"]]
    if regular.empty:
        raise MissingData(f"A table needs regular-season games, and {season} has none.")
    own_rules = {name: value for name, value in own_rules.items() if value is not None}
    deductions = own_rules.pop("deductions", {})
    year, is_past = remaining.starting_year(league, season), season < seasons[-1]
    rules, notes = _format(league, season, year, regular, own_rules)
    over = is_past or bool(whole["home_score"][whole["playoff"]].count())
    cancelled, stand_ins, on_fixtures = _complete(league, season, regular, rules, over)

    games = whole if week is None else _games_of(alone.as_of(season, week), season)
    games = pd.concat([games.drop(cancelled), stand_ins]).sort_values("playoff", kind="stable")
    games["ranked"] = ~games["playoff"]
    if rules.conference_games_only:
        counted = conference_games(regular.drop(cancelled)).reindex(games.index, fill_value=False)
        games[["ranked", "title_game"]] = counted
    games = _with_next_games(games, week)
    results = games[games["home_score"].notna() & ~games["forfeit"]]
    slate = int(results["slate"].max() + 1 if len(results) else games["slate"].min())

    schedule = SeasonSchedule(season, slate, rules, _teams(regular, rules), games, over, notes + on_fixtures)
    schedule = with_deductions(schedule, league.sport, year, deductions)
    return with_ending(schedule, league.sport, year, is_past or league.simulated)


def _games_by_team(games: pd.DataFrame) -> "pd.Series[int]":
    return pd.Series([*games["home"].tolist(), *games["away"].tolist()]).value_counts().sort_index()


def _games_of(league: League, season: int) -> pd.DataFrame:
    """A one-season league's games as a table counts them: forfeits as awarded, and no mid-season cup."""
    games, sides = league.games, league.games[["home", "away"]]
    counts = ~games["playoff"] | games.index.isin(remaining.postseason(league, season).index)
    # An odds feed may add a fixture, but never a team.
    games = games[counts & sides.isin(_games_by_team(sides[counts & ~games["from_feed"]]).index).all(axis=1)]
    return games[_COLUMNS].assign(
        home_score=games["home_score"].fillna(games["home_awarded"]),
        away_score=games["away_score"].fillna(games["away_awarded"]),
        date=games["date"].mask(games["date_estimated"]),
        # Simulated games keep no calendar, so none is ever overdue.
        started_by=league.started_by[games.index].mask(np.full(len(games), league.simulated)),
    )


def _format(
    league: League, season: int, year: int, games: pd.DataFrame, own: Mapping[str, Any]
) -> tuple[SeasonFormat, list[str]]:
    """The format on file if it fits the games, and otherwise one plain table under the user's own rules."""
    # So many hockey games with no overtime among them mean that this season's data does not mark it.
    points = table_points(league.seasons(season) if games["home_score"].count() > 50 else league)
    teams = list(_games_by_team(games).index)
    rules = listed_format(league.sport, year)
    obstacle = _obstacle(league.sport, year, games, rules) if league.sport else ""
    if league.rules.overtime_losses and not points.overtime_loss:
        obstacle = "League points need to know which games went to overtime, and the data does not say"
    if rules and not obstacle:
        return with_own_rules(replace(rules, sport_points=points), teams, own), []

    # A season of a one-off shape keeps its league's way of ranking teams.
    one_off = rules if rules and not rules.known else SeasonFormat(known=not obstacle)
    plain = replace(one_off, sport_points=points, through=0 if league.sport else DEFAULT_THROUGH)
    plain = with_own_rules(plain, teams, own)
    length, home_and_away = plain.season_games or remaining.usual_length(league, season), 2 * (len(teams) - 1)
    # With no length to go on, it is soccer's habit, or shown by more games than meeting once would take.
    looks_like_it = points.draws_first or len(games) > len(teams) * home_and_away / 4
    round_robin = length == home_and_away if length else looks_like_it
    plain = replace(
        plain,
        per_game=plain.per_game or plain.points.unit == "wins",
        round_robin=round_robin and not games.duplicated(["home", "away"]).any(),
    )
    if own.keys() & {"through", "divisions", "rounds"}:
        return plain, []
    top = f", of which the top {plain.through} go through" if plain.through else ""
    order = "by share of games won" if plain.points.unit == "wins" else "by points"
    return plain, [f"{obstacle or 'The league’s format is not known'}, so it is one table {order}{top}."]


def _obstacle(sport: str, year: int, games: pd.DataFrame, rules: SeasonFormat | None) -> str:
    """Why a listed sport's own format cannot be used, or nothing."""
    season, teams = sport_facts(sport).season_name(year), set(_games_by_team(games).index)
    if rules is None or not rules.known:
        return f"The {sport}’s format of {season} is not on file"
    strays = {team for members in rules.divisions.values() for team in members} ^ teams
    if rules.divisions and strays:
        return f"The teams do not match the {sport}’s divisions of {season} ({listed(sorted(strays))})"
    if len(teams) < max(rules.entrants, rules.relegated + 2):
        return f"There are too few teams for the {sport}’s format"
    if rules.conference_games_only and games["home_conference"].isna().all():
        return "The games do not name the conferences"
    return ""


def _teams(games: pd.DataFrame, rules: SeasonFormat) -> pd.DataFrame:
    if rules.divisions:
        division = pd.Series({team: name for name, teams in rules.divisions.items() for team in teams})
        conference = division.str.split().str[0] if rules.on_file else division
    elif rules.conference_games_only:
        sides = pd.concat([games.set_index(side)[f"{side}_conference"] for side in ("home", "away")])
        division = conference = sides.dropna().groupby(level=0).last()
    else:
        division = conference = pd.Series("", _games_by_team(games).index)
    teams = pd.DataFrame({"conference": conference, "division": division})
    return teams.assign(went_down=np.nan).rename_axis("team")


def _complete(
    league: League, season: int, games: pd.DataFrame, rules: SeasonFormat, over: bool
) -> tuple[pd.Index, pd.DataFrame, list[str]]:
    """The regular season's cancelled games, stand-ins for those that are not listed, and notes on both."""
    unplayed = games["home_score"].isna()
    overdue = unplayed & (games["week"] < games.loc[~unplayed & ~games["forfeit"], "week"].max() - 1)
    # A college game that is called off stays in the schedule for ever.
    cancelled = unplayed if over else overdue & rules.conference_games_only
    notes = [
        f"Taken as {fate}: {listed(games.loc[which, 'away'] + ' at ' + games.loc[which, 'home'], 3)}."
        for fate, which in (
            ("cancelled", cancelled),
            ("postponed, and still to play", overdue & ~cancelled),
            ("forfeited, which counts in the table and not in the ratings", games["forfeit"]),
        )
        if which.any()
    ]
    if rules.conference_games_only:
        return games.index[cancelled], games[:0], notes

    counts = _games_by_team(games)
    if rules.round_robin and not over and rules.season_games in (None, 2 * (len(counts) - 1)):
        added = remaining.remaining_rounds(games)
        if len(added):
            notes.append(f"Everyone is taken to host everyone once: {count(len(added), 'game')} added.")
    else:
        unlisted, length_notes = remaining.unlisted_games(league, season, counts, rules.season_games)
        added = pd.DataFrame({"home": counts.index.repeat(unlisted), "away": AVERAGE_TEAM})
        a_week = max(round(counts.mean() / games["week"].nunique()), 1)
        added["round"] = added.groupby("home").cumcount() // a_week + 1
        notes += length_notes
        if not (over or rules.season_games or unplayed.any() or remaining.usual_length(league, season)):
            notes.append("With no games to come, the season is taken to be over. If not, give its length.")
    added = added.sort_values("round", kind="stable").assign(
        week=games["week"].max() + added["round"],
        slate=games["slate"].max() + 1,
        neutral=added["away"] == AVERAGE_TEAM,
        **dict.fromkeys(["playoff", "forfeit", "title_game"], False),
    )
    added = added.reindex(columns=games.columns).astype(games.dtypes).rename(index="unlisted_{}".format)
    return games.index[cancelled], added, notes


def _with_next_games(games: pd.DataFrame, week: int | None) -> pd.DataFrame:
    """The games with whether each `is_next` for both teams, and without pairings that are not yet known."""
    coming = games[games["home_score"].isna()]
    is_next = (~coming[["home", "away"]].stack().duplicated()).groupby(level=0).all().reindex(coming.index)
    undecided = coming["home_conference"].isin(coming["home_conference"][coming["ranked"]])
    unpaired = coming["playoff"] & ~(is_next & bool(coming["playoff"].all()))
    unpaired |= coming["title_game"] & undecided
    # After a bye a team's next game is too far off for its starters to be known.
    this_week = np.ceil(coming["week"][is_next].median()) if week is None else week
    near = coming.index[is_next & (coming["week"] <= this_week)]
    return games.assign(is_next=games.index.isin(near)).drop(coming.index[unpaired])
