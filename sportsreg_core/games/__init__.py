"""The first link of the chain: games, from files, a download, the sample or a simulation."""

from sportsreg_core.games.league import League
from sportsreg_core.games.metrics import Metric, available_metrics, find_metric, numeric_columns, rate_name
from sportsreg_core.games.new_prices import NewPrices
from sportsreg_core.games.quotes import TYPED_BOOK, UNNAMED_BOOK
from sportsreg_core.games.reading.odds_reply import read_reply
from sportsreg_core.games.reading.price_files import read_prices
from sportsreg_core.games.sample import load_sample
from sportsreg_core.games.simulate import simulate_league
from sportsreg_core.games.sports import Sport, known_sports, sport_facts
from sportsreg_core.games.teams import team_colour, team_name
