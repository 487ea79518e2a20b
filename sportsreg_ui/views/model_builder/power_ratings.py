"""Our rating model: every team's rating through a season, and how well it predicted."""

import numpy as np
import pandas as pd

from sportsreg_core.errors import MissingData
from sportsreg_core.games import League
from sportsreg_core.lines import RATINGS, ModelErrors, score_margins
from sportsreg_ui import cache, controls, frame, headline, wording
from sportsreg_ui.charts.lines import ratings_by_week
from sportsreg_ui.fits import models
from sportsreg_ui.frame import Stat
from sportsreg_ui.text import number
from sportsreg_ui.views.model_builder.shared import choose_season, explain_no_market, market_stat, miss_stat


def power_ratings(league: League) -> None:
    """Show the ratings through a season, and their error."""
    if league.played.empty:
        raise MissingData("Ratings need games with two teams and a score, and this data has none.")
    top, main, side = frame.layout()
    unit, week = wording.scores(), wording.sport().week_name
    with side:
        season = choose_season(league, "rating_season")
        use_lines = models.pick_use_lines(league)
        history = _history(league, use_lines, season)
        weeks = history["week"]
        asked = controls.slider(
            f"Going into {week}",
            "rating_week",
            int(weeks.min()),
            int(weeks.max()),
            int(weeks.max()),
            help=f"The table and the figures are as they stood before this {week}'s games.",
            measure=(league.sport, season),
        )
        # A week without games has the ratings that the next one began with.
        table = history[weeks == weeks[weeks >= asked].min()].sort_values("rating", ascending=False)
        latest = history[weeks == weeks.max()].sort_values("rating")["team"].tolist()
        teams = controls.several(
            "Teams",
            "rating_teams",
            sorted(latest),
            sorted(league.logged_teams & set(latest)) or [latest[-1], latest[0]],
            help="These get a colour and their 80% band.",
        )
        models.note_tuning(league, season)
    # A log's opponents are rated on a game or two, so its own team is the one to name.
    own = table[table["team"].isin(league.logged_teams)]
    best = (own if len(own) else table).iloc[0]
    home = models.ratings(league, use_lines).home_advantage(np.array([best["slate"]]))[0]
    when = "After the latest games" if asked == weeks.max() else f"Going into {week} {asked}"
    scores = _scores(league, use_lines, season)
    about = "Over the season, with each game predicted from earlier ones."
    errors = [miss_stat("Average miss", scores, RATINGS, about), *market_stat(scores)] if scores else []
    with top:
        frame.answer(
            f"{when} of {wording.season(season)}, {best['team']} rates {'' if len(own) else 'highest, '}"
            f"{number(best['rating'], '+.1f')} {unit} against an average team.",
            headline.rating("Its rating", best),
            Stat("Home advantage", number(home, "+.2f"), unit),
            *errors,
        )
    with main:
        alt, games = f"Power ratings by {week}", cache.seasons(league, season, season)
        # With a title of its own the chart is the same in every week, and is not drawn again.
        frame.chart(ratings_by_week(history, teams, league.sport), games, alt=alt, title=alt)
        explain_no_market(league, scores)
    names = {"team": "Team", "rating": "Rating", "low": "Low (80%)", "high": "High (80%)"}
    names |= {"attack": "Attack", "defence": "Defence"}
    frame.table(table[list(names)].rename(columns=names), f"ratings_{season}_{week}_{asked}")


@cache.fitted("Tracing the ratings")
def _history(league: League, use_lines: bool, season: int) -> pd.DataFrame:
    return models.ratings(league, use_lines).attack_and_defence(season)


@cache.fitted("Scoring the ratings")
def _scores(league: League, use_lines: bool, season: int) -> ModelErrors | None:
    try:
        forecast = models.ratings(league, use_lines).forecast
        return score_margins(cache.seasons(league, season, season), {RATINGS: forecast})
    except MissingData:
        return None
