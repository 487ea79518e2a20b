"""The view of one bet on one game: before it is made, or against the close."""

from functools import partial

import streamlit as st

from sportsreg_core.games import League
from sportsreg_core.prices import format_line
from sportsreg_ui import controls, frame
from sportsreg_ui.betting import staking
from sportsreg_ui.charts import prices as charts
from sportsreg_ui.frame import Stat
from sportsreg_ui.text import ev_text
from sportsreg_ui.views.ev_calculator import beliefs, typed, verdict
from sportsreg_ui.views.ev_calculator.form import Form
from sportsreg_ui.views.ev_calculator.slip import Slip


@Form.view
def one_bet(form: Form, league: League) -> None:
    """The view that says whether to bet, and how much."""
    with form.first_row:
        text = controls.typed("Type a bet", "typed_bet", help=typed.HELP, placeholder="DAL +3.5 -105")
    if text:
        staking.staking_controls()
        with form.answering():
            typed.answer(league, form, text)
        return
    slip, advice = Slip(league, form, draw=True), None
    with form.answering():
        advice = partial(_answer, form, slip, slip.in_words())
        _results(form, slip)
    form.advise(advice)


def _answer(form: Form, slip: Slip, read_as: str) -> None:
    wager, bet, name = slip.wager, slip.wager.bet, slip.name(slip.wager)
    if slip.belief == beliefs.CLOSE:
        beat, ev = "beat" if bet.kelly else "did not beat", ev_text(bet.ev)
        said = f"{name} {beat} the close: by the closing line without its vig, the bet's EV is {ev}."
        figures = [Stat("Closing line value", ev, "expected profit on the stake"), verdict.fair_price(bet)]
    else:
        stake = slip.stake(wager)
        said = verdict.advice(name, bet, stake, wager.chances_by_result)
        figures = [*verdict.figures(bet, stake), _room(slip)]
        slip.offer_to_log(wager, stake)
    form.answer(said, *figures, note=read_as)


def _results(form: Form, slip: Slip) -> None:
    outcomes, name = slip.wager.outcomes(), slip.name(slip.wager)
    axis = "Total score" if slip.on_total else f"Final margin, {slip.team} minus {slip.names[1] or 'Team B'}"
    about = "Each result's chance, by win, push and loss"
    form.chart(charts.results(outcomes, axis), slip.source, about, subject=name)
    # Drawn only when opened, since a table is slow to redraw.
    with form.foot, st.expander("Every result, as a table", key="results_table", on_change="rerun") as box:
        if box.open:
            shown = outcomes.rename(columns=str.title).rename_axis("Total" if slip.on_total else "Margin")
            shown = shown[shown["Chance"] > 0].reset_index()
            frame.table(shown[shown["Chance"] > 1e-3], "bet_results", {"Chance": "percent"}, whole=shown)


def _room(slip: Slip) -> Stat:
    """In points, or in chance to win for those who think in chances."""
    wager, needed = slip.wager, slip.wager.break_even_game
    if needed is None:
        return verdict.room_for_error(None)
    moneyline = not wager.selection.rules.has_line
    if slip.belief == beliefs.WIN_PROBABILITY or (moneyline and slip.belief != beliefs.LINE):
        own, least = slip.model.chance_to_win(wager.game), slip.model.chance_to_win(needed)
        return verdict.room_for_error(own - least, f"EV is 0 at {least:.1%} to win", as_chance=True)
    line = wager.selection.line_at(needed.fair_margin)
    view = f"a total of {round(line, 2):g}" if slip.on_total else format_line(line, slip.team)
    return verdict.room_for_error(wager.room, f"EV is 0 at {view}")
