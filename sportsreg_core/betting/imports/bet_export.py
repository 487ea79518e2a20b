"""The log's own CSV, which holds every field of every bet and so reads back as the same log.

It has a row a leg. A bet's own columns are filled on its first row alone, so that they add up.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import fields, replace
from datetime import UTC, datetime
from typing import Any

import pandas as pd

from sportsreg_core.betting.imports.bet_rows import result_in
from sportsreg_core.betting.log.grading import grade
from sportsreg_core.betting.logged import SHARES, Leg, LoggedBet
from sportsreg_core.errors import SportsRegError
from sportsreg_core.export import to_csv
from sportsreg_core.games.reading.tables.table import SWAP_MARKS, tidy
from sportsreg_core.games.reading.values import number
from sportsreg_core.prices import Selection

MARK = "sportsreg_bet_1"
"""The header over the bets' ids, by which the file and its format are known."""
# Each field's column. The bettor's own result and profit make way for those that were graded.
_OWN = {"id": MARK, "result": "own_result", "profit": "own_profit"}
_BET = {each.name: _OWN.get(each.name, each.name) for each in fields(LoggedBet) if each.name != "legs"}
_LEG = {each.name: f"leg_{each.name}" if each.name in _BET else each.name for each in fields(Leg)}
del _LEG["selection"]
_SELECTION = {each.name: each.name for each in fields(Selection)}
_GRADED = ["result", "profit", "clv"]
_FIRST = [MARK, "placed", "league", "away", "home", "pick", "odds", "stake", "book", *_GRADED]
COLUMNS = list(dict.fromkeys([*_FIRST, *_BET.values(), *_SELECTION, *_LEG.values()]))
# `to_csv` puts an apostrophe before a formula, so text that already looks like that gets another.
_GUARDED = re.compile(r"^'(?='*[-=+@\t\r])")


def export_bets(bets: Sequence[LoggedBet]) -> bytes:
    """The bets as CSV, with their result, profit and closing line value for a reader's sake."""
    rows = []
    for bet, graded in zip(bets, grade(bets)[_GRADED].to_dict("records"), strict=True):
        own = _cells(bet, _BET) | {str(name): value for name, value in graded.items()}
        for leg in bet.legs:
            selection = _cells(leg.selection, _SELECTION) if leg.selection else {}
            rows.append(own | _cells(leg, _LEG) | selection)
            own = {MARK: bet.id}
    return to_csv(pd.DataFrame(rows, columns=COLUMNS, dtype=object))


def exported_bet(rows: Sequence[Mapping[str, str]], decimal_commas: bool) -> LoggedBet:
    """The bet in the rows that share an id, each of which is its cells by header."""

    def values(row: Mapping[str, str], kind: Any, columns: Mapping[str, str], **known: Any) -> dict[str, Any]:
        """The filled cells of a dataclass's fields, each as the type that it is declared to be."""
        for each in fields(kind):
            if text := row.get(columns.get(each.name, ""), ""):
                try:
                    known[each.name] = _value(text, str(each.type), decimal_commas)
                except ValueError as error:
                    raise SportsRegError(f"“{text[:40]}” cannot be its {columns[each.name]}.") from error
        return known

    legs = []
    for row in rows:
        selection = Selection(**values(row, Selection, _SELECTION)) if row.get("market") else None
        legs.append(Leg(**values(row, Leg, _LEG, pick=""), selection=selection))
    first = next((row for row in rows if row.get("stake")), rows[0])
    bet = LoggedBet(tuple(legs), **values(first, LoggedBet, _BET, odds=None, stake=None, placed=None))
    # A result that nothing else in the row accounts for has been typed in since.
    graded = bet.result or bet.file_result or any(leg.result or leg.home_score is not None for leg in legs)
    typed = result_in(first.get("result", ""))
    return replace(bet, file_result=typed) if typed in SHARES and not graded else bet


def _cells(value: object, columns: Mapping[str, str]) -> dict[str, object]:
    def cell(field: object) -> object:
        if isinstance(field, tuple):
            field = ", ".join(map(str, field))
        if isinstance(field, datetime):
            return field.isoformat()
        return _GUARDED.sub("''", field) if isinstance(field, str) else field

    return {column: cell(getattr(value, name)) for name, column in columns.items()}


def _value(text: str, kind: str, decimal_commas: bool) -> object:
    if kind.startswith("tuple[float"):
        # A comma with no space after it is a spreadsheet's decimal mark.
        return tuple(float(each.replace(",", ".")) for each in text.split(", "))
    if kind.startswith("tuple[str"):
        return tuple(_GUARDED.sub("", text).split(", "))
    if kind.startswith("float"):
        if pd.isna(value := number(tidy(text).translate(SWAP_MARKS) if decimal_commas else text)):
            raise ValueError(text)
        return value
    if kind == "bool":
        return bool(("false", "true").index(text.strip().lower()))
    if kind.startswith("datetime"):
        time = datetime.fromisoformat(text.strip())
        return time.replace(tzinfo=time.tzinfo or UTC)
    return _GUARDED.sub("", text)
