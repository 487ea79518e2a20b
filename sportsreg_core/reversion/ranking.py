"""Ranks metrics by how fast they become real."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from sportsreg_core.errors import MissingData
from sportsreg_core.games.league import League, check_league
from sportsreg_core.games.metrics import available_metrics, named_metrics, observe, rate_columns
from sportsreg_core.reversion.fit import fit_metrics
from sportsreg_core.reversion.result import ReversionFit
from sportsreg_core.reversion.series import GameSeries, game_series
from sportsreg_core.reversion.textbook import fit_textbook

TALENT, EVEN, LUCK, UNKNOWN = ("Mostly talent", "About even", "Mostly luck", "Cannot tell")
_MOST_METRICS = 30
_ENOUGH_NAMED = 8
_SIDELINE = 1 / 6  # of a position's commonest attempts: a quarterback's carries are fewer
_WIDEST_EVEN = 4  # the ratio of an interval's ends beyond which it says too little


@dataclass(frozen=True)
class MetricRanking:
    """Several metrics' fits, side by side."""

    fits: Sequence[ReversionFit]
    series: Sequence[GameSeries]
    left_out: Sequence[str]
    """A sentence for each metric that could not be fitted."""

    @property
    def season_games(self) -> int:
        """The games in a season, against which a verdict is given."""
        return self.fits[0].season_games

    def table(self, window: int = 4, *, shuffled: bool = True) -> pd.DataFrame:
        """A row a metric, by name, with the most real `window`-game streak first.

        `real_share`, `stabilization`, `half_life` and `talent_sd` each have a `_low` and a `_high`. The
        textbook's figures are NaN where there are too few streaks, and the half-life where there may be
        no talent. `attempts` says what `stabilization_attempts` counts, such as "carries". The
        `shuffled_half_life` takes the longest, and is NaN without `shuffled`.
        """
        rows = [fit.real_share(window).columns("real_share") for fit in self.fits]
        for row, series in zip(rows, self.series, strict=True):
            row |= dict.fromkeys(["textbook_share", "textbook_half_life", "shuffled_half_life"], np.nan)
            with suppress(MissingData):
                textbook = fit_textbook(series, window)
                row |= {"textbook_share": textbook.real_share, "textbook_half_life": textbook.half_life}
                if shuffled:
                    row["shuffled_half_life"] = fit_textbook(series, window, shuffled=True).half_life
        table = self.lasting.join(pd.DataFrame(rows, self.lasting.index))
        return table.sort_values("real_share", ascending=False, kind="stable")

    @cached_property
    def lasting(self) -> pd.DataFrame:
        """The columns of `table` that do not depend on the window."""
        rows = [
            {"label": fit.metric.label, "attempts": fit.metric.attempts_name, "verdict": verdict(fit)}
            | fit.stabilization_interval().columns("stabilization")
            | fit.half_life_interval().columns("half_life")
            | fit.talent_sd_interval().columns("talent_sd")
            | {"team_games": fit.team_games}
            | {"stabilization_attempts": fit.stabilization_attempts if fit.metric.attempts else np.nan}
            for fit in self.fits
        ]
        table = pd.DataFrame(rows, [fit.metric.name for fit in self.fits])
        return table.assign(half_life=table["half_life"].mask(table["half_life_low"] == 0))

    def __repr__(self) -> str:
        names = self.lasting.sort_values("stabilization").index
        return f"<MetricRanking of {len(names)}: {names[0]} stabilises first, and {names[-1]} last>"


def rank_metrics(league: League, names: Sequence[str] = ()) -> MetricRanking:
    """Fit the metrics named, or else the usual ones for this league.

    >>> import sportsreg_core as sr
    >>> sr.rank_metrics(sr.load_sample(), ["fumble_recovery_pct", "sack_pct"]).table().index[0]
    'sack_pct'
    """
    check_league(league)
    league = league.top_division()
    results = fit_metrics(league, [names] if isinstance(names, str) else list(names) or usual_metrics(league))
    fits = [fit for fit in results.values() if isinstance(fit, ReversionFit)]
    reasons = [str(reason) for reason in results.values() if isinstance(reason, MissingData)]
    if not fits:
        raise MissingData(reasons[0] if reasons else "This data has no game-by-game figures to rank.")
    return MetricRanking(fits, [game_series(league, fit.metric.name) for fit in fits], reasons)


def usual_metrics(league: League) -> list[str]:
    """The metrics ranked by default: the named ones and, where those are few, the league's own columns."""
    metrics = named_metrics(league)
    listed = len(metrics)
    if league.position:
        attempts = [observe(league, m.name).attempts.sum() for m in metrics]
        metrics = [m for m, each in zip(metrics, attempts, strict=True) if each >= _SIDELINE * max(attempts)]
    # A wide file of players is mostly other positions' counts.
    wide = league.position and metrics and len(league.stats) > _MOST_METRICS
    if len(metrics) < _ENOUGH_NAMED and not wide:
        chances = set()
        if league.position and metrics:
            # A player's chances are not his talent: what rates are made from, and flags such as "started".
            chances = rate_columns() | {s for s in league.stats if league.team_games[s].nunique() <= 2}
        metrics += [m for m in available_metrics(league)[listed:] if not (m.is_defence or m.name in chances)]
    return [metric.name for metric in metrics[:_MOST_METRICS]]


def verdict(fit: ReversionFit) -> str:
    """Whether a whole season's average is more talent or more luck, if the interval can say."""
    games = fit.stabilization_interval()
    if games.high < fit.season_games:
        return TALENT
    if games.low > fit.season_games:
        return LUCK
    return EVEN if np.isfinite(games.high) and games.high < _WIDEST_EVEN * games.low else UNKNOWN
