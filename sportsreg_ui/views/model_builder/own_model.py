"""The user's own model, scored beside its raw or shrunk twin, our ratings and the market."""

from contextlib import suppress
from dataclasses import replace

from sportsreg_core import lines
from sportsreg_core.errors import MissingData
from sportsreg_core.games import League
from sportsreg_core.lines import MARKET, POINTS, Choice, Lines, ModelErrors
from sportsreg_ui import cache, controls, frame, navigation, report, wording
from sportsreg_ui.charts import style
from sportsreg_ui.charts.lines import ranked_errors
from sportsreg_ui.fits import models
from sportsreg_ui.views.model_builder import shared

_SHRUNK, _RAW, _RATINGS = "Yours, allowing for luck", "Yours, raw averages", "Our ratings"
_DEFAULT_SEASONS = 10


@report.view
def show(page: report.Report, league: League) -> None:
    """Build a model from chosen stats, and score it."""
    if not league.games["home_score"].count():
        raise MissingData("Building a model takes games with two teams and a score, and this data has none.")
    choice = models.pick_built_model(league)
    seasons, about = league.season_labels, "Earlier seasons still teach the model; only these are scored."
    first, last = controls.seasons("Seasons to score", "model_seasons", seasons, _DEFAULT_SEASONS, help=about)
    built, (scores, games) = models.built_lines(league, choice), _scored(league, choice, first, last)
    yours = _SHRUNK if choice.shrunk else _RAW
    reference = MARKET if scores.has_market else _RATINGS
    _verdict(page, scores, yours, reference)
    note = f"Whiskers are 95% intervals of the gap to the dotted line. {_equation(league, built)} "
    if scores.has_market:
        note += "Like your model, our ratings here do not learn from betting lines. "
    if scores.in_sample:
        note += shared.on_tuning(league, first)
    elif shared.on_tuning(league, first):
        note += f"Scoring starts in {scores.seasons[0]}: our ratings were tuned on earlier seasons."
    colours = {yours: style.OURS, MARKET: style.MARKET, _RATINGS: style.GREEN}
    page.chart(ranked_errors(scores, reference, colours), games, "How far each model missed", note)
    shared.explain_no_market(page, league, scores)
    with page.main:
        navigation.link("market_blend", "Blend it with the market", model="Built model")
    shared.show_lines(page, league, choice, "my_model")


def _verdict(page: report.Report, scores: ModelErrors, yours: str, reference: str) -> None:
    gain, rival = scores.closer_by(yours, reference), "the market" if scores.has_market else "our ratings"
    verdict = gain.against_zero("better than", "worse than", "too close to call against")
    about = f"In {wording.scores()} a game, on the same games. Above 0 is better."
    stats = shared.misses("Your average miss", scores, yours, "Each game is predicted from earlier ones.")
    stats.append(frame.estimate(f"Closer than {rival} by", gain, "+.2f", about))
    if {_SHRUNK, _RAW} <= set(scores.squares):
        from_shrinking = scores.closer_by(_SHRUNK, _RAW)
        stats.append(frame.estimate("Gain from allowing for luck", from_shrinking, "+.2f", about))
    miss = f"Your model misses the margin by {scores.average_miss(yours):.2f} {wording.scores()} on average"
    page.answer(f"{miss}, which is {verdict} {rival}.", *stats)


def _equation(league: League, built: Lines) -> str:
    if list(built.weights) == [POINTS]:
        return ""
    labels = models.stat_labels(league)
    terms = (f"{'−' if b < 0 else '+'} {abs(b):.3g} × {labels[stat]}" for stat, b in built.weights.items())
    return f"The latest equation: {wording.scores()} = {built.intercept:.3g} {' '.join(terms)}."


@cache.fitted("Scoring the model")
def _scored(league: League, choice: Choice, first: int, last: int) -> tuple[ModelErrors, League]:
    """The errors, and for the chart's caption the games that they are of."""
    own, twin = (_SHRUNK, _RAW) if choice.shrunk else (_RAW, _SHRUNK)
    games, scores = cache.seasons(league, first, last), None
    margins = {own: models.built_lines(league, choice).margins}
    margins[_RATINGS] = models.ratings(league, False).margins
    # The twin is left out if it predicts too few of the games, as raw averages do on one team's log.
    with suppress(MissingData):
        other = models.built_lines(league, replace(choice, shrunk=not choice.shrunk))
        scores = lines.score_margins(games, margins | {twin: other.margins})
    scores = scores or lines.score_margins(games, margins)
    games = cache.seasons(league, *scores.seasons)
    return scores, games.without(games.games.index.difference(scores.squares.index))
