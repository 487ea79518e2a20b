from sportsreg_ui import frame
from sportsreg_ui.views.season import bets, forecast, what_if

VIEWS = {"Forecast": forecast.table, "What if": what_if.what_if, "Season bets": bets.season_bet}
MOVED = {"Places": "Forecast", "Week by week": "Forecast", "Games that matter": "What if"}
METHOD = r"""
The rest of the season is played thousands of times. Each run draws every team's strength from the uncertainty
in its **rating** (the margin expected against an average team), lets it drift, and draws a score for each
game left:

$$
\text{margin} = \text{home strength} - \text{away strength} + \text{home advantage} + \text{luck}
$$

The league's tie-breaks then order the teams, and the playoffs are played out, keeping any real results.
A chance is the share of the runs. It shows as 0% or 100% only when arithmetic has settled it.

**Left to chance** is a tie that outlasts the steps. In the NFL that is net touchdowns and the coin toss. In
the NBA and MLB it is whatever follows head-to-head, division and conference records; in college football,
whatever follows head-to-head and common games; and in soccer, fair play and a deciding game. A relegation
play-off is lost as often as in the league's earlier seasons. A "?" is an ending that the data does not show.

**What if** keeps the runs in which your picks came true, so a win also says that the team is a little better.
"""

with frame.page("Season", "Who leads, who makes the playoffs, and who goes down?", METHOD) as league:
    frame.views("season_view", VIEWS, league, MOVED)
