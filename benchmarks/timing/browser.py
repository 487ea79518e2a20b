"""Times the app in Chromium beside a bare Streamlit page, with the same settings and by the same clock."""

import sys
import time
from statistics import median
from typing import NamedTuple
from urllib.parse import urlencode

import psutil
from playwright.sync_api import Error as PlaywrightError

from benchmarks.report import table, verdict
from sportsreg_ui import navigation
from tests import live, moves

# Run from the project's folder, the bare page reads the app's own .streamlit/config.toml.
BARE = (sys.executable, "-m", "streamlit", "run", "benchmarks/timing/bare_page.py")
SLIDER_LIMIT, CONTROL_LIMIT, FIRST_VISIT_LIMIT, COLD_LIMIT = 1.5, 2, 12, 1.2
PAGES = list(navigation.PAGES)
MAIN_PAGES = ["half_life", "hot_start", "margins", "market_blend", "ev_calculator"]

# Resolves with the milliseconds from the next key or click to the frame after the last thing drawn:
# text and charts change the document, and tables write on a canvas.
LAST_PAINT = """() => {
    window.lastPaint = new Promise((resolve, reject) => {
        let start, painted, unpainted = 0, answered = false;
        const drawn = () => {
            unpainted++;
            requestAnimationFrame(() => setTimeout(() => { unpainted--; painted = performance.now(); }));
        };
        for (const kind of ['keydown', 'pointerdown'])
            addEventListener(kind, event => start = event.timeStamp, {once: true, capture: true});

        // Inside a table's canvas is a copy for screen readers, which is never painted.
        const shown = ({target}) => !(target.closest ? target : target.parentElement)?.closest('canvas');
        const page = new MutationObserver(changes => changes.some(shown) && drawn());
        page.observe(document.querySelector('.stMain'),
            {subtree: true, childList: true, characterData: true, attributeFilter: ['d', 'transform']});
        const send = WebSocket.prototype.send, done = new AbortController();
        WebSocket.prototype.send = function (message) {
            this.addEventListener('message', () => { answered = true; drawn(); }, {signal: done.signal});
            return send.call(this, message);
        };
        const pen = CanvasRenderingContext2D.prototype, write = pen.fillText;
        let writing = false;
        pen.fillText = function (...text) {
            if (!writing) queueMicrotask(() => { writing = false; drawn(); });
            writing = true;
            return write.apply(this, text);
        };

        const poll = setInterval(() => {
            const busy = document.querySelector(
                '[data-test-script-state=running], [data-test-script-state=rerunRequested], '
                + '[data-testid=stSkeleton]');
            if (!answered || busy || unpainted || !(performance.now() - painted > 350)) return;
            clearInterval(poll);
            done.abort();
            page.disconnect();
            WebSocket.prototype.send = send;
            pen.fillText = write;
            resolve(painted - start);
        }, 100);
        setTimeout(() => reject(new Error(`no answer on ${location}`)), 20000);
    });
}"""


class Cost(NamedTuple):
    """Milliseconds by the clock, and of work by the server and by the tab's main thread."""

    wait: float
    server: float
    tab: float


def _middle(costs):
    return Cost(*map(median, zip(*costs, strict=True)))


class Tab:
    """A visitor to a server that has just started; `cold` is the seconds since `start` to a first result."""

    def __init__(self, page, app, start, path=""):
        self.page, self.server = page, psutil.Process(app.pid)
        page.goto(app.url + path, wait_until="commit")
        page.locator(".main-svg, .stDataFrame canvas, .board td").first.wait_for(state="attached")
        self.cold = time.perf_counter() - start
        live.settle(page)
        self.devtools = page.context.new_cdp_session(page)
        self.devtools.send("Performance.enable", {"timeDomain": "threadTicks"})

    def cost(self, act):
        self.page.evaluate(LAST_PAINT)
        before = self._work()
        act()
        wait = self.page.evaluate("window.lastPaint")
        return Cost(wait, *(1000 * (now - then) for now, then in zip(self._work(), before, strict=True)))

    def move(self, key="slope", kind="stSlider"):
        """The cost of changing a control, at first the bare page's; None if it has nothing else to offer."""
        act = moves.prepare(self.page, key, kind)
        cost = act and self.cost(act)
        self.page.keyboard.press("Escape")
        return cost

    def _work(self):
        metrics = {
            each["name"]: each["value"] for each in self.devtools.send("Performance.getMetrics")["metrics"]
        }
        return sum(self.server.cpu_times()[:2]), metrics["TaskDuration"]


def cold_starts(browser, cache, rounds):
    def cold(command):
        with (page := live.new_visitor(browser)).context:
            start = time.perf_counter()
            with live.app_server(cache, command=command) as app:
                return Tab(page, app, start).cold

    pairs = [(cold(BARE), cold(live.LAUNCHER)) for _ in range(rounds)]
    bare, ours = map(median, zip(*pairs, strict=True))
    table(
        f"From the command to the first chart or table, median of {rounds}",
        ["bare page, s", "SportsReg, s", "ratio", f"at most {COLD_LIMIT}"],
        [(f"{bare:.2f}", f"{ours:.2f}", f"{ours / bare:.2f}", verdict(ours <= COLD_LIMIT * bare))],
    )


class Timing(NamedTuple):
    """One control's middle cost, the bare slider's at the same time, and the wait at its first move."""

    view: str
    key: str
    limit: float
    own: Cost
    bare: Cost
    first: float

    @property
    def ratio(self):
        return self.own.wait / self.bare.wait


def controls(browser, cache, data, times, pages=PAGES):
    """Time each page's first visit on this data, and then every control of its every view."""
    with live.app_server(cache, command=BARE) as yardstick, live.app_server(cache) as app:
        bare, link = Tab(live.new_visitor(browser), yardstick, 0), urlencode({"data": data})
        ours = Tab(live.new_visitor(browser), app, 0, f"/?{link}")
        ours.page.set_default_timeout(10_000)
        for page in pages:
            visit = ours.cost(live.menu_link(ours.page, navigation.PAGES[page][0]).click).wait
            in_sliders = visit / median(bare.move().wait for _ in range(times))
            timings = _page_timings(bare, ours, page, f"{app.url}/{page}?{link}", times)
            table(
                f"{data}, {page}: a first visit takes {visit:.0f} ms, or {in_sliders:.0f} bare sliders "
                f"(at most {FIRST_VISIT_LIMIT}). Median of {times} ({5 * times} for a main slider):",
                ["view", "control", "ms", "× bare", "limit", "first move, ms", "CPU of server + tab, ms"],
                map(_row, sorted(timings, key=lambda each: -each.ratio)),
            )


def _page_timings(bare, ours, page, address, times):
    def open_afresh(view):
        live.visit(ours.page, address)
        return moves.open_view(ours.page, view)

    for view in range(moves.views(ours.page).count() or 1):
        name = open_afresh(view)
        for key, kind in moves.controls(ours.page).items():
            # What was changed before, such as a season, may have taken this control away.
            if key not in moves.controls(ours.page):
                open_afresh(view)
            main = kind == "stSlider" and page in MAIN_PAGES
            own, beside = [], []
            try:
                # In turn, so that whatever else the machine is doing slows both alike.
                while len(own) < (5 * times if main else times) and (cost := ours.move(key, kind)):
                    own.append(cost)
                    beside.append(bare.move())
            except PlaywrightError as error:
                print(f"Timed only {len(own)} times: {key}, on {page}, {name}. {error}", flush=True)
            if own:
                limit = SLIDER_LIMIT if main else CONTROL_LIMIT
                yield Timing(name, key, limit, _middle(own), _middle(beside), own[0].wait)


def _row(timing):
    own = timing.own
    return (
        timing.view, timing.key, f"{own.wait:.0f}", f"{timing.ratio:.2f}",
        f"{timing.limit} {verdict(timing.ratio <= timing.limit)}", f"{timing.first:.0f}",
        f"{own.server:.0f} + {own.tab:.0f}",
    )  # fmt: skip
