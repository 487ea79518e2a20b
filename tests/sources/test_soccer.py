import lzma
from datetime import UTC, datetime
from io import BytesIO

import pandas as pd
import pytest

import sportsreg_core as sr
from sportsreg_core.sources import adapter_for
from sportsreg_core.sources.download import download, refresh, stored
from sportsreg_core.sources.fetcher import Fetcher
from tests.mirror import go_back
from tests.publishers import MIRROR, REFERENCE

SITE = MIRROR / "www.football-data.co.uk"


def season_file(season, division="E0"):
    return (SITE / f"mmz4281/{season % 100:02}{season % 100 + 1:02}/{division}.csv").read_bytes()


def table(content):
    return pd.read_csv(BytesIO(content)).copy()


def csv(rows):
    return rows.to_csv(index=False).encode()


def first_games(content, games):
    return b"".join(content.splitlines(keepends=True)[: games + 1])


def built(files, name="EPL"):
    return adapter_for(name).league(files)


@pytest.fixture(scope="module")
def epl(shared):
    return shared.downloaded("EPL", past_seasons=1)


@pytest.fixture
def recent_mirror(mirror, monkeypatch):
    """A host that has only the last two seasons, in May 2026."""
    monkeypatch.setenv("SPORTSREG_NOW", "2026-05-08T14:00")
    go_back(monkeypatch, 1)
    return mirror


def test_a_season_under_way_has_every_pairing_once_and_ends_at_round_38(epl):
    games = epl.games.query("season == 2025")
    assert len(games) == len(games.drop_duplicates(["home", "away"])) == 380
    assert games["week"].is_monotonic_increasing and games["week"].max() == 38
    coming = games[games["home_score"].isna()]
    dated, estimated = coming[~coming["date_estimated"]], coming[coming["date_estimated"]]
    assert (len(dated), len(estimated)) == (10, 21)
    assert dated["date"].max() < estimated["date"].min() and estimated["date"].max().month == 5
    assert not epl.team_games.duplicated(["team", "date"]).any()
    assert epl.starts["2025_Chelsea_Liverpool"] == pd.Timestamp("2026-05-09 11:30Z")


def test_the_own_line_is_the_average_close_and_books_keep_their_names(epl):
    row = table(season_file(2025)).iloc[0]
    label = f"2025_{row['AwayTeam']}_{row['HomeTeam']}"
    game = epl.games.loc[label]
    ours = game[["home_moneyline", "draw_moneyline", "over_odds", "away_spread_odds", "market_margin"]]
    assert ours.tolist() == [*row[["AvgCH", "AvgCD", "AvgC>2.5", "AvgCAHA"]], -row["AHCh"]]
    home = epl.quotes.query("game == @label and market == 'moneyline' and side == 'home'").set_index("book")
    assert home.loc[["Coral", "Bet365"], "odds"].tolist() == row[["CLCH", "B365CH"]].tolist()
    assert not {"Max", "Avg"} & set(epl.quotes["book"]) and home["time"].isna().all()
    sides = epl.team_games.query("game == @label")
    assert sides["shots_on_target"].tolist() == row[["HST", "AST"]].tolist()


def test_pinnacle_is_left_out_from_the_day_its_prices_went_stale(epl):
    quotes = epl.quotes.query("book == 'Pinnacle'")
    assert table(season_file(2025))["PSCH"].count() > 100 and quotes["game"].str.startswith("2024").all()
    first = quotes.query("game == '2024_Fulham_Man United' and side in ('draw', 'over')")
    assert sorted(first["odds"]) == sorted(table(season_file(2024)).loc[0, ["PSCD", "PC>2.5"]])


def test_fixtures_bring_several_books_as_of_friday_noon(epl):
    row = table((SITE / "fixtures.csv").read_bytes()).set_index("HomeTeam").loc["Brighton"]
    quotes = epl.quotes.query("game == '2025_Wolves_Brighton' and book != 'Market'")
    home = quotes.query("market == 'moneyline' and side == 'home'").set_index("book")["odds"]
    assert len(home) >= 5 and "Pinnacle" not in home and home["Coral"] == row["CLH"]
    assert quotes.query("market == 'spread' and side == 'home'")["line"].tolist() == [row["AHh"]] * 2
    assert home["Betfair Exchange"] == row["BFEH"]
    assert set(quotes["time"]) == {pd.Timestamp("2026-05-08 11:00Z")}


def test_older_files_have_short_years_other_averages_and_a_row_of_commas(shared):
    league = built({f"E0_{season}.csv": season_file(season) for season in (2014, 2016)})
    row = table(season_file(2016)).iloc[0]
    game = league.games.loc[f"2016_{row['AwayTeam']}_{row['HomeTeam']}"]
    assert len(league.games) == 760 and game["date"] == pd.Timestamp("2016-08-13")
    assert (game["home_moneyline"], game["market_margin"]) == (row["BbAvH"], -row["BbAHh"])
    assert any("not the close" in note for note in league.notes)
    assert any("deductions" in note for note in league.notes)


def test_expected_goals_are_read_where_a_file_has_them(shared):
    league = built({"E0_2025.csv": csv(table(season_file(2025))[:20].assign(HxG=1.25, AxG=0.5))})
    assert league.team_games["expected_goals"][:2].tolist() == [1.25, 0.5]


def test_an_abandoned_or_finished_season_has_no_fixtures(shared):
    assert len(built({"F1_2019.csv": season_file(2019, "F1")}, "Ligue 1").games) == 279
    short = {"E0_2024.csv": first_games(season_file(2024), 300)}
    assert len(built(short).games) == 380
    over = built(short | {"fixtures.csv": lzma.decompress(next(REFERENCE.glob("soccer/*")).read_bytes())})
    assert len(over.games) == 300 and "80 fewer games" in over.notes[0]


def test_france_has_34_rounds_from_2023_and_a_round_may_hold_no_top_league_game(shared):
    fixtures = lzma.decompress(next(REFERENCE.glob("soccer/*")).read_bytes())
    games = built({"F1_2025.csv": season_file(2025, "F1"), "fixtures.csv": fixtures}, "Ligue 1").games
    assert (len(games), games["week"].max(), games["date_estimated"].sum()) == (306, 34, 20)


@pytest.mark.parametrize(("played", "listed"), [(1, 1), (10, 380), (95, 380)])
def test_early_in_a_season_the_rest_is_listed_once_every_team_is_known(shared, played, listed):
    league = built({"E0_2025.csv": first_games(season_file(2025), played)})
    assert len(league.games) == listed and league.games["date"].max() < pd.Timestamp("2026-05-25")
    assert not any("fewer games" in note for note in league.notes)
    assert not league.team_games.duplicated(["team", "date"]).any()


def test_a_fixture_that_is_played_or_misspelt_adds_no_game(shared):
    rows = table(season_file(2025))
    fixtures = rows[-2:].drop(columns=["FTHG", "FTAG"]).assign(AwayTeam=[rows["AwayTeam"].iloc[-2], "Citee"])
    league = built({"E0_2025.csv": season_file(2025), "fixtures.csv": csv(fixtures)})
    assert (len(league.games), len(league.played)) == (380, 349)


def test_a_fixture_that_was_put_off_goes_back_among_the_estimated(shared):
    fixtures = b"Div,Date,HomeTeam,AwayTeam\nE0,25/04/2026,Liverpool,Chelsea\n"
    games = built({"E0_2025.csv": season_file(2025), "fixtures.csv": fixtures}).games
    assert len(games) == 380 and games.at["2025_Chelsea_Liverpool", "date_estimated"]


@pytest.mark.sweep
def test_ids_last_from_estimate_to_result_and_only_what_can_change_is_fetched_again(recent_mirror, epl):
    recent_mirror.faults["2526/E0.csv"] = lambda body: first_games(body, 200)
    before = download("Premier League")
    del recent_mirror.faults["2526/E0.csv"]
    # Asked for again, this would fail.
    recent_mirror.faults["2425/E0.csv"] = 500
    after = refresh(adapter_for("EPL")).league
    assert set(before.games.index) == set(after.games.index) and after.digest == epl.digest
    recent_mirror.faults["2526/E0.csv"] = lambda body: first_games(body, 200)
    with pytest.raises(sr.DataError, match="incomplete"):
        refresh(adapter_for("EPL"))
    assert stored("EPL").digest == epl.digest


def test_a_season_to_come_answers_300_and_a_failed_fixtures_file_is_only_reported(recent_mirror, monkeypatch):
    monkeypatch.setenv("SPORTSREG_NOW", "2026-12-31")
    go_back(monkeypatch, 2)
    recent_mirror.faults |= {"2627/E0.csv": 300, "fixtures.csv": 500}
    snapshot = refresh(adapter_for("EPL"))
    assert snapshot.league.season_labels == [2024, 2025] and "500 for fixtures.csv" in snapshot.problem


def test_a_finished_season_that_came_cut_is_asked_for_again(shared):
    held = {"E0_2023.csv": season_file(2023), "E0_2025.csv": season_file(2025)}
    held["E0_2024.csv"] = first_games(season_file(2024), 300)
    asked = []

    def request(_, name):
        asked.append(name)
        return season_file(2024)

    today = datetime(2026, 5, 8, tzinfo=UTC)
    fetcher = Fetcher(held, request, lambda *_: None, today=today, past_seasons=2)
    adapter_for("EPL").fetch_games(fetcher, adapter_for("EPL").kinds)
    assert asked == ["E0_2024.csv", "E0_2025.csv"]


def test_the_early_prices_are_the_opening_lines_where_a_close_follows(epl):
    row = table(season_file(2025)).iloc[0]
    game = epl.games.loc[f"2025_{row['AwayTeam']}_{row['HomeTeam']}"]
    ours = game[["open_margin", "open_home_spread_odds", "open_total", "open_under_odds"]]
    assert ours.tolist() == [-row["AHh"], row["AvgAHH"], 2.5, row["Avg<2.5"]]
    no_close = table(season_file(2025))[:20].assign(AHCh=None)
    games = built({"E0_2016.csv": season_file(2016), "E0_2025.csv": csv(no_close)}).played
    assert games["market_margin"].notna().all() and games["open_margin"].isna().all()


@pytest.mark.parametrize(
    ("name", "respelt", "rows"),
    [
        ("Vallecano", "Rayo Vallecano", slice(30, 60)),
        ("Sociedad", "R. Sociedad SAD", slice(30, 60)),
        ("Betis", "Betis Seville", slice(55, 70)),
    ],
)
def test_a_respelt_club_is_one_team(shared, name, respelt, rows):
    games = table(season_file(2025, "SP1"))[:70]
    right = built({"SP1_2025.csv": csv(games)}, "La Liga")
    games[rows] = games[rows].replace(name, respelt)
    league = built({"SP1_2025.csv": csv(games)}, "La Liga")
    assert len(league.games) == 380 and league.digest == right.digest


def test_a_club_respelt_for_a_whole_season_keeps_its_history(shared):
    respelt = season_file(2025, "SP1").replace(b"Ath Madrid", b"Atl. Madrid")
    games = built({"SP1_2024.csv": season_file(2024, "SP1"), "SP1_2025.csv": respelt}, "La Liga").games
    assert (games["home"] == "Ath Madrid").sum() == 38
