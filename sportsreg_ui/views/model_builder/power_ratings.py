"""Our rating model: every team's rating through a season, and how well it predicted."""

import numpy as np
import pandas as pd

from sportsreg_core.errors import MissingData
from sportsreg_core.games import League
from sportsreg_core.lines import RATINGS, ModelErrors
from sportsreg_core.stats import BAND, Estimate
from sportsreg_ui import cache, controls, frame, report, wording
from sportsreg_ui.charts.lines import ratings_by_week
from sportsreg_ui.fits import models
from sportsreg_ui.text import number
from sportsreg_ui.views.model_builder import shared

_HEADERS = {"team": "Team", "rating": "Rating", "low": "Low (80%)", "high": "High (80%)"}
_HEADERS |= {"attack": "Attack", "defence": "Defence"}


@report.view
def show(page: report.Report, league: League) -> None:
    """Show the ratings through a season, and their error."""
    if not league.games["home_score"].count():
        raise MissingData("Ratings need games with two teams and a score, and this data has none.")
    unit, week = wording.scores(), wording.sport().week_name
    season, use_lines = shared.choose_season(league, "rating_season"), models.pick_use_lines(league)
    history, scores = _rated(league, use_lines, season)
    weeks = history["week"]
    first, last = int(weeks.min()), int(weeks.max())
    asked = controls.slider(
        f"Going into {week}", "rating_week", first, last, last, measure=(league.sport, season),
        help=f"The table and the figures are as they stood before this {week}'s games.",
    )  # fmt: skip
    latest = history[weeks == last].sort_values("rating")["team"].tolist()
    usual = sorted(league.logged_teams & set(latest)) or [latest[-1], latest[0]]
    about = "These get a colour and their 80% band."
    teams = controls.several("Teams", "rating_teams", sorted(latest), usual, help=about)

    # A week without games has the ratings that the next one began with.
    table = history[weeks == weeks[weeks >= asked].min()].sort_values("rating", ascending=False)
    # A log's opponents are rated on a game or two, so its own team is the one to name.
    own = table[table["team"].isin(league.logged_teams)]
    best = (own if len(own) else table).iloc[0]
    home = models.ratings(league, use_lines).home_advantage(np.array([best["slate"]]))[0]
    when = "After the latest games" if asked == last else f"Going into {week} {asked}"
    about = "Over the season, with each game predicted from earlier ones."
    page.answer(
        f"{when} of {wording.season(season)}, {best['team']} rates {'' if len(own) else 'highest, '}"
        f"{number(best['rating'], '+.1f')} {unit} against an average team.",
        frame.estimate("Its rating", Estimate(best["rating"], best["low"], best["high"], BAND), "+.1f"),
        frame.Stat("Home advantage", number(home, "+.2f"), unit),
        *shared.misses("Average miss", scores, RATINGS, about),
    )
    alt, games = f"Power ratings by {week}", cache.seasons(league, season, season)
    # With a title of its own the chart is the same in every week, and is not drawn again.
    chart = ratings_by_week(history, teams, league.sport)
    page.chart(chart, games, alt, shared.on_tuning(league, season), title=alt)
    shared.explain_no_market(page, league, scores)
    page.table(report.headed(table, _HEADERS), f"ratings_{season}_{week}_{asked}")


@cache.fitted("Tracing the ratings")
def _rated(league: League, use_lines: bool, season: int) -> tuple[pd.DataFrame, ModelErrors | None]:
    ratings, games = models.ratings(league, use_lines), cache.seasons(league, season, season)
    return ratings.attack_and_defence(season), shared.try_scoring(games, {RATINGS: ratings.forecast})
