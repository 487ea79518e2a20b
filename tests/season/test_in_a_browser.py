"""The table at every width, and a coach's rules across a restart."""

from playwright.sync_api import expect

from tests import live

SHEET = "date,home,away,home_score,away_score\n" + "".join(
    f"2025-09-{6 + 7 * week:02},{home} Road Wanderers,{away} Road Wanderers,2,{week}\n"
    for week, games in enumerate([("Oak Elm", "Ash Fir"), ("Elm Ash", "Fir Oak")])
    for home, away in map(str.split, games)
)
FITS = "table => table.scrollWidth <= table.clientWidth"


def add(page, label, text):
    field = page.get_by_test_id("stMultiSelect").filter(has_text=label).locator("input")
    field.scroll_into_view_if_needed()
    live.settle(page)
    field.click()
    field.press_sequentially(text)
    page.get_by_role("option").filter(has_text=text).first.click()
    page.keyboard.press("Escape")
    live.settle(page)


def test_the_table_fits_every_width_and_rules_outlast_the_tab(browser, tmp_path):
    with live.app_server(tmp_path / "cache") as app:
        page = live.new_visitor(browser)
        live.visit(page, f"{app.url}/season?data=NFL+sample&season_week=12")
        for width in (360, 600, 800, 1024, 1280, 1920):
            page.set_viewport_size({"width": width, "height": 900})
            page.wait_for_function(FITS, arg=page.query_selector(".standings"), timeout=20_000)

        live.upload(page, {"name": "sunday.csv", "mimeType": "text/csv", "buffer": SHEET.encode()})
        live.go_to(page, "Season")
        page.get_by_text("League rules").click()
        for name, teams in (("North", "Oak Elm"), ("South", "Ash Fir")):
            add(page, "Divisions", name)
            for team in teams.split():
                add(page, f"Teams in {name}", team)
        page.get_by_label("Teams that go through", exact=True).fill("1")
        # Typed, and saved with the very next tap.
        page.get_by_label("Points for a win", exact=True).fill("7")
        page.get_by_role("button", name="Save", exact=True).click()
        expect(page.locator(".standings .group")).to_have_text(["North", "South"])
        address = page.url
        page = live.new_visitor(browser)
        live.visit(page, address)
        expect(page.locator(".standings tbody tr").nth(1).locator("td").last).to_have_text("7")


def test_the_luck_of_every_team_is_in_sight_on_a_laptop(visitor, app):
    live.visit(visitor, f"{app.url}/hot_start?data=NFL+sample&hot_start_view=Luck+table&season_week=12")
    expect(visitor.locator(".ytick text")).to_have_count(32)
    expect(visitor.locator(".xtick text").first).to_be_in_viewport()
    visitor.set_viewport_size({"width": 1280, "height": 900})
    live.settle(visitor)
    assert visitor.locator(".dvn-scroller").first.evaluate(FITS)
