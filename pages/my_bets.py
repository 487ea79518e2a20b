from sportsreg_ui import bet_logging, frame
from sportsreg_ui.views.my_bets import adding, editing, importing, record

VIEWS = {
    "Record": record.summary,
    "Breakdown": record.breakdown,
    "Outlook": record.outlook,
    "Edit or settle": editing.all_bets,
    "Add a bet": adding.by_hand,
    "Import": importing.from_file,
}
FOR_A_NEW_LOG = {name: VIEWS[name] for name in ("Record", "Add a bet", "Import")}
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
together. Void and bonus bets are left out.

**The breakdown** takes the true returns of your kinds of bet to differ by about 3%, and shrinks each toward
the whole by how little it shows. **The outlook** starts from a bettor who loses 3%, give or take 3%, and
moves from there as far as your closing value and profit warrant.
"""

with frame.page("My bets", QUESTION) as league:
    log = bet_logging.log()
    frame.views("bets_view", VIEWS if log.last_change() or log.bets() else FOR_A_NEW_LOG, league)
    frame.how_it_works(METHOD)
