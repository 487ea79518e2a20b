import streamlit as st

from sportsreg_ui import frame
from sportsreg_ui.views.ev_calculator import compare, one_game, tickets, vig

VIEWS = {
    "One bet": one_game.one_bet,
    "Compare": compare.compare,
    "Parlay or teaser": tickets.ticket_view,
    "No vig": vig.no_vig,
}
# A link may name a view's chart, ticket or belief as the view: here is that view, and its control.
PARTS = dict.fromkeys([*compare.CHARTS, "Heat map"], ("Compare", "compare_chart"))
PARTS |= dict.fromkeys(tickets.TICKETS, ("Parlay or teaser", "ticket"))
PARTS["Closing line"] = ("One bet", "belief")
QUESTION = "Is this bet, boost or hedge worth making, and for how much?"
METHOD = r"""
Your view picks one distribution from the margin model (see *Margins and key numbers*); totals have a model
of their own. The book's line cuts it into win, push and loss. With $b$ the profit per unit risked,

$$
\text{EV} = \text{win} \cdot b - \text{loss} \qquad
\text{Kelly} = \frac{\text{EV}}{b\,(\text{win} + \text{loss})}
$$

The **fair price** makes the EV zero, and **break-even** is the share of decided bets that must win,
$1 / (1 + b)$. A quarter line is half a stake on each neighbour. For quarter lines, teasers and parlays the
stake is the one that maximises expected log wealth over every way that the bet can settle.

A **sharp** or **closing** line has its vig removed, and gives the distribution in which each side wins that
share of the decided bets. **Closing line value** is the EV of your bet under it.

A **typed bet** is priced and staked as on the board. A **hedge** stakes the gap between your bet's winning
and losing, divided by the other side's price.
"""

with frame.page("EV calculator", QUESTION, METHOD) as league:
    link = st.session_state["link"]
    if (part := link.get("calculator_view", [""])[-1]) in PARTS:
        view, control = PARTS[part]
        link |= {"calculator_view": [view], control: [part]}
    # A link's figures take the place of a bet that was typed earlier.
    if link.keys() & {"belief", "my_line", "my_chance", "my_total"}:
        link.setdefault("typed_bet", [""])
    frame.views("calculator_view", VIEWS, league)
