"""Every view of every page, on every kind of data, with its controls at both ends and with junk in the URL.

No run may crash or show a nan or an empty chart, and an error box needs junk in a text field or a
listed refusal.
"""

import re

import pytest

from tests import live
from tests.app.datasets import BUILT_IN, DOWNLOADS, SMALL, UPLOADS, open_on
from tests.app.test_browser import check_linked_page
from tests.pages import PAGES, controls_of, views_of

pytestmark = pytest.mark.sweep

# NAN reads as the number, but can be told from a nan of ours where a page shows what was typed.
JUNK = ("<b>junk</b>", "NAN", "1e999", "-1")
# Settings that ask for the impossible.
REFUSALS = ("Choose at least one", "and the season has only", "They are not independent")
REAL = [*DOWNLOADS, *UPLOADS]


def ends(control):
    """The two ends of a control, as the URL writes them."""
    proto = control.proto
    if control.type in ("slider", "number_input"):
        pair = [f"{end:.10g}" for end in (proto.min, proto.max)]
        return [[end, end] for end in pair] if isinstance(control.value, tuple) else pair
    if control.type == "multiselect":
        return ["", list(control.options)]
    if control.type == "toggle":
        return ["false", "true"]
    if control.type == "text_input":
        return ["", "99999"]
    return [control.options[0], control.options[-1]]


def opened(data, page, link, typed=False):
    try:
        app = open_on(data, page, **link)
        errors = [box.value for box in app.error if not any(words in box.value for words in REFUSALS)]
        assert typed or not errors, f"an error box: {errors}"
    except AssertionError as error:
        pytest.fail(f"{link}: {error}", pytrace=False)
    return app


def each_view(data, page):
    """Each view's link, the ends of its controls, and the keys of its text fields."""
    for view in views_of(opened(data, page, {})) or [{}]:
        found = controls_of(opened(data, page, view))
        controls = {key: ends(each) for key, each in found.items() if not key.endswith("_view")}
        yield view, controls, {key for key in controls if found[key].type == "text_input"}


@pytest.mark.parametrize("page", PAGES)
def test_each_control_alone_at_both_ends(page):
    seen = set()
    for view, controls, fields in each_view("small league", page):
        for key in controls.keys() - (seen & fields):
            for end in controls[key]:
                opened("small league", page, view | {key: end}, typed=key in fields)
        for junk in JUNK if controls else ():
            opened("small league", page, view | dict.fromkeys([*controls, "book"], junk), typed=bool(fields))
        seen |= fields


@pytest.mark.parametrize("page", PAGES)
@pytest.mark.parametrize("data", [*BUILT_IN, *list(SMALL)[1:]])
def test_all_controls_together_at_both_ends(data, page):
    for view, controls, fields in each_view(data, page):
        for end in (0, -1) if controls.keys() - fields else ():
            opened(data, page, view | {key: controls[key][end] for key in controls.keys() - fields})


@pytest.mark.parametrize("data", REAL)
def test_real_data_on_every_page(data, mirror):
    """Each league or file takes every third view in turn, so that each view meets many of them."""
    for page in PAGES:
        for view in views_of(opened(data, page, {}))[1 + REAL.index(data) % 3 :: 3]:
            opened(data, page, view)


@pytest.mark.parametrize("name", PAGES)
def test_a_link_opens_its_page_on_a_cold_server(name, visitor, tmp_path):
    with live.app_server(tmp_path / "cache") as app:
        check_linked_page(visitor, app, name)


def test_ten_visitors_to_a_hosted_app_each_see_only_their_own_upload(browser, tmp_path):
    with live.app_server(tmp_path / "cache", command=live.HOSTED) as app:
        visitors = [live.new_visitor(browser) for _ in range(10)]
        for number, visitor in enumerate(visitors):
            live.visit(visitor, f"{app.url}/your_data")
            live.upload(visitor, live.made_up_file(f"Club{number}x"))
        for visitor in visitors:
            live.menu_link(visitor, "This week").click()
        for number, visitor in enumerate(visitors):
            visitor.wait_for_selector(".board tbody")
            assert set(re.findall(r"Club(\d)x", visitor.content())) == {str(number)}
            visitor.context.close()
    assert not list(tmp_path.iterdir())
