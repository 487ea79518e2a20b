"""What bets at past lines would have returned."""

from sportsreg_core.betting.backtests.backtest import BetRecord, fade_bets, tally
from sportsreg_core.betting.backtests.model_bets import Bankroll
