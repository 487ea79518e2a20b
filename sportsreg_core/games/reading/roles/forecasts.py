"""Which columns are somebody's forecast: a line, an expected margin, a chance, or predicted scores."""

import re

import numpy as np
import pandas as pd

from sportsreg_core.games.reading import values
from sportsreg_core.games.reading.roles.guess import Guess
from sportsreg_core.games.reading.roles.sheet import MODEL_KINDS, SCORES, Sheet
from sportsreg_core.games.reading.roles.stats import is_id
from sportsreg_core.games.reading.vocabulary import SYNONYMS, key, means, mentions

# No sport's lines reach this; ratings and totals do.
_WIDEST_LINE = 70
# Models correlate with the market above 0.8; results, and parts of results, below 0.55.
_CLOSE_TO_MARKET = 0.7
_MARKETS_LINES = ("spread", "open_spread", "away_spread", "away_open_spread", "home_open_spread")


def take_models(guess: Guess) -> None:
    """Take the columns that are named like a forecast, and in a sheet of games any that behave like one."""
    if not guess.header(guess.shape[1]) or guess.headers("player", "price", "selection"):
        return
    free = [header for header in guess.free if not guess.layout.only or means("users_own", header)]
    roles = {header: role for header in free if (role := _role(guess, header))}
    # Predicted scores come one for each side, or are something else.
    predicted = [role for role in roles.values() if role.endswith("_forecast")]
    if not len(predicted) == len(set(predicted)) == 2:
        roles = {header: role for header, role in roles.items() if role not in predicted}
    seconds = {header for header in roles if mentions("second_side", header) and roles[header] in MODEL_KINDS}
    firsts = {header for header in roles.keys() - seconds if mentions("first_side", header)}
    for header, role in roles.items():
        partners = [each for each in firsts if header in seconds and roles[each] == role]
        if role == "model_probability" and model_in(header) in map(model_in, partners):
            guess.roles[header] = "second_probability"
        elif partners and role != "model_probability":
            guess.unused[header] = "the other side's figure says the same"
        else:
            guess.roles[header] = role


def model_in(header: str) -> str:
    """A header without its side, which is the same for one model's figures for both teams."""
    return re.sub("home|away|road|visitor|team|opponent|opp|[12]$", "", key(header))


def side_in_header(header: str, sheet: Sheet) -> str | None:
    """Whose figure a header says that it is."""
    if re.search("home|away|road|visitor", name := key(header)):
        return "home" if "home" in name else "away"
    if numbered := re.search("(?:prob|score)([12])$", name):
        return sheet.numbered_sides[numbered[1] == "2"]
    return sheet.shape[1] if mentions("second_side", header) else None


def _role(guess: Guess, header: str) -> str | None:
    name, column, shape = key(header), guess[header], guess.shape
    named, chance = mentions("model", header), mentions("model_probability", header)
    if not (named or chance or shape[0] == "home") or is_id(header) or not column.is_numeric(values.line_in):
        return None
    if named and means("model_total", header):
        return "model_total"
    if named and mentions("model_score", header):
        return f"{shape[mentions('second_side', header)]}_forecast"
    if mentions("draw_probability", header):
        return "draw_probability"
    # The other side's spread is the market's too, but a second plain "line" is a model's.
    is_markets = name not in ("line", "spread") and any(name in SYNONYMS[role] for role in _MARKETS_LINES)
    if mentions("not_a_model", header) or means("result", header) or is_markets:
        return None
    if chance:
        return "model_probability"
    if not named and guess.headers(*SCORES) and not _follows_market(guess, header):
        return None
    figures = column.map(values.line_in)
    low, high = np.nanmin(figures), np.nanmax(figures)
    if any("%" in text for text in column.sample) or 0 < low < high < 1:
        return "model_probability" if named or not mentions("not_a_stat", header) else None
    # A figure that is given for both teams is a stat.
    partner = name.replace("home", "away") if "home" in name else name.replace("away", "home")
    paired = partner != name and partner in map(key, guess.columns)
    sided = low < 0 < high or all(values.priced_line(text).name for text in column.sample)
    if max(-low, high) > _WIDEST_LINE or not (named or (sided and not paired)):
        return None
    return "model_margin" if mentions("model_margin", header) else "model_line"


def _follows_market(guess: Guess, header: str) -> bool:
    """Beside results, only a column that moves with the market's line is safely not a part of the result."""
    spreads = [each for each, role in guess.roles.items() if role in ("spread", "home_spread")]
    sizes = (abs(values.line_in(text)) for text in guess[header].sample if "%" not in text)
    if not spreads or any(size > _WIDEST_LINE for size in sizes):
        return False
    own, market = (pd.Series(guess[each].map(values.line_in)) for each in (header, spreads[0]))
    both = own.notna() & market.notna()
    if both.sum() < 8 or min(own[both].nunique(), market[both].nunique()) <= 2:
        return False
    is_result = np.mean(np.abs(own[both]) == np.ptp(guess.scores[:2], axis=0)[both]) > 0.9
    return bool(not is_result and abs(own.corr(market)) > _CLOSE_TO_MARKET)
