"""What the model builder's views share."""

from collections.abc import Mapping

import pandas as pd

from sportsreg_core import lines
from sportsreg_core.betting.board.weeks import coming_week
from sportsreg_core.errors import MissingData
from sportsreg_core.games import League
from sportsreg_core.lines import MARKET, Choice, Forecast, ModelErrors
from sportsreg_core.market import has_market
from sportsreg_core.words import count
from sportsreg_ui import cache, controls, frame
from sportsreg_ui.fits import models
from sportsreg_ui.report import Report
from sportsreg_ui.text import number

_FORMATS = {"Predicted total": "%.1f", "Market total": "%.1f", "Predicted home margin": "%+.1f"}
_FORMATS |= {"Away score": "%g", "Home score": "%g"}


def choose_season(league: League, key: str) -> int:
    """A choice of season, by default the latest with a result."""
    played = league.games["season"][league.games["home_score"].notna()]
    return controls.season(key, league.season_labels, int(played.max()) if len(played) else None)


def try_scoring(games: League, margins: Mapping[str, "Forecast | pd.Series[float]"]) -> ModelErrors | None:
    """The models' errors, unless too few of these games have a prediction from each."""
    try:
        return lines.score_margins(games, margins)
    except MissingData:
        return None


def misses(label: str, scores: ModelErrors | None, model: str, help: str) -> list[frame.Stat]:
    """A model's average miss and any market's on the same games. The RMSE, which articles quote, is help."""
    if scores is None:
        return []
    about = f"{help} Counting big misses for more (RMSE), it is {scores.rmse(model):.2f}."
    stats = [frame.Stat(label, number(scores.average_miss(model)), count(scores.games, "game"), about)]
    if scores.has_market and model != MARKET:
        stats += misses("The market's miss", scores, MARKET, "Of the spread.")
    return stats


def on_tuning(league: League, first_season: int) -> str:
    """A caveat, where the ratings are scored on seasons that their constants were tuned on."""
    last = lines.last_tuned_season(league)
    caveat = f"The ratings' constants were tuned on seasons to {last}, which flatters them a little there."
    return caveat if last is not None and first_season <= last else ""


def explain_no_market(page: Report, league: League, scores: ModelErrors | None) -> None:
    """Say why a model's error has no market's beside it."""
    with page.main:
        if not has_market(league):
            frame.missing("This data has no betting lines, so there is no market to compare with.", "lines")
        elif scores and not scores.has_market:
            frame.note(
                "There is no market to compare with: most of these games have no spread, and a moneyline "
                "or a fixed handicap is not a forecast of the margin."
            )


def show_lines(page: Report, league: League, choice: Choice, name: str, season: int | None = None) -> None:
    """A model's lines, newest first from the coming week; the download has later fixtures too."""
    shown, whole = _lines(league, choice, season)
    empty = "No game here has a line yet: both teams need an earlier game."
    page.table(shown, name, _FORMATS, whole=whole, empty=empty)


@cache.cached("Listing the games")
def _lines(league: League, choice: Choice, season: int | None) -> tuple[pd.DataFrame, pd.DataFrame]:
    built, games = models.built_lines(league, choice), league if season is None else league.seasons(season)
    table = lines.lines_table(games, built.margins, built.totals)
    headers = {column: column.replace("_", " ").capitalize() for column in table.columns}
    headers["week"] = league.rules.week_name.capitalize()
    shown = lines.through_week(table, *coming_week(league.games))[::-1]
    return shown.rename(columns=headers), table.rename(columns=headers)
