"""Reads a bet as people type it. It knows no team's name.

The parts that it knows are cut out of the text in turn. What is left must be one name, and perhaps a game.
"""

import re
from dataclasses import dataclass, replace
from functools import lru_cache

from sportsreg_core.errors import SportsRegError
from sportsreg_core.prices.markets import MARKETS, Market, Side
from sportsreg_core.prices.odds import DASHES, offered_line, parse_line, parse_odds
from sportsreg_core.prices.selection import Selection

_CUT = "|"
"""Stands where a part has been cut out."""
_START, _END = r"(?<![^\s|(])", r"(?![^\s|):,])"
_POINTS = r"(?:\d+ (?:1/2|[13]/4)|\d* ?[½¼¾]|\d*[.,]?\d+)"
_LINE_END = r"(?![^\s|)+-])"
_BOOST = r"\+?(\d{1,3}(?:\.\d+)?) ?% (?:profit |odds )?boost|(?:profit |odds )?boost \+?(\d{1,3}) ?%"
_SPLIT_LINE = r"(?<![\d.,])([+-]?)(\d+(?:\.[05])?)(?:, ?| ?/ ?)([+-]?)(\d+(?:\.[05])?)(?![\d.,/%])"
_PRICES = (
    rf"{_START}(?:[\d.,]+ ?/ ?[\d.,]+|[\d.,]+ ?%|even money|ev(?:ens?|s)?){_END}",
    # Straight after a name, "2-1" would be a score.
    rf"(?<=\|) \d\d?(?:-| to )\d\d?{_END}",
    rf"(?<!\d)[+-] ?\d[\d.,]*{_END}",
    rf"{_START}\d*[.,]\d+{_END}",
    # A whole number with no sign stands alone, or it is part of a name (Mainz 05).
    r"(?<=\|) ?\d+ ?(?=\||$)",
)
_VERSUS = r"(?:@|at|vs?\.?|-)"
_EXAMPLES = "such as “DAL +3.5 -105”, “NYJ ML +130” or “o44.5 -110”"


class NotUnderstood(SportsRegError):
    """Text that is not wholly a bet. `words` is the part at fault, where one can be named."""

    def __init__(self, message: str, words: str = "") -> None:
        super().__init__(message)
        self.words = words


@dataclass(frozen=True)
class TypedBet:
    """A bet as it was typed, before its name is matched to a team, which is taken to be at home."""

    name: str
    """The team, or for a total or a draw whatever names the game; it may be empty."""
    market: str
    side: Side | None
    """None for a bet on the named team."""
    line: float
    odds: float | None
    """Decimal, before any boost; None if no price was typed."""
    price: str = ""
    """As typed, for `find_typo`, which minds whether it had a sign."""
    event: str = ""
    """Words for the game beside the name: both teams, or the opponent."""
    three_way: bool = False
    bonus: bool = False
    boost: float = 0.0
    """The share by which a profit boost raises the winnings: 0.5 for "50% boost"."""

    def selection(self, home: bool = True, three_way: bool = False) -> Selection:
        """The selection, once it is known whether the named team is at home."""
        at_home = Selection(self.market, self.side or "home", self.line, three_way or self.three_way)
        return at_home if home else at_home.turned()


class _Text:
    """What has yet to be understood."""

    def __init__(self, text: str) -> None:
        text = " ".join(text.translate(DASHES).split())
        if len(text) > 200 or _CUT in text:
            raise NotUnderstood(f"That is too long for one bet, {_EXAMPLES}.")
        text = re.sub(_SPLIT_LINE, _quarter_line, text).replace(", ", " ")
        # Brackets or "at" set a price apart, but in "Miami (OH) at Kent" they are part of the name.
        text = re.sub(r"(?i)(?<=\S) ?\(([-+\d][^()]*|ev\w*)\)", r" \1", text)
        self.left = re.sub(r"(?i)(?: at | ?@ ?)(?=(?:[+-]? ?[\d.,/]+%?|ev(?:ens?|s)?)(?: |$))", " ", text)

    def cut(self, pattern: str) -> re.Match[str] | None:
        """Cut out the first part that fits a pattern."""
        if found := re.search(pattern, self.left, re.IGNORECASE):
            self.left = self.left[: found.start()] + _CUT + self.left[found.end() :]
        return found

    def cut_words(self, pattern: str) -> re.Match[str] | None:
        """Cut out whole words, with any brackets around them."""
        return self.cut(rf"{_START}(?:- )?\(?(?:{pattern})\)?(?::| -(?= \D))?(?![^\s|+-])")


def parse_bet(text: str) -> TypedBet:
    """Read a bet such as "DAL +3.5 -105", "o44.5", "NYJ ML +130 50% boost" or "Arsenal or Draw 1.3".

    Raises NotUnderstood unless every word is part of the bet or of a name.

    >>> import sportsreg_core as sr
    >>> bet = sr.parse_bet("DAL +3½ (-105)")
    >>> bet.name, bet.market, bet.line, round(bet.odds, 3)
    ('DAL', 'spread', 3.5, 1.952)
    """
    try:
        return _parse(str(text))
    except NotUnderstood:
        raise
    except SportsRegError as error:  # an impossible line or price
        raise NotUnderstood(str(error)) from error


def readable_bet(text: str) -> TypedBet | None:
    """The bet in some words, with no league to hold them against; None unless the whole of them is one."""
    try:
        return parse_bet(text)
    except NotUnderstood:
        return None


@lru_cache(maxsize=50_000)
def _parse(whole: str) -> TypedBet:
    text = _Text(whole)
    boost, bonus = text.cut_words(_BOOST), text.cut_words("bonus bet|free ?bet")
    text.cut_words("full game")
    three_way = text.cut_words("(?:3|three).way|1x2")
    market = _cut_market(text) or (MARKETS["moneyline"] if three_way else None)
    market, side, line = _cut_side(text, market, whole)
    price = next((found[0].strip() for pattern in _PRICES if (found := text.cut(pattern))), "")
    name, event = _names(text.left)
    if market is None:
        market = _market_of_bare_price(name, price)
    if (three_way and not market.may_be_three_way) or (side or "home") not in market.sides:
        raise NotUnderstood(f"Those words do not make one bet on the {market.name}. Write one {_EXAMPLES}.")
    bet = TypedBet(name, market.name, side, line, parse_odds(price) if price else None, price, event)
    share = float(boost[1] or boost[2]) / 100 if boost else 0.0
    return replace(bet, three_way=bool(three_way), bonus=bool(bonus), boost=share)


def _cut_market(text: _Text) -> Market | None:
    """The market that the text names, if any."""
    named: dict[str, Market] = {}
    for market in reversed(MARKETS.values()):
        words = rf"(?:alt(?:ernate)? )?(?:{market.words})(?: alternate)?"
        while market.words and (found := text.cut_words(words)):
            named[found[0]] = market
    if len({market.name for market in named.values()}) > 1:
        words = " and ".join(f"“{each}”" for each in named)
        raise NotUnderstood(f"{words} are different markets.", list(named)[-1])
    return next(iter(named.values()), None)


def _cut_side(text: _Text, market: Market | None, whole: str) -> tuple[Market | None, Side | None, float]:
    """The market, the side unless it is a team, and the line."""
    total = text.cut(rf"{_START}(?P<side>over|under|o|u)[ |]*(?P<line>{_POINTS}){_LINE_END}")
    total = total or text.cut(rf"{_START}(?P<line>{_POINTS})(?P<side>o|u| over| under){_LINE_END}")
    if total:
        _check_order(text.left[: total.start()])
        side: Side = "over" if total["side"].strip()[0] in "oO" else "under"
        return market or MARKETS["total"], side, offered_line(total["line"])
    if text.cut_words("over|under|o|u") or (market and "over" in market.sides):
        raise NotUnderstood("An over or an under needs its total and its side, such as “o44.5 -110”.")
    if market and "yes" in market.sides:
        answer = text.cut_words("(yes)|no")
        return market, "no" if answer and not answer[1] else "yes", 0.0
    if market and "either" in market.sides:
        return market, "either" if "either team" in whole.lower() else None, 0.0
    if draw := text.cut_words("(?:the )?draw|tie|x"):
        follows_a_team = re.search(r"[^\s|][\s|]*\|\s*$", text.left[: draw.start()])
        if follows_a_team and not re.search("@| vs? ", text.left):
            raise NotUnderstood("Back either a team or the draw.", draw[0])
        return market or MARKETS["moneyline"], "draw", 0.0
    if market and not market.has_line:
        return market, None, 0.0
    signed = rf"[+-] ?(?!\d{{3}}|\d+,\d00){_POINTS}"
    if line := text.cut(rf"(?:(?<!\d){signed}|{_START}(?:pk|pick(?: ?['’]?em)?|0(?:\.0)?)){_LINE_END}"):
        _check_order(text.left[: line.start()])
        return MARKETS["spread"], None, offered_line(line[0])
    if market:
        raise NotUnderstood("A spread needs its line with a sign, such as “DAL +3.5”.")
    return None, None, 0.0


def _check_order(before_line: str) -> None:
    if re.search(r"[+-]\d{3}", before_line):
        raise NotUnderstood(f"Write the line first and then one price, {_EXAMPLES}.")


def _market_of_bare_price(name: str, price: str) -> Market:
    """A name and a price are a moneyline, unless a number could be a line that has lost its sign."""
    # A club's number is a year (Mainz 05, Hannover 96). No line ends in .1 or .85, but 2.5 could be either.
    last = re.search(rf"{_START}(?!0\d){_POINTS}$", name)
    unsigned = last[0] if last and (parse_line(last[0]) < 60 or not price) else ""
    if re.fullmatch(r"\d*[.,]?\d+", price) and parse_line(price) % 0.25 == 0:
        unsigned = price
    if unsigned:
        raise NotUnderstood(
            f"Give the line its sign: -{unsigned} for a favourite, +{unsigned} for an underdog. "
            "For a moneyline, write ML before the price."
        )
    if not price:
        raise NotUnderstood(f"That is not a bet. Write it as a sportsbook does, {_EXAMPLES}.")
    return MARKETS["moneyline"]


def _names(left: str) -> tuple[str, str]:
    """The name and the event in what is left of a bet's text."""
    runs = [run.strip() for run in re.split(r"[|:]", left) if run.strip()]
    name = event = ""
    for run in runs:
        opponent = re.fullmatch(rf"(?i)\(?{_VERSUS} ([^()]+)\)?", run)
        is_game = re.search(rf"(?i) {_VERSUS} |\w[@/]\w", run)
        # "Man City &" is the first half of another kind of bet.
        is_joined = re.search(r"^[&+/]|[&+/]$", run)
        if not (event or is_joined) and (opponent or (is_game and len(runs) > 1)):
            event = opponent[1] if opponent else run
        elif not (name or is_joined):
            name = run
        else:
            words = is_joined[0] if is_joined else run
            raise NotUnderstood(f"“{words}” is not understood: it is not odds, a market or the game.", words)
    return name, event


def _quarter_line(split: re.Match[str]) -> str:
    """Two lines half a point apart, as in "2.0, 2.5" or "-0/0.5", are the quarter line between them."""
    first, second = float(split[2]), float(split[4])
    is_line = split[1] or re.search(r"(?i)\b(over|under|o|u) ?$", split.string[: split.start()])
    # In "-1, 1.5" the second is a price, or it would have its sign too.
    is_price = "," in split[0] and split[1] != split[3] and first
    if abs(first - second) != 0.5 or is_price or not (is_line or first == 0):
        return split[0]
    return f"{split[1] or split[3]}{(first + second) / 2:g}"
