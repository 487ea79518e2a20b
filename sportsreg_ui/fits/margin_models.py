"""The margin and total models of the league in use, fitted once for all pages."""

from typing import Literal

from sportsreg_core.errors import MissingData
from sportsreg_core.games import League
from sportsreg_core.lines import score_models
from sportsreg_core.margins import MarginModel, ScoreModels, TotalModel
from sportsreg_ui import controls
from sportsreg_ui.cache import fitted
from sportsreg_ui.fits import models

_BATS: dict[str, Literal["home", "away"] | None] = {"Either": None, "Last": "home", "First": "away"}


@fitted("Fitting the margins", keep=32)
def models_of(league: League, before: int | None = None, week: int | None = None) -> ScoreModels:
    """The models of margins, totals and scores: from all the games, or those before a season or a week."""
    return score_models(league, before, week, lambda games: models.ratings(games, False))


def margin_model(league: League) -> MarginModel:
    """The margin model from all the games."""
    return models_of(league).margins


def total_model(league: League) -> TotalModel:
    """The model of totals from all the games."""
    totals = models_of(league).totals
    if totals is None:
        raise MissingData("This league has too few results to price a total.")
    return totals


def chosen_margins(league: League) -> MarginModel:
    """The margin model, with a choice of who bats last where that matters."""
    model = margin_model(league)
    if not league.rules.home_bats_last:
        return model
    about = "The home team bats last and stops once it leads, so it covers -1.5 less often than a visitor."
    return model.for_side(_BATS[controls.switch("Your team bats", "bats", list(_BATS), help=about)])


def playoff_control(model: MarginModel) -> bool:
    """A toggle for a playoff game, drawn only where it changes anything."""
    # Soccer's bets are settled on ninety minutes, even in a cup.
    matters = model.can_tie and not (model.playoffs_can_tie or model.draws_are_common)
    return matters and controls.toggle("Playoff game", "playoff", help="A playoff game cannot end in a tie.")


def credit(league: League, model: MarginModel | TotalModel) -> str:
    """What a model was fitted on, in words."""
    if model.fitted_on.source == "shipped":
        return f"{model.fitted_on}. Data: Lee Sharpe and nflverse (CC BY 4.0)"
    return f"{league.name}: {model.fitted_on}"
