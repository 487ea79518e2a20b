"""SportsReg's mathematics: games -> signal or luck -> a line -> blend -> margins -> price and stake.

Names load on first use, so that a page pays only for the links of the chain that it needs.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from sportsreg_core.blend.fit import fit_blend as fit_blend
    from sportsreg_core.errors import DataError as DataError
    from sportsreg_core.errors import MissingData as MissingData
    from sportsreg_core.errors import SportsRegError as SportsRegError
    from sportsreg_core.games.download import download_nfl as download_nfl
    from sportsreg_core.games.league import League as League
    from sportsreg_core.games.reading.read import read_league as read_league
    from sportsreg_core.games.sample import load_sample as load_sample
    from sportsreg_core.games.simulate import simulate_league as simulate_league
    from sportsreg_core.games.store import stored_nfl as stored_nfl
    from sportsreg_core.hot_starts.projection import project_records as project_records
    from sportsreg_core.hot_starts.split import split_season as split_season
    from sportsreg_core.lines.ratings import predict_margins as predict_margins
    from sportsreg_core.margins.fit import fit_margins as fit_margins
    from sportsreg_core.prices.bets import price_spread as price_spread
    from sportsreg_core.reversion.fit import fit_reversion as fit_reversion

_HOMES = {
    "DataError": "errors",
    "League": "games.league",
    "MissingData": "errors",
    "SportsRegError": "errors",
    "download_nfl": "games.download",
    "fit_blend": "blend.fit",
    "fit_margins": "margins.fit",
    "fit_reversion": "reversion.fit",
    "load_sample": "games.sample",
    "predict_margins": "lines.ratings",
    "price_spread": "prices.bets",
    "project_records": "hot_starts.projection",
    "read_league": "games.reading.read",
    "simulate_league": "games.simulate",
    "split_season": "hot_starts.split",
    "stored_nfl": "games.store",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
