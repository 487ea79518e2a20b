"""What every view of the calculator shares: its layout, its typed fields, and when it may answer."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import NamedTuple, TypeVar

import streamlit as st

from sportsreg_core.errors import SportsRegError
from sportsreg_core.prices import Typo
from sportsreg_ui import controls, frame, report
from sportsreg_ui.betting import staking

T = TypeVar("T")

FIELD_WIDTH = 130
ODDS_HELP = "American (-110), decimal (1.91), fractional (10/11) or a percentage (52.4%)."
SIGN_HELP = "For the team that you back, as a book writes it: -3 if it is favoured by 3, +3 if it gets 3."


class _NoAnswer(Exception):
    """The answer's place says already what is missing or in doubt."""


class Field(NamedTuple):
    """A field's name in messages, what was typed in it, and what stands in for that in an example."""

    name: str
    typed: str
    example: str


class Form(report.Report):
    """A view's places and fields. The fields stand right under the answer, so a phone shows both.

    Fields start empty. Until the visitor first types in one, a view may answer from a labelled example.
    They are read only once all are drawn, so a mistyped one costs the answer and not the controls.
    """

    def __init__(self) -> None:
        super().__init__()
        self.top, self.fields = self.top.container(), self.top.container(border=True)
        self.first_row = self.fields.container(horizontal=True, vertical_alignment="bottom")
        self.action = self.side.container()
        self.needed: list[Field] = []

    @property
    def is_used(self) -> bool:
        """Whether the visitor, or their link, has filled in any field of any view."""
        return "calculator_used" in st.session_state

    @property
    def is_example(self) -> bool:
        """Whether to answer from the example, which needs a figure for every field."""
        return not self.is_used and all(field.example for field in self.needed)

    def field(
        self,
        label: str,
        key: str,
        help: str,
        example: str = "",
        *,
        part: str = "",
        needed: bool = True,
        default: str = "",
        terms: object = None,
        width: controls.Width = FIELD_WIDTH,
    ) -> Field:
        """Draw a field. A price holds only for its `terms`, so the field empties when they change."""
        typed = controls.typed(label, key, default, terms=terms, help=help, width=width)
        if typed not in ("", default):
            st.session_state["calculator_used"] = True
        field = Field(f"{part}, {label.lower()}" if part else label, typed, example)
        if needed:
            self.needed.append(field)
        return field

    def text(self, field: Field) -> str:
        """What to answer from."""
        return field.example if self.is_example else field.typed

    def read(self, field: Field, parse: Callable[[str], T]) -> T:
        """A field's value. An error names the field, and an empty one ends the answer."""
        if not self.text(field):
            empty = [each.name.lower().replace(",", ":") for each in self.needed if not each.typed]
            frame.answer(f"To get an answer, fill in {'; '.join(empty)}.")
            raise _NoAnswer
        try:
            return parse(self.text(field))
        except SportsRegError as error:
            raise SportsRegError(f"{field.name}: {error}") from error

    def hold_back(self, typo: Typo | None) -> None:
        """End the answer here if there is a typo, and offer to confirm its figures."""
        if not self.is_example and frame.hold_back(typo):
            raise _NoAnswer

    @contextmanager
    def answering(self) -> Iterator[None]:
        """Enter to read the fields and answer."""
        with self.top, frame.explained(), suppress(_NoAnswer):
            yield

    def answer(self, sentence: str, *stats: frame.Stat, note: str = "") -> None:
        """The answer and, under the fields, a `note` on how they were read. Both say so of an example."""
        frame.answer(f"Example. {sentence}" if self.is_example else sentence, *stats)
        with self.fields:
            frame.note(f"An example, until you type. {note}" if self.is_example else note)

    @st.fragment
    def advise(self, advice: Callable[[], None] | None) -> None:
        """Draw the bankroll's controls, and any advice, which they rerun without the fields or the chart."""
        staking.staking_controls()
        if advice:
            with self.answering():
                advice()


def menu(label: str, key: str, options: list[str], help: str, default: str | None = None) -> str:
    """A drop-down list as wide as a field."""
    return controls.choice(label, key, options, help=help, default=default, width=FIELD_WIDTH)
