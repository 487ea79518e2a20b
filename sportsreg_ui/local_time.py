"""Times on the visitor's own clock, as their browser gives it."""

from contextlib import suppress
from datetime import UTC, date, datetime, tzinfo
from zoneinfo import ZoneInfo

import streamlit as st

from sportsreg_core.games import clock


def zone() -> tzinfo:
    """The visitor's time zone."""
    with suppress(KeyError, ValueError, OSError):
        return ZoneInfo(st.context.timezone or "UTC")
    return UTC


def today() -> date:
    """The visitor's date."""
    return clock.now().astimezone(zone()).date()


def moment(time: datetime) -> str:
    """Such as "Thu 4 Dec, 09:52 EST"."""
    local = time.astimezone(zone())
    return f"{local:%a} {local.day} {local:%b, %H:%M %Z}"
