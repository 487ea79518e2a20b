"""Early and closing prices on past games, set up so that the board can be asked about them all at once."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from sportsreg_core.games.assemble import assemble_league
from sportsreg_core.games.league import League
from sportsreg_core.games.quotes import quotes_in
from sportsreg_core.margins.fit import margins_for, totals_for
from sportsreg_core.margins.implied import ScoreModels
from tests.betting.books import archive
from tests.publishers import MIRROR
from tests.shared_data import downloaded

NOW = pd.Timestamp("2030-01-01T00:00Z")
"""Every look at the prices is moved to this moment, and keeps its quotes' ages and its wait for the start."""
ARCHIVES = {
    "NFL": "nfl_2025_archive.csv.gz",
    "NCAAF": "ncaaf_2025_archive.csv.xz",
    "MLB": "mlb_2026_archive.csv.xz",
}
DIVISIONS = {"EPL": "E0", "Bundesliga": "D1", "La Liga": "SP1", "Serie A": "I1", "Ligue 1": "F1"}
SOCCER_BOOKS = {
    "1XB": "1xBet", "B365": "Bet365", "BF": "Betfair", "BFD": "Betfred", "BFE": "Betfair Exchange",
    "BMGM": "BetMGM", "BV": "BetVictor", "VC": "BetVictor", "BW": "bwin", "CL": "Coral", "IW": "Interwetten",
    "LB": "Ladbrokes", "PS": "Pinnacle", "WH": "William Hill", "Avg": "Average",
}  # fmt: skip
# The publisher warns that Pinnacle's prices are out of date from this season on.
FIRST_WITHOUT_PINNACLE = 2025
SOCCER_HOURS = 30
SOCCER_CLOSES = ["Pinnacle", "Average"]


@dataclass(frozen=True)
class Prices:
    """Quotes whose `game` is one look at a `match`, with its `date`, `age` and `hours_before` the start."""

    sport: str
    models: ScoreModels
    early: pd.DataFrame
    closing: pd.DataFrame
    """The close of each look's match."""

    def periods(self, length: str) -> dict[pd.Timestamp, "Prices"]:
        """The looks of each month or year, by its first day. A match goes with its first look."""
        first_look = self.early.groupby("match")["date"].transform("min")
        return {
            period.start_time: replace(
                self, early=early, closing=self.closing[self.closing["game"].isin(early["game"])]
            )
            for period, early in self.early.groupby(first_look.dt.to_period(length))
        }

    def league(self, quotes: pd.DataFrame) -> League:
        """A league with a coming game for each look, in which these quotes have just been seen."""
        looks = self.early.drop_duplicates("game").set_index("game")
        games = pd.DataFrame(
            {"season": NOW.year, "date": NOW.tz_localize(None), "id": looks.index}, looks.index
        )
        games = games.assign(home="home " + looks.index, away="away " + looks.index)
        league = assemble_league(self.sport, games, sport=self.sport)
        ids = pd.Series(league.games.index, league.games["home"].str.removeprefix("home "))
        starts = pd.DataFrame(
            {"game": ids, "start": NOW + pd.to_timedelta(looks["hours_before"], "h"), "seen": NOW}
        )
        return league.add_quotes(
            quotes.assign(game=quotes["game"].map(ids), time=NOW - quotes["age"]), starts
        )


def looks_of(league: League, games: pd.Series) -> pd.Series:
    """The look that each of these games of `Prices.league` stands for."""
    return games.map(league.games["home"].str.removeprefix("home "))


def _models(sport: str, season: int) -> ScoreModels:
    league = downloaded(sport)
    earlier = league.seasons(league.season_labels[0], season - 1)
    return ScoreModels(margins_for(earlier), totals_for(earlier))


def american(sport: str) -> Prices:
    """One of the archives of The Odds API, from 3 to 72 hours before each start."""
    quotes = archive(ARCHIVES[sport]).rename(columns={"game": "match"})
    age = (quotes["snapshot"] - quotes["time"]).clip(lower=pd.Timedelta(0))
    quotes = quotes.assign(age=age, date=quotes["snapshot"].dt.tz_localize(None))
    closing = quotes[quotes["hours_before"] == 0]
    early = quotes[quotes["hours_before"].between(3, 72) & quotes["match"].isin(closing["match"])]
    early = early.assign(game=early["match"] + " " + early["hours_before"].astype(str))
    closing = closing.merge(early[["match", "game"]].drop_duplicates(), on="match")
    return Prices(sport, _models(sport, int(quotes["date"].min().year)), early, closing)


def soccer(sport: str, first: int, last: int) -> Prices:
    """A league's seasons in football-data.co.uk's files, whose early prices are from a day or two before."""
    files = [
        next(MIRROR.glob(f"*football-data.co.uk/mmz4281/{year % 100}{year % 100 + 1}/{DIVISIONS[sport]}.csv"))
        for year in range(first, last + 1)
    ]
    rows = pd.concat([pd.read_csv(file, encoding_errors="replace") for file in files]).dropna(
        subset="HomeTeam"
    )
    rows.index = [f"{sport} {number}" for number in range(len(rows))]
    dates = pd.to_datetime(rows["Date"], dayfirst=True, format="mixed")
    early, closing = (
        quotes.assign(
            match=quotes["game"],
            date=quotes["game"].map(dates),
            age=pd.Timedelta(0),
            hours_before=SOCCER_HOURS,
        )
        for quotes in (_soccer_quotes(rows, ""), _soccer_quotes(rows, "C"))
    )
    left_out = ["Average", "Pinnacle"] if first >= FIRST_WITHOUT_PINNACLE else ["Average"]
    # The first season has nothing before it, and its margins only put the books' prices on one scale.
    return Prices(sport, _models(sport, max(first, 2016)), early[~early["book"].isin(left_out)], closing)


def _soccer_quotes(rows: pd.DataFrame, mark: str) -> pd.DataFrame:
    def column(header: str) -> pd.Series:
        return pd.to_numeric(rows.get(header, pd.Series(np.nan, rows.index)), errors="coerce")

    tables = []
    for code, book in SOCCER_BOOKS.items():
        short = code.replace("PS", "P") + mark
        wide = {
            "home_moneyline": column(f"{code}{mark}H"), "draw_moneyline": column(f"{code}{mark}D"),
            "away_moneyline": column(f"{code}{mark}A"), "market_margin": -column(f"AH{mark}h"),
            "home_spread_odds": column(f"{short}AHH"), "away_spread_odds": column(f"{short}AHA"),
            "market_total": 2.5, "over_odds": column(f"{short}>2.5"), "under_odds": column(f"{short}<2.5"),
        }  # fmt: skip
        tables.append(quotes_in(pd.DataFrame(wide), book))
    quotes = pd.concat(tables, ignore_index=True)
    return quotes[quotes["odds"] > 1]
