"""Where a sportsbook's promotion is worth most, and the hedge that locks a bet's result."""

from sportsreg_core.betting.promotions.hedging import BONUS_WORTH, bet_on, hedge
from sportsreg_core.betting.promotions.placing import BONUS_BET, place_promotion
