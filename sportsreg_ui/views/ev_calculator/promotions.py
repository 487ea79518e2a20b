"""The view that ranks where to use a promotion, and hedges the bet chosen."""

from datetime import datetime, time, timedelta

import pandas as pd
import streamlit as st

from sportsreg_core.betting.board import real_books
from sportsreg_core.betting.logged import BOOST, MOST_STAKE, REFUND
from sportsreg_core.betting.promotions import BONUS_BET, BONUS_WORTH, bet_on, place_promotion
from sportsreg_core.betting.promotions.hedging import takeable
from sportsreg_core.errors import MissingData
from sportsreg_ui import controls, frame, local_time, report
from sportsreg_ui.betting import bet_logging, staking
from sportsreg_ui.views.ev_calculator import hedges
from sportsreg_ui.views.ev_calculator.form import ODDS_HELP

_KINDS = {"Bonus bet": BONUS_BET, "Profit or odds boost": BOOST, "Refund if it loses": REFUND}
_HEADINGS = {"name": "Bet", "league": "League", "odds": "Price", "worth": "Worth", "sure": "Sure if hedged"}
_MOST_CHOICES = 30


def show(offers: pd.DataFrame) -> None:
    """Ask for a promotion's terms, and rank these offers by what it is worth on each."""
    if offers.empty or not (books := real_books(takeable(offers))):
        raise MissingData("Placing a promotion needs fresh prices at your books. Fetch or paste some first.")
    page = report.Report(has_foot=False)
    with page.side:
        book = controls.choice("Book", "promotion_book", books, help="The book that gave you the promotion.")
        about = "A bonus bet pays its winnings, and not its stake. A refund comes back as a bonus bet."
        kind = _KINDS[controls.choice("Promotion", "promotion", list(_KINDS), help=about)]
        about = "The size of the bonus bet, or what you will stake, up to the promotion's largest stake."
        amount = controls.amount("Amount", "promotion_amount", 1.0, MOST_STAKE, 50.0, step=5.0, help=about)
        boost, bonus_worth = 0.0, BONUS_WORTH
        if kind == BOOST:
            boost = controls.amount("Boost (%)", "boost", 1, 500, 50, step=5, help="On the winnings.") / 100
        elif kind == REFUND:
            about, usual = "The share of the refund that you can turn into cash.", round(100 * BONUS_WORTH)
            percent = controls.amount("A bonus bet is worth (%)", "bonus_worth", 0, 100, usual, help=about)
            bonus_worth = percent / 100
        about = "What it makes on average if you let it ride, or what it surely makes with a hedge."
        by = controls.switch("Rank by", "promotion_rank", ["Worth", "Sure amount"], help=about)
        with st.expander("Its limits"):
            lowest = controls.typed("Lowest odds", "min_odds", help=ODDS_HELP, placeholder="Such as -200")
            highest = controls.typed("Highest odds", "max_odds", help=ODDS_HELP)
            names, about = sorted(set(offers["league"])), "If empty, all of them."
            leagues = controls.several("Leagues", "promotion_leagues", names, [], help=about)
            coming = (local_time.today() + timedelta(ahead) for ahead in range(7))
            ends = {f"{day:%a %d %b}": datetime.combine(day, time.max, local_time.zone()) for day in coming}
            about = "The last day on which its game may start."
            expires = ends.get(controls.choice("Expires", "expires", ["Later", *ends], help=about))
    with page.top, frame.explained():
        placed = place_promotion(
            offers, book, kind, amount, boost=boost, bonus_worth=bonus_worth, min_odds=lowest,
            max_odds=highest, league=leagues, expires=expires,
        )  # fmt: skip
        if placed.empty:
            frame.answer(f"No price at {book} is within those limits.")
            return
        _answer(placed, f"a {boost:.0%} boost on {amount:,.0f}" if boost else f"a {kind} of {amount:,.0f}")
        if by != "Worth":
            placed = placed.sort_values("sure", ascending=False, ignore_index=True)
        with page.main:
            _choose(placed, offers, bonus_worth)


def _answer(placed: pd.DataFrame, promotion: str) -> None:
    best, surest = placed.iloc[0], placed.sort_values("sure", ascending=False).iloc[0]
    where = f"{best['name']} at {staking.price(best['odds'])} ({best['league']})"
    if best["worth"] <= 0:
        frame.answer(f"At {best['book']}, {promotion} does not make any bet worth making.")
        return
    stats = [frame.Stat("Best worth, unhedged", f"{best['worth']:,.2f}", f"on {best['name']}, on average")]
    if surest["sure"] > 0:
        stats.append(frame.Stat("Best sure amount, hedged", f"{surest['sure']:,.2f}", f"on {surest['name']}"))
    frame.answer(f"At {best['book']}, {promotion} is worth most on {where}.", *stats)


@st.fragment
def _choose(placed: pd.DataFrame, offers: pd.DataFrame, bonus_worth: float) -> None:
    """One of the best bets with its hedge, above the whole ranking."""
    prices = placed["odds"].map(staking.current().price)
    names = placed["name"] + " at " + prices + " (" + placed["league"] + ")"
    with st.container(border=True):
        with st.container(horizontal=True, vertical_alignment="bottom"):
            options, about = names.drop_duplicates().head(_MOST_CHOICES), "The best comes first."
            chosen = controls.choice("Use it on", "promotion_bet", list(options), help=about)
            bet = bet_on(placed[names == chosen].iloc[0])
            bet_logging.log_together("Log it unhedged", [bet], key="promotion_log")
        hedges.show(bet, offers, is_logged=False, bonus_worth=bonus_worth)
    shown = placed[[*_HEADINGS, "hedge"]].rename(columns=_HEADINGS | {"hedge": "Hedge"})
    frame.table(shown, "promotion", {"Price": "price"})
