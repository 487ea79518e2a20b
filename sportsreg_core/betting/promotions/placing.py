"""Ranks where to use a promotion. With p the chance to win, q to lose, and d the decimal price, a unit of

a bonus bet is worth p (d - 1); a boost of b, p (d - 1)(1 + b) - q; and a bet that is refunded as a bonus if
it loses, p (d - 1) - q plus q times what a bonus bet is worth.
"""

from collections.abc import Collection
from dataclasses import astuple
from datetime import date, datetime

import numpy as np
import pandas as pd

from sportsreg_core.betting.logged import BOOST, REFUND
from sportsreg_core.betting.promotions.hedging import (
    BONUS_WORTH,
    ENDINGS,
    GameOffers,
    best_prices,
    in_words,
    is_at,
    own_share,
    payoffs,
    takeable,
)
from sportsreg_core.errors import MissingData, SportsRegError
from sportsreg_core.games.clock import as_utc, now
from sportsreg_core.prices import parse_odds
from sportsreg_core.prices.bets import profit
from sportsreg_core.prices.checks import check_word, is_number
from sportsreg_core.prices.markets import settles_on
from sportsreg_core.prices.selection import Selections
from sportsreg_core.stats import Floats
from sportsreg_core.words import listed

BONUS_BET = "bonus bet"
KINDS = (BONUS_BET, BOOST, REFUND)
# Raising American odds by half, from +200 to +300, is raising the profit by half.
_OTHER_NAMES = {"profit boost": BOOST, "odds boost": BOOST, "free bet": BONUS_BET, "no sweat": REFUND}
# A push spends the promotion for nothing. One as rare as a tie in the NFL does not make a result unsure.
_RARE_PUSH = 0.01
_BET = ["league", "game", "home", "away", "start", "name", "market", "side", "line", "three_way", "simulated"]


def place_promotion(
    offers: pd.DataFrame,
    book: str,
    kind: str,
    amount: float,
    *,
    boost: float = 0.0,
    min_odds: float | str | None = None,
    max_odds: float | str | None = None,
    max_stake: float | None = None,
    league: str | Collection[str] | None = None,
    expires: date | str | None = None,
    bonus_worth: float = BONUS_WORTH,
) -> pd.DataFrame:
    """One book's offers, ranked by what a "bonus bet", a "boost" or a "refund" is `worth` on each, in money.

    `sure` is the profit with the best `hedge` at another of your books. The limits on the odds apply before
    any boost, and a game must start by the end of `expires` (UTC). Pass a row to `hedge` for every outcome.

    >>> import sportsreg_core as sr
    >>> from sportsreg_core.betting.promotions.placing import example_offers
    >>> placed = sr.place_promotion(example_offers(), book="Alpha", kind="bonus bet", amount=50)
    >>> print(*placed.loc[0, ["name", "sure", "hedge"]], sep="; ")
    DAL ML; 37.5; 112.50 on DET ML at -300 (Beta)
    """
    kind = _OTHER_NAMES.get(kind, kind)
    check_word(kind, KINDS, "A promotion")
    stakes = [amount] if max_stake is None else [amount, max_stake]
    if not all(is_number(each) and each >= 0.01 for each in stakes):
        raise SportsRegError("A promotion's amount and its largest stake are sums of money, such as 50.")
    if not is_number(boost) or not 0 <= boost <= 5 or (kind == BOOST and not boost):
        raise SportsRegError("Give a boost's size as a share of the profit: boost=0.5 for 50%, up to 5.")
    if not (is_number(bonus_worth) and 0 <= bonus_worth <= 1):
        raise SportsRegError("A bonus bet is worth a share of its amount, such as 0.7.")
    offers = takeable(offers)
    rows = offers[is_at(offers, book) & offers["win"].notna()]
    if rows.empty:
        known = listed(sorted(set(offers["book"]))) or "none"
        raise MissingData(f"There are no fresh prices at {book}. Your books that have some: {known}.")
    lowest, highest = parse_odds(min_odds) if min_odds else 1, parse_odds(max_odds) if max_odds else np.inf
    if lowest > highest:
        raise SportsRegError("The lowest odds must be below the highest: -200 is lower than +300.")
    rows = rows[rows["odds"].between(lowest - 1e-9, highest + 1e-9)]
    if league:
        rows = rows[rows["league"].isin([league] if isinstance(league, str) else league)]
    if expires:
        rows = rows[rows["start"] <= _end_of(expires)]

    stake, share = round(min(stakes), 2), own_share(kind == BONUS_BET, kind == REFUND, bonus_worth)
    paid = 1 + (rows["odds"] - 1) * (1 + boost)
    ev = rows["win"] * (paid - 1) - share * (1 - rows["win"] - rows["push"])
    placed = rows.filter([*_BET, "book", "odds", "win", "push"])
    placed = placed.assign(paid=paid, stake=stake, ev=ev, worth=stake * ev)
    sure, hedges = _hedges(placed, best_prices(offers, book), share)
    sure = np.where(placed["push"] < _RARE_PUSH, sure, np.minimum(sure, 0))
    is_bonus = kind == BONUS_BET
    placed = placed.assign(sure=sure, hedge=hedges, bonus=is_bonus, promotion="" if is_bonus else kind)
    return placed.sort_values("worth", ascending=False, kind="stable", ignore_index=True)


def example_offers() -> pd.DataFrame:
    """Made-up offers on one game at two books, to try `place_promotion` and `hedge` on."""
    game = {"league": "NFL", "game": "example", "home": "DET", "away": "DAL", "start": pd.NaT}
    terms = {"market": "moneyline", "line": 0.0, "three_way": False, "push": 0.0, "ev": 0.0}
    prices = {"book": ["Alpha", "Beta"], "name": ["DAL ML", "DET ML"], "side": ["away", "home"]}
    chances = {"odds": [4, 4 / 3], "win": [0.25, 0.75], "mine": True, "usable": True}
    return pd.DataFrame(game | terms | prices | chances)


def _end_of(expires: date | str) -> pd.Timestamp:
    """When a promotion expires. A day counts to its end."""
    is_day = not isinstance(expires, datetime) and ":" not in str(expires)
    if (end := as_utc(expires) + pd.Timedelta(days=1 if is_day else 0)) < now():
        raise SportsRegError("That promotion has expired.")
    return end


def _hedges(placed: pd.DataFrame, others: pd.DataFrame, share: float) -> tuple[Floats, list[str]]:
    """For each placed bet, the sure profit and its hedge in words, where there is one."""
    sure, words = np.full(len(placed), np.nan), [""] * len(placed)
    # In each game's rows, the placed bets come first.
    both = pd.concat([placed, others], ignore_index=True)
    names, books, paid, stakes = (both[column].tolist() for column in ("name", "book", "paid", "stake"))
    terms = [np.asarray(column) for column in astuple(Selections.in_table(both))]
    odds = both["odds"].to_numpy(float)
    for labels in map(np.asarray, both.groupby(["league", "game", settles_on(terms[0])]).indices.values()):
        own, league = int(np.sum(labels < len(placed))), both["league"].iat[labels[0]]
        game = GameOffers(Selections(*(column[labels] for column in terms)), odds[labels], str(league))
        for at, label in enumerate(labels[:own]):
            pays = payoffs(profit(ENDINGS[:, 0], ENDINGS[:, 1], paid[label]), stakes[label], share)
            if cover := game.best_cover(game.won[:, at], game.lost[:, at], pays, own):
                sure[label] = round(cover.sure, 2)
                words[label] = " and ".join(
                    in_words(stake, names[labels[each]], game.odds[each], books[labels[each]])
                    for each, stake in zip(cover.positions, cover.stakes, strict=True)
                )
    return sure, words
