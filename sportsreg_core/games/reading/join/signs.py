"""Settles which way each column of lines points: by the user's word, by evidence, or by the layout."""

from collections.abc import Sequence
from dataclasses import replace
from math import nan

import numpy as np

from sportsreg_core.games.audit import direction_shown
from sportsreg_core.games.quotes import UNNAMED_BOOK
from sportsreg_core.games.reading.choices import Sign, chosen_sign
from sportsreg_core.games.reading.games.game_set import MARGINS, GameSet, LineColumn, filled_in
from sportsreg_core.games.reading.roles.sheet import BY_TEAM, MODEL_KINDS
from sportsreg_core.games.reading.vocabulary import key, means
from sportsreg_core.games.teams import team_name
from sportsreg_core.stats import Floats
from sportsreg_core.words import shortened

# A favourite is clear at about -125, or where the two ways to read a line are this many SDs apart.
_CLEAR_PRICES, _CLEAR_LINES = 0.3, 0.3
_SIGNS: dict[int, Sign] = {-1: "negative", 1: "positive"}


def settle_lines(games: GameSet, earlier: int) -> GameSet:
    """The games with their lines as margins for the home side, as the first `earlier` columns were before."""
    count, facts, lines, signs = len(games), games.facts, list(games.lines), {}
    known = market = facts.get("market_margin", np.full(count, nan))
    prices = np.full((count, 2), nan)
    for line in (line for line in lines[earlier:] if "draw" in line.odds):
        prices = filled_in(prices, count, line.game, np.c_[line.odds["home"], line.odds["away"]])
    listed = np.stack([facts.get(f"{side}_moneyline", known * nan) for side in ("home", "away")], axis=1)
    prices = np.where(np.isnan(prices), listed, prices)
    evidence = [np.log(prices[:, 1] / prices[:, 0]), facts["home_score"] - facts["away_score"]]
    for at, line in enumerate(lines[earlier:], earlier):
        line = replace(_as_own_line(line, known), values=np.where(line.game < 0, nan, line.values))
        clues = [each[line.game] for each in (market, *evidence)]
        if line.target == "win_probability" and not line.settled and _shown(line.values - 0.5, clues) < 0:
            line = replace(line, values=1 - line.values)
            cause = "runs against the prices or results, so it was taken for the other team's."
            line.sheet.note(f'"{line.header}" {cause} Put "home" or "away" in its header to say whose it is.')
        if line.target in MARGINS and not np.isnan(line.values).all():
            # Books that share a column share its sign.
            if line.header not in signs:
                signs[line.header] = None if line.settled else _sign(games, line, clues)
            # In a cell such as "+3 (-115)" under "Spread", the price is for whomever the line is.
            sign = signs[line.header]
            is_plain = line.is_spread and line.sheet.roles[line.header] == "spread"
            if sign == "positive" and is_plain and (line.sheet.lines[line.header].price > 1).any():
                line = replace(line, odds={"home": line.odds["away"], "away": line.odds["home"]})
            line = replace(line, values=line.values * (-1 if sign == "negative" else 1) + 0.0)
            quoted, meanings = _read_back(games, line)
            line.sheet.assume("spread_sign", sign, line.header, readback=f"{quoted}: {meanings['positive']}.")
        market = filled_in(market, count, line.game, line.values) if line.is_spread else market
        lines[at] = line
    return replace(games, lines=tuple(lines)).with_facts(market_margin=market)


def _as_own_line(line: LineColumn, market: Floats) -> LineColumn:
    """A plain "line" for games that already have the market's, and unlike it, is its author's own."""
    sheet, header = line.sheet, line.header
    is_plain = line.is_spread and line.name is UNNAMED_BOOK and means("anyones_line", header)
    if not is_plain or sheet.layout.name or sheet.headers(*MODEL_KINDS) or header in sheet.chosen:
        return line
    off = np.abs(line.values) - np.abs(market[line.game])
    off = off[~np.isnan(off) & (line.game >= 0)]
    if len(off) < max(1, np.sum(~np.isnan(line.values)) / 2) or np.mean(off == 0) >= 0.9:
        return line
    sheet.note(f"these games already have the market's line, so \"{header}\" was taken as a model's.")
    sheet.assume("columns", "model_line", header)
    return replace(line, target="fair_margin", name=header, odds={})


def _shown(values: Floats, clues: Sequence[Floats]) -> int:
    return next(filter(None, (direction_shown(values, clue) for clue in clues)), 0)


def _unanimous(line: LineColumn, clues: Sequence[Floats]) -> Sign | None:
    """The sign by which the market's few lines agree with every clear favourite of other prices and lines."""
    market, prices, _ = clues
    favourites = [np.where(np.abs(prices) >= _CLEAR_PRICES, prices, nan)]
    # A run line is 1.5 however even the game.
    if (sport := line.sheet.sport).margin_sd and not sport.fixed_handicap:
        apart = 2 * np.minimum(np.abs(line.values), np.abs(market))
        favourites.append(np.where(apart >= _CLEAR_LINES * sport.margin_sd, market, nan))
    votes = set(np.nan_to_num(np.sign(line.values * favourites)).flat) - {0}
    return _SIGNS[int(votes.pop())] if len(votes) == 1 else None


def _sign(games: GameSet, line: LineColumn, clues: Sequence[Floats]) -> Sign:
    sheet, header, by_model = line.sheet, line.header, line.target in MODEL_KINDS.values()
    usual = (sheet.layout.model_sign if by_model else None) or sheet.layout.sign
    usual = usual or ("positive" if "margin" in key(header) else None)
    # A named book's line is as the book prints it, but only a header or a row can say for whom.
    if line.is_spread and line.name is not UNNAMED_BOOK and not usual:
        usual = "negative" if sheet.shape == BY_TEAM or sheet.roles[header] != "spread" else None
    # A model may really be worse than useless, so results never overrule its publisher.
    is_declared = sheet.layout.exact or (by_model and line.name != header)
    if sign := chosen_sign(sheet.choices, header) or (usual if is_declared else None):
        return sign
    sign = _SIGNS.get(_shown(line.values, clues), usual)
    if usual not in (None, sign):
        sheet.note(f'"{header}" has the opposite sign from its usual one, to judge by results and prices.')
    # Seasons pasted together from two sources may not point the same way.
    seasons = games.facts["season"][line.game]
    parts = {season: seasons == season for season in np.unique(seasons)[-200:]}
    found = {_shown(line.values[at], [clue[at] for clue in clues]): season for season, at in parts.items()}
    if 1 in found and -1 in found and not by_model:
        cause = f'"{header}" is positive for the favourite in {found[1]:.0f} and negative in {found[-1]:.0f}.'
        raise sheet.error(f"{cause} Give every season the same sign, or put them in separate files.")
    if sign is None and not by_model:
        sign = _unanimous(line, clues)
    if sign is None and np.nanmax(np.abs(line.values)) > 0:
        quoted, meanings = _read_back(games, line)
        cause = f"{quoted}, and nothing settles which team that sign favours."
        raise sheet.question(cause, "spread_sign", {words: {header: way} for way, words in meanings.items()})
    return sign or "positive"


def _read_back(games: GameSet, line: LineColumn) -> tuple[str, dict[Sign, str]]:
    """The first cell with a clear favourite, and in words what its value means with each sign."""
    sheet, sizes = line.sheet, np.nan_to_num(np.abs(line.values), nan=-1)
    row = int(np.argmax(sizes >= min(3, sizes.max())))
    quoted = f'"{line.header}" is {shortened(sheet[line.header].cells[row].as_py())} in row {sheet.rows[row]}'
    sides = ("home", "away") if line.values[row] >= 0 else ("away", "home")
    one, other = (team_name(sheet.sport.name, games.facts[side][line.game[row]]) for side in sides)
    by = f"favoured by {round(sizes[row], 2):g} over"
    return quoted, {"negative": f"{other} {by} {one}", "positive": f"{one} {by} {other}"}
