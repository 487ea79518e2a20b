"""Scores margin models on games that they were not fitted on."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from sportsreg_core.errors import MissingData
from sportsreg_core.games.league import League
from sportsreg_core.games.sports import sport_facts
from sportsreg_core.margins.baselines import FEWEST_TO_FIT, OURS, Baseline, fit_baselines
from sportsreg_core.margins.fit import fit_on_games
from sportsreg_core.margins.market import games_with_spreads
from sportsreg_core.margins.model import MarginModel
from sportsreg_core.margins.study import count_margins
from sportsreg_core.stats.estimate import Bools, Floats, Ints, paired_gain, share
from sportsreg_core.stats.walk_forward import refit_at

LATEST_SEASONS = 10


@dataclass(frozen=True, eq=False)
class HeldOutChances:
    """Each model's chances for the same games. Games with the same spread and season share a row."""

    games: pd.DataFrame
    """season, spread, margin, playoff, and `row` of the chances."""
    margins: Ints
    chances: Mapping[str, Floats]

    def __repr__(self) -> str:
        return f"<HeldOutChances of {', '.join(self.chances)} for {len(self.games):,} games>"


@dataclass(frozen=True, eq=False)
class Scorecard:
    """How each margin model did on games that it had not seen."""

    scores: pd.DataFrame
    """By model: games, first and last season, log_loss, crps, and `behind` ours in log loss (low, high)."""
    checks: pd.DataFrame
    """By check: games, the share that `happened` (low, high), and each model's chance under its name."""

    def __repr__(self) -> str:
        scores = self.scores.set_index("model")[["games", "log_loss", "crps"]].round(4)
        return f"{scores}\n{self.checks_passed} of {len(self.checks)} calibration checks passed"

    @property
    def checks_passed(self) -> int:
        """How many of our model's chances lie inside the interval of what happened."""
        return int(self.checks[OURS].between(self.checks["low"], self.checks["high"]).sum())


def forecast_seasons(league: League, first_season: int | None = None) -> HeldOutChances:
    """Forecast each season from `first_season` on (the last ten) from earlier ones; a lone one is halved."""
    lined = games_with_spreads(league.games, league.sport)
    if len(lined) < 2 * FEWEST_TO_FIT:
        raise MissingData(
            f"Scoring the models needs {2 * FEWEST_TO_FIT} games with a point spread and a result, "
            f"and this data has {len(lined)}."
        )
    # Only the range of margins comes from all the games, so that every season has the same columns.
    reach = fit_on_games(league.games, league.sport).reach
    margins = np.arange(-reach, reach + 1)
    lined = lined[lined[["margin", "spread"]].abs().max(axis=1) < reach]

    def fit_before(slate: int) -> tuple[MarginModel, dict[str, Baseline]]:
        past = league.games[league.games["slate"] < slate]
        model = fit_on_games(past, league.sport)
        return model, fit_baselines(model, count_margins(past, league.sport, model.reach)[0])

    tested, tables, rows = [], [], 0
    refits = refit_at(_refit_slates(lined, first_season), fit_before)
    for (model, baselines), served in refits.split(lined["slate"]):
        games = lined[served]
        kinds = games.groupby(["spread", "playoff"])
        spreads, playoff = (kinds.size().index.get_level_values(name) for name in ("spread", "playoff"))
        made = {OURS: model.distributions(spreads, playoff=playoff).chances}
        made |= {name: baseline(spreads) for name, baseline in baselines.items()}
        tables.append({name: _widened(chances, reach) for name, chances in made.items()})
        tested.append(games[["season", "spread", "margin", "playoff"]].assign(row=rows + kinds.ngroup()))
        rows += len(spreads)
    always = [name for name in tables[0] if all(name in table for table in tables)]
    return HeldOutChances(
        pd.concat(tested),
        margins,
        {name: np.concatenate([table[name] for table in tables]) for name in always},
    )


def _refit_slates(lined: pd.DataFrame, first_season: int | None) -> list[int]:
    starts = lined.groupby("season")["slate"].min()
    starts = starts[lined["slate"].searchsorted(starts) >= FEWEST_TO_FIT]
    starts = starts.iloc[-LATEST_SEASONS:] if first_season is None else starts.loc[first_season:]
    later = lined.loc[lined["slate"] > lined["slate"].median(), "slate"]
    if starts.empty and later.empty:
        raise MissingData("Scoring the models needs earlier and later games, and these are all from one day.")
    return starts.tolist() or [later.min()]


def _widened(chances: Floats, reach: int) -> Floats:
    extra = reach - chances.shape[1] // 2
    return np.pad(chances, ((0, 0), (extra, extra))) if extra >= 0 else chances[:, -extra:extra]


def losses(held_out: HeldOutChances, model: str) -> tuple[Floats, Floats]:
    """Each game's log loss, -ln chance(result), and CRPS, the sum over k of (P(<= k) - [result <= k])^2."""
    chances, row = held_out.chances[model], held_out.games["row"].to_numpy()
    column = held_out.games["margin"].to_numpy() - held_out.margins[0]
    at_most = chances.cumsum(axis=1)
    before = (at_most**2).cumsum(axis=1) - at_most**2
    from_there = ((1 - at_most[:, ::-1]) ** 2).cumsum(axis=1)[:, ::-1]
    # A result thought impossible, such as a mistyped tie, would make the mean infinite.
    return -np.log(np.maximum(chances[row, column], 1e-6)), (before + from_there)[row, column]


def score(held_out: HeldOutChances, sport: str | None) -> Scorecard:
    """Score each model's chances against the results, and check their calibration."""
    games = held_out.games
    ours, _ = losses(held_out, OURS)
    scores = []
    for name in held_out.chances:
        log_loss, crps = losses(held_out, name)
        behind = paired_gain(ours, log_loss)
        scores.append(
            {
                "model": name,
                "games": len(games),
                "first": games["season"].min(),
                "last": games["season"].max(),
            }
            | {"log_loss": log_loss.mean(), "crps": crps.mean()}
            | {"behind": behind.value, "low": behind.low, "high": behind.high}
        )
    return Scorecard(pd.DataFrame(scores), _checks(held_out, sport))


def _checks(held_out: HeldOutChances, sport: str | None) -> pd.DataFrame:
    games, margins = held_out.games, held_out.margins
    row, column = games["row"].to_numpy(), games["margin"].to_numpy() - margins[0]
    spreads = games.groupby("row")["spread"].first().to_numpy()[:, None]
    checks = []
    for name, counted, hit in _events(np.abs(spreads), np.where(spreads < 0, -margins, margins), row, sport):
        trials = counted[row, column].sum()
        if trials:
            happened = share((counted & hit)[row, column].sum(), trials)
            said = {
                model: (chances * (counted & hit)).sum(axis=1)[row].sum()
                / (chances * counted).sum(axis=1)[row].sum()
                for model, chances in held_out.chances.items()
            }
            checks.append(
                {"check": name, "games": trials, "happened": happened.value}
                | {"low": happened.low, "high": happened.high, **said}
            )
    return pd.DataFrame(checks)


def _events(
    size: Floats, favourite: Ints, row: Ints, sport: str | None
) -> Iterator[tuple[str, Bools, Bools]]:
    """Each check's name, the cases that count and those that are hits, by row and margin."""
    sizes = pd.Series(size[row, 0])
    pushable = sizes[(sizes > 0) & (sizes % 1 == 0)].value_counts()
    for number in sorted(pushable.index[:4]):
        yield f"Push on {number:g}", np.broadcast_to(size == number, favourite.shape), favourite == number
    sizes = sizes[sizes > 0]
    edges = sizes.quantile([sixths / 6 for sixths in range(1, 6)], interpolation="lower").to_numpy()
    for _, band in sizes.groupby(np.searchsorted(edges, sizes)):
        low, high = band.min(), band.max()
        name = f"Favourite by {low:g}{f' to {high:g}' * bool(high > low)} wins"
        yield name, (size >= low) & (size <= high) & (favourite != 0), favourite > 0
    facts = sport_facts(sport)
    for low, high in facts.teaser_lines:
        side = 1 if low < 0 else -1
        line = -side * size
        excess = side * favourite + line + (facts.teaser_points or 0)
        yield f"Teaser from {low:+g} to {high:+g}", (line >= low) & (line <= high) & (excess != 0), excess > 0
