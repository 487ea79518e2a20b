from sportsreg_ui import frame
from sportsreg_ui.views.my_bets import editing, results

VIEWS = {"Results": results.summary, "Breakdown": results.breakdown, "Add or edit": editing.all_bets}
MOVED = dict.fromkeys(("Record", "Outlook"), "Results")
MOVED |= dict.fromkeys(("Edit or settle", "Add a bet", "Import"), "Add or edit")
QUESTION = "How have my bets done, and is it skill or luck?"
METHOD = r"""
**Closing line value** is a bet's EV if the closing line, without its vig, is right. It carries none of the
luck of the result, so it shows an edge in far fewer bets than profit does.

Both are returns on your stakes. You will look at them again and again, so each interval is one that holds at
every number of bets at once. After $n$ bets, a return is more than luck when it is further from zero than

$$
\sqrt{\left(1 + \frac{m}{n}\right)\left(\ln\left(1 + \frac{n}{m}\right) + 2 \ln 20\right)}
$$

standard errors, with $m$ = 10 for closing value and 50 for profit. Bets on one game count as moving
together. Void bets, bonus bets, boosts, refunds and hedges are left out.

**The breakdown** takes the true returns of your kinds of bet to differ by about 3%, and shrinks each toward
the whole by how little it shows.
"""

with frame.page("My bets", QUESTION, METHOD) as league:
    frame.views("bets_view", VIEWS, league, MOVED)
