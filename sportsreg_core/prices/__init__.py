"""Odds, and what a bet is worth at them: chances, expected value and stake."""

from sportsreg_core.prices.bet_text import parse_bet
from sportsreg_core.prices.bets import Bet, price_spread
from sportsreg_core.prices.markets import MAIN_MARKETS, MARKETS, market_called
from sportsreg_core.prices.odds import (
    ODDS_FORMATS,
    american,
    describe_odds,
    format_american,
    format_favourite,
    format_line,
    is_chance,
    offered_line,
    parse_chance,
    parse_line,
    parse_odds,
    parse_prices,
)
from sportsreg_core.prices.selection import Selection, Side
from sportsreg_core.prices.tickets import MOST_LEGS, Payout, PushRule, Ticket, parlay, teaser
from sportsreg_core.prices.typos import Typo, find_pair_typo, find_price_typo, find_typo
from sportsreg_core.prices.vig import METHODS, STANDARD_ODDS, fair_chances, remove_vig
from sportsreg_core.prices.wager import OnPush, Wager, with_draw_chance, with_push_rule
