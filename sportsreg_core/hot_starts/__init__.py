"""How much of a start to the season is real, and what it says about the rest."""

from sportsreg_core.hot_starts.calculator import judge_record, parse_record
from sportsreg_core.hot_starts.outlook import Outlook
from sportsreg_core.hot_starts.points import TablePoints, WinLossRecord, sport_points, table_points
from sportsreg_core.hot_starts.prior import Prior, constant_prior, estimate_prior
from sportsreg_core.hot_starts.projection import project_season
from sportsreg_core.hot_starts.results import Measure, final_records, games_played, games_so_far
from sportsreg_core.hot_starts.split import Split, same_start, sweep_splits
from sportsreg_core.hot_starts.strength import FEWEST_GAMES, can_rate
from sportsreg_core.stats.estimate import LEVEL
