"""The view that sets a bet beside other lines and prices on the same side."""

from dataclasses import replace

import pandas as pd

from sportsreg_core.betting.board import Stake
from sportsreg_core.games import League
from sportsreg_core.prices import OnPush, Wager
from sportsreg_ui import controls, wording
from sportsreg_ui.betting import staking
from sportsreg_ui.charts import prices as charts
from sportsreg_ui.frame import Stat
from sportsreg_ui.text import ev_text, number
from sportsreg_ui.views.ev_calculator import verdict
from sportsreg_ui.views.ev_calculator.form import ODDS_HELP, Field, Form
from sportsreg_ui.views.ev_calculator.slip import MONEYLINE, SPREAD, Slip

OFFERS, LADDER = CHARTS = ("Offers", "Ladder")


@Form.view
def compare(form: Form, league: League) -> None:
    """The view that picks the best of a few offers, and prices the lines either side."""
    slip = Slip(league, form)
    with form.fields.container(horizontal=True, vertical_alignment="bottom"):
        others = [offer for position in (2, 3) if (offer := _offer_fields(form, slip, position))]
        about = "Each offer's EV as your line moves, or the fair prices at other lines."
        usual, moved = OFFERS if others else LADDER, {"Heat map": OFFERS}
        chart = controls.switch("Chart", "compare_chart", CHARTS, default=usual, help=about, moved=moved)
    staking.staking_controls()
    with form.answering():
        offers = [slip.wager, *(_other_offer(slip, *other) for other in others)]
        offers.sort(key=lambda offer: -offer.bet.ev)
        stakes = [slip.stake(offer) for offer in offers]
        if others:
            _best(form, slip, offers, stakes)
        else:
            _half_point(form, slip)
        slip.offer_to_log(offers[0], stakes[0])
        if chart == OFFERS:
            _ev_curves(form, slip, offers, stakes)
        else:
            _ladder(form, slip)


def _offer_fields(form: Form, slip: Slip, position: int) -> tuple[Field, Field] | None:
    """Another offer's line and price, if either is typed."""
    word = "total" if slip.on_total else "line"
    about = "Another book's, for the same side." + ("" if slip.on_total else " Type ML for a moneyline.")
    line = form.field(f"Offer {position} {word}", f"{word}_{position}", about, needed=False)
    odds = form.field(f"Offer {position} price", f"odds_{position}", ODDS_HELP, needed=False, terms=slip.kind)
    if not (line.typed or odds.typed):
        return None
    form.needed += [line, odds]
    return line, odds


def _other_offer(slip: Slip, line: Field, odds: Field) -> Wager:
    kind = slip.kind if slip.on_total else MONEYLINE if line.typed.upper() == "ML" else SPREAD
    # The rule chosen for a push holds for bets of the same kind; any other has the usual one.
    usual: OnPush = "lose" if kind == MONEYLINE and slip.model.draws_are_common else "refund"
    return slip.offer(kind, line, odds, slip.on_push if kind == slip.kind else usual)


def _best(form: Form, slip: Slip, offers: list[Wager], stakes: list[Stake]) -> None:
    figures = [
        Stat(slip.name(offer), ev_text(offer.bet.ev), f"EV; stake {stake.amount:,.2f}")
        for offer, stake in zip(offers, stakes, strict=True)
    ]
    best, second, *_ = figures
    advice = f"Take {best.label}" if offers[0].bet.kelly else f"None is worth a bet. {best.label} loses least"
    evs = f"its EV is {best.value}, against {second.value} for {second.label}"
    form.answer(f"{advice}: {evs}.", *figures, note=slip.in_words())


def _half_point(form: Form, slip: Slip) -> None:
    wager, cents = slip.wager, slip.wager.half_point_cents
    worth = f"{number(cents, '.1f')} cents, so {slip.name(wager.bought(cents))} is just as good"
    more = (
        f"Half a {wording.sport().score_name} more is worth {worth if cents < 1000 else 'over 1,000 cents'}"
    )
    form.answer(f"{slip.name(wager)} has an EV of {ev_text(wager.bet.ev)}. {more}.", note=slip.in_words())


def _ev_curves(form: Form, slip: Slip, offers: list[Wager], stakes: list[Stake]) -> None:
    lines = slip.wager.lines_nearby(slip.model.line_step / 2, 12)
    evs = {slip.name(offer): offer.believing(lines).ev for offer in offers}
    axis = "Your total" if slip.on_total else f"Your line on {slip.team}"
    figure = charts.ev_curves(lines, evs, slip.wager.fair_line, axis)
    form.chart(figure, slip.source, "Each offer's EV as your line moves")
    rows = pd.DataFrame([offer.bet for offer in offers]).assign(bet=list(map(slip.name, offers)))
    verdict.table(form, rows.assign(stake=[stake.amount for stake in stakes]), "offers")


def _ladder(form: Form, slip: Slip) -> None:
    step, handicap = slip.model.line_step, slip.wager.selection.moved(0)
    rungs = slip.wager.ladder(step, 7)
    rungs["bet"] = [replace(handicap, line=line).name(slip.team) for line in rungs["line"]]
    nearest = rungs[rungs["line"].between(handicap.line - 4 * step, handicap.line + 4 * step)]
    figure = charts.chances_by_bet(nearest, staking.current().price)
    form.chart(figure, slip.source, "Chances and fair price at each line")
    verdict.table(form, rungs, "alternative_lines")
