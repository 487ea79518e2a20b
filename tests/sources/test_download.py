import gzip
import json
import re
import zipfile
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from io import BytesIO

import pandas as pd
import pytest

import sportsreg_core as sr
from sportsreg_core.sources import adapter_for, store
from sportsreg_core.sources.download import refresh
from tests.mirror import mirror_server

NFL = adapter_for("NFL")
LATEST = "stats_team_week_2025.csv"


def first_lines(count):
    return lambda body: b"".join(body.splitlines(keepends=True)[:count])


def blanked(columns, rows="season > 0"):
    def fault(body):
        table = pd.read_csv(BytesIO(body), low_memory=False)
        table.loc[table.eval(rows), columns] = None
        return table.to_csv(index=False).encode()

    return fault


def restart():
    store._in_use.clear()


@pytest.fixture(scope="module")
def archive(shared, tmp_path_factory):
    with mirror_server() as server, pytest.MonkeyPatch.context() as patch:
        patch.setenv("SPORTSREG_MIRROR", server.url)
        patch.setenv("SPORTSREG_CACHE", str(tmp_path_factory.mktemp("cache")))
        sr.download_nfl()
        return store.archive_path(NFL).read_bytes()


@pytest.fixture
def stored(archive):
    path = store.archive_path(NFL)
    path.parent.mkdir()
    path.write_bytes(archive)
    return path


def test_download_has_every_game_and_reports_progress(mirror):
    steps = []
    league = sr.download_nfl(progress=lambda done, text: steps.append(done))
    assert (len(league.games), len(league.played), league.sport) == (7263, 7184, "NFL")
    assert league.games["home"].nunique() == 32
    assert league.regular_season["pass_attempts"].notna().mean() > 0.99
    assert steps == sorted(steps) and len(steps) > 27 and steps[0] >= 0 and steps[-1] <= 1
    assert "nfelo_games.csv" not in mirror.requested


def test_a_fresh_copy_opens_whole_with_no_request(mirror, stored, nfl):
    league = sr.download_nfl()
    assert mirror.requested == []
    pd.testing.assert_frame_equal(league.games, nfl.games)
    pd.testing.assert_frame_equal(league.team_games, nfl.team_games)


@pytest.mark.sweep
def test_a_stale_copy_fetches_only_what_can_have_changed(mirror, stored, monkeypatch):
    before = store.latest(NFL).fetched
    monkeypatch.setattr(store, "STALE_AFTER", timedelta(0))
    sr.download_nfl()
    assert mirror.requested == ["games.csv", LATEST]
    restart()
    assert store.latest(NFL).fetched > before


@pytest.mark.sweep
@pytest.mark.parametrize(
    ("name", "fault", "cause"),
    [
        ("games.csv", 404, "404 for games.csv"),
        ("games.csv", "cut", "was cut"),
        ("games.csv", lambda body: b"", "empty"),
        ("games.csv", first_lines(1), "empty"),
        ("games.csv", first_lines(5000), "incomplete"),
        ("games.csv", first_lines(7100), "incomplete"),
        ("games.csv", lambda body: body[:-30], "incomplete"),
        ("games.csv", lambda body: body.replace(b"spread_line", b"line"), "lacks the columns spread_line"),
        ("games.csv", lambda body: b"<html>Sign in</html>\n", "changed its layout"),
        ("games.csv", lambda body: b'"unclosed\n', "not a table"),
        ("games.csv", lambda body: body.replace(b"2025-09-07", b"Sunday"), "does not usually write"),
        ("games.csv", blanked("spread_line"), "lacks the lines"),
        ("games.csv", blanked("spread_line", "season == 2025 and week == 3"), "market_margin in 16 games"),
        ("games.csv", blanked(["home_score", "away_score"], "season == 2010"), "results of 2010"),
        ("games.csv", blanked(["home_score", "away_score"], "season == 2025"), "home_score in 193 games"),
        (LATEST, blanked("passing_yards"), "lacks figures for passing_yards"),
        (LATEST, blanked("passing_epa"), "pass_epa in 193 games"),
        (LATEST, 404, "404"),
        (LATEST, 500, "500"),
        (LATEST, first_lines(100), "incomplete"),
        (LATEST, lambda body: body.replace(b"passing_yards", b"yds"), "lacks the columns passing_yards"),
    ],
)
def test_a_bad_download_names_its_cause_and_keeps_the_last_copy(mirror, stored, archive, name, fault, cause):
    mirror.faults[name] = fault
    with pytest.raises(sr.DataError, match=f"{cause}.*is kept"):
        refresh(NFL)
    assert stored.read_bytes() == archive
    assert len(sr.stored_nfl().played) == 7184


def test_a_download_with_its_spreads_blanked_keeps_the_last_copy(mirror, stored, archive):
    mirror.faults["games.csv"] = blanked("spread_line")
    with pytest.raises(sr.DataError, match=r"lacks the lines.*is kept"):
        refresh(NFL)
    assert stored.read_bytes() == archive


@pytest.mark.parametrize("fault", [404, "cut", first_lines(300)])
def test_a_first_download_with_a_hole_keeps_nothing(mirror, fault):
    mirror.faults["stats_team_week_2001.csv"] = fault
    with pytest.raises(sr.DataError, match="2001"):
        sr.download_nfl()
    assert sr.stored_nfl() is None


@pytest.mark.parametrize(
    ("name", "fault"),
    [
        ("games.csv", first_lines(260)),  # all of 1999, and no more
        ("games.csv", first_lines(259)),  # without its Super Bowl
        ("games.csv", first_lines(400)),
        ("games.csv", blanked("spread_line")),
        ("stats_team_week_1999.csv", lambda body: first_lines(body.count(b"\n") - 1)(body)),
        ("stats_team_week_1999.csv", blanked("carries")),
        pytest.param("games.csv", first_lines(7263), marks=pytest.mark.sweep),
    ],
)
def test_a_first_download_cut_between_lines_or_blanked_is_refused(mirror, name, fault):
    mirror.faults[name] = fault
    with pytest.raises(sr.DataError, match=f"{name} is incomplete"):
        sr.download_nfl()
    assert sr.stored_nfl() is None


def test_lines_of_coming_games_may_be_taken_down(mirror, stored):
    mirror.faults["games.csv"] = blanked("spread_line", "season == 2025 and week == 14")
    assert refresh(NFL).league.games["market_margin"].count() == 7199 - 14


def test_no_network_is_a_message():
    with pytest.raises(sr.DataError, match="could not be made"):
        sr.download_nfl()


@pytest.mark.sweep
def test_stats_may_lag_a_new_season(mirror, stored):
    def with_opener(body):
        games = pd.read_csv(BytesIO(body), dtype=str)
        opener = games[games["season"] == "2025"].head(1).assign(season="2026", gameday="2026-09-10")
        opener["game_id"] = opener["game_id"].str.replace("2025", "2026")
        return pd.concat([games, opener]).to_csv(index=False).encode()

    mirror.faults["games.csv"] = with_opener
    assert refresh(NFL).league.season_labels[-1] == 2026
    assert mirror.requested[-1] == "stats_team_week_2026.csv"


@pytest.mark.sweep
def test_nfelo_comes_on_request_and_its_failure_does_not_hold_up_the_games(mirror, stored):
    assert sr.download_nfl(nfelo=True).models["nfelo"].count() == 4617
    restart()
    mirror.faults["nfelo_games.csv"] = 404
    snapshot = refresh(NFL)
    assert "nfelo" in snapshot.problem
    assert snapshot.league.games["open_margin"].count() > 4500


@pytest.mark.sweep
def test_two_downloads_at_once_both_succeed(mirror):
    with ThreadPoolExecutor() as pool:
        snapshots = list(pool.map(lambda extras: refresh(NFL, extras), [["nfelo"], []]))
    assert [len(snapshot.league.games) for snapshot in snapshots] == [7263, 7263]
    restart()
    assert "nfelo" in sr.stored_nfl().models
    assert [file.name for file in store.archive_path(NFL).parent.iterdir()] == ["nfl.zip"]


@pytest.mark.parametrize(
    "damage", [lambda b: b"", lambda b: b[:9999], lambda b: b[:50_000] + b"x" * 99 + b[50_099:]]
)
def test_a_damaged_cache_is_no_cache(stored, archive, damage):
    stored.write_bytes(damage(archive))
    assert sr.stored_nfl() is None


@pytest.mark.sweep
def test_a_damaged_cache_is_replaced(mirror, stored):
    stored.write_bytes(b"junk")
    sr.download_nfl()
    restart()
    assert len(sr.stored_nfl().games) == 7263


@pytest.mark.sweep
def test_a_folder_that_cannot_be_written_still_gives_the_data(mirror, tmp_path, monkeypatch):
    # Root may write anywhere, but not under a file.
    (tmp_path / "file").touch()
    monkeypatch.setenv("SPORTSREG_CACHE", str(tmp_path / "file" / "cache"))
    assert "SPORTSREG_CACHE" in refresh(NFL).problem
    assert len(sr.stored_nfl().games) == 7263


def test_format_1_opens_from_its_manifest_and_files_alone(shared):
    path = store.archive_path(NFL)
    path.parent.mkdir()
    with zipfile.ZipFile(path, "w") as archive:
        archive.write(shared.GAMES, "games.csv")
        manifest = '{"format": 1, "fetched": "2025-12-04T12:00:00+00:00", "files": ["games.csv"]}'
        archive.writestr("manifest.json", manifest)
    assert len(sr.stored_nfl().games) == 7263
    assert store.latest(NFL).stale


def test_an_archive_as_the_first_release_wrote_it_opens_whole(shared):
    files, path = shared.nfl_files(nfelo=True), store.archive_path(NFL)
    path.parent.mkdir()
    labels = {"name": "Current NFL", "sport": "NFL", "notes": [], "model_kinds": {}, "stat_aliases": {}}
    manifest = {"format": 1, "fetched": "2025-12-04T12:00:00+00:00", "files": list(files)}
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("manifest.json", json.dumps(manifest | {"reader": 1234, "league": labels}))
        for name, content in files.items():
            archive.writestr(name, content)
        for table in ("games", "team_games", "models"):
            archive.writestr(f"{table}.parquet", pd.DataFrame().to_parquet())
    built = sr.stored_nfl()
    restart()
    again = store.latest(NFL)
    assert (built.models["nfelo"].count(), built.team_games["carries"].count()) == (4617, 14330)
    assert (again.league.digest, again.league.notes) == (built.digest, built.notes)
    assert (again.fetched.isoformat(), again.extras) == (manifest["fetched"], {"nfelo"})
    assert store.stored_files(NFL) == files


@pytest.mark.sweep
def test_a_cut_file_of_players_is_named_and_asked_for_again(mirror, stored, monkeypatch):
    monkeypatch.setenv("SPORTSREG_NOW", "2025-12-04T12:00")
    name = "stats_player_week_2024.csv.gz"
    mirror.faults[name] = lambda body: gzip.compress(first_lines(5000)(gzip.decompress(body)), 1)
    mirror.faults["stats_player_week_2023.csv.gz"] = 404
    league = refresh(NFL, ["players"]).league
    assert re.search(r"no players for 2\d\d games of 2024", " ".join(league.notes))
    # A line on a game to come is as old as its download.
    assert set(league.quotes["time"].dropna()) == {pd.Timestamp("2025-12-04T12:00Z")}
    del mirror.faults[name]
    assert not any("players" in note for note in refresh(NFL).league.notes)
