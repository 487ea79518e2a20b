"""Five soccer leagues from football-data.co.uk: results, shots and prices, and the next round's fixtures."""

from io import BytesIO
from itertools import combinations

import pandas as pd

from sportsreg_core.errors import DataError
from sportsreg_core.games import League, Sport
from sportsreg_core.games.matching.teams import listed_name
from sportsreg_core.games.remaining import remaining_fixtures
from sportsreg_core.games.teams import likeness
from sportsreg_core.sources import schedules
from sportsreg_core.sources.files import RemoteFile, Tables
from sportsreg_core.sources.football_data_prices import average_lines, book_quotes, collected

_TEAMS = ["home", "away"]
_PAIRING = ["season", *_TEAMS]
_SEASONS_WITH_BOOKS = 2  # every book's prices for ten seasons would slow each page, and tell little
_FIRST_CLOSES = 2019
_NO_CLOSES = "Lines before 2019-20 are the average of a day or two before the game, and not the close."


def parse(content: bytes) -> pd.DataFrame:
    rows = pd.read_csv(BytesIO(content), encoding_errors="replace", low_memory=False).dropna(how="all")
    if "Date" not in rows:
        return rows
    short, long = (pd.to_datetime(rows["Date"], format=f"%d/%m/%{year}", errors="coerce") for year in "yY")
    return rows.copy().assign(Date=short.fillna(long))


def _clubs(sport: Sport, season: int) -> int:
    return (sport.season_length(season) or 0) // 2 + 1


def is_whole(file: RemoteFile, rows: pd.DataFrame) -> bool:
    clubs = _clubs(file.sport, file.season)
    return str(file.season) in file.sport.regular_ends or len(rows) >= clubs * (clubs - 1)


def build(tables: Tables) -> League:
    sport, listed = tables.sport, tables["next_round"].dropna(subset=["Date", *_TEAMS]).copy()
    listed["season"] = [sport.season_on(day) for day in listed["Date"]]
    results = tables["games"].dropna(subset=["Date", *_TEAMS, "home_score", "away_score"])
    results = results[results["Div"] == tables.code]
    if results.empty:
        raise DataError(f"The files hold no results of the {sport.name}.")
    rows = _results_and_fixtures(results, listed[listed["Div"] == tables.code], tables)

    times = pd.to_datetime(rows["Time"], format="%H:%M", errors="coerce")
    games = rows[[*_PAIRING, "home_score", "away_score"]].join(average_lines(rows))
    games = games.assign(date=rows["Date"], kickoff=schedules.hours(times))
    played, season = games["home_score"].notna(), int(games["season"].max())
    recent = rows["season"] > results["season"].max() - _SEASONS_WITH_BOOKS
    quotes = [book_quotes(rows[played & recent], closing=True)]
    seen = None if played.all() else collected(listed["Date"].min(), sport.time_zone)
    if seen:
        quotes.append(book_quotes(rows[~played], closing=False).assign(time=seen))
    # A season is over, whatever it lacks, once the fixtures file has moved on to the next.
    if str(season) not in sport.regular_ends and not listed["season"].min() > season:
        left = remaining_fixtures(season, games[games["season"] == season], sport)
        games = pd.concat([games, left], ignore_index=True)
    # Quotes name their games in text.
    stats = schedules.by_prefix(rows.rename(index=str), tables.kinds["games"].numbers)
    league = schedules.league_of(games.rename(index=str), sport, *stats, quotes=pd.concat(quotes))
    if league.season_labels[0] < _FIRST_CLOSES:
        tables.notes.append(_NO_CLOSES)
    if count := league.games["date_estimated"].sum():
        note = f"The source does not date {count} of the games to come, so their dates are estimates."
        tables.notes.append(note)
    return league.with_lines_dated(seen) if seen else league


def _results_and_fixtures(results: pd.DataFrame, listed: pd.DataFrame, tables: Tables) -> pd.DataFrame:
    """Each pairing once, under one name a club. A fixture that is put off or names a stranger is left out."""
    coming = listed[listed["Date"] >= results["Date"].max()] if len(listed) else results[:0]
    rows = pd.concat([results.drop_duplicates(_PAIRING, keep="last"), coming], ignore_index=True)
    names = {name: listed_name(tables.sport.name, name) or name.strip() for name in _names(rows)}
    rows[_TEAMS] = rows[_TEAMS].map(names.get)
    for season in rows["season"].unique():
        clubs, own = _clubs(tables.sport, season), rows["season"] == season
        while len(_names(rows[own])) > clubs and (pair := _one_club(rows[own].drop_duplicates(_PAIRING))):
            name, other = sorted(pair, key=_names(rows).index)
            rows.loc[own, _TEAMS] = rows.loc[own, _TEAMS].replace(other, name)
            tables.notes.append(f"The source also writes {name} as {other}.")
        if len(known := _names(rows[own & rows["home_score"].notna()])) >= clubs:
            rows = rows[~own | rows[_TEAMS].isin(known).all(axis=1)]
    return rows.drop_duplicates(_PAIRING, ignore_index=True)


def _names(games: pd.DataFrame) -> list[str]:
    """The clubs' names, in the order in which they first appear."""
    return list(pd.unique(games[_TEAMS].to_numpy().ravel()))


def _one_club(games: pd.DataFrame) -> tuple[str, str] | None:
    """The two most alike names that never play on one day, and share one club's number of games."""
    sides = games.melt("Date", _TEAMS, value_name="team")
    days = sides.groupby("team")["Date"].agg(set).to_dict()
    most = max(map(len, days.values()))
    alike = {
        (str(one), str(other)): likeness(one, other)
        for one, other in combinations(days, 2)
        if not days[one] & days[other] and len(days[one] | days[other]) <= most and likeness(one, other) > 0
    }
    return max(alike, key=alike.__getitem__, default=None)
