import numpy as np
import pandas as pd
import pytest

import sportsreg_core as sr
from sportsreg_core.betting.board.holds import NO_VIG, SMALL_EDGE, STALE, STALE_OTHERS, WILD
from sportsreg_core.betting.board.shopping import shop
from sportsreg_core.betting.staking import Staking
from sportsreg_core.games import TYPED_BOOK
from sportsreg_core.market import Basis, evidence, line_history
from sportsreg_core.market.consensus import consensus
from tests.betting.books import (
    EVEN,
    GAME,
    NOON,
    board_of,
    even_books,
    nfl_models,
    quoted,
    with_books,
    with_reply,
)


def offer(nfl, *quotes, book="Mine", side="home", market="spread"):
    offers = shop(with_books(nfl, *quotes), models=nfl_models()).set_index(["game", "book", "market", "side"])
    return offers.sort_index().loc[(GAME, book, market, side)]


def no_vig(odds, other):
    return 1 / odds - (1 / odds + 1 / other - 1) / 2


def test_the_fair_price_counts_the_offering_book_and_weighs_each_by_its_record(nfl):
    sharp, own = no_vig(1.8, 2.1), no_vig(2.05, 1.8)
    quotes = (
        quoted(GAME, "Pinnacle", "home -3 1.8", "away +3 2.1"),
        quoted(GAME, "Mine", "home -3 2.05", "away +3 1.8"),
    )
    mine, weight = offer(nfl, *even_books(), *quotes), evidence.weight("Pinnacle")
    chance = (weight * sharp + own + 3 * 0.5) / (weight + 4)
    assert weight > 5 and (1 / mine["fair_odds"], mine["books"]) == (pytest.approx(chance, abs=2e-4), 5)
    assert mine["ev"] == pytest.approx((2.05 * chance - 1) * (1 - mine["push"]), abs=5e-4)
    assert mine["stake"] == pytest.approx(250 * (2.05 * chance - 1) / 1.05, abs=0.1)


def test_a_liquid_exchange_is_a_sharp_view_and_no_offer(nfl):
    liquid, thin = (
        quoted(GAME, "Betfair Exchange", "home -3 1.85", f"away +3 {odds}") for odds in (2.14, 1.9)
    )
    mine = quoted(GAME, "Mine", "home -3 -110")
    sharp = offer(nfl, *even_books(), liquid.assign(book="Pinnacle"), mine)["fair_odds"]
    assert offer(nfl, *even_books(), liquid, mine)["fair_odds"] == pytest.approx(sharp) != pytest.approx(2)
    assert offer(nfl, *even_books(), thin, mine)["fair_odds"] == pytest.approx(2)
    league = with_books(nfl, liquid.assign(line=liquid["line"] * 2))
    assert "Betfair Exchange" not in set(shop(league, models=nfl_models())["book"])
    assert league.games["market_margin"][GAME] == 3


def test_the_edge_asked_falls_with_more_sharper_fresher_and_nearer_evidence(nfl):
    def least(*quotes, line=-3):
        board = board_of(with_books(nfl, *quotes, quoted(GAME, TYPED_BOOK, f"home {line} -110")))
        typed = board.offers[board.offers["book"] == TYPED_BOOK].iloc[0]
        return typed["least_odds"] / typed["fair_odds"] - 1

    sharp, old = quoted(GAME, "Pinnacle", *EVEN), quoted(GAME, "Pinnacle", *EVEN, minutes_old=120)
    # At even money, a chance moves by 0.3989 for each SD that the line is out.
    slope = 2 * 0.3989 * evidence.CAUTION * evidence.LEARNED["book_error"]
    assert [least(*even_books(count)) for count in (1, 4)] == pytest.approx([slope, slope / 2], rel=0.04)
    assert least(sharp) < min(least(*even_books(4)), least(old), least(sharp, line=-6))


def test_a_book_whose_own_prices_leave_no_vig_is_held_back_and_moves_no_line(nfl):
    slip = quoted(GAME, "Mine", "home -3 +115", "away +3 -105")
    found = offer(nfl, *even_books(), slip)
    assert (found["held"], found["stake"], found["fair_odds"]) == (NO_VIG, 0, pytest.approx(2))
    offers = board_of(with_books(nfl, slip)).offers
    assert offers["meant"].dropna().sort_values().tolist() == pytest.approx([215 / 115, 205 / 105])


def test_shop_has_the_boards_stakes_at_my_books_and_an_unproved_model_adds_none(nfl):
    recent = nfl.seasons(2018, 2025)
    league = with_books(recent, *even_books(9), quoted(GAME, "Mine", "home -3 +110", "away +3 -130"))
    mine = league.games["market_margin"] + np.random.default_rng(0).normal(0, 3, len(league.games))
    options = {"books": ["Mine", "Book 1"], "bankroll": 2000, "models": nfl_models()}
    offers = shop(league, model=mine, **options)
    board = board_of(league, staking=Staking(2000, books=options["books"]))
    assert offers["stake"][offers["stake"] > 0].tolist() == board.bets["stake"].tolist() != []
    assert set(offers["book"]) == {"Mine", "Book 1", "Market"} and "No edge" in offers.attrs["notes"][0]
    assert shop(league, model=mine, back_anyway=True, **options)["stake"].sum() > offers["stake"].sum()
    with pytest.raises(sr.SportsRegError, match="None of those books"):
        shop(league, books=["Mien"], models=nfl_models())


def test_a_moneyline_is_priced_from_moneylines_with_the_vig_removed_additively(nfl):
    others = [quoted(GAME, book, *EVEN, "home ML -400", "away ML +300") for book in "AB"]
    mine = offer(nfl, *others, quoted(GAME, "Mine", "away ML +330"), side="away", market="moneyline")
    assert 1 / mine["fair_odds"] == pytest.approx(0.25 - 0.05 / 2)


@pytest.mark.parametrize(
    "extra",
    [
        quoted(GAME, "Slow", "home -4 -110", "away +4 -110", minutes_old=45),
        quoted(GAME, "Wrong sign", "home +3 -110", "away -3 -110"),
        quoted(GAME, "Slip", "home -3 +190", "away +3 -110"),
        quoted(GAME, TYPED_BOOK, "home -4 -110", "away +4 -110"),
        quoted(GAME, "In play", "home -4 -110", "away +4 -110").assign(
            time=pd.Timestamp("2025-12-05T02:00Z")
        ),
    ],
)
def test_a_stale_wild_typed_or_live_quote_does_not_move_the_consensus(nfl, extra):
    league = with_books(nfl, *even_books(), extra)
    view = consensus(league, NOON, [GAME], nfl_models()).distribution(GAME, "spread")
    assert view.chance_above(3) == pytest.approx((1 - view.chance(3)) / 2)


@pytest.mark.parametrize(
    ("mine", "held"),
    [
        (quoted(GAME, "Mine", "home -2.5 +100", "away +2.5 -120", minutes_old=45), STALE),
        (quoted(GAME, "Mine", "home +3 -110", "away -3 -110"), WILD),
        (quoted(GAME, "Mine", "home -3 +1100"), WILD),
    ],
)
def test_a_stale_or_wild_edge_is_marked_and_not_staked(nfl, mine, held):
    found = offer(nfl, *even_books(), mine)
    assert found["ev"] > 0 and (found["held"], found["kelly"]) == (held, 0)


def test_one_later_book_does_not_make_the_rest_stale_but_hours_do(nfl):
    mine = quoted(GAME, "Mine", "home -3 +125")
    for league, hours, judged in (
        (nfl, 1, ["the books", ""]),
        (nfl, 4, ["the data's own line", ""]),
        (nfl.with_quotes(nfl.quotes[:0]), 4, ["stale prices", STALE_OTHERS]),
    ):
        others = [book.assign(time=NOON - pd.Timedelta(hours=hours)) for book in even_books()]
        assert offer(league, *others, mine)[["priced_from", "held"]].tolist() == judged


def test_one_other_book_asks_for_a_larger_edge(nfl):
    mine = quoted(GAME, "Mine", "home -3 +105")
    assert offer(nfl, *even_books(3), mine)["held"] == ""
    assert offer(nfl, *even_books(1), mine)["held"] == SMALL_EDGE


def test_sister_books_count_once_and_are_no_evidence_for_each_other(nfl):
    sisters = [quoted(GAME, book, "home -3 -125", "away +3 +105") for book in ("BetOnline.ag", "lowvig")]
    mine = quoted(GAME, "Mine", "home -3 -110")
    both, one = (offer(nfl, *even_books(1), *each, mine) for each in (sisters, sisters[:1]))
    assert (both["fair_odds"], both["books"]) == (pytest.approx(one["fair_odds"]), 2)
    assert offer(nfl.with_quotes(), *sisters, book="lowvig")["priced_from"] == "its own book"


def test_another_market_stands_in_only_for_a_larger_edge(nfl):
    bare = nfl.with_quotes(nfl.quotes[:0])
    view = nfl_models().margins.covering(-3, 0.5)
    fair = (1 - view.chance(0)) / view.chance_above(0)
    for ev, held in ((0.02, SMALL_EDGE), (0.07, "")):
        found = offer(
            bare, *even_books(), quoted(GAME, "Mine", f"home ML {fair * (1 + ev):.3f}"), market="moneyline"
        )
        assert (found["priced_from"], found["held"]) == ("another market", held)


def test_the_datas_own_lines_have_no_edge_and_give_way_to_real_books(nfl):
    alone = shop(nfl, models=nfl_models())
    assert alone["ev"].max() < 0 and set(alone["market"]) == {"spread", "total", "moneyline"}
    assert "Market" not in set(shop(with_reply(), models=nfl_models())["book"])


def test_games_in_play_are_left_out(nfl):
    league = with_reply("nfl_2025-12-07T2024Z.json")
    games = league.games.loc[shop(league, models=nfl_models())["game"].unique()]
    assert sorted(games.loc[games["week"] == 14, "home"]) == ["ARI", "GB", "KC", "LAC", "LV"]


def test_a_played_games_close_is_not_known_before_it_starts(nfl):
    game, before = "2025_GB_DET", pd.Timestamp("2025-11-26T12:00Z")
    league = with_books(nfl, *(book.assign(time=before) for book in even_books(game=game)))
    then, close = (consensus(league, at, [game], nfl_models()).lines["basis"] for at in (before, None))
    assert (then[game, "spread"], then[game, "total"]) == (Basis.BOOKS, Basis.NOTHING)
    assert close[game, "spread"] == Basis.CLOSE


def test_the_line_history_has_a_row_a_look(nfl):
    earlier = quoted(GAME, "Book 0", "home -6.5 -110", "away +6.5 -110", minutes_old=600)
    history = line_history(with_books(nfl, earlier, *even_books(2)), GAME, "spread", nfl_models())
    np.testing.assert_allclose(history, [[6.5, np.nan], [3, 3]])


def test_bad_input_gets_a_message(nfl):
    assert shop(sr.load_sample()).empty
    with pytest.raises(sr.SportsRegError, match="needs a league"):
        shop("prices.csv")
    with pytest.raises(sr.SportsRegError, match="Give the time"):
        consensus(nfl, "soon", models=nfl_models())


def test_the_datas_own_line_is_not_judged_by_books_from_days_ago(nfl):
    old = [quoted(GAME, book, "home -7 -110", "away +7 -110", minutes_old=3000) for book in "AB"]
    recent = quoted("2025_SEA_ATL", "A", *EVEN)
    assert offer(nfl, *old, recent, book="Market")["priced_from"] == "its own book"
    assert offer(nfl, *old, recent, book="A")["fair_odds"] == pytest.approx(2)


@pytest.mark.parametrize(("hours", "held"), [(11, ""), (13, STALE_OTHERS)])
def test_a_downloads_own_line_judges_an_offer_only_while_it_is_fresh(nfl, hours, held):
    league = nfl.with_lines_dated(NOON - pd.Timedelta(hours=hours))
    board = board_of(with_books(league, quoted(GAME, TYPED_BOOK, "away +4.5 +105")))
    [typed] = board.offers[board.offers["book"] == TYPED_BOOK].itertuples()
    assert typed.ev > 0 and (typed.held, typed.stake > 0) == (held, not held)
    assert board.ladder(1)["least_odds"].isna().all() == bool(held)
