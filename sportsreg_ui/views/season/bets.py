"""The fair price of a season bet, and its EV at the user's price."""

from functools import partial
from math import floor

from sportsreg_core import season
from sportsreg_core.games import League, team_name
from sportsreg_core.prices import Bet, describe_odds, find_price_typo, parse_line
from sportsreg_ui import controls, frame, navigation, report
from sportsreg_ui.betting import staking
from sportsreg_ui.charts.hot_starts import final_totals
from sportsreg_ui.frame import Stat
from sportsreg_ui.text import chance_text, ev_text
from sportsreg_ui.views.season.choice import choose_season
from sportsreg_ui.views.season.table import show_table

_TOTAL = "total"  # of wins or points, beside the prizes


@report.view
def season_bet(page: report.Report, league: League) -> None:
    """Price a team's total, or its chance of a prize."""
    form, choice = page.side.container(), choose_season(league)
    forecast = choice.forecast()
    choice.show_notes()
    if forecast.schedule.ended:
        page.top.info("This season is over. Choose a past week under “As it looked” to see its prices then.")
        return
    labels = {_TOTAL: f"Total {forecast.unit}", **{key: each.label for key, each in forecast.prizes.items()}}
    with form:
        team = choice.choose_team()
        kind = controls.choice("Bet", "season_bet", list(labels), name=labels.__getitem__, help="Its kind.")
        sides = ["Over", "Under"] if kind == _TOTAL else ["Yes", "No"]
        backed = controls.switch("Side", "season_side", sides, help="The side that you would back.")
        totals = forecast.totals(team)
        middle, line = floor(totals.fair_margin) + 0.5, ""
        if kind == _TOTAL:
            about = "The book's line. A tie does not count as a win."
            line = controls.typed("Line", "season_line", terms=team, placeholder=f"{middle:g}", help=about)
        about = "The book's price, such as +450, 5.5 or 9/2."
        odds = controls.typed("Price", "season_odds", terms=(team, kind, backed), help=about)

    name = team_name(league.sport, team)
    with page.top, frame.explained():
        if kind == _TOTAL:
            middle = parse_line(line) if line else middle
            price = partial(season.price_season_total, forecast, team, middle, over=backed == "Over")
            words = f"{name} {backed.lower()} {middle:g} {forecast.unit}"
            settled = forecast.schedule.regular_season_over
        else:
            price = partial(season.price_prize, forecast, team, kind, yes=backed == "Yes")
            words = f"{name} {'for' if backed == 'Yes' else 'to miss'} {forecast.prizes[kind].phrase}"
            settled = forecast.settled[kind][team]
        outdated = season.why_no_ev(forecast, team)
        # A price is judged only against a line that the user gave.
        judged = odds if (line or kind != _TOTAL) and not outdated else ""
        _answer(words, price(judged) if judged else price(), judged, settled, outdated)
        if odds and not (judged or outdated):
            frame.note("Type the book's line too, to see the EV.")
        if choice.warning:
            frame.note(choice.warning)
    with page.main:
        if kind == _TOTAL:
            chart = final_totals(totals.pmf, floor(middle) + 1, forecast.unit)
            choice.chart(chart, f"{name}: each total's chance")
        else:
            groups = forecast.table["group"]
            show_table(choice, forecast, groups.index[groups == groups[team]])
        frame.note(
            "The ratings know nothing of injuries or trades, and have not been shown to beat a book's season "
            "prices. A large edge usually means that the book knows something."
        )
        navigation.link("market_blend", "See how the ratings fare against the market")
    names = {key: f"{prize.label}, fair price" for key, prize in forecast.prizes.items()}
    fair = season.fair_prize_odds(forecast).rename(columns=names).reset_index(names="Team")
    page.table(fair, f"fair_prices_{choice.season}", "price")


def _answer(words: str, bet: Bet, odds: str, settled: bool, outdated: str) -> None:
    if bet.push == 1 or (settled and bet.win in (0, 1)):
        result = "pushes" if bet.push else "wins" if bet.win else "loses"
        frame.answer(f"{words} is already decided: it {result}.")
        return
    push = f"and {chance_text(bet.push)} to push" if bet.push else None
    chance = Stat("Chance", chance_text(bet.win), push)
    if not season.can_price(bet.win_rate):
        frame.answer(f"{words} is too near a certainty, either way, for us to price.", chance)
        return
    fair = staking.price(bet.fair_odds)
    stats, sentence = [chance, Stat("Fair price", fair)], f"The fair price of {words} is {fair}."
    if outdated:
        sentence = f"On this data the fair price of {words} was {fair}."
        sentence += f" It gives no EV today, because {outdated}."
    if odds:
        if frame.hold_back(find_price_typo(bet, odds, words)):
            return
        sentence += f" At {staking.price(bet.odds)} its EV is {ev_text(bet.ev)}."
        stats.append(Stat("EV", ev_text(bet.ev), describe_odds(bet.odds), "Expected profit per unit risked."))
    frame.answer(sentence, *stats)
