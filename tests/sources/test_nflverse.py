import pandas as pd
import pytest

from sportsreg_core.sources import adapter_for


def test_games_have_their_ids_lines_and_prices(nfl, shared):
    rows = pd.read_csv(shared.GAMES)
    assert (len(nfl.games), len(nfl.played), nfl.games["home"].nunique()) == (7263, 7184, 32)
    assert nfl.games["market_margin"].sum() == rows["spread_line"].sum()
    assert nfl.games["playoff"].sum() == (rows["game_type"] != "REG").sum()
    assert nfl.games["neutral"].sum() == (rows["location"] == "Neutral").sum()
    game, row = nfl.games.loc["2019_KC_LV"], rows.set_index("game_id").loc["2019_02_KC_OAK"]
    assert game["away_moneyline"] == pytest.approx(1 - 100 / row["away_moneyline"])
    assert game["home_moneyline"] == pytest.approx(1 + row["home_moneyline"] / 100)


def test_stats_join_under_standard_names_and_the_early_seasons_are_repaired(nfl):
    rows = nfl.team_games
    ravens = nfl.regular_season.query("season == 2024 and team == 'BAL'")
    assert ravens["pass_yards"].sum() / ravens["pass_attempts"].sum() == pytest.approx(8.78, abs=0.005)
    assert (rows["turnovers"].count(), rows["sack_yards"].min()) == (14330, 0)
    assert nfl.stat_aliases["passing_yards"] == "pass_yards"
    # At Jacksonville the visitor's row holds both teams' figures.
    doubled = rows.query("season in (2001, 2002) and opponent == 'JAX' and side == 'away'")
    assert (
        len(doubled),
        doubled["carries"].count(),
    ) == (16, 0)
    assert "both teams' figures were left out: 16, in 2001, 2002" in nfl.notes[1]


def test_nfelo_adds_a_model_and_opening_lines_with_our_sign(shared):
    league = shared.nfl_league(nfelo=True)
    games = league.games
    assert (league.models["nfelo"].count(), games["open_margin"].count()) == (4617, 4617)
    assert games["open_margin"].corr(games["market_margin"]) > 0.95
    assert league.models["nfelo"].std() == pytest.approx(5.503, abs=0.001)


def test_the_publisher_s_total_of_lost_fumbles_stands_where_a_file_has_it(shared):
    files = {
        path.name: path.read_bytes() for path in (shared.GAMES, shared.STATS / "stats_team_week_2024.csv")
    }
    latest = pd.read_csv(shared.STATS / "stats_team_week_2025.csv").copy().assign(fumbles_lost_total=3)
    rows = (
        adapter_for("NFL")
        .league(files | {"stats_team_week_2025.csv": latest.to_csv(index=False).encode()})
        .team_games
    )
    old, new = (rows[rows["season"] == season].dropna(subset="carries") for season in (2024, 2025))
    assert (new["turnovers"] - new["interceptions"]).eq(3).all()
    plays = ["sack_fumbles_lost", "rushing_fumbles_lost", "receiving_fumbles_lost"]
    assert old["fumbles_lost"].equals(old[plays].sum(axis=1))
