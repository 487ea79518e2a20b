from dataclasses import replace

import pandas as pd
import pytest

from sportsreg_core.errors import SportsRegError
from sportsreg_core.games.quotes import TYPED_BOOK, latest_quotes
from sportsreg_core.prices.selection import Selection
from sportsreg_core.workspace import SavedQuotes, Workspace
from tests.sources.replies import GAME, event, read, small_league, spread


@pytest.fixture
def saved(monkeypatch):
    monkeypatch.setenv("SPORTSREG_NOW", "2025-12-04T15:00")
    return SavedQuotes(Workspace())


def refresh(saved, *lines, day="2025-12-04"):
    """Save Detroit's line at each hour of a day."""
    for hour, line in enumerate(lines):
        saved.save(read(small_league(), event(spread(line, time=f"{day}T{hour:02}:00:00Z"))))


def detroit(league):
    """The hour and the line of each of Alpha's quotes on the home side."""
    quotes = league.quotes.query("book == 'Alpha' and side == 'home'").sort_values("time")
    return list(zip(quotes["time"].dt.hour, quotes["line"], strict=True))


def test_prices_outlast_a_restart(tmp_path):
    prices = read(small_league(), event(spread(-4, -105), start="2025-12-05T01:20:00Z"))
    SavedQuotes(Workspace(tmp_path / "w.db")).save(prices)
    assert SavedQuotes(Workspace(tmp_path / "w.db")).onto(small_league()).digest == prices.league.digest


def test_an_unmoved_price_keeps_its_first_and_last_sightings_and_a_played_game_its_close(saved):
    refresh(saved, -3, -3, -3, -3, -3.5, -3, -3, -3)
    assert detroit(saved.onto(small_league())) == [(0, -3), (3, -3), (4, -3.5), (5, -3), (7, -3)]
    assert detroit(saved.onto(small_league(played=True))) == [(7, -3)]


def test_prices_find_their_game_under_another_id_or_host_but_not_in_another_sport(saved):
    refresh(saved, -4)
    other = small_league(id=["a", "b", "c"], home=["DET", "DAL", "DAL"], away=["NYG", "KC", "DET"])
    assert saved.onto(other).games.loc["c", "market_margin"] == -4
    assert detroit(saved.onto(replace(small_league(), sport="NBA"))) == []


def test_a_new_download_outranks_last_weeks_prices(saved):
    refresh(saved, -6, day="2025-11-28")
    assert (
        saved.onto(small_league().with_lines_dated(pd.Timestamp("2025-11-28T09:00Z"))).games.loc[
            GAME, "market_margin"
        ]
        == 6
    )
    assert (
        saved.onto(small_league().with_lines_dated(pd.Timestamp("2025-12-04T09:00Z"))).games.loc[
            GAME, "market_margin"
        ]
        == 3
    )


def test_typed_offers_stand_side_by_side_and_move_no_line(saved, monkeypatch):
    league = small_league()
    saved.save_offer(league, GAME, Selection("spread", "away", 7.5), 1.5)
    saved.save_offer(league, GAME, Selection("moneyline", "home"), 1.6)
    monkeypatch.setenv("SPORTSREG_NOW", "2025-12-04T16:00")
    saved.save_offer(league, GAME, Selection("spread", "away", 3.5), None)
    saved.save_offer(league, GAME, Selection("spread", "away", 3.5), 1.9)
    saved.remove_offer(league, GAME, Selection("moneyline", "home"))
    refresh(saved, -3, -3, -3)
    priced = saved.onto(league)
    typed = latest_quotes(priced.quotes).query("book == @TYPED_BOOK", local_dict={"TYPED_BOOK": TYPED_BOOK})
    assert typed[["line", "odds"]].to_numpy().tolist() == [[7.5, 1.5], [3.5, 1.9]]
    assert priced.games.loc[GAME, "market_margin"] == 3
    with pytest.raises(SportsRegError):
        saved.save_offer(league, GAME, Selection("moneyline", "home"), -110)


def test_prices_on_a_league_with_no_dates(saved):
    league = small_league(date=pd.NaT)
    saved.save_offer(league, GAME, Selection("total", "over", 44.5), 1.9)
    assert saved.onto(league).quotes.iloc[-1][["game", "side"]].tolist() == [GAME, "over"]
    saved.save(read(league, event(spread(-4))))
    assert detroit(saved.onto(small_league(played=True, date=pd.NaT))) == [(14, -4)]


def test_clearing_changes_the_version_and_leaves_the_datas_own_lines(saved):
    league = small_league()
    refresh(saved, -4)
    before = saved.version(league)
    saved.clear(league)
    assert saved.version(league) != before and saved.onto(league) is league
    assert saved.workspace.rows("SELECT * FROM quotes") == []


def test_fits_see_added_fixtures_and_missing_closes_but_not_a_refresh(saved):
    league, results = small_league(), small_league().without([GAME])
    refresh(saved, -4)
    first, before = (saved.onto(each).history for each in (results, league))
    refresh(saved, -4, -5)
    assert saved.onto(league).history.digest == before.digest == league.history.digest
    assert GAME in first.games.index and saved.onto(results).history.digest == first.digest
    unlined = small_league(played=True, market_margin=None)
    assert saved.onto(unlined).history.games.loc[GAME, "market_margin"] == 5
