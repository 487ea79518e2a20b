import json
import re
from datetime import UTC, datetime
from html import unescape
from urllib.parse import parse_qsl

import numpy as np
import pytest
from playwright.sync_api import expect

import sportsreg_core as sr
from sportsreg_core.betting.board import offers_in
from sportsreg_core.prices import format_american
from sportsreg_core.sources import adapter_for, store
from tests import live, odds_service
from tests.betting.books import GAME, board_of, even_books, quoted, with_books, with_reply
from tests.leagues import with_model
from tests.pages import assert_sound, open_page, run_with_sidebar, words
from tests.shared_data import nfl_league


@pytest.fixture(autouse=True)
def clock(monkeypatch):
    monkeypatch.setenv("SPORTSREG_NOW", odds_service.NOW)


@pytest.fixture(scope="module")
def recent(nfl):
    """This season alone, since each visitor's own league is fitted anew."""
    return nfl.seasons(2025)


def tables(app):
    html = " ".join(each.proto.body for each in app.get("html") if "<table" in each.proto.body)
    return " ".join(unescape(re.sub("<[^>]+>", " ", html)).split())


def enter(app, text):
    return app.text_input("typed_offer").input(text).run()


def test_a_newcomer_is_asked_to_pick_a_league_above_a_dated_sample():
    app = open_page("this_week")
    assert "Pick your league" in words(app) and "week 17 of 2019" in words(app)
    assert {"NFL", "NBA"} <= {button.label for button in app.main.button}


def test_a_past_week_leaves_out_a_market_that_had_no_prices(recent):
    app = open_page("this_week", recent.with_quotes(recent.quotes.query("market != 'total'")), board_week="9")
    assert "Spread best offer Moneyline best offer" in tables(app)


def test_with_no_books_the_board_gives_prices_to_beat_and_an_unproved_model_stakes_nothing(nfl):
    app = open_page("this_week", nfl, market_weight="0")
    assert "No bet in week 14 of 2025" in words(app) and "No edge" in words(app)
    assert "bet at this price or better" in tables(app) and re.search(
        r"DAL \+3 \+1\d\d now -105", tables(app)
    )


def test_an_old_download_gives_no_price_to_beat_and_no_stake(recent):
    app = open_page("this_week", recent.with_lines_dated(datetime(2025, 12, 2, tzinfo=UTC)))
    assert "the data's lines are stale" in words(app) and "bet at this price" not in tables(app)
    assert "No bet in week 14" in words(enter(app, "DAL +4.5 -105"))


def test_backing_a_model_that_has_earned_no_weight_gives_it_some(simulated):
    noise = np.random.default_rng(0).normal(0, 4, len(simulated.games))
    app = open_page("this_week", with_model(simulated, "Mine", simulated.games["market_margin"] + noise))
    assert "No bet" in words(app)
    app.toggle("back_model").set_value(True).run()
    assert app.slider("market_weight").value == 50 and "bets in week" in words(app)
    assert "bets in week" in words(app.slider("market_weight").set_value(100).run())


def test_with_books_it_says_what_shopping_saves(nfl):
    app = open_page("this_week", with_reply())
    assert re.search(r"from 4\.\d% at any one book to 2\.\d%", words(app)) and "LowVig.ag" in tables(app)
    game = open_page("this_week", with_reply(), game="2025_CHI_GB")
    assert "the fair line is GB -6.7" in words(game) and "Middle" in words(game) and "BetUS" in tables(game)
    starter = game.selectbox("starter_GB_2025_CHI_GB")
    assert "Without your change it is" in words(starter.select_index(1).run())


def test_typed_offers_outlast_a_reload_and_a_typo_waits_for_a_word(recent):
    app = enter(open_page("this_week", recent), "NYJ ML +160; DET -3 110; XX +3")
    assert "the best is NYJ ML at +160" in words(app) and "Did you mean DET -3 at -110" in words(app)
    assert app.text_input("typed_offer").value == "DET -3 110; XX +3"
    app.button("confirm typed 1").click().run()
    app = open_page("this_week", recent)
    assert "2 bets in week 14" in words(enter(app, "NYJ ML"))
    assert "2 bets in week 14" in words(app)
    next(button for button in app.button if button.label == "Remove").click().run()
    assert "1 bet in week 14" in words(app)


def test_an_open_game_says_a_typed_offer_once_and_knows_when_it_has_been_bet(recent):
    app = enter(open_page("this_week", recent, game="2025_DAL_DET"), "DAL +3.5 +105")
    assert words(app).count("DAL +3.5 at +105**. Stake") == 1
    log = sr.BetLog(app.session_state["workspace"])
    log.add(recent, "2025_DAL_DET", market="spread", side="away", line=3.5, odds=100, stake=50)
    assert "You have made this bet, and have 50.00 on the game" in words(app.run())


def test_a_teaser_gets_no_stake_until_its_price_is_typed(recent):
    app = open_page("this_week", recent, this_week_view="Teasers")
    assert "8 classic legs" in words(app) and "or better. Type your book's price" in words(app)
    assert "#### Bet " in words(app.text_input("ticket_odds").input("-110").run())
    assert "Type your book's price" in words(app.slider("teaser_points").set_value(7.0).run())


def test_a_league_with_no_lines_shows_the_models_prices_labelled(recent):
    app = open_page("this_week", recent.with_quotes(recent.quotes[:0]))
    assert "the model's fair prices" in words(app) and "by the model" in tables(app)


def test_a_confirmed_offer_stays_confirmed_and_one_held_back_is_no_parlay_leg(recent):
    slip = quoted(GAME, "Mine", "home -3 +115", "away +3 -105", minutes_old=-170)
    league = with_books(recent, *(book.assign(time=slip["time"][0]) for book in even_books()), slip)
    parlays = {"this_week_view": "Teasers", "board_ticket": "Parlay", "ticket_book": "Mine"}
    app = open_page("this_week", league)
    assert "Did you mean -115?" in words(app) and "+115" not in words(
        open_page("this_week", league, **parlays)
    )
    next(button for button in app.button if button.label.startswith("It is right")).click().run()
    assert "the best is DET -3 at +115" in words(open_page("this_week", league))
    assert "best leg is DET -3 at +115" in words(open_page("this_week", league, **parlays))


def test_a_links_fraction_of_kelly_is_lent_with_notice_and_leaves_the_address(recent):
    app = open_page("this_week", recent, kelly="1")
    assert "A fraction of Kelly of 1 came with a link" in words(app) and "kelly" not in app.query_params
    next(button for button in app.button if button.label == "Use my own").click().run()
    assert "came with a link" not in words(app)


def test_a_typed_promotion_is_valued_as_one_and_saved_at_its_plain_price(recent):
    app = enter(open_page("this_week", recent), "DAL ML +145 50% boost")
    offer = next(o for o in offers_in(board_of(recent).offers) if o.game_side == (GAME, "moneyline", "away"))
    ev = offer.win * 1.45 * 1.5 - (1 - offer.win - offer.push)
    assert f"With the promotion its EV is {ev:+.1%}" in words(app) and "DAL ML at +145**" in words(app)


def test_advice_on_games_that_have_started_says_so_first(recent, monkeypatch):
    monkeypatch.setenv("SPORTSREG_NOW", "2026-12-31T12:00")
    assert words(open_page("this_week", recent)).startswith("#### These games have started")


def test_an_offer_on_one_side_stays_on_its_teams_row(recent):
    lone = quoted(GAME, "Mine", "home -3 -105", minutes_old=-170)
    app = open_page("this_week", with_books(recent, lone))
    html = next(each.proto.body for each in app.get("html") if "<table" in each.proto.body)
    away, home, _ = re.search('<td class="spread".*?</td>', html)[0].split("</div>")
    assert ">+3<" in away and ">-105<" in away and ">-3<" in home and "Mine" in home


def test_a_books_name_stays_text(recent):
    league = with_books(
        recent, *even_books(), quoted(GAME, '"><img src=x>', "home -3 +105", minutes_old=-170)
    )
    for app in (open_page("this_week", league), open_page("this_week", league, game=GAME)):
        assert "<img src=x>" in tables(app) and not any("<img" in each.proto.body for each in app.get("html"))


def test_the_calculator_opens_on_the_boards_stake_in_every_market(recent):
    typed = "DAL +3.5 +105; DAL ML +185; DET o53.5 +110; Lions team total o27.5 +125"
    app = enter(open_page("this_week", recent), typed)
    stakes = re.findall(r"\*\*(.+?)\*\*\. Stake ([\d.]+), for an EV of (\S+%)", words(app))
    links = [link.proto.query_string for link in app.get("page_link") if link.proto.label == "Calculator"]
    assert len(stakes) == len(links) == 4
    for (_, stake, ev), link in zip(stakes, links, strict=True):
        said = words(open_page("ev_calculator", recent, **dict(parse_qsl(link))))
        assert f"Bet {stake} on" in said and f"its EV is {ev}" in said


def test_the_calculator_goes_by_the_model_that_is_backed_on_the_board(recent):
    league = with_model(
        recent, "Mine", recent.games["market_margin"] + np.where(recent.games["week"] == 14, -3, 1)
    )
    app = open_page("this_week", league, back_model="true")
    offer, stake = re.search(r"\*\*(\w+ \S+ at \S+)\*\*\. Stake ([\d.]+)", words(app)).groups()
    app.query_params.update(typed_bet=offer.replace(" at ", " "))
    assert f"Bet {stake} on {offer}" in words(run_with_sidebar(app.switch_page("pages/ev_calculator.py")))


def test_a_fetch_is_staked_logged_and_marked_as_made_in_a_browser(browser, mirror, tmp_path, monkeypatch):
    events = json.loads((odds_service.ODDS / "nfl_2025-12-04T1452Z.json").read_bytes())
    fanduel = next(book for book in events[0]["bookmakers"] if book["key"] == "fanduel")
    for outcome in next(market for market in fanduel["markets"] if market["key"] == "h2h")["outcomes"]:
        outcome["price"] = 170 if outcome["name"] == "Dallas Cowboys" else -205
    odds_service.of(mirror).replies["americanfootball_nfl"] = events
    monkeypatch.setenv("ODDS_API_KEY", odds_service.KEY)
    monkeypatch.setenv("SPORTSREG_CACHE", str(tmp_path / "cache"))
    store.keep(adapter_for("NFL"), nfl_league().seasons(2024, 2025), {}, None)
    with live.app_server(tmp_path / "cache", mirror.url) as app, (page := live.new_visitor(browser)).context:
        live.visit(page, f"{app.url}/?this_week_view=All+my+leagues")
        page.get_by_role("button", name="Fetch NFL for 3 credits").first.click()
        expect(page.locator(".stMain h4")).to_contain_text("1 bet in 14 games of NFL")
        expect(page.get_by_text("DAL ML at +170 (FanDuel)")).to_be_visible()
        live.settle(page)
        page.get_by_role("button", name="Log this bet").first.click()
        page.get_by_role("button", name="Log it").click()
        expect(page.get_by_text("Its EV today is")).to_be_visible()
        page.get_by_role("radio", name="Board").click()
        expect(page.locator(".board .mark")).to_have_text("made")


def test_on_a_phone_a_stake_is_on_the_screen_and_a_tap_opens_its_game(browser, tmp_path):
    with live.app_server(tmp_path / "cache") as app, (phone := live.new_visitor(browser, 390, 844)).context:
        live.visit(phone, f"{app.url}/?data=Simulated+league")
        team, line = (phone.locator(f".board tbody .{part}").first.inner_text() for part in ("team", "line"))
        field = phone.get_by_label("Type your book's offer", exact=True)
        field.fill(f"{team} {line} +125")
        field.press("Enter")
        expect(phone.locator(".bet .mark")).to_be_visible()
        stake = phone.locator(".bet .mark").bounding_box()
        assert stake["x"] + stake["width"] <= 390
        # Unfolding a control after a rerun must not change its value.
        before = live.answer(phone)
        phone.get_by_text("Week, books and model").click()
        phone.get_by_role("button", name="Books and stakes").first.click()
        expect(phone.locator("input[aria-label='Bankroll']")).to_have_value("1000")
        phone.keyboard.press("Escape")
        live.settle(phone)
        assert (live.answer(phone), live.sliders(phone).first.input_value()) == (before, "13")
        phone.locator(".bet").click()
        expect(phone.locator(".stMain h4").first).to_contain_text("the fair line is")
        assert "game=" in phone.url
        phone.get_by_role("link", name="Calculator", exact=True).first.click()
        phone.get_by_role("heading", name="EV calculator").wait_for()
        assert phone.locator(".stMain").evaluate("main => main.scrollTop") == 0


def test_a_hockey_game_with_no_line_has_one_fair_moneyline_and_makes_a_parlay(shared):
    league = shared.downloaded("NHL").seasons(2024, 2025).as_of(2025, 9)
    first, second = league.games[league.games["date"] == "2025-12-04"][:2].itertuples()
    price = format_american(1 / sr.predict_games(league)["home_win"][first.Index])
    app = open_page("this_week", league, game=first.Index)
    assert f"by the model, the fair line is {first.home} at {price}" in words(app)
    assert f"a fair line of {first.home} at {price}" in words(app)

    app.text_input("typed_offer").set_value(f"{first.home} ML -105; {second.home} ML -105").run()
    app = open_page("this_week", league, this_week_view="Parlays")
    legs = next(each for each in app.multiselect if each.label == "Legs")
    assert_sound(legs.set_value(legs.options).run())
    assert "parlay" in words(app) and "no market line" in words(app)
