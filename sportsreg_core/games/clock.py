"""The one place that asks what time it is, so that tests and trials can fix it."""

import os
from datetime import UTC, datetime

import pandas as pd

from sportsreg_core.errors import SportsRegError


def as_utc(time: object) -> pd.Timestamp:
    """A datetime, or text such as 2025-12-04T15:00, in UTC. That is its zone too unless it names another."""
    stamp = pd.to_datetime(str(time), utc=True, format="ISO8601", errors="coerce")
    if not isinstance(stamp, pd.Timestamp):
        raise SportsRegError("Give the time as a datetime, or as text such as 2025-12-04T15:00.")
    return stamp


def now() -> datetime:
    """The time in UTC: the computer's, or else the one in SPORTSREG_NOW, such as 2025-12-04T12:00."""
    if not (text := os.environ.get("SPORTSREG_NOW")):
        return datetime.now(UTC)
    try:
        fixed = datetime.fromisoformat(text)
    except ValueError as error:
        raise SportsRegError(f"SPORTSREG_NOW is “{text}”. Write it as 2025-12-04T12:00, in UTC.") from error
    return fixed.astimezone(UTC) if fixed.tzinfo else fixed.replace(tzinfo=UTC)
