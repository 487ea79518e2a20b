"""Leaves out the rows of a sheet that are not games, each with its reason."""

from collections.abc import Callable
from functools import partial

import numpy as np

from sportsreg_core.games.reading import values
from sportsreg_core.games.reading.choices import BadRows
from sportsreg_core.games.reading.roles.guess import SPLIT
from sportsreg_core.games.reading.roles.offers import read_offers
from sportsreg_core.games.reading.roles.sheet import SCORES, Sheet
from sportsreg_core.games.reading.tables.headers import LINE_UP
from sportsreg_core.games.reading.vocabulary import YES, key, means, says
from sportsreg_core.stats.estimate import Bools

_MOST_QUOTED = 20
_AWARD = 'To count it in the table, give the score that was awarded, with the word "forfeit".'


def keep_games(sheet: Sheet) -> Sheet:
    """The sheet with only the rows that are games, or a team's figures or record."""
    if sheet.headers("price", "selection"):
        offers = read_offers(sheet)
        unread = np.array([isinstance(offer, str) for offer in offers])
        if unread.all():
            raise sheet.error(f"{offers[0]} No row has a price.", sheet.rows[0])
        for nth, at in enumerate(np.flatnonzero(unread)):
            why = str(offers[at]) if nth < _MOST_QUOTED else "it was not understood."
            sheet.note(why, [at], left_out=True)
        sheet = sheet.without(unread)
    reasons: dict[str, Callable[[Sheet], Bools]] = {
        "you left it out.": lambda sheet: np.isin(sheet.rows, sheet.choices.get("exclude", [])),
        "a row for only a part of the game, or for one in play, was left out.": _parts_of_games,
        "a game that was called off was left out.": _called_off,
        "a preseason or exhibition game was left out.": _exhibitions,
        "a row that is not a game, such as a bye or a total, was left out.": _not_games,
        f"a forfeit or walkover with no winning score was left out. {_AWARD}": _unscored_forfeits,
        "a row with no date was left out.": _undated,
    }
    for reason, find in reasons.items():
        sheet = sheet.without(find(sheet), reason)
        if not len(sheet.rows):
            raise sheet.error(f"there are no games in it. In its last rows, {reason}")
    sheet.note("a forfeit counts in the table, and not in the ratings.", forfeits(sheet))
    return sheet


def filled_down(sheet: Sheet) -> Sheet:
    """People write a date or a round once, beside or above its first game."""
    for header in sheet.headers("date", "week"):
        blank = sheet.any([header], lambda text: text in ("", '"', "''", "〃", "ditto"))
        if blank[0] or not blank.any():
            continue
        is_game = sheet.any(sheet.headers(*sheet.shape), bool)
        blank &= is_game
        once = (np.diff(sheet[header].codes[~blank]) != 0).all() and blank.sum() >= max(2, len(blank) / 4)
        # Blanks that only follow the last date may be games that have none yet.
        between = not is_game[0] or blank[: np.flatnonzero(~blank)[-1]].any()
        ditto = (blank & sheet.any([header], bool)).any()
        if ditto or (once and between):
            above = np.maximum.accumulate(np.where(blank, 0, np.arange(len(blank))))
            sheet = sheet.with_columns({header: sheet[header].cells.take(above)})
            sheet.note(f'"{header}" was taken from the row above.', blank)
    return sheet


def forfeits(sheet: Sheet) -> Bools:
    """The rows whose status, remarks or score say that the game was awarded, and not played."""
    return sheet.saying("forfeit", "status", "remarks", "outcome", *SCORES)


def _scored(sheet: Sheet) -> Bools:
    return sheet.any(sheet.headers(*SCORES), lambda text: not values.is_missing(text))


def _parts_of_games(sheet: Sheet) -> Bools:
    parts = np.zeros(len(sheet.rows), bool)
    for header in sheet.columns:
        if whole := sheet.layout.keep.get(key(header)):
            parts |= sheet[header].map(key, object) != whole
    if sheet.headers("book", "price", "selection") and not sheet.headers(*SCORES):
        spare = [header for header, reason in sheet.unused.items() if reason != SPLIT]
        parts |= sheet.any(spare, partial(says, "part_of_game"))
        parts |= sheet.saying("part_of_game", "book", "selection", *sheet.shape)
        in_play = [header for header in spare if says("part_of_game", header.replace("_", " "))]
        parts |= sheet.any(in_play, lambda text: key(text) in YES)
    return parts


def _called_off(sheet: Sheet) -> Bools:
    """Beside a real score, a remark such as "postponed" tells of an earlier day, and "abandoned" does not."""
    called_off = sheet.saying("called_off", "remarks", *SCORES) & ~(sheet.scores > 0).any(axis=0)
    called_off |= sheet.saying("called_off", "status") | sheet.saying("unfinished", "remarks")
    return np.asarray(called_off & ~forfeits(sheet))


def _unscored_forfeits(sheet: Sheet) -> Bools:
    decided = np.ptp(scores, axis=0) > 0 if len(scores := sheet.scores) > 1 else scores.sum(axis=0) >= 0
    return np.asarray((forfeits(sheet) | sheet.meaning("no_result", *SCORES)) & ~decided)


def _exhibitions(sheet: Sheet) -> Bools:
    for header in sheet.headers("stage"):
        # S and 1 are the preseason at some sites and the season itself at others. Beside R, S is spring.
        marked = sheet.any([header], lambda text: len(text) == 1 and means("exhibition", text))
        if marked.mean() > 0.5 and "r" not in map(key, sheet[header].texts):
            problem = "could be the preseason or the regular season. Write PRE, REG or POST."
            sheet.refuse(marked, header, problem)
    by_week = sheet.any(sheet.headers("week"), lambda text: len(text) > 1 and means("exhibition", text))
    return by_week | sheet.meaning("friendly", "remarks", "division") | sheet.meaning("exhibition", "stage")


def _not_games(sheet: Sheet) -> Bools:
    teams, scored = sheet.headers(*sheet.shape), _scored(sheet)
    labelled = sheet.meaning("no_game", "date", "week", "game_number", *sheet.shape)
    # TBA and TBD are also codes for Tampa Bay, but a team that is still to be decided has no score.
    labelled |= ~scored & sheet.any(teams, lambda text: text.upper() in ("TBA", "TBD"))
    labelled |= ~sheet.any(teams, bool) & bool(teams)
    nameless = sheet.any(teams, lambda text: not text)
    is_meant = sheet.any(sheet.headers("date") or teams, bool) & ~labelled

    # A fixture may stop after its teams; in any other short row, nobody knows which cell is missing.
    needs_every_cell = (scored | nameless | sheet.is_bare) & is_meant
    if short := sheet.rows[np.isin(sheet.rows, sheet.short_rows) & needs_every_cell].tolist():
        raise BadRows(sheet.name, dict.fromkeys(short, f"it has fewer cells than the header. {LINE_UP}"))
    for header in teams:
        sheet.refuse((sheet.text(header) == "") & scored & is_meant, header, "names no team. Fill it in.")
    return labelled | nameless


def _undated(sheet: Sheet) -> Bools:
    """One game with no date would leave its whole season with no sure order."""
    if (header := sheet.header("date")) is None or sheet.headers("week", "game_number"):
        return np.zeros(len(sheet.rows), bool)
    sheet.refuse(~sheet[header].filled & _scored(sheet), header, "gives the game no date. Fill it in.")
    return ~sheet[header].filled
