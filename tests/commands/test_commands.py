"""The commands, against the mirror at the time of its NFL prices."""

import io
import json
import re
import subprocess
import sys

import pandas as pd
import pytest
from click.testing import CliRunner

import sportsreg_core as sr
from sportsreg_core.sources import adapter_for, latest
from sportsreg_core.workspace import open_home, save_staking
from sportsreg_core.workspace.closes import CloseWatch
from sportsreg_ui.commands import sportsreg
from tests import odds_service
from tests.pages import ROOT

NFL = "americanfootball_nfl"
GAME, KICKOFF = "2025_DAL_DET", pd.Timestamp("2025-12-05T01:15Z")


def run(*words, exit_code=0):
    result = CliRunner().invoke(sportsreg, list(map(str, words)), catch_exceptions=False)
    assert result.exit_code == exit_code, result.output
    assert odds_service.KEY not in result.output
    return result


@pytest.fixture(scope="module")
def downloads(tmp_path_factory):
    return tmp_path_factory.mktemp("downloads")


@pytest.fixture
def service(mirror, monkeypatch, downloads):
    """The odds service, with the NFL downloaded once for all the tests."""
    monkeypatch.setenv("SPORTSREG_NOW", odds_service.NOW)
    monkeypatch.setenv("SPORTSREG_CACHE", str(downloads))
    monkeypatch.setenv("ODDS_API_KEY", odds_service.KEY)
    sr.download("NFL")
    held = latest(adapter_for("NFL"))  # noqa: F841
    yield odds_service.of(mirror)


def test_today_prints_the_librarys_stakes_and_writes_each_sides_best_offer(service, tmp_path):
    save_staking(open_home()[0], bankroll=5000.0)
    events = json.loads((odds_service.ODDS / service.replies[NFL]).read_bytes())
    book = next(book for book in events[0]["bookmakers"] if book["key"] == "fanduel")
    outcomes = next(market["outcomes"] for market in book["markets"] if market["key"] == "h2h")
    favourite, underdog = sorted(outcomes, key=lambda outcome: outcome["price"])
    # One book is off the market, and so has an edge.
    favourite["price"], underdog["price"] = -215, 180
    service.replies[NFL] = events
    printed = run("today", "--fetch", "--csv", tmp_path / "today.csv").stdout
    offers, written = sr.today(), pd.read_csv(tmp_path / "today.csv")
    bets = offers[offers["stake"] > 0]
    assert service.used == 3 and len(bets)
    assert all(bet.name in printed and f"{bet.stake:,.2f}" in printed for bet in bets.itertuples())
    assert len(written) == offers["best"].sum() and set(written["league"]) == {"NFL"}
    assert written["stake"].sum() == pytest.approx(bets["stake"].sum(), abs=0.05)


def test_a_failed_fetch_is_told_and_has_an_exit_code_of_its_own(service):
    service.fault = 500, b""
    result = run("today", "--fetch", "--csv", "-", exit_code=3)
    assert "answered 500" in result.stderr and result.stdout.startswith("\ufeffleague,")


def test_a_model_that_has_proved_nothing_moves_no_stake(service, tmp_path):
    (tmp_path / "mine.csv").write_text("season,week,away,home,my_margin\n2025,14,DAL,DET,30\n")
    alone = run("today", "--fetch", "--csv", "-").stdout
    with_model = run("today", "--model", tmp_path / "mine.csv", "--csv", "-")
    assert with_model.stdout == alone and "moves no book" in with_model.stderr


def test_a_source_for_personal_use_is_fetched_only_when_it_is_named(mirror, monkeypatch):
    monkeypatch.setenv("SPORTSREG_NOW", "2026-05-08")
    assert "no leagues yet" in run("today", exit_code=1).stderr and not mirror.requested
    table = pd.read_csv(io.StringIO(run("season", "Bundesliga", "--csv", "-").stdout))
    assert list(table["place"]) == list(range(1, 19)) and table["title_chance"].sum() == pytest.approx(1)
    monkeypatch.setenv("SPORTSREG_NOW", "2026-05-09")
    mirror.requested.clear()
    assert "only if you name it" in run("today").stderr and not mirror.requested
    run("today", "bundesliga")
    assert mirror.requested


def test_bets_are_imported_graded_and_exported(service, tmp_path):
    sheet, export = tmp_path / "sheet.csv", tmp_path / "log.csv"
    sheet.write_text("Date,Sport,Selection,Wagered so,Odds\n2025-11-27,NFL,Packers ML,50,+130\nTotal,,,50,\n")
    printed = run("bets", "--import", sheet, "--column", "Wagered so=stake", "--csv", export)
    assert "+65.00 on 1 settled bet" in printed.stdout and "row 3: It is not a bet" in printed.stderr
    assert "+65.00 on 1 settled bet" in run("bets", "--import", export).stdout
    assert "HEADER=ROLE" in run("bets", "--column", "stake", exit_code=2).stderr


def watching(monkeypatch, credits):
    """A function that looks at so many minutes before the kickoff of a game with a bet on it."""
    sr.BetLog(open_home()[0]).add(
        sr.stored("NFL"), GAME, market="spread", side="away", line=3, odds=-110, stake=10
    )
    watch = CloseWatch(open_home()[0], credits)

    def look(minutes):
        monkeypatch.setenv("SPORTSREG_NOW", (KICKOFF - pd.Timedelta(minutes=minutes)).isoformat())
        return " ".join(watch.look())

    return look


def test_the_watch_fetches_once_just_before_the_game_and_outlasts_a_lost_network(service, monkeypatch):
    look = watching(monkeypatch, credits=10)
    assert "waiting for DET v DAL" in look(60) and not service.queries
    service.fault = 502, b""
    assert "answered 502" in look(9)
    reply = (odds_service.ODDS / service.replies[NFL]).read_text()
    service.fault = None
    service.replies[NFL] = json.loads(re.sub(r"2025-12-04T14:[\d:]+Z", "2025-12-05T01:07:00Z", reply))
    assert "7 credits are left of the budget" in look(8)
    assert not look(7) and not list(CloseWatch(open_home()[0], 10).look()), "nor does a restart fetch again"
    assert sr.today()["time"].max() == KICKOFF - pd.Timedelta(minutes=8)
    assert not look(-5) and service.used == 3


def test_the_watch_keeps_to_its_budget_and_names_a_game_that_it_slept_through(service, monkeypatch):
    look = watching(monkeypatch, credits=2)
    with pytest.raises(sr.SportsRegError, match="is due at"):
        look(5)
    assert "DET v DAL began before" in look(-30) and not look(-31) and not service.queries


def test_the_watch_refuses_a_wrong_key_at_once(service, monkeypatch):
    monkeypatch.setenv("ODDS_API_KEY", "mistyped")
    assert "does not know that key" in run("watch", "--credits", 9, exit_code=1).stderr


def test_a_command_does_not_load_streamlit():
    command = [sys.executable, "-X", "importtime", "-m", "sportsreg_ui.launcher", "bets"]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=True)
    assert "no bets" in done.stdout and "streamlit" not in done.stderr and "plotly" not in done.stderr
