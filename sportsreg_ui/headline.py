"""Headline figures for estimates, each over its interval."""

from collections.abc import Callable

from sportsreg_core.stats import Estimate
from sportsreg_ui.frame import Stat
from sportsreg_ui.text import interval, number


def estimate(label: str, of: Estimate, spec: str | Callable[[float], str], help: str | None = None) -> Stat:
    """An estimate in a format such as "+.1%", or as a function writes it."""
    return Stat(label, spec(of.value) if callable(spec) else number(of.value, spec), interval(of, spec), help)
