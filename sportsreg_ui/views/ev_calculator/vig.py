"""The view that takes the vig out of a market's prices."""

from sportsreg_core.games import League
from sportsreg_core.prices import parse_prices, remove_vig
from sportsreg_ui.betting import staking
from sportsreg_ui.frame import Stat
from sportsreg_ui.text import number
from sportsreg_ui.views.ev_calculator.form import ODDS_HELP, Form


@Form.view
def no_vig(form: Form, _: League) -> None:
    """The view that gives a market's fair chances by each method."""
    with form.first_row:
        about = f"Two for a spread, three for soccer, with spaces between. {ODDS_HELP}"
        typed = form.field("The price of every outcome", "prices", about, "-250 +200", width="stretch")
    with form.answering():
        odds = form.read(typed, parse_prices)
        market, written = remove_vig(odds), staking.current().price
        first = market.chances.iloc[0].drop("Worst case")
        low, high = f"{first.min():.1%}", f"{first.max():.1%}"
        chance = f"{low} by every method" if low == high else f"{low} to {high}, depending on the method"
        form.answer(
            f"Without the vig, {written(odds[0])} means a chance of {chance}.",
            Stat("The book keeps", number(market.hold, ".2%"), "of stakes, if bets are balanced (its hold)"),
            Stat("Prices add up to", number(1 + market.overround, ".2%"), "the excess is the overround"),
            note=f"Prices: {', '.join(map(written, odds))}.",
        )
        names = [f"no. {position} ({written(price)})" for position, price in enumerate(odds, 1)]
        chances = market.chances.T.set_axis([f"Chance, {name}" for name in names], axis=1)
        fair = (1 / chances).set_axis([f"Fair price, {name}" for name in names], axis=1)
        formats = dict.fromkeys(chances.columns, "percent") | dict.fromkeys(fair.columns, "price")
        form.table(chances.join(fair).reset_index(names="Method"), "no_vig", formats)
