"""The fields that describe one bet and the bettor's view of its game, and how both are put in words."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from sportsreg_core.games.league import League
from sportsreg_core.margins.distribution import Distribution
from sportsreg_core.margins.model import MarginModel
from sportsreg_core.prices.bets import offered_line
from sportsreg_core.prices.odds import (
    describe_odds,
    format_american,
    format_line,
    parse_chance,
    parse_line,
    parse_odds,
)
from sportsreg_core.prices.vig import METHODS, two_way_share
from sportsreg_core.prices.wager import OnPush, Wager
from sportsreg_ui import controls
from sportsreg_ui.margin_models import credit, margin_model, playoff_control, total_model
from sportsreg_ui.views.ev_calculator.desk import ODDS_HELP, Desk, field, menu, row

SPREAD, MONEYLINE, OVER, UNDER = KINDS = ("Spread", "Moneyline", "Over", "Under")
LINE, WIN_PROBABILITY, EXPECTED_MARGIN, SHARP = "Line", "Win probability", "Expected margin", "Sharp book"
ON_PUSH: dict[str, OnPush] = {"Stake returned": "refund", "Bet loses": "lose", "Bet wins": "win"}
SIGN_HELP = (
    "For the team that you back, as a sportsbook writes it: -3 if it is favoured by 3, +3 if it gets 3."
)


@dataclass(frozen=True)
class Slip:
    """A wager, with the words for it."""

    wager: Wager
    kind: str
    team: str
    opponent: str
    source: str

    @property
    def on_total(self) -> bool:
        return self.kind in (OVER, UNDER)

    @property
    def sign(self) -> int:
        """Turns a wager's number into a line as written, and back: a team at -3 must beat a margin of 3."""
        return 1 if self.on_total else -1

    @property
    def name(self) -> str:
        return f"{self.team} to win" if self.kind == MONEYLINE else self.named(self.wager.number)

    @property
    def axis(self) -> str:
        return (
            "Total points" if self.on_total else f"Final margin, {self.team} minus {self.opponent} (points)"
        )

    @property
    def line_word(self) -> str:
        return "total" if self.on_total else f"line on {self.team}"

    def named(self, number: float) -> str:
        return f"{self.kind} {number:g}" if self.on_total else format_line(-number, self.team)

    def offer(self, wager: Wager) -> str:
        name = self.name if wager.number == self.wager.number else self.named(wager.number)
        return f"{name} at {format_american(wager.odds)}"

    def view(self, fair: float) -> str:
        return f"a total of {round(fair, 2):g}" if self.on_total else format_line(-fair, self.team)

    def read_back(self, whose: str) -> str:
        """Says in words what the signs mean, so that a slip of one shows."""
        fair, number = round(self.wager.game.fair_margin, 2), self.wager.without_push_rule().number
        price = f"Price: {describe_odds(self.wager.odds)}."
        if self.on_total:
            return f"{whose} makes the total {fair:g}. {price}"
        role = f"a {abs(fair):g}-point {'favourite' if fair > 0 else 'underdog'}" if fair else "even"
        if number in (0, 0.5):
            task = "win"
        else:
            task = f"win by more than {number:g}" if number > 0 else f"not lose by {-number:g} or more"
        return f"{whose} makes {self.team} {role}. The bet needs {self.team} to {task}. {price}"

    @property
    def sides_differ(self) -> bool:
        """The view and the book favour different teams, which is most often a missing minus sign."""
        return self.kind == SPREAD and self.wager.game.fair_margin * self.wager.number < -1


class SlipFields(NamedTuple):
    kind: str
    read: Callable[[], Slip]
    """Raises if a field is mistyped, so it is called once every control is drawn."""


def slip_controls(league: League, desk: Desk, closing: bool = False) -> SlipFields:
    """With `closing` the view is the closing line's."""
    model = margin_model(league)
    with desk.fields, row():
        kind = menu("Bet", "bet", list(KINDS), "The kind of bet on offer.")
        on_total = kind in (OVER, UNDER)
        typical = f"{total_model(league).typical:g}" if on_total else ""
        team = (
            ""
            if on_total
            else field("Team you back", "team", "Team A", "Every line here is this team's.").text
        )
        believed = _total_view(league, typical, closing) if on_total else _margin_view(model, closing)
        if kind == MONEYLINE:
            line, odds = None, field("Moneyline", "moneyline", "-150", ODDS_HELP)
        else:
            line = (
                field(
                    "Total taken" if closing else "Book's total",
                    "total",
                    typical,
                    "The total on offer: whole, half or quarter.",
                )
                if on_total
                else field(
                    "Line taken" if closing else "Book's line",
                    "line",
                    format_line(-model.points(0.23)),
                    SIGN_HELP,
                )
            )
            odds = field("Price", "odds", "-110", ODDS_HELP)
    with desk.side:
        on_push = _push_control(model, kind)
        playoff = not on_total and playoff_control(model)
        opponent = (
            "" if on_total else controls.typed("Opponent", "opponent", "Team B", help="A name for the chart.")
        )

    def read() -> Slip:
        fitted = total_model(league) if on_total else model
        number = line.read(offered_line) * (1 if on_total else -1) + 0.0 if line else 0.0
        no_tie = bool(model.no_tie(playoff))
        wager = Wager(
            fitted.curve, believed(playoff), number, odds.read(parse_odds), kind != UNDER, on_push, no_tie
        )
        # Alternatives to a three-way moneyline are handicaps, which do return a push.
        wager = wager.without_push_rule() if kind == MONEYLINE else wager
        return Slip(wager, kind, team or "Team A", opponent.strip() or "Team B", credit(league, fitted))

    return SlipFields(kind, read)


def _push_control(model: MarginModel, kind: str) -> OnPush:
    if kind != MONEYLINE:
        about = "What the book does when the result lands on a whole line. Nearly all return the stake."
        return ON_PUSH[controls.choice("On a push", "push", list(ON_PUSH), help=about)]
    if not model.can_tie:
        return "refund"
    usual = "Bet loses" if model.draws_are_common else None
    about = "A two-way moneyline returns the stake. A three-way one, as in soccer, loses."
    return ON_PUSH[controls.choice("On a tie", "tie", list(ON_PUSH), default=usual, help=about)]


def _margin_view(model: MarginModel, closing: bool) -> Callable[[bool], Distribution]:
    options = [LINE, WIN_PROBABILITY, EXPECTED_MARGIN, SHARP]
    belief = SHARP if closing else menu("Your view", "belief", options, "What you know about the game.")
    example = model.points(0.35)
    if belief == LINE:
        line = field(
            "Your line", "my_line", format_line(-example), f"The spread that you think fair. {SIGN_HELP}"
        )
        return lambda playoff: model.distribution(-line.read(parse_line), playoff=playoff)
    if belief == WIN_PROBABILITY:
        about = "outright" if model.draws_are_common else "with a tie as half a win"
        chance = field("Chance to win", "my_chance", "65%", f"Of the team that you back, {about}.")
        return lambda playoff: model.winning(chance.read(parse_chance), playoff)
    if belief == EXPECTED_MARGIN:
        about = (
            "The mean that a rating model gives: your team's points minus the other's, so +4 if it is better."
        )
        mean = field("Mean margin", "my_margin", f"{example:g}", about)
        return lambda playoff: model.distribution(expected_margin=mean.read(parse_line), playoff=playoff)
    who = "Closing" if closing else "Sharp"
    line = field(
        f"{who} line", f"{who.lower()}_line", format_line(-example), f"{SIGN_HELP} PK for a moneyline."
    )
    share = _no_vig_share(who, odds="On your side", other_odds="On the other")
    return lambda playoff: model.covering(line.read(offered_line), share(), playoff)


def _total_view(league: League, typical: str, closing: bool) -> Callable[[bool], Distribution]:
    model = total_model(league)
    belief = SHARP if closing else menu("Your view", "belief", [LINE, SHARP], "What you know about the game.")
    if belief == LINE:
        total = field(
            "Your total", "my_total", typical, "The total at which over and under are equally likely."
        )
        return lambda _: model.distribution(total.read(parse_line))
    who = "Closing" if closing else "Sharp"
    total = field(f"{who} total", f"{who.lower()}_total", typical, "That book's total.")
    share = _no_vig_share(who, over="On the over", under="On the under")
    return lambda _: model.distribution(total.read(offered_line), share())


def _no_vig_share(who: str, **sides: str) -> Callable[[], float]:
    """Fields for a book's two prices, by URL name; gives the first side's fair share."""
    first, second = (
        field(label, f"{who.lower()}_{key}", "-105", f"The {who.lower()} price on this side. {ODDS_HELP}")
        for key, label in sides.items()
    )
    about = "The methods differ only when the two prices are far apart."
    method = menu("Vig removal", "vig_method", list(METHODS), about)
    return lambda: two_way_share(first.read(parse_odds), second.read(parse_odds), method)
