"""Prices season bets from a forecast: a team's total, or whether it wins a prize."""

import numpy as np
import pandas as pd

from sportsreg_core.games.clock import now
from sportsreg_core.prices import Selection, offered_line
from sportsreg_core.prices.bets import Bet, price_selection
from sportsreg_core.season.forecast import SeasonForecast
from sportsreg_core.stats import Distribution

# Chances nearer than this to 0 or 1 are beyond what the forecast has been tested on.
_LONG_SHOT = 0.01
_BREAK = pd.Timedelta(days=8)


def can_price(chance: float) -> bool:
    """Whether a chance is far enough from certain for the forecast to put a price on it."""
    return _LONG_SHOT <= chance <= 1 - _LONG_SHOT


def why_no_ev(forecast: SeasonForecast, team: str) -> str:
    """Why a book's price on this team cannot be judged, if the book may know results that we do not."""
    schedule, number = forecast.schedule, forecast.team_number(team)
    games, regular = schedule.games, schedule.count(~schedule.playoff)
    if schedule.overdue or (schedule.over and not schedule.regular_season_over):
        return "games have been played since its latest result"
    # Where no game to come has a date, only this shows that the data may have stopped.
    if games["started_by"][schedule.coming].isna().all() and games["started_by"].max() < now() - _BREAK:
        return "its latest result is over a week old"
    is_short = not schedule.rules.conference_games_only and regular[number] < np.median(regular)
    if is_short or schedule.count(schedule.postponed)[number]:
        return "one of this team's games has no result in it"
    return ""


def fair_prize_odds(forecast: SeasonForecast) -> pd.DataFrame:
    """By team and prize, the fair decimal price; NaN where there is none to give."""
    chances = forecast.table[list(forecast.prizes)]
    return 1 / chances.where(chances.map(can_price))


def price_season_total(
    forecast: SeasonForecast, team: str, line: float | str, odds: float | str = 2.0, over: bool = True
) -> Bet:
    """The over or under on a team's regular-season wins or league points. A tie is not a win."""
    selection = Selection("total", "over" if over else "under", offered_line(line))
    return price_selection(forecast.totals(team), selection, odds)


def price_prize(
    forecast: SeasonForecast, team: str, prize: str, odds: float | str = 2.0, yes: bool = True
) -> Bet:
    """A bet that a team does or does not get one of the forecast's `prizes`, such as "playoffs"."""
    chance = forecast.won(prize)[:, forecast.team_number(team)].mean()
    times_won = Distribution(np.arange(2), np.array([1 - chance, chance]))
    return price_selection(times_won, Selection("total", "over" if yes else "under", 0.5), odds)
