from sportsreg_ui import frame
from sportsreg_ui.views import margins

VIEWS = {"Distribution": margins.distribution, "Half points": margins.half_points}
MOVED = {"Full table": "Distribution", "Scores": "Distribution", "By season": "Half points"}
QUESTION = "How likely is each final margin, and what is a better line worth?"
METHOD = r"""
The **normal curve** is centred on the spread and cut into whole margins. **Normal plus key numbers**, the
textbook's mixture, adds a bump
at each key number, smaller far from the spread, and rescales each side to half.

**SportsReg** multiplies a bell by one factor $f$ for each size of margin, and tilts it by $t$:

$$
P(k) \propto \exp\left(-\frac{k^2}{2\sigma^2} + f_{|k|} + t\,(k + c\,s_k)\right)
$$

The factors are fitted by likelihood on this league alone, with older seasons counting for less, and are
shrunk so that few games give a smooth curve. The bonus $c$ lets favourites win more of the close games
($s_k$ runs from -1 for a loss to 1 for a win). Outside football, $\sigma$ and $c$ follow the latest games.
For each game, $t$ is set so that the spread, win probability or moneyline comes out exactly.

The **fair spread** has half of the chance on each side. It is not the **expected margin**, which is the mean.
"""

with frame.page("Margins and key numbers", QUESTION, METHOD) as league:
    frame.views("margins_view", VIEWS, league, MOVED)
