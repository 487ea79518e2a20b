"""The app as people use it: a real server, the mirror on loopback, and Chromium."""

import re

import pytest
from PIL import Image
from playwright.sync_api import expect

from tests import live
from tests.pages import PAGES

TITLES = [
    "Half-life explorer",
    "Hot-start shrinkage",
    "Margins and key numbers",
    "Market blend tuner",
    "EV calculator",
]


def nudge_changes_answer(visitor):
    before = live.answer(visitor)
    live.nudge(visitor)
    for _ in range(20):
        live.settle(visitor)
        if live.answer(visitor) != before:
            break
    assert live.answer(visitor) != before


def get_nfl(visitor):
    visitor.get_by_test_id("stSidebar").get_by_role("button", name="Get current NFL data").click()
    visitor.get_by_text(re.compile("Current NFL, 1999–2025, 7,184 games played. Downloaded")).wait_for()
    live.settle(visitor)


@pytest.mark.parametrize("name", PAGES)
def test_a_link_opens_its_page_on_a_cold_server(name, visitor, tmp_path):
    with live.app_server(tmp_path) as app:
        live.visit(visitor, f"{app.url}/{name}?data=Simulated+league")
        assert visitor.url.split("?")[0].endswith(name)
        expect(visitor.get_by_test_id("stSidebarNav").get_by_role("link")).to_have_count(len(PAGES))
        expect(visitor.get_by_text("Simulated data", exact=True)).to_be_visible()
        expect(visitor.get_by_role("dialog")).to_have_count(0)
        if name != "your_data":
            expect(visitor.locator(".stPlotlyChart")).to_have_count(1)
            nudge_changes_answer(visitor)
            moved = live.answer(visitor)
            live.visit(visitor, visitor.url)
            assert live.answer(visitor) == moved
            visitor.get_by_text("How this works").click()
            expect(visitor.locator(".katex-display").first).to_be_visible()
            assert visitor.locator(".katex-error").count() == 0 and "$$" not in visitor.inner_text(".stMain")


def test_download_every_page_and_then_an_upload(visitor, mirror, shared, tmp_path):
    with live.app_server(tmp_path, mirror.url) as app:
        live.visit(visitor, f"{app.url}/market_blend")
        expect(visitor.get_by_text("shows the simulated league")).to_be_visible()
        assert mirror.requested == [] and "data=NFL+sample" in visitor.url
        mirror.faults["games.csv"] = "cut"
        visitor.get_by_test_id("stMain").get_by_role("button", name="Get current NFL data").click()
        visitor.get_by_text("The NFL download failed").wait_for()
        mirror.faults.clear()
        get_nfl(visitor)
        for title in TITLES:
            live.go_to(visitor, title)
            assert re.search(
                "Current NFL|with betting lines, 1999-2025", visitor.inner_text(".stPlotlyChart")
            )
            nudge_changes_answer(visitor)

        live.upload(visitor, shared.UPLOADS / "nba_home_results.csv")
        live.go_to(visitor, "Hot-start shrinkage")
        assert re.search(r"Slope\s+0\.775", live.answer(visitor))

        live.visit(visitor, app.url)
        assert "week 14 of 2025" in live.answer(visitor), "the download is the default from then on"


def test_a_line_typed_on_the_board_opens_in_the_calculator(visitor, mirror, tmp_path):
    with live.app_server(tmp_path, mirror.url) as app:
        # A visit to the calculator first, so that it has settings of its own to give up.
        live.visit(visitor, f"{app.url}/ev_calculator?line=-7&odds=%2B150&calculator_view=Ladder")
        get_nfl(visitor)
        live.go_to(visitor, "This week")
        assert "No bet in week 14 of 2025" in live.answer(visitor)
        visitor.get_by_test_id("data-grid-canvas").scroll_into_view_if_needed()
        for column, text in ((2, "DAL +4.5"), (3, "-105")):
            live.type_in_cell(visitor, column, text)
        on_board = re.search(
            r"DAL \+4\.5 at -105, with an EV of (\S+%).*Staked\s+(\S+)", live.answer(visitor), re.S
        )
        assert on_board, live.answer(visitor)
        link = visitor.url
        week = visitor.locator(".stMain").get_by_role("slider").first
        for key, expected in (("ArrowLeft", "No bet in week 13"), ("ArrowRight", "1 bet in week 14")):
            week.press(key)
            visitor.get_by_role("heading", name=expected).wait_for()
            live.settle(visitor)

        visitor.get_by_role("button", name="Open in the EV calculator").click()
        visitor.get_by_role("heading", name="EV calculator").wait_for()
        live.settle(visitor)
        in_calculator = re.search(r"Bet (\S+) on DAL \+4\.5 at -105.*?EV of (\S+%)", live.answer(visitor))
        assert in_calculator[2] == on_board[1]
        assert float(in_calculator[1]) == pytest.approx(float(on_board[2]), abs=0.05)

        live.go_to(visitor, "This week")
        assert on_board[0] in live.answer(visitor)
        live.visit(visitor, link)
        assert on_board[0] in live.answer(visitor)


def test_an_uploaded_model_is_blended_with_the_market(visitor, mirror, shared, tmp_path):
    with live.app_server(tmp_path, mirror.url) as app:
        live.visit(visitor, app.url)
        get_nfl(visitor)
        live.upload(visitor, shared.UPLOADS / "nfl_elo_538.csv")
        live.go_to(visitor, "Market blend tuner")
        assert re.search(r"No edge: over 2,6\d\d games, blending in (qb)?elo", live.answer(visitor))


def test_the_built_model_follows_the_visitor_and_their_links(visitor, tmp_path):
    with live.app_server(tmp_path) as app:
        built = "model_builder_view=Build+your+own&model_shrunk=false"
        live.visit(visitor, f"{app.url}/model_builder?data=Simulated+league&{built}")
        visitor.get_by_role("link", name="Blend it with the market").click()
        visitor.get_by_text("Built from points per game: both sides, raw").wait_for()
        live.settle(visitor)
        link, verdict = visitor.url, live.answer(visitor)
        live.go_to(visitor, "This week")
        expect(visitor.get_by_text("Built from points per game: both sides, raw")).to_be_visible()
        live.visit(visitor, link)
        assert live.answer(visitor) == verdict


def test_a_chart_saves_as_a_picture_and_its_table_as_csv(visitor, tmp_path):
    with live.app_server(tmp_path) as app:
        live.visit(visitor, f"{app.url}/half_life")
        visitor.locator(".stPlotlyChart").hover()
        with visitor.expect_download() as picture:
            visitor.locator(".modebar-btn").first.click()
        assert Image.open(picture.value.path()).format == "PNG"
        visitor.get_by_test_id("stDataFrame").hover()
        # One button only: the table's own export is off.
        with visitor.expect_download() as table:
            visitor.get_by_role("button", name="Download as CSV").click()
        assert "Yards per attempt" in table.value.path().read_text(encoding="utf-8-sig")


def test_ten_visitors_each_see_only_their_own_upload(browser, tmp_path):
    with live.app_server(tmp_path / "cache") as app:
        visitors = [live.new_visitor(browser) for _ in range(10)]
        for number, visitor in enumerate(visitors):
            live.visit(visitor, f"{app.url}/your_data")
            live.upload(visitor, live.made_up_file(f"Club{number}x"))
        for visitor in visitors:
            visitor.get_by_test_id("stSidebarNav").get_by_role("link", name="This week").click()
        for number, visitor in enumerate(visitors):
            visitor.wait_for_selector(".stPlotlyChart .main-svg")
            assert set(re.findall(r"Club(\d)x", visitor.content())) == {str(number)}
            visitor.context.close()
    assert not (tmp_path / "cache").exists()


def test_names_from_a_file_stay_text_on_every_page(visitor, tmp_path):
    with live.app_server(tmp_path) as app:
        fetched = []
        visitor.on("request", lambda request: fetched.append(request.url))
        live.visit(visitor, app.url)
        live.upload(visitor, live.made_up_file("![](/bait.png)<a href=/bait>$x$</a>"))
        for title in ("This week", "Model builder", *TITLES):
            live.go_to(visitor, title)
            assert (
                visitor.locator("[src*=bait], [*|href*=bait]:not([href*='?']), .stMain .katex").count() == 0
            ), title
            assert title != "This week" or "![](/bait.png)<a href=/bait>$x$</a>" in live.answer(visitor)
    assert not [url for url in fetched if url.endswith("bait.png")]
