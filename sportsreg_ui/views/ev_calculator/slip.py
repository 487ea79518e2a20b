"""The fields that describe one bet, and how the bet is put in words."""

from functools import cached_property

import streamlit as st

from sportsreg_core import prices
from sportsreg_core.betting.board import Stake
from sportsreg_core.betting.logged import Leg, LoggedBet
from sportsreg_core.betting.picks import Pick, read_pick
from sportsreg_core.errors import SportsRegError
from sportsreg_core.games import League
from sportsreg_core.margins import MarginModel
from sportsreg_core.prices import OnPush, Selection, Wager
from sportsreg_core.prices.bet_text import NotUnderstood
from sportsreg_ui import controls, wording
from sportsreg_ui.betting import bet_logging, boards, staking
from sportsreg_ui.fits.margin_models import chosen_margins, credit, margin_model, playoff_control, total_model
from sportsreg_ui.views.ev_calculator import beliefs
from sportsreg_ui.views.ev_calculator.form import ODDS_HELP, SIGN_HELP, Field, Form, menu

SPREAD, MONEYLINE, OVER, UNDER = KINDS = ("Spread", "Moneyline", "Over", "Under")
DRAW = "Draw"
ON_PUSH: dict[str, OnPush] = {"Stake returned": "refund", "Bet loses": "lose", "Bet wins": "win"}


def selection_of(kind: str, line: float) -> Selection:
    """The selection for a kind of bet. The team backed takes the home side's place, since it has the line."""
    if kind in (OVER, UNDER):
        return Selection("total", "over" if kind == OVER else "under", line)
    if kind == DRAW:
        return Selection("moneyline", "draw", three_way=True)
    return Selection("spread", "home", line) if kind == SPREAD else Selection("moneyline", "home")


class Slip:
    """The fields of one bet, which with `draw` may be on the draw. They are drawn as it is made."""

    def __init__(self, league: League, form: Form, draw: bool = False) -> None:
        self.league, self.form, self._names = league, form, list[Field]()
        self.model = model = chosen_margins(league)
        with form.first_row:
            kinds = [*KINDS, DRAW] if draw and model.draws_are_common else list(KINDS)
            self.kind = kind = menu("Bet", "bet", kinds, "The kind of bet on offer.")
            self.on_total = kind in (OVER, UNDER)
            with form.side:
                self.on_push = _push_control(model, kind)
                self._playoff = not self.on_total and playoff_control(model)
            if self.on_total:
                self.belief = beliefs.pick(on_total=True)
                self._game = beliefs.total_fields(form, total_model(league), self.belief)
            elif kind == DRAW:
                self.belief, self._game = beliefs.WIN_PROBABILITY, beliefs.draw_fields(form, model)
            else:
                self._names, self.belief = _name_fields(form), beliefs.pick(on_total=False)
                self._game = beliefs.margin_fields(form, model, self.belief, self._playoff)
            self._line, self._price = _offer_fields(league, form, kind, taken=self.belief == beliefs.CLOSE)
        self._fitted = total_model(league) if self.on_total else model
        self.source = credit(league, self._fitted)

    @cached_property
    def wager(self) -> Wager:
        """The bet as it was typed."""
        return self.offer(self.kind, self._line, self._price, self.on_push)

    def offer(self, kind: str, line: Field | None, price: Field, on_push: OnPush) -> Wager:
        """An offer on this side under the bettor's view, unless it looks mistyped."""
        form, curve, odds = self.form, self._fitted.curve, self.form.read(price, prices.parse_odds)
        selection = selection_of(kind, form.read(line, prices.offered_line) if line else 0)
        selection, no_tie = prices.with_push_rule(selection, on_push), bool(self.model.no_tie(self._playoff))
        wager = Wager(curve, self._game(), selection, odds, no_tie)
        own_view = None if self.belief in (beliefs.SHARP, beliefs.CLOSE) else curve
        form.hold_back(
            prices.find_typo(wager.game, selection, form.text(price), self.team, own_view=own_view)
        )
        return wager

    @property
    def names(self) -> list[str]:
        """The team backed and its opponent; each is empty if it was not typed."""
        return [self.form.text(name) for name in self._names] or ["", ""]

    @property
    def team(self) -> str:
        """What to call the team backed."""
        return self.names[0] or "Team A"

    @cached_property
    def pick(self) -> Pick | None:
        """Its team's side of a coming game, where the team is known."""
        team, opponent = self.names
        try:
            return read_pick(f"{team} ML", self.league, event=opponent) if team else None
        except SportsRegError as error:
            # A name that is no team's is only a label, but a word beside one, such as 1H, changes the bet.
            if isinstance(error, NotUnderstood) and error.words not in ("", team, opponent):
                raise
            return None

    def name(self, wager: Wager) -> str:
        """An offer on this side, at a price in the visitor's format: "KC -3 at -110"."""
        return f"{wager.selection.name(self.team)} at {staking.price(wager.odds)}"

    def stake(self, wager: Wager) -> Stake:
        """The stake for an offer on this side, which on a coming game is the board's."""
        kelly = wager.bet.kelly
        if self.pick and kelly and (board := boards.board_for(self.league, self.pick.game)):
            selection = wager.selection.turned() if self.pick.selection.team == "away" else wager.selection
            return board.stake_for(self.pick.game, selection, wager.odds, kelly)
        return staking.stake_alone(kelly)

    def offer_to_log(self, wager: Wager, stake: Stake) -> None:
        """Draw "Log this bet" for an offer on this side, unless it is the example."""
        leg = Leg(wager.selection.name(self.names[0], self.names[0]), wager.selection)
        if not self.form.is_example:
            with self.form.action:
                bet_logging.button(self.league, LoggedBet((leg,), wager.odds, 1), stake.amount, wager.bet.ev)

    def in_words(self) -> str:
        """What the signs mean, so that a slip of one shows."""
        wager, whose = self.wager, "The close" if self.belief == beliefs.CLOSE else "Your view"
        fair, price = round(wager.fair_line, 2), f"Price: {prices.describe_odds(wager.odds)}."
        if self.pick:
            price += " The game is {1} at {0}.".format(*self.league.teams_of(self.pick.game))
        if self.on_total:
            return f"{whose} makes the total {fair:g}. {price}"
        if self.kind == DRAW:
            return f"{whose} gives the draw {wager.bet.win:.1%}, in a game drawn as even. {price}"
        unit, line = wording.sport().score_name, wager.selection.moved(0).line
        role = f"a {abs(fair):g}-{unit} {'favourite' if fair < 0 else 'underdog'}" if fair else "even"
        if line in (0, -0.5):
            task = "win"
        else:
            task = f"win by more than {-line:g}" if line < 0 else f"not lose by {line:g} or more"
        view = f"{whose} makes {self.team} {role}, {wager.game.chance_above(0):.0%} to win."
        return f"{view} The bet needs {self.team} to {task}. {price}"


def _name_fields(form: Form) -> list[Field]:
    # Once figures are typed they are one team's, and must not take the name of a team chosen later.
    if not form.is_used:
        st.session_state["calculator_team"] = controls.chosen_team() or ""
    followed, about = st.session_state.get("calculator_team", ""), "Every line here is this team's."
    team = form.field("Team you back", "team", about, needed=False, default=followed)
    with form.side:
        return [team, form.field("Opponent", "opponent", "A name for the chart.", needed=False)]


def _offer_fields(league: League, form: Form, kind: str, taken: bool) -> tuple[Field | None, Field]:
    """The line and the price."""
    if kind == MONEYLINE:
        return None, form.field("Moneyline", "moneyline", ODDS_HELP)
    if kind == DRAW:
        return None, form.field("Price", "draw_odds", ODDS_HELP)
    example, price = prices.format_line(-margin_model(league).points(0.23)), "-110"
    if wording.sport().fixed_handicap:
        example, price = "-1.5", "+140"
    if kind == SPREAD:
        line = form.field("Line taken" if taken else "Book's line", "line", SIGN_HELP, example)
    else:
        line = form.field("Total taken" if taken else "Book's total", "total", "Whole, half or quarter.")
    return line, form.field("Price", "odds", ODDS_HELP, price, terms=kind)


def _push_control(model: MarginModel, kind: str) -> OnPush:
    if kind == DRAW or (kind == MONEYLINE and not model.can_tie):
        return "refund"
    if kind != MONEYLINE:
        about = "What the book does when the result lands on a whole line. If it loses, -3 is really -3.5."
        return ON_PUSH[controls.choice("On a push", "push", list(ON_PUSH), help=about)]
    label, usual = f"On a {wording.sport().draw_name}", "Bet loses" if model.draws_are_common else None
    about = "A two-way moneyline returns the stake. A three-way one, as in soccer, loses."
    return ON_PUSH[controls.choice(label, "tie", list(ON_PUSH), default=usual, help=about)]
