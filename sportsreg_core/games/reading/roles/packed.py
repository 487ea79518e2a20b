"""Splits cells that hold several facts, such as "BOS @ NYK", "W 24-17" or a game's id, into columns."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

import pyarrow as pa

from sportsreg_core.games.league import League
from sportsreg_core.games.reading import vocabulary
from sportsreg_core.games.reading.roles.guess import SPLIT, Guess
from sportsreg_core.games.reading.tables.table import TextColumn, TextTable
from sportsreg_core.games.reading.values import is_missing, written_date
from sportsreg_core.games.reading.vocabulary import SYNONYMS, TEAM_HEADERS, key, means, pattern, says

_OPTIONAL = ("site", "outcome", "ties", "ending")


def with_teams_of_ids(table: TextTable, league: League | None) -> tuple[TextTable, dict[str, str]]:
    """Rows that give only the id of a league's game get its teams and day. Also the new columns' roles."""
    team_headers = set(map(key, table.columns)) & TEAM_HEADERS
    if league is None or len(team_headers) > 1:
        return table, {}
    # A league's ids may be as plain as 1, 2 and 3, so numbers need a header that says what they are.
    id_headers, ids = (*SYNONYMS["game_id"], "game"), league.games.index
    likely = (each for each in table.columns if key(each) in id_headers or not table[each].is_numeric())
    if not (keyed := next((header for header in likely if table[header].mostly(ids.__contains__)), None)):
        return table, {}
    # Beside a column of teams, each row is one team's.
    roles = ["season", "week", "date"] + ([] if team_headers else ["home", "away"])
    games = league.games[roles].astype("str").reindex(table.text(keyed)).dropna(axis=1, how="all").fillna("")
    cells = {f"{keyed}: {role}": pa.array(games[role], pa.string()) for role in games}
    return table.with_columns(cells), dict(zip(cells, games.columns, strict=True)) | {keyed: "known_id"}


def unpack(guess: Guess) -> None:
    """Add a column for each part of the packed ones, which are then spent."""
    headers = [] if guess.layout.exact else list(guess.columns)
    names = [key(guess.title(header)) for header in headers]
    for at, (header, name) in enumerate(zip(headers, names, strict=True)):
        # A column with no header between two teams is their score.
        if means("unnamed", name) and len({*map(key, headers[at - 1 : at + 2 : 2])} & TEAM_HEADERS) == 2:
            name = "score"
        # Two columns called "Score" hold a team's each, whatever they look like.
        if (name == "score" and names.count(name) > 1) or guess.chosen.get(header) in ("ignore", "known_id"):
            continue
        for rule in (*guess.layout.packed, *vocabulary.COLUMNS["packed"]):
            for role, cells in _split(guess, header, rule) if name in rule["headers"] else ():
                guess.columns[part := f"{header}: {role.replace('_', ' ')}"] = TextColumn(cells)
                guess.unpacked.setdefault(role, part)
                if not (rule.get("keep") or header in guess.chosen):
                    guess.unused[header] = SPLIT


def _split(guess: Guess, header: str, rule: Mapping[str, Any]) -> Iterator[tuple[str, pa.Array]]:
    """The role and the cells of each of the pattern's groups, if the column bears the pattern out."""
    form = re.compile(rule["pattern"], re.IGNORECASE)
    texts = [text[:200] for text in guess[header].texts]
    if rule.get("counts"):
        texts = _without_fixtures(texts)
        texts = [text if form.fullmatch(text) else _as_typed(guess, header, text) for text in texts]
    sample = [text for text in texts[:: len(texts) // 60 + 1] if not is_missing(text)]
    sample = [text for text in sample if not (means("no_result", text) or says("called_off", text))]
    marked = any(re.fullmatch(rule.get("needs", ".*"), text, re.IGNORECASE) for text in sample)
    if not marked or 2 * sum(bool(form.fullmatch(text)) for text in sample) < len(sample):
        return
    # A cell that does not fit is kept whole in the first part, so that its row is named.
    first = next((role for role in form.groupindex if role not in _OPTIONAL), "")
    split = [match.groupdict("") if (match := form.fullmatch(text)) else {first: text} for text in texts]
    for role in form.groupindex:
        typed, words = (each.get(role, "") for each in split), rule.get(role, {})
        if any(cells := [words.get(text.lower(), text) for text in typed]):
            yield role, pa.array(cells).take(guess[header].codes)


def _without_fixtures(texts: list[str]) -> list[str]:
    """A game to come has "v" or its start time for a score.

    A spreadsheet makes times of scores too: 27:24:00, or 1:00 for 1:0. So among scores with a colon 1:00 is
    one, and among high ones 19:45.
    """
    texts = [re.sub(r"^(\d+:\d\d):00$", r"\1", text) for text in texts]
    start = pattern("start_time")
    scores = [text for text in texts if re.fullmatch(r"\d+:\d+", text) and not start.fullmatch(text)]
    high = any(re.search(r":[1-9]\d", text) for text in scores)

    def is_start(text: str) -> bool:
        like_scores = re.fullmatch(r"0?\d:0\d", text) or (high and re.search(r":[1-9]\d$", text))
        return bool(start.fullmatch(text)) and not (scores and like_scores)

    return ["" if is_start(text) or means("fixture", text) else text for text in texts]


def _as_typed(guess: Guess, header: str, text: str) -> str:
    """A text as it was before a spreadsheet turned 2-1 into 2 January, and 3-0 into March 2000."""
    written = written_date(text) if re.fullmatch(r"\w{1,4}\.?[-/ ].{1,17}", text) else None
    if written is None or not written.settled:
        return text
    year, month, day = written.numbers
    if day == 0 or day > 31 or (day == 1 and 1930 <= year <= 2000):
        return f"{month}-{year % 100 if day == 1 else day}"
    if day == month or "made_dates" in guess.choices:
        return f"{day}-{month}" if guess.choices.get("made_dates") == "day_first" else f"{month}-{day}"
    cause = f'a spreadsheet turned column "{header}" into dates, such as "{text}". What was typed there?'
    ways = {f"{day}-{month}": "day_first", f"{month}-{day}": "month_first"}
    raise guess.question(cause, "made_dates", ways)
