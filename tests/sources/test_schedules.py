"""College football and MLB, and what all schedules share."""

import json
import lzma
from datetime import UTC, datetime
from io import BytesIO

import pandas as pd
import pytest

import sportsreg_core as sr
from sportsreg_core.games import known_sports
from sportsreg_core.sources import adapter_for, offered
from sportsreg_core.sources.download import download, refresh, stored
from sportsreg_core.sources.fetcher import Fetcher
from sportsreg_core.sources.http import NotPublished
from sportsreg_core.sources.losses import check_nothing_lost, how_far_behind
from tests.mirror import go_back
from tests.publishers import REFERENCE, reply

COLLEGE = "raw.githubusercontent.com/sportsdataverse/cfbfastR-data/main/schedules/csv/cfb_schedules_{}.csv"
NBA = "github.com/sportsdataverse/releases/espn_nba_schedules/nba_schedule_{}.parquet"
MLB = "statsapi.mlb.com/api/v1/schedule?season={}"
LATER = "2026-06-30T00:00Z"


def wins(league, season, team):
    rows = league.regular_season.query("season == @season and team == @team")
    return (rows["points_for"] > rows["points_against"]).sum(), len(rows)


def college_rows(season):
    return pd.read_csv(BytesIO(reply(COLLEGE.format(season), LATER)))


def colleges(*seasons):
    files = {f"cfb_schedules_{rows['season'].iloc[0]}.parquet": rows.to_parquet() for rows in seasons}
    return adapter_for("NCAAF").league(files)


def test_every_listed_sport_has_a_download_and_a_hosted_app_offers_the_open_ones():
    assert [adapter.name for adapter in offered(hosted=False)] == [
        "NFL", "NCAAF", "NBA", "WNBA", "NHL", "MLB", "EPL", "Bundesliga", "La Liga", "Serie A", "Ligue 1",
    ]  # fmt: skip
    assert {adapter.name for adapter in offered(hosted=False)} == set(known_sports())
    assert [adapter.name for adapter in offered(hosted=True)] == ["NFL", "NCAAF", "NBA", "WNBA", "NHL"]


@pytest.mark.sweep
@pytest.mark.parametrize("name", ["NCAAF", "NBA", "WNBA", "NHL", "MLB", "Ligue 1"])
def test_each_league_downloads_whatever_seasons_the_host_has_and_opens_again(mirror, monkeypatch, name):
    monkeypatch.setenv("SPORTSREG_NOW", "2026-12-31T12:00")
    go_back(monkeypatch, 2)
    league = download(name)
    digest = league.digest
    assert league.sport == name and league.season_labels[0] == 2024
    del league
    assert stored(name).digest == digest


@pytest.mark.parametrize("name", ["NCAAF", "NBA", "NHL", "MLB", "Serie A"])
def test_a_download_with_nothing_is_an_error(mirror, monkeypatch, name):
    monkeypatch.setenv("SPORTSREG_NOW", "2060-01-01")
    go_back(monkeypatch, 1)
    with pytest.raises(sr.DataError, match="none of its seasons"):
        download(name)
    assert stored(name) is None


def test_one_failure_leaves_the_other_leagues_and_the_last_copy_alone(mirror, monkeypatch):
    monkeypatch.setenv("SPORTSREG_NOW", "2025-01-04T12:00")
    go_back(monkeypatch, 1)
    digest = download("NBA").digest
    mirror.faults["cfb_schedules_2023.parquet"] = b"<html>Busy</html>"
    with pytest.raises(sr.DataError, match=r"NCAAF download failed\. cfb_schedules_2023\.parquet is not a"):
        download("NCAAF")
    mirror.faults["nba_schedule_2025.parquet"] = lambda body: body[:-100]
    with pytest.raises(sr.DataError, match="copy of 04 Jan 2025 is kept"):
        refresh(adapter_for("NBA"))
    assert stored("NBA").digest == digest and "nba_schedule_2024.parquet" not in mirror.requested[-1:]


def test_colleges_go_by_their_latest_name_and_lower_divisions_have_no_conference(shared):
    old, new = college_rows(2013), college_rows(2024)
    league = colleges(old.replace("Ohio State", "Buckeye Tech"), new[new.columns[::-1]])
    assert wins(league, 2013, "Ohio State") == (12, 13) and wins(league, 2024, "Oregon") == (13, 13)
    games = league.games.query("season == 2024")
    assert 100 < games["away_conference"].isna().sum() < 130
    assert not league.stats and league.models.empty


def test_college_games_start_in_eastern_time_and_a_cancelled_one_is_left_out(shared):
    rows = pd.read_csv(REFERENCE / "cfb/cfb_schedules_2024_midseason.csv.xz")
    games = colleges(rows).games
    assert len(games) == len(rows) - 1 and games.query("home == 'App State' and away == 'Liberty'").empty
    by_id = rows.set_index(rows["game_id"].astype(str)).reindex(games.index)
    untimed = by_id["start_time_tbd"]
    assert games["kickoff"].isna().equals(untimed)
    assert (games["date"].astype(str) == by_id["start_date"].str[:10])[untimed].all()
    night = games[by_id["start_date"] == "2024-09-01T02:30:00.000Z"].iloc[0]
    assert (night["date"], night["kickoff"]) == (pd.Timestamp("2024-08-31"), 22.5)


def test_bowls_follow_the_regular_season_and_games_between_lower_divisions_are_left_out(shared):
    rows = college_rows(2024)
    bowl = rows[:1].assign(game_id=1, week=1, season_type="postseason", start_date="2025-01-01T21:00:00.000Z")
    minor = rows[:1].assign(game_id=2, home_division="fcs", away_division="ii")
    games = colleges(pd.concat([rows, bowl, minor])).games
    assert (
        games.loc["1", ["season", "week", "playoff"]].tolist() == [2024, 17, True] and "2" not in games.index
    )


def test_the_nba_has_82_games_a_team_without_exhibitions_or_postponements(shared):
    true = pd.read_parquet(REFERENCE / "nba/hoopr_nba_schedule_2024-2025.parquet")
    files = {f"nba_{year - 1}.parquet": rows.to_parquet() for year, rows in true.groupby("season")}
    league = adapter_for("NBA").league(files)
    rows = league.regular_season.query("season == 2023")
    assert set(rows["team"].value_counts()) == {82} and {"GSW", "NOP", "NYK", "SAS", "UTA", "WAS"} < {
        *rows["team"]
    }
    assert wins(league, 2023, "BOS") == (64, 82) and wins(league, 2023, "LAL") == (47, 82)
    assert league.games.query("season == 2023")["playoff"].sum() == 82 + 6
    final = league.games.loc["401656363"]
    assert (final["date"], final["kickoff"]) == (pd.Timestamp("2024-06-17"), 20.5)
    assert league.notes == (
        "The source lists 113 fewer games for 2024-25 than the 82 a team that make a season, so its records "
        "and totals fall short.",
        "This download has no box scores for 2023-24, 2024-25.",
    )


@pytest.mark.parametrize(
    ("name", "day"), [("NBA", "2025-01-04"), ("NHL", "2025-12-04"), ("MLB", "2024-08-08")]
)
def test_a_coming_game_has_no_score_and_keeps_its_id(shared, name, day):
    games = shared.downloaded(name, f"{day}T12:00", past_seasons=0).games
    coming = games[games["home_score"].isna()]
    assert len(coming) > 400 and coming["date"].min() == pd.Timestamp(day) and coming["ending"].isna().all()
    assert (games["home_score"] + games["away_score"]).min() > 0
    later = shared.downloaded(name, str(pd.Timestamp(day) + pd.Timedelta(days=140)), past_seasons=0)
    assert games.index.isin(later.played.index).all()


def test_a_run_of_postponements_is_no_loss_but_a_cut_schedule_is(shared):
    league = shared.downloaded("NBA", "2025-01-04T12:00", past_seasons=0)
    check_nothing_lost(league, league.without(league.games.index[-20:]))
    for lost in (league.games.index[-100:], league.games.index[:20]):
        with pytest.raises(sr.DataError, match=f"lacks {len(lost)} games"):
            check_nothing_lost(league, league.without(lost))


def test_mlb_s_schedule_agrees_with_retrosheet_and_gains_its_starters(shared):
    log = {"gl2024.zip": reply("www.retrosheet.org/gamelogs/gl2024.zip", LATER)}
    schedule = {"schedule_2024.json": reply(MLB.format(2024), LATER)}
    logged, scheduled, both = (adapter_for("MLB").league(files) for files in (log, schedule, log | schedule))
    facts = ["date", "home", "away", "home_score", "away_score", "neutral"]
    assert len(logged.games) == 2429
    assert sorted(logged.games[facts].to_numpy().tolist()) == sorted(
        scheduled.games[facts].to_numpy().tolist()
    )
    assert both.games.index.equals(scheduled.games.index) and both.games["home_quarterback"].notna().all()
    assert wins(both, 2024, "LAD") == (98, 162) and wins(both, 2024, "ATH") == (69, 162)
    batting = both.team_games.groupby("team")["home_runs"].sum()
    assert (batting["NYY"], batting.sum(), both.games["neutral"].sum()) == (237, 5453, 8)
    assert (both.team_games["quarterback"] == "Paul Skenes").sum() == 23
    assert any("Retrosheet" in note for note in both.notes)


def test_a_probable_pitcher_is_spelt_as_retrosheet_spells_him(shared):
    schedule = json.loads(reply(MLB.format(2024), "2024-08-08T12:00Z"))
    game = schedule["dates"][-1]["games"][0]
    game["teams"]["home"]["probablePitcher"] = {"id": 1, "fullName": "José Berríos"}
    league = adapter_for("MLB").league({"schedule_2024.json": json.dumps(schedule).encode()})
    assert league.games.at[str(game["gamePk"]), "home_quarterback"] == "Jose Berrios"


def test_games_that_mlb_s_reply_lacks_come_from_the_log(shared):
    schedule = json.loads(lzma.decompress((REFERENCE / "mlb/statsapi_schedule_2025.json.xz").read_bytes()))
    assert schedule["dates"][0]["date"] > "2025-03-19"  # the two games in Tokyo
    assert len(shared.downloaded("MLB", past_seasons=2).games.query("season == 2025")) == 2430


@pytest.mark.sweep
def test_mlb_is_asked_for_two_seasons_at_most_and_then_for_one(mirror, monkeypatch):
    monkeypatch.setenv("SPORTSREG_NOW", "2025-08-08T12:00")
    go_back(monkeypatch, 2)
    mirror.faults |= {f"gl{year}.zip": 404 for year in (2023, 2025)}
    for asked in (2, 1):
        mirror.requested.clear()
        assert refresh(adapter_for("MLB")).league.season_labels == [2024, 2025]
        assert sum(name.startswith("schedule") for name in mirror.requested) == asked
    assert "gl2024.zip" not in mirror.requested


def test_a_baseball_season_left_half_fetched_is_completed_years_later(shared):
    held = {"schedule_2024.json": reply(MLB.format(2024), "2024-08-08T12:00Z"), "gl2025.zip": b"as it was"}
    asked = []

    def request(url, name):
        asked.append(name)
        if (body := reply(url.removeprefix("https://"), LATER)) is None:
            raise NotPublished(name)
        return body

    fetcher = Fetcher(held, request, lambda *_: None, today=datetime(2026, 6, 30, tzinfo=UTC), past_seasons=2)
    adapter_for("MLB").fetch_games(fetcher, adapter_for("MLB").kinds)
    assert held["schedule_2024.json"] == reply(MLB.format(2024), LATER) and "gl2025.zip" not in asked


def test_a_schedule_that_waits_for_the_cup_is_not_called_short_and_its_blanks_are_no_team(shared):
    rows = pd.read_parquet(BytesIO(reply(NBA.format(2024), "2023-11-01T12:00Z")))
    rows.loc[rows.index[~rows["status_type_completed"]][:30], ["home_abbreviation", "away_abbreviation"]] = (
        "TBD"
    )
    league = adapter_for("NBA").league({"nba_2023.parquet": rows.to_parquet()})
    assert (len(league.games), league.games["home"].nunique()) == (1200, 30)
    assert not any("fewer games" in note for note in league.notes)


def test_mlb_s_playoffs_count_a_game_just_over_and_leave_out_blanks_and_unneeded_games():
    def game(number, home, away, state, runs=(None, None), kind="F"):
        day, names = f"2026-10-0{number}", {144: "Atlanta Braves", 143: "Philadelphia Phillies", 9000: "TBD"}
        teams = {
            side: {"team": {"id": team, "name": names[team]}, "score": score}
            for side, team, score in zip(("home", "away"), (home, away), runs, strict=True)
        }
        return {
            "gamePk": number, "gameType": kind, "gameDate": f"{day}T22:00:00Z", "officialDate": day,
            "gameNumber": 1, "gamesInSeries": 3, "status": {"codedGameState": state}, "teams": teams,
        }  # fmt: skip

    def built(second):
        games = [
            game(1, 144, 143, "F", (4, 2)),
            second,
            game(3, 144, 143, "S"),
            game(5, 144, 9000, "S", kind="D"),
        ]
        files = {"schedule_2026.json": json.dumps({"dates": [{"games": games}]}).encode()}
        return adapter_for("MLB").league(files).games

    swept = built(game(2, 144, 143, "O", (6, 5)))
    assert swept[["home", "away", "home_score", "playoff"]].to_numpy().tolist() == [
        ["ATL", "PHI", 4, True],
        ["ATL", "PHI", 6, True],
    ]
    assert built(game(2, 144, 143, "I", (6, 5)))["home_score"].isna().tolist() == [False, True, True]
    assert len(built(game(2, 144, 143, "F", (5, 6)))) == 3


def test_retrosheet_s_postseason_joins_the_seasons_in_hand(shared):
    log = reply("www.retrosheet.org/gamelogs/gl2024.zip", LATER)
    rows = pd.read_csv(BytesIO(log), compression="zip", header=None, dtype=str)
    # Made up in the log's layout: two games in Los Angeles, one of them long ago.
    series = rows[(rows[6] == "LAN") & (rows[16] == "LOS03")].head(2).copy()
    series[0] = ["19881015", "20241025"]
    packed = BytesIO()
    series.to_csv(packed, header=False, index=False, compression="zip")
    league = adapter_for("MLB").league({"gl2024.zip": log, "glws.zip": packed.getvalue()})
    playoffs = league.games.query("playoff")
    assert playoffs[["season", "home", "neutral"]].to_numpy().tolist() == [[2024, "LAD", False]]
    assert wins(league, 2024, "LAD") == (98, 162) and league.season_labels == [2024]


@pytest.fixture(scope="module")
def college(shared):
    return shared.downloaded("NCAAF", past_seasons=1)


def test_college_lines_have_our_sign_and_none_is_made_up(college):
    rows = pd.read_parquet(REFERENCE / "cfb/espn_cfb_betting/betting_2025.parquet")
    rows = rows.set_index(rows["game_id"].astype(str))
    games = college.played.query("season == 2025")
    real = rows["game_spread_available"].reindex(games.index)
    assert (~real).sum() > 0 and games.loc[~real, ["market_margin", "market_total"]].isna().all(axis=None)
    assert (games["market_margin"] == -rows["home_team_spread"].reindex(games.index))[real].all()
    assert games["market_margin"].corr(games["margin"]) > 0.65


def test_college_box_scores_are_read_from_text_and_go_to_their_own_team(college):
    idaho_state = college.team_games.query("game == '401760371' and team == 'Idaho State'").iloc[0]
    stats = ["completions", "pass_attempts", "net_pass_yards", "carries", "rush_yards", "turnovers"]
    assert idaho_state[stats].tolist() == [31, 52, 395, 25, 160, 4]
    assert "This download has no box scores for 2024." in college.notes


def test_bowls_are_neutral_and_title_games_and_army_navy_count_in_no_conference(college):
    games = college.games
    assert games.query("playoff").groupby("season").size().tolist() == [46, 46]
    champions = college.team_games.query("season == 2024 and playoff and team == 'Ohio State'")
    assert champions["neutral"].tolist() == [False, True, True, True]
    titles = games.query("season == 2024 and title_game")
    assert len(titles) == 9 and {"Oregon", "Penn State"} <= {*titles["home"], *titles["away"]}
    assert games.query("season == 2025 and home == 'Navy' and away == 'Army'")["conference_game"].item() == 0
    assert games.query("season == 2025 and away == 'Ohio State' and home == 'Michigan'")[
        "conference_game"
    ].item()


def test_a_college_cache_of_csv_files_opens_whole_and_gains_the_bowls(shared):
    stored_files = {f"cfb_schedules_{year}.csv": reply(COLLEGE.format(year), LATER) for year in (2023, 2024)}
    old = adapter_for("NCAAF").league(stored_files)
    release = reply("github.com/cfb_schedules/cfb_schedules_2024.parquet", LATER)
    new = adapter_for("NCAAF").league(stored_files | {"cfb_schedules_2024.parquet": release})
    assert (len(old.games), len(new.games)) == (868 + 873, 868 + 873 + 46)
    check_nothing_lost(old, new)


@pytest.mark.parametrize(
    ("name", "fetched", "today", "says"),
    [
        ("NBA", "2025-01-04", "2025-01-06", None),
        ("NBA", "2025-01-04", "2025-02-01", "its results stop on 3 January 2025"),
        ("NBA", "2025-07-01", "2025-10-01", None),
        (
            "NBA",
            "2025-07-01",
            "2025-12-04",
            "no games of 2025-26, so it is not current: it ends with 2024-25",
        ),
        ("NHL", "2025-07-01", "2025-10-10", "no games of 2025-26"),
        ("NCAAF", "2025-06-01", "2025-07-15", None),
        ("NCAAF", "2025-06-01", "2025-09-01", "no games of 2025,"),
    ],
)
def test_a_download_that_stops_short_of_today_says_so(shared, name, fetched, today, says):
    league = shared.downloaded(name, f"{fetched}T12:00", past_seasons=0)
    sentence = how_far_behind(league, datetime.fromisoformat(today))
    assert says in sentence if says else sentence is None
