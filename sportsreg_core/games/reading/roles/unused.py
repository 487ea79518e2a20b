"""Accounts for the columns that got no role: each has a reason, and one that may matter is asked about."""

import re

import numpy as np

from sportsreg_core.games.matching.times import clock_hours
from sportsreg_core.games.reading import values
from sportsreg_core.games.reading.roles.guess import SPLIT, Guess
from sportsreg_core.games.reading.roles.prices import PRICE_ROLES, is_prices
from sportsreg_core.games.reading.roles.scores import COUNT, TWO_COUNTS
from sportsreg_core.games.reading.roles.sheet import BY_TEAM, ROLES, SCORES, Sheet
from sportsreg_core.games.reading.roles.stats import is_game_fact, is_id
from sportsreg_core.games.reading.vocabulary import KNOWN_HEADERS, key, means, mentions
from sportsreg_core.words import listed

_UNKNOWN = "nothing says what it holds"
_SPARE = "it is an id or a detail, or another column has its role"


def reason_unused(guess: Guess, header: str) -> str:
    """Why a column has no role."""
    if header in guess.unused or not guess[header].sample:
        return guess.unused.get(header, "it is empty")
    if guess.layout.only:
        return f"the layout of {guess.layout.name} has no use for it"
    known = key(header) in KNOWN_HEADERS or is_id(header) or is_game_fact(header)
    return _SPARE if known and not means("unnamed", header) else _UNKNOWN


def account_for_columns(sheet: Sheet) -> None:
    """Note the unused columns. Ask if there are no teams, or if one looks like a score, line or price."""
    for reason in dict.fromkeys(why for why in sheet.unused.values() if why != SPLIT):
        headers = ", ".join(f'"{header}"' for header, why in sheet.unused.items() if why == reason)
        sheet.note(f"not used, as {reason}: {headers}.")
    if not sheet.has_teams:
        cause = "no games were found in it, because no columns name the teams."
        advice = "Name them home and away (or team and opponent), or say what each column is."
        raise sheet.question(f"{cause} Its headers are {listed(sheet.columns)}. {advice}", "columns")
    if (player := sheet.header("player")) and not sheet.headers("date", "week", "season", "game_id"):
        played = key(sheet.header("game_number") or "g") in ("g", "gp")
        if played and len(sheet[player].texts) == len(sheet.rows):
            raise sheet.error("it has each player's totals. Give a row for each of their games.")
    offers = sheet.headers("selection", "price")
    if sheet.layout.only or player or (sheet.is_bare and not offers):
        return
    unread = [header for header, reason in sheet.unused.items() if reason in (_UNKNOWN, _SPARE)]
    if scores := sheet.headers(*SCORES):
        _ask_about_league_points(sheet, scores)
    elif not offers:
        _ask_about_scores(sheet, unread)
    _ask_about_prices(sheet, unread, bool(scores))


def _ask_about_prices(sheet: Sheet, unread: list[str], has_results: bool) -> None:
    """In a sheet of prices any unread line or price matters. Beside results, only the first of its kind."""
    roles = {*sheet.roles.values()} & {*PRICE_ROLES}
    stats = [] if has_results else sheet.headers(*(f"{side}_stat" for side in sheet.shape))
    for header in [] if sheet.header("spread_or_total") else unread + stats:
        column, side = sheet[header], sheet.shape[bool(re.search("away|visit|road|opp|2$", key(header)))]
        kinds = {"line": "spread", "total": "total", "price": f"{side}_moneyline"}
        named = [kind for kind in kinds if header in unread and means(f"like_a_{kind}", header)]
        kind = named[0] if named else "price" if is_prices(column) else None
        if kind is None or header in sheet.chosen or is_id(header):
            continue
        is_further = any(role.endswith(kinds[kind].rpartition("_")[2]) for role in roles)
        is_another = is_further or mentions("not_the_market", header) or header in stats
        if not is_another or (is_prices(column) and not has_results):
            cause = f'"{header}" looks like a {kind}, but its header or its cells leave in doubt whose it is.'
            _ask(sheet, cause, {header: kinds[kind]}, readable=column.is_numeric(values.line_in))


def _ask_about_scores(sheet: Sheet, unread: list[str]) -> None:
    for header in unread:
        if means("result", header) and sheet[header].is_numeric():
            cause = f'"{header}" seems to be the winning margin, but no columns have the scores. Add them.'
            _ask(sheet, cause, {header: "model_margin"})
    # Two columns of small counts, in a table with no scores, are its scores under other names.
    stats = sheet.headers(*(f"{side}_stat" for side in sheet.shape))
    counts = [header for header in stats if sheet.shape != BY_TEAM and re.search("score|tally", key(header))]
    likely = [each for each in unread if sheet.unused[each] == _UNKNOWN or means("like_a_score", each)]
    counts += [header for header in likely if sheet[header].mostly(COUNT.match)]
    if len(counts := [header for header in counts if header not in sheet.chosen]) >= 2:
        order = list(sheet.teams_in_order.values())
        by_name = ["away" if re.search("away|visit|road", key(each)) else "home" for each in counts[:2]]
        sides = by_name if {*by_name} == {*sheet.shape} else order if len(order) == 2 else list(sheet.shape)
        cause = f'no scores were found, though "{counts[0]}" and "{counts[1]}" may be scores.'
        _ask(sheet, cause, {header: f"{side}_score" for header, side in zip(counts, sides, strict=False)})
    for header in unread:
        sample = [text for text in sheet[header].sample if np.isnan(clock_hours(text))]
        named = means("like_a_score", header) and any(re.search(r"\d", text) for text in sample)
        if (named or sheet[header].mostly(TWO_COUNTS.match)) and not mentions("not_a_score", header):
            advice = 'Write 2-1 under "Score", and for Gaelic goals and points, each team\'s total.'
            cause = f'"{header}" looks like the scores, but cannot be read. {advice}'
            _ask(sheet, cause, {header: "ignore"}, readable=False)
    has_figures = re.search("_stat|spread|moneyline|model|forecast", " ".join(sheet.roles.values()))
    if (outcome := sheet.headers("outcome", "winner")) and not has_figures:
        advice = "Add them, or use a table of each team's wins and losses."
        raise sheet.error(f'"{outcome[0]}" says who won, but no column has the scores. {advice}')


def _ask_about_league_points(sheet: Sheet, headers: list[str]) -> None:
    """Results that are only ever 3-0, 1-1 or 0-3 are the points for a win and a draw."""
    if len(headers) == 2 and re.search("points|pts", key(headers[0])) and headers[0] not in sheet.chosen:
        scores = np.sort(sheet.scores, axis=0)
        results = {(low, high) for low, high in scores.T[~np.isnan(scores[1])][:200].tolist()}
        if scores.shape[1] >= 3 and results and (results <= {(0, 3), (1, 1)} or results <= {(0, 2), (1, 1)}):
            cause = f'"{headers[0]}" and "{headers[1]}" look like league points, and not scores.'
            _ask(sheet, cause, {header: sheet.roles[header] for header in headers})


def _ask(sheet: Sheet, cause: str, roles: dict[str, str], *, readable: bool = True) -> None:
    taken = " and ".join(f'"{header}" for: {ROLES[role].lower()}' for header, role in roles.items())
    options = {f"take {taken}": roles} if readable else {}
    raise sheet.question(cause, "columns", options | {"leave it out": dict.fromkeys(roles, "ignore")})
