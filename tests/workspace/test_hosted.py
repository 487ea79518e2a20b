import re
import shlex

import pytest
import streamlit as st

from sportsreg_core.workspace import SavedLeagues, Workspace
from sportsreg_ui import workspace
from tests import live

LOCAL = {
    "server.address": "127.0.0.1",
    "server.allowedHosts": ["localhost", "127.0.0.1"],
    "browser.serverAddress": "localhost",
}


@pytest.mark.parametrize(
    "change",
    [
        {},
        {"server.address": "0.0.0.0"},
        {"server.address": None},
        {"server.allowedHosts": []},
        {"server.allowedHosts": ["localhost", "sportsreg.example.com"]},
        {"browser.serverAddress": "sportsreg.example.com"},
    ],
)
def test_any_other_address_or_name_is_hosted(monkeypatch, change):
    monkeypatch.setattr(st, "get_option", (LOCAL | change).get)
    monkeypatch.setattr(st, "session_state", {})
    assert workspace.hosted() == bool(change)


@pytest.mark.sweep
def test_under_the_documented_command_visitors_are_apart_and_nothing_is_written(
    browser, visitor, tmp_path, monkeypatch
):
    command = re.search(r"sportsreg (--.*?)```", (live.ROOT / "docs/hosting.md").read_text(), re.DOTALL)[1]
    # Chromium itself takes any name under localhost for loopback.
    flags = shlex.split(command.replace("\\\n", "").replace("example.com", "localhost"))
    games, brought = live.made_up_file("Secret"), Workspace()
    leagues = SavedLeagues(brought)
    leagues.create("Tuesday", [(games["name"], games["buffer"])])
    leagues.create("Large enough to be spooled", [("large.csv", bytes(2**21))])
    server = tmp_path / "server"
    server.mkdir()
    monkeypatch.setenv("TMPDIR", str(server))
    untouched = server.stat().st_mtime_ns
    with live.app_server(server / "cache", command=(*live.LAUNCHER, *flags)) as app:
        url = f"http://sportsreg.localhost:{app.port}/your_data?data=Saved:+Tuesday"
        live.visit(visitor, url)
        sidebar = visitor.get_by_test_id("stSidebar")
        sidebar.get_by_text("Keep your work").click()
        file = {"name": "workspace.db", "mimeType": "application/vnd.sqlite3", "buffer": brought.to_bytes()}
        sidebar.locator("input[type=file]").set_input_files(file)
        sidebar.get_by_role("button", name="Replace this tab's workspace").click()
        sidebar.get_by_text(re.compile(r"Tuesday, \d+.* games played")).wait_for()
        with visitor.expect_download() as download:
            sidebar.get_by_role("button", name="Download your workspace").click()
        assert SavedLeagues(Workspace(download.value.path())).all() == leagues.all()
        stranger = live.new_visitor(browser)
        live.visit(stranger, url)
        assert "not loaded here" in stranger.inner_text("body")
        assert "Secret" not in stranger.content()
        stranger.context.close()
    assert (list(server.iterdir()), server.stat().st_mtime_ns) == ([], untouched)
