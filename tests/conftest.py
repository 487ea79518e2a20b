import os

import pytest

from tests import shared_data


def skip_outside_ci(reason):
    if os.environ.get("CI"):
        pytest.fail(f"CI must run this test, but {reason}")
    pytest.skip(reason)


@pytest.fixture(autouse=True)
def offline(monkeypatch, tmp_path):
    """No test sees the user's cache or the real download hosts."""
    monkeypatch.setenv("SPORTSREG_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("SPORTSREG_MIRROR", "http://127.0.0.1:0")


@pytest.fixture(scope="session")
def shared():
    """Ask for this in any test that reads the real files."""
    if not shared_data.SHARED.is_dir():
        skip_outside_ci(f"the real data files are not in {shared_data.SHARED}")
    return shared_data


@pytest.fixture(scope="session")
def nfl(shared):
    return shared.nfl_league()


@pytest.fixture(scope="session")
def nba(shared):
    return shared.uploaded("nba_2008-2025.csv")
