from dataclasses import replace
from datetime import date

import numpy as np
import pandas as pd
import pytest
from scipy.special import ndtr, ndtri

import sportsreg_core as sr
from sportsreg_core.betting.board import (
    check_offer,
    find_hedges,
    games_with_arbitrage,
    next_price,
    offer_key,
    offer_table,
    offers_in,
    price_offer,
    read_offer,
)
from sportsreg_core.betting.board.backing import model_view
from sportsreg_core.betting.board.holds import NO_MARKET, SMALL_EDGE, STALE, WILD_MODEL, with_holds
from sportsreg_core.betting.board.legs import (
    build_ticket,
    least_ticket_odds,
    parlay_legs,
    teaser_legs,
    ticket_stake,
)
from sportsreg_core.betting.board.weeks import (
    board_period,
    coming_week,
    is_daily,
    opening_period,
    refit_week,
    weeks_of,
)
from sportsreg_core.betting.staking import Staking
from sportsreg_core.export import rounded, to_csv
from sportsreg_core.games import TYPED_BOOK, UNNAMED_BOOK
from sportsreg_core.lines import Forecast, Matchup, chance_model, score_models
from sportsreg_core.lines.fixture import fixture_of
from sportsreg_core.market import Basis, BlendChoice
from sportsreg_core.market.evidence import CAUTION
from tests.betting.books import (
    GAME,
    NOON,
    board_of,
    even_books,
    logged,
    nfl_models,
    quoted,
    with_books,
    with_reply,
)


@pytest.fixture(scope="module")
def board(nfl):
    return board_of(nfl)


def best(board, side="home", market="spread"):
    return board.offers[board.offers["best"]].set_index(["game", "market", "side"]).loc[(GAME, market, side)]


def backing(league, values, weight, anyway=True, kind="expected_margin"):
    games, blend = league.games.tail(100), sr.fit_blend(league, values)
    return model_view(
        games, nfl_models().margins, Forecast(values, kind), None, blend, anyway, BlendChoice(weight)
    )


def test_the_coming_week_is_not_held_up_by_a_monday_game_which_stays_on_the_board(nfl):
    assert coming_week(nfl.games) == (2025, 14)
    assert coming_week(sr.load_sample().games) == (2019, 17)
    assert coming_week(nfl.as_of(2020, 1).games) == (2020, 1)
    monday = pd.Timestamp("2025-12-01T15:00Z")
    assert opening_period(nfl, monday) == (2025, 14, None)
    assert board_period(nfl, monday, 2025, 14).games["label"].tolist()[:2] == ["NYG at NE", "DAL at DET"]


def test_started_games_are_left_out_and_the_board_moves_on_with_the_clock(nfl):
    period = board_period(nfl, pd.Timestamp("2025-12-07T20:24Z"), 2025, 14)
    assert (len(period.games), period.left_out, period.live) == (5, 9, True)
    assert opening_period(nfl, pd.Timestamp("2025-12-10T12:00Z"))[1] == 15
    long_after = board_period(
        with_reply("nfl_2025-12-07T2024Z.json"), pd.Timestamp("2027-01-01T00:00Z"), 2025, 14
    )
    assert (len(long_after.games), long_after.live) == (5, False)


def test_a_daily_sport_opens_on_a_day(nfl, nba):
    assert is_daily(nba) and not is_daily(nfl)
    league = nba.as_of(2023, 10)
    day = league.games["date"][league.games["home_score"].isna()].unique()[1]
    now = day.tz_localize("UTC") + pd.Timedelta(hours=15)
    assert opening_period(league, now)[2] == day.date()
    assert set(board_period(league, now, 2023, day.date()).games["date"]) == {day}
    with pytest.raises(sr.MissingData, match="no game on"):
        board_period(league, now, 2023, date(2023, 8, 1))


@pytest.mark.sweep
@pytest.mark.parametrize("name", ["nfl", "E0_2425.csv", "spreadspoke_scores.csv", "nba_2008-2025.csv"])
def test_no_side_has_an_edge_on_the_markets_own_prices(shared, nfl, name):
    league = nfl if name == "nfl" else shared.uploaded(name)
    league = league.with_quotes(league.quotes[league.quotes["book"] == UNNAMED_BOOK])
    models = score_models(league)
    lined = league.played.dropna(subset="market_margin")[["season", "week"]].drop_duplicates()
    for season, week in lined.sample(3, random_state=0).itertuples(index=False):
        board = board_of(league, season, int(week), models=models)
        assert board.offers["ev"].max() < 0 and board.bets.empty


def test_best_means_the_highest_ev_among_my_books(nfl):
    books = [quoted(GAME, "Dear", "away +3.5 -150"), quoted(GAME, "Cheap", "away +3 -102"), *even_books()]
    league = with_books(nfl, *books)
    assert best(board_of(league), "away")["book"] == "Cheap"
    mine = board_of(league, staking=Staking(books=["Dear", "Book 1"]))
    assert (best(mine, "away")["book"], best(mine, "away")["books"]) == ("Book 1", 3)


def test_prices_go_stale_as_the_clock_runs(nfl):
    league = with_books(nfl, *even_books(), quoted(GAME, "Mine", "home -3 +105"))
    assert best(board_of(league))["stake"] > 0
    later = best(board_of(league, now=NOON + pd.Timedelta(hours=4)))
    assert (later["held"], later["stake"]) == (STALE, 0)


def test_the_price_to_beat_is_the_first_that_earns_a_stake(nfl, board):
    for rung in offers_in(board.ladder(1, GAME)):
        target = next_price(rung.least_odds)
        bets = pd.DataFrame([rung._replace(odds=odds) for odds in (target, target - 0.0101)])
        priced = with_holds(board.price(bets).assign(wild=False, stale=False))
        assert priced["held"].tolist() == ["", SMALL_EDGE] and (priced["kelly"] > 0).tolist() == [True, False]


def test_bets_on_one_game_share_a_stake_within_the_limit(nfl):
    bets = ["home -2.5 +100", "home ML -140"]
    alone = [board_of(with_books(nfl, quoted(GAME, TYPED_BOOK, bet))).bets["stake"].item() for bet in bets]
    both = with_books(nfl, quoted(GAME, TYPED_BOOK, *bets))
    for options, staked in (
        ({}, max(alone)),
        ({"staking": Staking(weekly_limit=12, staked=10)}, 2),
        ({"logged": logged(nfl, 3, "total", "over", 50)}, max(alone) - 3),
    ):
        stakes = board_of(both, **options).bets["stake"]
        assert (len(stakes), stakes.sum()) == (2, pytest.approx(staked, abs=0.011))


def test_a_logged_bet_is_made_and_leaves_the_games_other_stake_as_it_was(nfl):
    league = with_books(nfl, *even_books(9), quoted(GAME, TYPED_BOOK, "away +3.5 -105", "away ML +175"))
    before = board_of(league)
    spread, moneyline = sorted(offers_in(before.bets), key=lambda offer: offer.market, reverse=True)
    for bet in (spread, moneyline):
        assert before.stake_for(GAME, bet.selection, bet.odds, bet.kelly).amount == bet.stake
    assert price_offer(read_offer("DAL ML +175", before), before)[1].amount == moneyline.stake
    assert "shares one stake with DAL +3.5" in before.why_less(moneyline)

    after = board_of(league, logged=logged(nfl, moneyline.stake, "moneyline", "away"))
    assert after.bets["stake"].tolist() == pytest.approx([spread.stake], abs=0.011)
    for kelly in (moneyline.kelly, 0.1):
        stake = after.stake_for(GAME, moneyline.selection, moneyline.odds, kelly)
        assert stake.amount == 0 and "You have made this bet" in stake.why


def test_a_bet_by_ones_own_line_is_staked_beside_the_boards(nfl):
    board = board_of(with_books(nfl, *even_books(9), quoted(GAME, TYPED_BOOK, "away +3.5 -105")))
    over, other = sr.Selection("total", "over", 53.5), board.bets["kelly"].item()
    assert board.stake_for("2025_SEA_ATL", over, 2.0, 0.1) == (25, "")
    assert board.stake_for(GAME, over, 2.0, 0.1).amount == pytest.approx(25 * 0.1 / (0.1 + other), abs=0.01)


def test_books_without_an_account_are_never_the_best_and_the_gap_is_known(nfl):
    league = with_books(nfl, *even_books(), quoted(GAME, "DraftKings", "home -3 +105"))
    assert best(board_of(league, staking=Staking(books=["DK"])))["book"] == "DraftKings"
    elsewhere = board_of(league, staking=Staking(books=["FanDuel"]))
    assert elsewhere.my_books == [] and elsewhere.bets.empty
    assert elsewhere.sides_elsewhere == {(GAME, "spread", "home"), (GAME, "spread", "away")}


def test_an_assumed_price_is_never_the_best_offer_nor_a_saving(nfl):
    unpriced = quoted(GAME, "Lines only", "home -2.5 -110", "away +2.5 -110").assign(odds=np.nan)
    board, without = (board_of(with_books(nfl, *even_books(), *more)) for more in ([unpriced], []))
    assert best(board)["book"] == "Book 0" and "Lines only" not in set(
        parlay_legs(board, "Lines only")["book"]
    )
    assert (
        board.costs[0] == pytest.approx(board.costs[1], abs=1e-9) == pytest.approx(without.costs[0], abs=1e-3)
    )


def test_a_winter_break_opens_on_no_guessed_round(shared):
    league = shared.uploaded("E0_2425.csv").as_of(2024, 20)
    guessed = league.games["home_score"].isna()
    league = replace(league, games=league.games.assign(date_estimated=guessed, kickoff=np.nan))
    now, last = pd.Timestamp("2025-01-20T12:00Z"), league.played["week"].max()
    season, week, _ = opening_period(league, now)
    assert week <= last == weeks_of(league, 2024)[-1] and board_period(league, now, season, week).is_over

    fed = league.games.index[guessed][[5, 60]]
    starts = pd.DataFrame({"game": fed, "start": now + pd.to_timedelta([3, 4], "D"), "seen": now})
    league = league.add_quotes(league.quotes[:0], starts)
    assert board_period(league, now, *opening_period(league, now)[:2]).games.index.tolist() == list(fed)


def test_the_further_markets_are_priced_from_the_main_ones(shared, nfl):
    league = shared.uploaded("E0_2425.csv").as_of(2024, 20)
    game, then = league.games.index[league.games["home_score"].isna()][0], pd.Timestamp("2024-09-01T00:00Z")
    book = quoted(game, "Pinnacle", "home ML 2.0", "draw 3.6", "away ML 4.0", "o2.5 1.9", "u2.5 2.0")
    board = board_of(league.with_quotes(book.assign(time=then)), 2024, 20, then, score_models(league))
    home, draw, away = 1 / np.array([2.0, 3.6, 4.0]) - (1 / 2 + 1 / 3.6 + 1 / 4 - 1) / 3

    def priced(board, game, market, side, line=0.0):
        bet = pd.DataFrame([{"game": game, "market": market, "side": side, "line": line, "odds": 2.0}])
        return board.price(bet).iloc[0]

    assert priced(board, game, "double chance", "away")["win"] == pytest.approx(away + draw, abs=1e-4)
    assert priced(board, game, "draw no bet", "home")["fair_odds"] == pytest.approx(1 + away / home, abs=1e-3)
    both, scores = (
        priced(board, game, "both teams to score", "yes"),
        priced(board, game, "away total", "over", 0.5),
    )
    assert 0.45 < both["win"] < scores["win"] < 0.75 and both["basis"] == Basis.OTHER_MARKET
    # Detroit are favoured by 3 in a game of 53.5, so their score is about 28.
    football = board_of(nfl)
    assert priced(football, GAME, "home total", "over", 27.5)["win"] == pytest.approx(0.52, abs=0.05)
    assert np.isnan(priced(football, GAME, "double chance", "home")["win"])


def test_a_ticket_allows_for_the_stakes_on_its_games_and_for_the_limit(nfl, board):
    legs = offers_in(teaser_legs(board, UNNAMED_BOOK, 6).head(2))
    ticket = build_ticket(board, legs, 6, 2.0)
    alone = ticket_stake(board, legs, ticket)
    assert alone == pytest.approx(250 * ticket.bet.kelly, abs=0.01)
    assert ticket_stake(
        board_of(nfl, logged=logged(nfl, 5, game=legs[0].game)), legs, ticket
    ) == pytest.approx(alone - 5)
    assert ticket_stake(board_of(nfl, staking=Staking(weekly_limit=4)), legs, ticket) == 4


def test_a_teaser_needs_an_edge_that_outlasts_the_error_in_its_legs(board):
    legs = offers_in(teaser_legs(board, UNNAMED_BOOK, 6).head(2))
    priced = build_ticket(board, legs, 6, 2.0)
    fair, least = priced.bet.fair_odds, least_ticket_odds(legs, priced)
    # Simulated: the fair price is beyond this one time in twenty, if each leg errs as a single may.
    points = np.array([ndtri(1 / leg.fair_odds) for leg in legs])
    errors = (points - [ndtri(1 / leg.least_odds) for leg in legs]) / CAUTION
    odds = 1 / ndtr(np.random.default_rng(0).normal(points, errors, (100_000, 2))).prod(axis=1)
    assert least / fair - 1 == pytest.approx(np.quantile(odds, 0.95) / np.median(odds) - 1, rel=0.05)
    thin = build_ticket(board, legs, 6, (fair + least) / 2)
    assert thin.bet.ev > 0 and ticket_stake(board, legs, thin) == 0
    assert ticket_stake(board, legs, build_ticket(board, legs, 6, least + 0.01)) > 0


def test_a_teaser_at_a_book_has_that_books_line_and_not_a_typed_one(nfl):
    league = with_books(nfl, quoted(GAME, "Mine", "away +3 -110"), quoted(GAME, TYPED_BOOK, "away +3.5 -110"))
    legs = teaser_legs(board_of(league), "Mine", 6)
    assert legs["line"][legs["game"] == GAME].tolist() == [3]


def test_the_model_moves_stakes_only_when_it_is_backed_and_a_slip_in_it_is_held(nfl):
    mine = nfl.games["market_margin"] + 2
    mine[GAME] = 35
    assert board_of(nfl, model=backing(nfl, mine, 0, anyway=False)).bets.empty
    board = board_of(nfl, model=backing(nfl, mine, 0))
    assert len(board.bets) > 5 and set(board.offers["game"][board.offers["held"] == WILD_MODEL]) == {GAME}
    assert (board.bets["market"] != "total").all()


def test_a_users_line_is_shown_as_they_wrote_it(nfl):
    mine = nfl.games["market_margin"] + 1.5
    lines = board_of(nfl, model=backing(nfl, mine, 0, kind="fair_margin")).lines["fair"].xs("spread", level=1)
    assert lines.tolist() == pytest.approx(mine[lines.index].tolist())


def test_a_game_with_no_line_is_priced_from_the_model_and_not_staked(nfl):
    game = "2025_SEA_SF"
    league = with_books(nfl, quoted(game, TYPED_BOOK, "home -1 -110"))
    board = board_of(league, week=18, model=backing(nfl, pd.Series(4.0, nfl.games.index), 0))
    offer = board.offers.iloc[0]
    assert offer["ev"] > 0 and (offer["basis"], offer["held"], offer["stake"]) == (Basis.MODEL, NO_MARKET, 0)
    assert board.ladder(0)["least_odds"].isna().all()
    with pytest.raises(sr.SportsRegError, match="Neither the market nor the model"):
        check_offer(read_offer("SF o44 -110", board), board)


def test_a_past_week_looks_as_it_did_then(simulated):
    season, models = simulated.season_labels[-2], score_models(simulated)
    now, then = (board_of(each, season, 9, models=models) for each in (simulated, simulated.as_of(season, 9)))
    pd.testing.assert_frame_equal(now.offers[["game", "side", "ev"]], then.offers[["game", "side", "ev"]])
    assert now.offers["profit"].notna().all()


@pytest.mark.parametrize(
    ("text", "read"),
    [
        ("DAL +3.5 -105", (GAME, "spread", "away", 3.5)),
        ("NYJ ML +130", ("2025_MIA_NYJ", "moneyline", "home", 0)),
        ("LAR -8.5", ("2025_LA_ARI", "spread", "away", -8.5)),
        ("Los Angeles Chargers +3½ EVEN", ("2025_PHI_LAC", "spread", "home", 3.5)),
        ("Cowboys at Lions u54 -110", (GAME, "total", "under", 54)),
        ("o33.5", ("2025_TEN_CLE", "total", "over", 33.5)),
    ],
)
def test_a_typed_offer_finds_its_game(board, text, read):
    offer = read_offer(text, board)
    assert (offer.game, offer.selection) == (read[0], sr.Selection(*read[1:]))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("-3 -110", "Name the team"),
        ("SF -3 -110", "No game of “SF”"),
        ("Los Angeles -3 -110", "could be LA or LAC"),
        ("DET 3 -110", "sign"),
        ("o44.5", "Name a team in that game"),
        ("DAL at GB o44", "No game of"),
    ],
)
def test_doubtful_offers_are_refused(board, text, cause):
    with pytest.raises(sr.SportsRegError, match=cause):
        read_offer(text, board)


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("DET -3 11", "DET -3 at -110"),
        ("DET -3 110", "DET -3 at -110"),
        ("DET +3 -110", "DET -3 at -110"),
        ("DAL +35 -110", "DAL +3.5 at -110"),
        ("IND +1.5 -110", "IND -1.5 at -110"),
        ("IND +1.5", "IND -1.5 at -110"),
        ("TB -2.5 -250", None),
        ("TB -2.5", None),
    ],
)
def test_a_typo_is_caught_and_an_alternate_line_is_not(board, text, meant):
    typo = check_offer(read_offer(text, board), board)
    assert meant in typo.meant if meant else typo is None


def test_a_huge_boost_is_questioned(board):
    assert check_offer(read_offer("DET -3 -110 500% boost", board), board)
    assert check_offer(read_offer("DET -3 -110 50% boost", board), board) is None


def test_a_line_that_was_only_asked_about_is_no_teaser_leg(nfl):
    asked = [quoted("2025_NO_TB", TYPED_BOOK, f"home {line} -110").assign(odds=np.nan) for line in (-2.5, -8)]
    for quote, line in zip(asked, (-8.5, -8), strict=True):
        board = board_of(with_books(nfl, quote))
        legs = teaser_legs(board, UNNAMED_BOOK, 6)
        two = offers_in(legs[legs["game"].isin(["2025_NO_TB", GAME]) & (legs["side"] == "home")])
        assert {leg.line for leg in two} == {line, -3}
        assert build_ticket(board, two, 6).bet.win == pytest.approx(two[0].win * two[1].win)


@pytest.mark.parametrize("others", [0, 1, 2])
def test_a_spread_read_the_wrong_way_round_gets_no_stake_and_moves_no_line(nfl, others):
    game = "2025_WAS_MIN"
    books = [quoted(game, f"Book {each}", "home +1.5 -110", "away -1.5 -110") for each in range(others)]
    board = board_of(with_books(nfl, quoted(game, "Sheet", "home -1.5 -110", "away +1.5 -110"), *books))
    assert board.bets.empty
    if not others:
        assert board.line(game, "spread").fair < 0


def test_a_held_offer_is_staked_once_it_is_confirmed(nfl, board):
    league = with_books(nfl, quoted(GAME, TYPED_BOOK, "home +3 -110"))
    assert board_of(league).bets.empty
    assert (
        len(
            board_of(
                league, confirmed={offer_key(GAME, TYPED_BOOK, sr.Selection("spread", "home", 3), 21 / 11)}
            ).bets
        )
        == 1
    )


def test_an_arbitrage_and_a_middle_pay_what_the_arithmetic_says(nfl):
    books = [
        quoted(GAME, "A", "home -2.5 -120", "o53.5 +104"),
        quoted(GAME, "B", "away +3.5 -120", "u53.5 +104"),
    ]
    board = board_of(with_books(nfl, *books, *even_books()))
    arbitrage, middle = find_hedges(board, GAME)[:2]
    assert games_with_arbitrage(board) == [GAME]
    assert arbitrage.is_arbitrage and (arbitrage.worst, arbitrage.chance) == (pytest.approx(0.02), 0)
    three = nfl_models().margins.covering(-3, 0.5).chance(3)
    assert (middle.chance, middle.worst, middle.best) == pytest.approx((three, -1 / 12, 5 / 6))
    assert middle.ev == pytest.approx(three * 5 / 6 - (1 - three) / 12)


def test_soccer_needs_the_draw_for_an_arbitrage(shared):
    league = shared.uploaded("E0_2425.csv").as_of(2024, 20)
    league, models = league.with_quotes(league.quotes[:0]), score_models(league)
    game, then = league.games.index[league.games["home_score"].isna()][0], pd.Timestamp("2024-09-01T00:00Z")

    def hedges(draw):
        prices = {"A": ("home ML 2.9", "draw 3.0", "away ML 2.6"), "B": ("home ML 2.6", draw, "away ML 2.9")}
        quotes = [quoted(game, book, *bets).assign(time=then) for book, bets in prices.items()]
        return find_hedges(board_of(with_books(league, *quotes), 2024, 20, then, models), game)

    assert hedges("draw 3.1") == []
    assert hedges("draw 3.4")[0].worst == pytest.approx(1 / (2 / 2.9 + 1 / 3.4) - 1)


def test_week_14_has_eight_classic_teaser_legs_and_a_ticket_multiplies_them(board):
    legs = teaser_legs(board, UNNAMED_BOOK, 6)
    assert legs["classic"].sum() == 8 and legs["fair_odds"].is_monotonic_increasing
    two = offers_in(legs[legs["push"] == 0].head(2))
    assert build_ticket(board, two, 6, 1.8).bet.ev == pytest.approx(two[0].win * two[1].win * 1.8 - 1)
    offers = parlay_legs(board, UNNAMED_BOOK)
    two = offers_in(offers.drop_duplicates("game").head(2))
    assert build_ticket(board, two).bet.ev == pytest.approx(np.prod([1 + leg.ev for leg in two]) - 1)
    with pytest.raises(sr.SportsRegError, match="Two legs are on DAL at DET"):
        build_ticket(board, offers_in(offers[offers["game"] == GAME]))


def test_the_csv_has_every_offer_in_words_and_plain_rounded_numbers(nfl):
    board = board_of(with_reply())
    lines = to_csv(rounded(offer_table([board], board.staking))).decode("utf-8-sig").splitlines()
    assert len(lines) == 1 + 14 * 6 * 11 and any(
        ",DET,DAL,DAL/DET Over 54.5,total," in line for line in lines
    )
    assert not pd.Series(lines).str.contains(r"\.\d{7}|nan").any()


def test_past_weeks_share_a_fit_and_coming_ones_have_their_own(nfl):
    assert [refit_week(nfl, 2025, week) for week in (1, 12, 13, 14)] == [None, None, 13, 14]
    assert refit_week(nfl, 1999, 7) == 7


@pytest.mark.parametrize("name", ["EPL", "NHL", "NFL"])
def test_with_no_lines_every_price_is_the_matchups(name, shared):
    league = shared.downloaded(name).seasons(2023, 2024)
    league, models = league.with_quotes(league.quotes[:0]), score_models(league)
    ratings, week = sr.fit_ratings(league), league.games.query("season == 2024 and week == 17")
    grid = chance_model(ratings, week["slate"].min())
    view = replace(model_view(week, models.margins, ratings.forecast, ratings.scoring.forecast), chances=grid)
    board = board_of(league, 2024, 17, models=models, model=view)
    for game in week.index[:2]:
        matchup, ladder = Matchup(ratings, fixture_of(ratings, game), grid), board.ladder(4, game)
        assert set(ladder["market"]) == {"spread", "total", "moneyline"}
        for bet in offers_in(ladder):
            assert bet.fair_odds == pytest.approx(matchup.price(bet.selection, 2.0).fair_odds, rel=1e-4)
