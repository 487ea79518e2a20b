import gc

from streamlit.runtime.caching import clear_session_resource_cache

import sportsreg_core as sr
from sportsreg_core.lines.ratings import Ratings
from tests.pages import open_page


def close_tab():
    """What Streamlit does at once. It keeps the session's state until some later tab closes."""
    clear_session_resource_cache("test session id")


def ratings_in_memory():
    gc.collect()
    return sum(type(each) is Ratings for each in gc.get_objects())


def test_a_closed_tab_keeps_none_of_its_fits():
    close_tab()
    before = ratings_in_memory()
    app = open_page("this_week", sr.simulate_league(8, seasons=2))
    assert ratings_in_memory() > before
    close_tab()
    assert ratings_in_memory() == before and "data_in_use" in app.session_state
