"""College football, the NBA, the NHL and MLB."""

import json
import lzma
from datetime import UTC, datetime
from io import BytesIO

import pandas as pd
import pytest

import sportsreg_core as sr
from sportsreg_core.games import known_sports
from sportsreg_core.sources import adapter_for, offered
from sportsreg_core.sources.adapter import Fetcher
from sportsreg_core.sources.download import download, refresh, stored
from sportsreg_core.sources.http import NotPublished
from sportsreg_core.sources.losses import check_nothing_lost
from tests.publishers import REFERENCE, reply

COLLEGE = "raw.githubusercontent.com/sportsdataverse/cfbfastR-data/main/schedules/csv/cfb_schedules_{}.csv"
NBA = "github.com/sportsdataverse/releases/espn_nba_schedules/nba_schedule_{}.parquet"
NHL = "api.nhle.com/stats/rest/en/"
MLB = "statsapi.mlb.com/api/v1/schedule?season={}"
LATER = "2026-06-30T00:00Z"


def wins(league, season, team):
    rows = league.regular_season.query("season == @season and team == @team")
    return (rows["points_for"] > rows["points_against"]).sum(), len(rows)


def college_rows(season):
    return pd.read_csv(BytesIO(reply(COLLEGE.format(season), LATER)))


def colleges(*seasons):
    files = {
        f"cfb_schedules_{rows['season'].iloc[0]}.csv": rows.to_csv(index=False).encode() for rows in seasons
    }
    return adapter_for("NCAAF").league(files)


def test_every_listed_sport_has_a_download_and_a_hosted_app_offers_the_open_ones():
    assert [adapter.name for adapter in offered(hosted=False)] == [
        "NFL", "NCAAF", "NBA", "NHL", "MLB", "EPL", "Bundesliga", "La Liga", "Serie A", "Ligue 1",
    ]  # fmt: skip
    assert {adapter.name for adapter in offered(hosted=False)} == set(known_sports())
    assert [adapter.name for adapter in offered(hosted=True)] == ["NFL", "NCAAF", "NBA"]


@pytest.mark.sweep
@pytest.mark.parametrize("now", ["2025-12-04T12:00", "2026-12-31T12:00"])
@pytest.mark.parametrize("name", [name for name in known_sports() if name != "NFL"])
def test_each_league_downloads_whatever_seasons_the_host_has(mirror, monkeypatch, name, now):
    monkeypatch.setenv("SPORTSREG_NOW", now)
    league = download(name)
    digest = league.digest
    assert league.sport == name and len(league.season_labels) >= (2 if name == "NBA" else 9)
    del league
    assert stored(name).digest == digest


@pytest.mark.parametrize("name", ["NCAAF", "NBA", "NHL", "MLB", "Serie A"])
def test_a_download_with_nothing_is_an_error(mirror, monkeypatch, name):
    monkeypatch.setenv("SPORTSREG_NOW", "2060-01-01")
    with pytest.raises(sr.DataError, match="none of its seasons"):
        download(name)
    assert stored(name) is None


def test_one_failure_leaves_the_other_leagues_and_the_last_copy_alone(mirror, monkeypatch):
    monkeypatch.setenv("SPORTSREG_NOW", "2025-01-04T12:00")
    digest = download("NBA").digest
    mirror.faults["game?cayenneExp=season=20142015"] = b"<html>Busy</html>"
    with pytest.raises(sr.DataError, match=r"NHL download failed\. games_2014\.json is not a table"):
        download("NHL")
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
    assert not league.stats and league.models.empty and not league.notes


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
    league = shared.downloaded("NBA")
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


def test_nhl_endings_give_the_official_points_and_a_moved_team_stays_one_franchise(shared):
    league = shared.downloaded("NHL", past_seasons=2)
    games = league.games.query("season == 2024 and not playoff")
    jets = league.regular_season.query("season == 2024 and team == 'WPG'")
    won = jets["points_for"] > jets["points_against"]
    assert 2 * won.sum() + games.loc[jets.loc[~won, "game"], "ending"].count() == 116
    shoot_outs = games[games["ending"] == "SO"]
    assert len(shoot_outs) > 50 and ((shoot_outs["home_score"] - shoot_outs["away_score"]).abs() == 1).all()
    assert wins(league, 2023, "UTA") == (36, 82) and league.games["home"].nunique() == 32


def test_the_nhl_s_exhibitions_postponements_and_long_playoff_games(shared):
    season = json.loads(reply(f"{NHL}game?cayenneExp=season=20242025", LATER))
    games = season["data"]
    games[0] |= {"gameType": 1}
    games[-1] |= {"gameType": 3, "period": 5}
    games[-2] |= {"gameStateId": 1, "gameScheduleStateId": 3}
    games[-3] |= {"gameStateId": 3}
    files = {"teams.json": reply(f"{NHL}team", LATER), "games_2024.json": json.dumps(season).encode()}
    league = adapter_for("NHL").league(files)
    ids = [str(games[place]["id"]) for place in (0, -1, -2, -3)]
    assert league.played.index.intersection(ids).tolist() == [ids[1]]
    assert league.games.at[ids[1], "ending"] == "OT" and ids[2] not in league.games.index
    with pytest.raises(sr.DataError):
        adapter_for("NHL").league(
            files | {"games_2024.json": json.dumps(season | {"data": games[:100]}).encode()}
        )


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
    mirror.faults |= {f"gl{year}.zip": 404 for year in (*range(2015, 2024), 2025)}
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
    adapter_for("MLB").fetch(fetcher)
    assert held["schedule_2024.json"] == reply(MLB.format(2024), LATER) and "gl2025.zip" not in asked


def test_a_schedule_that_waits_for_the_cup_is_not_called_short_and_its_blanks_are_no_team(shared):
    rows = pd.read_parquet(BytesIO(reply(NBA.format(2024), "2023-11-01T12:00Z")))
    rows.loc[rows.index[~rows["status_type_completed"]][:30], ["home_abbreviation", "away_abbreviation"]] = (
        "TBD"
    )
    league = adapter_for("NBA").league({"nba_2023.parquet": rows.to_parquet()})
    assert (len(league.games), league.games["home"].nunique(), league.notes) == (1200, 30, ())


def test_the_nhl_s_untimed_games_stay_and_a_won_series_has_no_more():
    def game(number, home, away, score=(0, 0), **facts):
        day = f"2027-04-{number + 10}"
        return {
            "id": number, "gameDate": day, "easternStartTime": f"{day}T19:00:00", "gameType": 3, "period": 3,
            "gameStateId": 7 if any(score) else 1, "gameScheduleStateId": 1, "homeTeamId": home,
            "visitingTeamId": away, "homeScore": score[0], "visitingScore": score[1],
        } | facts  # fmt: skip

    games = [game(1, 1, 2, (3, 1)), game(2, 1, 2, (2, 0)), game(3, 2, 1, (1, 4)), game(5, 1, 2)]
    games += [game(6, 2, 1, gameScheduleStateId=2), *(game(number, 1, 9) for number in range(8, 20))]
    names = {1: "Utah Mammoth", 2: "Montréal Canadiens", 9: "To be determined"}
    teams = [{"id": number, "fullName": name} for number, name in names.items()]

    def built(*more):
        replies = {"teams.json": teams, "games_2026.json": [*games, *more]}
        files = {name: json.dumps({"data": rows}).encode() for name, rows in replies.items()}
        return adapter_for("NHL").league(files).games

    assert built(game(4, 2, 1, (5, 2)))["kickoff"].fillna(0).tolist() == [19, 19, 19, 19, 19, 0]
    assert built(game(4, 2, 1, (2, 5))).index.tolist() == ["1", "2", "3", "4"]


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
