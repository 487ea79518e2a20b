"""Five soccer leagues from football-data.co.uk: results, shots and prices, and the next round's fixtures."""

from dataclasses import dataclass, replace
from io import BytesIO

import pandas as pd

from sportsreg_core.errors import DataError
from sportsreg_core.games.dated_lines import dated_lines
from sportsreg_core.games.league import League
from sportsreg_core.games.sports import Sport, sport_facts
from sportsreg_core.sources.adapter import Adapter, Fetcher, Files, RemoteFile
from sportsreg_core.sources.fixtures import remaining_fixtures
from sportsreg_core.sources.football_data_prices import average_lines, book_quotes, collected, numbers
from sportsreg_core.sources.schedules import all_seasons, hours, schedule_league

_SITE = "https://www.football-data.co.uk"
_PAIRING = ["season", "HomeTeam", "AwayTeam"]
# Each follows H or A in a header.
_STATS = {
    "shots": "S", "shots_on_target": "ST", "expected_goals": "xG", "corners": "C", "fouls": "F",
    "yellow_cards": "Y", "red_cards": "R",
}  # fmt: skip
_SEASONS_WITH_BOOKS = 2  # every book's prices for ten seasons would slow each page, and tell little
_FIRST_CLOSES = 2019


def _parse(content: bytes) -> pd.DataFrame:
    rows = pd.read_csv(BytesIO(content), encoding_errors="replace", low_memory=False).dropna(how="all")
    if "Date" not in rows:
        return rows
    short, long = (pd.to_datetime(rows["Date"], format=f"%d/%m/%{year}", errors="coerce") for year in "yY")
    return rows.copy().assign(Date=short.fillna(long))


_FIXTURES = RemoteFile(
    "fixtures.csv", f"{_SITE}/fixtures.csv", ("Div", "Date", "HomeTeam", "AwayTeam"), _parse
)


@dataclass(frozen=True)
class _Division:
    code: str
    title: str
    sport: Sport

    def file(self, season: int) -> RemoteFile:
        url = f"{_SITE}/mmz4281/{season % 100:02}{(season + 1) % 100:02}/{self.code}.csv"
        return RemoteFile(f"{self.code}_{season}.csv", url, (*_FIXTURES.columns, "FTHG", "FTAG"), _parse)

    def fetch(self, fetcher: Fetcher) -> None:
        fetcher.get_recent(self.sport, self.file, is_whole=self._is_whole)
        try:
            fetcher.get(_FIXTURES)
        except DataError as error:
            fetcher.problems.append(f"The results are up to date, but not the next round's prices. {error}")

    def _is_whole(self, season: int, rows: pd.DataFrame) -> bool:
        length = self.sport.season_length(season) or 0
        return str(season) in self.sport.regular_ends or len(rows) >= length * (length / 2 + 1) / 2

    def build(self, files: Files) -> League:
        results = all_seasons(files, self.file).dropna(subset=[*_FIXTURES.columns, "FTHG", "FTAG"])
        results = results[results["Div"] == self.code].drop_duplicates(_PAIRING, keep="last")
        if results.empty:
            raise DataError(f"The files hold no results of the {self.title}.")
        listed = _FIXTURES.table(files[_FIXTURES.name]) if _FIXTURES.name in files else results[:0]
        listed = listed.dropna(subset=list(_FIXTURES.columns)).copy()
        listed["season"] = [self.sport.season_on(day) for day in listed["Date"]]
        rows = pd.concat([results, self._coming(listed, results)]).drop_duplicates(
            _PAIRING, ignore_index=True
        )

        games = _games(rows)
        played, season = games["home_score"].notna(), int(games["season"].max())
        recent = rows["season"] > results["season"].max() - _SEASONS_WITH_BOOKS
        quotes = [book_quotes(rows[played & recent], closing=True)]
        seen = None if played.all() else collected(listed["Date"].min(), self.sport.time_zone)
        if seen:
            quotes.append(book_quotes(rows[~played], closing=False).assign(time=seen))
        # A season is over, whatever it lacks, once the fixtures file has moved on to the next.
        if str(season) not in self.sport.regular_ends and not listed["season"].min() > season:
            left = remaining_fixtures(season, games[games["season"] == season], self.sport)
            games = pd.concat([games, left], ignore_index=True)
        # Quotes name their games in text.
        games.index = games.index.astype(str)
        stats = [_stats(rows, side).set_axis(rows.index.astype(str)) for side in "HA"]
        league = schedule_league(self.title, games, self.sport, *stats, quotes=pd.concat(quotes))
        league = dated_lines(league, seen) if seen else league
        return replace(league, notes=(*league.notes, *_notes(league)))

    def _coming(self, listed: pd.DataFrame, results: pd.DataFrame) -> pd.DataFrame:
        """This division's fixtures. One that has been put off, or that names a stranger, is left out."""
        coming: pd.DataFrame = listed[
            (listed["Div"] == self.code) & (listed["Date"] >= results["Date"].max())
        ]
        season = int(results["season"].max())
        teams = {*results.loc[results["season"] == season, ["HomeTeam", "AwayTeam"]].to_numpy().ravel()}
        known = coming["HomeTeam"].isin(teams) & coming["AwayTeam"].isin(teams)
        all_seen = 2 * (len(teams) - 1) == self.sport.season_length(season)
        kept: pd.Series[bool] = known | (coming["season"] > season)
        return coming[kept] if all_seen else coming


def _games(rows: pd.DataFrame) -> pd.DataFrame:
    times = pd.to_datetime(rows.reindex(columns=["Time"])["Time"], format="%H:%M", errors="coerce")
    games = numbers(rows, {"home_score": "FTHG", "away_score": "FTAG"}).assign(
        season=rows["season"],
        date=rows["Date"],
        kickoff=hours(times),
        home=rows["HomeTeam"].str.strip(),
        away=rows["AwayTeam"].str.strip(),
    )
    return games.join(average_lines(rows))


def _stats(rows: pd.DataFrame, side: str) -> pd.DataFrame:
    return numbers(rows, {stat: side + code for stat, code in _STATS.items()}).dropna(how="all", axis=1)


def _notes(league: League) -> list[str]:
    notes = ["The source has no points deductions: enter any of this season's on the Season page."]
    if league.season_labels[0] < _FIRST_CLOSES:
        notes.append(
            "Lines before 2019-20 are the average of a day or two before the game, and not the close."
        )
    if estimated := league.games["date_estimated"].sum():
        notes.append(
            f"The source does not date {estimated} of the games to come, so their dates are estimates."
        )
    return notes


def _adapter(name: str, code: str, title: str) -> Adapter:
    division = _Division(code, title, sport_facts(name))
    return Adapter(
        name=name,
        title=title,
        contents="ten seasons of results, shots and prices, and the next round's prices, about 2 MB",
        credit="football-data.co.uk",
        terms="for private individuals only, not for commercial or data-training products that use bots",
        fetch=division.fetch,
        build=division.build,
        personal_use=True,
    )


LEAGUES = [
    _adapter("EPL", "E0", "Premier League"),
    _adapter("Bundesliga", "D1", "Bundesliga"),
    _adapter("La Liga", "SP1", "La Liga"),
    _adapter("Serie A", "I1", "Serie A"),
    _adapter("Ligue 1", "F1", "Ligue 1"),
]
