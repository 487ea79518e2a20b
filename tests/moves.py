"""Finds the controls of a page in a browser, and changes any kind as a user would."""

import re

from tests import live

KINDS = [
    "stSlider",
    "stSelectbox",
    "stMultiSelect",
    "stButtonGroup",
    "stCheckbox",
    "stNumberInput",
    "stTextInput",
]
_NO_CHOICE = re.compile("Select all|No results")
_FIND = """controls => controls.filter(each => each.checkVisibility() && !each.closest('.stForm'))
    .map(each => [each.parentElement.closest('[class*=st-key-]')?.className.match(/st-key-(\\S+)/)[1],
                  each.dataset.testid])"""


def views(page):
    """The buttons of the page's views."""
    return page.locator(".stMain [class*=st-key-][class*=_view] button[role=radio]")


def open_view(page, number):
    """Open the view in this place, and return its name; a page of one view has none."""
    if not views(page).count():
        return ""
    button = views(page).nth(number)
    button.click()
    live.settle(page)
    return button.inner_text()


def controls(page):
    """The kind of each control in sight, by its key, leaving out the views and any form's fields."""
    found = page.locator(", ".join(f".stMain [data-testid={kind}]" for kind in KINDS)).evaluate_all(_FIND)
    return {key: kind for key, kind in found if key and not key.endswith("_view")}


def prepare(page, key, kind):
    """Get ready to change a control, and return the key press or click that does; None if none can."""
    control = page.locator(f".stMain .st-key-{key}")
    if not control.count() or control.locator("input:disabled").count():
        return None
    page.mouse.move(0, 0)  # or a hovered chart's toolbar could cover the control
    if kind == "stSlider":
        return lambda: live.nudge(control)
    if kind == "stCheckbox":
        return control.locator("label").first.click
    if kind == "stButtonGroup":
        return _first(control.locator("button[aria-checked=false]"))
    field = control.locator("input").first
    if kind in ("stSelectbox", "stMultiSelect"):
        # A list closes if the page scrolls under it.
        field.evaluate("field => field.scrollIntoView({block: 'center'})")
        page.wait_for_timeout(100)
        field.click()
        page.get_by_role("listbox").wait_for()
        others = page.locator("[role=option]:not([aria-selected=true])").filter(has_not_text=_NO_CHOICE)
        # The next in the list, so that no move finds its answer already worked out.
        later = page.locator("[role=listbox] :has(> [aria-selected=true]) ~ * > [role=option]").and_(others)
        return _first(later) or _first(others) or page.keyboard.press("Escape")
    # A field gets its last number made one greater.
    changed, numbers = re.subn(
        r"\d+(?=(\.\d+)?\D*$)", lambda found: str(int(found[0]) + 1), field.input_value(), count=1
    )
    if not numbers:
        return None
    field.fill(changed)
    return lambda: field.press("Enter")


def change(page, key, kind):
    """Change a control and wait for the page; False if it has nothing else to offer."""
    act = prepare(page, key, kind)
    if act:
        act()
        page.keyboard.press("Escape")
        live.settle(page)
    return bool(act)


def _first(choices):
    return choices.first.click if choices.count() else None
