from sportsreg_ui import frame
from sportsreg_ui.views.market_blend import results, shared, weights

VIEWS = {
    "Verdict": shared.view(weights.verdict),
    "Error-weighted": shared.view(weights.error_weighted),
    "Calibration": shared.view(results.calibration),
    "Bets": shared.view(results.bets, uses_open=True),
}
MOVED = {"Seasons": "Verdict", "Signals": "Error-weighted"}
MOVED |= dict.fromkeys(["Record", "Bankroll", "Closing value"], "Bets")
QUESTION = "Does a model add anything to the betting market, and how much?"
METHOD = r"""
$$
\text{blend} = w \times \text{market} + (1 - w) \times \text{model}
$$

Both are expected margins or totals: a line with its prices, or a chance, is first turned into the mean
that it implies. The best $w$ is a regression of the market's misses on the model's disagreement with it.

**The verdict** is walk-forward. Before each game day, $w$ is learned from earlier games. It stays at 100%
until the model's share is 2.5 standard errors above 0. The blend beats the market when the 95% interval of
its gain in squared error lies above 0. That gain is shown as the fall in the typical miss (RMSE). Against
the open, only a forecast known to be earlier is judged.

**Error-weighted.** Each team keeps a running average of the model's squared error and the market's. With
$G$ the gap between the two RMSEs, the weight is $\text{clip}(w\,(1 + G / \text{base}),\ 0,\ 1)$. Other
signals scale the weight in the same way.
"""

with frame.page("Market blend tuner", QUESTION, METHOD) as league:
    if lined := shared.with_lines(league):
        frame.views("market_blend_view", VIEWS, lined, MOVED)
