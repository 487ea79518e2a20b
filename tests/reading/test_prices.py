"""Prices as bettors paste them, on the NFL of 4 December 2025: Dallas at Detroit, and Seattle at Atlanta."""

# ruff: noqa: E501

from pathlib import Path

import pandas as pd
import pytest

import sportsreg_core as sr
from sportsreg_core.games import read_prices
from sportsreg_core.games.quotes import no_vig_slips
from sportsreg_core.games.reading import Question
from sportsreg_core.prices.odds import format_american
from tests.reading.tables import answered, file, read, said

CASES = Path(__file__).with_name("cases") / "prices"


@pytest.fixture
def week(nfl, monkeypatch):
    monkeypatch.setenv("SPORTSREG_NOW", "2025-12-04T15:00")
    return nfl.seasons(2025)


def offers(league, quotes):
    """Each book's offers in words, such as {"FanDuel": {"DAL +3 -110"}}."""
    found = {}
    for quote in quotes[quotes["book"] != "Market"].itertuples():
        side = league.games.loc[quote.game].get(quote.side, quote.side)
        line = "ML" if pd.isna(quote.line) else f"{quote.line:{'g' if quote.market == 'total' else '+g'}}"
        found.setdefault(quote.book, set()).add(f"{side} {line} {format_american(quote.odds)}")
    return found


def pasted(league, text):
    prices = read_prices(league, "Pasted text", text.encode())
    return offers(league, prices.quotes), "\n".join(prices.notes)


@pytest.mark.parametrize(
    ("name", "prices", "book", "offer"),
    [
        ("odds_beside_moneylines.csv", 18, "BetMGM", "DET -3.5 +115|DAL ML +140|under 54 +100"),
        ("teams_down.csv", 6, "BetMGM", "DAL +3.5 -120|DET -3.5 +100"),
        ("plain_lines.txt", 6, "FanDuel", "DAL +3 -110|DET ML -158"),
        ("rotation_pairs.csv", 8, "BetMGM", "DAL +3 -105|SEA -6.5 -115|ATL +6.5 -105"),
        ("numbered_outcomes.csv", 6, "BetMGM", "DEN ML +120|GB ML -145"),
        ("two_bad_rows.csv", 8, "BetMGM", "DET -3.5 +100|HOU +3.5 -110"),
    ],
)
def test_each_price_is_read_whether_pasted_or_added(week, name, prices, book, offer):
    found, _ = pasted(week, (CASES / name).read_text())
    assert sum(map(len, found.values())) == prices and set(offer.split("|")) <= found[book]
    assert set(found) <= {"BetMGM", "DraftKings", "FanDuel"}
    assert offers(week, sr.add_files(week, CASES / name).quotes) == found


def test_a_misspelt_team_costs_its_row_until_it_is_paired(week):
    text = (CASES / "two_bad_rows.csv").read_text()
    notes = pasted(week, text)[1]
    assert 'row 5: "Cowbys" is none of the known teams. Did you mean Dallas Cowboys?' in notes
    assert "row 6: the other data has the other team at home" in notes
    mended = read_prices(week, "a.csv", text.encode(), {"names": {"Cowbys": "DAL"}})
    assert offers(week, mended.quotes)["Caesars"] == {"DET -3 -110", "DAL +3 -110"}


def test_a_lost_minus_is_held_back_by_either_route(week):
    prices = read_prices(week, "lost_minus.csv", (CASES / "lost_minus.csv").read_bytes())
    assert set(prices.quotes.loc[no_vig_slips(prices.quotes).notna(), "book"]) == {"FanDuel"}
    note = "row 4: FanDuel's prices add up to under 100%, so they are held back. Did you mean -115?"
    assert note in prices.notes[0] and note in said(sr.add_files(week, CASES / "lost_minus.csv"))


def test_a_doubleheaders_prices_go_by_their_start_times(shared):
    league = shared.downloaded("MLB", past_seasons=1).seasons(2025)
    quotes = sr.add_files(league, CASES / "doubleheader.csv").quotes.query(
        "book == 'FanDuel' and side == 'home'"
    )
    assert dict(zip(quotes["game"], quotes["odds"].round(3), strict=True)) == {"778169": 2.1, "778179": 1.714}
    with pytest.raises(sr.DataError, match="none of its rows matches"):
        sr.add_files(league, file("date,home,away,book,home_ml,away_ml\n2025-04-26,CLE,BOS,DK,110,-130"))


SHEETS = {
    "a bet and its odds": "Book,Bet,Odds\nDK,Cowboys +3,-108\nDK,Over 54.5,-105\nDK,Lions,-175",
    "a whole bet": "Book,Bet\nDK,Cowboys +3 -108\nDK,o54.5 (-105)\nDK,Lions ML -175",
    "bets down": "Bet\tDraftKings\nCowboys +3\t-108\nOver 54.5\t-105\nLions ML\t-175",
    "no header on the teams": "\tDK\nCowboys\t+3 -108\nOver\t54.5 -105\nLions\t-175",
    "a book's own grid": "Team,Book,Spread,Total,Money\nDAL Cowboys,DK,+3 -108,O 54.5 -105,\nDET Lions,DK,,,-175",
    "no plus signs": "Team,Book,Spread,Odds,Total,Over,ML\nCowboys,DK,3,-108,54.5,-105,\nLions,DK,,,,,-175",
    "a day with no year": "Date,Team,DK Spread,DK Total,DK ML\n12/4,Cowboys,+3 (-108),o54.5 -105,\n12/4,Lions,,,-175",
    "a game and a book": "Matchup,DK\nDAL @ DET,Cowboys +3 -108\nDAL @ DET,o54.5 -105\nDAL @ DET,DET ML -175",
    "one line": "DraftKings: Cowboys +3 -108, o54.5 -105; Lions -175",
    "under headings": "12/4\nCowboys @ Lions\nDraftKings\nOver 54.5 -105\nCowboys +3 -108\nLions ML -175",
    "no commas": "Cowboys @ Lions 12/4\nDK Cowboys +3 -108 over 54.5 -105 Lions ML -175",
    "the book last": "Cowboys +3 -108 at DK\no54.5 -105 (DraftKings)\nLions ML: DK -175",
}  # fmt: skip


@pytest.mark.parametrize("text", SHEETS.values(), ids=SHEETS)
def test_prices_as_people_write_them(week, text):
    assert pasted(week, text) == ({"DraftKings": {"DAL +3 -108", "over 54.5 -105", "DET ML -175"}}, "")


@pytest.mark.parametrize(
    "bet",
    ["Lions 1H -1.5 -110", "Lions corners -1.5 -110", "Lions o27.5 -110", "Lions 3 -110", "Lions ML 0.505",
     "Lions -3 -110 50% boost", "Lions -3 -110 vs Bears", "Loins -3 -110"],
)  # fmt: skip
@pytest.mark.parametrize("form", ["DK: Cowboys +3 -108\n\nDK: {}", "Book,Bet\nDK,Cowboys +3 -108\nDK,{}"])
def test_a_bet_with_a_word_left_over_is_named_and_never_priced(week, form, bet):
    found, notes = pasted(week, form.format(bet))
    assert found == {"DraftKings": {"DAL +3 -108"}} and "row 3" in notes


@pytest.mark.parametrize("column", ["Period,Game,1H", "in_play,FALSE,TRUE"])
def test_prices_for_a_part_of_a_game_are_left_out(week, column):
    text = "Away,Home,Book,Home ML,Away ML,{}\nDAL,DET,DK,-175,145,{}\nDAL,DET,FD,-150,125,{}"
    found, notes = pasted(week, text.format(*column.split(",")))
    assert list(found) == ["DraftKings"] and "row 3" in notes


def test_a_total_is_never_given_to_a_game_or_a_market_that_is_not_its_own(week):
    found, notes = pasted(week, "DK: Cowboys +3 -108\nDK: Seahawks 7 -110\nDK: o44.5 -110")
    assert found == {"DraftKings": {"DAL +3 -108"}} and "row 3" in notes
    with pytest.raises(sr.DataError, match="only a game's own"):
        pasted(week, "Game,Book,Market,Side,Line,Odds\nDAL @ DET,DK,Team total,Over,24.5,-110")


@pytest.mark.parametrize(
    "text",
    [
        "Team,DK Line,DK Odds,FD Line,FD Odds\nCowboys,3,-108,3,-110\nLions,-3,-112,3,-110",
        "Book,Away,Home,Away spread,Away odds,Home spread,Home odds\nDK,DAL,DET,3,-108,-3,-112\nFD,DAL,DET,3,-110,3,-110",
    ],
)
def test_a_spread_that_has_lost_its_minus_is_set_aside(week, text):
    found, notes = pasted(week, text)
    assert found == {"DraftKings": {"DAL +3 -108", "DET -3 -112"}} and "not each other's opposites" in notes


def test_a_price_that_has_lost_its_sign_costs_only_its_own_cell(week):
    found, notes = pasted(week, "Team\tMGM\nCowboys\t+3 110\nRavens\t-5.5 -115")
    assert found == {"BetMGM": {"BAL -5.5 -115"}} and "-110 or +110" in notes


def test_an_unread_column_of_prices_is_a_question(week):
    with pytest.raises(Question, match='"Other" looks like a price'):
        pasted(week, "Away,Home,Book,Away ML,Home ML,Other\nDAL,DET,DK,+145,-175,-150")


def test_odds_that_could_be_either_markets_are_asked_about():
    sheet = [
        file("date,home,away,book,home spread,home odds,away odds\n2025-06-01,Cubs,Reds,DK,-1.5,140,-165")
    ]
    assert set(answered(sheet, "the spread's").quotes["market"]) == {"spread"}


@pytest.mark.parametrize("day", ["", "2025-12-04"])
def test_a_line_is_never_moved_to_a_game_weeks_away(week, day):
    with pytest.raises(sr.DataError, match=r"none of its rows matches.*Cowboys, Giants"):
        pasted(week, f"Date,Away,Home,Book,Away ML,Home ML\n{day},Cowboys,Giants,DK,-150,+130")


def test_prices_with_no_games_and_sheets_with_no_prices_are_refused(week):
    with pytest.raises(sr.DataError, match="Add it to a league"):
        sr.read_league(CASES / "rotation_pairs.csv")
    with pytest.raises(
        sr.DataError, match=r"^games.csv: none of the prices can be used.*row 2: .*do not add up"
    ):
        sr.add_files(week, file("Away,Home,Book,Away ML,Home ML\nDAL,DET,DK,-500,-500"))


@pytest.mark.parametrize("others", ["0.51;1.000", "0,51;2,5", "0.4;1,234"])
def test_a_leading_zero_is_never_thousands(others):
    second, third = others.split(";")
    league = read(f"team;game;share\nA;1;0.505\nA;2;{second}\nA;3;{third}", decimal=",")
    assert league.team_games["share"][0] == 0.505


def test_a_data_frame_is_a_source_and_ids_are_enough_to_join_it(week):
    games = week.played[["date", "home", "away", "home_score", "away_score"]].reset_index(drop=True)
    assert list(sr.read_league(games).games.index) == list(week.played.index)
    mine = pd.DataFrame({"my_margin": [3.5, -7], "my total": [52.5, 44]}, ["2025_DAL_DET", "2025_SEA_ATL"])
    by_publisher = mine.assign(game_id=["2025_14_DAL_DET", "2025_14_SEA_ATL"]).reset_index(drop=True)
    for frame in (mine, by_publisher):
        joined = sr.add_files(week, frame)
        assert joined.models.dropna().to_dict() == mine.to_dict()
        assert joined.model_kinds == {"my_margin": "expected_margin", "my total": "expected_total"}
    shots = pd.DataFrame({"game": "2025_DAL_PHI", "team": ["Eagles", "Cowboys"], "drops": [1, 4]})
    rows = sr.add_files(week, shots).team_games.dropna(subset="drops")
    assert rows[["team", "drops"]].to_numpy().tolist() == [["PHI", 1], ["DAL", 4]]


def test_ids_tell_the_games_of_a_doubleheader_apart(shared):
    league = shared.downloaded("MLB", past_seasons=1).seasons(2025)
    mine = pd.DataFrame({"gamePk": [778169, 778179, 1], "home win prob": [0.4, 0.6, 0.5]})
    joined = sr.add_files(league, mine)
    assert joined.models["home win prob"].dropna().to_dict() == {"778169": 0.4, "778179": 0.6}
    assert "DataFrame, row 4" in said(joined)
