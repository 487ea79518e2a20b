"""What comes after a streak?"""

from functools import partial

from sportsreg_core import reversion
from sportsreg_core.games import League
from sportsreg_core.stats import Estimate
from sportsreg_ui import controls, frame, report
from sportsreg_ui.cache import fitted
from sportsreg_ui.charts import streaks
from sportsreg_ui.text import interval
from sportsreg_ui.views.half_life import common

_fit = fitted("Fitting the metric")(reversion.fit_reversion)
_series = fitted("Laying out the games")(reversion.game_series)


@report.view
def show(page: report.Report, league: League) -> None:
    metric, window = common.pick_metric(league), common.pick_window(league)
    seasons = common.pick_seasons(league)
    fit, series = _fit(seasons, metric), _series(seasons, metric)
    low, high, good, step = series.streak_range(window)
    streak = controls.slider(
        "Average in the streak", "streak", low, high, good, step=step, format="%g",
        measure=(metric, league.name), help="What the team or player averaged over those games.",
    )  # fmt: skip
    path, real = fit.path_after_streak(series, window, streak), fit.real_share(window)
    figure = partial(common.figure, metric=fit.metric, scale=fit.noise_sd)
    textbook = common.games(reversion.fit_textbook(series, window).half_life)
    shuffled = common.games(reversion.fit_textbook(series, window, shuffled=True).half_life)
    page.answer(
        f"Of {common.a(window)} streak in {common.in_sentence(fit.metric.label)}, about {real.value:.0%} "
        f"is real: after averaging {figure(streak)}, expect {figure(path['talent'].iloc[0])} in a league "
        f"that averages {figure(fit.mean)}.",
        frame.estimate("Share that is real", real, ".0%", "What is left of it in the next game."),
        _games("Stabilises in", fit.stabilization_interval(), "By then an average is half talent."),
        _games("Talent half-life", fit.half_life_interval(), "Half of a real edge fades in this time."),
        frame.Stat("Textbook half-life", f"{textbook} games", f"{shuffled} on shuffled games"),
    )
    note = f"The band is for the true level: single games swing about {figure(fit.noise_sd)} around it. "
    note += "The textbook's half-life differs because it mostly measures its own window."
    page.chart(streaks.reversion_path(path, streak, fit), seasons, "What to expect after the streak", note)
    rows = path.rename(columns=common.TRUE_LEVEL | {"textbook": "Textbook"})
    page.table(rows.reset_index(names="Games ahead"), "reversion_path")


def _games(label: str, games: Estimate, help: str) -> frame.Stat:
    if games.low == 0:
        return frame.Stat(label, "Cannot tell", "there may be no talent to fade", help)
    return frame.Stat(label, common.about(games).removeprefix("about "), interval(games, common.games), help)
