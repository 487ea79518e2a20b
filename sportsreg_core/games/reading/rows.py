"""Leaves out the rows that are not games, and reads the facts of those that are: site, stage and score."""

import re
from math import nan

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from sportsreg_core.errors import DataError
from sportsreg_core.estimate import Bools, Floats
from sportsreg_core.games.reading import cells, limits
from sportsreg_core.games.reading.headers import ragged
from sportsreg_core.games.reading.layouts import Sport, key, pattern, words
from sportsreg_core.games.reading.roles import SIDES
from sportsreg_core.games.reading.seasons import read_calendar, starting_years
from sportsreg_core.games.reading.table import Table, Texts
from sportsreg_core.games.teams import team_name

_FIRST_COUNT = 20_000
_NUMBERED_WEEK = re.compile(
    r"(?i)(?:(?:match|game)? ?(?:week|wk|w|round|day|md|gw|regular season)\W*)?(\d{1,3})([.,]0*)?"
)


def keep_games(table: Table, shape: tuple[str, str]) -> None:
    _check_team_count(table, shape)
    if table.header(shape[1]):
        _check_for_unnamed_scores(table)
    scores = table.headers(*(f"{side}_score" for side in SIDES))
    called_off = cells.says(table, "status", "called_off") | cells.says(table, "remarks", "called_off")
    for header in scores:
        called_off |= table.column(header).map(
            lambda text: bool(pattern("called_off").match(key(text))), bool
        )
    if not table.header("status"):
        for header in scores:
            called_off &= np.isnan(table.column(header).map(cells.score))
    table.leave_out(called_off, "a game that was called off was left out.")
    exhibition = cells.says(table, "stage", "exhibition")
    if header := table.header("week"):
        exhibition |= table.column(header).map(
            lambda text: (
                len(text) > 1 and bool(pattern("exhibition").match(key(text))) and not text[0].isdigit()
            ),
            bool,
        )
    table.leave_out(exhibition, "preseason and exhibition games were left out.")

    teams = table.headers(*shape)
    nobody = np.zeros(len(table.rows), bool)
    nameless = [table.column(header).map(lambda text: not text, bool) for header in teams] or [nobody]
    no_game = np.any(
        [
            table.column(header).map(lambda text: bool(pattern("no_game").match(key(text))), bool)
            for header in teams + table.headers("date", "week", "game_number")
        ],
        axis=0,
    )
    scored = np.any([cells.filled(table, header) for header in scores] or [no_game & False], axis=0)
    # TBA and TBD are also codes for Tampa Bay, but a team that is still to be decided has no score.
    no_game |= ~scored & np.any(
        [table.column(header).map(lambda text: text.upper() in ("TBA", "TBD"), bool) for header in teams],
        axis=0,
    )
    dated = cells.filled(table, header) if (header := table.header("date")) else ~np.all(nameless, axis=0)
    for header, blank in zip(teams, nameless, strict=False):
        table.refuse(
            blank & scored & dated & ~no_game, header, "names no team. Fill it in, or remove the row."
        )
    _check_short_rows(
        table, scored | (not scores and len(teams) == 1), np.any(nameless, axis=0) & dated & ~no_game
    )
    table.leave_out(
        no_game | np.any(nameless, axis=0),
        "a row that is not a game, such as a bye or a total, was left out.",
    )
    if not len(table.rows):
        raise DataError(
            f"{table.name}: there are no games in it. It needs a row for each game, with its teams."
        )


def _check_team_count(table: Table, shape: tuple[str, str]) -> None:
    """A first count, on the top of the file, so that a huge one is refused before all its cells are read."""
    cells = {header: column[:_FIRST_COUNT] for header, column in table.cells.items()}
    names = [pc.utf8_lower(pc.utf8_trim_whitespace(cells[header])) for header in table.headers(*shape)]
    teams = pa.concat_arrays([pa.array([], pa.string()), *names]).dictionary_encode()
    if len(teams.dictionary) > limits.MAX_TEAMS + 1 and len(table.rows) > _FIRST_COUNT:
        top = Table(table.name, cells, table.rows[:_FIRST_COUNT], table.choices, roles=dict(table.roles))
        labels, days, _ = read_calendar(top, None)
        seasons = np.nan_to_num(np.where(np.isnan(labels), starting_years(days, None), labels))
        counts = pd.Series(teams.indices).groupby(np.tile(seasons, len(names))).nunique()
        limits.check_teams(table.name, counts.max())


def _check_short_rows(table: Table, has_figures: Bools, lacks_team: Bools) -> None:
    """A fixture may stop after its teams; in any other short row, nobody knows which cell is missing."""
    wrong = np.isin(table.rows, table.short_rows) & (has_figures | lacks_team)
    if wrong.any():
        raise ragged(table, int(table.rows[wrong.argmax()]), "fewer cells than the header")


def read_site(table: Table, shape: tuple[str, str]) -> tuple[Floats, Bools]:
    """1 where the row's first side is at home, -1 where it is away, 0 if unknown; and the neutral sites."""
    marks = np.full(len(table.rows), nan)
    if header := table.header("site"):
        column = table.column(header)
        marks = column.map(_site)
        table.refuse(
            np.isnan(marks) & cells.filled(table, header),
            header,
            "is not home, away or neutral. Write H, A or N.",
        )
        # Where only the trips are marked, an empty cell is a home game.
        marks[np.isnan(marks)] = nan if (marks == 1).any() else 1
    neutral = marks == 0
    if header := table.header("neutral"):
        neutral |= cells.flags(table, header)
    return np.ones(len(marks)) if shape[0] == "home" else np.nan_to_num(marks), neutral


def _site(text: str) -> float:
    word = key(text) or text
    if word in words("neutral"):
        return 0
    if word in words("at_home") | words("yes"):
        return 1
    return -1 if word in words("away") | words("no") else nan


def read_stage(table: Table) -> tuple[Floats, Floats, Floats]:
    """Each row's week; the place of a named playoff round among the rounds; and 1, 0 or NaN for playoffs."""
    weeks, rounds, playoff = np.full((3, len(table.rows)), nan)
    if header := table.header("week"):
        column = table.column(header)
        weeks = column.map(lambda text: int(match[1]) if (match := _NUMBERED_WEEK.fullmatch(text)) else nan)
        named = np.isnan(weeks) & cells.says(table, "week", "playoff")
        table.note(f'"{header}" is not a week.', np.isnan(weeks) & ~named & cells.filled(table, header))
        if named.any():
            rounds, playoff = np.where(named, column.codes, nan), named.astype(float)
    flagged = [cells.flags(table, header) for header in table.headers("playoff")]
    flagged += [~cells.flags(table, header) for header in table.headers("regular")]
    if header := table.header("stage"):
        flagged.append(cells.filled(table, header) & ~cells.says(table, "stage", "regular"))
    if flagged:
        playoff = np.any([*flagged, playoff == 1], axis=0).astype(float)
    return weeks, rounds, playoff


def read_score(table: Table, header: str) -> Floats:
    scores = cells.whole_numbers(table, header, "a score", cells.score)
    scores[cells.says(table, "status", "not_played")] = nan
    return scores


def check_scores(table: Table, first: Floats, second: Floats, shape: tuple[str, str]) -> None:
    """Refuses half a result, and turns round one that is written winner first, as in "L 24-17"."""
    headers = table.headers(*(f"{side}_score" for side in SIDES))
    if len(headers) == 1 and not (np.isnan(first).all() and np.isnan(second).all()):
        raise DataError(
            f"{table.name}: \"{headers[0]}\" has one side's score, and no column has the other's. Add it, or say "
            f'which it is with columns={{"its header": "{shape[int(np.isnan(second).all())]}_score"}}.'
        )
    for header in headers:
        half = (np.isnan(first) != np.isnan(second)) & ~cells.filled(table, header)
        table.refuse(half, header, "leaves the game with one score. Give both, or neither for a coming game.")
    if headers:
        problem = "is the score of a side that nothing in this row names. Check which columns are the scores."
        table.refuse(np.isnan(first) != np.isnan(second), headers[0], problem)
    if shape[0] == "winner" and headers:
        table.refuse(
            first < second, headers[0], "gives the winner fewer points than the loser. Correct the row."
        )
    if shape[0] == "team" and (outcome := table.header("outcome")) and headers:
        won = table.column(outcome).map(lambda text: {"w": 1, "l": -1}.get(text[:1].lower(), 0))
        backwards = won * (first - second) < 0
        if (first[won != 0] >= second[won != 0]).all():
            first[backwards], second[backwards] = second[backwards], first[backwards]
        else:
            table.note(f'"{outcome}" disagrees with the score, which was kept.', backwards)


def blank_coming_games(
    table: Table, first: Floats, second: Floats, when: Floats, sport: Sport | None
) -> None:
    """Some schedules write 0-0 for a game to come. In the known leagues nothing after the last result is that."""
    nil = first + second == 0
    if sport and nil.any():
        coming = nil & ~(when < np.nanmax(when[first + second > 0], initial=-np.inf)) | (
            nil & (sport.points[0] > 1)
        )
        table.note("0-0 was taken for a game that has not been played.", coming)
        first[coming] = second[coming] = nan


def played_elsewhere(table: Table, hosts: Texts, sport: Sport | None) -> Bools:
    """A remark such as "at O2 Arena (Prague CZ)" that does not name the home team's city."""
    elsewhere = np.zeros(len(hosts), bool)
    if sport and (header := table.header("remarks")):
        remarks = table.text(header)
        for row in np.flatnonzero(table.column(header).map(lambda text: text.startswith("at "), bool)):
            elsewhere[row] = key(team_name(sport.name, hosts[row]).split()[0]) not in key(remarks[row])
        table.note("the remark puts the game in another city, so the site was taken as neutral.", elsewhere)
    return elsewhere


def _check_for_unnamed_scores(table: Table) -> None:
    """Two columns of small counts in a table with no scores, lines or stats are its scores, under other names."""
    if any(
        role.endswith(("_score", "_stat", "spread", "moneyline")) or role.startswith("model")
        for role in table.roles.values()
    ):
        return
    chosen = table.choices.get("columns", {})
    counts = [
        header
        for header in table.headers("ignore")
        if header not in chosen
        and not pattern("not_a_stat").search(key(header))
        and (sample := table.column(header).sample())
        and all(re.fullmatch(r"\d{1,3}", text) for text in sample)
    ]
    if len(counts) >= 2:
        raise DataError(
            f'{table.name}: no scores were found, though "{counts[0]}" and "{counts[1]}" may be scores. Name them '
            'home_score and away_score, or say what each column is (in Python, columns={"its header": "home_score"}).'
        )
