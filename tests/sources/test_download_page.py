import threading
from urllib.parse import parse_qs, urlsplit

from playwright.sync_api import expect

import sportsreg_core as sr
from sportsreg_core.sources import running_downloads
from tests import live
from tests.pages import open_page, run_with_sidebar, words


def hang(mirror):
    """The host does not answer until the event is set."""
    answer = threading.Event()
    mirror.faults["games.csv"] = lambda body: body if answer.wait(60) else b""
    return answer


def test_a_stale_copy_shows_while_its_host_hangs_and_a_failure_is_told(mirror, monkeypatch):
    monkeypatch.setenv("SPORTSREG_NOW", "2025-12-04")
    sr.download_nfl()
    monkeypatch.setenv("SPORTSREG_NOW", "2025-12-05")
    answer, mirror.faults["stats_team_week_2025.csv"] = hang(mirror), 500
    app = open_page("your_data")
    (job,) = running_downloads()
    assert "7,263 NFL games" in words(app) and app.sidebar.get("progress")
    answer.set()
    job.join()
    assert "The copy of 04 Dec 2025 is kept" in words(run_with_sidebar(app))
    assert not running_downloads(), "it is tried once a visit"


def test_a_link_to_data_that_is_not_here_draws_nothing_until_the_reader_chooses():
    app = open_page("half_life", data="Saved: Tuesday league")
    assert "which is not loaded here" in words(app) and not app.get("plotly_chart")
    next(button for button in app.button if "NFL sample" in button.label).click().run()
    assert app.get("plotly_chart")


def test_a_download_outlives_a_change_of_page_and_a_link_keeps_its_settings(visitor, mirror, tmp_path):
    answer, reader = hang(mirror), visitor.context.new_page()
    with live.app_server(tmp_path / "cache", mirror.url) as app:
        live.visit(visitor, f"{app.url}/margins?data=Current+NFL")
        live.visit(reader, f"{app.url}/half_life?data=Current+NFL&talent_seasons=2021&talent_seasons=2024")
        for tab in (visitor, reader):
            tab.get_by_test_id("stMain").get_by_role("button", name="Get current NFL data").click()
            tab.get_by_text("Downloading games.csv").wait_for()
        live.menu_link(visitor, "Your data").click()
        visitor.get_by_role("heading", name="Your data", level=1).wait_for()
        answer.set()
        visitor.get_by_text("Current NFL, has 7,263 NFL games").wait_for()
        expect(reader.get_by_test_id("stSlider").filter(has_text="Seasons")).to_contain_text("20212024")
        assert parse_qs(urlsplit(reader.url).query)["talent_seasons"] == ["2021", "2024"]
    assert mirror.requested.count("games.csv") == 1
