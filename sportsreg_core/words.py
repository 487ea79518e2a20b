"""Counts and lists as a message writes them."""

from collections.abc import Iterable


def count(amount: float, noun: str) -> str:
    """An amount with its noun: "1 game", "1,200 games"."""
    return f"{amount:,.0f} {noun}{'' if amount == 1 else 's'}"


def listed(items: Iterable[object], most: int = 6) -> str:
    """The first few items, and how many more there are."""
    items = list(items)
    more = f" and {len(items) - most:,} more" if len(items) > most else ""
    return ", ".join(shortened(str(item), 60) for item in items[:most]) + more


def shortened(text: str, most: int = 40) -> str:
    """A cell's text, cut to fit a message."""
    return text if len(text) <= most else f"{text[: most - 3]}..."
