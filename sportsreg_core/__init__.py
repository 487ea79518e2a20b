"""Games -> signal or luck -> a line -> blend -> results -> price and stake -> record."""

from sportsreg_core.betting.backtests.backtest import fade_bets as fade_bets
from sportsreg_core.betting.board.shopping import shop as shop
from sportsreg_core.betting.log.track_record import judge_bets as judge_bets
from sportsreg_core.betting.picks import read_pick as read_pick
from sportsreg_core.betting.promotions import hedge as hedge, place_promotion as place_promotion
from sportsreg_core.errors import (
    DataError as DataError,
    MissingData as MissingData,
    SportsRegError as SportsRegError,
)
from sportsreg_core.games.league import League as League
from sportsreg_core.games.reading.read import add_files as add_files, read_league as read_league
from sportsreg_core.games.sample import load_sample as load_sample
from sportsreg_core.games.simulate import simulate_league as simulate_league
from sportsreg_core.hot_starts.calculator import judge_record as judge_record
from sportsreg_core.hot_starts.projection import project_records as project_records
from sportsreg_core.hot_starts.split import split_season as split_season
from sportsreg_core.lines.builder import Choice as Choice, build_lines as build_lines
from sportsreg_core.lines.forecast import Forecast as Forecast
from sportsreg_core.lines.matchup import matchup as matchup
from sportsreg_core.lines.predict import predict_games as predict_games
from sportsreg_core.lines.ratings import fit_ratings as fit_ratings, predict_margins as predict_margins
from sportsreg_core.lines.registry import make_forecast as make_forecast, model_names as model_names
from sportsreg_core.lines.scoring import score_margins as score_margins
from sportsreg_core.lines.yards import fit_yards as fit_yards
from sportsreg_core.margins.fit import (
    fit_margins as fit_margins,
    margins_for as margins_for,
    totals_for as totals_for,
)
from sportsreg_core.market.blend import fit_blend as fit_blend
from sportsreg_core.market.consensus import consensus as consensus
from sportsreg_core.prices.bet_text import parse_bet as parse_bet
from sportsreg_core.prices.bets import price_selection as price_selection, price_spread as price_spread
from sportsreg_core.prices.odds import parse_odds as parse_odds
from sportsreg_core.prices.selection import Selection as Selection
from sportsreg_core.prices.tickets import parlay as parlay, teaser as teaser
from sportsreg_core.prices.typos import find_typo as find_typo
from sportsreg_core.prices.vig import remove_vig as remove_vig
from sportsreg_core.prices.wager import Wager as Wager
from sportsreg_core.reversion.fades import fade_history as fade_history
from sportsreg_core.reversion.fit import fit_reversion as fit_reversion
from sportsreg_core.reversion.form import season_form as season_form
from sportsreg_core.reversion.ranking import rank_metrics as rank_metrics
from sportsreg_core.reversion.team_season import follow_season as follow_season
from sportsreg_core.season.forecast import simulate_season as simulate_season
from sportsreg_core.season.luck import luck_table as luck_table
from sportsreg_core.season.table import league_table as league_table
from sportsreg_core.sources.download import (
    download as download,
    download_nfl as download_nfl,
    stored as stored,
    stored_nfl as stored_nfl,
)
from sportsreg_core.sources.odds_api import fetch_odds as fetch_odds
from sportsreg_core.workspace.bets import BetLog as BetLog
from sportsreg_core.workspace.today import (
    fetch_prices as fetch_prices,
    save_prices as save_prices,
    today as today,
)

__all__ = sorted(name for name, value in globals().items() if callable(value))
