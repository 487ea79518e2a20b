"""The visitor's boards, with their settings and logged bets, for any page that needs a stake."""

from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from typing import NamedTuple

import pandas as pd
import streamlit as st

from sportsreg_core.betting.board import Board, BoardPeriod, offer_table, open_board
from sportsreg_core.betting.board.backing import ModelView, judged, model_view
from sportsreg_core.betting.board.holds import price_games
from sportsreg_core.betting.board.weeks import coming_period, pricing_time, refit_week
from sportsreg_core.betting.logged import league_key
from sportsreg_core.errors import DataError, MissingData
from sportsreg_core.games import League, clock
from sportsreg_core.lines import RATINGS, model_names
from sportsreg_core.margins import ScoreModels
from sportsreg_core.margins.market import has_line
from sportsreg_core.market import Blend, BlendChoice, has_market, judge
from sportsreg_core.sources.store import version
from sportsreg_core.workspace import today
from sportsreg_ui import sources, workspace
from sportsreg_ui.betting import bet_logging, staking
from sportsreg_ui.cache import cached, fitted
from sportsreg_ui.fits import blends, models
from sportsreg_ui.fits.margin_models import models_of

_prices = cached("Pricing the offers", keep=24)(price_games)
_board = cached("Staking the offers")(open_board)


class ModelChoice(NamedTuple):
    """The board's model, whether it is backed anyway, and the market's weight if that was set."""

    model: models.Model
    anyway: bool
    weight: BlendChoice | None


def now() -> datetime:
    """The time to the minute, so that what depends on it can be kept that long."""
    return clock.now().replace(second=0, microsecond=0)


def priced(league: League, period: BoardPeriod, choice: ModelChoice | None) -> Board:
    """A period's board. Other pages then go by the same model, until the league or its prices change."""
    st.session_state["board_model"] = league.digest, None if period.is_over else choice
    return _open(league, period, choice)


@fitted("Judging the model", keep=64)
def blend_before(league: League, model: models.Model, slate: int) -> Blend | None:
    """How a model had fared against the close before a slate; None with no lines to judge it by."""
    return judge(blends.comparison(league, model, "close").before(slate)) if has_market(league) else None


@cached("Reading the model's lines")
def _model(league: League, period: BoardPeriod, scores: ScoreModels, choice: ModelChoice | None) -> ModelView:
    if choice is None:
        return judged(league, period.games, scores)
    games, totals, chances = period.games, None, None
    slate, forecast = int(games["slate"].min()), models.forecast(league, choice.model)
    # Where a game has no margin or no total from the market, the model stands in.
    if not (has_line(games) & games["market_total"].notna()).all():
        has_totals = forecast.name in model_names(league, "totals")
        with suppress(MissingData):
            totals = models.forecast(league, choice.model if has_totals else RATINGS, "totals")
        with suppress(MissingData):
            chances = models.chance_model(league, False, slate) if forecast.name == RATINGS else None
    blend = blend_before(league, choice.model, slate)
    view = model_view(games, scores.margins, forecast, totals, blend, choice.anyway, choice.weight)
    return replace(view, chances=chances)


def _open(league: League, period: BoardPeriod, choice: ModelChoice | None) -> Board:
    """A period's board, by the chosen model or else the league's own."""
    confirmed, logged, games, scores = frozenset[str](), [], period.games, models_of(league)
    # The sidebar says so if the workspace cannot be read.
    with suppress(DataError):
        confirmed = workspace.saved_prices().confirmed()
        logged = [] if period.is_over else bet_logging.log().open_bets(league)
    if period.is_over:
        scores = models_of(league, period.season, refit_week(league, period.season, period.week))
        # Ten weeks take little longer to price than one, and the slider then moves among them at once.
        played = league.games[(league.games["season"] == period.season) & league.games["home_score"].notna()]
        games = played[(played["week"] // 10 == period.week // 10) | played.index.isin(games.index)]
    model = _model(league, period, scores, choice)
    prices = _prices(league, period.at, frozenset(games.index), scores)
    return _board(league, period, prices, staking.current(), model, confirmed, tuple(logged))


@cached("Finding the coming games")
def _coming(league: League, time: datetime, soon: bool) -> BoardPeriod:
    if soon and not league.simulated:
        return coming_period(league, pd.Timestamp(time), today.SOON)
    return coming_period(league, pricing_time(league, time)[0])


def _coming_board(league: League, period: BoardPeriod) -> Board:
    digest, choice = st.session_state.get("board_model", ("", None))
    return _open(league, period, choice if digest == league.digest else None)


def board_for(league: League, game: str) -> Board | None:
    """The board of a league's coming games, if this one is among them and has prices."""
    period = _coming(league, now(), False)
    return _coming_board(league, period) if game in period.games.index else None


def my_leagues() -> list[League]:
    """The visitor's leagues with their prices. The one in use stands for its own sport."""
    in_use = sources.in_use()
    # Made-up games never share a list, or a bankroll, with real ones.
    if in_use.league.simulated:
        return [in_use.league]
    downloads = [version(adapter) for adapter in sources.adapters().values()]
    versions = downloads, list(map(vars, workspace.saved_leagues())), workspace.saved_prices().versions()
    leagues = {league_key(league): league for league in _stored_leagues(repr(versions))}
    if in_use.source != sources.SAMPLE:
        leagues[league_key(in_use.league)] = in_use.league
    return list(leagues.values())


@st.cache_resource(scope="session", max_entries=1, show_spinner="Opening your leagues")
def _stored_leagues(versions: str) -> list[League]:
    return today.my_leagues(workspace.current(), workspace.hosted())


def all_boards(leagues: list[League], soon: bool = True) -> list[Board]:
    """Each league's board of the next seven days, or of all its coming games, if it has prices on them."""
    periods = [(league, _coming(league, now(), soon)) for league in leagues]
    return [_coming_board(league, period) for league, period in periods if len(period.games)]


def all_offers() -> pd.DataFrame:
    """The offers in all the visitor's leagues, as `sr.today` gives them."""
    return offer_table(all_boards(my_leagues()), staking.current())
