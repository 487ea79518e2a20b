"""The fields for the bettor's view of a game. Each function draws them, and returns one that reads them."""

from collections.abc import Callable

from sportsreg_core import prices
from sportsreg_core.margins import MarginModel, TotalModel
from sportsreg_core.prices import format_line, offered_line, parse_chance, parse_line, parse_odds
from sportsreg_core.stats import Distribution
from sportsreg_ui import wording
from sportsreg_ui.views.ev_calculator.form import ODDS_HELP, SIGN_HELP, Form, menu

LINE, WIN_PROBABILITY, EXPECTED_MARGIN = "Line", "Win probability", "Expected margin"
SHARP, CLOSE = "Sharp book", "Closing line"

Belief = Callable[[], Distribution]


def pick(on_total: bool) -> str:
    """Ask what kind of view the bettor has."""
    options = [LINE, SHARP, CLOSE] if on_total else [LINE, WIN_PROBABILITY, EXPECTED_MARGIN, SHARP, CLOSE]
    # Where the handicap never moves, people think in chances, and a fair line says little.
    usual = WIN_PROBABILITY if wording.sport().fixed_handicap else LINE
    about = "What you know about the game. The closing line judges a bet already made."
    return menu("Your view", "belief", options, about, usual)


def margin_fields(form: Form, model: MarginModel, belief: str, playoff: bool) -> Belief:
    """The fields for a view of the margin, of the kind that `belief` names."""
    example = format_line(-model.points(0.35))
    if belief == LINE:
        line = form.field("Your line", "my_line", f"The spread that is fair. {SIGN_HELP}", example)
        return lambda: model.distribution(-form.read(line, parse_line), playoff=playoff)
    if belief == WIN_PROBABILITY:
        about = "outright" if model.draws_are_common else "with a tie as half a win"
        chance = form.field("Chance to win", "my_chance", f"Of the team that you back, {about}.", "62%")
        return lambda: model.winning(form.read(chance, parse_chance), playoff)
    if belief == EXPECTED_MARGIN:
        about = f"What a rating model gives: your team's {wording.scores()} minus the other's, on average."
        mean = form.field("Expected margin", "my_margin", about)
        return lambda: model.distribution(expected_margin=form.read(mean, parse_line), playoff=playoff)
    who = belief.split()[0]
    line = form.field(f"{who} line", f"{who.lower()}_line", f"{SIGN_HELP} PK for a moneyline.", example)
    share = _price_fields(form, who.lower(), odds="Your side's price", other_odds="Other side's price")
    return lambda: model.covering(form.read(line, offered_line), share(), playoff)


def draw_fields(form: Form, model: MarginModel) -> Belief:
    """The field for the chance of a draw, which no line or chance to win pins down."""
    chance = form.field("Chance of a draw", "my_draw", "Matchup, on This week, gives the model's.", width=160)
    return lambda: prices.with_draw_chance(model.distribution(0), form.read(chance, parse_chance))


def total_fields(form: Form, model: TotalModel, belief: str) -> Belief:
    """The fields for a view of the total, of the kind that `belief` names."""
    if belief == LINE:
        total = form.field("Your total", "my_total", "Where over and under are equally likely.")
        return lambda: model.distribution(form.read(total, parse_line))
    who = belief.split()[0]
    total = form.field(f"{who} total", f"{who.lower()}_total", "That book's total.")
    share = _price_fields(form, who.lower(), over="Over's price", under="Under's price")
    return lambda: model.distribution(form.read(total, offered_line), share())


def _price_fields(form: Form, who: str, **labels: str) -> Callable[[], float]:
    """A book's two prices, labelled by URL name; reading them gives the first side's fair share."""
    about = f"At the {who} line. {ODDS_HELP}"
    pair = [form.field(label, f"{who}_{key}", about, "-105") for key, label in labels.items()]
    with form.side:
        about = "The methods differ only when the two prices are far apart."
        method = menu("How to remove the vig", "vig_method", list(prices.METHODS), about)

    def share() -> float:
        odds = [form.read(price, parse_odds) for price in pair]
        form.hold_back(prices.find_pair_typo(*map(form.text, pair)))
        return float(prices.fair_chances(odds, method)[0])

    return share
