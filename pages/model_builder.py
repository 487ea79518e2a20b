from sportsreg_core.lines import has_yards
from sportsreg_ui import frame
from sportsreg_ui.views.model_builder import own_model, power_ratings, yards

VIEWS = {"Power ratings": power_ratings.show, "Build your own": own_model.show}
METHOD = r"""
**Power ratings** are a Kalman filter:

$$
\text{margin} = \text{home rating} - \text{away rating} + \text{home advantage} + \text{noise}
$$

Each surprise moves a rating in proportion to its uncertainty. Ratings drift during a season and fall back
between seasons. The same filter on totals splits a rating into attack and defence. Where the data has them,
it also counts rest, yards, shots, shooting luck, the quarterback, pitcher or goalie, who has been playing,
the conference and the ballpark. Its constants were tuned on early seasons, so only later ones are fair tests.

**Yards to points** is the textbook's model. Regress points on total yards, and feed each team's average
yards in earlier games of the season through the equation. The difference is the line and the sum the total.

**Your own** widens that to any stats $x_s$:

$$
\text{points} = a + \sum_s b_s\,(\text{league mean}_s + \text{own offence}_s + \text{opposing defence}_s)
$$

The equation, the estimates and the home advantage use earlier games only. Points scored, beside other
stats, get half of the weight.

Models are compared on the games that all of them predict.
"""

with frame.page("Model builder", "What line would a model make, and is it any good?", METHOD) as league:
    views = VIEWS | {"Yards to points": yards.show} if has_yards(league) else VIEWS
    frame.views("model_builder_view", views, league)
