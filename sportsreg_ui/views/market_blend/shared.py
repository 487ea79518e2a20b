"""What every view of the tuner starts from."""

from collections.abc import Callable
from typing import NamedTuple

import streamlit as st

from sportsreg_core.errors import MissingData
from sportsreg_core.games import League
from sportsreg_core.lines import NFELO, own_models
from sportsreg_core.market import Against, Blend, has_market, has_opening_lines, judge, scorable
from sportsreg_core.stats import Estimate
from sportsreg_ui import blends, cache, controls, frame, headline, models, navigation, sidebar, sources
from sportsreg_ui.charts.style import Chart

_AGAINST: dict[str, Against] = {"Close": "close", "Open": "open"}


class BlendKey(NamedTuple):
    """Which model is blended with which lines, in plain values that a cache can use as its key."""

    league: League
    model: models.Model
    against: Against
    made_before_open: bool


def with_lines(league: League) -> League:
    """The league to tune on: the simulated one stands in for the sample, which has no lines."""
    if has_market(league):
        return league
    if sources.chosen() != sources.SAMPLE:
        raise MissingData("A blend needs games with betting lines, and this data has none.")
    frame.missing("The NFL sample has no betting lines, so this page shows the simulated league.", "lines")
    return sources.simulated()


def view(
    show: Callable[[frame.Layout, BlendKey, Blend], None], against: Against | None = None
) -> Callable[[League], None]:
    """A view of the chosen model. One that cannot be believed gets its verdict in place of any figures."""

    def with_model(league: League) -> None:
        top, main, side = frame.layout()
        with side:
            settings = st.container()
            _more_models(league)
        with settings:
            key = _pick(league, against)
        blend = judged(key)
        if blend.believable:
            show(frame.Layout(top, main, settings), key, blend)
            return
        with top:
            frame.answer(blend.summary)
        with main:
            frame.note("Its gains and profits are not shown, because they may rest on news that came later.")

    return with_model


@cache.cached("Judging the blend")
def judged(key: BlendKey) -> Blend:
    """The blend and its verdict."""
    return judge(scorable(blends.comparison(*key)))


def _pick(league: League, against: Against | None) -> BlendKey:
    model, name = blends.pick_model(league)
    if against is None and has_opening_lines(league):
        help = "The closing line is the hardest test. The opening line knows less, and takes smaller bets."
        against = _AGAINST[controls.switch("Against the", "against", list(_AGAINST), help=help)]
    is_early = False
    if against == "open" and name in own_models(league):
        # An answer holds for one model's lines alone, so it is kept neither for the next nor in a link.
        is_early = st.toggle(
            "I made these before the lines opened",
            key=f"before_open {league.digest} {name}",
            help="Only if every forecast was final by then, with no later news of starters or lines.",
            persist_state="session",
        )
    return BlendKey(league, model, against or "close", is_early)


def _more_models(league: League) -> None:
    navigation.link("your_data", "Add your own model's lines")
    if league.name.startswith(sources.DOWNLOAD) and NFELO not in league.models:
        sidebar.download_button("models", "Get nfelo's lines", nfelo=True)


def chart(figure: Chart, blend: Blend, *, alt: str) -> None:
    """A chart of the games judged, and under it how they were chosen."""
    comparison, tuned_through = blend.comparison, blend.comparison.forecast.tuned_through
    seasons, market = comparison.scored["season"], comparison.market
    subject = comparison.forecast.name + ", at opening lines" * (market.against == "open")
    frame.chart(figure, cache.seasons(market.league, seasons.min(), seasons.max()), alt=alt, subject=subject)
    if market.against == "open" and comparison.forecast.known_by == "open":
        frame.note("The model is taken as each team's last game left it, with no later news of who starts.")
    if blend.in_sample:
        frame.note("This model was tuned after these games were played, which flatters it.")
    elif tuned_through and comparison.games["season"].min() <= tuned_through:
        frame.note(f"The model was tuned on seasons to {tuned_through}, so only later ones are judged.")


def answer(blend: Blend, sentence: str, *stats: frame.Stat) -> None:
    """A view's answer, which says so if the model had seen the results."""
    hindsight = " That is with hindsight: the model was tuned on these games." if blend.in_sample else ""
    frame.answer(sentence + hindsight, *stats)


def gain_stat(label: str, gain: Estimate, help: str) -> frame.Stat:
    """A gain over the market as a headline figure."""
    meaning = "The market's mean squared error less the blend's: above 0 is better."
    size = max(-gain.low, gain.high)
    if size < 1e-9:
        return frame.Stat(label, "none", "the blend was all market", f"{meaning} {help}")
    # Squared goals are far smaller than squared points.
    spec = "+.2f" if size >= 0.1 else "+.3f"
    return headline.estimate(label, gain, spec, f"{meaning} {help}")
