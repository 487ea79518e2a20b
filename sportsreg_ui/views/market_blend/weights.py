"""How much weight the market should get: overall, by recent errors, and by other signals."""

import pandas as pd
import streamlit as st

from sportsreg_core import market
from sportsreg_core.errors import MissingData
from sportsreg_core.market import Blend, BlendChoice, choose_blend
from sportsreg_core.words import count
from sportsreg_ui import blends, controls, frame, navigation, wording
from sportsreg_ui.cache import cached
from sportsreg_ui.charts import blend as charts
from sportsreg_ui.frame import Stat
from sportsreg_ui.text import interval, number
from sportsreg_ui.views.market_blend import shared
from sportsreg_ui.views.market_blend.shared import BlendKey

_SCORES: dict[str, tuple[market.Score, str, str]] = {
    "Margin error": ("rmse", "RMSE of the margin, in {unit} (lower is better)", ".2f"),
    "Brier score": ("brier", "Brier score of the win probability (lower is better)", ".4f"),
}
_WALK_FORWARD = "Each game's weight was learned from earlier games only."
_TEXTBOOK_WEIGHT = 0.65


def verdict(page: frame.Layout, key: BlendKey, blend: Blend) -> None:
    """Show the verdict, and the blend's score at every weight."""
    top, main, side = page
    with side:
        chosen = blends.pick_blend(blend)
        label = controls.switch(
            "Score", "blend_score", list(_SCORES), help="Judge the margin, or the winner."
        )
    score, axis, spec = _SCORES[label]
    curve, comparison, weight = _curve(key, score), blend.comparison, chosen.choice.weight
    yours = market.score_at(comparison, comparison.on(chosen.weights), score)
    alone, line = curve["score"].iloc[[0, -1]]
    with top:
        frame.answer(
            blend.summary,
            shared.gain_stat("Walk-forward gain", blend.gain, _WALK_FORWARD),
            Stat(
                "Best market weight", f"{blend.market_weight:.0%}", interval(blend.best_weight, ".0%"),
                "For the margin, in hindsight, on the very games that it is scored on.",
            ),
            Stat(
                f"{'RMSE' if score == 'rmse' else label} at {weight:.0%}", number(yours, spec),
                f"market {number(line, spec)}, model {number(alone, spec)}",
            ),
        )  # fmt: skip
    with main:
        figure = charts.error_by_weight(
            curve, blend.best_weight, weight, yours, axis.format(unit=wording.scores())
        )
        shared.chart(figure, blend, alt="Error against the market's weight")
        frame.note(
            "A curve drawn in hindsight tends to dip below the market. The verdict does not rest on it."
        )
        if blend.learned_weight == 1 > blend.market_weight:
            frame.note("The weight starts at 100% because the model's share is not yet clearly above 0.")
        elif round(blend.learned_weight, 2) > round(blend.market_weight, 2):
            frame.note(
                f"The weight starts at {blend.learned_weight:.0%}, above the best, which is uncertain."
            )
    headers = {
        "weight": "Market weight",
        "score": "RMSE" if score == "rmse" else label,
        "low": "Low",
        "high": "High",
    }
    formats = dict.fromkeys(headers.values(), f"%{spec}") | {"Market weight": "percent"}
    frame.table(curve.rename(columns=headers), "error_by_weight", formats)


def error_weighted(page: frame.Layout, key: BlendKey, blend: Blend) -> None:
    """Show whether it helps to trust the model less on teams that it has been getting wrong."""
    top, main, side = page
    with side:
        tuning = _tuning(key)
        percent = controls.slider(
            "Market weight", "error_weight", 0, 100, round(100 * _TEXTBOOK_WEIGHT), format="%d%%",
            help="The market's share when the model's recent errors equal the market's.",
        )  # fmt: skip
        choice = BlendChoice(percent / 100, *blends.pick_error_weighting())
        st.button(
            "Tune them", on_click=_tune, args=(tuning.best,), help="Set the three to their best in hindsight."
        )
        navigation.link("this_week", "Use on the weekly board", **blends.as_link(choice))
    chosen, comparison = choose_blend(blend, choice), blend.comparison
    forward = tuning.walk_forward
    result = forward.against_zero("beat", "lost to", "could not be told apart from")
    with top:
        shared.answer(
            blend,
            f"Tuned as it went, on earlier games, the error-weighted blend {result} "
            f"{blend.comparison.market.name} over {count(blend.games, 'game')}.",
            shared.gain_stat("Walk-forward gain", forward, "Each game's settings came from earlier games."),
            shared.gain_stat("Your settings", chosen.gain, "You chose them having seen these games."),
            shared.gain_stat(
                "Best in hindsight",
                tuning.in_sample,
                "These settings have seen the results, so a gain is no evidence. Below 0, all settings lost.",
            ),
        )
    weighted = market.running_gain(comparison, comparison.on(chosen.weights))
    with main:
        figure = charts.error_saved(
            weighted, market.running_gain(comparison, choice.weight), wording.scores()
        )
        shared.chart(figure, blend, alt="Squared error saved over the market, game by game")
    headers = {"game": "Games", "season": "Season", "saved": "Error saved", "chance": "Within chance"}
    frame.table(weighted.rename(columns=headers), "error_weighted")


def other_signals(page: frame.Layout, key: BlendKey, blend: Blend) -> None:
    """Show what each other signal adds to a single weight."""
    top, main, _ = page
    table = _signals(key)
    if table["gain"].eq(0).all():
        raise MissingData(
            "No signal changed the blend: there are too few games, or the model earns no weight."
        )
    helping = table.loc[table["helps"], "signal"].str.lower()
    with top:
        shared.answer(
            blend,
            f"Of {count(len(table), 'signal')}, these improve on a single weight: {', '.join(helping)}."
            if len(helping)
            else f"Of {count(len(table), 'signal')}, none improves on a single weight out of sample.",
        )
    with main:
        shared.chart(charts.signal_gains(table, wording.scores()), blend, alt="What each signal adds")
        frame.note("A strength above 0 means more weight on the market when the signal is on.")
    frame.table(table.drop(columns="helps").rename(columns=str.capitalize), "signals")


def _tune(best: BlendChoice) -> None:
    settings = {
        "error_weight": round(100 * best.weight),
        blends.SPAN_KEY: best.span,
        blends.BASE_KEY: best.base,
    }
    st.session_state.update(settings)


@cached("Scoring every weight")
def _curve(key: BlendKey, score: market.Score) -> pd.DataFrame:
    return market.score_curve(shared.judged(key).comparison, score)


@cached("Tuning the error weighting")
def _tuning(key: BlendKey) -> market.Tuning:
    return market.tune_error_weighting(shared.judged(key).comparison)


@cached("Trying each signal")
def _signals(key: BlendKey) -> pd.DataFrame:
    return market.signal_gains(shared.judged(key).comparison)
