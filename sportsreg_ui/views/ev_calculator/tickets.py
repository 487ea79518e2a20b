"""The view of a parlay or a teaser."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from math import ceil

import pandas as pd
import streamlit as st

from sportsreg_core import prices
from sportsreg_core.betting.logged import Leg, LoggedBet
from sportsreg_core.games import League
from sportsreg_core.prices import PushRule, Ticket, Wager, format_line, parse_line, parse_odds
from sportsreg_ui import controls, wording
from sportsreg_ui.betting import bet_logging, staking
from sportsreg_ui.charts import prices as charts
from sportsreg_ui.fits.margin_models import credit, margin_model, total_model
from sportsreg_ui.views.ev_calculator import verdict
from sportsreg_ui.views.ev_calculator.form import FIELD_WIDTH, ODDS_HELP, SIGN_HELP, Field, Form, menu
from sportsreg_ui.views.ev_calculator.slip import KINDS, MONEYLINE, OVER, SPREAD, UNDER, selection_of

TICKETS = ("Parlay", "Teaser")
_ON_PUSH: dict[str, PushRule] = {
    "Drops out": "drop",
    "Returns the stake": "refund",
    "Loses the ticket": "lose",
}


@Form.view
def ticket_view(form: Form, league: League) -> None:
    """The view that prices a parlay or a teaser."""
    with form.first_row:
        word = menu("Ticket", "ticket", list(TICKETS), "A teaser moves every line your way.").lower()
        sizes = [str(size) for size in range(2, prices.MOST_LEGS + 1)]
        size = int(menu("Legs", "legs", sizes, "Each leg must be a different game."))
        points, price = _terms_fields(league, form, word, size)
    legs = [_leg_fields(league, form, word, position) for position in range(1, size + 1)]
    about = "Books differ. A leg that drops out takes its share of the odds; a one-leg teaser is void."
    on_push = _ON_PUSH[controls.choice("A pushed leg", "leg_push", list(_ON_PUSH), help=about)]
    smaller = None
    if points and size > 2 and on_push == "drop":
        label = "Smaller teasers' prices"
        about = "Your book's, for 2 legs, 3 legs and so on: what a push leaves. If blank, an estimate."
        smaller = form.field(label, "teaser_table", about, needed=False, terms=points, width="stretch")
    advice = None
    with form.answering():
        wagers, typed = [read() for read in legs], form.text(price)
        if points:
            table = form.read(smaller, prices.parse_prices) if smaller and smaller.typed else []
            ticket = prices.teaser(
                wagers, points, form.read(price, parse_odds), on_push, dict(enumerate(table, 2))
            )
        else:
            ticket = prices.parlay(wagers, form.read(price, parse_odds) if typed else None, on_push)
        if typed:
            form.hold_back(prices.find_price_typo(ticket.bet, typed, f"A {word}"))
        _legs(league, form, ticket, word)
        advice = partial(_advise, league, form, ticket, word, wagers)
    form.advise(advice)


def _terms_fields(league: League, form: Form, word: str, size: int) -> tuple[float, Field]:
    """The points teased, if any, and the ticket's price for that many points and legs."""
    if word == "parlay":
        about = f"Only if it is not the legs' prices multiplied, as with a boost. {ODDS_HELP}"
        return 0, form.field("Boosted price", "parlay_odds", about, needed=False, terms=size)
    usual = float(wording.sport().teaser_points or ceil(margin_model(league).points(0.4)))
    with st.container(width=2 * FIELD_WIDTH):
        points = controls.teaser_points(usual)
    about = f"Your book's, for {size} legs and {points:g} {wording.scores()}. {ODDS_HELP}"
    example = "-120" if (size, points) == (2, usual) else ""
    return points, form.field("Teaser price", "teaser_odds", about, example, terms=(size, points))


def _leg_fields(league: League, form: Form, word: str, position: int) -> Callable[[], Wager]:
    """Draw a leg's fields; reading them gives the leg before any teasing, unless it looks mistyped."""
    model, key, name = margin_model(league).for_side(None), f"{word}_{position}", f"Leg {position}"
    # A moneyline has no line, and a teaser's leg no price.
    line = price = None
    with form.fields.container(horizontal=True):
        kinds = [kind for kind in KINDS if word == "parlay" or kind != MONEYLINE]
        kind = menu(name, key, kinds, "The kind of bet. Every leg must be a different game.")
        if kind in (OVER, UNDER):
            view = form.field("Your total", f"{key}_my_total", "The total that you think fair.", part=name)
            line = form.field("Book's total", f"{key}_total", "Before any teasing.", part=name)
        else:
            example = format_line(model.points(0.19) if position % 2 else -model.points(0.58))
            about = f"The fair spread, or a chance to win the game such as 60%. {SIGN_HELP}"
            view = form.field(
                "Your line", f"{key}_my_line", about, example if kind == SPREAD else "", part=name
            )
            if kind == SPREAD:
                about = f"Before any teasing. {SIGN_HELP}"
                line = form.field("Book's line", f"{key}_line", about, example, part=name)
        if word == "parlay":
            price = form.field("Price", f"{key}_odds", ODDS_HELP, "-110", part=name, terms=kind)

    def read() -> Wager:
        odds = form.read(price, parse_odds) if price else prices.STANDARD_ODDS
        selection = selection_of(kind, form.read(line, prices.offered_line) if line else 0)
        selection = replace(selection, three_way=kind == MONEYLINE and model.draws_are_common)
        if kind in (OVER, UNDER):
            totals = total_model(league)
            curve, game = totals.curve, totals.distribution(form.read(view, parse_line))
        elif form.read(view, prices.is_chance):
            curve, game = model.curve, model.winning(form.read(view, prices.parse_chance))
        else:
            curve, game = model.curve, model.distribution(-form.read(view, parse_line))
        typed = form.text(price) if price else odds
        form.hold_back(prices.find_typo(game, selection, typed, name, own_view=curve))
        return Wager(curve, game, selection, odds)

    return read


def _view(position: int, leg: Wager) -> str:
    if leg.selection.rules.settles_on == "total":
        return f"leg {position} has a total of {leg.fair_line:.1f}"
    return f"leg {position} is {format_line(leg.fair_line)}, {leg.game.chance_above(0):.0%} to win the game"


def _advise(league: League, form: Form, ticket: Ticket, word: str, legs: list[Wager]) -> None:
    views = "; ".join(_view(position, leg) for position, leg in enumerate(legs, 1))
    bet, stake = ticket.bet, staking.stake_alone(ticket.bet.kelly)
    form.answer(
        verdict.advice(f"this {len(ticket.legs)}-leg {word} at {staking.price(bet.odds)}", bet, stake),
        *verdict.figures(bet, stake, f"break-even {ticket.break_even_per_leg:.1%} a leg"),
        verdict.room_for_error(ticket.room(margin_model(league).points(1.5)), "on every leg"),
        note=f"Your view: {views}. Price: {prices.describe_odds(bet.odds)}.",
    )
    if not form.is_example:
        picks = [Leg(leg.selection.name("", ""), leg.selection) for leg in ticket.legs]
        with form.action:
            bet_logging.button(league, LoggedBet.ticket(picks, ticket.payout, 1), stake.amount, bet.ev)


def _legs(league: League, form: Form, ticket: Ticket, word: str) -> None:
    rows = pd.DataFrame([leg.bet for leg in ticket.legs])
    rows["bet"] = [f"Leg {n}: {leg.selection.name()}" for n, leg in enumerate(ticket.legs, 1)]
    all_totals = all(leg.selection.rules.settles_on == "total" for leg in ticket.legs)
    needed = ticket.break_even_per_leg if word == "teaser" else None
    figure = charts.chances_by_bet(rows, staking.current().price, needed)
    source = credit(league, total_model(league) if all_totals else margin_model(league))
    form.chart(figure, source, "Each leg's chances of a win, a push and a loss")
    # A teased leg has no price of its own, and so no EV.
    verdict.table(form, rows.drop(columns="ev") if word == "teaser" else rows, word)
