"""League tables, tie-breaks, and forecasts of the rest of a season.

`gather` turns a league into a `schedule` under one of the `formats`. `simulate` draws `scores` from
`strengths`; `ranking` orders them with `tiebreaks`, and `bracket` plays the playoffs. The answers are
`table`, `forecast`, `history`, `bets` and `team`.
"""

from sportsreg_core.season.bets import can_price, fair_prize_odds, price_prize, price_season_total, why_no_ev
from sportsreg_core.season.forecast import (
    DRAW,
    SeasonForecast,
    affordable_runs,
    forecast_season,
    simulate_season,
)
from sportsreg_core.season.gather import gather_season
from sportsreg_core.season.history import forecast_history, past_weeks
from sportsreg_core.season.schedule import AVERAGE_TEAM, SeasonSchedule
from sportsreg_core.season.table import league_table
from sportsreg_core.season.team import (
    check_record,
    games_left,
    spread_record,
    stats_against_talent,
    team_results,
)
