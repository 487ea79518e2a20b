"""How the blend has done: as a forecast of chances, and as a run of bets."""

import pandas as pd

from sportsreg_core import market
from sportsreg_core.betting.backtests import model_bets as betting, tally
from sportsreg_core.errors import MissingData
from sportsreg_core.stats import mean
from sportsreg_core.words import count
from sportsreg_ui import cache, controls, frame, wording
from sportsreg_ui.betting import staking
from sportsreg_ui.charts import blend as charts
from sportsreg_ui.frame import Stat
from sportsreg_ui.text import number
from sportsreg_ui.views.market_blend.shared import BlendKey, Tuner

_BY_EDGE, _BANKROLL = "By size of edge", "Bankroll"
_RETURN, _VALUE = "Return", "Closing line value"
_HEADERS = ["Bets", "Won", "Lost", "Pushed", "Share won", _RETURN, "Return, low", "Return, high"]
_PRICES = "A line that came without a price is taken at -110."


def calibration(tuner: Tuner) -> None:
    """Show whether the chances come true."""
    choice, how_weighted = tuner.pick_past_weights()
    table = tuner.key.scored_at(choice, market.calibration)
    agrees = table.loc[table["source"] == "Blend", "agrees"]
    event = "the over" if tuner.key.target == "totals" else "a home win"
    ours = tuner.key.scored_at(choice, market.score_at, "brier")
    markets, models = (tuner.key.scored(market.score_at, weight, "brier") for weight in (1.0, 0.0))
    about = "The Brier score, the mean squared gap between chance and result. Lower is better."
    tuner.conclude(
        f"The blend's chances of {event} came true in {agrees.sum()} of {count(len(agrees), 'band')}.",
        Stat("Error in its chances", f"{ours:.4f}", f"market {markets:.4f}, model {models:.4f}", about),
    )
    tuner.plot(charts.calibration(table, event), "Chances and what happened", how_weighted)
    rows = table[["source", "games", "forecast", "won", "low", "high"]].rename(columns=str.capitalize)
    tuner.table(rows, "calibration", "percent")


def bets(tuner: Tuner) -> None:
    """Show what bets on the model won, whether they beat the close, and what Kelly stakes made of them."""
    key, comparison, scores = tuner.key, tuner.blend.comparison, wording.scores()
    most, label = 5.0 if scores == "points" else 1.0, f"Smallest edge, in {scores}"
    about = "Bet only where the model stands at least this far from the market."
    edge = controls.slider(label, "smallest_edge", 0.0, most, 0.0, step=most / 20, measure=most, help=about)
    about = "Flat bets on the model, or Kelly stakes on the model and on the blend."
    shown = controls.switch("Chart", "bets_chart", [_BY_EDGE, _BANKROLL], help=about)
    picks, returns = _picks(key)
    picks = picks[picks["edge"] >= edge]
    if picks.empty:
        raise MissingData(f"The model never stands {edge:g} {scores} from the market: ask for less.")
    record, tables = tally(picks["profit"], picks["odds"]), {_RETURN: returns}
    stats = [
        frame.estimate("Return per bet", record.profit, "+.1%", _PRICES),
        Stat("Bets won", number(record.cover_rate.value, ".1%"), f"{record.break_even:.1%} breaks even"),
    ]
    rows, at_open = returns.set_axis(_HEADERS, axis=1), _values(key)
    if isinstance(at_open, str):
        note = f"There is no closing line value. {at_open}"
    else:
        values, tables[_VALUE] = at_open
        values, rows[_VALUE] = values[values["edge"] >= edge], tables[_VALUE]["mean"]
        about = "The EV of the model's bets at the opening line and price, if the closing line is right."
        stats.append(frame.estimate(_VALUE, mean(values["value"]), "+.1%", about))
        note = f"From the open, the market moved {number(values['points'].mean(), '+.2f')} {scores} its way."
    where = f"wherever it {f'stood {edge:g} or more' if edge else 'differed'} from {comparison.market.name}"
    tuner.conclude(f"Backing {comparison.forecast.name} {where} went {record}: {record.verdict}.", *stats)
    if shown == _BANKROLL:
        _bankroll(tuner)
        return
    axes = (f"{scores.capitalize()} between the model and the market", "Per bet (95% range)")
    note += " Try enough edges and one will look good: only the verdict is a fair test."
    tuner.plot(charts.against_zero(tables, "mean", axes, "+.1%", "Break-even"), "Bets by size of edge", note)
    tuner.table(rows.reset_index(names="Edge"), "bets_by_edge", "percent")


def _bankroll(tuner: Tuner) -> None:
    choice, note = tuner.pick_past_weights()
    fraction = staking.pick_kelly_fraction()
    alone = betting.bankroll(tuner.key.scored(betting.spread_bets, 0.0), fraction)
    blended = betting.bankroll(tuner.key.scored_at(choice, betting.spread_bets), fraction)
    did = "found no bet"
    note += " It stakes every bet with a positive EV, whatever the smallest edge."
    if blended.bets:
        did = f"turned 1 into {blended.final:.3g} over {count(blended.bets, 'bet')}"
        note += f" Its deepest fall from a peak was {blended.drawdown:.0%}."
    sentence = f"At {fraction:g} of Kelly, the blend {did}; the model alone turned 1 into {alone.final:.3g}."
    if alone.lucky or blended.lucky:
        sentence += " Such a gain is within luck."
    tuner.plot(charts.bankrolls(alone, blended), "The bankroll over time", f"{sentence} {note}", sentence)
    rows = blended.curve.set_axis(["Games", "Season", "Blend"], axis=1).assign(Model=alone.curve["bankroll"])
    tuner.table(rows, "bankroll", "%.3f")


@cache.fitted("Grading the picks")
def _picks(key: BlendKey) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The model's bets, and their returns by size of edge."""
    picks = betting.model_picks(key.blend().comparison)
    return picks, betting.by_edge(key.blend().comparison, picks, "profit")


@cache.fitted("Grading the picks at the open")
def _values(key: BlendKey) -> tuple[pd.DataFrame, pd.DataFrame] | str:
    """Likewise their closing line values, or else why there are none."""
    try:
        blend = key._replace(against="open").blend()
        if not blend.believable:
            return blend.summary
        values = betting.closing_line_values(blend.comparison)
    except MissingData as reason:
        return str(reason)
    return values, betting.by_edge(blend.comparison, values, "value")
