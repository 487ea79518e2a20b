"""Fits the default model of a metric: talent that drifts, an opponent's effect, and noise."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd

from sportsreg_core.errors import MissingData
from sportsreg_core.games.league import League, check_league
from sportsreg_core.games.metrics import DEFENCE, Metric, MetricValues, observe
from sportsreg_core.reversion.filter import TalentFilter
from sportsreg_core.reversion.likelihood import WEAK_PRIORS, maximise, player_rate_priors
from sportsreg_core.reversion.result import ReversionFit
from sportsreg_core.reversion.series import regular_attempts, require_values
from sportsreg_core.reversion.tracking import game_weights, has_opponents, require_teams, venues
from sportsreg_core.stats import Floats, Ints

_FEWEST_GAMES = 24
_FIT_ON_GAMES = 4000  # earlier team-games: eight NFL seasons, or two of the NBA
_TINY = 1e-12
_COLUMNS = ["game", "season", "week", "slate", "game_number", "team", "opponent", "side", "neutral"]
# A player's home edge is a few hundredths of a game's luck, less than one season can measure. So it starts
# from none, as if after this many games.
_PLAYER_HOME_PRIOR_GAMES = 1000


def fit_reversion(league: League, metric: str) -> ReversionFit:
    """Split a metric into talent and luck, on the regular season.

    `metric` is a named one such as "yards_per_attempt", a stat column, or a rate written "made / attempts".
    A college league's games against lower divisions are left out.

    >>> import sportsreg_core as sr
    >>> fit = sr.fit_reversion(sr.load_sample().seasons(2015, 2019), "yards_per_attempt")
    >>> 5 < fit.stabilization_games < 15
    True
    """
    (fit,) = fit_metrics(league, [metric]).values()
    if isinstance(fit, MissingData):
        raise fit
    return fit


def fit_metrics(league: League, names: Sequence[str]) -> dict[str, ReversionFit | MissingData]:
    """Fit several metrics at once, which is much quicker. One that cannot be fitted gives the reason."""
    check_league(league)
    league = league.top_division()
    rows = league.team_games[_COLUMNS].assign(run=league.team_season_of_row)[league.counted]
    # Each game is measured from the mean of the games of the same number (for players, week), so that what
    # moves the whole league (winter, a rule change) is not taken for talent.
    rows["round"] = rows.groupby(["season", "week" if league.position else "game_number"]).ngroup()
    rows["venue"], opponents = venues(rows), has_opponents(league)
    reasons: dict[str, MissingData] = {}
    samples: dict[str, _Sample] = {}
    defences: dict[str, Metric] = {}
    for name in names:
        try:
            observed = observe(league, name)
            # A team's defence is its opponents' second role, so one fit serves both sides.
            if opponents and observed.metric.is_defence and name.removeprefix(DEFENCE) in samples:
                defences[name] = observed.metric
            else:
                samples[name] = _Sample(league, rows, observed)
        except MissingData as reason:
            reasons[name] = reason
    fits = dict(zip(samples, _fit_samples(league, rows, [*samples.values()]), strict=True)) if samples else {}
    for name, metric in defences.items():
        offence = fits[name.removeprefix(DEFENCE)]
        swapped = offence.optimum.with_roles_swapped()
        defence = replace(offence, metric=metric, home_edge=-offence.home_edge)
        fits[name] = replace(defence, optimum=swapped, drift=swapped.drift)
    return {name: fits.get(name) or reasons[name] for name in names}


def recent_seasons(league: League, season: int) -> League:
    """The top division in that season and just enough earlier ones to fit on."""
    league = league.top_division()
    earlier = league.team_games.loc[league.team_games["season"] < season, "season"]
    return league.seasons(int(earlier.iloc[-_FIT_ON_GAMES:].min()) if len(earlier) else season, season)


class _Sample:
    """One metric's regular-season games, less the home edge and the league's mean at that point."""

    def __init__(self, league: League, rows: pd.DataFrame, observed: MetricValues) -> None:
        metric, subject = observed.metric, league.subject
        values, attempts = np.array([observed.values, observed.attempts], np.float64)[:, league.counted]
        seen = ~np.isnan(values)
        require_values(seen, metric)
        seasons, runs, rounds = (rows[column].to_numpy() for column in ("season", "run", "round"))
        _require_enough(seasons[seen], runs[seen], values[seen], metric.label, subject)
        typical = regular_attempts(attempts) if league.position else float(np.nanmean(attempts))
        game_luck = _game_luck(runs[seen], values[seen], attempts[seen] / typical) if league.position else 0.0
        weights = np.where(seen, game_weights(attempts / typical, game_luck), 0.0)

        # A round's mean holds a share of the game itself, which takes the same share off its variance: the
        # square root puts it back.
        own_share = weights / np.maximum(np.bincount(rounds, weights), _TINY)[rounds]
        compared = seen & (own_share < 1 - _TINY)
        restored = compared / np.sqrt(np.maximum(1 - own_share, _TINY))

        def centre(column: Floats) -> Floats:
            return np.asarray((column - np.bincount(rounds, column * own_share)[rounds]) * restored)

        centred, venue = centre(np.nan_to_num(values)), centre(rows["venue"].to_numpy())
        prior_games = _PLAYER_HOME_PRIOR_GAMES if league.position else 0
        home_edge = float((centred * weights) @ venue / max(float(weights @ venue**2) + prior_games, 1.0))
        centred -= home_edge * venue
        if np.abs(centred).max() <= _TINY * np.abs(values[seen]).max():
            raise MissingData(f"{metric.label} is alike for all {subject}s: there is no talent to find.")
        floor = 0.0 if values[seen].min() >= 0 else -np.inf
        # Makes the fit, given its `optimum` and `drift`.
        self.fit = partial(
            ReversionFit,
            metric=metric,
            mean=float(np.average(values[seen], weights=weights[seen])),
            home_edge=home_edge,
            typical_attempts=typical,
            game_noise=1.0 if league.position else float(np.mean(1 / weights[seen])),
            # Teams' weights average 1 over all games, those with no attempts too.
            spacing=1.0 if league.position else float(np.mean(weights[seen])),
            game_luck=game_luck,
            limits=(floor, 100.0 if metric.unit == "%" else np.inf),
            team_games=int(seen.sum()),
            season_games=league.season_games,
        )
        # A game that has no other team's to be compared with has no weight.
        self.centred, self.weights, self.is_rate = centred, weights * compared, bool(metric.attempts)
        # The share of the games' information that is left once each round's mean has been taken from them.
        self.independent = float(np.mean(1 - own_share[compared]))


def _game_luck(team_seasons: Ints, values: Floats, workloads: Floats) -> float:
    """The share of a typical game's noise that more attempts would not wash out, as weather would not.

    It is the share under which players' games are likeliest about their own season's mean. Left out, it is
    taken for talent that comes and goes within a game or two.
    """
    runs = pd.factorize(team_seasons)[0]

    def deviance(share: float) -> float:
        weights = game_weights(workloads, share)
        totals = np.bincount(runs, weights)
        squares = weights @ (values - (np.bincount(runs, weights * values) / totals)[runs]) ** 2
        freedom = len(runs) - len(totals)
        return float(freedom * np.log(squares + _TINY) - np.log(weights).sum() + np.log(totals).sum())

    return min((step / 20 for step in range(19)), key=deviance)


def _require_enough(seasons: Ints, team_seasons: Ints, values: Floats, label: str, subject: str) -> None:
    _, firsts, runs = np.unique(team_seasons, return_index=True, return_inverse=True)
    require_teams(len(firsts) / len(pd.unique(seasons)), label, subject)
    if len(values) < max(_FEWEST_GAMES, 1.5 * len(firsts)):
        raise MissingData(
            f"Telling talent from luck in {label} takes two games a {subject} and {_FEWEST_GAMES} in all."
        )
    if (values == values[firsts][runs]).all():
        raise MissingData(f"{label} never changes during a {subject}'s season: there is no luck to measure.")


def _fit_samples(league: League, rows: pd.DataFrame, samples: list[_Sample]) -> list[ReversionFit]:
    kalman = TalentFilter(rows, has_opponents(league))
    games = pd.factorize(rows["game"])[0] if rows["game"].notna().all() else np.arange(len(rows))
    of_players = player_rate_priors(len(rows) / rows.groupby(["slate", "opponent"], dropna=False).ngroups)
    optima = maximise(
        kalman,
        np.column_stack([sample.centred for sample in samples])[kalman.order],
        np.column_stack([sample.weights for sample in samples])[kalman.order],
        games[kalman.order],
        league.season_games,
        [of_players if league.position and each.is_rate else WEAK_PRIORS for each in samples],
    )
    return [
        sample.fit(optimum=replace(top, covariance=top.covariance / sample.independent), drift=top.drift)
        for sample, top in zip(samples, optima, strict=True)
    ]
