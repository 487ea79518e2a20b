"""What every view of the calculator shares: its layout and its typed fields."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from sportsreg_core.errors import SportsRegError
from sportsreg_ui import controls, frame

T = TypeVar("T")

FIELD_WIDTH = 130
ODDS_HELP = "American (-110), decimal (1.91), fractional (10/11) or a percentage (52.4%)."
SIGN_HELP = "For the team that you back, as a book writes it: -3 if it is favoured by 3, +3 if it gets 3."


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


def menu(label: str, key: str, options: list[str], help: str, default: str | None = None) -> str:
    with st.container(width=FIELD_WIDTH):
        return controls.choice(label, key, options, help=help, default=default)
