"""What every view of the tuner starts from."""

from collections.abc import Callable, Hashable
from typing import Any, NamedTuple

import streamlit as st

from sportsreg_core import market
from sportsreg_core.games import League
from sportsreg_core.lines import NFELO, Target, own_models
from sportsreg_core.market import Against, Blend, BlendChoice
from sportsreg_core.stats import Estimate
from sportsreg_ui import cache, controls, downloads, frame, navigation, sources, wording
from sportsreg_ui.charts.style import Chart
from sportsreg_ui.fits import blends
from sportsreg_ui.fits.models import Model
from sportsreg_ui.report import Report

_AGAINST: dict[str, Against] = {"Close": "close", "Open": "open"}
_TARGETS: dict[str, Target] = {"Margins": "margins", "Totals": "totals"}
_STAND_IN = "The NFL sample has no betting lines, so this page shows the simulated league."

_has_past_lines = cache.fitted("Looking for past lines")(market.has_past_lines)


class BlendKey(NamedTuple):
    """Which model is blended with which lines, in plain values that a cache can use as its key."""

    league: League
    model: Model
    against: Against
    made_before_open: bool
    target: Target

    @cache.fitted("Judging the blend")
    def blend(self) -> Blend:
        """The blend and its verdict."""
        return market.judge(market.scorable(blends.comparison(*self)))

    @cache.fitted("Scoring the blend", keep=32)
    def scored(self, measure: Callable[..., Any], *settings: Hashable) -> Any:
        """Any function of the blend's comparison with the market, remembered."""
        return measure(self.blend().comparison, *settings)

    @cache.fitted("Scoring the blend", keep=32)
    def scored_at(self, choice: BlendChoice | None, measure: Callable[..., Any], *settings: Hashable) -> Any:
        """Likewise, any function of that comparison and of each past game's weight."""
        return measure(self.blend().comparison, market.past_weights(self.blend(), choice), *settings)


class Tuner(Report):
    """A report on the blend that the user chooses, with the parts that every view draws."""

    def __init__(self, league: League, uses_open: bool) -> None:
        super().__init__()
        with self.side:
            self.key = _pick(league, uses_open)

    @property
    def blend(self) -> Blend:
        return self.key.blend()

    def conclude(self, sentence: str, *stats: frame.Stat) -> None:
        """The answer, which says so if the model had seen the results."""
        hindsight = " That is with hindsight: the model was tuned on these games."
        self.answer(sentence + hindsight if self.blend.in_sample else sentence, *stats)

    def gain(self, label: str, gain: Estimate, help: str) -> frame.Stat:
        """A gain over the market as a headline figure."""
        help = f"The {wording.scores()} by which the blend's typical miss is under the market's. {help}"
        if max(-gain.low, gain.high) < 1e-9:
            return frame.Stat(label, "none", "the blend was all market", help)
        stat = frame.estimate(label, self.blend.comparison.in_points(gain), "+.3f", help)
        return stat._replace(value=f"{stat.value} {wording.scores()}")

    def pick_past_weights(self) -> tuple[BlendChoice | None, str]:
        """One weight for every past game, or None for that learned before each; and a sentence on which."""
        about = "Off, each game has the weight that was learned before it, which is the fair test."
        if controls.toggle("Set the weight by hand", "weight_by_hand", help=about):
            return blends.pick_weight(self.blend), "Every game has your weight, chosen in hindsight."
        return None, "Each game has the weight learned before it."

    def plot(self, figure: Chart, alt: str, note: str, title: str = "") -> None:
        """A chart of the games judged, and under it a note and how those games were chosen."""
        comparison, warnings = self.blend.comparison, []
        forecast, lines, seasons = comparison.forecast, comparison.market, comparison.scored["season"]
        if lines.against == "open" and forecast.known_by == "open":
            warnings.append("The model is as each team's last game left it, with no later news of starters.")
        if lines.league.quotes["time"].notna().any():
            warnings.append("Where prices were saved, the market is the last of them, not the true close.")
        if self.blend.in_sample:
            warnings.append("This model was tuned after these games were played, which flatters it.")
        elif forecast.tuned_through and comparison.games["season"].min() <= forecast.tuned_through:
            warnings.append(f"Seasons to {forecast.tuned_through} tuned the model, and are not judged.")
        data = cache.seasons(lines.league, seasons.min(), seasons.max())
        alt, note = f"{alt}, against {lines.name}", " ".join([note, *warnings])
        self.chart(figure, data, alt, note, subject=forecast.name, title=title, warnings=warnings)


def with_lines(league: League) -> League | None:
    """The league to tune on. One with no past lines is told how to get some; the sample gets a stand-in."""
    if _targets(league):
        return league
    if sources.chosen() == sources.SAMPLE:
        frame.missing(_STAND_IN, "lines")
        return sources.simulated()
    frame.answer(
        "This data has no past betting lines to judge a model against: add a file of them, or save prices "
        "before games on This week, and they count here once those games are played."
    )
    with st.container(horizontal=True, vertical_alignment="center"):
        if st.button("Add a file of past lines", type="primary", icon=":material/upload_file:"):
            navigation.go("your_data")
        navigation.link("this_week", "Save this week's prices")
    return None


def view(show: Callable[[Tuner], None], *, uses_open: bool = False) -> Callable[[League], None]:
    """A view of the chosen model. One that cannot be believed gets its verdict in place of any figures."""

    def with_model(league: League) -> None:
        tuner = Tuner(league, uses_open)
        # What cannot be scored must not hide the ways to get a model that can.
        with tuner.side, frame.explained(tuner.top):
            if tuner.blend.believable:
                show(tuner)
            else:
                why = "Its gains and profits are not shown, because they may rest on news that came later."
                tuner.answer(tuner.blend.summary, note=why)
        with tuner.side:
            navigation.link("your_data", "Add your own model's lines")
            if league.name.startswith(sources.DOWNLOAD) and NFELO not in league.models:
                downloads.button(sources.NFL, "models", "Get nfelo's lines", ["nfelo"])

    return with_model


def _targets(league: League) -> list[str]:
    return [name for name, target in _TARGETS.items() if _has_past_lines(league, "close", target)]


def _pick(league: League, uses_open: bool) -> BlendKey:
    about = "Judge a model's margins against the spread, or its totals against the over/under."
    target = _TARGETS[controls.switch("A model of", "blend_target", _targets(league), help=about)]
    model, name = blends.pick_model(league, target)
    if not _has_past_lines(league, "open", target):
        return BlendKey(league, model, "close", False, target)
    about = "The closing line is the hardest test. The opening line knows less, and takes smaller bets."
    against = _AGAINST[controls.switch("Against the", "against", list(_AGAINST), help=about)]
    is_early = False
    if (uses_open or against == "open") and name in own_models(league, target):
        # An answer holds for one model's lines alone, so it is kept neither for the next nor in a link.
        label, key = "I made these before the lines opened", f"before_open {league.digest} {name}"
        about = "Only if every forecast was final by then, with no later news of starters or lines."
        is_early = st.toggle(label, key=key, help=about, persist_state="session")
    return BlendKey(league, model, against, is_early, target)
