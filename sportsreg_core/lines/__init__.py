"""Models that make a line: team ratings, yards to points, and the models that users build."""

from sportsreg_core.lines.builder import (
    MOST_STATS,
    POINTS,
    Choice,
    Lines,
    StatSides,
    build_lines,
    estimate_stats,
    stat_choices,
)
from sportsreg_core.lines.fixture import (
    Fixture,
    current_teams,
    find_fixture,
    fixture_of,
    players_of,
    starters_for,
)
from sportsreg_core.lines.forecast import Forecast
from sportsreg_core.lines.matchup import Matchup
from sportsreg_core.lines.predict import ChanceModel, chance_model, score_models
from sportsreg_core.lines.ratings import RATINGS, Ratings, fit_ratings
from sportsreg_core.lines.registry import (
    BUILT,
    NFELO,
    YARDS_MODEL,
    default_model,
    make_forecast,
    model_names,
    own_models,
)
from sportsreg_core.lines.scoring import MARKET, ModelErrors, lines_table, score_margins, through_week
from sportsreg_core.lines.settings import Target, last_tuned_season
from sportsreg_core.lines.yards import YARDS_TO_POINTS, YardsFit, fit_yards, has_yards
