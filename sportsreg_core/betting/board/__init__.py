"""The board: coming games, each side's best offer, and what may be staked on it."""

from sportsreg_core.betting.board.board import Board, Stake, open_board, real_books
from sportsreg_core.betting.board.hedges import find_hedges, games_with_arbitrage
from sportsreg_core.betting.board.holds import BASIS_WORDS, DOUBTS, next_price
from sportsreg_core.betting.board.offer import Offer, offer_key, offers_in
from sportsreg_core.betting.board.offers import check_offer, price_offer, read_offer, split_offers
from sportsreg_core.betting.board.open_bets import against_today
from sportsreg_core.betting.board.shopping import described, offer_table
from sportsreg_core.betting.board.weeks import BoardPeriod
