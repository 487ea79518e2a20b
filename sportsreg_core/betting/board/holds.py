"""What every book's offer is worth at the fair price, and why some get no stake whatever their EV."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np
import pandas as pd

from sportsreg_core.betting.board.offer import offers_in
from sportsreg_core.games import TYPED_BOOK, UNNAMED_BOOK, League
from sportsreg_core.games.books import by_book, is_exchange
from sportsreg_core.margins import ScoreModels
from sportsreg_core.market.consensus import Consensus, consensus
from sportsreg_core.market.evidence import least_odds
from sportsreg_core.market.standing import STALE_BASES, Basis
from sportsreg_core.prices.markets import is_handicap
from sportsreg_core.prices.odds import cents, from_cents
from sportsreg_core.prices.selection import Selections
from sportsreg_core.prices.typos import MOST_AGAINST_OWN_VIEW, is_too_good

# A book's main line is priced near even money.
MAIN_LINE_ODDS = (1.7, 2.2)

WILD, NO_VIG = "far from the market", "its book's own prices add up to under 100%"
STALE, STALE_OTHERS = "stale", "the market's prices are stale"
NO_PRICE, WILD_MODEL = "no price given", "the model is far from the market"
NO_MARKET, SMALL_EDGE = "no market line", "the edge is too small to trust"
DOUBTS = (WILD, NO_VIG, WILD_MODEL)
"""The holds that are lifted once the user says that the price is right."""

BASIS_WORDS = {
    Basis.BOOKS: "the books",
    Basis.CLOSE: "the closing line",
    Basis.STALE: "stale prices",
    Basis.DATA: "the data's own line",
    Basis.LONG_STALE: "stale prices",
    Basis.OWN_BOOK: "its own book",
    Basis.OTHER_MARKET: "another market",
    Basis.MODEL: "the model",
    Basis.NOTHING: "nothing",
}


@dataclass(frozen=True, eq=False)
class Prices:
    """A consensus, and the quotes that a bettor could take, with their worth and whether each is `wild`."""

    market: Consensus
    offers: pd.DataFrame


def price_games(
    league: League, at: pd.Timestamp | None, games: Collection[str], models: ScoreModels
) -> Prices:
    """The part of a board that is the same for every bettor, and is most of the work."""
    market = consensus(league, at, games, models)
    quotes = market.quotes[~by_book(is_exchange, market.quotes["book"])]
    # The data's own line is no book's offer, and stands in only until real books' prices are at hand.
    own = quotes["book"] == UNNAMED_BOOK
    real = quotes["basis"].where(~own & (quotes["book"] != TYPED_BOOK))
    freshest = real.groupby([quotes["game"], quotes["market"], quotes["side"]]).transform("min")
    replaced = (freshest == Basis.BOOKS) | ((freshest == Basis.STALE) & (quotes["basis"] != Basis.CLOSE))
    quotes = quotes[~(own & replaced)].reset_index(drop=True)
    offers = market.price(quotes.assign(number=Selections.in_table(quotes).number))

    keys = ["game", "market", "book", "number"]
    wild_views = market.views.loc[market.views["wild"], keys]
    # A price that has an edge by its own book's other prices holds a slip.
    slip = (offers["basis"] == Basis.OWN_BOOK) | _lost_its_minus(offers)
    wild = (slip & (offers["kelly"] > 0)) | is_too_good(1 / offers["fair_odds"], offers["odds"])
    if len(wild_views):
        wild |= pd.MultiIndex.from_frame(offers[keys]).isin(pd.MultiIndex.from_frame(wild_views))
    return Prices(market, offers.assign(wild=wild))


def _lost_its_minus(offers: pd.DataFrame) -> "pd.Series[bool]":
    """Whether each offer gives the favourite points, at the price of a main line."""
    lead = offers["mean"].where(offers["side"] == "home", -offers["mean"])
    getting = (offers["line"] > 0) & (lead >= offers["line"] / 2) & is_handicap(offers["market"])
    return getting & offers["odds"].between(*MAIN_LINE_ODDS)


def with_least_odds(priced: pd.DataFrame) -> pd.DataFrame:
    """Priced bets with the price that each must beat, by the evidence behind its fair price."""
    advised = ~priced["basis"].isin([*STALE_BASES, Basis.MODEL])
    least = least_odds(priced["fair_odds"], priced["error"])
    return priced.assign(least_odds=np.where(advised, least, np.nan))


def with_holds(offers: pd.DataFrame, confirmed: Collection[str] = ()) -> pd.DataFrame:
    """Priced offers with the reason, if any, for which each is `held`, and then with no Kelly stake.

    Those whose `Offer.key` is among the `confirmed` are not held for being implausible.
    """
    offers = with_least_odds(offers)
    # A slip in a sheet of predictions makes an edge as large as a slip in a price does.
    wild_model = is_too_good(1 / offers["fair_odds"], offers["odds"], MOST_AGAINST_OWN_VIEW)
    doubted = np.array(offers["wild"] | offers["meant"].notna() | wild_model)
    if confirmed:
        doubted[doubted] = [offer.key not in confirmed for offer in offers_in(offers[doubted])]
    unpriced = offers["assumed"] | offers["odds"].isna()
    reasons = {
        STALE: offers["stale"],
        NO_VIG: offers["meant"].notna() & doubted,
        WILD: offers["wild"] & doubted,
        NO_MARKET: offers["basis"] >= Basis.MODEL,
        WILD_MODEL: wild_model & doubted,
        STALE_OTHERS: offers["basis"].isin(STALE_BASES),
        NO_PRICE: unpriced,
        SMALL_EDGE: (offers["ev"] > 0) & (offers["odds"] <= offers["least_odds"]),
    }
    held = np.select(list(reasons.values()), list(reasons), "")
    usable = ~unpriced & ~np.isin(held, [STALE, NO_VIG, WILD])
    return offers.assign(held=held, usable=usable, kelly=np.where(held == "", offers["kelly"], 0.0))


def next_price(odds: float) -> float:
    """The first whole American price that is better than these decimal odds, as decimal odds."""
    return from_cents(np.floor(cents(odds) + 1e-6) + 1) if 1.001 < odds < 1000 else np.nan
