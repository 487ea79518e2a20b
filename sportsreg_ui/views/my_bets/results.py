"""The views that judge the bets of a period: the verdict, and its parts."""

from datetime import timedelta
from functools import partial

import streamlit as st

from sportsreg_core.betting.log import FEWEST_BETS, NOT_PLAYED, Rate, TrackRecord
from sportsreg_core.games import League
from sportsreg_core.words import count
from sportsreg_ui import controls, frame, local_time, report
from sportsreg_ui.betting import bet_logging, staking
from sportsreg_ui.charts import prices as charts
from sportsreg_ui.frame import Stat
from sportsreg_ui.text import interval, number, plain
from sportsreg_ui.views.my_bets import ledger

GROUPINGS = {"Market": "market", "Book": "book", "League": "league", "Tag": "tags"}
_GROUP_HEADINGS = {
    "bets": "Bets", "won": "Won", "lost": "Lost", "staked": "Staked", "profit": "Profit", "return": "Return",
    "shrunk": "Pulled to your average", "low": "At least", "high": "At most", "clv": "Closing value",
}  # fmt: skip
_MOST_VOIDS = 5


def summary(league: League) -> None:
    """The verdict, profit against luck, and the open bets."""
    whole, page = ledger.record(league), report.Report(has_foot=False)
    with page.side:
        record = _in_period(whole)
        ledger.log_buttons(whole)
        staking.settings_button([league], page.side)
    if record.graded.empty:
        with page.main:
            none = "on simulated games" if league.simulated else "yet"
            frame.answer(f"You have logged no bets {'in those days' if len(whole.graded) else none}.")
            frame.note("Press “Log this bet” on This week or in the calculator, or open Add or edit.")
            bet_logging.say_where_it_goes(league)
        return
    _answer(page, league, record.sentence, *_figures(record))
    with page.main:
        if record.profit.bets:
            about = "Profit so far, what closing value expected, and the band that luck allows"
            source = "Your bets on simulated games" if league.simulated else "Your bet log"
            closes = record.graded["close"].replace("", "none").value_counts()
            note = f"Closing lines: {'; '.join(f'{close} for {n:,}' for close, n in closes.items())}."
            frame.chart(charts.profit_over_time(record.over_time()), source, alt=about, note=note)
        called_off = record.open_bets[record.open_bets["remark"] == NOT_PLAYED].head(_MOST_VOIDS)
        for bet, name, matchup in called_off[["bet", "matchup"]].itertuples():
            st.warning(plain(f"{name}, {matchup}. {NOT_PLAYED}"))
            if st.button("Void it", f"void_{bet}", "Returns the stake. In a ticket, that leg drops out."):
                ledger.change(partial(bet_logging.log().void_unplayed, bet), "Voided.")
        remarked = record.graded[record.graded["remark"] != ""]
        if remarks := ((remarked["result"] == "open") | (remarked["market"] != "other")).sum():
            frame.note(f"See “To check” under Add or edit for {count(remarks, 'bet')}.")
        if len(record.open_bets):
            st.markdown("**Open bets**, which you can settle or hedge under Add or edit")
            ledger.table(record.open_bets.assign(result=""), "open_bets")


def breakdown(league: League) -> None:
    """Results by market, book, league or tag, shrunk toward the whole."""
    whole, page = ledger.record(league), report.Report(has_foot=False)
    with page.side:
        record = _in_period(whole)
        word = controls.switch("Group by", "bets_by", list(GROUPINGS), help="How to split your settled bets.")
    groups = record.by(GROUPINGS[word])
    if groups.empty:
        page.answer("A breakdown needs settled bets.")
        return
    named = groups[groups["enough"]].sort_values("return")
    if len(named) < 2:
        _answer(page, league, f"To be compared, two {word.lower()}s need {FEWEST_BETS} settled bets each.")
    else:
        worst, *_, best = (
            f"{name} ({gain:+.1%} over {bets:,} bets)"
            for name, gain, bets in named[["return", "bets"]].itertuples()
        )
        clear = " and ".join(named.index[named["stands_out"]])
        luck = f"Luck does not explain {clear}." if clear else "Luck could explain the difference."
        _answer(page, league, f"You have done best on {best} and worst on {worst}. {luck}")
    groups.loc[~groups["enough"], ["shrunk", "low", "high"]] = None
    rows = groups[list(_GROUP_HEADINGS)].rename(columns=_GROUP_HEADINGS).reset_index(names=word)
    page.table(rows, "bets_by_group", dict.fromkeys(rows.loc[:, "Return":].columns, "percent"))


def _in_period(record: TrackRecord) -> TrackRecord:
    today = local_time.today()
    firsts = {"This week": today - timedelta(today.weekday()), "This month": today.replace(day=1)}
    about = "By the day on which a bet was placed. A week starts on Monday."
    period = controls.choice("Period", "bets_period", ["All", *firsts, "Range"], help=about)
    if period == "All":
        return record
    first, last = firsts.get(period, today - timedelta(30)), today
    if period == "Range":
        first = st.date_input(
            "From", first, ledger.EARLIEST, key="bets_from", help=about, bind="query-params"
        )
        last = st.date_input("To", last, ledger.EARLIEST, key="bets_to", help=about, bind="query-params")
    return record.between(min(first, last), max(first, last), local_time.zone())


def _figures(record: TrackRecord) -> list[Stat]:
    def within(rate: Rate) -> str:
        return interval(rate.estimate, "+.1%") if rate.can_be_judged else "too few to judge"

    profit, closing, figures = record.profit, record.closing, []
    if closing.bets:
        about = "Your bets' EV by the closing line without its vig. It shows skill far sooner than profit."
        figures.append(Stat("Closing line value", number(closing.value, "+.1%"), within(closing), about))
    if len(record.graded) > len(record.open_bets):
        stakes = "stakes" if profit.bets == len(record.graded) - len(record.open_bets) else "ordinary stakes"
        detail = f"{number(profit.value, '+.1%')} on {stakes}; {within(profit)}" if profit.bets else None
        about = "The sum counts bonus bets, boosts and hedges. The return on ordinary stakes leaves them out."
        figures.append(Stat("Profit", number(record.money, "+,.2f"), detail, about))
    return [*figures, Stat("At risk", f"{record.at_risk:,.2f}", count(len(record.open_bets), "open bet"))]


def _answer(page: report.Report, league: League, sentence: str, *figures: Stat) -> None:
    page.answer(f"On simulated games: {sentence}" if league.simulated else sentence, *figures)
