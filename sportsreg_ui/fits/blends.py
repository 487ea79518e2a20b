"""The controls for a model and its blend, which the tuner and the weekly board share."""

import streamlit as st

from sportsreg_core import market
from sportsreg_core.games import League
from sportsreg_core.lines import BUILT, NFELO, Target, model_names
from sportsreg_core.lines.registry import default_model
from sportsreg_core.market import Against, Blend, BlendChoice, Comparison
from sportsreg_ui import controls
from sportsreg_ui.cache import cached, fitted
from sportsreg_ui.fits import models

WEIGHT_KEY = "market_weight"

_model_names = cached("Listing the models")(model_names)
_default_model = cached("Listing the models")(default_model)
_market = fitted("Reading the market's lines")(market.read_market)


def pick_model(league: League, target: Target = "margins") -> tuple[models.Model, str]:
    """The chosen model and its name."""
    # Whoever has just added a model wants to see that one, whatever they chose before.
    own = set(league.models.columns) - {NFELO}
    if own - st.session_state.get("own_models", own):
        controls.reset("model")
    st.session_state["own_models"] = own
    names, usual = _model_names(league, target), _default_model(league, target)
    about = "Ours, one that you build, or any in your files. The blend tuner and the board share this choice."
    name = controls.choice("Model", "model", names, default=usual, help=about)
    return models.pick_built_model(league) if name == BUILT and name not in league.models else name, name


def pick_weight(blend: Blend) -> BlendChoice:
    """The market weight, which starts at the one that earlier games have taught."""
    percent = controls.slider(
        "Market weight", WEIGHT_KEY, 0, 100, round(100 * blend.learned_weight), format="%d%%",
        help="The market's share of the blend; the model has the rest. It starts at the weight learned from "
        "earlier games, which is 100% until the model has proved itself.",
    )  # fmt: skip
    return BlendChoice(percent / 100)


@fitted("Comparing the model with the market")
def comparison(
    league: League,
    model: models.Model,
    against: Against,
    made_before_open: bool = False,
    target: Target = "margins",
) -> Comparison:
    """The model's forecast beside the market's lines."""
    lines, forecast = _market(league, against, target), models.forecast(league, model, target)
    return market.compare(lines, forecast, made_before_open=made_before_open)
