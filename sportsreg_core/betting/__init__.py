"""Bets on a league's games: the weekly board, backtests and grading."""

from sportsreg_core.betting.backing import ModelView, backed_anyway, may_back_anyway, model_view
from sportsreg_core.betting.backtest import BetRecord
from sportsreg_core.betting.bet_files import BetFile, read_bets
from sportsreg_core.betting.board import (
    Board,
    Row,
    next_price,
    offer_key,
    open_board,
    real_books,
    selection_of,
    target_odds,
)
from sportsreg_core.betting.fades import FadeBets, fade_bets
from sportsreg_core.betting.grading import grade
from sportsreg_core.betting.hedges import Hedge, find_hedges, games_with_arbitrage
from sportsreg_core.betting.legs import build_ticket, parlay_legs, teaser_legs, ticket_stake, why_held
from sportsreg_core.betting.logged import (
    MOST_STAKE,
    PARLAY,
    RESULTS,
    SHARES,
    SINGLE,
    TEASER,
    Leg,
    LoggedBet,
    league_key,
)
from sportsreg_core.betting.luck import fit_form, running_hot
from sportsreg_core.betting.model_bets import Bankroll
from sportsreg_core.betting.offers import TypedOffer, check_offer, read_offer, split_offers
from sportsreg_core.betting.outlook import DEEP_DRAWDOWN, NEXT_BETS, bankroll_outlook
from sportsreg_core.betting.picks import (
    games_near,
    likely_game,
    readable_bet,
    sides_called,
    typed_leg,
    typo_in,
)
from sportsreg_core.betting.results import NOT_PLAYED, with_results
from sportsreg_core.betting.sheet import board_sheet
from sportsreg_core.betting.shopping import BASIS_WORDS, WILD, WILD_MODEL
from sportsreg_core.betting.staking import BANKROLLS, FRACTIONS, Staking
from sportsreg_core.betting.track_record import Rate, TrackRecord, judge_bets
from sportsreg_core.betting.weeks import (
    BoardPeriod,
    board_period,
    days_of,
    is_daily,
    opening_game,
    refit_week,
    week_games,
    week_name,
    weeks_of,
    with_predictions,
)
