import pytest

import sportsreg_core as sr


@pytest.fixture(scope="session")
def simulated():
    """Four seasons, the last of them played up to week 12."""
    return sr.simulate_league(3, seasons=4)
