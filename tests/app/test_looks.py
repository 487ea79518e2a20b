"""What charts look like in Chromium: on a laptop and a phone, light and dark."""

import pytest
from PIL import Image

from tests import live

CUT_OFF = """chart => {
    const frame = chart.getBoundingClientRect();
    return [...chart.querySelectorAll('.xtick text, .ytick text, .legendtext')].filter(text => {
        const box = text.getBoundingClientRect();
        return box.width && (box.left < frame.left - 1 || box.right > frame.right + 1);
    }).map(text => text.textContent);
}"""


@pytest.fixture(scope="module")
def app(tmp_path_factory):
    with live.app_server(tmp_path_factory.mktemp("cache")) as server:
        yield server


@pytest.mark.parametrize("dark", [False, True])
def test_a_chart_follows_the_theme_and_saves_on_white(dark, browser, app):
    visitor = live.new_visitor(browser, dark=dark)
    live.visit(visitor, f"{app.url}/half_life")
    ink = visitor.locator(".ytick text").first.evaluate("text => getComputedStyle(text).fill")
    assert ink == visitor.locator("h1").evaluate("heading => getComputedStyle(heading).color")
    chart = visitor.locator(".stPlotlyChart")
    paper = chart.locator(".main-svg").first.evaluate("svg => getComputedStyle(svg).backgroundColor")
    assert paper == "rgba(0, 0, 0, 0)"

    chart.hover()
    with visitor.expect_download() as saved:
        visitor.locator(".modebar-btn").first.click()
    picture = Image.open(saved.value.path())
    labels = picture.convert("L").crop((0, 200, 300, 600))
    assert picture.convert("RGBA").getpixel((0, 0)) == (255, 255, 255, 255)
    assert labels.getextrema()[0] < 80, "the labels are not in dark ink"
    visitor.context.close()


@pytest.mark.parametrize("width", [1366, 390])
def test_no_label_is_cut_off(width, browser, app):
    visitor = live.new_visitor(browser, width)
    for page in ("this_week", "half_life", "hot_start", "margins", "market_blend", "ev_calculator"):
        live.visit(visitor, f"{app.url}/{page}?data=Simulated+league")
        assert visitor.locator(".stPlotlyChart").evaluate(CUT_OFF) == [], page
    visitor.context.close()


@pytest.mark.parametrize("prefix", ["WOMMOW QUDOG ", "Ｍüñchen Ｗ"])
def test_wide_names_fit_their_margin(prefix, visitor, app):
    live.visit(visitor, app.url)
    live.upload(visitor, live.made_up_file(prefix))
    live.go_to(visitor, "This week")
    assert prefix.split()[0][-4:] in visitor.inner_text(".stPlotlyChart")
    assert visitor.locator(".stPlotlyChart").evaluate(CUT_OFF) == []


def test_on_a_phone_the_first_screen_leads_to_an_answer(browser, app):
    visitor = live.new_visitor(browser, 390, 844)
    live.visit(visitor, app.url)
    guide = visitor.get_by_text("Start with a question")
    assert guide.bounding_box()["y"] < 300
    guide.click()
    visitor.get_by_role("link", name="How good is an 8-2 team?").click()
    assert visitor.get_by_role("heading", name="At 8-2").bounding_box()["y"] < 844
    visitor.context.close()


@pytest.mark.parametrize("width", [1366, 1441, 390])
def test_a_moved_chart_is_first_drawn_at_its_final_width(width, browser, app):
    visitor = live.new_visitor(browser, width)
    live.visit(visitor, f"{app.url}/margins")
    visitor.evaluate(
        """() => {
            const draw = Plotly.react;
            window.widths = [];
            Plotly.react = (chart, ...rest) => {
                const drawn = draw(chart, ...rest);
                widths.push(chart._fullLayout.width);
                return drawn;
            };
        }"""
    )
    live.nudge(visitor)
    visitor.wait_for_function("widths.length")
    live.settle(visitor)
    assert len(set(visitor.evaluate("widths"))) == 1
    visitor.context.close()
