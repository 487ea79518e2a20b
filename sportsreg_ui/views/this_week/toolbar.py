"""The controls that set up a board, and the board that they give."""

from contextlib import nullcontext
from datetime import date, datetime

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from sportsreg_core.betting.board import Board, BoardPeriod, backing, weeks
from sportsreg_core.errors import MissingData
from sportsreg_core.games import League
from sportsreg_ui import controls, frame
from sportsreg_ui.betting import boards, staking
from sportsreg_ui.cache import cached
from sportsreg_ui.fits import blends, models
from sportsreg_ui.text import plain

_opening = cached("Finding the next games")(weeks.opening_period)
_period = cached("Finding the games", keep=64)(weeks.board_period)
_weeks = cached("Listing the weeks")(weeks.weeks_of)
_days = cached("Listing the days")(weeks.days_of)


def draw(league: League, notices: DeltaGenerator) -> Board:
    """Draw the controls side by side in the current row, and price the board."""
    now = boards.now()
    # On a phone they would push the games off the screen, so there they are folded.
    with st.expander("Week, books and model", width=360) if frame.on_phone() else nullcontext():
        period = _period(league, now, *_pick_period(league, now))
        staking.settings_button([league], notices)
        with (box := st.popover("Model", icon=":material/tune:")):
            choice = _pick_model(league, period)
    board = boards.priced(league, period, choice)
    box.caption(plain(board.model.verdict))
    return board


def _pick_period(league: League, now: datetime) -> tuple[int, int | date]:
    first_season, first_week, first_day = _opening(league, now)
    about = "A past game is shown as it looked before it was played."
    season = controls.season("board_season", league.season_labels, first_season, help=about, width=110)
    if first_day is None:
        listed = _weeks(league, season) or [1]
        return season, controls.slider(
            league.rules.week_name.capitalize(), "board_week", listed[0], listed[-1],
            first_week if season == first_season else listed[-1], measure=league.name, width=160,
            help="Where the data has no week numbers, weeks run from Tuesday to Monday.",
        )  # fmt: skip
    days = _days(league, season)
    return season, controls.choice(
        "Day", "board_day", days, default=first_day if first_day in days else days[-1], width=160,
        name=lambda day: f"{day:%a} {day.day} {day:%b}", help="It opens on the next games to start.",
    )  # fmt: skip


def _pick_model(league: League, period: BoardPeriod) -> boards.ModelChoice | None:
    model, _ = blends.pick_model(league)
    try:
        forecast = models.forecast(league, model)
    except MissingData as error:
        frame.note(str(error))
        return None
    blend, anyway, weight = boards.blend_before(league, model, int(period.games["slate"].min())), False, None
    if blend and backing.may_back_anyway(blend, forecast, period.games):
        about = "Let the model move the fair lines, although it has not beaten the market out of sample."
        anyway = controls.toggle("Back the model anyway", "back_model", help=about)
    if blend and (start := backing.starting_blend(blend, anyway)):
        weight = blends.pick_weight(start)
        if anyway and weight.weight == 1:
            # The model would have no say, which is what the toggle is for.
            controls.reset(blends.WEIGHT_KEY)
            st.rerun()
    return boards.ModelChoice(model, anyway, weight)
