"""Decides what each column is: by the user's word, a publisher's layout, synonyms, and then its contents."""

import re
from collections.abc import Iterable
from math import isfinite

import numpy as np
import pyarrow as pa

from sportsreg_core.errors import DataError
from sportsreg_core.games.reading import cells
from sportsreg_core.games.reading.dates import clock_hours, is_dated
from sportsreg_core.games.reading.layouts import (
    Layout,
    key,
    pattern,
    publishers,
    rules,
    side_words,
    synonyms,
    words,
)
from sportsreg_core.games.reading.roles import MODEL_KINDS, ROLES, SHAPES, SIDES, can_repeat, shape_of
from sportsreg_core.games.reading.stats import guess_stat_roles
from sportsreg_core.games.reading.table import Table, listed

_RECORD = ("wins", "losses", "ties", "overtime_losses")
_STAGES = ("regular", "playoff", "exhibition")


def assign_roles(table: Table) -> None:
    """Give every column a role in `table.roles`."""
    keys = {key(header) for header in table.cells}
    table.layout = next((layout for layout in publishers() if keys.issuperset(layout.needs)), Layout())
    unpacked = _unpack(table)
    _take_chosen(table)
    by_key = _by_key(table)
    for role, headers in table.layout.roles.items():
        _take(table, role, (header for name in headers for header in by_key.get(name, [])))
    for role, expression in table.layout.patterns.items():
        for header in table.cells:
            if re.fullmatch(expression, header, re.IGNORECASE) and table.column(header).sample():
                table.roles.setdefault(header, role)

    candidates = {
        role: [header for name in names if name in by_key for header in by_key[name]]
        for role, names in synonyms().items()
    }
    for role, header in unpacked.items():
        candidates.setdefault(role, []).append(header)
    _take_teams(table, candidates, by_key)
    shape = shape_of(table.roles.values())
    # A side's score or price means nothing unless a column says which team that side is.
    sides = {*(shape or ()), *(side for pair in SHAPES if {*pair} & {*table.roles.values()} for side in pair)}
    if shape == SHAPES[1] and "opponent" in table.roles.values():
        sides |= {"home", "away"}
    for role, headers in candidates.items():
        side = role.partition("_")[0]
        if role in ROLES and role not in (*SIDES, *_RECORD) and (side in sides or side not in SIDES):
            _take(table, role, (header for header in headers if _fits(table, header, role)))
    if shape:
        _take_plain_scores(table, shape, candidates, by_key)
        _take_by_contents(table, shape, candidates)
        if not table.layout.only:
            _take_models(table)
            table.roles |= guess_stat_roles(table, shape)
    table.roles = {header: table.roles.get(header, "ignore") for header in table.cells}


def _by_key(table: Table) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for header in table.cells:
        if table.groups.get(header, ("ungrouped",))[0]:  # the number on a repeated header is not the file's
            found.setdefault(key(header), []).append(header)
    for header, (group, title) in table.groups.items():
        if not any(key(group) in side_words(side) for side in SIDES):
            found.setdefault(key(title), []).append(header)
    return found


def _take(table: Table, role: str, headers: Iterable[str]) -> None:
    if can_repeat(role) or role not in table.roles.values():
        header = next((header for header in headers if header not in table.roles), None)
        if header is not None:
            table.roles[header] = role


def _take_chosen(table: Table) -> None:
    for header, role in table.choices.get("columns", {}).items():
        if role not in ROLES:
            raise DataError(f'"{role}" is not a role for a column. Choose from {", ".join(ROLES)}.')
        if header in table.cells:
            if not can_repeat(role) and (other := table.header(role)):
                raise DataError(f'{table.name}: "{other}" and "{header}" cannot both be {role}. Choose one.')
            table.roles[header] = role


def _unpack(table: Table) -> dict[str, str]:
    """Split cells such as "BOS @ NYK" or "W 24-17" into columns of their own; returns their headers by role."""
    unpacked: dict[str, str] = {}
    for header in list(table.cells):
        name = key(table.groups.get(header, ("", header))[1])
        for packed in rules("layouts/columns")["packed"]:
            if name not in packed["headers"]:
                continue
            column, expression = table.column(header), re.compile(packed["pattern"], re.IGNORECASE)
            sample = [text for text in column.sample() if len(text) < 200]
            marked = any(re.fullmatch(packed.get("needs", ".*"), text, re.IGNORECASE) for text in sample)
            if not marked or 2 * sum(bool(expression.fullmatch(text)) for text in sample) <= len(sample):
                continue
            matches = [expression.fullmatch(text[:200]) for text in column.texts]
            for role in expression.groupindex:
                # A cell that does not fit is kept whole, so that its row is not passed over in silence.
                rest = "" if role in ("site", "outcome", "ties") else None
                texts = [
                    (match[role] or "") if match else text if rest is None else rest
                    for match, text in zip(matches, column.texts, strict=True)
                ]
                if any(texts):
                    unpacked.setdefault(role, f"{header}: {role.replace('_', ' ')}")
                    table.cells[f"{header}: {role.replace('_', ' ')}"] = pa.array(texts).take(column.codes)
            if "season" not in expression.groupindex and header not in table.choices.get("columns", {}):
                table.roles[header] = "ignore"
    return unpacked


def _take_teams(table: Table, candidates: dict[str, list[str]], by_key: dict[str, list[str]]) -> None:
    def is_text(header: str) -> bool:
        sample = table.column(header).sample()
        flags = all(key(text) in words("yes") | words("no") for text in sample) and any(
            len(text) > 1 for text in sample
        )
        return bool(sample) and not flags and not cells.is_numeric(table, header)

    for side in SIDES:
        _take(table, side, filter(is_text, candidates[side]))
    if not any({*shape} <= {*table.roles.values()} for shape in SHAPES):
        # Teams that go by number.
        for shape in SHAPES[:2]:
            if all(candidates[side] for side in shape) and not table.header("opponent"):
                for side in shape:
                    _take(table, side, candidates[side])
    if not shape_of(table.roles.values()):
        _take(table, "team", candidates["team"] + by_key.get("name", []) + by_key.get("player", []))
    shape = shape_of(table.roles.values()) or ()
    chosen = table.choices.get("columns", {})
    for side in ("home", "away", "team", "opponent"):
        header = table.header(side)
        if header and header not in chosen and side not in shape and side in ("home", "away"):
            del table.roles[header]


def _fits(table: Table, header: str, role: str) -> bool:
    """Whether a column's contents are what its header suggests."""
    if header in table.roles:
        return False
    sample = table.column(header).sample()
    if role == "date":
        return is_dated(table, header) or (bool(sample) and "date" in key(header))
    if role == "kickoff":
        return any(isfinite(clock_hours(text)) for text in sample)
    if role == "site":
        return _is_site(sample)
    if role == "stage":
        return bool(sample) and all(
            any(pattern(stage).match(key(text)) for stage in _STAGES) for text in sample
        )
    if role == "outcome":
        return bool(sample) and all(
            re.match(r"(?i)([wltd]|win|won|loss|lost|tie|draw)\b", text) for text in sample
        )
    if role == "game_number":
        return (
            cells.is_numeric(table, header)
            and len(table.groups.get(f"{header} (2)", ())) == 0
            and header not in table.groups
        )
    if role == "total" and key(header) == "total":
        # Some files give the points scored under this name, and those never end in a half.
        return bool((cells.numbers(table, header, cells.line) % 1 > 0).any()) or not _has_scores(table)
    if role.endswith(("quarterback", "coach")):
        return not cells.is_numeric(table, header)
    if role.endswith("_score") and len(key(header)) <= 2:
        return cells.is_numeric(table, header)
    return bool(sample) or role.endswith("_score")


def _is_site(sample: list[str]) -> bool:
    known = words("at_home") | words("away") | words("neutral") | words("yes") | words("no")
    return bool(sample) and 4 * sum((key(text) or text) in known for text in sample) >= 3 * len(sample)


def _has_scores(table: Table) -> bool:
    return any(role.endswith("_score") for role in table.roles.values())


def _take_plain_scores(
    table: Table, shape: tuple[str, str], candidates: dict[str, list[str]], by_key: dict[str, list[str]]
) -> None:
    """Scores whose headers name no side, such as PTS and PTS, go to the teams in the order of their columns."""
    order = list(table.cells)
    named = sorted(
        (side for side in shape if table.header(side)), key=lambda side: order.index(table.header(side) or "")
    )
    in_order = named if len(named) == 2 and shape != SHAPES[1] else list(shape)
    for side, role in zip(in_order, ("first_score", "second_score"), strict=True):
        _take(table, f"{side}_score", candidates.get(role, []))
    if shape == SHAPES[1] and not any(map(table.header, ("opponent", "site", "game_id", "opponent_score"))):
        return  # a table of each team's figures, where points are one more figure
    for word in rules("layouts/columns")["fields"]["score"]:
        headers = [header for header in by_key.get(word, []) if header not in table.roles]
        if len(headers) == 2 or (len(headers) == 1 and shape == SHAPES[1] and word != "g"):
            for side, header in zip(in_order, headers, strict=False):
                _take(table, f"{side}_score", [header])
    if table.header(shape[1]):
        for side in shape:
            bare = (header for word in side_words(side)[:2] for header in by_key.get(word, []))
            _take(table, f"{side}_score", (header for header in bare if cells.is_numeric(table, header)))
    if shape == SHAPES[1] and table.header("team_score"):
        _take(table, "opponent_score", by_key.get("pa", []))
    elif shape == SHAPES[1] and "pf" in by_key and "pa" in by_key:
        _take(table, "team_score", by_key["pf"])
        _take(table, "opponent_score", by_key["pa"])


def _take_by_contents(table: Table, shape: tuple[str, str], candidates: dict[str, list[str]]) -> None:
    free = [header for header in table.cells if header not in table.roles]
    unnamed = [header for header in free if pattern("id").search(key(header)) or not key(header)]
    samples = {header: table.column(header).sample() for header in unnamed}
    _take(table, "site", (header for header, sample in samples.items() if "@" in sample and _is_site(sample)))
    _take(table, "kickoff", (header for header in unnamed if _fits(table, header, "kickoff")))
    per_game = ("opponent", "date", "week", "game_number", "game_id")
    if shape == SHAPES[1] and not any(map(table.header, ("opponent", "game_id"))):
        teams = table.text(table.header("team") or "")
        once_each = (
            len(set(teams)) == len(teams) or not any(map(table.header, per_game)) or table.header("season")
        )
        has_record = all(
            any(cells.is_numeric(table, header) for header in candidates[role]) for role in _RECORD[:2]
        )
        by_game = any(map(table.header, ("date", "week"))) or (
            table.header("game_number") and key(table.header("game_number") or "") != "g"
        )
        if has_record and once_each and not (by_game and len(set(teams)) < len(teams)):
            for role in _RECORD:
                _take(table, role, (header for header in candidates[role] if cells.is_numeric(table, header)))


def _take_models(table: Table) -> None:
    """Columns that are named like a forecast; in a sheet with no results, any that look like one."""
    if not table.header("away") and not table.header("opponent") and not table.header("underdog"):
        return
    for header in table.cells:
        name = key(header)
        if header in table.roles or pattern("not_a_model").search(name) or pattern("id").search(name):
            continue
        named = any(pattern(kind).search(name) for kind in ("model", "model_probability"))
        if not (named or (table.header("home") and not _has_scores(table))):
            continue
        if pattern("model_probability").search(name) and cells.is_numeric(table, header):
            table.roles[header] = "model_probability"
        elif cells.is_numeric(table, header, lambda text: cells.line(text.rpartition(" ")[2])):
            values = table.column(header).map(lambda text: cells.line(text.rpartition(" ")[2]))
            low, high = np.nanmin(values), np.nanmax(values)
            percent = any("%" in text for text in table.column(header).sample())
            if percent or (0 < low < high < 1):
                table.roles[header] = "model_probability"
            elif (
                max(-low, high) < 70
                and (low < 0 < high or named)
                and table.groups.get(header, ("",))[0] == ""
            ):
                table.roles[header] = "model_margin" if pattern("model_margin").search(name) else "model_line"
    # The other side's chance, or line, says nothing more.
    models = table.headers(*MODEL_KINDS)
    for header in models:
        if is_second_side(header) and any(
            table.roles[other] == table.roles[header] and not is_second_side(other) for other in models
        ):
            table.roles[header] = "ignore"


def is_second_side(header: str) -> bool:
    return bool(re.search(r"away|road|visitor|^opp|prob2$", key(header)))


def no_games(table: Table) -> DataError:
    return DataError(
        f"{table.name}: no games were found in it, because no pair of columns names the teams. Its headers are "
        f"{listed(table.cells)}. Name them home and away (or team and opponent), or say what each is with "
        'columns={"its header": "home", ...}.'
    )
