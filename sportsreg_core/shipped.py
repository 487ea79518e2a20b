"""Finds the files in data/, which a wheel carries inside this package."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Any

_PACKAGE = Path(__file__).parent
DATA = _PACKAGE / "data" if (_PACKAGE / "data").is_dir() else _PACKAGE.parent / "data"


@cache
def read_toml(name: str) -> dict[str, Any]:
    """What data/NAME.toml holds. It is shared, so never change it."""
    return tomllib.loads((DATA / f"{name}.toml").read_text(encoding="utf-8"))
