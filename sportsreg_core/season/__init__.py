"""League tables, tie-breaks, and forecasts of the rest of a season.

`gather` turns a league into a `schedule` under one of the `formats` or a user's `own_rules`. `simulate` draws
`scores` from `strengths`; `ranking` orders them with `tiebreaks`, and `bracket` plays the playoffs. The
answers are `table`, `forecast`, `bets`, `team` and `luck`.
"""

from sportsreg_core.season.bets import can_price, fair_prize_odds, price_prize, price_season_total, why_no_ev
from sportsreg_core.season.forecast import DRAW, SeasonForecast, forecast_season, simulate_season
from sportsreg_core.season.gather import gather_season, table_seasons
from sportsreg_core.season.schedule import AVERAGE_TEAM, SeasonSchedule
from sportsreg_core.season.table import forecast_history, league_table, past_weeks, season_table, table_rows
from sportsreg_core.season.team import team_games, true_levels
