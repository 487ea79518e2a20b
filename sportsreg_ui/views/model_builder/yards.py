"""The textbook's yards-to-points model on one season."""

from sportsreg_core.games import League
from sportsreg_core.lines import YARDS_TO_POINTS, ModelErrors, YardsFit, fit_yards
from sportsreg_core.lines.registry import YARDS_MODEL
from sportsreg_ui import cache, controls, frame, report
from sportsreg_ui.charts.lines import yards_against_points
from sportsreg_ui.fits import models
from sportsreg_ui.text import number
from sportsreg_ui.views.model_builder import shared


@report.view
def show(page: report.Report, league: League) -> None:
    """Show the textbook's equation for a season, and its lines."""
    about = "See what the equation makes of this many yards."
    yards = controls.slider("Yards gained", "yards", 100, 650, 350, help=about)
    season = shared.choose_season(league, "yards_season")
    fit, textbook, fair = _fit(league, season)
    slope, intercept = fit.line.slope, fit.line.intercept
    about_textbook = "With this equation, which has seen the whole season."
    about_fair = "With an equation fitted on earlier games, as in the table."
    page.answer(
        f"Points = {slope:.5f} × yards {'−' if intercept < 0 else '+'} {abs(intercept):.5f}, "
        f"so {yards} yards is worth {number(fit.points_for(yards), '.1f')} points.",
        frame.estimate("Points per yard", fit.line.slope_interval(0.95), ".4f"),
        *shared.misses("Miss with hindsight", textbook, YARDS_MODEL, about_textbook),
        *shared.misses("Miss without", fair, YARDS_MODEL, about_fair)[:1],
    )
    alt = "Points against yards, with the fitted line"
    page.chart(yards_against_points(fit), cache.seasons(league, season, season), alt, title=alt)
    shared.explain_no_market(page, league, textbook)
    shared.show_lines(page, league, YARDS_TO_POINTS, f"yards_to_points_{season}", season)


@cache.cached("Fitting points to yards")
def _fit(league: League, season: int) -> tuple[YardsFit, ModelErrors | None, ModelErrors | None]:
    """The season's equation and its errors; and those of an equation fitted on earlier games only."""
    games = cache.seasons(league, season, season)
    fit, fair = fit_yards(games), models.built_lines(league, YARDS_TO_POINTS)
    textbook = shared.try_scoring(games, {YARDS_MODEL: fit.hindsight.margins})
    return fit, textbook, shared.try_scoring(games, {YARDS_MODEL: fair.margins})
