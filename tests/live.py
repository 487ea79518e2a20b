"""Real servers on loopback, and a real browser, for tests and benchmarks."""

import os
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path
from types import SimpleNamespace

from playwright.sync_api import expect, sync_playwright

import sportsreg_core as sr

ROOT = Path(__file__).parents[1]
CHROMIUM = (
    os.environ.get("SPORTSREG_CHROMIUM") or shutil.which("chromium") or shutil.which("chromium-browser")
)
LAUNCHER = (sys.executable, "-m", "sportsreg_ui.launcher")
# Answering to another host name makes the app hosted; it still listens on loopback alone.
HOSTED = (*LAUNCHER, "--server.allowedHosts", "127.0.0.1", "--server.allowedHosts", "sportsreg.test")
LOOPBACK_ONLY = (
    "--host-resolver-rules=MAP sportsreg.localhost 127.0.0.1, "
    "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost"
)
NO_MIRROR = "http://127.0.0.1:0"
NOW = "2025-12-04T12:00"  # when the files in the mirror were current


@contextmanager
def app_server(cache, mirror=NO_MIRROR, command=LAUNCHER, folder=ROOT):
    """A cold server, with its `url` and `pid`."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    environment = os.environ | {
        "SPORTSREG_CACHE": str(cache),
        "SPORTSREG_HOME": f"{cache}-home",
        "SPORTSREG_MIRROR": mirror,
    }
    flags = ["--server.port", str(port), "--server.headless", "true"]
    process = subprocess.Popen([*command, *flags], cwd=folder, env=environment, stdout=subprocess.DEVNULL)
    try:
        deadline = time.monotonic() + 90
        while not _listening(port):
            assert process.poll() is None and time.monotonic() < deadline, "the app did not start"
            time.sleep(0.01)
        yield SimpleNamespace(url=f"http://127.0.0.1:{port}", port=port, pid=process.pid)
    finally:
        process.kill()
        process.wait()


def _listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@contextmanager
def chromium():
    expect.set_options(timeout=60_000)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=CHROMIUM, args=["--disable-gpu", "--disable-quic", LOOPBACK_ONLY]
        )
        try:
            yield browser
        finally:
            browser.close()


def new_visitor(browser, width=1440, height=900, dark=False, scale=1):
    context = browser.new_context(
        viewport={"width": width, "height": height},
        device_scale_factor=scale,
        color_scheme="dark" if dark else "light",
        user_agent="Mozilla/5.0 Mobile" if width < 500 else None,
    )
    context.set_default_timeout(180_000)
    return context.new_page()


def settle(page):
    """Wait until the script has run and the page is drawn; fail on a traceback."""
    page.wait_for_selector("h1")
    page.wait_for_function(
        """() => {
            const busy = document.querySelector(
                '[data-test-script-state="running"], [data-test-script-state="rerunRequested"], '
                + '[data-stale="true"], [data-testid="stSkeleton"]')
                || [...document.querySelectorAll('.stPlotlyChart')].some(c => !c.querySelector('.main-svg'));
            if (busy || !window.calmSince) window.calmSince = performance.now();
            const calm = performance.now() - window.calmSince > 500;
            if (calm) window.calmSince = 0;
            return calm;
        }""",
        polling=50,
    )
    assert page.get_by_test_id("stException").count() == 0, page.inner_text("body")


def visit(page, url):
    page.goto(url)
    settle(page)


def menu(page):
    """The titles of the pages in the menu."""
    return [text.splitlines()[-1] for text in page.locator(".st-key-menu a").all_inner_texts()]


def menu_link(page, title):
    return page.locator(".st-key-menu a").filter(has=page.get_by_text(title, exact=True))


def go_to(page, title):
    menu_link(page, title).click()
    page.get_by_role("heading", name=title, level=1).wait_for()
    settle(page)


def answer(page):
    """The sentence at the top of the page, and the figures under it."""
    return "\n".join(page.locator(".stMain h4, .stMain .figures > div").all_inner_texts())


def sliders(page):
    return page.locator(".stMain").get_by_role("slider")


def nudge(place):
    """Move the first slider of a page or control by a step: to the left, and turning round at each end."""
    slider = place.get_by_role("slider").first
    rightwards = slider.evaluate(
        "s => s.rightwards = s.value !== s.max && (s.rightwards || s.value === s.min)"
    )
    slider.press("ArrowRight" if rightwards else "ArrowLeft")


def drop_in(page, file):
    """Give a file to "Your data", and return the button that saves it once the page has stopped moving."""
    go_to(page, "Your data")
    page.locator(".stMain input[type=file]").set_input_files(file)
    button = page.get_by_role("button", name="Save and use")
    button.wait_for()
    settle(page)
    return button


def upload(page, file):
    """Save a file as a new league, which stays in the server's workspace unless it is hosted."""
    drop_in(page, file).click()
    page.get_by_test_id("stSidebar").locator("input[value^='Saved: ']").wait_for()
    settle(page)


def made_up_file(prefix, seasons=1):
    """A simulated games.csv whose teams' names start with `prefix`."""
    games = sr.simulate_league(seed=sum(prefix.encode()), seasons=seasons).games
    games = games[["date", "home", "away", "home_score", "away_score", "market_margin"]]
    content = games.assign(home=prefix + games["home"], away=prefix + games["away"]).to_csv(index=False)
    return {"name": "games.csv", "mimeType": "text/csv", "buffer": content.encode()}
