import streamlit as st

from sportsreg_ui import frame, navigation, sources
from sportsreg_ui.betting import odds_feed
from sportsreg_ui.views import matchup
from sportsreg_ui.views.this_week import all_leagues, board, grid, tickets, welcome

EVERY = "All my leagues"
METHOD = r"""
Each book's line and prices, less the vig, give an expected margin or total, so -2.5 at -120 and -3 at +100
are on one scale. The fair price is their mean in each market, with more weight for the books that have best
foretold the close. Sister books count once, and stale or wild prices not at all.

$$
\text{EV} = \text{win} \times b - \text{loss} \qquad
\text{Kelly} = \frac{\text{EV}}{b\,(\text{win} + \text{loss})}
$$

where $b$ is the profit per unit risked. The best offer is the one with the highest EV. It gets a stake only
if its edge would survive the likely error in the fair price, which grows as books are fewer, softer or older.
Bets on one game share
one stake, and a day's stakes never pass half of the bankroll. A model moves the fair line only if it has
beaten the market out of sample, or you back it anyway.
"""

on_sample = sources.chosen() == sources.SAMPLE
question = welcome.QUESTION if on_sample else "Where is the best price, and is any game worth a bet?"
with frame.page("This week", question, METHOD) as league:
    if st.query_params.get("this_week_view") == "Ratings":
        navigation.go("model_builder")
    if on_sample:
        welcome.show()
    if league.games.empty:
        frame.missing(
            "This data has no games, so there are no lines to predict. Other pages can still use it."
        )
    else:
        ticket = "Teasers" if league.rules.teaser_points else "Parlays"
        views = {"Board": board.show, EVERY: all_leagues.show, ticket: tickets.show, "Matchup": matchup.show}
        with st.container(horizontal=True, horizontal_alignment="distribute"):
            name = frame.pick_view("this_week_view", list(views))
            if not on_sample and name != EVERY:
                with st.popover("Get prices", icon=":material/sync:", type="primary"):
                    odds_feed.get_prices(league)
        st.html(grid.STYLE)
        frame.view(views[name], league)
