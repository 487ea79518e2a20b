"""My bets, "Log this bet" in the calculator, and the saved settings."""

from dataclasses import replace
from datetime import UTC, date, datetime
from functools import cache
from types import SimpleNamespace

import numpy as np
import pytest

import sportsreg_core as sr
from sportsreg_core.betting.logged import Leg, LoggedBet
from sportsreg_core.workspace import BetLog, database, open_home, save_staking, saved_staking
from sportsreg_ui.views.my_bets import ledger
from tests import live
from tests.betting.test_bet_log import league_of
from tests.pages import assert_sound, open_page, views_of, words
from tests.shared_data import downloaded

BET = {"team": "Lions", "my_line": "-4.5", "line": "-3", "odds": "-110"}


@cache
def nfl_league():
    return downloaded("NFL").seasons(2025, 2025)


@pytest.fixture
def log(monkeypatch):
    monkeypatch.setenv("SPORTSREG_NOW", "2025-12-04T12:00")
    return BetLog(open_home()[0])


def labelled(elements, label):
    return next(each for each in elements if each.label.startswith(label))


def test_every_view_of_a_log_whose_league_is_not_in_use(log):
    nfl = nfl_league()
    for game in nfl.played.index[-30:]:
        log.add(nfl, game, market="total", side="over", line=44, odds=-110, stake=11, tags="<b>x</b>")
    log.add_other("**A golfer**", odds="+900", stake=5)
    profit = log.graded(nfl)["profit"].sum()
    app = open_page("my_bets")
    assert "Over 30 bets you are" in words(app) and f"Profit {profit:+.2f}" in words(app)
    assert "At risk 5.00" in words(app)
    for view in views_of(app)[1:]:
        assert not open_page("my_bets", bets_by="Tag", **view).error
    assert "no bets on simulated games" in words(open_page("my_bets", data="Simulated league"))


def typing(app, button=None, **fields):
    """Fill in fields and press a button in one run, as a tap straight after typing does."""
    for label, value in fields.items():
        every = [*app.text_input, *app.number_input, *app.date_input, *app.selectbox]
        next(each for each in every if each.label == label.replace("_", " ")).set_value(value)
    if button:
        labelled(app.button, button).click()
    assert_sound(app.run())
    return app


def choose_first(app):
    labelled(app.selectbox, "Which bet").select_index(1).run()


def test_a_bet_is_typed_checked_cashed_out_deleted_and_brought_back(log):
    app = open_page("my_bets", nfl_league(), bets_view="Add a bet")
    typing(app, "Log it", Bet="Lions -30 -110", Stake=20.0)
    assert "Did you mean" in words(app) and not log.bets()
    typing(app, Bet="Lions at Jets o55.5 -110")
    assert labelled(app.selectbox, "Game for").options == ["None: I will settle it myself"]
    assert "Keep one of them" in words(typing(app, "Log it", Bet="Lions -3 -110", Price="-120"))
    typing(app, "Log it", Price="", Stake=25.0, Book="Corner")
    shown = ["game", "bet", "stake", "book"]
    assert log.graded()[shown].to_numpy().tolist() == [["2025_DAL_DET", "DET -3", 25, "Corner"]]

    choose_first(app)
    typing(app, "Settle", Result="lost", Returned=30.5)
    assert "cannot be marked as lost" in words(app)
    typing(app, "Settle", Result="cashed out")
    typing(app, "Save changes", Book="Corner shop")
    typing(app, "Delete")
    assert not log.bets()
    typing(app, "Undo deleting")
    assert log.graded()[["profit", "book"]].to_numpy().tolist() == [[5.5, "Corner shop"]]


def test_a_bets_side_team_and_day_can_be_corrected_and_it_is_found_by_name(log):
    log.add(nfl_league(), "2025_DAL_DET", market="spread", side="home", line=-3, odds=1.9123, stake=10)
    app = open_page("my_bets", nfl_league(), bets_view="Add or edit")
    choose_first(app)
    for fields, expected in (
        ({"Bet": "Cowboys +3"}, ("2025_DAL_DET", "DAL +3")),
        ({"Bet": "Patriots -7", "Placed": date(2025, 11, 29)}, ("2025_NYG_NE", "NE -7")),
        ({"Placed": date(2025, 11, 21)}, ("2025_NE_CIN", "NE -7")),
    ):
        typing(app, "Save changes", **fields)
        [bet] = log.bets()
        assert (bet.legs[0].game, bet.name, bet.odds) == (*expected, 1.9123)
    assert typing(app, Find="new england").dataframe and not typing(app, Find="Jets").dataframe


def test_a_typed_bet_finds_its_league_or_asks_and_keeps_its_promotion(log, monkeypatch):
    games = {
        "NFL": ("DET", "DAL"),
        "NBA": ("IND", "CHI"),
        "NHL": ("BOS", "STL"),
        "NCAAF": ("Indiana", "Ohio"),
    }
    leagues = [
        replace(league_of([("2025-12-04", *teams, np.nan, np.nan)], sport), sport=sport)
        for sport, teams in games.items()
    ]
    monkeypatch.setattr("sportsreg_ui.betting.boards.my_leagues", lambda: leagues)
    app = open_page("my_bets", bets_view="Add or edit")
    typing(app, "Log it", Bet="Bruins ML +120 bonus bet", Stake=10.0)
    typing(app, "Log it", Bet="Cowboys ML +145 50% boost", Stake=10.0)
    typing(app, "Log it", Bet="Indiana +4.5 -110", Stake=10.0)
    assert "Say which game" in words(app)
    assert {"(NBA)", "(NCAAF)"} <= {each.split()[-1] for each in labelled(app.selectbox, "Game for").options}
    found = log.graded()[["league", "bet", "odds", "bonus", "promotion"]].to_numpy().tolist()
    assert found == [
        ["NHL", "BOS ML", 2.2, True, ""],
        ["NFL", "DAL ML", pytest.approx(3.175), False, "boost"],
    ]


def test_a_parlay_pays_its_legs_prices_however_long(log):
    app = open_page("my_bets", nfl_league(), bets_view="Add or edit")
    typing(app, "Log it", Bet="Cowboys ML +1400 | Texans ML +900", Stake=1.0)
    assert [(bet.name, bet.odds) for bet in log.bets()] == [("Parlay: DAL ML | HOU ML", 150)]


def test_an_open_bet_is_hedged_in_one_click(log):
    log.add(nfl_league(), "2025_DAL_DET", market="moneyline", side="away", odds=3.0, stake=10)
    app = open_page("my_bets", nfl_league(), bets_view="Add or edit")
    choose_first(app)
    app.session_state["bet_hedge"] = True
    app.run()
    for button in (None, "Log the hedge"):
        app.session_state["bet_hedge"] = True
        typing(app, button, Hedge_price="-200")
    assert [(bet.name, bet.stake, bet.promotion) for bet in log.bets()][1] == ("DET ML", 20, "hedge")


def test_a_boost_is_graded_at_its_boosted_price_and_shows_no_skill(log):
    app = open_page("my_bets", nfl_league(), bets_view="Add or edit")
    typing(app, Bet="Cowboys ML +160 50% boost", Stake=50.0, Placed=date(2025, 11, 26))
    assert "50.00 on DAL ML at +240 (boost)" in words(app)
    typing(app, "Log it")
    said = words(open_page("my_bets", nfl_league()))
    assert "Profit +120.00" in said and "None of your ordinary bets" in said


def test_a_period_and_a_breakdown_that_names_only_what_has_enough_bets(log):
    def bets(size, won, book, day):
        placed = datetime(2025, *day, 15, tzinfo=UTC)
        results = ["won"] * won + ["lost"] * (size - won)
        legs = ((Leg(f"{book} {n}"),) for n in range(size))
        log.record(
            *(
                LoggedBet(leg, 2, 10, book=book, placed=placed, result=r)
                for leg, r in zip(legs, results, strict=True)
            )
        )

    bets(30, 18, "One", (11, 3))
    bets(1, 1, "Lucky", (12, 2))
    assert "two books need 20" in words(open_page("my_bets", bets_view="Breakdown", bets_by="Book"))
    bets(20, 8, "Two", (11, 20))
    said = words(open_page("my_bets", bets_view="Breakdown", bets_by="Book"))
    assert "best on One (+20.0% over 30 bets) and worst on Two (-20.0% over 20 bets)" in said
    assert "Over 1 bet " in words(open_page("my_bets", bets_period="This week"))
    assert "Over 20 bets" in words(open_page("my_bets", bets_period="Range", bets_to="2025-11-30"))


def test_an_import_asks_what_it_must_and_is_shown_before_it_is_saved(log):
    def upload(stake):
        content = f"Date,Sport,Selection,Amnt,Odds,Result,Sky\n03/04/2024,NBA,Lakers +5.5,{stake},-110,W,blue"
        app.file_uploader[0].set_value(("bets.csv", content.encode(), "text/csv")).run()
        typing(app, "Read it so", Change_column="Amnt", Take_it_for="stake")
        app.radio[0].set_value("4 March 2024").run()

    app = open_page("my_bets", bets_view="Import")
    upload(11)
    assert "Read 1 bet from a sheet: 1 new" in words(app) and "Not used: Sky" in words(app) and not log.bets()
    assert "Your log has 1 bet" in words(typing(app, "Save 1 bet"))
    upload(110)
    assert "stake from 11 to 110" in words(app)
    typing(app, "Save 1 bet")
    assert log.graded()["profit"].tolist() == [100]


def test_the_log_shows_and_exports_on_a_disk_that_takes_no_more(log, monkeypatch):
    def read_only(path):
        db = connect(path)
        db.execute("PRAGMA query_only = ON")
        return db

    log.add(nfl_league(), "2025_DAL_PHI", market="moneyline", side="home", odds=-150, stake=15)
    connect = database._connect
    monkeypatch.setattr(database, "_connect", read_only)
    app = open_page("my_bets", nfl_league())
    assert "Profit +10.00" in words(app) and "could not be saved" in words(app)
    assert b"PHI ML" in log.to_csv() and app.get("download_button")


def test_a_league_with_an_open_bet_is_refreshed_or_offered(log, monkeypatch):
    refreshed, stale = [], SimpleNamespace(stale=True)
    log.record(*(LoggedBet((Leg("A ML", league=name, to_match=True),), 2, 1) for name in ("NBA", "MLB")))
    monkeypatch.setattr("sportsreg_ui.downloads.refresh_if_stale", refreshed.append)
    sources = SimpleNamespace(adapters=ledger.sources.adapters, downloaded=lambda _: stale)
    monkeypatch.setattr(ledger, "sources", sources)
    app = open_page("my_bets")
    assert "NBA" in refreshed and "MLB" not in refreshed
    assert [each.label for each in app.button if "results" in each.label] == ["Get MLB results"]


def test_a_tap_straight_after_typing_logs_what_was_typed(visitor, tmp_path):
    def type_and_tap(label, text, button):
        visitor.get_by_label(label, exact=True).fill(text)
        visitor.get_by_role("button", name=button, exact=True).click()

    with live.app_server(tmp_path / "cache") as server:
        live.visit(visitor, f"{server.url}/my_bets?bets_view=Add+or+edit")
        for size, last in enumerate((("Stake", "100"), ("Book", "Corner"), ("Price", "+300")), 1):
            for label, text in (("Bet", f"Golfer {'ABC'[size - 1]}"), ("Price", "+200"), ("Stake", "10")):
                visitor.get_by_label(label, exact=True).fill(text)
                visitor.keyboard.press("Enter")
            visitor.get_by_text("10.00 on Golfer").first.wait_for()
            live.settle(visitor)
            type_and_tap(*last, "Log it")
            visitor.get_by_text(f"Your log has {size} bet").wait_for()
            live.settle(visitor)
    bets = BetLog(tmp_path / "cache-home" / "workspace.db").bets()
    assert [(bet.stake, bet.book, bet.odds) for bet in bets] == [
        (100, "", 3),
        (10, "Corner", 3),
        (10, "Corner", 4),
    ]


def test_a_bet_is_graded_by_a_download_that_is_not_in_use(log, mirror):
    nfl = sr.download_nfl()
    log.add(nfl, "2024_BAL_KC", market="moneyline", side="home", odds=-150, stake=15)
    assert "Profit +10.00" in words(open_page("my_bets", data="NFL sample"))


def test_a_hosted_visitor_is_told_where_the_log_is_before_the_first_bet(log, monkeypatch):
    monkeypatch.setattr("sportsreg_ui.workspace.hosted", lambda: True)
    assert "kept in memory" in words(open_page("my_bets"))
    app = open_page("ev_calculator", **BET)
    app.session_state["calculator_log"] = True
    assert "kept in memory" in words(app.run())
    log_from(app)
    assert len(BetLog(app.session_state["workspace"]).bets()) == 1 and not log.bets()


def log_from(app):
    app.session_state["calculator_log"] = True
    labelled(app.button, "Log it").click().run()


def test_the_calculator_logs_what_it_advised_within_the_weekly_limit(log):
    save_staking(log.workspace, weekly_limit=8.0, odds_format="Decimal")
    app = open_page("ev_calculator", nfl_league(), **BET)
    assert "Bet 8.00 on Lions -3 at 1.91" in words(app)
    app.session_state["calculator_log"] = True
    log_from(app.run())
    [bet] = log.bets()
    assert (bet.name, bet.legs[0].game, bet.stake) == ("DET -3", "2025_DAL_DET", 8)
    assert f"EV of {bet.ev:+.1%}" in words(app)
    assert "You have made this bet" in words(app)


def test_the_calculator_logs_a_teaser_at_its_teased_lines(log):
    legs = {
        f"teaser_{n}_{field}": line for n, line in ((1, "-8"), (2, "+2")) for field in ("line", "my_line")
    }
    app = open_page("ev_calculator", nfl_league(), calculator_view="Teaser", teaser_odds="+100", **legs)
    app.session_state["calculator_log"] = True
    first, second = (box for box in app.run().selectbox if box.label.startswith("Game for"))
    first.set_value(next(each for each in first.options if each.startswith("DET -2 in DAL at DET")))
    second.set_value(next(each for each in second.options if each.startswith("HOU +8 in HOU at KC")))
    app.session_state["calculator_log"] = True
    log_from(app.run())
    assert [bet.name for bet in log.bets()] == ["Teaser: DET -2 | HOU +8"]


def test_the_calculator_logs_a_draw_on_its_game(log):
    epl = downloaded("EPL", "2025-12-04", 1)
    app = open_page("ev_calculator", epl, bet="Draw", my_draw="30", draw_odds="3.6")
    app.session_state["calculator_log"] = True
    labelled(app.run().selectbox, "Game").select_index(0)
    app.session_state["calculator_log"] = True
    log_from(app.run())
    [bet] = log.bets()
    assert (bet.name, bet.stake) == ("Draw", 7.69) and bet.legs[0].game in epl.games.index


def test_a_link_lends_a_bankroll_and_never_takes_or_replaces_one(log):
    app = open_page("ev_calculator", **BET)
    app.number_input("bankroll").set_value(5000.0).run()
    assert "bankroll" not in app.query_params
    linked = open_page("ev_calculator", **BET, bankroll="300", kelly="0.5")
    assert (
        "0.5 × Kelly" in words(linked) and "of 300" in words(linked) and "bankroll" not in linked.query_params
    )
    assert (saved_staking(log.workspace).bankroll, saved_staking(log.workspace).fraction) == (5000, 0.25)
    assert "of 5,000" in words(open_page("ev_calculator", **BET))
