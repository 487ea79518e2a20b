"""What every view of the calculator shares: its layout, its typed fields, and the verdict on a bet."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from sportsreg_core.errors import SportsRegError
from sportsreg_core.prices.bets import Bet
from sportsreg_core.prices.odds import format_american
from sportsreg_ui import controls, frame
from sportsreg_ui.frame import Stat
from sportsreg_ui.text import number

T = TypeVar("T")

CHANCES = dict.fromkeys(("Win", "Push", "Loss"), "percent")
FIELD_WIDTH = 130
ODDS_HELP = "American (-110), decimal (1.91), fractional (10/11) or a percentage (52.4%)."


class Desk(NamedTuple):
    """The fields stand right under the answer, so that both are in sight on a phone."""

    top: DeltaGenerator
    fields: DeltaGenerator
    main: DeltaGenerator
    side: DeltaGenerator
    foot: DeltaGenerator

    @contextmanager
    def answering(self) -> Iterator[None]:
        """Enter once every control is drawn: a mistyped field then costs the answer, and not the controls."""
        with self.top, frame.explained():
            yield


def open_desk() -> Desk:
    above, main, side = frame.layout()
    return Desk(above.container(), above.container(border=True), main, side, st.container())


def row() -> DeltaGenerator:
    return st.container(horizontal=True, vertical_alignment="bottom")


@dataclass(frozen=True)
class Field:
    label: str
    text: str

    def of(self, part: str) -> "Field":
        """Told apart, in errors, from the fields of the same label in other parts of a ticket."""
        return Field(f"{part}, {self.label.lower()}", self.text)

    def read(self, parse: Callable[[str], T]) -> T:
        """An error names the field."""
        try:
            return parse(self.text)
        except SportsRegError as error:
            raise SportsRegError(f"{self.label}: {error}") from error


def field(label: str, key: str, default: str, help: str, placeholder: str | None = None) -> Field:
    with st.container(width=FIELD_WIDTH):
        return Field(label, controls.typed(label, key, default, help=help, placeholder=placeholder).strip())


def menu(label: str, key: str, options: list[str], help: str) -> str:
    with st.container(width=FIELD_WIDTH):
        return controls.choice(label, key, options, help=help)


class Staking(NamedTuple):
    bankroll: float
    fraction: float

    def verdict(self, name: str, bet: Bet) -> str:
        offer = f"{name} at {format_american(bet.odds)}"
        opening = f"Bet {bet.stake(*self):,.2f} on {offer}" if bet.kelly else f"No bet on {offer}"
        pushes = f", pushes {bet.push:.1%}" if bet.push >= 0.0005 else ""
        return (
            f"{opening}: it wins {bet.win:.1%}{pushes} and loses {bet.loss:.1%}, "
            f"for an EV of {number(bet.ev, '+.1%')}."
        )

    def stake(self, bet: Bet) -> Stat:
        return Stat(
            "Stake",
            f"{bet.stake(*self):,.2f}",
            f"{self.fraction:g} × Kelly's {bet.kelly:.1%} of {self.bankroll:,.0f}",
            "Kelly grows a bankroll fastest if your line is exactly right. A fraction of it is far safer.",
        )


def staking_controls() -> Staking:
    bankroll = controls.amount(
        "Bankroll",
        "bankroll",
        1.0,
        1e9,
        1000.0,
        step=100.0,
        format="%.0f",
        help="All the money set aside for betting.",
    )
    fraction = controls.slider(
        "Fraction of Kelly",
        "kelly",
        0.05,
        1.0,
        0.25,
        step=0.05,
        help="The share of the full Kelly stake to bet. A quarter is usual, since no line is exactly right.",
    )
    return Staking(bankroll, fraction)


def ev_stat(bet: Bet) -> Stat:
    return Stat("EV", number(bet.ev, "+.1%"), "per unit risked", "The mean profit of many such bets.")


def fair_price_stat(bet: Bet) -> Stat:
    return Stat(
        "Fair price",
        format_american(bet.fair_odds),
        f"wins {bet.win_rate:.1%}; break-even {bet.break_even:.1%}",
        "The price at which the EV is zero. Both rates leave out pushes.",
    )


def room_stat(room: float | None, detail: str) -> Stat:
    label = "Short of an edge by" if room is not None and room < 0 else "Room for error"
    about = "How far your line can move before the EV is zero."
    return (
        Stat(label, "–", None, about) if room is None else Stat(label, f"{abs(room):.2f} pts", detail, about)
    )
