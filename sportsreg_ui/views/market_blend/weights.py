"""How much weight the market should get: overall, by recent errors, and by other signals."""

import pandas as pd
import streamlit as st

from sportsreg_core import market
from sportsreg_core.market import BlendChoice
from sportsreg_core.market.signals import BASE, SPAN, signal_gains, tune_error_weighting
from sportsreg_core.words import count, listed
from sportsreg_ui import controls, frame, wording
from sportsreg_ui.charts import blend as charts
from sportsreg_ui.fits import blends
from sportsreg_ui.views.market_blend.shared import Tuner

_BY_MISS, _BY_CHANCE, _BY_SEASON = _CHARTS = ("Typical miss", "Error in the chances", "Season by season")
_FAIR = "Each game's settings were learned from earlier games only."
_GAINS = dict.fromkeys(["Gain", "Low", "High"], "%+.3f")
_WEIGHT, _SPAN, _BASE = "error_weight", "error_span", "error_base"
_TEXTBOOK_WEIGHT = 65


def verdict(tuner: Tuner) -> None:
    """Show the verdict, and the blend's error at every weight or in every season."""
    blend = tuner.blend
    about = "Chosen on the very games that it is scored on, so the verdict does not rest on it."
    best = frame.estimate("Best market weight in hindsight", blend.best_weight, ".0%", about)
    tuner.answer(blend.summary, tuner.gain("Gain over the market", blend.gain, _FAIR), best)
    about = "The error of the forecast or of its chances at every weight, or the gain in each season."
    shown = controls.choice("Chart", "blend_chart", _CHARTS, help=about)
    if shown == _BY_SEASON:
        _by_season(tuner)
        return
    choice = blends.pick_weight(blend)
    score: market.Score = "rmse" if shown == _BY_MISS else "brier"
    curve = tuner.key.scored(market.score_curve, score)
    yours = market.score_at(blend.comparison, choice.weight, score)
    model_alone, market_alone = curve["score"].iloc[[0, -1]]
    note = f"Your blend scores {yours:.4g}, the market {market_alone:.4g} and the model {model_alone:.4g}."
    if round(blend.learned_weight, 2) > round(blend.market_weight, 2):
        note += " The slider starts above the best weight, since a curve drawn in hindsight flatters a model."
    axis = f"{shown}, {f'in {wording.scores()}' if score == 'rmse' else 'as a Brier score'} (lower is better)"
    figure = charts.error_by_weight(curve, blend.best_weight, choice.weight, yours, axis)
    tuner.plot(figure, "Error at each weight", note)
    rows = curve.set_axis(["Market weight", shown, "Low", "High"], axis=1)
    tuner.table(rows, "error_by_weight", dict.fromkeys(rows.columns, "%.4f") | {"Market weight": "percent"})


def _by_season(tuner: Tuner) -> None:
    choice, how_weighted = tuner.pick_past_weights()
    table = tuner.key.scored_at(choice, market.by_season).rename(index=wording.season)
    ahead, behind = table["gain"].gt(0).sum(), table["gain"].lt(0).sum()
    note = f"Ahead in {ahead} of {count(len(table), 'season')}, and behind in {behind}. {how_weighted}"
    axes = ("Season", f"Gain over the market, in {wording.scores()} (95% range)")
    figure = charts.against_zero({"Gain": table}, "gain", axes, "+.3f", "Market")
    tuner.plot(figure, "The blend's gain in each season", note)
    misses = {source: f"{source}'s typical miss" for source in ("Market", "Model", "Blend")}
    rows = table.reset_index(names="season").rename(columns=str.capitalize).rename(columns=misses)
    tuner.table(rows, "blend_by_season", {"Weight": "percent"} | _GAINS)


def error_weighted(tuner: Tuner) -> None:
    """Show whether it helps to trust the model less on teams that it has been getting wrong."""
    (best, fair_gain), comparison = tuner.key.scored(tune_error_weighting), tuner.blend.comparison
    about = "The market's share when the model's recent errors equal the market's."
    percent = controls.slider("Market weight", _WEIGHT, 0, 100, _TEXTBOOK_WEIGHT, format="%d%%", help=about)
    about = "How far back a team's errors count."
    span = controls.slider("Games that count as recent", _SPAN, 2, 32, SPAN, help=about)
    about = "When the model has lately missed by this much more than the market, that weight doubles."
    label = f"Extra miss that doubles the weight, in {wording.scores()}"
    base = controls.slider(label, _BASE, 1.0, 20.0, BASE, step=0.5, format="%.1f", help=about)
    tuned = {_WEIGHT: round(100 * best.weight), _SPAN: best.span, _BASE: best.base}
    about = "Set the three to their best in hindsight."
    st.button("Tune them", on_click=lambda: st.session_state.update(tuned), help=about)

    weights = market.past_weights(tuner.blend, BlendChoice(percent / 100, span, base))
    result = fair_gain.against_zero("beat", "lost to", "could not be told apart from")
    tuner.conclude(
        f"Trusting the model less on teams that it had been getting wrong {result} "
        f"{comparison.market.name} over {count(tuner.blend.games, 'game')}.",
        tuner.gain("Gain, tuned as it went", fair_gain, _FAIR),
        tuner.gain("At your settings", comparison.gain(weights), "You chose them having seen these games."),
    )
    weighted, fixed = (market.running_gain(comparison, each) for each in (weights, percent / 100))
    note = "The chart has your settings in every game. Only the first figure is a fair test."
    tuner.plot(charts.error_saved(weighted, fixed, wording.scores()), "The gain game by game", note)
    with tuner.foot:
        frame.download(lambda: weighted.rename(columns=str.capitalize), "error_weighted")
        _other_signals(tuner.key.scored(signal_gains))


def _other_signals(table: pd.DataFrame) -> None:
    if table["gain"].eq(0).all():
        frame.note("No other reason to move the weight changed the blend: the model earns too little weight.")
        return
    helping = listed(table.loc[table["helps"], "signal"].str.lower()) or "none"
    frame.note(
        f"Of {count(len(table), 'reason')} to move the weight from game to game, these beat a single weight: "
        f"{helping}. A strength above 0 favours the market. Gains are in {wording.scores()} (99% range)."
    )
    frame.table(table.drop(columns="helps").rename(columns=str.capitalize), "signals", _GAINS)
