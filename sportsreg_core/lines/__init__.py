"""Models that make a line: team ratings, yards to points, and the models that users build."""

from sportsreg_core.lines.builder import POINTS, Choice, Lines, build_lines
from sportsreg_core.lines.forecast import Forecast
from sportsreg_core.lines.matchup import Matchup
from sportsreg_core.lines.predict import ChanceModel, chance_model, score_models
from sportsreg_core.lines.ratings import RATINGS, Ratings, fit_ratings
from sportsreg_core.lines.registry import BUILT, NFELO, make_forecast, model_names, own_models
from sportsreg_core.lines.scoring import MARKET, ModelErrors, lines_table, score_margins, through_week
from sportsreg_core.lines.settings import Target, last_tuned_season
from sportsreg_core.lines.yards import YARDS_TO_POINTS, YardsFit, fit_yards, has_yards
